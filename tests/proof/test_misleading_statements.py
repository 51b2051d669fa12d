"""Ways in which a false theorem could be made or shown, although each step looks right."""

import json

import pytest
import sympy as sp
from sympy import Interval

from dpgen.proof import NotProved, Theorem, assume, define, linear, normalized, prove
from dpgen.proof._saving import Rows
from dpgen.proof.kernel import Argument, Mean
from dpgen.proof.risk import L, Lh, Lh_there, R, V, Vh, bad, loss, n, product

x, y, gamma = sp.symbols("x y gamma")
ZERO, ONE, UNIT = sp.S.Zero, sp.S.One, Interval(0, 1)
# It is 2, but with y + 1 in place of y it no longer looks it.
TWO = sp.log(sp.exp(2 * y)) / y


@pytest.mark.parametrize("power", [x**TWO, define("f", x**y, x, y)(x, TWO)], ids=str)
def test_an_exponent_that_only_simplifies_to_a_whole_number_allows_no_negative_base(
    power,
):
    assert prove(power >= 0, {x: Interval(1, 2), y: Interval(1, 2)})
    with pytest.raises(NotProved, match="undefined"):
        prove(power >= 0, {x: Interval(-2, -1), y: Interval(1, 2)})


@pytest.mark.parametrize("statistic", [Vh, L, V, loss, R])
def test_a_weight_may_not_use_another_statistic_as_if_it_were_a_constant(statistic):
    over = {n: Interval(2, sp.oo), gamma: UNIT, statistic: UNIT, Lh: UNIT}
    over[Lh_there] = Interval(Lh - 1 / n, Lh + 1 / n)
    weight = sp.exp(-gamma * Lh - 1000 * statistic)
    one_weight = prove(weight.subs(Lh, Lh_there) <= sp.exp(gamma / n) * weight, over)
    with pytest.raises(NotProved, match="cannot be a parameter"):
        normalized(one_weight, 2 * gamma / n)


def test_the_loss_cannot_be_a_parameter():
    with pytest.raises(NotProved, match="cannot be a parameter"):
        linear([], event=loss > 2, over={loss: UNIT})


def test_a_name_cannot_seem_to_give_a_value_to_the_loss_in_a_product():
    with pytest.raises(ValueError, match="only inside its products"):
        define("w", product(loss), loss)


def test_what_would_hold_for_every_event_cannot_be_assumed():
    with pytest.raises(NotProved, match="every event"):
        assume(bad, sp.S.Half, source="nowhere")


def places_for(code):
    """Arguments of every rule, with `code` in turn as each term and as a premise's value."""
    lemma = prove(x >= 0, {x: UNIT})._fact
    claim = Mean(ONE, sp.true, ONE, ZERO, (), zero_one=True)
    for rule, count in {"row_by_row": 9, "coin_flips": 6, "linear": 1, "p_value": 1}.items():
        for place in range(count):
            yield Argument(
                claim, rule, (), (ZERO,) * place + (code,) + (ZERO,) * (count - place - 1)
            )
        yield Argument(claim, rule, ((lemma, ((x, code),)),), (ZERO,) * count)
    for field in Mean._fields:
        yield Argument(claim._replace(**{field: code}), "linear", (), (ONE,))


def test_no_text_in_a_saved_theorem_is_run(capsys):
    for argument in places_for("print('ran') or 1"):
        rows = Rows(argument).rows
        rows += [["Fact", len(rows) - 1, []], ["tuple", len(rows)]]
        with pytest.raises((NotProved, ValueError)):
            Theorem.from_json(json.dumps({"dpgen": "Theorem", "format": 1, "rows": rows}))
    assert capsys.readouterr().out == ""
