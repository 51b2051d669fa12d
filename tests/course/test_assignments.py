"""The tests tell right from plausibly wrong. Cells run here directly, without a kernel."""

import ast
import re
import warnings
from functools import cache

import numpy as np
import pytest
from coursework import PATHS, answer_to, cost, points, source, with_mistakes
from mistakes import MISTAKES, START, Mistake
from nbgrader.utils import is_grade, is_solution

from tools.course import SEED_VARIABLE, hidden
from tools.course.stand_ins import TAG, StandIns

GUESS = "That is what you get if "
VISIBLE = re.compile(r"### BEGIN HIDDEN TESTS.*", re.DOTALL)


def every_mistake(quick):
    """All but the first `quick` of each assignment are marked slow."""
    return [
        pytest.param(name, mistake, id=f"{name[:2]}-{n}", marks=[pytest.mark.slow] * (n >= quick))
        for name in PATHS
        for n, mistake in enumerate(MISTAKES[name])
    ]


def failed(notebook, name, *, only=None, part=lambda code: code, count=lambda check: check):
    """The message of each failed test, with stand-ins as in the grader. `only` limits the tests."""
    variables, messages, stand_ins = {"__name__": "student"}, {}, StandIns(source(name).cells)

    def run(code):
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(code, variables)
        except Exception as error:
            messages[cell.id] = str(error)
            return type(error).__name__
        messages.pop(cell.id, None)
        return ""

    for cell in notebook.cells:
        if cell.cell_type != "code" or cell.id.endswith("-experiment"):
            continue
        if not is_grade(cell) or cell.id.endswith("-setup"):
            run(cell.source)
        elif only is None or cell.id in only:
            stand_ins.test(cell.id, lambda first, cell=cell: run(first + part(cell.source)))
        else:
            # A later test may use what this one defines.
            tree = ast.parse(VISIBLE.sub("", cell.source))
            run("\n".join(ast.unparse(n) for n in tree.body if isinstance(n, ast.FunctionDef)))
        if cell.id.endswith("-setup") and "expect_share" in variables:
            variables["expect_share"] = count(variables["expect_share"])
    return messages


def visible(code):
    return VISIBLE.sub("", code)


def secret(code):
    """The hidden test, with what the visible one defines and without what it checks."""
    statements = ast.parse(visible(code)).body
    kept = [ast.unparse(s) for s in statements if not isinstance(s, ast.Expr | ast.Assert)]
    return "\n".join([*kept, VISIBLE.search(code)[0]])


@cache
def self_checks(name, mistake):
    return failed(with_mistakes(name, mistake), name, only=cost(name, mistake), part=visible)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setenv(SEED_VARIABLE, "tests")
    # The setup cells extend it.
    monkeypatch.syspath_prepend(".")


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


def test_every_assignment_has_the_same_tools():
    setups = {c.source for name in PATHS for c in source(name).cells if c.id.endswith("-setup")}
    assert len(setups) == 1


@pytest.mark.slow
def test_right_answers_pass_and_seldom_fail_by_chance(monkeypatch):
    chances = []

    def count(check):
        return lambda *arguments: chances.append(hidden.FALSE_FAILURE) or check(*arguments)

    for check in ["frequency", "distribution"]:
        monkeypatch.setattr(hidden, check, count(getattr(hidden, check)))
    assert [failed(source(name), name, count=count) for name in PATHS] == [{}] * 6
    assert len(chances) > 50 and sum(chances) <= 1e-7


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a2_lemma_2", "a3_chernoff_bennett"])
def test_the_earlier_editions_still_pass(name):
    assert failed(source(name, 1), name) == {}


@pytest.mark.parametrize("name, mistake", every_mistake(quick=3))
def test_the_self_checks_catch_a_mistake_and_name_only_its_own_cause(name, mistake):
    hints = self_checks(name, mistake)
    assert hints.keys() == cost(name, mistake)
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
    end = tests.index(f"{name[:2]}-checker") if TAG in answer.metadata.get("tags", []) else 0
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
    monkeypatch.setattr(StandIns, "test", lambda self, name, run: run(""))
    assert failed(notebook, name, only=only).keys() == only


def test_an_answer_that_makes_up_for_an_earlier_slip_keeps_its_points():
    name, half = "a6_noisy_descent", Mistake("mu", "2 * np.sqrt", "np.sqrt")
    notebook = with_mistakes(name, half, Mistake("certificate", "run_mu(", "2 * run_mu("))
    assert failed(notebook, name, only={"a6-mu", "a6-certificate"}).keys() == {"a6-mu"}


def test_a_second_mistake_is_not_hidden_by_a_stand_in_and_gets_its_own_hint():
    name = "a2_lemma_2"
    blank = Mistake("lemma lemma-level", START, "raise NotImplementedError")
    second = Mistake("season", "beta / len(epsilons)", "beta")
    hints = failed(with_mistakes(name, blank, second), name, only=cost(name, blank, second))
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
