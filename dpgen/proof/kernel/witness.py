"""Reading a witness, and checking it step by step.

A witness is None, if the goal is evident, or a list of three lists. An entry refers to others by
their places, and to entries of its own list only if they come before it. The goal must be evident
from the last step alone.

    terms    ["number", top, bottom] in hexadecimal, ["variable", name], ["pi"], or [kind, *terms]
    regions  [[[variable, low, high, low_closed, high_closed], ...], [[term, signs], ...]]
    steps    [inference, region, term, signs, [the steps that it uses], nested lists of terms]
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from .expressions import BUILDERS, PI, Expr, number, variable
from .inferences import INFERENCES, evident
from .signs import ANY, Known, Lemma, Range, Region
from .work import insist, spend

Witness = list[Any] | None
_MOST_VARIABLES, _MOST_TERMS = 100, 10_000


class Step(NamedTuple):
    inference: str
    lemma: Lemma
    uses: tuple[int, ...]
    arguments: tuple[Any, ...]


def terms_of(rows: list[Any]) -> list[Expr]:
    insist(sum(row[0] == "variable" for row in rows) <= _MOST_VARIABLES, "too many")
    insist(len(rows) <= _MOST_TERMS, "too many")
    terms: list[Expr] = []
    for kind, *rest in rows:
        spend(5 + len(rest) + sum(len(text) for text in rest if isinstance(text, str)))
        if kind == "number":
            top, bottom = (number(int(digits, 16)).value for digits in rest)
            terms.append(number(Fraction(top, bottom)))
        elif kind in ("variable", "pi"):
            terms.append(variable(*map(str, rest)) if kind == "variable" else PI)
        else:
            terms.append(BUILDERS[kind](*[terms[place] for place in rest]))
    return terms


def steps_of(witness: list[Any]) -> list[Step]:
    """The steps that a witness claims. Nothing is checked yet."""
    written_terms, written_regions, written_steps = witness
    terms = terms_of(written_terms)

    def read(data: Any) -> Any:
        spend(2)
        return tuple(map(read, data)) if isinstance(data, list) else terms[data]

    def span(x: int, low: int | None, high: int | None, *closed: bool) -> Range:
        ends = [None if end is None else read(end) for end in (low, high)]
        return Range(read(x), ends[0], ends[1], *map(bool, closed))

    regions, steps = [], []
    for ranges, given in written_regions:
        spend(50)
        insist(len(ranges) + len(given) <= _MOST_VARIABLES, "too many")
        conditions = [(read(e), ANY.intersection(signs)) for e, signs in given]
        regions.append(Region(tuple(span(*each) for each in ranges), tuple(conditions)))
    for inference, region, e, signs, uses, arguments in written_steps:
        spend(5 + len(uses))
        lemma = Lemma(regions[region], read(e), ANY.intersection(signs))
        steps.append(Step(inference, lemma, tuple(uses), read(arguments)))
    return steps


def verify(goals: Sequence[Lemma], witnesses: Sequence[Witness]) -> None:
    """Raises an exception unless each witness shows that its goal is true."""
    known_on = cache(Known)
    for goal, witness in zip(goals, witnesses, strict=True):
        proved: list[Lemma] = []
        for inference, lemma, uses, arguments in [] if witness is None else steps_of(witness):
            known = known_on(lemma.region).supposing((), [proved[place] for place in uses])
            insist(INFERENCES[inference](known, lemma.e, *arguments) <= lemma.signs, "step")
            proved.append(lemma)
        known = known_on(goal.region).supposing((), proved[-1:])
        insist(evident(known, goal.e) <= goal.signs, "goal")
