"""A private copy of a data set, which neither its owner nor a query can change afterwards."""

import copy
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse

from dpgen import _checks
from dpgen._tables import OTHER, column_names, columns, is_other_frame, is_pandas, kinds


class DataSet:
    """One table, or a tuple of tables with the same rows. Errors quote shapes and never values."""

    def __init__(self, name: str, data: Any) -> None:
        self.is_tuple = isinstance(data, tuple)
        tables = [_table(name, part) for part in (data if self.is_tuple else [data])]
        self._nested = [_is_nested(table) for table in tables]
        try:
            self.parts = list(map(_copy, tables, self._nested))
        except (TypeError, copy.Error):
            raise TypeError(f"{name} must hold only objects that can be copied") from None
        lengths = [part.shape[0] if sparse.issparse(part) else len(part) for part in self.parts]
        if len(set(lengths)) > 1:
            raise ValueError(f"the parts of {name} must have equally many rows, got {lengths}")
        self.rows: int = max(lengths, default=0)
        if not self.rows:
            raise ValueError(f"{name} must have at least one row, got none")

    def lend(self) -> Any:
        """The data in the form that they came in, for one call of a query."""
        parts = tuple(map(_lend, self.parts, self._nested))
        return parts if self.is_tuple else parts[0]

    def lend_features(self) -> Any:
        """The first part alone: the X of (X, y)."""
        return _lend(self.parts[0], self._nested[0])

    def layout(self) -> str:
        """What a query may rely on. A trial on other data means little unless this agrees."""
        parts = ", ".join(map(_layout, self.parts))
        return f"a tuple of ({parts})" if self.is_tuple else parts

    def columns(self) -> Iterator[tuple[str, np.ndarray]]:
        """Every column, after the words that an error would use for it."""
        for position, part in enumerate(self.parts):
            whole = f"holdout[{position}]" if self.is_tuple else "holdout"
            for name, column in columns(part):
                yield (whole if name is None else f"column {name!r} of {whole}"), column


def require_comparable(train: DataSet, holdout: DataSet) -> None:
    """Refuse a holdout on which a query would mean something else, or that is `train` again."""
    if holdout.layout() != train.layout():
        raise ValueError(
            f"holdout must be laid out like train, which is {train.layout()}, "
            f"got {holdout.layout()}"
        )
    same, changes = train.rows == holdout.rows, 0
    for (_, ours), (name, theirs) in zip(train.columns(), holdout.columns(), strict=False):
        expected, found = kinds(ours), kinds(theirs)
        if expected and found and expected != found:
            raise ValueError(
                f"{name} must hold {' and '.join(sorted(expected))}, as in train, got "
                f"{' and '.join(sorted(found))}. One stray entry, such as '?', can turn a whole "
                "column to text. Read both sets with the same types."
            )
        if same and OTHER not in found:
            same = ours.shape == theirs.shape and _differences(ours, theirs) == 0
            changes = max(changes, _differences(ours[1:], ours[:-1]))
    # Independent samples can agree by chance only if they are tiny, or all but constant.
    if same and changes >= 30:
        raise ValueError("holdout must be independent of train, got the same rows in both")


def _differences(first: np.ndarray, second: np.ndarray) -> int:
    """How many cells differ, where two that are missing do not."""
    try:
        return int(np.count_nonzero((first != second) & ((first == first) | (second == second))))
    except (TypeError, ValueError):  # Some cells, such as pandas' NA, cannot be compared.
        return len(first)


def _table(name: str, part: Any) -> Any:
    if is_pandas(part) or is_other_frame(part):
        return part
    if sparse.issparse(part):
        return part.tocsr()
    if _checks.is_masked(part):
        raise TypeError(f"{name} must not have masked entries: fill them with NaN first")
    array = None
    if isinstance(part, list) and part and isinstance(part[0], str):
        array = np.array(part, dtype=object)  # Fixed-width text would pad every document.
    elif isinstance(part, list | range) or hasattr(part, "__array__"):
        with suppress(ValueError):
            array = _checks.as_array(part)
    if array is None or array.ndim == 0:
        raise TypeError(
            f"{name} must be an array, a DataFrame, a sparse matrix or a tuple (X, y) of those, "
            f"got {'a ragged ' if isinstance(part, list) else ''}{type(part).__name__}"
        )
    return array


def _is_nested(part: Any) -> bool:
    """Whether some cell, such as a list, could be changed in place."""
    if is_pandas(part):
        part = (part if part.ndim == 2 else part.to_frame()).select_dtypes(exclude="number")
    elif not (isinstance(part, np.ndarray) and part.dtype.hasobject):
        return False
    return any(OTHER in kinds(column) for _, column in columns(part))


def _copy(part: Any, nested: bool) -> Any:
    """A copy that shares nothing which can be changed."""
    if is_pandas(part):
        return _pandas_copy(part, nested)
    if sparse.issparse(part):
        return part.copy()
    # A Polars or Arrow frame may share its memory with the NumPy arrays that it was made from.
    twin = _deep(part) if nested or is_other_frame(part) else copy.copy(part)
    if isinstance(twin, np.ndarray):
        twin.flags.writeable = False
    return twin


def _pandas_copy(part: Any, nested: bool) -> Any:
    """pandas' own deep copy still shares the cells' contents, the categories and the labels."""

    def is_shared(dtype: Any) -> bool:
        return (nested and dtype == "O") or type(dtype).__name__ == "CategoricalDtype"

    def unshared(column: Any) -> Any:
        cells = _deep(column.values)
        return sys.modules["pandas"].Series(cells, column.index, cells.dtype, column.name)

    twin = unshared(part) if part.ndim == 1 and is_shared(part.dtype) else part.copy(deep=True)
    if part.ndim == 2:
        for position, dtype in enumerate(part.dtypes):
            if is_shared(dtype):
                twin.isetitem(position, unshared(twin.iloc[:, position]))
        twin.columns = part.columns.copy(deep=True)
    twin.index = part.index.copy(deep=True)
    return twin


def _deep(value: Any) -> Any:
    try:
        return pickle.loads(pickle.dumps(value, protocol=4))  # Many times faster than deepcopy.
    except Exception:
        return copy.deepcopy(value)


def _lend(part: Any, nested: bool) -> Any:
    # torch.from_numpy writes to an array even if it is read-only.
    if isinstance(part, np.ndarray) and not nested and "torch" not in sys.modules:
        return part.view()
    if _library(part) in ("polars", "pyarrow"):
        return copy.copy(part)  # Their columns cannot be changed, only replaced.
    return _copy(part, nested)


def _library(part: Any) -> str:
    return type(part).__module__.partition(".")[0]


def _layout(part: Any) -> str:
    if is_pandas(part):
        return f"a DataFrame with columns {part.columns.tolist()}" if part.ndim == 2 else "a Series"
    if is_other_frame(part):
        return f"a {_library(part)} frame with columns {column_names(part)}"
    shape = ", ".join(["n", *map(str, part.shape[1:])])
    if sparse.issparse(part):
        return f"a sparse matrix of shape ({shape})"
    fields = f" with fields {column_names(part)}" if part.dtype.names else ""
    return f"an array of shape ({shape}){fields}"
