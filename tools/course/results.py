"""What a grading found, as results.json keeps it. A new field needs a default, for older files."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tools.course import CourseError

NOT_GRADED = "NOT GRADED, look at this one yourself"


@dataclass
class Question:
    """One graded cell. `score` is None for a written answer that a person must mark."""

    name: str
    points: float
    score: float | None
    written: bool
    reason: str = ""
    answer: str = ""
    rubric: str = ""
    images: list[str] = field(default_factory=list)
    # For the feedback: the heading above the cell, and the student's code since the last test.
    section: str = ""
    work: list[str] = field(default_factory=list)


@dataclass
class Result:
    """One attempt by one student."""

    student: str
    file: str
    assignment: str = ""
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    platform: str = ""
    id: str = ""
    email: str = ""
    submitted: str = ""
    late: bool | None = None
    attempt: str = ""
    counts: bool = True
    # The start of the feedback file's name, if the platform has a form for it.
    label: str = ""
    unreadable: bool = False
    # The platform's number for the attempt, if it gives one in place of a time.
    version: int = 0
    # Formats 1 and 2 have none of the rest. A hash of the file:
    digest: str = ""
    # The numbers of the first and the last run of the grader that met it.
    batch: int = 0
    last_batch: int = 0
    # The assignment's deadline, and its rule for which attempt counts. Later runs inherit them.
    due: str = ""
    policy: str = ""

    @property
    def who(self) -> tuple[str, str, str]:
        """Two students may share a name, and two names may come under one id."""
        return self.platform, self.email or self.id, self.student

    @property
    def is_graded(self) -> bool:
        return not any(note.startswith(NOT_GRADED) for note in self.notes)

    @property
    def has_score(self) -> bool:
        return self.is_graded and not self.unreadable

    def key(self, question: Question) -> str:
        """Ties a mark to the very answer that it was given for, however the rows are sorted."""
        identity = json.dumps([self.file, question.name, question.answer, *question.images])
        return "k" + hashlib.sha256(identity.encode()).hexdigest()[:12]

    def score(self, question: Question, marks: Mapping[str, float]) -> float | None:
        """The points earned, or None while the answer awaits its mark."""
        return marks.get(self.key(question)) if question.score is None else question.score


def last_given(results: Iterable[Result], setting: str) -> dict[str, str]:
    """For each assignment, the `due` or the `policy` of the last run that had one."""
    in_order = sorted(results, key=lambda result: result.last_batch)
    return {r.assignment: getattr(r, setting) for r in in_order if getattr(r, setting)}


def load(out: Path) -> list[Result]:
    """The results of all the gradings into `out`."""
    try:
        saved = json.loads((out / "results.json").read_text(encoding="utf-8"))
        return [Result(**r | {"questions": [Question(**q) for q in r["questions"]]}) for r in saved]
    except (OSError, ValueError, TypeError, KeyError):
        raise CourseError(f"{out} must hold the results.json of an earlier grading") from None


def load_if_any(out: Path) -> list[Result]:
    is_used = (out / "results.json").exists() or (out / "written.csv").exists()
    return load(out) if is_used else []


def store(out: Path, results: list[Result]) -> None:
    (out / "results.json").write_text(json.dumps(list(map(asdict, results))), encoding="utf-8")
