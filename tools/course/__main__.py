"""The command line behind the targets in course.mk."""

import argparse
import io
import re
import sys
from datetime import datetime
from pathlib import Path

from tools.course import GRADED, RELEASE, SOURCE, CourseError, audit
from tools.course.intake.layouts import LAYOUTS
from tools.course.output import merging, report

# Importing nbgrader takes seconds, so each command imports it only if it must.


def _new(arguments: argparse.Namespace) -> None:
    from tools.course.new import new

    print("\n".join(new(arguments.name, arguments.questions, arguments.source)))


def _validate(arguments: argparse.Namespace) -> None:
    from tools.course.validate import validate

    validate(arguments.source, arguments.names, arguments.timeout)


def _release(arguments: argparse.Namespace) -> None:
    from tools.course.release import release

    for path in release(arguments.source, arguments.out, arguments.names, arguments.timeout):
        print(path)


def _grade(arguments: argparse.Namespace) -> None:
    download, out = arguments.submissions, arguments.out
    if not arguments.seed.strip():
        raise CourseError("seed must be a word or number that students do not know, got ''")
    if download.resolve().is_relative_to(out.resolve()):
        raise CourseError(f"submissions must be outside the output folder {out}, got {download}")

    from tools.course.grade import grade

    options = "source", "seed", "timeout", "layout", "due", "count", "sealed"
    grade(download, out, **{name: getattr(arguments, name) for name in options})


def _marks(arguments: argparse.Namespace) -> None:
    print("\n".join(report.add_marks(arguments.out)))


def _audit(arguments: argparse.Namespace) -> None:
    if found := [leak for path in arguments.paths for leak in audit.leaks(path, arguments.source)]:
        raise CourseError("do not publish this:\n" + "\n".join(found))
    print("No solution or hidden test found.")


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("must name a folder, got ''")
    return Path(text).expanduser()


def _seconds(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of seconds, got {text!r}")
    return int(text)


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

    new = commands.add_parser("new", help="start an assignment")
    new.add_argument("name", help="its name, such as quiz_1")
    new.add_argument("questions", nargs="*", help="code, proof, written, or such as a1_privacy:2")
    new.set_defaults(run=_new)

    validate = commands.add_parser("validate", help="check that assignments are fit to release")
    validate.set_defaults(run=_validate)

    release = commands.add_parser("release", help="validate, and write the student versions")
    release.add_argument("--out", type=_path, default=RELEASE, help="where they go")
    release.set_defaults(run=_release)

    grade = commands.add_parser("grade", help="grade a download, in a sandbox")
    grade.add_argument("submissions", type=_path, help="a platform's zip file, or a folder")
    grade.add_argument("--seed", required=True, help="draws the hidden tests' inputs")
    grade.add_argument(
        "--layout", type=str.lower, default="", help=f"if it is unclear: {', '.join(LAYOUTS)}"
    )
    grade.add_argument("--due", type=_due, help="the deadline, if the download gives times")
    grade.add_argument(
        "--count",
        choices=merging.POLICIES,
        default="",
        help="which of several attempts counts (as before, or else the latest)",
    )
    grade.add_argument(
        "--no-sandbox",
        dest="sealed",
        action="store_false",
        help="let the students' code run with your permissions",
    )
    grade.set_defaults(run=_grade)

    marks = commands.add_parser("marks", help="add written.csv's marks to the grades and feedback")
    marks.set_defaults(run=_marks)

    search = commands.add_parser("audit", help="search for solutions and hidden tests")
    search.add_argument("paths", type=_path, nargs="+", help="folders, wheels or zip files")
    search.set_defaults(run=_audit)

    for command in (grade, marks):
        command.add_argument("--out", type=_path, default=GRADED, help="the folder of results")
    for command in (validate, release):
        command.add_argument("names", nargs="*", help="which assignments (default all)")
    for command in (validate, release, grade):
        command.add_argument("--timeout", type=_seconds, default=30, help="seconds a cell (30)")
    for command in (new, validate, release, grade, search):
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
    except KeyboardInterrupt:
        sys.exit("Interrupted. Nothing was changed.")


if __name__ == "__main__":
    main()
