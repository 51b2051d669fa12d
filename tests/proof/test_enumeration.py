"""The oracle finds each kind of false statement, and only just fails to refute a sharp one."""

import numpy as np
import pytest
import sympy as sp
from enumeration import refutation_of
from learners import Memorizer, randomized_response, tables
from sympy import Interval, Rational, exp, oo

from dpgen.proof import define
from dpgen.proof.kernel import Mean, Privacy
from dpgen.proof.risk import L, Lh, R, V, Vh, at_least, at_most, bad, kl, loss, n, product, there

e, q, beta = sp.symbols("epsilon q beta")
k = sp.Symbol("k", integer=True)
ONE, ZERO, UNIT, ALWAYS = sp.S.One, sp.S.Zero, Interval(0, 1), sp.true
LEVELS, CHANCES = ((e, Interval(0, oo)),), ((beta, UNIT),)
ONE_ROW, TWO_ROWS = ((n, Interval(1, 1)),), ((n, Interval(2, oo)),)
THRESHOLDS = (*LEVELS, (q, UNIT))
ALMOST = Rational(99, 100)
shift = define("shift", q * exp(e) / (1 - q + q * exp(e)), q, e)

# Each bound is true, and is attained.
SHARP = {
    "the weight": Mean(R, ALWAYS, ONE, e, LEVELS),
    "the empirical risk": Mean(Lh, ALWAYS, L, ZERO, ()),
    "the sample's variance": Mean(Vh, ALWAYS, V, ZERO, TWO_ROWS),
    "a product": Mean(product(1 + loss**2), ALWAYS, (1 + V + L**2) ** n, ZERO, ()),
    "a product with zeros": Mean(product(loss), ALWAYS, L**n, ZERO, ()),
    "the risk given the output": Mean(R * Lh, ALWAYS, shift(L, e), e, LEVELS),
    "many errors": Mean(R, Lh >= q, at_least(shift(L, e), q), e, THRESHOLDS, zero_one=True),
    "few errors": Mean(R, Lh <= q, at_most(shift(L, -e), q), e, THRESHOLDS, zero_one=True),
    "a divergence": Mean(ONE, Lh <= 0, exp(-n * kl(0, L)), ZERO, ((L, Interval.open(0, 1)),)),
    "the hypothesis": Mean(ONE, bad, beta, ZERO, CHANCES, hypothesis=beta),
    "a bad event given the output": Mean(
        R, bad, shift(beta, e), e, ONE_ROW + LEVELS + CHANCES, hypothesis=beta
    ),
    "a bad event for a learner": Mean(
        ONE, bad, shift(beta, e), e, ONE_ROW + LEVELS + CHANCES, ONE, beta
    ),
    "a choice among models": Mean(
        ONE, bad, k * beta, ZERO, ((k, Interval(2, oo)), *CHANCES), k, beta
    ),
}


@pytest.mark.parametrize("name", SHARP)
def test_a_sharp_bound_survives_and_one_just_under_it_does_not(name):
    claim = SHARP[name]
    assert refutation_of(claim) is None
    assert refutation_of(claim._replace(bound=claim.bound * ALMOST))


@pytest.mark.parametrize("name", [name for name in SHARP if name != "a choice among models"])
def test_the_small_learners_alone_refute_half_the_bound(name):
    assert refutation_of(SHARP[name]._replace(bound=SHARP[name].bound / 2), tables())


@pytest.mark.parametrize(
    "name, change",
    [
        ("many errors", {"zero_one": False}),
        ("few errors", {"epsilon": e / ALMOST}),
        ("the hypothesis", {"hypothesis": beta / ALMOST}),
        ("the hypothesis", {"event": bad | (Lh > L)}),
        ("a choice among models", {"among": k + 1}),
        ("a divergence", {"over": ()}),
        # This holds if kl is infinite at L = 0, but any number may stand for it there.
        ("a divergence", {"bound": kl(1, L), "over": ((L, Interval(0, 0)),)}),
    ],
    ids=str,
)
def test_every_field_of_a_statement_counts(name, change):
    assert refutation_of(SHARP[name]._replace(**change))


def test_a_hypothesis_that_no_event_meets_makes_any_bound_true():
    impossible = Mean(ONE, bad, -ONE, ZERO, (), hypothesis=-ONE)
    assert refutation_of(impossible) is None
    assert refutation_of(impossible._replace(hypothesis=ZERO))


def test_a_tie_counts_only_if_the_event_is_not_strict():
    never = Mean(ONE, Lh > L, ZERO, ZERO, ((V, Interval(0, 0)),))
    assert refutation_of(never) is None
    assert refutation_of(never._replace(event=Lh >= L))


@pytest.mark.parametrize(
    "claim",
    [
        Privacy(exp(e) * there, e, LEVELS),
        Privacy(exp(-e * Lh), 2 * e / n, ((n, Interval(1, oo)), *LEVELS), True),
    ],
    ids=["densities", "weights"],
)
def test_a_sharp_privacy_level_survives_and_one_just_under_it_does_not(claim):
    assert refutation_of(claim) is None
    assert refutation_of(claim._replace(epsilon=claim.epsilon * ALMOST))


def test_densities_with_an_additive_slack_are_not_private():
    assert refutation_of(Privacy(exp(e) * there + Rational(1, 1000), 9 * e + 9, LEVELS))


def test_randomized_response_on_two_bits_has_the_moment_that_a_pencil_gives():
    square = Mean(R**2, ALWAYS, ZERO, ONE, ())
    found = refutation_of(square, [randomized_response(2, 0.5)])
    assert found["mean"] == pytest.approx((2 * (1 + np.e**2) / (1 + np.e) ** 2) ** 2)


def test_each_table_is_a_learner_that_is_nearly_as_loose_as_it_may_be():
    for learner in tables():
        (table,) = learner.likelihood(np.array([0.5]))
        by_row = np.log(table).reshape(len(table), *[learner.counts.shape[1]] * learner.n)
        spread = max(np.ptp(by_row, axis=1 + row).max() for row in range(learner.n))
        assert 0.45 < spread <= 0.5 + 1e-12, learner
        assert np.allclose(table.sum(0), 1) and np.isclose(learner.prior.sum(), 1)


def test_the_memorizer_shifts_the_odds_of_its_coins():
    learner = Memorizer(400, 0.5, 0, 1, -1)
    law = learner.likelihood(np.log([3]))[0, 0] * learner.prior
    assert float(law @ learner.Lh[0]) == pytest.approx(1 / 4)
