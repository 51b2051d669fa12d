"""Guarantees that are given by a number or two, and the reading of a caller's arguments as one."""

from __future__ import annotations

import reprlib
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from dpgen._support import checks, printing
from dpgen._support.checks import Floats
from dpgen.guarantees import _curves

_NEIGHBORS = {"replace": "replacing one row", "add-remove": "adding or removing one row"}
_EITHER = "replacing one row, or else for adding or removing one"
# Steps of 2%, from below the sampling error of 1e15 rows to where every bound is 1.
_EPSILONS = np.append(0, np.geomspace(1e-8, 50, 1128))


class Guarantee(ABC):
    """What every guarantee offers. Each one prints as the words that a certificate uses for it."""

    #: What must be true of the training for the curve to hold, and cannot be read from it.
    unseen: ClassVar[tuple[str, ...]] = ()

    def delta_at(self, epsilon: ArrayLike) -> Any:
        """The curve, rounded up. It is for replacing a row, whatever `neighbors` is."""
        return checks.plain(self._delta_at(checks.non_negative("epsilon", epsilon)))

    @property
    def pure_epsilon(self) -> float | None:
        """Epsilon for replacing a row if the guarantee needs no delta, and otherwise None."""
        return None

    def points(self) -> tuple[Floats, Floats]:
        """The epsilons and deltas among which a bound chooses."""
        return _EPSILONS.copy(), self._delta_at(_EPSILONS)

    def check_rows(self, n: int) -> None:  # noqa: B027
        """Refuse `n` losses, if the learner is known to have had another number of rows."""

    @abstractmethod
    def _delta_at(self, epsilon: Floats) -> Floats: ...


class _Figures(Guarantee):
    """A guarantee that is a figure or two, stated for one relation between neighbours."""

    _NAME: ClassVar[str]
    neighbors: str | None

    def __post_init__(self) -> None:
        for name, value in self._given().items():
            check = checks.delta if name == "delta" else checks.non_negative
            vars(self)[name] = checks.one(check, name, value)
        if self.neighbors is not None:
            checks.choice("neighbors", self.neighbors, _NEIGHBORS)
        elif not isinstance(self, Pure):
            raise ValueError(
                "neighbors must be 'replace' or 'add-remove' when there is a delta, got None. The"
                " bounds need privacy for replacing a row. Opacus and most other libraries report"
                " it for adding or removing one, which is about half the epsilon, and taking that"
                " for 'replace' would give a false certificate."
            )

    def _given(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if name != "neighbors"}

    @abstractmethod
    def _replacing(self) -> tuple[float, ...]:
        """The figures for replacing a row."""

    @property
    def _steps(self) -> int:
        """How many steps of this relation make one replacement, at most."""
        return 1 if self.neighbors == "replace" else 2

    @property
    def pure_epsilon(self) -> float | None:
        return None if any(self._replacing()) else 0.0

    def __str__(self) -> str:
        given = [f"{name} = {printing.down(value, 6)}" for name, value in self._given().items()]
        replaced = [printing.down(value, 6) for value in self._replacing()[: len(given)]]
        relation = _NEIGHBORS[self.neighbors] if self.neighbors else _EITHER
        text = f"{self._NAME} for {relation}, with {' and '.join(given)}"
        if self.neighbors == "add-remove":
            text += f" ({' and '.join(replaced)} for a replacement)"
        return text


class _Pair(_Figures):
    """A guarantee that is one point. We use nothing of it below its epsilon."""

    @property
    def pure_epsilon(self) -> float | None:
        epsilon, delta = self._replacing()
        return None if delta else epsilon

    def points(self) -> tuple[Floats, Floats]:
        epsilon, delta = self._replacing()
        return np.array([epsilon]), np.array([delta])

    def _delta_at(self, epsilon: Floats) -> Floats:
        least, delta = self._replacing()
        return np.where(epsilon >= least, delta, 1.0)


@dataclass(frozen=True)
class Pure(_Pair):
    """Pure differential privacy, with delta = 0. "add-remove" doubles `epsilon`.

    So does leaving `neighbors` out, because the guarantee is then true under either relation.
    """

    epsilon: float
    neighbors: str | None = None
    _NAME = "pure differential privacy (delta = 0)"

    def _replacing(self) -> tuple[float, float]:
        return self._steps * self.epsilon, 0.0


