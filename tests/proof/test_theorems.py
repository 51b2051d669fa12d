"""Each rule gives what it says, and refuses each way of misusing it."""

import dataclasses

import pytest
import sympy as sp
from enumeration import refutation
from sympy import Interval, exp, oo, sqrt

from dpgen.proof import (
    NotProved,
    Proof,
    Theorem,
    applied,
    argued,
    cases,
    chain,
    checked,
    chernoff_method,
    cited,
    define,
    maurer_pontil,
    prove,
    substitute,
    summed,
    term,
    transfer,
    union,
    weaken,
)
from dpgen.proof.kernel import work
from dpgen.proof.risk import L, Lh, V, Vh, here, loss, n, there

t, q, x, lam = sp.symbols("t q x lambda")
UNIT, POSITIVE, ROWS, HALF = Interval(0, 1), Interval.open(0, oo), Interval(1, oo), sp.S.Half

LINE = prove(exp(loss) <= 1 + 2 * loss, {loss: UNIT})
# P{Lh >= q} <= (1 + 2L)**n * exp(-nq), and then P{Lh >= 2L + 2t**2} <= exp(-2nt**2).
TAIL = chernoff_method(LINE, Lh >= q, {q: sp.Reals})
FIXED = weaken(
    substitute(TAIL, {q: 2 * L + 2 * t**2}, {t: POSITIVE}), probability=exp(-2 * n * t**2)
)
PRIVATE = transfer(FIXED, t)
DENSITIES = {t: POSITIVE, there: Interval(0, oo), here: Interval(0, exp(t) * there)}
SLACK = {here: Interval(0, exp(t) * there + 1)}


def on(**ranges):
    return weaken(FIXED, over={sp.Symbol(name): span for name, span in ranges.items()})


def test_the_rules_give_the_stated_theorems():
    assert (TAIL.event, TAIL.probability) == (Lh >= q, (1 + 2 * L) ** n * exp(-n * q))
    assert (TAIL.epsilon, TAIL.over) == (None, {n: ROWS, q: sp.Reals})
    assert (PRIVATE.probability, PRIVATE.epsilon) == (3 * exp(-n * t**2), t)
    variance = maurer_pontil(x, {x: POSITIVE, n: Interval(2, oo)})
    both = union(variance, FIXED)
    assert both.event == sp.Or(variance.event, FIXED.event) and both.over[n] == Interval(2, oo)
    assert both.probability == exp(-x) + FIXED.probability
    assert both.trusts == ("Maurer and Pontil's bound on the variance",)
    assert (FIXED.trusts, PRIVATE.trusts, FIXED.among, PRIVATE.among) == ((), (), None, 1)
    assert [refutation(theorem) for theorem in (TAIL, PRIVATE, both)] == [None] * 3


def test_the_mean_of_a_parabola_uses_the_variance():
    parabola = prove(exp(-loss) <= 1 - loss + loss**2 / 2, {loss: UNIT})
    tail = chernoff_method(parabola, Lh <= q, {q: UNIT})
    assert sp.simplify(tail.probability / (1 - L + (L**2 + V) / 2) ** n) == exp(n * q)


@pytest.mark.parametrize(
    "pieces",
    [
        [Interval.Lopen(0, 1), Interval(0, 0)],
        [Interval(HALF, 1), Interval.Ropen(0, HALF)],
        [Interval(0, HALF), Interval(0, HALF / 2), Interval.open(HALF, oo)],
        [Interval(0, t / (1 + t)), Interval(t / (1 + t), 1)],
    ],
    ids=str,
)
def test_cases_that_cover_give_the_whole(pieces):
    assert cases(L, *(on(L=piece) for piece in pieces)).over == FIXED.over


def bound(claim, **ranges):
    return prove(claim, {loss: UNIT} | {sp.Symbol(name): span for name, span in ranges.items()})


