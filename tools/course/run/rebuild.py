"""Put a student's work into a fresh copy of the released notebook."""

import copy
from collections import defaultdict
from collections.abc import Mapping

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell

from tools.course import images, names
from tools.course.cells import as_python, is_answer, name_of, points_of
from tools.course.intake.matching import functions, places, words
from tools.course.intake.submissions import Cell

# More changed cells than this are a sign of another edition, and not of editing.
_MOST_EDITS = 5
_NOT_FOUND = "(Neither this answer nor its question was found. It may be part of the one before.)"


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
    if is_answer(question) or question.cell_type != "markdown":
        return []
    # With the question whole, its last line need not be repeated with what follows it.
    text, given = submitted.source.replace(question.source, ""), " ".join(question.source.split())
    extra = [line for line in text.splitlines() if " ".join(line.split()) not in given]
    return [submitted._replace(source="\n".join(extra))] if extra else []


def _imports(code: str) -> list[str]:
    try:
        return names.imports(as_python(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _answered_elsewhere(
    stub: NotebookNode, submitted: Cell, added: Mapping[str | None, list[Cell]]
) -> str:
    """If the stub is untouched, the last added cell that defines its function, or ""."""
    if words(submitted.source) != words(stub.source):
        return ""
    code = [cell.source for cells in added.values() for cell in cells if cell.kind == "code"]
    return next((text for text in reversed(code) if functions(text) & functions(stub.source)), "")


def rebuild(cells: list[Cell], released: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """The released notebook with the student's work in it, and notes on what was put back.

    Only the student's text and pictures are carried over: a test tagged `skip-execution` would
    pass unrun. An added cell stays after the released cell that it followed.
    """
    originals, placed = {name_of(cell): cell for cell in released.cells}, places(cells, released)
    found = {name: cells[position] for position, name in placed.items()}
    added: dict[str | None, list[Cell]] = defaultdict(list)
    previous = None
    for position, cell in enumerate(cells):
        if position in placed:
            previous = placed[position]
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
        if is_answer(original) and original.cell_type == "markdown":
            # A written answer is often typed in a new cell, just above or below its own.
            own = [submitted] if submitted else []
            parts = [*added[previous], *own, *added[name]]
            if not parts and previous not in found:
                # It may have run on from the answer before, so a person must give the mark.
                parts = [Cell(name, "markdown", _NOT_FOUND)]
            notes += _write_answer(original, parts)
        elif is_answer(original):
            # A restored stub would overwrite an answer given in a new cell.
            original.source = submitted.source if submitted else ""
            if not submitted:
                notes.append(f"answer cell {name} is missing")
            elif elsewhere := _answered_elsewhere(originals[name], submitted, added):
                original.source = elsewhere
                notes.append(f"answer {name} was taken from an added cell")
        elif original.cell_type == "code":
            kind = "test cell" if points_of(original) else "read-only cell"
            if not submitted:
                edits.append(f"{kind} {name} was deleted; the original was used")
            elif (submitted.kind, submitted.source.split()) != ("code", original.source.split()):
                edits.append(f"{kind} {name} differs from the present one, which was used")
                # An answer may rely on an import that was put among the given ones.
                given = _imports(original.source)
                if extra := [line for line in _imports(submitted.source) if line not in given]:
                    notebook.cells.append(new_code_cell("\n".join(extra)))
        notebook.cells += [original, *added_code(name)]
        previous = name
    if len(edits) > _MOST_EDITS:
        edits = [f"{len(edits)} given cells differ from the present ones, which were used"]
    return notebook, notes + edits
