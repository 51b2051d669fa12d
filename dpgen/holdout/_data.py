"""A private copy of a data set, which neither its owner nor a query can change afterwards."""

import sys
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse

from dpgen import _checks


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def as_array(value: Any) -> np.ndarray:
    """Like `np.asarray`, with NaN for masked entries and for pandas' markers of a missing value."""
    if np.ma.is_masked(value):
        return value.astype(object).filled(np.nan)
    array = _checks.as_array(value)
    if array.dtype == object and is_pandas(value):
        return np.where(np.asarray(value.isna()), np.array(np.nan, dtype=object), array)
    return array


class DataSet:
    """One table, or a tuple of tables with the same rows. Errors quote shapes and never values."""

    def __init__(self, name: str, data: Any) -> None:
        self.is_tuple = isinstance(data, tuple)
        self.parts = [_copy(name, part) for part in (data if self.is_tuple else [data])]
        lengths = [part.shape[0] for part in self.parts]
        if len(set(lengths)) > 1:
            raise ValueError(f"the parts of {name} must have equally many rows, got {lengths}")
        self.rows: int = max(lengths, default=0)
        if not self.rows:
            raise ValueError(f"{name} must have at least one row, got none")

    def lend(self) -> Any:
        """The data in the form that they came in, for one call of a query."""
        parts = tuple(map(_lend, self.parts))
        return parts if self.is_tuple else parts[0]

    def layout(self) -> str:
        """What a query may rely on. A trial on other data means little unless this agrees."""
        parts = ", ".join(map(_layout, self.parts))
        return f"a tuple of ({parts})" if self.is_tuple else parts


def _copy(name: str, part: Any) -> Any:
    if is_pandas(part):
        return part.copy()
    if sparse.issparse(part):
        return part.tocsr(copy=True)
    if np.ma.is_masked(part):
        raise TypeError(f"{name} must not have masked entries: fill them with NaN first")
    array = None
    if isinstance(part, list) and part and isinstance(part[0], str):
        array = np.array(part, dtype=object)  # Fixed-width text would pad every document.
    elif isinstance(part, list | range) or hasattr(part, "__array__"):
        with suppress(ValueError):
            array = np.array(_checks.as_array(part))
    if array is None or array.ndim == 0:
        raise TypeError(
            f"{name} must be an array, a DataFrame, a sparse matrix or a tuple (X, y) of those, "
            f"got {'a ragged ' if isinstance(part, list) else ''}{type(part).__name__}"
        )
    array.flags.writeable = False
    return array


def _lend(part: Any) -> Any:
    if isinstance(part, np.ndarray):
        return part.view()
    if is_pandas(part):
        copies_on_write = int(sys.modules["pandas"].__version__.split(".")[0]) >= 3
        return part.copy(deep=not copies_on_write)
    return part.copy()


def _layout(part: Any) -> str:
    if is_pandas(part):
        return f"a DataFrame with columns {part.columns.tolist()}" if part.ndim == 2 else "a Series"
    shape = ", ".join(["n", *map(str, part.shape[1:])])
    if sparse.issparse(part):
        return f"a sparse matrix of shape ({shape})"
    fields = f" with fields {list(part.dtype.names)}" if part.dtype.names else ""
    return f"an array of shape ({shape}){fields}"
