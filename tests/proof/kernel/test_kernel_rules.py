"""Each check on a formula or an inequality stops a false statement, and lets its twin through."""

import pickle

import pytest
import sympy as sp
from twins import (
    HALF,
    ONE,
    POSITIVE,
    REAL,
    UNIT,
    ZERO,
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
    x,
    y,
)

from dpgen.proof import kernel
from dpgen.proof.kernel import Argument, Fact, Inequality, Refused
from dpgen.proof.kernel.scopes import ROW_LOSS
from dpgen.proof.kernel.statements import AtLeast, AtMost, Definition, Divergence, Lh, R

CASES = case = Cases()

for relation, wrong in [("<", ">"), ("<=", ">="), (">", "<"), (">=", "<=")]:
    sides = ("x", "2") if "<" in relation else ("2", "x")
    CASES[f"claim__{relation}"] = lambda pick, r=(relation, wrong), s=sides: claim(
        f" {pick(*r)} ".join(s), x=UNIT
    )
for name, true, false in [
    ("claim__strictly_less", "0 <= x", "0 < x"),
    ("claim__strictly_more", "x >= 0", "x > 0"),
    ("claim__equal_and_not_less", "x = x", "0 = x"),
    ("claim__equal_and_not_more", "x = x", "x = 0"),
    ("claim__sinh", "2*sinh(x) = exp(x) - exp(-x)", "2*sinh(x) = exp(x) + exp(-x)"),
    ("claim__cosh", "2*cosh(x) = exp(x) + exp(-x)", "2*cosh(x) = exp(x) - exp(-x)"),
    ("claim__tanh", "tanh(x)*cosh(x) = sinh(x)", "tanh(x)*sinh(x) = cosh(x)"),
    ("claim__max", "Max(x, 2) = 2", "Max(x, 2) = x"),
    ("claim__min", "Min(x, 2) = x", "Min(x, 2) = 2"),
    ("claim__eulers_number", "E > 2", "E < 2"),
    ("claim__constants", "E < 3", "pi < 3"),
    ("defined__quotient", "(x + 1)/(x + 1) = 1", "x/x = 1"),
    ("defined__logarithm", "log(x + 1) - log(x + 1) = 0", "log(x) - log(x) = 0"),
    ("defined__root", "sqrt(x)**2 = x", "sqrt(x - 1)**2 = x - 1"),
    ("defined__power_zero", "(x + 1)**0 = 1", "x**0 = 1"),
    ("defined__zero_to_a_power", "0**(x + 1) = 0", "0**x = 0"),
    ("defined__negative_root", "x**(1/2) >= 0", "x**(-1/2) >= 0"),
    ("defined__a_negative_base", "(x - 2)**2 > 0", "(x - 2)**(3 - 1) > 0"),
    ("unknown__symbol", "x >= 0", "y >= 0"),
    ("unknown__function", "exp(x) > 0", "cos(x) > 0"),
    ("unknown__float", "x < 2", "x < 2.0"),
]:
    CASES[name] = lambda pick, texts=(true, false): claim(pick(*texts), x=UNIT)


@case
def unknown__base_of_a_logarithm(pick):
    left = sp.Basic.__new__(sp.log, *pick([sp.S(2)], [sp.S(2), HALF]))
    return Argument(Inequality(left, ">", ZERO, ()))


@case
def unknown__set(pick):
    return claim("x = 0", x=pick(sp.FiniteSet(0), sp.FiniteSet(0, 1)))


@case
def unknown__a_range_that_is_no_set(pick):
    return claim("x = 0", x=pick(sp.FiniteSet, sp.Tuple)(0))


@case
def unknown__event(pick):
    return mean(pick(sp.And, sp.Equivalent)(Lh > 1, Lh > 2), 0)


@case
def claim__a_single_point(pick):
    return claim(f"x {pick('=', '>')} 1", x=sp.FiniteSet(1))


@case
def claim__every_piece_of_a_range(pick):
    return claim("x >= 0", x=sp.Union(sp.Interval(1, 2), sp.FiniteSet(pick(0, -1))))


@case
def unknown__a_premise_with_a_gap_in_its_range(pick):
    span = pick(sp.Interval(1, 2), sp.Union(sp.Interval(1, 2), sp.FiniteSet(-1)))
    return claim("x**2 > 0", *using(claim("x**2 > 0", x=span)), x=pick(span, sp.Interval(-1, 2)))


