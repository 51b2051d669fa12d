"""Counts beyond 2**31, which a 32-bit platform such as a browser cannot hold in a machine word."""

import math
import sys

import numpy as np
import pytest

import dpgen
from dpgen import bounds, gibbs
from dpgen.experiments import NoisyThreshold, Population, memorize, reusable_holdout

HUGE = [2**31, 2**32 + 1, 10**12]


def test_the_planner_searches_more_sizes_than_a_word_can_count():
    assert dpgen.smallest_n(0.02, risk=0.1, epsilon=0.1, neighbors="replace") == 7259


def test_a_plan_may_ask_for_more_rows_than_a_word_can_count():
    n = dpgen.smallest_n(1e-6, risk=0.5, epsilon=0)
    # At a risk of one half the kl bound is Hoeffding's inequality, to first order.
    assert 1 <= n / (math.log(2 / 0.05) / (2 * 1e-6**2)) < 1.00001


@pytest.mark.parametrize("n", HUGE)
@pytest.mark.parametrize(
    "compute",
    [
        lambda n: bounds.hoeffding(0.25, n=n, epsilon=0).high,
        lambda n: bounds.chernoff(0.25, n=n, epsilon=0).high,
        lambda n: bounds.bennett(0.25, 0.1, n=n, epsilon=0).high,
        lambda n: bounds.kl(0.25, n=n, epsilon=0).high,
        lambda n: bounds.binomial(n // 4, n=n, epsilon=0).high,
        lambda n: bounds.max_information(0.25, n=n, epsilon=0).high,
        lambda n: gibbs.bound(0.25, n=n, gamma=1).high,
        lambda n: 0.25 + dpgen.plan_holdout(n=n, queries=1, hits=0).splitting,
    ],
)
def test_a_margin_shrinks_as_the_root_of_a_huge_n(compute, n):
    assert 0.5 < (compute(n) - 0.25) * math.sqrt(n) < 10


def test_counts_in_narrow_integers_are_not_multiplied_in_them():
    n, errors = np.int32(2**31 - 1), np.int32(2**30)
    assert bounds.binomial(errors, n=n, epsilon=0.1) == bounds.binomial(
        2**30, n=2**31 - 1, epsilon=0.1
    )
    assert dpgen.plan_holdout(n=n, queries=errors, hits=3) == dpgen.plan_holdout(
        n=2**31 - 1, queries=2**30, hits=3
    )


@pytest.mark.parametrize("points", HUGE)
def test_the_memorizer_takes_a_huge_table(points):
    runs = memorize(n=10, epsilon=1, p=0.75, points=points, repetitions=3, rng=0)
    assert runs.true_risk == pytest.approx(0.75, abs=1e-4)


@pytest.mark.parametrize("limit", HUGE)
def test_a_holdout_takes_huge_limits(limit):
    train, holdout = np.random.default_rng(limit).integers(2, size=(2, 100_000))
    mechanism = dpgen.Thresholdout(
        train, holdout, threshold=0.02, sigma=0.001, budget=limit, max_queries=limit, rng=0
    )
    answer = mechanism.query(lambda x: x)
    assert 0.2 < answer.low < 0.5 < answer.high < 0.8


def test_more_voters_than_a_word_can_count_are_all_the_voters():
    runs = reusable_holdout(n=50, d=50, ks=[50, 2**40], repetitions=2, rng=0)
    assert np.array_equal(*runs.plain.fresh.T)


TABLE = Population(np.zeros((2, 1)), np.zeros(2, dtype=np.int64), ("x",))


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("n", lambda size: memorize(n=size, epsilon=1, p=0.5)),
        ("repetitions", lambda size: memorize(n=1, epsilon=1, p=0.5, repetitions=size)),
        (r"n \* repetitions", lambda size: memorize(n=size // 8, epsilon=1, p=0.5, repetitions=8)),
        ("n", lambda size: reusable_holdout(n=size)),
        ("d", lambda size: reusable_holdout(d=size)),
        ("n", NoisyThreshold().sample),
        ("n", TABLE.sample),
    ],
)
def test_an_array_that_cannot_exist_is_refused_by_name(name, call):
    with pytest.raises(ValueError, match=f"^{name} must be at most .* the longest array here"):
        call((sys.maxsize + 1) // 4)


def test_a_table_beyond_the_generators_range_is_refused_by_name():
    with pytest.raises(ValueError, match=r"points must be below 2\*\*63, got 1e\+19"):
        memorize(n=1, epsilon=1, p=0.5, points=1e19)
