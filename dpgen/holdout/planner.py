"""Parameters and interval widths, worked out before the holdout is touched."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from dpgen._support import checks, printing
from dpgen.divergence import kl_lower, kl_upper
from dpgen.holdout._guess_and_check import lasting_tolerance
from dpgen.holdout._thresholdout import noise_allowance, thresholdout_interval, transcript_epsilon


@dataclass(frozen=True)
class HoldoutPlan:
    """What `plan_holdout` found. Print it for a table.

    Attributes
    ----------
    thresholdout, guess_and_check, splitting : float
        Each method's half-width: the longer arm of its widest interval around an answer of `risk`.
    threshold, sigma, budget, max_queries
        The arguments for `Thresholdout`.
    tolerance : float
        The argument for `GuessAndCheck`.
    false_hits : float
        A bound on the expected number of hits that Thresholdout's noise alone will cause. The
        budget does not allow for them, so if this is not well below 1, raise the threshold.
    """

    thresholdout: float
    guess_and_check: float
    splitting: float
    threshold: float
    sigma: float
    budget: int
    max_queries: int
    tolerance: float
    false_hits: float

    def __str__(self) -> str:
        lines = [
            "method           half-width  parameters",
            f"Thresholdout     {self.thresholdout:<10.3g}  "
            f"threshold={self.threshold:.3g}, sigma={self.sigma:.3g}, budget={self.budget}",
            f"Guess and Check  {self.guess_and_check:<10.3g}  tolerance={self.tolerance:.3g}",
            f"splitting        {self.splitting:<10.3g}  parts={self.max_queries}",
        ]
        if self.false_hits > 0.5:
            lines.append(f"At this threshold, noise alone may cause {self.false_hits:.0f} hits.")
        return "\n".join(lines)


def plan_holdout(
    *,
    n: int,
    queries: int,
    hits: int,
    confidence: float = 0.95,
    risk: float = 0.5,
    gap: float | None = None,
    threshold: float | None = None,
) -> HoldoutPlan:
    """Choose parameters for both mechanisms, and compare them with splitting the holdout.

    The plan lasts for all the queries if at most `hits` of them have training and holdout means
    more than `gap` apart: surely for Guess and Check, and with probability `confidence` for
    Thresholdout at the default threshold. If your forecast is wrong the mechanism stops early.
    Its intervals hold all the same.

    Parameters
    ----------
    n : int
        The number of rows in the holdout.
    queries : int
        How many queries you will ask.
    hits : int
        How many of them you expect to be overfitted by more than `gap`.
    confidence : float
        The probability that all the intervals hold together.
    risk : float
        The size of a typical answer. Intervals are narrower near 0 and 1.
    gap : float, optional
        The difference between the two means that should cost nothing. By default ``sqrt(2 / n)``,
        which is at least two standard deviations for a fixed query and n training rows.
    threshold : float, optional
        Fix Thresholdout's threshold. By default it is `gap` plus a margin for the noise.

    Returns
    -------
    HoldoutPlan

    Examples
    --------
    >>> print(plan_holdout(n=100_000, queries=1000, hits=9, risk=0.1))
    method           half-width  parameters
    Thresholdout     0.111       threshold=0.024, sigma=0.000512, budget=10
    Guess and Check  0.0285      tolerance=0.0285
    splitting        0.189       parts=1000
    """
    n = int(checks.one(checks.count, "n", n))
    queries = int(checks.one(checks.count, "queries", queries))
    hits = int(checks.one(checks.count, "hits", hits, minimum=0))
    if hits > queries:
        raise ValueError(f"hits must be at most queries, which is {queries}, got {hits}")
    confidence = checks.one(checks.confidence, "confidence", confidence)
    risk = checks.one(checks.unit, "risk", risk)
    gap = math.sqrt(2 / n) if gap is None else checks.one(checks.positive, "gap", gap)
    if threshold is not None:
        threshold = checks.one(checks.non_negative_finite, "threshold", threshold)
    earlier_hits = min(hits, queries - 1)
    budget = earlier_hits + 1  # Thresholdout stops at its last hit, even if echoes would follow.
    limits: Any = {"max_queries": queries, "confidence": confidence}

    def threshold_at(sigma: Any) -> Any:
        # Noise overcomes a margin x with probability at most (2/3) exp(-x / (4 sigma)).
        margin = 4 * sigma * max(0, math.log(2 * queries / (3 * (1 - confidence))))
        return gap + margin if threshold is None else threshold

    def widest(sigma: Any) -> Any:
        allowance = noise_allowance(
            False, threshold=threshold_at(sigma), sigma=sigma, budget=budget, **limits
        )
        epsilon = transcript_epsilon(earlier_hits, earlier_hits < queries - 1, sigma, n)
        return _longer_arm(risk, *thresholdout_interval(risk, allowance, epsilon, n=n, **limits))

    sigma = _best_sigma(widest, n)
    if threshold is None:
        threshold = _round_up(threshold_at(sigma))
    tolerance = _round_up(lasting_tolerance(n, queries, earlier_hits, confidence, gap))
    return HoldoutPlan(
        thresholdout=float(widest(sigma)),
        guess_and_check=min(tolerance, max(risk, 1 - risk)),
        splitting=_splitting(n, queries, confidence, risk),
        threshold=threshold,
        sigma=sigma,
        budget=budget,
        max_queries=queries,
        tolerance=tolerance,
        false_hits=queries * _chance_of_hit(threshold - gap, sigma),
    )


def _longer_arm(risk: float, low: Any, high: Any) -> Any:
    return np.maximum(high - risk, risk - low)


def _best_sigma(width: Any, n: int) -> float:
    """Search finer and finer grids: the width is flat where it is vacuous, which stalls solvers."""
    low, high = 1e-3 / n, 1.0
    for _ in range(3):
        grid = np.geomspace(low, high, 101)
        best = int(np.argmin(width(grid)))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, 100)]
    return _round_up(grid[best])


def _round_up(value: float) -> float:
    """Three digits survive being copied from the table, and match a ledger's on any platform."""
    return float(printing.up(value, 3))


def _chance_of_hit(margin: float, sigma: float) -> float:
    """P{Laplace(2 sigma) + Laplace(4 sigma) > margin}."""
    decay = math.exp(-abs(margin) / (4 * sigma))
    tail = (4 * decay - decay**2) / 6
    return tail if margin >= 0 else 1 - tail


def _splitting(n: int, queries: int, confidence: float, risk: float) -> float:
    """Fresh rows for each query, the kl interval, and a union bound."""
    if n < queries:
        return max(risk, 1 - risk)
    level = math.log(2 * queries / (1 - confidence)) / (n // queries)
    return float(_longer_arm(risk, kl_lower(risk, level), kl_upper(risk, level)))
