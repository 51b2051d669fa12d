"""Each check of the rules that free a parameter or join ranges, with a true and a false twin."""

import pytest
import sympy as sp
from twins import (
    HALF,
    POSITIVE,
    QUARTER,
    UNIT,
    Cases,
    assumed,
    claim,
    fact,
    false_goals,
    mean,
    never,
    q,
    reason_in,
    t,
    using,
    x,
)

from dpgen.proof.kernel.statements import (
    AtLeast,
    L,
    Lh,
    R,
    V,
    bad,
    n,
)

CASES = case = Cases()


# p_value


def markov(event=Lh >= q, highest=1, **fields):
    return assumed(event, L / q, [(q, sp.Interval.Lopen(0, highest))], **fields)


def seldom(old, event=(Lh > 0) & (Lh >= 2 * L), bound=HALF, level=HALF, over=(), **fields):
    return mean(event, bound, over, using(old), "p_value", [level], **fields)


@case
def event__beyond_the_level(pick):
    return seldom(markov(), (Lh > 0) & (pick(2, 1) * L <= Lh))


@case
def event__at_an_open_end_of_the_thresholds(pick):
    return seldom(markov(), pick(Lh > 0, Lh >= 0) & (Lh >= 2 * L))


@case
def event__above_the_thresholds(pick):
    return seldom(markov(highest=pick(1, HALF)))


@case
def probability__below_the_level(pick):
    return seldom(markov(), bound=pick(HALF, QUARTER))


@case
def level__negative(pick):
    return seldom(markov(), False, pick(0, -1), pick(0, -1))


@case
def unknown__a_random_level(pick):
    return seldom(markov(), False, 1, pick(L, Lh))


for name, event in [
    ("strictly_above", Lh > q),
    ("strictly_below", Lh < q),
    ("of_another_threshold", Lh >= 2 * q),
    ("of_something_else", Lh * L >= q),
]:
    CASES[f"tail__{name}"] = lambda pick, event=event: seldom(markov(pick(Lh >= q, event)))


@case
def tail__of_a_quantity_with_either_sign(pick):
    return seldom(markov(quantity=pick(1, 1 - 2 * Lh)))


@case
def pointwise__a_p_value_is_given_the_output(pick):
    old = assumed(Lh <= q, 1, [(q, UNIT)], quantity=R, epsilon=1)
    return seldom(old, True, 1, 1, quantity=pick(R, 1), epsilon=1)


@case
def unknown__a_threshold_in_the_hypothesis(pick):
    return seldom(markov(hypothesis=pick(HALF, q)), hypothesis=0)


@case
def unknown__a_threshold_in_the_number_of_models(pick):
    old = mean(Lh >= q, 0, [(q, sp.Interval(2, 3))], among=pick(2, q))
    return seldom(old, False, among=1)


for symbol in n, L, V:
    CASES[f"not_a_parameter__{symbol}_as_a_threshold"] = lambda pick, symbol=symbol: seldom(
        assumed(Lh >= pick(q, symbol), 1, [(pick(q, symbol), sp.FiniteSet(1))]), False
    )


# limit


def in_the_limit(bound=0, old=t, span=POSITIVE, event=Lh > 1, over=(), **fields):
    premise = assumed(event, old, [*over, (t, span)], **fields)
    return mean(event.subs(t, 0), bound, over, using(premise), "limit")


@case
def probability__below_the_limit(pick):
    return in_the_limit(pick(1, HALF), 1 + t)


@case
def event__outside_the_limit(pick):
    old = mean(Lh > 1, t, [(t, POSITIVE)])
    return mean(pick(Lh > 1, Lh >= 1), 0, (), using(old), "limit")


@case
def limit__from_a_range_that_stops_short(pick):
    return in_the_limit(span=sp.Interval(pick(0, 1), 2))


@case
def range__that_may_be_empty_near_zero(pick):
    over = [(x, pick(sp.Interval.Lopen, sp.Interval)(0, 1))]
    return in_the_limit(span=sp.Interval.open(0, x), over=over)


@case
def limit__of_a_binomial_tail(pick):
    """It jumps as its threshold leaves 0."""
    return in_the_limit(pick(0, AtLeast(n, L, 0)), pick(t, AtLeast(n, L, t)))


