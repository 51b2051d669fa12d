"""An assignment's questions, and its kinds of cell as nbgrader's metadata marks them."""

import re

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

HEADING = re.compile(r"^## +(\d+)\.", re.MULTILINE)


def _marks(cell: NotebookNode) -> dict:
    return cell.metadata.get("nbgrader", {})


def name_of(cell: NotebookNode) -> str:
    return _marks(cell).get("grade_id") or cell.get("id", "")


def is_answer(cell: NotebookNode) -> bool:
    return bool(_marks(cell).get("solution"))


def is_test(cell: NotebookNode) -> bool:
    """The setup cell is one too, for no points, because only a test may have a hidden part."""
    return bool(_marks(cell).get("grade")) and not is_answer(cell)


def points_of(cell: NotebookNode) -> float:
    return _marks(cell).get("points", 0) if _marks(cell).get("grade") else 0


def as_python(code: str) -> str:
    """A code cell's text, with IPython's % and ! lines written as calls."""
    return TransformerManager().transform_cell(code)


def by_question(notebook: NotebookNode) -> dict[str, list[NotebookNode]]:
    """The cells under each question's number. Those before the first are under ""."""
    parts: dict[str, list[NotebookNode]] = {"": []}
    number = ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and (heading := HEADING.search(cell.source)):
            number = number if is_answer(cell) else heading[1]
        parts.setdefault(number, []).append(cell)
    return parts
