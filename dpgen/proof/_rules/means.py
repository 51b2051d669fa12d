"""The rules that combine means, and that make one tail out of many."""

from collections.abc import Sequence

import sympy as sp
from sympy.logic.boolalg import Boolean

from dpgen.proof._arguments import Over, expression, ranges
from dpgen.proof._checker import within_limits
from dpgen.proof._proof import Proof
from dpgen.proof._rebuilding import INEQUALITIES, instance, neat, related, with_sides
from dpgen.proof._refusal import NotProved
from dpgen.proof._rules.concluding import (
    Lemmas,
    concluded,
    lemmas_in,
    narrowest,
    restated,
    shared,
    stated,
    without,
)
from dpgen.proof._rules.restating import with_last
from dpgen.proof._theorem import Theorem
from dpgen.proof._wording import NEEDS, refuse_floats
from dpgen.proof.kernel import Mean
from dpgen.proof.kernel.scopes import ends
from dpgen.proof.risk import L, Lh, R, V, n


@within_limits()
def linear(
    terms: Sequence[tuple[sp.Expr, Theorem]],
    *,
    event: Boolean = sp.true,
    quantity: sp.Expr | None = None,
    constant: sp.Expr = 0,
    over: Over | None = None,
    using: Lemmas = (),
) -> Theorem:
    """What lies under a weighted sum at every outcome has a mean under the sum of the means.

    Markov's inequality is this rule with one term, and Hölder's is this rule with two.

    Parameters
    ----------
    terms : list of (weight, Theorem)
        The weights are not negative, and not random. With no terms, only `constant` is left.
    event : sympy relation, or an And or Or of them, optional
        The event whose chance is to be bounded: given the output, if a term has `R` in it.
    quantity : sympy expression, optional
        To bound the mean of this instead. With an event, it counts only where that happens.
    constant : sympy expression, optional
        Added to the weighted sum.
    over : dict, optional
        Ranges for new symbols, and narrower ones for the old.
    using : Proof, or a list of them, optional
        Lemmas that show the inequality at each outcome.
    """
    if not isinstance(terms, Sequence) or any(
        not isinstance(t, tuple) or len(t) != 2 for t in terms
    ):
        raise TypeError(f"terms must be a list of (weight, Theorem) pairs, got {terms!r}")
    weights = [refuse_floats(expression("each weight", weight)) for weight, _ in terms]
    theorems = [each for _, each in terms]
    constant = refuse_floats(expression("constant", constant))
    claim = shared(theorems) if theorems else Mean(sp.S.One, event, constant, sp.S.Zero, ())
    if quantity is None and event is sp.true and theorems:
        raise TypeError("event or quantity must say what is to be bounded, got neither")
    if quantity is None:
        quantity = R if claim.among is None and claim.epsilon != 0 else sp.S.One
    shares = [
        sp.Mul(weight, stated("each", each).bound, evaluate=False)
        for weight, each in zip(weights, theorems, strict=True)
    ]
    claim = claim._replace(
        quantity=expression("quantity", quantity),
        event=with_sides(event, neat),
        bound=neat(sp.Add(constant, *shares, evaluate=False)),
    )
    premises: list[Theorem | Proof] = [*theorems, *lemmas_in(using)]
    return concluded(
        "linear", claim, narrowest(theorems) | ranges(over), premises, constant, *weights
    )


@within_limits()
def union(*theorems: Theorem, among: sp.Expr | None = None) -> Theorem:
    """The union bound: the chance that one of the events happens is at most the sum.

    The result holds where the ranges of all the theorems overlap.

    Parameters
    ----------
    *theorems : Theorem
    among : sympy expression, optional
        A number k of models, which may be a symbol. The result is then k times as likely, and is
        about a model that is picked in any way from k fixed models, or from k learners' outputs.
    """
    first = shared(theorems)
    if any(each.event is None for each in theorems):
        raise NotProved("a union is of events, and one theorem bounds the mean of something else")
    if len({each._fact.statement.quantity for each in theorems}) > 1:
        raise NotProved("one theorem is about a fixed model, and another about a private learner")
    events = [stated("each", each).event for each in theorems]
    either = linear([(1, each) for each in theorems], event=sp.Or(*events), quantity=first.quantity)
    return either if among is None else average(either, among=among)


@within_limits()
def average(old: Theorem, *, among: sp.Expr = 1) -> Theorem:
    """What is rare given each output of a learner is rare for the learner.

    Parameters
    ----------
    old : Theorem
        About an event, for all L and V. Its probability and ranges do not depend on them.
    among : sympy expression, optional
        As in `union`.
    """
    claim, k = stated("old", old), refuse_floats(expression("among", among))
    if old.event is None:
        raise NotProved("only the chance of an event can be averaged over the outputs")
    if k.is_Rational and k < 1:
        raise NotProved(NEEDS["no model"], k)
    if claim.among not in (None, 1):
        raise NotProved("the theorem already covers several models: give the whole number at once")
    claim = claim._replace(quantity=sp.S.One, among=k, bound=k * claim.bound)
    over = dict.fromkeys(sp.ordered(k.free_symbols - old.over.keys()), sp.Interval(1, sp.oo))
    return concluded("average", claim, without(old.over, L, V) | over, [old])


@within_limits()
def p_value(tail: Theorem, level: sp.Expr, over: Over | None = None) -> Theorem:
    """A tail, taken at the empirical risk itself, is seldom small.

    If P{Lh <= q} <= g(q) for each q in a range, then the chance that Lh is in that range and
    g(Lh) <= level is at most level. The same holds for the upper tail.

    Parameters
    ----------
    tail : Theorem
        About ``Lh <= q`` or ``Lh >= q``, where q is a parameter that only the bound also uses.
    level : sympy expression
        Not negative, and not random.
    over : dict, optional
        Ranges for new symbols, and narrower ones for the old.
    """
    claim, level = stated("tail", tail), expression("level", level)
    is_tail = tail.event is not None and isinstance(claim.event, INEQUALITIES)
    if not is_tail or Lh not in claim.event.args:
        raise NotProved("the theorem must be about Lh <= q or Lh >= q", tail.event)
    event = claim.event if claim.event.lhs == Lh else claim.event.reversed
    if (q := event.rhs) not in without(tail.over, n, L, V):
        raise NotProved("the threshold must be a parameter, with a range of its own", q)
    if event != claim.event:
        tail = restated(tail, claim._replace(event=event), tail.over)
    low, high, low_closed, high_closed = ends(tail.over[q])
    # An end that every empirical risk respects need not be mentioned.
    limits = [(low, ">" + "=" * low_closed, (0, ">=")), (high, "<" + "=" * high_closed, (1, "<="))]
    inside = [
        related(Lh, sign, end)
        for end, sign, usual in limits
        if usual != (end, sign) and end is not None
    ]
    rare = sp.And(*inside, related(instance(claim.bound, {q: Lh}), "<=", level))
    over = without(tail.over, q) | ranges(over)
    return concluded(
        "p_value", claim._replace(event=rare, bound=level), over, [with_last(tail, q)], level
    )
