"""Read the cells of a submitted file."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from tools.course import images
from tools.course.results import NOT_GRADED


class Cell(NamedTuple):
    """All that we take from a submitted cell. Its tags and points are never trusted."""

    name: str
    kind: str
    source: str
    images: tuple[str, ...] = ()
    missing_images: tuple[str, ...] = ()


class Unreadable(Exception):
    """The file cannot be graded. The message is the reason given beside its score."""


def _cell(raw: dict[str, Any], beside: Mapping[str, bytes]) -> Cell:
    try:
        name = raw["metadata"]["nbgrader"]["grade_id"]
    except (KeyError, TypeError):
        # Some editors drop metadata. Our cell ids repeat the grade ids for that reason.
        name = raw.get("id", "")
    source = (
        "".join(raw.get("source") or "").replace("\r\n", "\n").encode(errors="replace").decode()
    )
    return Cell(str(name), str(raw.get("cell_type")), source, *images.in_cell(raw, source, beside))


def parse(data: bytes, beside: Mapping[str, bytes]) -> list[Cell]:
    """The cells of a submitted file. `beside` has the student's other files, for their pictures."""
    if not data.strip():
        raise Unreadable("the file is empty")
    try:
        notebook = json.loads(data)
    except UnicodeDecodeError as error:
        raise Unreadable(
            f"{NOT_GRADED}: the file is not UTF-8 text ({error.reason} at byte {error.start}). "
            "Hand it in as Jupyter saved it, or save it as UTF-8 in the editor that changed it"
        ) from None
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"not a notebook: the file is not valid JSON ({error})") from None
    try:
        return [_cell(raw, beside) for raw in notebook["cells"]]
    except (KeyError, TypeError, AttributeError):
        raise Unreadable("not a notebook: the JSON has no list of cells") from None
