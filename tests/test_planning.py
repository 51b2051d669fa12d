import math

import numpy as np
import pytest

from dpgen import Unreachable, bounds, certify, largest_epsilon, shift, smallest_n


@pytest.mark.parametrize("method", ["kl", "hoeffding", "chernoff"])
@pytest.mark.parametrize("risk", [0, 0.1, 0.9])
def test_smallest_n_is_the_first_that_reaches(method, risk):
    n = smallest_n(
        0.04, risk=risk, epsilon=0.01, neighbors="replace", confidence=0.9, method=method
    )
    before, at = getattr(bounds, method)(risk, n=[n - 1, n], epsilon=0.01, confidence=0.9).high
    assert at <= risk + 0.04 < before


@pytest.mark.parametrize("method", ["binomial", "bennett"])
def test_plans_for_mistakes_hold_from_there_on_and_are_nearly_least(method):
    n = smallest_n(0.04, risk=0.1, epsilon=0.01, neighbors="replace", side="upper", method=method)

    def high(size):
        return certify(
            np.arange(size) < size // 10,
            epsilon=0.01,
            neighbors="replace",
            side="upper",
            method=method,
        ).high

    assert all(high(size) <= 0.14 for size in range(n, n + 20))
    assert high((n - 1) // 10 * 10) > 0.14


@pytest.mark.parametrize("method", ["kl", "binomial", "hoeffding", "chernoff", "bennett"])
def test_largest_epsilon_is_the_last_that_reaches(method):
    epsilon = largest_epsilon(0.05, risk=0.1, n=10_000, neighbors="replace", method=method)
    losses = np.arange(10_000) < 1000
    at, beyond = (
        certify(losses, epsilon=epsilon + d, neighbors="replace", method=method).high
        for d in (-1e-12, 1e-9)
    )
    assert at <= 0.15 < beyond


def test_the_floor_that_epsilon_sets():
    floor = shift(0.1, 0.5) - 0.1
    assert smallest_n(floor + 1e-4, risk=0.1, epsilon=0.5, neighbors="replace") > 10**8
    with pytest.raises(Unreachable, match="no n reaches .* margin of 0.05483"):
        smallest_n(floor - 1e-4, risk=0.1, epsilon=0.5, neighbors="replace")


def test_the_floor_that_n_sets():
    with pytest.raises(Unreachable, match="no epsilon reaches margin=0.01 with n=100"):
        largest_epsilon(0.01, risk=0.1, n=100, neighbors="replace")


def test_a_margin_that_reaches_one_is_free():
    assert smallest_n(0.5, risk=0.5, epsilon=3, neighbors="replace") == 1
    assert largest_epsilon(0.5, risk=0.5, n=10, neighbors="replace") == math.inf


@pytest.mark.parametrize(
    ("name", "value"),
    [("margin", 0), ("margin", 5), ("risk", 10), ("confidence", 95), ("method", "betting")],
)
def test_bad_arguments_are_named(name, value):
    arguments = {"margin": 0.1, "risk": 0.1, name: value}
    for plan, known in [(smallest_n, {"epsilon": 0.1}), (largest_epsilon, {"n": 1000})]:
        with pytest.raises(ValueError, match=f"{name} must be .* got '?{value}"):
            plan(**arguments, **known)
