"""The rules about privacy itself, and those that carry a theorem over to a private learner."""

import sympy as sp

from dpgen.proof import theorems
from dpgen.proof._arguments import Over, expression, ranges
from dpgen.proof._checker import established, within_limits
from dpgen.proof._guards import in_order
from dpgen.proof._proof import Proof
from dpgen.proof._rebuilding import evaluated, instance, tidied, unfolded
from dpgen.proof._refusal import NotProved
from dpgen.proof._rules.concluding import all_checked, concluded, stated, without
from dpgen.proof._theorem import Theorem
from dpgen.proof.kernel import Argument, Mean, Privacy
from dpgen.proof.kernel.premises import ROWS
from dpgen.proof.kernel.scopes import ends
from dpgen.proof.risk import L, Lh, Lh_there, V, bad, here, n, there

_CHANCES = sp.Interval.Lopen(0, 1)


@within_limits()
def summed(pointwise: Proof) -> Theorem:
    """Add up an inequality between two densities over any set of outputs. This gives Lemma 1.

    Parameters
    ----------
    pointwise : Proof
        Of ``here <= factor * there``, with every line checked, and a factor that is the same at
        every output. The range of `here` is the hypothesis: it goes from 0 to a bound in `there`.
    """
    left, right = map(unfolded, all_checked("pointwise", pointwise))
    if left != here or here not in pointwise.over or ends(pointwise.over[here])[1] is None:
        raise NotProved("the proof must start from `here`, and give it a range with an upper end")
    most, over = unfolded(ends(pointwise.over[here])[1]), without(pointwise.over, here, there)
    claim = Privacy(most, _logarithm(evaluated(right).diff(there)), in_order(over))
    return Theorem(established(Argument(claim, "sum_over_outputs", ((pointwise._fact, ()),)))[0])


@within_limits()
def normalized(one_weight: Proof, epsilon: sp.Expr, *, by: Theorem | None = None) -> Theorem:
    """To draw a model with probability proportional to a weight W(Lh) is private.

    A bound on each weight is summed over the outputs, to bound the normalizer. Lemma 1 is then
    applied to the quotient.

    Parameters
    ----------
    one_weight : Proof
        Of ``W(Lh_there) <= factor * W(Lh)``, for every `Lh_there` within 1/n of `Lh`.
    epsilon : sympy expression
        The privacy that is claimed.
    by : Theorem, optional
        A theorem from `summed`, with one parameter. By default it is `theorems.lemma_1`.
    """
    by, epsilon = theorems.lemma_1 if by is None else by, expression("epsilon", epsilon)
    if type(by) is not Theorem or by._fact.argument.rule != "sum_over_outputs":
        raise TypeError(f"by must be a Theorem that summed returned, got {by!r}")
    if by.over.keys() - {by.epsilon, n}:
        raise TypeError(f"by must have no parameter but its epsilon, got {by!r}")
    left, right = map(tidied, all_checked("one_weight", one_weight))
    if left.has(Lh) or right.has(Lh_there):
        raise NotProved("the proof must be of W(Lh_there) <= factor * W(Lh), that way round", left)
    weight = instance(left, {Lh_there: Lh})
    over = dict(ROWS) | without(one_weight.over, Lh, Lh_there)
    claim = Privacy(weight, epsilon, in_order(over), True)
    premises = (by._fact, ((by.epsilon, epsilon),)), (one_weight._fact, ())
    if (factor := sp.powsimp(right / weight)).has(Lh):
        raise NotProved("the larger side must be W(Lh) times a factor that is free of Lh", factor)
    return Theorem(established(Argument(claim, "normalize", premises, (factor,)))[0])


@within_limits()
def suppose(probability: sp.Expr, over: Over | None = None) -> Theorem:
    """The hypothesis that the event `bad` has at most this chance for every fixed model.

    Every theorem that uses it states it. `transfer` later puts a real event in place of `bad`.

    Parameters
    ----------
    probability : sympy expression
    over : dict, optional
        The ranges of its symbols.
    """
    chance = expression("probability", probability)
    claim = Mean(sp.S.One, bad, chance, sp.S.Zero, (), hypothesis=chance)
    return concluded("suppose", claim, ranges(over), [])


@within_limits()
def transfer(old: Theorem, epsilon: sp.Expr, *, by: Theorem | None = None) -> Theorem:
    """Theorem 1: what is rare for every fixed model is rare for a private learner's model.

    If the probability is at most b for every fixed model, and epsilon <= sqrt(log(1/b)/(2*n)), it
    is at most 3*sqrt(b) for an epsilon-DP learner.

    Parameters
    ----------
    old : Theorem
        About a fixed model, for all L and V. Its probability and ranges do not depend on them.
    epsilon : sympy expression
        In the theorem's parameters.
    by : Theorem, optional
        Another theorem about `bad` to use in place of `theorems.theorem_1`, such as
        `theorems.sharper_theorem_1`. Its only parameters are its hypothesis and its epsilon.
    """
    claim, epsilon = stated("old", old), tidied(expression("epsilon", epsilon))
    if old.epsilon is not None:
        raise NotProved("Theorem 1 starts from a fixed model, and this is about a private learner")
    general = stated("by", by := theorems.theorem_1 if by is None else by)
    if general.event != bad or general.among is None or general.hypothesis not in by.over:
        raise TypeError(f"by must be a Theorem about a learner and the event bad, got {by!r}")
    if spare := by.over.keys() - {n, general.epsilon, general.hypothesis, *old.over}:
        raise TypeError(f"by must have no parameter but its hypothesis and epsilon, got {spare}")
    values = {general.epsilon: epsilon} if general.epsilon in by.over else {}
    values |= {general.hypothesis: old.probability}
    claim = claim._replace(
        bound=instance(general.bound, values),
        epsilon=epsilon,
        over=in_order(without(old.over, L, V)),
        among=general.among,
        zero_one=claim.zero_one or general.zero_one,
    )
    premises = (by._fact, tuple(values.items())), (old._fact, ())
    try:
        return Theorem(established(Argument(claim, "instantiate", premises))[0])
    except NotProved as refused:
        if refused._purpose == "range" and (symbol := refused._subjects[0]) in values:
            needs = "a positive epsilon" if epsilon == 0 else "a small enough epsilon"
            if symbol != general.epsilon:
                needs = (
                    "a bound in (0, 1]" if by.over[symbol] == _CHANCES else "a bound in its range"
                )
            refused.why = f"Theorem 1 needs {needs}, and {refused.why}"
        raise


def _logarithm(factor: sp.Expr) -> sp.Expr:
    return factor.exp if isinstance(factor, sp.exp) else evaluated(sp.log(factor, evaluate=False))
