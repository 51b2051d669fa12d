"""Find the released cells in a submitted notebook, also when an editor has dropped their ids."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from nbformat import NotebookNode

from tools.course.cells import is_answer, name_of
from tools.course.intake.submissions import Cell

# The share of its words that an edited cell must keep, to be known for the same cell.
_ALIKE = 0.6


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def functions(code: str) -> set[str]:
    """The functions and classes that `code` defines. It need not be valid Python."""
    return set(re.findall(r"^(?:def|class) +(\w+)", code, re.MULTILINE))


def _is_code_answer(original: NotebookNode) -> bool:
    return original.cell_type == "code" and is_answer(original)


def _same_function(original: NotebookNode, cell: Cell) -> float:
    defines = cell.kind == "code" and functions(original.source) & functions(cell.source)
    return bool(_is_code_answer(original) and defines)


def _similar_text(original: NotebookNode, cell: Cell) -> float:
    if is_answer(original) or cell.kind != original.cell_type:
        return 0
    before, after = words(original.source), words(cell.source)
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
    by_text = {words(c.source): name for name, c in originals.items() if not is_answer(c)}
    found: dict[str, int] = {}
    for position, cell in enumerate(cells):
        if cell.name in originals:
            found.setdefault(cell.name, position)
    for position, cell in enumerate(cells):
        if cell.name not in originals and (name := by_text.get(words(cell.source))):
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
