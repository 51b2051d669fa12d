"""Privacy curves, delta as a function of epsilon for replacing a row. All are rounded up."""

import math
from collections import Counter
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import log_ndtr

from dpgen._support import extras
from dpgen._support.checks import Floats

# A delta must not underflow to 0, which would mean pure privacy.
_LEAST_DELTA = 1e-300
MOST_STEPS = 10**7
_MOST_STAGES = 32
_LEAST_NOISE = 0.05

# Each stage of DP-SGD has a noise multiplier, a sample rate and a number of steps.
Stages = tuple[tuple[float, float, int], ...]


def gaussian(mu: float, epsilon: Floats) -> Floats:
    """``Phi(mu/2 - epsilon/mu) - exp(epsilon) Phi(-mu/2 - epsilon/mu)``."""
    if mu == 0:
        return np.zeros_like(epsilon)
    # These limits prevent overflow, and can only raise the curve.
    mu, epsilon = min(max(mu, 1e-50), 1e100), np.minimum(epsilon, 1e100)
    far = mu / 2 + epsilon / mu
    first, second = log_ndtr(mu / 2 - epsilon / mu + 1e-15 * far), log_ndtr(-far)
    # The two terms can nearly cancel, so the pad follows their size and not the result's.
    log_ratio = epsilon + second - first - 1e-14 * (1 + epsilon - second)
    return from_log(first + np.log(-np.expm1(log_ratio)))


def concentrated(rho: float, epsilon: Floats) -> Floats:
    """The conversion of Canonne, Kamath and Steinke (2020, arXiv:2004.00010).

    Every order ``1 + x`` gives a valid delta. Its logarithm is convex in x, so we bisect the slope.
    """
    if rho == 0:
        return np.zeros_like(epsilon)
    rho, epsilon = min(rho, 1e101), np.minimum(epsilon, 1e100)
    log_x, step = np.zeros_like(epsilon), 60.0
    for _ in range(40):
        x = np.exp(log_x)
        log_x = log_x - step * np.sign((2 * x + 1) * rho - epsilon - np.log1p(1 / x))
        step /= 2
    gain, loss = x * (1 + x) * rho, x * (epsilon + np.log1p(1 / x)) + np.log1p(x)
    return from_log(gain - loss + 2e-15 * (gain + loss))


def dpsgd(stages: Stages, epsilon: Floats) -> Floats:
    """The pessimistic estimate of dp-accounting's accountant of privacy loss distributions."""
    accountant = _accountant(stages)
    if accountant is None:
        return np.ones_like(epsilon)
    # It wants them sorted, and exponentiates them.
    levels, position = np.unique(np.minimum(epsilon, 500), return_inverse=True)
    delta = np.asarray(accountant.get_delta(levels))[position].reshape(epsilon.shape)
    # Its Fourier transforms err by a little for each step, and can even make delta negative.
    return np.minimum(delta.clip(min=0) + 1e-12 + 1e-15 * sum(stage[2] for stage in stages), 1)


def from_log(log_delta: Floats) -> Floats:
    """A delta from its logarithm: rounded up, at most 1, and never 0."""
    return np.maximum(np.exp(np.minimum(log_delta + 1e-12, 0)), _LEAST_DELTA)


@lru_cache(maxsize=8)
def _accountant(stages: Stages) -> Any:
    """The accountant after these stages, or None if they have too little noise to account for."""
    with extras.needed("dpsgd", by="DPSGD's privacy curve"):
        import dp_accounting

    if min(noise for noise, _, _ in stages) < _LEAST_NOISE:
        return None
    stages = _merged(stages)
    if (spacing := _spacing(stages)) > 1:
        return None
    # Not its Renyi accountant, which understates delta for a replacement in a full batch.
    accountant = dp_accounting.pld.PLDAccountant(
        dp_accounting.NeighboringRelation.REPLACE_ONE, spacing
    )
    for noise, rate, steps in stages:
        step = dp_accounting.PoissonSampledDpEvent(rate, dp_accounting.GaussianDpEvent(noise))
        accountant.compose(step, steps)
    return accountant


def _merged(stages: Stages) -> Stages:
    """Fewer stages that are no more private. Their order does not matter to the curve."""
    coarse = len({stage[:2] for stage in stages}) > _MOST_STAGES
    totals: Counter[tuple[float, float]] = Counter()
    for noise, rate, steps in stages:
        noise, rate = min(noise, 1e6), max(rate, 1e-12)
        if coarse:
            noise = min(noise, 1.01 ** math.floor(math.log(noise, 1.01)))
            rate = max(rate, 1.01 ** math.ceil(math.log(rate, 1.01)))
        totals[noise, rate] += steps
    return tuple((noise, rate, steps) for (noise, rate), steps in sorted(totals.items()))


def _spacing(stages: Stages) -> float:
    """The accountant's grid for privacy losses. Any is safe, and a finer one is slower.

    We ask for twenty points to a step's deviation, unless that makes too many in all.
    """
    noise, rate, steps = np.transpose(stages)
    # Rough sizes of one step's privacy loss: its mean square, and the most that is kept of it.
    square = np.minimum(4 * rate**2 * np.sinh(noise**-2), 4 * rate * (noise**-2 + noise**-4))
    reach = np.log1p(rate * np.expm1(10 / noise + noise**-2 / 2))
    total = float(steps @ square)
    wanted = min(math.sqrt(total / steps.sum()) / 20, 1e-3)
    return max(wanted, reach.max() / 1e4, (total / 2 + 20 * math.sqrt(total)) / 2e5, 1e-6)
