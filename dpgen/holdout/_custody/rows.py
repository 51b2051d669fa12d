"""Know a data set's rows again, in any order or container, and tell sharing from coincidence."""

import hashlib
import re
import zlib
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from dpgen._support.tables import columns
from dpgen.divergence import kl


class Rows(NamedTuple):
    """The hashes of the distinct rows, sorted, and how often each occurs.

    `marks` are digests of the whole that independent samples would not have in common. A table
    that is tiny, or all but constant, has none.
    """

    hashes: np.ndarray
    counts: np.ndarray
    marks: frozenset[bytes]

    def overlap(self, other: "Rows", nats: float) -> bool:
        """Whether the two share more than independent samples do, but for a chance of exp(-nats).

        Pool the copies of a row. If the samples are independent, each copy is ours by the toss of a
        coin. Shared rows are divided evenly too often, which shows first in those with few copies.
        """
        if self.marks & other.marks:
            return True
        if not np.intersect1d(self.hashes, other.hashes, assume_unique=True).size:
            return False
        hashes, row = np.unique(np.append(self.hashes, other.hashes), return_inverse=True)
        in_both_sketches = hashes <= min(self.hashes[-1], other.hashes[-1])
        copies = np.bincount(row, np.append(self.counts, other.counts))[in_both_sketches]
        ours = np.bincount(row[: len(self.counts)], self.counts, len(hashes))[in_both_sketches]
        share, repeated = ours.sum() / copies.sum(), np.flatnonzero(copies > 1)
        repeated = repeated[copies[repeated].argsort(kind="stable")]
        copies, ours = copies[repeated], ours[repeated]

        even = np.round(share * copies).clip(1, copies - 1)
        log_ways = gammaln(copies + 1) - gammaln(even + 1) - gammaln(copies - even + 1)
        chances = np.exp(log_ways + even * np.log(share) + (copies - even) * np.log1p(-share))
        # Chernoff's bound, for the rows with the fewest copies and then for more and more.
        taken = np.arange(1, len(copies) + 1)
        found, expected = np.cumsum(ours == even) / taken, np.cumsum(chances) / taken
        return bool(np.any((found > expected) & (taken * kl(found, expected) > nats)))

    def sketch(self) -> "Rows":
        """The rows with the smallest hashes, among which two data sets share as they do in all."""
        return Rows(self.hashes[:512].copy(), self.counts[:512].copy(), self.marks)


def rows_of(tables: list[Any]) -> Rows:
    parts = [_hashes(table) for table in tables]
    in_order = _weighted(np.column_stack(parts))
    hashes, counts = np.unique(in_order, return_counts=True)
    telling = [hashes.repeat(counts)] if len(hashes) >= 25 else []
    log_orders = gammaln(len(in_order) + 1) - gammaln(counts[counts > 1] + 1).sum()
    if log_orders > 40:
        telling.append(in_order)
    # New features leave the labels as they were. Those tell, unless they follow a pattern.
    pattern = np.packbits(parts[-1][1:][:4096] > parts[-1][:-1][:4096]).tobytes()
    if len(parts) == 2 and len(zlib.compress(pattern)) > 30:
        telling.append(parts[-1])
    return Rows(hashes, counts, frozenset(hashlib.blake2b(each.data).digest() for each in telling))


def _hashes(part: Any) -> np.ndarray:
    if sparse.issparse(part):
        part = part.reshape(part.shape[0], -1).tocsr()
        cells = _codes(part.data).astype(np.uint64), part.indices, part.indptr
        return _weighted(sparse.csr_array(cells, part.shape))
    if isinstance(part, np.ndarray) and part.dtype.kind in "biuf":
        table, step = part.reshape(len(part), -1), 2**20 // (part[0].size + 1) + 1
        blocks = (table[start : start + step] for start in range(0, len(table), step))
        return np.concatenate([_weighted(_codes(block)) for block in blocks])
    codes = [_codes(column) for _, column in columns(part)] or [np.zeros(len(part), np.uint32)]
    return _weighted(np.column_stack(codes))


def _codes(cells: np.ndarray) -> np.ndarray:
    """An unsigned integer for each cell. Numbers agree if they do in single precision."""
    if cells.dtype.kind in "mM":
        return cells.astype(f"{cells.dtype.kind}8[us]").view(np.uint64)
    if cells.dtype.kind in "biuf" or set(map(type, cells)) <= {bool, int, float}:
        with np.errstate(over="ignore"):
            return cells.astype(np.float32).view(np.uint32)
    return np.array([hash(_content(cell)) for cell in cells.tolist()], np.int64).view(np.uint64)


def _content(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell
    # An address is no content: a later object can be given the same one.
    return cell.tobytes() if hasattr(cell, "tobytes") else re.sub(" at 0x\\w+", "", repr(cell))


def _weighted(codes: Any) -> np.ndarray:
    """Each row's sum modulo 2**64, with a fixed, odd, pseudo-random weight for each column."""
    weights = np.frombuffer(hashlib.shake_128().digest(8 * codes.shape[1]), np.uint64)
    sums = codes.dot(weights | np.uint64(1))
    return sums ^ (sums >> np.uint64(29))  # Floats differ in their high bits.
