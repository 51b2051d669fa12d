"""Models small enough to reason about, and a holdout on which their errors are known."""

import numpy as np

from dpgen import SealedHoldout


class Model:
    def __init__(self, predict):
        self.predict = predict


def wrong_on(start, stop):
    """On `numbered` rows, a model that errs on just these."""
    return Model(lambda X: (start <= X) & (stop > X))


def numbered(n=1000, **settings):
    return SealedHoldout((np.arange(n), np.zeros(n, dtype=int)), **settings)


def interrupt(X):
    raise KeyboardInterrupt


def unseen_category(X):
    raise ValueError(f"unknown category in row {X[777]}")


BROKEN, INTERRUPTED = Model(unseen_category), Model(interrupt)
TEXT, SHORT = Model(lambda X: X.astype(str)), Model(lambda X: X[1:])
MISHAPS = [BROKEN, TEXT, SHORT, INTERRUPTED]
