"""The finite posterior, its draws, the Gibbs bound and private selection."""

import math

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dpgen import bounds, certify, gibbs
from dpgen.divergence import kl
from dpgen.privacy import exact_epsilon

GAMMAS = st.one_of(st.floats(0, 50), st.floats(0, 1e9))
WEIGHTS = st.one_of(st.just(0.0), st.floats(1e-300, 1e300))
CANDIDATES = st.lists(st.tuples(st.floats(0, 1), WEIGHTS), min_size=1, max_size=6).filter(
    lambda pairs: any(weight for _, weight in pairs)
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(CANDIDATES, GAMMAS)
def test_posterior_matches_high_precision_arithmetic(candidates, gamma):
    risks, prior = zip(*candidates, strict=True)
    with mpmath.workdps(50):
        weights = [weight * mpmath.exp(-mpmath.mpf(gamma) * risk) for risk, weight in candidates]
        expected = [float(weight / sum(weights)) for weight in weights]
    found = gibbs.posterior(risks, gamma=gamma, prior=prior)
    np.testing.assert_allclose(found, expected, rtol=1e-11, atol=1e-300)


@pytest.mark.parametrize(
    ("risks", "gamma", "prior", "expected"),
    [
        ([0, 1], 4000, [0, 1], [0, 1]),
        ([0, 1], 1e9, [0, 1], [0, 1]),
        ([0.7, 0.7, 0.9], 1e9, [1, 3, 5], [0.25, 0.75, 0]),
        ([0.7, 0.7, 0.9], 1e308, [1, 3, 5], [0.25, 0.75, 0]),
        ([0.1, 0.7, 0.7, 0.9], math.inf, [0, 1, 3, 5], [0, 0.25, 0.75, 0]),
        ([0, 1], 0, [1e308, 1e308], [0.5, 0.5]),
        ([0.3], 5, None, [1]),
    ],
)
def test_posterior_at_the_extremes(risks, gamma, prior, expected):
    np.testing.assert_allclose(gibbs.posterior(risks, gamma=gamma, prior=prior), expected, 1e-14)


def test_posterior_leaves_its_arguments_alone():
    risks, prior = np.array([0.2, 0.4]), np.array([2.0, 1.0])
    gibbs.posterior(risks, gamma=3, prior=prior)
    assert risks.tolist() == [0.2, 0.4] and prior.tolist() == [2, 1]


def test_draws_follow_the_posterior():
    risks, prior, rng = (
        np.array([0.1, 0.2, 0.5, 0]),
        np.array([1, 2, 3, 0]),
        np.random.default_rng(0),
    )
    counts = np.bincount([gibbs.draw(risks, gamma=5, prior=prior, rng=rng) for _ in range(3000)])
    assert len(counts) == 3

    def p_value(gamma):
        weights = (prior * np.exp(-gamma * risks))[:3]
        return stats.chisquare(counts, 3000 * weights / weights.sum()).pvalue

    assert p_value(5) > 0.01 > 1e-6 > p_value(4)


@pytest.mark.parametrize("n", [1, 2, 4])
@pytest.mark.parametrize("gamma", [0.3, 2, 20])
def test_a_draw_is_private_at_2_gamma_over_n_and_not_at_gamma_over_n(n, gamma):
    # A row is its loss under each of two candidates.
    rows = [(0, 0), (0, 1), (1, 0), (1, 1), (0.3, 0.8)]
    epsilon = exact_epsilon(
        lambda data: gibbs.posterior(np.mean(data, axis=0), gamma=gamma, prior=[1, 1e-12]),
        rows=rows,
        n=n,
    )
    assert epsilon <= gibbs.to_epsilon(gamma, n=n) + 1e-12
    assert epsilon > 1.99 * gamma / n


def test_conversions_are_inverse_and_broadcast():
    epsilon, n = np.array([0, 0.1, 3, math.inf]), np.array([[10], [1e6]])
    gamma = gibbs.to_gamma(epsilon, n=n)
    assert gamma[0].tolist() == [0, 0.5, 15, math.inf]
    np.testing.assert_allclose(gibbs.to_epsilon(gamma, n=n), [epsilon, epsilon])


def test_gibbs_risk_is_the_posterior_mean():
    gamma = math.log(3) / 0.2  # odds of 3 to 1
    assert gibbs.risk([0.1, 0.3], gamma=gamma) == pytest.approx(0.15)
    assert gibbs.risk([0.1, 0.3], gamma=gamma, true_risks=[1, 0]) == pytest.approx(0.75)
    assert gibbs.risk([0.1, 0.3], gamma=gamma, prior=[1, 3]) == pytest.approx(0.2)
    assert all(gibbs.risk(np.ones(k), gamma=1) <= 1 for k in range(1, 60))


def test_bound_solves_its_equation_at_both_ends():
    risk, n, gamma = np.array([0.05, 0.3, 0.9]), np.array([[200], [10**6]]), 30
    radius = (gamma / np.sqrt(2 * n) + np.sqrt(np.log(2 * np.sqrt(n) / 0.01))) ** 2 / n
    low, high = gibbs.bound(risk, n=n, gamma=gamma, confidence=0.99)
    assert np.all((low < risk) & (risk < high))
    for end in (low, high):
        np.testing.assert_allclose(kl(risk, end) / radius, 1, rtol=1e-7)
    upper = gibbs.bound(risk, n=n, gamma=gamma, confidence=0.99, side="upper")
    assert np.all(upper.low == 0) and np.all(upper.high == high)


@pytest.mark.parametrize("gamma", [1e9, 1e200, math.inf])
def test_bound_is_vacuous_at_huge_gamma(gamma):
    assert gibbs.bound(0.2, n=100, gamma=gamma) == (0, 1)


def test_bound_covers_a_class_that_overfits_and_needs_its_gamma():
    # 20,000 coin-tossing candidates: every true risk is 1/2.
    n, gamma, rng = 20, 40, np.random.default_rng(1)
    risks = [gibbs.risk(rng.binomial(n, 0.5, 20_000) / n, gamma=gamma) for _ in range(50)]
    assert np.all(gibbs.bound(risks, n=n, gamma=gamma).high >= 0.5)
    assert np.mean(gibbs.bound(risks, n=n, gamma=0).high < 0.5) > 0.5


def test_select_is_one_draw_and_the_certificate_of_what_it_drew():
    losses = np.random.default_rng(2).random((6, 40)) < 0.4
    prior, options = [1, 2, 0, 1, 5, 1], {"epsilon": 0.7, "confidence": 0.9, "side": "upper"}
    for seed in range(30):
        chosen, certificate = gibbs.select(losses, prior=prior, rng=seed, **options)
        assert chosen == gibbs.draw(losses.mean(axis=1), gamma=14, prior=prior, rng=seed)
        assert certificate == certify(losses[chosen], neighbors="replace", **options)


@pytest.mark.parametrize(
    ("losses", "method", "expected"),
    [
        ([[True, False], [True, True]], None, "binomial"),
        (pd.DataFrame({"a": [0, 1, 1], "b": [1, 0, 0]}).T, None, "binomial"),
        (
            pd.DataFrame([[True, False], [False, False]], index=["a", "b"], dtype="boolean"),
            None,
            "binomial",
        ),
        ([[0, 0], [0.5, 1]], None, "betting"),
        (np.array([[0, 0], [0.5, 1]], dtype=object), None, "betting"),
        ([[0, 0], [0, 1]], "kl", "kl"),
    ],
)
def test_the_type_of_the_whole_table_decides_the_method(losses, method, expected):
    assert gibbs.select(losses, epsilon=50, method=method, rng=0).certificate.method == expected


def test_selection_covers_where_a_test_set_interval_does_not():
    n, rng = 100, np.random.default_rng(3)
    tables = (rng.random((300, n)) < 0.5 for _ in range(300))
    certificates = [
        gibbs.select(table, epsilon=0.5, n=table.shape[1], rng=rng).certificate for table in tables
    ]
    assert np.mean([not c.low <= 0.5 <= c.high for c in certificates]) <= 0.05
    naive = bounds.binomial([round(c.risk * n) for c in certificates], n=n, epsilon=0)
    assert np.mean(naive.high < 0.5) > 0.12


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gibbs.posterior([0.1, 1.2], gamma=1), r"risks must be in \[0, 1\], got 1.2"),
        (lambda: gibbs.posterior([0.1, math.nan], gamma=1), "risks .* got nan"),
        (lambda: gibbs.posterior([], gamma=1), r"risks .* got shape \(0,\)"),
        (lambda: gibbs.posterior([[0, 1]], gamma=1), r"risks .* got shape \(1, 2\)"),
        (lambda: gibbs.posterior([0, 1], gamma=-1), "gamma must be at least 0, got -1"),
        (lambda: gibbs.posterior([0, 1], gamma=[1, 2]), "gamma must be a single number"),
        (lambda: gibbs.posterior([0, 1], gamma=1, prior=[0, 0]), "prior .* only zeros"),
        (lambda: gibbs.posterior([0, 1], gamma=1, prior=[2, -1]), "prior .* got -1"),
        (lambda: gibbs.posterior([0, 1], gamma=1, prior=[1, math.inf]), "prior .* got inf"),
        (lambda: gibbs.posterior([0, 1], gamma=1, prior=[1]), r"prior .* \(2\), got shape"),
        (lambda: gibbs.draw([0, 1], gamma=1, rng=-1), "rng .* got -1"),
        (lambda: gibbs.risk([0, 1], gamma=1, true_risks=[0]), "true_risks .* got shape"),
        (lambda: gibbs.to_gamma(-0.1, n=5), "epsilon .* got -0.1"),
        (lambda: gibbs.to_epsilon(1, n=0), "n must be at least 1, got 0"),
        (lambda: gibbs.bound(0.1, n=7, gamma=1), "n must be at least 8, got 7"),
        (lambda: gibbs.bound(0.1, n=9, gamma=1, confidence=95), "confidence .* got 95"),
        (lambda: gibbs.bound(0.1, n=9, gamma=1, side="lower"), "side .* got 'lower'"),
        (lambda: gibbs.select([0, 1], epsilon=1), r"losses .* got shape \(2,\)"),
        (lambda: gibbs.select([[]], epsilon=1), r"losses .* got shape \(1, 0\)"),
        (lambda: gibbs.select([[0, 0], [0, 2]], epsilon=99), r"got 2 at position \(1, 1\). Use a"),
        (
            lambda: gibbs.select([[0, 0], [0, math.nan]], epsilon=99),
            r"got NaN at position \(1, 1\)",
        ),
        (lambda: gibbs.select([[0, 0], [None, 1]], epsilon=99), r"got None at position \(1, 0\)"),
        (lambda: gibbs.select([[0.1, 0.2], [0.1, 2.3]], epsilon=99), "look like log-loss"),
        (
            lambda: gibbs.select(np.ma.array(np.eye(2), mask=[[0, 0], [1, 0]]), epsilon=99),
            r"got a masked entry at position \(1, 0\)",
        ),
        (lambda: gibbs.select([[0, 0], [0]], epsilon=1), "losses .* same rows"),
        (
            lambda: gibbs.select([[0, 0], [1, 0.5]], epsilon=99, method="binomial"),
            "losses must be 0 or 1 for method='binomial', got 0.5",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def coin_flips(candidates, rows):
    """A table as people make it: a row for each example. Candidate 1 alone is never wrong."""
    table = np.random.default_rng(0).random((rows, candidates)) < 0.5
    table[:, 1] = False
    return table


FRAMES = {
    "bare": pd.DataFrame,
    "named columns": lambda table: pd.DataFrame(table).add_prefix("model "),
    "named both ways": lambda table: pd.DataFrame(table).add_prefix("model ").rename(index=str),
    "shuffled rows": lambda table: pd.DataFrame(table).sample(frac=1, random_state=0),
    "polars": lambda table: pytest.importorskip("polars").DataFrame(table, orient="row"),
}


@pytest.mark.native
@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
@pytest.mark.parametrize(("candidates", "rows"), [(3, 50), (300, 50), (50, 50)])
def test_a_frame_with_a_column_for_each_candidate_is_refused(frame, candidates, rows):
    losses = frame(coin_flips(candidates, rows))
    with pytest.raises(ValueError, match=rf"write select\(np.asarray\(losses\).T, n={rows},"):
        gibbs.select(losses, epsilon=9)
    with pytest.raises(ValueError, match=r"np.asarray\(losses\).T"):
        gibbs.select(losses, epsilon=9, n=rows)
    chosen, certificate = gibbs.select(np.asarray(losses).T, epsilon=9, n=rows, rng=0)
    assert (chosen, certificate.n) == (1, rows)


@pytest.mark.native
def test_a_frame_with_a_row_for_each_candidate_is_read_once_that_is_clear():
    named = FRAMES["named columns"](coin_flips(3, 50)).T
    assert gibbs.select(named, epsilon=9, rng=0).candidate == 1
    assert gibbs.select(named.reset_index(drop=True), epsilon=9, n=50, rng=0).candidate == 1


def test_more_candidates_than_rows_need_n():
    losses = coin_flips(300, 50).T
    with pytest.raises(ValueError, match=r"got shape \(300, 50\).*n=50, \.\.\."):
        gibbs.select(losses, epsilon=9)
    with pytest.raises(ValueError, match=r"with n=49, got \(300, 50\)\.$"):
        gibbs.select(losses, epsilon=9, n=49)
    assert gibbs.select(losses, epsilon=9, n=50, rng=0).candidate == 1


def test_a_list_of_masked_rows_is_refused():
    with pytest.raises(ValueError, match=r"masked entry at position \(1, 0\)"):
        gibbs.select([np.ma.array([0, 1]), np.ma.array([0, 1], mask=[1, 0])], epsilon=1)
