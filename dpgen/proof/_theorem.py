"""A theorem: one of the kernel's facts about probability, as a reader meets it."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from dpgen.proof import _statements
from dpgen.proof._display.document import document
from dpgen.proof._display.sheet import Sheet
from dpgen.proof._display.shown import Shown
from dpgen.proof._guards import vet_names, vet_parameters, vetted
from dpgen.proof._rebuilding import tidied, with_sides
from dpgen.proof._saving import Saved
from dpgen.proof._terms import Named
from dpgen.proof.kernel import Fact, Mean, Privacy
from dpgen.proof.kernel.premises import POPULATION

if TYPE_CHECKING:
    from dpgen.bounds import Interval


@dataclass(frozen=True, init=False, repr=False)
class Theorem(Shown, Saved):
    """A bound on the probability of a bad event. Only the rules of `dpgen.proof` can make one.

    It says: for every population, every loss in [0, 1] and all values in `over`,
    `event` has at most the chance `probability`. The symbols are those of `dpgen.proof.risk`.

    Attributes
    ----------
    event : sympy relation, an And or Or of them, or None
        None if the theorem bounds the mean of something else, as those from `row_by_row` do.
    probability : sympy expression
        The bound.
    over : mapping
        The range of each parameter, and of n. It names L or V only to restrict them.
    epsilon : sympy expression or None
        None if the model is fixed in advance. Otherwise the model is chosen by any learner that
        is `epsilon`-differentially private.
    among : sympy expression or None
        The number of such learners from whose outputs the model may be picked, which is usually 1.
        None if the theorem is about a fixed model, or holds given each output.
    zero_one : bool
        Whether it holds only for a loss that is always 0 or 1.
    hypothesis : sympy relation or None
        What it supposes of the event `bad`. A theorem from `summed` or `normalized` is of another
        kind: an algorithm whose densities obey this relation is `epsilon`-differentially private.
    trusts : tuple of str
        The source of each result that `assume` brought in.
    """

    event: Boolean | None
    probability: sp.Expr
    over: Mapping[sp.Symbol, sp.Interval]
    epsilon: sp.Expr | None
    among: sp.Expr | None
    zero_one: bool
    hypothesis: sp.Rel | None
    trusts: tuple[str, ...]

    def __init__(self, *arguments: Any, **keywords: object) -> None:
        fact = arguments[0] if len(arguments) == 1 and not keywords else None
        if type(fact) is not Fact or not isinstance(stated := fact.statement, Mean | Privacy):
            raise TypeError("a Theorem cannot be written down: only the rules make one")
        vet_parameters(stated)
        formulas = [part for part in stated if isinstance(part, sp.Basic)]
        vet_names(sp.Tuple(*formulas), vetted(dict(POPULATION + stated.over)))
        event, bound, epsilon, hypothesis = _statements.parts_of(stated)
        if event is not None and event.has(Named):
            event = with_sides(event, _written_out)
        self._fact: Fact
        vars(self).update(
            event=event,
            probability=_written_out(bound),
            over=MappingProxyType(dict(stated.over)),
            epsilon=epsilon and _written_out(epsilon),
            among=getattr(stated, "among", None),
            zero_one=bool(getattr(stated, "zero_one", False)),
            hypothesis=hypothesis,
            trusts=tuple(dict.fromkeys(str(each.terms[0]) for each in fact.assumed)),
            _fact=fact,
        )

    def interval(
        self,
        risk: float,
        *,
        n: int,
        epsilon: float,
        confidence: float = 0.95,
        variance: float | None = None,
    ) -> "Interval":
        """The interval for the true risk that this theorem gives, rounded outward.

        The theorem's parameters are chosen from `n`, `epsilon` and `confidence` alone, and are
        verified to lie in their ranges and to give that privacy and confidence. The interval then
        holds every L at which the event might not have happened, for any V up to L (1 - L).

        Parameters
        ----------
        risk : float
            The mean training loss, Lh.
        n : int
            The number of training rows.
        epsilon : float
            The learner's privacy parameter, for replacing a row. It is 0 for a fixed model.
        confidence : float
            Strictly between 0 and 1.
        variance : float, optional
            The unbiased sample variance of the losses (``ddof=1``), if the event has Vh.

        Returns
        -------
        dpgen.bounds.Interval

        Raises
        ------
        ValueError
            If the theorem does not apply, or no values are found for its parameters.

        Notes
        -----
        Where parameters can be traded against each other, a local search looks for the least total
        width at the risks 0, 0.1, 0.5 and 1. To tune them for another risk, `substitute` values
        before you see the data. Binomial tails are SciPy's, with a margin, and rule nothing out
        above 1e10 rows. All else is interval arithmetic, on at most 2,000 pieces for each end. If
        those run out, as they can at a large epsilon and a risk near 1, the interval is wider.

        Examples
        --------
        >>> from dpgen.proof import theorems
        >>> low, high = theorems.lemma_2.interval(0.1, n=1000, epsilon=0.05)
        >>> print(f"{low:.4f} {high:.4f}")
        0.0044 0.1956
        """
        from dpgen.bounds import Interval
        from dpgen.proof._intervals.solver import Solver

        solver = Solver(self, n, epsilon, confidence)
        return Interval(solver.end(0, risk, variance), solver.end(1, risk, variance))

    def _parts(self) -> tuple[object, ...]:
        return (self._fact,)

    @classmethod
    def _from_parts(cls, *parts: Any) -> "Theorem":
        return cls(*parts)

    def _sheet(self) -> Sheet:
        return _statements.sheet_of(self._fact)

    def to_latex(self) -> str:
        r"""The statement and its whole proof, as a document for pdflatex.

        It gives what is assumed, the notation, and each step with its rule and the earlier steps
        that it uses. Of the witness for an inequality between real numbers, it gives at most the
        first reason. It needs only amsmath and amssymb, and two runs to settle the references.

        Sources are escaped, and a character that TeX's own fonts lack becomes its code point. The
        names from `term` and `define` are LaTeX already, and are not escaped.

        Examples
        --------
        >>> from dpgen.proof import theorems
        >>> print(theorems.hoeffding.to_latex())  # doctest: +ELLIPSIS
        \documentclass{article}
        ...
        \end{document}
        <BLANKLINE>
        """
        return document(self._fact)


def _written_out(e: sp.Expr) -> sp.Expr:
    return tidied(e) if e.has(Named) else e
