"""The bounds' values: known figures, an independent computation, and refusals."""

import itertools

import numpy as np
import oracle
import pytest
from oracle import expit, mp, mpf

from dpgen import bounds
from dpgen.bounds import _betting, _clopper_pearson

SIZES = [1, 2, 1000, 10**6, 10**12]
EPSILONS = [0, 1e-6, 0.1, 30, 1000]
CONFIDENCES = [0.3, 0.95, 1 - 1e-12]


@pytest.mark.parametrize(
    ("n", "risk", "epsilon", "highs"),
    [
        (1000, 0.10, 0.05, [0.1956, 0.2046, 0.1829, 0.1334, 0.1257]),
        (10000, 0.02, 0.02, [0.0502, 0.0335, 0.0310, 0.0245, 0.0234]),
        (50000, 0.05, 1, [1, 1, 1, 0.1313, 0.1296]),
    ],
)
def test_reference_values(n, risk, epsilon, highs):
    setting = {"n": n, "epsilon": epsilon}
    intervals = [
        bounds.hoeffding(risk, **setting),
        bounds.chernoff(risk, **setting),
        bounds.bennett(risk, risk * (1 - risk) * n / (n - 1), **setting),
        bounds.kl(risk, **setting),
        bounds.binomial(round(risk * n), **setting),
    ]
    assert [round(interval.high, 4) for interval in intervals] == highs


def test_no_errors_is_not_no_uncertainty():
    assert bounds.binomial(0, n=10, epsilon=0) == (0, pytest.approx(0.3085, abs=5e-5))
    high = bounds.binomial(0, n=1000, epsilon=0, confidence=1 - 1e-7).high
    assert high == pytest.approx(0.01667, abs=5e-6)


@pytest.mark.parametrize("n", SIZES)
def test_the_papers_bounds_match_mpmath(n):
    for risk, epsilon, confidence in itertools.product([0, 0.3, 1], EPSILONS, CONFIDENCES):
        for name, margin in oracle.paper_margins(risk, 0.01, n, epsilon, confidence).items():
            if margin is not None:
                statistics = (risk, 0.01) if name == "bennett" else (risk,)
                got = getattr(bounds, name)(
                    *statistics, n=n, epsilon=epsilon, confidence=confidence
                )
                oracle.assert_just_outside(got, max(risk - margin, 0), min(risk + margin, 1))


@pytest.mark.parametrize("n", SIZES)
def test_kl_matches_mpmath(n):
    for risk, confidence in itertools.product([0, 1e-9, 0.3, 1 - 1e-9, 1], CONFIDENCES):
        low, high = oracle.kl_ends(risk, mp.log(2 / (1 - mpf(confidence))) / n)
        for epsilon in EPSILONS:
            got = bounds.kl(risk, n=n, epsilon=epsilon, confidence=confidence)
            oracle.assert_just_outside(got, expit(low - epsilon), expit(high + epsilon))


def test_max_information_matches_mpmath():
    for n, epsilon in [(1000, 0.05), (10**12, 1e-6), (1, 1000)]:
        x = mp.log(4 / (1 - mpf(0.95)))
        level = (n * mpf(epsilon) ** 2 / 2 + epsilon * mp.sqrt(n * x / 2) + x) / n
        got = bounds.max_information(0.1, n=n, epsilon=epsilon)
        oracle.assert_just_outside(got, *map(expit, oracle.kl_ends(0.1, level)))


