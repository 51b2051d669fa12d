"""One look for every figure: colour-blind-safe colours, and one style for each bound."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from dpgen._support import checks

# The Okabe-Ito palette.
COLOURS = {
    "blue": "#0072B2",
    "vermilion": "#D55E00",
    "green": "#009E73",
    "orange": "#E69F00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#000000",
    "grey": "#767676",
}

# Bounds from Theorem 1 are broken lines and the sharp ones solid, so they differ in grey too.
_BOUND_STYLES = {
    "hoeffding": ("orange", "--"),
    "lemma_2": ("orange", "--"),
    "chernoff": ("vermilion", "-."),
    "bennett": ("purple", (0, (5, 1))),
    "transferred": ("black", (0, (3, 1, 1, 1, 1, 1))),
    "kl": ("sky", "-"),
    "binomial": ("blue", "-"),
    "betting": ("green", "-"),
    "max-information": ("grey", ":"),
    "gibbs": ("green", "-."),
    "true risk, cdp": ("black", ":"),
    "true risk, gibbs": ("grey", "-"),
}
_DASHES = ["-", "--", "-.", ":"]
_MOST_LABELS_INSIDE = 5


def style_of(label: str, position: int = 0) -> dict[str, Any]:
    """A curve's line style: a bound's own if `label` names one, else chosen by `position`."""
    rounds, index = divmod(position, len(COLOURS))
    by_position = list(COLOURS)[index], _DASHES[(index + rounds) % len(_DASHES)]
    colour, dashes = _BOUND_STYLES.get(label.lower(), by_position)
    return {"color": COLOURS[colour], "linestyle": dashes, "linewidth": 2}


def figure(
    rows: int = 1, columns: int = 1, *, height: float = 3.8, **options: Any
) -> tuple[Any, Any]:
    """Like `plt.subplots`, at the book's width, which stays legible on a phone."""
    fig, axes = plt.subplots(
        rows, columns, figsize=(5.6, 0.92 * height), dpi=125, layout="constrained", **options
    )
    for ax in fig.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.grid(alpha=0.25)
        ax.set_axisbelow(True)
    return fig, axes


def lines(
    x: ArrayLike, curves: Mapping[str, ArrayLike], *, ax: Axes | None = None, **settings: Any
) -> None:
    """Draw labelled curves over `x`, and show them unless `ax` is given.

    `curves` maps each label to its y values. `settings` go to `Axes.set`: `xlabel`, `ylabel`,
    `xscale`, `ylim` and so on.
    """
    checks.labelled("curves", curves)
    height = 4.6 if len(curves) > _MOST_LABELS_INSIDE else 3.8
    target = figure(height=height)[1] if ax is None else ax
    for position, (label, y) in enumerate(curves.items()):
        target.plot(x, y, label=label, **style_of(label, position))
    target.set(**settings)
    if len(curves) > _MOST_LABELS_INSIDE:
        columns = 3 if max(map(len, curves)) <= 16 else 2
        target.legend(
            loc="upper center", bbox_to_anchor=(0.45, -0.17), ncols=columns, frameon=False
        )
    else:
        target.legend()
    if ax is None:
        plt.show()
