"""Write, release and grade the assignments, with nbgrader. See chapters/instructors.md."""

from pathlib import Path

from tools import ROOT

SOURCE = ROOT / "assignments" / "source"
RELEASE = ROOT / "assignments" / "release"
GRADED = ROOT / "assignments" / "graded"
TEMPLATE = ROOT / "assignments" / "template.ipynb"

# The environment variable that carries the instructor's seed to the hidden tests.
SEED_VARIABLE = "DPGEN_COURSE_SEED"


class CourseError(Exception):
    """Something that the instructor can put right. It is shown without a traceback."""


def source_notebooks(source: Path) -> dict[str, Path]:
    """Each assignment's notebook, by name. The layout is nbgrader's: NAME/NAME.ipynb."""
    found = {path.stem: path for path in sorted(source.glob("[!.]*/[!.]*.ipynb"))}
    for name, path in found.items():
        if path.parent.name != name:
            raise CourseError(f"{path} must be named after its folder: one notebook an assignment")
    if not found:
        raise CourseError(f"source must hold NAME/NAME.ipynb notebooks, got {source}")
    return found


def editions(source: Path) -> dict[str, list[Path]]:
    """Every edition of each assignment, the present one first.

    Earlier ones lie beside `source`, in earlier/EDITION/NAME/NAME.ipynb.
    """
    return {
        name: [path, *sorted(source.resolve().parent.glob(f"earlier/*/{name}/{name}.ipynb"))]
        for name, path in source_notebooks(source).items()
    }
