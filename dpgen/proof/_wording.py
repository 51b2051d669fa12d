"""Words for the kernel's refusals, and for the goals that its rules set."""

from fractions import Fraction
from typing import Any

import sympy as sp

from dpgen.proof._display.plain import formula
from dpgen.proof._rebuilding import related, to_sympy
from dpgen.proof._refusal import NotProved
from dpgen.proof._terms import Term
from dpgen.proof.kernel import Argument, Inequality
from dpgen.proof.kernel.enclosure import Signs
from dpgen.proof.kernel.expressions import Expr
from dpgen.proof.kernel.scopes import ROW_LOSS, Goal
from dpgen.proof.kernel.statements import (
    L,
    Lh,
    Lh_there,
    R,
    RowProduct,
    V,
    Vh,
    a,
    bad,
    here,
    loss,
    n,
    r,
    there,
)

_RELATIONS = {(1,): ">", (0, 1): ">=", (0,): "=", (-1,): "<", (-1, 0): "<=", (-1, 1): "!="}
RANDOM = L, V, Lh, Vh, loss, here, there, Lh_there, R, r, a, bad
_NORMALIZERS = Term("Z"), Term("Z'")
# A formula with more parts than this would help no reader.
_LONGEST_FORMULA = 80
NEEDS = {
    "probability": "the bound may only grow",
    "epsilon": "epsilon may only shrink",
    "hypothesis": "the hypothesis may only grow stricter",
    "among": "the number of models may only shrink",
    "no model": "there must be at least one model",
    "pointwise": "the weighted sum must be at least as large at every outcome",
    "negative weight": "a weight cannot be negative",
    "one row": "the bound must hold for one row, whatever the earlier rows were",
    "mean": "one row's mean cannot be negative",
    "factor": "a factor of a product over the rows cannot be negative",
    "chance": "a coin's bias must lie in [0, 1]",
    "level": "the level cannot be negative",
    "negative epsilon": "epsilon cannot be negative",
    "multiple": "the bound must be a multiple of the density",
    "weight": "a model's weight must be positive",
    "density": "the quotient of weight and normalizer must meet the lemma's hypothesis",
    "draw": "epsilon must be at least the lemma's",
}
_VERDICTS = {
    "claim": "{false}",
    "defined": "{} {be} undefined somewhere in the ranges",
    "range": "{} {leaves} the range for which it was proved",
    "event": "the new event {does_not} lie inside the old one",
    "cover": "the cases {do_not} cover the ranges",
    "rows": "the theorem needs n >= {}, and here {fails}",
}
_OBJECTIONS = {
    "zero one": "this holds only for a loss that is 0 or 1",
    "tail": "the theorem must bound the chance of Lh <= q or Lh >= q, and not of a strict tail",
    "limit": "a limit needs a range that starts at 0, and a bound that is a continuous formula",
}
# These rules do away with their premise's last parameter.
_FREED = {"p_value": "the tail's threshold and its bound", "limit": "the bound"}
_IF_FALSE_OR_NOT = {
    "false": ("it is false", ""),
    "fails": ("that fails", ""),
    "be": ("is", "may be"),
    "leaves": ("leaves", "may leave"),
    "does_not": ("does not", "could not be shown to"),
    "do_not": ("do not", "could not be shown to"),
}


def symbols_in(argument: Argument) -> dict[str, sp.Symbol]:
    own = [symbol for symbol, _ in argument.statement.over]
    return {s.name: s for s in (n, *RANDOM, *_NORMALIZERS, *own)} | {ROW_LOSS.name: loss}


def written(e: Expr, symbols: dict[str, sp.Symbol]) -> sp.Expr:
    return to_sympy(e, symbols) if e.size <= _LONGEST_FORMULA else sp.Symbol("(...)")


def relation_of(e: Expr, signs: Signs, symbols: dict[str, sp.Symbol]) -> sp.Rel | None:
    relation = _RELATIONS.get(tuple(sorted(signs)))
    return related(written(e, symbols), relation, sp.S.Zero) if relation else None


