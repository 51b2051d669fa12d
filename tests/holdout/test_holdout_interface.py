"""What both mechanisms promise: careful queries, one budget, and no leak through a message."""

import copy
import logging
import pickle
import traceback
import warnings

import numpy as np
import pandas as pd
import pytest
from holdouts import HOLDOUT, TRAIN, guess_and_check, honest, on_holdout, overfitted, thresholdout
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.linear_model import LinearRegression, LogisticRegression

from dpgen import BudgetExhausted


@pytest.fixture(params=[thresholdout, guess_and_check])
def make(request):
    return request.param


def test_a_close_query_is_free_and_an_overfitted_one_is_paid_for(make):
    mechanism = make()
    before = mechanism.remaining
    free, paid = mechanism.query(honest), mechanism.query(overfitted)
    assert (free.value, free.spent, paid.spent) == (0.3, False, True)
    assert free.low < 0.3 < free.high and 0.3 < paid.low < 0.5 < paid.high < 0.7
    assert (mechanism.queries, mechanism.spent, mechanism.history) == (2, 1, (free, paid))
    assert mechanism.remaining < before and "2 asked, 1 spent" in repr(mechanism)


@pytest.mark.parametrize(
    "wrap, column",
    [
        (list, lambda data: data),
        (pd.Series, lambda data: data),
        (lambda x: pd.DataFrame({"x": x}), lambda data: data["x"]),
        (lambda x: (x[:, None], x > 0), lambda data: data[0][:, 0]),
        (lambda x: sparse.csr_array(x[:, None]), lambda data: data.toarray()[:, 0]),
    ],
    ids=["list", "Series", "DataFrame", "pair", "sparse"],
)
def test_every_form_of_data_gives_the_same_answer(make, wrap, column):
    answer = make(wrap(TRAIN), wrap(HOLDOUT)).query(lambda data: overfitted(column(data)))
    assert answer == make().query(overfitted)


def test_error_is_the_zero_one_loss_of_a_model(make):
    train, holdout = (
        (pd.DataFrame({"x": x}), np.where(x > 0.4, "a", "b")) for x in [TRAIN, HOLDOUT]
    )
    model = LogisticRegression().fit(*(part[:30] for part in train))
    assert 0 < model.score(*train) < 1
    mechanism = make(train, holdout)
    assert mechanism.error(model).value == pytest.approx(1 - model.score(*train))
    with pytest.raises(ValueError, match="must predict labels"):
        mechanism.error(LinearRegression().fit(train[0], TRAIN + 0.5))
    with pytest.raises(TypeError, match=r"needs \(X, y\)"):
        make().error(model)
    assert mechanism.queries == 1


@pytest.mark.parametrize(
    "query, error, message",
    [
        (np.mean, ValueError, "not their mean"),
        (lambda x: x[1:], ValueError, r"got shape \(1999,\)"),
        (lambda x: np.full(len(x), 2), ValueError, "got 2"),
        (lambda x: np.full(len(x), -0.5), ValueError, "got -0.5"),
        (lambda x: x * np.nan, ValueError, "(?i)nan"),
        (lambda x: x.astype(str), TypeError, "real numbers"),
        (lambda x: {}["missing"], KeyError, "missing"),
        (0.5, TypeError, "must be a function"),
    ],
)
def test_a_mistake_on_the_training_set_spends_nothing(make, query, error, message):
    mechanism = make()
    with pytest.raises(error, match=message):
        mechanism.query(query)
    assert mechanism.queries == 0
    assert mechanism.query(overfitted) == make().query(overfitted)


@pytest.mark.parametrize("high, low", [(7, -3), (np.inf, -np.inf), (np.nan, 0), (1, -0.0)])
def test_holdout_values_are_clipped_and_nan_counts_as_one(make, high, low):
    wild = on_holdout(lambda x: np.where(x < 0.5, high, low))
    assert make().query(wild) == make().query(overfitted)


def leak_by_raising(x):
    raise RuntimeError(f"first row {x[0]}")


