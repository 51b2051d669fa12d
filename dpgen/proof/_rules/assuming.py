"""Results that are brought in from elsewhere, and taken on trust."""

import sympy as sp
from sympy.logic.boolalg import Boolean

from dpgen.proof._arguments import Over, expression, ranges
from dpgen.proof._checker import within_limits
from dpgen.proof._guards import holds, in_order
from dpgen.proof._rebuilding import instance, neat, related, tidied, with_sides
from dpgen.proof._refusal import NotProved
from dpgen.proof._rules.concluding import concluded
from dpgen.proof._theorem import Theorem
from dpgen.proof.kernel import Mean
from dpgen.proof.kernel.premises import POPULATION, ROWS
from dpgen.proof.risk import V, Vh, bad, n

_x = sp.Dummy("x")


@within_limits()
def assume(
    event: Boolean,
    probability: sp.Expr,
    over: Over | None = None,
    *,
    source: str,
    epsilon: sp.Expr | None = None,
) -> Theorem:
    """Take a result on trust. Every theorem that uses it lists it, in `trusts` and when shown.

    Parameters
    ----------
    event : sympy relation, or an And or Or of them
    probability : sympy expression
    over : dict, optional
        The ranges of the parameters.
    source : str
        Where the result comes from.
    epsilon : sympy expression, optional
        If the result is about every `epsilon`-DP learner, and not about a fixed model.

    Examples
    --------
    >>> from dpgen.proof.risk import L, Lh
    >>> t = sp.Symbol("t")
    >>> over = {t: sp.Interval.open(0, sp.oo)}
    >>> assume(sp.Abs(L - Lh) >= t, V / (n * t**2), over, source="Chebyshev's inequality").trusts
    ("Chebyshev's inequality",)
    """
    if not isinstance(source, str) or not source.strip():
        raise ValueError(f"source must say where the result comes from, got {source!r}")
    chance = neat(expression("probability", probability))
    claim = Mean(sp.S.One, with_sides(event, neat), chance, sp.S.Zero, ())
    if claim.event.has(bad):
        raise NotProved("a result about `bad` would be about every event: use suppose for that")
    if epsilon is not None:
        claim = claim._replace(epsilon=tidied(expression("epsilon", epsilon)), among=sp.S.One)
    return concluded("assume", claim, ranges(over), [], source)


@within_limits()
def maurer_pontil(x: sp.Expr, over: Over) -> Theorem:
    """Assume Theorem 10 of Maurer and Pontil (2009): the sample's variance is seldom far too small.

    For a fixed model, P{sqrt(V) > sqrt(Vh) + sqrt(2*x/(n - 1))} <= exp(-x).

    Parameters
    ----------
    x : sympy expression
        Positive, and not random.
    over : dict
        The ranges of its symbols, and one for n that starts at 2 or later.
    """
    values, ordered = {_x: expression("x", x)}, in_order(dict(ROWS + POPULATION) | ranges(over))
    if not holds(n, ">=", sp.Integer(2), ordered):
        raise NotProved("a variance needs two rows: give n a range that starts at 2 or later")
    event = related(sp.sqrt(V), ">", instance(sp.sqrt(Vh) + sp.sqrt(2 * _x / (n - 1)), values))
    source = "Maurer and Pontil's bound on the variance"
    assumed = assume(event, instance(sp.exp(-_x), values), over, source=source)
    if not holds(values[_x], ">", sp.S.Zero, ordered):
        raise NotProved("the exponent must be positive", values[_x])
    return assumed
