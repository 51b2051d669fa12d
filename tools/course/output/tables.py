"""Write and read CSV files that pass through a spreadsheet, so that text stays text."""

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
_HOW_TO_SAVE = (
    'Save it as "CSV UTF-8" in Excel, or with the character set "Unicode (UTF-8)" in LibreOffice.'
)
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
    # Excel needs the BOM to read accents.
    with path.open("w", newline="", encoding="utf-8-sig", errors="replace") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header.split())
        writer.writerows(
            [as_text(v) if isinstance(v, str) else as_number(v) for v in row] for row in rows
        )


def read(path: Path) -> list[tuple[int, dict[str, str]]]:
    """The numbered rows of written.csv, with commas, semicolons or tabs between its columns."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise CourseError(f"{path} is not UTF-8 text (line {line}). {_HOW_TO_SAVE}") from None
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
        f"{path} must have one column `key`, one `mark` and at most one `comment`. {_HOW_TO_SAVE}"
    )
