"""Check an assignment: the reference earns everything, a blank earns nothing, and nothing leaks."""

import ast
import math
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.course import CourseError, audit, names
from tools.course.cells import as_python, by_question, is_answer, is_test, name_of, points_of
from tools.course.edition import Edition, every_edition
from tools.course.intake.submissions import parse
from tools.course.run.autograde import Graded, Grader, failure_in
from tools.course.run.sandbox import NoSandbox, Sandbox

_SEED = "validation"


def _code(notebook: NotebookNode) -> dict[str, str]:
    return {name_of(c): as_python(c.source) for c in notebook.cells if c.cell_type == "code"}


def _form_faults(edition: Edition) -> Iterator[str]:
    cells = edition.source.cells
    if not any(map(points_of, cells)):
        yield "no cell is worth any points"
    for name, times in Counter(map(name_of, cells)).items():
        if times > 1:
            yield f"{times} cells have the id {name!r}, and each needs one of its own"
    for cell in cells:
        if cell.metadata.get("nbgrader", {}).get("task"):
            yield f"cell {name_of(cell)} is a task, whose points the grader cannot count"
    for number, part in by_question(edition.source).items():
        stated = (
            re.search(r"^## .*\(([\d.]*\d) points?\)", part[0].source, re.M) if number else None
        )
        if stated and not math.isclose(float(stated[1]), total := sum(map(points_of, part))):
            yield (
                f"question {number} says {stated[1]} points, but its cells give {total:g}. "
                "Check each one's kind and points in the Create Assignment panel"
            )
    for name, python in _code(edition.source).items():
        try:
            compile(python, name, "exec")
        except SyntaxError as error:
            yield f"cell {name} is not valid Python: {error.msg}, on line {error.lineno}"


def _leaks(edition: Edition, source: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "notebook.ipynb")
        nbformat.write(edition.released, path)
        leaks = audit.leaks(path, source, suspect=edition.name)
        yield from (leak.replace(str(path), "the student version") for leak in leaks)
    for cell in edition.released.cells:
        if re.search(
            r"^\W*(rubric|mark scheme|model answer|solution)\W*[.:*]",
            cell.source,
            re.MULTILINE | re.I,
        ):
            yield f"students would see a rubric or a solution in cell {name_of(cell)}"


def _name_faults(edition: Edition) -> Iterator[str]:
    """Names that a student with right answers would lack, and tests that nothing calls."""
    shown, secret = _code(edition.released), _code(edition.source)
    try:
        known = set().union(*map(names.bound, shown.values()))
    except SyntaxError as error:
        yield f"the student version is not valid Python: {error.msg}"
        return
    tests = [name_of(cell) for cell in edition.source.cells if is_test(cell)]
    hidden = set().union(*(names.bound(secret[name]) for name in tests)) - known
    answers = [name_of(cell) for cell in edition.source.cells if is_answer(cell)]
    solved = set().union(*(names.defined(secret[name]) for name in answers if name in secret))
    mentioned = set(re.findall(r"\w+", " ".join(cell.source for cell in edition.released.cells)))
    for name in tests:
        used = names.read(secret[name]) - names.bound(secret[name])
        if unasked := sorted(used & solved - mentioned):
            yield f"cell {name} needs {', '.join(unasked)}, which students are not asked to define"
    idle = hidden.difference(*map(names.read, secret.values()))
    for name in tests:
        for node in ast.parse(secret[name]).body:
            if isinstance(node, ast.FunctionDef) and not node.decorator_list and node.name in idle:
                yield f"{node.name} in cell {name} never runs. Put @_hidden.test above it"
    for name, python in shown.items():
        if missing := sorted(hidden & names.read(python)):
            yield f"cell {name} uses {', '.join(missing)} outside its hidden tests"


def _graded(edition: Edition, notebook: NotebookNode, grader: Grader) -> Graded:
    return grader.grade(edition, parse(nbformat.writes(notebook).encode(), {}))


def reference_faults(edition: Edition, grader: Grader) -> list[str]:
    """Where the assignment's own solutions fall short, when they are graded like any others."""
    questions, _, executed = _graded(edition, edition.source, grader)
    faults = [
        f"the reference solution fails in cell {name_of(cell)}: {failure}"
        for cell in executed.cells
        if (failure := failure_in(cell))
    ]
    blank = [question.name for question in questions if question.written and question.score == 0]
    return faults + [f"cell {name} has no model answer for the marker" for name in blank]


def faults(edition: Edition, source: Path, grader: Grader) -> list[str]:
    if found := [*_form_faults(edition)] or [*_leaks(edition, source), *_name_faults(edition)]:
        return found
    blank = _graded(edition, edition.released, grader).questions
    free = [f"a blank notebook earns the points of {q.name}" for q in blank if q.score != 0]
    return reference_faults(edition, grader) + free


def validate(source: Path, chosen: Sequence[str] = (), timeout: int = 30) -> list[Edition]:
    """The `chosen` assignments, or all of them, unless any has a fault."""
    course = every_edition(source)
    if unknown := [name for name in chosen if name not in course]:
        raise CourseError(f"name must be one of {', '.join(course)}, got {unknown[0]!r}")
    try:
        sandbox = Sandbox([source])
    except NoSandbox:
        # This code is the instructor's own, and the book must build on any system.
        sandbox = Sandbox([], sealed=False)
    grader, editions = Grader(sandbox, _SEED, timeout), [course[n][0] for n in chosen or course]
    lines = []
    for edition in editions:
        if found := faults(edition, source, grader):
            lines += [f"{edition.path} is not ready for students:", *(f"  {f}" for f in found)]
            continue
        points = sum(map(points_of, edition.source.cells))
        by_hand = sum(points_of(cell) for cell in edition.source.cells if is_answer(cell))
        print(f"{edition.name} is valid: {points:g} points, {by_hand:g} of them for a marker.")
    if lines:
        raise CourseError("\n".join(lines))
    return editions
