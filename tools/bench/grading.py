"""How long a class takes to grade, against the last release that had no sandbox.

`make bench` leaves it out, because it needs git's history and takes minutes.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat

from tools import ROOT
from tools.bench.measure import Result, time_ratio
from tools.course import source_notebooks
from tools.course.cells import is_answer

BASELINE = "9bd470a"


def hand_in(source: Path, download: Path) -> None:
    """For each assignment, one notebook that is right and one whose first answer is missing."""
    download.mkdir()
    for name, path in source_notebooks(source).items():
        notebook = nbformat.read(path, as_version=4)
        nbformat.write(notebook, download / f"Right_{name}.ipynb")
        next(filter(is_answer, notebook.cells)).source = ""
        nbformat.write(notebook, download / f"Partly_{name}.ipynb")


def grade(tree: Path, download: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        command = ["-m", "tools.course", "grade", str(download), "--seed", "1", "--out", out]
        subprocess.run([sys.executable, *command], cwd=tree, check=True, stdout=subprocess.DEVNULL)


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        old, download = Path(scratch), Path(scratch, "download")
        subprocess.run(["git", "archive", "-o", old / "old.tar", BASELINE], cwd=ROOT, check=True)
        subprocess.run(["tar", "-xf", "old.tar"], cwd=old, check=True)
        hand_in(old / "assignments" / "source", download)
        ratio = time_ratio(lambda: grade(ROOT, download), lambda: grade(old, download), repeats=2)
    yield Result("Grading 12 notebooks in the sandbox", ratio, "times", "at most", 1.2)
