"""The Clopper-Pearson limit, as log-odds, checked to lie on the safe side."""

import numpy as np
from scipy.special import betainc, betaincc, betainccinv, betaincinv, expit, logit, ndtri

from dpgen import divergence
from dpgen._support.checks import Floats

_TOLERANCE = 2e-11
# Below exp(-230), about 1e-100, we stop asking SciPy for tails, long before they underflow.
_FAR = 230


def upper_log_odds(errors: Floats, others: Floats, tail: Floats) -> Floats:
    """The log-odds of the p at which P{Bin(errors + others, p) <= errors} falls to `tail`.

    The three arguments have one shape. Swapping the counts gives minus the lower limit's log-odds.
    """
    log_odds = np.full(errors.shape, np.inf)

    # SciPy's tails lose their accuracy when both counts are vast, the sooner the older it is.
    vast = np.minimum(errors, others) > np.where(errors + others > 2.0**53, 1e8, 1e10)
    log_odds[vast] = normal_log_odds(errors[vast], others[vast], tail[vast])

    finite = (others > 0) & ~vast
    a, b, tail = errors[finite] + 1, others[finite], tail[finite]

    root = np.where(a <= b, logit(betainccinv(a, b, tail)), -logit(betaincinv(b, a, tail)))
    # SciPy's inverse can be far out at large counts, so it is only a guess to be verified.
    verified = (lower_tail(a, b, root - _TOLERANCE) >= tail) & (
        lower_tail(a, b, root + _TOLERANCE) <= tail
    )
    if not verified.all():
        root[~verified] = _bisect(a[~verified], b[~verified], tail[~verified])
    log_odds[finite] = root + 2 * _TOLERANCE
    return log_odds


def normal_log_odds(errors: Floats, others: Floats, tail: Floats) -> Floats:
    """A limit between `upper_log_odds` for these counts and for one error more.

    Zubkov and Serov (2013, doi:10.1137/S0040585X97986138) bound the tail at ``p >= q`` by
    ``Phi(-sqrt(2 n kl(q, p)))``, where ``q = (errors + 1) / n``. A tail above 1/2 is lowered
    to 1/2, which is safe.
    """
    n = errors + others
    level = ndtri(np.minimum(tail, 0.5)) ** 2 / 2 / n
    return divergence.upper_log_odds((errors + 1) / n, (others - 1) / n, level) + 2 * _TOLERANCE


def upper_log_odds_at_rate(errors: Floats, others: Floats, rate: Floats) -> Floats:
    """`upper_log_odds` for a tail of ``exp(-rate * n)``, which may be too small for a float."""
    n = errors + others
    near = rate < _FAR / n
    log_odds = np.empty(errors.shape)
    log_odds[near] = upper_log_odds(errors[near], others[near], np.exp(-rate[near] * n[near]))
    log_odds[~near] = _far_log_odds(errors[~near], others[~near], rate[~near])
    return log_odds


def _far_log_odds(errors: Floats, others: Floats, rate: Floats) -> Floats:
    """The limit from a bound on the tail that is nearly exact far out: ``C(p) exp(-n kl)``.

    Stirling's formula bounds the tail's last term, and a geometric series the sum. C falls as p
    rises, so the roots below land on alternate sides of the true one, and the last is safe.
    """
    n = errors + others
    q, rest = errors / n, others / n
    log_odds = divergence.upper_log_odds(q, rest, rate)
    for _ in range(2):
        with np.errstate(all="ignore"):
            ratio = errors / (others + 1) * np.exp(-log_odds)
            log_factor = -(np.log(2 * np.pi) + np.log(q * others)) / 2 - np.log1p(-ratio)
        # A factor of 1 is Chernoff's bound, which always holds.
        log_odds = divergence.upper_log_odds(q, rest, rate + np.fmin(log_factor, 0) / n)
    return log_odds + 2 * _TOLERANCE


def lower_tail(a: Floats, b: Floats, log_odds: Floats) -> Floats:
    # For whole counts SciPy raises a rounded 1 - p to the power n, which loses up to nine digits.
    # The next float takes its general path, and errs on the safe side.
    a = np.nextafter(a, np.inf)
    # Of p and 1 - p, only the smaller is accurate as a float.
    smaller, left = expit(-np.abs(log_odds)), log_odds <= 0
    probability = np.empty(a.shape)
    probability[left] = betaincc(a[left], b[left], smaller[left])
    probability[~left] = betainc(b[~left], a[~left], smaller[~left])
    return probability


def _bisect(a: Floats, b: Floats, tail: Floats) -> Floats:
    inner, outer = np.full(a.shape, -700.0), np.full(a.shape, 700.0)
    while np.max(outer - inner) > _TOLERANCE:
        middle = (inner + outer) / 2
        safe = lower_tail(a, b, middle) <= tail
        inner, outer = np.where(safe, inner, middle), np.where(safe, middle, outer)
    return outer
