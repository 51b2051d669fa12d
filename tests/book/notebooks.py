"""Where the project's notebooks are, for the tests that read them."""

import nbformat

from tools import ROOT

CHAPTERS = sorted(ROOT.glob("chapters/*.ipynb"))
ALL = CHAPTERS + sorted(ROOT.glob("assignments/source/*/*.ipynb"))


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))
