"""The rules that combine and restate means: linear, p_value, limit, average, union and weaken."""

import pytest
import sympy as sp
from enumeration import refutation
from small_theorems import (
    COINS,
    HALF,
    INSIDE,
    LINE,
    MOMENT,
    NON_NEGATIVE,
    POSITIVE,
    RARE,
    ROWS,
    TAIL,
    UNIT,
    WEIGHTED_TAIL,
    beta,
    complaint,
    epsilon,
    q,
    s,
    t,
    x,
)
from sympy import Interval, exp, log, sqrt

from dpgen.proof import (
    NotProved,
    average,
    chain,
    cited,
    limit,
    linear,
    p_value,
    prove,
    substitute,
    theorems,
    union,
    weaken,
)
from dpgen.proof.risk import L, Lh, R, at_least, bad, loss, n

k = sp.Symbol("k")
HOEFFDING, LEVELS = theorems.hoeffding, {beta: INSIDE}
HEAVY = linear([(1 / t**2, MOMENT)], event=t <= R, quantity=1, over={t: POSITIVE})
SELDOM = p_value(WEIGHTED_TAIL, beta, LEVELS)


def slack(extra, span=POSITIVE):
    return weaken(HOEFFDING, probability=HOEFFDING.probability + extra, over={s: span})


def test_markovs_inequality():
    given_the_output = linear([(1 / t, MOMENT)], event=t <= R, over={t: POSITIVE})
    assert (given_the_output.event, given_the_output.probability) == (t <= R, exp(n * epsilon) / t)
    # This is a chance before the output is known, so it is shown as a mean.
    assert (HEAVY.event, HEAVY.probability) == (None, exp(n * epsilon) / t**2)
    assert (refutation(given_the_output), refutation(HEAVY)) == (None, None)


def test_hoelders_inequality_keeps_the_hypothesis_and_the_epsilon():
    tangent = prove(R**2 / (2 * s) + s / 2 >= R, {R: POSITIVE, s: POSITIVE})
    both = linear(
        [(1 / (2 * s), MOMENT), (s / 2, RARE)], event=bad, using=tangent, over={s: POSITIVE}
    )
    assert both.probability == exp(n * epsilon) / (2 * s) + beta * s / 2
    assert (both.event, both.epsilon, both.hypothesis) == (bad, epsilon, RARE.hypothesis)
    assert refutation(both) is None


def test_a_sum_of_no_terms_is_its_constant():
    never, mean = linear([], event=Lh > 1), linear([], quantity=Lh, constant=1)
    assert (never.event, never.probability, mean.event, mean.probability) == (Lh > 1, 0, None, 1)


def test_a_tail_at_the_empirical_risk_is_a_p_value():
    exact = p_value(COINS, beta, LEVELS)
    assert (exact.event, exact.probability) == (at_least(L, Lh) <= beta, beta)
    assert (exact.over, exact.zero_one) == ({n: ROWS, beta: INSIDE}, True)
    assert (SELDOM.epsilon, SELDOM.among, SELDOM.zero_one) == (epsilon, None, False)
    assert (refutation(exact), refutation(SELDOM)) == (None, None)


def test_a_p_value_keeps_the_range_of_its_threshold():
    tail = weaken(COINS, event=q <= Lh, over={q: Interval.Lopen(HALF, 1), x: UNIT})
    assert p_value(tail, x).event == (Lh > HALF) & (at_least(L, Lh) <= x)


@pytest.mark.parametrize("span", [POSITIVE, INSIDE, UNIT], ids=str)
def test_a_limit_takes_away_slack(span):
    exact = limit(slack(sqrt(s), span), s)
    assert (exact.probability, exact.over) == (HOEFFDING.probability, HOEFFDING.over)


def test_an_average_is_about_the_learner():
    learner = average(SELDOM)
    assert (learner.event, learner.probability, learner.over) == (SELDOM.event, beta, SELDOM.over)
    assert (learner.epsilon, learner.among) == (epsilon, 1)
    assert refutation(learner) is None


@pytest.mark.parametrize("old", [HOEFFDING, SELDOM, theorems.lemma_2, RARE], ids=range(4))
def test_a_choice_among_k_costs_a_factor_of_k(old):
    chosen = union(old, among=k)
    assert (chosen.event, chosen.probability, chosen.among) == (old.event, k * old.probability, k)
    assert (chosen.over, chosen.epsilon) == (old.over | {k: ROWS}, old.epsilon or 0)
    assert chosen.hypothesis == old.hypothesis and refutation(chosen) is None
    ten = substitute(chosen, {k: 10})
    assert (ten.among, ten.probability) == (10, 10 * old.probability)


