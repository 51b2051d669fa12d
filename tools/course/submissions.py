"""Read a submitted file, and turn it into a notebook that nbgrader can grade."""

import ast
import copy
import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_grade, is_solution

from tools.course import images
from tools.course.layouts import student_name
from tools.course.matching import Cell, graded_names, identify, name_of, places
from tools.course.unpack import find, printable

__all__ = [
    "Cell",
    "Unreadable",
    "find",
    "graded_names",
    "identify",
    "name_of",
    "parse",
    "printable",
    "read",
    "rebuild",
    "student_name",
]

# More changed cells than this are a sign of another edition, and not of editing.
_MOST_EDITS = 5
_NOT_FOUND = "(Neither this answer nor its question was found. It may be part of the one before.)"


class Unreadable(Exception):
    """The file is not a notebook. The message is the reason given beside its score."""


def _json(data: bytes) -> Any:
    try:
        return json.loads(data)  # Detects UTF-8, UTF-16 and UTF-32, with or without a BOM.
    except UnicodeDecodeError:
        return json.loads(data.decode("cp1252", errors="replace"))


def _cell(raw: dict[str, Any], beside: Mapping[str, bytes]) -> Cell:
    try:
        name = raw["metadata"]["nbgrader"]["grade_id"]
    except (KeyError, TypeError):
        # Some editors drop metadata. Our cell ids repeat the grade ids for that reason.
        name = raw.get("id", "")
    source = (
        "".join(raw.get("source") or "").replace("\r\n", "\n").encode(errors="replace").decode()
    )
    return Cell(str(name), str(raw.get("cell_type")), source, *images.in_cell(raw, source, beside))


def parse(data: bytes, beside: Mapping[str, bytes]) -> list[Cell]:
    """The cells of a submitted file. `beside` has the student's other files, for their pictures."""
    if not data.strip():
        raise Unreadable("the file is empty")
    try:
        notebook = _json(data)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"not a notebook: the file is not valid JSON ({error})") from None
    try:
        return [_cell(raw, beside) for raw in notebook["cells"]]
    except (KeyError, TypeError, AttributeError):
        raise Unreadable("not a notebook: the JSON has no list of cells") from None


def read(path: Path) -> list[Cell]:
    """The cells of the submitted file at `path`."""
    try:
        return parse(path.read_bytes(), {})
    except OSError as error:
        raise Unreadable(f"the file cannot be read: {error.strerror}") from None


def _write_answer(original: NotebookNode, parts: list[Cell]) -> list[str]:
    """Put these cells' text and pictures into a written answer. Return notes on lost pictures."""
    texts = [part.source.replace(original.source, "").strip() for part in parts]
    pictures = list(dict.fromkeys(image for part in parts for image in part.images))
    # Left with its first text, the answer would be taken for a blank.
    original.source = "\n\n".join(filter(None, texts)) or (
        "(a picture)" if pictures else original.source
    )
    original.pop("attachments", None)
    if pictures:
        original.attachments = from_dict(images.as_attachments(pictures))
    return [
        f"answer {name_of(original)} shows a picture that is missing or unreadable: {name}"
        for part in parts
        for name in part.missing_images
    ]


def _typed_into(question: NotebookNode, submitted: Cell) -> list[Cell]:
    """What a student added to the cell of a question, where an editor did not keep it locked."""
    if is_solution(question) or question.cell_type != "markdown":
        return []
    # With the question whole, its last line need not be repeated with what follows it.
    text, given = submitted.source.replace(question.source, ""), " ".join(question.source.split())
    extra = [line for line in text.splitlines() if " ".join(line.split()) not in given]
    return [submitted._replace(source="\n".join(extra))] if extra else []


def _imports(code: str) -> list[str]:
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return [ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]


def rebuild(cells: list[Cell], released: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """The released notebook with the student's work in it, and notes on what was put back.

    nbgrader restores a test's text, but it trusts the rest: a test tagged `skip-execution`
    would pass unrun, and damaged metadata would stop the grading. So only the student's text and
    pictures are carried over. An added cell stays after the released cell that it followed.
    """
    originals, names = {name_of(cell): cell for cell in released.cells}, places(cells, released)
    found = {name: cells[position] for position, name in names.items()}
    added: dict[str | None, list[Cell]] = defaultdict(list)
    previous = None
    for position, cell in enumerate(cells):
        if position in names:
            previous = names[position]
            added[previous] += _typed_into(originals[previous], cell)
        else:
            added[previous].append(cell)

    def added_code(after: str | None) -> list[NotebookNode]:
        return [new_code_cell(cell.source) for cell in added[after] if cell.kind == "code"]

    notebook = copy.deepcopy(released)
    notebook.cells, notes, edits = added_code(None), [], []
    previous = None
    for name, original in copy.deepcopy(originals).items():
        submitted = found.get(name)
        if is_solution(original) and original.cell_type == "markdown":
            # A written answer is often typed in a new cell, just above or below its own.
            own = [submitted] if submitted else []
            parts = [*added[previous], *own, *added[name]]
            if not parts and previous not in found:
                # It may have run on from the answer before, so a person must give the mark.
                parts = [Cell(name, "markdown", _NOT_FOUND)]
            notes += _write_answer(original, parts)
        elif is_solution(original):
            # A restored stub would overwrite an answer given in a new cell.
            original.source = submitted.source if submitted else ""
            if not submitted:
                notes.append(f"answer cell {name} is missing")
        elif original.cell_type == "code":
            kind = (
                "test cell"
                if is_grade(original) and original.metadata.nbgrader.points
                else "read-only cell"
            )
            if not submitted:
                edits.append(f"{kind} {name} was deleted; the original was used")
            elif (submitted.kind, submitted.source.split()) != ("code", original.source.split()):
                edits.append(f"{kind} {name} was edited; the original was used")
                # An answer may rely on an import that was put among the given ones.
                given = _imports(original.source)
                if extra := [line for line in _imports(submitted.source) if line not in given]:
                    notebook.cells.append(new_code_cell("\n".join(extra)))
        notebook.cells += [original, *added_code(name)]
        previous = name
    if len(edits) > _MOST_EDITS:
        edits = [f"{len(edits)} given cells differ from the present ones, which were used"]
    return notebook, notes + edits
