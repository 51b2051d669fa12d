"""Thresholdout's noise, in distribution, against the published algorithm."""

import numpy as np
import pytest
from holdouts import honest, overfitted, thresholdout
from scipy import integrate, stats

from dpgen import BudgetExhausted, bounds
from dpgen.holdout import _thresholdout as module
from dpgen.holdout._thresholdout import laplace

SIGMA, THRESHOLD, RUNS = 0.01, 0.2, 2500
HALF = np.full(1, 0.5)


def two_queries(gap):
    """Whether each of two queries with this gap was a hit, and the first one's answer, per run."""
    settings = {"threshold": THRESHOLD, "sigma": SIGMA, "rng": np.random.default_rng(0)}
    runs = []
    for _ in range(RUNS):
        mechanism = thresholdout(HALF - gap, HALF, **settings)
        first, second = mechanism.query(np.array), mechanism.query(np.array)
        runs.append((first.spent, second.spent, first.value))
    return np.transpose(runs)


def published_law(gap):
    """The chances of echo-echo, echo-hit, hit-echo and hit-hit."""

    def all_echoes(count):
        def density(noise):
            echo = stats.laplace.sf(gap - THRESHOLD - noise, scale=4 * SIGMA)
            return stats.laplace.pdf(noise, scale=2 * SIGMA) * echo**count

        grid = np.linspace(-0.5, 0.5, 20_001)
        return integrate.simpson(density(grid), x=grid)

    once, twice = all_echoes(1), all_echoes(2)
    # Echoes share a threshold. A hit renews it, so what follows a hit is independent of it.
    return np.array([twice, once - twice, (1 - once) * once, (1 - once) ** 2])


def least_p_value():
    """Of the pattern of hits at two gaps, and of the noise on the answers."""
    p_values = []
    for gap in THRESHOLD + 0.01, THRESHOLD - 0.07:
        first, second, values = two_queries(gap)
        seen, law = np.bincount((2 * first + second).astype(int), minlength=4), published_law(gap)
        p_values.append(stats.chisquare(seen, RUNS * law / law.sum()).pvalue)
        p_values.append(stats.kstest(values[first == 1], stats.laplace(0.5, SIGMA).cdf).pvalue)
        if min(p_values) < 1e-4:
            break
    return min(p_values)


@pytest.fixture
def no_intervals(monkeypatch):
    """They take most of a query's time, and play no part in its noise."""
    monkeypatch.setattr(module, "thresholdout_interval", lambda *_, **__: (0, 1))
    return monkeypatch


def test_the_noise_has_the_published_law(no_intervals):
    assert least_p_value() > 0.01


def scaled(name, factor):
    return lambda key, purpose, i: laplace(key, purpose, i) * (factor if purpose == name else 1)


def never_renewed(key, purpose, number):
    return laplace(key, purpose, 0 if purpose == "threshold" else number)


def always_renewed(key, purpose, number, fresh=iter(range(10**9))):  # noqa: B008
    return laplace(key, purpose, next(fresh) if purpose == "threshold" else number)


@pytest.mark.native  # In WebAssembly these take five minutes.
@pytest.mark.parametrize(
    "wrong",
    [
        pytest.param(
            scaled("threshold", 0.5), id="half the threshold noise", marks=pytest.mark.slow
        ),
        pytest.param(
            scaled("comparison", 0.5), id="half the comparison noise", marks=pytest.mark.slow
        ),
        pytest.param(scaled("answer", 0.5), id="half the answer noise"),
        never_renewed,
        pytest.param(always_renewed, marks=pytest.mark.slow),
    ],
)
def test_the_same_check_rejects_wrong_noise(wrong, no_intervals):
    no_intervals.setattr(module, "laplace", wrong)
    assert least_p_value() < 1e-4


def test_each_interval_allows_for_the_transcript_before_it():
    mechanism, scale = thresholdout(), 0.002 * 3000
    echo = 0.1 + 0.004 * np.log(2 * 4 / 0.05) + 0.008 * np.log(2 * 50 / 0.05)
    hit = 0.002 * np.log(4 * 4 / 0.05)
    steps = [(honest, echo, 0), (overfitted, hit, 0.5), (honest, echo, 2), (honest, echo, 2.5)]
    for query, allowance, cost in steps:
        assert mechanism.epsilon == pytest.approx(cost / scale)
        value, low, high, _ = mechanism.query(query)
        ends = [value - allowance, value + allowance]
        expected = bounds.kl(ends, n=3000, epsilon=cost / scale, confidence=1 - 0.05 / (4 * 50))
        assert (low, high) == pytest.approx((expected.low[0], expected.high[1]))


def test_the_limit_on_queries_is_enforced():
    mechanism = thresholdout(max_queries=2)
    mechanism.query(honest)
    assert (mechanism.remaining, mechanism.queries_remaining) == (1, 1)
    mechanism.query(honest)
    with pytest.raises(BudgetExhausted, match="max_queries=2"):
        mechanism.query(honest)
