"""Try to refute a theorem by listing every outcome of some private learners.

This owes nothing to the checker. It takes from it only the statement, and gives that the meaning
that `kernel/statements.py` describes. Arrays run over settings, then outputs, then data sets.
"""

import itertools
import operator
from functools import reduce

import numpy as np
import sympy as sp
from learners import ROWS, STEPS, memorizers, tables
from scipy.special import bdtr, bdtrc

from dpgen.proof.kernel import statements as st
from dpgen.proof.kernel.statements import L, Lh, R, V, Vh, bad, loss, n, there

# With ordinary floats, a power of n can underflow though its product with a factor does not.
Real = np.longdouble
TIE, ROUNDING = 1e-13, 1e-9
# For each learner, settings are sampled down to about this many outcomes in all.
MOST_OUTCOMES, FEWEST_SETTINGS = 8000, 48
OFFSETS = np.array([0, *STEPS, *(-step for step in STEPS)])


def at_least(rows, p, q):
    rows = np.floor(rows)
    heads = np.clip(np.ceil(rows * q - ROUNDING), 0, rows + 1).astype(float)
    return Real(bdtrc(heads - 1, rows.astype(int), np.clip(p, 0, 1).astype(float)))


def at_most(rows, p, q):
    rows = np.floor(rows)
    heads = np.minimum(np.floor(rows * q + ROUNDING), rows).astype(float)
    return Real(
        np.where(heads < 0, 0, bdtr(heads, rows.astype(int), np.clip(p, 0, 1).astype(float)))
    )


def divergence(q, p, elsewhere):
    terms = (np.where(x > 0, x * np.log(x / y), 0) for x, y in [(q, p), (1 - q, 1 - p)])
    return np.where((q >= 0) & (q <= 1) & (p > 0) & (p < 1), sum(terms), elsewhere)


def compared(relation):
    """Sides that differ only by rounding are equal."""

    def compare(left, right):
        is_tie = abs(left - right) <= TIE * np.minimum(abs(left), abs(right))
        return np.where(is_tie, relation(0, 0), relation(left, right))

    return compare


def folded(function):
    return lambda *arguments: reduce(function, arguments)


FUNCTIONS = {
    sp.Add: folded(np.add),
    sp.Mul: folded(np.multiply),
    sp.Max: folded(np.maximum),
    sp.Min: folded(np.minimum),
    sp.And: folded(np.logical_and),
    sp.Or: folded(np.logical_or),
    sp.Pow: np.power,
    sp.Abs: np.abs,
    st.AtLeast: at_least,
    st.AtMost: at_most,
}
FUNCTIONS |= {getattr(sp, f): getattr(np, f) for f in ("exp", "log", "sinh", "cosh", "tanh")}
FUNCTIONS |= {
    getattr(sp, r): compared(getattr(operator, r.lower())) for r in ("Le", "Lt", "Ge", "Gt")
}


def value(e, at):
    """`at` has an array for each symbol. Its other keys are strings, for what is no symbol's."""
    if e.is_Symbol:
        return at[e]
    if e.is_Rational:
        return Real(e.p) / Real(e.q)
    if not e.args:
        return np.bool_(bool(e)) if e in (sp.true, sp.false) else Real(float(e))
    if isinstance(e, st.RowProduct):
        by_row = {s: x if isinstance(s, str) else np.expand_dims(x, -1) for s, x in at.items()}
        factors = value(e.args[0], by_row | {loss: at["losses"][:, :, None]})
        return np.exp((np.maximum(np.log(factors), -1e9) * at["counts"]).sum(-1))
    arguments = [value(argument, at) for argument in e.args]
    if isinstance(e, st.Definition):
        return value(e.formula, at | dict(zip(e.symbols, arguments, strict=True)))
    if isinstance(e, st.Divergence):
        return divergence(*arguments, at["undefined kl"])
    if e.is_Pow and e.exp is sp.S.Half:
        return np.sqrt(arguments[0])
    return FUNCTIONS[type(e)](*arguments)


def parts(e):
    """Those inside a named formula too."""
    for part in sp.preorder_traversal(e):
        yield part
        if isinstance(part, st.Definition):
            yield from parts(part.formula)


