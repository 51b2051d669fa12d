"""Figures and tables for the book, so that its visible cells show ideas and not plotting code.

Each chapter's own figures are in a module named for its topic.
"""

from dpgen._support import extras

with extras.needed("plots", by="dpgen.plots"):
    from dpgen.plots.privacy import theorems
    from dpgen.plots.style import COLOURS, figure, lines, style_of
    from dpgen.plots.tables import table

__all__ = ["COLOURS", "figure", "lines", "style_of", "table", "theorems"]
