"""What a proof, a theorem and a refusal have in common on the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import sympy as sp

# Text and formulas, in turn.
Words = list[str | sp.Basic]


class Probability(sp.Basic):
    """The probability of an event, perhaps given another, for display alone."""


class Expectation(sp.Basic):
    """The mean of a quantity that counts only where an event happens, for display alone."""


class Bracketed(sp.Basic):
    """A formula in brackets, so that what follows cannot seem a part of it, for display alone."""


class InRange(sp.Basic):
    """A symbol and its range, for display alone."""


class Reasoning(Protocol):
    @property
    def words(self) -> Words: ...

    @property
    def because(self) -> Sequence["Reasoning"]: ...


class Row(NamedTuple):
    relation: str
    right: sp.Basic
    status: str
    reason: str = ""
    why: Reasoning | None = None


@dataclass(frozen=True)
class Sheet:
    """`kind` is "proof", "theorem" or "refused"."""

    start: sp.Basic | None
    rows: list[Row]
    notes: list[Words]
    heading: Words = field(default_factory=list)
    kind: str = "proof"
    # Notes that the short form of a message leaves out.
    asides: list[Words] = field(default_factory=list)

    def formulas(self) -> list[sp.Basic]:
        shown = [self.start, *(row.right for row in self.rows), *self.heading]
        shown += [piece for note in self.notes for piece in note]
        return [e for e in shown if isinstance(e, sp.Basic)]


def listed(formulas: Sequence[sp.Basic]) -> Words:
    return [piece for formula in formulas for piece in (", ", formula)][1:]


def ranges_note(over: Mapping[sp.Symbol, sp.Interval]) -> list[Words]:
    return [["for ", *listed([InRange(*item) for item in over.items()])]] if over else []


def brackets(span: sp.Interval) -> tuple[str, str]:
    return "(" if span.left_open else "[", ")" if span.right_open else "]"
