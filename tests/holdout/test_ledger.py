"""A ledger keeps one budget through restarts, rivals and crashes, and is never silently reset."""

import datetime
import decimal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd
import pytest
from holdouts import (
    HOLDOUT,
    TRAIN,
    guess_and_check,
    honest,
    on_holdout,
    overfitted,
    thresholdout,
)

from dpgen import BudgetExhausted, Thresholdout
from dpgen.holdout._custody import ledger as _ledger
from dpgen.holdout._custody.data import DataSet
from dpgen.holdout._custody.fingerprint import Fingerprint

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
    "newer version": lambda path: edit(path, "PRAGMA user_version = 3"),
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


@pytest.mark.native
def test_opening_the_ledger_during_a_query_lets_no_rival_in(path):
    code = """
import dpgen.holdout._custody.ledger
dpgen.holdout._custody.ledger._PATIENCE = 0.2
try:
    print(thresholdout(ledger=ledger).query(overfitted))
except TimeoutError:
    print("kept waiting")
"""
    said = []

    def backs_up(x):
        path.read_bytes()
        said.append(start(path, code).communicate()[0])
        return x < 0.5

    answer = thresholdout(ledger=path).query(on_holdout(backs_up))
    assert said == ["kept waiting\n"] and thresholdout(ledger=path).history == (answer,)


@both
@pytest.mark.parametrize("rival_asks", [False, True])
def test_if_the_lock_fails_no_released_answer_is_missing(make, rival_asks, path, monkeypatch):
    monkeypatch.setattr(_ledger._LockFile, "acquire", lambda self: True)
    mechanism, rival, released = make(ledger=path), make(ledger=path), []

    def overtaken(x):
        assert rival.spent == 1
        released.extend([rival.query(overfitted)] if rival_asks else [])
        return 0 * x

    if rival_asks:
        with pytest.raises(RuntimeError, match="answer is withheld"):
            mechanism.query(on_holdout(overtaken))
    else:
        released.append(mechanism.query(on_holdout(overtaken)))
    for view in mechanism, rival, make(ledger=path):
        assert view.history == tuple(released) and view.spent == 2 * rival_asks


@pytest.mark.native
def test_a_viewer_in_wal_mode_does_no_harm(path):
    first = thresholdout(ledger=path).query(overfitted)
    with closing(sqlite3.connect(path)) as viewer:
        assert viewer.execute("PRAGMA journal_mode = WAL").fetchall() == [("wal",)]
        viewer.execute("BEGIN")
        viewer.execute("SELECT * FROM queries").fetchall()
        second = thresholdout(ledger=path).query(overfitted)
    assert thresholdout(ledger=path).history == (first, second)


@pytest.mark.native
def test_a_network_path_is_not_taken_for_a_host(path):
    share, drive = PureWindowsPath(r"\\server\a b\x"), PureWindowsPath(r"C:\x")
    assert _ledger.address(share) == "file:////server/a%20b/x?mode=rw"
    assert _ledger.address(drive) == "file:///C:/x?mode=rw"
    # Read as a UNC path, this one has "tmp" or the like for its server.
    thresholdout(ledger=path).query(honest)
    address = _ledger.address(PureWindowsPath(f"/{path}"))
    with closing(sqlite3.connect(address, uri=True)) as database:
        assert database.execute("SELECT outcome FROM queries").fetchall() == [("free",)]


def test_numbers_that_differ_in_their_last_bits_are_the_same_holdout(path):
    rng = np.random.default_rng(0)
    for number, scale in enumerate([1e-4, 1, 1e9] * 10):
        values = scale * rng.standard_normal((3000, 2))
        settings = {"train": -values[:9], "ledger": path.with_name(str(number))}
        thresholdout(holdout=values, **settings)
        # As pandas 2 reads a CSV: a bit or two off, and blind beyond the sixteenth decimal place.
        reread = values * (1 + 2e-16 * rng.integers(-2, 3, values.shape))
        reread -= 1e-16 * rng.random(values.shape)
        assert thresholdout(holdout=reread, **settings).queries == 0
        for other in values[::-1], values[:, ::-1], np.vstack([values[:-1], values[-1] * 1.001]):
            with pytest.raises(ValueError, match="another holdout"):
                thresholdout(holdout=other, **settings)


@pytest.mark.native
@pytest.mark.parametrize(
    "column",
    [
        lambda k: pd.cut(k, 3),
        lambda k: [pd.Period("2020-01", "M") + int(j) for j in k],
        lambda k: [decimal.Decimal(int(j)) / 10 for j in k],
        lambda k: [datetime.time(j) for j in k],
        lambda k: [{"a", int(j)} for j in k],
        lambda k: [None if j == 0 else "a" for j in k],
        lambda k: np.where(k == 0, np.inf, 0),
    ],
    ids=["cut", "Period", "Decimal", "time", "set", "missing", "infinite"],
)
def test_a_ledger_recognizes_a_column_of_any_usual_kind(column, path):
    train, holdout, other = (
        pd.DataFrame({"c": column(np.array(k))}) for k in [[0, 9], [0, 5, 9], [5, 0, 9]]
    )
    thresholdout(train, holdout, ledger=path).query(lambda d: np.zeros(len(d)))
    assert thresholdout(train, holdout.copy(), ledger=path).queries == 1
    with pytest.raises(ValueError, match="another holdout"):
        thresholdout(train, other, ledger=path)


def test_a_column_that_no_later_run_could_recognize_is_named(path):
    train, holdout = (np.array([[0, object()]] * rows) for rows in [2, 3])
    with pytest.raises(TypeError, match="with a ledger, column 1 of holdout must hold"):
        thresholdout(train, holdout, ledger=path)
    assert not path.exists()


def test_a_ledger_with_other_parameters_says_which(path):
    holdout = Fingerprint(DataSet("holdout", HOLDOUT))
    _ledger.Ledger(path, Thresholdout.__name__, {"unheard_of": 1}, holdout, b"")
    with pytest.raises(ValueError, match="unheard_of must be 1, as in ledger .* got None"):
        thresholdout(ledger=path)


@pytest.mark.native
def test_a_full_disk_names_the_ledger_and_leaves_nothing(path):
    code = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
try:
    thresholdout(ledger=ledger)
except OSError as error:
    print(error)
"""
    assert start(path, code).communicate()[0].startswith(f"cannot create ledger {str(path)!r}")
    assert list(path.parent.iterdir()) == []


def test_a_read_only_folder_names_the_ledger(path, monkeypatch):
    def refuse(*_, **__):  # Permissions would not stop root.
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(OSError, match="cannot create ledger .*my holdout.*Permission denied"):
        thresholdout(ledger=path)


@pytest.mark.native
@pytest.mark.parametrize("link", ["", "link(*paths), "], ids=["before linking", "after linking"])
def test_what_a_kill_leaves_of_a_new_ledger_is_cleared_when_it_is_next_opened(link, path):
    code = f"""
import os
os.link = lambda *paths, link=os.link: ({link}os._exit(9))
thresholdout(ledger=ledger)
"""
    with start(path, code) as process:
        assert process.wait() == 9
    assert not any(left.is_dir() for left in path.parent.iterdir())
    assert not thresholdout(ledger=path).query(honest).spent
    assert list(path.parent.iterdir()) == [path]


def test_a_ledger_needs_no_hard_links(path, monkeypatch):
    monkeypatch.delattr("os.link", raising=False)
    answer = thresholdout(ledger=path).query(overfitted)
    assert thresholdout(ledger=path).history == (answer,) and list(path.parent.iterdir()) == [path]