def ends(span, at):
    """For each piece, its two ends and whether each is closed."""
    for piece in span.args if isinstance(span, sp.Union) else [span]:
        is_point = isinstance(piece, sp.FiniteSet)
        both = piece.args * 2 if is_point else (piece.start, piece.end)
        low, high = (value(end, at) + 0 * at[n] for end in both)
        yield low, high, is_point or not piece.left_open, is_point or not piece.right_open


def is_inside(x, span, at):
    return np.logical_or.reduce(
        [
            ((low < x) | (low == x) & has_low) & ((x < high) | (x == high) & has_high)
            for low, high, has_low, has_high in ends(span, at)
        ]
    )


def settings(over, given, constants, most):
    """A column for each symbol. Parameters lie at and near the ends of their ranges."""
    rng = np.random.default_rng([int(given[n][0]), int(1e6 * given.get(L, [0])[0])])
    for symbol, span in over:
        if symbol not in given:
            anchors = [
                np.nan_to_num(anchor, posinf=0, neginf=0)[:, None] + offsets
                for low, high, *_ in ends(span, given | constants)
                for anchor, offsets in [(low, OFFSETS), (high, OFFSETS), ((low + high) / 2, [0])]
            ]
            grid = np.sort(
                np.round(np.hstack(anchors)) if symbol.is_integer else np.hstack(anchors)
            )
            rows, columns = np.nonzero(np.diff(grid, prepend=-np.inf))
            given = {s: column[rows] for s, column in given.items()} | {symbol: grid[rows, columns]}
        kept = rng.permutation(np.flatnonzero(is_inside(given[symbol], span, given | constants)))
        given = {s: column[kept[: 4 * most]] for s, column in given.items()}
    return {s: column[:most] for s, column in given.items()}


def worst_event(gain, prior, budget):
    """The share of each data set that `bad` takes: those that gain the most, while it can.

    A share is possible, since a row may carry a random label on which no loss depends.
    """
    order = np.argsort(-gain, axis=-1)
    chances, shares = prior[order], np.empty(gain.shape, Real)
    before = np.cumsum(np.insert(chances, 0, 0, axis=-1), axis=-1)[..., :-1]
    np.put_along_axis(shares, order, np.clip((budget - before) / chances, 0, 1), axis=-1)
    return shares * (gain > 0)


