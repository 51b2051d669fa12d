"""Reusable holdouts: ask adaptive questions of one data set, and get a valid interval for each."""

from dpgen.holdout._guess_and_check import GuessAndCheck
from dpgen.holdout._sealed import SealedHoldout
from dpgen.holdout._thresholdout import Thresholdout
from dpgen.holdout.answers import (
    Answer,
    BudgetExhausted,
    History,
    Request,
    RequestFailed,
    SealedHistory,
)
from dpgen.holdout.planner import HoldoutPlan, plan_holdout

__all__ = [
    "Answer",
    "BudgetExhausted",
    "GuessAndCheck",
    "History",
    "HoldoutPlan",
    "Request",
    "RequestFailed",
    "SealedHistory",
    "SealedHoldout",
    "Thresholdout",
    "plan_holdout",
]
