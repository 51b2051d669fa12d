"""Reading what a user's code returns: a query's mean, a model's outputs, and the 0-1 loss."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dpgen._support import checks
from dpgen._support.tables import as_array, kinds
from dpgen.holdout._custody.data import DataSet
from dpgen.holdout._custody.unseen import unseen

Query = Callable[[Any], Any]


class WrongValues(ValueError):
    """A user's function gave the wrong shape, or something that is not a number."""


class WrongLabels(ValueError):
    """A model's labels can never equal those of the data."""


class Reading:
    """One request's view of the holdout, in which no model predicts twice."""

    def __init__(self, holdout: DataSet) -> None:
        self.holdout, self.y = holdout, holdout.parts[1]
        self._outputs: dict[tuple[int, str], Any] = {}

    def output(self, model: Any, method: str) -> Any:
        if (key := (id(model), method)) not in self._outputs:
            self._outputs[key] = getattr(model, method)(self.holdout.lend_features())
        return self._outputs[key]

    def mistakes(self, model: Any) -> np.ndarray:
        return mistakes(self.output(model, "predict"), self.y, strict=True)

    def labels(self, example: Any, zero_one: bool) -> np.ndarray:
        """The one column of labels. They must be like `example`, and 0 or 1 if that was assumed."""
        table = as_table(self.y)
        if table.shape[1] != 1 or not kinds(table[:1, 0]) & kinds(np.array([example], object)):
            raise WrongLabels
        if zero_one and np.any((table != 0) & (table != 1)):
            raise WrongLabels
        return table[:, 0]

    def numbers(self, returned: Any) -> np.ndarray:
        try:
            values = per_row(returned, self.holdout.rows)
        except TypeError:
            raise WrongValues from None
        if np.isnan(values).any():
            raise WrongValues
        return values


def training_mean(query: Query, train: DataSet) -> float:
    """The mean, or an error that says what is wrong with the query."""
    values = per_row(query(train.lend()), train.rows)
    mean = _mean_if_in_range(values)
    return float(checks.unit("the query's values", values).mean()) if mean is None else mean


def holdout_mean(query: Query, holdout: DataSet) -> float | None:
    """The mean after clipping, with NaN as 1. None if the query fails in any way."""

    def evaluate() -> float:
        values = per_row(query(holdout.lend()), holdout.rows)
        mean = _mean_if_in_range(values)
        return float(np.fmin(values, 1, dtype=float).clip(min=0).mean()) if mean is None else mean

    mean = unseen(evaluate)
    return mean if isinstance(mean, float) else None


def per_row(returned: Any, rows: int) -> np.ndarray:
    """What a user's function returned, as one real number for each row."""
    values = as_array(returned)
    if values.shape != (rows,):
        hint = " Return the values, not their mean." if values.ndim == 0 else ""
        raise WrongValues(
            f"the query must return one value per row, shape ({rows},), "
            f"got shape {values.shape}.{hint}"
        )
    if values.dtype.kind in "biuf":
        return values
    if values.dtype == object:
        try:
            return values.astype(float)
        except (TypeError, ValueError):
            pass
    raise TypeError(f"the query must return real numbers, got dtype {values.dtype}")


def paired(predictions: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Both as tables of one shape, so that a column and a flat vector do not broadcast."""
    predicted, labels = as_table(predictions), as_table(y)
    if predicted.shape != labels.shape:
        raise WrongValues(
            f"model.predict must return one label for each of y's, shape {np.shape(y)}, "
            f"got shape {predicted.shape}"
        )
    return predicted, labels


def as_table(labels: Any) -> np.ndarray:
    """One row of labels for each example."""
    array = np.atleast_1d(as_array(labels.toarray() if hasattr(labels, "toarray") else labels))
    return array.reshape(len(array), -1)


def mistakes(predictions: Any, y: Any, *, strict: bool) -> np.ndarray:
    """True for each row where a label is wrong or missing.

    `strict` also refuses predictions that cannot be labels at all.
    """
    predicted, labels = paired(predictions, y)
    differs = predicted != labels
    if strict and (row := _impossible(predicted, labels, differs)) is not None:
        raise WrongLabels(
            f"model must predict labels like y's {labels.item(row)!r}, got "
            f"{predicted.item(row)!r}. For another loss, use query."
        )
    return differs[:, 0] if differs.shape[1] == 1 else differs.any(axis=1)


def _impossible(predicted: np.ndarray, labels: np.ndarray, differs: np.ndarray) -> int | None:
    """The position of a prediction that is a score, or of another kind than the labels."""
    if predicted.dtype.kind == "f" and (fractions := np.floor(predicted) < predicted).any():
        is_whole = kinds(labels.ravel()) == {"numbers"} and not np.any(labels % 1 > 0)
        if is_whole or differs.all():
            return int(fractions.argmax())
    if differs.all() and not kinds(predicted.ravel()) & kinds(labels.ravel()):
        return 0
    return None


def _mean_if_in_range(values: np.ndarray) -> float | None:
    """The mean, or None if some value may lie outside [0, 1]."""
    if values.dtype == bool:
        return int(np.count_nonzero(values)) / len(values)
    if values.itemsize > 8 or not values.dtype.isnative:
        values = values.astype(float)
    # Read as unsigned integers, negative numbers and NaN lie above 1, so one pass checks both ends.
    unsigned = f"u{values.itemsize}"
    if values.view(unsigned).max() > np.ones((), values.dtype).view(unsigned):
        return None
    if values.dtype.kind != "f":
        return int(np.count_nonzero(values)) / len(values)
    # Summing in single precision would let one row move the mean by far more than 1 / n.
    return float(np.einsum("i->", values, dtype=float)) / len(values)
