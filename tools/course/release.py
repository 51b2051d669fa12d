"""Write the student versions of assignments that have passed validation."""

from collections.abc import Sequence
from pathlib import Path

import nbformat

from tools.course import CourseError
from tools.course.output.draft import drafting
from tools.course.validate import validate


def release(
    source: Path, destination: Path, chosen: Sequence[str] = (), timeout: int = 30
) -> list[Path]:
    """Write each to `destination`/NAME/NAME.ipynb, or none if one has a fault."""
    if destination.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"the release must lie outside the sources, got {destination}")
    editions = {Path(e.name, e.path.name): e for e in validate(source, chosen, timeout)}
    with drafting(destination) as draft:
        for path, edition in editions.items():
            (draft.folder / path).parent.mkdir()
            nbformat.write(edition.released, draft.folder / path)
    return [destination / path for path in editions]
