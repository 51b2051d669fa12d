"""The rules that turn earlier facts into a new statement.

A rule reads the statement, its premises and its terms, and lists the goals that must hold.
"""

import itertools
from collections.abc import Sequence
from functools import partial
from typing import Any

import sympy as sp

from . import statements as st
from .expressions import ONE, ZERO, Expr, exp, variable
from .premises import Bound, Claim, Premise, show
from .scopes import ROW_LOSS, Goal, Scope, all_hold, opaque, together
from .signs import NON_NEGATIVE, POSITIVE, Range
from .statements import L, Lh, Mean, R, V, Vh, loss
from .work import insist

Premises = Sequence[Premise]
_ALWAYS, _R, _LOSS = partial(all_hold, []), variable(st.r.name), variable(loss.name)


def inequality(goals: list[Goal], claim: st.Inequality, premises: Premises) -> None:
    """The claim holds at each point at which the premises do."""
    pieces = [[(x, p) for p in (s.args if type(s) is sp.Union else [s])] for x, s in claim.over]
    for scope in (Scope(over, goals) for over in itertools.product(*pieces)):
        show(scope, scope.comparison(*claim[:3]), "claim", premises)


def sum_over_outputs(goals: list[Goal], claim: st.Privacy, premises: Premises) -> None:
    """If one density is at most exp(epsilon) times another, so is its sum over any set."""
    insist(not claim.is_weight, "kind")
    scope = Scope(claim.over, goals)
    scope.need(epsilon := scope.read(claim.epsilon), NON_NEGATIVE, "negative epsilon")
    there = scope.declare(st.there, ZERO, None, True)
    here = scope.declare(st.here, ZERO, scope.read(claim.formula), True, True)
    show(scope, (exp(epsilon) * there - here, NON_NEGATIVE), "multiple", premises)


def normalize(goals: list[Goal], claim: st.Privacy, premises: Premises, factor: sp.Expr) -> None:
    """Replacing a row moves Lh by at most 1/n. Sum the weights over the outputs, and divide."""
    (privacy, *lemmas), scope = premises, Scope(claim.over, goals)
    insist(claim.is_weight and not (old := privacy.statement).is_weight, "kind")
    fixed, meanings, w = dict(scope.meanings), privacy.meanings(scope), scope.read(factor)
    scope.need(scope.read(claim.epsilon) - scope.read(old.epsilon, meanings), NON_NEGATIVE, "draw")
    risk, step = scope.declare(Lh, ZERO, ONE, True, True), ONE / scope.read(st.n)
    moved = scope.declare(st.Lh_there, risk - step, risk + step, True, True)
    mine, theirs = (scope.read(claim.formula, fixed | {Lh: x}) for x in (risk, moved))
    scope.need(mine, POSITIVE, "weight")
    show(scope, (w * mine - theirs, NON_NEGATIVE), "multiple", lemmas)
    total = scope.declare(st.Term("Z"), ZERO, None)
    their_total = scope.declare(st.Term("Z'"), ZERO, w * total, False, True)
    most = scope.read(old.formula, meanings | {st.there: theirs / their_total})
    scope.need(most - mine / total, NON_NEGATIVE, "density")


def _one_row(claim: Claim, lemmas: Premises, left: Expr, mean: Expr, slopes: Any) -> None:
    """`left` has at most this mean, as it lies under that plus three things whose means are 0."""
    row = Scope(claim.over, claim.fixed.goals)
    a = row.declare(st.a, exp(-claim.epsilon), ONE, True, True)
    b, c, d = map(row.read, slopes)
    row.declare(st.r, a, a * exp(claim.epsilon), True, True)
    centred = row.declare(loss, ZERO, ONE, True, True) - row.read(L)
    right = mean + b * (_R - 1) + c * centred + d * (centred**2 - row.read(V))
    show(row, (right - left, NON_NEGATIVE), "one row", lemmas)
    claim.fixed.need(mean, NON_NEGATIVE, "mean")


def row_by_row(claim: Claim, lemmas: Premises, h: sp.Expr, *terms: sp.Expr) -> None:
    """If r**q exp(u + v loss + w loss**2) h has mean at most M, its product over rows has M**n."""
    (q, u, v, w, mean), n = map(claim.fixed.read, terms[:5]), claim.n
    factor = claim.fixed.read(h, claim.fixed.meanings | {loss: _LOSS}, True)
    rest = ONE if h is sp.S.One else claim.outcomes.read(st.RowProduct(h, evaluate=False))
    _one_row(claim, lemmas, _R**q * exp(u + v * _LOSS + w * _LOSS**2) * factor, mean, terms[5:])
    weight, risk, variance = map(claim.outcomes.read, (R, Lh, Vh))
    whole = weight**q * exp(n * u + n * v * risk + w * ((n - 1) * variance + n * risk**2))
    claim.follows([Bound(whole * rest, _ALWAYS, mean**n)])


def coin_flips(claim: Claim, lemmas: Premises, counts_errors: bool, *terms: sp.Expr) -> None:
    """Rows that count with chance at most p are as coins. Errors count, or else right answers."""
    insist(claim.stated.zero_one, "zero one")
    as_errors = *map(claim.fixed.read, terms[:2]), claim.outcomes.read(Lh), _LOSS
    p, q, share, counts = (x if counts_errors else ONE - x for x in as_errors)
    claim.fixed.need(ONE - p, NON_NEGATIVE, "chance")
    _one_row(claim, lemmas, _R * counts, p, terms[2:])
    many = partial(all_hold, [(share - q, NON_NEGATIVE)])
    claim.follows([Bound(claim.outcomes.read(R), many, opaque("binomial", claim.n, p, q))])


