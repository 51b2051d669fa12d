"""Why a checked step holds: its witness, retold in sentences."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import sympy as sp

from dpgen.proof._display import plain
from dpgen.proof._display.opaque import opaque_parts
from dpgen.proof._display.sheet import InRange, Words, listed
from dpgen.proof._rebuilding import interval, related
from dpgen.proof._wording import NEEDS, relation_of, symbols_in, written
from dpgen.proof.kernel import Fact
from dpgen.proof.kernel.expressions import ZERO, Expr, add, derivative, mul, put
from dpgen.proof.kernel.signs import Region
from dpgen.proof.kernel.statements import (
    L,
    R,
    V,
    loss,
    r,
)
from dpgen.proof.kernel.witness import Step, steps_of

_ONE_ROW = (
    "Given the earlier rows, one row's {} is at most {}, and so has a mean of at most {}. So we can"
)
_AVERAGE = "The bound holds given each output, and so on average over the outputs."
_AMONG = "The chances of the several models add."
_RULES = {
    "linear": "At every outcome, what is averaged here is at most a weighted sum of what the"
    " earlier results average. Now take means.",
    "weaker": "This asks no more than the earlier result gave.",
    "inside": "This event lies inside the earlier one, and this bound is no smaller.",
    "markov": "As in Markov's inequality, bound the event's indicator by a multiple of what was"
    " averaged earlier, and take means.",
    "union": "The chance of an event is at most the sum of those of events that cover it.",
    "constant": "At every outcome, what is averaged here is at most {}.",
    "split": "The cases cover the ranges, and each gives the statement.",
    "row_by_row": f"{_ONE_ROW} peel off the rows one at a time.",
    "coin_flips": f"{_ONE_ROW} replace the rows, one at a time, by coins of that bias.",
    "p_value": "This event lies in a rising union of tails, one for each threshold {} at which the"
    " earlier bound is at most this one.",
    "limit": "Let {} fall to 0. The earlier bound is continuous there.",
    "average": _AVERAGE,
    "among": _AMONG,
    "average among": f"{_AVERAGE} {_AMONG}",
    "suppose": "This is the hypothesis.",
    "instantiate": "The event meets the hypothesis of a theorem about any event, so that applies.",
    "normalize": "Replacing a row moves the empirical risk by at most 1/n, and so multiplies each"
    " weight by at most {}. The same goes for their sum, the normalizer. The quotient then meets"
    " the hypothesis of the lemma on densities.",
    "sum_over_outputs": "The probability of a set of outputs is the sum, or the integral, of their"
    " densities. The factor is the same in every term, so it comes outside.",
}
# A page shows only the first few reasons, so these come last.
_ROUTINE = "factor", "mean", "chance", "level", "negative weight", "negative epsilon"
_SENTENCES = {
    "evident": "This is plain from what is given.",
    "continuity": "This is plain inside the ranges.",
    "parts": "This follows from the signs of its parts.",
    "zero": "Multiplied out, it is 0.",
    "factors": "It factors as {}.",
    "identity": "It equals {}.",
    "instance": "One of these gives a range.",
    "cases": "Take cases, by how {} compares with {}.",
    "bars": "The sign of {} is known, so its absolute value can be written out.",
    "impossible": "These cannot all hold.",
    "squares": "Compare the squares of {} and {}, of which the first is not negative.",
    "logarithms": "Compare the logarithms of {} and {}, which are both positive.",
    "mean_value": "At {} = {} it is {}. Its derivative in {} is {}, which must make it grow.",
    "boxes": "Interval arithmetic, which rounds outwards, shows this piece by piece.",
}
_LEFT_OUT = sp.Symbol("(...)")
_HEADINGS = NEEDS | {"event": "the new event cannot happen without an old one"}


class Explanation:
    """Its words and its reasons are made only when they are shown, since most never are."""

    def __init__(
        self, words: Callable[[], Words], because: Callable[[], Iterable["Explanation"]]
    ) -> None:
        self._words, self._because = words, because

    @cached_property
    def words(self) -> Words:
        return self._words()

    @cached_property
    def because(self) -> list["Explanation"]:
        return list(self._because())

    def __repr__(self) -> str:
        return plain.explanation(self)


def of_line(fact: Fact, uses: sp.Rel | None, status: str) -> Explanation:
    words: Words = ["Take each piece of the ranges in turn."]
    if uses is not None:
        caveat = f" It has a line that is only {status}." * (status != "checked")
        words = ["An earlier proof gives ", uses, f".{caveat}"]
        for general, values in fact.argument.premises[1:]:
            fact, words = general, [*words, " Write ", *equations(values), "."]
    places = [place for place, goal in enumerate(fact.goals) if goal.purpose == ("claim",)]
    if uses is None and len(places) == 1:
        return _of_goal(fact, places[0], "")
    return Explanation(lambda: words, lambda: [_of_goal(fact, place, "") for place in places])


def first_reason(fact: Fact) -> Words:
    """How the witness of an inequality begins, if it is of one piece."""
    pairs = zip(fact.goals, fact.witnesses, strict=True)
    witnesses = [witness for goal, witness in pairs if goal.purpose == ("claim",)]
    if len(witnesses) != 1 or not witnesses[0]:
        return []
    teller = _Teller(steps_of(witnesses[0]), opaque_parts(fact) | symbols_in(fact.argument))
    return ["Take the difference of the sides. ", *teller.first_reason()]


def of_theorem(fact: Fact) -> Explanation:
    def words() -> Words:
        values = [pair for _, pairs in fact.argument.premises[:1] for pair in pairs]
        taken = equations(values) if fact.argument.terms == (0, 1) else []
        return [*(["Take ", *taken, ". "] if taken else []), *rule_of(fact)]

    def because() -> Iterator[Explanation]:
        goals = sorted(enumerate(fact.goals), key=lambda each: each[1].purpose[0] in _ROUTINE)
        for place, goal in goals:
            witness = fact.witnesses[place]
            # What is left out is evident, or is an event that has not changed.
            if (need := _HEADINGS.get(goal.purpose[0])) and witness and _says_something(witness):
                yield _of_goal(fact, place, f"{need[0].upper()}{need[1:]}. ")

    return Explanation(words, because)


def rule_of(fact: Fact) -> Words:
    """The rule that gives a statement about probability, with the terms that it was given."""
    _, rule, premises, terms = fact.argument
    formulas: list[sp.Expr] = []
    if rule == "linear":
        rule, formulas = _kind_of_sum(fact), [terms[0]]
    elif rule == "row_by_row":
        h, q, u, v, w, mean, *slopes = terms
        formulas = [r**q * sp.exp(u + v * loss + w * loss**2) * h, _centred(mean, *slopes), mean]
    elif rule == "coin_flips":
        counts, p = (x if terms[0] else 1 - x for x in (loss, terms[1]))
        formulas = [r * counts, _centred(p, *terms[3:]), p]
    elif rule in ("limit", "p_value"):
        formulas = [premises[0][0].statement.over[-1][0]]
    elif rule == "normalize":
        formulas = [terms[0]]
    elif rule == "average" and fact.statement.among != 1:
        rule = "among" if premises[0][0].statement.among is not None else "average among"
    return _filled(_RULES[rule], formulas)


def _kind_of_sum(fact: Fact) -> str:
    (constant, *weights), quantity = fact.argument.terms, fact.statement.quantity
    earlier = {old.statement.quantity for old, _ in fact.argument.premises[: len(weights)]}
    if not weights or constant != 0:
        return "linear" if weights else "constant"
    if quantity in (1, R) and earlier == {quantity} and set(weights) == {1}:
        return "union" if weights[1:] else "inside"
    if quantity in (1, R) and earlier.isdisjoint([1, R]):
        return "linear" if weights[1:] else "markov"
    return "weaker" if weights == [1] else "linear"


def _centred(mean: sp.Expr, b: sp.Expr, c: sp.Expr, d: sp.Expr) -> sp.Expr:
    """`mean` plus multiples of what has mean 0, which are kept apart so that they can be seen."""
    pairs = (b, r - 1), (c, loss - L), (d, (loss - L) ** 2 - V)
    terms = [
        x if slope == 1 else sp.Mul(slope, x, evaluate=False) for slope, x in pairs if slope != 0
    ]
    return sp.Add(*sp.Add.make_args(mean), *terms, evaluate=False)


def _filled(sentence: str, formulas: Iterable[sp.Basic]) -> Words:
    first, *texts = sentence.split("{}")
    pairs = zip(texts, formulas, strict=False)
    return [first, *(piece for text, formula in pairs for piece in (formula, text))]


def _says_something(witness: list[Any]) -> bool:
    return any(step[0] not in ("evident", "cases") for step in witness[2])


def equations(values: Iterable[tuple[sp.Expr, sp.Expr]]) -> Words:
    return listed([related(symbol, "=", value) for symbol, value in values if symbol != value])


def _of_goal(fact: Fact, place: int, heading: str) -> Explanation:
    goal, witness = fact.goals[place].lemma, fact.witnesses[place]
    steps = steps_of(witness) if witness else [Step("evident", goal, (), ())]
    teller = _Teller(steps, opaque_parts(fact) | symbols_in(fact.argument))
    has_pieces = any(span.is_Union for _, span in fact.statement.over)
    return teller.explanation(steps[-1], Region(() if has_pieces else goal.region.ranges), heading)


def _is_plain(step: Step) -> bool:
    """It has nothing to say, or only says that the expression equals itself."""
    if step.inference != "identity":
        return step.inference == "evident"
    return [term for term in step.arguments[0] if term != (ZERO,)] == [(step.lemma.e,)]


class _Teller:
    def __init__(self, steps: list[Step], symbols: dict[str, sp.Symbol]) -> None:
        self.steps, self.symbols = steps, symbols

    def explanation(self, step: Step, outer: Region, heading: str = "") -> Explanation:
        shown, ending = step, ""
        while shown.uses and self._only_leads_on(shown):
            if shown.inference == "continuity":
                heading += "At first, leave out any closed end. "
                ending = " Continuity then brings the closed ends back."
            shown = self.steps[shown.uses[0]]
        reasons = [self.steps[place] for place in shown.uses]
        if shown.inference != "cases" or not shown.lemma.signs:
            reasons = [each for each in reasons if each.uses or not _is_plain(each)]

        def words() -> Words:
            if self._formula(step.lemma.e) == _LEFT_OUT:
                return [heading, "This is checked, but its formula is too long to show.", ending]
            return [heading, *self._need(step, outer), *self._reason(shown), ending]

        return Explanation(
            words, lambda: [self.explanation(each, shown.lemma.region) for each in reasons]
        )

    def first_reason(self) -> Words:
        step = self.steps[-1]
        while step.uses and self._only_leads_on(step):
            step = self.steps[step.uses[0]]
        return self._reason(step)

    def _only_leads_on(self, step: Step) -> bool:
        first = self.steps[step.uses[0]]
        if step.inference == "identity":
            return first.inference == "instance" and step.arguments[0] == ((first.lemma.e,),)
        return step.inference in ("continuity", "evident") and step.lemma.e is first.lemma.e

    def _formula(self, e: Any) -> Any:
        return e and written(e, self.symbols)

    def _need(self, step: Step, outer: Region) -> Words:
        (ranges, given), e, signs = step.lemma
        old = [span[:3] for span in outer.ranges]
        new: list[Any] = [
            InRange(self._formula(x), interval(*map(self._formula, (low, high)), *closed))
            for x, low, high, *closed in ranges
            if (x, low, high) not in old
        ]
        new += [relation_of(*each, self.symbols) for each in given if each not in outer.given]
        words: Words = ["Suppose ", *listed(new), ". "] if new else []
        claim = relation_of(e, signs, self.symbols) if e.kind != "number" else None
        return words if claim is None else [*words, "We need ", claim, ". "]

    def _reason(self, step: Step) -> Words:
        (_, e, signs), inference, arguments = step.lemma, step.inference, step.arguments
        formulas = [each for each in arguments[:2] if isinstance(each, Expr)]
        if _is_plain(step):
            inference = "parts" if step.uses else "zero" if e is ZERO else "evident"
        elif inference == "identity":
            formulas = [total := add(*[mul(*term) for term in arguments[0]])]
            if total is e and e is not ZERO:
                parts = (
                    [mul(*term) for term in arguments[0]] if arguments[0][1:] else arguments[0][0]
                )
                kind = "sum" if arguments[0][1:] else "product"
                return [f"It is the {kind} of ", *listed([*map(self._formula, parts)]), "."]
            inference = (
                "zero" if total is ZERO else "identity" if total.kind == "sum" else "factors"
            )
        elif inference == "mean_value":
            x, end = arguments
            formulas += [put(e, {x: end}), x, derivative(e, x)]
        elif inference == "instance" and arguments[0]:
            pairs = [(self._formula(x), self._formula(value)) for x, value in arguments[0]]
            return ["Put ", *listed([related(x, "=", value) for x, value in pairs]), "."]
        elif (
            inference == "cases" and not signs and all(self.steps[p].lemma.signs for p in step.uses)
        ):
            inference = "impossible"
        elif inference == "cases" and step.uses[1:] == () and "abs" in e.key and ZERO in formulas:
            inference = "bars"
        return _filled(_SENTENCES[inference], map(self._formula, formulas))
