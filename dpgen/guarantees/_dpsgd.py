"""The guarantee of DP-SGD, from its schedule."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np

from dpgen._support import checks, printing
from dpgen._support.checks import Floats
from dpgen.guarantees import _curves, _opacus
from dpgen.guarantees._kinds import Guarantee


@dataclass(frozen=True)
class DPSGD(Guarantee):
    """DP-SGD with Poisson sampling. Its curve needs the ``dpsgd`` extra, Google's dp-accounting.

    The accountant works with replacements directly, so there is no `neighbors` to give. For a
    schedule of several stages, give a sequence for each argument that varies.

    Parameters
    ----------
    noise_multiplier : float or sequence
        The deviation of the noise on the summed gradients, over the clipping norm.
    sample_rate : float or sequence
        The probability that a row joins a batch: the expected batch size over the number of rows.
    steps : int or sequence
        The number of batches in each stage, and at most 1e7 in all. With early stopping, give the
        planned maximum.
    rows : int, optional
        The number of training rows. `certify` then refuses any other number of losses.

    Notes
    -----
    With more than 32 different stages, multipliers are rounded down and rates up by as much as 1%,
    so that stages merge. With a multiplier below 0.05 the curve is 1, and certifies nothing.

    Examples
    --------
    >>> print(DPSGD(1.5, 0.01, 1000))
    DP-SGD (noise multiplier 1.5, sample rate 0.01, 1,000 steps)
    >>> print(DPSGD([2, 1.5], 0.01, [600, 400]))
    DP-SGD (2 stages, noise multiplier 1.5 to 2, sample rate 0.01, 1,000 steps)
    """

    noise_multiplier: Any
    sample_rate: Any
    steps: Any
    _: KW_ONLY
    rows: int | None = field(default=None, compare=False)

    unseen = (
        "every batch was Poisson-sampled afresh, not shuffled, nor drawn by workers with one seed",
        "each row's gradient depended on that row alone, which class weights and mixup can break",
        "each row, and not a microbatch, was clipped to the norm that scaled the noise",
        "the noise, clipping, sample rate and steps were fixed in advance, not adapted to the rows",
        "no other run on these rows gave this one its first weights or its settings, or chose it",
    )

    def __post_init__(self) -> None:
        rate = checks.real("sample_rate", self.sample_rate)
        hint = "That looks like a batch size: divide it by the number of rows."
        valid = (rate > 0) & (rate <= 1)
        checks.require("sample_rate", rate, valid, "in (0, 1]", hint * bool(np.any(rate > 1)))
        given = {
            "noise_multiplier": checks.positive("noise_multiplier", self.noise_multiplier),
            "sample_rate": rate,
            "steps": checks.count("steps", self.steps),
        }
        for name, values in given.items():
            if values.ndim > 1 or values.size == 0:
                raise ValueError(
                    f"{name} must be a number for each stage, got shape {values.shape}"
                )
        noise, rate, steps = checks.broadcast(**given)
        total = steps.clip(max=1e300).sum()
        checks.require("steps", total, total <= _curves.MOST_STEPS, "at most 1e7 in all")
        for name, values in zip(given, (noise, rate, steps.astype(int)), strict=True):
            vars(self)[name] = values.item() if values.size == 1 else tuple(values.tolist())
        if self.rows is not None:
            vars(self)["rows"] = int(checks.one(checks.count, "rows", self.rows))

    @staticmethod
    def watch(
        privacy_engine: Any, *, module: Any, optimizer: Any, data_loader: Any, steps: int
    ) -> None:
        """Follow a run of Opacus, for `from_opacus`. Call it before the run's first step.

        Pass the ``PrivacyEngine``, what its ``make_private`` returned, and the most `steps` that
        you will take, such as ``epochs * len(data_loader)``. A shorter run pays for all of them.

        Raises
        ------
        ValueError
            For a model that has trained already, fixed batches, ghost or adaptive clipping, several
            workers, a subclass, or a version of Opacus other than 1.6.0.
        """
        steps = int(checks.one(checks.count, "steps", steps))
        _opacus.Watch(privacy_engine, module, optimizer, data_loader, steps)

    @classmethod
    def from_opacus(
        cls,
        privacy_engine: Any,
        *,
        module: Any = None,
        optimizer: Any = None,
        data_loader: Any = None,
    ) -> Self:
        """The guarantee of a run that has ended. Pass all four objects that `watch` was given.

        Raises
        ------
        ValueError
            Unless each step took one fresh batch of `data_loader`, added fresh noise that was
            scaled to the clipping norm, and made the only change to `module`.
        """
        stages = _opacus.watched(privacy_engine, module, optimizer, data_loader).stages()
        return cls(*zip(*stages, strict=True), rows=len(data_loader.dataset))

    def check_rows(self, n: int) -> None:
        if self.rows not in (None, n):
            raise ValueError(
                f"losses must be one for each of the {self.rows:,} training rows, got {n:,}."
                " Evaluate the data set itself: the private loader repeats some rows and skips"
                " others. Opacus trains on the whole data set, whatever sampler your loader had."
            )

    def _columns(self) -> list[list[Any]]:
        return [np.ravel(v).tolist() for v in (self.noise_multiplier, self.sample_rate, self.steps)]

    def _delta_at(self, epsilon: Floats) -> Floats:
        return _curves.dpsgd(tuple(zip(*self._columns(), strict=True)), epsilon)

    def __str__(self) -> str:
        noise, rate, steps = self._columns()
        parts = [f"{len(steps):,} stages"] if len(steps) > 1 else []
        noises = dict.fromkeys(printing.up(end(noise), 6) for end in (min, max))
        rates = dict.fromkeys(printing.down(end(rate), 6) for end in (min, max))
        parts += [f"noise multiplier {' to '.join(noises)}", f"sample rate {' to '.join(rates)}"]
        return f"DP-SGD ({', '.join(parts)}, {sum(steps):,} step{'s' * (sum(steps) != 1)})"
