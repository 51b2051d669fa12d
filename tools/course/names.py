"""Which global names a piece of Python binds and reads. It is imported in the kernels too."""

import ast
import dis
from collections.abc import Iterator
from types import CodeType


def _touched(code: CodeType, verb: str, outermost: bool = True) -> Iterator[str]:
    # Inside a class, a NAME instruction concerns the class's own attributes.
    kinds = [f"{verb}_GLOBAL", f"{verb}_NAME"] if outermost else [f"{verb}_GLOBAL"]
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in kinds)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _touched(constant, verb, outermost=False)


def bound(python: str) -> set[str]:
    return set(_touched(compile(python, "<cell>", "exec"), "STORE"))


def read(python: str) -> set[str]:
    return set(_touched(compile(python, "<cell>", "exec"), "LOAD"))


def imports(python: str) -> list[str]:
    """The import statements that are not inside another statement."""
    statements = ast.parse(python).body
    return [ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]


def defined(python: str) -> set[str]:
    """The names that it binds, other than by importing them."""
    return bound(python) - bound("\n".join(imports(python)))
