"""What a learner promises."""

from __future__ import annotations

from dataclasses import dataclass

from dpgen import _checks, _printing

__all__ = ["Guarantee", "Pure"]

_NEIGHBORS = {"replace": "replacing one row", "add-remove": "adding or removing one row"}


@dataclass(frozen=True)
class Pure:
    """Pure differential privacy."""

    epsilon: float
    neighbors: str = "replace"

    def __post_init__(self) -> None:
        epsilon = _checks.non_negative("epsilon", _checks.single("epsilon", self.epsilon))
        object.__setattr__(self, "epsilon", float(epsilon))
        _checks.choice("neighbors", self.neighbors, _NEIGHBORS)

    @property
    def pure_epsilon(self) -> float:
        """Epsilon for replacing a row."""
        return 2 * self.epsilon if self.neighbors == "add-remove" else self.epsilon

    def __str__(self) -> str:
        epsilon = _printing.down(self.epsilon, 6)
        if self.neighbors == "add-remove":
            epsilon += f" ({_printing.down(self.pure_epsilon, 6)} for a replacement)"
        return (
            f"pure differential privacy (delta = 0) for {_NEIGHBORS[self.neighbors]},"
            f" with epsilon = {epsilon}"
        )


Guarantee = Pure
