"""A normal form, which shows that two expressions are equal by multiplying out their difference.

Exponentials, logarithms, roots and absolute values are atoms, like the variables. Their laws are
applied to the sizes of factors, for which they always hold. Nothing here factors a polynomial: the
witness lists any factors that are needed, and they are multiplied out before they are believed.

Take log(x**2 - 1) - log(x - 1) - log(x + 1), for x > 1. The witness lists x - 1 and x + 1 as the
factors of x**2 - 1, so that has the form of their product. The logarithm of a product is the sum of
the logarithms of its factors' sizes, and each size is the factor itself, as its sign is evident.
That leaves a polynomial in the atoms log(x - 1) and log(x + 1), whose terms cancel.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from . import expressions as ex
from .expressions import Expr, Rational, bits, number
from .signs import NEGATIVE, POSITIVE, Known, times
from .work import TooLarge, insist, spend

Powers = dict[Expr, Rational]
Monomial = tuple[tuple[Expr, Rational], ...]
Polynomial = dict[Monomial, Rational]

_MOST_TERMS = 600
_MOST_DENOMINATORS = 24
LARGEST_DEGREE = 64
_SMALL_PRIMES = [p for p in range(2, 200) if all(p % q for q in range(2, p))]


class Product(NamedTuple):
    """`constant` times each base to its power. A base is an atom, or a polynomial in atoms.

    A base with a fractional power is not negative, and one with a negative power is not zero.
    """

    constant: Rational
    powers: Powers


def product(factors: Iterable[Product]) -> Product:
    constant: Rational = 1
    powers: Powers = {}
    for factor in factors:
        spend(3 + 2 * len(factor.powers))
        bits(constant := constant * factor.constant)
        for base, k in factor.powers.items():
            powers[base] = powers.get(base, 0) + k
    for base, k in powers.items():
        if base.kind == "number" and not 0 <= k < 1:
            constant *= _power(base.value, math.floor(k))
            powers[base] = k % 1
    return Product(constant, {base: k for base, k in powers.items() if k and constant})


def _power(constant: Rational, k: int) -> Rational:
    if abs(constant) != 1 and bits(constant) * abs(k) > ex.MOST_BITS:
        raise TooLarge
    return number(Fraction(constant) ** k).value


def _add_to(total: Polynomial, more: Polynomial) -> None:
    for monomial, c in more.items():
        spend(3 + len(monomial))
        bits(c := total.pop(monomial, 0) + c)
        if c:
            total[monomial] = c
    if len(total) > _MOST_TERMS:
        raise TooLarge


class NormalForm:
    """Normal forms of expressions that are defined. `factors` is the witness's list."""

    def __init__(self, known: Known, factors: Mapping[Expr, Sequence[Expr]]) -> None:
        self.known, self.factors = known, factors
        self.found: dict[Expr, Product] = {}
        self.polynomials: dict[Expr, Polynomial] = {}

    def of(self, e: Expr) -> Product:
        if e not in self.found:
            try:
                self.found[e] = self._of(e)
            except TooLarge:
                self.found[e] = Product(1, {e: 1})
        return self.found[e]

    def _of(self, e: Expr) -> Product:
        if e.kind == "number":
            return Product(e.value, {})
        if e.kind in ("sum", "product"):
            return (self.sum if e.kind == "sum" else product)([self.of(a) for a in e.args])
        u = e.args[0] if e.args else e
        if e.kind == "power" and (k := ex.whole(e.args[1])) is not None:
            constant, powers = self.of(u)
            return product([Product(_power(constant, k), {b: j * k for b, j in powers.items()})])
        if e.kind == "power" and e.args[1].kind == "number":
            return self._size_to(e.args[1].value, u, is_signed=True)
        if e.kind == "power" and self.known.signs(u) == POSITIVE:
            return self._exponential(ex.add(*[y * ex.log(u) for y in ex.terms(e.args[1])]))
        if e.kind == "x_log_x" and self.known.signs(u) == POSITIVE:
            return self.of(u * ex.log(u))
        if e.kind == "log":
            return self.sum([self._logarithm(*size) for size in self._sizes(u, True).items()])
        if e.kind == "abs":
            return self._size_to(1, u, is_signed=False)
        return self._exponential(u) if e.kind == "exp" else Product(1, {e: 1})

    def sum(self, terms: Sequence[Product]) -> Product:
        """Take out the lowest power of each base, and multiply out the rest."""
        terms = [term for term in terms if term.constant]
        if len(terms) < 2:
            return terms[0] if terms else Product(0, {})
        common = _lowest([term.powers for term in terms])
        if sum(k < 0 for k in common.values()) > _MOST_DENOMINATORS:
            raise TooLarge
        total: Polynomial = {}
        for constant, powers in terms:
            _add_to(total, self.expanded(constant, _without(common, powers)))
        return product([Product(1, common), self._as_product(total)])

    def expanded(self, constant: Rational, powers: Powers) -> Polynomial:
        """A product with no negative power, multiplied out."""
        spend(4 + 3 * len(powers))
        monomial, sums = [], []
        for base in ex.ordered(powers):
            # The square of |u| is that of u.
            inside, period = (base.args[0], 2) if base.kind == "abs" else (base, 1)
            count, left = 0, powers[base]
            if period == 2 or base in self.polynomials or base.kind == "number":
                count, left = divmod(left, period)
            if count > LARGEST_DEGREE:
                raise TooLarge
            sums += [self._polynomial(inside)] * (count * period) if count else []
            monomial += [(base, left)] if left else []
        return reduce(self._times, sums, {tuple(monomial): constant} if constant else {})

    def _polynomial(self, base: Expr) -> Polynomial:
        if base.kind == "number":
            return {(): base.value}
        return self.polynomials.get(base) or {((base, 1),): 1}

    def _times(self, first: Polynomial, second: Polynomial) -> Polynomial:
        total: Polynomial = {}
        for monomial, c in first.items():
            for other, d in second.items():
                powers = dict(monomial)
                for base, k in other:
                    powers[base] = powers.get(base, 0) + k
                _add_to(total, self.expanded(c * d, powers))
        return total

    def _as_product(self, total: Polynomial) -> Product:
        """A number, powers of atoms, and the factors of what remains."""
        if not total:
            return Product(0, {})
        common = _lowest([dict(monomial) for monomial in total])
        content = common_unit(total.values()) * (1 if total[_leading(total)] > 0 else -1)
        rest: Polynomial = {}
        for monomial, c in total.items():
            _add_to(rest, self.expanded(int(c / content), _without(common, dict(monomial))))
        return product([Product(number(content).value, common), self.factored(self._named(rest))])

    def _named(self, polynomial: Polynomial) -> Expr:
        terms = [ex.mul(number(c), *[b**k for b, k in m]) for m, c in polynomial.items()]
        base = ex.add(*terms)
        if base.kind in ("sum", "product"):
            self.polynomials.setdefault(base, polynomial)
        return base

    def factored(self, base: Expr) -> Product:
        whole = Product(base.value, {}) if base.kind == "number" else Product(1, {base: 1})
        if base not in self.factors:
            return whole
        self.known.take_as_defined(base)
        for factor in self.factors[base]:
            self.known.require_defined(factor)
        found = product([self.of(factor) for factor in self.factors[base]])
        insist(not self.sum([whole, Product(-found.constant, found.powers)]).constant, "factors")
        return found

    def _sizes(self, u: Expr, is_signed: bool) -> Powers:
        """Powers of things that are not negative, whose product is |u|. If signed, u >= 0."""
        constant, powers = self.of(u)
        signs = {base: self.known.signs(base) for base in powers}
        unsure = [base for base in powers if signs[base] not in (POSITIVE, NEGATIVE)]
        if is_signed and len(unsure) == 1 and powers[unsure[0]] % 2 == 1:
            # The other factors are not zero, so this one must make up the sign of u.
            odd = [signs[b] for b in powers if b not in unsure and powers[b] % 2 == 1]
            signs[unsure[0]] = reduce(times, odd, POSITIVE if constant > 0 else NEGATIVE)
        sizes = _primes(max(constant, -constant))
        for base, k in powers.items():
            if -1 in signs[base] and k.denominator == 1:
                opposite = self._named(self.expanded(-1, {base: 1}))
                base = ex.absolute(base) if 1 in signs[base] else opposite
            sizes[base] = sizes.get(base, 0) + k
        return sizes

    def _size_to(self, k: Rational, u: Expr, is_signed: bool) -> Product:
        if not self.of(u).constant:
            return Product(0, {})
        return product([Product(1, {base: j * k for base, j in self._sizes(u, is_signed).items()})])

    def _logarithm(self, size: Expr, k: Rational) -> Product:
        if size.kind == "power":
            base, y = size.args
            return self.of(y * k * ex.log(base if ex.whole(y) is None else ex.absolute(base)))
        return self.of(size.args[0] * k) if size.kind == "exp" else Product(k, {ex.log(size): 1})

    def _exponential(self, exponent: Expr) -> Product:
        """One atom for each term of the exponent, with the term's coefficient as its power."""
        constant, powers = self.of(exponent)
        below = {base: -k for base, k in powers.items() if k < 0}
        if exponent.kind == "sum" and any(base.kind == "sum" for base in below):
            return product([self._exponential(term) for term in exponent.args])
        above = self.expanded(constant, {base: k for base, k in powers.items() if k > 0})
        divisor, found = self.expanded(1, below), []
        lead = _leading(divisor)
        # By long division, so that p/(p - 1) and 1 + 1/(p - 1) give the same atoms.
        while above:
            monomial = _leading(above)
            c, quotient = Fraction(above[monomial]), _without(dict(lead), dict(monomial))
            if min(quotient.values(), default=0) >= 0:
                c /= divisor[lead]
                _add_to(above, self._times(self.expanded(-c, quotient), divisor))
            else:
                quotient = _without(below, dict(monomial))
                del above[monomial]
            k, rest = ex.split_coefficient(ex.mul(*[base**j for base, j in quotient.items()]))
            found.append(Product(1, {ex.exp(ex.mul(*rest)): number(c * k).value}))
        return product(found)


