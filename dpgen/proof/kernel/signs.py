"""Regions, and the signs that are evident on one.

All that the kernel knows of an expression is a set that holds every sign it takes on a region, at
the points where it is defined. So `ANY` is always a safe answer.
"""

import copy
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, Self

from .enclosure import EVERYTHING, Box, Signs
from .expressions import Expr, parts, put, whole
from .work import insist, spend

NEGATIVE, NIL, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NON_NEGATIVE, NON_POSITIVE, NON_ZERO = NIL | POSITIVE, NIL | NEGATIVE, NEGATIVE | POSITIVE
ANY = NON_ZERO | NIL

# An expression, which is defined and has one of these signs.
Condition = tuple[Expr, Signs]


class Range(NamedTuple):
    """An end that is None is infinite."""

    variable: Expr
    low: Expr | None
    high: Expr | None
    low_closed: bool = False
    high_closed: bool = False

    def conditions(self) -> list[Condition]:
        x, low, high, low_closed, high_closed = self
        above = [(x - low, NON_NEGATIVE if low_closed else POSITIVE)] if low else []
        return above + ([(high - x, NON_NEGATIVE if high_closed else POSITIVE)] if high else [])

    def uses(self) -> frozenset[Expr]:
        return frozenset().union(*[end.variables for end in (self.low, self.high) if end])


class Region(NamedTuple):
    """The points that lie in all the ranges, and meet the conditions that are given.

    A variable with no range may be any real. A point at which an end is undefined is outside.
    """

    ranges: tuple[Range, ...]
    given: tuple[Condition, ...] = ()

    def conditions(self) -> list[Condition]:
        return [*(c for span in self.ranges for c in span.conditions()), *self.given]


class Lemma(NamedTuple):
    """At each point of `region` where `e` is defined, it has one of `signs`."""

    region: Region
    e: Expr
    signs: Signs


def times(first: Signs, second: Signs) -> Signs:
    return frozenset([a * b for a in first for b in second])


def plus(first: Signs, second: Signs) -> Signs:
    return ANY if first | second >= NON_ZERO else frozenset([a or b for a in first for b in second])


def raised(base: Signs, k: int) -> Signs:
    return frozenset([sign if k % 2 else abs(sign) for sign in base if sign or k > 0])


def domain(kind: str, args: Sequence[Expr], zero_is_safe: bool) -> Signs:
    """The signs that a function allows its first argument. 0**y is defined only if y > 0."""
    if kind == "power" and (k := whole(args[1])) is not None:
        return ANY if k > 0 else NON_ZERO
    if kind in ("power", "x_log_x"):
        return NON_NEGATIVE if zero_is_safe else POSITIVE
    return POSITIVE if kind == "log" else ANY


def smooth_domain(e: Expr) -> Signs:
    """The signs of its first argument at which `e` is defined and has a derivative."""
    return NON_ZERO if e.kind == "abs" else domain(e.kind, e.args, zero_is_safe=False)


