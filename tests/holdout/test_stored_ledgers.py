"""Ledgers that a released dpgen wrote open whole, and carry on with the answers that it gave.

Users hold files like these. If a test fails, migrate the format: never remake the fixtures. The
expected numbers come from the release that wrote each file, so they also freeze the formulas
through which a ledger is replayed.
"""

import datetime
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from holdouts import HOLDOUT, TRAIN, guess_and_check, honest, overfitted, thresholdout


@pytest.fixture
def stored(tmp_path):
    fixtures = Path(__file__).parent / "fixtures"
    return lambda name: Path(shutil.copy(fixtures / f"{name}.ledger", tmp_path))


@pytest.mark.one_process
@pytest.mark.parametrize(
    "make, values, following",
    [
        (
            thresholdout,
            [0.3, 0.4972610254, 0.3, 0.4996322904],
            [0.5015507126, 0.2970024751, 0.7055923505],
        ),
        (
            guess_and_check,
            [0.3, 0.4819178717, 0.3, 0.48286714],
            [0.4776693363, 0.3976693363, 0.5576693363],
        ),
    ],
)
def test_a_version_1_ledger_opens_whole_and_carries_on(make, values, following, stored):
    mechanism = make(ledger=stored(f"{make.__name__}-v1"))
    assert [answer.value for answer in mechanism.history] == pytest.approx(values, abs=1e-9)
    assert [answer.spent for answer in mechanism.history] == [False, True, False, True]
    assert mechanism.query(overfitted)[:3] == pytest.approx(following, abs=1e-9)


@pytest.mark.one_process
@pytest.mark.parametrize(
    "make, settings, spent, following",
    [
        (
            thresholdout,
            {"budget": 40, "max_queries": 100, "threshold": 0.02},
            10,
            [
                (0.3, 0.006909310958, 0.957550170534, 30),
                (0.504383396748, 0.02625830273, 0.974628085435, 29),
                (0.499815304126, 0.020202876506, 0.979767703392, 28),
                (0.3, 0.003559324807, 0.977745863647, 28),
            ],
        ),
        (
            guess_and_check,
            {"tolerance": 0.17},
            8,
            [
                (0.3, 0.13, 0.47, 35),
                (0.495716459396, 0.325716459396, 0.665716459396, 34),
                (0.475395065903, 0.305395065903, 0.645395065903, 33),
                (0.3, 0.13, 0.47, 33),
            ],
        ),
    ],
)
def test_the_formulas_that_replay_a_ledger_are_frozen(make, settings, spent, following, stored):
    settings = settings | {"confidence": 0.9, "ledger": stored(f"{make.__name__}-long-v1")}
    mechanism = make(**settings)
    # Three of the thirty queries were interrupted.
    assert (mechanism.queries, mechanism.spent, len(mechanism.history)) == (30, spent, 27)
    for query, expected in zip([honest, overfitted, overfitted, honest], following, strict=True):
        answer = make(**settings).query(query)
        assert (*answer[:3], mechanism.remaining) == pytest.approx(expected, abs=1e-9)


@pytest.mark.native
@pytest.mark.parametrize("name", ["pandas-v1", "pandas-v2"])
def test_a_ledger_knows_its_text_times_and_lists(name, stored):
    def data(x):
        text = [None if k % 5 == 0 else f"é{k % 3}" for k in np.arange(len(x))]
        times = pd.date_range("2020-01-01", periods=len(x), tz="UTC")
        return pd.DataFrame({"x": x, "s": text, "t": times, "l": [[v, "a"] for v in x]}), x > 0.5

    assert guess_and_check(data(TRAIN), data(HOLDOUT), ledger=stored(name)).spent == 1


@pytest.mark.native
def test_a_version_1_ledger_knows_the_polars_frame_that_it_took_for_an_array(stored):
    pl = pytest.importorskip("polars")

    def data(x):
        days = [datetime.date(2020, 1, 1 + k % 28) for k in range(len(x))]
        return pl.DataFrame({"x": x, "day": days})

    assert guess_and_check(data(TRAIN), data(HOLDOUT), ledger=stored("polars-v1")).spent == 1


def test_a_version_1_ledger_explains_a_difference_in_the_last_bit(stored):
    with pytest.raises(ValueError, match="last bit, in which pandas 2 and 3"):
        thresholdout(holdout=np.nextafter(HOLDOUT, 1), ledger=stored("thresholdout-v1"))


def test_a_version_1_ledger_knows_the_mixed_list_that_it_took_for_text(stored):
    train, holdout = ([["a", v] for v in x.tolist()] for x in [TRAIN, HOLDOUT])
    assert guess_and_check(train, holdout, ledger=stored("list-v1")).spent == 1
