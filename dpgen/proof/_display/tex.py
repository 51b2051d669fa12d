"""Sheets as LaTeX that MathJax and TeX both accept, for print and for viewers without our HTML."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any

import sympy as sp

from dpgen.proof._display.formulas import RELATIONS, Printer
from dpgen.proof._display.neat import neatened
from dpgen.proof._display.sheet import (
    Bracketed,
    Expectation,
    InRange,
    Probability,
    Sheet,
    Words,
    brackets,
)
from dpgen.proof._display.survey import Names, bounded, label_of

_MARKS = {"checked": r"\checkmark", "cited": r"\dagger", "argued": r"\ast", "refused": r"\times"}
_ROW_WIDTH = 72
# MathJax and TeX disagree about escapes inside \text, so these are set in math mode.
_SPECIAL = {c: "\\" + c for c in "#$%&_{}"} | {c: f"{{{c}}}" for c in "<>|"}
_SPECIAL |= {"\\": r"{\backslash}", "^": r"{\hat{\ }}", "~": r"{\sim}", "`": r"{\grave{\ }}"}


class Formulas:
    """The formulas of one sheet, each in pieces between which a line may break."""

    def __init__(
        self, sheet: Sheet, given: Mapping[Any, str] | None = None, printer: type[Printer] = Printer
    ) -> None:
        self.names = names = Names(sheet.formulas())
        labels = {name: _numbered(label_of(name), n) for name, n in names.numbers.items()}
        self.printer = printer({**labels, **(given or {})}, names.stems)
        self.notes = sheet.notes + names.legend
        self.is_refused = sheet.kind == "refused"

    def __call__(self, e: sp.Basic) -> list[str]:
        e = bounded(e)
        if isinstance(e, Probability):
            inside = self(e.args[0])
            inside[-1] += "".join(rf" \mid {self(given)[0]}" for given in e.args[1:])
            return _between(r"\mathbb{P}", r"\{", inside, r"\}")
        if isinstance(e, Expectation):
            quantity, event = e.args
            inside = self(quantity)
            if event is not sp.true:
                indicator = _between(r"\mathbf{1}", r"\{", self(event), r"\}")
                inside = [*indicator, rf"{{}}\cdot {inside[0]}", *inside[1:]]
            return _between(r"\mathbb{E}", "[", inside, "]")
        if isinstance(e, Bracketed):
            return _between("", "(", self(e.args[0]), ")")
        if not isinstance(e, InRange):
            first, *others = self.printer.parts(neatened(e))
            # The {} keeps the space in front of each sign.
            return [first, *("{}" + part for part in others)]
        symbol, span = e.args
        if span.is_Union:
            return [r" \text{ or } ".join("".join(self(InRange(symbol, p))) for p in span.args)]
        if not isinstance(span, sp.Interval):
            return self(sp.Eq(symbol, span.args[0], evaluate=False))
        name, low, high = (self.printer.doprint(neatened(x)) for x in (symbol, span.inf, span.sup))
        (opening, closing), whole = brackets(span), r" \cap \mathbb{Z}" * bool(symbol.is_integer)
        return [rf"{name} \in \left{opening}{low}, {high}\right{closing}{whole}"]

    def step(self, relation: str, right: sp.Basic) -> list[str]:
        """A relation that was refused carries a question mark, so that it cannot pass for true."""
        first, *rest = self(right)
        sign = RELATIONS[relation]
        sign = rf"\overset{{?}}{{{sign}}}" if self.is_refused else sign
        return [rf"{{}}\mathrel{{{sign}}} {first}", *rest]


def _numbered(label: str, number: int) -> str:
    """The printer brackets what is in bare braces, so a letter goes without them."""
    is_letter = re.fullmatch(r"[a-zA-Z]|\\[a-zA-Z]+(\{[a-zA-Z]+\})?", label)
    return (label if is_letter else f"{{{label}}}") + f"_{{[{number}]}}"


def _between(name: str, opening: str, pieces: list[str], closing: str) -> list[str]:
    """Brackets of a fixed size, since a line cannot break between those that stretch."""
    size = r"\Big" if re.search(r"\\(frac|sqrt|prod|left\()", "".join(pieces)) else r"\big"
    pieces = [f"{name}{size}{opening}{pieces[0]}", *pieces[1:]]
    return [*pieces[:-1], f"{pieces[-1]}{size}{closing}"]


def escape(text: str) -> str:
    """`text` as LaTeX that shows those very characters."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    runs = re.split(f"([{re.escape(''.join(_SPECIAL))}])", printable)
    return "".join(_SPECIAL.get(run, rf"\text{{{run}}}") for run in runs if run)


def aligned(sheet: Sheet, labels: Mapping[Any, str] | None = None) -> str:
    """The sheet, for use in math mode."""
    formulas = Formulas(sheet, labels)

    def prose(words: Words) -> list[str]:
        return [
            piece
            for word in words
            for piece in (_phrases(word) if isinstance(word, str) else formulas(word))
        ]

    mark = [rf"{_MARKS['refused']}\;"] if sheet.kind == "refused" else []
    rows = _rows(mark + prose(sheet.heading))
    rows += [] if sheet.start is None else _rows(formulas(sheet.start))
    for row in sheet.rows:
        status = rf"\qquad {_MARKS[row.status]}\;\textbf{{{row.status}}}"
        note = [status + r"\text{: }" * bool(row.reason), *_phrases(row.reason)]
        rows += _rows([r"\quad", *formulas.step(row.relation, row.right), *note])
    for words in formulas.notes:
        rows += _rows(prose(words))
    body = "\\begin{aligned}\n" + " \\\\\n".join(f"& {row}" for row in rows) + "\n\\end{aligned}"
    return rf"\boxed{{{body}}}" if sheet.kind == "theorem" else body


def _phrases(text: str) -> list[str]:
    if text.startswith(", ") and text[2:]:  # the comma stays on the row before
        return [escape(", "), *_phrases(text[2:])]
    return [escape(phrase) for phrase in textwrap.wrap(text, 36, drop_whitespace=False)]


def wrapped(parts: list[str], width: int) -> list[str]:
    """The parts, joined for as long as they fit."""
    rows: list[str] = []
    for part in parts:
        if rows and (part == r"\text{, }" or width_of(rows[-1] + part) <= width):
            rows[-1] += " " + part.removeprefix("{}")
        else:
            rows.append(part)
    return rows


def _rows(parts: list[str]) -> list[str]:
    return [r"\qquad " * (i > 0) + row for i, row in enumerate(wrapped(parts, _ROW_WIDTH))]


def width_of(formula: str) -> int:
    """Roughly how many characters wide a formula is."""
    plain = re.sub(r"\\(left|right|[bB]ig|frac|math[a-z]+|widehat|text(bf)?)|[{}^_]", "", formula)
    return len(re.sub(r"\\[a-zA-Z]+", "x", plain))
