"""Lemmas and theorems that are quick to make, for the tests of the rules to start from."""

import sympy as sp
from sympy import Interval, exp, oo

from dpgen.proof import chernoff_method, coin_flips, prove, row_by_row, suppose
from dpgen.proof.risk import Lh, loss, one_row, r

epsilon, beta, q, s, t, x = sp.symbols("epsilon beta q s t x")
UNIT, INSIDE, ROWS = Interval(0, 1), Interval.open(0, 1), Interval(1, oo)
POSITIVE, NON_NEGATIVE, HALF = Interval.open(0, oo), Interval(0, oo), sp.S.Half
ANY_ROW = {epsilon: NON_NEGATIVE} | one_row(epsilon)

LINE = prove(exp(loss) <= 1 + 2 * loss, {loss: UNIT})
ITSELF = prove(sp.Le(loss, loss, evaluate=False), {loss: UNIT})
SQUARE = prove(r**2 <= exp(epsilon) * r, ANY_ROW)
WEIGHTED_LINE = prove(r * exp(loss) <= r + 2 * exp(epsilon) * loss, ANY_ROW)

TAIL = chernoff_method(LINE, Lh >= q, {q: UNIT})
WEIGHTED_TAIL = chernoff_method(WEIGHTED_LINE, Lh >= q, {q: UNIT}, epsilon=epsilon)
MOMENT = row_by_row(SQUARE, epsilon=epsilon)
COINS = coin_flips(ITSELF, Lh >= q, {q: UNIT})
RARE = suppose(beta, {beta: INSIDE})


def complaint(attempt):
    """The name of the exception, and what it gives as the cause."""
    try:
        made = attempt()
    except Exception as error:
        return f"{type(error).__name__}: {getattr(error, 'why', error)}"
    return f"accepted: {made}"