def test_a_union_holds_only_for_the_losses_of_which_all_its_parts_speak():
    assert union(HOEFFDING, COINS).zero_one and not union(HOEFFDING, TAIL).zero_one


def test_weaken_gives_values_first():
    level = sqrt(log(2 / beta) / (2 * n))
    confident = weaken(HOEFFDING, at={t: level}, probability=beta, over=LEVELS)
    assert (confident.probability, confident.over) == (beta, {n: ROWS, beta: INSIDE})
    assert sp.simplify(confident.event.rhs - level) == 0


def test_weaken_uses_a_lemma_at_the_values_that_it_is_given():
    lemma = prove(exp(-x) <= 1 / (1 + x), {x: NON_NEGATIVE})
    bound = 2 / (1 + 2 * n * t**2)
    looser = weaken(HOEFFDING, probability=bound, using=[lemma], at={x: 2 * n * t**2})
    assert (looser.probability, looser.over) == (bound, HOEFFDING.over)


def test_a_lemma_about_the_sample_need_hold_only_in_the_new_event():
    lemma = prove(x >= t, {t: UNIT, x: Interval(sqrt(t), 1)})
    old = weaken(HOEFFDING, event=Lh - L >= t, over={t: UNIT})
    likelier = complaint(lambda: weaken(old, event=Lh - L >= t / 2, using=lemma, at={x: Lh - L}))
    assert "x leaves the range" in likelier
    rarer = weaken(old, event=Lh - L >= sqrt(t), using=lemma, at={x: Lh - L})
    assert rarer.event == (Lh - L >= sqrt(t)) and refutation(rarer) is None


