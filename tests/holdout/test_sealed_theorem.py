"""The two halves of the sealed holdout's theorem: Kraft's inequality, and the level of a report."""

import math

import numpy as np
import pytest
from scipy import stats
from sealed_models import BROKEN, INTERRUPTED, MISHAPS, Model, numbered, wrong_on

from dpgen import RequestFailed, SealedHoldout
from dpgen.holdout._metrics import Question

GOOD, BAD = wrong_on(0, 0), wrong_on(0, 900)


def heard(request, holdout):
    """All that the analyst learns from a request."""
    try:
        return repr(request(holdout))
    except (RequestFailed, KeyboardInterrupt) as error:
        return repr(error)


def every_best(m):
    """Requests that, between them, end in every way in which a choice among m can end."""
    lists = [[*[BAD] * j, odd, *[BAD] * (m - j - 1)] for j in range(m) for odd in [GOOD, *MISHAPS]]
    return [lambda holdout, models=models: holdout.best(models) for models in lists]


def every_beats():
    pairs = [pair for odd in [GOOD, *MISHAPS] for pair in [(odd, BAD), (BAD, odd)]]
    return [lambda holdout, pair=pair: holdout.beats(*pair) for pair in pairs]


def kraft_sum(next_requests, n=1000, earlier=(), told=()):
    """The sum of exp(-cost) over all distinct transcripts of an analyst, and their number."""

    def replay(requests):
        holdout = numbered(n)
        return [heard(request, holdout) for request in requests], holdout.cost

    requests = next_requests(told)
    if not requests:
        return np.array([math.exp(-replay(earlier)[1]), 1])
    distinct = {replay([*earlier, request])[0][-1]: request for request in requests}
    return sum(
        kraft_sum(next_requests, n, (*earlier, request), (*told, symbol))
        for symbol, request in distinct.items()
    )


def test_the_transcripts_of_an_adaptive_analyst_have_probabilities_that_sum_to_one():
    def analyst(told):
        if len(told) == 3 or (told and "labels" in told[-1]):
            return []
        return every_best(1 + len(told)) if told[-1:] == ("True",) else every_beats()

    total, transcripts = kraft_sum(analyst)
    assert total == pytest.approx(1, abs=1e-12) and transcripts > 400


@pytest.mark.parametrize("m", [1, 2, 7])
def test_the_symbols_of_one_choice_sum_to_one(m):
    assert kraft_sum(lambda told: [] if told else every_best(m)) == pytest.approx([1, 4 * m + 1])


def reports_of_errors(told):
    models = [*(wrong_on(0, k) for k in range(7)), *MISHAPS]
    return [] if len(told) == 2 else [lambda h, m=model: h.report(m) for model in models]


def reports_of_means(told):
    def request(centre, spread):
        def loss(model, X, y):
            return centre + spread * (X % 2 - 0.5)

        return lambda holdout: holdout.report(GOOD, loss, clip=(0, 1))

    pairs = np.random.default_rng(0).random((150, 2))
    return [] if told else [request(*pair) for pair in pairs]


