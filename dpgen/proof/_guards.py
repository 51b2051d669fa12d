"""Refusing what the kernel would accept, but would mislead: empty ranges and hidden assumptions."""

from contextlib import suppress

import sympy as sp

from dpgen.proof._arguments import Over, pieces
from dpgen.proof._checker import established
from dpgen.proof._rebuilding import interval, replaced
from dpgen.proof._refusal import NotProved
from dpgen.proof._terms import Named
from dpgen.proof._wording import RANDOM
from dpgen.proof.kernel import Argument, Inequality, Mean, Privacy
from dpgen.proof.kernel.scopes import ends
from dpgen.proof.kernel.statements import Ranges

_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<="}


def holds(left: sp.Expr, relation: str, right: sp.Expr, over: Ranges) -> bool:
    with suppress(NotProved):
        return bool(established(Argument(Inequality(left, relation, right, over))))
    return False


def in_order(over: Over) -> Ranges:
    """Each range comes after the symbols that it uses."""
    waiting, done = dict(over), []
    while waiting:
        ready = next((s for s, r in waiting.items() if not r.free_symbols & waiting.keys()), None)
        if ready is None:
            raise NotProved(f"the ranges of {', '.join(map(str, waiting))} depend on one another")
        done.append((ready, waiting.pop(ready)))
    return tuple(done)


def vetted(over: Over) -> Ranges:
    """The ranges in order. None is empty, and each makes good its symbol's assumptions."""
    ordered, inside = in_order(over), list[tuple[sp.Symbol, sp.Set]]()
    for place, (symbol, span) in enumerate(ordered):
        if span is sp.S.EmptySet:
            raise NotProved(f"the range of {symbol} is empty", symbol)
        interiors = [_interior(symbol, piece, tuple(inside)) for piece in pieces(span)]
        inside.append((symbol, span if interiors[1:] else interiors[0]))
        if not _meets(symbol, symbol, ordered[: place + 1]):
            complaint = "was created with assumptions that its range does not guarantee"
            raise NotProved(f"{symbol} {complaint}", symbol)
    return ordered


def _interior(symbol: sp.Symbol, span: sp.Set, earlier: Ranges) -> sp.Set:
    """A range may close up, but only at a closed end of an earlier one."""
    low, high, *closed = ends(span)
    if low == high and all(closed):
        return span
    is_plain = low is None or high is None or (low.is_Rational and high.is_Rational and low < high)
    if not is_plain:
        try:
            established(Argument(Inequality(low, "<=" if all(closed) else "<", high, earlier)))
        except NotProved as refused:
            if refused._purpose != "claim":
                raise
            raise NotProved(f"the range of {symbol} may be empty", refused.stuck) from None
    return interval(low, high, False, False)


def vet_parameters(stated: Mean | Privacy) -> None:
    """The kernel would take a parameter called Vh for a constant, and a reader would not."""
    reserved = {symbol.name for symbol in RANDOM} - ({"L", "V"} if type(stated) is Mean else set())
    for symbol, _ in stated.over:
        if symbol.name in reserved:
            raise NotProved(f"{symbol} is random, so it cannot be a parameter of a theorem", symbol)


def vet_names(e: sp.Expr, over: Ranges) -> None:
    """sympy has simplified a formula by its parameters' assumptions, so arguments must fit."""
    seen, waiting = set[sp.Expr](), [e]
    while waiting:
        if (part := waiting.pop()) in seen:
            continue
        seen.add(part)
        waiting += part.args
        if isinstance(part, Named) and _has_assumptions(part):
            values = dict(zip(part.symbols, part.args, strict=True))
            for parameter, value in values.items():
                if not _meets(parameter, value, over):
                    complaint = f"that an argument of {part.label} may not meet"
                    raise NotProved(
                        f"{parameter} was created with assumptions {complaint}", parameter
                    )
            waiting.append(replaced(part.formula, values))


def _has_assumptions(name: Named) -> bool:
    inner = {type(each): each for each in name.formula.atoms(Named)}.values()
    return any(len(s.assumptions0) > 1 for s in name.symbols) or any(map(_has_assumptions, inner))


def _meets(symbol: sp.Symbol, value: sp.Expr, over: Ranges) -> bool:
    assumed = symbol.assumptions0
    facts = {"integer": True} if symbol.is_integer and value.is_integer else {"real": True}
    for fact, relation in _SIGNS.items():
        is_wanted = assumed.get(fact) or (assumed.get("nonzero") and "=" not in relation)
        if is_wanted and not getattr(sp.Symbol("x", **facts), f"is_{fact}"):
            facts |= {fact: True} if holds(value, relation, sp.S.Zero, over) else {}
    return assumed.items() <= sp.Symbol("x", **facts).assumptions0.items()
