"""Make the student versions, with nbgrader's `generate_assignment`. Nothing is executed."""

import logging
import os
import re
import shutil
import sysconfig
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from tools.course import CourseError, source_notebooks
from tools.course.images import is_shown

_MARKER = re.compile(r"^[^\w\n]*(BEGIN|END)[ _]*(SOLUTION|HIDDEN|MARK)\b.*$", re.MULTILINE | re.I)
_REGIONS = re.compile(r"(BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME);END \2;)*")


@contextmanager
def nbgrader_log() -> Iterator[logging.Logger]:
    """A silent logger for a converter. If the converter fails, its cause becomes a CourseError."""
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(kept := BufferingHandler(capacity=10_000))
    try:
        with warnings.catch_warnings():
            # They are about nbgrader's use of its database, which an instructor cannot change.
            warnings.filterwarnings("ignore", module="nbgrader")
            yield log
    except NbGraderException as error:
        messages = [record.getMessage().strip() for record in kept.buffer]
        # After the last frame comes the exception, whose message may take several lines.
        ends = [
            text.rpartition('\n  File "')[2] for text in messages if text.startswith("Traceback")
        ]
        causes = [" ".join(re.split(r"\n(?=\S)", end, maxsplit=1)[-1].split()) for end in ends]
        raise CourseError(f"nbgrader stopped: {causes[0] if causes else error}") from error


def _find_alembic() -> None:
    """nbgrader runs `alembic` by name, so this Python's programs must be on the PATH."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = os.pathsep.join([scripts, path])
    if not shutil.which("alembic"):
        raise CourseError(f"nbgrader needs the program alembic, which is not in {scripts} or PATH")


def _drop_hidden_images(path: Path) -> None:
    """nbgrader removes a solution's text, but leaves the pictures that the text showed."""
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.pop("widgets", None)  # Saved widgets hold outputs.
    for cell in notebook.cells:
        shown = {
            name: image
            for name, image in cell.pop("attachments", {}).items()
            if is_shown(name, cell.source)
        }
        if shown:
            cell.attachments = shown
    nbformat.write(notebook, path)


def _check_markers(path: Path) -> None:
    """Refuse a misspelt marker: nbgrader would publish the region that it was meant to hide."""
    try:
        cells = nbformat.read(path, as_version=4).cells
    except ValueError as error:
        raise CourseError(f"{path} is not a notebook: {error}") from None
    for number, cell in enumerate(cells, start=1):
        markers = [found[0].strip("#= ") for found in _MARKER.finditer(cell.source)]
        if not _REGIONS.fullmatch("".join(f"{marker};" for marker in markers)):
            raise CourseError(f"{path}, cell {number}: misspelt or unpaired markers, {markers}")


def generate(notebook: Path, course: Path, *, gradebook: bool) -> Path:
    """Release one assignment inside the scratch nbgrader course `course`; return the new file.

    With `gradebook`, the tests are also stored in the course's database, ready for grading.
    """
    _check_markers(notebook)
    if gradebook:
        _find_alembic()
    name = notebook.stem
    (course / "source" / name).mkdir(parents=True)
    shutil.copyfile(notebook, course / "source" / name / notebook.name)
    config = Config()
    config.GenerateAssignment.no_database = not gradebook
    config.SaveCells.enabled = gradebook
    config.InstantiateTests.enabled = False
    directory = CourseDirectory(root=str(course), assignment_id=name)
    try:
        with nbgrader_log() as log:
            GenerateAssignment(directory, config=config, log=log).start()
    except CourseError as error:
        raise CourseError(f"{notebook}: {error}") from error
    # Students' code will run in this course, and has no need of the solutions.
    shutil.rmtree(course / "source")
    released = course / "release" / name / notebook.name
    _drop_hidden_images(released)
    return released


def release(source: Path, destination: Path) -> list[Path]:
    """Write every student version to `destination`/NAME/NAME.ipynb, or none if one fails."""
    if destination.resolve() == source.resolve():
        raise CourseError(f"the release must not overwrite the sources, got {destination}")
    with tempfile.TemporaryDirectory() as scratch:
        for notebook in source_notebooks(source).values():
            generate(notebook, Path(scratch), gradebook=False)
        shutil.copytree(Path(scratch, "release"), destination, dirs_exist_ok=True)
    return [destination / name / f"{name}.ipynb" for name in source_notebooks(source)]
