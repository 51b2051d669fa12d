"""The assignments as students get them and hand them in, and the downloads that they arrive in."""

import base64
import copy
import csv
import io
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import nbformat
from nbgrader.utils import is_grade, is_solution
from PIL import Image

from tools.course import SOURCE, editions, source_notebooks
from tools.course.release import generate

PATHS = source_notebooks(SOURCE)
FIRST = "a1_privacy"


@cache
def source(name, edition=0):
    return nbformat.read(editions(SOURCE)[name][edition], as_version=4)


@cache
def blank(name, edition=0):
    with tempfile.TemporaryDirectory() as scratch:
        released = generate(editions(SOURCE)[name][edition], Path(scratch), gradebook=False)
        return nbformat.read(released, as_version=4)


def points(name):
    return {cell.id: cell.metadata.nbgrader.points for cell in source(name).cells if is_grade(cell)}


def cost(name, *mistakes):
    return {f"{name[:2]}-{question}" for mistake in mistakes for question in mistake.costs.split()}


def answer_to(notebook, question):
    position = [cell.id[3:] for cell in notebook.cells].index(question)
    return next(cell for cell in notebook.cells[position::-1] if is_solution(cell))


def with_mistakes(name, *mistakes):
    notebook = copy.deepcopy(source(name))
    for mistake in mistakes:
        cell = answer_to(notebook, mistake.costs.split()[0])
        assert mistake.old in cell.source, mistake
        cell.source = cell.source.replace(mistake.old, mistake.new)
    return notebook


def answered(name, *mistakes, edition=0, **rewritten):
    """The student version with the answers typed in, and some cells rewritten."""
    solved = source(name, edition) if edition else with_mistakes(name, *mistakes)
    notebook, answers = copy.deepcopy(blank(name, edition)), {c.id: c.source for c in solved.cells}
    for cell in notebook.cells:
        if is_solution(cell):
            lines = answers[cell.id].split("**Rubric.**")[0].strip().splitlines()
            cell.source = "\n".join(line for line in lines if not line.endswith(" SOLUTION"))
        cell.source = rewritten.get(cell.id[3:].replace("-", "_"), cell.source)
    return notebook


def without_ids(notebook):
    """As some editors save it."""
    bare = copy.deepcopy(notebook)
    bare.nbformat_minor, bare.metadata = 2, {}
    for cell in bare.cells:
        cell.metadata = {}
        del cell["id"]
    return bare


def picture(colour="red"):
    stream = io.BytesIO()
    Image.new("RGB", (60, 20), colour).save(stream, "png")
    return stream.getvalue()


def paste(cell, image, name="image.png"):
    cell.source += f"![{name}](attachment:{name})"
    cell.setdefault("attachments", nbformat.from_dict({}))
    cell.attachments[name] = {"image/png": base64.b64encode(image).decode()}


def as_bytes(content):
    if isinstance(content, nbformat.NotebookNode):
        content = nbformat.v4.writes(content)
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return stream.getvalue()


def table(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))
