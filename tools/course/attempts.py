"""Sort a download into attempts, flag the late ones, and choose which of several counts."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from tools.course import CourseError, layouts, submissions
from tools.course.layouts import Sender
from tools.course.matching import Cell, identify
from tools.course.results import NOT_GRADED, Result
from tools.course.unpack import File, printable, unpack

POLICIES = ("latest", "on-time")
_UNKNOWN = "its cells do not identify an assignment"


@dataclass
class Attempt:
    """A file to grade. Without cells there is nothing to run, and the notes say why."""

    path: PurePosixPath
    result: Result
    cells: list[Cell] = field(default_factory=list)


def _is_late(sender: Sender, due: datetime | None) -> bool | None:
    if due is None or sender.time is None:
        return sender.late
    if sender.time.tzinfo is None:
        return sender.time > due.replace(tzinfo=None)
    if due.tzinfo is None:
        raise CourseError(
            f"due needs its offset from UTC for a {sender.platform} download, "
            f"as in {due:%Y-%m-%dT%H:%M}-05:00, got {due.isoformat()}"
        )
    return sender.time > due


def _beside(
    notebook: File, sender: Sender, sent: Sequence[tuple[File, Sender]]
) -> dict[str, bytes]:
    """The files of the same attempt, by the path from the notebook, and by a unique name."""
    files = [
        (file.path.with_name(layouts.original_name(file.path, other) or "_"), file.data)
        for file, other in sent
        if other.time == sender.time
    ]
    names = Counter(path.name for path, _ in files)
    by_name = {path.name: data for path, data in files if names[path.name] == 1}
    return by_name | {posixpath.relpath(path, notebook.path.parent): data for path, data in files}


def _attempt(
    file: File,
    sender: Sender,
    sent: Sequence[tuple[File, Sender]],
    sources: Mapping[str, NotebookNode],
    due: datetime | None,
) -> Attempt:
    result = Result(
        sender.name,
        printable(file.path.as_posix()),
        notes=[sender.note] if sender.note else [],
        platform=sender.platform,
        id=sender.id,
        email=sender.email,
        submitted=sender.time.isoformat(" ", "seconds") if sender.time else "",
        late=_is_late(sender, due),
        label=printable(sender.label),
    )
    suffix = file.path.suffix.lower()
    try:
        if file.refused:
            raise submissions.Unreadable(f"{NOT_GRADED}: {file.refused}")
        if layouts.is_platforms_own(file.path):
            raise submissions.Unreadable("no file was handed in")
        if file.data and b'"cells"' not in file.data.replace(b"\0", b"") and suffix != ".ipynb":
            raise submissions.Unreadable("not a notebook: hand in the .ipynb file")
        cells = submissions.parse(file.data, _beside(file, sender, sent))
        if (name := identify(cells, sources)) is None:
            raise submissions.Unreadable(_UNKNOWN)
    except submissions.Unreadable as error:
        result.notes.append(str(error))
        result.assignment = next((name for name in sources if name in result.file.lower()), "")
        result.unreadable = True
        return Attempt(file.path, result)
    result.assignment = name
    return Attempt(file.path, result, cells)


def _without_extras(attempts: list[Attempt]) -> list[Attempt]:
    """One student's files, less those that merely came with a notebook. Those are noted."""
    readable = {attempt.result.assignment for attempt in attempts if attempt.cells}

    def is_work(attempt: Attempt) -> bool:
        result, suffix = attempt.result, attempt.path.suffix.lower()
        if attempt.cells or (not result.is_graded and suffix in (".ipynb", ".zip")):
            return True
        # A notebook that opens and is no assignment is scratch work, if there is a real one.
        return suffix == ".ipynb" and not (readable and _UNKNOWN in result.notes)

    own = [attempt for attempt in attempts if not layouts.is_platforms_own(attempt.path)]
    kept = [attempt for attempt in own if is_work(attempt)] or own[:1] or attempts[:1]
    for attempt in kept if len(readable) == 1 else ():
        attempt.result.assignment = attempt.result.assignment or min(readable)
    extras = [printable(a.path.name) for a in own if not any(a is other for other in kept)]
    if extras:
        more = f" and {len(extras) - 5} more" if len(extras) > 5 else ""
        for attempt in kept:
            attempt.result.notes.append(f"also handed in: {', '.join(extras[:5])}{more}")
    return kept


def collect(
    download: Path, skip: Path, sources: Mapping[str, NotebookNode], due: datetime | None = None
) -> list[Attempt]:
    """Every attempt in a folder or a zip file. Nothing is run, and nothing is written."""
    students: dict[tuple[str, str], list[tuple[File, Sender]]] = defaultdict(list)
    files = unpack(download, skip)
    for file, sender in layouts.senders(files, list(sources)):
        students[sender.who].append((file, sender))
    if not students:
        raise CourseError(f"submissions must hold a student's file, got {download}")
    attempts = []
    for sent in students.values():
        attempts += _without_extras([_attempt(*pair, sent, sources, due) for pair in sent])
    if due is not None and not any(attempt.result.submitted for attempt in attempts):
        raise CourseError(f"due cannot be used, as {download} gives no times, got {due}")
    # An unreadable file in a download of one assignment is an attempt at that assignment.
    seen = {attempt.result.assignment for attempt in attempts} - {""}
    for attempt in attempts if len(seen) == 1 else ():
        (attempt.result.assignment,) = seen
    return attempts


def _when(result: Result) -> tuple[float, bool]:
    """Canvas gives no time, but a late attempt came after a punctual one."""
    time = datetime.fromisoformat(result.submitted).timestamp() if result.submitted else 0
    return time, bool(result.late)


def _automatic(result: Result) -> float:
    return sum(question.score or 0 for question in result.questions)


def choose(results: Sequence[Result], policy: str = "latest") -> None:
    """Number each student's attempts at an assignment, and let one of them count.

    That is the latest that could be read, or with `on-time` the latest of those that are not late.
    Where the order is unknown, the best automatic score counts.
    """
    if policy not in POLICIES:
        raise CourseError(f"count must be one of {POLICIES}, got {policy!r}")
    groups: dict[tuple[tuple[str, str], str], list[Result]] = defaultdict(list)
    for result in results:
        groups[result.who, result.assignment].append(result)
    for group in groups.values():
        group.sort(key=_when)
        # An attempt that the grader could not run may well be the right one, so it stays in view.
        best = max(
            reversed(group),
            key=lambda r: (
                not (r.unreadable and r.is_graded),
                policy == "latest" or not r.late,
                _when(r),
                not r.is_graded,
                _automatic(r),
            ),
        )
        for number, result in enumerate(group, start=1):
            result.counts = result is best
            if len(group) > 1:
                result.attempt = f"attempt {number} of {len(group)}"
                verdict = "this one" if result is best else best.file
                result.notes.insert(
                    0, f"one of {len(group)} files from this student: {verdict} counts"
                )
            if result.late:
                result.notes.insert(0, "late")
