"""One edition of an assignment: its source, and the student version that nbgrader makes of it."""

import copy
import hashlib
import re
import textwrap
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.course import CourseError, editions
from tools.course.cells import is_answer, is_test, name_of, points_of
from tools.course.images import is_shown

# Editors drop metadata and students rename files, so the notebook's origin is in its text.
STAMP = re.compile(r"The grader knows this notebook as `([^`\n]+)`, edition `(\w+)`\.")
_STAMP = "The grader knows this notebook as `{}`, edition `{}`."
_MARKER = re.compile(r"^[^\w\n]*(BEGIN|END)[ _]*(SOLUTION|HIDDEN|MARK)\b.*$", re.MULTILINE | re.I)
_REGIONS = re.compile(r"(BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME);END \2;)*")


def _check_markers(notebook: NotebookNode) -> None:
    """Refuse a misspelt marker: nbgrader would publish the region that it was meant to hide."""
    for number, cell in enumerate(notebook.cells, start=1):
        markers = [found[0].strip("#= ") for found in _MARKER.finditer(cell.source)]
        if not _REGIONS.fullmatch("".join(f"{marker};" for marker in markers)):
            raise RuntimeError(f"cell {number} has misspelt or unpaired markers, {markers}")
        for marker, kind, fits in [
            ("BEGIN SOLUTION", "Autograded answer", is_answer(cell)),
            ("BEGIN HIDDEN TESTS", "Autograded tests", is_test(cell)),
        ]:
            if marker in markers and not fits:
                raise RuntimeError(
                    f"cell {number} has {marker}, so make it {kind!r} under Create Assignment"
                )


def _remove_secrets(notebook: NotebookNode) -> None:
    from nbgrader import preprocessors as steps  # Importing nbgrader takes seconds.
    from nbgrader.nbgraderformat import MetadataValidator

    MetadataValidator().validate_nb(notebook)
    for step in [
        steps.LockCells,
        steps.ClearSolutions,
        steps.ClearOutput,
        steps.ClearHiddenTests,
        steps.ClearMarkScheme,
        steps.ComputeChecksums,
    ]:
        step().preprocess(notebook, {})


def _drop_hidden_images(notebook: NotebookNode) -> None:
    """nbgrader removes a solution's text, but leaves the pictures that the text showed."""
    notebook.metadata.pop("widgets", None)  # Saved widgets hold outputs.
    for cell in notebook.cells:
        attached = cell.pop("attachments", {})
        if shown := {name: attached[name] for name in attached if is_shown(name, cell.source)}:
            cell.attachments = shown


class Edition:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        try:
            self.source: NotebookNode = nbformat.read(path, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise CourseError(f"{path} is not a notebook in UTF-8: {error}") from None

    @cached_property
    def graded_names(self) -> set[str]:
        return {name_of(c) for c in self.source.cells if points_of(c) or is_answer(c)}

    @cached_property
    def code(self) -> str:
        """Changes when a question is added or removed, and not when its tests are mended."""
        return hashlib.sha256(" ".join(sorted(self.graded_names)).encode()).hexdigest()[:6]

    @cached_property
    def released(self) -> NotebookNode:
        """The student version."""
        notebook = copy.deepcopy(self.source)
        try:
            _check_markers(notebook)
            _remove_secrets(notebook)
        except (RuntimeError, ValueError, nbformat.ValidationError) as error:
            cause = str(getattr(error, "message", error))
            raise CourseError(f"{self.path}: {textwrap.shorten(cause, 400)}") from None
        _drop_hidden_images(notebook)
        if not any(c.cell_type == "markdown" and not is_answer(c) for c in notebook.cells[:1]):
            notebook.cells.insert(0, nbformat.v4.new_markdown_cell(id="origin"))
        text = STAMP.sub("", notebook.cells[0].source).rstrip()
        notebook.cells[0].source = f"{text}\n\n{_STAMP.format(self.name, self.code)}".lstrip()
        return notebook


def every_edition(source: Path) -> dict[str, list[Edition]]:
    """Those of each assignment in `source`, the present one first."""
    return {name: list(map(Edition, paths)) for name, paths in editions(source).items()}
