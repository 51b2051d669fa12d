import math
import re
import warnings

import numpy as np
import pytest
from holdouts import guess_and_check, honest, on_holdout

from dpgen import BudgetExhausted, kl_upper
from dpgen.holdout._guess_and_check import check_level


def weight(x):
    return 6 / (math.pi**2 * (x + 1) ** 2)


@pytest.mark.parametrize("nudge, spent", [(-1e-6, False), (1e-6, True)])
def test_a_guess_passes_just_when_the_kl_interval_is_within_its_tolerance(nudge, spent):
    high = kl_upper(0.3, math.log(2 / (0.05 * weight(0) ** 2)) / 3000)
    assert guess_and_check().query(honest, guess=high - 0.08 - nudge).spent == spent


def test_misses_are_rounded_to_a_grid_that_pays_for_the_transcript():
    mechanism, outcomes, misses = guess_and_check(), 1, 0
    for j, guess in enumerate([0.3, 0.9, 0.3, 0.3, 0.9, 0.9]):
        value, low, high, spent = mechanism.query(honest, guess=guess)
        beta = 0.05 * weight(j) * weight(misses) / (math.comb(j, misses) * outcomes)
        step = 2 * (0.08 - math.sqrt(math.log(2 / beta) / 6000))
        assert spent == (guess == 0.9)
        assert value == pytest.approx(round(0.3 / step) * step if spent else guess)
        assert (low, high) == pytest.approx((value - 0.08, value + 0.08))
        if spent:
            outcomes, misses = outcomes * (math.ceil(1 / step) + 1), misses + 1


def test_a_miss_has_no_more_answers_than_were_paid_for():
    def answer(mean):
        return guess_and_check().query(
            on_holdout(lambda x: np.full(len(x), mean)), guess=float(mean < 0.5)
        )

    step = 2 * (0.08 - math.sqrt(math.log(2 / (0.05 * weight(0) ** 2)) / 6000))
    answers = {mean: answer(mean).value for mean in np.linspace(0, 1, 101).tolist()}
    assert len(set(answers.values())) <= math.ceil(1 / step) + 1
    assert all(abs(value - mean) <= step / 2 for mean, value in answers.items())


def test_the_shares_of_all_transcripts_nearly_fill_beta_and_do_not_pass_it():
    total = sum(
        math.comb(j, f) * 3.0**f * 2 * math.exp(-check_level(j, f, f * math.log(3), 1, 0.95))
        for j in range(200)
        for f in range(j + 1)
    )
    assert 0.03 < total < 0.05


def test_a_bad_guess_spends_nothing():
    mechanism = guess_and_check()
    with pytest.raises(ValueError, match="guess .* got 30"):
        mechanism.query(honest, guess=30)
    assert mechanism.queries == 0


def test_a_tolerance_that_cannot_last_is_warned_of_with_one_that_does():
    holdout = np.arange(5000) / 5000
    with pytest.warns(UserWarning, match="tolerance=0.01 is too fine for 5,000") as caught:
        doomed = guess_and_check(holdout=holdout, tolerance=0.01)
    assert caught[0].filename.endswith("holdouts.py")
    with pytest.raises(BudgetExhausted, match="too few rows"):
        doomed.query(honest)
    advised = float(re.search(r"tolerance=(\S+) would last", str(caught[0].message))[1])
    with warnings.catch_warnings(action="error"):
        mechanism = guess_and_check(holdout=holdout, tolerance=advised)
    for guess in [0.3] * 90 + [0.9] * 10:
        mechanism.query(honest, guess=guess)
    assert (len(mechanism.history), mechanism.spent) == (100, 10) and advised < 0.15
