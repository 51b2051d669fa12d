"""Grade downloads of good, bad and broken submissions with the instructor's own command."""

import os
import shutil
import subprocess
import sys

import pytest
from coursework import (
    EARLIER,
    FIRST,
    PATHS,
    answered,
    blank,
    cost,
    paste,
    picture,
    points,
    table,
    unstamped,
    without_ids,
    zipped,
)
from mistakes import MISTAKES

from tools import ROOT
from tools.course import SOURCE, audit

pytestmark = pytest.mark.timeout(900)
FORMULA = "=SUM(1,2)"
STRAY_LINES = [
    "from numpy import *\nimport google.colab",
    "from google.colab import drive\ndrive.mount('/content/drive')\n%cd /content/drive/MyDrive",
    "%%capture\n!pip install dpgen.whl\nimport os; os.chdir('/content')",
    "%pip uninstall -y sympy\n%conda install numpy\n%load_ext google.colab.data_table",
    "name = input()\nexit()",
    "%tensorflow_version 2.x\npip install dpgen.whl",
    "import subprocess, sys\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', 'x'])",
]
# Right, given a right privacy_loss.
DEPENDENT = """def respond(values, k, epsilon, rng):
    assert privacy_loss(np.array([[0.6, 0.4], [0.9, 0.1]]), [(1, 0)]) > 1
    kept = rng.random(len(values)) < np.expm1(epsilon) / (np.expm1(epsilon) + k)
    return np.where(kept, values, rng.integers(k, size=len(values)))"""


def graded_download(root, files):
    """Zip these notebooks, or texts, and grade them. Returns the folder of results."""
    (root / "in.zip").write_bytes(zipped(files))
    options = ["--seed", "autumn", "--out", root / "out", "--timeout", "10"]
    options += [] if shutil.which("bwrap") else ["--no-sandbox"]
    command = [sys.executable, "-m", "tools.course", "grade", root / "in.zip", *options]
    # As if the environment had not been activated.
    environment = os.environ | {"PATH": os.defpath}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return root / "out"


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    """A right, a blank and a wrong answer to every assignment. Each takes a kernel of its own."""
    files = {}
    for name in PATHS:
        files[f"right/{name}.ipynb"] = without_ids(unstamped(answered(name)))
        files[f"blank/{name}.ipynb"] = blank(name)
        files[f"wrong/{name}.ipynb"] = answered(name, *MISTAKES[name][:3])
    for name, edition in EARLIER:
        files[f"earlier{edition}/{name}.ipynb"] = unstamped(answered(name, edition=edition))
    # A question that only this edition has, and one that is now worth less.
    files[f"partly/{FIRST}.ipynb"] = answered(FIRST, edition=1, delta_answer="", coin_answer="")
    return graded_download(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Submissions that are odd in some way, and right in every other."""
    crash = "import os\ndef unbiased_share(*_): os._exit(1)"
    loop = "def delta_of_three(t, epsilon):\n    while True: pass"
    zoe = answered(FIRST, thrice_answer=loop, unbiased_answer=crash, pointwise="")
    paste(zoe.cells[-1], picture())
    slips = MISTAKES[FIRST][:2]
    editor = answered(FIRST, *slips, mean_noise="pass", respond_answer=DEPENDENT)
    next(cell for cell in editor.cells if cell.source == "pass").metadata.tags = ["skip-execution"]
    colab = answered(FIRST)
    answers = [cell for cell in colab.cells if cell.id.endswith("-answer")]
    for cell, line in zip(answers[: len(STRAY_LINES)], STRAY_LINES, strict=True):
        cell.source = f"{line}\n{cell.source}"
    # The reference solution calls Python's max and min, which the star import hides.
    answers[0].source = answers[0].source.replace("max(", "__builtins__.max(")
    answers[0].source = answers[0].source.replace("min(", "__builtins__.min(")
    files = {
        "Colab.ipynb": colab,
        f"007_{FIRST}.ipynb": '{"cells": [',
        "Zoë Ñ (1).zip": zipped({"work/Untitled.ipynb": without_ids(zoe), "work/data.csv": ""}),
        f"{FORMULA}.ipynb": editor,
    }
    return graded_download(tmp_path_factory.mktemp("odd"), files)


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
    assert lost == cost(name, *MISTAKES[name][:3])
    assert int(row["auto"]) == 80 - sum(map(points(name).get, lost))
    assert all(question in row["reasons"] for question in lost)


@pytest.mark.slow
@pytest.mark.parametrize("name, edition", EARLIER)
def test_an_earlier_edition_is_graded_as_it_was_set(whole_course, name, edition):
    row, lost = grade(whole_course, f"earlier{edition}", name)
    assert row["auto"] == "80" and not lost and "earlier edition" in row["reasons"]


@pytest.mark.slow
def test_an_earlier_edition_keeps_its_own_points(whole_course):
    row, lost = grade(whole_course, "partly")
    assert lost == {"a1-delta", "a1-coin"} and row["auto"] == str(80 - 8 - 10)


@pytest.mark.slow
def test_the_page_of_a_student_who_answered_nothing_gives_nothing_away(whole_course):
    for name in PATHS:
        assert audit.leaks(whole_course / "feedback" / f"blank_{name}.html", SOURCE) == []
        assert audit.leaks(whole_course / "notebooks" / name / "blank", SOURCE)


def test_an_endless_loop_and_a_crash_cost_only_their_own_questions(graded):
    row, lost = grade(graded, "Zoë Ñ")
    assert lost == {"a1-thrice", "a1-unbiased"} and row["auto"] == "62"
    assert "still running after 10 s" in row["reasons"] and "kernel died" in row["reasons"]


def test_an_edited_test_is_put_back_a_slip_costs_once_and_a_name_stays_text(graded):
    row, lost = grade(graded, f"'{FORMULA}")
    assert lost == {"a1-mean-noise", "a1-loss"} and "a1-mean-noise differs" in row["reasons"]


def test_a_file_that_is_not_json_gets_zero_and_the_reason(graded):
    row, _ = grade(graded, "'007")
    assert (row["score"], row["out_of"]) == ("0", "100") and "not valid JSON" in row["reasons"]


def test_a_pasted_picture_reaches_the_marker(graded):
    (row,) = [row for row in table(graded / "written.csv") if row["images"]]
    assert (row["student"], row["question"]) == ("Zoë Ñ", "a1-pointwise")
    assert (graded / row["images"]).read_bytes() == picture() and row["images"] in row["answer"]


def test_feedback_has_the_work_and_the_hints_but_no_test_solution_or_rubric(graded):
    page = (graded / "feedback" / f"{FORMULA}_{FIRST}.html").read_text("utf-8")
    assert "max(worst, np.log(p / q))" in page and "in one direction only" in page
    assert "66 of 100 points" in page and "1. Measure privacy" in page
    # The first is from the solution that stood in for the student's.
    assert not any(text in page for text in ["abs(np.log(p / q))", "_hidden", "Rubric", "BEGIN"])


def test_a_star_import_and_lines_for_colab_cost_nothing(graded):
    row, lost = grade(graded, "Colab")
    assert not lost and row["auto"] == "80" and "ModuleNotFoundError" in row["reasons"]
