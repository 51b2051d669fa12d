"""Intervals for the true risk of a model that an epsilon-DP learner trained on n i.i.d. rows.

Privacy is pure, and neighbouring data sets differ by replacing one row. Choose the bound before
seeing the losses: the narrowest of several 95% intervals is not a 95% interval.

Every bound but `betting` broadcasts its numeric arguments, and every end is rounded outward.
"""

from dpgen.bounds._interval import Interval
from dpgen.bounds._paper import (
    bennett,
    chernoff,
    effective_epsilon,
    hoeffding,
    max_information,
    transferred,
)
from dpgen.bounds._sharp import betting, binomial, kl

__all__ = [
    "Interval",
    "bennett",
    "betting",
    "binomial",
    "chernoff",
    "effective_epsilon",
    "hoeffding",
    "kl",
    "max_information",
    "transferred",
]
