"""Goals on a region with conditions that are given. One event lies inside another in this way."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from dpgen.proof._search.budget import at_most
from dpgen.proof._search.forms import core
from dpgen.proof._search.plans import METHODS, Plan, free_to_move
from dpgen.proof._search.regions import on_ranges, side_condition
from dpgen.proof._search.samples import looks_negative
from dpgen.proof._search.shapes import by_parts_in, leaves, multiple_of, multiplied_out, without
from dpgen.proof._search.signs import factors_of
from dpgen.proof._search.signs import signs as signs_of
from dpgen.proof.kernel import expressions as ex
from dpgen.proof.kernel.expressions import HALF, MINUS_ONE, ONE, ZERO, Expr, put
from dpgen.proof.kernel.signs import (
    ANY,
    NEGATIVE,
    NIL,
    NON_NEGATIVE,
    NON_POSITIVE,
    POSITIVE,
    Lemma,
    Range,
    Region,
    domain,
    plus,
    times,
)
from dpgen.proof.kernel.work import spend

_PROBES = 80
_NOTHING = frozenset[int]()


class Effort(NamedTuple):
    """Whether a condition may be turned into a range, and what one try may spend."""

    narrows: bool
    share: float


_EFFORTS = Effort(False, 0.3), Effort(True, 0.03), Effort(True, 0.25)


def on_region(goal: Lemma, method: str) -> Plan | None:
    region, e, wanted = goal
    if not wanted:
        return next(filter(None, (_emptied(region, effort) for effort in _EFFORTS)), None)
    if not region.given:
        return on_ranges(e, wanted, region.ranges, method)
    with at_most(0.1), suppress(ArithmeticError):
        if plan := _as_a_multiple(goal):
            return plan
    return _as_a_sum(goal, method) or _by_contradiction(goal)


def _as_a_multiple(goal: Lemma) -> Plan | None:
    """The goal, or the gap between the logarithms of its two terms, is a multiple of a given."""
    (cell, given), e, wanted = goal
    for gap, signs in given:
        if e is gap and signs <= wanted:
            return Plan(goal, is_evident=True)
        if len(signs) == 1 or 0 in signs:
            quotient = [*factors_of(e, cell), *((f, -k) for f, k in factors_of(gap, cell))]
            ratio = ex.mul(*(factor**k for factor, k in quotient))
            needed = frozenset(s for s in ANY if times(signs, frozenset([s])) <= wanted)
            is_plain = ratio.size < e.size and _is_defined(Region(cell, ((ratio, ANY),)))
            if needed and is_plain and (plan := side_condition(ratio, needed, cell, "squares")):
                return Plan(goal, "identity", ([[ratio, gap]],), [plan], "identity")
    form = core(e, cell, 0 not in wanted)
    sides = {signs_of(term, cell): term for term in ex.terms(form.e)}
    if len(ex.terms(form.e)) == 2 and sides.keys() == {POSITIVE, NEGATIVE} and "exp" in e.key:
        b, a = sides[POSITIVE], -sides[NEGATIVE]
        if logs := _as_a_multiple(goal._replace(e=ex.log(b) - ex.log(a))):
            plan = Plan(goal._replace(e=form.e), "logarithms", (b, a), [logs])
            return (
                Plan(goal, "identity", ([[form.e, *form.others]],), [plan])
                if form.e is not e
                else plan
            )
    return None


def _as_a_sum(goal: Lemma, method: str) -> Plan | None:
    """The goal is a sum of what is given, and of something that has a sign of its own."""
    region, e, wanted = goal
    singles = [
        [(g * s, times(signs, frozenset([s])))] for g, signs in region.given for s in (1, -1)
    ]
    groups = [list(region.given), [], *singles]
    rests = [(e - ex.add(*(gap for gap, _ in group)), group) for group in groups]
    for rest, group in sorted(rests, key=lambda pair: pair[0].size):
        total = reduce(plus, [signs for _, signs in group], NIL)
        needed = frozenset(s for s in ANY if plus(total, frozenset([s])) <= wanted)
        with at_most(0.4):
            if needed and (plan := on_ranges(rest, needed, region.ranges, method)):
                terms = [[rest], *([gap] for gap, _ in group)]
                return Plan(goal, "identity", (terms,), [plan], "identity") if group else plan
    return None


def _by_contradiction(goal: Lemma) -> Plan | None:
    (cell, given), e, wanted = goal
    failing = Region(cell, (*given, (e, ANY - wanted)))
    if wanted == NIL or (empty := on_region(Lemma(failing, ZERO, _NOTHING), METHODS[-1])) is None:
        return None
    no_sign = Plan(Lemma(failing, e, _NOTHING), "cases", (ZERO, ZERO), [empty])
    return Plan(goal, "cases", (e, ZERO), [no_sign])


def _emptied(region: Region, effort: Effort) -> Plan | None:
    """Each supposition is a plan that shows an expression to be positive, or not negative."""
    supposed = [
        Plan(Lemma(region, e * side, turned))
        for e, signs in region.given
        for side in (1, -1)
        if -1 not in (turned := times(signs, frozenset([side])))
    ]
    if plan := _contradiction(supposed, effort):
        return plan
    empty = Lemma(region, ZERO, _NOTHING)
    for bars in (leaf for e, _ in region.given for leaf in leaves(e) if leaf.kind == "abs"):
        (u,) = bars.args
        plans = []
        for value in u, -u:
            given = [(put(e, {bars: value}), signs) for e, signs in region.given]
            case = Region(region.ranges, (*given, (value, NON_NEGATIVE)))
            if (plan := _emptied(case, effort)) is None:
                return None
            plans.append(plan)
        return Plan(empty, "cases", (u, ZERO), plans)
    for i, one in enumerate(supposed) if effort.narrows else ():
        for ranges, reasons in _as_ranges(one):
            narrowed = Region(ranges, region.given[:i] + region.given[i + 1 :])
            if _is_defined(narrowed) and (plan := _emptied(narrowed, Effort(False, effort.share))):
                return Plan(empty, "instance", ((),), [plan, reasons])
    return None


def _contradiction(supposed: Sequence[Plan], effort: Effort) -> Plan | None:
    spend(20)
    groups = [*itertools.combinations(supposed, 1), *itertools.combinations(supposed, 2)]
    totals = {group: -ex.add(*(one.lemma.e for one in group)) for group in groups}
    for (first, *others), total in sorted(totals.items(), key=lambda item: item[1].size):
        region, gap, signs = first.lemma
        is_strict = any(0 not in one.lemma.signs for one in (first, *others))
        if looks_negative(total, region.ranges, _PROBES):
            continue
        with at_most(effort.share):
            if plan := on_ranges(total, NON_NEGATIVE if is_strict else POSITIVE, region.ranges):
                if others and total is ZERO:
                    plan = others[0]
                elif others:
                    terms = [[MINUS_ONE, total], [MINUS_ONE, others[0].lemma.e]]
                    opposite = Lemma(region, gap, NEGATIVE if 0 in signs else NON_POSITIVE)
                    plan = Plan(opposite, "identity", (terms,), [plan, *others])
                return Plan(Lemma(region, ZERO, _NOTHING), "cases", (gap, ZERO), [plan, first])
    for one in supposed:
        region, gap, signs = one.lemma
        is_exponential = len(ex.terms(gap)) == 2 and "exp" in gap.key
        with at_most(0.02), suppress(ArithmeticError):
            opposite = Lemma(region, -gap, POSITIVE if 0 in signs else NON_NEGATIVE)
            if is_exponential and (plan := _as_a_multiple(opposite)):
                return Plan(Lemma(region, ZERO, _NOTHING), "cases", (gap, ZERO), [plan, one])
    for one, other in () if effort.narrows else itertools.combinations(supposed, 2):
        rest = [third for third in supposed if third not in (one, other)]
        for joined in _eliminations(one, other):
            if plan := _contradiction([joined, *rest], effort):
                return plan
    return None


def _eliminations(one: Plan, other: Plan) -> Iterator[Plan]:
    """Sums of the first and a positive multiple of the second, in which a shared term cancels."""
    (region, first, signs), (_, second, other_signs) = one.lemma, other.lemma
    for leaf in leaves(first):
        if leaf.variables and leaf in leaves(second):
            a, b = _coefficient(leaf, first), _coefficient(leaf, second)
            if a is ZERO or b is ZERO or not _is_defined(Region(region.ranges, ((a / b, ANY),))):
                continue
            if weighted := side_condition(-a / b, POSITIVE, region.ranges, "sign"):
                total = Lemma(
                    region, multiplied_out(first - a / b * second), plus(signs, other_signs)
                )
                yield Plan(
                    total, "identity", ([[first], [-a / b, second]],), [one, other, weighted]
                )


def _coefficient(leaf: Expr, e: Expr) -> Expr:
    """What multiplies `leaf`, or zero if its variables occur elsewhere in `e` too."""
    e = multiplied_out(e)
    multiple, rest = multiple_of(e, leaf), without(e, leaf)
    return multiple if leaf.variables.isdisjoint(multiple.variables | rest.variables) else ZERO


def _as_ranges(one: Plan) -> Iterator[tuple[tuple[Range, ...], Plan]]:
    """Ranges that hold each point at which `one` is true, where it is linear in x or its root."""
    region, gap, signs = one.lemma
    for span in free_to_move(region.ranges):
        x, parts = span.variable, by_parts_in(gap, span.variable)
        constant = parts.pop(ONE, ZERO)
        if list(parts) not in ([x], [x**HALF]):
            continue
        ((part, slope),) = parts.items()
        for side in 1, -1:
            if not (sloping := side_condition(slope * side, POSITIVE, region.ranges, "sign")):
                continue
            end, past = -constant / slope, [gap, (slope * side) ** -1]
            terms, reasons = [past], [one, sloping]
            if part is not x:
                nearer = end if side > 0 else part
                if not (above := side_condition(nearer, NON_NEGATIVE, region.ranges, "sign")):
                    continue
                end, terms = end**2, [past * 2, [*past, nearer, ex.number(2)]]
                reasons.append(above)
            new = (
                Range(x, end, None, 0 in signs)
                if side > 0
                else Range(x, None, end, False, 0 in signs)
            )
            if (
                side < 0
                and span.low
                and side_condition(end - span.low, POSITIVE, region.ranges, "sign")
            ):
                new = new._replace(low=span.low, low_closed=span.low_closed)
            inside = Plan(Lemma(region, (x - end) * side, signs), "identity", (terms,), reasons)
            yield (*(other for other in region.ranges if other != span), new), inside


def _is_defined(region: Region) -> bool:
    parts = [part for e, _ in region.given for part in ex.parts(e)]
    needs = [(part, domain(part.kind, part.args, zero_is_safe=True)) for part in parts]
    return all(
        wanted == ANY or side_condition(part.args[0], wanted, region.ranges, "squares")
        for part, wanted in needs
    )
