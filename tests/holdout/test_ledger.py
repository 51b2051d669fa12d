"""A ledger keeps one budget through restarts, rivals and crashes, and is never silently reset."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from holdouts import HOLDOUT, TRAIN, guess_and_check, honest, on_holdout, overfitted, thresholdout

from dpgen import BudgetExhausted

TESTS = Path(__file__).parent
QUERIES = [honest, overfitted, honest, overfitted]
both = pytest.mark.parametrize("make", [thresholdout, guess_and_check])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my holdout é?#.ledger"


def start(path, code):
    """Another Python process, in which `ledger` is the path."""
    program = f"import sys\nfrom holdouts import *\nledger = sys.argv[1]\n{code}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", program, path], cwd=TESTS, **pipes)


def edit(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@both
def test_reopening_before_every_query_changes_nothing(make, path):
    unbroken = make()
    expected = tuple(map(unbroken.query, QUERIES))
    assert tuple(make(ledger=path).query(query) for query in QUERIES) == expected
    assert make(ledger=path).history == expected and repr(make(ledger=path)) == repr(unbroken)


def test_the_same_seed_replays_no_noise(path):
    values = {thresholdout(ledger=path, rng=0).query(overfitted).value for _ in range(4)}
    assert len(values) == 4
    with pytest.raises(BudgetExhausted):
        thresholdout(ledger=path, rng=0).query(honest)


def test_a_holdout_is_known_by_its_values_and_not_its_container(path):
    thresholdout(ledger=path).query(overfitted)
    assert thresholdout(pd.Series(TRAIN), pd.Series(HOLDOUT), ledger=path).spent == 1


@pytest.mark.parametrize(
    "reopen, settings, message",
    [
        (thresholdout, {"budget": 5}, "budget must be 4, .* got 5"),
        (thresholdout, {"sigma": 0.003}, "sigma must be 0.002"),
        (thresholdout, {"confidence": 0.9}, "confidence must be 0.95"),
        (thresholdout, {"holdout": HOLDOUT[1:]}, "another holdout"),
        (thresholdout, {"holdout": HOLDOUT + 1e-12}, "another holdout"),
        (guess_and_check, {}, "belongs to a Thresholdout"),
    ],
)
def test_another_setup_is_refused_and_the_file_is_untouched(reopen, settings, message, path):
    thresholdout(ledger=path).query(overfitted)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=message):
        reopen(ledger=path, **settings)
    assert path.read_bytes() == before


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-4096]),
    "text": lambda path: path.write_text("x,y\n1,2\n" * 100),
    "last query lost": lambda path: edit(path, "DELETE FROM queries WHERE number = 4"),
    "first query lost": lambda path: edit(path, "DELETE FROM queries WHERE number = 1"),
    "hit made free": lambda path: edit(path, "UPDATE queries SET outcome = 'free'"),
    "answer garbled": lambda path: edit(path, "UPDATE queries SET value = 'x'"),
    "setup garbled": lambda path: edit(path, "UPDATE setup SET parameters = '{'"),
    "table lost": lambda path: edit(path, "DROP TABLE queries"),
    "newer version": lambda path: edit(path, "PRAGMA user_version = 2"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused_and_untouched(damage, path):
    list(map(thresholdout(ledger=path).query, QUERIES))
    DAMAGE[damage](path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="damaged"):
        thresholdout(ledger=path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_ledger_that_vanishes_does_not_come_back_empty(path):
    mechanism = thresholdout(ledger=path)
    path.unlink()
    with pytest.raises(OSError, match="cannot use ledger"):
        mechanism.query(honest)
    assert not path.exists()


def test_a_closed_mechanism_stays_closed(path):
    with pytest.raises(BudgetExhausted):
        thresholdout(ledger=path).query(on_holdout(lambda x: 1 / 0))
    assert thresholdout(ledger=path).exhausted


@pytest.mark.native
def test_two_processes_share_one_budget(path):
    code = """
import dpgen, time
print(flush=True)
input()
mechanism = thresholdout(ledger=ledger, budget=30)
try:
    while True:
        print(mechanism.query(overfitted).value)
        time.sleep(0.05)
except dpgen.BudgetExhausted:
    pass
"""
    rivals = [start(path, code) for _ in range(2)]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        print(file=rival.stdin, flush=True)
    first, second = ([float(x) for x in rival.communicate()[0].split()] for rival in rivals)
    recorded = [answer.value for answer in thresholdout(ledger=path, budget=30).history]
    assert first and second and sorted(first + second) == sorted(set(recorded))
    assert len(recorded) == 30


@pytest.mark.native
@both
def test_a_process_killed_while_it_reads_the_holdout_has_already_paid(make, path):
    code = f"""
mechanism = {make.__name__}(ledger=ledger)
mechanism.query(overfitted)
mechanism.query(on_holdout(lambda x: (print("in", file=sys.__stdout__, flush=True), input())))
"""
    with start(path, code) as process:
        assert process.stdout.readline() == "in\n"
        process.kill()
    survivor = make(ledger=path)
    assert (survivor.queries, survivor.spent, len(survivor.history)) == (2, 2, 1)
    assert not survivor.query(honest).spent
