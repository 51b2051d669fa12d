"""The rules that lead from one row to the whole sample, and the functions of `risk`."""

import pytest
import sympy as sp
from enumeration import refutation
from small_theorems import (
    ANY_ROW,
    COINS,
    HALF,
    INSIDE,
    ITSELF,
    LINE,
    MOMENT,
    NON_NEGATIVE,
    ROWS,
    SQUARE,
    TAIL,
    UNIT,
    WEIGHTED_LINE,
    WEIGHTED_TAIL,
    complaint,
    epsilon,
    q,
    x,
)
from sympy import Interval, exp, log, oo

from dpgen.proof import (
    argued,
    chain,
    chernoff_method,
    coin_flips,
    define,
    linear,
    prove,
    row_by_row,
)
from dpgen.proof.risk import L, Lh, R, V, Vh, a, at_least, at_most, kl, loss, n, one_row, product, r

AT_MOST = prove(r * loss <= exp(epsilon) * loss, ANY_ROW)
AT_LEAST = prove(r * loss >= exp(-epsilon) * loss, ANY_ROW)
PARABOLA = prove(exp(loss**2) <= 1 + 2 * loss**2, {loss: UNIT})


def quantity(theorem):
    return theorem._fact.statement.quantity


def private(claim):
    return row_by_row(prove(claim, ANY_ROW), epsilon=epsilon)


def test_a_power_of_the_weight_is_multiplied_over_the_rows():
    assert (quantity(MOMENT), MOMENT.probability) == (R**2, exp(n * epsilon))
    assert (MOMENT.event, MOMENT.epsilon, MOMENT.among) == (None, epsilon, None)
    assert MOMENT.over == {n: ROWS, epsilon: NON_NEGATIVE}
    assert refutation(MOMENT) is None


def test_a_bound_on_a_row_serves_a_more_private_learner_too():
    assert row_by_row(SQUARE, epsilon=epsilon / 2).epsilon == epsilon / 2


@pytest.mark.parametrize(
    "bound, whole, mean",
    [
        (LINE, exp(n * Lh), 1 + 2 * L),
        (PARABOLA, exp((n - 1) * Vh + n * Lh**2), 1 + 2 * L**2 + 2 * V),
        (prove(loss**2 <= loss, {loss: UNIT}), product(loss**2), L),
        (
            prove(define("g", exp(loss)) <= define("h", 1 + 2 * loss), {loss: UNIT}),
            exp(n * Lh),
            1 + 2 * L,
        ),
    ],
    ids=["a line", "a parabola", "no exponential", "named sides"],
)
def test_a_function_of_the_loss_is_multiplied_over_the_rows(bound, whole, mean):
    theorem = row_by_row(bound, {n: Interval(2, oo)})
    assert (quantity(theorem), theorem.probability, theorem.epsilon) == (whole, mean**n, None)
    assert refutation(theorem) is None


def test_a_slope_may_depend_on_the_earlier_rows():
    bound = prove(r * (1 - loss) <= r - a * (loss - L), ANY_ROW | {L: UNIT})
    theorem = row_by_row(bound, epsilon=epsilon)
    assert (quantity(theorem), theorem.probability) == (R * product(1 - loss), 1)


def test_chernoffs_method_with_an_epsilon_gives_a_tail_for_each_output():
    assert (WEIGHTED_TAIL.event, WEIGHTED_TAIL.epsilon, WEIGHTED_TAIL.among) == (
        Lh >= q,
        epsilon,
        None,
    )
    assert WEIGHTED_TAIL.probability == (1 + 2 * L * exp(epsilon)) ** n * exp(-n * q)
    assert refutation(WEIGHTED_TAIL) is None


def test_a_fixed_models_errors_are_coins():
    few = coin_flips(ITSELF, q >= Lh, {q: UNIT})
    assert (COINS.event, COINS.probability) == (Lh >= q, at_least(L, q))
    assert (few.probability, few.epsilon, few.zero_one) == (at_most(L, q), None, True)
    assert (refutation(COINS), refutation(few), TAIL.zero_one) == (None, None, False)


def test_a_private_learners_errors_are_no_worse_than_tilted_coins():
    many = coin_flips(AT_MOST, Lh >= q, {q: UNIT, L: Interval(0, exp(-epsilon))}, epsilon=epsilon)
    few = coin_flips(AT_LEAST, Lh < q, {q: UNIT}, epsilon=epsilon)
    assert many.probability == at_least(L * exp(epsilon), q)
    assert few.probability == at_most(L * exp(-epsilon), q)
    assert (few.event, few.epsilon, few.among, few.zero_one) == (Lh < q, epsilon, None, True)
    assert (refutation(many), refutation(few)) == (None, None)


def test_the_ranges_of_one_row():
    ends = {symbol: (span.start, span.end) for symbol, span in one_row(log(3)).items()}
    assert ends == {a: (sp.Rational(1, 3), 1), r: (a, 3 * a), loss: (0, 1)}
    assert prove(sp.Eq(r, 1), one_row(0)).counts.checked == 1


@pytest.mark.parametrize(
    "left, right",
    [
        (kl(0, x), -log(1 - x)),
        (kl(1, x), -log(x)),
        (kl(x, x), 0),
        (kl(HALF, x), -log(4 * x * (1 - x)) / 2),
        (at_least(x, q), at_most(1 - x, 1 - q)),
    ],
    ids=str,
)
def test_the_checker_knows_these_values(left, right):
    over = {n: ROWS, x: INSIDE, q: UNIT}
    assert prove(sp.Eq(left, right, evaluate=False), over).counts.checked == 1