@case
def claim__closed_on_the_left(pick):
    return claim("x > 0", x=pick(sp.Interval.Lopen, sp.Interval.Ropen)(0, 1))


@case
def claim__closed_on_the_right(pick):
    return claim("x < 1", x=pick(sp.Interval.Ropen, sp.Interval.Lopen)(0, 1))


@case
def defined__end_of_a_range(pick):
    return claim(
        "x >= 0",
        x=pick(UNIT, REAL),
        y=sp.Basic.__new__(sp.Interval, sp.sqrt(x), sp.oo, sp.false, sp.true),
    )


@case
def defined__inside_a_definition(pick):
    ratio = type(
        "ratio", (Definition,), {"formula": sp.Mul(t, 1 / t, evaluate=False), "symbols": (t,)}
    )
    return Argument(Inequality(ratio(x), "=", ONE, ((x, pick(POSITIVE, UNIT)),)))


@case
def twice__one_name_for_two_symbols(pick):
    other = sp.Dummy(pick("y", "x"))
    return Argument(Inequality(x, "<", other, ((x, UNIT), (other, sp.Interval(2, 3)))))


@case
def twice__a_range_for_what_is_random(pick):
    return mean(Lh > 1, 0, [(pick(t, Lh), UNIT)])


@case
def range__a_value_outside_the_premise(pick):
    low = pick(0, -1)
    return claim("x >= 0", *using(claim("y >= 0", y=UNIT), y=x), x=sp.Interval(low, 1))


@case
def range__a_premise_cannot_vouch_for_itself(pick):
    return claim("x <= 1", *using(claim("x <= 1", x=UNIT)), x=sp.Interval(0, pick(1, 2)))


@case
def defined__a_value_of_a_premise(pick):
    premise = using(claim("y**2 >= 0", y=REAL), y=sp.sqrt(x))
    return claim("x >= 0", *premise, x=pick(UNIT, REAL))


@case
def kind__a_premise_that_is_not_a_fact(pick):
    class Forged:
        statement, assumed = claim("1 < 0").statement, ()

    return claim(pick("0 < 1", "1 < 0"), pick(*using(claim("0 < 1")), (Forged, ())))


@case
def kind__a_mean_as_an_inequality(pick):
    return claim("0 < 1", *using(pick(claim("0 < 1"), never())))


@case
def kind__a_statement_for_another_rule(pick):
    return never()._replace(rule=pick("linear", "inequality"))


@case
def kind__ranges_that_could_change(pick):
    return Argument(Inequality(x, ">=", ZERO, pick(tuple, list)([(x, UNIT)])))


@case
def defined__an_exponent_whose_symbols_cancel(pick):
    """At t = x + 1 they do not cancel, and a negative base would then be a contradiction."""
    power = sp.Pow(pick(2, -2), sp.Mul(2 * t, 1 / t, evaluate=False), evaluate=False)
    return Argument(Inequality(power, ">", ZERO, ((t, POSITIVE),)))


@case
def defined__an_exponent_that_is_whole_by_the_formula_of_kl(pick):
    """Whether kl is read as its formula depends on the ranges, even if it has no symbols."""
    exponent = sp.Add(Divergence(HALF, HALF), 2, evaluate=False)
    return Argument(Inequality(sp.Pow(pick(2, -2), exponent, evaluate=False), ">", ZERO, ()))


@case
def defined__an_exponent_that_is_one_for_a_fixed_model(pick):
    base = sp.S(pick(2, -2))
    return mean(True, base, terms=[base], quantity=base**R)


@case
def twice__the_name_of_an_opaque_value(pick):
    return claim("0 < 1", **{pick("x", ROW_LOSS.name): UNIT})


@case
def twice__a_range_for_what_is_no_symbol(pick):
    return Argument(Inequality(ZERO, "<", ONE, ((pick(x, sp.Function("f")(x)), UNIT),)))


def about_x_and_y(left, relation, right, xs=UNIT, ys=UNIT):
    return Argument(Inequality(left, relation, sp.S(right), ((x, xs), (y, ys))))


