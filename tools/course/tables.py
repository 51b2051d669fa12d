"""Write and read CSV files that pass through a spreadsheet, so that text stays text."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tools.course import CourseError

Row = Sequence[str | float]

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet may read as a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(rf"[\W\d]|(true|false)$|({_MONTHS})[a-z]*[\W\d]*\d$", re.IGNORECASE)
_LONGEST_CELL = 30_000  # Excel holds 32,767 characters.


def as_text(value: str) -> str:
    """`value`, behind an apostrophe if a spreadsheet might take it for anything but text."""
    if len(value) > _LONGEST_CELL:
        value = value[:_LONGEST_CELL] + " [cut short]"
    return f"'{value}" if _NOT_TEXT.match(value) else value


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell[1:]) else cell


def as_id(value: str) -> str | float:
    """An id as a number if a spreadsheet would show it unchanged, so that it can be looked up."""
    return int(value) if re.fullmatch(r"[1-9][0-9]{0,10}", value) else value


def as_number(value: float) -> float:
    return int(value) if value == int(value) else round(value, 6)


def write(path: Path, header: str, rows: Iterable[Row]) -> None:
    draft = path.with_suffix(".part")
    # Excel needs the BOM to read accents.
    with draft.open("w", newline="", encoding="utf-8-sig", errors="replace") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header.split())
        writer.writerows(
            [as_text(v) if isinstance(v, str) else as_number(v) for v in row] for row in rows
        )
    draft.replace(path)


def _decoded(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")  # Excel's plain "CSV", in the West.


def read(path: Path) -> list[tuple[int, dict[str, str]]]:
    """The numbered rows of written.csv, however a spreadsheet saved it."""
    text = _decoded(path.read_bytes())
    for delimiter in ",;\t":
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        except csv.Error:
            continue
        for top, row in enumerate(rows):
            header = [name.strip().lower() for name in row]
            # A marker may have added this column to a sheet that had none.
            header = ["comment" if name == "comments" else name for name in header]
            if header.count("key") == header.count("mark") == 1 >= header.count("comment"):
                numbered = enumerate(rows[top + 1 :], start=top + 2)
                return [(n, dict(zip(header, cells, strict=False))) for n, cells in numbered]
    raise CourseError(
        f"{path} must be a CSV file with one column `key`, one `mark` and at most one `comment`"
    )
