"""Tables, and numbers rounded in a chosen direction so that printing never strengthens a claim."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any


def down(value: float, digits: int = 4) -> str:
    """At most `value`, to `digits` significant digits."""
    return _rounded(value, digits, ROUND_FLOOR)


def up(value: float, digits: int = 4) -> str:
    """At least `value`, to `digits` significant digits."""
    return _rounded(value, digits, ROUND_CEILING)


def percent(confidence: float) -> str:
    """A confidence level, never rounded up to 100%."""
    context = Context(prec=15, rounding=ROUND_FLOOR)
    return f"{context.multiply(Decimal(repr(float(confidence))), 100).normalize(context):f}%"


def table(headings: Mapping[str, str], rows: Iterable[Iterable[Any]]) -> str:
    """Aligned columns. `headings` maps each heading to its numbers' format, or to "" for words."""
    formats, body = list(headings.values()), []
    for row in map(tuple, rows):
        if len(row) != len(formats):
            raise ValueError(f"rows must each have {len(formats)} values, one a heading, got {row}")
        pairs = zip(row, formats, strict=True)
        body.append([v if isinstance(v, str) else format(v, spec) for v, spec in pairs])
    widths = [max(map(len, column)) for column in zip(headings, *body, strict=True)]
    lines = []
    for line in [list(headings), ["-" * width for width in widths], *body]:
        cells = zip(line, widths, formats, strict=True)
        lines.append("  ".join(c.rjust(w) if spec else c.ljust(w) for c, w, spec in cells).rstrip())
    return "\n".join(lines)


def _rounded(value: float, digits: int, rounding: str) -> str:
    # From the shortest repr, so that 0.1 stays 0.1 in both directions.
    number = Context(prec=digits, rounding=rounding).create_decimal(repr(float(value)))
    return f"{float(number):.{digits}g}"
