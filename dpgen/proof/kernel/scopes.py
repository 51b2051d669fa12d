"""Reading sympy's formulas and events. Only their shape is read: sympy is asked nothing."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import sympy as sp

from . import expressions as ex
from . import signs as sg
from . import statements as st
from .expressions import ONE, ZERO, Expr, absolute, exp, log, x_log_x
from .signs import Condition, Known, Lemma, Range, Region, Signs
from .work import insist, spend

# Something happens just when all the conditions of one list hold.
Ways = list[list[Condition]]
OPAQUE = "??"


class Goal(NamedTuple):
    """A lemma that a rule needs. `purpose` is a short code, and the things that it is about."""

    lemma: Lemma
    purpose: tuple[Any, ...]


def opaque(name: str, *args: Expr) -> Expr:
    """A variable for a function's value, of which nothing is known but that it is not negative."""
    return ex.variable(f"{OPAQUE}{name}{args}")


ROW_LOSS = opaque("loss")
# The signs of the right side less the left.
RELATIONS = {"<": sg.POSITIVE, "<=": sg.NON_NEGATIVE, "=": sg.NIL}
RELATIONS |= {">": sg.NEGATIVE, ">=": sg.NON_POSITIVE}
FUNCTIONS: dict[type, Callable[..., Expr]] = {
    sp.Add: ex.add,
    sp.Mul: ex.mul,
    sp.Pow: ex.power,
    sp.exp: exp,
    sp.log: log,
    sp.Abs: absolute,
    sp.sinh: lambda u: (exp(u) - exp(-u)) / 2,
    sp.cosh: lambda u: (exp(u) + exp(-u)) / 2,
    sp.tanh: lambda u: (exp(u * 2) - 1) / (exp(u * 2) + 1),
    sp.Max: lambda *us: reduce(lambda a, b: (a + b + absolute(a - b)) / 2, us),
    sp.Min: lambda *us: reduce(lambda a, b: (a + b - absolute(a - b)) / 2, us),
    st.AtLeast: lambda n, p, q: opaque("binomial", n, p, q),
    st.AtMost: lambda n, p, q: opaque("binomial", n, ONE - p, ONE - q),
    st.Divergence: lambda q, p: opaque("kl", q, p),
}


def ends(span: sp.Set) -> tuple[sp.Expr | None, sp.Expr | None, bool, bool]:
    """The two ends, with None for an infinite one, and whether each is closed."""
    if isinstance(span, sp.FiniteSet) and len(span.args) == 1:
        return span.args[0], span.args[0], True, True
    insist(isinstance(span, sp.Interval), "unknown", span)
    low = None if span.start is sp.S.NegativeInfinity else span.start
    high = None if span.end is sp.S.Infinity else span.end
    return low, high, not span.left_open, not span.right_open


