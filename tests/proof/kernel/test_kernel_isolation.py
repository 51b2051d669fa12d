"""The kernel uses nothing else of dpgen, and asks sympy nothing but the shape of a formula."""

import ast
import sys
from contextlib import contextmanager

import pytest
import sympy as sp
from book_results import PAGES, results_of
from faults import modules_in, path_of
from sympy.core.assumptions import _assume_defined

from dpgen.proof import Proof, kernel

KERNEL = "dpgen.proof.kernel"
ALGEBRA = {"simplify", "factor", "factor_list", "sqf_list", "solve", "solveset", "diff", "series"}
ALGEBRA |= {"limit", "evalf", "_evalf", "N", "nsimplify", "expand", "subs", "doit", "equals"}
ALGEBRA |= {"ask", "_ask", "refine", "sympify", "lambdify", "assumptions0"}
# Decimal has an is_finite of its own.
QUERIES = {f"is_{fact}" for fact in _assume_defined} - {"is_finite"}


def nodes_of(module):
    return list(ast.walk(ast.parse(path_of(module).read_bytes())))


@pytest.mark.parametrize("module", modules_in(KERNEL))
def test_it_imports_only_itself_sympy_and_the_standard_library(module):
    nodes = nodes_of(module)
    names = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
    package = {0: "", 1: f"{KERNEL}."}
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [package.get(node.level, "..") + (node.module or "") for node in imports]
    allowed = sys.stdlib_module_names - {"importlib"}
    outside = [name for name in names if name.partition(".")[0] not in allowed]
    assert [name for name in outside if name != "sympy" and not name.startswith(KERNEL)] == []


@pytest.mark.parametrize("module", modules_in(KERNEL))
def test_it_names_none_of_sympys_algebra(module):
    nodes = nodes_of(module)
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert attributes & (ALGEBRA | QUERIES) == set()
    assert names & {"eval", "exec", "getattr", "__import__"} == set()


class Asked(BaseException):
    pass


@contextmanager
def sympy_cannot_be_asked():
    """A hook sees every call, under whatever name a function was imported."""
    # A symbol's hash holds its assumptions, and == passes its other side through sympify.
    forbidden = ALGEBRA - {"assumptions0", "sympify"} | {"getit"}

    def hook(frame, event, argument):
        is_sympy = event == "call" and frame.f_globals.get("__name__", "").startswith("sympy")
        if is_sympy and frame.f_code.co_name in forbidden:
            raise Asked(frame.f_code.co_name)

    sys.setprofile(hook)
    try:
        yield
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize("question", [sp.simplify, sp.diff, sp.N, lambda e: e.is_positive])
def test_the_hook_notices_a_question(question):
    e = sp.Symbol("x") + 1
    with pytest.raises(Asked), sympy_cannot_be_asked():
        question(e)


@pytest.mark.parametrize("page", PAGES)
def test_the_books_facts_are_checked_without_asking_sympy(page):
    waiting, facts = [], {}
    for result in results_of(page).values():
        waiting += [x.fact for x in result.lines] if type(result) is Proof else [result._fact]
    while waiting:
        if (fact := waiting.pop()) and fact not in facts:
            facts[fact] = None
            waiting += [earlier for earlier, _ in fact.argument.premises]
    with sympy_cannot_be_asked():
        again = [kernel.check(fact.argument, fact.witnesses) for fact in facts]
    assert again and [each.goals for each in again] == [each.goals for each in facts]
