"""Each check of the rules about privacy and about learners, with a true and a false twin."""

import pytest
import sympy as sp
from twins import (
    HALF,
    QUARTER,
    UNIT,
    Cases,
    assumed,
    claim,
    fact,
    false_goals,
    mean,
    never,
    reason_in,
    t,
    using,
)

from dpgen.proof.kernel import Argument, Privacy
from dpgen.proof.kernel.statements import (
    L,
    Lh,
    R,
    bad,
    here,
    n,
    there,
)

CASES = case = Cases()
LOG_2 = sp.log(2)


# sum_over_outputs and normalize


def private(most, epsilon, over=(), is_weight=False):
    return Argument(Privacy(most, sp.S(epsilon), over, is_weight), "sum_over_outputs")


@case
def multiple__too_small_an_epsilon(pick):
    return private(sp.exp(2) * there, pick(2, 1))


@case
def multiple__at_a_density_of_zero(pick):
    return private(there + pick(0, QUARTER), 1)


@case
def defined__at_a_density_of_zero(pick):
    return private(there * sp.exp(-1 / (there + pick(1, 0))), 0)


@case
def multiple__at_the_largest_density_allowed(pick):
    """On the grid, only the end of the range is too large."""
    return private(pick(1, 2) * sp.Min(there, 1), 0)


@case
def negative_epsilon__of_privacy(pick):
    return private(sp.exp(-1) * there, pick(0, -1))


@case
def unknown__an_epsilon_that_depends_on_the_output(pick):
    return private(there, pick(1, there))


@case
def unknown__a_density_that_bounds_itself(pick):
    return private(pick(there, here), 1)


@case
def kind__a_weight_is_not_a_density(pick):
    return private(there, 1, is_weight=pick(False, True))


def drawn(weight=2**-Lh, factor=2, epsilon=2 * LOG_2, level=None, by=None, is_weight=True, rows=1):
    """With one row, the weight and the normalizer each change by a factor of 2."""
    lemma = by or private(sp.exp(t) * there, t, ((t, sp.Interval(0, sp.oo)),))
    stated = Privacy(sp.S(weight), sp.S(epsilon), ((n, sp.FiniteSet(rows)),), is_weight)
    return Argument(stated, "normalize", using(lemma, t=level or epsilon), (sp.S(factor),))


@case
def density__the_normalizer_moves_too(pick):
    return drawn(epsilon=pick(2, 1) * LOG_2)


@case
def multiple__a_weight_that_falls(pick):
    return drawn(factor=pick(2, 7 * QUARTER))


@case
def multiple__a_weight_that_rises(pick):
    return drawn(2**Lh, factor=pick(2, 7 * QUARTER))


@case
def multiple__a_weight_that_rises_only_at_large_risks(pick):
    return drawn(2 ** sp.Max(2 * Lh - 1, 0), factor=pick(2, 7 * QUARTER), rows=2)


@case
def draw__with_less_than_the_lemmas_epsilon(pick):
    return drawn(epsilon=pick(2, 1) * LOG_2, level=2 * LOG_2)


@case
def weight__of_zero(pick):
    return drawn(pick(1, 0), 1, 0)


@case
def range__of_the_lemma_about_densities(pick):
    return drawn(1, 1, by=private(sp.exp(t) * there, t, ((t, UNIT),)), epsilon=pick(1, 2))


@case
def unknown__a_factor_that_depends_on_the_output(pick):
    return drawn(1, pick(1, 1 + Lh))


@case
def kind__a_draw_is_about_a_weight(pick):
    return drawn(1, 1, is_weight=pick(True, False))


@case
def kind__a_draw_needs_a_lemma_about_densities(pick):
    return drawn(1, 1, by=pick(None, drawn(1, 1)))


# average


def averaged(old, bound=HALF, over=(), event=Lh > 1, **fields):
    return mean(event, bound, over, using(old), "average", **({"among": 1} | fields))


def rare(**fields):
    return assumed(Lh >= 1 + L / 2, HALF, **fields)


def chosen(old, bound=HALF, **fields):
    return averaged(old, bound, event=old.statement.event, **fields)


@case
def probability__of_one_among_two_fixed_models(pick):
    return chosen(rare(), pick(1, HALF), among=2)


@case
def probability__of_one_among_two_learners(pick):
    return chosen(rare(among=1, epsilon=1), pick(1, HALF), among=2, epsilon=1)


@case
def pointwise__a_learner_needs_the_weight(pick):
    return chosen(rare(quantity=pick(R, 1), epsilon=1), epsilon=1)


@case
def epsilon__of_each_learner(pick):
    return chosen(rare(among=1, epsilon=1), epsilon=pick(1, 2))


@case
def range__an_average_needs_every_risk(pick):
    return chosen(rare(over=[(L, sp.Interval(0, pick(1, HALF)))]))