class Scope:
    """Symbols with their ranges. To read a formula here adds the goals that make it defined."""

    def __init__(self, over: st.Ranges, goals: list[Goal], has_rows: bool = False) -> None:
        spend(50)
        self.goals, self.has_rows, self.ranges = goals, has_rows, list[Range]()
        self.meanings: dict[sp.Basic, Expr] = {}
        for symbol, span in over:
            self.declare(symbol, *self.span(span))

    def declare(self, symbol: sp.Symbol, *span: Any) -> Expr:
        x = ex.variable(symbol.name)
        is_taken = x in self.meanings.values() or x.name.startswith(OPAQUE)
        insist(symbol.is_Symbol and not is_taken, "twice", symbol)
        self.ranges.append(Range(x, *span))
        self.meanings[symbol] = x
        return x

    def region(self, about: Iterable[Expr], given: Sequence[Condition] = ()) -> Region:
        used = {x for e in (*about, *(e for e, _ in given)) for x in e.variables} - {ROW_LOSS}
        values = [Range(x, ZERO, None, True) for x in ex.ordered(used) if x.name.startswith(OPAQUE)]
        return Region((*values, *self.ranges), tuple(given))

    def need(self, e: Expr, signs: Signs, *purpose: Any, given: Sequence[Condition] = ()) -> None:
        """Zero has no sign at all only on a region that is empty."""
        self.goals.append(Goal(Lemma(self.region([e], given), e, signs), purpose))

    def read(self, written: Any, meanings: Any = None, vouched: bool = False) -> Expr:
        """A formula is `vouched` for if a fact already says that it is defined."""
        spend(4)
        meanings, kind = self.meanings if meanings is None else meanings, type(written)
        if written.is_Symbol and written in meanings:
            return meanings[written]
        if written.is_Rational:
            return ex.number(Fraction(int(written.p), int(written.q)))
        if written is sp.E or written is sp.pi:
            return ex.PI if written is sp.pi else exp(ONE)
        if kind is st.RowProduct and self.has_rows:
            row = Scope((), self.goals)
            row.ranges = [*self.ranges, Range(ROW_LOSS, ZERO, ONE, True, True)]
            factor = row.read(written.args[0], {**meanings, st.loss: ROW_LOSS}, vouched)
            row.need(ZERO if vouched else factor, sg.NON_NEGATIVE, "factor")
            return opaque("product", factor)
        is_known = kind in FUNCTIONS and not (kind is sp.log and written.args[1:])
        insist(is_known or issubclass(kind, st.Definition), "unknown", written, tuple(meanings))
        args = [self.read(argument, meanings, vouched) for argument in written.args]
        if not is_known:
            parameters = dict(zip(written.symbols, args, strict=True))
            return self.read(written.formula, parameters, vouched)
        if kind is st.Divergence:
            (q, p), signs = args, Known(self.region(args)).signs
            if -1 not in signs(q) | signs(ONE - q) and signs(p) | signs(ONE - p) == sg.POSITIVE:
                return x_log_x(q) + x_log_x(ONE - q) - q * log(p) - (ONE - q) * log(ONE - p)
        if kind in (sp.Pow, sp.log) and not vouched:
            # An exponent that only simplifies to a whole number may not do so in a later use.
            is_real = written.is_Pow and not written.exp.is_Integer
            region = self.region(args) if is_real and args[1].variables else Region(())
            zero_is_safe = is_real and Known(region).signs(args[1]) == sg.POSITIVE
            name = "x_log_x" if is_real else "power" if written.is_Pow else "log"
            if (needed := sg.domain(name, args, zero_is_safe)) != sg.ANY:
                self.need(args[0], needed, "defined", written)
        return FUNCTIONS[kind](*args)

    def span(self, span: sp.Set, *how: Any) -> tuple[Any, ...]:
        low, high, *closed = ends(span)
        return *(None if end is None else self.read(end, *how) for end in (low, high)), *closed

    def comparison(self, left: Any, relation: str, right: Any, *how: Any) -> Condition:
        return -self.read(left, *how) + self.read(right, *how), RELATIONS[relation]

    def ways(self, event: Any, happens: bool, *how: Any) -> Ways:
        if event is sp.true or event is sp.false:
            return [[]] if (event is sp.true) == happens else []
        if event == st.bad:
            return all_hold([(opaque("event"), sg.POSITIVE)], happens)
        if type(event) in (sp.Le, sp.Lt, sp.Ge, sp.Gt):
            return all_hold([self.comparison(event.lhs, event.rel_op, event.rhs, *how)], happens)
        insist(type(event) in (sp.And, sp.Or), "unknown", event)
        each = [self.ways(part, happens, *how) for part in event.args]
        return sum(each, []) if (type(event) is sp.Or) == happens else reduce(together, each, [[]])


def all_hold(conditions: list[Condition], happens: bool) -> Ways:
    """Each condition need be defined only where those before it hold."""
    failures = [[*conditions[:i], (e, sg.ANY - signs)] for i, (e, signs) in enumerate(conditions)]
    return [conditions] if happens else failures


def together(first: Ways, second: Ways) -> Ways:
    """The ways in which two things both happen, but for those that contradict themselves."""
    combined = []
    for one, other in itertools.product(first, second):
        spend(200 + 5 * len(one))
        signs: dict[Expr, Signs] = {}
        for e, allowed in one + other:
            signs[e] = signs.get(e, sg.ANY) & allowed
        combined += [[*signs.items()]] * all(signs.values())
    return combined
