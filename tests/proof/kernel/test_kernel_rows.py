"""Each check of the rules that go from one row to the sample, with a true and a false twin."""

import pytest
import sympy as sp
from twins import (
    HALF,
    ONE,
    QUARTER,
    TWO_ROWS,
    UNIT,
    Cases,
    claim,
    fact,
    false_goals,
    mean,
    reason_in,
    row_by_row,
    t,
    using,
)

from dpgen.proof.kernel.statements import (
    AtLeast,
    AtMost,
    L,
    Lh,
    R,
    RowProduct,
    V,
    Vh,
    a,
    loss,
    n,
    r,
)

CASES = case = Cases()
LOG_2 = sp.log(2)


# row_by_row


@case
def one_row__a_mean_that_is_too_small(pick):
    most = pick(1, HALF) + L
    return row_by_row(2 ** (n * Lh), most**n, v=LOG_2, M=most, c=1)


@case
def one_row__the_variance_counts(pick):
    most = L**2 + pick(V, 0)
    return row_by_row(RowProduct(loss**2), most**n, h=loss**2, M=most, c=2 * L, d=1)


for name, factor in [("no_loss", 1 - loss), ("a_full_loss", loss)]:
    CASES[f"one_row__at_{name}"] = lambda pick, h=factor: row_by_row(
        RowProduct(h), pick(1, 3 * QUARTER) ** n, h=h, M=pick(1, 3 * QUARTER)
    )
# With exp(epsilon) = 2, r lies in [1/2, 2].
for name, power in [("largest", 1), ("least", -1)]:
    CASES[f"one_row__at_the_{name}_weight"] = lambda pick, power=power: row_by_row(
        R**power, pick(2, 3 * HALF) ** n, epsilon=LOG_2, q=power, M=pick(2, 3 * HALF)
    )


@case
def one_row__the_weight_has_mean_one(pick):
    return row_by_row(R, pick(1, HALF) ** n, epsilon=1, q=1, M=pick(1, HALF), b=1)


@case
def one_row__the_largest_weight_depends_on_the_least(pick):
    """The chord of r**2 from a to 2a has mean 3a - 2a**2."""
    most = pick(9, 7) * ONE / 8
    return row_by_row(R**2, most**n, epsilon=LOG_2, q=2, M=most, b=3 * a)


@case
def one_row__between_the_ends(pick):
    return row_by_row(0, pick(2, 1) ** n, v=4 * LOG_2, w=-4 * LOG_2, M=pick(2, 1))


@case
def defined__a_factor_of_a_row(pick):
    return row_by_row(0, 1, h=sp.sqrt(loss - pick(0, HALF)))


@case
def one_row__the_constant_in_the_exponent(pick):
    return row_by_row(2**n, pick(2, 1) ** n, u=LOG_2, M=pick(2, 1))


@case
def one_row__the_square_in_the_exponent(pick):
    return row_by_row(0, pick(2, 1) ** n, w=LOG_2, M=pick(2, 1))


@case
def pointwise__the_sum_of_the_squares(pick):
    squares = (n - pick(1, 2)) * Vh + n * Lh**2
    return row_by_row(sp.exp(-squares), 1, TWO_ROWS, w=-1)


@case
def pointwise__the_sum_of_the_squares_from_above(pick):
    squares = (n - pick(1, 0)) * Vh + n * Lh**2
    return row_by_row(sp.exp(squares - n), 1, TWO_ROWS, u=-1, w=1)


@case
def pointwise__another_power_of_the_weight(pick):
    return row_by_row(R ** pick(1, 2), 1, epsilon=1, q=1, b=1)


@case
def probability__below_the_power_of_the_mean(pick):
    return row_by_row(2**n, pick(2**n, 2), u=LOG_2, M=2)


@case
def factor__of_a_row(pick):
    h = pick(loss, -loss)
    return row_by_row(0, 1, h=h)


@case
def mean__not_negative(pick):
    """No population has a negative risk, and there the one row's bound can hold."""
    over = [(n, sp.FiniteSet(1)), (L, sp.Interval(pick(0, -1), 0))]
    return row_by_row(0, 0, over, h=0, M=L, c=1)


@case
def range__of_a_lemma_about_one_row(pick):
    lemma = using(claim("x <= 1", x=sp.Interval(pick(0, HALF), 1)), x=loss)
    return row_by_row(RowProduct(loss), 1, (), lemma, h=loss)


for term in "hquvwM":
    CASES[f"unknown__the_earlier_rows_in_{term}"] = lambda pick, term=term: row_by_row(
        0, 1, **{term: pick(int(term in "hM"), a)}
    )
for term, random in zip("bcd", [r, loss, Lh], strict=True):
    CASES[f"unknown__a_random_slope_{term}"] = lambda pick, term=term, e=random: row_by_row(
        0, 2**n, M=2, **{term: pick(a, e)}
    )
for symbol in a, r, loss:
    CASES[f"twice__a_range_for_{symbol}"] = lambda pick, symbol=symbol: row_by_row(
        1, 1, [(pick(t, symbol), UNIT)]
    )


@case
def unknown__the_rows_of_a_chosen_model(pick):
    """Even with a parameter that is called R."""
    return row_by_row(1, 1, pick([], [(R, sp.FiniteSet(1))]), among=pick(None, 1))


# coin_flips


def coins(event=Lh >= HALF, tail=None, errors=True, p=L, slopes=None, zero_one=True, **fields):
    tail = tail or (AtLeast if errors else AtMost)(n, p, HALF)
    terms = errors, p, HALF, *(slopes or (0, 1 if errors else -1, 0))
    return mean(event, tail, (), (), "coin_flips", terms, zero_one, **fields)


@case
def zero_one__for_coins(pick):
    return coins(zero_one=pick(True, False))


@case
def one_row__too_few_errors(pick):
    return coins(p=pick(L, L / 2))


@case
def one_row__too_few_right_answers(pick):
    return coins(Lh <= HALF, errors=False, p=pick(L, (1 + L) / 2))


@case
def one_row__a_learner_tilts_the_coins(pick):
    return coins(quantity=R, epsilon=pick(0, LOG_2))


@case
def chance__of_an_error(pick):
    return coins(p=pick(1, 2), slopes=(1, 0, 0))


@case
def chance__of_a_right_answer(pick):
    return coins(Lh <= HALF, errors=False, p=pick(0, -1), slopes=(1, 0, 0))


@case
def event__short_of_the_upper_tail(pick):
    return coins(Lh >= pick(HALF, QUARTER))


@case
def event__short_of_the_lower_tail(pick):
    return coins(Lh <= pick(HALF, 1), errors=False)


@case
def probability__of_the_other_tail(pick):
    return coins(tail=pick(AtLeast, AtMost)(n, L, HALF))


@case
def pointwise__coins_are_given_the_output(pick):
    return coins(p=1, slopes=(1, 0, 0), quantity=pick(R, 1), epsilon=1)


@case
def unknown__a_random_bias(pick):
    return coins(tail=AtLeast(n, L, HALF), p=pick(L, Lh))


@pytest.mark.parametrize("name", CASES)
def test_the_true_version_is_accepted(name):
    argument = CASES.true(name)
    assert fact(argument).statement == argument.statement


@pytest.mark.parametrize("name", CASES)
def test_the_false_version_fails_the_check_that_it_is_named_after(name):
    assert false_goals(CASES.false(name)) == {reason_in(name)}
