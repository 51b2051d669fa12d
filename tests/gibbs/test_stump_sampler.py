"""The stump sampler against brute force: its law, its privacy and its coverage."""

import itertools
import math

import numpy as np
import pytest
from scipy import integrate, stats

from dpgen import bounds, gibbs
from dpgen.estimators import CatoniStumpClassifier
from dpgen.experiments import breast_cancer, diamonds
from dpgen.gibbs import _stumps
from dpgen.privacy import exact_epsilon

# Unequal ranges; ties within and across the classes; values on and beyond both bounds.
X = np.array([[0, -7], [0.2, 12], [0.2, 3], [0.2, 10], [0.55, 3], [0.9, 6], [1, 8], [1.4, -2]])
Y = np.array([0, 0, 1, 0, 1, 0, 1, 1], dtype=bool)
LOWS, HIGHS = np.array([0.0, -2.0]), np.array([1.0, 10.0])


def errors_by_counting(X, y, feature, threshold, sign):
    return np.sum(((X[:, feature] > threshold) == (sign > 0)) != y)


def integrated_law(gamma, bins):
    """P{feature, sign, bin of the threshold}, by quadrature of the posterior's definition."""
    mass = np.zeros((2, 2, bins))
    for feature, sign, position in np.ndindex(mass.shape):
        edges = np.linspace(LOWS[feature], HIGHS[feature], bins + 1)

        def density(t, feature=feature, sign=sign):
            risk = errors_by_counting(X, Y, feature, t, 2 * sign - 1) / len(Y)
            return math.exp(-gamma * risk) / (HIGHS - LOWS)[feature]

        piece = edges[position : position + 2]
        mass[feature, sign, position] = integrate.quad(density, *piece, points=X[:, feature])[0]
    return (mass / mass.sum()).ravel()


def test_draws_follow_the_integrated_posterior():
    rng, draws, bins = np.random.default_rng(0), 6000, 7
    counts = np.zeros((2, 2, bins))
    for _ in range(draws):
        feature, threshold, sign = _stumps.draw(X, Y, lows=LOWS, highs=HIGHS, gamma=4, rng=rng)
        share = (threshold - LOWS[feature]) / (HIGHS - LOWS)[feature]
        assert 0 <= share < 1
        counts[feature, int(sign > 0), int(share * bins)] += 1

    def p_value(gamma):
        return stats.chisquare(counts.ravel(), draws * integrated_law(gamma, bins)).pvalue

    assert p_value(4) > 0.01
    assert p_value(3.2) < 1e-4 and p_value(4.8) < 1e-4


@pytest.mark.native
def test_the_estimator_draws_at_gamma_n_epsilon_over_2():
    for seed in range(40):
        model = CatoniStumpClassifier(1, (LOWS, HIGHS), random_state=seed).fit(X, Y)
        stump = _stumps.draw(X, Y, lows=LOWS, highs=HIGHS, gamma=4, rng=np.random.default_rng(seed))
        assert (model.feature_, model.threshold_, model.sign_) == stump


def test_cells_count_errors_as_a_prediction_would():
    rng = np.random.default_rng(1)
    for n in rng.integers(1, 12, size=100):
        x, y = rng.integers(-1, 6, size=n), rng.random(n) < rng.random()
        cells = _stumps.cut(np.concatenate([x[~y], x[y]]), np.sum(~y), 0, 4)
        assert cells.masses.sum() == 1
        for cell in np.flatnonzero(cells.masses):
            for threshold in (cells.edges[cell], np.nextafter(cells.edges[cell + 1], -1)):
                assert cells.errors[cell] == errors_by_counting(x[:, None], y, 0, threshold, 1)


