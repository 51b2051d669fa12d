"""Recognize an assignment and its cells, also when an editor has dropped their ids and metadata."""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

_HIDDEN = re.compile(r"^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*$", re.MULTILINE)
# The share of its words that an edited cell must keep, to be known for the same cell.
_ALIKE = 0.6


class Cell(NamedTuple):
    """All that we take from a submitted cell. Its tags and points are never trusted."""

    name: str
    kind: str
    source: str
    images: tuple[str, ...] = ()
    missing_images: tuple[str, ...] = ()


def graded_names(notebook: NotebookNode) -> set[str]:
    """The names of the answer and test cells."""
    return {name_of(cell) for cell in notebook.cells if is_grade(cell) or is_solution(cell)}


def name_of(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id", "")


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _defined(code: str) -> set[str]:
    return set(re.findall(r"^(?:def|class) +(\w+)", code, re.MULTILINE))


def likeness(cells: Sequence[Cell], source: NotebookNode) -> float:
    """How much of the assignment `source` is in these cells: its ids, its texts, its functions."""
    given = {_words(_HIDDEN.sub("", c.source)) for c in source.cells if not is_solution(c)} - {()}
    asked = {name for c in source.cells if is_solution(c) for name in _defined(c.source)}
    return (
        len(graded_names(source) & {cell.name for cell in cells})
        + len(given & {_words(cell.source) for cell in cells})
        # One function with a common name, such as train, proves nothing.
        + len(asked & {name for cell in cells for name in _defined(cell.source)}) / 2
    )


def identify(cells: list[Cell], sources: Mapping[str, NotebookNode]) -> str | None:
    """The one assignment that is most like these cells, whatever the file's name."""
    scores = {title: likeness(cells, source) for title, source in sources.items()}
    best = [title for title, score in scores.items() if score == max(scores.values()) >= 1]
    return best[0] if len(best) == 1 else None


def _is_code_answer(original: NotebookNode) -> bool:
    return original.cell_type == "code" and is_solution(original)


def _same_function(original: NotebookNode, cell: Cell) -> float:
    defines = cell.kind == "code" and _defined(original.source) & _defined(cell.source)
    return bool(_is_code_answer(original) and defines)


def _similar_text(original: NotebookNode, cell: Cell) -> float:
    if is_solution(original) or cell.kind != original.cell_type:
        return 0
    before, after = _words(original.source), _words(cell.source)
    if original.cell_type == "markdown" and before and after[: len(before)] == before:
        return 1
    # The second test is slow on a long cell, and the first rules most of those out.
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    return matcher.real_quick_ratio() >= _ALIKE and matcher.ratio()


def places(cells: Sequence[Cell], released: NotebookNode) -> dict[int, str]:
    """For each submitted cell that is one of the released cells, its position and that cell's name.

    Ids decide first, then unchanged text. What is still missing is sought only between the cells
    that were found on either side of it. A written answer has no text to be known by.
    """
    originals = {name_of(cell): cell for cell in released.cells}
    by_text = {_words(c.source): name for name, c in originals.items() if not is_solution(c)}
    found: dict[str, int] = {}
    for position, cell in enumerate(cells):
        if cell.name in originals:
            found.setdefault(cell.name, position)
    for position, cell in enumerate(cells):
        if cell.name not in originals and (name := by_text.get(_words(cell.source))):
            found.setdefault(name, position)

    def seek(score: Callable[[NotebookNode, Cell], float]) -> None:
        order = list(originals)
        for index, name in enumerate(order):
            if name in found:
                continue
            start = next((found[n] for n in reversed(order[:index]) if n in found), -1)
            end = next((found[n] for n in order[index:] if n in found), len(cells))
            free = set(range(start + 1, end)) - set(found.values())
            # Of several drafts of a function, the last is the one that the test would meet.
            best, position = max(
                ((score(originals[name], cells[p]), p) for p in free), default=(0, 0)
            )
            if best >= _ALIKE:
                found[name] = position

    seek(_same_function)
    seek(_similar_text)
    return {position: name for name, position in found.items()}
