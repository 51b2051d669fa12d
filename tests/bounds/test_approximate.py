"""The bounds for (epsilon, delta)-DP: their values, and that no learner breaks them."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import mp, mpf
from scipy.optimize import linprog
from scipy.stats import binom, binomtest

from dpgen import bounds, certify, shift
from dpgen.experiments import memorize
from dpgen.guarantees import Approximate, Gaussian


@pytest.mark.parametrize(
    ("errors", "n", "epsilon", "delta", "share", "upper", "both"),
    [
        (2500, 50_000, 1, 1e-5, 0.1, 0.129030, (0.018235, 0.129737)),
        (100, 1000, 0.05, 1e-5, 0.1, 0.122802, (0.078055, 0.126170)),
        (2500, 50_000, 1, 1e-3, 0.5, 0.161996, (0.003799, 0.161996)),
    ],
)
def test_reference_values(errors, n, epsilon, delta, share, upper, both):
    setting = {"n": n, "epsilon": epsilon, "delta": delta, "share": share}
    assert bounds.approximate(errors, **setting) == pytest.approx(both, abs=1e-6)
    assert bounds.approximate(errors, **setting, side="upper") == pytest.approx(
        (0, upper), abs=1e-6
    )


@pytest.mark.parametrize("side", ["both", "upper"])
@pytest.mark.parametrize("confidence", [0.1, 0.95])
def test_without_a_delta_it_is_the_binomial_bound(side, confidence):
    setting = {"n": 30, "epsilon": [[0], [0.7], [np.inf]], "confidence": confidence, "side": side}
    expected = bounds.binomial(np.arange(31), **setting)
    for share in [0, 0.5]:
        got = bounds.approximate(np.arange(31), delta=0, share=share, **setting)
        assert np.array_equal(got, expected)
    mixed = bounds.approximate(np.arange(31), delta=[[[0]], [[1e-3]]], **setting)
    assert np.array_equal(np.array(mixed)[:, 0], expected)
    assert np.all(mixed.high[1, :2, :25] > expected.high[:2, :25])


@pytest.mark.parametrize("epsilon", [0, 1e-9, 1, 30, 800])
@pytest.mark.parametrize("errors", [0, 1, 10**11, 10**12 - 1])
def test_where_delta_decides_each_end_is_just_outside_the_exact_one(errors, epsilon):
    n, share, delta = 10**12, 0.3, 1e-3
    got = bounds.approximate(errors, n=n, epsilon=epsilon, delta=delta, share=share)
    sampling = bounds.binomial(errors, n=n, epsilon=epsilon, confidence=1 - 0.7 * 0.05)
    with mp.workdps(500):
        d, factor = mpf(delta) / (mpf(share) * (1 - mpf(0.95))), mp.exp(epsilon)
        q = mpf(errors) / n
        high, mirror = (min(1, (factor * x + d) / (1 - x + factor * x)) for x in (q, 1 - q))
        assert got.high >= high and got.low <= 1 - mirror
    assert got.high == pytest.approx(max(float(high), sampling.high), rel=1e-9)
    assert got.low == pytest.approx(min(float(1 - mirror), sampling.low), rel=1e-9, abs=1e-290)


def worst_miss_rate(interval, n, epsilon, delta):
    """The most that any joint law of (true risk, errors) misses, given what privacy says of a row.

    With u and v the chances that a row is right and a fresh one wrong, and the reverse, the sum of
    (u - e^epsilon v)+ and (v - e^epsilon u)+ is at most delta. That is a linear program.
    """
    low, high = interval
    # The worst true risks lie just outside an end.
    risks = np.unique(np.concatenate([high + 1e-9, low - 1e-9]))
    risks = risks[(risks > 0) & (risks < 1)]
    right, wrong = np.diag(1 - np.arange(n + 1) / n)[:-1], np.diag(np.arange(n + 1) / n)[1:]
    u, v = np.kron(np.diag(risks), right), np.kron(np.diag(1 - risks), wrong)
    gaps = np.vstack([u - np.exp(epsilon) * v, v - np.exp(epsilon) * u])
    missed = ((risks[:, None] > high) | (risks[:, None] < low)).ravel()
    is_law = np.arange(missed.size + len(gaps)) < missed.size
    solved = linprog(
        -np.append(missed, np.zeros(len(gaps))),
        A_ub=np.vstack([np.hstack([gaps, -np.eye(len(gaps))]), ~is_law]),
        b_ub=np.append(np.zeros(len(gaps)), delta),
        A_eq=[is_law * 1.0],
        b_eq=[1],
    )
    assert solved.success
    return -solved.fun


@pytest.mark.parametrize("side", ["upper", "both"])
@pytest.mark.parametrize(("epsilon", "delta", "share"), [(0.2, 1e-3, 0.3), (1, 5e-3, 0.8)])
def test_no_law_of_errors_makes_it_miss_too_often(side, epsilon, delta, share):
    setting = {"n": 20, "epsilon": epsilon, "share": share, "side": side}

    def worst(assumed):
        interval = bounds.approximate(np.arange(21), delta=assumed, **setting)
        return worst_miss_rate(interval, 20, epsilon, delta)

    assert 0.025 < worst(delta) <= 0.05 < worst(0)


@pytest.mark.slow
@pytest.mark.native
def test_the_linear_program_nearly_exhausts_the_bound():
    setting = {"n": 60, "epsilon": 0.2, "share": 0.04, "side": "upper"}
    for assumed, expected in [(1e-4, 0.0498), (0, 0.0559)]:
        interval = bounds.approximate(np.arange(61), delta=assumed, **setting)
        assert worst_miss_rate(interval, 60, 0.2, 1e-4) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("scale", [True, 0.9])
def test_the_occasional_memorizer_breaks_a_bound_that_ignores_delta(flip, scale):
    n, epsilon, often, q, true_risk, runs = 500, 0.1, 0.12, 0.02, 0.1, 6000
    delta = often * (true_risk * (1 - q) - np.exp(epsilon) * q * (1 - true_risk))
    tilt = np.log(true_risk * (1 - q) / (q * (1 - true_risk)))
    rng = np.random.default_rng(0)
    memorizing = rng.binomial(runs, often)
    tables = memorize(n=n, epsilon=tilt, p=true_risk, points=10**7, repetitions=memorizing, rng=rng)
    errors = np.append(tables.losses.sum(axis=1), rng.binomial(n, 0.5, runs - memorizing))
    truth = np.append(tables.true_risk, np.full(runs - memorizing, 0.5))
    errors, truth = (n - errors, 1 - truth) if flip else (errors, truth)
    counts, which = np.unique(errors, return_inverse=True)

    def misses(assumed):
        privacy = Approximate(epsilon, assumed, neighbors="replace")
        made = [certify((np.arange(n) < k) * scale, privacy=privacy) for k in counts]
        low, high = np.array([(c.low, c.high) for c in made])[which].T
        return int(np.sum((truth * scale < low) | (truth * scale > high)))

    assert misses(delta) <= 0.05 * runs
    assert binomtest(misses(0), runs, 0.05, alternative="greater").pvalue < 1e-6


def test_choosing_the_point_after_looking_misses_too_often():
    privacy, n = Gaussian(0.5, neighbors="replace"), 10**6
    epsilons = np.linspace(0, 6, 1201)
    deltas = privacy.delta_at(epsilons)
    often, q, true_risk = np.transpose([(0.033, 0.005, 0.0296), (0.035, 0.4, 0.718)])
    excess = true_risk * (1 - q) - np.exp(epsilons)[:, None] * q * (1 - true_risk)
    assert np.all(excess.clip(min=0) @ often <= deltas)

    errors = binom.ppf(0.95, n, q)
    curve = {"epsilon": epsilons[:, None], "delta": deltas[:, None]}
    in_hindsight = bounds.approximate(errors, n=n, **curve, share=0.9, side="upper").high.min(
        axis=0
    )
    assert often @ (in_hindsight < true_risk) * 0.95 > 0.05
    chosen = [certify(np.arange(n) < k, privacy=privacy, side="upper").high for k in (q * n)]
    assert often @ (chosen < true_risk) <= 0.05


@pytest.mark.parametrize("reserve", [0.5, 0.2, 1e-3])
@pytest.mark.parametrize("n", [1, 7, 400])
def test_the_mean_bound_allows_for_the_quantile_and_little_more(n, reserve):
    risks = np.linspace(0, 1, 98)
    setting = {"n": n, "epsilon": 0.3, "delta": 1e-4, "share": 0.2}
    got = bounds.approximate_mean(risks, reserve=reserve, **setting)
    most = np.maximum(binom.ppf(1 - reserve, n, risks), np.ceil(n * risks))
    fewest = n - np.maximum(binom.ppf(1 - reserve, n, 1 - risks), np.ceil(n * (1 - risks)))

    def at(errors):
        confidence = 1 - 0.05 * (1 - reserve)
        return bounds.approximate(errors.clip(0, n), confidence=confidence, **setting)

    spare = 1 if reserve == 0.5 else 7
    assert np.all((at(most).high - 1e-12 <= got.high) & (got.high <= at(most + spare).high + 1e-12))
    assert np.all((at(fewest - spare).low - 1e-12 <= got.low) & (got.low <= at(fewest).low + 1e-12))


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    epsilon=st.floats(0, 5),
    delta=st.floats(0, 0.1),
    share=st.floats(0.01, 0.99),
    reserve=st.floats(0.001, 0.5),
)
def test_both_ends_rise_with_the_losses_and_part_with_delta(epsilon, delta, share, reserve):
    setting = {"n": 50, "epsilon": epsilon, "share": share}
    for bound, statistic in [
        (bounds.approximate, np.arange(51)),
        (lambda *a, **k: bounds.approximate_mean(*a, reserve=reserve, **k), np.linspace(0, 1, 333)),
    ]:
        low, high = bound(statistic, delta=delta, **setting)
        assert np.all(np.diff([low, high]) >= -1e-15)
        wider = bound(statistic, delta=2 * delta + 1e-9, **setting)
        assert np.all((wider.low <= low) & (low <= high) & (high <= wider.high))


@pytest.mark.parametrize("bound", [bounds.approximate, bounds.approximate_mean])
def test_extreme_arguments_give_an_interval(bound):
    for n, epsilon, delta, share, confidence in itertools.product(
        [1, 1e15],
        [0, 1e-300, 1e3, np.inf],
        [5e-324, 1 - 1e-16],
        [1e-300, 1 - 1e-16],
        [0.5, 1 - 1e-15],
    ):
        statistic = np.array([0, 1]) * (n if bound is bounds.approximate else 1)
        setting = {"epsilon": epsilon, "delta": delta, "share": share, "confidence": confidence}
        low, high = bound(statistic, n=n, **setting)
        assert low[0] == 0 < high[0] <= high[1] == 1 and 0 <= low[1] < 1
        assert delta < 0.5 or (low[1], high[0]) == (0, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"delta": 1}, r"delta must be in \[0, 1\), got 1$"),
        ({"delta": -1e-5}, "delta must be .* got -1e-05"),
        ({"delta": np.nan}, "delta must be a number"),
        ({"share": 0}, "share must be strictly between 0 and 1, got 0"),
        ({"share": 1}, "share must be .* got 1"),
        ({"reserve": 0.6}, r"reserve must be in \(0, 0.5\], got 0.6"),
        ({"reserve": 0}, "reserve must be .* got 0"),
        ({"delta": [0.1, 0.2], "share": [0.1, 0.2, 0.3]}, r"delta has shape \(2,\)"),
        ({"side": "lower"}, "side must be one of"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        bounds.approximate_mean(0.1, **{"n": 10, "epsilon": 1, "delta": 1e-5, **options})


def test_delta_is_not_multiplied_by_the_number_of_rows():
    high = bounds.approximate(5 * 10**7, n=10**9, epsilon=1, delta=1e-5, share=0.9).high
    assert 0 < high - shift(0.05, 1) < 3e-4
