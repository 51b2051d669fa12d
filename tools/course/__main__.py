"""The command line behind `make assignments`, `make grade` and `make marks`."""

import argparse
import io
import re
import sys
from datetime import datetime
from pathlib import Path

from tools.course import GRADED, RELEASE, SOURCE, CourseError, audit, feedback, sheets, uploads


def _release(arguments: argparse.Namespace) -> None:
    from tools.course.release import release  # Importing nbgrader takes seconds.

    for path in release(arguments.source, arguments.out):
        print(path)


def _show(result: sheets.Result) -> None:
    tests = [question for question in result.questions if not question.written]
    score = f"{sum(q.score or 0 for q in tests):g}/{sum(q.points for q in tests):g}"
    why = next((note for note in result.notes if note.startswith(sheets.NOT_GRADED)), "")
    why = why or ("no notebook could be read" if result.unreadable else "")
    print(f"{result.student!r}, {result.file!r}: {why or score}", flush=True)


def _hand_back(out: Path, results: list[sheets.Result]) -> None:
    marks = sheets.read_marks(out)
    feedback.write(out, results, marks, sheets.read_comments(out))
    left_out = uploads.write(out, results, marks)
    print(
        f"The students' pages are in {out / 'feedback'}, and sheets to import in {out / 'upload'}."
    )
    for reason, students in left_out.items():
        names = ", ".join(map(repr, dict.fromkeys(students[:10]))) + (
            ", ..." if len(students) > 10 else ""
        )
        print(f"Those sheets leave out {len(students)} whose {reason}: {names}")


def _grade(arguments: argparse.Namespace) -> None:
    folder, out = arguments.submissions, arguments.out
    if not arguments.seed.strip():
        raise CourseError("seed must be a word or number that students do not know, got ''")
    if arguments.timeout < 1:
        raise CourseError(f"timeout must be at least 1 second, got {arguments.timeout}")
    if folder.resolve().is_relative_to(out.resolve()):
        raise CourseError(f"submissions must be outside the output folder {out}, got {folder}")
    # A bad sheet should stop us before the long run, not after it.
    sheets.read_marks(out)
    sheets.read_comments(out)

    from tools.course.autograde import grade_folder

    print("Grading runs the students' code with your permissions.", flush=True)
    options = {
        name: getattr(arguments, name) for name in ("source", "seed", "timeout", "due", "count")
    }
    results = grade_folder(folder, out, progress=_show, **options)
    if set_aside := sheets.save(out, results):
        print(f"Marks or comments for answers that have changed or gone are kept in {set_aside}.")
    print(f"Wrote {out / 'grades.csv'}. The answers to mark are in {out / 'written.csv'}.")
    if merged := sorted({r.student for r in results if not r.counts and not r.platform}):
        print(
            f"Each of {merged} has several files, and one counts. Check that each is one student."
        )
    _hand_back(out, results)
    if stuck := [result.file for result in results if not result.is_graded]:
        raise CourseError(f"the grader could not run {stuck}, so their zeros are not grades")


def _marks(arguments: argparse.Namespace) -> None:
    results, marks = sheets.load(arguments.out), sheets.read_marks(arguments.out)
    sheets.write_grades(arguments.out, results, marks)
    answers = {r.key(q) for r in results if r.counts for q in r.questions if q.score is None}
    progress = f"{len(answers & marks.keys())} of {len(answers)} answers marked"
    print(f"Wrote {arguments.out / 'grades.csv'}, with {progress}.")
    _hand_back(arguments.out, results)


def _audit(arguments: argparse.Namespace) -> None:
    if found := [leak for path in arguments.paths for leak in audit.leaks(path, arguments.source)]:
        raise CourseError("do not publish this:\n" + "\n".join(found))
    print("No solution or hidden test found.")


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("must name a folder, got ''")
    return Path(text).expanduser()


def _due(text: str) -> datetime | None:
    try:
        # A date alone would mean the midnight at its start, and make a whole day's work late.
        if text and not re.search(r"[T ]\d\d:\d\d", text):
            raise ValueError
        return datetime.fromisoformat(text) if text else None
    except ValueError:
        example = "2026-03-01T23:59 or 2026-03-01T23:59-05:00"
        raise argparse.ArgumentTypeError(
            f"must be a time such as {example}, got {text!r}"
        ) from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tools.course")
    commands = parser.add_subparsers(required=True)

    release = commands.add_parser("release", help="write the student versions")
    release.add_argument("--out", type=_path, default=RELEASE, help="where they go")
    release.set_defaults(run=_release)

    grade = commands.add_parser("grade", help="grade a download; this runs the students' code")
    grade.add_argument("submissions", type=_path, help="a platform's zip file, or a folder")
    grade.add_argument("--seed", required=True, help="draws the hidden tests' inputs")
    grade.add_argument("--timeout", type=int, default=30, help="seconds a cell (default 30)")
    grade.add_argument("--due", type=_due, help="the deadline, for Blackboard and Gradescope")
    grade.add_argument(
        "--count",
        choices=["latest", "on-time"],
        default="latest",
        help="which of several attempts counts",
    )
    grade.set_defaults(run=_grade)

    marks = commands.add_parser("marks", help="add written.csv's marks to the grades and feedback")
    marks.set_defaults(run=_marks)

    search = commands.add_parser("audit", help="search for solutions and hidden tests")
    search.add_argument("paths", type=_path, nargs="+", help="folders, wheels or zip files")
    search.set_defaults(run=_audit)

    for command in (grade, marks):
        command.add_argument("--out", type=_path, default=GRADED, help="the folder of results")
    for command in (release, grade, search):
        command.add_argument("--source", type=_path, default=SOURCE, help="the assignments")
    return parser


def main(argv: list[str] | None = None) -> None:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name must not stop a long run.
    try:
        arguments.run(arguments)
    except (CourseError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
