"""The betting bound's numerics: bin the losses, then find where the bettor's wealth is large."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, logit

from dpgen._support.checks import Floats
from dpgen._support.losses import blocks

# A power of two, so that scaling a loss to the grid is exact.
GRID = 2**14
_COARSE_GRID = 2**7
STAKES = 16
_TOLERANCE = 1e-11
_LARGEST_LOG_ODDS = 690.0


def tally(losses: NDArray[Any]) -> tuple[Floats, Floats]:
    """How many losses round down, and how many round up, to each of 0, 1/GRID, ..., 1."""
    # floor + ceil is even on a grid point and odd between two, so one count serves both ways.
    counts = np.zeros(2 * GRID + 1)
    for block in blocks(losses):
        scaled = np.multiply(block, GRID, dtype=np.promote_types(block.dtype, np.float64))
        position = np.floor(scaled)
        position += np.ceil(scaled, out=scaled)
        counts += np.bincount(position.astype(np.intp), minlength=counts.size)
    on_point, between = counts[::2], counts[1::2]
    return on_point + np.append(between, 0), on_point + np.append(0, between)


def spread(losses: Floats) -> Floats:
    """Counts on the same grid that serve both ways when epsilon is 0, and are quicker to bet on.

    Each loss is shared between two points of a coarser grid, keeping its mean. The logarithm of the
    wealth is concave in the loss, so this can only lower it.
    """
    scaled = losses * _COARSE_GRID
    below = np.minimum(scaled.astype(np.intp), _COARSE_GRID - 1)
    counts, upward = np.zeros(GRID + 1), scaled - below
    coarse = counts[:: GRID // _COARSE_GRID]
    coarse[:-1] = np.bincount(below, 1 - upward, _COARSE_GRID)
    coarse[1:] += np.bincount(below, upward, _COARSE_GRID)
    return counts


def upper_log_odds(counts: Floats, smallest_stake: float, epsilon: float, log_tail: float) -> float:
    """The log-odds of the least mean against which the wealth reaches 1/tail, rounded up."""
    occupied = np.flatnonzero(counts > 0)
    losses, counts = occupied / GRID, counts[occupied]
    stakes = np.geomspace(smallest_stake, 1, STAKES)[:, np.newaxis]
    factors = np.empty((STAKES, losses.size))

    @cache
    def surplus(log_odds: float) -> float:
        np.multiply(stakes, _payoffs(losses, log_odds, epsilon), out=factors)
        with np.errstate(divide="ignore"):  # A full stake on a loss of 1 is ruin.
            log_wealth = np.einsum("jk,k->j", np.log1p(factors, out=factors), counts)
        # Ruin at every stake is finite here, for the root finder's sake.
        return max(np.logaddexp.reduce(log_wealth) + log_tail - math.log(STAKES), -1e300)

    # Up to the sample mean the payoffs average at most 0, so the wealth is at most 1.
    inner = float(np.clip(logit(np.average(losses, weights=counts)), -60, _LARGEST_LOG_ODDS))
    if surplus(inner) >= 0:
        return inner
    # A first step: the normal approximation for 0-1 losses, which vary the most.
    standard_error = 2 * math.cosh(inner / 2) / math.sqrt(counts.sum())
    width = min(math.sqrt(2 * (math.log(STAKES) - log_tail)) * standard_error, 1) + epsilon
    while surplus(outer := min(inner + width, _LARGEST_LOG_ODDS)) < 0:
        if outer == _LARGEST_LOG_ODDS:
            return math.inf
        inner, width = outer, 2 * width
    root = brentq(surplus, inner, outer, xtol=_TOLERANCE, maxiter=500) + 2 * _TOLERANCE
    return root if surplus(root) >= 0 else outer


def _payoffs(losses: Floats, log_odds: float, epsilon: float) -> Floats:
    """The gain on a unit stake that the true risk is below m = expit(log_odds), for each loss."""
    # Work from the smaller of m and 1 - m, so that a loss of 1 pays exactly -1.
    if log_odds < 0:
        m = expit(log_odds)
        gap, rest = m - losses, 1 - m
    else:
        rest = expit(-log_odds)
        gap = (1 - losses) - rest
    return np.where(gap > 0, math.exp(-epsilon) * gap, gap) / rest
