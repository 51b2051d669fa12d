"""What is assumed is listed in `trusts` by all that rests on it, however that is made or kept."""

import copy
import pickle
from functools import cache

import pytest
import sympy as sp
from twins import HALF, POSITIVE, UNIT, claim, false_goals, q, t

from dpgen import proof as dp
from dpgen.proof import NotProved, Theorem, theorems
from dpgen.proof.kernel import Argument, Mean, Privacy
from dpgen.proof.kernel.rules import RULES
from dpgen.proof.risk import L, Lh, n, there

SOURCE = "a rumour"


def rumour(event=Lh > L, probability=HALF, over=None, source=SOURCE):
    return dp.assume(event, probability, over, source=source)


def general_theorem():
    """Theorem 1, with a share of zero of something that is assumed."""
    honest = theorems.theorem_1
    extra = dp.assume(Lh > L, HALF, honest.over, source=SOURCE, epsilon=honest.epsilon)
    return dp.linear([(1, honest), (0, extra)], event=honest.event)


def halves():
    proved = dp.linear([], event=Lh > L, constant=1, over={L: sp.Interval(0, HALF)})
    return proved, rumour(over={L: sp.Interval(HALF, 1)})


DERIVED = {
    "assume": rumour,
    "substitute": lambda: dp.substitute(rumour(Lh > t, over={t: UNIT}), {t: HALF}),
    "weaken": lambda: dp.weaken(rumour(), probability=1),
    "linear": lambda: dp.linear([(2, rumour())], event=Lh > L),
    "union": lambda: dp.union(theorems.hoeffding, rumour()),
    "average": lambda: dp.average(rumour()),
    "among": lambda: dp.union(dp.average(rumour()), among=2),
    "p_value": lambda: dp.p_value(rumour(Lh <= q, q, {q: UNIT}), HALF),
    "limit": lambda: dp.limit(rumour(probability=t, over={t: POSITIVE}), t),
    "cases": lambda: dp.cases(L, *halves()),
    "transfer": lambda: dp.transfer(rumour(), 0),
    "transfer by": lambda: dp.transfer(
        dp.linear([], event=Lh > 1, constant=HALF), 0, by=general_theorem()
    ),
}


@cache
def derived(name):
    return DERIVED[name]()


@pytest.mark.parametrize("name", DERIVED)
def test_it_is_listed_and_shown_after_every_rule_and_in_every_copy(name):
    old = derived(name)
    copies = Theorem.from_json(old.to_json()), pickle.loads(pickle.dumps(old)), copy.deepcopy(old)
    for each in old, *copies:
        assert each.trusts == (SOURCE,)
        assert SOURCE in repr(each) and "nothing is cited" not in repr(each)


def test_the_kernels_own_pickle_keeps_it_too():
    assert Theorem(pickle.loads(pickle.dumps(derived("average")._fact))).trusts == (SOURCE,)


def test_every_rule_that_takes_a_theorem_about_a_mean_is_tried():
    tried = {derived(name)._fact.argument.rule for name in DERIVED}
    others = {rule for kind, rule in RULES if kind is Mean} - tried
    assert others == {"row_by_row", "coin_flips", "suppose"}


def test_each_source_is_listed_once_in_the_order_of_use():
    first, second = rumour(), rumour(Lh < L, source="another")
    assert dp.union(first, second, first).trusts == (SOURCE, "another")


def test_two_results_from_one_source_are_both_shown():
    both = dp.union(rumour(), rumour(Lh < L, 1 / n))
    assert both.trusts == (SOURCE,) and repr(both).count(f"assumes: {SOURCE}") == 2


def test_the_variance_bound_is_an_assumption():
    cited = dp.maurer_pontil(1, {n: sp.Interval(2, sp.oo)})
    assert dp.average(cited).trusts == ("Maurer and Pontil's bound on the variance",)


@pytest.mark.parametrize("rule", sorted({rule for _, rule in RULES} - {"assume"}))
def test_a_saved_assumption_cannot_be_passed_off_as_proved(rule):
    assert '"assume"' in (text := derived("average").to_json())
    with pytest.raises(NotProved):
        Theorem.from_json(text.replace('"assume"', f'"{rule}"'))


def test_only_a_mean_can_be_assumed():
    """A Proof has no `trusts`, in which an assumed inequality could be listed."""
    for stated in claim("1 < 0").statement, Privacy(there, sp.S.Zero, ()):
        assert false_goals(Argument(stated, "assume", (), (SOURCE,))) == {"kind"}
