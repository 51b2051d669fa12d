"""Within a process, no new mechanism starts afresh on rows that have answered."""

import gc
import shutil
import tracemalloc

import numpy as np
import pytest
from holdouts import guess_and_check, honest, overfitted, thresholdout
from sealed_models import Model

from dpgen import BudgetExhausted, GuessAndCheck, SealedHoldout
from dpgen.holdout._custody import accounts

pytestmark = pytest.mark.one_process
RNG = np.random.default_rng(0)
X, Y = RNG.standard_normal((1500, 120)), RNG.random(1500) < 0.5
OWN, ROWS = (X[1000:], Y[1000:]), (X[:1000], Y[:1000])
MODEL = Model(lambda X: X[:, 0] > 0)
SPENT = "must have unused rows"
MAKERS = {
    "SealedHoldout": lambda rows=ROWS, **more: SealedHoldout(rows, **more),
    "Thresholdout": lambda rows=ROWS, **more: thresholdout(OWN, rows, **more),
    "GuessAndCheck": lambda rows=ROWS, **more: GuessAndCheck(OWN, rows, tolerance=0.2, **more),
}
each = pytest.mark.parametrize("kind", MAKERS)


def used(mechanism):
    (mechanism.report if isinstance(mechanism, SealedHoldout) else mechanism.error)(MODEL)
    return mechanism


def search_that_rebuilds_its_holdout():
    def vote(weights):
        return Model(lambda X: X @ weights > 0)

    weights = np.zeros(120)
    for step in np.eye(120):
        trials = [weights, weights + step, weights - step]
        weights = trials[SealedHoldout((X.copy(), Y.copy())).best(map(vote, trials))]
    return SealedHoldout((X, Y)).report(vote(weights))


def test_a_search_that_rebuilds_its_holdout_gets_a_true_interval(monkeypatch):
    low, high = search_that_rebuilds_its_holdout()
    assert low < 0.5 < high
    monkeypatch.setattr(accounts.Account, "_carry_on", lambda self: "")
    assert search_that_rebuilds_its_holdout().high < 0.47


@each
def test_a_mechanism_built_again_carries_on_after_the_first_is_gone(kind):
    history = used(MAKERS[kind]()).history
    gc.collect()
    order = RNG.permutation(1000)
    for rows in ROWS, (X[order], Y[order]), (2 * X[:1000], Y[:1000].astype(int)):
        again = MAKERS[kind](rows)
        assert again.history == history
        history = used(again).history
    assert len(history) == 4


def test_the_same_seed_replays_no_noise_and_the_budget_runs_out():
    assert len({thresholdout(rng=0).query(overfitted).value for _ in range(4)}) == 4
    with pytest.raises(BudgetExhausted):
        thresholdout(rng=0).query(honest)


@each
def test_two_that_were_built_before_either_answered_share_one_account(kind):
    first, second = MAKERS[kind](), MAKERS[kind]()
    assert used(first).history == used(second).history[:1] and len(first.history) == 2


@each
@pytest.mark.parametrize("other", MAKERS)
def test_another_mechanism_or_other_settings_are_refused_with_the_line_to_write(kind, other):
    settings = {"confidence": 0.9} if kind == other else {}
    early = MAKERS[other](**settings)
    used(MAKERS[kind]())
    for attempt in lambda: MAKERS[other](**settings), lambda: used(early):
        with pytest.raises(ValueError, match=rf"Go on with {kind}\(\.\.\., .*confidence=0.95\)"):
            attempt()
    assert early.history == ()


@pytest.mark.parametrize("rows", [slice(1, 1000), slice(500), slice(500, None), slice(None)])
def test_some_of_the_rows_are_refused(rows):
    used(SealedHoldout(ROWS))
    with pytest.raises(ValueError, match=SPENT):
        SealedHoldout((X[rows], Y[rows]))
    assert SealedHoldout(OWN).cost == 0