def test_the_intervals_of_a_report_sum_to_at_most_one(monkeypatch):
    assert kraft_sum(reports_of_errors, n=6) == pytest.approx([1, 11**2])
    total, intervals = kraft_sum(reports_of_means, n=12)
    assert 0.1 < total < 1 and intervals < 91
    monkeypatch.setattr(Question, "possible_answers", lambda self, n: n // 2)
    assert kraft_sum(reports_of_means, n=12)[0] > 1 and kraft_sum(reports_of_errors, n=6)[0] > 1


def test_only_the_plain_error_is_charged_as_a_count_and_the_rest_lie_on_the_grid():
    n, model = 1000, wrong_on(0, 100)
    rest = [{"group": lambda X: X < 333}, {"against": GOOD}, {"metric": "recall", "pos_label": 0}]
    for options in [{}, {"metric": "accuracy"}, *rest]:
        holdout = numbered(n)
        ends = np.array(holdout.report(model, **options))
        symbols = (n + 1) * (n + 2) / 2 if options in rest else n + 1
        assert holdout.cost == pytest.approx(math.log(symbols * 16 / 15))
        steps = n * (ends + 1) / 2 if "against" in options else n * ends
        assert np.allclose(steps, steps.round(), atol=1e-9) == (options in rest)


def clopper_pearson(count, n, alpha):
    tail = alpha / 2
    return stats.beta.ppf(tail, count, n - count + 1), stats.beta.isf(tail, count + 1, n - count)


def test_a_report_is_at_the_level_of_the_theorem_and_failed_reports_take_their_turn():
    holdout, model = numbered(confidence=0.9), wrong_on(0, 100)
    assert holdout.report(model) == pytest.approx(clopper_pearson(100, 1000, 0.1 / 2))
    for request in [
        lambda h: h.report(BROKEN),
        lambda h: h.report(INTERRUPTED),
        *every_beats()[:3],
    ]:
        heard(request, holdout)
    alpha = 0.1 / (4 * 5) * math.exp(-holdout.cost)
    assert holdout.report(model) == pytest.approx(clopper_pearson(100, 1000, alpha))
    alpha, before = 0.1 / (5 * 6) * math.exp(-holdout.cost), holdout.cost
    both = holdout.report_many(model, ["error", "accuracy"])
    assert both["accuracy"] == pytest.approx(clopper_pearson(900, 1000, alpha / 2))
    assert holdout.cost - before > 2 * math.log(1001)


def test_the_promised_half_widths():
    model, worse = wrong_on(0, 2200), wrong_on(0, 2600)
    first, chosen, climbed = (numbered(20_000) for _ in range(3))
    assert chosen.best([worse] * 99 + [model]) == 99
    assert sum(climbed.beats(worse if k % 20 else model, worse) for k in range(100)) == 5
    for holdout, most in (first, 0.0055), (chosen, 0.009), (climbed, 0.017):
        low, high = holdout.report(model)
        assert 0.85 * most < 0.11 - low < high - 0.11 <= most


def test_it_is_never_exhausted():
    holdout, model, widths = numbered(50_000), wrong_on(0, 5000), []
    for _ in range(30):
        found = holdout.report_many(model, {"a": "error", "b": {"metric": "mae", "clip": (0, 1)}})
        assert all(low < 0.1 < high for low, high in found.values())
        widths.append([high - low for low, high in found.values()])
    # By now alpha is too small for a float.
    assert math.exp(-holdout.cost) == 0 and np.all(np.diff(widths, axis=0) > 0)
    assert max(widths[-1]) < 0.15


ROWS, FEATURES, RUNS = 500, 120, 5


def vote(weights):
    return Model(lambda X: X @ weights > 0)


def climbs(holdout):
    """Try each feature with either sign, and keep whatever wins."""
    weights = np.zeros(FEATURES)
    for step in np.eye(FEATURES):
        for trial in weights + step, weights - step:
            if holdout.beats(vote(trial), vote(weights), margin=0):
                weights = trial
    return vote(weights)


def chooses(holdout):
    models = list(map(vote, np.random.default_rng(1).standard_normal((600, FEATURES))))
    return models[holdout.best(models)]


def reads_numbers(holdout):
    centres = [sum(holdout.report(vote(step))) / 2 for step in np.eye(FEATURES)[:60]]
    return vote(np.pad(0.5 - np.array(centres), (0, FEATURES - 60)))


def misses(analyst):
    """The labels are coin flips, so every model's true error is 1/2."""
    rng, count = np.random.default_rng(0), 0
    for _ in range(RUNS):
        X, y = rng.standard_normal((ROWS, FEATURES)), rng.random(ROWS) < 0.5
        holdout = SealedHoldout((X, y))
        low, high = holdout.report(analyst(holdout))
        count += not low <= 0.5 <= high
    return count


@pytest.mark.parametrize("analyst", [climbs, chooses, reads_numbers])
def test_an_analyst_who_fits_noise_breaks_only_a_holdout_that_charges_nothing(analyst, monkeypatch):
    assert misses(analyst) == 0
    after = SealedHoldout._after
    monkeypatch.setattr(SealedHoldout, "_after", lambda *given: after(*given)._replace(cost=0))
    assert misses(analyst) >= 3
