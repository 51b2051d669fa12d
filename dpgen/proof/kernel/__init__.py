"""The only code that can make a checked fact. This file lists all of its interface.

    Inequality, Mean, Privacy   the three kinds of statement
    Argument                    a statement, the rule that gives it, and the facts that it uses
    goals(argument)             the lemmas about real numbers that the rule needs
    check(argument, witnesses)  a Fact, if each witness shows its lemma; otherwise Refused
    Fact                        a statement that `check` accepted

The kernel never searches. It trusts Python's integers, fractions and decimals, and from sympy only
the shape of the expressions that it is given. Each file uses only those above it:

    work         the limit on its work
    expressions  real expressions and their derivatives
    enclosure    interval arithmetic
    signs        regions, and the signs that are evident on one
    algebra      a normal form, for identities
    inferences   the nine steps that a witness may take
    witness      reading a witness, and checking its steps
    statements   what can be stated, and what it means
    scopes       how sympy's formulas and events are read
    premises     when an earlier fact applies, and that means are monotone
    rules        how earlier facts give a new one

Other code may call any function in them, but only `check` makes a `Fact`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy as sp

from .premises import Claim, Premise
from .rules import RULES
from .scopes import Goal
from .statements import Inequality, Mean, Privacy
from .witness import Witness, verify
from .work import OutOfWork, Refused, allowance, insist

__all__ = ["Argument", "Fact", "Inequality", "Mean", "OutOfWork", "Privacy", "Refused"]
__all__ += ["check", "goals"]


class Argument(NamedTuple):
    """Each premise is a fact, with values for some of its symbols. `terms` are for the rule."""

    statement: Any
    rule: str = "inequality"
    premises: tuple[tuple["Fact", tuple[tuple[sp.Symbol, sp.Expr], ...]], ...] = ()
    terms: tuple[Any, ...] = ()


@dataclass(frozen=True, init=False, eq=False)
class Fact:
    """It holds if what is `assumed` does. The rest is kept only to be shown and saved."""

    statement: Any
    argument: Argument
    goals: tuple[Goal, ...]
    witnesses: tuple[Witness, ...]
    assumed: tuple[Argument, ...]

    def __init__(self, *arguments: object, **keywords: object) -> None:
        raise TypeError("only the kernel's check makes a Fact")

    def __reduce__(self) -> tuple[Any, ...]:
        return check, (self.argument, self.witnesses)


def goals(argument: Argument) -> list[Goal]:
    """In order: each may take for granted that those before it hold."""
    kind = type(argument.statement)
    insist(type(argument.statement.over) is tuple and (kind, argument.rule) in RULES, "kind")
    insist(all(type(fact) is Fact for fact, _ in argument.premises), "kind")
    premises = [Premise(fact.statement, values) for fact, values in argument.premises]
    found: list[Goal] = []
    claim = [Claim(found, argument.statement)] if kind is Mean else [found, argument.statement]
    RULES[kind, argument.rule](*claim, premises, *argument.terms)
    return list({goal.lemma: goal for goal in found}.values())


def check(argument: Argument, witnesses: Sequence[Witness]) -> Fact:
    """There is one witness for each goal. Raises Refused or OutOfWork."""
    try:
        with allowance():
            needed = tuple(goals(argument))
            verify([goal.lemma for goal in needed], witnesses)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Refused("malformed") from error
    earlier = [each for fact, _ in argument.premises for each in fact.assumed]
    assumed = tuple(dict.fromkeys(earlier + [argument] * (argument.rule == "assume")))
    vars(fact := object.__new__(Fact)).update(statement=argument.statement, argument=argument)
    vars(fact).update(goals=needed, witnesses=tuple(witnesses), assumed=assumed)
    return fact
