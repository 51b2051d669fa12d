"""The tests tell right from plausibly wrong. Cells run here directly, without a kernel."""

import ast
import builtins
import copy
import math
import re
from functools import cache

import numpy as np
import pytest
import sympy
from coursework import EARLIER, PATHS, answer_to, blank, cost, points, source, with_mistakes
from kernelless import failed, secret, visible
from mistakes import MISTAKES, START, Mistake
from nbgrader.utils import is_grade, is_solution

from tools.course import SEED_VARIABLE, TEMPLATE, hidden, names
from tools.course.edition import Edition
from tools.course.run.script import STAND_IN

pytestmark = pytest.mark.usefixtures("seeded")
GUESS = "That is what you get if "


def every_mistake(quick):
    """All but the first `quick` of each assignment are marked slow."""
    return [
        pytest.param(name, mistake, id=f"{name[:2]}-{n}", marks=[pytest.mark.slow] * (n >= quick))
        for name in PATHS
        for n, mistake in enumerate(MISTAKES[name])
    ]


@cache
def self_checks(name, mistake):
    return failed(with_mistakes(name, mistake), name, only=cost(name, mistake), part=visible)


@pytest.mark.parametrize("name", PATHS)
def test_the_points_add_up_as_stated(name):
    written = [cell for cell in source(name).cells if is_grade(cell) and is_solution(cell)]
    assert sum(points(name).values()) == 100 and sum(points(name)[c.id] for c in written) == 20
    assert all("**Rubric.**" in cell.source for cell in written)
    sections = []
    for cell in source(name).cells:
        if "\n## " in f"\n{cell.source}" and cell.cell_type == "markdown":
            sections.append(int(cell.source.split(" points)")[0].rpartition("(")[2]))
        elif sections:
            sections[-1] -= points(name).get(cell.id, 0)
    assert set(sections) == {0}


@pytest.mark.parametrize("name", PATHS)
def test_the_first_cell_says_how_the_points_are_shared(name):
    shares, kind = dict.fromkeys(["code", "derivations", "written answers"], 0), "code"
    for cell in source(name).cells:
        kind = "derivations" if cell.id.endswith("-checker") else kind
        shares["written answers" if is_solution(cell) else kind] += points(name).get(cell.id, 0)
    stated = ", ".join(f"{kind} {share}" for kind, share in shares.items())
    assert f"**Points.** 100: {stated}." in source(name).cells[0].source


def test_every_assignment_has_the_same_tools():
    setups = {c.source for name in PATHS for c in source(name).cells if c.id.endswith("-setup")}
    assert setups == {Edition(TEMPLATE).source.cells[2].source}


@pytest.mark.slow
def test_right_answers_pass_and_seldom_fail_by_chance(monkeypatch):
    chances = []

    def count(check):
        return lambda *arguments: chances.append(hidden.FALSE_FAILURE) or check(*arguments)

    for check in ["frequency", "distribution"]:
        monkeypatch.setattr(hidden, check, count(getattr(hidden, check)))
    monkeypatch.setattr(hidden, "count", count, raising=False)
    counted = "\nexpect_share = _hidden.count(expect_share)"
    assert not any(failed(source(name), name, after_setup=counted) for name in PATHS)
    assert len(chances) > 40 and sum(chances) <= 1e-7


@pytest.mark.slow
@pytest.mark.parametrize("name, edition", EARLIER)
def test_the_earlier_editions_still_pass(name, edition):
    assert failed(source(name, edition), name, edition=edition) == {}


@pytest.mark.parametrize("name, mistake", every_mistake(quick=3))
def test_the_self_checks_catch_a_mistake_and_name_only_its_own_cause(name, mistake):
    hints = self_checks(name, mistake)
    assert hints.keys() == cost(name, mistake)
    assert not any(re.search(r"\d\.[.,)\]]|(?<!\.)\.\.(?!\.)", hint) for hint in hints.values())
    first = hints[f"{name[:2]}-{mistake.costs.split()[0]}"]
    assert mistake.guess in first.partition(GUESS)[2] if mistake.guess else GUESS not in first


@pytest.mark.parametrize("name", PATHS)
def test_every_cause_that_a_hint_can_name_is_tried(name):
    tests = [c for c in source(name).cells if is_grade(c) and c.cell_type == "code"]
    causes = {
        key.value
        for cell in tests
        for node in ast.walk(ast.parse(visible(cell.source)))
        if isinstance(node, ast.Dict) and not cell.id.endswith("-setup")
        for key in node.keys
        if isinstance(key, ast.Constant)
    }
    given = "\n".join(hint for m in MISTAKES[name] for hint in self_checks(name, m).values())
    assert causes and {cause for cause in causes if f"{GUESS}{cause}." not in given} == set()


