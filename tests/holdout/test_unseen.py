"""Nothing shows while the holdout is read, and no interruption leaves anything switched off."""

import itertools
import logging
import signal
import sys
import traceback
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from holdouts import HOLDOUT, guess_and_check, honest, on_holdout, thresholdout

import dpgen.holdout
from dpgen import BudgetExhausted

pytestmark = pytest.mark.native


def test_a_notebook_displays_nothing_of_the_holdout(monkeypatch):
    ipython = pytest.importorskip("IPython")
    shell, shown = ipython.InteractiveShell.instance(), []
    monkeypatch.setattr(shell.display_pub, "publish", lambda data, **_: shown.append(data))

    def curious(x):
        ipython.display.display(pd.Series(x).describe())
        return honest(x)

    try:
        thresholdout().query(curious)
        ipython.display.display("afterwards")
    finally:
        ipython.InteractiveShell.clear_instance()
    training, afterwards = (data["text/plain"] for data in shown)
    assert "2000.0" in training and "afterwards" in afterwards


def test_a_query_that_plots_leaves_only_the_training_rows_on_show():
    import matplotlib.pyplot as plt

    def curious(x):
        plt.plot(x)
        return honest(x)

    plt.close("all")
    thresholdout().query(curious)
    drawn = [len(line.get_ydata()) for line in plt.gca().lines], len(plt.get_fignums())
    plt.close("all")
    assert drawn == ([2000], 1)


def forgetful(number, frame):
    del number, frame
    sys.exit(3)


def one_shot(*arguments):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(3)


def timeout(message, number, frame):
    raise TimeoutError(message)


def terminated(x):
    signal.raise_signal(signal.SIGTERM)


def terminated_and_wrapped(x):
    try:
        terminated(x)
    except BaseException as error:
        raise RuntimeError(x[0]) from error


@pytest.mark.parametrize("make", [thresholdout, guess_and_check])
@pytest.mark.parametrize("query", [terminated, terminated_and_wrapped])
@pytest.mark.parametrize(
    "handler, raised",
    [(forgetful, SystemExit), (one_shot, SystemExit), (partial(timeout, 3), TimeoutError)],
)
def test_a_signal_costs_one_unit_and_gets_its_way(make, query, handler, raised, tmp_path):
    mechanism, previous = make(ledger=tmp_path / "ledger"), signal.signal(signal.SIGTERM, handler)
    try:
        with pytest.raises(raised, match="3") as caught:
            mechanism.query(on_holdout(query))
    finally:
        signal.signal(signal.SIGTERM, previous)
    assert str(HOLDOUT[0]) not in "".join(traceback.format_exception(caught.value))
    assert query.__name__ not in [entry.name for entry in caught.traceback]
    reopened = make(ledger=tmp_path / "ledger")
    assert (reopened.spent, reopened.exhausted, reopened.query(honest).spent) == (1, False, False)


def test_a_failure_during_the_cleanup_after_ctrl_c_is_still_a_failure():
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        with pytest.raises(BudgetExhausted):
            thresholdout().query(on_holdout(lambda x: 1 / 0))


def global_state():
    streams = sys.stdout, sys.stderr, warnings.showwarning
    return *streams, list(warnings.filters), logging.root.manager.disable, np.geterr()


def interrupted_at(count, call):
    """Raise KeyboardInterrupt on reaching that many lines of our code or of a context manager's."""
    lines = itertools.count()
    watched = str(Path(dpgen.holdout.__file__).parent), "contextlib.py", "warnings.py"

    def trace(frame, event, argument):
        if not any(name in frame.f_code.co_filename for name in watched):
            return None
        if event == "line" and next(lines) == count:
            raise KeyboardInterrupt
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        call()
    except KeyboardInterrupt as interrupt:
        return interrupt  # Its traceback keeps every frame alive, as a notebook does.
    finally:
        sys.settrace(previous)


def test_ctrl_c_at_any_line_leaves_nothing_locked_or_switched_off(tmp_path, monkeypatch):
    monkeypatch.setattr("dpgen.holdout._custody.ledger._PATIENCE", 0)
    settings = {"budget": 10_000, "max_queries": 10_000, "ledger": tmp_path / "ledger"}
    mechanism, rival, before = thresholdout(**settings), thresholdout(**settings), global_state()
    for count in itertools.count():
        asked = mechanism.queries
        interrupt = interrupted_at(count, lambda: mechanism.query(honest))
        assert global_state() == before, traceback.format_exception(interrupt)
        assert asked <= rival.queries == mechanism.queries <= asked + 1
        if interrupt is None:
            break
    assert count > 300 and 0 < rival.spent < rival.queries


def test_a_handler_made_while_the_holdout_is_read_works_afterwards(capsys):
    handlers = []

    def first_log(x):
        handlers.append(logging.StreamHandler())
        handlers[0].stream.write("secret")
        return honest(x)

    mechanism = thresholdout()
    mechanism.query(on_holdout(first_log))
    mechanism.query(on_holdout(first_log))
    handlers[0].emit(logging.makeLogRecord({"msg": "afterwards"}))
    assert capsys.readouterr().err == "afterwards\n"


def test_parallel_workers_are_quiet_too(capfd):
    import joblib

    def parallel(x):
        joblib.Parallel(n_jobs=2)(joblib.delayed(print)(x.mean(), flush=True) for _ in range(2))
        return honest(x)

    thresholdout().query(on_holdout(parallel))
    assert capfd.readouterr().out == ""
    assert type(joblib.parallel.get_active_backend()[0]).__name__ == "LokyBackend"
