"""Thresholdout as published, with an interval for every answer."""

from __future__ import annotations

import hmac
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dpgen._support import checks
from dpgen.divergence import kl_upper, shift
from dpgen.holdout._custody.record import Entry
from dpgen.holdout._mechanism import BudgetedMechanism, Tally
from dpgen.holdout.answers import Answer


class Thresholdout(BudgetedMechanism):
    """The reusable holdout of Dwork, Feldman, Hardt, Pitassi, Reingold and Roth (2015).

    If a query's training and holdout means agree to within a noisy threshold, the answer is the
    training mean: an *echo*. Otherwise it is the holdout mean plus Laplace noise, clipped to
    [0, 1]: a *hit*, which spends one unit of the budget. `plan_holdout` chooses the parameters.

    Parameters
    ----------
    train, holdout : array, DataFrame, sparse matrix, or a tuple of them such as (X, y)
        Both are copied. The holdout's rows must be i.i.d., and unseen by you and your models.
    threshold : float
        The gap between the two means above which a hit is more likely than not.
    sigma : float
        The scale of the noise on a hit. The threshold gets twice that, each comparison four times.
    budget : int
        The number of hits after which it stops.
    max_queries : int
        The number of queries after which it stops.
    confidence : float
        The probability that all the intervals hold together.
    rng : None, int or numpy.random.Generator
        The source of the noise, which must stay secret: leave it as None except in simulations.
        A ledger that already exists carries on with its own noise, and ignores `rng`.
    ledger : path, optional
        A file that keeps the budget across restarts and shares it between processes.

    Examples
    --------
    >>> import numpy as np
    >>> train, holdout = np.random.default_rng(2).random((2, 100_000))
    >>> mechanism = Thresholdout(
    ...     train, holdout, threshold=0.02, sigma=0.0005, budget=5, max_queries=100, rng=1
    ... )
    >>> answer = mechanism.query(lambda x: x < 0.3)
    >>> print(f"{answer.value:.2f} in [{answer.low:.2f}, {answer.high:.2f}]")
    0.30 in [0.25, 0.35]
    >>> answer.spent, mechanism.remaining, mechanism.queries_remaining
    (False, 5, 99)
    """

    __slots__ = ()
    _KIND = "Thresholdout"

    def __init__(
        self,
        train: Any,
        holdout: Any,
        *,
        threshold: float,
        sigma: float,
        budget: int,
        max_queries: int,
        confidence: float = 0.95,
        rng: Any = None,
        ledger: str | os.PathLike[str] | None = None,
    ) -> None:
        parameters = {
            "threshold": checks.one(checks.non_negative_finite, "threshold", threshold),
            "sigma": checks.one(checks.positive, "sigma", sigma),
            "budget": int(checks.one(checks.count, "budget", budget)),
            "max_queries": int(checks.one(checks.count, "max_queries", max_queries)),
            "confidence": checks.one(checks.confidence, "confidence", confidence),
        }
        key = checks.generator("rng", rng).bytes(32)
        super().__init__(train, holdout, parameters, ledger, key)

    def query(self, f: Callable[[Any], ArrayLike]) -> Answer:
        """Estimate the population mean of `f`, which maps a data set to a value in [0, 1] per row.

        A row's value must depend on that row alone. `f` is tried on the training set first, and
        an error there spends nothing. An error on the holdout closes the mechanism for good.

        Raises
        ------
        BudgetExhausted
            If the hits or the queries are used up, or the mechanism is closed.
        """
        return self._ask(f)

    def error(self, model: Any) -> Answer:
        """Estimate the 0-1 error of a fitted classifier. The data sets must be (X, y) pairs."""
        return self._ask_error(model)

    @property
    def queries_remaining(self) -> int:
        """How many more queries could be answered, if all were echoes."""
        tally = self._current()
        return 0 if self._refusal(tally) else int(self._parameters["max_queries"]) - tally.queries

    @property
    def epsilon(self) -> float:
        """The privacy level of the answers so far, which the next interval allows for."""
        return self._epsilon(self._current())

    def _epsilon(self, tally: Tally) -> float:
        sigma, n = self._parameters["sigma"], self._holdout.rows
        return transcript_epsilon(tally.spent, tally.last == "free", sigma, n)

    def _answer(self, tally: Tally, holdout_mean: float, guess: float) -> Entry:
        settings: Any = self._parameters
        sigma, key = settings["sigma"], self._record.key
        # Numbering the threshold's noise by hits keeps it through echoes and renews it on a hit.
        noisy_threshold = settings["threshold"] + 2 * sigma * laplace(key, "threshold", tally.spent)
        comparison_noise = 4 * sigma * laplace(key, "comparison", tally.queries)
        hit = abs(holdout_mean - guess) > noisy_threshold + comparison_noise
        value = holdout_mean + sigma * laplace(key, "answer", tally.queries) if hit else guess
        value = min(1.0, max(0.0, value))
        low, high = thresholdout_interval(
            value,
            noise_allowance(hit, **settings),
            self._epsilon(tally),
            n=self._holdout.rows,
            max_queries=settings["max_queries"],
            confidence=settings["confidence"],
        )
        return Entry("spent" if hit else "free", value, float(low), float(high))

    def _affordable(self, tally: Tally) -> int:
        hits = self._parameters["budget"] - tally.spent
        return int(min(hits, self._parameters["max_queries"] - tally.queries))

    def _refusal(self, tally: Tally) -> str:
        if reason := super()._refusal(tally):
            return reason
        for name, used in ("budget", tally.spent), ("max_queries", tally.queries):
            if used >= self._parameters[name]:
                return f"it has reached {name}={used}"
        return ""


# Stored ledgers carry on through what follows, so it is frozen. The planner shares it.


def transcript_epsilon(hits: int, last_was_echo: bool, sigma: Any, n: int) -> Any:
    """The privacy level of Thresholdout's transcript so far."""
    return (2 * hits + last_was_echo / 2) / (sigma * n)


def noise_allowance(
    hit: bool, *, threshold: Any, sigma: Any, budget: int, max_queries: int, confidence: float
) -> Any:
    """How far Thresholdout's answer may lie from the holdout mean."""
    beta = 1 - confidence
    if hit:
        return sigma * math.log(4 * budget / beta)
    return threshold + sigma * (
        2 * math.log(2 * budget / beta) + 4 * math.log(2 * max_queries / beta)
    )


def thresholdout_interval(
    value: float, allowance: Any, epsilon: Any, *, n: int, max_queries: int, confidence: float
) -> tuple[Any, Any]:
    """Widen an answer for noise, then for sampling, then for adaptivity."""
    level = math.log(8 * max_queries / (1 - confidence)) / n
    # The lower end mirrors the upper end for 1 - value. One call for both is twice as fast.
    outer = np.minimum([1 - value + allowance, value + allowance], 1)
    mirrored, high = shift(kl_upper(outer, level), epsilon)
    return 1 - mirrored, high


def laplace(key: bytes, purpose: str, number: int) -> float:
    """The standard Laplace draw called `purpose` `number`: an exponential with a random sign.

    There is no stream whose position could be lost or rewound. Every process that shares a ledger
    sees the same noisy threshold, and no draw is used twice, because no query number is.
    """
    digest = hmac.digest(key, f"{purpose} {number}".encode(), "sha256")
    uniform = (int.from_bytes(digest[:16], "big") + 1) / 2**128
    return math.log(uniform) * (1 if digest[16] % 2 else -1)
