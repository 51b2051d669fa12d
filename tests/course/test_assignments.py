"""The hidden tests tell right from plausibly wrong. Cells run here directly, without a kernel."""

import warnings

import numpy as np
import pytest
from mistakes import MISTAKES, PATHS, cost, points, source, with_mistakes
from nbgrader.utils import is_grade, is_solution

from tools.course import SEED_VARIABLE, hidden


def failed(notebook, count=lambda check: check):
    variables, names = {"__name__": "student"}, set()
    for cell in notebook.cells:
        if cell.cell_type == "code" and not cell.id.endswith("-experiment"):
            try:
                with warnings.catch_warnings(action="ignore"):
                    exec(cell.source, variables)
            except Exception:
                names.add(cell.id)
            if cell.id.endswith("-setup"):
                variables["plausible"] = count(variables["plausible"])
    return names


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


def test_right_answers_pass_and_seldom_fail_by_chance(monkeypatch):
    chances = []

    def count(check):
        return lambda *arguments: chances.append(hidden.FALSE_FAILURE) or check(*arguments)

    for check in ["frequency", "distribution"]:
        monkeypatch.setattr(hidden, check, count(getattr(hidden, check)))
    assert [failed(source(name), count) for name in PATHS] == [set()] * 5
    assert len(chances) > 30 and sum(chances) <= 1e-7


@pytest.mark.parametrize("name, mistake", [(n, m) for n in PATHS for m in MISTAKES[n]])
def test_a_mistake_costs_just_the_questions_that_it_touches(name, mistake):
    assert failed(with_mistakes(name, mistake)) == cost(name, mistake)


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
