"""Sort a download into attempts: whose each is, at which assignment, and whether it is late."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from tools.course import CourseError
from tools.course.edition import Edition
from tools.course.intake import layouts
from tools.course.intake.platforms import is_receipt
from tools.course.intake.recognition import InDoubt, Unrelated, identify
from tools.course.intake.senders import Download, Sender
from tools.course.intake.submissions import Cell, Unreadable, parse
from tools.course.intake.unpack import File, unpack
from tools.course.results import NOT_GRADED, Result, last_given
from tools.course.text import printable

_Course = Mapping[str, Sequence[Edition]]
_Sent = Sequence[tuple[File, Sender]]


@dataclass
class Attempt:
    """A file to grade. Without an edition there is nothing to run, and the notes say why."""

    path: PurePosixPath
    result: Result
    edition: Edition | None = None
    cells: list[Cell] = field(default_factory=list)


def _examined(file: File, course: _Course) -> Edition | Unreadable:
    """The edition that the file answers, or the reason why it cannot be graded."""
    if file.refused:
        return Unreadable(f"{NOT_GRADED}: {file.refused}")
    is_named = file.path.suffix.lower() == ".ipynb"
    if file.data and not is_named and b'"cells"' not in file.data.replace(b"\0", b""):
        return Unreadable("not a notebook: hand in the .ipynb file")
    try:
        return identify(parse(file.data, {}), course)
    except Unreadable as reason:
        return reason


def _is_attempt(file: File, found: Edition | Unreadable) -> bool:
    """A notebook that opens and is no assignment is scratch work."""
    suffixes = (".ipynb", ".zip") if file.refused else (".ipynb",)
    may_be = file.path.suffix.lower() in suffixes and not isinstance(found, Unrelated)
    return may_be or isinstance(found, Edition)


def _flag_if_late(result: Result, due: datetime) -> None:
    result.due = due.isoformat()
    if not result.submitted:
        return
    time = datetime.fromisoformat(result.submitted)
    if time.tzinfo and not due.tzinfo:
        raise CourseError(
            f"due needs its offset from UTC for a {result.platform} download, "
            f"as in {due:%Y-%m-%dT%H:%M}-05:00, got {due.isoformat()}"
        )
    result.late = time > (due if time.tzinfo else due.replace(tzinfo=None))


def _beside(notebook: File, sender: Sender, sent: _Sent) -> dict[str, bytes]:
    """The files of the same attempt, by the path from the notebook, and by a unique name."""
    files = [
        (file.path.parent / file.path.name.removeprefix(other.prefix), file.data)
        for file, other in sent
        if (other.time, other.version) == (sender.time, sender.version)
    ]
    names = Counter(path.name for path, _ in files)
    by_name = {path.name: data for path, data in files if names[path.name] == 1}
    return by_name | {posixpath.relpath(path, notebook.path.parent): data for path, data in files}


def _result(file: File, sender: Sender) -> Result:
    return Result(
        sender.name,
        printable(file.path.as_posix()),
        notes=[sender.note] if sender.note else [],
        platform=sender.platform,
        id=sender.id,
        email=sender.email,
        submitted=sender.time.isoformat(" ", "seconds") if sender.time else "",
        late=sender.late,
        label=printable(sender.label),
        version=sender.version,
        digest=file.digest,
    )


def _attempts_of(
    sent: _Sent,
    examined: Mapping[PurePosixPath, Edition | Unreadable],
    download: Download,
) -> list[Attempt]:
    """One student's attempts. The files that merely came with them are noted."""
    own = [(file, sender) for file, sender in sent if not is_receipt(file.path.name, sender)]
    notebooks = [pair for pair in own if pair[0].path.suffix.lower() == ".ipynb"]
    work = [pair for pair in own if pair[0].path in download.attempts] or notebooks or own[:1]
    kept = {file.path for file, _ in work}
    extras = [printable(file.path.name) for file, _ in own if file.path not in kept]
    more = f" and {len(extras) - 5} more" if len(extras) > 5 else ""
    attempts = []
    for file, sender in work or sent[:1]:
        attempt = Attempt(file.path, _result(file, sender))
        if isinstance(found := examined[file.path], Edition):
            attempt.edition, attempt.cells = found, parse(file.data, _beside(file, sender, sent))
            attempt.result.assignment = found.name
        else:
            attempt.result.notes.append(str(found) if own else "no file was handed in")
            attempt.result.unreadable = True
        if extras:
            attempt.result.notes.append(f"also handed in: {', '.join(extras[:5])}{more}")
        attempts.append(attempt)
    return attempts


