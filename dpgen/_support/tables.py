"""The columns of an array, a sparse matrix or a frame, and the kinds of value that they hold."""

import datetime
import decimal
import numbers
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from dpgen._support import checks

# Cells of different kinds never compare equal, or not when they seem to.
_KINDS: dict[str, tuple[type, ...]] = {
    "durations": (datetime.timedelta, np.timedelta64),  # First, as NumPy's count as integers.
    "decimals": (decimal.Decimal,),
    "numbers": (numbers.Number, np.bool_),
    "text": (str,),
    "bytes": (bytes,),
    "times": (datetime.datetime, np.datetime64),
    "dates": (datetime.date,),
}
OTHER = "other objects"
MISSING_TYPES = ("NoneType", "NAType", "NaTType")


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def is_other_frame(value: object) -> bool:
    """A table with named columns that is not pandas', such as Polars' or Arrow's."""
    is_table = hasattr(type(value), "columns") and hasattr(type(value), "__array__")
    return is_table and not is_pandas(value)


def as_array(value: Any) -> np.ndarray:
    """Like `np.asarray`, with NaN for masked entries and for pandas' markers of a missing value."""
    if np.ma.is_masked(value):
        return value.astype(object).filled(np.nan)
    array = checks.as_array(value)
    if array.dtype == object and is_pandas(value):
        return np.where(np.asarray(value.isna()), np.array(np.nan, dtype=object), array)
    return array


def column_names(part: Any) -> list[Any]:
    """Of a frame, or the fields of an array."""
    if isinstance(part, np.ndarray):
        return list(part.dtype.names or [])
    return list(part.column_names if hasattr(type(part), "column_names") else part.columns)


def columns(part: Any) -> Iterator[tuple[Any, np.ndarray]]:
    """Each column's name and values. A sparse matrix gives the arrays that define it."""
    if sparse.issparse(part):
        matrix = part.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        for array in np.array(matrix.shape), matrix.indptr, matrix.indices, matrix.data:
            yield None, array
    elif is_pandas(part):
        for name, column in part.items() if part.ndim == 2 else [(None, part)]:
            yield name, as_array(column)
    elif is_other_frame(part) or part.dtype.names:
        for name in column_names(part):
            yield from ((name, column) for _, column in columns(np.asarray(part[name])))
    elif part.ndim == 1:
        yield None, part
    else:
        yield from enumerate(part.reshape(len(part), -1).T)


def kinds(column: np.ndarray) -> set[str]:
    """The kinds of value in a column, such as "numbers" and "text". Missing values have none."""
    if column.dtype != object:
        is_blank = (
            column.dtype.kind == "f" and np.isnan(column[:1]).all() and np.isnan(column).all()
        )
        return set() if is_blank else {_kind(column.dtype.type)}
    found = set()
    for kind in set(map(type, column)):
        cells: Iterator[Any] = (cell for cell in column if type(cell) is kind)
        if issubclass(kind, datetime.datetime) and next(cells).tzinfo:
            found.add("times with a zone")
        elif issubclass(kind, float | np.floating) and all(cell != cell for cell in cells):
            continue
        elif kind.__name__ not in MISSING_TYPES:
            found.add(_kind(kind))
    return found


def require_labels(name: str, labels: Any) -> None:
    """Refuse a missing label. In a list of strings, NumPy would turn NaN into the label "nan"."""
    checks.require_unmasked(name, labels)
    cells = np.array(labels, dtype=object) if isinstance(labels, list | tuple) else as_array(labels)
    has_marker = cells.dtype == object and any(
        kind.__name__ in MISSING_TYPES for kind in set(map(type, cells.flat))
    )
    if has_marker or np.any(cells != cells):
        raise ValueError(f"{name} must have no missing labels, got NaN, None or NA")


def _kind(cell_type: type) -> str:
    return next((kind for kind, types in _KINDS.items() if issubclass(cell_type, types)), OTHER)
