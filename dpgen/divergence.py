"""The Bernoulli divergence, its two inverses, and the shift of a probability's odds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, rel_entr

from dpgen._support import checks
from dpgen._support.checks import Floats

__all__ = ["kl", "kl_lower", "kl_upper", "shift"]

# Several times the rounding error of the solver below, and added on the safe side.
_PAD = 4e-15
# Blocks of this size keep the solver's temporaries in the processor's cache.
_BLOCK = 8192


def kl(q: ArrayLike, p: ArrayLike) -> Any:
    """The divergence of a coin with bias `q` from a coin with bias `p`, in nats.

    Examples
    --------
    >>> round(kl(0.1, 0.2), 4)
    0.0367
    """
    q, p = checks.broadcast(q=checks.unit("q", q), p=checks.unit("p", p))
    return checks.plain(np.maximum(rel_entr(q, p) + rel_entr(1 - q, 1 - p), 0))


def kl_upper(q: ArrayLike, c: ArrayLike) -> Any:
    """The largest p with ``kl(q, p) <= c``, rounded up.

    Parameters
    ----------
    q : array_like
        In [0, 1].
    c : array_like
        At least 0. It broadcasts with `q`.

    Examples
    --------
    >>> round(kl_upper(0.1, 0.0367), 4)
    0.2
    """
    return _in_blocks(_upper, q, c)


def kl_lower(q: ArrayLike, c: ArrayLike) -> Any:
    """The smallest p with ``kl(q, p) <= c``, rounded down. Arguments are as in `kl_upper`.

    Examples
    --------
    >>> kl_lower([0, 0.1, 1], 0.0367).round(4)
    array([0.    , 0.0381, 0.964 ])
    """
    return _in_blocks(_lower, q, c)


def shift(p: ArrayLike, by: ArrayLike) -> Any:
    """The probability whose odds are ``exp(by)`` times those of `p`. 0 and 1 stay in place.

    Examples
    --------
    >>> round(shift(0.2, np.log(4)), 4)
    0.5
    """
    p, by = checks.broadcast(p=checks.unit("p", p), by=checks.real("by", by))
    return checks.plain(np.where(by == 0, p, shift_log_odds(logit(p), by)))


def shift_log_odds(log_odds: Floats, by: Floats) -> Floats:
    """`shift` for a probability that is given by its log-odds."""
    # A finite shift saturates just as well, and cannot meet infinite log-odds as inf - inf.
    return expit(log_odds + np.clip(by, -1e4, 1e4))


def _in_blocks(solve: Callable[[Floats, Floats], Floats], q: ArrayLike, c: ArrayLike) -> Any:
    q, c = checks.broadcast(q=checks.unit("q", q), c=checks.non_negative("c", c))
    flat_q, flat_c = q.reshape(-1), c.reshape(-1)
    p = np.empty(q.size)
    with np.errstate(all="ignore"):
        for start in range(0, q.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            p[block] = solve(flat_q[block], flat_c[block])
    np.copyto(p, flat_q, where=flat_c == 0)
    return checks.plain(p.reshape(q.shape))


def _upper(q: Floats, c: Floats) -> Floats:
    rest = 1 - q
    return np.minimum((q - rest * np.expm1(-_decay(q, rest, c))) * (1 + _PAD), 1)


def _lower(q: Floats, c: Floats) -> Floats:
    return rounded_down(q * np.exp(-_decay(1 - q, q, c)), _PAD)


def rounded_down(p: Floats, pad: float) -> Floats:
    """`p` lowered by the fraction `pad`."""
    # Subnormal floats are too coarse for a relative pad to move them.
    return np.where(p < 1e-300, 0.0, p * (1 - pad))


def upper_log_odds(q: Floats, rest: Floats, c: Floats) -> Floats:
    """``logit(kl_upper(q, c))``, accurate even where the root is too near 1 for a float.

    `rest` is ``1 - q``. Swapping the two gives ``-logit(kl_lower(q, c))``.
    """
    with np.errstate(all="ignore"):
        u = _decay(q, rest, c)
        return np.log(q - rest * np.expm1(-u)) - np.log(rest) + u


def _decay(q: Floats, rest: Floats, c: Floats) -> Floats:
    """The u >= 0, rounded up, at which p = 1 - rest * exp(-u) has kl(q, p) = c.

    With w = 1 - exp(-u), the equation is g(u) = u - odds * log1p(w / odds) - c / rest = 0.
    As g is convex and increasing, a Newton step from anywhere lands at or above the root. Two
    Halley steps first bring the guess close enough for that last step to reach full precision.
    """
    odds = np.clip(q / rest, 1e-290, 1e30)
    # Raising the level is safe, and keeps the root above the rounding noise in g. At the cap,
    # exp(-u) is already 0.
    level = np.maximum(np.fmin(c / rest, 800), 1e-26 * q + 1e-300)
    gaussian_guess = np.sqrt(2 * q + 2e-290) * np.sqrt(level)
    u = level + gaussian_guess / (1 + 0.55 * gaussian_guess)
    scale = 1 + odds
    for is_last in (False, False, True):
        w = -np.expm1(-u)
        ratio = w / odds
        total = w + odds
        step = (u - odds * np.log1p(ratio) - level) * (total / (w * scale))
        if not is_last:
            step /= 1 - step * (0.5 - 0.5 * w) / (total * ratio)
        u -= step
    return u + _PAD * (u + q)
