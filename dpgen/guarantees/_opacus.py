"""Watch a run of Opacus from before its first step, and refuse all but plain DP-SGD.

The finished objects cannot show which rows each step used, nor how it clipped them.
"""

import math
import sys
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

# Only what we have read in this version's source, and tried on coin-flip labels. Ghost clipping is
# absent because it leaves the clipping to the user's loss, where nothing can check it.
_VERSION = "1.6.0"
_KINDS = {
    "privacy_engine": ["PrivacyEngine"],
    "module": ["GradSampleModule", "GradSampleHooks", "GradSampleModuleExpandedWeights"],
    "optimizer": ["DPOptimizer", "DPPerLayerOptimizer"],
    "data_loader": ["DPDataLoader"],
    "data_loader.batch_sampler": ["UniformWithReplacementSampler"],
}
_RECIPE = (
    "Train a new model on one worker, with grad_sample_mode='hooks', Poisson sampling and flat or"
    " per-layer clipping. Before its first step, call DPSGD.watch(privacy_engine, module=model,"
    " optimizer=optimizer, data_loader=loader, steps=epochs * len(loader)). If you know the run's"
    " guarantee all the same, write DPSGD(noise_multiplier, sample_rate, steps)."
)


class Watch:
    """Follows each batch from the sampler to the weights. It never interrupts the training."""

    def __init__(self, engine: Any, module: Any, optimizer: Any, loader: Any, steps: int) -> None:
        self.given = engine, module, optimizer, loader
        parts = *self.given, getattr(loader, "batch_sampler", None)
        for (name, known), kind in zip(_KINDS.items(), map(type, parts), strict=True):
            if kind.__name__ not in known or not kind.__module__.startswith("opacus."):
                raise _refusal(f"{name} must be Opacus's {'/'.join(known)}, got {kind.__name__}.")
        if (version := sys.modules["opacus"].__version__) != _VERSION:
            raise _refusal(f"Opacus must be version {_VERSION}, which we have read, got {version}.")
        self._optimizer, self._sampler, self._planned = optimizer, loader.batch_sampler, steps
        self._network = module._module
        if engine.accountant.history or any(p.grad is not None for p in self._network.parameters()):
            raise _refusal(
                "module and privacy_engine must be new, got ones that have trained already. If that"
                " was on other rows, call model.zero_grad(set_to_none=True) and use a new engine."
            )
        if not set(optimizer.params) <= set(self._network.parameters()):
            raise _refusal("optimizer must train module's parameters, got one for another model.")
        self._epochs: list[deque[tuple[int, float, int]]] = []  # Batches drawn but not yet used.
        self._taken: Counter[tuple[float, float]] = Counter()
        self._random_states: set[tuple[str, int]] = set()
        self._rows, self._norm, self._is_noised, self._fault = 0, 0.0, False, ""
        self._remember_weights()

        kind = type(self._sampler)
        drawing = {"__iter__": lambda sampler: self._draw(kind.__iter__(sampler))}
        self._sampler.__class__ = type("AlreadyWatched", (kind,), drawing)
        optimizer.clip_and_accumulate, optimizer.add_noise = self._clip, self._add_noise
        optimizer.original_optimizer.register_step_pre_hook(self._before_update)
        optimizer.original_optimizer.register_step_post_hook(self._remember_weights)
        optimizer.dpgen_watch = self

    def stages(self) -> list[tuple[float, float, int]]:
        """The noise multiplier, sample rate and number of steps of each stage."""
        self._check_weights()
        if self._fault:
            raise _refusal(self._fault)
        taken = self._taken.total()
        if (recorded := sum(steps for *_, steps in self.given[0].accountant.history)) > taken:
            raise _refusal(f"privacy_engine must have {taken:,} watched steps, got {recorded:,}.")
        # Stopping early is a choice, which costs as much as going on would have.
        if taken > self._planned or (taken < self._planned and len(self._taken) != 1):
            raise _refusal(
                f"optimizer must take steps={self._planned:,}, got {taken:,}. It may stop early"
                " only if its noise is constant, and may never go on for longer."
            )
        return [(*stage, steps + self._planned - taken) for stage, steps in self._taken.items()]

    def _draw(self, batches: Iterator[list[int]]) -> Iterator[list[int]]:
        self._epochs.append(deque())
        epoch, state = self._epochs[-1], _random_state(self._sampler.generator)
        for batch in batches:
            epoch.append((len(batch), self._sampler.sample_rate, state))
            yield batch
            state = _random_state(self._sampler.generator)

    def _clip(self) -> None:
        self._rows += len(self._optimizer.grad_samples[0])
        norms = getattr(self._optimizer, "max_grad_norms", [self._optimizer.max_grad_norm])
        self._norm = max(self._norm, math.hypot(*norms))
        type(self._optimizer).clip_and_accumulate(self._optimizer)

    def _add_noise(self) -> None:
        optimizer, step = self._optimizer, f"step {self._taken.total() + 1:,}"
        # Sizes are random, so no other source of rows keeps matching them. Of passes that were left
        # unfinished, some may match by chance: advancing them all is sure to advance the right one.
        matches = [epoch.popleft() for epoch in self._epochs if epoch and epoch[0][0] == self._rows]
        self._check(
            bool(matches),
            f"each step must use the next batch of data_loader, whole, got {self._rows:,} gradients"
            f" at {step}. Another loader, microbatches, and batches that are joined, repeated or"
            " skipped all change the privacy. To save memory, use BatchMemoryManager.",
        )
        _, rate, drawn = matches[-1] if matches else (0, 1.0, 0)
        self._check(
            optimizer.max_grad_norm >= self._norm * (1 - 1e-6),
            f"optimizer must scale its noise to the clipping norm of {self._norm:g}, got"
            f" max_grad_norm={optimizer.max_grad_norm:g} at {step}. Use no clipping scheduler.",
        )
        device = optimizer.params[0].device
        states = {("batch", drawn), ("noise", _random_state(optimizer.generator, device))}
        self._check(
            self._random_states.isdisjoint(states),
            f"each batch and its noise must be drawn afresh, got a repeat at {step}. Set a seed"
            " only once, before training.",
        )
        self._random_states |= states
        self._taken[float(optimizer.noise_multiplier), rate] += 1
        self._rows, self._norm, self._is_noised = 0, 0.0, True
        type(optimizer).add_noise(optimizer)

    def _before_update(self, *_: object) -> None:
        self._check(self._is_noised, "each update must have noise, got one by the plain optimizer.")
        self._check_weights()
        self._is_noised = False

    def _remember_weights(self, *_: object) -> None:
        self._weights = {name: w.clone() for name, w in self._network.state_dict().items()}

    def _check_weights(self) -> None:
        for name, weights in self._network.state_dict().items():
            self._check(
                name in self._weights and weights.equal(self._weights[name].to(weights)),
                f"module must change only in optimizer's steps, got NaN or a change in {name!r}.",
            )

    def _check(self, holds: bool, fault: str) -> None:
        self._fault = self._fault or ("" if holds else fault)


def watched(*given: Any) -> Watch:
    """The watch on this engine, module, optimizer and loader."""
    watch = getattr(given[2], "dpgen_watch", None)
    if watch is None or list(map(id, given)) != list(map(id, watch.given)):
        raise _refusal(
            "from_opacus must be given the privacy_engine, module, optimizer and data_loader of a"
            f" run that DPSGD.watch followed, got {', '.join(type(v).__name__ for v in given)}."
            " Nothing else can show that the training was private."
        )
    return watch


def _random_state(generator: Any, device: Any = None) -> int:
    """A digest of the state from which the next random numbers will come."""
    torch = sys.modules["torch"]
    if generator is None and device is not None and device.type != "cpu":
        return hash(getattr(torch, device.type).get_rng_state(device).numpy().tobytes())
    return hash((generator or torch.default_generator).get_state().numpy().tobytes())


def _refusal(cause: str) -> ValueError:
    return ValueError(f"{cause} {_RECIPE}")
