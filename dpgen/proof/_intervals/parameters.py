"""Choosing a theorem's parameters. Nothing here is told the observed risk or variance."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy as sp
from scipy.optimize import minimize

from dpgen._support.checks import Floats
from dpgen.proof._intervals.values import BoxWithCalls, Reader
from dpgen.proof.kernel import expressions as ex
from dpgen.proof.kernel.expressions import Expr
from dpgen.proof.kernel.scopes import ends
from dpgen.proof.kernel.signs import NON_NEGATIVE, Condition, Range
from dpgen.proof.kernel.statements import L, Lh, Ranges, V, Vh, n

# The parameters are those that give the narrowest intervals at these risks, taken together. The
# sample variance there is a quarter of the most that it could be.
_RISKS = np.array([0, 0.1, 0.5, 1])
TRUE_RISK, SHARE, _RISK = map(ex.variable, ["L", "share", "Lh"])
# A loss in [0, 1] has a variance of at most L (1 - L). SHARE, in [0, 1], is how much of that.
UNKNOWNS = {L: TRUE_RISK, V: SHARE * TRUE_RISK * (ex.ONE - TRUE_RISK)}


class Problem(NamedTuple):
    """A theorem's parts, and what is asked of it. `allowed` is the theorem's own epsilon."""

    event: sp.Basic
    probability: sp.Expr
    allowed: sp.Expr
    over: Ranges
    rows: int
    epsilon: Fraction
    beta: Fraction

    def placed(self, offsets: Sequence[Expr]) -> tuple[Reader, list[Condition]]:
        """Each parameter at an offset into its range, and the conditions that they must meet."""
        reader, conditions, remaining = Reader({n: ex.number(self.rows)}), [], iter(offsets)
        for symbol, span in self.over:
            low, high, *closed = reader.span(span)
            if symbol != n:
                step = next(remaining) * (high - low if low and high else 1)
                reader.meanings[symbol] = low + step if low else high - step if high else step
            conditions += Range(reader.meanings[symbol], low, high, *closed).conditions()
        spare = -ex.log(reader.read(self.probability) / self.beta)
        slacks = spare, reader.read(self.allowed) - self.epsilon
        return reader, conditions + [(slack, NON_NEGATIVE) for slack in slacks]

    def verified(self, offsets: Floats) -> dict[sp.Basic, Expr] | None:
        """The exact values of n and the parameters, if they are certain to meet the conditions."""
        try:
            reader, conditions = self.placed([ex.number(Fraction(x)) for x in offsets])
        except (ArithmeticError, ValueError):  # Outside the ranges, a formula may be undefined.
            return None
        box = BoxWithCalls({}, reader)
        return reader.meanings if all(box.signs(e) <= signs for e, signs in conditions) else None


class _Search:
    """Floating-point estimates, for many rows of offsets at once. None of this is trusted."""

    def __init__(self, problem: Problem) -> None:
        spans = [ends(span)[:2] for symbol, span in problem.over if symbol != n]
        limits = [[(-np.inf, np.inf), (0, np.inf), (0, 1)][2 - each.count(None)] for each in spans]
        self.limits = np.reshape(limits, (-1, 2))
        self.variables = [ex.variable(f"offset {i}") for i in range(len(spans))]
        self.reader, self.conditions = problem.placed(self.variables)
        self.reader.meanings |= UNKNOWNS | {Lh: _RISK, Vh: _RISK * (ex.ONE - _RISK) / 4}
        self.escapes = self.reader.ways(problem.event, False)
        self.shares = np.linspace(0, 1, 64) ** 2 if V in problem.event.free_symbols else 0

    def slacks(self, offsets: Floats) -> Floats:
        known = dict(zip(self.variables, offsets.T, strict=True))
        found = [self.reader.estimate(e, known) + 0 * offsets.T.sum(0) for e, _ in self.conditions]
        return np.nan_to_num(found, nan=-1e3, posinf=1e3, neginf=-1e3)

    def widths(self, offsets: Floats) -> Floats:
        """Their logarithms, by bisection. The axes are: offsets, end, risk, share."""
        fixed = dict(zip(self.variables, offsets.T[..., None, None, None], strict=True))
        fixed |= {_RISK: _RISKS[:, None], SHARE: self.shares}
        end = np.broadcast_to(_RISKS[:, None], (len(offsets), 2, len(_RISKS), 1))
        step = np.reshape([0, 1], (2, 1, 1)) - end
        for _ in range(44):
            step = step / 2
            known = fixed | {TRUE_RISK: end + step}
            escaped = np.zeros(end.shape, bool)
            for way in self.escapes:
                # A NaN fails no condition, so overflow cannot pass for a narrow interval.
                failures = sum(self.reader.estimate(e, known) * sum(signs) < 0 for e, signs in way)
                escaped = escaped | (failures == 0)
            end = end + step * escaped.any(axis=-1, keepdims=True)
        return np.log(np.sum(end[:, 1] - end[:, 0], axis=(1, 2)) + 1e-12)

    def starts(self) -> Floats:
        """Offsets of every size that seem to meet the conditions, with the narrowest first."""
        rng, shape = np.random.default_rng(0), (8192, len(self.variables))
        signs = np.where(self.limits[:, 0] < 0, rng.choice([-1, 1], shape), 1)
        drawn = np.clip(signs * 10 ** rng.laplace(-1, 2.5, shape), *self.limits.T)
        slacks = self.slacks(drawn)
        # The best usually have little probability or epsilon to spare, so most are taken there.
        order = np.argsort(slacks[-2] / 10 + slacks[-1])
        drawn = drawn[order[(slacks[:, order] >= -1e-15).all(axis=0)]]
        if len(drawn):
            drawn = drawn[np.unique(np.geomspace(1, len(drawn), 64).astype(int)) - 1]
        return drawn[np.argsort(self.widths(drawn))]

    def polished(self, start: Floats, aim: str) -> Floats:
        """A local search for the least "width", or the least probability and epsilon to "spare"."""
        # The slack in probability is a logarithm. All else is measured against its size at first.
        scale, weights = np.abs(start) + 1e-30, [1, 1 / (abs(self.slacks(start)[-1]) + 1e-12)]

        def cost_and_slope(x: Floats) -> tuple[float, Floats]:
            near = (x + 1e-6 * np.eye(len(x) + 1, len(x), -1)) * scale
            costs = self.widths(near) if aim == "width" else weights @ self.slacks(near)[-2:]
            return costs[0], (costs[1:] - costs[0]) / 1e-6

        slacks = {"type": "ineq", "fun": lambda x: self.slacks(x * scale)}
        limits = {"bounds": self.limits / scale[:, None], "constraints": slacks}
        effort = {"maxiter": 25, "ftol": 1e-10}
        return scale * minimize(cost_and_slope, start / scale, jac=True, options=effort, **limits).x


@lru_cache(maxsize=64)
@np.errstate(all="ignore")
def choose(problem: Problem) -> dict[sp.Basic, Expr] | None:
    """Verified values for n and the parameters, or None if the search finds none."""
    search = _Search(problem)
    start = next(filter(problem.verified, search.starts()), None)
    if start is None:
        return None
    best = start
    for aim in ["spare", "width", "width"] if start.size else []:
        edge = search.polished(best, aim)
        # The optimum is on the edge of what is allowed, so step back until that is certain.
        retreat = (edge + back * (start - edge) for back in np.geomspace(1e-13, 1, 14))
        pair = np.array([best, next(filter(problem.verified, retreat), start)])
        best = pair[search.widths(pair).argmin()]
    return problem.verified(best)
