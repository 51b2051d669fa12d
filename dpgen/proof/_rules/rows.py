"""The rules that turn a bound on one row into a bound on the whole sample."""

import sympy as sp

from dpgen.proof._arguments import Over, expression, ranges
from dpgen.proof._checker import within_limits
from dpgen.proof._proof import Proof
from dpgen.proof._rebuilding import (
    INEQUALITIES,
    evaluated,
    instance,
    neat,
    replaced,
    tidied,
    with_sides,
)
from dpgen.proof._refusal import NotProved
from dpgen.proof._rules.concluding import all_checked, concluded, stated, without
from dpgen.proof._terms import Named
from dpgen.proof._theorem import Theorem
from dpgen.proof.kernel import Mean
from dpgen.proof.risk import L, Lh, R, V, Vh, a, at_least, at_most, loss, n, product, r

_ZERO, _ONE = sp.S.Zero, sp.S.One
# Blanks in the rules' formulas.
_u, _v, _q, _M = sp.symbols("u v q M", cls=sp.Dummy)


@within_limits()
def row_by_row(bound: Proof, over: Over | None = None, *, epsilon: sp.Expr = 0) -> Theorem:
    """Multiply a bound on one row's factor over all the rows, turning them over one at a time.

    If r**q * h(loss) lies under something whose mean is M, whatever the earlier rows were, then
    R**q times the product of h over the rows has a mean of at most M**n.

    Parameters
    ----------
    bound : Proof
        Of ``r**q * h(loss) <= M + b*(r - 1) + p(loss)``, on the ranges of `risk.one_row`. Here p
        has degree at most 2, and only b and p may depend on `a`. For a fixed model, leave out r.
    over : dict, optional
        Ranges for new symbols, and narrower ones for those of `bound`.
    epsilon : sympy expression, optional
        The learner's privacy, if the bound has `r` in it.
    """
    (left, right), given = all_checked("bound", bound), ranges(over)
    q, exponent, h = _ZERO, _ZERO, _ONE
    for factor in sp.Mul.make_args(evaluated(left if left.has(r) else _opened(left))):
        base, power = factor.as_base_exp()
        if base == r:
            q += power
        elif base == sp.E and _is_parabola(_opened(power)):
            exponent += _opened(power)
        else:
            h *= factor
    if h.has(r, a) or exponent.has(r, a) or q.has(r, a, loss):
        raise NotProved(
            "the smaller side must be a fixed power of r times a function of loss", left
        )
    u, v, w = (instance(exponent.diff(loss, k), {loss: _ZERO}) / max(k, 1) for k in range(3))
    mean, *slopes = _mean_and_slopes(right)
    summed = n * u + n * v * Lh + w * ((n - 1) * Vh + n * Lh**2)
    quantity = R**q * sp.exp(summed, evaluate=summed == 0) * (1 if h == 1 else product(h))
    claim = Mean(quantity, sp.true, instance(_M**n, {_M: mean}), _privacy(epsilon, left), ())
    over = without(bound.over, a, r, loss) | given
    return concluded("row_by_row", claim, over, [bound], h, q, u, v, w, mean, *slopes)


@within_limits()
def chernoff_method(
    bound: Proof, event: sp.Rel, over: Over | None = None, *, epsilon: sp.Expr = 0
) -> Theorem:
    """Turn a bound on one row's exponential into a tail of the empirical risk.

    If exp(u + v*loss) <= p(loss) on [0, 1], with p of degree at most 2, then p(loss) has mean
    M = p(L) + V*p''/2. By Markov's inequality, P{v*Lh >= v*q} <= M**n * exp(-n*(u + v*q)).

    Parameters
    ----------
    bound : Proof
        Of ``exp(u + v*loss) <= p(loss)``, with every line checked. For one output of a private
        learner, multiply the smaller side by `r`, as in `row_by_row`.
    event : sympy relation
        ``Lh >= q`` if v >= 0, or ``Lh <= q`` if v <= 0. The threshold q is not random.
    over : dict, optional
        Ranges for new symbols, and narrower ones for those of `bound`.
    epsilon : sympy expression, optional
        The learner's privacy, if the bound has `r` in it.
    """
    left = evaluated(_opened(all_checked("bound", bound)[0]))
    exponential = left / r if left.has(r) else left
    if not isinstance(exponential, sp.exp) or not _is_parabola(exponential.exp, degree=1):
        raise NotProved("the smaller side of the bound must be exp(u + v*loss)", left)
    moment = row_by_row(bound, over, epsilon=epsilon)
    values = {_u: instance(exponential.exp, {loss: _ZERO}), _v: exponential.exp.diff(loss)}
    weight = instance(sp.exp(-n * (_u + _v * _q)), values | {_q: _threshold(event)})
    claim = stated("moment", moment)
    tail = instance(_M * _u, {_M: claim.bound, _u: weight})
    claim = claim._replace(quantity=R if left.has(r) else _ONE, event=with_sides(event, neat))
    try:
        return concluded("linear", claim._replace(bound=tail), moment.over, [moment], _ZERO, weight)
    except NotProved as refused:
        if refused._purpose == "pointwise":
            refused.why = "the loss's coefficient in the exponent must have the sign of the tail"
        raise


