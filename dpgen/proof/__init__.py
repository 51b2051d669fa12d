r"""A small proof checker for equations and inequalities between real expressions.

`prove` takes a claim and a range for each symbol. It returns a `Proof`, or raises `NotProved`.

>>> import sympy as sp
>>> from dpgen.proof import argued, chain, checked, cited, define, prove, refusal, term
>>> x, p, q = sp.symbols("x p q")
>>> prove(sp.exp(x) >= 1 + x, over={x: sp.Reals})
exp(x)
  >= x + 1    [checked by monotone]
for x in (-oo, oo)

A hypothesis such as q <= p goes into the ranges. Use plain symbols, and ``sp.Rational`` in place
of floats. `define` names a formula, so that the proof shows the name.

>>> kl = define("kl", q * sp.log(q / p) + (1 - q) * sp.log((1 - q) / (1 - p)), q, p)
>>> below = {p: sp.Interval.open(0, 1), q: sp.Interval.Lopen(0, p)}
>>> proof = prove(kl(q, p) >= (p - q) ** 2 / (2 * p), over=below)
>>> proof.claim.rhs, proof.over[q]
((p - q)**2/(2*p), Interval.Lopen(0, p))

`chain` proves a relation line by line. Each line is `checked`, `cited` or `argued`. A probability
or an expectation is an opaque `term`, and a line that touches one cannot be checked.

>>> tail = chain(
...     term("P(X > x)"),
...     cited("<=", term("E[X]") / x, "Markov's inequality"),
...     argued("=", 1 / x, "X has mean 1"),
...     checked("<=", sp.Rational(1, 2)),
...     over={x: sp.Interval(2, sp.oo)},
... )
>>> tail.claim, tail.counts
(P(X > x) <= 1/2, Counts(checked=1, cited=1, argued=1))

`refusal` returns the `NotProved` for display, and raises if the claim is proved after all.

>>> refusal(x**2 >= x, over={x: sp.Interval(0, 1)})
not proved: it is false
  claim: x**2 >= x
  for x in [0, 1]
  stuck at: x**2 - x >= 0
  counterexample: x = 1/2

The rules are *identity* (the difference factors to 0), *sign* (read the sign of each factor, by
cases if need be), *squares* (b >= 0 and a**2 <= b**2 give a <= b) and *monotone* (a value at one
point, and the sign of the derivative). Before any of them, both sides must be shown to be defined
on the whole of the ranges, so ``q * log(q)`` needs a range that is open at 0. Expressions may use
arithmetic, powers, exp, log, sinh, cosh, tanh, Abs, Max and Min.

The checker sees a claim after sympy's automatic simplification, and proves the claim that it
displays. If sympy reduces a claim to True, pass ``sp.Eq(a, b, evaluate=False)`` or
``sp.Le(a, b, evaluate=False)``, or use a chain.
"""

from dpgen import _extras

with _extras.needed("proof", by="dpgen.proof"):
    from dpgen.proof._proof import Proof, argued, chain, checked, cited, prove, refusal
    from dpgen.proof._refusal import NotProved
    from dpgen.proof._terms import define, term

__all__ = [
    "NotProved",
    "Proof",
    "argued",
    "chain",
    "checked",
    "cited",
    "define",
    "prove",
    "refusal",
    "term",
]
