"""From an argument to a verdict: recall its witnesses or search for them, and ask the kernel."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import sympy as sp

from dpgen.proof import _store, kernel
from dpgen.proof._rebuilding import evaluated, to_sympy
from dpgen.proof._refusal import NotProved
from dpgen.proof._saving import MALFORMED, REFUSED
from dpgen.proof._search.budget import at_most, searching
from dpgen.proof._search.counterexamples import counterexample
from dpgen.proof._search.forms import core
from dpgen.proof._search.plans import METHODS, Point, opened
from dpgen.proof._search.suppositions import on_region
from dpgen.proof._search.writing import Terms, witness_of
from dpgen.proof._wording import objection, relation_of, symbols_in, verdict
from dpgen.proof.kernel import Argument, Fact, OutOfWork, Refused
from dpgen.proof.kernel.expressions import whole
from dpgen.proof.kernel.scopes import Goal, opaque
from dpgen.proof.kernel.witness import terms_of
from dpgen.proof.kernel.work import TooLarge, allowance

# The rest is kept for finding a counterexample.
_SHARE_OF_THE_SEARCH = 0.88
_EVENT = opaque("event")
# Whatever is wrong with a stored entry, the search takes its place.
_UNUSABLE = *REFUSED, *MALFORMED


@contextmanager
def within_limits() -> Iterator[None]:
    """One allowance for all that is done inside. To exceed a limit is to be refused."""
    try:
        with searching():
            yield
    except OutOfWork:
        raise NotProved("it takes more work than the checker allows itself") from None
    except TooLarge:
        raise NotProved("it holds a number or an expression that is too large") from None
    except ArithmeticError:
        raise NotProved("a part of it is undefined somewhere in the ranges") from None


@within_limits()
def established(argument: Argument, by: str | None = None) -> tuple[Fact, str]:
    """The kernel's fact, and the strongest method that its claim needed. Raises NotProved."""
    key, entry = "", dict[str, Any]()
    with suppress(*_UNUSABLE):
        entry = _store.recall(key := _store.key_of(argument, by or ""))
        method = METHODS[entry["method"]]
        return kernel.check(argument, entry["witnesses"]), method
    try:
        goals = kernel.goals(argument)
    except Refused as refused:
        raise objection(argument, *refused.args) from None
    with suppress(*_UNUSABLE):
        goal, terms = goals[entry["goal"]], terms_of(entry["terms"])
        recalled = {terms[x]: terms[value] for x, value in entry["point"]}
        if (point := counterexample(goal.lemma, lambda _: True, [recalled])) is not None:
            raise _refusal(argument, goal, by, point)
    witnesses, method = [], METHODS[0]
    for place, goal in enumerate(goals):
        is_claim = goal.purpose == ("claim",)
        if (found := _searched(goal, by if by and is_claim else METHODS[-1])) is None:
            if (point := _counterexample(goal, symbols_in(argument))) is not None:
                table = Terms()
                entry = {"goal": place, "point": table.write(point.items()), "terms": table.rows}
                _store.found(key, entry)
            raise _refusal(argument, goal, by, point)
        witnesses.append(found[0])
        method = max(method, found[1], key=METHODS.index) if is_claim else method
    try:
        fact = kernel.check(argument, witnesses)
    except Refused:
        raise NotProved("the kernel does not accept the proof that the search found") from None
    _store.found(key, {"method": METHODS.index(method), "witnesses": witnesses})
    return fact, method


def _searched(goal: Goal, method: str) -> tuple[Any, str] | None:
    with at_most(_SHARE_OF_THE_SEARCH), suppress(Refused):
        if plan := on_region(goal.lemma, method):
            with allowance():
                return None if plan.is_evident else witness_of(plan), plan.strongest_method
    return None


def _counterexample(goal: Goal, symbols: dict[str, sp.Symbol]) -> Point | None:
    """A reader expects n to be whole, though the checker never assumes it."""
    # The checker knows too little of a binomial tail, say, to tell that it takes a given value.
    subjects = [goal.lemma.e, *(subject for subject, _ in goal.lemma.region.given)]
    if any(x.name not in symbols and x is not _EVENT for e in subjects for x in e.variables):
        return None
    integers = {name for name, symbol in symbols.items() if symbol.is_integer}
    has_rows = any(span.variable.name == "n" for span in goal.lemma.region.ranges)
    for names in [integers | {"n"}] + [integers] * (has_rows and goal.purpose != ("event",)):

        def is_wanted(point: Point, names: set[str] = names) -> bool:
            return all(whole(value) is not None for x, value in point.items() if x.name in names)

        with allowance(), at_most(0.2):
            if (point := counterexample(goal.lemma, is_wanted)) is not None:
                return point
    return None


def _refusal(argument: Argument, goal: Goal, by: str | None, point: Point | None) -> NotProved:
    symbols, (region, stuck, signs) = symbols_in(argument), goal.lemma
    if signs == {-1} or signs == {-1, 0}:
        stuck, signs = -stuck, frozenset(-sign for sign in signs)
    with allowance(), at_most(0.05), suppress(ArithmeticError):
        reduced = core(stuck, opened(region.ranges), 0 not in signs).e
        stuck = reduced if reduced.variables else stuck
    named = {symbols[x.name]: v for x, v in (point or {}).items() if x.name in symbols}
    values = point and {symbol: evaluated(to_sympy(v, {})) for symbol, v in named.items()}
    refused = NotProved(verdict(goal, by, values), relation_of(stuck, signs, symbols), values)
    refused._purpose, refused._subjects = goal.purpose[0], goal.purpose[1:]
    return refused
