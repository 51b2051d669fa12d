"""Catoni's posterior over a finite class: one private draw, or the Gibbs classifier.

The posterior weighs candidate ``f`` by ``prior[f] * exp(-gamma * risks[f])``. If the risks are
means of n losses in [0, 1], one draw from it is (2 gamma / n)-DP for replacing a row. The
candidates, `prior` and `gamma` must not depend on those n rows.
"""

from dpgen.gibbs._posterior import bound, draw, posterior, risk, to_epsilon, to_gamma
from dpgen.gibbs._selection import Selection, select

__all__ = ["Selection", "bound", "draw", "posterior", "risk", "select", "to_epsilon", "to_gamma"]
