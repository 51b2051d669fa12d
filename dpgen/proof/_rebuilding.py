"""Putting values into sympy expressions and tidying them, without trusting sympy's guesses."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache

import sympy as sp
from sympy.logic.boolalg import Boolean, BooleanAtom

from dpgen.proof.kernel.enclosure import Box, signs_within
from dpgen.proof.kernel.expressions import MOST_BITS, ONE, Expr
from dpgen.proof.kernel.scopes import FUNCTIONS, OPAQUE, Scope
from dpgen.proof.kernel.statements import Definition, bad
from dpgen.proof.kernel.work import OutOfWork, Refused, allowance, spend

Values = Mapping[sp.Symbol, sp.Expr]

INEQUALITIES = (sp.Le, sp.Lt, sp.Ge, sp.Gt)
_COST_OF_A_PART = 10
_IN_SYMPY = {"sum": sp.Add, "product": sp.Mul, "power": sp.Pow}
_IN_SYMPY |= {"exp": sp.exp, "log": sp.log, "abs": sp.Abs}
# What sympy makes of an expression that it does not know to be real and finite.
_NOT_REAL = sp.zoo, sp.nan, sp.I, sp.re, sp.im, sp.arg, sp.conjugate


def replaced(e: sp.Expr, values: Values) -> sp.Expr:
    """`e` with `values` put in. Nothing is cancelled."""
    return values[e] if e in values else _as_written(e, [replaced(a, values) for a in e.args])


def unfolded(e: sp.Expr) -> sp.Expr:
    """`e` with its named formulas written out. Nothing is cancelled."""
    arguments = [unfolded(argument) for argument in e.args]
    if not isinstance(e, Definition):
        return _as_written(e, arguments)
    written_out = replaced(unfolded(e.formula), dict(zip(e.symbols, arguments, strict=True)))
    # Shared parts cost nothing to make, but everything that reads them pays for each copy.
    for _ in sp.preorder_traversal(written_out):
        spend(_COST_OF_A_PART)
    return written_out


def instance(e: sp.Expr, values: Values) -> sp.Expr:
    """`e` with `values` put in, and tidied."""
    plain = replaced(e, values)
    return e if plain is e else neat(plain)


def with_sides(event: Boolean, change: Callable[[sp.Expr], sp.Expr]) -> Boolean:
    if isinstance(event, INEQUALITIES):
        return event.func(change(event.lhs), change(event.rhs), evaluate=False)
    if not isinstance(event, sp.And | sp.Or | BooleanAtom) and event != bad:
        raise TypeError(f"event must be an inequality, or an And or Or of them, got {event!r}")
    return event.func(*(with_sides(part, change) for part in event.args)) if event.args else event


def to_sympy(e: Expr, symbols: Mapping[str, sp.Symbol]) -> sp.Expr:
    """One of the kernel's expressions, with these symbols for its variables."""
    if e.kind == "number":
        return sp.Rational(*e.value.as_integer_ratio())
    if e.kind == "variable" and e.name.startswith(OPAQUE) and e.name not in symbols:
        return _opaque(e.name)
    if not e.args:
        return sp.pi if e.kind == "pi" else symbols.get(e.name) or sp.Symbol(e.name)
    arguments = [to_sympy(argument, symbols) for argument in e.args]
    if e.kind == "exp" and e.args[0] is ONE:
        return sp.E
    if e.kind == "x_log_x":
        return sp.Mul(*arguments, sp.log(*arguments, evaluate=False), evaluate=False)
    return _IN_SYMPY[e.kind](*arguments, evaluate=False)


@lru_cache(maxsize=256)
def _opaque(name: str) -> sp.Symbol:
    """Only its kind is shown. The printers number two that look alike."""
    return sp.Dummy(name.removeprefix(OPAQUE).partition("(")[0])


def interval(low: sp.Expr | None, high: sp.Expr | None, *closed: bool) -> sp.Set:
    """sympy would compare the ends numerically. The kernel does that, and rigorously."""
    if low == high and all(closed):
        return sp.FiniteSet(low, evaluate=False)
    ends = -sp.oo if low is None else low, sp.oo if high is None else high
    return sp.Basic.__new__(sp.Interval, *ends, *(sp.S(not each) for each in closed))


