"""The rules that restate theorems: with values, more weakly, on joined ranges, or in a limit."""

from collections.abc import Mapping

import sympy as sp
from sympy.logic.boolalg import Boolean

from dpgen.proof._arguments import Over, expression, ranges, substitutions
from dpgen.proof._checker import within_limits
from dpgen.proof._proof import Proof, applied, chain, conclusion, genuine, symbols_of
from dpgen.proof._rebuilding import Values, instance, neat, tidied, with_sides
from dpgen.proof._refusal import NotProved
from dpgen.proof._rules.concluding import (
    Lemmas,
    all_checked,
    concluded,
    lemmas_in,
    restated,
    shared,
    stated,
    with_values,
    without,
)
from dpgen.proof._theorem import Theorem
from dpgen.proof._wording import refuse_floats
from dpgen.proof.kernel import Mean
from dpgen.proof.kernel.premises import POPULATION, ROWS
from dpgen.proof.risk import L, V, n


@within_limits()
def substitute(
    result: Theorem | Proof, values: Values, over: Over | None = None
) -> Theorem | Proof:
    """Give values to the parameters of a theorem, or to the symbols of a proof.

    Parameters
    ----------
    result : Theorem or Proof
    values : dict
        Each value must stay in its symbol's range. In a theorem, none may be random.
    over : dict, optional
        Ranges for new symbols, and narrower ones for those that remain.
    """
    if isinstance(result, Proof):
        values = substitutions("values", values, symbols_of(genuine("result", result)))
        left, relation, right, _ = conclusion(result)
        line = applied(relation, instance(right, values), result, "an instance", at=values)
        return chain(instance(left, values), line, over=with_values(result.over, values, over))
    old = stated("result", result)
    values = parameters("values", values, result)
    return restated(
        result, at_values(old, values), with_values(result.over, values, over), (), values
    )


@within_limits()
def weaken(
    old: Theorem,
    *,
    event: Boolean | None = None,
    probability: sp.Expr | Proof | None = None,
    epsilon: sp.Expr | None = None,
    over: Over | None = None,
    at: Values | None = None,
    using: Lemmas = (),
) -> Theorem:
    """Restate a theorem with a rarer event, a larger probability or a smaller epsilon.

    Parameters
    ----------
    old : Theorem
    event : sympy relation, or an And or Or of them, optional
        It must lie inside the old event, for all values that the sample can take.
    probability : sympy expression or Proof, optional
        At least the old one. If that takes several steps, give a chain of checked lines that
        leads from the old probability up to the new.
    epsilon : sympy expression, optional
        At most the old one. A learner that is private at one level is private at any higher.
    over : dict, optional
        Ranges for new symbols, and narrower ones for the old.
    at : dict, optional
        Values to give first, to the parameters of `old` and to the symbols of the lemmas.
    using : Proof, or a list of them, optional
        Lemmas. One about the sample need hold only where the new event happens without the old.
    """
    claim, lemmas = stated("old", old), lemmas_in(using)
    if isinstance(probability, Proof):
        lemmas.append(probability)
    values = parameters("at", at or {}, old, *lemmas)
    own = {symbol: value for symbol, value in values.items() if symbol in old.over}
    claim = at_values(claim, own)
    if event is not None:
        claim = claim._replace(event=with_sides(event, neat))
    if isinstance(probability, Proof):
        claim = claim._replace(
            bound=neat(instance(all_checked("probability", probability)[1], values))
        )
    elif probability is not None:
        claim = claim._replace(bound=neat(expression("probability", probability)))
    if epsilon is not None:
        if old.epsilon is None:
            raise NotProved(
                "this theorem is about a fixed model: only transfer gives it an epsilon"
            )
        claim = claim._replace(epsilon=tidied(expression("epsilon", epsilon)))
    return restated(old, claim, with_values(old.over, own, over), lemmas, values)


@within_limits()
def cases(symbol: sp.Symbol, *theorems: Theorem, span: sp.Interval | None = None) -> Theorem:
    """Join theorems that hold on different ranges of a quantity that is not random.

    The result has the statement of the first theorem. Each other must imply it on its own ranges.

    Parameters
    ----------
    symbol : sympy.Symbol
    *theorems : Theorem
    span : sympy.Interval, optional
        The range that the cases must cover. For L, V and n it is all their values by default.
    """
    claim = shared(theorems)
    span = dict(ROWS + POPULATION).get(symbol) if span is None else span
    if not isinstance(span, sp.Interval):
        raise TypeError(f"span must be the sympy.Interval that {symbol} is to cover, got {span!r}")
    over, alike = dict(theorems[0].over) | ranges({symbol: span}), []
    for each in theorems:
        if extra := sorted(map(str, each.over.keys() - {*over, L, V})):
            raise NotProved(f"give a value to {extra[0]}, which the first case does not have")
        is_alike = stated("each", each)._replace(over=claim.over) == claim
        alike.append(each if is_alike else restated(each, claim, over | dict(each.over)))
    return concluded("split", claim, over, alike)


@within_limits()
def limit(old: Theorem, symbol: sp.Symbol) -> Theorem:
    """Let a positive parameter tend to 0. The bound must be defined there.

    Parameters
    ----------
    old : Theorem
    symbol : sympy.Symbol
        A parameter whose range starts at 0, and which occurs only in the bound.
    """
    claim = stated("old", old)
    if symbol not in (choices := list(without(old.over, n, L, V))):
        raise ValueError(
            f"symbol must be one of the theorem's parameters, {choices}, got {symbol!r}"
        )
    claim = claim._replace(bound=instance(claim.bound, {symbol: sp.S.Zero}))
    try:
        return concluded("limit", claim, without(old.over, symbol), [with_last(old, symbol)])
    except NotProved as refused:
        if "undefined" in refused.why:
            refused.why = f"the bound must be defined at {symbol} = 0, and {refused.why}"
        raise


def with_last(old: Theorem, symbol: sp.Symbol) -> Theorem:
    """The kernel frees only the last parameter, since no other range can use that one."""
    for other, span in old.over.items():
        if span.has(symbol):
            raise NotProved(f"the range of {other} may not depend on {symbol}")
    over = without(old.over, symbol) | {symbol: old.over[symbol]}
    return old if list(over) == list(old.over) else restated(old, stated("old", old), over)


def parameters(name: str, values: Values, theorem: Theorem, *lemmas: Proof) -> Values:
    if isinstance(values, Mapping) and (given := sorted(map(str, {n, L, V} & values.keys()))):
        raise ValueError(
            f"{name} cannot give a value to {given[0]}, which is not a parameter. Narrow its range"
            f" with over, or for a number use theorem.probability.subs({given[0]}, ...)"
        )
    symbols = set(theorem.over).union(*(lemma.over for lemma in lemmas))
    checked = substitutions(name, values, symbols - {n, L, V})
    return {symbol: refuse_floats(value) for symbol, value in checked.items()}


def at_values(old: Mean, values: Values) -> Mean:
    formulas = ["quantity", "bound", "epsilon", "hypothesis"] + ["among"] * (old.among is not None)
    new = {name: instance(getattr(old, name), values) for name in formulas}
    return old._replace(event=with_sides(old.event, lambda side: instance(side, values)), **new)
