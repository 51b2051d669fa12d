"""The reusable-holdout experiment of Dwork et al. (2015), simulated without its data matrices.

Multiply each row by its label. The entries are then independent normals of variance 1, and a
classifier is right on a row when a signed sum of them, the margin, is positive. The analyst chooses
features from the column means alone, and in a normal sample the deviations from the mean are
independent of the mean. So we draw the means, choose, and then draw only the sums that are needed.
"""

from __future__ import annotations

import math
import reprlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dpgen._support import checks
from dpgen._support.checks import Floats
from dpgen.experiments._progress import counted

_PUBLISHED_KS = (0, 10, 20, 30, 45, 70, 100, 150, 200, 250, 300, 400, 500)
_INFORMATIVE_FEATURES = 20
# In units of 1/sqrt(n), the standard deviation of a column mean.
_SIGNAL = 6.0
_KEEP_ABOVE = 1.0
_THRESHOLD = 4.0
_NOISE = 1.0


class Accuracies(NamedTuple):
    """One arm of the experiment. Each field has shape ``(repetitions, len(ks))``.

    Attributes
    ----------
    train : ndarray
        Accuracy on the training set.
    holdout : ndarray
        Accuracy on the holdout, as it was reported to the analyst.
    fresh : ndarray
        Accuracy on a third set, which played no part in any choice.
    """

    train: Floats
    holdout: Floats
    fresh: Floats


class HoldoutRuns(NamedTuple):
    """Independent repetitions of the reusable-holdout experiment.

    Attributes
    ----------
    plain : Accuracies
        The analyst reads the holdout directly.
    thresholdout : Accuracies
        The analyst reads it through the experiment's variant of Thresholdout.
    ks : ndarray of int
        The number of features asked for, in each column of the accuracies.
    """

    plain: Accuracies
    thresholdout: Accuracies
    ks: NDArray[np.int64]


def reusable_holdout(
    *,
    n: int = 10_000,
    d: int = 10_000,
    ks: ArrayLike = _PUBLISHED_KS,
    signal: bool = False,
    repetitions: int = 100,
    rng: Any = None,
    progress: bool | None = None,
) -> HoldoutRuns:
    """Select features on a reused holdout, with and without Thresholdout.

    Labels are random signs and features are standard normal. The analyst keeps the features whose
    mean product with the label exceeds ``1/sqrt(n)`` in size, with one sign, on both the training
    set and the holdout. The `k` largest on the training set then vote, each with its sign.
    The defaults are those of Dwork et al. (2015).

    Parameters
    ----------
    n : int
        Rows in each of the training, holdout and fresh sets.
    d : int
        Number of features.
    ks : sequence of int
        Numbers of voting features, in any order. If fewer than `k` were kept, they all vote.
        A vote of no features scores 0.5.
    signal : bool
        Whether to add ``6/sqrt(n)`` times the label to 20 features (to all, if there are fewer).
    repetitions : int
        Number of independent runs.
    rng : None, int or numpy.random.Generator
        The source of randomness.
    progress : bool, optional
        Whether to show a progress bar, which needs tqdm. By default one appears after a second, in
        a terminal or a live notebook, if tqdm is installed.

    Returns
    -------
    HoldoutRuns

    Notes
    -----
    Each arm has exactly the distribution of a direct simulation, jointly over the three sets and
    all `ks`. The two arms of a repetition share their column means but not their rows, so a
    difference between arms has the right mean and not the right spread.

    As published, the Thresholdout arm has threshold ``4/sqrt(n)``, Gaussian noise of standard
    deviation ``1/sqrt(n)`` and no budget. That variant carries no guarantee, so no interval is
    returned. Its noisy reports are not clipped to [0, 1].

    Examples
    --------
    With no signal, no classifier is better than a coin:

    >>> runs = reusable_holdout(ks=[500], repetitions=20, rng=0)
    >>> print(f"reported {runs.plain.holdout.mean():.2f}, fresh {runs.plain.fresh.mean():.2f}")
    reported 0.63, fresh 0.50
    """
    n, d = checks.length("n", n), checks.length("d", d)
    repetitions = checks.length("repetitions", repetitions)
    sizes = checks.count("ks", ks, minimum=0)
    if sizes.ndim != 1 or not sizes.size:
        raise ValueError(f"ks must be a non-empty sequence of counts, got {reprlib.repr(ks)}")
    checks.require("ks", sizes, sizes < 2**63, "below 2**63")
    if not isinstance(signal, bool | np.bool_):
        raise TypeError(f"signal must be True or False, got {reprlib.repr(signal)}")
    if not isinstance(progress, bool | np.bool_ | None):
        raise TypeError(f"progress must be True, False or None, got {reprlib.repr(progress)}")
    rng = checks.generator("rng", rng)

    ks = sizes.astype(np.int64)
    increasing, position = np.unique(ks, return_inverse=True)
    true_means = np.zeros(d)
    true_means[:_INFORMATIVE_FEATURES] = _SIGNAL / math.sqrt(n) if signal else 0.0
    runs = [_one_run(true_means, n, increasing, rng) for _ in counted(repetitions, progress)]
    plain, thresholdout = np.stack(runs, axis=2)[..., position]
    return HoldoutRuns(Accuracies(*plain), Accuracies(*thresholdout), ks)


