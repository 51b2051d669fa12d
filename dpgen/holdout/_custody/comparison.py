"""Refuse a holdout on which a query or a model would mean something else than in training."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from dpgen._support.tables import column_names, columns, is_other_frame, is_pandas, kinds
from dpgen.holdout._custody.data import DataSet

_NUMBER = re.compile(r"\s*([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|true|false)\s*", re.IGNORECASE)
_CODED = re.compile("categor|enum|dictionary|time|duration", re.IGNORECASE)


def require_comparable(train: DataSet, holdout: DataSet) -> None:
    """The two must agree in their columns and in how those are coded, and differ in their rows."""
    if holdout.layout() != train.layout():
        raise ValueError(
            f"holdout must be laid out like train, which is {train.layout()}, "
            f"got {holdout.layout()}"
        )
    for (_, ours), (name, theirs) in zip(train.columns(), holdout.columns(), strict=False):
        expected, found = kinds(ours), kinds(theirs)
        if expected and not found <= expected:
            raise ValueError(
                f"{name} must hold {' and '.join(sorted(expected))}, as in train, got "
                f"{' and '.join(sorted(found))}. One stray entry, such as '?', can turn a whole "
                "column to text. Read both sets with the same types."
            )
    for parts in zip(train.parts, holdout.parts, strict=True):
        for (_, expected), (name, found) in zip(*map(_codings, parts), strict=True):
            if expected and found and expected != found:
                raise ValueError(
                    "holdout must have train's categories, and its unit and zone of time, got "
                    f"others in {name}, where a query that reads codes would mean something else. "
                    "Cast both to one dtype, such as pd.CategoricalDtype(all_categories), "
                    "pl.Enum(all_categories) or 'datetime64[us]'."
                )
    if holdout.identity.overlap(train.identity, nats=20):
        raise ValueError(
            "holdout must be independent of train, got more of the same rows in both than chance "
            "would give. Split the rows once, as with train_test_split(X, y), before you repeat "
            "any or remove repeats."
        )


def _codings(part: Any) -> Iterator[tuple[Any, Any]]:
    """For each column, what gives its integer codes their meaning, if it has any."""
    if is_pandas(part):
        named = part.items() if part.ndim == 2 else [(None, part)]
    elif is_other_frame(part) or part.dtype.names:
        named = [(name, part[name]) for name in column_names(part)]
    else:
        named = [(None, part)]
    for name, column in named:
        dtype = column.dtype if hasattr(column, "dtype") else column.type
        coding: Any = _CODED.search(str(dtype)) and [str(dtype)]
        if hasattr(dtype, "ordered") and hasattr(dtype, "categories"):  # pandas
            coding += dtype.categories.tolist()
        elif hasattr(dtype, "index_type"):  # Arrow
            coding += [{tuple(c.dictionary) for c in getattr(column, "chunks", [column])}]
        elif hasattr(dtype, "ordering"):  # Polars, which before 1.32 coded each column apart
            coding += column.cat.get_categories().to_list()
        yield "its values" if name is None else f"column {name!r}", coding


def require_no_stray_text(holdout: DataSet, text: Collection[Any]) -> None:
    """With no training set to compare, refuse text that may have been numbers there."""
    doubtful = [
        whole if name is None else name
        for whole, part in zip("Xy", holdout.parts, strict=True)
        for name, column in columns(part)
        if column.dtype.kind in "OUT" and _looks_numeric(column, is_label=whole == "y")
    ]
    if undeclared := [name for name in doubtful if name not in text]:
        raise ValueError(
            f"holdout must not hold numbers as text, got that in {undeclared}. One stray entry, "
            "such as '?', can turn a whole column to text, which a model that was trained on "
            "numbers misreads. Convert it, as with pd.to_numeric(column, errors='coerce'). If it "
            f"was text in training too, write SealedHoldout(..., text={doubtful})."
        )


def _looks_numeric(column: np.ndarray, is_label: bool) -> bool:
    """Whether some of its text is numbers, and the rest is the lesser part or a few markers."""
    counts = Counter(cell for cell in column.tolist() if isinstance(cell, str))
    words = [count for cell, count in counts.items() if not _NUMBER.fullmatch(cell)]
    if is_label and not words:
        return False  # Digits for labels are common, and a model that gives numbers fails on them.
    return len(words) < len(counts) and (len(words) <= 3 or 2 * sum(words) < counts.total())
