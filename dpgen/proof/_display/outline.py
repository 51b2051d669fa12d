"""The steps of a theorem's proof that are worth a number, in an order in which to read them."""

from typing import Any

import sympy as sp

from dpgen.proof._rebuilding import evaluated, replaced
from dpgen.proof.kernel import Fact, Inequality

Use = tuple[Fact, tuple[tuple[sp.Symbol, sp.Expr], ...]]


def key(fact: Fact) -> Any:
    """Facts that say the same, and assume the same, are one step."""
    return fact.statement._replace(over=frozenset(fact.statement.over)), fact.assumed


def steps(fact: Fact, found: dict[Any, Fact]) -> dict[Any, Fact]:
    """Add `fact` to `found`, after all that it cites."""
    if key(fact) not in found:
        for premise, _ in (use for link in links(fact) for use in uses(link)):
            steps(premise, found)
        found.setdefault(key(fact), fact)
        # If it only restates a step that it rests on, what came after that step was a detour.
        while next(reversed(found)) != key(fact):
            found.popitem()
    return found


def links(fact: Fact) -> list[Fact]:
    """The lines of a chain. Any other fact is a chain of one."""
    lines = [line for line, values in fact.argument.premises if not values]
    if isinstance(fact.statement, Inequality) and len(lines) == len(fact.argument.premises) > 1:
        lefts, rights = [x.statement.left for x in lines], [x.statement.right for x in lines]
        if [*lefts, fact.statement.right] == [fact.statement.left, *rights]:
            return lines
    return [fact]


def uses(fact: Fact) -> list[Use]:
    """Its premises, without those that only put values into another."""
    premises = list(fact.argument.premises)
    if isinstance(fact.statement, Inequality):
        # An applied line also has a copy of itself, with an unknown for one side of its lemma.
        return premises[:1] + [use for use in premises[1:] if not _is_copy(*use, fact)]
    return [
        old.argument.premises[0]
        if fact.argument.rule == "linear" and not values and _is_instance(old)
        else (old, values)
        for old, values in premises
    ]


def _is_copy(old: Fact, values: Any, new: Fact) -> bool:
    sides = [replaced(side, dict(values)) for side in old.statement[0:3:2]]
    return not old.argument.premises and sides == [*new.statement[0:3:2]]


def _is_instance(fact: Fact) -> bool:
    _, rule, premises, terms = fact.argument
    if rule != "linear" or terms != (0, 1) or premises[1:]:
        return False
    ((old, values),) = premises
    quantity, event, *rest = (replaced(e, dict(values)) for e in old.statement[:4])
    return (evaluated(quantity), event, *map(evaluated, rest)) == fact.statement[:4]
