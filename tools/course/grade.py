"""Grade a download: take it in, run each notebook, and add the results to the output folder."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path, PurePosixPath

import nbformat

from tools.course import CourseError, results
from tools.course.edition import Edition, every_edition
from tools.course.intake.attempts import Attempt, collect
from tools.course.output import report, written
from tools.course.output.draft import drafting
from tools.course.results import NOT_GRADED, Question, Result
from tools.course.run.autograde import Grader, unanswered
from tools.course.run.execute import KernelFailure
from tools.course.run.sandbox import Sandbox
from tools.course.text import safe_name
from tools.course.validate import reference_faults


def kept_at(out: Path, assignment: str, file: PurePosixPath) -> Path:
    """Where an executed notebook goes. A very deep path keeps only its two ends."""
    parts = file.parts if len(file.parts) <= 8 else file.parts[:4] + file.parts[-4:]
    *folders, name = map(safe_name, parts)
    return Path(out, "notebooks", assignment, *folders, name.removesuffix(".ipynb") + ".ipynb")


def _run(
    grader: Grader, edition: Edition, attempt: Attempt, out: Path
) -> tuple[list[Question], list[str]]:
    try:
        questions, notes, executed = grader.grade(edition, attempt.cells)
    except KernelFailure as error:
        return unanswered(edition.source), [f"{NOT_GRADED}: {error}"]
    try:
        keep = kept_at(out, edition.name, attempt.path)
        keep.parent.mkdir(parents=True, exist_ok=True)
        keep.write_text(nbformat.v4.writes(executed), encoding="utf-8", errors="replace")
    except OSError as error:
        notes.append(f"the executed notebook was not kept: {error.strerror}")
    return questions, notes


def _show(result: Result) -> None:
    tests = [question for question in result.questions if not question.written]
    score = f"{sum(q.score or 0 for q in tests):g}/{sum(q.points for q in tests):g}"
    why = next((note for note in result.notes if note.startswith(NOT_GRADED)), "")
    why = why or ("no notebook could be read" if result.unreadable else "")
    print(f"{result.student!r}, {result.file!r}: {why or score}", flush=True)


def _check_the_tests(grader: Grader, attempts: Sequence[Attempt]) -> None:
    """If nobody passed a test, it may be the test, the seed or the machine that is at fault."""
    passed: dict[Edition, dict[str, bool]] = defaultdict(dict)
    for attempt in attempts:
        if attempt.edition and attempt.result.has_score:
            for question in attempt.result.questions:
                if not question.written and question.reason != "not answered":
                    tests = passed[attempt.edition]
                    tests[question.name] = tests.get(question.name, False) or bool(question.score)
    for edition, tests in passed.items():
        if not all(tests.values()) and (faults := reference_faults(edition, grader)):
            raise CourseError(
                f"nothing was saved, because {edition.name} cannot be graded with this seed and "
                f"timeout on this machine: {'; '.join(faults)}"
            )


def grade(
    download: Path,
    out: Path,
    *,
    source: Path,
    seed: str,
    timeout: int,
    layout: str = "",
    due: datetime | None = None,
    count: str = "",
    sealed: bool = True,
) -> None:
    """Grade every attempt in a folder or a zip file, and report on the way."""
    earlier, course = results.load_if_any(out), every_edition(source)
    written.read(out, earlier)  # A bad sheet should stop us before the long run, not after it.
    attempts = collect(download, out, course, earlier=earlier, layout=layout, due=due)
    sources = [edition.path.parent for editions in course.values() for edition in editions]
    out.mkdir(parents=True, exist_ok=True)
    grader = Grader(Sandbox([source, *sources, download, out], sealed=sealed), seed, timeout)
    if not sealed:
        print("There is no sandbox, so the students' code runs with your permissions.", flush=True)

    with drafting(out) as draft:
        # A group's file is run once.
        done: dict[PurePosixPath, tuple[list[Question], list[str]]] = {}
        for attempt in attempts:
            result = attempt.result
            if attempt.edition:
                if attempt.edition is not course[result.assignment][0]:
                    result.notes.append("graded as the earlier edition that was handed in")
                if attempt.path not in done:
                    done[attempt.path] = _run(grader, attempt.edition, attempt, draft.folder)
                result.questions, notes = copy.deepcopy(done[attempt.path])
                result.notes += notes
            elif result.assignment:
                result.questions = unanswered(course[result.assignment][0].source)
            _show(result)
        _check_the_tests(grader, attempts)
        said = report.add_results(draft, [attempt.result for attempt in attempts], count)
    print("\n".join(said))
    if stuck := [attempt.result.file for attempt in attempts if not attempt.result.is_graded]:
        raise CourseError(f"these files have no grade, for the reasons above: {stuck}")
