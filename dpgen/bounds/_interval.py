"""What every bound shares: its checked arguments, and an interval that is rounded outward."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dpgen._support import checks
from dpgen._support.checks import Floats
from dpgen.divergence import rounded_down, shift_log_odds


class Interval(NamedTuple):
    """An interval for a true risk.

    Attributes
    ----------
    low, high : float or ndarray
        Its ends, within [0, 1].
    """

    low: Any
    high: Any


def setting(
    n: ArrayLike, epsilon: ArrayLike, confidence: ArrayLike, **statistics: Floats
) -> tuple[Floats, ...]:
    """n, epsilon, beta and then the statistics, checked and at their common shape."""
    n, epsilon, confidence, *rest = checks.broadcast(
        n=checks.count("n", n),
        epsilon=checks.non_negative("epsilon", epsilon),
        confidence=checks.confidence(confidence),
        **statistics,
    )
    # The subtraction is exact from 1/2 up, and below that must not round beta upward.
    beta = np.where(confidence < 0.5, np.nextafter(1 - confidence, 0), 1 - confidence)
    return n, epsilon, beta, *rest


def counted_setting(
    errors: ArrayLike, n: ArrayLike, epsilon: ArrayLike, confidence: ArrayLike
) -> tuple[Floats, Floats, Floats, Floats]:
    """The number of errors, n, epsilon and beta."""
    errors = checks.count("errors", errors, minimum=0)
    n, epsilon, beta, errors = setting(n, epsilon, confidence, errors=errors)
    checks.require("errors", errors, errors <= n, "at most n")
    return errors, n, epsilon, beta


def tail_of(beta: Floats, side: str) -> Floats:
    return beta / 2 if checks.choice("side", side, ["both", "upper"]) == "both" else beta


def shifted(low: Any, high: Any, epsilon: Floats) -> Interval:
    """Move log-odds apart by epsilon, and round outward. A `low` of None stands for 0."""
    pad = 1e-12
    high = np.minimum(shift_log_odds(high, epsilon) * (1 + pad), 1)
    low = np.zeros_like(high) if low is None else rounded_down(shift_log_odds(low, -epsilon), pad)
    return Interval(checks.plain(low), checks.plain(high))
