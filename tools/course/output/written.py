"""written.csv: the answers going out to a marker, and marks and comments coming back."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from tools.course import CourseError, images
from tools.course.output import tables
from tools.course.results import Question, Result

NAME = "written.csv"
_COPY = "marks.json"
_HEADER = "key student question mark points answer rubric comment images id attempt assignment"
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")

T = TypeVar("T")


@dataclass
class Sheet:
    """What a marker typed, by each answer's key."""

    marks: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    # The answers that have a row.
    keys: set[str] = field(default_factory=set)
    # Whether writing the sheet afresh would lose something that was typed.
    has_more: bool = False


def to_mark(results: Sequence[Result]) -> list[tuple[Result, Question]]:
    return [(r, q) for r in results for q in r.questions if q.score is None]


def read(out: Path, results: Sequence[Result]) -> Sheet:
    """The sheet in `out`, which was written for `results`. It need not have comments."""
    sheet, points = Sheet(), {r.key(q): q.points for r, q in to_mark(results)}
    for number, row in tables.read(out / NAME) if (out / NAME).exists() else ():
        key, where = row.get("key", "").strip().lower(), f"{out / NAME}, row {number}"
        typed = row.get("mark", "").strip()
        comment = tables.from_text(row.get("comment", "").strip())
        if (typed or comment) and key not in points:
            raise CourseError(f"{where}: key must be as the grader wrote it, got {key!r}")
        sheet.keys.add(key)
        sheet.has_more |= any(row[column].strip() for column in row.keys() - _HEADER.split())
        if typed:
            mark = float(typed.replace(",", ".")) if _NUMBER.fullmatch(typed) else math.nan
            if not 0 <= mark <= points[key]:
                raise CourseError(f"{where}: mark must be from 0 to {points[key]:g}, got {typed!r}")
            if (first := sheet.marks.setdefault(key, mark)) != mark:
                raise CourseError(f"{where}: this answer already has the mark {first:g}")
        if comment and (said := sheet.comments.setdefault(key, comment)) != comment:
            raise CourseError(f"{where}: this answer already has the comment {said!r}")
    if (out / _COPY).exists():
        marks, comments = json.loads((out / _COPY).read_bytes())
        for key in points.keys() - sheet.keys:
            sheet.marks |= {key: marks[key]} if key in marks else {}
            sheet.comments |= {key: comments[key]} if key in comments else {}
    return sheet


def keep_copy(out: Path, sheet: Sheet) -> None:
    """So that deleting a row loses nothing. Emptying its cell is the way to take a mark back."""
    (out / _COPY).write_text(json.dumps([sheet.marks, sheet.comments], sort_keys=True))


def _content(result: Result, question: Question) -> tuple[object, ...]:
    answer = question.name, question.points, question.answer, *question.images
    return result.who, result.assignment, *answer


def _carried(
    typed: dict[str, T], before: Sequence[Result], after: Sequence[Result]
) -> tuple[dict[str, T], bool]:
    """`typed` under the present keys, and whether some of it belongs to no present answer."""
    old = {r.key(q): _content(r, q) for r, q in to_mark(before)}
    new = {r.key(q): (r, q) for r, q in to_mark(after)}
    points = {r.key(q): q.points for r, q in to_mark(before)}
    by_content = {content: key for key, content in old.items() if key in typed}
    carried, unused = {}, set(typed)
    for key, (r, q) in new.items():
        # A mark out of 10 is no mark out of 5.
        sources = [key] if points.get(key) == q.points else []
        if key not in old:
            # A file may have a new name, and format 1 keyed the text without its pictures.
            text_only = r.key(replace(q, images=[]))
            sources = [by_content.get(_content(r, q), ""), "" if text_only in new else text_only]
        if source := next((source for source in sources if source in typed), None):
            carried[key] = typed[source]
            unused.discard(source)
    return carried, bool(unused)


def carry(sheet: Sheet, before: Sequence[Result], after: Sequence[Result]) -> Sheet:
    """The marks and comments of those answers that are unchanged in `after`."""
    marks, spare_marks = _carried(sheet.marks, before, after)
    comments, spare_comments = _carried(sheet.comments, before, after)
    return Sheet(marks, comments, has_more=sheet.has_more or spare_marks or spare_comments)


def write(out: Path, results: Sequence[Result], sheet: Sheet) -> None:
    # One question at a time is the quicker and fairer way to mark.
    pending = sorted(to_mark(results), key=lambda p: (not p[0].counts, p[0].assignment, p[1].name))
    # A group's members share one answer, and so one row.
    answers: dict[str, list[tuple[Result, Question]]] = {}
    for result, question in pending:
        answers.setdefault(result.key(question), []).append((result, question))

    rows: list[tables.Row] = []
    for key, members in answers.items():
        (r, q), students = members[0], ", ".join(dict.fromkeys(m.student for m, _ in members))
        answer = images.without_inline(q.answer)
        pictures = " ".join(images.save(out, image) for image in q.images)
        if pictures:
            answer += f"\n\n[Pictures: {pictures}]"
        marked = (key, students, q.name, sheet.marks.get(key, ""), q.points, answer, q.rubric)
        whose = (tables.as_id(r.id), "" if r.counts else "does not count", r.assignment)
        rows.append((*marked, sheet.comments.get(key, ""), pictures, *whose))
    tables.write(out / NAME, _HEADER, rows)
