import dataclasses
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from dpgen import bounds, certify

MISTAKES = [True] * 10 + [False] * 90
SPREAD = np.linspace(0, 0.5, 100)


def sentence(certificate):
    return " ".join(str(certificate).split())


@pytest.mark.parametrize(
    "losses",
    [
        MISTAKES,
        tuple(map(int, MISTAKES)),
        np.array(MISTAKES, dtype=np.uint8),
        np.array(MISTAKES)[:, None],
        pd.DataFrame({"wrong": MISTAKES}),
        pd.Series(MISTAKES, index=range(100, 0, -1)),
        *(pd.Series(MISTAKES, dtype=dtype) for dtype in ["boolean", "Int64", "object", "category"]),
    ],
)
def test_booleans_and_integers_get_the_binomial_bound(losses):
    got = certify(losses, epsilon=0.1, neighbors="replace")
    assert (got.method, got.n, got.risk, got.note) == ("binomial", 100, 0.1, "")
    assert (got.low, got.high) == bounds.binomial(10, n=100, epsilon=0.1)


@pytest.mark.parametrize(
    "losses",
    [
        SPREAD,
        SPREAD.tolist(),
        [Fraction(loss) for loss in SPREAD],
        *(pd.Series(SPREAD, dtype=dtype) for dtype in ["float64", "Float64", "object"]),
    ],
)
def test_floats_get_the_betting_bound(losses):
    got = certify(losses, epsilon=0.1, neighbors="replace")
    assert (got.method, got.note) == ("betting", "")
    assert (got.low, got.high) == bounds.betting(SPREAD, epsilon=0.1)


def test_the_type_decides_and_not_the_values():
    got = certify(np.array(MISTAKES, dtype=float), epsilon=0.1, neighbors="replace")
    assert got.method == "betting"
    assert "booleans would be tighter" in sentence(got)
    assert certify(MISTAKES, epsilon=0.1, neighbors="replace").high < got.high


def test_named_methods():
    setting = {"n": 100, "epsilon": 0.1, "confidence": 0.9}
    for method, expected in {
        "hoeffding": bounds.hoeffding(0.25, **setting),
        "chernoff": bounds.chernoff(0.25, **setting),
        "bennett": bounds.bennett(0.25, SPREAD.var(ddof=1), **setting),
        "kl": bounds.kl(0.25, **setting),
    }.items():
        got = certify(SPREAD, epsilon=0.1, neighbors="replace", confidence=0.9, method=method)
        assert (got.low, got.high) == pytest.approx(expected, rel=1e-12)


def test_one_sided_certificates():
    got = certify(MISTAKES, epsilon=0.1, neighbors="replace", side="upper")
    assert (got.low, got.high) == bounds.binomial(10, n=100, epsilon=0.1, side="upper")
    assert "is at most" in sentence(got)
    assert certify(MISTAKES * 1000, epsilon=0, side="upper", method="hoeffding").low == 0


def test_add_remove_doubles_epsilon():
    got = certify(MISTAKES, epsilon=0.1, neighbors="add-remove")
    assert (got.epsilon, got.high) == (
        0.1,
        certify(MISTAKES, epsilon=0.2, neighbors="replace").high,
    )
    assert "adding or removing one row, with epsilon = 0.1 (0.2 for a replacement)" in sentence(got)


def test_both_renderings_state_the_assumptions():
    got = certify(MISTAKES, epsilon=0.1, neighbors="replace")
    for text in (sentence(got), got._repr_html_()):
        for phrase in ["95%", "i.i.d.", "pure differential privacy", "replacing one row", "tuning"]:
            assert phrase in text
    assert "<script>" not in dataclasses.replace(got, note="<script>")._repr_html_()


def test_printing_rounds_outward():
    rng = np.random.default_rng(0)
    for errors, epsilon in zip(rng.integers(101, size=100), rng.exponential(5, 100), strict=True):
        got = certify(np.arange(100) < errors, epsilon=epsilon, neighbors="replace")
        low, high = map(float, re.search(r"between (\S+) and (\S+)\. ", sentence(got)).groups())
        assert got.low * 0.999 <= low <= got.low
        assert got.high <= high <= got.high * 1.001
    assert "99.9999999999%" in str(certify(MISTAKES, epsilon=0, confidence=1 - 1e-12))
    assert "100%" not in str(certify(MISTAKES, epsilon=0, confidence=np.nextafter(1, 0)))


@pytest.mark.parametrize(
    ("losses", "options", "vacuous"),
    [
        (MISTAKES, {"epsilon": 1}, False),
        (MISTAKES, {"epsilon": 1, "method": "hoeffding"}, True),
        (MISTAKES, {"epsilon": 10}, True),
        (SPREAD, {"epsilon": np.inf}, True),
        ([True] * 100, {"epsilon": 0.1}, False),
    ],
)
def test_says_when_it_is_vacuous(losses, options, vacuous):
    got = certify(losses, **options)
    assert got.vacuous is vacuous
    assert ("vacuous" in str(got)) is ("vacuous" in got._repr_html_()) is vacuous


@pytest.mark.parametrize(
    ("losses", "options", "message"),
    [
        ([0.1, np.nan], {}, "missing values, got NaN at position 1"),
        ([True, None], {}, "missing values, got None at position 1"),
        (pd.Series([True, None], dtype="boolean"), {}, "missing values, got <NA> at position 1"),
        (pd.Series([1, None], dtype="Int64"), {}, "missing values, .* at position 1"),
        (np.ma.array([0, 1], mask=[False, True]), {}, "missing values, got a masked entry"),
        ([], {}, "losses must not be empty"),
        ([1, -1, 1], {}, r"got -1 at position 1. These look like \+-1 labels"),
        ([0.1, 2.3], {}, "got 2.3 at position 1. These look like log-loss"),
        ([0.1, np.inf], {}, "got inf at position 1"),
        ([0, 2], {}, "got 2 at position 1. Use a loss that is bounded"),
        (np.zeros((5, 2)), {}, r"single column, got shape \(5, 2\)"),
        (np.zeros((1, 5)), {}, r"single column, got shape \(1, 5\)"),
        (np.zeros((5, 5)), {}, "column of predictions"),
        ([[0], [0, 1]], {}, "one number per row"),
        (MISTAKES, {"confidence": 95}, "confidence .* got 95. Give a fraction"),
        (MISTAKES, {"epsilon": -1, "neighbors": "add-remove"}, "epsilon .* got -1$"),
        (MISTAKES, {"epsilon": [0.1, 0.2]}, "epsilon must be a single number"),
        (MISTAKES, {"method": "best"}, "method must be one of .* got 'best'"),
        (MISTAKES, {"neighbors": "swap"}, "neighbors must be one of .* got 'swap'"),
        (MISTAKES, {"side": "lower", "method": "chernoff"}, "side must be one of"),
        ([0.5, 0.5], {"method": "binomial"}, "must be 0 or 1 for method='binomial', got 0.5"),
        ([0.5], {"method": "bennett"}, "at least 2 rows"),
    ],
)
def test_bad_values_are_refused(losses, options, message):
    with pytest.raises(ValueError, match=message):
        certify(losses, **{"epsilon": 0.1, **options})


@pytest.mark.parametrize("losses", [0.1, None, ["0", "1"], pd.Series(["a"]), [1j], iter([0, 1])])
def test_non_losses_are_refused(losses):
    with pytest.raises(TypeError, match="losses must be"):
        certify(losses, epsilon=0.1, neighbors="replace")
