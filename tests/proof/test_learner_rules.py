"""The rules about hypotheses and privacy: suppose, assume, transfer and normalized."""

import pytest
import sympy as sp
from enumeration import refutation
from small_theorems import (
    COINS,
    HALF,
    INSIDE,
    LINE,
    NON_NEGATIVE,
    POSITIVE,
    RARE,
    ROWS,
    UNIT,
    beta,
    complaint,
    epsilon,
    t,
    x,
)
from sympy import Interval, exp, log, sqrt

from dpgen.proof import (
    assume,
    average,
    normalized,
    p_value,
    prove,
    summed,
    suppose,
    theorems,
    transfer,
    union,
    weaken,
)
from dpgen.proof.risk import L, Lh, Lh_there, V, Vh, bad, here, loss, n, there

gamma = sp.Symbol("gamma")
SHARPER = theorems.sharper_theorem_1
WIDE = weaken(theorems.hoeffding, over={t: ROWS})
EXACT = p_value(COINS, beta, {beta: INSIDE})
NEAR = {n: ROWS, gamma: NON_NEGATIVE, Lh: UNIT, Lh_there: Interval(Lh - 1 / n, Lh + 1 / n)}
ONE_WEIGHT = prove(exp(-gamma * Lh_there) <= exp(gamma / n) * exp(-gamma * Lh), NEAR)


def lemma_at(level):
    densities = {t: NON_NEGATIVE, there: NON_NEGATIVE, here: Interval(0, exp(level) * there)}
    return summed(prove(here <= exp(level) * there, densities))


def test_a_hypothesis_is_stated_by_whatever_uses_it_and_is_not_trusted():
    assert (RARE.event, RARE.probability, RARE.hypothesis.rhs) == (bad, beta, beta)
    assert (RARE.epsilon, RARE.trusts, refutation(RARE)) == (None, (), None)
    for later in union(WIDE, RARE), average(RARE), transfer(RARE, 0):
        assert later.hypothesis == RARE.hypothesis and refutation(later) is None


def test_an_assumption_is_listed_once_by_whatever_uses_it():
    gap = sp.Abs(L - Lh) >= t
    chebyshev = assume(gap, 1 / (4 * n * t**2), {t: ROWS}, source="Chebyshev")
    assert (chebyshev.event, chebyshev.epsilon, chebyshev.among) == (gap, None, None)
    for later in union(chebyshev, WIDE, chebyshev), transfer(chebyshev, 0):
        assert later.trusts == ("Chebyshev",) and "Chebyshev" in repr(later)


def test_a_false_assumption_about_a_learner_is_taken_on_trust():
    wrong = assume(WIDE.event, WIDE.probability, {t: POSITIVE}, source="a slip", epsilon=1)
    assert (wrong.epsilon, wrong.among, wrong.trusts) == (1, 1, ("a slip",))
    assert refutation(wrong)


def test_transfer_by_the_sharper_theorem_gives_its_bound():
    small = weaken(EXACT, over={epsilon: Interval.open(0, sqrt(8 * log(1 / beta) / n))})
    private = transfer(small, epsilon, by=SHARPER)
    assert (private.event, private.probability) == (EXACT.event, SHARPER.probability)
    assert (private.epsilon, private.hypothesis, private.zero_one) == (epsilon, None, True)
    assert refutation(private) is None


def test_transfer_by_a_readers_own_theorem_keeps_what_that_trusts():
    general = weaken(theorems.theorem_1, probability=4 * sqrt(beta))
    assert transfer(EXACT, 0, by=general).probability == 4 * sqrt(beta)
    extra = assume(Lh > 1, 0, source="a loss is at most 1", epsilon=1)
    general = weaken(union(average(RARE), extra), event=bad)
    assert transfer(EXACT, 0, by=general).trusts == ("a loss is at most 1",)


@pytest.mark.parametrize("by", [None, lemma_at(t)], ids=["the book's", "a reader's"])
@pytest.mark.parametrize("level", [2 * gamma / n, 3 * gamma / n], ids=str)
def test_a_draw_by_weight_is_private(level, by):
    draw = normalized(ONE_WEIGHT, level, by=by)
    assert (draw.epsilon, draw.over) == (level, {n: ROWS, gamma: NON_NEGATIVE})
    assert draw.hypothesis.rhs.has(exp(-gamma * Lh)) and refutation(draw) is None


