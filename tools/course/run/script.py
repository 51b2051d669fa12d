"""Decide what the kernel is sent for each cell, so that one slip costs once.

A later question is tested with right versions of wrong earlier answers. An answer cell takes part
if it is tagged `stand-in`. Its own tests are those that follow it, up to the next answer cell.
"""

from collections.abc import Callable, Iterable, Sequence

from nbformat import NotebookNode

from tools.course import names
from tools.course.cells import as_python, is_answer, is_test, name_of, points_of
from tools.course.run import namespaces

STAND_IN = "stand-in"
_HERE = f"__import__({namespaces.__name__!r}, fromlist=['here']).here()"

# Runs some code in the cell's place, and returns the name of the error, or "".
Execute = Callable[[str], str]


class Script:
    """Follows one run of a notebook, whose assignment has the cells `source`."""

    def __init__(self, source: Sequence[NotebookNode]) -> None:
        self._source = {name_of(cell): cell for cell in source if cell.cell_type == "code"}
        self._answer = ""
        self._imports: list[str] = []
        self._asked: set[str] = set()
        self._solutions: dict[str, str] = {}
        self._wrong: dict[str, None] = {}
        self._broken: set[str] = set()

    def run(self, cell: NotebookNode, execute: Execute) -> None:
        """Run the notebook's next code cell. A test may run three times, and the last counts."""
        original = self._source.get(name_of(cell))
        if original is None:
            execute(cell.source)
        elif is_answer(original):
            self._learn(original)
            execute(cell.source)
        elif is_test(original):
            self._test(cell, execute)
        else:
            execute(self._given(cell, self._wrong))

    def _learn(self, answer: NotebookNode) -> None:
        self._answer, solution = name_of(answer), as_python(answer.source)
        self._imports += names.imports(solution)
        self._asked |= names.defined(solution)
        if STAND_IN in answer.metadata.get("tags", []):
            self._solutions[self._answer] = solution

    def _given(self, cell: NotebookNode, replaced: Iterable[str]) -> str:
        solutions = [self._solutions[answer] for answer in replaced]
        return (
            f"{_HERE}.stand_in({solutions!r}).take({self._imports!r}, {sorted(self._asked)!r})"
            f".run({name_of(cell)!r}, {as_python(cell.source)!r}, overwrite={not points_of(cell)})"
        )

    def _test(self, cell: NotebookNode, execute: Execute) -> None:
        earlier = [wrong for wrong in self._wrong if wrong != self._answer]
        error = execute(self._given(cell, earlier))
        broken = [wrong for wrong in earlier if wrong in self._broken]
        # A later answer may make up for a slip, or pass an argument that only its author's takes.
        if error not in ("", "Timeout", "Crash", "NotImplementedError") and broken != earlier:
            error = execute(self._given(cell, broken)) and execute(self._given(cell, earlier))
        if error and self._answer in self._solutions:
            self._wrong[self._answer] = None
            if error != "AssertionError":
                self._broken.add(self._answer)
