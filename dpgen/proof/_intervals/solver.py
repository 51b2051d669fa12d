"""The true risks that a theorem does not rule out, and the cases in which it says nothing."""

import heapq
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp

from dpgen._support import checks
from dpgen.proof._intervals.parameters import SHARE, TRUE_RISK, UNKNOWNS, Problem, choose
from dpgen.proof._intervals.values import BoxWithCalls, Reader
from dpgen.proof.kernel import expressions as ex
from dpgen.proof.kernel.enclosure import Enclosure
from dpgen.proof.kernel.statements import L, Lh, RowProduct, V, Vh
from dpgen.proof.kernel.statements import n as rows_symbol

_MOST_PIECES = 2000
Piece = tuple[float, float]


class Solver:
    """A theorem with its parameters chosen. It is made before any risk is known."""

    def __init__(self, theorem: Any, n: int, epsilon: float, confidence: float) -> None:
        self.theorem, self.n = theorem, int(checks.one(checks.count, "n", n))
        epsilon = checks.one(checks.non_negative_finite, "epsilon", epsilon)
        confidence = checks.one(checks.confidence, "confidence", confidence)
        if cause := _why_no_interval(theorem):
            raise ValueError(f"theorem gives no interval: {cause}")
        allowed = theorem.epsilon or sp.S.Zero
        rule = "0, as this theorem is about no private learner"
        checks.require("epsilon", epsilon, allowed != 0 or epsilon == 0, rule)
        span = theorem.over.get(rows_symbol, sp.S.Reals)
        is_outside = not span.free_symbols and span.contains(self.n) == sp.false
        checks.require("n", self.n, not is_outside, f"in the theorem's range, {span}")
        parts = theorem.event, theorem.probability, allowed, tuple(theorem.over.items())
        # As they were typed: a theorem at 1/10 serves 0.1, though that float is a little more.
        asked = Fraction(repr(epsilon)), 1 - Fraction(repr(confidence))
        if (values := choose(Problem(*parts, self.n, *asked))) is None:
            raise ValueError(
                f"theorem gives no interval at n={self.n}, epsilon={epsilon} and"
                f" confidence={confidence}: we find no values in its ranges at which {allowed} is"
                f" at least epsilon and {theorem.probability} is at most 1 - confidence"
            )
        self.values = values

    def end(self, side: int, risk: float, variance: float | None, within: float = 1e-11) -> float:
        """No true risk beyond this is possible: above it if `side` is 1, below it if that is 0."""
        reader = Reader(self.values | UNKNOWNS | self._observed(risk, variance))
        escapes, constants = reader.ways(self.theorem.event, False), dict[ex.Expr, Enclosure]()

        def is_possible(risks: Piece, shares: Piece) -> bool:
            sides = {TRUE_RISK: _exactly(risks), SHARE: _exactly(shares)}
            box = BoxWithCalls(constants | sides, reader)
            found = any(all(box.signs(e) & signs for e, signs in way) for way in escapes)
            constants.update((e, ends) for e, ends in box.enclosures.items() if not e.variables)
            return found

        # The pieces hold every (L, V) that is not ruled out. The outermost is always split next,
        # so it is safe to stop at any time.
        pieces, has_variance = [(0.0, 1.0, (0.0, 1.0), (0.0, 1.0))], self.theorem.event.has(V)
        for _ in range(_MOST_PIECES):
            if pieces[0][1] <= within:
                break
            *_, risks, shares = heapq.heappop(pieces)
            if not is_possible(risks, shares):
                halves = []
            elif has_variance and not any(is_possible(risks, (s, s)) for s in shares):
                halves = [(risks, half) for half in _halves(shares)]
            else:
                halves = [(half, shares) for half in _halves(risks)]
            for (low, high), shares in halves:
                heapq.heappush(pieces, (-high if side else low, high - low, (low, high), shares))
            if not pieces:
                raise ValueError(
                    f"risk={risk} leaves no interval: the event that the theorem calls rare has"
                    " happened, whatever the true risk is"
                )
        return pieces[0][2][side]

    def _observed(self, risk: float, variance: float | None) -> dict[sp.Basic, ex.Expr]:
        risk = checks.one(checks.unit, "risk", risk)
        # A float cannot hold 3/10, and a binomial tail jumps exactly there.
        exact = Fraction(round(Fraction(risk) * self.n), self.n)
        if abs(exact - risk) > 1e-15:
            rule = f"a multiple of 1/{self.n}, as this theorem is for losses that are 0 or 1"
            checks.require("risk", risk, not self.theorem.zero_one, rule)
            exact = Fraction(risk)
        if variance is None and self.theorem.event.has(Vh):
            raise ValueError("variance must be given, as the theorem's event has Vh, got None")
        variance = checks.one(checks.non_negative, "variance", 0 if variance is None else variance)
        checks.require("variance", variance, variance <= 0.5, "at most 1/2, for losses in [0, 1]")
        return {Lh: ex.number(exact), Vh: ex.number(Fraction(variance))}


def _why_no_interval(theorem: Any) -> str | None:
    if theorem.hypothesis is not None:
        return f"it holds only under the hypothesis {theorem.hypothesis}"
    if theorem.event is None:
        return "it bounds a moment, and not the probability of an event"
    if theorem.event.has(RowProduct):
        return "its event needs every loss, and not just their mean. Use dpgen.bounds.betting"
    if unseen := theorem.event.free_symbols - {rows_symbol, L, V, Lh, Vh, *theorem.over}:
        return f"its event has {min(map(str, unseen))}, which cannot be observed"
    if theorem.among is not None and theorem.among.free_symbols - {rows_symbol}:
        return f"it is about a pick among {theorem.among} models, so substitute their number first"
    if L in theorem.over or V in theorem.over:
        return "it restricts L or V, which are unknown. Join it to the other ranges with `cases`"
    for part in theorem.probability, theorem.epsilon or sp.S.Zero, *theorem.over.values():
        if part.has(L, V):
            return f"{part} depends on L or V, which are unknown"
    return None


def _exactly(piece: Piece) -> Enclosure:
    return Decimal(piece[0]), Decimal(piece[1])


def _halves(piece: Piece) -> list[Piece]:
    middle = sum(piece) / 2
    return [(piece[0], middle), (middle, piece[1])]
