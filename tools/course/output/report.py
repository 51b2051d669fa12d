"""Write everything that follows from the results and the marks, and tell the instructor of it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from tools.course import results as stored
from tools.course.output import feedback, merging, sheets, uploads, written
from tools.course.output.draft import Draft, drafting
from tools.course.results import Result


def _listed(students: Sequence[str]) -> str:
    names = list(dict.fromkeys(students))
    return ", ".join(map(repr, names[:10])) + (", ..." if len(names) > 10 else "")


def _renew_sheet(draft: Draft, results: list[Result], sheet: written.Sheet) -> list[str]:
    written.write(draft.folder, results, sheet)
    if not sheet.has_more:
        return []
    names = (f"written-{number}.csv" for number in count(1))
    name = next(name for name in names if not (draft.out / name).exists())
    (draft.folder / name).write_bytes((draft.out / written.NAME).read_bytes())
    return [f"The old sheet had entries with no place in the new one. It is {draft.out / name}."]


def _hand_back(draft: Draft, results: list[Result], sheet: written.Sheet) -> list[str]:
    out = draft.out
    written.keep_copy(draft.folder, sheet)
    sheets.write(draft.folder, results, sheet.marks)
    feedback.write(draft, results, sheet)
    left_out = uploads.write(draft, results, sheet.marks)
    answers = {r.key(q) for r, q in written.to_mark(results) if r.counts}
    progress = f"{len(answers & sheet.marks.keys())} of {len(answers)} answers marked"
    return [
        f"Wrote {out / 'grades.csv'}, with {progress} in {out / written.NAME}.",
        f"The students' pages are in {out / 'feedback'}, and sheets to import in {out / 'upload'}.",
        *(
            f"Those sheets leave out {len(students)} whose {reason}: {_listed(students)}"
            for reason, students in left_out.items()
        ),
    ]


def _choices(results: Sequence[Result], graded: Sequence[Result]) -> list[str]:
    """Which file counts, for each student of this run who has several."""
    present = {(result.who, result.assignment) for result in graded}
    chosen = [r for r in results if r.counts and r.attempt and (r.who, r.assignment) in present]
    return [
        f"{r.student!r} has several files for {r.assignment}, and {r.file!r} counts."
        + ("" if r.platform else " Check that they are all by one student.")
        for r in chosen
    ]


def add_results(draft: Draft, graded: Sequence[Result], policy: str = "") -> list[str]:
    """Add a run's results to those in the folder. Return what to tell the instructor."""
    earlier = stored.load_if_any(draft.out)
    results = merging.merge(earlier, graded, policy)
    sheet = written.carry(written.read(draft.out, earlier), earlier, results)
    stored.store(draft.folder, results)
    said = _renew_sheet(draft, results, sheet)
    said += _choices(results, graded)
    return said + _hand_back(draft, results, sheet)


def add_marks(out: Path) -> list[str]:
    """Bring the totals, the feedback and the sheets to import up to date with written.csv."""
    results = stored.load(out)
    sheet, said = written.read(out, results), []
    with drafting(out) as draft:
        # A spreadsheet that was open during a grading, for one, saves it without the new rows.
        if missing := {r.key(q) for r, q in written.to_mark(results) if r.counts} - sheet.keys:
            said = [f"Put {len(missing)} missing rows back into {out / written.NAME}."]
            said += _renew_sheet(draft, results, sheet)
        return said + _hand_back(draft, results, sheet)