@within_limits()
def coin_flips(
    bound: Proof, event: sp.Rel, over: Over | None = None, *, epsilon: sp.Expr = 0
) -> Theorem:
    """For the 0-1 loss: rows that are errors with chance at most p are no worse than coins.

    Parameters
    ----------
    bound : Proof
        That ``r*loss`` lies under something with mean p, as in `row_by_row`. For the lower tail,
        that it lies above such a thing.
    event : sympy relation
        ``Lh >= q`` or ``Lh <= q``. The threshold q is not random.
    over : dict, optional
        Ranges for new symbols, and narrower ones for those of `bound`.
    epsilon : sympy expression, optional
        The learner's privacy.
    """
    q, is_upper = _threshold(event), event.gts == Lh
    smaller, larger = all_checked("bound", bound)
    if (line := _opened(larger if is_upper else smaller)).diff(r).has(loss):
        side = "above" if is_upper else "below"
        raise NotProved(
            f"this tail needs r*loss bounded from {side}, by a line in r and loss", line
        )
    p, b, c, d = _mean_and_slopes(line)
    # The lower tail counts the right answers, and r*(1 - loss) is 1 + (r - 1) - r*loss.
    slopes = (b, c, d) if is_upper else (1 - b, -c, -d)
    tail, level = (at_least if is_upper else at_most)(p, q), _privacy(epsilon, smaller + larger)
    claim = Mean(R if level != 0 else _ONE, event, tail, level, (), zero_one=True)
    over = without(bound.over, a, r, loss) | ranges(over)
    return concluded("coin_flips", claim, over, [bound], is_upper, p, q, *slopes)


def _threshold(event: sp.Rel) -> sp.Expr:
    if not isinstance(event, INEQUALITIES) or Lh not in (event.lhs, event.rhs):
        raise TypeError(f"event must be Lh >= q or Lh <= q, got {event!r}")
    return event.lts if event.gts == Lh else event.gts


def _privacy(epsilon: sp.Expr, formula: sp.Expr) -> sp.Expr:
    if (epsilon := tidied(expression("epsilon", epsilon))) == 0 and formula.has(r):
        raise TypeError("epsilon must be given for a bound that has r in it, got 0")
    if epsilon != 0 and not formula.has(r):
        raise TypeError(
            f"epsilon is for a bound whose factor has the weight r in it, got {epsilon}"
        )
    return epsilon


def _opened(e: sp.Expr) -> sp.Expr:
    """`e` with the names written out that hide a row's loss or weight."""
    return e.replace(lambda part: isinstance(part, Named) and part.has(loss, r, a), tidied)


def _is_parabola(e: sp.Expr, degree: int = 2) -> bool:
    return bool(e.is_polynomial(loss)) and not sp.expand(e.diff(loss, degree)).has(loss)


def _mean_and_slopes(e: sp.Expr) -> list[sp.Expr]:
    """M, b, c and d, where e = M + b*(r - 1) + c*(loss - L) + d*((loss - L)**2 - V)."""
    polynomial = evaluated(e := _opened(e))
    b, c, d = polynomial.diff(r), polynomial.diff(loss), polynomial.diff(loss, 2) / 2
    if not _is_parabola(polynomial) or b.has(r, loss):
        raise NotProved("the bound must be linear in r, plus a polynomial of degree 2 or less", e)
    c, d = (instance(slope, {loss: L}) for slope in (c, d))
    mean = instance(_M + _u * V, {_M: replaced(e, {loss: L, r: _ONE}), _u: d})
    if (mean := sp.expand(mean) if mean.has(a) else mean).has(a):
        raise NotProved("the mean of the bound may not depend on the earlier rows", mean)
    return [mean, b, c, d]