def linear(claim: Claim, premises: Premises, constant: sp.Expr, *weights: Any) -> None:
    """Means are linear and monotone. Markov's, Hoelder's and the union bound are all this."""
    bounds = [Bound(w := claim.fixed.read(constant), _ALWAYS, w)]
    for weight, premise in zip(weights, premises[: len(weights)], strict=True):
        claim.fixed.need(w := claim.fixed.read(weight), NON_NEGATIVE, "negative weight")
        quantity, event, bound = claim.read(premise.statement, claim.admit(premise))
        bounds.append(Bound(w * quantity, event, w * bound))
    claim.follows(bounds, premises[len(weights) :])


def _but_for_last(claim: Claim, premises: Premises) -> tuple[Mean, Any, Any, dict[sp.Basic, Expr]]:
    """One premise, its last parameter, that one's range, and meanings for all but that one."""
    ((old, values),) = premises
    *earlier, (symbol, span) = old.over
    insist(symbol not in (st.n, L, V), "not a parameter")
    meanings = claim.admit(Premise(old._replace(over=earlier), values))
    return old, symbol, claim.fixed.span(span, meanings, True), meanings


def p_value(claim: Claim, premises: Premises, level: sp.Expr) -> None:
    """If P{Lh <= q} <= g(q) for each q in a range, P{Lh is in it and g(Lh) <= level} <= level.

    That event lies in a rising union of events Lh <= q with g(q) <= level. Likewise for >=.
    """
    old, q, span, meanings = _but_for_last(claim, premises)
    is_tail = type(old.event) in (sp.Le, sp.Ge) and old.event.args == (Lh, q)
    insist(is_tail and old.quantity in (R, sp.S.One), "tail")
    claim.fixed.need(alpha := claim.fixed.read(level), NON_NEGATIVE, "level")
    weight, _, g = claim.read(old, meanings | {q: meanings[Lh]})
    rare = [*Range(meanings[Lh], *span).conditions(), (alpha - g, NON_NEGATIVE)]
    claim.follows([Bound(weight, partial(all_hold, rare), alpha)])


def limit(claim: Claim, premises: Premises) -> None:
    """A bound that holds at every small positive value of a parameter holds at 0 too."""
    old, small, (low, high, *_), meanings = _but_for_last(claim, premises)
    insist(low is ZERO, "limit", small)
    claim.fixed.need(high or ONE, POSITIVE, "range", small, sp.S.Zero)
    # An opaque function need not be continuous.
    near = claim.fixed.read(old.bound, meanings | {small: ROW_LOSS}, True)
    insist(near.variables <= {ROW_LOSS, *claim.fixed.meanings.values()}, "limit", small)
    rest = claim.read(old._replace(bound=sp.S.Zero), meanings)
    claim.follows([rest._replace(bound=claim.fixed.read(old.bound, meanings | {small: ZERO}))])


def split(claim: Claim, premises: Premises) -> None:
    """The premises say the same as the claim, on ranges that cover its own."""
    scope, outside = claim.fixed, all_hold([], True)
    for old, _ in premises:
        insist(type(old) is Mean and old._replace(over=claim.stated.over) == claim.stated, "kind")
        ranges = [Range(scope.read(x), *scope.span(span, None, True)) for x, span in old.over]
        inside = [c for each in ranges if each not in scope.ranges for c in each.conditions()]
        outside = together(outside, all_hold(inside, False))
    for way in outside:
        scope.need(ZERO, frozenset(), "cover", given=way)


def average(claim: Claim, premises: Premises) -> None:
    """What holds given each output holds for the learner. Among k learners, add the k chances."""
    stated, per_output = claim.stated, premises[0].statement.among is None
    insist(stated.among is not None and stated.quantity is sp.S.One, "kind")
    one = stated._replace(quantity=R, among=None) if per_output else stated._replace(among=sp.S.One)
    each = Claim(claim.fixed.goals, one)
    each.bound /= claim.among
    linear(each, premises, sp.S.Zero, sp.S.One)


def instantiate(claim: Claim, premises: Premises) -> None:
    """A theorem about `bad` holds for the claim's event, if that meets its hypothesis."""
    (general, _), stated = premises[0], claim.stated
    insist(general[:2] == (1, st.bad) and stated.quantity == 1 and stated.among is not None, "kind")
    meanings = claim.admit(premises[0], supposes=False)
    claim.fixed.need(claim.bound - claim.read(general, meanings).bound, NON_NEGATIVE, "probability")
    fixed_model = Claim(claim.fixed.goals, stated._replace(epsilon=sp.S.Zero, among=None))
    fixed_model.bound = claim.fixed.read(general.hypothesis, meanings, True)
    linear(fixed_model, premises[1:], sp.S.Zero, sp.S.One)


def suppose(claim: Claim, premises: Premises) -> None:
    """The hypothesis, which is about a fixed model."""
    insist(claim.stated.among is None, "kind")
    claim.follows([Bound(ONE, partial(claim.outcomes.ways, st.bad), claim.hypothesis)])


_MEANS = row_by_row, coin_flips, linear, p_value, limit, split, average, instantiate, suppose
RULES: dict[Any, Any] = {(Mean, rule.__name__): rule for rule in _MEANS}
RULES |= {(st.Privacy, rule.__name__): rule for rule in (sum_over_outputs, normalize)}
# Anything that is well formed may be assumed. Every fact that uses it lists it.
RULES |= {(st.Inequality, "inequality"): inequality, (Mean, "assume"): lambda *arguments: None}
