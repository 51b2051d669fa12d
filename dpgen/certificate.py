"""From a private model's training losses to a statement about its true risk, in one call."""

from __future__ import annotations

import dataclasses
import html
import math
import textwrap
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from dpgen import __version__, guarantees
from dpgen._support import checks, printing
from dpgen._support.losses import first_fraction, read_losses
from dpgen.bounds import Point, _methods
from dpgen.guarantees._kinds import how_to_narrow, stated

__all__ = ["Certificate", "certify"]

_THEOREMS = {method: method for method in ["binomial", "betting", "kl", "chernoff", "bennett"]}
_THEOREMS |= {"hoeffding": "lemma_2", "transferred": "theorem_1"}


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
    epsilon, delta, neighbors
        The privacy that the interval uses. They are as given, unless a whole `curve` was given.
        Then they are the point on it that was chosen, which is for replacing a row.
    curve : Guarantee or None
        The guarantee, if it was more than one epsilon and delta.
    point : Point or None
        For a bound that allows a delta, what `dpgen.bounds.choose_point` chose.
    confidence, side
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
    neighbors: str | None = "replace"
    note: str = ""
    delta: float = 0.0
    curve: guarantees.Guarantee | None = None
    point: Point | None = None

    @property
    def privacy(self) -> guarantees.Guarantee:
        """The guarantee that the interval rests on, however it was given."""
        return self.curve or stated(self.epsilon, self.delta, self.neighbors, None)

    @property
    def theorem(self) -> str | None:
        """The name in `dpgen.proof.theorems` of the checked theorem behind the bound, or None."""
        if self.side == "upper" and self.method in ("binomial", "kl"):
            return f"{self.method}_upper"
        return _THEOREMS.get(self.method)

    @property
    def vacuous(self) -> bool:
        """Whether the interval covers 99% or more of [0, 1], and so says next to nothing."""
        return self.high - self.low >= 0.99

    def to_dict(self) -> dict[str, Any]:
        """The certificate as plain data for `json.dump`, such as for a model card.

        It holds the interval unrounded, the `theorem`, the `guarantee`, the `point` used, the
        `statement` as it prints, what the library `cannot_see`, and the `dpgen_version`. JSON has
        no infinity, so an infinite privacy parameter is the string "inf".

        Examples
        --------
        >>> card = certify([0, 1], epsilon=1, delta=1e-5, neighbors="replace").to_dict()
        >>> card["guarantee"]
        {'kind': 'Approximate', 'epsilon': 1.0, 'delta': 1e-05, 'neighbors': 'replace'}
        """
        names = ["low", "high", "confidence", "side", "vacuous", "risk", "n", "method", "theorem"]
        privacy: Any = self.privacy
        return _for_json(
            {name: getattr(self, name) for name in names}
            | {
                "guarantee": {"kind": type(privacy).__name__, **dataclasses.asdict(privacy)},
                "point": self.point and self.point._asdict(),
                "statement": " ".join(self._text()),
                "cannot_see": privacy.unseen,
                "dpgen_version": __version__,
            }
        )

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
        low, high = printing.down(self.low), printing.up(self.high)
        extent = f"at most {high}" if self.side == "upper" else f"between {low} and {high}"
        text = [f"With {printing.percent(self.confidence)} confidence, the true risk is {extent}."]
        if self.vacuous:
            text.append("This certificate is vacuous: it rules out next to nothing.")
        text.append(f"{self._basis()} {self._proof()}")
        if unseen := self.privacy.unseen:
            listed = "; ".join(f"({i}) {fact}" for i, fact in enumerate(unseen, 1))
            text.append(f"It also assumes, and cannot see, that {listed}.")
        return [*text, self.note] if self.note else text

    def _basis(self) -> str:
        known = _methods.METHODS.get(self.method)
        title = known.title if known else self.method
        measured = (
            f"{self.risk:.4g} on {self.n:,} row{'s' * (self.n != 1)}, and the interval is the"
        )
        if self.privacy.pure_epsilon == 0:
            return (
                f"The risk on the test set is {measured} {title.removeprefix('shifted ')} bound. It"
                " assumes i.i.d. rows that played no part in fitting, tuning or choosing the model."
            )
        basis = (
            f"The training risk is {measured} {title} bound. It assumes i.i.d. rows and"
            f" {self.privacy} covering all training, tuning and preprocessing."
        )
        if self.curve:
            basis += (
                f" It uses epsilon = {self.epsilon:.3g} and delta = {self.delta:.3g} for replacing"
                " one row, a point of that privacy curve that was chosen without the losses."
            )
        return basis

    def _proof(self) -> str:
        if self.theorem is None:
            return "No checked theorem covers this bound."
        # The book argues the rest: betting's last step, and the tails that go into Theorem 1.
        rests = "rests in part" if self.method in ("betting", "transferred") else "rests"
        return f"The bound {rests} on the checked theorem dpgen.proof.theorems.{self.theorem}."


