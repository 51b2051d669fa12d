"""Tell which assignment a notebook came from, whatever its file is called."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from tools.course.cells import is_answer
from tools.course.edition import STAMP, Edition
from tools.course.intake.matching import functions, words
from tools.course.intake.submissions import Cell, Unreadable
from tools.course.results import NOT_GRADED

_HIDDEN = re.compile(r"^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*$", re.MULTILINE)
# A student may paste in a cell or two from another assignment.
_CLEAR_LEAD = 4

# A cell's id, a given cell's text or a function's name.
_Clues = set[tuple[str, object]]


class InDoubt(Unreadable):
    """The notebook opens, but it is not certain which assignment it answers."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{NOT_GRADED}: {reason}")


class Unrelated(InDoubt):
    """It resembles none."""


@cache
def _clues_to(edition: Edition) -> _Clues:
    clues: _Clues = {("id", name) for name in edition.graded_names}
    for cell in edition.source.cells:
        if is_answer(cell):
            clues |= {("def", name) for name in functions(cell.source)}
        else:
            clues.add(("text", words(_HIDDEN.sub("", cell.source))))
    return clues - {("text", ())}


def _clues_in(cells: Sequence[Cell]) -> _Clues:
    clues: _Clues = set()
    for cell in cells:
        clues |= {("id", cell.name), ("text", words(STAMP.sub("", cell.source)))}
        clues |= {("def", name) for name in functions(cell.source)}
    return clues


def _lead(seen: _Clues, edition: Edition, rival: Edition) -> int:
    return len(seen & _clues_to(edition) - _clues_to(rival))


def _beats(seen: _Clues, edition: Edition, rival: Edition) -> bool:
    if lead := _lead(seen, edition, rival):
        return lead >= _CLEAR_LEAD * _lead(seen, rival, edition)
    # A shortened copy has no clue of its own. It shows by lacking all that was cut from it.
    return _clues_to(edition) < _clues_to(rival) and not _lead(seen, rival, edition)


def _likeliest(seen: _Clues, editions: Sequence[Edition]) -> Edition:
    return max(editions, key=lambda e: (len(seen & _clues_to(e)), -len(_clues_to(e) - seen)))


def _stamped(
    name: str, code: str, seen: _Clues, course: Mapping[str, Sequence[Edition]]
) -> Edition:
    if name not in course:
        raise InDoubt(f"it was released as {name}, which is not among the sources")
    edition = _likeliest(seen, [e for e in course[name] if e.code == code] or course[name])
    if edition.code != code and not {("id", cell) for cell in edition.graded_names} <= seen:
        raise InDoubt(
            f"it was released when {name} had other questions. "
            f"Put the source of that time in earlier/{code}/{name}/, beside the sources"
        )
    for rival, *_ in course.values():
        if rival.name != name and _lead(seen, rival, edition) > _lead(seen, edition, rival):
            raise InDoubt(f"it was released as {name}, but its cells are those of {rival.name}")
    return edition


def identify(cells: Sequence[Cell], course: Mapping[str, Sequence[Edition]]) -> Edition:
    """The edition that these cells answer."""
    seen = _clues_in(cells)
    stamps = dict(found for cell in cells for found in STAMP.findall(cell.source))
    if len(stamps) > 1:
        raise InDoubt(f"it holds several assignments: {', '.join(stamps)}")
    if stamps:
        return _stamped(*stamps.popitem(), seen, course)

    likeliest = (_likeliest(seen, editions) for editions in course.values())
    # One function with a common name, such as train, proves nothing.
    possible = [edition for edition in likeliest if len(seen & _clues_to(edition)) > 1]
    if not possible:
        raise Unrelated("its cells do not identify an assignment")
    unbeaten = [e for e in possible if not any(_beats(seen, other, e) for other in possible)]
    if len(unbeaten) != 1:
        raise InDoubt(f"it could be {' or '.join(e.name for e in unbeaten or possible)}")
    return unbeaten[0]