def related(left: sp.Basic, relation: str, right: sp.Basic) -> sp.Rel:
    """The relation as it is written. sympy is not asked whether it holds."""
    return sp.Rel(left, right, "==" if relation == "=" else relation, evaluate=False)


def evaluated(e: sp.Expr, neatly: bool = False) -> sp.Expr:
    """`e` after sympy's automatic simplifications, but for those that could be wrong or endless.

    With `neatly`, exponents are tidied too, as if every symbol were real.
    """
    result, is_safe = _evaluated(e)
    return result.replace(_is_exponential, _neat_exponential) if neatly and is_safe else result


def neat(e: sp.Expr) -> sp.Expr:
    return evaluated(e, neatly=True)


def tidied(e: sp.Expr) -> sp.Expr:
    """`e` made neat, with its names written out."""
    return neat(unfolded(e))


def _is_exponential(e: sp.Basic) -> bool:
    return isinstance(e.base if e.is_Pow else e, sp.exp) and sp.count_ops(e) < 30


def _neat_exponential(e: sp.Expr) -> sp.Expr:
    exponent = e.base.exp * e.exp if e.is_Pow else e.exp
    return evaluated(
        sp.exp(min(exponent, sp.expand_mul(exponent), key=sp.count_ops), evaluate=False)
    )


def _evaluated(e: sp.Expr) -> tuple[sp.Expr, bool]:
    """The flag is False once a part is held back: sympy would evaluate it with its parent."""
    if not e.args:
        return e, True
    arguments, flags = zip(*map(_evaluated, e.args), strict=True)
    is_safe = all(flags) and _is_safe_to_evaluate(e, arguments)
    # sympy would expand such an absolute value in search of its real part.
    expands = isinstance(e, sp.Abs) and e.free_symbols and arguments[0].has(sp.exp, sp.Pow)
    if is_safe and not expands and not isinstance(e, Definition):
        result = e.func(*arguments)
        is_safe = not result.has(*_NOT_REAL) or e.has(*_NOT_REAL)
        if is_safe:
            return result, True
    return _as_written(e, list(arguments)), is_safe


def _is_safe_to_evaluate(e: sp.Expr, arguments: tuple[sp.Expr, ...]) -> bool:
    if e.is_Pow and (k := arguments[1]).is_Rational:
        if _bits(arguments[0]) * max(abs(k.p), k.q) > MOST_BITS:
            return False
        if k.is_Integer:
            return True
    if isinstance(e, sp.exp):
        multiples = [term.as_coeff_Mul() for term in sp.Add.make_args(arguments[0])]
        if any(rest.has(sp.log) and abs(k) > MOST_BITS for k, rest in multiples):
            return False
    if e.is_Add or e.is_Mul or isinstance(e, Definition):
        return True
    constants = [c for argument in arguments for c in _irrational_constants(argument)]
    compares = constants and isinstance(e, sp.Max | sp.Min)
    return not compares and all(map(_sympy_is_right_about, constants))


def _as_written(e: sp.Expr, arguments: list[sp.Expr]) -> sp.Expr:
    spend(_COST_OF_A_PART)
    if all(map(operator.is_, arguments, e.args)):
        return e
    if type(e) in FUNCTIONS or isinstance(e, Definition):
        return e.func(*arguments, evaluate=False)
    return e.func(*arguments)


def _bits(base: sp.Expr) -> int:
    """The size of the number that sympy would raise to a power."""
    numbers = [n for f in sp.Mul.make_args(base) for n in f.as_base_exp()[:1] if n.is_Rational]
    return sum((abs(n.p) * n.q).bit_length() - 1 for n in numbers)


def _irrational_constants(e: sp.Expr) -> list[sp.Expr]:
    return [part for part in sp.postorder_traversal(e) if part.args and part.is_number]


@lru_cache(maxsize=256)
def _sympy_is_right_about(constant: sp.Expr) -> bool:
    with suppress(OutOfWork, Refused, ArithmeticError), allowance():
        low, high = enclosure = Box({}).enclose(Scope((), []).read(constant))
        # sympy would never finish evaluating a number whose enclosure overflows.
        if low.is_finite() and high.is_finite() and 0 not in signs_within(enclosure):
            return (constant.is_positive, constant.is_negative) == (low > 0, high < 0)
    return False
