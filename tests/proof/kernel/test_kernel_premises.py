"""Each check on a claim about a mean, on its premises and on their sum, with twins."""

import pytest
import sympy as sp
from twins import (
    HALF,
    ONE,
    QUARTER,
    REAL,
    TWO_ROWS,
    UNIT,
    Cases,
    assumed,
    claim,
    fact,
    false_goals,
    mean,
    never,
    reason_in,
    row_by_row,
    t,
    using,
    x,
)

from dpgen.proof.kernel import Argument, Mean, Privacy
from dpgen.proof.kernel.statements import L, Lh, R, RowProduct, V, Vh, bad, loss, n, there

CASES = case = Cases()

# What can happen in a sample, and what cannot.
for name, impossible, possible in [
    ("at_its_edge", Lh > 1, Lh >= 1),
    ("below", Lh < 0, Lh <= 0),
    ("a_true_risk_of_zero", L < 0, L <= 0),
    ("a_true_risk_of_one", L > 1, L >= 1),
    ("the_least_true_variance", V < 0, V <= 0),
    ("the_most_true_variance", V > QUARTER, V >= QUARTER),
    ("the_least_variance", Vh < 0, Vh <= 0),
    ("the_most_variance", Vh > HALF, Vh >= HALF),
    ("both_or_either", (Lh > 1) & (Lh > HALF), (Lh > 1) | (Lh > HALF)),
    ("true_or_false", sp.false, sp.true),
    ("a_small_weight", R <= 0, R < HALF),
    ("a_large_weight", R <= 0, R > 2),
    ("any_event", bad & (Lh > 1), bad),
]:
    CASES[f"event__{name}"] = lambda pick, events=(impossible, possible): mean(
        pick(*events), 0, TWO_ROWS, epsilon=1
    )


@case
def event__a_single_row(pick):
    return mean(pick(n < 1, n <= 1), 0)


@case
def event__the_weight_of_a_fixed_model_is_one(pick):
    return mean((R < 1) | (R > 1), 0, epsilon=pick(0, 1))


@case
def event__the_true_risk_of_a_chosen_model(pick):
    return mean(pick(L > 1, L >= 1), 0, among=1)


@case
def defined__an_event(pick):
    """The quantity is 0, so that no comparison reads the event."""
    return mean(1 / (Lh + pick(1, 0)) > 0, 0, quantity=0)


@case
def defined__a_quantity(pick):
    return mean(False, 0, quantity=1 / (Lh + pick(1, 0)))


@case
def defined__an_assumption(pick):
    return assumed(Lh > 1, 1 / (L + pick(1, 0)))


for name, factor in [("at_no_loss", loss), ("at_a_full_loss", 1 - loss)]:
    CASES[f"defined__a_factor_{name}"] = lambda pick, factor=factor: mean(
        False, 0, quantity=RowProduct(1 / (factor + pick(1, 0)))
    )


@case
def factor__that_is_negative(pick):
    return mean(RowProduct(loss - pick(0, HALF)) < 0, 0)


@case
def event__a_product_of_zero(pick):
    return mean(pick(sp.Lt, sp.Le)(RowProduct(loss), 0), 0)


@case
def pointwise__another_product(pick):
    old = row_by_row(RowProduct(loss), L**n, h=loss, M=L, c=1)
    return mean(True, L**n, (), using(old), quantity=RowProduct(pick(loss, 1 - loss)))


@case
def unknown__a_product_in_a_product(pick):
    return mean(False, 0, quantity=RowProduct(pick(loss, RowProduct(loss))))


@case
def unknown__a_loss_outside_a_product(pick):
    return mean(False, 0, quantity=pick(RowProduct(loss), loss))


for name, random in [("risk", Lh), ("variance", Vh), ("weight", R), ("product", RowProduct(loss))]:
    CASES[f"unknown__a_random_{name}_in_the_bound"] = lambda pick, e=random: mean(
        False, pick(L, e), TWO_ROWS
    )
for field in "bound", "epsilon", "among", "hypothesis":
    CASES[f"unknown__the_risk_of_a_chosen_model_as_{field}"] = lambda pick, field=field: mean(
        False, **({"bound": 0, "among": 1} | {field: 1 + pick(n, L)})
    )


