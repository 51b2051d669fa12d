"""Coverage against the memorizer, which overfits most. Understating epsilon must fail."""

import itertools

import numpy as np
import pytest
from scipy.stats import binomtest

import dpgen
from dpgen.experiments import memorize


def miss_test(runs, *, method, epsilon, side, flip=False, scale=None):
    """The miss rate of 95% certificates, and the p-value of its being at most 5%."""
    losses, truth = (~runs.losses, 1 - runs.true_risk) if flip else runs
    if scale is not None:
        losses, truth = losses * scale, truth * scale
    # A certificate ignores the order of rows, so runs with one total can share one.
    _, first, which = np.unique((losses > 0).sum(axis=1), return_index=True, return_inverse=True)
    certificates = [
        dpgen.certify(losses[run], epsilon=epsilon, neighbors="replace", method=method, side=side)
        for run in first
    ]
    low, high = np.array([(c.low, c.high) for c in certificates])[which].T
    misses = int(np.sum((truth < low) | (truth > high)))
    return misses / len(truth), binomtest(misses, len(truth), 0.05, alternative="greater").pvalue


@pytest.fixture(scope="module")
def runs():
    return memorize(n=200, epsilon=0.5, p=0.3, repetitions=20_000, rng=0)


@pytest.mark.parametrize(("side", "flip"), [("upper", False), ("both", False), ("both", True)])
@pytest.mark.parametrize(
    ("method", "scale", "understated"),
    [("binomial", None, 0.8), ("kl", None, 0.4), ("betting", None, 0.3), ("betting", 0.7, 0.3)],
)
def test_sharp_bounds_cover_and_need_their_epsilon(runs, method, scale, understated, side, flip):
    options = {"method": method, "side": side, "flip": flip, "scale": scale}
    assert miss_test(runs, epsilon=0.5, **options)[0] <= 0.05
    assert miss_test(runs, epsilon=0.5 * understated, **options)[1] < 1e-6


def test_the_memorizer_nearly_exhausts_the_binomial_bound(runs):
    assert 0.03 < miss_test(runs, method="binomial", epsilon=0.5, side="upper")[0] <= 0.05


def test_the_memorizer_breaks_any_tighter_bound():
    high = dpgen.bounds.binomial(40, n=200, epsilon=0.5, side="upper").high

    def chance_of_at_most_40_errors(true_risk):
        runs = memorize(n=200, epsilon=0.5, p=true_risk, points=10**9, repetitions=20_000, rng=3)
        return binomtest(int(np.sum(runs.losses.sum(axis=1) <= 40)), 20_000, 0.05)

    assert chance_of_at_most_40_errors(high).pvalue > 0.01
    # A bound that said high - 0.005 at 40 errors would miss this true risk too often.
    too_often = chance_of_at_most_40_errors(high - 0.004)
    assert too_often.statistic > 0.05 and too_often.pvalue < 1e-6


@pytest.mark.parametrize("method", ["hoeffding", "chernoff", "bennett", "transferred"])
def test_the_papers_bounds_cover_and_need_their_epsilon(method):
    # They have so much slack that only a large sample and a gross understatement break them.
    runs = memorize(n=100_000, epsilon=0.1, p=0.5, points=10**8, repetitions=10, rng=1)
    assert dpgen.certify(runs.losses[0], epsilon=0.1, neighbors="replace", method=method).high < 1
    assert miss_test(runs, method=method, epsilon=0.1, side="both")[0] == 0
    assert miss_test(runs, method=method, epsilon=0.005, side="both")[1] < 1e-6


def test_the_memorizers_shortcut_has_the_law_of_the_whole_table():
    n, points, p, epsilon = 3, 3, 0.4, 1.0
    exact = np.zeros((n + 1, points + 1))
    for rows in itertools.product(range(points), repeat=n):
        rates = np.where(np.isin(range(points), rows), dpgen.shift(p, -epsilon), p)
        for table in map(np.array, itertools.product([0, 1], repeat=points)):
            weight = np.prod(np.where(table, rates, 1 - rates)) / points**n
            exact[table[list(rows)].sum(), table.sum()] += weight

    def distance(epsilon):
        runs = memorize(n=n, epsilon=epsilon, p=p, points=points, repetitions=100_000, rng=2)
        seen = np.zeros_like(exact)
        np.add.at(seen, (runs.losses.sum(axis=1), np.rint(runs.true_risk * points).astype(int)), 1)
        return np.abs(seen / seen.sum() - exact).sum()

    assert distance(epsilon) < 0.015 < distance(0.9 * epsilon)
