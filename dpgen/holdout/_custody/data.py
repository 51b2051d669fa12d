"""A private copy of a data set, which neither its owner nor a query can change afterwards."""

import copy
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse

from dpgen._support import checks
from dpgen._support.tables import OTHER, column_names, columns, is_other_frame, is_pandas, kinds
from dpgen.holdout._custody.rows import rows_of


class DataSet:
    """One table, or a tuple of tables with the same rows. Errors quote shapes and never values."""

    def __init__(self, name: str, data: Any) -> None:
        self.is_tuple = isinstance(data, tuple)
        given = data if self.is_tuple else [data]
        tables = [_table(name, part) for part in given]
        self._nested = [_is_nested(table) for table in tables]
        self.parts = list(map(_copy, tables, self._nested))
        # Format 1 of the ledger saw all of a list that mixes numbers and text as text.
        self.mixed = list(map(_is_mixed, given))
        lengths = [part.shape[0] if sparse.issparse(part) else len(part) for part in self.parts]
        if len(set(lengths)) > 1:
            raise ValueError(f"the parts of {name} must have equally many rows, got {lengths}")
        self.rows: int = max(lengths, default=0)
        if not self.rows:
            raise ValueError(f"{name} must have at least one row, got none")
        self.identity = rows_of(self.parts)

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


def _table(name: str, part: Any) -> Any:
    if is_pandas(part) or is_other_frame(part):
        return part
    if sparse.issparse(part):
        return part.tocsr()
    if checks.is_masked(part):
        raise TypeError(f"{name} must not have masked entries: fill them with NaN first")
    array = None
    # Fixed-width text would pad every document, and turn 1 into "1".
    if isinstance(part, list) and part and (isinstance(part[0], str) or _is_mixed(part)):
        array = np.array(part, dtype=object)
    elif isinstance(part, list | range) or hasattr(part, "__array__"):
        with suppress(ValueError):
            array = checks.as_array(part)
    if array is None or array.ndim == 0:
        raise TypeError(
            f"{name} must be an array, a DataFrame, a sparse matrix or a tuple (X, y) of those, "
            f"got {'a ragged ' if isinstance(part, list) else ''}{type(part).__name__}"
        )
    return array


def _is_mixed(part: Any) -> bool:
    """Whether NumPy would make text of numbers in this list, which does not start with text."""
    if not isinstance(part, list) or not part or isinstance(part[0], str):
        return False
    with suppress(ValueError):
        if checks.as_array(part).dtype.kind == "U":
            return not all(isinstance(cell, str) for cell in np.array(part, dtype=object).flat)
    return False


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
    if is_other_frame(part):
        try:  # It may share its memory with the NumPy arrays that it was made from.
            return pickle.loads(pickle.dumps(part, protocol=4))
        except Exception:
            return copy.deepcopy(part)
    twin = _unshared(part) if nested else copy.copy(part)
    twin.flags.writeable = False
    return twin


def _pandas_copy(part: Any, nested: bool) -> Any:
    """pandas' own deep copy still shares the cells' contents, the categories and the labels."""

    def is_shared(dtype: Any) -> bool:
        return (nested and dtype == "O") or _is_categorical(dtype)

    def unshared(column: Any) -> Any:
        if _is_categorical(column.dtype):
            return column.cat.rename_categories(column.cat.categories.copy(deep=True))
        cells = _unshared(column.to_numpy())
        return sys.modules["pandas"].Series(cells, column.index, object, column.name)

    twin = part.copy(deep=True)
    if part.ndim == 2:
        for position, dtype in enumerate(part.dtypes):
            if is_shared(dtype):
                twin.isetitem(position, unshared(twin.iloc[:, position]))
        twin.columns = part.columns.copy(deep=True)
    elif is_shared(part.dtype):
        twin = unshared(twin)
    twin.index = part.index.copy(deep=True)
    return twin


def _is_categorical(dtype: Any) -> bool:
    return type(dtype).__name__ == "CategoricalDtype"


def _unshared(cell: Any) -> Any:
    """A deep copy, except of an object that no copy would equal, or that cannot be copied."""
    kind = type(cell)
    if kind in (str, int, float) or kind.__eq__ is object.__eq__:
        return cell
    if kind in (list, tuple, set, frozenset):
        return kind(map(_unshared, cell))
    if kind is dict:
        return {key: _unshared(value) for key, value in cell.items()}
    if kind is np.ndarray and cell.dtype == object:
        return np.fromiter(map(_unshared, cell.flat), object, cell.size).reshape(cell.shape)
    try:
        return copy.deepcopy(cell)
    except Exception:
        return cell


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
