r"""A proof checker for inequalities between real expressions, and for theorems about a risk.

`prove` takes a claim and a range for each symbol. It returns a `Proof`, or raises `NotProved`.

>>> import sympy as sp
>>> from dpgen.proof import argued, chain, checked, cited, define, prove, refusal, term
>>> x, p, q = sp.symbols("x p q")
>>> prove(sp.exp(x) >= 1 + x, over={x: sp.Reals})
exp(x)
  >= x + 1    [checked]
for x in (-oo, oo)

A hypothesis such as q <= p goes into the ranges. Use ``sp.Rational`` in place of floats. `define`
names a formula, so that the proof shows the name.

>>> kl = define("kl", q * sp.log(q / p) + (1 - q) * sp.log((1 - q) / (1 - p)), q, p)
>>> below = {p: sp.Interval.open(0, 1), q: sp.Interval.Lopen(0, p)}
>>> proof = prove(kl(q, p) >= (p - q) ** 2 / (2 * p), over=below)
>>> proof.claim.rhs, proof.over[q]
((p - q)**2/(2*p), Interval.Lopen(0, p))

`chain` proves a relation line by line. Each line is `checked`, `cited` or `argued`, or has an
earlier proof `applied` to it. A `term` is a quantity that the checker cannot look inside.

>>> tail = chain(
...     term("P(X > x)"),
...     cited("<=", term("E[X]") / x, "Markov's inequality"),
...     argued("=", 1 / x, "X has mean 1"),
...     checked("<=", sp.Rational(1, 2)),
...     over={x: sp.Interval(2, sp.oo)},
... )
>>> tail.claim, tail.counts
(P(X > x) <= 1/2, Counts(checked=1, cited=1, argued=1))

A `Theorem` bounds the probability of an event in the symbols of `dpgen.proof.risk`. Only the rules
make one, and they accept no line that is cited or argued.

>>> from dpgen.proof import chernoff_method, weaken
>>> from dpgen.proof.risk import L, Lh, loss, n
>>> line = prove(sp.exp(loss) <= 1 + 2 * loss, over={loss: sp.Interval(0, 1)})
>>> rare = chernoff_method(line, Lh >= 2 * L + x / n, over={x: sp.Reals})
>>> weaken(rare, probability=sp.exp(-x))
For a fixed model, every population and every loss in [0, 1]:
P{Lh >= 2*L + x/n}
  <= exp(-x)    [checked: nothing is cited]
for n in [1, oo), x in (-oo, oo)

`refusal` returns the `NotProved` for display, and raises if the claim is proved after all.

>>> refusal(x**2 >= x, over={x: sp.Interval(0, 1)})
not proved: it is false
  claim: x**2 >= x
  for x in [0, 1]
  stuck at: x**2 - x >= 0
  counterexample: x = 1/2

Only `dpgen.proof.kernel` can accept a step. The rest searches for the witnesses that it checks. A
proof or a theorem can be saved with its witnesses, and loading it checks it again.

>>> from dpgen.proof import Proof
>>> Proof.from_json(proof.to_json()).counts
Counts(checked=1, cited=0, argued=0)

Both sides of a claim must be defined on the whole of the ranges, so ``q * log(q)`` needs a range
that is open at 0. Expressions may use arithmetic, powers, exp, log, sinh, cosh, tanh, Abs, Max and
Min. Each line and each rule gives up after a fixed amount of work: a few seconds, and under 100 MB.

The checker sees a claim after sympy's automatic simplification, and proves the claim that it
displays. If sympy reduces a claim to True, pass ``sp.Eq(a, b, evaluate=False)`` or
``sp.Le(a, b, evaluate=False)``, or use a chain.
"""

from dpgen._support import extras

with extras.needed("proof", by="dpgen.proof"):
    from dpgen.proof import theorems
    from dpgen.proof._display.formulas import latex
    from dpgen.proof._proof import Proof, applied, argued, chain, checked, cited, prove, refusal
    from dpgen.proof._refusal import NotProved
    from dpgen.proof._rules.assuming import assume, maurer_pontil
    from dpgen.proof._rules.learners import normalized, summed, suppose, transfer
    from dpgen.proof._rules.means import average, linear, p_value, union
    from dpgen.proof._rules.restating import cases, limit, substitute, weaken
    from dpgen.proof._rules.rows import chernoff_method, coin_flips, row_by_row
    from dpgen.proof._terms import define, term
    from dpgen.proof._theorem import Theorem

__all__ = [
    "NotProved",
    "Proof",
    "Theorem",
    "applied",
    "argued",
    "cases",
    "chain",
    "checked",
    "chernoff_method",
    "cited",
    "define",
    "latex",
    "maurer_pontil",
    "prove",
    "refusal",
    "substitute",
    "summed",
    "term",
    "transfer",
    "union",
    "weaken",
    "assume",
    "average",
    "coin_flips",
    "limit",
    "linear",
    "normalized",
    "p_value",
    "row_by_row",
    "suppose",
    "theorems",
]