def _place_the_broken(
    broken: Sequence[Result], attempts: Sequence[Attempt], course: _Course
) -> None:
    """A broken file is an attempt at the assignment in its name, or at the only one around."""
    everyones = {attempt.edition.name for attempt in attempts if attempt.edition}
    for result in broken:
        named = [name for name in course if name.lower() in result.file.lower()]
        own = {a.edition.name for a in attempts if a.edition and a.result.who == result.who}
        only = [min(names) for names in (own, everyones) if len(names) == 1]
        result.assignment = max(named, key=len) if named else next(iter(only), "")


def _hold_back_old_work(attempts: Sequence[Attempt], earlier: Sequence[Result]) -> None:
    """Last week's notebook, handed in by mistake for this week's, must not replace its grade."""
    shares = Counter(attempt.edition.name for attempt in attempts if attempt.edition)
    handed = {(attempt.result.who, attempt.result.assignment) for attempt in attempts}
    for attempt in (attempt for attempt in attempts if attempt.edition):
        new, name = attempt.result, attempt.result.assignment
        expected = [n for n in shares if shares[n] >= shares[name] and (new.who, n) not in handed]
        old = [r for r in earlier if (r.student, r.assignment) == (new.student, name)]
        is_known = any(r.digest == new.digest or (not r.digest and r.file == new.file) for r in old)
        if expected and any(r.has_score for r in old) and not is_known:
            attempt.edition, new.assignment, new.unreadable = None, "", True
            new.notes.append(
                f"{NOT_GRADED}: it answers {name}, which this student has a grade for, and the "
                f"others answer {expected[0]}. If it is a resubmission, grade it by itself"
            )


def collect(
    place: Path,
    out: Path,
    course: _Course,
    *,
    earlier: Sequence[Result] = (),
    layout: str = "",
    due: datetime | None = None,
) -> list[Attempt]:
    """Every attempt in a folder or a zip file. Nothing is run, and nothing is written."""
    files = unpack(place, out)
    examined = {file.path: _examined(file, course) for file in files}
    assignments = {
        file.path: found.name if isinstance(found, Edition) else ""
        for file, found in zip(files, examined.values(), strict=True)
        if _is_attempt(file, found)
    }
    download = Download(files, assignments, list(course), earlier)
    students: dict[tuple[str, ...], list[tuple[File, Sender]]] = defaultdict(list)
    for file, sender in layouts.senders(download, layout):
        students[sender.who].append((file, sender))
    if not students:
        raise CourseError(f"submissions must hold a student's file, got {place}")
    attempts = [a for sent in students.values() for a in _attempts_of(sent, examined, download)]
    if due is not None and not any(attempt.result.submitted for attempt in attempts):
        raise CourseError(f"due cannot be used, as {place} gives no times, got {due}")
    broken = [a.result for a in attempts if not isinstance(examined[a.path], Edition | InDoubt)]
    _place_the_broken(broken, attempts, course)
    _hold_back_old_work(attempts, earlier)
    deadlines = last_given(earlier, "due")
    for result in (attempt.result for attempt in attempts):
        if deadline := due.isoformat() if due else deadlines.get(result.assignment):
            _flag_if_late(result, datetime.fromisoformat(deadline))
    return attempts
