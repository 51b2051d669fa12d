"""What each side condition of the rules stops: a false result, beside a true twin.

Every result is worked out exactly in a small world. In most, the loss is a fair bit and there are
two rows. The learner is randomized response with exp(epsilon) = 3, and its output is 00.
"""

import itertools
from typing import NamedTuple

import pytest
import sympy as sp
from twins import (
    HALF,
    ONE,
    QUARTER,
    UNIT,
    ZERO,
    Cases,
    assumed,
    fact,
    false_goals,
    mean,
    q,
    reason_in,
    row_by_row,
    t,
    using,
)

from dpgen.proof import NotProved
from dpgen.proof.kernel import Argument, Privacy
from dpgen.proof.kernel.statements import (
    AtLeast,
    AtMost,
    L,
    Lh,
    R,
    RowProduct,
    a,
    loss,
    n,
    there,
)

LOG_3 = sp.log(3)


class World(NamedTuple):
    """The rows are equally likely. Each is a loss and its factor of R."""

    rows: tuple
    size: int = 2

    def sides(self, stated, values):
        """The mean that a statement is about, and its bound."""
        values = values | {n: self.size, L: sum(each for each, _ in self.rows) / len(self.rows)}
        samples, total = list(itertools.product(self.rows, repeat=self.size)), ZERO
        for sample in samples:
            losses, weights = zip(*sample, strict=True)
            outcome = values | {Lh: sum(losses) / self.size, R: sp.prod(weights)}
            if value_of(stated.event, outcome, losses):
                total += value_of(stated.quantity, outcome, losses) / len(samples)
        return total, value_of(stated.bound, values)


def value_of(e, values, losses=()):
    """A binomial tail is its polynomial, as it would be if the bias were not clipped."""

    def coins(rows, p, counts):
        return sp.Add(*[sp.binomial(rows, k) * p**k * (1 - p) ** (rows - k) for k in counts])

    e = e.subs(values).replace(RowProduct, lambda h: sp.prod(h.subs(loss, x) for x in losses))
    e = e.replace(AtLeast, lambda rows, p, q: coins(rows, p, range(sp.ceiling(rows * q), rows + 1)))
    return e.replace(AtMost, lambda rows, p, q: coins(rows, p, range(sp.floor(rows * q) + 1)))


RESPONSE = World(((ZERO, 3 * HALF), (ONE, HALF)))
FAIR_BITS = World(((ZERO, ONE), (ONE, ONE)))
ALWAYS_HALF = World(((HALF, ONE),), size=1)
CASES, WORKED_OUT = Cases(), {}


def case(world, false_result, **values):
    def register(function):
        sides = tuple(map(sp.S, false_result.split(" <= ")))
        WORKED_OUT[function.__name__] = world, {sp.Symbol(k): v for k, v in values.items()}, sides
        return CASES(function)

    return register


def under_the_chord(pick, over=()):
    """The chord of r**2 has mean 4a - 3a**2, which is at most 4/3, and is 1 at a = 1."""
    h = pick(3 * QUARTER, 1 / (4 * a - 3 * a**2))
    quantity = R**2 * RowProduct(h) if over else R**2 * pick(RowProduct(h), 1)
    return row_by_row(quantity, 1, over, epsilon=LOG_3, h=h, q=2, b=4 * a * h)


@case(RESPONSE, "25/16 <= 1")
def unknown__the_earlier_rows_in_a_product(pick):
    return under_the_chord(pick)


@case(RESPONSE, "25/16 <= 1", a_i=1)
def twice__the_earlier_rows_as_a_parameter(pick):
    return under_the_chord(pick, [(pick(t, a), sp.FiniteSet(1))])


@case(FAIR_BITS, "41/32 <= 1", t=1)
def unknown__the_empirical_risk_in_a_product(pick):
    slope = pick(t, Lh) - L
    h = 1 + slope * (loss - L)
    return row_by_row(RowProduct(h), 1, [(t, UNIT)], h=h, c=slope)


@case(FAIR_BITS, "1 <= 0")
def negative_epsilon__leaves_no_row_to_check(pick):
    return row_by_row(1, pick(1, 0), epsilon=pick(1, -1), M=pick(1, 0))


BELOW_ONE = sp.Interval.Ropen(0, 1)
MARKOV = (1 - L) / (1 - t)


def markov(*over):
    """Markov's inequality for 1 - Lh, if q <= t."""
    return assumed(Lh <= q, MARKOV, over)


@case(FAIR_BITS, "1 <= 1/2", t=0)
def tail__a_threshold_that_another_range_uses(pick):
    last, first = [(t, BELOW_ONE), (q, sp.Interval(0, t))], [(q, BELOW_ONE)]
    old = markov(*pick(last, [*first, (t, sp.Interval.Ropen(q, 1))]))
    event = pick(Lh <= t, True) & (MARKOV <= HALF)
    return mean(event, HALF, [(t, BELOW_ONE)], using(old, q=0), "p_value", [HALF])