def refutation_by(learner, claim, undefined_kl=0):
    """A setting in which this learner's mean is above the claim's bound, or None."""
    per_output, outputs = claim.among is None, np.arange(len(learner.losses))
    given, constants = {n: Real([learner.n])}, {"undefined kl": undefined_kl}
    if per_output:
        given = {n: given[n] + 0 * outputs, L: learner.L[:, 0], V: learner.V[:, 0], "f": outputs}
    size = len(learner.prior) * (1 if per_output else len(outputs))
    columns = settings(claim.over, given, constants, max(MOST_OUTCOMES // size, FEWEST_SETTINGS))
    if not (count := len(columns[n])):
        return None
    bound, epsilon, supposed, k = (
        value(e, columns | constants) + np.zeros(count)
        for e in (
            claim.bound,
            claim.epsilon,
            claim.hypothesis,
            sp.S.One if per_output else claim.among,
        )
    )
    chosen = columns["f"][:, None] if per_output and len(outputs) > 1 else outputs[None]
    weight = learner.likelihood(epsilon)
    at = {L: learner.L, V: learner.V, Lh: learner.Lh, Vh: learner.Vh, "losses": learner.losses}
    at = {s: table[chosen] for s, table in at.items()} | constants | {"counts": learner.counts}
    at |= {s: column[:, None, None] for s, column in columns.items()}
    if per_output:
        weight = np.take_along_axis(weight, chosen[..., None], axis=1)
        at[R], weight = weight / (weight @ learner.prior)[..., None], np.ones(weight.shape)
    weight = weight * value(claim.quantity, at)
    counted = np.where(value(claim.event, at | {bad: False}), weight, 0)
    if claim.event.has(bad):
        gain = np.where(value(claim.event, at | {bad: True}), weight, 0) - counted
        counted += gain * worst_event(gain, learner.prior, supposed[:, None, None])
    counted *= learner.prior
    mean, scale = counted.sum((1, 2)), abs(counted).sum((1, 2)) + abs(bound)
    if claim.quantity == 1 and claim.among not in (None, 1):
        mean = learner.chance_among(np.floor(k), counted)
    can_apply = (epsilon >= 0) & (supposed >= 0) & (k >= 1)
    is_false = can_apply & (mean > bound + ROUNDING * scale + 1e-300)
    return first(is_false, columns | {"mean": mean, "bound": bound}, learner=learner)


def first(is_false, columns, **notes):
    if not is_false.any():
        return None
    return {str(name): float(column[is_false.argmax()]) for name, column in columns.items()} | notes


def row_counts(claim):
    """The fewest rows that the claim allows are tried too."""
    span = dict(claim.over).get(n, sp.Reals)
    fewest = span.start if isinstance(span, sp.Interval) else span.args[0]
    return sorted(
        {*ROWS, int(fewest)} if isinstance(fewest, sp.Integer) and 0 < fewest < 3000 else ROWS
    )


def learners_for(claim):
    sees_the_learner = claim.among is not None or claim.quantity.has(R) or claim.event.has(R)
    directions = [-1, 1] if sees_the_learner and claim.epsilon != 0 else [1]
    large = [
        x for pair in itertools.product(row_counts(claim), directions) for x in memorizers(*pair)
    ]
    return [each for each in large + tables() if each.is_zero_one or not claim.zero_one]


def refutation_of_a_mean(claim, learners):
    formulas = sp.Tuple(claim.quantity, claim.event, claim.bound)
    has_kl = any(isinstance(part, st.Divergence) for part in parts(formulas))
    for learner in learners:
        has_a_certain_loss = np.isin(learner.L, [0, 1]).any()
        for undefined_kl in [1e6, 0] if has_kl and has_a_certain_loss else [1e6]:
            if found := refutation_by(learner, claim, undefined_kl):
                return found
    return None


def pairs_that_obey(formula, at):
    """Two outputs' chances on two neighbours, up to the largest ratio that the formula allows."""
    for chance, share in itertools.product([0, 1e-9, 1e-3, 0.04, 0.25, 0.5], [1, 0.9, 0.5]):
        most = np.clip(value(formula, at | {there: Real(chance)}) * share + 0 * at[n], 0, 1)
        one, other = np.array([most, 1 - most]), Real([[chance], [1 - chance]])
        obeys = [
            x <= value(formula, at | {there: y}) * (1 + TIE)
            for x, y in [(one, other), (other, one)]
        ]
        yield np.where((obeys[0] & obeys[1]).all(0), one, np.nan), other


def pairs_drawn_by(weight, at):
    """Two models, with any base measure. One row is an error of each, or of neither, in turn."""
    rows = at[n]
    others = [0 * rows, (rows - 1) // 2, rows - 1]
    for errors in itertools.product(others, repeat=2):
        for row, base in itertools.product([(0, 1), (0, 0)], [1e-6, 0.5, 1 - 1e-6]):
            risks = [(np.array(errors) + np.c_[list(x)]) / rows for x in (row, 1 - np.array(row))]
            weights = [np.c_[[base, 1 - base]] * value(weight, at | {Lh: risk}) for risk in risks]
            yield [each / each.sum(0) for each in weights]


def refutation_of_privacy(claim):
    at = settings(claim.over, {n: Real(row_counts(claim))}, {}, MOST_OUTCOMES)
    factor = np.exp(value(claim.epsilon, at)) * (1 + ROUNDING)
    for one, other in (pairs_drawn_by if claim.is_weight else pairs_that_obey)(claim.formula, at):
        is_false = ((one > factor * other) | (other > factor * one)).any(0)
        if found := first(is_false, at | {"chance": one[0], "beside": other[0] + 0 * one[0]}):
            return found
    return None


def refutation_of(claim, learners=None):
    with np.errstate(all="ignore"):
        if isinstance(claim, st.Privacy):
            return refutation_of_privacy(claim)
        return refutation_of_a_mean(claim, learners_for(claim) if learners is None else learners)


def refutation(theorem):
    """A learner and a setting for which the theorem is false, or None."""
    return refutation_of(theorem._fact.statement)
