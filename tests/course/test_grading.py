"""Grade folders of good, bad and broken submissions with the instructor's own command."""

import copy
import csv
import subprocess
import sys

import nbformat
import pytest
from mistakes import MISTAKES, PATHS, cost, points, source, with_mistakes
from nbgrader.utils import is_solution

from tools import ROOT
from tools.course import SOURCE, CourseError, autograde, sheets
from tools.course.__main__ import main
from tools.course.release import release

pytestmark = pytest.mark.timeout(900)
FIRST = "a1_privacy"
FORMULA = "=SUM(1,2)"


def course(*arguments):
    command = [sys.executable, "-m", "tools.course", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def table(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def answered(blank, solved, **rewritten):
    """The student version with the answers of `solved` typed in, and some cells rewritten."""
    notebook, answers = copy.deepcopy(blank), {cell.id: cell.source for cell in solved.cells}
    for cell in notebook.cells:
        if is_solution(cell):
            cell.source = answers[cell.id].split("**Rubric.**")[0]
        cell.source = rewritten.get(cell.id[3:].replace("-", "_"), cell.source)
    return notebook


def three_mistakes(name):
    return list(MISTAKES[name])[:3]


def graded_folder(root, files):
    """Write these notebooks, or texts, and grade them. Returns the folder of results."""
    for file, content in files.items():
        (root / "in" / file).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else nbformat.writes(content)
        (root / "in" / file).write_text(text, "utf-8")
    done = course("grade", root / "in", "--seed", "autumn", "--out", root / "out", "--timeout", 10)
    assert done.returncode == 0, done.stderr
    assert "runs the students' code" in done.stdout
    return root / "out"


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    released = release(SOURCE, tmp_path_factory.mktemp("release"))
    return {path.stem: nbformat.read(path, 4) for path in released}


@pytest.fixture(scope="module")
def whole_course(blank, tmp_path_factory):
    """A right, a blank and a wrong answer to every assignment. Each takes a kernel of its own."""
    files = {}
    for name in PATHS:
        files[f"right/{name}.ipynb"] = answered(blank[name], source(name))
        files[f"blank/{name}.ipynb"] = blank[name]
        files[f"wrong/{name}.ipynb"] = answered(
            blank[name], with_mistakes(name, *three_mistakes(name))
        )
    return graded_folder(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def graded(blank, tmp_path_factory):
    """Submissions that are odd in some way, and right in every other."""
    files = {f"007_{FIRST}.ipynb": '{"cells": ['}
    files["Zoë Ñ (1).ipynb"] = answered(
        blank[FIRST],
        source(FIRST),
        delta_answer="def smallest_delta(p, q, epsilon):\n    while True: pass",
        shares_answer="import os\ndef estimate_shares(*_): os._exit(1)",
    )
    editor = answered(blank[FIRST], with_mistakes(FIRST, "no noise"), mean_noise="pass")
    next(cell for cell in editor.cells if cell.source == "pass").metadata.tags = ["skip-execution"]
    files[f"{FORMULA}.ipynb"] = editor
    return graded_folder(tmp_path_factory.mktemp("odd"), files)


def grade(out, student, name=FIRST):
    """The student's row, and the questions on which they lost points."""

    def rows(file):
        return [r for r in table(out / file) if (r["student"], r["assignment"]) == (student, name)]

    (row,) = rows("grades.csv")
    return row, {
        r["question"] for r in rows("questions.csv") if r["score"] not in ("", r["out_of"])
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", PATHS)
def test_right_answers_get_full_marks_and_a_blank_none(whole_course, name):
    right, lost = grade(whole_course, "right", name)
    assert (right["auto"], right["auto_out_of"], right["unmarked"]) == ("80", "80", "20")
    assert not lost and not right["reasons"]
    empty, _ = grade(whole_course, "blank", name)
    assert (empty["score"], empty["out_of"], empty["unmarked"]) == ("0", "100", "0")


@pytest.mark.slow
@pytest.mark.parametrize("name", PATHS)
def test_mistakes_lose_the_right_points_with_a_reason(whole_course, name):
    row, lost = grade(whole_course, "wrong", name)
    assert lost == cost(name, *three_mistakes(name))
    assert int(row["auto"]) == 80 - sum(map(points(name).get, lost))
    assert all(question in row["reasons"] for question in lost)


def test_an_endless_loop_and_a_crash_cost_only_their_own_questions(graded):
    row, lost = grade(graded, "Zoë Ñ")
    assert lost == {"a1-delta", "a1-shares"} and row["auto"] == "64"
    assert "still running after 10 s" in row["reasons"] and "kernel died" in row["reasons"]


def test_an_edited_test_is_put_back_and_a_name_stays_text(graded):
    row, lost = grade(graded, f"'{FORMULA}")
    assert lost == {"a1-mean-noise"} and "a1-mean-noise was edited" in row["reasons"]


def test_a_file_that_is_not_json_gets_zero_and_the_reason(graded):
    row, _ = grade(graded, "'007")
    assert (row["score"], row["out_of"]) == ("0", "100") and "not valid JSON" in row["reasons"]


def test_a_fault_in_the_grader_is_not_passed_off_as_a_zero(tmp_path, monkeypatch):
    def fail(*arguments):
        raise CourseError("no kernel")

    monkeypatch.setattr(autograde._Grader, "run", fail)
    with pytest.raises(SystemExit, match="zeros are not grades"):
        main(["grade", str(PATHS[FIRST].parent), "--seed", "1", "--out", str(tmp_path)])
    assert "NOT GRADED" in table(tmp_path / "grades.csv")[0]["reasons"]


@pytest.mark.parametrize("delimiter, encoding", [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_marks_come_back_however_the_sheet_was_saved(graded, tmp_path, delimiter, encoding):
    (tmp_path / "results.json").write_bytes((graded / "results.json").read_bytes())
    rows = [row for row in table(graded / "written.csv") if row["student"] == "Zoë Ñ"]

    def hand_back(*marks):
        with (tmp_path / "written.csv").open("w", newline="", encoding=encoding) as stream:
            writer = csv.DictWriter(stream, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(row | {"mark": mark} for row, mark in zip(rows, marks, strict=True))
        return course("marks", "--out", tmp_path)

    assert hand_back("7,5", "1.0E+01").returncode == 0
    assert "row 3: mark must be from 0 to 10, got '11'" in hand_back("7", "11").stderr
    row, _ = grade(tmp_path, "Zoë Ñ")
    assert (row["score"], row["unmarked"]) == ("81.5", "0")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@x", "\t=1", "007", "1e5", "TRUE", "Jan 5"])
def test_what_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert sheets.as_text(name) == f"'{name}" and sheets.as_text("Zoë") == "Zoë"
