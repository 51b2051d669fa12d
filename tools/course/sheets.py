"""The instructor's spreadsheets: grades going out, and marks and comments coming back."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TypeVar

from tools.course import CourseError, images, tables
from tools.course.results import NOT_GRADED, Question, Result, load, store
from tools.course.tables import as_id, as_text

__all__ = [
    "NOT_GRADED",
    "Question",
    "Result",
    "as_text",
    "load",
    "read_comments",
    "read_marks",
    "save",
    "write_grades",
]

T = TypeVar("T")


def _typed(out: Path, column: str) -> Iterator[tuple[str, str, str, float]]:
    """Each filled cell of a column of written.csv: where, its key, its text and the points."""
    path = out / "written.csv"
    if not path.exists():
        return
    points = {r.key(q): q.points for r in load(out) for q in r.questions if q.score is None}
    for number, row in tables.read(path):
        key, where = row.get("key", "").strip().lower(), f"{path}, row {number}"
        if typed := row.get(column, "").strip():
            if key not in points:
                raise CourseError(f"{where}: key must be as the grader wrote it, got {key!r}")
            yield where, key, typed, points[key]


def read_marks(out: Path) -> dict[str, float]:
    """The marks typed into `out`/written.csv so far, by key."""
    marks: dict[str, float] = {}
    for where, key, typed, points in _typed(out, "mark"):
        is_number = re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", typed)
        mark = float(typed.replace(",", ".")) if is_number else math.nan
        if not 0 <= mark <= points:
            raise CourseError(f"{where}: mark must be from 0 to {points:g}, got {typed!r}")
        if marks.setdefault(key, mark) != mark:
            raise CourseError(f"{where}: this answer already has the mark {marks[key]:g}")
    return marks


def read_comments(out: Path) -> dict[str, str]:
    """The same for the comments. A sheet need not have their column."""
    comments: dict[str, str] = {}
    for where, key, typed, _ in _typed(out, "comment"):
        if comments.setdefault(key, tables.from_text(typed)) != tables.from_text(typed):
            raise CourseError(f"{where}: this answer already has the comment {comments[key]!r}")
    return comments


def _content(result: Result, question: Question) -> tuple[object, ...]:
    answer = question.name, question.points, question.answer, *question.images
    return result.who, result.assignment, *answer


def _carried(
    typed: dict[str, T], before: list[Result], pending: list[tuple[Result, Question]]
) -> tuple[dict[str, T], bool]:
    """`typed` under the present keys, and whether some of it belongs to no present answer."""
    keys = {_content(r, q): r.key(q) for r in before for q in r.questions if r.key(q) in typed}
    carried, unused = {}, set(typed)
    for r, q in pending:
        # A sheet with no `images` column keyed the text alone, and a file may have a new name.
        earlier = r.key(q), r.key(replace(q, images=[])), keys.get(_content(r, q), "")
        if key := next((key for key in earlier if key in typed), None):
            carried[r.key(q)] = typed[key]
            unused.discard(key)
    return carried, bool(unused)


def _attempt(result: Result) -> str:
    return "" if result.counts else "does not count"


def save(out: Path, results: list[Result]) -> Path | None:
    """Write every sheet, keeping the marks and comments of unchanged answers.

    If some belong to no present answer, the old written.csv is set aside and returned.
    """
    out.mkdir(parents=True, exist_ok=True)
    pending = [(r, q) for r in results for q in r.questions if q.score is None]
    before = load(out) if (out / "written.csv").exists() else []
    marks, spare_marks = _carried(read_marks(out), before, pending)
    comments, spare_comments = _carried(read_comments(out), before, pending)
    # One question at a time is the quicker and fairer way to mark.
    pending.sort(key=lambda pair: (not pair[0].counts, pair[0].assignment, pair[1].name))
    # A group's members share one answer, and so one row.
    answers: dict[str, list[tuple[Result, Question]]] = {}
    for result, question in pending:
        answers.setdefault(result.key(question), []).append((result, question))

    rows: list[tables.Row] = []
    for key, members in answers.items():
        (r, q), students = members[0], ", ".join(member.student for member, _ in members)
        answer = images.without_inline(q.answer)
        pictures = " ".join(images.save(out, image) for image in q.images)
        if pictures:
            answer += f"\n\n[Pictures: {pictures}]"
        marked = (key, students, q.name, marks.get(key, ""), q.points, answer, q.rubric)
        rows.append((*marked, comments.get(key, ""), pictures, as_id(r.id), _attempt(r)))

    set_aside = None
    if spare_marks or spare_comments:
        names = (out / f"written-{number}.csv" for number in count(1))
        set_aside = (out / "written.csv").rename(next(p for p in names if not p.exists()))
    header = "key student question mark points answer rubric comment images id attempt"
    tables.write(out / "written.csv", header, rows)
    store(out, results)
    write_grades(out, results, marks)
    return set_aside


def _reasons(result: Result) -> str:
    names: dict[str, list[str]] = {}
    for question in result.questions:
        if question.reason:
            names.setdefault(question.reason, []).append(question.name)
    lost = [f"{', '.join(questions)}: {reason}" for reason, questions in names.items()]
    return " | ".join(result.notes + lost)


def write_grades(out: Path, results: list[Result], marks: dict[str, float]) -> None:
    """Write grades.csv, a row for each attempt, and questions.csv, a row for each question."""
    grades: list[tables.Row] = []
    questions: list[tables.Row] = []
    words = {True: "yes", False: "no", None: ""}
    for r in results:
        auto = auto_max = written = unmarked = total_max = 0.0
        for q in r.questions:
            score = r.score(q, marks)
            shown = ("" if score is None else score, q.points, q.reason)
            questions.append(
                (r.student, r.assignment, q.name, *shown, r.file, as_id(r.id), words[r.counts])
            )
            total_max += q.points
            if score is None:
                unmarked += q.points
            elif q.written:
                written += score
            else:
                auto, auto_max = auto + score, auto_max + q.points
        scores = (auto + written, total_max, auto, auto_max, written, unmarked)
        sent = (as_id(r.id), r.email, r.submitted, words[r.late], r.attempt, words[r.counts])
        grades.append((r.student, r.assignment, *scores, r.file, _reasons(r), *sent))
    tables.write(
        out / "grades.csv",
        "student assignment score out_of auto auto_out_of written unmarked file reasons"
        " id email submitted late attempt counts",
        grades,
    )
    header = "student assignment question score out_of reason file id counts"
    tables.write(out / "questions.csv", header, questions)
