"""What can be stated, in sympy's terms, and what a statement means.

A sample has n independent rows from any population. Fix a model f, whose loss lies in [0, 1]. That
has mean L and variance V in the population, and mean Lh and unbiased variance Vh in the sample.

An epsilon-DP learner outputs f on the data set s with a probability or density p(s), which changes
by a factor of at most exp(epsilon) when a row is replaced. R is p(S) over its mean, so to weight by
R is to condition on the output. It is a product of one weight r for each row. Given the earlier
rows, r has mean 1, and lies in [a, a exp(epsilon)] for some a in [exp(-epsilon), 1].
"""

from typing import NamedTuple

import sympy as sp

# Each range may use the symbols before it.
Ranges = tuple[tuple[sp.Symbol, sp.Set], ...]


class Term(sp.Symbol):
    """A quantity that the checker cannot look inside. Its name is LaTeX."""


class Definition(sp.Function):
    """This stands for `formula`, with its arguments in place of `symbols`."""

    formula: sp.Expr
    symbols: tuple[sp.Symbol, ...]


class RowProduct(sp.Function):
    """The product over the rows of a function of `loss` that is never negative."""


class AtLeast(sp.Function):
    """Of n, p and q: P{Bin(n, p) >= n q}, with n rounded down and p clipped to [0, 1]."""


class AtMost(sp.Function):
    """Of n, p and q: P{Bin(n, p) <= n q}, likewise."""


class Divergence(sp.Function):
    """Of q and p: kl(q, p), if 0 <= q <= 1 and 0 < p < 1. Elsewhere it may be any number >= 0."""


n, L, V, Lh, Vh, loss, R, r, a = sp.symbols("n L V Lh Vh ell R_n r_i a_i")
here, there, Lh_there = Term(r"p(f \mid s)"), Term(r"p(f \mid s')"), Term(r"\widehat{L}'")
# An event that stands for any event about the model and the sample.
bad = Term(r"S \in D(f)")


class Inequality(NamedTuple):
    """At every point of the ranges both sides are defined, and they stand in the relation."""

    left: sp.Expr
    relation: str
    right: sp.Expr
    over: Ranges


class Mean(NamedTuple):
    """`quantity`, counted only where the event happens, has a mean of at most `bound`.

    If `among` is None, that is for each output of an epsilon-DP learner, so L and V are not random.
    Otherwise it is for a model picked, in any way, from the outputs of at most that many such
    learners. It supposes that `bad` has at most the chance `hypothesis` for a fixed model, and with
    `zero_one` that every loss is 0 or 1. Unless `over` restricts them, n, L and V may be anything.
    """

    quantity: sp.Expr
    event: sp.Basic
    bound: sp.Expr
    epsilon: sp.Expr
    over: Ranges
    among: sp.Expr | None = None
    hypothesis: sp.Expr = sp.S.One
    zero_one: bool = False


class Privacy(NamedTuple):
    """An algorithm is epsilon-DP if `here` <= `formula` at every output, for all neighbours.

    With `is_weight`, it is so if its density is proportional to `formula`, a function of Lh, over a
    base measure that is finite, is not zero, and does not depend on the data.
    """

    formula: sp.Expr
    epsilon: sp.Expr
    over: Ranges
    is_weight: bool = False
