"""The value of a theorem's formula: a quick estimate for searching, or an enclosure to rely on."""

import math
from collections.abc import Mapping
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from scipy.special import betainc, rel_entr

from dpgen.bounds._clopper_pearson import lower_tail
from dpgen.proof.kernel import expressions as ex
from dpgen.proof.kernel.enclosure import Box, Enclosure
from dpgen.proof.kernel.expressions import Expr
from dpgen.proof.kernel.scopes import Scope
from dpgen.proof.kernel.statements import AtLeast, AtMost, Divergence

_q, _p = sp.symbols("q p")
_COINS = Scope(((_q, sp.Interval(0, 1)), (_p, sp.Interval.open(0, 1))), [])
_Q, _P, _KL = map(_COINS.read, (_q, _p, Divergence(_q, _p)))
_ZERO, _ONE, _HUGE = Decimal(0), Decimal(1), Decimal("1e300")
_IN_NUMPY: dict[str, Any] = {"exp": np.exp, "log": np.log, "abs": np.abs, "power": np.power}
_IN_NUMPY |= {"sum": lambda *xs: sum(xs), "product": lambda *xs: math.prod(xs), "pi": lambda: np.pi}
_IN_NUMPY["kl"] = lambda q, p: rel_entr(q, p) + rel_entr(1 - q, 1 - p)
_IN_NUMPY["at most"] = lambda n, k, p: np.where(k < n, betainc(n - k, k + 1, 1 - p), 1)


class Reader(Scope):
    """Reads formulas at given values. Each binomial tail or divergence becomes a new variable."""

    def __init__(self, values: Mapping[sp.Basic, Expr]) -> None:
        super().__init__((), [])
        self.meanings = dict(values)
        self.calls: dict[Expr, tuple[str, list[Expr]]] = {}

    def read(self, written: Any, meanings: Any = None, vouched: bool = True) -> Expr:
        if not isinstance(written, AtLeast | AtMost | Divergence):
            return super().read(written, meanings, True)
        kind, args = "kl", [self.read(argument, meanings) for argument in written.args]
        if not isinstance(written, Divergence):
            # To count at least k errors is to count at most n - k of the other rows.
            p, q = args[1:] if isinstance(written, AtMost) else [ex.ONE - x for x in args[1:]]
            kind, args = "at most", [args[0], args[0] * q, p]
        call = ex.variable(f"{kind}{args}")
        self.calls[call] = kind, args
        return call

    def estimate(self, e: Expr, known: dict[Expr, Any]) -> Any:
        """In floats, for arrays of values of the variables. It adds what it finds to `known`."""
        if e not in known:
            kind, args = self.calls.get(e, (e.kind, e.args))
            found = [self.estimate(argument, known) for argument in args]
            known[e] = float(e.value) if kind == "number" else _IN_NUMPY[kind](*found)
        return known[e]


class BoxWithCalls(Box):
    """The kernel's enclosures, and those of a `Reader`'s tails and divergences."""

    def __init__(self, sides: dict[Expr, Enclosure], reader: Reader) -> None:
        super().__init__(sides)
        self.calls = reader.calls

    def enclose(self, e: Expr) -> Enclosure:
        if e in self.calls and e not in self.enclosures:
            kind, args = self.calls[e]
            enclosing = _at_most if kind == "at most" else _divergence
            self.enclosures[e] = enclosing(*map(self.enclose, args))
        return super().enclose(e)


def _clipped(x: Decimal) -> Decimal:
    return min(max(x, _ZERO), _ONE)


def _divergence(q: Enclosure, p: Enclosure) -> Enclosure:
    """It grows as q and p move apart, so its extremes are at two corners."""
    corners = _kl(q[0], p[1]), _kl(q[1], p[0])
    least = _ZERO if q[0] <= p[1] and p[0] <= q[1] else min(low for low, _ in corners)
    # Where kl is infinite, a theorem holds whatever finite number stands for it.
    return min(least, _HUGE), max(high for _, high in corners)


@lru_cache(maxsize=256)
def _kl(q: Decimal, p: Decimal) -> Enclosure:
    return Box({_Q: (_clipped(q),) * 2, _P: (_clipped(p),) * 2}).enclose(_KL)


def _at_most(n: Enclosure, k: Enclosure, p: Enclosure) -> Enclosure:
    """P{Bin(n, p) <= k}, which rises with k and falls with p."""
    # SciPy's tails lose their accuracy when the counts are vast.
    if not (0 <= n[0] <= 10**10 and int(n[0]) == n[0] == n[1]):
        return _ZERO, _ONE
    return _tail(int(n[0]), k[0], _clipped(p[1]), -1), _tail(int(n[0]), k[1], _clipped(p[0]), 1)


def _tail(n: int, k: Decimal, p: Decimal, direction: int) -> Decimal:
    """SciPy's tail, moved up or down by more than the error that `dpgen.bounds` allows it."""
    if not 0 <= k < n:
        return Decimal(k >= 0)
    with np.errstate(divide="ignore"):
        log_odds = np.log(float(p)) - np.log(float(Context(30).subtract(1, p))) - direction * 1e-10
    (tail,) = lower_tail(*np.array([[int(k) + 1], [n - int(k)], [log_odds]]))
    return Decimal(tail + direction * (1e-13 * tail + 1e-100))