@pytest.mark.parametrize("n", [*SIZES, 10**9])
@pytest.mark.parametrize("confidence", CONFIDENCES)
def test_binomial_brackets_the_exact_root(n, confidence):
    tail = (1 - mpf(confidence)) / 2
    for k in sorted({0, 1, min(999, n), n // 10, n // 2, n - 1, n}):
        # An epsilon that brings each end near 1/2 exposes its log-odds at full precision.
        for errors, sign in [(k, 1), (n - k, -1)]:
            epsilon = max(float(mp.log(mpf(n - errors + 1) / (errors + 1))), 0)
            low, high = bounds.binomial(k, n=n, epsilon=epsilon, confidence=confidence)
            end = mpf(high if sign == 1 else low)
            if errors == n:
                assert end == (sign == 1)
                continue
            log_odds = [
                sign * (mp.log(p) - mp.log(1 - p)) for p in (end, end * (1 - sign * mpf("1e-9")))
            ]
            safe, inner = (oracle.binomial_lower_tail(errors, n, z - epsilon) for z in log_odds)
            assert safe <= tail < inner, (k, sign)


@pytest.mark.parametrize("n", [10**7, 10**9, 2 * 10**9])
@pytest.mark.parametrize("few", [1, 2, 20, 38])
def test_binomial_tails_keep_their_digits_when_one_count_is_small(n, few):
    for k, log_odds in [(few, np.log(2 * few / n)), (n - few, np.log(n / few / 2))]:
        got = _clopper_pearson.lower_tail(*np.array([[k + 1], [n - k], [log_odds]]))
        exact = oracle.binomial_lower_tail(k, n, mpf(log_odds))
        assert got[0] == pytest.approx(float(exact), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("losses", "counts", "epsilon", "confidence"),
    [
        ([0.0], [1], 0, 0.95),
        ([1.0], [1], 0.5, 0.3),
        ([0.0], [10**6], 0.1, 1 - 1e-12),
        ([1.0], [10**6], 30, 1 - 1e-12),
        ([0.0, 1.0], [900, 100], 0.05, 0.95),
        ([0.125, 0.25, 0.875], [500, 300, 3], 0.3, 0.95),
        ([0.5], [50], 1000, 0.95),
    ],
)
def test_betting_matches_mpmath(losses, counts, epsilon, confidence):
    n, tail = sum(counts), (1 - mpf(confidence)) / 2
    high = oracle.betting_log_odds(losses, counts, 1 / mp.sqrt(n), epsilon, tail)
    low = -oracle.betting_log_odds([1 - x for x in losses], counts, mpf(1) / n, epsilon, tail)
    got = bounds.betting(np.repeat(losses, counts), epsilon=epsilon, confidence=confidence)
    oracle.assert_just_outside(got, expit(low), expit(high))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_betting_rounds_losses_outward(dtype):
    losses = np.random.default_rng(0).beta(0.3, 3, 70_000).astype(dtype)
    scaled = losses.astype(float) * _betting.GRID
    low, high = bounds.betting(losses, epsilon=0.1)
    assert low == bounds.betting(np.floor(scaled) / _betting.GRID, epsilon=0.1).low
    assert high == bounds.betting(np.ceil(scaled) / _betting.GRID, epsilon=0.1).high


@pytest.mark.parametrize(
    "bound",
    [
        lambda **options: bounds.kl(0.1, n=100, **options),
        lambda **options: bounds.binomial(10, n=100, **options),
        lambda **options: bounds.betting(np.linspace(0, 0.4, 100), **options),
    ],
)
def test_an_upper_bound_spends_all_of_beta(bound):
    two_sided = bound(epsilon=0.1, confidence=0.9)
    assert bound(epsilon=0.1, side="upper") == (0, pytest.approx(two_sided.high, rel=1e-9))


@pytest.mark.parametrize(
    "name", ["hoeffding", "chernoff", "transferred", "kl", "binomial", "max_information"]
)
def test_bounds_broadcast(name):
    bound = getattr(bounds, name)
    low, high = bound([[0], [1]], n=[10, 100, 1000], epsilon=0.1, confidence=[0.9, 0.95, 0.99])
    assert low.shape == high.shape == (2, 3)
    one = bound(1, n=100, epsilon=0.1)
    assert (low[1, 1], high[1, 1]) == pytest.approx(one, rel=1e-12)
    assert type(one.low) is type(one.high) is float
    assert np.array_equal(bound([0, 1], n=10, epsilon=np.inf), [[0, 0], [1, 1]])


@pytest.mark.parametrize(
    ("name", "first", "options", "message"),
    [
        ("binomial", 0.1, {}, "errors must be a whole number, got 0.1. It is a count, not a rate"),
        ("binomial", 101, {}, "errors must be at most n, got 101"),
        ("binomial", -1, {}, "errors must be at least 0, got -1"),
        ("transferred", 0.1, {}, "errors must be a whole number, got 0.1"),
        ("transferred", 101, {}, "errors must be at most n, got 101"),
        ("kl", 10, {}, r"risk must be in \[0, 1\], got 10"),
        ("kl", 0.1, {"side": "lower"}, "side must be one of .* got 'lower'"),
        ("hoeffding", np.nan, {}, "risk must be a number"),
        ("hoeffding", 0.1, {"confidence": 95}, "confidence .* got 95. Give a fraction"),
        ("hoeffding", 0.1, {"confidence": 1}, "confidence .* got 1"),
        ("chernoff", 0.1, {"epsilon": -0.1}, "epsilon must be at least 0, got -0.1"),
        ("chernoff", 0.1, {"n": 0}, "n must be at least 1, got 0"),
        ("chernoff", 0.1, {"n": np.inf}, "n must be a whole number, got inf"),
        ("bennett", 0.1, {"n": 1, "variance": 0}, "n must be at least 2, got 1"),
        ("bennett", 0.1, {"variance": -1}, "variance must be in .* got -1"),
    ],
)
def test_bad_arguments_are_named(name, first, options, message):
    with pytest.raises(ValueError, match=message):
        getattr(bounds, name)(first, **{"n": 100, "epsilon": 0.1, **options})


@pytest.mark.parametrize("epsilon", ["0.1", None, 1j])
def test_non_numbers_are_named(epsilon):
    with pytest.raises(TypeError, match=f"epsilon must be real-valued, got .?{epsilon}"):
        bounds.kl(0.1, n=100, epsilon=epsilon)
