"""What the rules ask of the proofs and theorems that they are given, and how they conclude."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp

from dpgen.proof._arguments import Over, ranges
from dpgen.proof._checker import established
from dpgen.proof._guards import holds, in_order
from dpgen.proof._proof import Proof, conclusion, genuine, weakest_status
from dpgen.proof._rebuilding import Values, evaluated, interval, replaced
from dpgen.proof._refusal import NotProved
from dpgen.proof._theorem import Theorem
from dpgen.proof.kernel import Argument, Mean
from dpgen.proof.kernel.premises import POPULATION, ROWS
from dpgen.proof.kernel.scopes import ends
from dpgen.proof.risk import Lh, R, Vh

Lemmas = Proof | Sequence[Proof]


def concluded(
    rule: str,
    claim: Mean,
    over: Over,
    premises: Sequence[Theorem | Proof],
    *terms: Any,
    at: Values | None = None,
) -> Theorem:
    """The claim on these ranges, if the kernel's rule gives it. `at` is for all the premises."""
    over = {s: span for s, span in (dict(ROWS) | dict(over)).items() if (s, span) not in POPULATION}
    # The kernel uses a lemma at each outcome if one of its values is random.
    values = {symbol: symbol for symbol in (R, Lh, Vh)} | dict(at or {})
    used = tuple(
        (each._fact, tuple((s, value) for s, value in values.items() if s in each.over))
        for each in premises
    )
    claim = claim._replace(over=in_order(over))
    return Theorem(established(Argument(claim, rule, used, terms))[0])


def restated(
    old: Theorem, claim: Mean, over: Over, lemmas: Sequence[Proof] = (), at: Values | None = None
) -> Theorem:
    try:
        return concluded("linear", claim, over, [old, *lemmas], sp.S.Zero, sp.S.One, at=at)
    except NotProved as refused:
        if refused._purpose == "event":
            refused._notes = [["new event: ", claim.event], ["old event: ", old.event]]
        if refused._purpose == "probability":
            refused._about(replaced(old.probability, at or {}), "<=", claim.bound)
        raise


def all_checked(name: str, proof: Proof) -> tuple[sp.Expr, sp.Expr]:
    """The smaller side of a proof's conclusion, and then the larger."""
    if (status := weakest_status(genuine(name, proof))) != "checked":
        raise NotProved(f"a theorem cannot rest on a line that is only {status}")
    left, relation, right, _ = conclusion(proof)
    return (right, left) if ">" in relation else (left, right)


def lemmas_in(using: Lemmas) -> list[Proof]:
    lemmas = list(using) if isinstance(using, Sequence) else [using]
    for lemma in lemmas:
        all_checked("using", lemma)
    return lemmas


def stated(name: str, theorem: Theorem) -> Mean:
    if type(theorem) is not Theorem:
        raise TypeError(f"{name} must be a Theorem, got {theorem!r}")
    if not isinstance(statement := theorem._fact.statement, Mean):
        raise NotProved("this rule is for bounds on a risk, and the theorem is about privacy alone")
    return statement


def shared(theorems: Sequence[Theorem]) -> Mean:
    """The first theorem's statement, for the learners and losses of which they all speak."""
    if not theorems:
        raise TypeError("theorems must be one or more Theorems, got none")
    statements = [stated("each of theorems", each) for each in theorems]
    if len({each.among is None for each in statements}) > 1:
        if any(each.epsilon is None for each in theorems):
            raise NotProved(
                "one theorem is about a fixed model, and another about a private learner"
            )
        raise NotProved("one theorem is about a learner, and another about each output: average it")
    return statements[0]._replace(
        epsilon=next((each.epsilon for each in theorems if each.epsilon is not None), sp.S.Zero),
        hypothesis=next((s.hypothesis for s in statements if s.hypothesis != 1), sp.S.One),
        zero_one=any(each.zero_one for each in statements),
    )


def with_values(old: Over, values: Values, given: Over | None) -> dict[sp.Symbol, sp.Interval]:
    """The ranges that remain once `values` are put in, and then those that are `given`."""
    used = {symbol for value in values.values() for symbol in value.free_symbols}
    kept = {s: span for s, span in old.items() if s not in values or s in used}
    for symbol, span in kept.items():
        if span.has(*values) and not span.is_Union:
            low, high, *closed = ends(span)
            new = [None if end is None else evaluated(replaced(end, values)) for end in (low, high)]
            kept[symbol] = interval(new[0], new[1], *closed)
    return kept | ranges(given)


def without(over: Mapping[sp.Symbol, sp.Set], *symbols: sp.Symbol) -> dict[sp.Symbol, sp.Set]:
    return {symbol: span for symbol, span in over.items() if symbol not in symbols}


def narrowest(theorems: Sequence[Theorem]) -> dict[sp.Symbol, sp.Interval]:
    over = {symbol: span for each in reversed(theorems) for symbol, span in each.over.items()}
    for symbol, span in (item for each in theorems for item in each.over.items()):
        low, high, low_closed, high_closed = ends(over[symbol])
        limits = [(low, "<" + "=" * low_closed), (high, ">" + "=" * high_closed)]
        if span != over[symbol]:
            trial = in_order(dict(POPULATION) | over | {symbol: span})
            if all(end is None or holds(end, relation, symbol, trial) for end, relation in limits):
                over[symbol] = span
    return over