@pytest.mark.parametrize(("n", "positives"), [(200, 0.5), (1000, 0.02)])
def test_new_features_do_not_hide_a_small_or_unbalanced_holdout(n, positives):
    labels = np.random.default_rng(1).random(n) < positives
    cost = used(SealedHoldout((X[:n], labels))).cost
    assert SealedHoldout((X[:n].cumsum(axis=0), labels)).cost == cost > 0


def test_a_twentieth_of_a_large_holdout_is_refused():
    rows, labels = RNG.random((40_000, 1)), RNG.random(40_000) < 0.5
    used(SealedHoldout((rows, labels)))
    with pytest.raises(ValueError, match=SPENT):
        SealedHoldout((rows[:2000], labels[:2000]))


def test_rows_that_have_told_nothing_are_not_spent():
    with pytest.raises(ZeroDivisionError):
        thresholdout().query(lambda x: 1 / 0)
    assert not guess_and_check().query(honest).spent


@each
def test_a_ledger_can_be_neither_dropped_nor_swapped_nor_wound_back(kind, tmp_path):
    make, path, backup = MAKERS[kind], tmp_path / "ledger", tmp_path / "backup"
    used(make(ledger=path))
    shutil.copy(path, backup)
    assert len(used(make(ledger=path)).history) == 2
    for other in None, tmp_path / "new":
        with pytest.raises(ValueError, match=f"Go on with {kind}.*ledger='{path}'"):
            make(ledger=other)
    shutil.copy(backup, path)
    for old in path, backup:
        assert len(make(ledger=old).history) == 1
        with pytest.raises(ValueError, match=SPENT):
            used(make(ledger=old))
    path.unlink()
    with pytest.raises(ValueError, match=SPENT):
        make(ledger=path)


def test_a_ledger_from_another_process_spends_its_rows_in_this_one(tmp_path):
    used(SealedHoldout(ROWS, ledger=tmp_path / "ledger"))
    accounts._LATEST.clear()
    accounts._MARKED[:] = bytes(len(accounts._MARKED))
    assert SealedHoldout(ROWS, ledger=tmp_path / "ledger").cost > 0
    with pytest.raises(ValueError, match=SPENT):
        SealedHoldout(ROWS)


def simulate(runs, draw):
    for _ in range(runs):
        assert SealedHoldout(draw()).best([MODEL]) == 0


def new_rows():
    return RNG.standard_normal((300, 2)), RNG.random(300) < 0.5


def test_rows_stay_spent_after_a_simulation_and_a_ledger_still_carries_on(tmp_path):
    used(SealedHoldout(ROWS))
    used(SealedHoldout(OWN, ledger=tmp_path / "ledger"))
    simulate(50, new_rows)
    for rows in ROWS, OWN, (X[999::-1], Y[999::-1]):
        with pytest.raises(ValueError, match=SPENT):
            SealedHoldout(rows)
    assert len(used(SealedHoldout(OWN, ledger=tmp_path / "ledger")).history) == 2


@pytest.mark.parametrize(("values", "n"), [(1, 50), (2, 5), (2, 500), (6, 200), (100, 300)])
def test_new_draws_from_a_small_table_are_new_rows(values, n):
    for _ in range(150):
        rows = RNG.integers(values, size=n)
        holdout = SealedHoldout((X[rows, :2], Y[rows]))
        assert holdout.cost == 0 and holdout.best([MODEL]) == 0


def test_new_features_with_labels_that_follow_a_pattern_are_new_rows():
    for labels in np.arange(20_000) % 3, np.arange(20_000) < 9000:
        for _ in range(3):
            holdout = SealedHoldout((RNG.random((20_000, 1)), labels))
            assert holdout.cost == 0 and holdout.best([MODEL]) == 0


def test_a_simulation_does_not_grow_in_memory():
    tracemalloc.start()
    held = []
    for _ in range(2):
        simulate(200, new_rows)

        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] - held[0] < 200 * 30  # Less than one Python integer for each run.
