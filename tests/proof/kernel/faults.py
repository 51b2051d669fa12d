"""Small faults in a module, made from its syntax tree."""

import ast
import importlib
import inspect
from collections import Counter
from pathlib import Path
from types import CodeType
from typing import NamedTuple

ROOT = Path(__file__).parents[3]
CHECKS = {"insist", "require", "require_defined", "_require_difference", "need", "rule_out"}
CHECKS |= {"conclude", "verify"}
OPPOSITES = {"True": "False", "False": "True", "ZERO": "ONE", "ONE": "ZERO"}
SWAPS = {
    "POSITIVE": ["NON_NEGATIVE"],
    "NEGATIVE": ["POSITIVE"],
    "NON_NEGATIVE": ["POSITIVE", "NON_POSITIVE"],
    "NON_POSITIVE": ["NEGATIVE"],
    "NON_ZERO": ["ANY"],
    "NIL": ["POSITIVE"],
    "ANY": ["NON_ZERO"],
}
for one, other in [("down", "up"), ("next_minus", "next_plus"), ("ROUND_FLOOR", "ROUND_CEILING")]:
    SWAPS |= {one: [other], other: [one]}
# A module need not have imported the constant that is swapped in.
SIGNS = {"POSITIVE": [1], "NEGATIVE": [-1], "NON_NEGATIVE": [0, 1], "NON_POSITIVE": [-1, 0]}
SIGNS |= {"NON_ZERO": [-1, 1], "ANY": [-1, 0, 1]}


class Fault(NamedTuple):
    """`function` and `change` name it, and stay the same when the lines around it move."""

    module: str
    function: str
    change: str
    lines: range
    source: str

    def __repr__(self):
        return f"{self.module} {self.function}: {self.change}"

    def put_in(self, monkeypatch):
        """Change the code of the live function, so that all who imported it see the fault."""
        target = importlib.import_module(self.module)
        code = compile(self.source, target.__file__, "exec")
        for name in self.function.split("."):
            target = vars(target)[name]
            code = next(c for c in code.co_consts if type(c) is CodeType and c.co_name == name)
        target = getattr(target, "fget", None) or getattr(target, "func", target)
        monkeypatch.setattr(inspect.unwrap(target), "__code__", code)


def modules_in(package):
    paths = sorted(ROOT.joinpath(*package.split(".")).glob("*.py"))
    return [f"{package}.{path.stem}".removesuffix(".__init__") for path in paths]


def path_of(module):
    path = ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def faults_in(module, with_numbers=False, with_logic=False):
    source, counts = path_of(module).read_bytes(), Counter()
    starts = [0]
    for line in source.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    for function, node, is_condition in _nodes(ast.parse(source), "", False):
        changes = [*_changes(node, is_condition, with_numbers)]
        for change, text in changes + [*_changes_of_logic(node)] * with_logic:
            counts[function, change] += 1
            if counts[function, change] > 1:
                change += f" #{counts[function, change]}"
            before = source[: starts[node.lineno - 1] + node.col_offset]
            after = source[starts[node.end_lineno - 1] + node.end_col_offset :]
            lines = range(node.lineno, node.end_lineno + 1)
            yield Fault(module, function, change, lines, before.decode() + text + after.decode())


def _nodes(node, function, is_inside):
    """Each node, with its outermost function or method and whether it is used as a condition."""
    if isinstance(node, ast.ClassDef | ast.FunctionDef) and not is_inside:
        function = f"{function}.{node.name}".lstrip(".")
        is_inside = isinstance(node, ast.FunctionDef)
    conditions = [getattr(node, "test", None), *getattr(node, "ifs", ())]
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.JoinedStr):
            yield function if is_inside else "", child, child in conditions
            yield from _nodes(child, function, is_inside)


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _changes(node, is_condition, with_numbers):
    if with_numbers and isinstance(node, ast.Constant) and type(node.value) is int:
        yield from ((f"{node.value} to {k}", f"({k})") for k in (node.value - 1, node.value + 1))
    if with_numbers and isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
        yield f"shorten {ast.unparse(node)}", f"({ast.unparse(node.right)})"
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    if isinstance(node, ast.Raise) or (is_call and _name(node.value.func) in CHECKS):
        yield f"drop {ast.unparse(node)}", "pass"
    if is_condition or isinstance(node, ast.Compare):
        yield f"negate {ast.unparse(node)}", f"(not ({ast.unparse(node)}))"
    if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
        for new in SWAPS.get(old := _name(node), ()):
            renamed = ast.unparse(node).removesuffix(old) + new
            yield f"{old} to {new}", f"frozenset({SIGNS[new]})" if new in SIGNS else renamed


def _changes_of_logic(node):
    """A call that is not made, a condition that is left out, a flipped flag, or a lost sign."""
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    if is_call and _name(node.value.func) not in CHECKS | {"spend"}:
        yield f"drop {ast.unparse(node)}", "pass"
    if isinstance(node, ast.BoolOp):
        for value in node.values:
            rest = ast.BoolOp(node.op, [other for other in node.values if other is not value])
            yield f"leave out {ast.unparse(value)}", f"({ast.unparse(rest)})"
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        added = ast.BinOp(node.left, ast.Add(), node.right)
        yield f"add in {ast.unparse(node)}", f"({ast.unparse(added)})"
    if isinstance(node, ast.Constant | ast.Name) and (old := ast.unparse(node)) in OPPOSITES:
        yield f"{old} to {OPPOSITES[old]}", OPPOSITES[old]
