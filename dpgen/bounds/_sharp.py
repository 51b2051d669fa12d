"""The bounds from the shift lemma, for pure privacy."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from dpgen._support import checks
from dpgen._support.losses import read_losses
from dpgen.bounds import _betting, _clopper_pearson
from dpgen.bounds._interval import Interval, Sample, Terms, setting, shifted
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
    return kl_bound(*setting(n, epsilon, confidence, side, risk=risk))


def kl_bound(sample: Sample, terms: Terms) -> Interval:
    risk, level = np.asarray(sample.risk), -np.log(terms.tail) / terms.n
    low = -upper_log_odds(1 - risk, risk, level) if terms.side == "both" else None
    return shifted(low, upper_log_odds(risk, 1 - risk, level), terms.epsilon)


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
    return binomial_bound(*setting(n, epsilon, confidence, side, errors=errors))


def binomial_bound(sample: Sample, terms: Terms) -> Interval:
    errors, others, tail = np.broadcast_arrays(sample.errors, terms.n - sample.errors, terms.tail)
    low = -_clopper_pearson.upper_log_odds(others, errors, tail) if terms.side == "both" else None
    return shifted(low, _clopper_pearson.upper_log_odds(errors, others, tail), terms.epsilon)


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
    epsilon = checks.one(checks.non_negative, "epsilon", epsilon)
    confidence = checks.one(checks.confidence, "confidence", confidence)
    rows = read_losses(losses)
    return betting_bound(Sample(losses=rows), setting(rows.size, epsilon, confidence, side)[1])


def betting_bound(sample: Sample, terms: Terms) -> Interval:
    n, epsilon, log_tail = float(terms.n), float(terms.epsilon), math.log(terms.tail)
    down, up = _betting.tally(sample.losses)
    high = _betting.upper_log_odds(up, 1 / math.sqrt(n), epsilon, log_tail)
    # The payoffs have already paid for epsilon.
    if terms.side == "upper":
        return shifted(None, high)
    return shifted(-_betting.upper_log_odds(down[::-1], 1 / n, epsilon, log_tail), high)