@case
def defined__at_the_limit(pick):
    return in_the_limit(1, t ** pick(1, t))


@case
def unknown__a_limit_in_the_event(pick):
    return in_the_limit(event=Lh >= 1 + pick(1, t))


@case
def unknown__a_limit_in_the_quantity(pick):
    return in_the_limit(quantity=pick(1, 1 + t))


@case
def not_a_parameter__the_true_risk_in_a_limit(pick):
    small = pick(t, L)
    return never(premises=using(mean(Lh > 1, small, [(small, UNIT)])), rule="limit")


# split


def halves(second, bound=0, **fields):
    premises = using(never([(t, sp.Interval.Ropen(0, HALF))]), never([(t, second)], **fields))
    return mean(Lh > 1, bound, [(t, UNIT)], premises, "split")


@case
def cover__a_gap_between_cases(pick):
    return halves(sp.Interval(pick(HALF, 3 * QUARTER), 1))


@case
def cover__a_point_between_cases(pick):
    return halves(pick(sp.Interval, sp.Interval.Lopen)(HALF, 1))


@case
def cover__no_case_at_all(pick):
    return never(premises=using(*pick([never()], [])), rule="split")


@case
def cover__of_every_symbol(pick):
    over = [(x, UNIT), (t, sp.Interval(1, 2))]
    wider = [(x, UNIT), (t, sp.Interval(pick(1, 0), 2))]
    return mean(Lh > t, 0, wider, using(mean(Lh > t, 0, over)), "split")


@case
def cover__of_the_true_risk(pick):
    spans = sp.Interval(0, HALF), sp.Interval(HALF, 1)
    return never(premises=using(*[never([(L, s)]) for s in spans[: pick(2, 1)]]), rule="split")


@case
def kind__another_bound_than_in_the_cases(pick):
    return halves(UNIT, bound=pick(0, -1))


for field in "epsilon", "among", "hypothesis", "zero_one", "quantity":
    CASES[f"kind__another_{field}_in_a_case"] = lambda pick, field=field: halves(
        UNIT, **pick({}, {field: 2})
    )


@case
def kind__an_inequality_as_a_case(pick):
    return never(premises=using(pick(never(), claim("0 < 1"))), rule="split")


@pytest.mark.parametrize("name", CASES)
def test_the_true_version_is_accepted(name):
    argument = CASES.true(name)
    assert fact(argument).statement == argument.statement


@pytest.mark.parametrize("name", CASES)
def test_the_false_version_fails_the_check_that_it_is_named_after(name):
    assert false_goals(CASES.false(name)) == {reason_in(name)}


ROOT, ANY_ROOT = sp.sqrt(x), ((x, sp.Interval(0, sp.oo)),)
NEXT = ((t, sp.Interval(0, 1 + ROOT)),)


def with_roots(rule):
    """The premise has a root wherever the rule reads it, and the claim has none."""
    over, fields = [(x, UNIT)], {"epsilon": 1 + ROOT, "among": 1 + ROOT, "hypothesis": 1 + ROOT}
    if rule == "inequality":
        return claim("0 < 1", *using(claim("sqrt(x) >= 0", x=UNIT)), x=UNIT)
    if rule == "split":
        return never([*over, (t, UNIT)], premises=using(never(ANY_ROOT + NEXT)), rule=rule)
    if rule == "instantiate":
        premises = using(assumed(bad, 1 + ROOT, ANY_ROOT, **fields), never())
        return mean(Lh > 1, 2, over, premises, rule, among=1)
    if rule == "limit":
        return mean(False, 0, over, using(assumed(False, sp.sqrt(t), ANY_ROOT + NEXT)), rule)
    old = assumed(Lh > ROOT, ROOT, ANY_ROOT + NEXT, quantity=ROOT, **fields)
    return mean(Lh > 1, 1, over, using(old, t=0), among=1)


@pytest.mark.parametrize("rule", ["inequality", "linear", "limit", "split", "instantiate"])
def test_what_a_premise_says_need_not_be_shown_to_be_defined_again(rule):
    purposes = [goal.purpose for goal in fact(with_roots(rule)).goals if goal.lemma.e.variables]
    assert purposes and [each for each in purposes if each[0] == "defined"] == []