@case
def claim__a_binomial_tail_may_be_zero(pick):
    return about_x_and_y(AtLeast(2, x, y), pick(">=", ">"), 0)


@case
def claim__few_heads_are_many_tails(pick):
    return about_x_and_y(AtMost(2, x, y), "=", AtLeast(2, 1 - x, pick(1 - y, y)))


for place in range(3):
    CASES[f"claim__argument_{place}_of_a_binomial_tail"] = lambda pick, place=place: about_x_and_y(
        AtLeast(1, 1, 1), "=", AtLeast(*[pick(1, x) if k == place else 1 for k in range(3)])
    )

INSIDE = sp.Interval.open(0, 1)
KL = x * sp.log(x / y) + (1 - x) * sp.log((1 - x) / (1 - y))


@case
def claim__the_formula_of_kl(pick):
    return about_x_and_y(Divergence(*pick((x, y), (y, x))), "=", KL, INSIDE, INSIDE)


# With its formula, kl is at most these. Outside its domain it may be anything.
for name, xs, ys, most in [
    ("a_share_below_zero", [0, -1], [HALF, HALF], sp.log(2)),
    ("a_share_above_one", [1, 2], [HALF, HALF], sp.log(2)),
    ("a_bias_of_zero", [0, 0], [HALF, 0], 1),
    ("a_bias_of_one", [1, 1], [HALF, 1], 1),
]:
    CASES[f"claim__kl_at_{name}"] = lambda pick, xs=xs, ys=ys, most=most: about_x_and_y(
        Divergence(x, y), "<=", most, sp.FiniteSet(pick(*xs)), sp.FiniteSet(pick(*ys))
    )


@case
def claim__kl_at_the_ends_is_not_negative(pick):
    return about_x_and_y(Divergence(x, y), ">=", pick(0, Divergence(y, x)))


@pytest.mark.parametrize("name", CASES)
def test_the_true_version_is_accepted(name):
    argument = CASES.true(name)
    assert fact(argument).statement == argument.statement


@pytest.mark.parametrize("name", CASES)
def test_the_false_version_fails_the_check_that_it_is_named_after(name):
    assert false_goals(CASES.false(name)) == {reason_in(name)}


def test_every_goal_needs_a_witness_that_shows_it():
    true, false = claim("x >= 0", x=UNIT), claim("x > 0", x=UNIT)
    assert kernel.check(true, [None]).statement == true.statement
    for argument, witnesses in (false, [None]), (false, []), (true, [None, None]):
        with pytest.raises(Refused):
            kernel.check(argument, witnesses)


def test_what_is_malformed_is_refused():
    true = claim("x >= 0", x=UNIT)
    with pytest.raises(Refused, match="malformed"):
        kernel.check(true, [[[["sum", 7]], [], []]])
    with pytest.raises(Refused, match="malformed"):
        kernel.check(true._replace(terms=(1,)), [None])


def test_a_rule_that_does_not_exist_is_refused():
    assert false_goals(claim("x >= 0", x=UNIT)._replace(rule="wish")) == {"kind"}


def test_an_argument_or_a_weight_too_many_is_refused():
    same = type("same", (Definition,), {"formula": t, "symbols": (t,)})
    pairs = [Argument(Inequality(e, ">", ZERO, ())) for e in (same(1), same(1, 2))]
    for true, false in pairs, (never(terms=[0]), never(terms=[0, 1])):
        with pytest.raises(Refused, match="malformed"):
            kernel.check(false, fact(true).witnesses)


def test_only_check_makes_a_fact():
    with pytest.raises(TypeError):
        Fact(claim("1 < 0"), (), (), ())


def test_a_pickled_fact_is_checked_again():
    saved = pickle.dumps(kernel.check(claim("x < 77", x=UNIT), [None]))
    assert pickle.loads(saved).statement.right == 77
    with pytest.raises(Refused):
        pickle.loads(saved.replace(b"K" + bytes([77]), b"K\0"))


def test_a_fact_lists_each_assumption_that_it_rests_on_once():
    upper, lower = assumed(Lh > 1, 0), assumed(Lh < 0, 0)
    either = mean((Lh > 1) | (Lh < 0), 0, premises=using(upper, lower))
    assert fact(never(premises=using(either, upper))).assumed == (upper, lower)
    assert fact(never()).assumed == ()
