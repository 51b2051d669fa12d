"""Putting values into earlier facts, and comparing what they say with a claim about a mean.

What is not random is read in a scope that has no random symbol, so that it cannot depend on one.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import sympy as sp

from .expressions import ONE, ZERO, Expr
from .scopes import Goal, Scope, Ways, together
from .signs import NEGATIVE, NON_NEGATIVE, Condition, Known, Range
from .statements import Inequality, L, Lh, Mean, R, Ranges, V, Vh, n
from .work import insist

# What a loss in [0, 1] allows.
ROWS: Ranges = ((n, sp.Interval(1, sp.oo)),)
POPULATION: Ranges = ((L, sp.Interval(0, 1)), (V, sp.Interval(0, sp.Rational(1, 4))))
SAMPLE: Ranges = ((Lh, sp.Interval(0, 1)), (Vh, sp.Interval(0, sp.S.Half)))


class Premise(NamedTuple):
    """A statement that was proved, and values for some of its symbols. The others stay."""

    statement: Any
    values: tuple[tuple[sp.Symbol, sp.Expr], ...]

    def meanings(self, scope: Scope, given: Sequence[Condition] = ()) -> dict[sp.Basic, Expr]:
        """The value of each of the statement's symbols, which must lie in its range."""
        values, meanings = dict(self.values), dict[sp.Basic, Expr]()
        if type(self.statement) is not Inequality:
            insist(values.keys().isdisjoint([n, L, V]), "not a parameter")
            meanings = {symbol: x for symbol, x in scope.meanings.items() if symbol in (n, L, V)}
        for symbol, span in self.statement.over:
            value = scope.read(written := values.get(symbol, symbol))
            for condition in Range(value, *scope.span(span, meanings, True)).conditions():
                scope.need(*condition, "range", symbol, written, span, given=given)
            meanings[symbol] = value
        return meanings


def show(scope: Scope, goal: Condition, purpose: str, lemmas: Sequence[Premise], *way: Any) -> None:
    """Need the goal, given the conditions of `way` and what each lemma says at its values."""
    given = list(way)
    for lemma in lemmas:
        insist(type(lemma.statement) is Inequality, "kind")
        given.append(scope.comparison(*lemma.statement[:3], lemma.meanings(scope, given), True))
    scope.need(*goal, purpose, given=given)


class Bound(NamedTuple):
    """The first three fields of a Mean, once read. `event` gives the ways to happen, or not to."""

    quantity: Expr
    event: Callable[[bool], Ways]
    bound: Expr


class Claim:
    """A claim about a mean. One scope has what is not random, and one has all that can happen."""

    def __init__(self, goals: list[Goal], stated: Mean) -> None:
        per_output, listed = stated.among is None, dict(stated.over)
        usual = tuple(each for each in ROWS + POPULATION * per_output if each[0] not in listed)
        self.stated, self.over = stated, usual + stated.over
        self.fixed = fixed = Scope(self.over, goals)
        self.outcomes = Scope(self.over + POPULATION * (not per_output) + SAMPLE, goals, True)
        self.n, self.bound, self.epsilon = map(fixed.read, (n, stated.bound, stated.epsilon))
        self.hypothesis = fixed.read(stated.hypothesis)
        self.among = ONE if per_output else fixed.read(stated.among)
        if per_output:
            weight = self.outcomes.declare(R, ZERO, None)
            self.outcomes.meanings[R] = ONE if self.epsilon is ZERO else weight
        self.quantity = self.outcomes.read(stated.quantity)
        self.outcomes.ways(stated.event, True)
        fewest = 2 if stated.event.has(Vh) or stated.quantity.has(Vh) else 1
        fixed.need(self.n - fewest, NON_NEGATIVE, "rows", fewest)
        fixed.need(self.epsilon, NON_NEGATIVE, "negative epsilon")
        fixed.need(self.among - 1, NON_NEGATIVE, "no model")

    def admit(self, premise: Premise, supposes: bool = True) -> dict[sp.Basic, Expr]:
        """The premise's meanings, once it is known to cover every case that the claim does."""
        old, new, fixed = premise.statement, self.stated, self.fixed
        insist(type(old) is Mean and (old.among is None) == (new.among is None), "kind")
        insist(new.zero_one or not old.zero_one, "zero one")
        meanings = premise.meanings(fixed)
        limits = [(old.among, self.among, "among")] * (old.among is not None)
        # For one output, the learner matters only through R.
        if limits or old.quantity.has(R) or old.event.has(R):
            limits.append((old.epsilon, self.epsilon, "epsilon"))
        if supposes and old.hypothesis is not sp.S.One:
            limits.append((old.hypothesis, self.hypothesis, "hypothesis"))
        for limit, value, purpose in limits:
            fixed.need(fixed.read(limit, meanings, True) - value, NON_NEGATIVE, purpose)
        random = self.outcomes.meanings.keys() - fixed.meanings.keys()
        return {symbol: self.outcomes.meanings[symbol] for symbol in random} | meanings

    def read(self, old: Mean, meanings: dict[sp.Basic, Expr]) -> Bound:
        quantity, bound = (self.outcomes.read(e, meanings, True) for e in (old.quantity, old.bound))
        return Bound(quantity, lambda it: self.outcomes.ways(old.event, it, meanings, True), bound)

    def follows(self, bounds: Sequence[Bound], lemmas: Sequence[Premise] = ()) -> None:
        """At every outcome the claim's quantity is at most the sum of theirs. Now take means."""
        outcomes, fixed = self.outcomes, self.fixed
        own = Bound(-self.quantity, lambda it: outcomes.ways(self.stated.event, it), -self.bound)
        signs = Known(outcomes.region([each.quantity for each in (own, *bounds)])).signs
        pointwise = [x for x in lemmas if any(v.has(R, Lh, Vh) for _, v in x.values)]

        def compare(gap: Expr, ways: Ways, undecided: Sequence[Bound]) -> None:
            if not ways or all(-1 not in signs(e) for e in (gap, *(b.quantity for b in undecided))):
                return
            for first in undecided[:1]:
                compare(gap + first.quantity, together(ways, first.event(True)), undecided[1:])
                compare(gap, together(ways, first.event(False)), undecided[1:])
            for way in () if undecided else ways:
                goal = (ZERO, frozenset[int]()) if signs(gap) == NEGATIVE else (gap, NON_NEGATIVE)
                show(outcomes, goal, "pointwise" if goal[1] else "event", pointwise, *way)

        compare(ZERO, [[]], [own, *bounds])
        room = self.bound - sum([each.bound for each in bounds], ZERO)
        show(fixed, (room, NON_NEGATIVE), "probability", [x for x in lemmas if x not in pointwise])
