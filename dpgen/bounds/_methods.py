"""The one table of methods, from which the certificate and the planners both work."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dpgen._support import checks
from dpgen._support.losses import blocks, first_fraction
from dpgen.bounds import _paper, _sharp
from dpgen.bounds._approximate import approximate_bound, approximate_mean_bound, choose_point
from dpgen.bounds._interval import Interval, Sample, Terms, setting
from dpgen.guarantees import Guarantee


class Method(NamedTuple):
    """A bound, the statistic that it reads, and where it may be used."""

    name: str
    title: str
    needs: Literal["errors", "mean", "variance", "losses"]
    formula: Callable[[Sample, Terms], Interval]
    plans: bool = True

    @property
    def takes_delta(self) -> bool:
        return self.formula in (approximate_bound, approximate_mean_bound)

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
        return Sample(total / n, total, variance, losses)

    def planned(self, risk: float, n: float) -> Sample:
        """`n` rows with this mean loss, and the largest variance that it allows."""
        n = checks.one(checks.count, "n", n, minimum=self.fewest_rows)
        return Sample(risk, risk * n, risk * (1 - risk) * n / max(n - 1, 1))

    def terms(self, privacy: Guarantee, n: Any, confidence: float, side: str) -> Terms:
        if self.takes_delta:
            point = choose_point(privacy, n=n, confidence=confidence, side=side, method=self.name)
            return setting(n, point.epsilon, confidence, side)[1]._replace(point=point)
        if privacy.pure_epsilon is None:
            others = " or ".join(repr(method.name) for method in _ALL if method.takes_delta)
            raise ValueError(
                f"method={self.name!r} needs pure privacy, with delta = 0, got {privacy}."
                f" Leave method out, or use {others}."
            )
        return setting(n, privacy.pure_epsilon, confidence, side)[1]

    def interval(self, sample: Sample, terms: Terms) -> Interval:
        low, high = self.formula(sample, terms)
        return Interval(low if terms.side == "both" else 0.0, high)


# The default is the first method that takes both the kind of loss and the guarantee.
_ALL = [
    Method("binomial", "shifted binomial", "errors", _sharp.binomial_bound),
    # A plan does not have every loss.
    Method("betting", "betting", "losses", _sharp.betting_bound, plans=False),
    Method("kl", "shifted kl", "mean", _sharp.kl_bound),
    Method("hoeffding", "paper's Hoeffding", "mean", _paper.hoeffding_bound),
    Method("chernoff", "paper's Chernoff", "mean", _paper.chernoff_bound),
    Method("bennett", "paper's Bennett", "variance", _paper.bennett_bound),
    # More rows can widen it, so no n is enough for every larger one.
    Method("transferred", "transferred binomial", "errors", _paper.transferred_bound, plans=False),
    Method("approximate", "approximate-privacy", "errors", approximate_bound),
    Method("approximate_mean", "approximate-privacy mean", "mean", approximate_mean_bound),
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
