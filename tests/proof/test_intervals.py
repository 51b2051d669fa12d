"""`Theorem.interval` on theorems of every shape, and each case in which it must refuse.

The odd shapes are assumed. Only their form matters here, and some are not even true.
"""

import decimal
import math
from fractions import Fraction

import numpy as np
import oracle
import pytest
import sympy as sp
from oracle import mp, mpf
from scipy.optimize import brentq

from dpgen import bounds
from dpgen.proof import assume, define, prove, row_by_row, substitute, theorems, union
from dpgen.proof._intervals import parameters, solver, values
from dpgen.proof.risk import L, Lh, R, V, Vh, at_most, kl, loss, n

t, u, k, rate, beta, epsilon = sp.symbols("t u k lambda beta epsilon")
POSITIVE, UNIT = sp.Interval.open(0, sp.oo), sp.Interval.open(0, 1)
TAIL = sp.exp(-2 * n * t**2)
# The t at which TAIL is 0.05 on 1,000 rows.
RADIUS = math.sqrt(math.log(20) / 2000)


def given(event, probability=TAIL, over=None, **options):
    return assume(
        event, probability, {t: POSITIVE} if over is None else over, source="a test", **options
    )


def solved(theorem, risk=0.3, **asked):
    return theorem.interval(risk, **{"n": 1000, "epsilon": 0} | asked)


def assert_just_outside(interval, low, high, within=1e-8):
    assert low - within <= interval.low <= low and high <= interval.high <= high + within


@pytest.fixture(autouse=True)
def forget_the_parameters():
    """Some tests break the search, and what it then finds must not be kept."""
    parameters.choose.cache_clear()
    yield
    parameters.choose.cache_clear()