@dataclass(frozen=True)
class Approximate(_Pair):
    """(`epsilon`, `delta`)-differential privacy, with `delta` in [0, 1).

    "add-remove" doubles `epsilon`, and multiplies `delta` by ``1 + exp(epsilon)``.

    Examples
    --------
    >>> Approximate(1, 1e-5, neighbors="add-remove").delta_at([1, 2]).round(7)
    array([1.00e+00, 3.72e-05])
    """

    epsilon: float
    delta: float
    _: KW_ONLY
    neighbors: str
    _NAME = "differential privacy"

    def _replacing(self) -> tuple[float, float]:
        if self.neighbors == "replace" or not self.delta:
            return self._steps * self.epsilon, self.delta
        log_delta = np.log(self.delta) + np.logaddexp(0, self.epsilon)
        return 2 * self.epsilon, float(_curves.from_log(log_delta))


@dataclass(frozen=True)
class Gaussian(_Figures):
    """Gaussian differential privacy: as private as one draw from N(0, 1) against N(`mu`, 1).

    Gaussian noise of deviation s on a statistic of sensitivity D has ``mu = D / s``, and the
    squares of `mu` add up over steps. "add-remove" doubles `mu`. A `mu` from the central limit
    theorem, such as that of Opacus's "gdp" accountant, is an estimate and no guarantee.

    Examples
    --------
    >>> round(Gaussian(0.5, neighbors="replace").delta_at(1), 5)
    0.00683
    """

    mu: float
    _: KW_ONLY
    neighbors: str
    _NAME = "Gaussian differential privacy"

    def _replacing(self) -> tuple[float]:
        return (self._steps * self.mu,)

    def _delta_at(self, epsilon: Floats) -> Floats:
        return _curves.gaussian(*self._replacing(), epsilon)


@dataclass(frozen=True)
class Concentrated(_Figures):
    """Zero-concentrated differential privacy (zCDP). "add-remove" multiplies `rho` by 4.

    Examples
    --------
    >>> round(Concentrated(0.125, neighbors="replace").delta_at(1), 4)
    0.018
    """

    rho: float
    _: KW_ONLY
    neighbors: str
    _NAME = "zero-concentrated differential privacy"

    def _replacing(self) -> tuple[float]:
        return (self._steps**2 * self.rho,)

    def _delta_at(self, epsilon: Floats) -> Floats:
        return _curves.concentrated(*self._replacing(), epsilon)


def stated(
    epsilon: float | None, delta: float | None, neighbors: Any, privacy: Guarantee | None
) -> Guarantee:
    """The guarantee that a caller gave, either whole as `privacy` or by its numbers."""
    if privacy is None:
        if epsilon is None:
            raise TypeError("epsilon or privacy must be given, got neither")
        if isinstance(epsilon, Guarantee):
            raise TypeError(f"epsilon must be a number, got {epsilon!r}. Pass that as privacy.")
        if delta is None or checks.one(checks.delta, "delta", delta) == 0:
            return Pure(epsilon, neighbors)
        return Approximate(epsilon, delta, neighbors=neighbors)
    for name, value in {"epsilon": epsilon, "delta": delta, "neighbors": neighbors}.items():
        if value is not None:
            raise ValueError(
                f"{name} must not be given with privacy, which states the whole guarantee,"
                f" got both {name}={value!r} and privacy={reprlib.repr(privacy)}"
            )
    return checked(privacy)


def how_to_narrow(privacy: Guarantee) -> str:
    """A sentence for whoever has paid for not saying which relation is meant."""
    if not (isinstance(privacy, Pure) and privacy.neighbors is None and privacy.epsilon):
        return ""
    return (
        "Since neighbors was not given, epsilon was doubled, as add-remove requires. If yours is"
        ' for replacing a row, pass neighbors="replace" for a narrower interval.'
    )


def checked(privacy: object) -> Guarantee:
    """`privacy`, if it is a guarantee."""
    if not isinstance(privacy, Guarantee):
        hint = ". See DPSGD.watch and DPSGD.from_opacus." if hasattr(privacy, "accountant") else ""
        raise TypeError(
            f"privacy must be a guarantee from dpgen.guarantees, got {reprlib.repr(privacy)}{hint}"
        )
    return privacy
