"""The symbols of which a `Theorem` speaks.

A sample has `n` independent rows from one population, and a model's `loss` on a row lies in [0, 1].

============ =========================================================================
``n``        the number of rows, a whole number
``loss``     the loss on one row
``L``        its mean in the population, the true risk
``V``        its variance in the population
``Lh``       its mean in the sample, the empirical risk
``Vh``       its unbiased variance in the sample, which needs n >= 2
``R``        how much likelier the sample becomes once the learner's output is known
``r``        one row's factor of ``R``; given the earlier rows, its mean is 1
``a``        the least that ``r`` can be, given the earlier rows
``bad``      an event that stands for any event about the model and the sample
``here``     the probability, or the density, of one output on a data set
``there``    the same on a neighbouring data set
``Lh_there`` the empirical risk on a neighbouring data set
============ =========================================================================

`Lh` and `Vh` are random. `L` and `V` are not random for a fixed model, or for one output of a
learner. They are once we average over its outputs.
"""

import sympy as sp

from dpgen.proof._arguments import expression
from dpgen.proof._rebuilding import interval
from dpgen.proof._wording import refuse_floats
from dpgen.proof.kernel import statements
from dpgen.proof.kernel.statements import L, Lh, Lh_there, R, V, Vh, a, bad, here, loss, n, r, there

__all__ = ["L", "Lh", "Lh_there", "R", "V", "Vh", "a", "bad", "here", "loss", "n", "r", "there"]
__all__ += ["at_least", "at_most", "kl", "one_row", "product"]


def one_row(epsilon: sp.Expr) -> dict[sp.Symbol, sp.Interval]:
    """The ranges of `a`, `r` and `loss`, for a learner that is `epsilon`-DP."""
    factor = sp.exp(refuse_floats(expression("epsilon", epsilon)))
    weights = {
        a: interval(1 / factor, sp.S.One, True, True),
        r: interval(a, a * factor, True, True),
    }
    return weights | {loss: sp.Interval(0, 1)}


def kl(q: sp.Expr, p: sp.Expr) -> sp.Expr:
    """The divergence between coins of bias q and p, with 0 log 0 = 0.

    The checker uses its formula if the ranges plainly give 0 <= q <= 1 and 0 < p < 1. Where p is 0
    or 1 it may be infinite, and a theorem holds whatever number stands for it there.
    """
    return statements.Divergence(expression("q", q), expression("p", p))


def at_least(p: sp.Expr, q: sp.Expr) -> sp.Expr:
    """The chance that at least the share q of `n` coins of bias p fall heads."""
    return statements.AtLeast(n, expression("p", p), expression("q", q))


def at_most(p: sp.Expr, q: sp.Expr) -> sp.Expr:
    """The chance that at most the share q of `n` coins of bias p fall heads."""
    return statements.AtMost(n, expression("p", p), expression("q", q))


def product(factor: sp.Expr) -> sp.Expr:
    """The product over the rows of `factor`, a function of `loss` that is never negative."""
    return statements.RowProduct(expression("factor", factor))
