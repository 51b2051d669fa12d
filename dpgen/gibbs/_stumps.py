"""An exact draw from Catoni's posterior over decision stumps, by sorting.

A stump of sign +1 calls a row positive when its feature exceeds the threshold; sign -1 is the
opposite stump. The base measure is uniform on the features, on the two signs and on each feature's
[low, high). The rows cut that range into cells on which the number of errors is constant, so the
continuous posterior is a finite mixture of uniform distributions.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dpgen._support.checks import Floats
from dpgen.gibbs import _posterior


class Stump(NamedTuple):
    feature: int
    threshold: float
    sign: int

    def is_positive(self, X: NDArray[Any]) -> NDArray[np.bool_]:
        # In a narrower type the threshold would be rounded, perhaps across a row.
        above = X[:, self.feature].astype(np.float64) > self.threshold
        return above if self.sign > 0 else ~above


class Cells(NamedTuple):
    """One feature's n + 1 cells. Cell i holds the thresholds in [edges[i], edges[i + 1])."""

    edges: Floats
    # Each cell's share of the range. Ties and rows beyond the bounds make empty cells.
    masses: Floats
    # The errors of sign +1. Sign -1 gets the other rows wrong.
    errors: NDArray[np.intp]

    @property
    def n(self) -> int:
        return len(self.errors) - 1

    def levels(self, gamma: float) -> tuple[NDArray[np.intp], Floats]:
        """The error counts that stumps of either sign attain, and the weight of each count.

        The weights leave out the factor exp(-gamma * least risk), which could underflow.
        """
        mass = np.bincount(self.errors, weights=self.masses, minlength=self.n + 1)
        mass = mass + mass[::-1]
        counts = np.flatnonzero(mass > 0)
        return counts, np.exp(-_posterior.penalties(counts / self.n, gamma)) * mass[counts]

    def total_weight(self, gamma: float) -> tuple[float, float]:
        """The feature's weight as a pair (r, w) that stands for w * exp(-gamma * r)."""
        counts, weights = self.levels(gamma)
        return counts[0] / self.n, weights.sum()

    def draw(self, gamma: float, rng: np.random.Generator) -> tuple[float, int]:
        """A threshold and a sign from the posterior on this feature."""
        counts, weights = self.levels(gamma)
        count = rng.choice(counts, p=weights / weights.sum())

        # Among the stumps with that many errors, the posterior is the base measure.
        plus = np.flatnonzero(self.errors == count)
        tied = np.concatenate([plus, np.flatnonzero(self.errors == self.n - count)])
        position = rng.choice(len(tied), p=self.masses[tied] / self.masses[tied].sum())
        start, end = self.edges[tied[position]], self.edges[tied[position] + 1]
        # Rounding can reach `end`, which belongs to the next cell.
        threshold = min(rng.uniform(start, end), np.nextafter(end, start))
        return float(threshold), 1 if position < len(plus) else -1


def cut(values: NDArray[Any], negatives: int, low: float, high: float) -> Cells:
    """Cut [low, high) at one feature's `values`, of which the first `negatives` are negative."""
    values = values.astype(np.float64)
    # Sorting each class and merging the two runs is several times faster than one argsort.
    values[:negatives].sort()
    values[negatives:].sort()
    order = values.argsort(kind="stable")
    edges = np.concatenate([[low], values[order], [high]])
    np.clip(edges, low, high, out=edges)

    # A threshold below every row gets just the negative ones wrong. Passing a negative row mends
    # an error, and passing a positive row makes one.
    steps = 2 * (order >= negatives).view(np.int8) - 1
    errors = np.concatenate([[negatives], steps], dtype=np.intp)
    return Cells(edges, np.diff(edges) / (high - low), np.cumsum(errors, out=errors))


def draw(
    X: NDArray[Any],
    positive: NDArray[np.bool_],
    *,
    lows: Floats,
    highs: Floats,
    gamma: float,
    rng: np.random.Generator,
) -> Stump:
    """Draw the feature from its marginal, then a stump on it, holding one column at a time."""
    negatives_first = np.argsort(positive, kind="stable")
    negatives = int(np.count_nonzero(~positive))

    def cells_of(feature: int) -> Cells:
        # Copying the column and then reordering it is faster than reordering it in place in X.
        column = np.ascontiguousarray(X[:, feature])
        return cut(column[negatives_first], negatives, lows[feature], highs[feature])

    least_risks, weights = np.transpose([cells_of(j).total_weight(gamma) for j in range(len(lows))])
    feature = _posterior.draw(least_risks, gamma=gamma, prior=weights, rng=rng)
    return Stump(feature, *cells_of(feature).draw(gamma, rng))
