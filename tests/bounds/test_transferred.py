"""Theorem 1 with exact binomial tails, near and far beyond where those tails underflow."""

import itertools

import numpy as np
import oracle
import pytest
from oracle import mp, mpf
from scipy.stats import binom, norm

from dpgen import bounds, certify, gibbs, kl_upper, shift
from dpgen.bounds import _clopper_pearson


@pytest.mark.parametrize(
    ("errors", "n", "epsilon", "high"), [(100, 1000, 0.05, 0.138676), (200, 10_000, 0.02, 0.025592)]
)
def test_reference_values(errors, n, epsilon, high):
    assert round(bounds.transferred(errors, n=n, epsilon=epsilon).high, 6) == high


def exact_tail(errors, n, p):
    """P{Bin(n, p) <= errors} for p above errors / n, summed from its largest term down."""
    p = mpf(p)
    term = total = mp.binomial(n, errors) * p**errors * (1 - p) ** (n - errors)
    while errors and term > total * mpf("1e-25"):
        term *= errors * (1 - p) / ((n - errors + 1) * p)
        total, errors = total + term, errors - 1
    return total


# The exponent 2 n t^2 runs from the floor, past 230 where the method changes, to 180,000.
@pytest.mark.parametrize(
    ("n", "epsilon"),
    [
        (20, 0),
        (1000, 0.05),
        (1000, 0.338),
        (1000, 0.34),
        (10**5, 0.001),
        (10**5, 0.05),
        (10**6, 0.3),
    ],
)
def test_each_end_is_just_outside_the_exact_one(n, epsilon):
    t = max(mpf(epsilon), mp.sqrt(mp.log(3 / (1 - mpf(0.95))) / n))
    tail = mp.exp(-2 * n * t**2) / 2
    slack = mpf("1e-3" if tail < 1e-99 else "1e-7")
    for k in [0, 1, 2, n // 10, n // 2]:
        low, high = bounds.transferred(k, n=n, epsilon=epsilon)
        assert 0 <= low <= k / n
        for count, end in [(k, mpf(high)), (n - k, 1 - mpf(low))][: 2 if low > 1e-9 else 1]:
            inner = end - slack * (end - mpf(count) / n)
            assert exact_tail(count, n, end) <= tail < exact_tail(count, n, inner), (k, count)


def test_far_tails_of_a_huge_sample_agree_with_the_integral():
    n, epsilon = 10**12, 2e-5
    high = mpf(bounds.transferred(n // 10, n=n, epsilon=epsilon).high)
    ends = [high, high - mpf("1e-3") * (high - mpf("0.1"))]
    safe, inner = (oracle.binomial_lower_tail(n // 10, n, mp.log(p / (1 - p))) for p in ends)
    assert safe <= mp.exp(-2 * n * mpf(epsilon) ** 2) / 2 < inner


def test_it_lies_between_the_binomial_bound_and_every_closed_form():
    sizes, risks = [100, 10**4, 10**8, 10**15, 1e300], [0, 0.01, 0.1, 0.5, 0.99, 1]
    n, risk, epsilon = np.meshgrid(sizes, risks, [0, 1e-3, 0.03, 0.3, 3, 1e300, np.inf])
    setting, errors = {"n": n, "epsilon": epsilon}, np.round(risk * n)
    low, high = bounds.transferred(errors, **setting)
    variance = risk * (1 - risk) * n / (n - 1)
    closed = [bounds.hoeffding(risk, **setting), bounds.chernoff(risk, **setting)]
    for outer in [*closed, bounds.bennett(risk, variance, **setting)]:
        assert np.all((outer.low <= low + 1e-10) & (high <= outer.high + 1e-10))
    assert np.all((low <= risk) & (risk <= high))
    inner = bounds.binomial(errors, **setting)
    assert np.all((low <= inner.low + 1e-10) & (inner.high <= high + 1e-10))


@pytest.mark.parametrize("tail", [0.5, 0.025, 1e-9, 1e-90])
def test_the_normal_limit_is_safe_and_within_one_error(tail):
    n, share = np.meshgrid([20, 1000, 10**6], [0, 0.05, 0.5, 0.9])
    errors, tails = (n * share).round(), np.full(n.shape, tail)
    limit = _clopper_pearson.normal_log_odds(errors, n - errors, tails)
    assert np.all(_clopper_pearson.upper_log_odds(errors, n - errors, tails) <= limit)
    assert np.all(limit <= _clopper_pearson.upper_log_odds(errors + 1, n - errors - 1, tails))


@pytest.mark.parametrize(
    "bound, tail", [(bounds.binomial, 0.025), (bounds.transferred, (0.05 / 3) ** 2 / 2)]
)
def test_vast_counts_have_the_normal_margin(bound, tail):
    n, risk = np.meshgrid(10 ** np.arange(12, 40, 0.17), [1e-6, 0.03, 0.2, 0.5, 0.9])
    n, errors = n.round(), (risk * n).round()
    low, high = bound(errors, n=n, epsilon=0)
    margin = norm.isf(tail) * np.sqrt(risk * (1 - risk) / n)
    # The skew of the binomial law moves each end by a few errors.
    for width in [errors / n - low, high - errors / n]:
        assert np.all((margin - 5 / n <= width) & (width <= margin + 1e-10))


def test_at_vast_counts_less_confidence_never_raises_the_upper_end():
    setting = {"n": 10**12, "epsilon": 0, "confidence": [0.95, 0.5, 0.05], "side": "upper"}
    high = bounds.binomial(10**11, **setting).high
    assert high[0] > high[1] >= high[2]


def test_the_largest_sample_does_not_overflow():
    high = bounds.transferred(6e307, n=1.2e308, epsilon=1).high
    assert high == pytest.approx(kl_upper(0.5, 2))


def test_it_widens_with_epsilon_through_the_change_of_method():
    for errors in [0, 1, 3, 500, 9999]:
        low, high = bounds.transferred(errors, n=10_000, epsilon=np.linspace(0.1, 0.115, 400))
        assert np.all(np.diff(low) <= 0) and np.all(np.diff(high) >= 0)


def test_above_the_floor_more_rows_widen_it_towards_the_kl_limit():
    sizes = 10 ** np.arange(4, 11)
    high = bounds.transferred(sizes // 10, n=sizes, epsilon=0.05).high
    assert np.all(np.diff(high) > 0) and high[-1] == pytest.approx(kl_upper(0.1, 2 * 0.05**2))


def test_it_covers_the_memorizer_exactly_and_needs_its_epsilon():
    n, errors = 10_000, np.arange(10_001)

    def worst_miss(claimed):
        low, high = bounds.transferred(errors, n=n, epsilon=claimed)
        return max(
            binom.pmf(errors, n, shift(p, sign * 0.2))[(p < low) | (high < p)].sum()
            for p, sign in itertools.product([0.01, 0.3, 0.5], [-1, 1])
        )

    assert worst_miss(0.2) <= 0.05 < 0.5 < worst_miss(0.04)


def test_certify_and_select_take_it_for_zero_one_losses_alone():
    losses = np.arange(1000) < 100
    for certificate in [
        certify(losses, epsilon=0.1, neighbors="replace", method="transferred"),
        certify(losses * 1.0, epsilon=0.05, method="transferred", neighbors="add-remove"),
        gibbs.select([losses], epsilon=0.1, method="transferred").certificate,
    ]:
        assert (certificate.low, certificate.high) == bounds.transferred(100, n=1000, epsilon=0.1)
        assert "transferred binomial" in " ".join(str(certificate).split())
    with pytest.raises(ValueError, match="0 or 1 for method='transferred', got 0.5"):
        certify([0, 0.5], epsilon=0.1, neighbors="replace", method="transferred")
    # The faulty candidate is never the one drawn.
    with pytest.raises(ValueError, match="0 or 1 for method='transferred', got 0.5"):
        gibbs.select([[0, 0], [1, 0.5]], epsilon=100, method="transferred")