@case
def probability__an_average_needs_the_worst_risk(pick):
    return chosen(assumed(Lh >= 1, L), pick(1, HALF))


@case
def range__of_a_lemma_in_an_average(pick):
    lemma = using(claim("x**2 <= x", x=sp.Interval(0, pick(1, HALF))), x=L)
    old = assumed(Lh >= 1, L**2 - L + 1)
    return mean(Lh >= 1, 1, (), using(old) + lemma, "average", among=1)


@case
def kind__an_average_is_about_a_learner(pick):
    return averaged(never(), among=pick(1, None))


@case
def kind__an_average_is_of_a_chance(pick):
    return averaged(never(), quantity=pick(1, 2))


# suppose and instantiate


@case
def probability__below_the_hypothesis(pick):
    return mean(bad, pick(HALF, QUARTER), rule="suppose", hypothesis=HALF)


@case
def event__outside_the_hypothesis(pick):
    return mean(pick(bad, Lh > 0), HALF, rule="suppose", hypothesis=HALF)


@case
def kind__the_hypothesis_is_about_a_fixed_model(pick):
    return mean(bad, HALF, rule="suppose", hypothesis=HALF, among=pick(None, 1))


@case
def pointwise__the_hypothesis_is_not_given_the_output(pick):
    return mean(bad, HALF, rule="suppose", hypothesis=HALF, quantity=pick(1, R), epsilon=1)


def doubling(event=bad, **fields):
    """With one row, a learner with exp(epsilon) = 2 at most doubles a chance."""
    fields = {"among": 1, "epsilon": LOG_2, "hypothesis": t} | fields
    return assumed(event, 2 * t, [(n, sp.FiniteSet(1)), (t, sp.Interval(0, HALF))], **fields)


def carried(old=None, general=None, bound=HALF, level=QUARTER, event=Lh >= 4 * L + HALF, **fields):
    old = old or assumed(Lh >= 4 * L + HALF, QUARTER)
    premises = using(general or doubling(), t=level) + using(old)
    fields = {"among": 1, "epsilon": LOG_2} | fields
    return mean(event, bound, [(n, sp.FiniteSet(1))], premises, "instantiate", **fields)


@case
def probability__below_the_general_theorem(pick):
    return carried(bound=pick(HALF, QUARTER))


@case
def probability__an_event_that_misses_the_hypothesis(pick):
    return carried(level=pick(QUARTER, QUARTER / 2))


@case
def event__outside_the_fixed_models(pick):
    return carried(event=Lh >= pick(4 * L + HALF, L))


@case
def range__of_the_general_theorem(pick):
    return carried(bound=2, level=pick(HALF, 1))


@case
def epsilon__of_the_general_theorem(pick):
    return carried(epsilon=pick(1, 2) * LOG_2)


@case
def among__of_the_general_theorem(pick):
    return carried(among=pick(1, 2))


@case
def range__the_hypothesis_is_for_every_risk(pick):
    return carried(assumed(Lh >= 4 * L + HALF, QUARTER, [(L, sp.Interval(0, pick(1, HALF)))]))


@case
def hypothesis__of_the_fixed_model_is_passed_on(pick):
    old = mean(bad, QUARTER, rule="suppose", hypothesis=QUARTER)
    return carried(old, event=bad, hypothesis=pick(QUARTER, 1))


@case
def probability__a_weight_of_one_for_the_fixed_model(pick):
    return carried(assumed(Lh >= 4 * L + HALF, pick(QUARTER, HALF), quantity=R))


@case
def kind__a_theorem_about_some_other_event(pick):
    return carried(general=doubling(pick(bad, Lh > 1)))


@case
def kind__a_theorem_about_some_other_quantity(pick):
    return carried(general=doubling(quantity=pick(1, 0)))


@case
def kind__an_instance_is_of_a_chance(pick):
    return carried(quantity=pick(1, HALF))


@case
def kind__an_instance_is_about_a_learner(pick):
    """For one output the hypothesis speaks of that model alone, so this is merely not offered."""
    return carried(general=doubling(among=pick(1, None)), among=pick(1, None))


@case
def kind__the_hypothesis_is_met_by_a_fixed_model(pick):
    return carried(assumed(Lh >= 4 * L + HALF, QUARTER, among=pick(None, 1)))


@pytest.mark.parametrize("name", CASES)
def test_the_true_version_is_accepted(name):
    argument = CASES.true(name)
    assert fact(argument).statement == argument.statement


@pytest.mark.parametrize("name", CASES)
def test_the_false_version_fails_the_check_that_it_is_named_after(name):
    assert false_goals(CASES.false(name)) == {reason_in(name)}


@pytest.mark.parametrize("weight", [Lh, 1 - Lh])
def test_a_weight_must_be_positive_at_each_end(weight):
    assert "weight" in false_goals(drawn(weight))
    assert "weight" not in false_goals(drawn(weight + 1))