@case(FAIR_BITS, "1 <= 1/2", t=0)
def event__an_empirical_risk_outside_the_thresholds(pick):
    old = markov((t, BELOW_ONE), (q, sp.Interval(0, t)))
    event = pick(Lh <= t, True) & (MARKOV <= HALF)
    return mean(event, HALF, [(t, BELOW_ONE)], using(old), "p_value", [HALF])


@case(FAIR_BITS, "1/4 <= 0")
def event__an_open_end_of_the_thresholds(pick):
    old = mean(Lh <= q, 0, [(q, sp.Interval.Ropen(-1, 0))])
    return mean(pick(Lh < 0, Lh <= 0), 0, (), using(old), "p_value", [0])


@case(RESPONSE, "9/16 <= 1/4")
def unknown__a_threshold_in_epsilon(pick):
    epsilon = pick(1, q) * LOG_3
    tail = AtMost(n, L / (L + (1 - L) * sp.exp(epsilon)), q)
    given = {"quantity": R, "zero_one": True}
    old = assumed(Lh <= q, tail, [(q, UNIT)], epsilon=epsilon, **given)
    event = sp.Le(tail.subs(q, Lh), QUARTER, evaluate=False)
    return mean(event, QUARTER, (), using(old), "p_value", [QUARTER], epsilon=LOG_3, **given)


@case(FAIR_BITS, "1/4 <= 0")
def tail__that_is_strict(pick):
    old = mean(pick(Lh <= q, Lh < q), 0, [(q, pick(sp.Interval.Ropen, sp.Interval)(-1, 0))])
    return mean(pick(Lh < 0, Lh <= 0), 0, (), using(old), "p_value", [0])


@case(RESPONSE, "7/16 <= 0")
def chance__above_one(pick):
    p, given = pick(1, 2), {"quantity": R, "epsilon": LOG_3, "zero_one": True}
    terms = True, p, HALF, 1, 0, 0
    return mean(Lh >= HALF, AtLeast(n, p, HALF), rule="coin_flips", terms=terms, **given)


def coins(zero_one):
    tail, terms = AtLeast(n, L, HALF), [True, L, HALF, 0, 1, 0]
    return mean(Lh >= HALF, tail, rule="coin_flips", terms=terms, zero_one=zero_one)


@case(ALWAYS_HALF, "1 <= 1/2")
def zero_one__is_stated(pick):
    return coins(pick(True, False))


@case(ALWAYS_HALF, "1 <= 1/2")
def zero_one__is_passed_on(pick):
    old = coins(True)
    return mean(*old.statement[1:3], (), using(old), zero_one=pick(True, False))


@case(RESPONSE, "1/4 <= 0")
def epsilon__grows_with_the_weight_in_the_event(pick):
    event = pick(Lh, R) > 1
    return mean(event, 0, (), using(mean(event, 0)), epsilon=LOG_3)


@case(RESPONSE, "9/16 <= 0")
def epsilon__grows_with_the_weight_in_the_quantity(pick):
    old = mean(R > 1, 0, quantity=R)
    return mean(pick(Lh, R) > 1, 0, (), using(*pick([], [old])), quantity=R, epsilon=LOG_3)


@pytest.mark.parametrize("name", CASES)
def test_the_true_twin_is_accepted_and_holds(name):
    (world, values, _), stated = WORKED_OUT[name], fact(CASES.true(name)).statement
    actual, bound = (FAIR_BITS if world is ALWAYS_HALF else world).sides(stated, values)
    assert actual <= bound


@pytest.mark.parametrize("name", CASES)
def test_the_false_result_is_false(name):
    world, values, (actual, bound) = WORKED_OUT[name]
    assert world.sides(CASES.false(name).statement, values) == (actual, bound)
    assert actual > bound


@pytest.mark.parametrize("name", CASES)
def test_only_the_side_condition_stops_the_false_result(name):
    argument = CASES.false(name)
    assert false_goals(argument) == {reason_in(name)}
    with pytest.raises(NotProved):
        fact(argument)


def test_a_constant_term_cannot_be_summed_over_the_outputs():
    true, false = (
        Argument(Privacy(most, LOG_3, ()), "sum_over_outputs") for most in (3 * there, there + HALF)
    )
    assert fact(true).statement == true.statement
    assert false_goals(false) == {"multiple"}
    with pytest.raises(NotProved):
        fact(false)
    mine, theirs = (HALF, HALF, 0, 0), (0, 0, HALF, HALF)
    for p, other in [*zip(mine, theirs, strict=True), *zip(theirs, mine, strict=True)]:
        assert p <= false.statement.formula.subs(there, other)
    assert sum(mine[:2]) > 3 * sum(theirs[:2]) + HALF
