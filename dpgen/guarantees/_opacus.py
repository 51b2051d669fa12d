"""Read Opacus's objects without importing it or torch, and refuse training that is not covered."""

import math
import reprlib
from collections.abc import Sized
from typing import Any

_ACCOUNTANTS = {"prv", "rdp", "gdp"}
_ADAPTIVE = {"PrivacyEngineAdaptiveClipping", "AdaClipDPOptimizer"}


def stages(engine: Any) -> list[tuple[Any, Any, Any]]:
    """The noise multiplier, sample rate and number of steps of each stage."""
    accountant = getattr(engine, "accountant", None)
    history = getattr(accountant, "history", None)
    if not isinstance(history, list | tuple):
        raise TypeError(
            f"privacy_engine must be Opacus's PrivacyEngine, got {reprlib.repr(engine)}"
        )
    mechanism = getattr(accountant, "mechanism", None)
    if mechanism is not None and mechanism() not in _ACCOUNTANTS:
        raise ValueError(
            f"privacy_engine must use one of Opacus's own accountants, got {mechanism()!r},"
            " whose steps may not be Poisson-sampled Gaussian ones"
        )
    _refuse_adaptive("privacy_engine", engine)
    if not history:
        raise ValueError(
            "privacy_engine must have recorded a step, got an empty history. Call from_opacus"
            " after training, with the optimizer that make_private returned."
        )
    for stage in history:
        if not isinstance(stage, list | tuple) or len(stage) != 3:
            raise ValueError(
                "privacy_engine's history must hold (noise multiplier, sample rate, steps),"
                f" got {reprlib.repr(stage)}"
            )
    return list(history)


def rows(engine: Any) -> int | None:
    """The size of the training set, which an engine restored from a checkpoint may not know."""
    dataset = getattr(engine, "dataset", None)
    return len(dataset) if isinstance(dataset, Sized) else None


def check_clipping(optimizer: Any, module: Any) -> None:
    """Refuse clipping that the noise was not scaled to."""
    _refuse_adaptive("optimizer", optimizer)
    if "DPOptimizer" not in _kinds(optimizer):
        raise ValueError(
            f"optimizer must be the one that make_private returned, got {type(optimizer).__name__}"
        )
    # Per-layer and ghost clipping keep norms of their own, which a scheduler leaves behind.
    layers = getattr(optimizer, "max_grad_norms", None)
    clipped = math.hypot(*layers) if layers is not None else getattr(module, "max_grad_norm", None)
    if clipped is not None and not math.isclose(optimizer.max_grad_norm, clipped, rel_tol=1e-5):
        raise ValueError(
            f"optimizer must scale its noise to the clipping norm of {clipped:g}, got"
            f" max_grad_norm={optimizer.max_grad_norm:g}. With per-layer or ghost clipping, a"
            " clipping scheduler changes the noise and not the clipping."
        )


def check_sampling(data_loader: Any, largest_rate: float) -> None:
    """Refuse batches that the engine's record does not describe."""
    if "DPDataLoader" not in _kinds(data_loader):
        raise ValueError(
            f"data_loader must use Poisson sampling, got {type(data_loader).__name__}. Pass the"
            " loader that make_private returns with poisson_sampling=True, even if you wrapped it"
            " in a BatchMemoryManager. For fixed batches the curve of DP-SGD is unjustified."
        )
    # Opacus can record a slightly higher rate than it uses.
    if getattr(data_loader, "sample_rate", 0) > largest_rate * (1 + 1e-12):
        raise ValueError(
            f"data_loader must sample at the engine's rate of at most {largest_rate:g},"
            f" got {data_loader.sample_rate:g}"
        )


def _refuse_adaptive(name: str, value: object) -> None:
    if _kinds(value) & _ADAPTIVE:
        raise ValueError(
            f"{name} must not use adaptive clipping, got {type(value).__name__}. It reads the"
            " rows in a second way, which the curve of DP-SGD does not cover."
        )


def _kinds(value: object) -> set[str]:
    return {kind.__name__ for kind in type(value).__mro__}
