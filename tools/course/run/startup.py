"""Runs in each student's kernel before their first cell, so that a stray line costs nothing."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython import get_ipython

_MEMORY = 4 * 2**30


@contextmanager
def carry_on() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit):
        get_ipython().showtraceback()


class _StatementByStatement(ast.NodeTransformer):
    """Lets a cell go on after a statement fails, as one that sets up Colab does here."""

    def visit_Module(self, node: ast.Module) -> ast.Module:
        for position, statement in enumerate(node.body[:-1]):
            if getattr(statement, "module", None) != "__future__":
                guard: Any = ast.parse(
                    f"with __import__('sys').modules[{__name__!r}].carry_on(): 0"
                )
                guard.body[0].body = [statement]
                node.body[position] = guard.body[0]
        return node


def _without_bare_installs(lines: list[str]) -> list[str]:
    """Without its %, such a line would make the whole cell a syntax error."""
    return [re.sub(r"^(?=(pip3?|conda) install )", "# ", line) for line in lines]


def prepare() -> None:
    shell = get_ipython()
    shell.input_transformers_cleanup.append(_without_bare_installs)
    shell.ast_transformers.append(_StatementByStatement())
    # IPython's own exit() would stop the kernel during the next, innocent cell.
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    # These find their programs by a full path, and so pass by the ones that do nothing.
    for installer in "conda", "mamba", "micromamba":
        shell.register_magic_function(lambda line: None, "line", installer)
    if sys.platform == "linux":
        import resource

        # A list that grows for ever becomes a MemoryError.
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
