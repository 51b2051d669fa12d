"""A column that a model or a query would misread on the holdout is refused."""

import io

import numpy as np
import pandas as pd
import pytest
from holdouts import guess_and_check, thresholdout
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from dpgen import SealedHoldout

pytestmark = pytest.mark.native
both = pytest.mark.parametrize("make", [thresholdout, guess_and_check])
DAYS = np.array(["2020-01-01", "2020-01-02"], "M8[us]")
PANDAS = {
    "other categories": (pd.Categorical(["b", "c"]), pd.Categorical(["?", "b"])),
    "another order": (pd.Categorical(["b", "c"]), pd.Categorical(["b", "c"], ["c", "b"])),
    "unit": (DAYS.astype("M8[ns]"), DAYS),
    "unit of a duration": ((DAYS - DAYS[0]).astype("m8[ms]"), DAYS - DAYS[0]),
    "zone": tuple(pd.DatetimeIndex(DAYS, tz=zone) for zone in ["UTC", "Asia/Tokyo"]),
}


@both
@pytest.mark.parametrize("pair", PANDAS.values(), ids=PANDAS)
def test_pandas_columns_that_are_coded_differently(make, pair):
    train, holdout = (pd.DataFrame({"k": cells}) for cells in pair)
    with pytest.raises(ValueError, match="got others in column 'k'.*Cast both to one dtype"):
        make(train, holdout)
    with pytest.raises(ValueError, match="got others in its values"):
        make(train["k"], holdout["k"])
    assert thresholdout(train, train[::-1]).remaining


@both
def test_polars_columns_and_arrays_that_are_coded_differently(make):
    pl = pytest.importorskip("polars")
    for cells, ours, theirs in [
        (["b", "c"], pl.Enum(["b", "c"]), pl.Enum(["c", "b"])),
        (["b", "c"], pl.Categorical, pl.Categorical(pl.Categories("other"))),
        (DAYS, pl.Datetime("ns"), pl.Datetime("us")),
        (DAYS, pl.Datetime("us", "UTC"), pl.Datetime("us", "Asia/Tokyo")),
        (DAYS - DAYS[0], pl.Duration("ms"), pl.Duration("us")),
    ]:
        train, holdout = (pl.DataFrame({"k": cells}).cast({"k": to}) for to in [ours, theirs])
        with pytest.raises(ValueError, match="got others in column 'k'"):
            make(train, holdout)
    with pytest.raises(ValueError, match="unit and zone of time"):
        make(DAYS.astype("M8[ns]"), DAYS)


def test_polars_gives_a_category_one_code_in_both_sets():
    pl, codes = pytest.importorskip("polars"), []
    train, holdout = (pl.DataFrame({"k": k}, {"k": pl.Categorical}) for k in [["b"], ["z", "b"]])
    thresholdout(train, holdout).query(
        lambda d: codes.append(d["k"].to_physical()[-1]) or d["k"] == "b"
    )
    assert codes[0] == codes[1]


def sample(rng, rows):
    """The label is whether k is odd, but is flipped one time in ten."""
    k = rng.integers(4, size=rows)
    return pd.DataFrame({"k": k}), (k % 2) ^ (rng.random(rows) < 0.1)


def saved_and_read(frame, stray, marker="?"):
    spoilt = frame.astype(object)
    spoilt.iloc[:stray, 0] = marker
    return pd.read_csv(io.StringIO(spoilt.to_csv(index=False)))


@pytest.mark.parametrize("stray", [1, 1000, 3990])
def test_a_stray_entry_among_numbers_is_refused_and_the_advice_gives_a_true_interval(stray):
    rng = np.random.default_rng(0)
    encoder = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["k"]))
    model = make_pipeline(encoder, LogisticRegression()).fit(*sample(rng, 1000))
    clean, y = sample(rng, 4000)
    X = saved_and_read(clean, stray)
    for doubtful in X, X.astype("category"), X.replace("?", None), X.astype(object):
        with pytest.raises(ValueError, match=r"got that in \['k'\].*pd.to_numeric.*text=\['k'\]"):
            SealedHoldout((doubtful, y))
    # Where k is missing, the model can only guess.
    truth = 0.1 + 0.4 * stray / 4000
    low, high = SealedHoldout((X.apply(pd.to_numeric, errors="coerce"), y)).report(model)
    assert low < truth < high


def test_numbers_as_text_are_seen_in_any_container():
    pl = pytest.importorskip("polars")
    cells, y = ["1", " 2.5", "-1e3", "?"], [0, 1, 0, 1]
    for holdout, name in [
        ((cells, y), "X"),
        ((np.array([cells, list("abcd")]).T, y), 0),
        ((pl.DataFrame({"k": cells}), y), "k"),
        ((pd.DataFrame({"k": ["True", "False", "?", "True"]}), y), "k"),
        ((pd.DataFrame({"k": [1, 2, "3", "?"]}), y), "k"),
        ((y, cells), "y"),
    ]:
        with pytest.raises(ValueError, match="must not hold numbers as text") as caught:
            SealedHoldout(holdout)
        assert f"text={[name]}" in str(caught.value) and "2.5" not in str(caught.value)
        assert SealedHoldout(holdout, text=[name]).cost == 0


def test_words_pass_and_declaring_one_column_excuses_no_other():
    words = ["nan", "inf", "a", "b", "c", "42"]
    assert SealedHoldout((words, list("010101"))).cost == 0
    frame = pd.DataFrame({"zip": ["01234", "56789"], "k": ["1", "?"]})
    with pytest.raises(ValueError, match=r"got that in \['k'\]"):
        SealedHoldout((frame, [0, 1]), text=["zip"])
    with pytest.raises(TypeError, match="text must be a list of columns, got 'zip'"):
        SealedHoldout((frame, [0, 1]), text="zip")
