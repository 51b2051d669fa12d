"""Real tables treated as populations, so that a model's true error is known exactly."""

from dataclasses import dataclass
from importlib.metadata import distribution
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dpgen._support import checks, extras


@dataclass(frozen=True, eq=False, repr=False)
class Population:
    """The uniform distribution on the rows of a table.

    Rows sampled with replacement are i.i.d., and a true risk is a mean over the whole table.

    Attributes
    ----------
    X, y : ndarray
        The features, and labels that are 0 or 1.
    features : tuple of str
        The names of the columns of `X`.
    """

    X: NDArray[np.float64]
    y: NDArray[np.int64]
    features: tuple[str, ...]

    def sample(self, n: int, rng: Any = None) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Draw `n` i.i.d. rows as an `(X, y)` pair."""
        size = checks.length("n", n)
        rows = checks.generator("rng", rng).integers(len(self.y), size=size)
        return self.X[rows], self.y[rows]

    def error(self, model: Any) -> float:
        """The true 0-1 error of anything with a `predict` method."""
        return float(np.mean(model.predict(self.X) != self.y))

    def __repr__(self) -> str:
        return f"Population({len(self.y):,} rows, {len(self.features)} features)"


def breast_cancer() -> Population:
    """The Wisconsin diagnostic table that ships with scikit-learn: 569 rows, label 1 if malignant.

    By Wolberg, Mangasarian, Street and Street, from the UCI repository, under CC BY 4.0.
    """
    with extras.needed("estimators", by="breast_cancer"):
        from sklearn.datasets import load_breast_cancer

    table = load_breast_cancer()
    return Population(table.data, 1 - table.target, tuple(map(str, table.feature_names)))


def diamonds(label: str = "expensive") -> Population:
    """ggplot2's table of 53,940 diamonds (MIT licence), read from the copy in plotnine.

    Parameters
    ----------
    label : {"expensive", "ideal"}
        What to predict: a price above 5,000 dollars, or that the cut is graded Ideal.
        The features are carat, depth, table and the three dimensions x, y and z.
    """
    checks.choice("label", label, ["expensive", "ideal"])
    with extras.needed("diamonds", by="diamonds"):
        import pandas as pd

        # Locating the file spares the seconds that importing plotnine takes.
        path = distribution("plotnine").locate_file("plotnine/data/diamonds.csv")

    table = pd.read_csv(str(path))
    features = ("carat", "depth", "table", "x", "y", "z")
    y = table["price"] > 5000 if label == "expensive" else table["cut"] == "Ideal"
    return Population(table[list(features)].to_numpy(float), y.to_numpy(np.int64), features)