def _leading(polynomial: Polynomial) -> Monomial:
    spend(len(polynomial))
    return max(polynomial, key=lambda monomial: [(base.key, k) for base, k in monomial[::-1]])


def _lowest(rows: list[Powers]) -> Powers:
    bases = dict.fromkeys(base for row in rows for base in row)
    spend(len(bases) * len(rows))
    return {base: k for base in bases if (k := min([row.get(base, 0) for row in rows]))}


def _without(common: Powers, powers: Powers) -> Powers:
    return powers | {base: powers.get(base, 0) - k for base, k in common.items()}


def common_unit(numbers: Iterable[Rational]) -> Fraction:
    """The largest rational of which all `numbers` are whole multiples."""
    top, bottom = zip(*[r.as_integer_ratio() for r in numbers], strict=True)
    return Fraction(math.gcd(*top), math.lcm(*bottom))


def _primes(size: Rational) -> Powers:
    """Powers whose product is `size`. What the small primes leave is kept whole, or as a square."""
    if not size:
        raise ZeroDivisionError
    found: Powers = {}
    for rest, side in (size.numerator, 1), (size.denominator, -1):
        for prime in _SMALL_PRIMES if rest > 1 else ():
            while rest % prime == 0:
                spend(1 + rest.bit_length() // 512)
                rest, found[number(prime)] = rest // prime, found.get(number(prime), 0) + side
        if rest > 1:
            root = math.isqrt(rest)
            found |= {number(root): 2 * side} if root * root == rest else {number(rest): side}
    return found