@case
def unknown__a_weight_once_the_outputs_are_averaged(pick):
    return mean(False, 0, quantity=R, among=pick(None, 1))


@case
def twice__a_range_for_the_risk_of_a_chosen_model(pick):
    return never([(L, sp.Interval(0, HALF))], among=pick(None, 1))


@case
def twice__a_range_for_the_weight(pick):
    return never([(pick(t, R), UNIT)])


@case
def rows__at_least_one(pick):
    return never([(n, sp.Interval(pick(1, 0), 9))])


@case
def rows__two_for_a_variance_in_the_event(pick):
    return mean(Vh > 1, 0, [(n, sp.Interval(pick(2, 1), 9))])


@case
def rows__two_for_a_variance_in_the_quantity(pick):
    return mean(False, 0, [(n, sp.Interval(pick(2, 1), 9))], quantity=Vh)


@case
def negative_epsilon__of_a_mean(pick):
    return never(epsilon=pick(0, -1))


@case
def no_model__to_choose_from(pick):
    return never(among=pick(1, HALF))


def above_t(**fields):
    return mean(Lh > t, 0, [(t, sp.Interval(1, 2))], **fields)


def small_risk():
    return mean(L > HALF, 0, [(L, sp.Interval(0, HALF))])


@case
def range__of_a_parameter(pick):
    value = pick(1, HALF)
    return mean(Lh > value, 0, (), using(above_t(), t=value))


@case
def range__of_the_true_risk(pick):
    return mean(L > HALF, 0, [(L, sp.Interval(0, pick(HALF, 1)))], using(small_risk()))


@case
def range__of_the_rows(pick):
    return mean(n < 2, 0, pick(TWO_ROWS, ()), using(mean(n < 2, 0, TWO_ROWS)))


@case
def range__that_uses_an_earlier_value(pick):
    old, value = mean(Lh * x > t, 0, [(x, UNIT), (t, sp.Interval(x, 1))]), pick(HALF, 1)
    return mean(Lh * value > HALF, 0, (), using(old, x=value, t=HALF))


@case
def unknown__a_random_value(pick):
    value = pick(1, 1 + Lh)
    return mean(Lh > value, 0, (), using(above_t(), t=value))


for symbol in n, L, V:
    CASES[f"not_a_parameter__{symbol}"] = lambda pick, symbol=symbol: never(
        premises=using(never(), **pick({}, {symbol.name: 0}))
    )


@case
def kind__a_fixed_model_is_not_a_learner(pick):
    return never(premises=using(never(among=pick(1, None))), among=1)


@case
def kind__a_learner_is_not_one_output(pick):
    return never(premises=using(never(among=pick(None, 1))))


@case
def kind__privacy_as_a_mean(pick):
    private = Argument(Privacy(there, ONE, ()), "sum_over_outputs")
    return never(premises=using(pick(never(), private)), terms=[0, 1])


@case
def kind__a_mean_as_a_lemma(pick):
    return never(premises=using(pick(claim("0 < 1"), never())), terms=[0])


@case
def zero_one__of_a_premise(pick):
    return never(premises=using(never(zero_one=True)), zero_one=pick(True, False))


@case
def zero_one__is_not_the_default(pick):
    argument = never(premises=using(never(zero_one=pick(False, True))))
    return argument._replace(statement=Mean(*argument.statement[:5]))


@case
def among__more_models(pick):
    return never(premises=using(never(among=2)), among=pick(2, 3))


@case
def epsilon__of_a_learner(pick):
    return never(premises=using(never(among=1, epsilon=1)), among=1, epsilon=pick(1, 2))


@case
def epsilon__with_the_weight_in_the_quantity(pick):
    return never(premises=using(never(quantity=pick(1, R))), epsilon=1)


@case
def epsilon__with_the_weight_in_the_event(pick):
    return never(premises=using(mean(pick(Lh, R) > 1, 0)), epsilon=1)


def supposed(level):
    return mean(bad, level, rule="suppose", hypothesis=level)


@case
def hypothesis__made_weaker(pick):
    return mean(bad, QUARTER, (), using(supposed(QUARTER)), hypothesis=pick(QUARTER, HALF))


