"""The inferences about real numbers. Each returns the signs that it allows `e` on a region.

`known` holds the region and the lemmas that the step uses. The other arguments come from the
witness, and nothing is assumed of them.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from .algebra import NormalForm
from .enclosure import Box, Enclosure, Signs, signs_within
from .expressions import Expr, absolute, add, derivative, log, mul, parts, put
from .signs import ANY, NIL, NON_NEGATIVE, POSITIVE, Known, Range, plus, smooth_domain, times
from .work import insist

Pairs = Sequence[tuple[Expr, Any]]
_MOST_DIGITS = 500


def evident(known: Known, e: Expr) -> Signs:
    known.take_as_defined(e)
    return known.signs(e)


def identity(known: Known, e: Expr, terms: Sequence[Sequence[Expr]], factors: Pairs) -> Signs:
    """`e` is a sum of products, and has the signs that their factors give it."""
    known.take_as_defined(e)
    for term in terms:
        for factor in term:
            known.require_defined(factor)
    difference = e - add(*[mul(*term) for term in terms])
    insist(not NormalForm(known, dict(factors)).of(difference).constant, "identity")
    return reduce(plus, [reduce(times, map(known.signs, term), POSITIVE) for term in terms], NIL)


def instance(known: Known, e: Expr, values: Pairs) -> Signs:
    """`e` is the first lemma's expression, at a point of that lemma's region."""
    known.take_as_defined(e)
    (region, general, signs), point = known.lemmas[0], dict(values)
    for x, value in point.items():
        insist(x.kind == "variable", "instance")
        known.require_defined(value)
    for subject, wanted in [*region.conditions(), (general, ANY)]:
        known.require_defined(subject, point)
        known.require(put(subject, point), wanted)
    insist(put(general, point) is e, "instance")
    return signs


def cases(known: Known, e: Expr, a: Expr, b: Expr) -> Signs:
    """Either a < b, a = b or a > b. If none of the three is possible, the region is empty."""
    known.take_as_defined(e)
    known.require_defined(a)
    known.require_defined(b)
    found: Signs = frozenset()
    for sign in sorted(known.signs(gap := a - b)):
        supposed, forms = [(gap, frozenset([sign]))], [e]
        changes = [{absolute(gap): -gap if sign < 0 else gap}]
        changes += [{a: b}] if sign == 0 and a.kind == "variable" else []
        for equals in changes:
            supposed += [(put(subject, equals), signs) for subject, signs in known.conditions]
            forms.append(put(e, equals))
        case = known.supposing([c for c in supposed if c not in known.conditions], known.lemmas)
        found |= ANY.intersection(*[evident(case, form) for form in dict.fromkeys(forms)])
    return found


def squares(known: Known, e: Expr, b: Expr, a: Expr) -> Signs:
    """If b >= 0, then b - a is positive or has the sign of b**2 - a**2."""
    _require_difference(known, e, b, a)
    known.require(b, NON_NEGATIVE)
    return known.signs(b**2 - a**2) | POSITIVE


def logarithms(known: Known, e: Expr, b: Expr, a: Expr) -> Signs:
    """If a and b are positive, then b - a has the sign of log b - log a."""
    _require_difference(known, e, b, a)
    known.require(a, POSITIVE)
    known.require(b, POSITIVE)
    return known.signs(log(b) - log(a))


def _require_difference(known: Known, e: Expr, b: Expr, a: Expr) -> None:
    known.take_as_defined(e)
    known.require_defined(a)
    known.require_defined(b)
    insist(b - a is e, "difference")


def mean_value(known: Known, e: Expr, x: Expr, end: Expr) -> Signs:
    """e(x) = e(end) + (x - end) e'(t), for some t between x and an end of its range.

    Nothing but that range restricts x, so all that is known of the region holds at t as well.
    For that, `e` must be shown to be defined throughout, and is not taken to be.
    """
    insist(isinstance(end, Expr) and end in known.ranges[x][1:3], "end")
    insist(all(x not in span.uses() for span in known.region.ranges), "restricted")
    insist(all(x not in subject.variables for subject, _ in known.region.given), "restricted")
    for part in parts(e):
        if part.args and x in part.variables:
            known.require(part.args[0], smooth_domain(part))
    known.require_defined(e, {x: end})
    change = times(known.signs(x - end), known.signs(derivative(e, x)))
    return plus(known.signs(put(e, {x: end})), change)


def continuity(known: Known, e: Expr) -> Signs:
    """If no range closes up, each point is a limit of points at which no closed end is reached."""
    opened: list[Range] = []
    for x, low, high, *_ in known.region.ranges:
        inside = known.elsewhere(opened)
        opened.append(Range(x, low, high))
        insist(all(x not in span.uses() for span in opened), "order")
        for end in filter(None, (low, high)):
            inside.require_defined(end)
        if low and high:
            inside.require(high - low, POSITIVE)
    inside = known.elsewhere(opened)
    inside.require_defined(e)
    return inside.signs(e) | NIL


def boxes(known: Known, e: Expr, digits: Expr, tree: Sequence[Any]) -> Signs:
    """Cover the ranges with boxes. A tree is empty, or a variable, a cut and two more trees."""

    def on(sides: dict[Expr, Enclosure], tree: Sequence[Any]) -> Signs:
        box = Box(sides, int(digits.value))
        if not tree:
            return signs_on(box, sides, e)
        x, cut, below, above = tree
        (low, high), (middle, _) = sides[x], box.enclose(cut)
        return on(sides | {x: (low, middle)}, below) | on(sides | {x: (middle, high)}, above)

    insist(digits.value <= _MOST_DIGITS, "digits")
    return on({x: known.box.enclose(x) for x in known.ranges}, tree)


def signs_on(box: Box, sides: dict[Expr, Enclosure], e: Expr) -> Signs:
    """From an enclosure of `e` and, if it is smooth, from its central value and its slopes."""
    found = box.signs(e)
    if len(found) == 1 or not all(end.is_finite() for side in sides.values() for end in side):
        return found
    if not all(box.signs(part.args[0]) <= smooth_domain(part) for part in parts(e) if part.args):
        return found
    middles = {x: box.down.divide(box.down.add(*side), 2) for x, side in sides.items()}
    centre = {x: min(max(middles[x], low), high) for x, (low, high) in sides.items()}
    value = Box({x: (middle, middle) for x, middle in centre.items()}).enclose(e)
    for x, middle in centre.items():
        step = box.plus(sides[x], (middle.copy_negate(), middle.copy_negate()))
        value = box.plus(value, box.times(box.enclose(derivative(e, x)), step))
    return found & signs_within(value)


_ALL = evident, identity, instance, cases, squares, logarithms, mean_value, continuity, boxes
INFERENCES: dict[str, Callable[..., Signs]] = {each.__name__: each for each in _ALL}
