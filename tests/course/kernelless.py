"""Run an assignment's cells as the grader does, but in this process, which is much quicker."""

import ast
import copy
import re
import warnings

from coursework import source
from nbgrader.utils import is_grade

from tools.course.run.script import Script

VISIBLE = re.compile(r"### BEGIN HIDDEN TESTS.*", re.DOTALL)


def failed(notebook, name, *, only=None, part=lambda code: code, after_setup="", edition=0):
    """The message of each failed test, with stand-ins as in the grader. `only` limits the tests."""
    variables, messages, script = {"__name__": "student"}, {}, Script(source(name, edition).cells)

    def run(code):
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(code, variables)
        except Exception as error:
            messages[cell.id] = str(error)
            return type(error).__name__
        messages.pop(cell.id, None)
        return ""

    for cell in copy.deepcopy(notebook.cells):
        if cell.cell_type != "code" or cell.id.endswith("-experiment"):
            continue
        if cell.id.endswith("-setup"):
            cell.source += after_setup
        elif is_grade(cell) and (only is None or cell.id in only):
            cell.source = part(cell.source)
        elif is_grade(cell):
            # A later test may use what this one defines.
            tree = ast.parse(visible(cell.source))
            functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
            cell.source = "\n".join(map(ast.unparse, functions))
        script.run(cell, run)
    return messages


def visible(code):
    return VISIBLE.sub("", code)


def secret(code):
    """The hidden test, with what the visible one defines and without what it checks."""
    statements = ast.parse(visible(code)).body
    kept = [ast.unparse(s) for s in statements if not isinstance(s, ast.Expr | ast.Assert)]
    return "\n".join([*kept, VISIBLE.search(code)[0]])
