"""A shipped theorem is checked when it is first used, so no state of its file makes a false one."""

import importlib.util
import json
from types import SimpleNamespace

import pytest
from sympy import S

from dpgen.proof import NotProved, _checker, _saving, assume, kernel, theorems
from dpgen.proof._saving import Rows


@pytest.fixture
def checked(monkeypatch):
    """The facts that the kernel makes from a file, from now on."""
    facts = []

    def check(*arguments):
        facts.append(kernel.check(*arguments))
        return facts[-1]

    monkeypatch.setattr(_saving, "kernel", SimpleNamespace(**vars(kernel) | {"check": check}))
    monkeypatch.setattr(_checker, "on_region", lambda *arguments: pytest.fail("it searched"))
    return facts


@pytest.fixture
def saved():
    return json.loads(theorems._PATH.read_bytes())


@pytest.fixture
def reading(tmp_path):
    """A new copy of the module, whose file holds the given text or data."""

    def module(content):
        spec = importlib.util.find_spec(theorems.__name__)
        spec.loader.exec_module(fresh := importlib.util.module_from_spec(spec))
        fresh._PATH = tmp_path / "theorems.json"
        fresh._PATH.write_text(content if isinstance(content, str) else json.dumps(content))
        return fresh

    return module


def ancestors(*theorems):
    waiting, found = [theorem._fact for theorem in theorems], set()
    while waiting:
        if (fact := waiting.pop()) not in found:
            found.add(fact)
            waiting += [earlier for earlier, _ in fact.argument.premises]
    return found


def last_step(saved, name):
    """The rows of a theorem's fact, its argument and its statement."""
    rows = saved["rows"]
    fact = rows[saved["places"][name]]
    return fact, rows[fact[1]], rows[rows[fact[1]][1]]


def place_of(saved, value):
    rows, loader = saved["rows"], _saving.Loader(saved["rows"])
    leaves = [place for place, row in enumerate(rows) if row[0] in ("number", "plain")]
    return next(p for p in leaves if type(v := loader.value(p)) is type(value) and v == value)


def test_a_theorem_is_checked_when_it_is_first_used_and_not_again(reading, saved, checked):
    fresh = reading(saved)
    assert "hoeffding" in dir(fresh) and checked == []
    first = fresh.hoeffding
    assert checked[-1] is first._fact
    checked.clear()
    assert fresh.hoeffding is first and checked == []


@pytest.mark.parametrize("names", ["lemma_1", "cdp", "binomial", "hoeffding lemma_2 theorem_1"])
def test_only_the_steps_that_are_needed_are_checked_and_each_once(names, reading, saved, checked):
    fresh = reading(saved)
    needed = ancestors(*[getattr(fresh, name) for name in names.split()])
    assert set(checked) == needed and len(checked) == len(needed)
    assert len(needed) < sum(row[0] == "Fact" for row in saved["rows"]) / 3


def test_every_theorem_loads_with_no_search_and_assumes_nothing(reading, saved, checked):
    fresh = reading(saved)
    trusts = {name: getattr(fresh, name).trusts for name in dir(fresh)}
    assert trusts == dict.fromkeys(saved["places"], ())
    assert len(checked) == sum(row[0] == "Fact" for row in saved["rows"])


def a_smaller_bound(saved):
    last_step(saved, "hoeffding")[2][3] = place_of(saved, S.Zero)


def no_premises(saved):
    last_step(saved, "hoeffding")[1][3] = saved["rows"].index(["tuple"])


def blank_witnesses(saved):
    fact = last_step(saved, "hoeffding")[0]
    fact[2] = [None] * len(fact[2])


def no_witnesses(saved):
    last_step(saved, "hoeffding")[0][2] = []


def another_constant_in_an_early_step(saved):
    saved["rows"][place_of(saved, S.One / 8)][2] = hex(9)


@pytest.mark.parametrize(
    "damage",
    [
        a_smaller_bound,
        no_premises,
        blank_witnesses,
        no_witnesses,
        another_constant_in_an_early_step,
    ],
)
def test_damage_stops_the_theorems_that_rest_on_it_and_no_others(damage, reading, saved):
    damage(saved)
    fresh = reading(saved)
    # To have been refused once must not leave a theorem half made.
    for name in "hoeffding", "lemma_2", "hoeffding":
        with pytest.raises(NotProved):
            getattr(fresh, name)
    assert repr(fresh.cdp) == repr(theorems.cdp)


def test_a_learners_epsilon_cannot_be_raised_in_the_file(reading, saved):
    last_step(saved, "lemma_2")[2][4] = place_of(saved, S.One)
    with pytest.raises(NotProved):
        _ = reading(saved).lemma_2


def test_a_name_for_a_statement_with_no_proof_is_refused(reading, saved):
    saved["places"]["hoeffding"] = last_step(saved, "hoeffding")[1][1]
    with pytest.raises(NotProved):
        _ = reading(saved).hoeffding


def test_a_file_that_is_cut_short_gives_no_theorem(reading, saved):
    with pytest.raises(ValueError):
        _ = reading(json.dumps(saved)[:-9]).lemma_1


def test_an_unknown_name_is_answered_with_the_known_ones(reading, saved, checked):
    with pytest.raises(AttributeError, match="no theorem 'lemma_3'; choose from .*lemma_2"):
        _ = reading(saved).lemma_3
    assert checked == []


def test_a_stored_theorem_may_assume_nothing(reading, saved):
    table = Rows(assume(theorems.hoeffding.event, 0, theorems.hoeffding.over, source="so")._fact)
    with pytest.raises(NotProved, match="damaged"):
        _ = reading({"places": {"hoeffding": len(table.rows) - 1}, "rows": table.rows}).hoeffding
