"""Sheets as HTML, in which MathJax sets each piece of a formula so that the lines can wrap."""

from html import escape

from dpgen.proof._display.sheet import Reasoning, Row, Sheet, Words
from dpgen.proof._display.tex import Formulas, wrapped

# Each status has its own mark and its own kind of line, so that none depends on colour.
_MARKS = {"checked": "✓", "cited": "†", "argued": "✱", "refused": "✗"}
_MOST_REASONS = 8
_WIDEST_PIECE = 22
# Every output carries this, since a notebook has no stylesheet of ours.
_STYLE = """<style>
.dp{line-height:1.5;max-width:52rem;overflow-wrap:anywhere;text-align:left;font-size:max(1em,15px)}
.dp .math{display:inline-flex;max-width:100%;overflow:auto hidden;padding:.2em 1px}
.dp summary,.dp .dp-row{display:flex;flex-wrap:wrap;align-items:center;gap:0 1em;padding:.15em 0}
.dp summary{cursor:pointer;list-style:none}
.dp summary::-webkit-details-marker{display:none}
.dp-math{flex:1 1 auto;min-width:min(21em,100%);box-sizing:border-box}
.dp-next{padding-left:1.2em}
.dp-note{flex:0 1 14.5em;margin-left:1.2em;padding-left:.6em;font-size:.9em;
border-left:3px solid #2b8a4b}
.dp-cited{border-left:5px double #3b7fd0}
.dp-argued{border-left:3px dashed #c77700}
.dp-refused{border-left:3px dotted #d43b3b}
.dp summary u::after{content:" ▸"}
.dp details[open] summary u::after{content:" ▾"}
.dp-why{margin:.2em 0 .6em;padding:.3em .6em;font-size:.93em;background:#8882;border-radius:4px}
.dp-why div div{margin:.25em 0 0 .3em;padding-left:.6em;border-left:1px solid #888}
.dp-foot{font-size:.93em}
.dp-is-theorem,.dp-is-refused{padding:.4em .7em;border:1px solid #888;border-radius:4px}
.dp-is-refused{border:2px dotted #d43b3b;background:#d43b3b14}
</style>"""


def html(sheet: Sheet) -> str:
    page = _Page(sheet)
    heading = page.words(sheet.heading)
    if sheet.kind == "refused":
        heading = f"<b>{_MARKS['refused']} {heading}</b>"
    blocks = [f"<div>{heading}</div>"] if sheet.heading else []
    start = "" if sheet.start is None else page.words([sheet.start], displayed=True)
    if sheet.rows[1:]:
        blocks += [f"<div>{start}</div>", *(page.row(row) for row in sheet.rows)]
    else:
        blocks += [page.row(row, start) for row in sheet.rows]
    notes = [note for note in page.formulas.notes if note not in sheet.asides]
    blocks += [f'<div class="dp-foot">{page.words(note)}</div>' for note in notes]
    body = "\n".join(blocks)
    return f'{_STYLE}\n<div class="dp dp-is-{sheet.kind}">\n{body}\n</div>'


class _Page:
    def __init__(self, sheet: Sheet) -> None:
        self.formulas = Formulas(sheet)
        self.reasons_left = 0

    def words(self, words: Words, displayed: bool = False) -> str:
        return "".join(
            _text(word) if isinstance(word, str) else _math(self.formulas(word), displayed)
            for word in words
        )

    def row(self, row: Row, start: str = "") -> str:
        step = _math(self.formulas.step(row.relation, row.right), displayed=True)
        formula = f'<span class="dp-math{"" if start else " dp-next"}">{start}{step}</span>'
        reason = _text(f": {row.reason}") if row.reason else ""
        status = f"<b>{_MARKS[row.status]} {row.status}</b>"
        note = f'<span class="dp-note dp-{row.status}">{status}{reason}'
        if row.why is None:
            return f'<div class="dp-row">{formula}{note}</span></div>'
        self.reasons_left = _MOST_REASONS
        summary = f"<summary>{formula}{note} <u>why</u></span></summary>"
        return f'<details>{summary}<div class="dp-why">{self.reasoning(row.why)}</div></details>'

    def reasoning(self, why: Reasoning) -> str:
        self.reasons_left -= 1
        if self.reasons_left < 0:
            return "<div>The other steps are checked too, but are not shown.</div>" * (
                self.reasons_left == -1
            )
        return f"<div>{self.words(why.words)}{''.join(map(self.reasoning, why.because))}</div>"


def _math(pieces: list[str], displayed: bool) -> str:
    style = r"\displaystyle " if displayed else ""
    pieces = wrapped(pieces, _WIDEST_PIECE)
    return "".join(rf'<span class="math">\({style}{escape(piece)}\)</span>' for piece in pieces)


def _text(text: str) -> str:
    """Neither the browser nor MathJax may read anything into it."""
    is_risky = "$" in text or "\\" in text
    return (
        f'<span class="mathjax_ignore">{escape(text)}</span>' if is_risky else escape(text, False)
    )