@pytest.mark.parametrize("rows", [10, 10**4, 10**9])
@pytest.mark.parametrize("privacy", [0, 1e-7, 0.02, 0.35, 3])
@pytest.mark.parametrize("method", ["hoeffding", "chernoff", "bennett", "kl", "binomial"])
def test_it_agrees_with_the_bounds(method, privacy, rows):
    theorem = getattr(theorems, "lemma_2" if method == "hoeffding" else method)
    asked = {"n": rows, "epsilon": privacy, "confidence": 0.9}
    seen = {"bennett": (0.1, 0.02), "binomial": (rows // 10,)}.get(method, (0.1,))
    got = theorem.interval(0.1, variance=0.02, **asked)
    assert type(got) is bounds.Interval and type(got.low) is type(got.high) is float
    assert got == pytest.approx(getattr(bounds, method)(*seen, **asked), abs=1e-8)


@pytest.mark.parametrize(("privacy", "confidence"), [(0, 0.9979857466896298), (1e-5, 1 - 1e-7)])
def test_the_search_reaches_the_corner_on_few_rows(privacy, confidence):
    asked = {"n": 15, "epsilon": privacy, "confidence": confidence}
    expected = bounds.binomial(0, **asked)
    assert theorems.binomial.interval(0, **asked) == pytest.approx(expected, abs=1e-8)


def test_a_small_epsilon_is_raised_until_the_theorem_gives_the_confidence():
    margin = math.sqrt(math.log(60) / 1000) + math.sqrt(1 / 1000)
    assert_just_outside(solved(theorems.lemma_2, epsilon=1e-3), 0.3 - margin, 0.3 + margin)


def test_a_one_sided_event_gives_one_end():
    assert_just_outside(solved(given(L - Lh >= t)), 0, 0.3 + RADIUS)
    assert_just_outside(solved(given(Lh - L >= t)), 0.3 - RADIUS, 1)


@pytest.mark.parametrize("rows", [100, 1000, 10**7])
def test_a_free_rate_is_optimized(rows):
    chernoff = given(
        L - Lh >= t, sp.exp(n * rate**2 / 8 - n * rate * t), {t: sp.Reals, rate: POSITIVE}
    )
    assert_just_outside(solved(chernoff, n=rows), 0, 0.3 + RADIUS * math.sqrt(1000 / rows))


def test_two_tails_share_the_failure_probability():
    both = union(given(L - Lh >= t), given(Lh - L >= u, TAIL.subs(t, u), {u: POSITIVE}))
    low, high = solved(both)
    assert sum(math.exp(-2000 * arm**2) for arm in (high - 0.3, 0.3 - low)) <= 0.05
    assert high - low == pytest.approx(2 * math.sqrt(math.log(40) / 2000), rel=2e-3)


def test_three_parameters_with_dependent_ranges():
    over = {beta: UNIT, epsilon: sp.Interval(0, 1), rate: sp.Interval.open(epsilon / 100, 1 / beta)}
    margin = epsilon / 4 + rate / 8 + sp.log(1 / beta) / (n * rate)
    theorem = given(L - Lh >= margin, beta, over, epsilon=epsilon)
    for privacy in 0, 0.2, 1:
        assert_just_outside(solved(theorem, epsilon=privacy), 0, 0.3 + privacy / 4 + RADIUS)


def test_a_range_that_binds_is_respected():
    assert_just_outside(
        solved(given(L - Lh >= t, over={t: sp.Interval(sp.log(2) / 7, 1)})),
        0,
        0.3 + math.log(2) / 7,
    )
    negative = given(Lh - L <= t, over={t: sp.Interval.open(-sp.oo, -sp.Rational(1, 10))})
    assert_just_outside(solved(negative), 0, 0.4)


def test_a_theorem_at_round_numbers_serves_the_floats_that_stand_for_them():
    tenth = sp.Rational(1, 10)
    theorem = substitute(theorems.kl, {epsilon: tenth, beta: tenth})
    asked = {"n": 1000, "epsilon": 0.1, "confidence": 0.9}
    assert theorem.interval(0.3, **asked) == pytest.approx(bounds.kl(0.3, **asked), abs=1e-8)
    with pytest.raises(ValueError, match="we find no values"):
        theorem.interval(0.3, **asked | {"confidence": 0.9 + 1e-15})


def test_the_true_variance_may_be_anything_that_the_true_risk_allows():
    theorem = given(sp.Abs(L - Lh) > 2 * sp.sqrt(V) * t)

    def gap(p):
        return abs(p - 0.3) - 2 * math.sqrt(p * (1 - p)) * RADIUS

    assert_just_outside(solved(theorem), *(brentq(gap, end, 0.3, xtol=1e-15) for end in (0, 1)))


def test_a_second_event_can_tie_the_true_variance_to_the_samples():
    event = (sp.Abs(L - Lh) > 2 * sp.sqrt(V) * t) | (sp.sqrt(V) > sp.sqrt(Vh) + 2 * t)
    theorem = given(event, over={n: sp.Interval(2, sp.oo), t: POSITIVE})
    margin = 2 * (0.1 + 2 * RADIUS) * RADIUS
    assert_just_outside(solved(theorem, variance=0.01), 0.3 - margin, 0.3 + margin)


def test_an_island_far_from_the_risk_is_kept_however_small():
    island = sp.Rational(9, 10)
    theorem = given((sp.Abs(L - Lh) >= t) & (sp.Abs(L - island) > 0))
    assert_just_outside(solved(theorem), 0.3 - RADIUS, 0.9)


def test_named_formulas_are_read():
    divergence = define("d", kl(Lh, L), Lh, L)
    theorem = given(divergence(Lh, L) >= sp.log(2 / beta) / n, beta, {beta: UNIT})
    for risk in 0, 0.3, 1:
        assert solved(theorem, risk) == pytest.approx(bounds.kl(risk, n=1000, epsilon=0), abs=1e-8)


def test_a_risk_is_read_as_the_count_that_it_stands_for():
    theorem = given(at_most(L, Lh) <= beta, beta, {beta: UNIT})
    assert Fraction(0.3) * 10 < 3
    expected = bounds.binomial(3, n=10, epsilon=0, side="upper")
    assert solved(theorem, 0.3, n=10) == pytest.approx(expected, abs=1e-8)


def test_a_number_of_models_is_paid_for():
    among = substitute(union(theorems.hoeffding, among=k), {k: 50})
    margin = math.sqrt(math.log(2000) / 2000)
    assert_just_outside(solved(among), 0.3 - margin, 0.3 + margin)


def test_the_parameters_do_not_follow_the_risk():
    """The best rate in hindsight would give a width that grows like the root of the risk."""
    event = L - Lh >= rate * Lh + sp.log(1 / beta) / (n * rate)
    theorem = given(event, beta, {beta: UNIT, rate: POSITIVE})
    highs = []
    for risk in 0, 0.2, 0.4:
        parameters.choose.cache_clear()
        highs.append(solved(theorem, risk).high)
    assert highs[1] == pytest.approx((highs[0] + highs[2]) / 2, abs=1e-10)


@pytest.mark.parametrize("factor", [0, 0.5, 1 - 1e-9, -1, np.nan])
def test_a_search_that_goes_wrong_cannot_narrow_the_interval(monkeypatch, factor):
    right = parameters._Search.polished
    monkeypatch.setattr(parameters._Search, "polished", lambda *given: factor * right(*given))
    assert solved(given(L - Lh >= t)).high >= 0.3 + RADIUS


def test_without_verification_that_search_would_narrow_it(monkeypatch):
    monkeypatch.setattr(values.BoxWithCalls, "signs", lambda box, e: frozenset())
    monkeypatch.setattr(parameters._Search, "polished", lambda _, start, aim: start / 2)
    chosen = solver.Solver(given(L - Lh >= t), 1000, 0, 0.95)
    monkeypatch.undo()
    assert chosen.end(1, 0.3, None) < 0.3 + RADIUS


@pytest.mark.parametrize("pieces", [1, 5, 20])
def test_running_out_of_pieces_only_widens_the_interval(monkeypatch, pieces):
    low, high = solved(theorems.kl)
    monkeypatch.setattr(solver, "_MOST_PIECES", pieces)
    wider = solved(theorems.kl)
    assert wider.low < low and high < wider.high


def test_the_callers_decimal_context_changes_nothing():
    expected = solved(theorems.binomial), solved(theorems.kl)
    values._kl.cache_clear()
    with decimal.localcontext(prec=2):
        assert (solved(theorems.binomial), solved(theorems.kl)) == expected


@pytest.mark.parametrize("rows", [1, 30, 10**4, 10**10])
def test_binomial_tails_are_enclosed(rows):
    rng = np.random.default_rng(rows)
    for errors in {0, min(rows - 1, 7), rows // 3, rows - 1}:
        spread = math.sqrt(1 / (errors + 1) + 1 / (rows - errors))
        z = math.log((errors + 1) / (rows - errors)) + spread * rng.uniform(0, 6)
        p = decimal.Decimal(1 / (1 + math.exp(-z)))
        low, high = values._at_most(*((decimal.Decimal(x),) * 2 for x in (rows, errors, p)))
        exact = oracle.binomial_lower_tail(errors, rows, mp.log(float(p) / (1 - mpf(float(p)))))
        assert float(low) < exact < float(high) < float(low) * 1.001 + 1e-99


def test_beyond_scipys_accuracy_a_binomial_tail_rules_nothing_out():
    assert solved(theorems.binomial, n=10**11) == (0, 1)


def moment():
    return row_by_row(prove(sp.exp(loss) <= 1 + 2 * loss, over={loss: sp.Interval(0, 1)}))


@pytest.mark.parametrize(
    ("theorem", "asked", "message"),
    [
        (lambda: theorems.hoeffding, {"epsilon": 0.1}, "epsilon must be 0, as .* got 0.1"),
        (lambda: union(theorems.hoeffding, among=5), {"epsilon": 0.1}, "epsilon must be 0"),
        (lambda: theorems.bennett, {"n": 1, "variance": 0}, r"n must be in .*\(2, oo\), got 1"),
        (lambda: theorems.bennett, {}, "variance must be given.* got None"),
        (lambda: theorems.binomial, {"risk": 0.3005}, "risk must be a multiple of 1/1000.*0.3005"),
        (lambda: union(theorems.hoeffding, among=k), {}, "among k models, so substitute"),
        (lambda: theorems.theorem_1, {}, "only under the hypothesis"),
        (lambda: theorems.cdp, {}, "only under the hypothesis"),
        (lambda: theorems.lemma_1, {}, "only under the hypothesis"),
        (moment, {}, "bounds a moment"),
        (lambda: theorems.betting, {}, "Use dpgen.bounds.betting"),
        (lambda: given(L - Lh >= t, V / (n * t**2)), {}, r"V/\(n\*t\*\*2\) depends on L or V"),
        (lambda: given(Lh >= t, over={t: sp.Interval(L, 2)}), {}, "depends on L or V"),
        (lambda: given(Lh >= t, over={t: POSITIVE, L: UNIT}), {}, "restricts L or V"),
        (lambda: given(Lh >= t, over={t: POSITIVE, V: sp.Interval(0, 1)}), {}, "restricts L or V"),
        (lambda: given(L - Lh >= t, TAIL + sp.Rational(1, 19)), {}, "confidence=0.95: we find no"),
        (lambda: given(L - Lh >= t, over={t: UNIT}, epsilon=t), {"epsilon": 1}, "we find no"),
        (lambda: given(L - Lh >= t, over={t: sp.Interval(0, 1 / n)}), {}, "n=1000.* we find no"),
        (lambda: given(Lh >= t, over={t: UNIT, n: sp.Interval(1, 1 / t)}), {}, "we find no"),
        (lambda: given(Lh >= t), {}, "risk=0.3 leaves no interval"),
        (lambda: theorems.kl, {"risk": 1.5}, r"risk must be in \[0, 1\], got 1.5"),
        (lambda: theorems.kl, {"risk": [0.1, 0.2]}, "risk must be a single number"),
        (lambda: theorems.kl, {"risk": math.nan}, "risk must be a number"),
        (lambda: theorems.kl, {"n": 10.5}, "n must be a whole number, got 10.5"),
        (lambda: theorems.kl, {"epsilon": -1}, "epsilon must be at least 0, got -1"),
        (lambda: theorems.kl, {"epsilon": math.inf}, "epsilon must be finite, got inf"),
        (lambda: theorems.kl, {"confidence": 95}, "confidence must be strictly .* got 95"),
        (lambda: theorems.bennett, {"variance": 0.6}, "variance must be at most 1/2.* got 0.6"),
        (lambda: theorems.bennett, {"variance": -1}, "variance must be at least 0, got -1"),
    ],
)
def test_refusals(theorem, asked, message):
    built = theorem()
    with pytest.raises(ValueError, match=message):
        solved(built, **asked)


def test_an_event_about_the_learners_weight_is_refused():
    theorem = given(L - Lh >= t)
    vars(theorem)["event"] = t * R >= 1
    with pytest.raises(ValueError, match="R_n, which cannot be observed"):
        solved(theorem)
