"""Generalization bounds from differential privacy.

Names are resolved on first use, so that ``import dpgen.proof`` loads no numpy.
"""

from typing import TYPE_CHECKING

from dpgen._lazy import lazy_getattr

__version__ = "0.2.0"

_HOMES = {
    "bounds": "bounds",
    "guarantees": "guarantees",
    "Certificate": "certificate",
    "certify": "certificate",
    "kl_lower": "divergence",
    "kl_upper": "divergence",
    "shift": "divergence",
    "largest_epsilon": "planning",
    "smallest_n": "planning",
    "Unreachable": "planning",
    "exact_epsilon": "privacy",
    "gibbs": "gibbs",
    "Answer": "holdout",
    "BudgetExhausted": "holdout",
    "GuessAndCheck": "holdout",
    "History": "holdout",
    "HoldoutPlan": "holdout",
    "Request": "holdout",
    "RequestFailed": "holdout",
    "SealedHistory": "holdout",
    "SealedHoldout": "holdout",
    "Thresholdout": "holdout",
    "plan_holdout": "holdout",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return sorted([*_HOMES, "__version__"])


if TYPE_CHECKING:
    from dpgen import bounds as bounds
    from dpgen import gibbs as gibbs
    from dpgen import guarantees as guarantees
    from dpgen.certificate import Certificate as Certificate
    from dpgen.certificate import certify as certify
    from dpgen.divergence import kl_lower as kl_lower
    from dpgen.divergence import kl_upper as kl_upper
    from dpgen.divergence import shift as shift
    from dpgen.holdout import Answer as Answer
    from dpgen.holdout import BudgetExhausted as BudgetExhausted
    from dpgen.holdout import GuessAndCheck as GuessAndCheck
    from dpgen.holdout import History as History
    from dpgen.holdout import HoldoutPlan as HoldoutPlan
    from dpgen.holdout import Request as Request
    from dpgen.holdout import RequestFailed as RequestFailed
    from dpgen.holdout import SealedHistory as SealedHistory
    from dpgen.holdout import SealedHoldout as SealedHoldout
    from dpgen.holdout import Thresholdout as Thresholdout
    from dpgen.holdout import plan_holdout as plan_holdout
    from dpgen.planning import Unreachable as Unreachable
    from dpgen.planning import largest_epsilon as largest_epsilon
    from dpgen.planning import smallest_n as smallest_n
    from dpgen.privacy import exact_epsilon as exact_epsilon
else:
    __getattr__ = lazy_getattr(__name__, _HOMES)
