"""The one table of methods, from which the certificate and the planners both work."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dpgen import _checks, _losses
from dpgen.bounds import _paper, _sharp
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


class Method(NamedTuple):
    """A bound, the statistic that it reads, and where it may be used."""

    name: str
    title: str
    needs: Literal["errors", "mean", "variance", "losses"]
    formula: Callable[[Any, Terms], Interval]
    plans: bool = True

    @property
    def fewest_rows(self) -> int:
        return 2 if self.needs == "variance" else 1

    def check(self, losses: NDArray[Any]) -> None:
        """Refuse losses that this method cannot take: one model's, or a table of several."""
        if self.needs == "errors" and (loss := _losses.first_fraction(losses)) is not None:
            raise ValueError(f"losses must be 0 or 1 for method={self.name!r}, got {loss}")
        if (n := losses.shape[-1]) < self.fewest_rows:
            raise ValueError(f"losses must have at least 2 rows for method={self.name!r}, got {n}")

    def observed(self, losses: NDArray[Any]) -> Sample:
        self.check(losses)
        n, total, variance = losses.size, float(losses.sum(dtype=np.float64)), None
        if self.needs == "variance":
            gaps = (block.astype(float) - total / n for block in _losses.blocks(losses))
            variance = sum(np.sum(gap**2) for gap in gaps) / (n - 1)
        return Sample(n, total / n, total, variance, losses)

    def planned(self, risk: float, n: float) -> Sample:
        """`n` rows with this mean loss, and the largest variance that it allows."""
        n = float(_checks.count("n", n, minimum=self.fewest_rows))
        return Sample(n, risk, risk * n, risk * (1 - risk) * n / max(n - 1, 1))

    def terms(self, privacy: Guarantee, confidence: float, side: str) -> Terms:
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


# For each kind of loss, the first method that takes it is the default.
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
]
METHODS = {method.name: method for method in _ALL}


def choose(name: str | None, *, zero_one: bool, planning: bool = False) -> Method:
    """The method with this name, or the default for a loss that is known to be 0-1 or is not."""
    offered = {method.name: method for method in _ALL if method.plans or not planning}
    if name is None:
        return next(m for m in offered.values() if zero_one or m.needs != "errors")
    return offered[_checks.choice("method", name, offered)]