def _for_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _for_json(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(value)
    return "inf" if value == math.inf else value


def certify(
    losses: ArrayLike,
    *,
    epsilon: float | None = None,
    delta: float | None = None,
    privacy: guarantees.Guarantee | None = None,
    confidence: float = 0.95,
    side: str = "both",
    method: str | None = None,
    neighbors: str | None = None,
) -> Certificate:
    """Bound the true risk of a differentially private model from its training losses.

    Parameters
    ----------
    losses : list, array, Series or tensor
        The model's loss on each of its i.i.d. training rows, in [0, 1].
    epsilon : float
        The learner's privacy parameter, covering every use of those rows. Use 0 for a test set
        that played no part in choosing the model.
    delta : float, optional
        The delta that goes with `epsilon`, in [0, 1). Unless it is 0, `neighbors` is required.
    privacy : Guarantee
        One of `dpgen.guarantees`, in place of `epsilon`, `delta` and `neighbors`. A whole curve,
        such as DP-SGD's, usually gives a narrower interval than the pair reported for it.
    confidence : float
        Strictly between 0 and 1.
    side : {"both", "upper"}
        An interval, or a slightly lower `high` with `low` equal to 0.
    method : str, optional
        For pure privacy, one of "binomial", "betting", "kl", "hoeffding", "chernoff", "bennett"
        and "transferred". For any guarantee, "approximate" or "approximate_mean". By default,
        boolean and integer losses get "binomial" and floats get "betting"; with a delta they get
        "approximate" and "approximate_mean". The type decides and the values never do, because
        choosing after looking voids the guarantee. Name the method if the type itself depends on
        the data, as it can in a column read from a file.
    neighbors : {"replace", "add-remove"}
        The relation for which `epsilon` and `delta` hold. "add-remove", which most libraries
        report, doubles `epsilon`. So does leaving it out: the interval then holds for either.

    Returns
    -------
    Certificate

    Examples
    --------
    >>> print(certify([True] * 100 + [False] * 900, epsilon=0.05, neighbors="replace"))
    With 95% confidence, the true risk is between 0.07841 and 0.1257.
    The training risk is 0.1 on 1,000 rows, and the interval is the shifted
    binomial bound. It assumes i.i.d. rows and pure differential privacy
    (delta = 0) for replacing one row, with epsilon = 0.05 covering all
    training, tuning and preprocessing. The bound rests on the checked
    theorem dpgen.proof.theorems.binomial.
    >>> privacy = guarantees.Gaussian(0.1, neighbors="replace")
    >>> round(certify([True] * 100 + [False] * 900, privacy=privacy, side="upper").high, 3)
    0.149
    """
    privacy = stated(epsilon, delta, neighbors, privacy)
    confidence = checks.one(checks.confidence, "confidence", confidence)
    rows = read_losses(losses)
    privacy.check_rows(rows.size)
    pure = privacy.pure_epsilon is not None
    bound = _methods.choose(method, zero_one=rows.dtype.kind != "f", pure=pure)
    terms = bound.terms(privacy, rows.size, confidence, side)
    sample = bound.observed(rows)
    low, high = bound.interval(sample, terms)

    note = ""
    if terms.point and terms.point.delta >= 1 - confidence:
        note = "Delta for replacing a row must be well below 1 - confidence to certify anything."
    elif method is None and bound.needs != "errors" and first_fraction(rows) is None:
        note = (
            "These floats are all 0 or 1. If the loss can take no other value, booleans would be"
            f" tighter: they get the {_methods.choose(None, zero_one=True, pure=pure).name} bound."
        )
    used: dict[str, Any]
    if isinstance(privacy, guarantees.Pure | guarantees.Approximate):
        used = dataclasses.asdict(privacy)
    else:
        chosen = terms.point.delta if terms.point else 0.0
        used = {"epsilon": float(terms.epsilon), "delta": chosen, "curve": privacy}
    return Certificate(
        low=low,
        high=high,
        risk=sample.risk,
        n=rows.size,
        confidence=confidence,
        method=bound.name,
        side=side,
        note=f"{how_to_narrow(privacy)} {note}".strip(),
        point=terms.point,
        **used,
    )