@pytest.mark.parametrize("failure", [leak_by_raising, lambda x: x[x < 0.123], lambda x: exit(1)])
def test_a_failure_on_the_holdout_is_withheld_and_closes_the_mechanism(make, failure):
    mechanism = make()
    with pytest.raises(BudgetExhausted, match="closed for good") as caught:
        mechanism.query(on_holdout(failure))
    assert caught.value.__context__ is None
    assert str(HOLDOUT[0]) not in "".join(traceback.format_exception(caught.value))
    assert mechanism.exhausted and mechanism.remaining == 0 and mechanism.history == ()


def test_a_query_is_silent_on_the_holdout(make, capsys, caplog, recwarn):
    def chatty(x):
        print(x[0])
        warnings.warn(str(x[0]), stacklevel=1)
        logging.error(x[0])
        return x / 0

    make().query(on_holdout(chatty))
    assert capsys.readouterr() == ("", "") and not caplog.records and not recwarn.list


def test_an_exhausted_mechanism_evaluates_nothing(make):
    mechanism, calls = make(), []
    promised = mechanism.remaining
    with pytest.raises(BudgetExhausted):
        while True:
            mechanism.query(overfitted)
    assert len(mechanism.history) == promised > 0
    with pytest.raises(BudgetExhausted):
        mechanism.query(calls.append)
    assert calls == [] and "exhausted" in repr(mechanism)


def test_what_is_shown_after_free_answers_does_not_depend_on_the_holdout(make):
    shown = set()
    for holdout in HOLDOUT, HOLDOUT + 0.01:
        mechanism = make(holdout=holdout)
        mechanism.query(honest)
        shown.add(f"{mechanism!r} {mechanism} {mechanism.history}")
    assert len(shown) == 1


def test_an_interrupted_query_is_paid_for(make):
    def interrupt(x):
        raise KeyboardInterrupt

    mechanism = make()
    with pytest.raises(KeyboardInterrupt):
        mechanism.query(on_holdout(interrupt))
    assert (mechanism.spent, mechanism.history, mechanism.exhausted) == (1, (), False)


def test_the_data_cannot_be_changed_afterwards(make):
    holdout = HOLDOUT.copy()
    mechanism = make(holdout=holdout)
    holdout[:] = 0
    with pytest.raises(ValueError, match="read-only"):
        mechanism.query(lambda x: np.multiply(x, 0, out=x))
    assert mechanism.query(overfitted) == make().query(overfitted)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_mechanism_cannot_be_duplicated(make, duplicate):
    with pytest.raises(TypeError, match="would fork its budget"):
        duplicate(make())


def test_the_history_plots_each_answer(make):
    mechanism, ax = make(), Figure().subplots()
    answers = [mechanism.query(query) for query in [honest, overfitted, honest]]
    mechanism.history.plot(ax)
    free, paid = (line.get_xydata().tolist() for line in ax.lines)
    assert free == [[1, 0.3], [3, 0.3]] and paid == [[2, answers[1].value]]


@pytest.mark.parametrize(
    "make, settings, message",
    [
        (thresholdout, {"sigma": 0}, "sigma .* got 0"),
        (thresholdout, {"threshold": -1}, "threshold .* got -1"),
        (thresholdout, {"budget": 2.5}, "budget .* got 2.5"),
        (thresholdout, {"max_queries": 0}, "max_queries .* got 0"),
        (thresholdout, {"confidence": 95}, "confidence .* got 95"),
        (thresholdout, {"holdout": TRAIN}, "same object"),
        (guess_and_check, {"tolerance": 5}, "tolerance .* got 5"),
        (guess_and_check, {"holdout": HOLDOUT[:0]}, "at least one row"),
        (guess_and_check, {"holdout": HOLDOUT[:, None]}, "laid out like train"),
        (guess_and_check, {"holdout": (HOLDOUT, TRAIN)}, "equally many rows"),
    ],
)
def test_bad_arguments_are_named(make, settings, message):
    with pytest.raises(ValueError, match=message):
        make(**settings)