MISTAKES = {
    "TypeError: epsilon must be given": [
        lambda: row_by_row(SQUARE),
        lambda: coin_flips(AT_MOST, Lh >= q, {q: UNIT}),
        lambda: chernoff_method(WEIGHTED_LINE, Lh >= q, {q: UNIT}),
    ],
    "TypeError: epsilon is for a bound whose factor has the weight r": [
        lambda: row_by_row(LINE, epsilon=1),
        lambda: coin_flips(ITSELF, Lh >= q, {q: UNIT}, epsilon=1),
        lambda: chernoff_method(LINE, Lh >= q, {q: UNIT}, epsilon=1),
    ],
    "TypeError: over must be a dict": [lambda: row_by_row(SQUARE, epsilon)],
    "TypeError: epsilon must be a sympy expression": [
        lambda: row_by_row(SQUARE, epsilon="epsilon"),
        lambda: one_row("epsilon"),
    ],
    "TypeError: bound must be a Proof": [
        lambda: row_by_row(LINE.claim),
        lambda: coin_flips(TAIL, Lh >= q),
    ],
    "TypeError: event must be Lh >= q or Lh <= q": [
        lambda: coin_flips(ITSELF, n * Lh >= 3),
        lambda: coin_flips(ITSELF, "Lh >= q"),
    ],
    "TypeError: q must be a sympy expression": [lambda: kl("q", x), lambda: at_most(x, None)],
    "TypeError: p must be a sympy expression": [lambda: kl(q, [x]), lambda: at_least("p", q)],
    "TypeError: factor must be a sympy expression": [lambda: product([1, 2])],
    "in place of 0.1, write sp.Rational(1, 10)": [
        lambda: row_by_row(SQUARE, epsilon=0.1),
        lambda: coin_flips(ITSELF, Lh >= 0.1),
        lambda: one_row(0.1),
    ],
    "a_i leaves the range for which it was proved": [
        lambda: row_by_row(SQUARE, epsilon=2 * epsilon),
        lambda: coin_flips(AT_LEAST, Lh <= q, {q: UNIT}, epsilon=2 * epsilon),
        lambda: chernoff_method(WEIGHTED_LINE, Lh >= q, {q: UNIT}, epsilon=2 * epsilon),
    ],
    "r_i leaves the range": [
        lambda: row_by_row(prove(r**2 <= 2 * r, {r: Interval(0, 2)}), epsilon=1)
    ],
    "epsilon cannot be negative": [lambda: row_by_row(SQUARE, epsilon=-epsilon)],
    "the range of a_i may be empty": [lambda: prove(r <= 2, one_row(-1))],
    "epsilon has no declared range": [lambda: prove(r <= exp(epsilon), one_row(epsilon))],
    "q has no declared range": [lambda: coin_flips(ITSELF, Lh >= q)],
    "only argued": [lambda: row_by_row(chain(exp(loss), argued("<=", 1, "so")))],
    "must be linear in r": [
        lambda: private(r <= r**2 + 1),
        lambda: private(r * loss**2 <= r * loss),
    ],
    "a fixed power of r times a function of loss": [
        lambda: private(r * a <= r),
        lambda: private(r + loss <= r + 1),
        lambda: private(exp(r) <= exp(exp(epsilon))),
        lambda: private(r**loss <= exp(epsilon)),
    ],
    "the mean of the bound may not depend on the earlier rows": [
        lambda: private(r <= a * exp(epsilon))
    ],
    "the smaller side of the bound must be exp(u + v*loss)": [
        lambda: chernoff_method(SQUARE, Lh >= q, {q: UNIT}, epsilon=epsilon)
    ],
    "may not depend on Lh": [lambda: row_by_row(prove(loss * Lh <= 1, {loss: UNIT, Lh: UNIT}))],
    "may not depend on Vh": [lambda: coin_flips(ITSELF, Lh >= Vh)],
    "needs n >= 2": [lambda: row_by_row(PARABOLA)],
    "a factor of a product over the rows cannot be negative": [
        lambda: row_by_row(prove(loss - 1 <= loss**2, {loss: UNIT})),
        lambda: linear([], quantity=-product(loss - 1)),
    ],
    "a product over the rows is random": [lambda: prove(product(loss) >= 0, {loss: UNIT})],
    "a coin's bias must lie in [0, 1]": [
        lambda: coin_flips(AT_MOST, Lh >= q, {q: UNIT}, epsilon=epsilon)
    ],
    "needs r*loss bounded from below": [
        lambda: coin_flips(AT_MOST, Lh <= q, {q: UNIT}, epsilon=epsilon)
    ],
    "needs r*loss bounded from above": [
        lambda: coin_flips(AT_LEAST, Lh >= q, {q: UNIT}, epsilon=epsilon)
    ],
    # Where p may be 0 or 1, any number stands for kl.
    "no rule settles it": [lambda: prove(kl(q, x) >= 2 * (q - x) ** 2, {q: UNIT, x: UNIT})],
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_refused_for_its_cause(cause):
    for attempt in MISTAKES[cause]:
        assert cause in complaint(attempt)
