"""The memorizer: the private learner that overfits as much as its epsilon allows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dpgen._support import checks
from dpgen.divergence import shift


class MemorizerRuns(NamedTuple):
    """Independent runs of the memorizer.

    Attributes
    ----------
    losses : ndarray of bool, shape (repetitions, n)
        The training losses.
    true_risk : ndarray, shape (repetitions,)
        The mean of the whole loss table.
    """

    losses: NDArray[np.bool_]
    true_risk: NDArray[np.float64]


def memorize(
    *,
    n: int,
    epsilon: float,
    p: float,
    points: int = 200_000,
    repetitions: int = 1,
    rng: Any = None,
) -> MemorizerRuns:
    """Run an epsilon-DP learner that is built to overfit.

    Rows are uniform on `points` points. The learner outputs a table of independent 0-1 losses,
    which are 1 with probability ``shift(p, -epsilon)`` at the points of its sample and `p`
    elsewhere. The entries off the sample matter only through their sum, which is drawn at once.

    Examples
    --------
    >>> runs = memorize(n=200, epsilon=0.5, p=0.3, repetitions=2000, rng=0)
    >>> print(f"training {runs.losses.mean():.2f}, true {runs.true_risk.mean():.2f}")
    training 0.21, true 0.30
    """
    n, repetitions = checks.length("n", n), checks.length("repetitions", repetitions)
    checks.length("n * repetitions", float(n * repetitions))
    points = int(checks.one(checks.count, "points", points))
    checks.require("points", points, points < 2**63, "below 2**63")
    rate_in_sample = shift(p, -checks.non_negative("epsilon", epsilon))
    rng = checks.generator("rng", rng)

    rows = np.sort(rng.integers(points, size=(repetitions, n)), axis=1)
    is_new = np.diff(rows, axis=1, prepend=-1) > 0
    # A repeated point has one entry in the table, so its copies share a loss.
    entry_of_row = np.cumsum(is_new, axis=1) - 1
    entries = rng.random((repetitions, n)) < rate_in_sample
    losses = np.take_along_axis(entries, entry_of_row, axis=1)
    # NumPy's default integer has 32 bits in a browser, and `points` may not fit in it.
    unseen = points - is_new.sum(axis=1, dtype=np.int64)
    table_sum = (losses & is_new).sum(axis=1) + rng.binomial(unseen, p)
    return MemorizerRuns(rng.permuted(losses, axis=1), table_sum / points)
