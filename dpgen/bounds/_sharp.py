"""The bounds from the shift lemma, for pure privacy."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from dpgen._support import checks
from dpgen._support.checks import Floats
from dpgen._support.losses import read_losses
from dpgen.bounds import _betting, _clopper_pearson
from dpgen.bounds._interval import Interval, counted_setting, setting, shifted, tail_of
from dpgen.divergence import upper_log_odds


def kl(
    risk: ArrayLike,
    *,
    n: ArrayLike,
    epsilon: ArrayLike,
    confidence: ArrayLike = 0.95,
    side: str = "both",
) -> Interval:
    """The shifted kl bound, for any loss in [0, 1], from the mean loss alone. Derived in the book.

    `side` is "both", or "upper" to spend all the failure probability on `high` and have `low` be 0.
    Other arguments are as in `hoeffding`.

    Examples
    --------
    >>> round(kl(0.05, n=50_000, epsilon=1).high, 4)
    0.1313
    """
    n, epsilon, beta, risk = setting(n, epsilon, confidence, risk=checks.unit("risk", risk))
    level = -np.log(tail_of(beta, side)) / n
    low = -upper_log_odds(1 - risk, risk, level) if side == "both" else None
    return shifted(low, upper_log_odds(risk, 1 - risk, level), epsilon)


def binomial(
    errors: ArrayLike,
    *,
    n: ArrayLike,
    epsilon: ArrayLike,
    confidence: ArrayLike = 0.95,
    side: str = "both",
) -> Interval:
    """The shifted Clopper-Pearson interval, for the 0-1 loss. Derived in the book.

    `errors` is the number of training mistakes. Other arguments are as in `kl`. With
    ``side="upper"``, no bound that is non-decreasing in `errors`, and valid for every epsilon-DP
    learner, is smaller.

    Examples
    --------
    >>> low, high = binomial(0, n=10, epsilon=0)
    >>> low, round(high, 4)
    (0.0, 0.3085)
    """
    return binomial_unchecked(*counted_setting(errors, n, epsilon, confidence), side)


def betting(
    losses: ArrayLike, *, epsilon: float, confidence: float = 0.95, side: str = "both"
) -> Interval:
    """The betting bound, for any loss in [0, 1]. It adapts to their spread. Derived in the book.

    `losses` holds one training loss per row. They are rounded outward to multiples of 1/16384, so
    that the cost is linear in n. Other arguments are as in `kl`, but do not broadcast.

    Examples
    --------
    >>> losses = np.linspace(0.2, 0.4, 1000)
    >>> round(betting(losses, epsilon=0.1).high, 3), round(kl(0.3, n=1000, epsilon=0.1).high, 3)
    (0.309, 0.363)
    """
    epsilon, confidence = (
        checks.single("epsilon", epsilon),
        checks.single("confidence", confidence),
    )
    return betting_unchecked(read_losses(losses), epsilon, confidence, side)


def binomial_unchecked(
    errors: Floats, n: Floats, epsilon: Floats, beta: Floats, side: str
) -> Interval:
    """`binomial` on checked arguments, where `errors` need not be whole."""
    errors, others, tail = map(np.asarray, (errors, n - errors, tail_of(beta, side)))
    low = -_clopper_pearson.upper_log_odds(others, errors, tail) if side == "both" else None
    return shifted(low, _clopper_pearson.upper_log_odds(errors, others, tail), epsilon)


def betting_unchecked(losses: Floats, epsilon: float, confidence: float, side: str) -> Interval:
    """`betting` on losses that have been checked."""
    n = losses.size
    log_tail = math.log(tail_of(setting(n, epsilon, confidence)[2], side))
    down, up = _betting.tally(losses)
    low = -_betting.upper_log_odds(down[::-1], 1 / n, epsilon, log_tail) if side == "both" else None
    high = _betting.upper_log_odds(up, 1 / math.sqrt(n), epsilon, log_tail)
    # The payoffs have already paid for epsilon.
    return shifted(low, high, np.zeros(()))
