"""Grade a download of submissions. Every score is read from nbgrader's gradebook."""

import copy
import re
import shutil
import tempfile
import textwrap
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import CheckCellMetadata, LimitOutput, SaveAutoGrades
from nbgrader.utils import is_grade, is_solution
from traitlets.config import Config

from tools.course import CourseError, attempts, editions, images, submissions
from tools.course.execute import SurvivingExecute
from tools.course.matching import Cell, likeness, name_of
from tools.course.release import generate, nbgrader_log
from tools.course.results import NOT_GRADED, Question, Result
from tools.course.unpack import safe_name

# Each submission has a scratch course to itself, so no student's name reaches a path or a glob.
_STUDENT = "student"


def _failure(cell: NotebookNode) -> str:
    """Why a cell failed, in a line, or "" if it did not."""
    errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
    if not errors:
        return ""
    error = errors[-1]  # After a timeout, the first is only our own interrupt.
    if error.ename == "NotImplementedError":
        return "not answered"
    label = "" if error.ename == "AssertionError" and error.evalue else f"{error.ename}: "
    return textwrap.shorten(label + error.evalue[:1000], 500, placeholder=" ...").rstrip(": ")


def _zero(source: NotebookNode) -> list[Question]:
    """The questions of an assignment, with no points earned."""
    questions, section = [], ""
    for cell in source.cells:
        if is_grade(cell) and (points := cell.metadata.nbgrader.points):
            questions.append(Question(name_of(cell), points, 0, is_solution(cell), section=section))
        elif cell.cell_type == "markdown" and not is_solution(cell):
            headings = re.findall(r"^## +(.+)", cell.source.partition("BEGIN ")[0], re.MULTILINE)
            section = headings[-1].replace("$", "") if headings else section
    return questions


def _add_work(questions: list[Question], submitted: NotebookNode, given: set[str]) -> None:
    """Give each question the student's code that comes before it, and the last one the rest."""
    position = 0
    for cell in submitted.cells if questions else ():
        question = questions[min(position, len(questions) - 1)]
        is_own = is_solution(cell) or name_of(cell) not in given
        if is_own and cell.cell_type == "code" and cell.source.strip():
            question.work.append(cell.source)
        if name_of(cell) == question.name:
            question.images = images.from_attachments(
                cell.get("attachments", {}) if question.written else {}
            )
            position += 1


class _Grader:
    """Grades one edition of one assignment."""

    def __init__(self, path: Path, scratch: Path, seed: str, timeout: int) -> None:
        self.path, self.scratch = path, scratch
        self.source = nbformat.read(path, 4)
        self.config = Config()
        self.config.SurvivingExecute.seed = seed
        self.config.SurvivingExecute.timeout = timeout
        self.config.SurvivingExecute.source_cells = self.source.cells
        self.config.Autograde.autograde_preprocessors = [
            SurvivingExecute,
            LimitOutput,
            SaveAutoGrades,
            CheckCellMetadata,
        ]

    @cached_property
    def released(self) -> NotebookNode:
        """The student version. Making it also fills the assignment's gradebook."""
        return nbformat.read(generate(self.path, self.scratch, gradebook=True), 4)

    def run(self, name: str, notebook: NotebookNode) -> tuple[NotebookNode, dict[str, float]]:
        """The executed notebook and nbgrader's scores, which are None if a person must mark."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as course:
            shutil.copy(self.scratch / "gradebook.db", course)
            file = Path(_STUDENT, name, f"{name}.ipynb")
            Path(course, "submitted", file).parent.mkdir(parents=True)
            nbformat.write(notebook, Path(course, "submitted", file))
            directory = CourseDirectory(root=course, assignment_id=name, student_id=_STUDENT)
            with nbgrader_log() as log:
                Autograde(directory, config=self.config, log=log).start()
            with Gradebook(directory.db_url) as gradebook:
                grades = gradebook.find_submission_notebook(name, name, _STUDENT).grades
                scores = {grade.name: grade.auto_score for grade in grades}
            return nbformat.read(Path(course, "autograded", file), 4), scores

    def grade(self, cells: list[Cell], keep: Path) -> tuple[list[Question], list[str]]:
        """The questions with their scores, and notes. The executed notebook goes to `keep`."""
        notebook, notes = submissions.rebuild(cells, self.released)
        questions, before = _zero(self.source), {name_of(cell): cell for cell in self.source.cells}
        try:
            executed, scores = self.run(self.path.stem, notebook)
        except CourseError as error:
            return questions, [*notes, f"{NOT_GRADED}: {error}"]
        try:
            keep.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(executed, keep)
        except OSError as error:
            notes.append(f"the executed notebook was not kept: {error.strerror}")

        _add_work(questions, notebook, set(before))
        after = {name_of(cell): cell for cell in executed.cells}
        for question in questions:
            question.score = scores[question.name]
            cell = after.pop(question.name)
            if question.score is None:
                question.answer, question.rubric = cell.source, before[question.name].source
            else:
                question.reason = "not answered" if question.written else _failure(cell)
        for label, cell in after.items():
            # The read-only experiments fail whenever an answer does, so they add nothing.
            matters = label not in before or is_solution(cell) or is_grade(cell)
            if matters and (failure := _failure(cell)) not in ("", "not answered"):
                where = f"cell {label}" if label in before else "an added cell"
                notes.append(f"{where}: {failure}")
        return questions, notes


def _kept_at(out: Path, file: PurePosixPath) -> Path:
    """Where an executed notebook goes. A very deep path keeps only its two ends."""
    parts = file.parts if len(file.parts) <= 8 else file.parts[:4] + file.parts[-4:]
    *folders, name = map(safe_name, parts)
    return Path(out, "notebooks", *folders, name.removesuffix(".ipynb") + ".ipynb")


def grade_folder(
    folder: Path,
    out: Path,
    *,
    source: Path,
    seed: str,
    timeout: int,
    progress: Callable[[Result], object] = lambda result: None,
    due: datetime | None = None,
    count: str = "latest",
) -> list[Result]:
    """One result for each attempt in a folder or a zip file. See `attempts.choose` for `count`.

    The executed notebooks go to `out`/notebooks.
    """
    with tempfile.TemporaryDirectory() as scratch:
        graders = {
            name: [
                _Grader(path, Path(scratch, name, str(edition)), seed, timeout)
                for edition, path in enumerate(paths)
            ]
            for name, paths in editions(source).items()
        }
        sources = {name: present.source for name, (present, *_) in graders.items()}
        found = attempts.collect(folder, out, sources, due)
        # A group's file is run once.
        done: dict[PurePosixPath, tuple[list[Question], list[str]]] = {}
        for attempt in found:
            result = attempt.result
            if attempt.cells:
                candidates = graders[result.assignment]
                grader = max(candidates, key=lambda g: likeness(attempt.cells, g.source))
                if grader is not candidates[0]:
                    result.notes.append("graded as the earlier edition that was handed in")
                if attempt.path not in done:
                    done[attempt.path] = grader.grade(attempt.cells, _kept_at(out, attempt.path))
                result.questions, notes = copy.deepcopy(done[attempt.path])
                result.notes += notes
            elif result.assignment:
                result.questions = _zero(sources[result.assignment])
            progress(result)
    results = [attempt.result for attempt in found]
    attempts.choose(results, count)
    return results
