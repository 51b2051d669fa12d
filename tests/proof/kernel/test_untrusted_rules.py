"""However the code that proposes a statement is damaged, what comes out as checked is true."""

import sys
from contextlib import suppress
from functools import cache

import pytest
import sympy as sp
from claims import is_refuted, x
from enumeration import refutation
from faults import faults_in
from sabotage import (
    call_the_unproved_evident,
    disable_the_kernel,
    result_of,
    sabotaged,
    watch_the_kernel,
)

from dpgen import proof as dp
from dpgen.proof.kernel import work
from dpgen.proof.risk import L, Lh, Lh_there, here, loss, n, one_row, r, there

pytestmark = pytest.mark.native
# Whatever the remaining module makes is assumed, and so need not be true.
RULES = ["concluding", "learners", "means", "restating", "rows"]
t, q = sp.symbols("t q")
UNIT, POSITIVE = sp.Interval(0, 1), sp.Interval.open(0, sp.oo)


@cache
def requests():
    """Calls of `chain`, and of every rule. Some ask for what is true, and some do not."""
    line = dp.prove(sp.exp(loss) <= 1 + 2 * loss, {loss: UNIT})
    tail = dp.chernoff_method(line, Lh >= q, {q: UNIT})
    free = dp.chernoff_method(line, Lh >= q, {q: sp.Reals})
    shifted = dp.substitute(free, {q: 2 * L + 2 * t**2}, {t: POSITIVE})
    fixed = dp.weaken(shifted, probability=sp.exp(-2 * n * t**2))
    spans = {t: POSITIVE, there: sp.Interval(0, sp.oo), here: sp.Interval(0, sp.exp(t) * there)}
    densities = dp.prove(here <= sp.exp(t) * there, spans)
    small = dp.weaken(tail, probability=2**n, over={L: sp.Interval(0, sp.S.Half)})
    below = dp.prove(x**2 <= x, {x: UNIT})
    rumour = dp.chain(x, dp.cited("<=", x**2, "a rumour"), over={x: UNIT})

    def using(lemma, start, right, over=UNIT, relation="<="):
        return lambda: dp.chain(start, dp.applied(relation, right, lemma), over={x: over})

    lines = [
        using(below, 2 * x**2, 2 * x),
        using(below, -(x**2), -x),
        using(below, x**2, x, relation="<"),
        using(below, x**2, x, sp.Interval(0, 2)),
        using(rumour, 2 * x, 2 * x**2),
        lambda: dp.chain(x, dp.checked("<=", 1), dp.checked("<=", x), over={x: UNIT}),
    ]
    theorem_1, lemma_1 = dp.theorems.theorem_1, dp.theorems.lemma_1
    square = dp.prove(loss**2 <= loss, {loss: UNIT})
    errors = dp.prove(sp.Le(loss, loss, evaluate=False), {loss: UNIT})
    coins = dp.coin_flips(errors, Lh <= q, {q: UNIT})
    doubled = dp.prove(r**4 <= 8 * r, one_row(sp.log(2)))
    moment = dp.row_by_row(line)
    nearly = dp.linear([], event=Lh > 1, constant=t, over={t: POSITIVE})
    near = {n: sp.Interval(1, sp.oo), Lh: UNIT, Lh_there: sp.Interval(Lh - 1 / n, Lh + 1 / n)}
    weights = dp.prove(sp.exp(-Lh_there) <= sp.exp(1 / n) * sp.exp(-Lh), near)
    rules = [
        lambda: dp.chernoff_method(line, Lh >= q, {q: UNIT}),
        lambda: dp.chernoff_method(line, Lh <= q, {q: UNIT}),
        lambda: dp.row_by_row(square),
        lambda: dp.coin_flips(errors, Lh >= q, {q: UNIT}),
        lambda: dp.row_by_row(doubled, epsilon=sp.log(4)),
        lambda: dp.weaken(fixed, probability=0),
        lambda: dp.substitute(tail, {q: sp.S.Half}),
        lambda: dp.substitute(fixed, {t: Lh}),
        lambda: dp.substitute(below, {x: 2 * x}, {x: UNIT}),
        lambda: dp.weaken(fixed, event=Lh >= L),
        lambda: dp.weaken(fixed, epsilon=5),
        lambda: dp.cases(L, small),
        lambda: dp.cases(L, fixed, fixed),
        lambda: dp.limit(nearly, t),
        lambda: dp.linear([(sp.exp(-n), moment)], event=Lh >= 1),
        lambda: dp.linear([(sp.exp(-n), moment)], event=Lh >= 0),
        lambda: dp.union(tail, fixed),
        lambda: dp.union(fixed, among=2),
        lambda: dp.p_value(coins, sp.S.Half),
        lambda: dp.suppose(t, {t: UNIT}),
        lambda: dp.transfer(fixed, t, by=theorem_1),
        lambda: dp.transfer(fixed, 50 * t),
        lambda: dp.summed(densities),
        lambda: dp.normalized(weights, 2 / n, by=lemma_1),
        lambda: dp.normalized(weights, 1 / (2 * n)),
    ]
    return lines, rules