@pytest.mark.parametrize("name", PATHS)
def test_every_question_has_a_mistake_that_its_self_check_catches(name):
    tests = {c.id for c in source(name).cells if is_grade(c) and not is_solution(c)}
    assert cost(name, *MISTAKES[name]) == tests - {f"{name[:2]}-setup"}


@pytest.mark.parametrize("name, mistake", every_mistake(quick=1))
def test_a_mistake_costs_just_the_questions_that_it_touches(name, mistake):
    tests = [cell.id for cell in source(name).cells]
    answer = answer_to(source(name), mistake.costs.split()[0])
    # Nothing is built on a derivation, and no derivation on code.
    end = tests.index(f"{name[:2]}-checker") if STAND_IN in answer.metadata.get("tags", []) else 0
    only = {*tests[tests.index(answer.id) : end], *cost(name, mistake)}
    assert failed(with_mistakes(name, mistake), name, only=only).keys() == cost(name, mistake)


@pytest.mark.parametrize(
    "name, slip, later",
    [
        ("a3_chernoff_bennett", Mistake("chernoff-at", "6 * risk", "4 * risk"), "a3-afford"),
        ("a2_lemma_2", Mistake("lemma-level", "3 / beta", "2 / beta"), "a2-season"),
    ],
)
def test_one_slip_costs_once_and_twice_without_stand_ins(name, slip, later, monkeypatch):
    notebook, only = with_mistakes(name, slip), cost(name, slip) | {later}
    assert failed(notebook, name, only=only).keys() == cost(name, slip)
    monkeypatch.setattr("tools.course.run.script.STAND_IN", "no such tag")
    assert failed(notebook, name, only=only).keys() == only


def test_an_answer_that_makes_up_for_an_earlier_slip_keeps_its_points():
    name, half = "a6_noisy_descent", Mistake("mu", "2 * np.sqrt", "np.sqrt")
    notebook = with_mistakes(name, half, Mistake("certificate", "run_mu(", "2 * run_mu("))
    assert failed(notebook, name, only={"a6-mu", "a6-certificate"}).keys() == {"a6-mu"}


def test_a_second_mistake_is_not_hidden_by_a_stand_in_and_gets_its_own_hint():
    name = "a2_lemma_2"
    empty = Mistake("lemma lemma-level", START, "raise NotImplementedError")
    second = Mistake("season", "beta / len(epsilons)", "beta")
    hints = failed(with_mistakes(name, empty, second), name, only=cost(name, empty, second))
    assert "every round gets the whole of beta" in hints["a2-season"]


@pytest.mark.parametrize(
    "name, mistake, hint",
    [
        (
            "a1_privacy",
            Mistake("coin", START, "return (sp.exp(epsilon) - 1) / (sp.exp(epsilon) + k)"),
            "A larger r is still private, for example at",
        ),
        (
            "a3_chernoff_bennett",
            Mistake("linear", "4 +", "5 +"),
            "A smaller c works too, for example at",
        ),
        ("a1_privacy", Mistake("unbiased", START, "return observed"), "not the true share"),
        ("a1_privacy", Mistake("variance", "- 1) ** 2", "+ 1) ** 2"), "not the variance"),
        ("a1_privacy", Mistake("sampling", START, "return epsilon"), "A smaller level"),
        ("a1_privacy", Mistake("thrice", START, "return 1"), "A smaller delta is enough"),
        ("a1_privacy", Mistake("thrice", "3 * odds", "0"), "needs a larger delta"),
        ("a2_lemma_2", Mistake("upset", "(2 + g)", "2"), "not the probability"),
        ("a2_lemma_2", Mistake("room", "return sp", "return 1 + sp"), "A smaller c is enough"),
        ("a3_chernoff_bennett", Mistake("hardest", START, "return 0, L"), "variance is not V"),
        ("a3_chernoff_bennett", Mistake("straight", ", 2 /", ", 3 /"), "a smaller a or c"),
        ("a3_chernoff_bennett", Mistake("level", START, "return 0.1"), "gave 0.1, and should give"),
        (
            "a2_lemma_2",
            Mistake(
                "lemma",
                START,
                "import dpgen.bounds as b; b.effective_epsilon(0.1, n=n, confidence=0.9)",
            ),
            "the answer calls dpgen",
        ),
    ],
)
def test_a_hidden_test_reports_what_it_saw(name, mistake, hint):
    only = cost(name, mistake)
    (message,) = failed(with_mistakes(name, mistake), name, only=only, part=secret).values()
    assert hint in message and "it is false" not in message