MISTAKES = {
    "TypeError: terms must be a list of (weight, Theorem) pairs": [
        lambda: linear(MOMENT),
        lambda: linear([MOMENT]),
        lambda: linear((1, MOMENT)),
    ],
    "TypeError: each weight must be": [lambda: linear([(MOMENT, 1)])],
    "must be a Theorem, got": [
        lambda: linear([(1, LINE)], event=Lh > 1),
        lambda: p_value(LINE, beta),
        lambda: limit(LINE, loss),
        lambda: average(LINE),
        lambda: union([HOEFFDING, TAIL]),
    ],
    "TypeError: event or quantity must say": [lambda: linear([(1, HOEFFDING)])],
    "TypeError: event must be an inequality": [
        lambda: linear([], event="Lh > 1"),
        lambda: linear([(1, RARE)], event=~bad),
    ],
    "TypeError: using must be a Proof": [
        lambda: weaken(HOEFFDING, using=TAIL),
        lambda: linear([], event=Lh > 1, using=[LINE.claim]),
    ],
    "TypeError: among must be a sympy expression": [lambda: union(HOEFFDING, among="3")],
    "TypeError: at must be a dict": [lambda: weaken(HOEFFDING, at=[t, 1])],
    "ValueError: at can give a value to t, got": [
        lambda: weaken(HOEFFDING, at={x: 1}),
        lambda: weaken(HOEFFDING, at={"t": 1}),
    ],
    "ValueError: at cannot give a value to n": [lambda: weaken(HOEFFDING, at={n: 100})],
    "ValueError: symbol must be one of the theorem's parameters, [t, s]": [
        lambda symbol=symbol: limit(slack(s), symbol) for symbol in (x, n, "s", [s])
    ],
    "in place of 1.1, write sp.Rational(11, 10)": [
        lambda: linear([(1.1, HOEFFDING)], event=HOEFFDING.event),
        lambda: p_value(COINS, 1.1),
        lambda: union(HOEFFDING, among=1.1),
        lambda: weaken(HOEFFDING, at={t: 1.1}),
        lambda: substitute(HOEFFDING, {t: 1.1 * t}),
    ],
    "beta has no declared range": [
        lambda: linear([(1 / beta, MOMENT)], event=beta <= R),
        lambda: p_value(COINS, beta),
        lambda: weaken(HOEFFDING, at={t: beta}),
    ],
    "the weighted sum must be at least as large": [
        lambda: linear([(1 / (2 * t), MOMENT)], event=t <= R, over={t: POSITIVE}),
        lambda: linear([], quantity=Lh, constant=HALF),
    ],
    "a weight cannot be negative": [lambda: linear([(-1, HOEFFDING)], event=Lh > 1)],
    "may not depend on Lh, which is random": [
        lambda: linear([(1 + Lh, HOEFFDING)], event=HOEFFDING.event),
        lambda: p_value(COINS, Lh),
        lambda: union(HOEFFDING, among=1 + Lh),
        lambda: weaken(HOEFFDING, at={t: Lh}),
    ],
    "ell belongs to one row": [lambda: linear([], quantity=loss, constant=1)],
    "about a fixed model, and another about a private learner": [
        lambda: linear([(1, HOEFFDING), (1, theorems.lemma_2)], event=HOEFFDING.event),
        lambda: union(HOEFFDING, WEIGHTED_TAIL),
    ],
    "another about each output: average it": [lambda: union(SELDOM, theorems.lemma_2)],
    "about privacy alone": [lambda: average(theorems.cdp), lambda: linear([(1, theorems.lemma_1)])],
    "the level cannot be negative": [lambda: p_value(COINS, -1)],
    "the theorem must be about Lh <= q or Lh >= q": [
        lambda: p_value(HOEFFDING, HALF),
        lambda: p_value(MOMENT, HALF),
    ],
    "not of a strict tail": [lambda: p_value(weaken(TAIL, event=Lh > q), HALF)],
    "the threshold must be a parameter": [
        lambda: p_value(substitute(TAIL, {q: t / 2}, {t: UNIT}), HALF),
        lambda: p_value(substitute(TAIL, {q: L}, {L: INSIDE}), HALF),
    ],
    "the range of t may not depend on q": [
        lambda: p_value(weaken(TAIL, over={t: Interval(q, 2)}), HALF)
    ],
    "q may occur only in the tail's threshold and its bound": [
        lambda: p_value(weaken(WEIGHTED_TAIL, at={epsilon: q}), HALF),
        lambda: p_value(COINS, q),
    ],
    "may occur only in the bound": [
        lambda: limit(HOEFFDING, t),
        lambda: limit(MOMENT, epsilon),
    ],
    "a limit needs a range that starts at 0": [lambda: limit(slack(s, Interval(1, 2)), s)],
    "a bound that is a continuous formula": [lambda: limit(slack(at_least(s, s)), s)],
    "the bound must be defined at s = 0": [lambda: limit(slack(1 / s), s)],
    "only the chance of an event can be averaged": [lambda: average(MOMENT)],
    "a union is of events": [lambda: union(HOEFFDING, MOMENT)],
    "R_n is defined only given one output": [
        lambda: average(linear([(1 / t, MOMENT)], event=t <= R, over={t: POSITIVE}))
    ],
    "may not depend on L, which is random once a learner chooses": [
        lambda: average(WEIGHTED_TAIL),
        lambda: union(HOEFFDING, among=1 + L),
    ],
    "L leaves the range": [lambda: average(weaken(HOEFFDING, over={L: INSIDE}))],
    "there must be at least one model": [
        lambda among=among: union(HOEFFDING, among=among) for among in (0, -1, HALF, t)
    ],
    "k leaves the range": [lambda: substitute(union(HOEFFDING, among=k), {k: HALF})],
    "the number of models may only shrink": [
        lambda: union(union(HOEFFDING, among=3), union(HOEFFDING, among=2))
    ],
    "t leaves the range": [lambda: weaken(HOEFFDING, at={t: -1})],
    "only cited": [lambda: weaken(HOEFFDING, using=chain(x, cited("<=", 1, "so")))],
    "which has no value here": [
        lambda: weaken(HOEFFDING, using=prove(x <= 1, {x: UNIT})),
        lambda: linear([], event=Lh > 1, using=LINE),
    ],
    "x leaves the range": [lambda: weaken(HOEFFDING, using=prove(x <= 1, {x: UNIT}), at={x: 2})],
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_refused_for_its_cause(cause):
    for attempt in MISTAKES[cause]:
        assert cause in complaint(attempt)


def test_a_second_choice_is_refused_since_it_would_not_cover_the_first():
    with pytest.raises(NotProved, match="whole number at once"):
        union(union(theorems.hoeffding, among=3), among=2)
