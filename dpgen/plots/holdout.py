"""Figures of a reusable holdout's answers."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from dpgen.plots.style import COLOURS, figure


def history(answers: Sequence[tuple[float, float, float, bool]], *, ax: Axes | None = None) -> None:
    """Draw answers in order with their intervals, and show them unless `ax` is given.

    Each answer is (value, low, high, spent), as a `dpgen.Answer` is.
    """
    target = figure()[1] if ax is None else ax
    value, low, high, spent = np.array(answers, dtype=float).reshape(-1, 4).T
    number = np.arange(1, len(value) + 1)
    edges = np.column_stack([number - 0.5, number + 0.5]).ravel()
    band = {"color": COLOURS["sky"], "alpha": 0.3, "linewidth": 0}
    target.fill_between(edges, low.repeat(2), high.repeat(2), label="interval", **band)  # type: ignore[arg-type]
    for label, chosen, marker, colour, size in [
        ("free answer", spent == 0, "o", "blue", 3),
        ("answer that spent budget", spent == 1, "D", "vermilion", 5),
    ]:
        target.plot(
            number[chosen], value[chosen], marker, color=COLOURS[colour], ms=size, label=label
        )
    target.set(xlabel="answer number", ylabel="mean of the query")
    target.xaxis.set_major_locator(MaxNLocator(integer=True))
    target.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    if ax is None:
        plt.show()
