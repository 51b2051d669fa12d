"""Make one slip cost once: a later question is tested with right versions of wrong earlier answers.

An answer cell takes part if it is tagged `stand-in`. Its own tests are those that follow it, up to
the next answer cell.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

TAG = "stand-in"
# In the student's kernel: for each replaced name, the student's own object and its stand-in.
_REPLACED = "_replaced_by_stand_ins"


def install(namespace: dict[str, Any], sources: Iterable[str]) -> None:
    """Run in the student's kernel. Define `sources`, and put back whatever else was replaced."""
    replaced = namespace.setdefault(_REPLACED, {})
    while replaced:
        name, (own, stand_in) = replaced.popitem()
        if namespace.get(name) is stand_in:
            namespace[name] = own
    for source in sources:
        defined: dict[str, Any] = {}
        exec(source, namespace, defined)
        replaced |= {name: (namespace.get(name), value) for name, value in defined.items()}
        namespace |= defined


class StandIns:
    """Follows one run of a notebook, and decides what stands in for each test."""

    def __init__(self, source_cells: Iterable[Mapping[str, Any]]) -> None:
        self._solutions: dict[str, str] = {}
        self._answer_of: dict[str, str] = {}
        self._wrong: dict[str, None] = {}
        self._broken: set[str] = set()
        answer = ""
        for cell in source_cells:
            marks = cell["metadata"].get("nbgrader", {})
            if cell["cell_type"] == "code" and marks.get("solution"):
                answer = marks["grade_id"]
                if TAG in cell["metadata"].get("tags", []):
                    self._solutions[answer] = cell["source"]
            elif marks.get("grade"):
                self._answer_of[marks["grade_id"]] = answer

    def _code(self, answers: Iterable[str]) -> str:
        sources = [self._solutions[answer] for answer in answers]
        return f"__import__({__name__!r}, fromlist=['install']).install(globals(), {sources!r})\n"

    def test(self, name: str, run: Callable[[str], str]) -> None:
        """Run the test `name` once or twice, and remember how it went. The last run counts.

        `run(code)` runs `code` and then the test, and returns the name of the error, or "".
        """
        answer = self._answer_of.get(name, "")
        earlier = [wrong for wrong in self._wrong if wrong != answer]
        error = run(self._code(earlier) if self._wrong else "")
        broken = [wrong for wrong in earlier if wrong in self._broken]
        # A later answer may make up for a slip, or pass an argument that only its author's takes.
        if error not in ("", "Timeout", "Crash", "NotImplementedError") and broken != earlier:
            error = run(self._code(broken)) and run(self._code(earlier))
        if error and answer in self._solutions:
            self._wrong[answer] = None
            if error != "AssertionError":
                self._broken.add(answer)
