"""A model's score on the holdout, and intervals that are valid if the model is fixed.

`level` is always ln(1 / alpha), where alpha covers both ends of an interval.
"""

import inspect
import math
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dpgen._support import checks, extras
from dpgen._support.tables import as_array
from dpgen.bounds import _betting, _clopper_pearson
from dpgen.bounds._interval import Interval, shifted
from dpgen.divergence import upper_log_odds
from dpgen.holdout._custody.data import DataSet
from dpgen.holdout._custody.evaluation import Reading, WrongValues, as_table, paired

_OF_LABELS = ("error", "accuracy", "precision", "recall", "f1")
# The methods of a model that each metric can work from, in order of preference.
_METHODS = {
    **dict.fromkeys(_OF_LABELS, ("predict",)),
    "auc": ("decision_function", "predict_proba"),
    "log_loss": ("predict_proba",),
    "mae": ("predict",),
}
_BINARY = ("precision", "recall", "f1", "auc")
_LN2 = math.log(2)


def scorer(scoring: Any, models: Mapping[str, Any], holdout: DataSet) -> Callable[[Any], Any]:
    """A function that gives a model's score, or for accuracy whether each row is right."""
    is_accuracy = isinstance(scoring, str) and scoring == "accuracy"
    methods = ("predict",) if is_accuracy else ("score",) if scoring is None else ()
    for name, model in models.items():
        _require_model(name, model, methods, of_labels=is_accuracy)
    if is_accuracy:
        return lambda model: ~Reading(holdout).mistakes(model)
    if isinstance(scoring, str):
        with extras.needed("estimators", by=f"scoring={scoring!r}"):
            from sklearn.metrics import get_scorer
        try:
            scoring = get_scorer(scoring)
        except ValueError:
            raise ValueError(
                f"scoring must be one of sklearn.metrics.get_scorer_names(), got {scoring!r}"
            ) from None
    elif callable(scoring):
        _require_three_arguments("scoring", scoring)
    elif scoring is not None:
        raise TypeError(f"scoring must be a name, a function or None, got {reprlib.repr(scoring)}")

    def score(model: Any) -> float:
        value = model.score(*holdout.lend()) if scoring is None else scoring(model, *holdout.lend())
        try:
            return checks.one(checks.real, "score", value)
        except (TypeError, ValueError):
            raise WrongValues from None

    return score


def standard_error(new: Any, old: Any, n: int) -> float:
    """Of the difference between two results of a `scorer`. It is rough unless they are by row."""
    if np.ndim(old):
        return math.sqrt(np.count_nonzero(new != old)) / n
    if 0 <= old <= 1:
        return math.sqrt(old * (1 - old) / n) / 2
    return abs(old) / math.sqrt(n) / 4 if math.isfinite(old) else 0


