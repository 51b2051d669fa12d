"""Sheets as plain text."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp
from sympy.printing.str import StrPrinter

from dpgen.proof._display.sheet import (
    Bracketed,
    Expectation,
    InRange,
    Probability,
    Reasoning,
    Sheet,
    Words,
    brackets,
)
from dpgen.proof._display.survey import TOO_LARGE, Names, bounded
from dpgen.proof._terms import Named, Term, as_one_name
from dpgen.proof.kernel.statements import Divergence

# The library's own terms, whose names are LaTeX.
_SPELLINGS = {
    r"p(f \mid s)": "p(f | s)",
    r"p(f \mid s')": "p(f | s')",
    r"\widehat{L}'": "Lh'",
    r"S \in D(f)": "S in D(f)",
    r"S \in D(F)": "S in D(F)",
    r"\mathbb{P}\{S \in D(f)\}": "P{S in D(f)}",
    r"\mathbf{1}\{S \in D(f)\}": "1{S in D(f)}",
    r"\mathcal{A}(s) \in E": "A(s) in E",
    r"\mathbb{P}\{\mathcal{A}(s') \in E\}": "P{A(s') in E}",
}


def _spelled(label: str) -> str:
    return _SPELLINGS.get(label) or re.sub(r"^\\mathrm\{([a-zA-Z]+)\}$", r"\1", label)


class _Printer(StrPrinter):
    def __init__(self, formulas: Iterable[Any]) -> None:
        super().__init__()
        self.names = Names(formulas)

    def _print(self, e: Any, **options: Any) -> str:
        text = super()._print(e, **options)
        if isinstance(e, Term):
            text = as_one_name(_spelled(text)) if self._print_level else _spelled(text)
        if not isinstance(e, sp.Symbol | Named | Divergence):
            return text
        label = as_one_name(e.label) if isinstance(e, Named) else text if e.is_Symbol else "kl"
        number = self.names.numbers.get(e if e.is_Symbol else type(e))
        return _spelled(label) + f"[{number}]" * bool(number) + text.removeprefix(label)

    def _print_Mul(self, e: sp.Mul) -> str:
        # sympy prints an unevaluated 2/(1/x) as 2/1/x.
        divisors = (p for p in e.atoms(sp.Pow) if p.exp.is_Rational and p.exp.p < 0)
        if any(getattr(p.base, "q", 1) > 1 or (p.base.is_Pow and p.exp.q == 1) for p in divisors):
            return "*".join(f"({self._print(factor)})" for factor in e.args)
        return super()._print_Mul(e)

    def _print_MinMaxBase(self, e: sp.Max | sp.Min) -> str:
        # Sorted as text: sympy's sorting evaluates numbers.
        texts = sorted(map(self._print, e.args), key=lambda text: (len(text), text))
        return f"{type(e).__name__}({', '.join(texts)})"

    def _print_Exp1(self, e: sp.Expr) -> str:
        return "exp(1)" if "E" in self.names.stems else "E"

    def _print_Pi(self, e: sp.Expr) -> str:
        return "acos(-1)" if self.names.stems & {"pi", r"\pi"} else "pi"

    def _print_Relational(self, e: sp.Rel) -> str:
        return f"{self._print(e.lhs)} {e.rel_op.replace('==', '=')} {self._print(e.rhs)}"

    def _print_Probability(self, e: Probability) -> str:
        return f"P{{{' given '.join(map(self._bare, e.args))}}}"

    def _print_Expectation(self, e: Expectation) -> str:
        quantity, event = e.args
        where = "" if event is sp.true else f"1{{{self._bare(event)}}} * "
        return f"E[{where}{self._print(quantity)}]"

    def _print_Bracketed(self, e: Bracketed) -> str:
        return f"({self._print(e.args[0])})"

    def _bare(self, e: sp.Basic) -> str:
        is_bare = isinstance(e, Term) and e not in self.names.numbers
        return _spelled(e.name) if is_bare else self._print(e)

    def _print_Divergence(self, e: sp.Function) -> str:
        return f"kl({self.stringify(e.args, ', ')})"

    def _print_RowProduct(self, e: sp.Function) -> str:
        return f"product({self._print(e.args[0])})"

    def _print_AtLeast(self, e: sp.Function, sign: str = ">=") -> str:
        rows, p, q = e.args
        return f"P{{Bin({self.stringify((rows, p), ', ')}) {sign} {self._print(rows * q)}}}"

    def _print_AtMost(self, e: sp.Function) -> str:
        return self._print_AtLeast(e, "<=")

    def _print_InRange(self, e: InRange) -> str:
        symbol, span = e.args
        if span.is_Union:
            return " or ".join(self._print(InRange(symbol, piece)) for piece in span.args)
        if not isinstance(span, sp.Interval):
            return f"{self._print(symbol)} = {self._print(span.args[0])}"
        whole = " and whole" * bool(symbol.is_integer)
        return f"{self._print(symbol)} in {self._print(span)}{whole}"

    def _print_Interval(self, e: sp.Interval) -> str:
        return f"{self._print(e.start)}, {self._print(e.end)}".join(brackets(e))

    _print_Reals = _print_Interval

    def words(self, words: Words) -> str:
        return "".join(piece if isinstance(piece, str) else self.formula(piece) for piece in words)

    def formula(self, e: sp.Basic) -> str:
        # sympy orders terms by the formulas behind their names, and by their numeric values, which
        # for a tower of powers never ends.
        is_large = bounded(e, inside_names=True) is TOO_LARGE
        e = bounded(e) if is_large else e
        numbers = (p for p in e.atoms(sp.Function, sp.Pow) if p.is_number)
        is_costly = is_large or any(isinstance(p, Named) or p.args[-1].args for p in numbers)
        self._settings["order"] = "none" if is_costly else None
        return self._print(e)


def text(sheet: Sheet) -> str:
    printer = _Printer(sheet.formulas())
    heading = [printer.words(sheet.heading)] if sheet.heading else []
    notes = [printer.words(note) for note in sheet.notes + printer.names.legend]
    if sheet.kind == "refused":
        steps = ([f" {row.relation.replace('==', '=')} ", row.right] for row in sheet.rows)
        claims = [printer.words(["claim: ", sheet.start, *step]) for step in steps]
        return "\n  ".join([*heading, *claims, *notes])
    rows = [
        printer.words([f"  {row.relation} ", row.right])
        + f"    [{row.status}{': ' * bool(row.reason)}{row.reason}]"
        for row in sheet.rows
    ]
    start = [] if sheet.start is None else [printer.words([sheet.start])]
    return "\n".join([*heading, *start, *rows, *notes])


def explanation(why: Reasoning) -> str:
    lines = list(_indented(why, ""))
    printer = _Printer(piece for line in lines for piece in line)
    return "\n".join(map(printer.words, lines))


def _indented(why: Reasoning, indent: str) -> Iterator[Words]:
    yield [indent, *why.words]
    for reason in why.because:
        yield from _indented(reason, indent + "  ")


def words(said: Words) -> str:
    return _Printer(said).words(said)


def formula(e: sp.Basic) -> str:
    return _Printer([e]).formula(e)
