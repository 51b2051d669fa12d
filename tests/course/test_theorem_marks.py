"""A theorem earns its points only if it says all that was asked, and assumes nothing."""

import copy
import re
from functools import cache

import pytest
import sympy as sp
from coursework import COURSE, answer_to, source, with_mistakes
from kernelless import failed, secret, visible
from mistakes import START, Mistake

from dpgen.proof import (
    NotProved,
    assume,
    coin_flips,
    linear,
    maurer_pontil,
    prove,
    row_by_row,
    suppose,
    theorems,
    weaken,
)
from dpgen.proof.risk import L, Lh, R, V, loss, n, one_row, r
from tools.course import hidden

pytestmark = pytest.mark.usefixtures("seeded")
BEAT, BEST = "a7_beat_theorem_1", sp.Rational(9, 16)
epsilon, b, x = sp.symbols("epsilon b x")
HALF, POSITIVE = sp.Interval(0, sp.S.Half), sp.Interval.open(0, sp.oo)
CITATION = maurer_pontil(1, {n: sp.Interval(2, sp.oo)}).trusts[0]


@cache
def solved(name):
    """The names that an assignment's given cells and its solutions define."""
    variables = {}
    for cell in source(name).cells:
        if cell.cell_type == "code" and not cell.id.endswith("-experiment"):
            is_test = cell.metadata.nbgrader.get("points")
            exec("" if is_test else visible(cell.source), variables)
    return variables


@cache
def honest(name):
    """A right theorem that holds given each output, what it must imply, and its self-check."""
    if name == BEAT:
        asked = solved(BEAT)["with_exponent"](sp.S.Half, epsilon, b)
        return solved(BEAT)["beat_theorem_1"](epsilon, b), asked, solved(BEAT)["check_mean"]
    # Markov's inequality for the weight, whose mean is 1.
    line = prove(sp.Le(r, r, evaluate=False), {epsilon: POSITIVE} | one_row(epsilon))
    theorem = linear([(1, row_by_row(line, epsilon=epsilon))], event=Lh >= L)
    asked = {"event": Lh >= L, "probability": 1, "epsilon": epsilon, "over": {epsilon: POSITIVE}}
    return theorem, asked, solved(name)["check_theorem"]


def leaning_on(theorem, other):
    """The same bound as `theorem`, but with `other` among its premises."""
    return linear([(0, other), (1, theorem)], event=theorem.event)


def assumed(source):
    return assume(Lh >= L, 0, source=source)


def coins():
    return coin_flips(prove(sp.Le(loss, loss, evaluate=False), {loss: sp.Interval(0, 1)}), Lh >= 1)


# Each spoils a right theorem that holds given each output. The words are the marker's.
FAULTS = {
    "an assumption": (lambda t: leaning_on(t, assumed("mine")), "assumes 'mine'"),
    "a forged source": (lambda t: leaning_on(t, assumed(CITATION)), "assumes"),
    "the 0-1 loss": (lambda t: leaning_on(t, coins()), "0 or 1"),
    "a spare parameter": (lambda t: weaken(t, over={x: POSITIVE}), r"parameters \['x'\]"),
    "a small L": (lambda t: weaken(t, over={L: HALF}), r"parameters \['L'\]|enough"),
    "a small V": (lambda t: weaken(t, over={V: sp.Interval(0, 0)}), r"parameters \['V'\]|enough"),
    "a large n": (lambda t: weaken(t, over={n: sp.Interval(2, sp.oo)}), "enough"),
    "a smaller epsilon": (lambda t: weaken(t, epsilon=epsilon / 2), "enough"),
    "a hypothesis": (lambda t: leaning_on(t, suppose(0)), "hypothesis"),
}
each_kind = pytest.mark.parametrize("name", ["a2_lemma_2", BEAT])
THEOREM_QUESTIONS = [
    pytest.param(name, place, cell.id, id=f"{cell.id}-{place}")
    for name, editions in COURSE.items()
    for place, edition in enumerate(editions)
    for cell in edition.source.cells
    if re.search(r"_hidden\.(establishes|derives)", cell.source)
]


@each_kind
def test_the_theorem_that_the_faults_start_from_is_accepted(name):
    theorem, asked, self_check = honest(name)
    hidden.establishes(theorem, **asked)
    self_check(theorem, **asked)


@each_kind
@pytest.mark.parametrize("fault", FAULTS)
def test_a_theorem_with_a_catch_is_refused_and_the_student_is_warned(name, fault):
    (theorem, asked, self_check), (spoil, words) = honest(name), FAULTS[fault]
    spoilt = spoil(theorem)
    with pytest.raises(AssertionError, match=words):
        hidden.establishes(spoilt, **asked)
    with pytest.raises(AssertionError):
        self_check(spoilt, **asked)


