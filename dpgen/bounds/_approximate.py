"""The bounds for (epsilon, delta)-private learners, and the choice of a point on a curve."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtri

from dpgen import guarantees
from dpgen._support import checks
from dpgen._support.checks import Floats
from dpgen.bounds._interval import Interval, Sample, Terms, setting
from dpgen.bounds._sharp import binomial_bound
from dpgen.divergence import rounded_down
from dpgen.guarantees._kinds import checked

_PAD = 1e-12
# A point is judged at these training risks, and never at the one observed.
_RISKS = np.array([0.01, 0.03, 0.1, 0.3])
_SHARES = expit(np.arange(-12, 10.1, 0.5))
_RESERVES = np.array([0.5, 0.3, 0.15, 0.05, 0.01])


class Point(NamedTuple):
    """A point on a privacy curve, and a division of the failure probability to go with it.

    Attributes
    ----------
    epsilon, delta : float
        For replacing a row.
    share, reserve : float
        As in `approximate` and `approximate_mean`. For the former, `reserve` is 0.
    """

    epsilon: float
    delta: float
    share: float
    reserve: float


def approximate(
    errors: ArrayLike,
    *,
    n: ArrayLike,
    epsilon: ArrayLike,
    delta: ArrayLike,
    share: ArrayLike = 0.1,
    confidence: ArrayLike = 0.95,
    side: str = "both",
) -> Interval:
    """The bound for an (epsilon, delta)-DP learner and the 0-1 loss. Derived in the book.

    With ``q = errors / n``, `high` is the larger of `binomial`'s and
    ``(exp(epsilon) q + d) / (1 - q + exp(epsilon) q)``, and `low` is its mirror image.

    Parameters
    ----------
    errors, n, epsilon, confidence, side
        As in `binomial`.
    delta : array_like
        In [0, 1). Like `epsilon`, it is for replacing a row. At 0 the result is `binomial`'s.
    share : array_like
        The part of ``beta = 1 - confidence`` that pays for delta, so ``d = delta / (share beta)``.
        `binomial` gets the rest. Fix it before seeing the errors: `choose_point` finds a good one.

    Examples
    --------
    >>> low, high = approximate(2500, n=50_000, epsilon=1, delta=1e-5, share=0.1)
    >>> print(f"{low:.6f} {high:.6f}")
    0.018235 0.129737
    """
    sample, terms = setting(n, epsilon, confidence, side, errors=errors)
    return approximate_bound(sample, _at_point(terms, delta, share, reserve=np.zeros(())))


def approximate_mean(
    risk: ArrayLike,
    *,
    n: ArrayLike,
    epsilon: ArrayLike,
    delta: ArrayLike,
    share: ArrayLike = 0.1,
    reserve: ArrayLike = 0.5,
    confidence: ArrayLike = 0.95,
    side: str = "both",
) -> Interval:
    """`approximate` for any loss in [0, 1], from the mean loss alone. Derived in the book.

    It imagines each loss rounded to 0 or 1 at random, and allows for as many errors as that gives
    with probability ``1 - reserve``. `reserve` is in (0, 1/2], and that part of beta is given up.
    The other arguments are as in `approximate`.

    Notes
    -----
    The count is a closed form that can exceed the exact binomial quantile by a few errors.

    Examples
    --------
    >>> round(approximate_mean(0.05, n=50_000, epsilon=1, delta=1e-5).high, 4)
    0.1304
    """
    sample, terms = setting(n, epsilon, confidence, side, risk=risk)
    reserve = checks.real("reserve", reserve)
    checks.require("reserve", reserve, (reserve > 0) & (reserve <= 0.5), "in (0, 0.5]")
    return approximate_mean_bound(sample, _at_point(terms, delta, share, reserve))


def choose_point(
    privacy: guarantees.Guarantee,
    *,
    n: int,
    confidence: float = 0.95,
    side: str = "both",
    method: str = "approximate",
) -> Point:
    """The point of a guarantee's curve at which `certify` will apply `method` to `n` rows.

    It takes no losses, because the best point in hindsight gives no valid bound. Of a grid of
    points, it has the least mean of ``ln(high)`` at training risks of 0.01, 0.03, 0.1 and 0.3.
    `method` is "approximate" or "approximate_mean".

    Examples
    --------
    >>> point = choose_point(guarantees.Gaussian(0.5, neighbors="replace"), n=50_000)
    >>> print(f"{point.epsilon:.2f} {point.delta:.4f}")
    1.38 0.0008
    """
    counted = checks.choice("method", method, ["approximate", "approximate_mean"]) == "approximate"
    confidence = checks.one(checks.confidence, "confidence", confidence)
    _, terms = setting(checks.one(checks.count, "n", n), 0, confidence, side)
    epsilons, deltas = checked(privacy).points()
    # The bound is 1 where delta exceeds beta, and further epsilon buys nothing once it is tiny.
    useful = (deltas < terms.beta) & (np.append(1, deltas[:-1]) > 1e-14 * terms.beta)
    useful[0] |= not useful.any()
    epsilons, deltas = epsilons[useful], deltas[useful]
    reserves = np.zeros(1) if counted else _RESERVES

    # The axes are the curve's points, the shares, the reserves and the risks.
    curve = [values.reshape(-1, 1, 1, 1) for values in (epsilons, deltas)]
    grid = *curve, _SHARES.reshape(-1, 1, 1), reserves.reshape(-1, 1)
    bound = approximate_bound if counted else approximate_mean_bound
    highs = bound(Sample(_RISKS, _RISKS * terms.n), terms._replace(point=grid)).high
    scores = np.log(highs).mean(axis=-1)
    i, j, k = np.unravel_index(scores.argmin(), scores.shape)
    return Point(*map(float, (epsilons[i], deltas[i], _SHARES[j], reserves[k])))


def approximate_bound(sample: Sample, terms: Terms) -> Interval:
    errors, n, beta = sample.errors, terms.n, terms.beta
    epsilon, delta, share, _ = terms.point
    # Without a delta to pay for, the binomial part has the whole of beta.
    has_delta = np.asarray(delta) > 0
    paying = True if has_delta.all() else has_delta
    # Epsilon keeps its own shape, so that a whole curve shares each Clopper-Pearson limit.
    low, high = binomial_bound(sample, Terms(n, epsilon, beta * (1 - share * paying), terms.side))

    with np.errstate(over="ignore"):
        d = np.minimum(delta / np.where(paying, share, 1) / beta * (1 + _PAD), 1)
    # From epsilon = 700 on, the binomial part is the wider.
    q, right, shrink = errors / n, (n - errors) / n, np.exp(-np.minimum(epsilon, 700))
    above = (q + d * shrink) / (q + right * shrink) * (1 + _PAD)
    below = rounded_down((q - d) * shrink / (right + q * shrink), _PAD)
    low = np.where(paying, np.minimum(low, below), low)
    high = np.where(paying, np.clip(above, high, 1), high)
    return Interval(checks.plain(low), checks.plain(high))


def approximate_mean_bound(sample: Sample, terms: Terms) -> Interval:
    risk, n, reserve = sample.risk, terms.n, terms.point[-1]
    # Zubkov and Serov (2013) bound the binomial's tail by Phi(-sqrt(2 n kl)), and Bernstein's
    # inequality bounds kl. So the quantile is at most this far from the mean, rounded up.
    z = -ndtri(reserve)
    reach = z**2 / 6 + z * np.sqrt(z**2 / 36 + n * risk * (1 - risk)) + 1e-13 * n * risk
    most, fewest = np.minimum(np.ceil(n * risk + reach), n), np.floor(n * risk - reach).clip(min=0)
    rest = terms._replace(beta=terms.beta * (1 - reserve))
    low, high = (approximate_bound(Sample(errors=k), rest) for k in (fewest, most))
    return Interval(low.low, high.high)


def _at_point(terms: Terms, delta: ArrayLike, share: ArrayLike, reserve: Floats) -> Terms:
    # By now epsilon has the common shape of the arguments checked so far.
    delta, share = checks.delta("delta", delta), checks.real("share", share)
    others = {"the rest": terms.epsilon}
    point = checks.broadcast(**others, delta=delta, share=share, reserve=reserve)
    _, delta, share, _ = point
    valid = (share < 1) & np.where(delta > 0, share > 0, share >= 0)
    checks.require("share", share, valid, "strictly between 0 and 1")
    return terms._replace(point=point)
