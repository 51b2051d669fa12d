"""Arguments made by hand, in pairs: one that the kernel must accept, and one that it must not.

A case is a function of `pick`, which takes the true version's part and then the false version's.
Its name, up to a double underscore, is the purpose of the goal or the code of the refusal.
"""

from fractions import Fraction

import sympy as sp
from reference import is_refuted

from dpgen.proof import kernel
from dpgen.proof._checker import established
from dpgen.proof.kernel import Argument, Inequality, Mean, Refused
from dpgen.proof.kernel.statements import Lh, n

x, y, t, q = sp.symbols("x y t q")
ZERO, ONE, HALF, QUARTER = map(sp.S, ["0", "1", "1/2", "1/4"])
UNIT, POSITIVE, REAL = sp.Interval(0, 1), sp.Interval.open(0, sp.oo), sp.Interval(-sp.oo, sp.oo)
TWO_ROWS = ((n, sp.Interval(2, sp.oo)),)
GRID = [Fraction(k) for k in ["0", "1", "1/4", "1/2", "2", "9", "-1", "-2"]]


class Cases(dict):
    def __call__(self, function):
        assert function.__name__ not in self
        self[function.__name__] = function
        return function

    def true(self, name):
        return self[name](lambda true, false: true)

    def false(self, name):
        return self[name](lambda true, false: false)


def reason_in(name):
    return name.partition("__")[0].replace("_", " ")


def fact(argument):
    return established(argument)[0]


def using(*arguments, **values):
    pairs = tuple((sp.Symbol(name), sp.S(value)) for name, value in values.items())
    return tuple((fact(argument), pairs) for argument in arguments)


def claim(text, *premises, **ranges):
    left, relation, right = next(
        text.partition(f" {r} ") for r in ("<", "<=", "=", ">=", ">") if f" {r} " in text
    )
    left, right = (sp.parse_expr(side, evaluate=False) for side in (left, right))
    over = tuple((sp.Symbol(name), span) for name, span in ranges.items())
    return Argument(Inequality(left, relation.strip(), right, over), premises=premises)


def mean(event, bound, over=(), premises=(), rule="linear", terms=None, zero_one=False, **fields):
    """By default, the chance for a fixed model, as a sum of the premises that are about means."""
    if terms is None:
        weights = [1 for used, _ in premises if type(used.statement) is Mean]
        terms = [0, *weights] * (rule == "linear")
    fields = {name: sp.S(value) for name, value in ({"quantity": 1, "epsilon": 0} | fields).items()}
    stated = Mean(
        event=sp.S(event), bound=sp.S(bound), over=tuple(over), zero_one=zero_one, **fields
    )
    return Argument(stated, rule, premises, tuple(sp.S(e) if type(e) is int else e for e in terms))


def assumed(event, bound, over=(), **fields):
    return mean(event, bound, over, rule="assume", terms=["a textbook"], **fields)


def never(over=(), **fields):
    return mean(Lh > 1, 0, over, **fields)


def row_by_row(quantity, bound, over=(), premises=(), event=True, **fields):
    """The keywords h, q, u, v, w, M, b, c and d are the rule's terms."""
    usual = {"h": 1, "q": 0, "u": 0, "v": 0, "w": 0, "M": 1, "b": 0, "c": 0, "d": 0}
    terms = [fields.pop(name, value) for name, value in usual.items()]
    return mean(event, bound, over, premises, "row_by_row", terms, quantity=quantity, **fields)


def false_goals(argument):
    """The purposes of the goals that have a counterexample, or the code of the refusal."""
    try:
        goals = kernel.goals(argument)
    except Refused as refused:
        return {refused.args[0]}
    return {goal.purpose[0] for goal in goals if is_refuted(goal.lemma, GRID)}
