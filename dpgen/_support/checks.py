"""Argument checks. Every error names the argument and the value that was refused."""

import re
import reprlib
import sys
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def require(name: str, values: ArrayLike, valid: ArrayLike, rule: str, hint: str = "") -> None:
    """Raise ValueError, quoting the first of `values` for which `valid` is false."""
    if not np.all(valid):
        first = np.broadcast_to(values, np.shape(valid))[np.logical_not(valid)].flat[0]
        shown = repr(float(first)).removesuffix(".0")
        raise ValueError(f"{name} must be {rule}, got {shown}" + (f". {hint}" if hint else ""))


def as_array(value: Any) -> NDArray[Any]:
    """Like `np.asarray`, but it also reads torch tensors that need grad or are bfloat16."""
    if hasattr(type(value), "detach") and hasattr(value, "cpu"):
        value = value.detach().cpu()
        # Single precision holds these exactly.
        value = value.float() if re.search("bfloat16|float8", str(value.dtype)) else value
    try:
        return np.asarray(value)
    except (RuntimeError, TypeError):
        if not isinstance(value, list | tuple):
            raise
        return np.asarray([as_array(item) for item in value])


def is_masked(value: Any) -> bool:
    """Whether an entry is masked, in an array or in a list of arrays."""
    is_stack = isinstance(value, list | tuple) and value and isinstance(value[0], np.ndarray)
    return any(map(np.ma.is_masked, value if is_stack else [value]))


def require_unmasked(name: str, value: Any) -> None:
    """Converting to an array would drop the mask, and use whatever lies under it."""
    if is_masked(value):
        raise ValueError(f"{name} must not have missing values, got a masked entry")


def real(name: str, value: ArrayLike) -> Floats:
    """`value` as an array of floats, none of them NaN or missing."""
    require_unmasked(name, value)
    try:
        array = as_array(value)
        if array.dtype.kind not in "biufO" or value is None:
            raise TypeError
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(f"{name} must be real-valued, got {reprlib.repr(value)}") from None
    require(name, array, ~np.isnan(array), "a number, not NaN or missing")
    return array


def one(check: Callable[..., Floats], name: str, value: ArrayLike, **options: int) -> float:
    """`value` as one float that passes `check`. It is never -0, which SQLite cannot store."""
    if (array := real(name, value)).ndim:
        raise ValueError(f"{name} must be a single number, got {reprlib.repr(value)}")
    return float(check(name, array, **options)) + 0.0


def _numbers(rules: dict[str, Callable[[Floats], Any]]) -> Callable[[str, ArrayLike], Floats]:
    """The check for numbers that obey these rules. Each is keyed by the words for it."""

    def check(name: str, value: ArrayLike) -> Floats:
        array = real(name, value)
        for rule, is_valid in rules.items():
            require(name, array, is_valid(array), rule)
        return array

    return check


unit = _numbers({"in [0, 1]": lambda x: (x >= 0) & (x <= 1)})
non_negative = _numbers({"at least 0": lambda x: x >= 0})
non_negative_finite = _numbers({"at least 0": lambda x: x >= 0, "finite": np.isfinite})
positive = _numbers({"positive and finite": lambda x: (x > 0) & np.isfinite(x)})
delta = _numbers({"in [0, 1)": lambda x: (x >= 0) & (x < 1)})


def count(name: str, value: ArrayLike, minimum: int = 1) -> Floats:
    """Whole numbers from `minimum` up. They come back as floats, so 1e6 is welcome."""
    array = real(name, value)
    whole = np.isfinite(array) & (array == np.floor(array))
    is_rate = np.any((array > 0) & (array < 1))
    require(name, array, whole, "a whole number", "It is a count, not a rate." if is_rate else "")
    require(name, array, array >= minimum, f"at least {minimum}")
    return array


def length(name: str, value: ArrayLike) -> int:
    """How many numbers to hold in memory. In a browser an array must stay below 2**31 bytes."""
    size, longest = one(count, name, value), sys.maxsize // 8
    require(name, size, size <= longest, f"at most {longest:,}, the longest array here")
    return int(size)


def confidence(name: str, value: ArrayLike) -> Floats:
    """Confidence levels, strictly between 0 and 1."""
    array = real(name, value)
    hint = "Give a fraction: 0.95 for 95%." if np.any(array > 1) else ""
    require(name, array, (array > 0) & (array < 1), "strictly between 0 and 1", hint)
    return array


def choice(name: str, value: object, options: Collection[str]) -> str:
    """One of a few named options."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, got {value!r}")
    return value


def labelled(name: str, value: object) -> None:
    """A dictionary, or something that serves as one, such as a DataFrame."""
    if not hasattr(value, "items"):
        raise TypeError(f"{name} must be a dictionary keyed by label, got {reprlib.repr(value)}")


def generator(name: str, value: Any) -> np.random.Generator:
    """A random generator from None, a seed or a Generator, as in SciPy."""
    try:
        return np.random.default_rng(value)
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"{name} must be None, a non-negative integer or a numpy Generator, got {value!r}"
        ) from None


def broadcast(**arrays: Floats) -> tuple[Floats, ...]:
    """The arrays at their common shape, in the order given."""
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} has shape {a.shape}" for name, a in arrays.items() if a.ndim)
        raise ValueError(f"arguments must broadcast together, but {shapes}") from None


def plain(array: Floats) -> Any:
    """A result as callers expect it: a Python float if every argument was a scalar."""
    return array if np.ndim(array) else float(array)