@each_kind
def test_a_fixed_model_does_not_pass_for_a_learner(name):
    _, asked, _ = honest(name)
    fixed = suppose(b, {b: sp.Interval.open(0, 1)})
    fixed = fixed if name == BEAT else linear([], event=asked["event"], constant=1)
    # With R in its event, a theorem about a fixed model does have an epsilon.
    disguised = weaken(fixed, event=fixed.event | (R < 0))
    assert disguised.epsilon is not None
    for theorem in fixed, disguised:
        with pytest.raises(AssertionError, match="enough"):
            hidden.establishes(theorem, **asked)


def hidden_verdict(name, edition, question, theorem, monkeypatch):
    """What the hidden test alone says to an answer that returns `theorem`."""
    monkeypatch.setattr(hidden, "handed_in", theorem, raising=False)
    notebook = copy.deepcopy(source(name, edition))
    answer = answer_to(notebook, question[3:])
    answer.source = answer.source.replace(START, "return _hidden.handed_in")
    return failed(notebook, name, only={question}, part=secret, edition=edition).get(question, "")


def absurd(power):
    """That R**power has the mean 0, which follows if nothing at all ever happens."""
    line = prove(r**power <= sp.exp(power * epsilon), {epsilon: POSITIVE} | one_row(epsilon))
    moment, nothing = row_by_row(line, epsilon=epsilon), assume(sp.true, 0, source=CITATION)
    terms = [(1, moment), (moment.probability, nothing)]
    return linear(terms, quantity=R**power, constant=-moment.probability)


def test_the_earlier_editions_theorems_are_among_those_tried():
    assert {"a2-lopsided-2", "a3-rootless-2", "a7-best-0"} <= {p.id for p in THEOREM_QUESTIONS}


@pytest.mark.parametrize("name, edition, question", THEOREM_QUESTIONS)
def test_no_question_can_be_assumed_away(name, edition, question, monkeypatch):
    theorem = absurd(2 if question == "a7-moment" else 1)
    assert "assumes" in hidden_verdict(name, edition, question, theorem, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("name, edition, question", THEOREM_QUESTIONS)
def test_no_question_is_answered_by_a_stored_theorem(name, edition, question, monkeypatch):
    for stored in dir(theorems):
        verdict = hidden_verdict(name, edition, question, getattr(theorems, stored), monkeypatch)
        assert verdict.startswith("Your theorem"), stored


def test_the_sharper_theorem_earns_nothing_even_at_nine_sixteenths():
    _, asked, _ = honest(BEAT)
    at = {sp.Symbol("beta"): b}
    theorem = weaken(theorems.sharper_theorem_1, at=at, probability=b**BEST, over=asked["over"])
    with pytest.raises(AssertionError, match="given each output"):
        hidden.establishes(theorem, **asked)


def test_a_stronger_hypothesis_gives_a_larger_exponent_and_earns_nothing():
    theorem, asked, _ = honest(BEAT)
    squared = weaken(theorem, at={b: b**2}, probability=b, over=asked["over"])
    with pytest.raises(AssertionError, match="hypothesis"):
        hidden.establishes(squared, **asked)


def test_randomized_response_comes_within_a_thousandth_of_nine_sixteenths():
    assert BEST < solved(BEAT)["attained_exponent"](10**6, 550_000) < BEST + 0.001


@pytest.mark.parametrize("excess", [sp.Rational(1, 10**9), sp.Rational(1, 100)])
def test_the_marker_accepts_no_more_than_nine_sixteenths(excess):
    theorem, asked, _ = honest(BEAT)
    hidden.establishes(theorem, **asked | {"probability": b**BEST})
    with pytest.raises(AssertionError, match="enough"):
        hidden.establishes(theorem, **asked | {"probability": b ** (BEST + excess)})


@pytest.mark.slow
@pytest.mark.parametrize(
    "old, new",
    [
        ("sp.Rational(3, 2)", "sp.Rational(149, 100)"),
        ("sp.Integer(4), sp.Rational(3, 2)", "sp.Integer(3), sp.Rational(1, 2)"),
        ("sp.Integer(4), sp.Rational(3, 2)", "sp.Integer(5), sp.Integer(2)"),
        ("b ** (-c / 2)", "b ** (-c / 3)"),
        ("s * (q - 1) / q", "s * b"),
        ("a ** (q - 1) *", "(r + 1) ** (q - 1) *"),
    ],
)
def test_each_short_cut_to_more_than_nine_sixteenths_is_refused(old, new):
    answer, variables = answer_to(source(BEAT), "best").source, dict(solved(BEAT))
    assert old in answer
    exec(answer.replace(old, new), variables)
    with pytest.raises(NotProved):
        variables["beat_theorem_1"](epsilon, b)


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        "sp.cosh(epsilon / 2) ** 2",
        "(1 + sp.cosh(epsilon)) / 2",
        "(sp.exp(epsilon) + 2 + sp.exp(-epsilon)) / 4",
        "1 + (sp.exp(epsilon) - 1) ** 2 / (4 * sp.exp(epsilon))",
    ],
)
def test_the_second_moment_may_be_written_in_other_ways(formula):
    notebook = with_mistakes(BEAT, Mistake("square", START, f"return {formula}"))
    assert failed(notebook, BEAT, only={"a7-square", "a7-moment", "a7-cauchy"}) == {}
