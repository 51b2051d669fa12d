"""The kernel's statements about probability, in a reader's terms."""

from typing import NamedTuple

import sympy as sp

from dpgen.proof._display.sheet import (
    Bracketed,
    Expectation,
    Probability,
    Row,
    Sheet,
    Words,
    ranges_note,
)
from dpgen.proof._explanation import of_theorem
from dpgen.proof._rebuilding import evaluated, related
from dpgen.proof.kernel import Fact, Mean, Privacy
from dpgen.proof.kernel.statements import AtLeast, AtMost, R, Term, bad, here

_ON_ONE = Term(r"\mathcal{A}(s) \in E")
_ON_ITS_NEIGHBOUR = Term(r"\mathbb{P}\{\mathcal{A}(s') \in E\}")
_CHANCE_OF_BAD = Term(rf"\mathbb{{P}}\{{{bad.name}\}}")
_CHOSEN_IS_BAD = Term(r"S \in D(F)")
_GIVEN, _NORMALIZER = Term("F = f"), Term("Z(s)")


class Parts(NamedTuple):
    event: sp.Basic | None
    bound: sp.Expr
    epsilon: sp.Expr | None
    hypothesis: sp.Rel | None


def parts_of(stated: Mean | Privacy) -> Parts:
    if isinstance(stated, Mean):
        is_private = stated.among is not None or _is_weighted(stated)
        supposed = related(_CHANCE_OF_BAD, "<=", stated.hypothesis)
        return Parts(
            stated.event if stated.quantity == (R if _is_weighted(stated) else 1) else None,
            stated.bound,
            stated.epsilon if is_private else None,
            None if stated.hypothesis == 1 else supposed,
        )
    bound = evaluated(sp.exp(stated.epsilon, evaluate=False)) * _ON_ITS_NEIGHBOUR
    if not stated.is_weight:
        return Parts(_ON_ONE, bound, stated.epsilon, related(here, "<=", stated.formula))
    return Parts(_ON_ONE, bound, stated.epsilon, related(here, "=", stated.formula / _NORMALIZER))


def _is_weighted(stated: Mean) -> bool:
    return stated.among is None and sp.Tuple(*stated[:2]).has(R)


def sheet_of(fact: Fact) -> Sheet:
    heading, start, bound, notes = wording(fact.statement)
    for assumed in fact.assumed if fact.argument.rule != "assume" else ():
        # A source is only a label, so the statement is shown beside it.
        whom, its_start, its_bound, its_notes = wording(assumed.statement)
        said: Words = [f"assumes: {assumed.terms[0]}. ", *whom, " ", its_start, " is at most "]
        notes.append([*said, its_bound, *(word for note in its_notes for word in (", ", *note))])
    if fact.argument.rule == "assume":
        row = Row("<=", bound, "cited", str(fact.argument.terms[0]))
    else:
        reason = "given what it assumes" if fact.assumed else "nothing is cited"
        row = Row("<=", bound, "checked", reason, of_theorem(fact))
    return Sheet(start, [row], notes, heading, kind="theorem")


def wording(stated: Mean | Privacy) -> tuple[Words, sp.Basic, sp.Expr, list[Words]]:
    """The heading, the two sides, and the notes."""
    (event, bound, epsilon, hypothesis), notes = parts_of(stated), ranges_note(dict(stated.over))
    if not isinstance(stated, Mean):
        heading: Words = ["If ", hypothesis, " for every output and all neighbours, then:"]
        if stated.is_weight:
            heading = ["If ", hypothesis, ", for a loss in [0, 1] and a fixed base measure, then:"]
        notes.append(["for every set of outputs, so the algorithm is ", _factor(epsilon), "-DP"])
        return heading, Probability(event), bound, notes
    level = _factor(stated.epsilon)
    whom: Words = ["a fixed model"] if epsilon is None else ["every ", level, "-DP learner"]
    if _is_weighted(stated):
        whom = ["each output of ", *whom]
    elif stated.among not in (None, 1):
        kind: Words = ["fixed models"] if epsilon == 0 else ["outputs of ", level, "-DP learners"]
        whom = ["any choice among ", stated.among, " ", *kind]
    losses = "that is 0 or 1" if stated.zero_one else "in [0, 1]"
    heading = ["For ", *whom, f", every population and every loss {losses}:"]
    if hypothesis is not None:
        notes.insert(0, ["if ", hypothesis, " for every fixed model"])
    event = _CHOSEN_IS_BAD if event == bad and stated.among is not None else event
    if stated.event.has(AtLeast, AtMost):
        notes.append(["the inner probability is over the binomial alone, with the sample fixed"])
    if event is not None:
        return heading, Probability(event, *[_GIVEN] * _is_weighted(stated)), bound, notes
    if stated.quantity == 1:
        return heading, Probability(stated.event), bound, notes
    quantity = stated.quantity
    if stated.event is not sp.true and (quantity.is_Add or quantity.could_extract_minus_sign()):
        quantity = Bracketed(quantity)
    return heading, Expectation(quantity, stated.event), bound, notes


def _factor(epsilon: sp.Expr) -> sp.Basic:
    """In "2/n-DP" the hyphen would read as a minus."""
    is_root = epsilon.is_Pow and epsilon.exp is sp.S.Half
    return epsilon if epsilon.is_Symbol or epsilon.is_Integer or is_root else Bracketed(epsilon)
