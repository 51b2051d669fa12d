"""Figures that compare ways of reusing a holdout."""

from __future__ import annotations

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from dpgen._support import checks
from dpgen.experiments.feature_selection import HoldoutRuns
from dpgen.plots.style import COLOURS, figure, style_of


def accuracy_panels(experiments: Mapping[str, HoldoutRuns]) -> None:
    """A row for each experiment and a column for each arm: means, and one standard deviation.

    `experiments` maps each title to a result of `reusable_holdout`.
    """
    checks.labelled("experiments", experiments)
    rows = len(experiments)
    fig, axes = figure(rows, 2, height=0.6 + 2.5 * rows, sharex=True, sharey=True, squeeze=False)
    for row, (name, runs) in zip(axes, experiments.items(), strict=True):
        order = runs.ks.argsort()
        arms = {"plain reuse": runs.plain, "Thresholdout": runs.thresholdout}
        for ax, (arm, accuracies) in zip(row, arms.items(), strict=True):
            for position, label in enumerate(["training", "holdout, as reported", "fresh"]):
                values, style = accuracies[position][:, order], style_of(label, position)
                mean, spread = values.mean(axis=0), values.std(axis=0)
                ax.plot(runs.ks[order], mean, label=label, **style)
                band = runs.ks[order], mean - spread, mean + spread
                ax.fill_between(*band, color=style["color"], alpha=0.2, linewidth=0)
            ax.set(title=f"{name}, {arm}", xlabel="voting features k", ylabel="accuracy")
            ax.label_outer()
    fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    plt.show()


def reported_against_true(results: Mapping[str, ArrayLike]) -> None:
    """A row for each method. Each of its runs is (true error, reported error, low, high)."""
    checks.labelled("results", results)
    fig, (errors, widths) = figure(
        1, 2, height=1.2 + 0.45 * len(results), sharey=True, width_ratios=[2, 1]
    )
    marks = [("true", "o", COLOURS["blue"], -0.13), ("reported", "x", COLOURS["vermilion"], 0.13)]
    for row, runs in enumerate(results.values()):
        true, reported, low, high = np.transpose(runs)
        for values, (label, marker, colour, offset) in zip([true, reported], marks, strict=True):
            style = {"color": colour, "alpha": 0.6, "label": None if row else label}
            errors.plot(values, np.full(len(values), row + offset), marker, **style)
        bar = widths.barh(row, np.mean(high - low), height=0.5, color=COLOURS["grey"])
        widths.bar_label(bar, fmt="%.3f", padding=3)
    errors.set_yticks(range(len(results)), [name.replace(", ", ",\n") for name in results])
    errors.set(xlabel="error of the chosen model", ylim=(len(results) - 0.5, -0.5))
    widths.set(xlabel="mean interval width", xlim=(0, 1.45 * widths.dataLim.x1))
    widths.tick_params(left=False)
    fig.legend(loc="outside upper center", ncols=2)
    plt.show()
