"""Each metric's interval is for what scikit-learn calls by that name, and covers it."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sealed_models import numbered, wrong_on
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from dpgen import RequestFailed, SealedHoldout, bounds
from dpgen.holdout import _metrics


class Logistic:
    """Its scores are rounded, so that the AUC has ties to count."""

    classes_ = np.array([0, 1])

    def __init__(self, *weights):
        self.weights = np.array(weights)

    def predict_proba(self, X):
        chance = 1 / (1 + np.exp(1 - (X @ self.weights).round()))
        return np.column_stack([1 - chance, chance])

    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.4).astype(int)


# The population is this table, so that every true value is known exactly.
X = np.random.default_rng(0).standard_normal((5000, 2))
Y = (X.sum(axis=1) + np.random.default_rng(1).standard_normal(5000) > 0.8).astype(int)
NEW, OLD = Logistic(1.5, 1.5), Logistic(2, 0)


def in_group(X):
    return X[:, 0] > 0.3


def brier(model, X, y):
    return (model.predict_proba(X)[:, 1] - y) ** 2 * 4 - 1


def capped_log_loss(model):
    return np.minimum(-np.log(model.predict_proba(X)[np.arange(len(Y)), Y]), 1.5).mean()


def of_labels(score, **options):
    return lambda model: score(Y, model.predict(X), **options)


CASES = {
    "error": ({}, of_labels(metrics.zero_one_loss)),
    "accuracy": ({"metric": "accuracy"}, of_labels(metrics.accuracy_score)),
    "precision": ({"metric": "precision"}, of_labels(metrics.precision_score)),
    "recall": ({"metric": "recall"}, of_labels(metrics.recall_score)),
    "specificity": (
        {"metric": "recall", "pos_label": 0},
        of_labels(metrics.recall_score, pos_label=0),
    ),
    "f1": ({"metric": "f1"}, of_labels(metrics.f1_score)),
    "auc": ({"metric": "auc"}, lambda m: metrics.roc_auc_score(Y, m.predict_proba(X)[:, 1])),
    "group": ({"group": in_group}, of_labels(metrics.zero_one_loss, sample_weight=in_group(X))),
    "group f1": (
        {"metric": "f1", "group": in_group},
        of_labels(metrics.f1_score, sample_weight=in_group(X)),
    ),
    "log_loss": ({"metric": "log_loss", "clip": (0, 1.5)}, capped_log_loss),
    "mae": ({"metric": "mae", "clip": (0, 2)}, of_labels(metrics.mean_absolute_error)),
    "own loss": ({"metric": brier, "clip": (-1, 3)}, lambda m: brier(m, X, Y).mean()),
}
for name in ["error", "accuracy", "group", "f1", "auc", "own loss"]:
    options, truth = CASES[name]
    CASES[f"{name} difference"] = options | {"against": OLD}, lambda m, t=truth: t(m) - t(OLD)
each_case = pytest.mark.parametrize("options, truth", CASES.values(), ids=CASES)


@each_case
def test_on_many_copies_of_the_table_the_interval_closes_on_the_truth(options, truth):
    low, high = SealedHoldout((np.tile(X, (40, 1)), np.tile(Y, 40))).report(NEW, **options)
    assert low < truth(NEW) < high < low + 0.03
    assert truth(NEW) == pytest.approx((low + high) / 2, abs=0.0005)


@each_case
def test_every_metric_pays_for_what_was_said_before(options, truth):
    used = SealedHoldout((X, Y))
    used.best([NEW] * 500)
    alike = SealedHoldout((X, Y), confidence=1 - 0.05 * math.exp(-used.cost))
    first, later = first_report(**options), used.report(NEW, **options)
    assert later == pytest.approx(alike.report(NEW, **options))
    assert np.ptp(later) > 1.3 * np.ptp(first)


def test_a_model_that_names_no_classes_is_taken_to_have_0_and_1():
    bare = SimpleNamespace(predict=NEW.predict, predict_proba=NEW.predict_proba)
    for options in [{"metric": "auc", "pos_label": 0}, CASES["f1"][0], CASES["log_loss"][0]]:
        assert SealedHoldout((X, Y)).report(bare, **options) == first_report(**options)
        with pytest.raises(RequestFailed, match="taken to have the classes 0 and 1"):
            SealedHoldout((X, Y + 1)).report(bare, **options)
    assert first_report(metric="auc", pos_label=0) == pytest.approx(first_report(metric="auc"))


def is_covering(options, truth, runs=80):
    """Whether the misses are few enough for a first report at 60%, whose alpha is 0.2."""
    rng, misses, most = np.random.default_rng(2), 0, stats.binom.isf(0.01, runs, 0.2)
    for rows in rng.integers(len(Y), size=(runs, 600)):
        low, high = SealedHoldout((X[rows], Y[rows]), confidence=0.6).report(NEW, **options)
        misses += not low <= truth <= high
        if misses > most:
            return False
    return True


@each_case
def test_the_interval_covers_and_one_that_overcounts_the_rows_does_not(options, truth, monkeypatch):
    assert is_covering(options, truth(NEW))
    # A difference of AUCs is far wider than it need be, so it takes more to break it.
    copies = 300 if options.get("metric") == "auc" and "against" in options else 40
    for name in ["proportion", "auc", "mean"]:

        def overconfident(*arguments, interval=getattr(_metrics, name)):  # noqa: B008
            return interval(*(np.tile(rows, copies) for rows in arguments[:-1]), arguments[-1])

        monkeypatch.setattr(_metrics, name, overconfident)
    assert not is_covering(options, truth(NEW))


def exact(count, n, alpha):
    return np.array(stats.binomtest(int(count), int(n)).proportion_ci(1 - alpha))


def assert_rounded_outward(interval, ends, step):
    assert ends[0] - step <= interval.low <= ends[0] and ends[1] <= interval.high <= ends[1] + step


def first_report(**options):
    return SealedHoldout((X, Y)).report(NEW, **options)


def test_a_ratio_is_a_proportion_of_its_own_denominator():
    (_, fp), (fn, tp) = metrics.confusion_matrix(Y, NEW.predict(X))
    jaccard = exact(tp, tp + fp + fn, 0.025)
    expected = {
        "precision": exact(tp, tp + fp, 0.025),
        "recall": exact(tp, tp + fn, 0.025),
        "f1": 2 * jaccard / (1 + jaccard),
    }
    for metric, ends in expected.items():
        assert_rounded_outward(first_report(metric=metric), ends, 1 / 5000)


def test_a_difference_splits_alpha_between_its_two_parts():
    interval = numbered(20_000).report(wrong_on(0, 2200), against=wrong_on(300, 2900))
    ends = exact(300, 20_000, 0.0125) - exact(700, 20_000, 0.0125)[::-1]
    assert_rounded_outward(interval, ends, 2 / 20_000)
    assert -0.026 < interval.low < -0.02 < interval.high < -0.014
    new, old = (
        np.array(SealedHoldout((X, Y), confidence=0.975).report(model, "f1"))
        for model in [NEW, OLD]
    )
    assert first_report(metric="f1", against=OLD) == pytest.approx(new - old[::-1], abs=2 / 5000)


def test_the_auc_counts_the_smaller_class_as_its_sample():
    ends = bounds.kl(CASES["auc"][1](NEW), n=Y.sum(), epsilon=0, confidence=0.975)
    assert_rounded_outward(first_report(metric="roc_auc"), ends, 1 / 5000)


@pytest.mark.parametrize("seed", range(4))
def test_a_mean_is_a_little_wider_than_the_betting_bound_on_exact_losses(seed):
    rng = np.random.default_rng(seed)
    losses = (rng.beta(*10 ** rng.uniform(-1, 2, 2), size=3000) * 2**14).round() / 2**14
    ends = bounds.betting(losses, epsilon=0, confidence=0.999)
    assert_rounded_outward(_metrics.mean(losses, math.log(1000)), ends, 1e-4)


@pytest.mark.parametrize("options, truth", CASES.values(), ids=CASES)
def test_an_empty_group_gets_the_whole_range(options, truth):
    least, most = options.get("clip", (0, 1))
    whole = (least - most, most - least) if "against" in options else (least, most)
    assert first_report(**options | {"group": lambda X: X[:, 0] > 99}) == whole


@pytest.mark.native
@pytest.mark.parametrize("kind", [LogisticRegression, GaussianNB])
@pytest.mark.parametrize("names", [["no", "yes"], ["no", "yes", "maybe"]])
def test_any_class_can_be_the_positive_one(kind, names):
    y = np.array(names)[Y + (len(names) - 2) * Y * in_group(X)]
    model = kind().fit(X[:300], y[:300])
    chances = model.predict_proba(X)
    for position, label in enumerate(model.classes_):
        asked = {metric: {"metric": metric, "pos_label": label} for metric in ["f1", "auc"]}
        found = SealedHoldout((X, y)).report_many(model, asked)
        truths = {
            "f1": metrics.f1_score(y == label, model.predict(X) == label),
            "auc": metrics.roc_auc_score(y == label, chances[:, position]),
        }
        for metric, (low, high) in found.items():
            assert low < truths[metric] < high < low + 0.25
    low, high = SealedHoldout((X, y)).report(model, "log_loss", clip=(0, 12))
    assert low < metrics.log_loss(y, chances) < high < low + 0.1
