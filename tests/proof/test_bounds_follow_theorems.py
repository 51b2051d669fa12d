"""The numbers of `dpgen.bounds` and `certify` are those of the checked theorems.

The events are evaluated here in mpmath, at parameters worked out by hand. Nothing of that is shared
with `Theorem.interval`, which is then held to the same numbers.
"""

import operator

import numpy as np
import oracle
import pytest
import sympy as sp
from oracle import mp, mpf
from scipy.stats import binom

from dpgen import bounds, certify, shift
from dpgen.bounds import _betting, _paper, _sharp
from dpgen.proof import theorems
from dpgen.proof.kernel.statements import AtLeast, AtMost, Divergence, RowProduct


def at_most(n, p, q):
    return oracle.binomial_lower_tail(int(mp.nint(n * q)), int(n), mp.log(p) - mp.log(1 - p))


def divergence(q, p):
    pairs = (q, p), (1 - q, 1 - p)
    return sum((x * mp.log(x / y) if y else mpf(10) ** 100) for x, y in pairs if x)


MEANINGS = {
    sp.Add: lambda *terms: mp.fsum(terms),
    sp.Mul: lambda *factors: mp.fprod(factors),
    sp.And: lambda *parts: all(parts),
    sp.Or: lambda *parts: any(parts),
    AtMost: lambda n, p, q: 1 if q == 1 else at_most(n, p, q),
    AtLeast: lambda n, p, q: 1 if q == 0 else at_most(n, 1 - p, 1 - q),
    Divergence: divergence,
    **{sp.Pow: operator.pow, sp.exp: mp.exp, sp.log: mp.log, sp.Abs: abs, sp.Max: max},
    **{sp.Lt: operator.lt, sp.Le: operator.le, sp.Gt: operator.gt, sp.Ge: operator.ge},
}


def value(e, at):
    """`at` maps the symbols' names to numbers, and "losses" to each loss and its count."""
    if e.is_Symbol:
        return mpf(at[e.name])
    if e.is_Rational:
        return mpf(e.p) / e.q
    if isinstance(e, RowProduct):
        return mp.fprod(value(*e.args, at | {"ell": x}) ** int(count) for x, count in at["losses"])
    return MEANINGS[type(e)](*(value(argument, at) for argument in e.args))


def parameters(theorem, n, epsilon, confidence):
    """The usual choice, once it is seen to give this privacy and this confidence."""
    beta = 1 - mpf(confidence)
    level = max(mpf(epsilon), mp.sqrt(mp.log(3 / beta) / n))
    chosen = {"epsilon": level, "t": level}
    at = {"n": n} | (
        {"epsilon": epsilon, "beta": beta} if theorem.probability.is_Symbol else chosen
    )
    assert value(theorem.probability, at) <= beta * (1 + mpf("1e-50"))
    assert value(theorem.epsilon, at) >= epsilon
    return at


def assert_is_the_edge(end, outward, happened, within=1e-8):
    """The rare event has happened at every true risk beyond `end`, and not just inside it."""
    limit = int(outward > 0)
    if end != limit:
        for share in "1e-30", "1e-3", "0.5", "0.999":
            assert happened(end + mpf(share) * (limit - mpf(end))), "the end is too far in"
    assert not happened(mpf(end) - outward * within), "the end is too far out"


def assert_follows(name, interval, losses, epsilon, confidence, side="both"):
    theorem, n = getattr(theorems, name), len(losses)
    at = parameters(theorem, n, epsilon, confidence)
    at |= {"Lh": mp.fsum(losses.tolist()) / n, "Vh": np.var(losses, ddof=1)}

    def happened(true_risk):
        return value(theorem.event, at | {"L": true_risk})

    assert_is_the_edge(interval.high, 1, happened)
    if side == "both":
        assert_is_the_edge(interval.low, -1, happened)
    else:
        assert interval.low == 0


