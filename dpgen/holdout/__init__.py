"""Reusable holdouts: ask adaptive questions of one data set, and get a valid interval for each."""

from dpgen.holdout.answers import (
    Answer,
    BudgetExhausted,
    History,
    Request,
    RequestFailed,
    SealedHistory,
)
from dpgen.holdout.guess_and_check import GuessAndCheck
from dpgen.holdout.planner import HoldoutPlan, plan_holdout
from dpgen.holdout.sealed import SealedHoldout
from dpgen.holdout.thresholdout import Thresholdout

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
