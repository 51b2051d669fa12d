"""Guess and Check: a reusable holdout that adds no noise, and counts transcripts instead."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from dpgen._support import checks, printing
from dpgen.divergence import kl_upper
from dpgen.holdout._custody.record import Entry
from dpgen.holdout._mechanism import BudgetedMechanism, Tally
from dpgen.holdout.answers import Answer


class GuessAndCheck(BudgetedMechanism):
    """The reusable holdout of Rogers, Roth, Smith, Srebro, Thakkar and Woodworth (2020).

    Each query comes with a guess. If the holdout confirms that the guess is within `tolerance` of
    the truth, the guess is the answer. Otherwise the query is a *miss*, and the answer is the
    holdout mean, coarsely rounded. Every query makes the later checks stricter, and a miss does so
    much more. A miss that comes when `remaining` is 0 stops the mechanism for good.

    Parameters
    ----------
    train, holdout : array, DataFrame, sparse matrix, or a tuple of them such as (X, y)
        Both are copied. The holdout's rows must be i.i.d., and unseen by you and your models.
    tolerance : float
        The half-width of every interval, in (0, 1]. `plan_holdout` finds one that will last.
    confidence : float
        The probability that all the intervals hold together.
    ledger : path, optional
        A file that keeps the budget across restarts and shares it between processes.

    Warns
    -----
    UserWarning
        If the holdout is too small to answer even one miss at this tolerance.

    Examples
    --------
    >>> import numpy as np
    >>> train, holdout = np.random.default_rng(1).random((2, 100_000))
    >>> mechanism = GuessAndCheck(train, holdout, tolerance=0.02)
    >>> answer = mechanism.query(lambda x: x < 0.3, guess=0.31)
    >>> print(f"{answer.value:.2f} in [{answer.low:.2f}, {answer.high:.2f}]")
    0.31 in [0.29, 0.33]
    >>> mechanism.query(lambda x: x < 0.3, guess=0.5).spent
    True
    """

    __slots__ = ()
    _KIND = "GuessAndCheck"

    def __init__(
        self,
        train: Any,
        holdout: Any,
        *,
        tolerance: float,
        confidence: float = 0.95,
        ledger: str | os.PathLike[str] | None = None,
    ) -> None:
        tolerance = checks.one(checks.unit, "tolerance", tolerance)
        tolerance = checks.one(checks.positive, "tolerance", tolerance)
        confidence = checks.one(checks.confidence, "confidence", confidence)
        parameters = {"tolerance": tolerance, "confidence": confidence}
        super().__init__(train, holdout, parameters, ledger, key=b"")
        if self._step(Tally()) <= 0:
            n = self._holdout.rows
            lasting = printing.up(lasting_tolerance(n, 100, 10, confidence, math.sqrt(2 / n)), 3)
            warnings.warn(
                f"tolerance={tolerance:g} is too fine for {n:,} holdout rows: even an exact guess "
                "may not be confirmed, and the first that is not stops the mechanism for good. "
                f"tolerance={lasting} would last for 100 queries with 10 misses, and plan_holdout "
                "fits one to your job.",
                stacklevel=2,
            )

    def query(self, f: Callable[[Any], ArrayLike], *, guess: float | None = None) -> Answer:
        """Estimate the population mean of `f`, which maps a data set to a value in [0, 1] per row.

        `guess` defaults to the training mean. The rules for `f` are those of `Thresholdout.query`.

        Raises
        ------
        BudgetExhausted
            If this or an earlier miss could not be answered, or the mechanism is closed.
        """
        return self._ask(f, guess)

    def error(self, model: Any, *, guess: float | None = None) -> Answer:
        """Estimate the 0-1 error of a fitted classifier. The data sets must be (X, y) pairs.

        A cross-validated error on the training set makes a better `guess` than the default.
        """
        return self._ask_error(model, guess)

    def _level(self, tally: Tally) -> float:
        n, confidence = self._holdout.rows, self._parameters["confidence"]
        return check_level(tally.queries, tally.spent, tally.log_outcomes, n, confidence)

    def _step(self, tally: Tally) -> float:
        """Rounding may use up whatever part of the tolerance sampling error leaves."""
        return 2 * (self._parameters["tolerance"] - hoeffding_radius(self._level(tally)))

    def _around(self, value: float) -> tuple[float, float]:
        tolerance = self._parameters["tolerance"]
        return max(0.0, value - tolerance), min(1.0, value + tolerance)

    def _answer(self, tally: Tally, holdout_mean: float, guess: float) -> Entry:
        level, (low, high) = self._level(tally), self._around(guess)
        mirrored, upper = kl_upper([1 - holdout_mean, holdout_mean], level)
        if low <= 1 - mirrored and upper <= high:
            return Entry("free", guess, low, high)
        step = self._step(tally)
        if step <= 0:
            return Entry("stopped")
        value = min(1.0, round(holdout_mean / step) * step)
        return Entry("spent", value, *self._around(value))

    def _after(self, tally: Tally, entry: Entry) -> Tally:
        if entry.outcome != "free" and (step := self._step(tally)) > 0:
            tally = tally._replace(log_outcomes=tally.log_outcomes + math.log(grid_size(step)))
        return super()._after(tally, entry)

    def _affordable(self, tally: Tally) -> int:
        later = tally
        while self._step(later) > 0:
            later = self._after(later, Entry("spent"))
        return later.spent - tally.spent


def lasting_tolerance(n: int, queries: int, misses: int, confidence: float, gap: float) -> float:
    """Leave `gap` to spare at the strictest check. Then no rounding step is below 2 `gap`."""
    log_grid = math.log(grid_size(2 * gap))
    level = max(
        check_level(queries - 1, count, count * log_grid, n, confidence)
        for count in range(misses + 1)
    )
    return min(1.0, hoeffding_radius(level) + gap)


# Stored ledgers carry on through what follows, so it is frozen. The planner shares it.


def check_level(queries: int, misses: int, log_outcomes: float, n: int, confidence: float) -> float:
    """ln(2 / beta_j) / n for Guess and Check, after these earlier queries and misses."""
    log_positions = (
        math.lgamma(queries + 1) - math.lgamma(misses + 1) - math.lgamma(queries - misses + 1)
    )
    log_weights = 2 * math.log(math.pi**2 / 6 * (queries + 1) * (misses + 1))
    return (math.log(2 / (1 - confidence)) + log_weights + log_positions + log_outcomes) / n


def hoeffding_radius(level: float) -> float:
    """No point of a kl interval at this level is further than this from its mean."""
    return math.sqrt(level / 2)


def grid_size(step: float) -> int:
    """How many values a mean in [0, 1] can take, at most, once rounded to a multiple of `step`."""
    return math.ceil(1 / step) + 1
