"""Made-up results, and what an instructor does with the folder that they are saved in."""

import csv

from bs4 import BeautifulSoup
from coursework import FIRST, table

from tools.course.__main__ import main
from tools.course.output.draft import drafting
from tools.course.output.report import add_results
from tools.course.results import Question, Result


def result(student="Ada", answer="Because.", images=(), **more):
    written = Question("w", 10, None, True, answer=answer, rubric="SECRET", images=list(images))
    questions = [Question("c", 90, 80, False), written]
    file, assignment = more.pop("file", f"{student}.ipynb"), more.pop("assignment", FIRST)
    more.setdefault("digest", f"{answer}{images}")
    return Result(student, file, assignment, questions, **more)


def save(out, results, policy=""):
    with drafting(out) as draft:
        return "\n".join(add_results(draft, results, policy))


def mark(out, *typed, delimiter=",", encoding="utf-8"):
    """Type these into the first rows of written.csv, and run the command."""
    rows = table(out / "written.csv")
    for row, cells in zip(rows, typed, strict=False):
        row |= cells
    with (out / "written.csv").open("w", newline="", encoding=encoding) as stream:
        writer = csv.DictWriter(stream, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    main(["marks", "--out", str(out)])


def pages(out):
    found = sorted((out / "feedback").iterdir())
    return {
        path.name.replace(f"_{FIRST}", ""): BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in found
    }