@cache
def reached_by(call):
    """The functions that a call runs, each with its file."""
    found = set()
    sys.setprofile(lambda frame, *_: found.add((frame.f_code.co_filename, frame.f_code.co_name)))
    try:
        with suppress(dp.NotProved):
            call()
    finally:
        sys.setprofile(None)
    return found


def calls_for(fault):
    lines, rules = requests()
    if not fault.module.startswith("dpgen.proof._rules"):
        return lines
    place = sys.modules[fault.module].__file__, fault.function
    return [call for call in rules if place in reached_by(call)][:6]


@cache
def faults(module):
    found = [f for f in faults_in(f"dpgen.proof.{module}", with_numbers=True) if f.function]
    if module == "_proof":
        found = [fault for fault in found if fault.function in ("chain", "_proved")]
    return found


def results(fault, with_kernel):
    calls = calls_for(fault)
    with sabotaged() as patch:
        fault.put_in(patch)
        patch.setattr(work, "ALLOWANCE", 100_000)
        call_the_unproved_evident(patch)
        if not with_kernel:
            disable_the_kernel(patch)
        refusals = watch_the_kernel(patch)
        return [result_of(call) for call in calls], refusals


def false_among(made):
    """Faults often leave a result as it was, so each distinct one is judged once."""
    distinct = {repr(each): each for each in made if each is not None}
    return [text for text, each in distinct.items() if is_false(each)]


def is_false(made):
    if isinstance(made, dp.Theorem):
        return refutation(made) is not None
    lefts = [made.start, *(line.right for line in made.lines)]
    return any(
        line.status == "checked" and is_refuted(as_claim(left, line), dict(made.over))
        for left, line in zip(lefts, made.lines, strict=False)
    )


def as_claim(left, line):
    sides = (line.right, left) if "<" in line.relation else (left, line.right)
    relation = {"<": ">", "<=": ">=", "=": "=="}.get(line.relation, line.relation)
    return sp.Rel(*sides, relation, evaluate=False)


@pytest.mark.parametrize(
    "module, function",
    [
        ("_rules.restating", "weaken"),
        ("_proof", None),
        *[pytest.param(f"_rules.{name}", None, marks=pytest.mark.slow) for name in RULES],
        pytest.param("_lemmas", None, marks=pytest.mark.slow),
    ],
)
def test_no_fault_gives_a_false_result_unless_the_kernel_is_disabled(module, function):
    chosen = [fault for fault in faults(module) if function in (None, fault.function)]
    outcomes = [(fault, *results(fault, with_kernel=True)) for fault in chosen]
    assert false_among(each for _, made, _ in outcomes for each in made) == []
    stopped = [fault for fault, _, refusals in outcomes if refusals]
    assert any(false_among(results(fault, with_kernel=False)[0]) for fault in stopped)


@pytest.mark.slow
@pytest.mark.parametrize("module", RULES)
def test_some_call_reaches_every_function_of_the_rules(module):
    assert {fault.function for fault in faults(f"_rules.{module}") if not calls_for(fault)} == set()
