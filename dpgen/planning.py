"""Before training: how many rows, or how small an epsilon, a wanted certificate needs."""

import math
from collections.abc import Callable

from dpgen import _checks, _printing, guarantees
from dpgen.bounds import _methods

__all__ = ["Unreachable", "largest_epsilon", "smallest_n"]

_MOST_ROWS = 10**15


class Unreachable(ValueError):
    """No setting reaches the wanted margin. The message gives the best margin on offer."""


def smallest_n(
    margin: float,
    *,
    risk: float,
    epsilon: float,
    confidence: float = 0.95,
    side: str = "both",
    method: str = "kl",
) -> int:
    """The fewest rows at which the certified `high` is at most ``risk + margin``.

    Parameters
    ----------
    margin : float
        How far above the training risk `high` may be, in (0, 1].
    risk : float
        The training risk that you expect.
    epsilon, confidence, side
        As in `certify`, for replacing one row.
    method : {"kl", "binomial", "hoeffding", "chernoff", "bennett"}
        The bound that you will certify with. "binomial" takes ``risk * n`` errors without rounding,
        so that its answer holds for every larger n too. "bennett" takes the largest variance that
        `risk` allows.

    Raises
    ------
    Unreachable
        If no n up to 1e15 will do. Epsilon sets a floor that more rows cannot lower.

    Examples
    --------
    >>> smallest_n(0.02, risk=0.1, epsilon=0.1)
    7259
    """
    epsilon = _checks.single("epsilon", epsilon)
    high, target = _goal(margin, risk, confidence, side, method)
    if (best := high(_MOST_ROWS, epsilon)) > target:
        raise Unreachable(
            f"no n reaches margin={margin} at epsilon={epsilon:g}: even {_MOST_ROWS:.0e} rows leave"
            f" a margin of {_printing.up(best - risk)}. Lower epsilon or accept a wider margin."
        )
    # The bisect module counts in machine words, which in a browser end at 2**31.
    fewest, enough = _methods.METHODS[method].fewest_rows, _MOST_ROWS + 1
    while fewest < enough:
        middle = (fewest + enough) // 2
        reaches = high(middle, epsilon) <= target
        fewest, enough = (fewest, middle) if reaches else (middle + 1, enough)
    return fewest


def largest_epsilon(
    margin: float,
    *,
    risk: float,
    n: int,
    confidence: float = 0.95,
    side: str = "both",
    method: str = "kl",
) -> float:
    """The largest epsilon, rounded down, at which `high` is at most ``risk + margin`` on `n` rows.

    Arguments are as in `smallest_n`. The answer is infinite if ``risk + margin`` reaches 1.

    Raises
    ------
    Unreachable
        If sampling error alone, at epsilon 0, exceeds the margin.

    Examples
    --------
    >>> round(largest_epsilon(0.02, risk=0.1, n=10_000), 4)
    0.1153
    """
    rows = _checks.single("n", n)
    high, target = _goal(margin, risk, confidence, side, method)
    if (best := high(rows, 0)) > target:
        raise Unreachable(
            f"no epsilon reaches margin={margin} with n={n}: even epsilon=0 leaves a margin of"
            f" {_printing.up(best - risk)}. Use more rows or accept a wider margin."
        )
    if target >= 1:
        return math.inf
    reaches, misses = 0.0, 1000.0
    for _ in range(80):
        middle = (reaches + misses) / 2
        reaches, misses = (middle, misses) if high(rows, middle) <= target else (reaches, middle)
    return reaches


def _goal(
    margin: float, risk: float, confidence: float, side: str, method: str
) -> tuple[Callable[[float, float], float], float]:
    """The upper end as a function of n and epsilon, and the value it must not exceed."""
    margin = float(
        _checks.unit("margin", _checks.positive("margin", _checks.single("margin", margin)))
    )
    risk = float(_checks.unit("risk", _checks.single("risk", risk)))
    confidence = _checks.single("confidence", confidence)
    _checks.choice("side", side, ["both", "upper"])
    bound = _methods.choose(method, zero_one=False, planning=True)

    def high(n: float, epsilon: float) -> float:
        terms = bound.terms(guarantees.Pure(epsilon), confidence, side)
        return bound.interval(bound.planned(risk, n), terms).high

    return high, risk + margin
