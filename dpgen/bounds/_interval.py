"""What every bound shares: one signature, ``bound(sample, terms)``, and its outward rounding."""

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


class Sample(NamedTuple):
    """What is known of the losses. Each bound reads what it needs. `errors` need not be whole."""

    risk: Any = None
    errors: Any = None
    variance: Any = None
    losses: Any = None


class Terms(NamedTuple):
    """All that is fixed before the losses are seen. `epsilon` is for replacing a row."""

    n: Floats
    epsilon: Floats
    beta: Floats
    side: str
    point: Any = None  # Where there is a delta: the four fields of a `Point`.

    @property
    def tail(self) -> Floats:
        """The failure probability that each end may have."""
        return self.beta / 2 if self.side == "both" else self.beta


def setting(
    n: ArrayLike, epsilon: ArrayLike, confidence: ArrayLike, side: str = "both", **given: ArrayLike
) -> tuple[Sample, Terms]:
    """A bound's arguments, checked and at their common shape. `given` are fields of a `Sample`."""
    known = {
        name: checks.count(name, value, minimum=0) if name == "errors" else checks.unit(name, value)
        for name, value in given.items()
    }
    n, epsilon, confidence, *statistics = checks.broadcast(
        n=checks.count("n", n, minimum=2 if "variance" in given else 1),
        epsilon=checks.non_negative("epsilon", epsilon),
        confidence=checks.confidence("confidence", confidence),
        **known,
    )
    sample = Sample(**dict(zip(given, statistics, strict=True)))
    if "errors" in given:
        checks.require("errors", sample.errors, sample.errors <= n, "at most n")
    # The subtraction is exact from 1/2 up, and below that must not round beta upward.
    beta = np.where(confidence < 0.5, np.nextafter(1 - confidence, 0), 1 - confidence)
    return sample, Terms(n, epsilon, beta, checks.choice("side", side, ["both", "upper"]))


def shifted(low: Any, high: Any, epsilon: Any = 0.0) -> Interval:
    """Move log-odds apart by epsilon, and round outward. A `low` of None stands for 0."""
    pad = 1e-12
    high = np.minimum(shift_log_odds(high, epsilon) * (1 + pad), 1)
    low = np.zeros_like(high) if low is None else rounded_down(shift_log_odds(low, -epsilon), pad)
    return Interval(checks.plain(low), checks.plain(high))
