"""Write a page for each student, with their own work and no hidden test, solution or rubric.

It is built from the results alone, and never from an executed notebook, whose tracebacks quote the
hidden tests.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

import jinja2

from tools.course import images
from tools.course.results import NOT_GRADED, Result
from tools.course.unpack import safe_name

_SIGNATURE = '<meta name="generator" content="dpgen feedback">'


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:g}".format, "prose": images.without_inline}
    return environment.get_template("feedback.html")


def _file_name(result: Result, taken: set[str]) -> str:
    """Canvas and Moodle tie a returned file to a student by the start of its name."""
    stem = (
        f"{result.label}feedback" if result.label else f"{result.student}_{result.id}".rstrip("_")
    )
    names = (safe_name(f"{stem}{f' ({n})' if n > 1 else ''}.html") for n in count(1))
    # Some file systems ignore case.
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def write(
    out: Path, results: Sequence[Result], marks: Mapping[str, float], comments: Mapping[str, str]
) -> list[Path]:
    """Write `out`/feedback afresh, and return the pages. Files of the instructor's own stay."""
    folder = out / "feedback"
    folder.mkdir(exist_ok=True)
    for page in folder.glob("*.html"):
        if _SIGNATURE.encode() in page.read_bytes()[:500]:
            page.unlink()
    students: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in sorted(results, key=lambda result: (not result.counts, result.assignment)):
        # With no id to go by, two files under one name may be two students' work.
        if result.counts or result.platform:
            students[result.who].append(result)
    taken, template, pages = {path.name.casefold() for path in folder.iterdir()}, _template(), []
    for attempts in students.values():
        text = template.render(
            attempts=attempts, marks=marks, comments=comments, not_graded=NOT_GRADED
        )
        pages.append(folder / _file_name(attempts[0], taken))
        pages[-1].write_text(text, encoding="utf-8", errors="replace")
    return pages