def verdict(goal: Goal, by: str | None, point: dict[sp.Symbol, sp.Expr] | None) -> str:
    """Why a goal stops its argument. With a point, the goal is false there."""
    (purpose, *about), is_false = goal.purpose, point is not None
    # 0**y is defined if y > 0, which the checker may have failed to see.
    if purpose == "defined" and about[0].is_Pow and not about[0].exp.is_Rational:
        is_false = False
    sentence = _VERDICTS.get(purpose, NEEDS.get(purpose, "") + ", and here {fails}")
    unsettled = f"no method up to {by} settles it" if by else "no rule settles it"
    words = {key: pair[not is_false] for key, pair in _IF_FALSE_OR_NOT.items()}
    words |= {} if is_false else {"false": unsettled, "fails": unsettled}
    return sentence.format(formula(sp.S(about[0])) if about else "", **words)


def refuse_floats(e: sp.Expr) -> sp.Expr:
    """Call this before any arithmetic on `e`, so that the advice names the number as written."""
    for part in (e, *e.args):
        if part.is_Float and abs(part) < 1e300:
            raise NotProved(_inexact(part), part)
    return e


def _inexact(number: sp.Float) -> str:
    simple = Fraction(float(number)).limit_denominator(10**6)
    exact = simple if float(simple) == float(number) else Fraction(repr(float(number)))
    advice = f"sp.Rational({exact.numerator}, {exact.denominator})"
    return f"floats are inexact: in place of {float(number)!r}, write {advice}"


def _needs_a_value(argument: Argument, part: Any) -> bool:
    """Whether it is a lemma's symbol, of which the theorem says nothing."""
    if argument.rule != "linear" or part in (L, V, *dict(argument.statement.over)):
        return False
    lemmas = [(f.statement, at) for f, at in argument.premises if type(f.statement) is Inequality]
    return any(part in dict(lemma.over).keys() - dict(at).keys() for lemma, at in lemmas)


def objection(argument: Argument, code: str, part: Any = None, known: Any = ()) -> NotProved:
    """Why the kernel could not read an argument."""
    if code in _OBJECTIONS:
        why = _OBJECTIONS[code]
    elif isinstance(part, RowProduct):
        why = "a product over the rows is random, so it may stand only in an event or a mean"
    elif _needs_a_value(argument, part):
        why = f"a lemma is about {part}, which has no value here: use weaken's at, or substitute"
    elif part in (loss, r, a) and argument.rule in ("linear", "assume"):
        why = f"{part} belongs to one row, and a theorem is about the whole sample: see row_by_row"
    elif part == R and getattr(argument.statement, "among", None) is not None:
        why = f"{R} is defined only given one output, so a theorem about a learner cannot use it"
    elif part in RANDOM and argument.rule != "inequality":
        chosen = " once a learner chooses the model" * (part in (L, V))
        why = f"a bound, a range or a parameter may not depend on {part}, which is random{chosen}"
    elif part is None:
        why = "the rule does not apply to statements of this kind"
    elif code == "twice" or (part.is_Symbol and part.name in [symbol.name for symbol in known]):
        why = f"two different symbols are both called {part}"
    elif isinstance(part, sp.Union):
        why = "a lemma or a theorem needs ranges of one piece: state it for each piece in turn"
    elif isinstance(part, Term):
        why = "an opaque term with no range can be cited or argued about, but not checked"
    elif argument.rule in _FREED and part == argument.premises[0][0].statement.over[-1][0]:
        why = f"{part} may occur only in {_FREED[argument.rule]}"
    elif part.is_Symbol:
        why = f"{part} has no declared range"
    elif part.is_Float and abs(part) < 1e300:
        why = _inexact(part)
    elif part.args:
        why = f"the checker does not know the function {part.func.__name__}"
    else:
        why = f"{part} is not a real number that the checker knows"
    return NotProved(why, part)