@case
def hypothesis__left_out(pick):
    return mean(bad, 0, (), using(supposed(0)), hypothesis=pick(0, 1))


@case
def hypothesis__of_one_supposes_nothing(pick):
    return never(premises=using(never(hypothesis=pick(1, HALF))), hypothesis=2)


@case
def event__that_is_not_bad(pick):
    event = pick(sp.And, sp.Or)(bad, Lh > HALF)
    return mean(event, 0, (), using(supposed(0)), hypothesis=0)


@case
def event__a_premise_about_both(pick):
    both = mean((Lh > 1) & (L > HALF), 0)
    return mean(pick(both.statement.event, L > HALF), 0, (), using(both))


@case
def event__a_premise_about_nothing(pick):
    return mean(Lh > pick(1, HALF), 0, (), using(mean(False, 0)))


@case
def event__the_edge_of_a_premise(pick):
    return mean(pick(Lh > 1, Lh >= 1), 0, (), using(never()))


@case
def probability__of_an_impossible_event(pick):
    return mean(Lh > 1, pick(0, -1))


def first_moment(sign=1):
    return assumed(True, sign * L, quantity=sign * Lh)


def two_tails():
    return using(assumed(Lh >= HALF, 2 * L), assumed(Lh <= QUARTER, 2 * (1 - L)))


@case
def probability__of_a_union(pick):
    return mean((Lh >= HALF) | (Lh <= QUARTER), pick(2, 2 * L), (), two_tails())


@case
def event__outside_a_union(pick):
    return mean((Lh >= HALF) | (Lh <= QUARTER), 2, (), two_tails()[: pick(2, 1)])


@case
def pointwise__markovs_inequality(pick):
    return mean(Lh >= pick(HALF, QUARTER), 2 * L, (), using(first_moment()), terms=[0, 2])


@case
def probability__the_weight_counts(pick):
    return mean(Lh >= HALF, pick(2, 1) * L, (), using(first_moment()), terms=[0, 2])


@case
def probability__the_constant_counts(pick):
    return mean(True, pick(1, HALF), terms=[1])


@case
def pointwise__a_negative_quantity_counts_outside_the_claims_event(pick):
    constant = pick(1, 0)
    return mean(False, constant - L, (), using(first_moment(-1)), terms=[constant, 1])


@case
def event__a_negative_quantity_does_not_count_outside_its_own(pick):
    return mean(pick(Lh >= 0, Lh > 0), -1, terms=[-1], quantity=-1)


@case
def negative_weight__turns_a_bound_round(pick):
    sure, weight = mean(False, 1), pick(0, -1)
    return mean(False, weight, (), using(sure), terms=[0, weight])


@case
def unknown__a_random_weight(pick):
    return never(premises=using(never()), terms=[0, pick(L, Lh)])


@case
def unknown__a_random_constant(pick):
    return mean(False, 1, terms=[pick(L, Lh)])


for symbol in R, Lh, Vh:
    CASES[f"pointwise__a_lemma_about_{symbol}"] = lambda pick, e=symbol: mean(
        True,
        0,
        TWO_ROWS,
        using(claim("exp(x) >= 1 + x", x=REAL), x=4 * e),
        quantity=pick(1, 2) + 4 * e - sp.exp(4 * e),
        epsilon=1,
    )


@case
def range__of_a_lemma_only_where_the_event_happens(pick):
    lemma = using(claim("x**2 <= x/2", x=sp.Interval(0, HALF)), x=Lh)
    return mean(Lh <= pick(HALF, 1), 0, (), lemma, quantity=Lh**2 - Lh / 2)


@case
def range__of_a_lemma_about_the_bound(pick):
    lemma = using(claim("x**2 <= x", x=UNIT), x=t)
    return mean(False, t - t**2, [(t, sp.Interval(0, pick(1, 2)))], lemma)


@pytest.mark.parametrize("name", CASES)
def test_the_true_version_is_accepted(name):
    argument = CASES.true(name)
    assert fact(argument).statement == argument.statement


@pytest.mark.parametrize("name", CASES)
def test_the_false_version_fails_the_check_that_it_is_named_after(name):
    assert false_goals(CASES.false(name)) == {reason_in(name)}
