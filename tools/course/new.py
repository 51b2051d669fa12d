"""Start an assignment, from the template's sample questions or from questions of the others."""

import copy
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.course import TEMPLATE, CourseError, names, source_notebooks
from tools.course.cells import (
    HEADING,
    as_python,
    by_question,
    is_answer,
    is_test,
    name_of,
    points_of,
)
from tools.course.edition import Edition

SAMPLES = {"code": "1", "proof": "2", "written": "3"}
_MENTION = re.compile(r"\bquestions? \d", re.IGNORECASE)


@dataclass
class _Question:
    """The cells from one numbered heading to the next, and what their assignment asks elsewhere."""

    label: str
    cells: list[NotebookNode]
    home_of: dict[str, str]


def _code(cells: Iterable[NotebookNode]) -> str:
    return "\n".join(as_python(cell.source) for cell in cells if cell.cell_type == "code")


def _find(label: str, source: Path) -> _Question:
    title, _, number = label.partition(":")
    if label in SAMPLES:
        return _Question(label, by_question(Edition(TEMPLATE).source)[SAMPLES[label]], {})
    paths = source_notebooks(source)
    if title not in paths or not number:
        raise CourseError(
            f"question must be code, proof, written or NAME:NUMBER, "
            f"with NAME one of {', '.join(paths)}, got {label!r}"
        )
    parts = by_question(Edition(paths[title]).source)
    if number not in parts:
        raise CourseError(
            f"{title} has the questions {', '.join(filter(None, parts))}, got {label!r}"
        )
    home_of = {
        name: f"{title}:{other}"
        for other, cells in parts.items()
        for name in names.defined(_code(filter(is_answer, cells)))
        if other != number
    }
    return _Question(label, parts[number], home_of)


def _standing_alone(question: _Question, before: Sequence[str]) -> list[NotebookNode]:
    """The question's cells, less an experiment that needs the answer to one that was left out."""
    cells: list[NotebookNode] = []
    for cell in question.cells:
        needed = {question.home_of.get(name) for name in names.read(_code([cell]))}
        if not (missing := sorted(filter(None, needed - set(before)))):
            cells.append(copy.deepcopy(cell))
        elif is_answer(cell) or is_test(cell):
            raise CourseError(f"{question.label} builds on {' '.join(missing)}; name that first")
        elif len(cells) > 1 and cells[-1].cell_type == "markdown" and not is_answer(cells[-1]):
            cells.pop()  # The words that introduced the experiment.
    return cells


def _rename(cells: Iterable[NotebookNode], name: str) -> None:
    """Give the cells ids of their own, so that none is taken for a cell of the original."""
    taken = set()
    for cell in cells:
        stem = f"{name}-{name_of(cell).removeprefix('template-')}"[:60]
        ids = (stem + f"-{n}" * (n > 1) for n in count(1))
        cell.id = next(candidate for candidate in ids if candidate not in taken)
        taken.add(cell.id)
        if "grade_id" in cell.metadata.get("nbgrader", {}):
            cell.metadata.nbgrader.grade_id = cell.id


def new(name: str, labels: Sequence[str], source: Path) -> list[str]:
    """Write `source`/NAME/NAME.ipynb, and return what to tell the instructor."""
    if not re.fullmatch(r"[A-Za-z]\w{1,29}", name, re.ASCII):
        raise CourseError(
            f"name must be 2 to 30 letters, digits or underscores, the first a letter, got {name!r}"
        )
    if any(folder.name.lower() == name.lower() for folder in source.glob("*")):
        raise CourseError(f"name must be new, but {source} already has {name!r}")
    if twice := [label for label in labels if labels.count(label) > 1 and label not in SAMPLES]:
        raise CourseError(f"a question can be asked only once, got {twice[0]!r} twice")

    notebook, said = Edition(TEMPLATE).source, []
    notebook.cells = by_question(notebook)[""]
    for number, label in enumerate(labels := labels or list(SAMPLES), start=1):
        cells = _standing_alone(_find(label, source), labels[: number - 1])
        cells[0].source = HEADING.sub(f"## {number}.", cells[0].source, count=1)
        if any(_MENTION.search(cell.source) for cell in cells):
            said.append(f"Question {number} refers to another by its old number. Mend its text.")
        notebook.cells += cells
    points = sum(map(points_of, notebook.cells))
    notebook.cells[0].source = notebook.cells[0].source.format(name=name, points=f"{points:g}")
    _rename(notebook.cells, name)
    for position, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), start=1):
        cell.execution_count = position

    path = source / name / f"{name}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
    return [f"Wrote {path}, for {points:g} points.", *said]
