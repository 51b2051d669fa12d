"""Generate claims on the edge of truth, and confirm with mpmath that no accepted one is false."""

import contextlib
import itertools
import operator
import random

import mpmath
import pytest
import sympy as sp

from dpgen.proof import NotProved, _algebra, _checker, _rules, _signs, prove

x, y = sp.symbols("x y")
CONSTANTS = [sp.Rational(r) for r in ["-1", "1/2", "1", "2"]]
ENDS = [-sp.oo, *map(sp.Integer, [-1, 0, 1, 2]), sp.oo]
UNARY = [sp.exp, sp.log, sp.sqrt, sp.Abs, lambda a: a**2, lambda a: 1 / a]
BINARY = [operator.add, operator.sub, operator.mul, operator.sub]
HOLDS = {
    ">=": lambda gap: gap > -1e-60,
    ">": lambda gap: gap > 0,
    "==": lambda gap: abs(gap) < 1e-60,
}


def expression(rng, depth, symbols):
    if depth == 0:
        return rng.choice(symbols * 4 + CONSTANTS)
    if rng.random() < 0.5:
        return rng.choice(UNARY)(expression(rng, depth - 1, symbols))
    parts = expression(rng, depth - 1, symbols), expression(rng, rng.randrange(depth), symbols)
    return rng.choice(BINARY)(*parts)


def points(span):
    """Closed ends, points very near the ends, and every place where a constant could bite."""
    near = [sp.Rational(1, 10**k) for k in (1, 12)]
    values = {sp.Rational(k, 4) for k in range(-12, 13)}
    values |= {end + side * step for end in span.boundary for side in (1, -1) for step in near}
    return [mpmath.mpf(value.p) / value.q for value in sorted(values) if value in span]


def value_at(e, point):
    """Evaluated part by part, so that a complex or infinite part is noticed."""
    if e.is_Symbol:
        return point[e]
    if not e.args:
        return mpmath.mpf(e.evalf(100))
    parts = [value_at(argument, point) for argument in e.args]
    functions = {sp.Pow: mpmath.power, sp.exp: mpmath.exp, sp.log: mpmath.log, sp.Abs: abs}
    functions |= {sp.Add: lambda *a: mpmath.fsum(a), sp.Mul: lambda *a: mpmath.fprod(a)}
    if e.func is sp.exp and abs(parts[0]) > 1e15:
        raise OverflowError
    result = functions[e.func](*parts)
    if not isinstance(result, mpmath.mpf) or not mpmath.isfinite(result):
        raise ZeroDivisionError
    return result


def is_refuted(claim, over):
    with mpmath.workdps(120):
        for values in itertools.product(*map(points, over.values())):
            point = dict(zip(over, values, strict=True))
            try:
                left, right = value_at(claim.lhs, point), value_at(claim.rhs, point)
            except ZeroDivisionError:
                return True
            except OverflowError:
                continue
            if not HOLDS[claim.rel_op]((left - right) / (1 + abs(left))):
                return True
    return False


def claims(seed):
    """Each compares an expression with its own value or tangent somewhere, or with another."""
    rng = random.Random(seed)
    while True:
        symbols = [x, y] if rng.random() < 0.2 else [x]
        over = {
            symbol: sp.Interval(
                *sorted(rng.sample(ENDS, 2)), rng.random() < 0.5, rng.random() < 0.5
            )
            for symbol in symbols
        }
        left, at = expression(rng, rng.choice([1, 2, 2, 3]), symbols), rng.choice(ENDS[1:-1])
        tangent = left.subs(x, at) + left.diff(x).subs(x, at) * (x - at)
        right = rng.choice([left.subs(x, at), tangent, sp.S.Zero, expression(rng, 1, symbols)])
        sides = rng.sample([left, right], 2)
        parts = [part for side in sides for part in sp.preorder_traversal(side)]
        known = (sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log, sp.Abs, sp.Symbol, sp.Rational)
        if left.has(x) and all(isinstance(part, known) or part is sp.E for part in parts):
            yield sp.Rel(*sides, rng.choice([">=", ">=", ">", ">", "=="]), evaluate=False), over


def accepted(seed, count):
    for claim, over in itertools.islice(claims(seed), count):
        with contextlib.suppress(NotProved):
            prove(claim, over)
            yield claim, over


@pytest.fixture
def no_search(monkeypatch):
    """Counterexamples could hide an unsound rule, by stopping a false claim before it."""
    monkeypatch.setattr(_rules, "looks_negative", lambda e, cell: False)
    monkeypatch.setattr(_rules, "_MOST_GOALS", 25)
    monkeypatch.setattr(_checker, "counterexample", lambda *arguments: None)
    yield monkeypatch
    _signs._signs.cache_clear()
    _algebra._factorise.cache_clear()


def test_no_accepted_claim_is_false(no_search):
    proved = list(accepted(seed=0, count=400))
    assert len(proved) >= 50
    assert [pair for pair in proved if is_refuted(*pair)] == []


def skip_definedness(patch):
    patch.setattr(_checker, "conditions", lambda e: iter(()))


def skip_closed_ends(patch):
    honest = _checker.pieces
    patch.setattr(_checker, "pieces", lambda region: itertools.islice(honest(region), 1))


def skip_strictness(patch):
    honest = _rules.Search.holds
    patch.setattr(_rules.Search, "holds", lambda self, e, c, _, d: honest(self, e, c, False, d))


@pytest.mark.parametrize("damage", [skip_definedness, skip_closed_ends, skip_strictness])
def test_the_same_claims_expose_a_damaged_checker(damage, no_search):
    damage(no_search)
    assert any(is_refuted(*pair) for pair in accepted(seed=0, count=400))
