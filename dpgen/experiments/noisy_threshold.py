"""A learning problem so simple that every true risk has a closed form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import rel_entr

from dpgen import gibbs
from dpgen._support import checks
from dpgen._support.checks import Floats
from dpgen.gibbs import _stumps


class CatoniRuns(NamedTuple):
    """Independent samples, each given to CDP and to the Gibbs classifier.

    Attributes
    ----------
    cdp_errors : ndarray, shape (repetitions,)
        The number of training errors of one draw from the posterior.
    cdp_true : ndarray, shape (repetitions,)
        The true risk of that draw.
    gibbs_empirical, gibbs_true : ndarray, shape (repetitions,)
        The empirical and the true risk, averaged over the posterior exactly.
    divergence : ndarray, shape (repetitions,)
        The Kullback-Leibler divergence of the posterior from the uniform base measure.
    """

    cdp_errors: Floats
    cdp_true: Floats
    gibbs_empirical: Floats
    gibbs_true: Floats
    divergence: Floats


@dataclass(frozen=True)
class NoisyThreshold:
    """x is uniform on [0, 1], and its label says whether x > 1/2, wrongly with probability `noise`.

    Examples
    --------
    >>> problem = NoisyThreshold(noise=0.1)
    >>> problem.true_risk([0.25, 0.5, 1])
    array([0.3, 0.1, 0.5])
    >>> runs = problem.run(n=1000, gamma=50, repetitions=200, rng=0)
    >>> print(f"CDP {runs.cdp_true.mean():.2f}, Gibbs {runs.gibbs_true.mean():.2f}")
    CDP 0.12, Gibbs 0.12
    """

    noise: float = 0.1

    def __post_init__(self) -> None:
        checks.one(checks.unit, "noise", self.noise)

    def sample(self, n: int, rng: Any = None) -> tuple[Floats, NDArray[np.bool_]]:
        """Draw `n` rows, as the arrays `x` and `y`, both of shape (n,)."""
        size = checks.length("n", n)
        rng = checks.generator("rng", rng)
        x = rng.random(size)
        return x, (x > 0.5) ^ (rng.random(size) < self.noise)

    def true_risk(self, threshold: ArrayLike) -> Floats:
        """The true error of the rule "x > threshold". The opposite rule has 1 minus this."""
        return self._risk_at(np.abs(checks.unit("threshold", threshold) - 0.5))

    def run(self, *, n: int, gamma: float, repetitions: int = 1, rng: Any = None) -> CatoniRuns:
        """Form Catoni's posterior over all stumps on [0, 1], of both signs, on fresh samples."""
        repetitions = checks.length("repetitions", repetitions)
        rng = checks.generator("rng", rng)
        runs = [self._run_once(*self.sample(n, rng), gamma, rng) for _ in range(repetitions)]
        return CatoniRuns(*np.transpose(runs))

    def _risk_at(self, distance: Floats) -> Floats:
        return self.noise + (1 - 2 * self.noise) * distance

    def _run_once(
        self, x: Floats, y: NDArray[np.bool_], gamma: float, rng: np.random.Generator
    ) -> tuple[float, ...]:
        cells = _stumps.cut(np.concatenate([x[~y], x[y]]), int(np.sum(~y)), 0, 1)
        empirical = _both_signs(cells.errors / len(x))
        true = _both_signs(self._risk_at(_mean_distance_from_half(cells.edges)))
        base = np.tile(cells.masses / 2, 2)
        posterior = gibbs.posterior(empirical, gamma=gamma, prior=base)

        threshold, sign = cells.draw(gamma, rng)
        errors = np.sum(_stumps.Stump(0, threshold, sign).is_positive(x[:, None]) != y)
        true_of_draw = self.true_risk(threshold) if sign > 0 else 1 - self.true_risk(threshold)
        return (
            float(errors),
            float(true_of_draw),
            min(float(posterior @ empirical), 1),
            min(float(posterior @ true), 1),
            max(float(rel_entr(posterior, base).sum()), 0),
        )


def _both_signs(risks: Floats) -> Floats:
    return np.concatenate([risks, 1 - risks])


def _mean_distance_from_half(edges: Floats) -> Floats:
    """The mean of |t - 1/2| over each cell. It is linear in t except in the cell around 1/2."""
    start, end = edges[:-1] - 0.5, edges[1:] - 0.5
    around_half = (start < 0) & (end > 0)
    at_midpoint = np.abs(start + end) / 2
    return np.divide(start**2 + end**2, 2 * (end - start), out=at_midpoint, where=around_half)