def _one_run(true_means: Floats, n: int, ks: NDArray[np.int64], rng: np.random.Generator) -> Floats:
    """Accuracies indexed by arm, data set and k."""
    means = true_means + rng.standard_normal((3, len(true_means))) / math.sqrt(n)
    train, holdout, _ = means
    plain = _accuracies(means, _ranked(train, holdout, n), n, ks, rng)

    features = _ranked(train, _reported(train, holdout, n, rng), n)
    guarded = _accuracies(means, features, n, ks, rng)
    has_voters = np.minimum(ks, len(features)) > 0
    guarded[1, has_voters] = _reported(guarded[0, has_voters], guarded[1, has_voters], n, rng)
    return np.stack([plain, guarded])


def _reported(train: Floats, holdout: Floats, n: int, rng: np.random.Generator) -> Floats:
    """Each holdout value as the experiment's Thresholdout reports it."""
    on_threshold, on_answer = _NOISE * rng.standard_normal((2, len(train))) / math.sqrt(n)
    is_hit = np.abs(holdout - train) > _THRESHOLD / math.sqrt(n) + on_threshold
    return np.where(is_hit, holdout + on_answer, train)


def _ranked(train: Floats, holdout: Floats, n: int) -> NDArray[np.intp]:
    """The features that the holdout confirms, largest training mean first."""
    agreed_size = np.minimum(np.abs(train), np.sign(train) * holdout)
    kept = np.flatnonzero(agreed_size > _KEEP_ABOVE / math.sqrt(n))
    return kept[np.argsort(-np.abs(train[kept]))]


def _accuracies(
    means: Floats,
    features: NDArray[np.intp],
    n: int,
    ks: NDArray[np.int64],
    rng: np.random.Generator,
) -> Floats:
    """Accuracy on each set of the vote of the first k `features`, given all column means."""
    signed_means = means[:, features] * np.sign(means[0, features])
    accuracies = np.full((3, len(ks)), 0.5)
    margins = np.zeros((3, n))
    voters = 0
    for column, k in enumerate(np.minimum(ks, len(features))):
        if k > voters:
            margins += _sum_of_columns(signed_means[:, voters:k], n, rng)
            voters = k
        if voters:
            accuracies[:, column] = [np.count_nonzero(rows > 0) / n for rows in margins]
    return accuracies


def _sum_of_columns(means: Floats, n: int, rng: np.random.Generator) -> Floats:
    """For each set, the row sums of a block of unit-variance normal columns with these means."""
    sets, width = means.shape
    sums = rng.normal(scale=math.sqrt(width), size=(sets, n))
    sums += (means.sum(axis=1) - sums.mean(axis=1))[:, np.newaxis]
    return sums