class Question:
    """The checked arguments of `SealedHoldout.report`. Making one does not touch the holdout."""

    OPTIONS = ("metric", "group", "against", "clip", "pos_label")

    def __init__(
        self,
        model: Any,
        metric: Any = "error",
        group: Any = None,
        against: Any = None,
        clip: Any = None,
        pos_label: Any = None,
    ) -> None:
        if callable(metric):
            _require_three_arguments("metric", metric)
        else:
            metric = "auc" if str(metric) == "roc_auc" else metric
            checks.choice("metric", metric, _METHODS)
        self._metric = "loss" if callable(metric) else metric
        self._loss, self._group = metric, group
        self._models = [model] if against is None else [model, against]
        for name, each in zip(["model", "against"], self._models, strict=False):
            _require_model(name, each, _methods(self._metric, each), self._metric in _OF_LABELS)
        reads_classes = self._metric in ("auc", "log_loss") or pos_label is None
        self._zero_one = reads_classes and not all(hasattr(m, "classes_") for m in self._models)
        if not (group is None or callable(group)):
            raise TypeError(f"group must be a function of X, or None, got {reprlib.repr(group)}")
        self._range = _declared_range(self._metric, clip)
        self._positive = _positive_label(self._metric, pos_label, self._models)
        self.label = (
            self._metric
            + " difference" * (against is not None)
            + " in a group" * (group is not None)
        )
        self._is_count = self.label in ("error", "accuracy")

    def possible_answers(self, n: int) -> int:
        """One for each number of mistakes, or else one for each pair of ends on the grid."""
        return n + 1 if self._is_count else (n + 1) * (n + 2) // 2

    def answer(self, reading: Reading, level: float) -> Interval:
        rows: Any = slice(None)
        if self._group is not None:
            members = reading.numbers(self._group(reading.holdout.lend_features()))
            if np.any((members != 0) & (members != 1)):
                raise WrongValues
            rows = members == 1
        least, most = self._range
        if len(self._models) == 1:
            low, high = self._of_one(self._models[0], reading, rows, level)
        else:
            low, high = self._of_two(reading, rows, level)
            least, most = least - most, most - least
        if self._is_count:
            return Interval(low, high)
        n = reading.holdout.rows
        steps = max(0, math.floor(low * n)), min(n, math.ceil(high * n))
        return Interval(*((least * (n - step) + most * step) / n for step in steps))

    def _of_one(self, model: Any, reading: Reading, rows: Any, level: float) -> Interval:
        """On the scale where the metric runs from 0 to 1."""
        if self._metric in ("error", "accuracy"):
            return proportion(self._counted(model, reading)[rows], level)
        if self._metric not in _BINARY:
            return mean(self._losses(model, reading)[rows], level)
        actual = (reading.labels(self._positive, self._zero_one) == self._positive)[rows]
        if self._metric == "auc":
            return auc(self._scores(model, reading)[rows], actual, level)
        reading.mistakes(model)
        called = (as_table(reading.output(model, "predict"))[:, 0] == self._positive)[rows]
        among = {"precision": called, "recall": actual, "f1": called | actual}[self._metric]
        share = proportion((called & actual)[among], level)
        return Interval(*(2 * j / (1 + j) for j in share)) if self._metric == "f1" else share

    def _of_two(self, reading: Reading, rows: Any, level: float) -> Interval:
        """On the scale where the difference runs from 0 to 1, so that a tie is at 1/2."""
        if self._metric in ("error", "accuracy"):
            # The rows on which the models agree cancel, and with them most of the noise.
            first, second = (self._counted(model, reading)[rows] for model in self._models)
            ours, theirs = (
                proportion(only, level + _LN2) for only in [first > second, first < second]
            )
        elif self._metric in _BINARY:
            ours, theirs = (self._of_one(m, reading, rows, level + _LN2) for m in self._models)
        else:
            first, second = (self._losses(model, reading)[rows] for model in self._models)
            return mean((1 + first - second) / 2, level)
        return Interval((1 + ours.low - theirs.high) / 2, (1 + ours.high - theirs.low) / 2)

    def _counted(self, model: Any, reading: Reading) -> np.ndarray:
        return reading.mistakes(model) ^ (self._metric == "accuracy")

    def _losses(self, model: Any, reading: Reading) -> np.ndarray:
        if self._metric == "mae":
            predicted, truth = paired(reading.output(model, "predict"), reading.y)
            gaps = np.abs(np.subtract(predicted, truth, dtype=float, casting="unsafe"))
            losses = gaps[:, 0] if gaps.shape[1] == 1 else gaps.mean(axis=1)
        elif self._metric == "log_loss":
            classes, chances = _classes(model), as_array(reading.output(model, "predict_proba"))
            labels = reading.labels(classes[0], self._zero_one)
            if chances.shape != (len(labels), len(classes)):
                raise WrongValues
            losses = -np.log(sum(chances[:, j] * (labels == c) for j, c in enumerate(classes)))
        else:
            losses = self._loss(model, *reading.holdout.lend())
        least, most = self._range
        clipped = reading.numbers(losses).astype(float, copy=False).clip(least, most)
        return (clipped - least) / (most - least)

    def _scores(self, model: Any, reading: Reading) -> np.ndarray:
        """Higher for a row that the model thinks more likely to be positive."""
        method = next(name for name in _methods("auc", model) if hasattr(model, name))
        scores, classes = as_table(reading.output(model, method)), _classes(model)
        position = classes.index(self._positive)
        if scores.shape[1] == 1 and len(classes) <= 2:
            return reading.numbers(scores[:, 0]).astype(float) * (1 if position else -1)
        if scores.shape[1] != len(classes):
            raise WrongValues
        return reading.numbers(scores[:, position])


def proportion(events: np.ndarray, level: float) -> Interval:
    """Clopper and Pearson's interval, at a level that may be too small for a float."""
    n, count = len(events), np.count_nonzero(events)
    if not n:
        return Interval(0.0, 1.0)
    counts, rate = np.array([n - count, count], dtype=float), np.full(2, (level + _LN2) / n)
    mirrored, high = _clopper_pearson.upper_log_odds_at_rate(counts, n - counts, rate)
    return shifted(-mirrored, high)


