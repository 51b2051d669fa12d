"""Interval arithmetic: two decimals that are certain to enclose an expression's values.

An enclosure covers the values at those points of a box where the expression is defined, and either
of its ends may be infinite.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal, InvalidOperation
from functools import reduce

from .expressions import HALF, Expr, bits, whole
from .work import spend

Enclosure = tuple[Decimal, Decimal]
# A set of signs, each of which is -1, 0 or 1.
Signs = frozenset[int]

_ZERO, _ONE, _INFINITY = Decimal(0), Decimal(1), Decimal("Infinity")
EVERYTHING = _INFINITY.copy_negate(), _INFINITY
_PI = "3.14159265358979323846264338327950288419716939937510582097494459"
# x log x falls until 1/e, which lies between these two, and there it is -1/e.
_BEFORE_TURN, _AFTER_TURN = Decimal("0.367879441"), Decimal("0.367879442")
DIGITS = 24


class Box:
    """Enclosures of the variables, and of every expression in them that has been asked for."""

    def __init__(self, sides: dict[Expr, Enclosure], digits: int = DIGITS) -> None:
        self.cost_of_log = 40 + digits * digits // 12
        spend(10)
        self.enclosures = dict(sides)
        self.down, self.up = (
            Context(digits, rounding, -999_999, 999_999, traps=[InvalidOperation])
            for rounding in (ROUND_FLOOR, ROUND_CEILING)
        )

    def enclose(self, e: Expr) -> Enclosure:
        found = self.enclosures.get(e)
        if found is None:
            spend(3 + 2 * len(e.args))
            found = self.enclosures[e] = self._enclose(e)
        return found

    def signs(self, e: Expr) -> Signs:
        return signs_within(self.enclose(e))

    def _enclose(self, e: Expr) -> Enclosure:
        if e.kind == "number":
            bits(e.value)
            ratio = e.value.as_integer_ratio()
            return self.down.divide(*ratio), self.up.divide(*ratio)
        if not e.args:
            return (Decimal(_PI), Decimal(_PI + "9")) if e.kind == "pi" else EVERYTHING
        first, *others = found = [self.enclose(argument) for argument in e.args]
        if e.kind in ("sum", "product"):
            return reduce(self.plus if e.kind == "sum" else self.times, found)
        if e.kind == "power":
            if (k := whole(e.args[1])) is not None:
                return self._whole_power(first, k)
            if e.args[1] is HALF:
                return self._root(first)
            return self._exp(self.times(others[0], self._log(first)))
        functions = {"exp": self._exp, "log": self._log, "x_log_x": self._x_log_x, "abs": _size}
        return functions[e.kind](first)

    def plus(self, a: Enclosure, b: Enclosure) -> Enclosure:
        return self.down.add(a[0], b[0]), self.up.add(a[1], b[1])

    def times(self, a: Enclosure, b: Enclosure) -> Enclosure:
        if a[0] > 0 and b[0] > 0:
            return self.down.multiply(a[0], b[0]), self.up.multiply(a[1], b[1])
        # An infinite end is never reached, so zero times it is zero.
        corners = [(x, y) if x and y else (_ZERO, _ZERO) for x in a for y in b]
        lows = [self.down.multiply(x, y) for x, y in corners]
        return min(lows), max([self.up.multiply(x, y) for x, y in corners])

    def _whole_power(self, base: Enclosure, k: int) -> Enclosure:
        spend(k.bit_length() * (4 + self.down.prec // 6))
        low, high = result = base = _size(base) if k % 2 == 0 else base
        if k < 0:
            if low < 0 < high:
                return EVERYTHING
            result = base = (
                self.down.divide(1, high) if high else EVERYTHING[0],
                self.up.divide(1, low) if low else _INFINITY,
            )
        for bit in f"{abs(k):b}"[1:]:
            result = self.times(_size(result), _size(result))
            if bit == "1":
                result = self.times(result, base)
        return result

    # The decimal module rounds sqrt, exp and ln to the nearest, so one step outwards is safe.
    def _root(self, a: Enclosure) -> Enclosure:
        spend(self.cost_of_log // 4)
        low, high = self.down.sqrt(max(a[0], _ZERO)), self.up.sqrt(max(a[1], _ZERO))
        return max(self.down.next_minus(low), _ZERO), self.up.next_plus(high)

    def _exp(self, a: Enclosure) -> Enclosure:
        spend(self.cost_of_log // 2)
        low = self.down.next_minus(self.down.exp(a[0])) if a[0] else _ONE
        return max(low, _ZERO), self.up.next_plus(self.up.exp(a[1])) if a[1] else _ONE

    def _log(self, a: Enclosure) -> Enclosure:
        spend(self.cost_of_log)
        low = _ZERO if a[0] == 1 else self.down.next_minus(self.down.ln(max(a[0], _ZERO)))
        return low, _ZERO if a[1] == 1 else self.up.next_plus(self.up.ln(max(a[1], _ZERO)))

    def _x_log_x(self, a: Enclosure) -> Enclosure:
        ends = [(max(x, _ZERO),) * 2 for x in a]
        lows, highs = zip(*[self.times(end, self._log(end)) for end in ends], strict=True)
        may_turn = a[0] < _AFTER_TURN and a[1] > _BEFORE_TURN
        return _AFTER_TURN.copy_negate() if may_turn else min(lows), max(highs)


def _size(a: Enclosure) -> Enclosure:
    return max(_ZERO, a[0], a[1].copy_negate()), max(a[1], a[0].copy_negate())


def signs_within(a: Enclosure) -> Signs:
    return frozenset([-1] * (a[0] < 0) + [0] * (a[0] <= 0 <= a[1]) + [1] * (a[1] > 0))
