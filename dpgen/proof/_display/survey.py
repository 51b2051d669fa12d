"""What must be known of formulas before they are printed: their size, and the names in them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any

import sympy as sp

from dpgen.proof._display.sheet import Words
from dpgen.proof._rebuilding import evaluated, replaced
from dpgen.proof._terms import Named, Term
from dpgen.proof.kernel.statements import Divergence

TOO_LARGE = sp.Symbol("(too large to show)")
_MOST_PARTS, _DEEPEST = 2000, 50
_LONG_SUM = range(6, 200)
_NAMES = {"Lh": r"\widehat{L}", "Vh": r"\widehat{V}", "ell": r"\ell"}
_NAMES[TOO_LARGE.name] = rf"\text{{{TOO_LARGE.name}}}"
_INVISIBLE = re.compile(r"\\(mathrm|mathit|text|operatorname|[,;! ])|[{} ]|(?<=\\)var(?=epsilon)")


def bounded(formula: Any, inside_names: bool = False) -> Any:
    """The formula, or a notice. A shared part counts each time that it would be printed."""
    size, waiting = 0, [(formula, 0)]
    while waiting:
        e, depth = waiting.pop()
        # A digit counts as a part: Python refuses to print a number of more than 4300.
        is_rational = isinstance(e, int | sp.Rational)
        size += 1 + (is_rational and (e.numerator * e.denominator).bit_length() // 3)
        if size > _MOST_PARTS or depth > _DEEPEST:
            return TOO_LARGE
        waiting += [(part, depth + 1) for part in _parts(e, inside_names)]
    return formula


def _parts(e: Any, inside_names: bool = False) -> Iterable[Any]:
    if isinstance(e, sp.Basic):
        return (*e.args, e.formula) if inside_names and isinstance(e, Named) else e.args
    is_container = isinstance(e, dict | list | tuple | set | frozenset | sp.MatrixBase)
    return islice(e.items() if isinstance(e, dict) else e, _MOST_PARTS) if is_container else ()


@lru_cache(maxsize=1024)
def _name_as_latex(name: str) -> str:
    text = _NAMES.get(name) or sp.latex(sp.Symbol(name)).replace(r"\epsilon", r"\varepsilon")
    return re.sub(r"^[a-zA-Z]{2,}", r"\\mathrm{\g<0>}", text)


def label_of(name: Any) -> str:
    """The LaTeX for a symbol, or for the type of a function."""
    if name is Divergence:
        return r"\mathrm{kl}"
    if isinstance(name, type) and issubclass(name, Named):
        return name.label
    return name.name if isinstance(name, Term) else _name_as_latex(name.name)


def stem(label: str) -> str:
    """What a label looks like, without a power or arguments."""
    return re.split(r"[\^(]|\\left", _INVISIBLE.sub("", label))[0]


class Names:
    """The symbols and functions in some formulas, and in the definitions of those functions.

    `legend` says what each defined name stands for, so that no label can mislead. `numbers` tells
    apart different things that would be printed alike, and `stems` warns of names like e and pi.
    """

    def __init__(self, formulas: Iterable[Any]) -> None:
        meanings: dict[Any, Any] = {}
        waiting, in_full = [*map(bounded, formulas)][::-1], set()
        while waiting:
            e = waiting.pop()
            if isinstance(e, Named) and type(e) not in meanings:
                formula = bounded(e.formula)
                waiting.append(formula)
                # Two formulas that are too large to compare count as different.
                meanings[type(e)] = e.label, e.symbols, type(e) if formula is TOO_LARGE else formula
            elif isinstance(e, sp.Symbol):
                meanings[e] = e
            elif isinstance(e, Divergence):
                meanings[Divergence] = Divergence
            if isinstance(e, Named) and len(e.shown_arguments) > e.shown:
                in_full.add(meanings[type(e)])
            waiting += reversed(e.shown_arguments if isinstance(e, Named) else [*_parts(e)])
        alike: dict[str, dict[Any, int]] = {}
        for name, meaning in meanings.items():
            rivals = alike.setdefault(_INVISIBLE.sub("", label_of(name)), {})
            rivals.setdefault(meaning, len(rivals) + 1)
        numbered = {m: n for rivals in alike.values() if len(rivals) > 1 for m, n in rivals.items()}
        self.numbers = {name: numbered[m] for name, m in meanings.items() if m in numbered}
        self.stems = set(map(stem, alike))
        defined = {m: name for name, m in meanings.items() if isinstance(m, tuple)}
        self.definitions = [self._definition(f, m in in_full) for m, f in defined.items()]
        words = [word for each in self.definitions for word in (", ", *each)][1:]
        self.legend: list[Words] = [["where ", *words]] if words else []

    def _definition(self, f: Any, in_full: bool) -> Words:
        """Where a name is also shown with its hidden symbols replaced, say which is which."""
        call, formula = f(*f.symbols, evaluate=False), self._as_series(bounded(f.formula))
        if not in_full:
            return [sp.Eq(call, formula, evaluate=False)]
        full = type("Named", (f,), {"shown": len(f.symbols)})
        self.numbers |= {full: self.numbers[f]} if f in self.numbers else {}
        return [call, " = ", sp.Eq(full(*f.symbols, evaluate=False), formula, evaluate=False)]

    def _as_series(self, e: sp.Expr) -> sp.Expr:
        """w(1) + w(s) + ... + w(s**15) with a summation sign, if that gives back the very terms."""
        index = next((sp.Symbol(name) for name in "jki" if name not in self.stems), None)
        if not (e.is_Add and len(e.args) in _LONG_SUM and e.has(Named)) or index is None:
            return e
        for first in (0, 1):
            *others, last = map(sp.Integer, range(first, first + len(e.args)))
            for term in (replaced(each, {last: index}) for each in e.args if each.has(last)):
                terms = [evaluated(replaced(term, {index: i})) for i in (*others, last)]
                if Counter(terms) == Counter(e.args):
                    return sp.Sum(term, (index, first, last))
        return e
