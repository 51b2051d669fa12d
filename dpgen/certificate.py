"""From a private model's training losses to a statement about its true risk, in one call."""

from __future__ import annotations

import html
import textwrap
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from dpgen import _checks, _losses, _printing, guarantees
from dpgen.bounds import _methods

__all__ = ["Certificate", "certify"]


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """An interval for a model's true risk, with the assumptions that it rests on.

    It prints as a sentence, rounded outward. It contains the training risk, so publishing it is
    not itself private.

    Attributes
    ----------
    low, high : float
        The ends of the interval.
    risk : float
        The mean training loss.
    n : int
        The number of rows.
    epsilon : float
        The privacy parameter as it was given, for the relation `neighbors`.
    confidence, side, neighbors
        As given to `certify`.
    method : str
        The function of `dpgen.bounds` that gave the interval.
    note : str
        Advice that is printed with it, if any.
    """

    low: float
    high: float
    risk: float
    n: int
    epsilon: float
    confidence: float
    method: str
    side: str = "both"
    neighbors: str = "replace"
    note: str = ""

    @property
    def vacuous(self) -> bool:
        """Whether the interval covers 99% or more of [0, 1], and so says next to nothing."""
        return self.high - self.low >= 0.99

    def __str__(self) -> str:
        return "\n".join(textwrap.fill(text, 72, break_on_hyphens=False) for text in self._text())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        claim, *rest = (html.escape(text, quote=False) for text in self._text())
        paragraphs = "".join(f"<p>{text}</p>" for text in [f"<strong>{claim}</strong>", *rest])
        colour = "#D55E00" if self.vacuous else "#0072B2"
        return f'<div style="border-left: 4px solid {colour}; padding: 0 1em">{paragraphs}</div>'

    def _text(self) -> list[str]:
        low, high = _printing.down(self.low), _printing.up(self.high)
        extent = f"at most {high}" if self.side == "upper" else f"between {low} and {high}"
        text = [f"With {_printing.percent(self.confidence)} confidence, the true risk is {extent}."]
        if self.vacuous:
            text.append("This certificate is vacuous: it rules out next to nothing.")
        known = _methods.METHODS.get(self.method)
        text.append(
            f"The training risk is {self.risk:.4g} on {self.n:,} row{'s' * (self.n != 1)}, and the"
            f" interval is the {known.title if known else self.method} bound. It assumes i.i.d."
            f" rows and {guarantees.Pure(self.epsilon, self.neighbors)} covering all training,"
            " tuning and preprocessing."
        )
        return [*text, self.note] if self.note else text


def certify(
    losses: ArrayLike,
    *,
    epsilon: float,
    confidence: float = 0.95,
    side: str = "both",
    method: str | None = None,
    neighbors: str = "replace",
) -> Certificate:
    """Bound the true risk of a differentially private model from its training losses.

    Parameters
    ----------
    losses : list, array or Series
        The model's loss on each of its i.i.d. training rows, in [0, 1].
    epsilon : float
        The learner's pure-DP parameter, covering every use of those rows. Use 0 for a test set
        that played no part in choosing the model.
    confidence : float
        Strictly between 0 and 1.
    side : {"both", "upper"}
        An interval, or a slightly lower `high` with `low` equal to 0.
    method : str, optional
        One of "binomial", "betting", "kl", "hoeffding", "chernoff", "bennett" and "transferred".
        By default, boolean and integer losses get "binomial" and floats get "betting". The type
        decides and the values never do, because choosing after looking voids the guarantee. Name
        the method if the type itself depends on the data, as it can in a column read from a file.
    neighbors : {"replace", "add-remove"}
        The relation for which `epsilon` holds. "add-remove" doubles it.

    Returns
    -------
    Certificate

    Examples
    --------
    >>> print(certify([True] * 100 + [False] * 900, epsilon=0.05))
    With 95% confidence, the true risk is between 0.07841 and 0.1257.
    The training risk is 0.1 on 1,000 rows, and the interval is the shifted
    binomial bound. It assumes i.i.d. rows and pure differential privacy
    (delta = 0) for replacing one row, with epsilon = 0.05 covering all
    training, tuning and preprocessing.
    """
    privacy = guarantees.Pure(epsilon, neighbors)
    confidence = float(_checks.confidence(_checks.single("confidence", confidence)))
    _checks.choice("side", side, ["both", "upper"])
    rows = _losses.read(losses)
    bound = _methods.choose(method, zero_one=rows.dtype.kind != "f")

    note = ""
    if method is None and bound.needs != "errors" and _losses.first_fraction(rows) is None:
        note = (
            "These floats are all 0 or 1. If the loss can take no other value, booleans would"
            " be tighter: they get the binomial bound."
        )
    sample = bound.observed(rows)
    low, high = bound.interval(sample, bound.terms(privacy, confidence, side))
    return Certificate(
        low=low,
        high=high,
        risk=sample.risk,
        n=rows.size,
        epsilon=privacy.epsilon,
        confidence=confidence,
        method=bound.name,
        side=side,
        neighbors=neighbors,
        note=note,
    )
