"""Read a user's losses without copying them, and refuse what cannot be a loss."""

import numbers
import reprlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dpgen._support import checks, tables

_BLOCK = 2**16


def read_losses(losses: ArrayLike) -> NDArray[Any]:
    """One loss per row, in [0, 1], as a vector of the input's own kind: bool, integer or float."""
    return _checked(_vector(losses), losses)


def read_table(losses: ArrayLike, n: int | None) -> NDArray[Any]:
    """Like `read_losses`, for several candidates' losses on the same `n` rows, all of one kind."""
    table = _array(losses, "score all candidates on the same rows")
    if table.ndim != 2 or table.size == 0:
        raise ValueError(
            f"losses must have shape (candidates, rows), neither 0, got shape {table.shape}"
        )
    _check_orientation(losses, table.shape, n)
    return _checked(table, losses)


def blocks(losses: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Consecutive views, small enough that working on one takes little memory."""
    return (losses[start : start + _BLOCK] for start in range(0, losses.size, _BLOCK))


def first_fraction(losses: NDArray[Any]) -> float | None:
    """The first loss that is neither 0 nor 1, if there is one."""
    if losses.dtype.kind != "f":
        return None
    for block in blocks(losses.reshape(-1)):
        fractions = block[(block > 0) & (block < 1)]
        if fractions.size:
            return float(fractions[0])
    return None


def _check_orientation(losses: Any, shape: tuple[int, ...], n: int | None) -> None:
    """Tables usually have a column for each candidate, where we need a row for each."""
    height, width = shape
    if n is not None and checks.one(checks.count, "n", n) != width:
        hint = " Pass np.asarray(losses).T." if n == height else ""
        raise ValueError(f"losses must have shape (candidates, n) with n={n}, got {shape}.{hint}")
    is_doubtful = _is_doubtful_frame(losses)
    if (height > width and n is None) or (is_doubtful and (n is None or height == width)):
        names = f" with columns {reprlib.repr(tables.column_names(losses))}" if is_doubtful else ""
        raise ValueError(
            f"losses must have a row for each candidate, got shape {shape}{names}. If each"
            f" column is a candidate, write select(np.asarray(losses).T, n={height}, ...). If each"
            f" row is, write select(np.asarray(losses), n={width}, ...)."
        )


def _is_doubtful_frame(losses: Any) -> bool:
    """Only a frame with names down the side and numbers across says that its rows are models."""
    if not tables.is_pandas(losses):
        return tables.is_other_frame(losses)
    return (losses.index.inferred_type, losses.columns.inferred_type) != ("string", "integer")


def _checked(array: NDArray[Any], given: ArrayLike) -> NDArray[Any]:
    if checks.is_masked(given):
        raise _missing(np.asarray(np.ma.asarray(given).mask).reshape(array.shape), "a masked entry")
    if array.dtype == object:
        array = _unboxed(array)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"losses must be numbers or booleans, got {reprlib.repr(given)}")
    smallest, largest = array.min(), array.max()
    if np.isnan(smallest):
        raise _missing(np.isnan(array), "NaN")
    if smallest < 0 or largest > 1:
        outside = (array < 0) | (array > 1)
        raise ValueError(
            f"losses must be in [0, 1], got {array[outside][0]} at position {_first(outside)}. "
            + _range_hint(array)
        )
    return array


def _first(mask: NDArray[np.bool_]) -> str:
    position = tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))
    return str(position if mask.ndim > 1 else position[0])


def _array(losses: ArrayLike, rule: str) -> NDArray[Any]:
    try:
        return checks.as_array(losses)
    except ValueError:
        raise ValueError(f"losses must {rule}, got {reprlib.repr(losses)}") from None


def _vector(losses: ArrayLike) -> NDArray[Any]:
    array = _array(losses, "hold one number per row")
    if array.ndim == 0:
        raise TypeError(
            f"losses must be a list, array or Series, one loss per row, got {reprlib.repr(losses)}."
            " If you have only their mean, use dpgen.bounds.kl for pure privacy, or"
            " dpgen.bounds.approximate_mean if there is a delta."
        )
    if array.size == 0:
        raise ValueError(f"losses must not be empty, got shape {array.shape}")
    if array.shape[1:] not in [(), (1,)]:
        hint = "Certify one model at a time. If these are batches, concatenate them."
        if array.shape == (len(array), len(array)):
            hint = "Comparing a column of predictions with a flat vector of labels gives a square."
        raise ValueError(
            f"losses must be a vector or a single column, got shape {array.shape}. {hint}"
        )
    return array.reshape(-1)


def _unboxed(array: NDArray[Any]) -> NDArray[Any]:
    """Python objects as a numeric array, which is of integers only if every one of them is."""
    missing = np.array([item is None or repr(item) == "<NA>" for item in array.flat])
    if missing.any():
        raise _missing(missing.reshape(array.shape), repr(array.flat[missing.argmax()]))
    if all(isinstance(item, numbers.Real | np.bool_) for item in array.flat):
        unboxed = np.array(array.tolist())
        return unboxed.astype(float) if unboxed.dtype == object else unboxed
    return array


def _missing(mask: NDArray[np.bool_], what: str) -> ValueError:
    return ValueError(
        f"losses must have no missing values, got {what} at position {_first(mask)} "
        f"({mask.sum()} of {mask.size} are missing). Dropping rows can bias the bound: "
        "define the loss to be 1 wherever it cannot be computed."
    )


def _range_hint(array: NDArray[Any]) -> str:
    if np.all(np.abs(array) == 1):
        return "These look like +-1 labels: pass the mistakes, as in `predictions != labels`."
    if array.min() >= 0 and array.dtype.kind == "f":
        return (
            "These look like log-loss or another unbounded loss: fix a cap before seeing the data,"
            " and certify `np.minimum(losses, cap) / cap`."
        )
    return "Use a loss that is bounded by its definition, such as `predictions != labels`."
