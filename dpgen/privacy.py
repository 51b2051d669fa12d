"""The exact epsilon of a small mechanism, found by trying every data set."""

from __future__ import annotations

import itertools
import math
import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dpgen._support import checks

__all__ = ["exact_epsilon"]

_MAX_DATA_SETS = 100_000
_MAX_PROBABILITIES = 10_000_000
_SUM_TOLERANCE = 1e-9

_Mechanism = Callable[[tuple[Any, ...]], Mapping[Any, Any] | ArrayLike]


def exact_epsilon(mechanism: _Mechanism, *, rows: Iterable[Any], n: int) -> float:
    """The smallest epsilon for which a finite mechanism is epsilon-DP.

    By Lemma 1 this is the largest log-ratio between the probabilities of one output on two data
    sets that differ in one replaced row. Every data set is tried, in every order of its rows.

    Parameters
    ----------
    mechanism : callable
        Takes a data set, a tuple of `n` rows, and returns the *distribution* of the output, not a
        draw from it. That is either a mapping from outputs to probabilities, in which an absent
        output has probability 0, or a sequence of probabilities in a fixed order.
    rows : iterable
        Every value that a row can take; at least two.
    n : int
        The number of rows in a data set.

    Returns
    -------
    float
        Epsilon; ``inf`` if an output is possible on one data set and impossible on a neighbour.

    Raises
    ------
    ValueError
        If there are more than 100,000 data sets (``len(rows) ** n``), or more than 10,000,000
        probabilities (data sets times outputs), or if `mechanism` returns no distribution.

    Notes
    -----
    The result holds for these `rows` and this `n` only: other rows can make epsilon larger. It is
    exact up to the rounding of floats, in which a probability below about 1e-308 loses its digits
    and then becomes 0.

    Examples
    --------
    Report the first row's bit, truthfully three times in four:

    >>> def first_bit(data):
    ...     return {data[0]: 0.75, 1 - data[0]: 0.25}
    >>> print(f"{exact_epsilon(first_bit, rows=[0, 1], n=3):.4f}")  # ln 3
    1.0986
    >>> exact_epsilon(lambda data: {sum(data): 1}, rows=[0, 1], n=3)
    inf
    """
    if not callable(mechanism):
        raise TypeError(f"mechanism must be callable, got {reprlib.repr(mechanism)}")
    n = int(checks.one(checks.count, "n", n))
    values = _row_values(rows, n)
    with np.errstate(divide="ignore"):
        logs = np.log(_tabulate(mechanism, values, n))

    epsilon = 0.0
    for position in range(n):
        # Data sets along the middle axis differ in this position alone, so any two are neighbours.
        neighbours = logs.reshape(len(values) ** position, len(values), -1)
        most, least = neighbours.max(axis=1), neighbours.min(axis=1)
        possible = most > -np.inf
        epsilon = max(epsilon, float(np.max(most[possible] - least[possible])))
    return epsilon


def _row_values(rows: Iterable[Any], n: int) -> list[Any]:
    """`rows` as a list, refused before any work is done if it makes too many data sets."""
    try:
        iterator = iter(rows)
    except TypeError:
        raise TypeError(f"rows must list the values of a row, got {reprlib.repr(rows)}") from None
    values = list(itertools.islice(iterator, _MAX_DATA_SETS + 1))
    if len(values) < 2:
        raise ValueError(f"rows must hold at least 2 values, got {reprlib.repr(values)}")
    # The first test spares us a power with billions of digits.
    if n > math.log2(_MAX_DATA_SETS) or len(values) ** n > _MAX_DATA_SETS:
        size = f"{len(values):,}" + (" or more" if len(values) > _MAX_DATA_SETS else "")
        raise ValueError(
            f"len(rows) ** n must be at most {_MAX_DATA_SETS:,} data sets, "
            f"got {size} rows and n = {n}"
        )
    return values


def _tabulate(mechanism: _Mechanism, values: list[Any], n: int) -> checks.Floats:
    """The probability of each output (columns) on each data set (in lexicographic order)."""
    data_sets = len(values) ** n
    column_of: dict[Hashable, int] = {}
    entries = []
    shapes = set()
    for data in itertools.product(values, repeat=n):
        result = mechanism(data)
        if isinstance(result, Mapping):
            probabilities = _distribution(list(result.values()), data)
            columns: Any = [column_of.setdefault(output, len(column_of)) for output in result]
            outputs = len(column_of)
            shapes.add("a mapping")
        else:
            probabilities = _distribution(result, data)
            columns, outputs = slice(None), len(probabilities)
            shapes.add(f"{outputs} probabilities")
        if len(shapes) > 1:
            raise ValueError(
                "mechanism must always return a mapping or always a sequence of one length, "
                f"got {' and '.join(sorted(shapes))}"
            )
        if data_sets * outputs > _MAX_PROBABILITIES:
            raise ValueError(
                f"mechanism must have at most {_MAX_PROBABILITIES:,} probabilities in all, "
                f"got {data_sets:,} data sets and at least {outputs:,} outputs"
            )
        entries.append((columns, probabilities))

    table = np.zeros((data_sets, outputs))
    for line, (columns, probabilities) in zip(table, entries, strict=True):
        line[columns] = probabilities
    return table


def _distribution(result: Any, data: tuple[Any, ...]) -> checks.Floats:
    """A checked copy of `result`, since a mechanism may reuse one array for all its answers."""
    try:
        probabilities = checks.non_negative("probabilities", result)
        if probabilities.ndim != 1:
            raise ValueError(
                f"it must be a mapping or a flat sequence, not a draw, got {reprlib.repr(result)}"
            )
        if abs(probabilities.sum() - 1) > _SUM_TOLERANCE:
            raise ValueError(f"probabilities must sum to 1, got {probabilities.sum():.12g}")
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"mechanism returned no distribution on the data set {reprlib.repr(data)}: {error}"
        ) from None
    return probabilities.copy()
