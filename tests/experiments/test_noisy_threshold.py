"""The simple example's closed forms against counting and quadrature."""

import numpy as np
import pytest
from scipy import stats

from dpgen import gibbs
from dpgen.experiments.noisy_threshold import NoisyThreshold


@pytest.mark.parametrize("noise", [0, 0.2, 0.5, 1])
def test_true_risk_is_the_error_on_a_large_sample(noise):
    problem, thresholds = NoisyThreshold(noise), np.array([0, 0.2, 0.5, 0.6, 1])
    x, y = problem.sample(200_000, rng=0)
    errors = np.mean((x > thresholds[:, None]) != y, axis=1)
    np.testing.assert_allclose(errors, problem.true_risk(thresholds), atol=0.004)


@pytest.mark.parametrize(("n", "gamma"), [(1, 2), (5, 0), (12, 3), (30, 60)])
def test_gibbs_averages_match_a_fine_grid(n, gamma):
    problem, grid = NoisyThreshold(0.15), (np.arange(100_000) + 0.5) / 100_000
    x, y = problem.sample(n, rng=n)
    empirical, true = np.mean((x > grid[:, None]) != y, axis=1), problem.true_risk(grid)
    empirical, true = np.r_[empirical, 1 - empirical], np.r_[true, 1 - true]
    posterior = gibbs.posterior(empirical, gamma=gamma)

    run = problem.run(n=n, gamma=gamma, rng=n)
    assert run.gibbs_empirical[0] == pytest.approx(posterior @ empirical, abs=1e-4)
    assert run.gibbs_true[0] == pytest.approx(posterior @ true, abs=1e-4)
    assert run.divergence[0] == pytest.approx(stats.entropy(posterior, true * 0 + 1), abs=1e-3)


def test_one_draw_has_the_gibbs_risks_on_average():
    runs = NoisyThreshold(0.1).run(n=20, gamma=6, repetitions=1000, rng=1)
    assert stats.ttest_rel(runs.cdp_true, runs.gibbs_true).pvalue > 0.01
    assert stats.ttest_rel(runs.cdp_errors / 20, runs.gibbs_empirical).pvalue > 0.01
    colder = NoisyThreshold(0.1).run(n=20, gamma=8, repetitions=200, rng=1)
    assert stats.ttest_ind(runs.cdp_true, colder.gibbs_true, equal_var=False).pvalue < 1e-4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NoisyThreshold(1.5), "noise .* got 1.5"),
        (lambda: NoisyThreshold().true_risk(2), "threshold .* got 2"),
        (lambda: NoisyThreshold().run(n=0, gamma=1), "n .* got 0"),
        (lambda: NoisyThreshold().run(n=5, gamma=-1), "gamma .* got -1"),
        (lambda: NoisyThreshold().run(n=5, gamma=1, repetitions=0), "repetitions .* got 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
