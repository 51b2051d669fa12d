"""An adaptive analyst, who asks random queries and then their weighted vote. All have mean 1/2."""

import contextlib

import numpy as np
import pytest

from dpgen import BudgetExhausted, GuessAndCheck, Thresholdout, bounds, plan_holdout

ROWS, FEATURES, RUNS = 2000, 150, 6


def attack(ask):
    """The intervals given, the vote's last. `ask` returns (value, low, high)."""
    answers = [ask(lambda rows, j=j: rows[:, j]) for j in range(FEATURES)]
    weights = np.array([answer[0] for answer in answers]) - 0.5
    with contextlib.suppress(BudgetExhausted):
        answers.append(ask(lambda rows: (rows - 0.5) @ weights > 0))
    return np.array([answer[1:3] for answer in answers])


def studies(method):
    rng = np.random.default_rng(0)
    return [attack(method(*rng.random((2, ROWS, FEATURES)) < 0.5, rng)) for _ in range(RUNS)]


def failures(runs):
    return sum(np.any((run[:, 0] > 0.5) | (run[:, 1] < 0.5)) for run in runs)


def plain_reuse(train, holdout, rng):
    """Even with a union bound over the queries that were asked."""

    def ask(query):
        mean, confidence = query(holdout).mean(), 1 - 0.05 / (FEATURES + 1)
        return mean, *bounds.kl(mean, n=ROWS, epsilon=0, confidence=confidence)

    return ask


def thresholdout(**settings):
    def method(train, holdout, rng):
        return Thresholdout(train, holdout, **settings, max_queries=FEATURES + 1, rng=rng).query

    return method


def guess_and_check(train, holdout, rng):
    return GuessAndCheck(train, holdout, tolerance=0.12).query


CAREFUL = thresholdout(threshold=0.08, sigma=0.002, budget=10)
# Every answer is a hit, nearly free of noise, so only the allowance for adaptivity can save it.
LEAKY = thresholdout(threshold=0, sigma=1e-5, budget=FEATURES + 1)


def test_the_analyst_breaks_plain_reuse():
    assert failures(studies(plain_reuse)) == RUNS


@pytest.mark.parametrize("method", [CAREFUL, guess_and_check], ids=["Thresholdout", "Guess"])
def test_the_analyst_does_not_break_our_intervals_though_they_say_something(method):
    runs = studies(method)
    assert failures(runs) == 0
    assert all(len(run) == FEATURES + 1 and np.ptp(run[-1]) < 0.6 for run in runs)


def test_a_leaky_thresholdout_holds_only_because_it_allows_for_adaptivity(monkeypatch):
    assert failures(studies(LEAKY)) == 0
    monkeypatch.setattr("dpgen.holdout._thresholdout.transcript_epsilon", lambda *_: 0.0)
    assert failures(studies(LEAKY)) == RUNS


def test_echoes_hold_only_because_they_allow_for_the_threshold(monkeypatch):
    trusting = thresholdout(threshold=0.2, sigma=0.004, budget=10)
    assert failures(studies(trusting)) == 0
    monkeypatch.setattr("dpgen.holdout._thresholdout.noise_allowance", lambda *_, **__: 0.0)
    assert failures(studies(trusting)) == RUNS


def test_guess_and_check_holds_only_because_it_checks(monkeypatch):
    def method(train, holdout, rng):
        return GuessAndCheck(train, holdout, tolerance=0.1).query

    def unchecked(q, level):
        return np.zeros(2)

    monkeypatch.setattr("dpgen.holdout._guess_and_check.kl_upper", unchecked)
    assert failures(studies(method)) >= RUNS // 2


@pytest.mark.parametrize("hits_first", [True, False])
def test_a_plan_lasts_and_its_widths_are_the_mechanisms_own(hits_first):
    n, queries, hits, gap = 50_000, 40, 5, 0.005
    plan = plan_holdout(n=n, queries=queries, hits=hits, risk=0.2, gap=gap)
    train, holdout = np.zeros(10), np.zeros(n)
    gaps = [0.5] * hits + [gap] * (queries - hits - 1)
    gaps = [*(gaps if hits_first else gaps[::-1]), gap]
    settings = {
        name: getattr(plan, name) for name in ["threshold", "sigma", "budget", "max_queries"]
    }
    mechanisms = {
        plan.thresholdout: Thresholdout(train, holdout, **settings, rng=0),
        plan.guess_and_check: GuessAndCheck(train, holdout, tolerance=plan.tolerance),
    }
    for width, mechanism in mechanisms.items():
        for apart in gaps:
            last = mechanism.query(lambda x, apart=apart: x + 0.2 + apart * (len(x) == n))
        assert mechanism.spent == hits
        assert 0.9 * width < last.high - last.value <= width * (1 + 1e-12)


@pytest.mark.parametrize(
    "n, thresholdout, splitting", [(1e4, 0.333, 0.68), (1e5, 0.091, 0.19), (1e6, 0.033, 0.049)]
)
def test_the_planner_finds_the_known_widths(n, thresholdout, splitting):
    plan = plan_holdout(n=n, queries=1000, hits=9, risk=0.1, threshold=0.01)
    assert (plan.thresholdout, plan.splitting) == pytest.approx(
        (thresholdout, splitting), rel=0.015
    )


def test_the_planner_refuses_more_hits_than_queries():
    with pytest.raises(ValueError, match="hits must be at most queries, which is 5, got 6"):
        plan_holdout(n=100, queries=5, hits=6)