class Known:
    """What holds throughout a region. `take_as_defined(e)` narrows it to where `e` is defined."""

    def __init__(self, region: Region) -> None:
        spend(300)
        self.table: dict[Expr, Signs] = {}
        self.defined: set[Expr] = set()
        self.lemmas: Sequence[Lemma] = ()
        self._read: dict[Expr, Signs] = {}
        self.region, self.box = region, Box({})
        self.ranges = {span.variable: span for span in region.ranges}
        insist(len(self.ranges) == len(region.ranges), "twice")
        for x, low, high, *_ in region.ranges:
            insist(x.kind == "variable", "variable")
            least = self.box.enclose(low)[0] if low else EVERYTHING[0]
            self.box.enclosures[x] = least, self.box.enclose(high)[1] if high else EVERYTHING[1]
        self.conditions = region.conditions()
        self._suppose(self.conditions)

    def _suppose(self, conditions: Iterable[Condition]) -> None:
        for e, signs in conditions:
            self.take_as_defined(e)
            self.defined.add(-e)
            self.learn(e, signs)

    def learn(self, e: Expr, signs: Signs) -> None:
        for form, its_signs in (e, signs), (-e, times(signs, NEGATIVE)):
            self.table[form] = self.table.get(form, ANY) & its_signs
        self._read = {}

    def take_as_defined(self, e: Expr) -> None:
        if e not in self.defined:
            self.defined.add(e)
            for argument in e.args:
                self.take_as_defined(argument)
            divides = any(y.kind == "number" and y.value < 0 for y in e.args[1:])
            if (needed := domain(e.kind, e.args, zero_is_safe=not divides)) != ANY:
                self.learn(e.args[0], needed)

    def supposing(self, conditions: Iterable[Condition], lemmas: Sequence[Lemma]) -> Self:
        """A copy that also knows the conditions, and each lemma whose region it then lies in."""
        spend(10 + len(self.table) // 8 + len(self.defined) // 8)
        more = copy.copy(self)
        more.table, more.defined, more._read = dict(self.table), set(self.defined), {}
        more.lemmas = lemmas
        more._suppose(conditions)
        for region, e, signs in lemmas:
            spend(2 + len(region.ranges) + len(region.given))
            others = [span for span in region.ranges if span != self.ranges.get(span.variable)]
            needed = Region(tuple(others), region.given).conditions()
            if all(c in more.defined and more.signs(c) <= wanted for c, wanted in needed):
                more.learn(e, signs)
        return more

    def elsewhere(self, ranges: Sequence[Range]) -> Self:
        """What the same lemmas tell of another region."""
        return type(self)(Region(tuple(ranges))).supposing((), self.lemmas)

    def signs(self, e: Expr) -> Signs:
        """By the rules of signs, from what was learnt, and from one enclosure of each sum."""
        found = self._read.get(e)
        if found is None:
            spend(3 + len(e.args))
            found = self.table.get(e, ANY)
            if len(found) > 1:
                found &= self.signs_of_sum(e) if e.kind == "sum" else self._by_structure(e)
            self._read[e] = found
        return found

    def signs_of_sum(self, e: Expr) -> Signs:
        found = reduce(plus, map(self.signs, e.args))
        return found & self.box.signs(e) if len(found) > 1 else found

    def _by_structure(self, e: Expr) -> Signs:
        if e in self.ranges:
            ends = [end for end in self.ranges[e][1:3] if end]
            by_ends = [plus(self.table[e - end], self.signs(end)) for end in ends]
            return ANY.intersection(*by_ends)
        if not e.args:
            return self.box.signs(e)
        if e.kind == "product":
            return reduce(times, map(self.signs, e.args))
        u = e.args[0]
        if e.kind == "power":
            k = whole(e.args[1])
            return self.signs(u) - NEGATIVE if k is None else raised(self.signs(u), k)
        if e.kind == "log":
            return self.signs(u - 1)
        if e.kind == "x_log_x":
            return times(self.signs(u) - NEGATIVE, self.signs(u - 1))
        return POSITIVE if e.kind == "exp" else raised(self.signs(u), 2)

    def require(self, e: Expr, wanted: Signs) -> None:
        insist(wanted == ANY or self.signs(e) <= wanted, "sign", e, wanted)

    def require_defined(self, e: Expr, values: Mapping[Expr, Expr] | None = None) -> None:
        """`e` is defined, with `values`, which are defined, in place of its variables."""
        for part in parts(e):
            moves = values and not part.variables.isdisjoint(values)
            if (moves or part not in self.defined) and domain(part.kind, part.args, False) != ANY:
                u, *exponent = [put(argument, values or {}) for argument in part.args]
                zero_is_safe = all(self.signs(y) == POSITIVE for y in exponent)
                self.require(u, domain(part.kind, part.args, zero_is_safe))