def auc(scores: np.ndarray, positive: np.ndarray, level: float) -> Interval:
    """The kl interval, for as many independent pairs as the smaller class has rows."""
    ours, theirs = np.sort(scores[positive]), np.sort(scores[~positive])
    if not (pairs := min(len(ours), len(theirs))):
        return Interval(0.0, 1.0)
    beaten = sum(np.searchsorted(theirs, ours, side).sum(dtype=float) for side in ("left", "right"))
    area = beaten / (2 * len(ours) * len(theirs))
    shares = np.array([1 - area, area])
    mirrored, high = upper_log_odds(shares, shares[::-1], np.full(2, (level + _LN2) / pairs))
    return shifted(-mirrored, high)


def mean(losses: np.ndarray, level: float) -> Interval:
    """The betting interval for losses in [0, 1]."""
    if not (n := len(losses)):
        return Interval(0.0, 1.0)
    counts = _betting.spread(losses)
    mirrored = _betting.upper_log_odds(counts[::-1], 1 / n, 0, -level - _LN2)
    high = _betting.upper_log_odds(counts, 1 / math.sqrt(n), 0, -level - _LN2)
    return shifted(-mirrored, high)


def _require_model(name: str, model: Any, methods: tuple[str, ...], of_labels: bool) -> None:
    """Catch for nothing the mistakes that can be seen without the holdout."""
    if isinstance(model, type | str | None):
        raise TypeError(f"{name} must be a fitted model, got {model!r}")
    kind = type(model).__name__
    if methods and not any(callable(getattr(model, method, None)) for method in methods):
        raise TypeError(f"{name} must have a {' or '.join(methods)} method, got {kind}")
    if type(model).__module__.startswith("sklearn."):
        from sklearn.base import is_regressor
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(model, msg=f"{name} must be fitted, got a %(name)s that is not")
        if of_labels and not hasattr(model, "classes_") and is_regressor(model):
            raise TypeError(
                f"{name} must be a classifier, got the regressor {kind}. Decide with a scorer such "
                "as scoring='r2', and report metric='mae' or a loss of your own."
            )


def _require_three_arguments(name: str, function: Any) -> None:
    try:
        signature = inspect.signature(function)
    except ValueError:  # Compiled functions may have none.
        return
    try:
        signature.bind(None, None, None)
    except TypeError:
        shown = getattr(function, "__name__", type(function).__name__)
        raise TypeError(f"{name} must be a function of (model, X, y), got {shown}") from None


def _methods(metric: str, model: Any) -> tuple[str, ...]:
    # With more classes, a column of decision_function does not set one against the rest.
    is_multiclass = metric == "auc" and len(_classes(model)) > 2
    return ("predict_proba",) if is_multiclass else _METHODS.get(metric, ())


def _classes(model: Any) -> list[Any]:
    return list(np.asarray(getattr(model, "classes_", [0, 1]), dtype=object))


def _declared_range(metric: str, clip: Any) -> tuple[float, float]:
    if metric not in ("loss", "log_loss", "mae"):
        if clip is not None:
            raise ValueError(f"clip must be None for {metric}, got {clip!r}")
        return 0.0, 1.0
    ends = np.array([]) if clip is None else checks.real("clip", clip)
    if ends.shape != (2,) or not -1e100 < ends[0] < ends[1] < 1e100:
        raise ValueError(
            f"clip must be a finite range (low, high) for {metric}, got {clip!r}. The interval is "
            "for the mean of each row's loss after clipping, since one unseen row could make an "
            "unbounded mean anything."
        )
    return float(ends[0]), float(ends[1])


def _positive_label(metric: str, label: Any, models: list[Any]) -> Any:
    if metric not in _BINARY:
        if label is not None:
            raise ValueError(f"pos_label must be None for {metric}, got {label!r}")
        return None
    known = [_classes(model) for model in models if metric == "auc" or hasattr(model, "classes_")]
    if np.ndim(label) or (label is None and any(len(classes) > 2 for classes in known)):
        raise ValueError(f"pos_label must be one class, to set against the rest, got {label!r}")
    if label is None:
        # With two classes, the AUC is the same whichever is called positive.
        label = known[0][-1] if metric == "auc" else 1
    for classes in known:
        if label not in classes:
            raise ValueError(f"pos_label must be one of {reprlib.repr(classes)}, got {label!r}")
    return label
