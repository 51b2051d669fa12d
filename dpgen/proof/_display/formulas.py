"""Sympy expressions as LaTeX, written the way the book's prose writes them.

The printer orders terms and lays out fractions, and does no algebra. It decides brackets from the
printed text, because a term or a label is raw LaTeX that may itself be a sum or a quotient.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE

from dpgen.proof._display.neat import neatened
from dpgen.proof._display.survey import Names, bounded, label_of, stem
from dpgen.proof._terms import Named, Term
from dpgen.proof.kernel.statements import Divergence

RELATIONS = {"=": "=", "==": "=", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "!=": r"\ne"}
# How to write a constant when a name looks like it.
_CONSTANTS = {"e": (sp.E, r"\exp(1)"), r"\pi": (sp.pi, r"\arccos(-1)")}
_LONGEST_EXPONENT = 14
_TALL = re.compile(r"\\([dt]?frac|binom|sum|prod|int|begin|left\()")
# These three are matched against an outline. Bare braces do not show, so they may hide a sum.
_SUM = re.compile(r"[-+=<>,]|\\(pm|mp|bmod|leq?|geq?|neq?|in)(?![a-zA-Z])|(?<![a-zA-Z■□])■")
_UNIT = re.compile(
    r"[\d.]+|(?!\\([dt]?frac|sum|prod|int|lim|sup|inf(?!ty)|ln■))(\\[a-zA-Z]+■*|[a-zA-Z])?□?"
)
_LETTER = re.compile(r"[\d.]+|[a-zA-Z]|\\[a-zA-Z]+|\\(widehat|hat|bar|overline|tilde)■")


def latex(expression: Any, labels: Mapping[Any, str] | None = None, **settings: Any) -> str:
    r"""An expression as LaTeX, written the way people write it, or a notice if it is too large.

    Parameters
    ----------
    expression : sympy object, number, Proof or Theorem, or a tuple, list or dict of them
        A proof or a theorem is written as it is displayed, for use in math mode with amsmath and
        amssymb. `Theorem.to_latex` gives a theorem's whole proof.
    labels : mapping, optional
        LaTeX to show in place of a name. A key is a symbol, or the type of a named formula.
    **settings
        Ignored, so that this can be the `latex_printer` of `sympy.init_printing`.

    Examples
    --------
    >>> n, t = sp.symbols("n t")
    >>> print(latex(t + sp.sqrt(sp.log(t) / (2 * n))))
    t + \sqrt{\frac{\ln t}{2n}}
    >>> print(latex(sp.exp(-n * t**2 / 2), {t: r"\tau"}))
    e^{-n\tau^2/2}
    """
    printer = Printer(labels or {}, Names([expression]).stems)
    return printer.doprint(_all_neatened(bounded(expression)))


def _all_neatened(e: Any) -> Any:
    if type(e) in (list, tuple, sp.Tuple):
        return (list if isinstance(e, list) else tuple)(map(_all_neatened, e))
    if isinstance(e, dict):
        return {key: _all_neatened(value) for key, value in e.items()}
    return neatened(e) if isinstance(e, sp.Basic) else e


@lru_cache(maxsize=4096)
def _outline(text: str) -> str:
    """The top level of some LaTeX, without scripts: □ is a bracket and ■ a group in braces."""
    text = re.sub(r"\\left(?![a-z])\s*(\\[a-zA-Z]+|\\?.)|\\\{|\[|\\lvert", "(", text)
    text = re.sub(r"\\right(?![a-z])\s*(\\[a-zA-Z]+|\\?.)|\\\}|\]|\\rvert", ")", text)
    text, found = re.sub(r"\\[bB]igg?[lr]?(?![a-z])", "", text).replace(r"\,", "~"), 1
    while found:
        text, found = re.subn(r"[({][^(){}]*[)}]", lambda m: "□■"[m[0][0] == "{"], text)
    return re.sub(r"[_^]\s*(\\[a-zA-Z]+■?|.)|'", "", re.sub(r"\|[^|]*\|", "□", text)).strip()


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"


def _operand(text: str) -> str:
    """`text`, safe to put after a sign or a factor."""
    return _bracketed(text) if _SUM.search(_outline(text)) else text


def _unit(text: str) -> str:
    r"""`text`, safe to put anywhere. Even `\ln x` would capture a factor that followed it."""
    return text if _UNIT.fullmatch(_outline(text)) else _bracketed(text)


def _script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def _width(text: str) -> int:
    return len(re.sub(r"[{}^_ ]|\\,", "", re.sub(r"\\[a-zA-Z]+", "x", text)))


def _is_root(e: sp.Expr) -> bool:
    return e.is_Pow and e.exp is sp.S.Half


def _fraction(e: sp.Expr) -> tuple[bool, list[sp.Expr], list[sp.Expr]]:
    """Whether a minus leads, the factors above the line, and those below it."""
    minus, top, bottom, waiting = False, [], [], [e]
    while waiting:
        f = waiting.pop(0)
        lead = f.args[0] if f.is_Mul else f
        if lead.is_Number and lead.is_extended_negative and minus:
            top.append(f)
        elif f.is_Mul:
            waiting[:0] = f.args
        elif f.is_Number and f.is_extended_negative:
            minus, waiting = True, [-f, *waiting]
        elif f.is_Rational:
            top.append(sp.Integer(f.p))
            bottom.append(sp.Integer(f.q))
        elif f.is_Pow and f.exp is sp.S.NegativeOne:
            bottom += sp.Mul.make_args(f.base)
        elif f.is_Pow and f.exp.is_Rational and f.exp.p < 0:
            bottom.append(sp.Pow(f.base, -f.exp, evaluate=False))
        else:
            top.append(f)
    return minus, [f for f in top if f is not sp.S.One], [f for f in bottom if f is not sp.S.One]


def _degree(e: sp.Expr) -> sp.Rational:
    """n and 1/n both count as one."""
    if e.is_Add or e.is_Mul:
        return (max if e.is_Add else sum)(map(_degree, e.args))
    if e.is_Pow and e.exp.is_Rational:
        return _degree(e.base) * abs(e.exp)
    return int(bool(e.free_symbols))


def _term_rank(e: sp.Expr, series: sp.Order | None) -> tuple[Any, ...]:
    """Numbers, then rising powers, then quotients, then exponentials and logarithms."""
    factors = [g.base if _is_root(g) else g for g in sp.Mul.make_args(e)]
    quotient = any(f.free_symbols for g in factors for f in _fraction(g)[2])
    function = any(isinstance(f, sp.exp | sp.log) for g in factors for f in _fraction(g)[1])
    limits = zip(series.variables, series.point, strict=True) if series else ()
    rising = [sp.S(e.as_powers_dict()[x] * (-1) ** (p is sp.oo)).sort_key() for x, p in limits]
    return e.is_Order, rising, function, quotient, _degree(e)


def _factor_rank(e: sp.Expr, text: str) -> tuple[Any, ...]:
    base = e.base if e.is_Pow and not _is_root(e) else e
    kinds = (
        e.is_Number,
        base.is_NumberSymbol or (_is_root(e) and e.base.is_Number),
        not isinstance(base, Term | sp.exp) and _LETTER.fullmatch(_outline(text)),
        _is_root(e),
        base.is_Add,
        isinstance(base, sp.exp),
        not isinstance(base, sp.log) and _unit(text) == text,
        isinstance(base, sp.log),
        True,  # whatever captures the factors after it, such as an integral
    )
    kind = [bool(k) for k in kinds].index(True)
    # Latin letters, then Greek, then the unknowns x, y and z. Numbers stay as written.
    is_unknown = text[:1] in "xyz" or text == r"\ell"
    return (0,) if e.is_Number else (kind, is_unknown, text[:1] == "\\", text.lower(), text)


def _gap(left: str, right: str, opaque: bool) -> str:
    """What goes between two factors: nothing between letters, a thin space around names."""
    a, b = _outline(left), _outline(right)
    if re.match(r"[\d.]|\\[dt]?frac\{?\d", right):
        return r" \cdot "
    if re.match(r"\\(ln|exp|arccos|max|min)(?![a-z])|\\left\(", right):  # TeX spaces these itself
        return " "
    letters = _LETTER.fullmatch(a) and (_LETTER.fullmatch(b) or b == r"\sqrt■")
    if opaque or not (letters or ((left.isdigit() or a == "□") and b in ("□", "e"))):
        return r"\,"
    return " " if re.search(r"(\\[a-zA-Z]+|[_^].)$", left) and right[0].isalpha() else ""


class Printer(LatexPrinter):
    """Prints arithmetic itself, and leaves sets, matrices and special functions to sympy."""

    def __init__(self, labels: Mapping[Any, str], stems: set[str], flat: bool = False) -> None:
        super().__init__({"ln_notation": True})
        self.labels, self.stems = labels, stems | set(map(stem, labels.values()))
        self.printed = dict(_CONSTANTS[look] for look in self.stems & _CONSTANTS.keys())
        self.signed = cache(self._signed)
        # Writes quotients with a slash: for exponents, arguments and the inside of a fraction.
        self.flat: Printer = self if flat else type(self)(labels, stems, flat=True)

    def _print(self, e: Any, **options: Any) -> str:
        if options or not isinstance(e, sp.Basic):
            return super()._print(sp.Float(repr(e)) if type(e) is float else e, **options)
        if e not in self.printed:
            is_call = isinstance(e, Named | AppliedUndef)
            self.printed[e] = self.call(e) if is_call else super()._print(e)
        return self.printed[e]

    def parenthesize(self, item: Any, level: int, *others: Any, **options: Any) -> str:
        text = super().parenthesize(item, level, *others, **options)
        if level < PRECEDENCE["Mul"]:
            return text
        return _operand(text) if level == PRECEDENCE["Mul"] else _unit(text)

    def call(self, e: sp.Function) -> str:
        name = self.labels.get(type(e)) or label_of(type(e))
        arguments = e.shown_arguments if isinstance(e, Named) else e.args
        listed = ", ".join(map(self.flat._print, arguments))
        return _operand(name) + _bracketed(listed) if listed else name

    def parts(self, e: Any) -> list[str]:
        """`e` cut before each sign, relation and connective of its top level."""
        if isinstance(e, sp.And | sp.Or):
            sign = rf"\mathrel{{\text{{ {'and' if isinstance(e, sp.And) else 'or'} }}}}"
            groups = sorted(map(self.clause, e.args))
        elif isinstance(e, sp.Rel):
            sign, groups = RELATIONS[e.rel_op], [self.clause(side, True) for side in e.args]
        else:
            return self.terms(e) if isinstance(e, sp.Add) else [self._print(e)]
        return groups[0] + [p for first, *rest in groups[1:] for p in (f"{sign} {first}", *rest)]

    def clause(self, e: sp.Basic, compared: bool = False) -> list[str]:
        compound = isinstance(e, sp.And | sp.Or | sp.Implies | sp.Equivalent | sp.Xor)
        nested = compound or (compared and isinstance(e, sp.Rel))
        return [_bracketed(self._print(e))] if nested else self.parts(e)

    def terms(self, e: sp.Add) -> list[str]:
        series = next((a for a in e.args if a.is_Order), None)
        signed = ((_term_rank(a, series), *self.signed(a)) for a in e.args)
        ranked = sorted((r, m, _width(text), text[0] == "\\", text) for r, m, text in signed)
        terms = [(minus, text) for _, minus, *_, text in ranked]
        if series is None:
            terms.insert(0, terms.pop(next((i for i, t in enumerate(terms) if not t[0]), 0)))
        (minus, first), *others = terms
        return ["-" * minus + first, *(f"{'+-'[minus]} {text}" for minus, text in others)]

    def _signed(self, e: sp.Expr) -> tuple[bool, str]:
        """Whether a minus leads a product, and the rest of it."""
        if e.is_commutative is False:
            return False, _operand(self._print(e))
        minus, top, bottom = _fraction(e)
        if not bottom:
            return minus, _operand(self.product(top))
        over, under = self.flat.product(top), self.flat.product(bottom)
        if self is self.flat or (not top and bottom[0].is_Symbol and _width(under) == 1):
            return minus, f"{self.flat.product(top, closed=True)}/{_unit(under)}"
        # A sum that holds a quotient reads better beside the fraction than on top of it.
        beside = [f for f in top if (f.base if f.is_Pow else f).is_Add and not _is_root(f)]
        if len(beside) == 1 and "/" in over:
            over = self.flat.product([f for f in top if f is not beside[0]])
            return minus, rf"\frac{{{over}}}{{{under}}}{self.product(beside, closed=True)}"
        return minus, rf"\frac{{{over}}}{{{under}}}"

    def product(self, factors: list[sp.Expr], closed: bool = False) -> str:
        """Factors side by side. With `closed`, something more may safely follow the last."""
        ordered = sorted(((f, self._print(f)) for f in factors), key=lambda p: _factor_rank(*p))
        texts = [_unit(text) for _, text in ordered]
        if ordered and not closed:
            texts[-1] = _operand(ordered[-1][1]) if texts[1:] else ordered[-1][1]
        joined = texts[0] if texts else "1"
        for i in range(1, len(texts)):
            opaque = any(isinstance(f, Term | sp.Abs) for f, _ in ordered[i - 1 : i + 1])
            joined += _gap(texts[i - 1], texts[i], opaque) + texts[i]
        return joined

    def _print_Add(self, e: sp.Basic, order: str | None = None) -> str:
        return " ".join(self.parts(e))

    _print_Relational = _print_And = _print_Or = _print_Add

    def _print_Mul(self, e: sp.Expr) -> str:
        if e.is_commutative is False:
            return super()._print_Mul(e)
        minus, text = self.signed(e)
        return "-" * minus + text

    def _print_Rational(self, e: sp.Rational) -> str:
        return str(e.p) if e.q == 1 else self._print_Mul(e)

    def _print_Pow(self, e: sp.Pow) -> str:
        if e.exp.is_Rational and e.exp.p < 0 and e.is_commutative is not False:
            return self._print_Mul(e)
        base = self._print(e.base)
        if _is_root(e):
            return rf"\sqrt{{{base}}}"
        is_call = isinstance(e.base, Named | AppliedUndef | Divergence)
        is_name = is_call or (e.base.is_Atom and "(" not in base)
        bare = is_name and not isinstance(e.base, Term) and not re.search(r"[\^']", base)
        bare = bare or isinstance(e.base, sp.Abs)
        return f"{_unit(base) if bare else _bracketed(base)}^{_script(self.flat._print(e.exp))}"

    def _print_ExpBase(self, e: sp.exp, exp: None = None) -> str:
        exponent = self.flat._print(e.args[0])
        is_long = _width(exponent) > _LONGEST_EXPONENT or _TALL.search(exponent)
        if is_long or "e" in self.stems or e.args[0].has(sp.exp):
            return rf"\exp\left({exponent if self is self.flat else self._print(e.args[0])}\right)"
        return f"e^{_script(exponent)}"

    def _print_log(self, e: sp.log, exp: None = None) -> str:
        text = self._print(e.args[0])
        if len(e.args) == 2:
            return rf"\log_{{{self.flat._print(e.args[1])}}}{_bracketed(text)}"
        if _outline(text) == r"\frac■■":
            return rf"\ln{text}"
        bare = e.args[0].is_Atom and _LETTER.fullmatch(_outline(text))
        return rf"\ln {text}" if bare else rf"\ln{_bracketed(text)}"

    def _print_Symbol(self, e: sp.Symbol, style: str = "plain") -> str:
        return self.labels.get(e) or label_of(e)

    def _print_Abs(self, e: sp.Abs, exp: None = None) -> str:
        text = self._print(e.args[0])
        # Stretching bars would tower over a hat, and plain ones pair wrongly around other bars.
        is_plain = r"\widehat" in text and not _TALL.search(text) and not re.search(r"\||^-", text)
        return f"|{text}|" if is_plain else rf"\left|{text}\right|"

    def _print_Max(self, e: sp.Max | sp.Min, exp: None = None) -> str:
        # Sorted as text: sympy's sorting evaluates numbers.
        listed = ", ".join(sorted(map(self._print, e.args), key=lambda text: (_width(text), text)))
        braced = rf"\left\{{{listed}\right\}}" if _TALL.search(listed) else rf"\{{{listed}\}}"
        return (r"\max" if isinstance(e, sp.Max) else r"\min") + braced

    _print_Min = _print_Max

    def _print_Sum(self, e: sp.Sum) -> str:
        text = _operand(self._print(e.function))
        for limit in e.limits:
            index, low, high = map(self.flat._print, limit)
            text = rf"\sum_{{{index}={low}}}^{_script(high)} {text}"
        return text

    def _print_Divergence(self, e: sp.Function) -> str:
        return self.call(e)

    def _print_RowProduct(self, e: sp.Function) -> str:
        return rf"\prod_{{\text{{rows}}}} {_unit(self._print(e.args[0]))}"

    def _print_AtLeast(self, e: sp.Function, sign: str = r"\ge") -> str:
        rows, p, q = e.args
        coins = _bracketed(", ".join(map(self.flat._print, (rows, p))))
        heads = self.flat._print(sp.Mul(rows, q, evaluate=False))
        return rf"\mathbb{{P}}\{{\mathrm{{Bin}}{coins} {sign} {heads}\}}"

    def _print_AtMost(self, e: sp.Function) -> str:
        return self._print_AtLeast(e, r"\le")
