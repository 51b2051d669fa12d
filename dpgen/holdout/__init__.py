"""Reusable holdouts: ask adaptive questions of one data set, and get a valid interval for each."""

from dpgen.holdout._guess_and_check import GuessAndCheck as GuessAndCheck
from dpgen.holdout._sealed import SealedHoldout as SealedHoldout
from dpgen.holdout._thresholdout import Thresholdout as Thresholdout
from dpgen.holdout.answers import Answer as Answer
from dpgen.holdout.answers import BudgetExhausted as BudgetExhausted
from dpgen.holdout.answers import History as History
from dpgen.holdout.answers import Request as Request
from dpgen.holdout.answers import RequestFailed as RequestFailed
from dpgen.holdout.answers import SealedHistory as SealedHistory
from dpgen.holdout.planner import HoldoutPlan as HoldoutPlan
from dpgen.holdout.planner import plan_holdout as plan_holdout
