"""Read Opacus's objects without importing it or torch, and refuse training that is not covered."""

import reprlib
from collections.abc import Sized
from typing import Any

_ACCOUNTANTS = {"prv", "rdp", "gdp"}
_ADAPTIVE = {"PrivacyEngineAdaptiveClipping", "AdaClipDPOptimizer"}


def stages(engine: Any, optimizer: Any, data_loader: Any) -> list[tuple[Any, Any, Any]]:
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
    _check_training(engine, optimizer, data_loader)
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


def _check_training(engine: Any, optimizer: Any, data_loader: Any) -> None:
    for name, value in {"privacy_engine": engine, "optimizer": optimizer}.items():
        if _kinds(value) & _ADAPTIVE:
            raise ValueError(
                f"{name} must not use adaptive clipping, got {type(value).__name__}. It reads the"
                " rows in a second way, which the curve of DP-SGD does not cover."
            )
    if optimizer is not None and "DPOptimizer" not in _kinds(optimizer):
        raise ValueError(
            f"optimizer must be the one that make_private returned, got {type(optimizer).__name__}"
        )
    if data_loader is not None and "DPDataLoader" not in _kinds(data_loader):
        raise ValueError(
            f"data_loader must use Poisson sampling, got {type(data_loader).__name__}. Train on the"
            " loader that make_private returns with poisson_sampling=True. For fixed batches the"
            " curve of DP-SGD is unjustified."
        )


def _kinds(value: object) -> set[str]:
    return {kind.__name__ for kind in type(value).__mro__}