@pytest.mark.parametrize(
    "name, other",
    [
        (
            "a1_privacy",
            Mistake("variance", START, "return 1 / (4 * n * sp.sinh(epsilon / 2) ** 2)"),
        ),
        (
            "a1_privacy",
            Mistake("sampling", START, "return epsilon + sp.log(q + (1 - q) * sp.exp(-epsilon))"),
        ),
        (
            "a2_lemma_2",
            Mistake("room", START, "return sp.sqrt(sp.log(1 / (1 - sp.exp(-2 * a**2))) / 2)"),
        ),
        (
            "a3_chernoff_bennett",
            Mistake("straight", "/ (1 - sp.exp(-rate))", "* sp.exp(rate) / (sp.exp(rate) - 1)"),
        ),
        ("a3_chernoff_bennett", Mistake("rate", "d / (V + d / 3)", "3 * d / (3 * V + d)")),
        (
            "a6_noisy_descent",
            Mistake("rate", START, "return R * n * mu / sp.sqrt(T * n**2 * mu**2 + 4 * d * T**2)"),
        ),
        (
            "a6_noisy_descent",
            Mistake("stages", START, "return sp.sqrt(4 * T / (mu**2 - r**2 * mu**2))"),
        ),
    ],
)
def test_other_right_answers_pass(name, other):
    assert failed(with_mistakes(name, other), name, only=cost(name, other)) == {}


def _rebinding_all_that_the_tests_read(name):
    """Right answers that keep their names to themselves, and then spoil every other name."""
    code = [cell for cell in source(name).cells if cell.cell_type == "code"]
    answers = "\n".join(cell.source for cell in code if is_solution(cell))
    tests = "\n".join(cell.source for cell in code if not is_solution(cell))
    spoilt = names.read(tests) - names.defined(answers) - names.read(answers)
    notebook = copy.deepcopy(source(name))
    for cell in notebook.cells:
        if is_solution(cell) and cell.cell_type == "code":
            cell.source += f"\n{' = '.join(sorted(spoilt))} = 'spoilt'"
    return notebook


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name[1] != "1")) for name in PATHS]
)
def test_no_test_depends_on_a_name_that_a_student_can_rebind(name):
    assert failed(_rebinding_all_that_the_tests_read(name), name) == {}


def test_neither_a_stand_in_nor_a_helper_is_spoilt_by_the_others_names():
    name, only = "a1_privacy", {"a1-loss", "a1-loss-zeros", "a1-mean-centre"}
    notebook = copy.deepcopy(source(name))
    # The hidden test is called _loss too, and the self-check has an example.
    answer_to(
        notebook, "loss"
    ).source = "from numpy import *\n_loss = example = lambda: 1\nprivacy_loss = lambda *_: _loss()"
    answer_to(notebook, "mean-centre").source = """def private_mean(values, low, high, *_):
    assert _loss() == example() < privacy_loss(array([[0.6, 0.4], [0.9, 0.1]]), [(0, 1)])
    return mean(clip(values, low, high))"""
    assert failed(notebook, name, only=only).keys() == only - {"a1-mean-centre"}


@pytest.mark.parametrize("name", PATHS)
def test_no_self_check_uses_a_builtin_that_a_star_import_changes(name):
    """In the student's own notebook they do share names. Any library's abs will do."""
    changed = {*np.__all__, *sympy.__all__, *dir(math)} & set(dir(builtins)) - {"abs"}
    code = [c.source for c in blank(name).cells if c.cell_type == "code" and not is_solution(c)]
    assert {"max", "all"} <= changed and not changed & names.read("\n".join(code))


def test_the_seed_decides_the_inputs(monkeypatch):
    first, again = hidden.generator("a").random(), hidden.generator("a").random()
    monkeypatch.setenv(SEED_VARIABLE, "another")
    assert first == again != hidden.generator("a").random()


def test_the_statistical_checks_keep_to_their_level(monkeypatch):
    """At a level high enough to measure, they refuse right answers, but no more than stated."""
    monkeypatch.setattr(hidden, "_NATS", np.log(2 / 0.1))
    rng = np.random.default_rng(0)
    for check in [
        lambda: hidden.frequency(rng.random(500) < 0.2, 0.2, ""),
        lambda: hidden.distribution(rng.laplace(1, 2, 50), hidden.laplace_cdf(1, 2), ""),
    ]:
        refusals = 0
        for _ in range(3000):
            try:
                check()
            except AssertionError:
                refusals += 1
        assert 0 < refusals < 300