def law_of_the_sampler(data, gamma, pieces):
    """P{feature, sign, piece of [0, 1)}, multiplied out from the stages that the sampler runs."""
    table = np.array(sorted(data, key=lambda row: row[-1]))
    negatives, n = int(np.sum(table[:, -1] == 0)), len(data)
    features = [_stumps.cut(column, negatives, 0, 1) for column in table[:, :-1].T]
    risks, weights = np.transpose([cells.total_weight(gamma) for cells in features])
    law = []
    for cells, share in zip(
        features, gibbs.posterior(risks, gamma=gamma, prior=weights), strict=True
    ):
        (counts, weights), mass = cells.levels(gamma), cells.levels(0)[1]
        density = np.zeros(n + 1)
        density[counts] = share * weights / weights.sum() / mass
        errors = cells.errors[np.searchsorted(cells.edges, pieces[:-1], side="right") - 1]
        law += [density[errors] * np.diff(pieces), density[n - errors] * np.diff(pieces)]
    return np.concatenate(law)


@pytest.mark.parametrize(("n", "gamma"), [(2, 1), (2, 6), (3, 4)])
def test_the_sampler_is_private_at_2_gamma_over_n_and_not_at_gamma_over_n(n, gamma):
    rows = list(itertools.product([0.49, 0.51, 1.5], [0, 0.7], [0, 1]))
    # Rows fall only between pieces, so the density is constant on each and nothing is hidden.
    pieces = np.array([0, 0.49, 0.51, 0.7, 1])
    epsilon = exact_epsilon(lambda data: law_of_the_sampler(data, gamma, pieces), rows=rows, n=n)
    assert gamma / n * 1.2 < epsilon <= gibbs.to_epsilon(gamma, n=n) + 1e-12


@pytest.mark.parametrize("epsilon", [1e9, 1e308, math.inf])
@pytest.mark.native
def test_huge_epsilon_is_uniform_on_the_best_stumps(epsilon):
    # Both features separate the classes, the second over three times the length.
    X, y = [[0.1, 0.1], [0.3, 0.7]], [0, 1]
    model = CatoniStumpClassifier(epsilon, (0, 1), random_state=np.random.default_rng(2))
    features = [model.fit(X, y).feature_ for _ in range(200)]
    assert stats.binomtest(sum(features), 200, 0.75).pvalue > 0.01
    assert stats.binomtest(sum(features), 200, 0.5).pvalue < 1e-6
    assert model.certificate().risk == 0 and model.certificate().vacuous


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.native
def test_adjacent_floats_are_separated(dtype):
    X = np.array([[1], [np.nextafter(dtype(1), dtype(2))]], dtype=dtype)
    for seed in range(20):
        model = CatoniStumpClassifier(1e9, (0, 2), random_state=seed).fit(X, [0, 1])
        assert model.predict(X).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("table", "n", "epsilon"), [(breast_cancer, 300, 0.3), (diamonds, 2000, 0.05)]
)
@pytest.mark.native
def test_certificates_cover_on_a_real_table(table, n, epsilon):
    population, rng = table(), np.random.default_rng(3)
    # The population is public here; only the sampled rows are the learner's data.
    ranges = (population.X.min(axis=0), population.X.max(axis=0))
    model = CatoniStumpClassifier(epsilon, ranges, random_state=rng)
    misses = misses_if_narrower = 0
    for _ in range(150):
        certificate = model.fit(*population.sample(n, rng)).certificate()
        truth = population.error(model)
        misses += not certificate.low <= truth <= certificate.high
        misses_if_narrower += (
            abs(truth - certificate.risk) > (certificate.high - certificate.low) / 8
        )
    assert misses <= 0.05 * 150 < misses_if_narrower


@pytest.mark.native
def test_certificates_cover_when_the_learner_overfits():
    # Labels are noise, so every true error is 1/2, and 100 features give plenty to overfit.
    n, rng = 100, np.random.default_rng(4)
    model = CatoniStumpClassifier(0.9, (0, 1), random_state=rng)
    certificates = [
        model.fit(rng.random((n, 100)), rng.random(n) < 0.5).certificate() for _ in range(80)
    ]
    assert np.mean([not c.low <= 0.5 <= c.high for c in certificates]) <= 0.05
    ignoring_epsilon = bounds.binomial([round(c.risk * n) for c in certificates], n=n, epsilon=0)
    assert np.mean(ignoring_epsilon.high < 0.5) > 0.25
