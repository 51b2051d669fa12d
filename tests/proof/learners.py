"""Private learners whose every outcome can be listed, with its exact probability.

In each, `counts[s, x]` is how often the data set s holds the row x, `prior[s]` is the chance of s,
and `losses[f, x]` is the loss of the output f on that row. `likelihood` takes a list of epsilons,
and gives for each the table of p(f | s), for a learner that is at least that private.
"""

import itertools
from functools import cache

import numpy as np
from scipy.special import log_softmax
from scipy.stats import binom

ROWS = [1, 2, 5, 30, 400]
# A coin's bias, and the losses on its two sides.
COINS = [(p, 0, 1) for p in (0, 0.002, 0.03, 0.2, 0.5, 0.9, 1)]
COINS += [(0, 0.3, 1), (0.004, 0.3, 1), (0.5, 0.3, 0.4)]
STEPS = [1e-6, 0.003, 0.03, 0.1, 0.3, 1, 3]
TEMPERATURES = np.unique([0, *STEPS, *np.geomspace(1e-3, 30, 120)])
RANDOM_TABLES = 24


class Learner:
    def __init__(self, name, chances, losses, counts, prior):
        self.name, self.n, self.losses = name, int(counts[0].sum()), np.longdouble(losses)
        self.counts, self.prior = counts[prior > 0], prior[prior > 0]
        chances = np.longdouble(chances)
        self.is_zero_one = bool(np.isin(self.losses, [0, 1]).all())
        self.L = np.clip(self.losses @ chances, 0, 1)[:, None]
        self.V = ((self.losses - self.L) ** 2 @ chances)[:, None]
        self.Lh = self.losses @ self.counts.T / self.n
        squares = (self.losses[:, None] - self.Lh[..., None]) ** 2
        self.Vh = (squares * self.counts).sum(-1) / max(self.n - 1, 1)

    def __repr__(self):
        return f"{self.name}, n = {self.n}"


class Memorizer(Learner):
    """It tosses a coin for each row of a vast population, and tilts the coins of its own rows.

    Its outputs are all alike, so one stands for them, and the number of heads for the data set.
    """

    def __init__(self, n, p, low, high, direction):
        heads, self.direction = np.arange(n + 1), direction
        prior = np.exp(np.longdouble(binom.logpmf(heads, n, p)))
        name = f"a coin of bias {p} between {low} and {high}, tilted by {direction:+} epsilon"
        chances = [1 - np.longdouble(p), p]
        super().__init__(name, chances, [[low, high]], np.c_[n - heads, heads], prior)

    def likelihood(self, epsilons):
        distinct, places = np.unique(epsilons, return_inverse=True)
        tilt = self.direction * distinct[:, None] * self.counts[:, 1]
        weights = np.exp(np.longdouble(tilt - tilt.max(-1, keepdims=True)))
        return (weights / (weights @ self.prior)[:, None])[places, None]

    def chance_among(self, k, prior_times_likelihood):
        """Each of k memorizers has coins of its own."""
        return at_least_once(k, prior_times_likelihood.sum((1, 2)))


class Table(Learner):
    """p(f | s) is proportional to exp(base[f] + temperature * scores[f, s]).

    Its privacy is not assumed. It is measured at each temperature, on every pair of neighbours.
    """

    def __init__(self, name, n, chances, losses, scores, base=0):
        sets = data_sets(n, len(chances))
        counts = (sets[..., None] == np.arange(len(chances))).sum(1)
        super().__init__(name, chances, losses, counts, np.longdouble(chances)[sets].prod(1))
        logs = log_softmax(np.reshape(base, (-1, 1)) + TEMPERATURES[:, None, None] * scores, 1)
        by_row = logs.reshape(*logs.shape[:2], *[len(chances)] * n)
        spreads = [np.ptp(by_row, axis=2 + row).reshape(len(logs), -1) for row in range(n)]
        self.epsilons, self.tables = np.hstack(spreads).max(1), np.exp(np.longdouble(logs))

    def likelihood(self, epsilons):
        is_allowed = self.epsilons <= epsilons[:, None] * (1 + 1e-12)
        return self.tables[np.where(is_allowed, self.epsilons, -1).argmax(1)]

    def chance_among(self, k, prior_times_likelihood):
        """The learner is run k times on one data set."""
        return at_least_once(k[:, None], prior_times_likelihood.sum(1) / self.prior) @ self.prior


def at_least_once(k, chance):
    return -np.expm1(k * np.log1p(-np.minimum(chance, 1)))


def data_sets(n, kinds):
    return np.array(list(itertools.product(range(kinds), repeat=n)))


def randomized_response(n, p):
    """It reports each bit, and outputs the model that predicts the commoner report."""
    sets = data_sets(n, 2)
    losses = [[1, 0] if 2 * report.sum() > n else [0, 1] for report in sets]
    agreements = (sets[:, None] == sets).sum(-1)
    return Table(f"randomized response on bits of bias {p}", n, [1 - p, p], losses, agreements)


def exponential_mechanism(n, chances, values):
    """Its models are all the functions from a row to one of these losses."""
    losses = np.array(list(itertools.product(values, repeat=len(chances))))
    totals = losses[:, data_sets(n, len(chances))].sum(-1)
    return Table(f"the exponential mechanism on {chances}", n, chances, losses, -totals)


def random_table(seed):
    """The order of the rows matters to it, and its population and outputs are skewed."""
    rng = np.random.default_rng(seed)
    n, kinds = [(1, 4), (2, 4), (3, 3), (4, 3), (3, 4), (6, 2)][seed % 6]
    outputs, sets = rng.integers(2, 5), data_sets(n, kinds)
    chances = rng.dirichlet(np.full(kinds, 0.5)) + 1e-3
    values = [0, 1] if rng.random() < 0.4 else [0, 0.125, 0.5, 0.75, 1]
    losses = rng.choice(values, (outputs, kinds))
    # Distances from a few data sets change by as much as they may between most neighbours.
    centres = sets[rng.integers(len(sets), size=(outputs, 2))]
    distances = (centres[:, :, None] != sets).sum(-1).min(1)
    mix = rng.choice([0, 0.5, 1], (outputs, 1))
    scores = mix * distances + (1 - mix) * losses[:, sets].sum(-1)
    scores = scores * rng.choice([-1, 1], (outputs, 1)) + rng.random(scores.shape) * (seed % 4 == 0)
    base = rng.normal(0, 3, outputs)
    return Table(f"random table {seed}", n, chances / chances.sum(), losses, scores, base)


@cache
def tables():
    return [
        *(randomized_response(n, p) for n, p in [(1, 0.5), (2, 0.5), (3, 0.1), (4, 0.5)]),
        exponential_mechanism(2, [0.5, 0.3, 0.2], [0, 1]),
        exponential_mechanism(3, [0.9, 0.09, 0.01], [0, 1]),
        exponential_mechanism(5, [0.8, 0.2], [0, 0.5, 1]),
        *map(random_table, range(RANDOM_TABLES)),
    ]


@cache
def memorizers(n, direction):
    return [Memorizer(n, *coin, direction) for coin in COINS]