def assert_betting_follows(interval, losses, epsilon, confidence, side, within=1e-8):
    """The low end is the high end for 1 - loss, and the two share the failure probability."""
    n, beta = len(losses), (1 - mpf(confidence)) / (2 if side == "both" else 1)
    ends = [(interval.high, losses, 1 / mp.sqrt(n)), (1 - mpf(interval.low), 1 - losses, 1 / n)]
    for end, seen, smallest_stake in ends[: 2 if side == "both" else 1]:
        at = {"n": n, "epsilon": epsilon, "beta": beta, "s": mp.root(smallest_stake, 15)}
        at["losses"] = list(zip(*np.unique(seen.astype(float), return_counts=True), strict=True))
        assert value(theorems.betting.probability, at) == beta

        def happened(true_risk, at=at):
            return value(theorems.betting.event, at | {"L": true_risk})

        assert_is_the_edge(end, 1, happened, within)


def mistakes(errors, n):
    return np.arange(n) < errors


def fractions(n):
    return np.random.default_rng(n).choice([0, 1 / 16, 1 / 4, 1], n, p=[0.5, 0.3, 0.15, 0.05])


CASES = [
    (mistakes(0, 10), 0, 0.95),
    (mistakes(3, 10), 0.5, 0.9),
    (mistakes(40, 40), 1, 0.5),
    (mistakes(100, 1000), 0.001, 0.95),
    (mistakes(150, 10_000), 0.05, 1 - 2**-20),
    (fractions(300), 0.02, 0.99),
    (fractions(20_000), 0.1, 0.8),
]
each_case = pytest.mark.parametrize(
    ("losses", "epsilon", "confidence"), CASES, ids=[f"n={len(case[0])}" for case in CASES]
)
each_side = pytest.mark.parametrize("side", ["both", "upper"])
METHODS = ["hoeffding", "chernoff", "bennett", "kl", "binomial"]


def certificate(method, losses, epsilon, confidence, side="both"):
    asked = {"epsilon": epsilon, "confidence": confidence, "side": side, "method": method}
    return certify(losses, neighbors="replace", **asked)


@each_case
@each_side
@pytest.mark.parametrize("method", METHODS)
def test_a_bound_is_the_edge_of_its_theorems_event(method, side, losses, epsilon, confidence):
    if method == "binomial":
        losses = losses > 0.1
    got = certificate(method, losses, epsilon, confidence, side)
    assert_follows(got.theorem, got, losses, epsilon, confidence, side)

    risk, variance = losses.mean(), np.var(losses, ddof=1)
    asked = {"n": len(losses), "epsilon": epsilon, "confidence": confidence}
    seen = {"bennett": (risk, variance), "binomial": (losses.sum(),)}.get(method, (risk,))
    sides = {"side": side} if method in ("kl", "binomial") else {}
    solved = getattr(theorems, got.theorem).interval(risk, variance=variance, **asked)
    for interval in getattr(bounds, method)(*seen, **asked, **sides), solved:
        is_one_sided = got.theorem.endswith("upper")
        assert_follows(
            got.theorem, interval, losses, epsilon, confidence, side if is_one_sided else "both"
        )


@each_case
@each_side
def test_betting_is_the_edge_of_its_theorems_event(side, losses, epsilon, confidence):
    got = certificate("betting", losses, epsilon, confidence, side)
    assert got.theorem == "betting"
    assert (got.low, got.high) == bounds.betting(
        losses, epsilon=epsilon, confidence=confidence, side=side
    )
    assert_betting_follows(got, losses, epsilon, confidence, side)


OFF_THE_GRID = np.random.default_rng(0).choice([0.1, 0.3, 0.7], 200)


def test_betting_rounds_losses_to_the_safe_side():
    got = bounds.betting(OFF_THE_GRID, epsilon=0.1)
    assert_betting_follows(got, OFF_THE_GRID, 0.1, 0.95, "both", within=2 / _betting.GRID)


