"""Intervals for the true risk of a model that a private learner trained on n i.i.d. rows.

Neighbouring data sets differ by replacing one row, and privacy is pure unless a bound takes a
`delta`. Choose the bound before seeing the losses: the narrowest of several 95% intervals is not a
95% interval.

Every bound but `betting` broadcasts its numeric arguments, and every end is rounded outward.
"""

from dpgen.bounds._approximate import Point, approximate, approximate_mean, choose_point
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
    "Point",
    "approximate",
    "approximate_mean",
    "bennett",
    "betting",
    "binomial",
    "chernoff",
    "choose_point",
    "effective_epsilon",
    "hoeffding",
    "kl",
    "max_information",
    "transferred",
]
