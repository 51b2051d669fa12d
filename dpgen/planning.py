"""Before training: how many rows, or how small an epsilon, a wanted certificate needs."""

import dataclasses
import math
from collections.abc import Callable

from dpgen._support import checks, printing
from dpgen.bounds import _methods
from dpgen.guarantees import Approximate, Guarantee, Pure
from dpgen.guarantees._kinds import how_to_narrow, stated

__all__ = ["Unreachable", "largest_epsilon", "smallest_n"]

_SIZES = [10**power for power in range(1, 16)]


class Unreachable(ValueError):
    """No setting reaches the wanted margin. The message gives the best margin on offer."""


def smallest_n(
    margin: float,
    *,
    risk: float,
    epsilon: float | None = None,
    delta: float | None = None,
    neighbors: str | None = None,
    privacy: Guarantee | None = None,
    confidence: float = 0.95,
    side: str = "both",
    method: str | None = None,
) -> int:
    """The fewest rows at which the certified `high` is at most ``risk + margin``.

    Parameters
    ----------
    margin : float
        How far above the training risk `high` may be, in (0, 1].
    risk : float
        The training risk that you expect.
    epsilon, delta, neighbors, privacy, confidence, side
        As in `certify`. The guarantee is held fixed as n varies, and so is DP-SGD's sample rate.
    method : str, optional
        The bound that you will certify with: any but "betting" and "transferred". The default suits
        every loss: "kl" for pure privacy, and otherwise "approximate_mean". "binomial" and
        "approximate" take ``risk * n`` errors without rounding. "bennett" takes the largest
        variance that `risk` allows.

    Raises
    ------
    Unreachable
        If no n up to 1e15 will do. Epsilon sets a floor that more rows cannot lower.

    Notes
    -----
    With "approximate" and "approximate_mean", the point chosen on the curve moves with n, and
    `high` can rise a little when it does. The answer then reaches the margin and one row fewer does
    not, but other n nearby may go either way. With the other methods it holds for every larger n.

    Examples
    --------
    >>> smallest_n(0.02, risk=0.1, epsilon=0.1, neighbors="replace")
    7259
    """
    privacy = stated(epsilon, delta, neighbors, privacy)
    bound, high, target = _goal(margin, risk, confidence, side, method, privacy)
    fewest, best = bound.fewest_rows, math.inf
    for enough in _SIZES:
        best = min(best, high(enough, privacy))
        if best <= target:
            break
        fewest = enough + 1
    else:
        raise Unreachable(
            f"no n reaches margin={margin} under {privacy}: with up to {_SIZES[-1]:.0e} rows, the"
            f" best that we find is a margin of {printing.up(best - risk)}. Train more privately or"
            f" accept a wider margin. {how_to_narrow(privacy)}".rstrip()
        )
    # The bisect module counts in machine words, which in a browser end at 2**31.
    while fewest < enough:
        middle = (fewest + enough) // 2
        reaches = high(middle, privacy) <= target
        fewest, enough = (fewest, middle) if reaches else (middle + 1, enough)
    return fewest


def largest_epsilon(
    margin: float,
    *,
    risk: float,
    n: int,
    delta: float | None = None,
    neighbors: str | None = None,
    privacy: Guarantee | None = None,
    confidence: float = 0.95,
    side: str = "both",
    method: str | None = None,
) -> float:
    """The largest epsilon, rounded down, at which `high` is at most ``risk + margin`` on `n` rows.

    The answer goes with `delta`, and is for the relation `neighbors`, or for either if that is left
    out. In their place, `privacy` may be a `Pure` or `Approximate` guarantee, whose epsilon is the
    one to be solved for. Other arguments are as in `smallest_n`. The answer is infinite if
    ``risk + margin`` reaches 1.

    Raises
    ------
    Unreachable
        If sampling error and delta alone, at epsilon 0, exceed the margin.

    Examples
    --------
    >>> round(largest_epsilon(0.02, risk=0.1, n=10_000, neighbors="replace"), 4)
    0.1153
    """
    rows = checks.one(checks.count, "n", n)
    like = stated(0 if privacy is None else None, delta, neighbors, privacy)
    if not isinstance(like, Pure | Approximate):
        raise ValueError(
            f"privacy must be Pure or Approximate, to have one epsilon to solve for, got {like}"
        )
    _, high_under, target = _goal(margin, risk, confidence, side, method, like)

    def high(epsilon: float) -> float:
        return high_under(rows, dataclasses.replace(like, epsilon=epsilon))

    if (best := high(0)) > target:
        remedy = "Lower delta, use more rows" if like.pure_epsilon is None else "Use more rows"
        raise Unreachable(
            f"no epsilon reaches margin={margin} with n={n}: even epsilon=0 leaves a margin of"
            f" {printing.up(best - risk)}. {remedy} or accept a wider margin."
        )
    if target >= 1:
        return math.inf
    reaches, misses = 0.0, 1000.0
    for _ in range(80):
        middle = (reaches + misses) / 2
        reaches, misses = (middle, misses) if high(middle) <= target else (reaches, middle)
    return reaches


def _goal(
    margin: float, risk: float, confidence: float, side: str, method: str | None, privacy: Guarantee
) -> tuple[_methods.Method, Callable[[float, Guarantee], float], float]:
    """The method, its upper end as a function of n and the guarantee, and the most it may be."""
    margin = checks.one(checks.positive, "margin", checks.one(checks.unit, "margin", margin))
    risk = checks.one(checks.unit, "risk", risk)
    confidence = checks.one(checks.confidence, "confidence", confidence)
    pure = privacy.pure_epsilon is not None
    bound = _methods.choose(method, zero_one=False, pure=pure, planning=True)

    def high(n: float, guarantee: Guarantee) -> float:
        terms = bound.terms(guarantee, n, confidence, side)
        return bound.interval(bound.planned(risk, n), terms).high

    return bound, high, risk + margin
