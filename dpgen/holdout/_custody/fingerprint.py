"""Digests of a holdout's values, the same on every platform and with every numpy and pandas.

They ignore containers, dtypes and labels, whose defaults change between versions. Each version of
the ledger fixes its recipe.
"""

import datetime
import decimal
import hashlib
import json
import math
import numbers
from typing import Any

import numpy as np
from scipy import sparse

from dpgen._support.tables import MISSING_TYPES, columns, is_other_frame
from dpgen.holdout._custody.data import DataSet

_RESOLUTION = 2.0**-46


class Fingerprint:
    """Version 2 forgives the last bits of a number, in which two readers of one CSV can differ.

    Rounding each number would not do, since among millions some lie on a boundary. So all the
    finite numbers go into one sum with pseudo-random weights. That is rounded, and the digests of
    its two neighbours are accepted too. Everything else is hashed exactly.
    """

    def __init__(self, data: DataSet) -> None:
        self._data, exact = data, hashlib.sha256()
        sums, squares = [], [1.0]
        for position, (name, column) in enumerate(data.columns()):
            try:
                skeleton, floats = _separated(column)
            except TypeError as error:
                raise TypeError(f"with a ledger, {name} {error}") from None
            finite = np.isfinite(floats)
            exact.update(hashlib.sha256(skeleton + _bits(np.where(finite, 0, floats))).digest())
            # A parser's error is absolute for small numbers and relative for large ones.
            scaled = np.arcsinh(np.where(finite, floats, 0))
            stream = hashlib.shake_256(str(position).encode()).digest(4 * len(floats))
            sums.append(float(np.sum(scaled * (np.frombuffer(stream, ">i4") / 2**31))))
            squares.append(float(np.sum(1 + scaled**2)))
        rounded = round(math.fsum(sums) / (_RESOLUTION * math.sqrt(math.fsum(squares))))
        self.digest, *self._neighbours = (
            hashlib.sha256(f"{exact.hexdigest()} {rounded + step}".encode()).hexdigest()
            for step in (0, -1, 1)
        )

    def matches(self, stored: str, version: int) -> bool:
        if version == 1:
            return stored == _exact_digest(self._data)
        return stored in [self.digest, *self._neighbours]


def _exact_digest(data: DataSet) -> str:
    """Version 1, which saw a frame that was not pandas' as one array."""
    digest = hashlib.sha256()
    for part, mixed in zip(data.parts, data.mixed, strict=True):
        part = np.array(part.tolist()) if mixed else part
        digest.update(b"sparse\n" if sparse.issparse(part) else b"dense\n")
        for _, column in columns(np.asarray(part) if is_other_frame(part) else part):
            cells = _cells(column)
            encoded = b"j" + cells.encode() if isinstance(cells, str) else b"f" + _bits(cells)
            digest.update(f"{len(encoded)}\n".encode() + encoded)
    return digest.hexdigest()


def _separated(column: np.ndarray) -> tuple[bytes, np.ndarray]:
    """The column with its numbers taken out, and those numbers."""
    cells = _cells(column)
    if not isinstance(cells, str):
        return b"f", cells
    found: list[float] = []
    skeleton = json.loads(cells, parse_float=lambda text: found.append(float(text)))
    return json.dumps(skeleton).encode(), np.array(found, dtype=float)


def _cells(column: np.ndarray) -> np.ndarray | str:
    """The column as floats if it can be, and else as JSON."""
    if column.dtype.kind in "biuf":
        return column.astype(float)
    cells = [_plain(cell) for cell in column]
    if all(isinstance(cell, float) for cell in cells):
        return np.array(cells)
    return json.dumps(cells, sort_keys=True)


def _bits(floats: np.ndarray) -> bytes:
    floats = floats + 0.0  # Adding 0 turns -0 into 0.
    bits = np.where(np.isnan(floats), np.uint64(0x7FF8 << 48), floats.view(np.uint64))
    return bits.astype(">u8").tobytes()


def _plain(cell: Any) -> Any:
    """The cell as a float, a string, or a list or dict of those."""
    if isinstance(cell, np.datetime64 | np.timedelta64):
        micro = cell.astype(f"{cell.dtype.kind}8[us]")
        return math.nan if np.isnat(cell) else float(micro.astype(np.int64))
    if isinstance(cell, str):
        return str(cell)
    if type(cell).__name__ in MISSING_TYPES:
        return math.nan
    if isinstance(cell, numbers.Real | np.bool_ | decimal.Decimal):
        return float(cell) + 0.0
    if isinstance(cell, bytes):
        return cell.decode("latin-1")
    if isinstance(cell, datetime.datetime) and cell.tzinfo:
        cell = cell.astimezone(datetime.UTC).replace(tzinfo=None)
    if isinstance(cell, datetime.date):
        return _plain(np.datetime64(cell))
    if isinstance(cell, datetime.timedelta):
        return _plain(np.timedelta64(cell))
    if isinstance(cell, list | tuple | np.ndarray):
        return [_plain(item) for item in cell]
    if isinstance(cell, dict):
        return {str(key): _plain(value) for key, value in cell.items()}
    if isinstance(cell, set | frozenset):
        return sorted(map(_plain, cell), key=json.dumps)
    if type(cell).__name__ == "Interval":
        return _plain([cell.left, cell.right, cell.closed])
    if type(cell).__name__ == "Period":
        return float(cell.ordinal)
    if " at 0x" not in (text := str(cell)):  # A time of day, a UUID or a path, for example.
        return text
    raise TypeError(
        f"must hold values that a later run can recognize, got a {type(cell).__name__}, "
        "which prints only its address"
    )
