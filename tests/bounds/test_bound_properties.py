"""What every bound must do, whatever its arguments."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dpgen import bounds

seeded = settings(derandomize=True, max_examples=30, deadline=None, database=None)
tenths = st.integers(0, 10)
tens_of_rows = st.integers(1, 10**3) | st.integers(1, 10**10)
epsilons = st.floats(0, 1) | st.floats(0, 1000)
confidences = st.floats(0.5, 1 - 1e-12)

CLOSED_FORMS = {
    "hoeffding": lambda k, n, **rest: bounds.hoeffding(k / n, n=n, **rest),
    "chernoff": lambda k, n, **rest: bounds.chernoff(k / n, n=n, **rest),
    "bennett": lambda k, n, **rest: bounds.bennett(k / n, k / n * (1 - k / n), n=n, **rest),
    "kl": lambda k, n, **rest: bounds.kl(k / n, n=n, **rest),
    "binomial": lambda k, n, **rest: bounds.binomial(k, n=n, **rest),
    "max_information": lambda k, n, **rest: bounds.max_information(k / n, n=n, **rest),
}


def assert_nested(inner, outer):
    # Roots are found to about 1e-10, so nearly equal arguments may swap by that much.
    assert 0 <= outer.low <= inner.low * (1 + 1e-9)
    assert inner.low <= inner.high
    assert inner.high * (1 - 1e-9) <= outer.high <= 1


@pytest.mark.parametrize("name", CLOSED_FORMS)
@seeded
@given(tenths, tens_of_rows, epsilons, confidences, st.integers(2, 10))
def test_monotone_in_n_epsilon_and_confidence(name, tenth, tens, epsilon, confidence, factor):
    def bound(tens=tens, epsilon=epsilon, confidence=confidence):
        return CLOSED_FORMS[name](tenth * tens, 10 * tens, epsilon=epsilon, confidence=confidence)

    interval = bound()
    assert interval.low <= tenth / 10 <= interval.high
    assert_nested(bound(tens=tens * factor), interval)
    assert_nested(interval, bound(epsilon=epsilon * factor + 1e-3))
    assert_nested(interval, bound(confidence=1 - (1 - confidence) / factor))


@seeded
@given(st.lists(st.floats(0, 1), min_size=1, max_size=200), epsilons, confidences)
def test_betting_is_monotone(losses, epsilon, confidence):
    def bound(losses=losses, epsilon=epsilon, confidence=confidence):
        return bounds.betting(losses, epsilon=epsilon, confidence=confidence)

    interval = bound()
    assert interval.low <= np.mean(losses) <= interval.high
    assert_nested(bound(losses=losses * 4), interval)
    assert_nested(interval, bound(epsilon=2 * epsilon + 1e-3))
    assert_nested(interval, bound(confidence=(1 + confidence) / 2))


@pytest.mark.parametrize("name", [name for name in CLOSED_FORMS if name != "chernoff"])
@seeded
@given(tenths, tens_of_rows, epsilons, confidences)
def test_symmetric_under_flipping_the_loss(name, tenth, tens, epsilon, confidence):
    setting = {"n": 10 * tens, "epsilon": epsilon, "confidence": confidence}
    low, high = CLOSED_FORMS[name](tenth * tens, **setting)
    flipped = CLOSED_FORMS[name]((10 - tenth) * tens, **setting)
    assert flipped == pytest.approx((1 - high, 1 - low), abs=1e-10)


def test_chernoff_is_not_symmetric_because_it_favours_small_risks():
    small, large = (bounds.chernoff(risk, n=10**6, epsilon=0.01) for risk in (0.1, 0.9))
    assert small.high - 0.1 < (0.9 - large.low) / 2
