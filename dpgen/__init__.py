"""Generalization bounds from differential privacy.

Names are resolved on first use, so that ``import dpgen.proof`` loads no numpy.
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

# The names that each part provides. A part that lists itself is offered whole.
_PARTS = {
    "bounds": "bounds",
    "certificate": "Certificate certify",
    "divergence": "kl_lower kl_upper shift",
    "gibbs": "gibbs",
    "guarantees": "guarantees",
    "holdout": "Answer BudgetExhausted GuessAndCheck History HoldoutPlan Request RequestFailed "
    "SealedHistory SealedHoldout Thresholdout plan_holdout",
    "planning": "Unreachable largest_epsilon smallest_n",
    "privacy": "exact_epsilon",
}
_HOMES = {name: part for part, names in _PARTS.items() for name in names.split()}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return sorted([*_HOMES, "__version__"])


if TYPE_CHECKING:
    from dpgen import bounds as bounds
    from dpgen import gibbs as gibbs
    from dpgen import guarantees as guarantees
    from dpgen.certificate import *
    from dpgen.divergence import *
    from dpgen.holdout import *
    from dpgen.planning import *
    from dpgen.privacy import *
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'dpgen' has no attribute {name!r}")
        part = importlib.import_module(f"dpgen.{_HOMES[name]}")
        return part if _HOMES[name] == name else getattr(part, name)
