"""The one table of methods, from which the certificate and the planners both work."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dpgen._support import checks
from dpgen._support.losses import blocks, first_fraction
from dpgen.bounds import _approximate, _paper, _sharp
from dpgen.bounds._interval import Interval, setting
from dpgen.guarantees import Guarantee


class Sample(NamedTuple):
    """What is known of the losses. A plan has none of them, and its `total` need not be whole."""

    n: float
    risk: float
    total: float
    variance: float | None = None
    losses: NDArray[Any] | None = None


class Terms(NamedTuple):
    """All that is fixed before the losses are seen. `epsilon` is for replacing a row."""

    epsilon: float
    confidence: float
    side: str
    point: _approximate.Point | None = None


class Method(NamedTuple):
    """A bound, the statistic that it reads, and where it may be used."""

    name: str
    title: str
    needs: Literal["errors", "mean", "variance", "losses"]
    formula: Callable[[Any, Terms], Interval]
    plans: bool = True
    takes_delta: bool = False

    @property
    def fewest_rows(self) -> int:
        return 2 if self.needs == "variance" else 1

    def check(self, losses: NDArray[Any]) -> None:
        """Refuse losses that this method cannot take: one model's, or a table of several."""
        if self.needs == "errors" and (loss := first_fraction(losses)) is not None:
            raise ValueError(f"losses must be 0 or 1 for method={self.name!r}, got {loss}")
        if (n := losses.shape[-1]) < self.fewest_rows:
            raise ValueError(f"losses must have at least 2 rows for method={self.name!r}, got {n}")

    def observed(self, losses: NDArray[Any]) -> Sample:
        self.check(losses)
        n, total, variance = losses.size, float(losses.sum(dtype=np.float64)), None
        if self.needs == "variance":
            gaps = (block.astype(float) - total / n for block in blocks(losses))
            variance = sum(np.sum(gap**2) for gap in gaps) / (n - 1)
        return Sample(n, total / n, total, variance, losses)

    def planned(self, risk: float, n: float) -> Sample:
        """`n` rows with this mean loss, and the largest variance that it allows."""
        n = float(checks.count("n", n, minimum=self.fewest_rows))
        return Sample(n, risk, risk * n, risk * (1 - risk) * n / max(n - 1, 1))

    def terms(self, privacy: Guarantee, n: Any, confidence: float, side: str) -> Terms:
        if self.takes_delta:
            point = _approximate.choose_point(
                privacy, n=n, confidence=confidence, side=side, method=self.name
            )
            return Terms(point.epsilon, confidence, side, point)
        if privacy.pure_epsilon is None:
            others = " or ".join(repr(method.name) for method in _ALL if method.takes_delta)
            raise ValueError(
                f"method={self.name!r} needs pure privacy, with delta = 0, got {privacy}."
                f" Leave method out, or use {others}."
            )
        return Terms(privacy.pure_epsilon, confidence, side)

    def interval(self, sample: Sample, terms: Terms) -> Interval:
        low, high = self.formula(sample, terms)
        return Interval(low if terms.side == "both" else 0.0, high)


def _two_sided(bound: Callable[..., Interval], *statistics: str) -> Callable[..., Interval]:
    """The formula of a bound that has no `side`, and takes these fields of a `Sample`."""
    return lambda sample, terms: bound(
        *(getattr(sample, name) for name in statistics),
        n=sample.n,
        epsilon=terms.epsilon,
        confidence=terms.confidence,
    )


def _binomial(sample: Sample, terms: Terms) -> Interval:
    n, epsilon, beta = setting(sample.n, terms.epsilon, terms.confidence)
    return _sharp.binomial_unchecked(np.asarray(sample.total), n, epsilon, beta, terms.side)


def _betting(sample: Any, terms: Terms) -> Interval:
    return _sharp.betting_unchecked(sample.losses, terms.epsilon, terms.confidence, terms.side)


def _kl(sample: Sample, terms: Terms) -> Interval:
    return _sharp.kl(
        sample.risk, n=sample.n, epsilon=terms.epsilon, confidence=terms.confidence, side=terms.side
    )


def _at_point(bound: Callable[..., Interval], statistic: str) -> Callable[..., Interval]:
    """The formula of a bound for approximate privacy, which takes this field of a `Sample`."""

    def formula(sample: Sample, terms: Terms) -> Interval:
        n, _, beta = setting(sample.n, terms.epsilon, terms.confidence)
        return bound(getattr(sample, statistic), n, terms.point, beta, terms.side)

    return formula


# The default is the first method that takes both the kind of loss and the guarantee.
_ALL = [
    Method("binomial", "shifted binomial", "errors", _binomial),
    # A plan does not have every loss.
    Method("betting", "betting", "losses", _betting, plans=False),
    Method("kl", "shifted kl", "mean", _kl),
    Method("hoeffding", "paper's Hoeffding", "mean", _two_sided(_paper.hoeffding, "risk")),
    Method("chernoff", "paper's Chernoff", "mean", _two_sided(_paper.chernoff, "risk")),
    Method(
        "bennett", "paper's Bennett", "variance", _two_sided(_paper.bennett, "risk", "variance")
    ),
    # More rows can widen it, so no n is enough for every larger one.
    Method(
        "transferred",
        "transferred binomial",
        "errors",
        _two_sided(_paper.transferred, "total"),
        plans=False,
    ),
    Method(
        "approximate",
        "approximate-privacy",
        "errors",
        _at_point(_approximate.from_errors, "total"),
        takes_delta=True,
    ),
    Method(
        "approximate_mean",
        "approximate-privacy mean",
        "mean",
        _at_point(_approximate.from_mean, "risk"),
        takes_delta=True,
    ),
]
METHODS = {method.name: method for method in _ALL}


def choose(
    name: str | None, *, zero_one: bool, pure: bool = True, planning: bool = False
) -> Method:
    """The method with this name, or else the default. `zero_one` is known before any loss is."""
    offered = {method.name: method for method in _ALL if method.plans or not planning}
    if name is not None:
        return offered[checks.choice("method", name, offered)]
    return next(
        method
        for method in offered.values()
        if (zero_one or method.needs != "errors") and (pure or method.takes_delta)
    )