def test_a_weight_need_not_mention_the_number_of_rows():
    anywhere = {Lh: UNIT, Lh_there: Interval(-1, 2)}
    draw = normalized(prove(exp(Lh_there) <= exp(2) * exp(Lh), anywhere), 4)
    assert (draw.epsilon, draw.over, refutation(draw)) == (4, {n: ROWS}, None)


MISTAKES = {
    "ValueError: source must say where": [
        lambda source=source: assume(Lh > L, 1, source=source) for source in (" ", None, 3)
    ],
    "TypeError: event must be an inequality": [lambda: assume("Lh > L", 1, source="so")],
    "TypeError: probability must be a sympy expression": [
        lambda: assume(HALF, Lh > L, source="so"),
        lambda: suppose(Lh > L),
    ],
    "in place of 0.05, write sp.Rational(1, 20)": [
        lambda: suppose(0.05),
        lambda: assume(Lh > L, 0.05, source="so"),
        lambda: transfer(WIDE, 0.05),
        lambda: normalized(ONE_WEIGHT, 0.05),
    ],
    "x has no declared range": [
        lambda: suppose(x),
        lambda: assume(Lh > x, 1, source="so"),
        lambda: transfer(WIDE, x),
        lambda: normalized(ONE_WEIGHT, x),
    ],
    "may not depend on Lh": [lambda: suppose(Lh), lambda: assume(Lh > L, Lh, source="so")],
    "once a learner chooses the model": [
        lambda: assume(Lh > L, L, source="so", epsilon=1),
        lambda: average(suppose(L)),
    ],
    "epsilon cannot be negative": [lambda: assume(Lh > L, 1, source="so", epsilon=-1)],
    "ell belongs to one row": [lambda: assume(loss > L, 1, source="so")],
    "needs n >= 2": [lambda: assume(Vh > V, 1, source="so")],
    "use suppose for that": [lambda: assume(bad, HALF, source="so")],
    "the hypothesis may only grow stricter": [
        lambda: union(RARE, suppose(beta / 2, {beta: INSIDE}))
    ],
    "TypeError: by must be a Theorem, got 'sharper'": [lambda: transfer(WIDE, t, by="sharper")],
    "TypeError: by must be a Theorem about a learner and the event bad": [
        lambda: transfer(WIDE, t, by=theorems.lemma_2),
        lambda: transfer(WIDE, t, by=RARE),
    ],
    "TypeError: by must have no parameter but its": [
        lambda: transfer(WIDE, t / 2, by=weaken(theorems.theorem_1, over={x: UNIT})),
        lambda: normalized(ONE_WEIGHT, 2 * gamma / n, by=lemma_at(2 * t)),
    ],
    "Theorem 1 needs a bound in (0, 1]": [lambda: transfer(theorems.hoeffding, 0)],
    "Theorem 1 needs a small enough epsilon": [lambda: transfer(WIDE, 4 * t, by=SHARPER)],
    "Theorem 1 needs a positive epsilon": [lambda: transfer(WIDE, 0, by=SHARPER)],
    "starts from a fixed model": [lambda: transfer(union(WIDE, among=2), 0)],
    "TypeError: by must be a Theorem that summed returned": [
        lambda: normalized(ONE_WEIGHT, 2 * gamma / n, by=theorems.cdp)
    ],
    "TypeError: one_weight must be a Proof": [lambda: normalized(ONE_WEIGHT.claim, 1)],
    "ell is random": [lambda: normalized(LINE, 1)],
    "must meet the lemma's hypothesis": [lambda: normalized(ONE_WEIGHT, gamma / n)],
    "that way round": [
        lambda: normalized(prove(exp(-Lh) <= exp(1 / n) * exp(-Lh_there), NEAR), 2 / n)
    ],
    "a factor that is free of Lh": [lambda: normalized(prove(Lh_there <= Lh + 1, NEAR), 1)],
    "weight must be positive": [
        lambda: normalized(prove(-exp(Lh_there) <= -exp(-1) * exp(Lh), NEAR), 2)
    ],
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_refused_for_its_cause(cause):
    for attempt in MISTAKES[cause]:
        assert cause in complaint(attempt)
