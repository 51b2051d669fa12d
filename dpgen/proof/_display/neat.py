"""The only algebra between a proof and its LaTeX: undoing two of sympy's automatic rewrites."""

from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from math import gcd

import sympy as sp

from dpgen.proof.kernel.inferences import identity
from dpgen.proof.kernel.scopes import Scope
from dpgen.proof.kernel.signs import Known
from dpgen.proof.kernel.work import OutOfWork, Refused, allowance

_REBUILDABLE = (sp.Add, sp.Mul, sp.Pow, sp.Function, sp.Max, sp.Min, sp.Rel, sp.And, sp.Or)
_LARGEST_DIVISOR = 100


def is_same(original: sp.Expr, neat: sp.Expr) -> bool:
    """The kernel must confirm that `neat` is defined and equal wherever `original` is defined."""
    with suppress(Refused, OutOfWork, ArithmeticError), allowance():
        scope = Scope(tuple((symbol, sp.Reals) for symbol in original.free_symbols), [])
        identity(Known(scope.region([])), scope.read(original), [[scope.read(neat)]], ())
        return True
    return False


@lru_cache(maxsize=4096, typed=True)
def neatened(e: sp.Basic) -> sp.Basic:
    """`e` as a person would write it, unevaluated, and with the same value."""
    if not isinstance(e, _REBUILDABLE):
        return e
    e = _rebuilt(e, tuple(map(neatened, e.args)))
    neat = _number_under_root(e) if e.is_Mul else _number_before_sum(e) if e.is_Add else e
    if neat is e:
        return e
    # The gate sees symbols in place of the parts that only moved, so its work stays small.
    factors = (f for term in sp.Add.make_args(e) for f in sp.Mul.make_args(term))
    parts = (f.base if _is_root(f) else f for f in factors)
    masks = {p: sp.Symbol(f"part {i}") for i, p in enumerate(parts) if not p.is_Rational}
    return neat if is_same(_masked(e, masks), _masked(neat, masks)) else e


def _rebuilt(e: sp.Basic, arguments: tuple[sp.Basic, ...]) -> sp.Basic:
    return e if arguments == e.args else e.func(*arguments, evaluate=False)


def _masked(e: sp.Expr, masks: dict[sp.Expr, sp.Symbol]) -> sp.Expr:
    return masks[e] if e in masks else _rebuilt(e, tuple(_masked(a, masks) for a in e.args))


def _is_root(e: sp.Expr) -> bool:
    return e.is_Pow and e.exp.is_Rational and (abs(e.exp.p), e.exp.q) == (1, 2)


def _number_under_root(e: sp.Mul) -> sp.Expr:
    """sqrt(2)*sqrt(x)/2 as sqrt(x/2), and sqrt(2)/(2*sqrt(x)) as 1/sqrt(2*x)."""
    coefficient, factors = e.as_coeff_mul()
    roots = sorted(filter(_is_root, factors), key=lambda root: (-root.exp.p, root.is_number))
    surd = next((r for r in roots if r.base.is_Integer and r.base.p > 1 and r.exp.p > 0), None)
    root = next((r for r in roots if not r.base.is_Rational), None)
    if surd is None or root is None:
        return e
    shares_a_factor = gcd(surd.base.p, coefficient.q) > 1 and coefficient.q <= _LARGEST_DIVISOR
    if root.exp.p < 0 and coefficient.q % surd.base.p:
        return e
    divisor = surd.base if root.exp.p < 0 else coefficient.q if shares_a_factor else 1
    radicand = sp.Mul((surd.base / divisor**2) ** root.exp.p, root.base, evaluate=False)
    rest = list(factors)
    rest.remove(surd)
    rest[rest.index(root)] = sp.Pow(radicand, root.exp, evaluate=False)
    outside = coefficient * divisor
    return sp.Mul(*[outside] * (outside != 1), *rest, evaluate=False)


def _number_before_sum(e: sp.Add) -> sp.Expr:
    """x + 6*t**2 + 6/n as x + 6*(t**2 + 1/n)."""
    simple = [t for t in e.args if t.is_Mul and len(t.args) == 2 and t.args[0].is_Integer]
    for first, second in combinations(simple, 2):
        (number, a), (other, b) = first.args, second.args
        bases = {x.base if x.is_Pow else x for x in (a, b)}
        if number == other and number > 1 and len(bases) == 2 and all(x.is_Symbol for x in bases):
            rest = list(e.args)
            rest.remove(first)
            rest.remove(second)
            together = sp.Mul(number, sp.Add(a, b, evaluate=False), evaluate=False)
            return sp.Add(*rest, together, evaluate=False)
    return e
