"""The assignments as students get them and hand them in, and the downloads that they arrive in."""

import base64
import copy
import csv
import io
import zipfile

import nbformat
from mistakes import MISTAKES
from nbgrader.utils import is_grade, is_solution
from PIL import Image

from tools.course import SOURCE
from tools.course.edition import STAMP, Edition, every_edition
from tools.course.intake.submissions import parse

# Only those whose mistakes are listed, so that an instructor can add assignments of their own.
COURSE = {name: found for name, found in every_edition(SOURCE).items() if name in MISTAKES}
PATHS = {name: present.path for name, (present, *_) in COURSE.items()}
FIRST = "a1_privacy"
# Each earlier edition, by its assignment and its place among that assignment's editions.
EARLIER = [(name, place) for name, found in COURSE.items() for place in range(1, len(found))]


def source(name, edition=0):
    return COURSE[name][edition].source


def blank(name, edition=0):
    return COURSE[name][edition].released


def saved(notebook, name, folder):
    """Write `notebook` as the source of the assignment `name`."""
    (folder / name).mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / name / f"{name}.ipynb")
    return Edition(folder / name / f"{name}.ipynb")


def filled_in(edition, solved=None):
    """The student version, with the answers of `solved`, or the reference's, typed in."""
    notebook = copy.deepcopy(edition.released)
    answers = {cell.id: cell.source for cell in (solved or edition.source).cells}
    for cell in filter(is_solution, notebook.cells):
        lines = answers[cell.id].split("**Rubric.**")[0].strip().splitlines()
        cell.source = "\n".join(line for line in lines if not line.endswith(" SOLUTION"))
    return notebook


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
    notebook = filled_in(
        COURSE[name][edition], with_mistakes(name, *mistakes) if mistakes else None
    )
    for cell in notebook.cells:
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


def unstamped(notebook):
    """As the first two releases gave it out."""
    old = copy.deepcopy(notebook)
    old.cells[0].source = STAMP.sub("", old.cells[0].source).strip()
    return old


def cells_of(notebook, beside=None):
    return parse(as_bytes(notebook), beside or {})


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


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def table(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))
