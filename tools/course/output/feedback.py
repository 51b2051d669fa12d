"""Write a page for each attempt that counts, with no hidden test, solution or rubric.

A page shows one file, so it cannot hold two people's work. It is built from the results alone,
and never from an executed notebook, whose tracebacks quote the hidden tests.
"""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

import jinja2

from tools.course import images
from tools.course.output.draft import Draft
from tools.course.output.written import Sheet
from tools.course.results import NOT_GRADED, Result
from tools.course.text import safe_name

_SIGNATURE = b'<meta name="generator" content="dpgen feedback">'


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
    whose = [f"{result.label}feedback"] if result.label else [result.student, result.id]
    stem = "_".join(filter(None, [*whose, result.assignment]))
    names = (safe_name(f"{stem}{f' ({n})' if n > 1 else ''}.html") for n in count(1))
    # Some file systems ignore case.
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def write(draft: Draft, results: Sequence[Result], sheet: Sheet) -> None:
    """Write the folder `feedback` afresh. Files of the instructor's own stay."""
    present = list((draft.out / "feedback").glob("*"))
    ours = [p for p in present if p.suffix == ".html" and _SIGNATURE in p.read_bytes()[:500]]
    draft.outdated += ours
    taken, template = {path.name.casefold() for path in {*present} - {*ours}}, _template()
    (draft.folder / "feedback").mkdir()
    for result in (result for result in results if result.counts):
        text = template.render(
            result=result, marks=sheet.marks, comments=sheet.comments, not_graded=NOT_GRADED
        )
        page = draft.folder / "feedback" / _file_name(result, taken)
        page.write_text(text, encoding="utf-8", errors="replace")