@each_side
@pytest.mark.parametrize(("losses", "epsilon", "confidence"), CASES[:5])
def test_transferred_is_theorem_1_with_binomial_tails(losses, epsilon, confidence, side):
    got, n = certificate("transferred", losses, epsilon, confidence, side), len(losses)
    theorem, risk = getattr(theorems, got.theorem), mpf(int(losses.sum())) / n
    at = {"n": n, "beta": min(((1 - mpf(confidence)) / 3) ** 2, mp.exp(-2 * n * mpf(epsilon) ** 2))}
    assert value(theorem.probability, at) <= (1 - mpf(confidence)) * (1 + mpf("1e-50"))
    assert value(theorem.over[theorem.epsilon].end, at) >= epsilon - mpf("1e-50")

    def happened(true_risk):
        tails = (MEANINGS[tail](n, true_risk, risk) for tail in (AtMost, AtLeast))
        return min(tails) <= at["beta"] / 2

    assert_is_the_edge(got.high, 1, happened)
    if side == "both":
        assert_is_the_edge(got.low, -1, happened)


def test_epsilon_for_adding_or_removing_is_doubled_before_the_theorem_sees_it():
    losses = mistakes(100, 1000)
    got = certify(losses, epsilon=0.05, neighbors="add-remove")
    assert_follows(got.theorem, got, losses, 0.1, 0.95)


@pytest.mark.parametrize(
    ("method", "module", "name", "broken"),
    [
        ("hoeffding", _paper, "_level", lambda right: lambda terms: terms.epsilon),
        ("chernoff", _paper, "_around", lambda right: lambda x, width: right(x, width - 1e-9)),
        ("bennett", _paper, "_rates", lambda right: lambda terms: (right(terms)[0], 0)),
        ("kl", _sharp, "shifted", lambda right: lambda *ends: right(*ends[:2], 0.999 * ends[2])),
        ("binomial", _sharp, "shifted", lambda right: lambda low, *rest: right(low + 1e-7, *rest)),
    ],
)
def test_a_broken_bound_is_caught(monkeypatch, method, module, name, broken):
    monkeypatch.setattr(module, name, broken(getattr(module, name)))
    got = certificate(method, losses := mistakes(1000, 10_000), 0.005, 0.95)
    with pytest.raises(AssertionError, match="too far in"):
        assert_follows(got.theorem, got, losses, 0.005, 0.95)


def test_betting_that_rounds_the_wrong_way_is_caught(monkeypatch):
    monkeypatch.setattr(_betting, "tally", lambda losses, right=_betting.tally: right(losses)[::-1])
    with pytest.raises(AssertionError, match="too far in"):
        test_betting_rounds_losses_to_the_safe_side()


def worst_miss(intervals, epsilon):
    """The exact chance of a miss for the memorizer and its mirror image, at the worst true risk.

    There is an interval for each number of errors. The worst risks lie just outside their ends.
    """
    low, high = np.transpose(intervals)
    n, p = len(low) - 1, np.clip(np.append(low - 1e-12, high + 1e-12), 0, 1)[:, None]
    is_missed = (p < low) | (p > high)
    chances = (binom.pmf(np.arange(n + 1), n, shift(p, tilt)) for tilt in (-epsilon, epsilon))
    return max(np.sum(chance * is_missed, axis=1).max() for chance in chances)


def solved_at_each_count(name, n, epsilon):
    theorem, risks = getattr(theorems, name), np.arange(n + 1) / n
    variances = risks * (1 - risks) * n / (n - 1)
    pairs = zip(risks, variances, strict=True)
    return [theorem.interval(risk, n=n, epsilon=epsilon, variance=v) for risk, v in pairs]


@pytest.mark.parametrize(
    "name", ["corollary_1", "lemma_2", "chernoff", "bennett", "kl", "binomial"]
)
def test_solved_intervals_cover_the_memorizer(name):
    n = 16 if name in ("kl", "binomial") else 150
    assert worst_miss(solved_at_each_count(name, n, 0.2), 0.2) <= 0.05


def test_the_sharpest_theorem_has_nothing_to_spare():
    intervals = solved_at_each_count("binomial_upper", 16, 0.5)
    assert 0.05 - 1e-8 < worst_miss(intervals, 0.5) <= 0.05
    assert worst_miss(intervals, 0.501) > 0.05
