"""Grade one notebook. Each score is nbgrader's reading of the executed cell."""

import re
import textwrap
from dataclasses import dataclass
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from tools.course import images
from tools.course.cells import is_answer, is_test, name_of, points_of
from tools.course.edition import Edition
from tools.course.intake.submissions import Cell
from tools.course.results import Question
from tools.course.run.execute import execute
from tools.course.run.rebuild import rebuild
from tools.course.run.sandbox import Sandbox


class Graded(NamedTuple):
    questions: list[Question]
    notes: list[str]
    executed: NotebookNode


def failure_in(cell: NotebookNode) -> str:
    """Why a cell failed, in a line, or "" if it did not."""
    errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
    if not errors:
        return ""
    error = errors[-1]  # After a timeout, the first is only our own interrupt.
    if error.ename == "NotImplementedError":
        return "not answered"
    label = "" if error.ename == "AssertionError" and error.evalue else f"{error.ename}: "
    return textwrap.shorten(label + error.evalue[:1000], 500, placeholder=" ...").rstrip(": ")


def unanswered(source: NotebookNode) -> list[Question]:
    """The questions of an assignment, with no points earned."""
    questions, section = [], ""
    for cell in source.cells:
        if points := points_of(cell):
            questions.append(Question(name_of(cell), points, 0, is_answer(cell), section=section))
        elif cell.cell_type == "markdown" and not is_answer(cell):
            headings = re.findall(r"^## +(.+)", cell.source.partition("BEGIN ")[0], re.MULTILINE)
            section = headings[-1].replace("$", "") if headings else section
    return questions


def _add_work(questions: list[Question], submitted: NotebookNode, given: set[str]) -> None:
    """Give each question the student's code that comes before it, and the last one the rest."""
    position = 0
    for cell in submitted.cells if questions else ():
        question = questions[min(position, len(questions) - 1)]
        is_own = is_answer(cell) or name_of(cell) not in given
        if is_own and cell.cell_type == "code" and cell.source.strip():
            question.work.append(cell.source)
        if name_of(cell) == question.name:
            question.images = images.from_attachments(
                cell.get("attachments", {}) if question.written else {}
            )
            position += 1


@dataclass(frozen=True)
class Grader:
    sandbox: Sandbox
    seed: str
    timeout: int

    def grade(self, edition: Edition, cells: list[Cell]) -> Graded:
        """Run these cells against the edition's tests."""
        notebook, notes = rebuild(cells, edition.released)
        before = {name_of(cell): cell for cell in edition.source.cells}
        for cell in filter(is_test, notebook.cells):
            cell.source = before[name_of(cell)].source
        execute(notebook, edition.source, self.sandbox, seed=self.seed, timeout=self.timeout)

        questions = unanswered(edition.source)
        _add_work(questions, notebook, set(before))
        after = {name_of(cell): cell for cell in notebook.cells}
        for question in questions:
            cell = after.pop(question.name)
            question.score, _ = determine_grade(cell)
            if question.score is None:
                question.answer, question.rubric = cell.source, before[question.name].source
            else:
                question.reason = "not answered" if question.written else failure_in(cell)
        for label, cell in after.items():
            # The read-only experiments fail whenever an answer does, so they add nothing.
            matters = label not in before or is_answer(cell) or is_test(cell)
            if matters and (failure := failure_in(cell)) not in ("", "not answered"):
                where = f"cell {label}" if label in before else "an added cell"
                notes.append(f"{where}: {failure}")
        return Graded(questions, notes, notebook)
