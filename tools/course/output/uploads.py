"""Write the totals in the forms that Canvas and Moodle import."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tools.course.intake.senders import BLACKBOARD, CANVAS, GRADESCOPE, MOODLE
from tools.course.output import tables
from tools.course.output.draft import Draft
from tools.course.results import Result

_Totals = Sequence[tuple[Result, float]]


def _id_on(platform: str, result: Result) -> str:
    """One platform's id would name somebody else on another."""
    return result.id if result.platform == platform else ""


def _canvas(assignment: str, totals: _Totals, points: float) -> Iterator[tables.Row]:
    yield "Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment
    yield "Points Possible", "", "", "", "", points
    for r, total in totals:
        login = _id_on(BLACKBOARD, r) or r.email
        yield r.student, _id_on(CANVAS, r), _id_on(GRADESCOPE, r), login, "", total


def _moodle(assignment: str, totals: _Totals, points: float) -> Iterator[tables.Row]:
    people = "Identifier", "Full name", "ID number", "Username", "Email address"
    yield *people, "Grade", "Maximum Grade", "Last modified (grade)"
    for r, total in totals:
        participant = f"Participant {r.id}" if _id_on(MOODLE, r) else ""
        ids = _id_on(GRADESCOPE, r), _id_on(BLACKBOARD, r), r.email
        yield participant, r.student, *ids, total, points, "-"


def _cell(value: str | float) -> str | float:
    """An importer would keep an apostrophe, so only what could be a formula gets one."""
    if not isinstance(value, str):
        return tables.as_number(value)
    return f"'{value}" if re.match(r"\s*[=+@-].|[\t\r]", value, re.DOTALL) else value


def write(
    draft: Draft, results: Sequence[Result], marks: Mapping[str, float]
) -> dict[str, list[str]]:
    """Write both sheets for each assignment, with the final scores alone.

    Returns the students who were left out, by the reason. A blank would erase a grade in Canvas.
    """
    totals: dict[str, list[tuple[Result, float]]] = {}
    points: dict[str, float] = {}
    left_out: dict[str, list[str]] = {}
    counted = [result for result in results if result.counts]
    # A grading from before the column `counts` left the choice among attempts to the instructor.
    rivals = Counter((result.who, result.assignment) for result in counted)
    holders = Counter((r.platform, r.id, r.assignment) for r in counted if r.id)
    for result in counted:
        scores = [result.score(question, marks) for question in result.questions]
        if scores:
            totals.setdefault(result.assignment, [])
            maximum = sum(question.points for question in result.questions)
            points[result.assignment] = max(maximum, points.get(result.assignment, 0))
        if not result.has_score or not scores:
            left_out.setdefault("notebooks were not graded", []).append(result.student)
        elif rivals[result.who, result.assignment] > 1:
            left_out.setdefault("attempts must be graded again", []).append(result.student)
        elif holders[result.platform, result.id, result.assignment] > 1:
            left_out.setdefault("ids are shared with another name", []).append(result.student)
        elif None in scores:
            left_out.setdefault("written answers await their marks", []).append(result.student)
        else:
            totals[result.assignment].append((result, sum(filter(None, scores))))
    (draft.folder / "upload").mkdir()
    for platform, rows in ("canvas", _canvas), ("moodle", _moodle):
        draft.outdated += (draft.out / "upload").glob(f"{platform}_*.csv")
        for assignment, scored in totals.items():
            path = draft.folder / "upload" / f"{platform}_{assignment}.csv"
            with path.open("w", newline="", encoding="utf-8", errors="replace") as stream:
                table = rows(assignment, scored, points[assignment])
                csv.writer(stream).writerows(map(_cell, row) for row in table)
    return left_out
