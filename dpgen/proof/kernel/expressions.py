"""Real expressions, and their derivatives.

sympy simplifies an expression as it is built, and guesses signs from a few digits to do so. These
constructors use only laws that hold whatever the signs are: wherever the arguments and the
operation are defined, the result is defined and equal. Every expression is continuous wherever it
is defined.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias
from weakref import WeakValueDictionary

from .work import TooLarge, spend

MOST_NODES = 8000
MOST_BITS = 32768

Rational: TypeAlias = int | Fraction
Operand: TypeAlias = "Expr | Rational"


class Expr:
    """Equal expressions are one object. Their keys put terms and factors in a fixed order."""

    __slots__ = ("__weakref__", "args", "key", "kind", "name", "size", "value", "variables")
    # "number", "variable", "pi", or a key of BUILDERS.
    kind: str
    args: tuple["Expr", ...]
    key: str
    size: int
    variables: frozenset["Expr"]
    # Only a number has a value, and only a variable has a name.
    value: Rational
    name: str

    def __repr__(self) -> str:
        return self.key

    def __add__(self, other: Operand) -> "Expr":
        return add(self, wrap(other))

    def __sub__(self, other: Operand) -> "Expr":
        return add(self, -wrap(other))

    def __neg__(self) -> "Expr":
        return _scaled(self, -1)

    def __mul__(self, other: Operand) -> "Expr":
        return mul(self, wrap(other))

    def __truediv__(self, other: Operand) -> "Expr":
        return mul(self, power(wrap(other), MINUS_ONE))

    def __pow__(self, other: Operand) -> "Expr":
        return power(self, wrap(other))


_made: WeakValueDictionary[str, Expr] = WeakValueDictionary()


def _node(kind: str, *args: Expr, label: str = "") -> Expr:
    size = 1 + len(label) // 32 + sum([a.size for a in args])
    if size > MOST_NODES:
        raise TooLarge
    key = label or f"{kind}({','.join([a.key for a in args])})"
    spend(4 + len(args) + len(key) // 12)
    if (e := _made.get(key)) is None:
        e = _made[key] = Expr()
        e.kind, e.args, e.key, e.size = kind, args, key, size
        e.variables = frozenset().union(*[a.variables for a in args])
    return e


def bits(value: Rational) -> int:
    """The size of a number. Asking for it pays for arithmetic with it."""
    size = max(value.numerator.bit_length(), value.denominator.bit_length())
    if size > 64:
        spend(size // 32 + size * size // 100_000)
        if size > MOST_BITS:
            raise TooLarge
    return size


def number(value: Rational) -> Expr:
    bits(value)
    e = _node("number", label=f"#{value.numerator:x}/{value.denominator:x}")
    e.value = value.numerator if value.denominator == 1 else value
    return e


def variable(name: str) -> Expr:
    e = _node("variable", label=f"@{name!a}")
    e.name, e.variables = name, frozenset([e])
    return e


ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))
PI = _node("pi")


def wrap(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else number(value)


def whole(e: Expr) -> int | None:
    """The value of `e`, if it is a whole number."""
    return e.value.numerator if e.kind == "number" and e.value.denominator == 1 else None


def terms(e: Expr) -> tuple[Expr, ...]:
    return e.args if e.kind == "sum" else (e,)


def factors(e: Expr) -> tuple[Expr, ...]:
    return e.args if e.kind == "product" else (e,)


def ordered(expressions: Iterable[Expr]) -> list[Expr]:
    return sorted(expressions, key=lambda e: e.key)


def split_coefficient(e: Expr) -> tuple[Rational, tuple[Expr, ...]]:
    found = factors(e)
    return (found[0].value, found[1:]) if found[0].kind == "number" else (1, found)


def _product(coefficient: Rational, rest: Iterable[Expr]) -> Expr:
    found = list(rest) if coefficient == 1 else [number(coefficient), *rest]
    return _node("product", *found) if found[1:] else found[0] if found else ONE


def _scaled(e: Expr, k: Rational) -> Expr:
    """`e` times a number other than zero."""
    if e.kind == "sum":
        return _node("sum", *ordered([_scaled(term, k) for term in e.args]))
    coefficient, rest = split_coefficient(e)
    return _product(coefficient * k, rest)


def add(*summands: Expr) -> Expr:
    alike: dict[tuple[Expr, ...], tuple[Rational, Expr | None]] = {}
    for summand in summands:
        for term in terms(summand):
            coefficient, rest = split_coefficient(term)
            met = alike.get(rest)
            alike[rest] = (coefficient + met[0], None) if met else (coefficient, term)
    spend(3 + 2 * len(alike))
    kept = ordered([term or _product(c, rest) for rest, (c, term) in alike.items() if c])
    return _node("sum", *kept) if kept[1:] else kept[0] if kept else ZERO


def mul(*multiplicands: Expr) -> Expr:
    """Powers of one base are merged, and so are exponentials. A number is taken into a sum."""
    coefficient: Rational = 1
    alike: dict[Expr | None, list[Expr]] = {}
    for multiplicand in multiplicands:
        for f in factors(multiplicand):
            if f.kind == "number":
                bits(coefficient := coefficient * f.value)
            else:
                base = None if f.kind == "exp" else f.args[0] if f.kind == "power" else f
                alike.setdefault(base, []).append(f)
    spend(4 + 2 * len(alike))
    if not coefficient:
        return ZERO
    merged = [_merged(base, same) if same[1:] else same[0] for base, same in alike.items()]
    if any(same[1:] for same in alike.values()):
        return mul(number(coefficient), *merged)
    if coefficient != 1 and len(merged) == 1 and merged[0].kind == "sum":
        return _scaled(merged[0], coefficient)
    return _product(coefficient, ordered(merged))


def _merged(base: Expr | None, same: list[Expr]) -> Expr:
    if base is None:
        return exp(add(*[f.args[0] for f in same]))
    return power(base, add(*[f.args[1] if f.kind == "power" else ONE for f in same]))


def power(base: Expr, exponent: Expr) -> Expr:
    """Unless the exponent is a whole number, the base is not negative."""
    k = whole(exponent)
    if k == 0 or base is ONE:
        return ONE
    if k == 1:
        return base
    if base.kind == "number" and k is not None and bits(base.value) * abs(k) <= MOST_BITS:
        return number(Fraction(base.value) ** k)
    if base is ZERO:
        return ZERO
    if base.kind == "exp":
        return exp(base.args[0] * exponent)
    if base.kind == "power":
        inner, j = base.args
        hides_sign = k is None and (whole(j) or 1) % 2 == 0
        return power(absolute(inner) if hides_sign else inner, j * exponent)
    if base.kind == "product" and k is not None:
        return mul(*[power(f, exponent) for f in base.args])
    if base.kind == "abs" and k is not None and k % 2 == 0:
        return power(base.args[0], exponent)
    return _node("power", base, exponent)


def exp(e: Expr) -> Expr:
    """exp(y log b) becomes b**y."""
    powers, others = [], []
    for term in terms(e):
        logs = [f for f in factors(term) if f.kind == "log"]
        if len(logs) == 1:
            powers.append(power(logs[0].args[0], term / logs[0]))
        else:
            others.append(term)
    rest = add(*others) if powers else e
    exponential = ONE if rest is ZERO else _node("exp", rest)
    return mul(exponential, *powers) if powers else exponential


def log(e: Expr) -> Expr:
    return ZERO if e is ONE else e.args[0] if e.kind == "exp" else _node("log", e)


def x_log_x(e: Expr) -> Expr:
    """e log e, which is taken to be 0 at 0."""
    return ZERO if e is ZERO else e * log(e) if e.kind == "number" else _node("x_log_x", e)


def absolute(e: Expr) -> Expr:
    if e.kind == "number":
        return e if e.value >= 0 else -e
    simpler = min(e, -e, key=lambda form: (form.size, form.key))
    return e if e.kind in ("exp", "abs") else _node("abs", simpler)


BUILDERS: dict[str, Callable[..., Expr]] = {"sum": add, "product": mul, "power": power}
BUILDERS |= {"exp": exp, "log": log, "x_log_x": x_log_x, "abs": absolute}


def parts(e: Expr) -> list[Expr]:
    """Every part of `e`, innermost first."""
    spend(1 + e.size // 4)
    return [*dict.fromkeys(part for argument in e.args for part in parts(argument)), e]


def put(e: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """`e` with some of its parts replaced, all at once."""
    if e in values:
        return values[e]
    spend(1)
    args = tuple([put(argument, values) for argument in e.args])
    return e if args == e.args else BUILDERS[e.kind](*args)


def derivative(e: Expr, x: Expr) -> Expr:
    """Right wherever no absolute value turns, and nothing under a root or in x_log_x is zero."""
    if x not in e.variables:
        return ZERO
    if e is x:
        return ONE
    slopes = [derivative(argument, x) for argument in e.args]
    if e.kind == "sum":
        return add(*slopes)
    if e.kind == "product":
        return add(*[mul(*e.args[:i], slope, *e.args[i + 1 :]) for i, slope in enumerate(slopes)])
    u = e.args[0]
    if e.kind == "power":
        by_exponent = ZERO if slopes[1] is ZERO else mul(e, log(u), slopes[1])
        return mul(e.args[1], u ** (e.args[1] - 1), slopes[0]) + by_exponent
    if e.kind == "x_log_x":
        return (log(u) + 1) * slopes[0]
    if e.kind == "exp":
        return e * slopes[0]
    return (ONE if e.kind == "log" else e) * slopes[0] / u
