"""Runs in each student's kernel, and keeps the tests' names apart from the student's.

The tests and the other given cells have globals of their own, and take from the student only the
names that the answers were asked to define. So `from numpy import *` cannot change a test's `max`,
and a hidden test cannot overwrite a student's helper.
"""

import ast
import linecache
import sys
from collections.abc import Sequence
from typing import Any

from tools.course import names

_UNBOUND = object()


def _bind(namespace: dict[str, Any], name: str, value: Any) -> None:
    if value is _UNBOUND:
        namespace.pop(name, None)
    else:
        namespace[name] = value


class Namespaces:
    def __init__(self, student: dict[str, Any]) -> None:
        self._student = student
        self._tests: dict[str, Any] = {"__name__": "__main__"}
        self._lent: dict[str, Any] = {}
        # For each replaced name, the student's own object and its stand-in.
        self._replaced: dict[str, tuple[Any, Any]] = {}

    def stand_in(self, solutions: Sequence[str]) -> "Namespaces":
        """Put these in the place of the student's answers, and put back any others."""
        while self._replaced:
            name, (own, stand_in) = self._replaced.popitem()
            if self._student.get(name) is stand_in:
                _bind(self._student, name, own)
        for solution in solutions:
            exec(solution, self._tests)
            for name in names.defined(solution) & self._tests.keys():
                own = self._student.get(name, _UNBOUND)
                self._student[name] = self._tests[name]
                self._replaced[name] = self._replaced.get(name, (own,))[0], self._tests[name]
        return self

    def take(self, imports: Sequence[str], asked: Sequence[str]) -> "Namespaces":
        """Give the tests the reference solutions' `imports`, and the student's `asked` names."""
        exec("\n".join(imports), self._tests)
        for name in asked:
            _bind(self._tests, name, self._student.get(name, _UNBOUND))
        return self

    def run(self, title: str, code: str, *, overwrite: bool) -> Any:
        """Run a given cell, and return what it would display.

        The student sees its names, as in their own notebook. Unless it may `overwrite`, a name
        that they bound themselves stays theirs.
        """
        linecache.cache[title] = len(code), None, code.splitlines(keepends=True), title
        value = None
        for statement in ast.parse(code).body:
            before, value = set(self._tests), None
            if isinstance(statement, ast.Expr):
                value = eval(compile(ast.Expression(statement.value), title, "eval"), self._tests)
            else:
                exec(compile(ast.Module([statement], []), title, "exec"), self._tests)
            changed = names.bound(ast.unparse(statement)) | (self._tests.keys() - before)
            for name in changed & self._tests.keys():
                own = self._student.get(name, _UNBOUND)
                if overwrite or own is _UNBOUND or own is self._lent.get(name):
                    self._student[name] = self._lent[name] = self._tests[name]
        return value


# Not among the student's globals, which %reset empties.
_OPEN: dict[int, Namespaces] = {}


def here() -> Namespaces:
    """Those of the notebook that calls this."""
    student = sys._getframe(1).f_globals
    return _OPEN.setdefault(id(student), Namespaces(student))
