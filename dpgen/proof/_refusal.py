"""The exception that every refusal raises."""

import sys

import sympy as sp

from dpgen.proof._display.sheet import Row, Sheet, Words, listed, ranges_note
from dpgen.proof._display.shown import Shown
from dpgen.proof._rebuilding import related


class NotProved(Shown, Exception):
    """The checker did not prove a claim. That alone does not make the claim false.

    In a notebook it stops the cell with a short typeset message, and no traceback.

    Attributes
    ----------
    why : str
        What went wrong, in words.
    claim : sympy relation or None
        The claim, or the line of a chain, that was refused.
    over : dict
        The ranges that came with it.
    stuck : sympy expression or relation or None
        Where the checker stuck.
    counterexample : dict or None
        Exact values of the symbols at which the claim is false or undefined, if a search found
        some. It is empty for a false claim about constants.
    """

    def __init__(
        self,
        why: str,
        stuck: sp.Basic | None = None,
        counterexample: dict[sp.Symbol, sp.Expr] | None = None,
    ) -> None:
        super().__init__(why)
        self.why, self.stuck, self.counterexample = why, stuck, counterexample
        self.claim: sp.Rel | None = None
        self.over: dict[sp.Symbol, sp.Interval] = {}
        self._was_displayed = False
        self._notes: list[Words] = []
        # Which of the kernel's goals failed, if one did, and what it was about.
        self._purpose, self._subjects = "", tuple[object, ...]()

    def _about(self, left: sp.Expr, relation: str, right: sp.Expr) -> "NotProved":
        """Say which claim was refused, unless a part of that claim has been named already."""
        if self.claim is None:
            self.claim = related(left, relation, right)
        return self

    def _sheet(self) -> Sheet:
        claim, notes = self.claim, self._notes + ranges_note(self.over)
        stuck: list[Words] = [] if self.stuck is None else [["stuck at: ", self.stuck]]
        # With a counterexample in view, a reader seldom needs to know where the rules stuck.
        asides = stuck if self.counterexample else []
        notes += stuck
        if self.counterexample:
            values = [sp.Eq(x, v, evaluate=False) for x, v in self.counterexample.items()]
            notes.append(["counterexample: ", *listed(values)])
        rows = [] if claim is None else [Row(claim.rel_op, claim.rhs, "refused")]
        start = None if claim is None else claim.lhs
        return Sheet(start, rows, notes, [f"not proved: {self.why}"], "refused", asides)

    def __str__(self) -> str:
        return repr(self)

    def _render_traceback_(self) -> list[str]:
        """IPython asks for this in place of the traceback, which holds nothing for a reader."""
        if display := sys.modules.get("IPython.display"):
            # IPython asks more than once.
            if not self._was_displayed:
                self._was_displayed = True
                display.display(self)
            return [f"NotProved: {self.why}"]
        return str(self).splitlines()
