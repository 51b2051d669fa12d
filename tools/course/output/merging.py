"""Add a run's results to the earlier ones, and choose which of a student's attempts counts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from tools.course.results import Result, last_given

POLICIES = ("latest", "on-time")
_OUR_NOTE = re.compile(r"late|one of \d+ files from this student: .* counts", re.DOTALL)


def _when(result: Result) -> tuple[float, int, bool]:
    """Canvas gives no time, but a late attempt came after a punctual one."""
    time = datetime.fromisoformat(result.submitted).timestamp() if result.submitted else 0
    return time, result.version, bool(result.late)


def _choose(attempts: list[Result], policy: str) -> None:
    """Number one student's attempts at an assignment, and let one of them count.

    That is the latest that could be read, or with `on-time` the latest of those that are not late.
    Where the order is unknown, it is the one that can earn the most.
    """
    attempts.sort(key=lambda r: (_when(r), r.batch))
    # An attempt that the grader could not run may well be the right one, so it stays in view.
    best = max(
        reversed(attempts),
        key=lambda r: (
            not (r.unreadable and r.is_graded),
            policy == "latest" or not r.late,
            _when(r),
            r.batch,
            not r.is_graded,
            sum(q.points if q.score is None else q.score for q in r.questions),
        ),
    )
    for number, result in enumerate(attempts, start=1):
        result.counts, result.attempt = result is best, ""
        notes = ["late"] if result.late else []
        if len(attempts) > 1:
            result.attempt = f"attempt {number} of {len(attempts)}"
            verdict = "this one" if result is best else best.file
            notes.append(f"one of {len(attempts)} files from this student: {verdict} counts")
        result.notes = notes + [note for note in result.notes if not _OUR_NOTE.fullmatch(note)]


def _is_regraded(old: Result, new: Result) -> bool:
    """Whether `new` is the same file again, perhaps under a new name."""
    if not old.digest:
        return old.file == new.file and old.assignment in (new.assignment, "")
    is_renamed = (
        old.who == new.who and _when(old)[:2] == _when(new)[:2] and _when(old) >= _when(new)
    )
    return old.digest == new.digest and (old.file == new.file or is_renamed)


def _is_mended(old: Result, new: Result, earlier: Sequence[Result]) -> bool:
    """Whether `new` takes the place of a file that could not be graded."""
    if old.has_score or (old.who, _when(old)) != (new.who, _when(new)):
        return False
    # A file of no known assignment is not mended by one for an assignment that was set later.
    then = {result.assignment for result in earlier if result.batch <= old.batch} - {""}
    return new.assignment in ({old.assignment} - {""} or then or {new.assignment})


def merge(earlier: Sequence[Result], graded: Sequence[Result], policy: str = "") -> list[Result]:
    """Both lists as one. A file that was graded again has its new result, if it could be run."""
    batch = 1 + max((result.last_batch for result in earlier), default=0)
    policies = last_given(earlier, "policy")
    policies |= {result.assignment: policy for result in graded if policy}
    added, outdated, standing = [], set(), set()
    for new in graded:
        twins = [n for n, old in enumerate(earlier) if _is_regraded(old, new)]
        if not new.is_graded and any(earlier[n].has_score for n in twins):
            standing.update(twins)
            continue
        first = min((earlier[n].batch for n in twins), default=batch)
        rule = policies.get(new.assignment, "")
        added.append(replace(new, batch=first, last_batch=batch, policy=rule))
        # An attempt that came with this file before, and does not now, was removed on purpose.
        came_with = {(earlier[n].who, earlier[n].assignment, earlier[n].last_batch) for n in twins}
        for n, old in enumerate(earlier):
            if (old.who, old.assignment, old.last_batch) in came_with or _is_mended(
                old, new, earlier
            ):
                outdated.add(n)
    kept = [replace(old) for n, old in enumerate(earlier) if n in standing or n not in outdated]

    attempts = defaultdict(list)
    for result in kept + added:
        attempts[result.who, result.assignment].append(result)
    touched = [*added, *(earlier[n] for n in outdated)]
    for who, assignment in {(r.who, r.assignment) for r in touched} & attempts.keys():
        _choose(attempts[who, assignment], policies.get(assignment, "latest"))
    return sorted(kept + added, key=lambda result: result.assignment)
