"""A holdout keeps its values, its column names and its types, whatever is done to it."""

import datetime
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from holdouts import HOLDOUT, TRAIN, guess_and_check, honest, thresholdout
from scipy import sparse

from dpgen.holdout._custody.data import DataSet

pytestmark = pytest.mark.native
both = pytest.mark.parametrize("make", [thresholdout, guess_and_check])


def frame():
    columns = {
        "text": ["a", "b"],
        "string": pd.array(["a", "b"], dtype="string"),
        "category": pd.Categorical(["a", "b"]),
        "nullable": pd.array([1, None], dtype="Int64"),
        "lists": [[1], [2]],
        "dicts": [{"k": [1]}, {"k": [2]}],
    }
    return pd.DataFrame(columns, index=["p", "q"])


def overwrite(cells, value):
    cells[0] = value


SPOILERS = {
    "text": lambda d: overwrite(d["text"].values, "b"),
    "string": lambda d: overwrite(d["string"].array, "b"),
    "codes": lambda d: overwrite(d["category"].values, "b"),
    "categories": lambda d: overwrite(d["category"].cat.categories.array, "z"),
    "nullable": lambda d: overwrite(d["nullable"].values, 7),
    "lists": lambda d: d["lists"].iloc[0].append(7),
    "dicts": lambda d: d["dicts"].iloc[0]["k"].clear(),
    "index": lambda d: overwrite(d["text"].index.array, "z"),
}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
@pytest.mark.parametrize("as_series", [False, True])
def test_neither_the_owner_nor_a_query_can_change_a_pandas_holdout(spoil, as_series):
    own = frame()
    names = list(own)
    data = DataSet("holdout", tuple(own[name] for name in names) if as_series else own)

    def lent():
        return dict(zip(names, data.lend(), strict=True)) if as_series else data.lend()

    for target in own, lent():
        try:
            spoil(target)
        except ValueError as error:
            assert "read-only" in str(error)
    for name in names:
        pd.testing.assert_series_equal(lent()[name], frame()[name])


def test_lists_in_an_array_and_a_sparse_matrix_are_not_shared():
    cells, matrix = np.empty(2, dtype=object), sparse.csr_array(np.eye(2))
    cells[:] = [[1], [2, "a"]]
    data = DataSet("holdout", (cells, matrix))
    for lists, numbers in (cells, matrix), data.lend():
        lists[0].append(7)
        numbers.data[:] = 7
    assert data.lend()[0][0] == [1] and data.lend()[1].sum() == 2


def test_an_array_is_not_shared_with_code_that_ignores_its_flags(monkeypatch):
    data = DataSet("holdout", HOLDOUT)
    monkeypatch.setitem(sys.modules, "torch", object())
    assert not np.shares_memory(data.lend(), data.lend())


DAY = datetime.datetime(2020, 1, 1)


@both
@pytest.mark.parametrize(
    "ours, theirs, message",
    [
        ([0, 1], ["0", "?"], "numbers, as in train, got text"),
        ([0, 1], [0, "?"], "numbers, as in train, got numbers and text"),
        (["0", "?"], [0, 1], "text, as in train, got numbers"),
        (pd.Categorical([0, 1]), pd.Categorical(["0", "1"]), "numbers, as in train, got text"),
        (["a", "b"], [b"a", b"b"], "text, as in train, got bytes"),
        ([DAY, DAY], ["2020-01-01"] * 2, "times, as in train, got text"),
        ([DAY, DAY], [DAY.replace(tzinfo=datetime.UTC)] * 2, "times, .* got times with a zone"),
    ],
)
def test_a_column_of_another_kind_is_refused_by_name(make, ours, theirs, message):
    train, holdout = (pd.DataFrame({"x": [0.5, 1], "k": k}) for k in [ours, theirs])
    with pytest.raises(ValueError, match=f"column 'k' of holdout must hold {message}"):
        make(train, holdout)


@both
def test_labels_of_another_kind_are_refused(make):
    train = TRAIN, (TRAIN > 0.5).astype(int)
    with pytest.raises(ValueError, match=r"holdout\[1\] must hold numbers, .* got text"):
        make(train, (HOLDOUT, np.where(HOLDOUT > 0.5, "1", "0")))


@pytest.mark.parametrize(
    "ours, theirs",
    [
        ([0, 1], [0.0, np.nan]),
        ([True, False], [True, None]),
        (["a", "b"], ["a", None]),
        (["a", 1], ["a", "b"]),
        (["a", "b"], [np.nan, np.nan]),
        (["a", "b"], pd.Categorical(["a", "c"])),
        ([0, 1], pd.array([1, None], dtype="Int64")),
    ],
)
def test_a_missing_value_or_another_storage_is_no_other_kind(ours, theirs):
    assert thresholdout(pd.DataFrame({"k": ours}), pd.DataFrame({"k": theirs})).remaining == 4


class Threshold:
    def predict(self, X):
        return X["a"] > 0.5


@both
def test_a_polars_frame_stays_a_frame_and_keeps_its_names(make):
    pl = pytest.importorskip("polars")
    own = HOLDOUT.copy()
    train, holdout = (pl.DataFrame({"a": x, "b": 1 - x}) for x in [TRAIN, own])
    mechanism = make((train, train["a"] > 0.5), (holdout, holdout["a"] > 0.5))
    with pytest.raises(ValueError, match=r"columns \['a', 'b'\], got .* \['b', 'a'\]"):
        make(train, holdout.select("b", "a"))
    with pytest.raises(ValueError, match="column 'b' of holdout must hold numbers"):
        make(train, holdout.cast({"b": pl.String}))

    def spoil(data):
        data[0][0, "a"] = 0.9
        data[0].drop_in_place("b")
        return honest(data[0]["a"])

    own[:] = 0
    assert mechanism.query(spoil).value == pytest.approx(0.3, abs=0.001)
    assert not mechanism.query(lambda data: honest(data[0]["b"])).spent
    assert mechanism.error(Threshold())[::3] == (0, False)


def test_a_polars_frame_is_never_taken_for_an_array():
    pl = pytest.importorskip("polars")
    train, holdout = (pl.DataFrame({"a": x, "b": 0 * x}) for x in [TRAIN, HOLDOUT])
    mechanism = thresholdout(train, holdout)
    with pytest.raises(TypeError, match="axis"):
        mechanism.query(lambda d: honest(d.sum(axis=1)))
    assert mechanism.query(lambda d: honest(d.to_numpy().sum(axis=1))) == thresholdout().query(
        honest
    )
    with pytest.raises(ValueError, match="laid out like train, which is an array"):
        thresholdout(train.to_numpy(), holdout)


def test_cells_that_equal_only_themselves_are_not_copied():
    token, uncopyable = object(), SimpleNamespace(rows=(k for k in []))
    frame = pd.DataFrame({"o": [token, uncopyable], "c": pd.Categorical([token, token])})
    lent = DataSet("holdout", frame).lend()
    assert lent.o.tolist() == [token, uncopyable] and (lent.c == token).all()


def test_a_list_that_mixes_numbers_and_text_keeps_its_numbers():
    assert DataSet("holdout", [["a", 1], ["b", 2]]).lend().tolist() == [["a", 1], ["b", 2]]