MISUSES = {
    "a random threshold": (lambda: chernoff_method(LINE, Lh >= L + Vh), "depend on Vh"),
    "a threshold that is the mean": (lambda: chernoff_method(LINE, Lh >= Lh / 2), "depend on Lh"),
    "a random rate": (
        lambda: chernoff_method(bound(exp(Lh * loss) <= 3, Lh=UNIT), Lh >= 1),
        "depend on Lh",
    ),
    "a random range": (lambda: chernoff_method(LINE, Lh >= q, {q: Interval(Lh, oo)}), "on Lh"),
    "the wrong tail": (lambda: chernoff_method(LINE, Lh <= L), "sign of the tail"),
    "a bound on half the losses": (
        lambda: chernoff_method(prove(exp(loss) <= 2, {loss: Interval(0, HALF)}), Lh >= L),
        "leaves the range",
    ),
    "a bound that leaves out the loss 1": (
        lambda: chernoff_method(prove(LINE.claim, {loss: Interval.Ropen(0, 1)}), Lh >= L),
        "leaves the range",
    ),
    "a hypothesis on the loss": (
        lambda: chernoff_method(bound(exp(loss) <= x, x=Interval(exp(loss), oo)), Lh >= L),
        "depend on ell",
    ),
    "a cubic": (lambda: chernoff_method(bound(exp(loss) <= 3 + loss**3), Lh >= L), "degree 2"),
    "a kink": (
        lambda: chernoff_method(bound(exp(loss) <= 3 + sp.Abs(loss - HALF)), Lh >= L),
        "degree 2",
    ),
    "no exponential": (lambda: chernoff_method(bound(loss <= 2), Lh >= L), "smaller side"),
    "a bound from below": (lambda: chernoff_method(bound(exp(loss) >= 1 + loss), Lh >= L), "exp"),
    "an argued bound": (
        lambda: chernoff_method(chain(exp(loss), argued("<=", 1, "so")), Lh >= L),
        "only argued",
    ),
    "a cited bound behind a lemma": (
        lambda: chernoff_method(
            substitute(chain(exp(x), cited("<=", 1, "so")), {x: loss}, {loss: UNIT}), Lh >= L
        ),
        "only cited",
    ),
    "a variance of one row": (lambda: maurer_pontil(1, {}), "two rows"),
    "a negative level": (lambda: maurer_pontil(x, {x: sp.Reals, n: Interval(2, oo)}), "undefined"),
    "a level of zero": (lambda: maurer_pontil(0, {n: Interval(2, oo)}), "must be positive"),
    "a random level": (lambda: maurer_pontil(1 + Lh, {n: Interval(2, oo)}), "depend on Lh"),
    "a random value": (lambda: substitute(FIXED, {t: 1 + Lh}), "depend on Lh"),
    "a value behind a name": (lambda: substitute(FIXED, {t: define("c", 1 + Lh)}), "depend on Lh"),
    "a value out of range": (lambda: substitute(FIXED, {t: L}), "leaves the range"),
    "the learner's risk as a value": (lambda: substitute(PRIVATE, {t: 1 + L}), "learner chooses"),
    "a lemma out of range": (
        lambda: substitute(LINE, {loss: 2 * x}, {x: UNIT}),
        "leaves the range",
    ),
    "a union of two kinds": (lambda: union(FIXED, PRIVATE), "fixed model"),
    "a union at a stricter level": (lambda: union(PRIVATE, transfer(FIXED, t / 2)), "only shrink"),
    "a union of ranges that differ": (
        lambda: union(on(t=Interval(1, 2)), on(t=Interval(3, 4))),
        "leaves the range",
    ),
    "a larger event": (lambda: weaken(FIXED, event=Lh >= L + t**2), "does not lie inside"),
    "an event with one more point": (
        lambda: weaken(weaken(FIXED, event=Lh > 2 * L + 2 * t**2), event=FIXED.event),
        "inside the old one",
    ),
    "an event with another branch": (
        lambda: weaken(FIXED, event=FIXED.event | (Lh < L)),
        "does not lie inside",
    ),
    "an undefined event": (lambda: weaken(FIXED, event=FIXED.event & (1 / Lh > 2)), "undefined"),
    "a sample variance of one row": (
        lambda: weaken(FIXED, event=FIXED.event & (Vh > 0)),
        "needs n >= 2",
    ),
    "a smaller probability": (
        lambda: weaken(FIXED, probability=FIXED.probability / 2),
        "only grow",
    ),
    "a random probability": (lambda: weaken(FIXED, probability=1 + Lh), "depend on Lh"),
    "a chain that starts too low": (
        lambda: weaken(FIXED, probability=prove(x <= 2 * x, {x: UNIT}), over={x: UNIT}),
        "only grow",
    ),
    "a chain on a narrower range": (
        lambda: weaken(FIXED, probability=prove(FIXED.probability <= HALF, {n: ROWS, t: ROWS})),
        "leaves the range",
    ),
    "a wider range": (lambda: on(t=sp.Reals), "leaves the range"),
    "a larger epsilon": (lambda: weaken(PRIVATE, epsilon=2 * t), "only shrink"),
    "privacy for nothing": (lambda: weaken(FIXED, epsilon=t), "only transfer"),
    "a range for the learner's risk": (
        lambda: weaken(PRIVATE, over={L: Interval(0, HALF)}),
        "learner chooses",
    ),
    "no case L = 0": (lambda: cases(L, on(L=Interval.Lopen(0, 1))), "do not cover"),
    "no case L = 1": (lambda: cases(L, on(L=Interval.Ropen(0, 1))), "do not cover"),
    "no case V = 0": (lambda: cases(V, on(V=POSITIVE)), "do not cover"),
    "a point between cases": (
        lambda: cases(L, on(L=Interval.Ropen(0, HALF)), on(L=Interval.Lopen(HALF, 1))),
        "do not cover",
    ),
    "a gap between cases": (
        lambda: cases(L, on(L=Interval(0, HALF / 2)), on(L=Interval(HALF, 1))),
        "do not cover",
    ),
    "a case with a weaker statement": (
        lambda: cases(L, on(L=POSITIVE), weaken(on(L=Interval(0, 0)), probability=1)),
        "only grow",
    ),
    "a case that restricts something else": (
        lambda: cases(L, on(L=POSITIVE), on(L=Interval(0, 0), V=POSITIVE)),
        "do not cover",
    ),
    "a case with a parameter of its own": (
        lambda: cases(L, on(L=POSITIVE), on(L=Interval(0, 0), x=UNIT)),
        "give a value to x",
    ),
    "cases on the sample": (lambda: cases(Lh, FIXED, span=UNIT), "depend on Lh"),
    "a probability that depends on L": (lambda: transfer(TAIL, 0), "depend on L"),
    "a probability that depends on V": (
        lambda: transfer(weaken(FIXED, probability=FIXED.probability * (1 + V)), 0),
        "depend on V",
    ),
    "a transfer without L = 0": (lambda: transfer(on(L=POSITIVE), t), "leaves the range"),
    "a transfer without V = 0": (lambda: transfer(on(V=POSITIVE), t), "leaves the range"),
    "a range that depends on L": (lambda: transfer(on(t=Interval.open(L, oo)), t), "depend on L"),
    "too large an epsilon": (lambda: transfer(FIXED, t * 101 / 100), "small enough epsilon"),
    "an epsilon that depends on L": (lambda: transfer(FIXED, t * L), "depend on L"),
    "a second transfer": (lambda: transfer(PRIVATE, t / 2), "starts from a fixed model"),
    "a factor that varies": (
        lambda: summed(prove(here <= exp(t) * there * (1 + there), DENSITIES)),
        "may not depend on p(f",
    ),
    "an additive slack": (
        lambda: summed(prove(here <= exp(t) * there + 1, DENSITIES | SLACK)),
        "multiple of the density",
    ),
    "only the likely outputs": (
        lambda: summed(prove(here <= exp(t) * there, DENSITIES | {there: ROWS})),
        "leaves the range",
    ),
    "Lemma 1 as a tail": (
        lambda: transfer(summed(prove(here <= exp(t) * there, DENSITIES)), t),
        "privacy alone",
    ),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_a_misuse_is_refused_for_its_reason(misuse):
    attempt, reason = MISUSES[misuse]
    with pytest.raises(NotProved) as refused:
        attempt()
    assert reason in refused.value.why


@pytest.mark.parametrize(
    "misuse, symbol, low, high",
    [
        ("no case L = 0", L, 0, 0),
        ("no case L = 1", L, 1, 1),
        ("no case V = 0", V, 0, 0),
        ("a point between cases", L, HALF, HALF),
        ("a gap between cases", L, 0.251, 0.499),
        ("a case that restricts something else", V, 0, 0),
    ],
)
def test_cases_that_do_not_cover_are_told_what_they_miss(misuse, symbol, low, high):
    with pytest.raises(NotProved) as refused:
        MISUSES[misuse][0]()
    assert low <= refused.value.counterexample[symbol] <= high


@pytest.mark.parametrize(
    "forge",
    [
        lambda: Theorem(Lh > 0, 0, {}, None, ()),
        lambda: dataclasses.replace(FIXED, probability=0),
        lambda: chernoff_method(Proof(exp(loss), (checked("<=", 1),), {loss: UNIT}), Lh >= L),
        lambda: chernoff_method(dataclasses.replace(LINE, start=exp(9 * loss)), Lh >= L),
        lambda: applied("<=", 0, Proof(sp.S.One, (checked("<=", 0),), {})),
    ],
)
def test_nothing_that_was_put_together_by_hand_is_accepted(forge):
    with pytest.raises(TypeError, match="only the (rules|kernel)"):
        forge()


def test_a_theorem_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        FIXED.probability = 0
    with pytest.raises(TypeError):
        FIXED.over[t] = sp.Reals


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda: substitute(FIXED, {x: 0}), ValueError, "values can give a value to t, got x"),
        (lambda: substitute(FIXED, {n: 9}), ValueError, "cannot give a value to n"),
        (lambda: substitute(FIXED, {t: "1"}), TypeError, r"values\[t\] must be .* got '1'"),
        (lambda: weaken(LINE), TypeError, "old must be a Theorem"),
        (lambda: weaken(FIXED, event="Lh > 1"), TypeError, "event must be .* got 'Lh > 1'"),
        (lambda: weaken(FIXED, event=sp.Eq(Lh, 1)), TypeError, "event must be an inequality"),
        (lambda: chernoff_method(LINE, Lh - L >= 1), TypeError, "event must be Lh >= q"),
        (lambda: chernoff_method(LINE.claim, Lh >= 1), TypeError, "bound must be a Proof"),
        (lambda: union(), TypeError, "one or more"),
        (lambda: cases(t, FIXED), TypeError, "span must be"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


ROOT = prove(sqrt(x) <= (1 + x) / 2, {x: POSITIVE})


@pytest.mark.parametrize(
    "left, relation, right, follows",
    [
        (exp(3 * sqrt(t)), "<=", exp(3 * (1 + t) / 2), True),
        (-sqrt(t), ">=", -(1 + t) / 2, True),
        (-sqrt(t), "<=", -(1 + t) / 2, False),
        (sqrt(t), "<", (1 + t) / 2, False),
        (sqrt(t), "=", (1 + t) / 2, False),
        (sqrt(t), "<=", (1 + t) / 3, False),
    ],
    ids=str,
)
def test_a_lemma_gives_only_what_follows_from_it(left, relation, right, follows):
    line = applied(relation, right, ROOT, at={x: t})
    if follows:
        assert chain(left, line, over={t: POSITIVE}).counts == (1, 0, 0)
    else:
        with pytest.raises(NotProved, match="does not follow"):
            chain(left, line, over={t: POSITIVE})


@pytest.mark.parametrize("make, counts", [(cited, (0, 1, 0)), (argued, (0, 0, 1))])
def test_a_line_is_no_better_than_its_lemma(make, counts):
    lemma = chain(term("P"), make("<=", HALF, "so"))
    assert chain(2 * term("P"), applied("<=", 1, lemma)).counts == counts


def test_what_is_known_in_one_case_does_not_leak_into_another():
    y, z = sp.symbols("y z")
    always = weaken(substitute(TAIL, {q: 2 * L + 1 / n}), probability=exp(-1))
    # This is exp(-1) for x >= 0, and less for x < 0.
    chance = exp(-1) + x * z * sp.Abs(y + 1) - sp.Abs((x * z + y) * (y + 1) - y * (y + 1))
    # Reading this event teaches the checker that x**3 >= 0, on a range where that is hard to see.
    root = (x**3 * z**3) ** sp.Rational(1, 3)
    never = Lh >= 2 + sqrt(root**2 + 2 * root * y + y**2)
    others, below = {t: POSITIVE, z: POSITIVE, y: sp.Reals}, -sp.Rational(1, 10**5)
    theorems = [
        weaken(always, probability=chance, over=others | {x: Interval(0, oo)}),
        weaken(always, event=always.event | never, over=others | {x: Interval(exp(t) - 1 - t, oo)}),
        weaken(always, over=others | {x: Interval(below, 1)}),
    ]
    with pytest.raises(NotProved, match="only grow"):
        cases(x, *theorems, span=Interval(below, oo))


def test_an_event_that_sympy_reduces_to_a_constant_keeps_its_meaning():
    assert weaken(TAIL, event=(Lh >= define("c", q)) & (Lh < q)).event == sp.false
    with pytest.raises(NotProved, match="does not lie inside"):
        weaken(TAIL, event=(Lh >= q) | (Lh < q))


def test_a_counterexample_to_an_event_has_whole_numbers_where_they_belong():
    k = sp.Symbol("k", integer=True)
    with pytest.raises(NotProved, match="could not be shown"):
        weaken(substitute(TAIL, {q: k / 10}, {k: Interval(0, 10)}), event=Lh >= k**2 / 10)


def test_a_rule_does_not_write_out_a_swollen_name(monkeypatch):
    monkeypatch.setattr(work, "ALLOWANCE", 100_000)
    logistic, value = define("g", x * (1 - x), x), t
    for _ in range(40):
        value = logistic(value)
    with pytest.raises(NotProved, match="more work|too large"):
        substitute(TAIL, {q: value}, {t: UNIT})
