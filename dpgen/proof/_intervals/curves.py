"""Theorems' upper ends as labelled curves, for a figure."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from dpgen._support.checks import Floats
from dpgen.proof import Theorem, theorems
from dpgen.proof._intervals.solver import Solver


def upper_ends(given: Any, n: int, epsilon: float) -> tuple[Floats, dict[str, list[float]]]:
    """Error rates up to 1/2, and each theorem's 95% upper end there for losses that are 0 or 1."""
    solvers = {label: Solver(each, n, epsilon, 0.95) for label, each in _labelled(given).items()}
    # The curves bend most near 0.
    risks = np.unique(np.ceil(n * np.linspace(0, 1, 30) ** 2 / 2)) / n
    observed = list(zip(risks, risks * (1 - risks) * (n / max(n - 1, 1)), strict=True))
    return risks, {
        label: [solver.end(1, risk, min(variance, 0.5), within=1e-5) for risk, variance in observed]
        for label, solver in solvers.items()
    }


def _labelled(given: Any) -> dict[str, Theorem]:
    if isinstance(given, Iterable) and not isinstance(given, Mapping):
        names = {id(each): name for name, each in vars(theorems).items()}
        given = {names.get(id(each), f"yours, no. {i}"): each for i, each in enumerate(given, 1)}
    if not (isinstance(given, Mapping) and given and set(map(type, given.values())) == {Theorem}):
        raise TypeError(f"theorems must be a list or dict of one Theorem or more, got {given!r}")
    # The book's come first, so that the first style, which is also binomial's, is not used twice.
    return dict(sorted(given.items(), key=lambda item: str(item[0]).lower() not in dir(theorems)))
