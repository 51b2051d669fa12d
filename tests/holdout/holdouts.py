"""Small mechanisms and queries that the holdout tests share."""

import numpy as np

from dpgen import GuessAndCheck, Thresholdout

# Made without a random generator, whose stream could change between versions of numpy.
TRAIN = (np.arange(2000) * 37 % 1000) / 1000
HOLDOUT = (np.arange(3000) * 91 % 1000) / 1000 + 0.000123
THRESHOLDOUT = {"threshold": 0.1, "sigma": 0.002, "budget": 4, "max_queries": 50, "rng": 0}


def thresholdout(train=TRAIN, holdout=HOLDOUT, **settings):
    return Thresholdout(train, holdout, **THRESHOLDOUT | settings)


def guess_and_check(train=TRAIN, holdout=HOLDOUT, **settings):
    return GuessAndCheck(train, holdout, **{"tolerance": 0.08} | settings)


def honest(x):
    return x < 0.3


def on_holdout(behave):
    """A query that is 0 on the training set, and does as it is told on the holdout."""
    return lambda x: behave(x) if len(x) == len(HOLDOUT) else np.zeros(len(x))


overfitted = on_holdout(lambda x: x < 0.5)
