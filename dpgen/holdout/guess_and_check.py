"""Guess and Check: a reusable holdout that adds no noise, and counts transcripts instead."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from dpgen.divergence import kl_upper
from dpgen.holdout import _arguments, _formulas
from dpgen.holdout._mechanism import Mechanism, Tally
from dpgen.holdout._record import Entry
from dpgen.holdout.answers import Answer


class GuessAndCheck(Mechanism):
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

    Examples
    --------
    >>> import numpy as np
    >>> train, holdout = np.random.default_rng(0).random((2, 100_000))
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
        parameters = {
            "tolerance": _arguments.positive("tolerance", _arguments.unit("tolerance", tolerance)),
            "confidence": _arguments.confidence(confidence),
        }
        super().__init__(train, holdout, parameters, ledger, key=b"")

    def query(self, f: Callable[[Any], ArrayLike], *, guess: float | None = None) -> Answer:
        """Estimate the population mean of `f`, which maps a data set to a value in [0, 1] per row.

        `guess` defaults to the training mean. The rules for `f` are those of `Thresholdout.query`.

        Raises
        ------
        BudgetExhausted
            If this or an earlier miss could not be answered, or the mechanism is closed.
        """
        return self._ask(f, _checked(guess))

    def error(self, model: Any, *, guess: float | None = None) -> Answer:
        """Estimate the 0-1 error of a fitted classifier. The data sets must be (X, y) pairs.

        A cross-validated error on the training set makes a better `guess` than the default.
        """
        return self._ask_error(model, _checked(guess))

    def _level(self, tally: Tally) -> float:
        n, confidence = self._holdout.rows, self._parameters["confidence"]
        return _formulas.check_level(tally.queries, tally.spent, tally.log_outcomes, n, confidence)

    def _step(self, tally: Tally) -> float:
        """Rounding may use up whatever part of the tolerance sampling error leaves."""
        return 2 * (self._parameters["tolerance"] - _formulas.hoeffding_radius(self._level(tally)))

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

    def _after(self, tally: Tally, outcome: str) -> Tally:
        if outcome != "free" and (step := self._step(tally)) > 0:
            log_outcomes = tally.log_outcomes + math.log(_formulas.grid_size(step))
            tally = tally._replace(log_outcomes=log_outcomes)
        return super()._after(tally, outcome)

    def _affordable(self, tally: Tally) -> int:
        later = tally
        while self._step(later) > 0:
            later = self._after(later, "spent")
        return later.spent - tally.spent


def _checked(guess: float | None) -> float | None:
    return None if guess is None else _arguments.unit("guess", guess)
