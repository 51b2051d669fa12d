"""An instructor can start an assignment, and cannot release a faulty one."""

import re
import shlex
import shutil

import pytest
from coursework import COURSE, FIRST, PATHS, as_bytes, filled_in, saved, table
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools import CHAPTERS
from tools.course import SOURCE, CourseError
from tools.course.__main__ import main
from tools.course.cells import is_answer, is_test, name_of
from tools.course.edition import Edition
from tools.course.new import new
from tools.course.release import release
from tools.course.run import sandbox
from tools.course.validate import validate

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(autouse=True)
def cold(monkeypatch):
    monkeypatch.setattr(sandbox, "_WARM_UP", "")


@pytest.fixture
def ours(tmp_path):
    return shutil.copytree(SOURCE, tmp_path / "source", ignore=lambda _, names: ["quiz", "short"])


@pytest.mark.slow
def test_the_walk_through_gives_an_assignment_that_tells_right_from_wrong(tmp_path):
    page = (CHAPTERS / "own_questions.md").read_text("utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)\n```", page, re.MULTILINE | re.DOTALL)
    start, check, give_out = (shlex.split(text)[3:] for kind, text in blocks if kind == "sh")
    source = ["--source", str(tmp_path / "source")]

    main([*start, *source])
    quiz = Edition(tmp_path / "source" / "quiz" / "quiz.ipynb")
    typed_over = [cell for cell in quiz.source.cells[3:] if cell.id != "quiz-checker"]
    for cell, (kind, text) in zip(typed_over, [b for b in blocks if b[0] != "sh"], strict=True):
        assert cell.cell_type == {"md": "markdown", "python": "code"}[kind]
        cell.source = text
    saved(quiz.source, "quiz", tmp_path / "source")
    main([*check, *source])
    main([*give_out, *source, "--out", str(tmp_path / "release")])
    assert Edition(tmp_path / "release" / "quiz" / "quiz.ipynb").source == quiz.released

    right = as_bytes(filled_in(quiz)).decode()
    wrong = right.replace("int(np.ceil(", "185 + 0 * int(np.ceil(").replace("(2 * n))", "n)")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "Right.ipynb").write_text(right, "utf-8")
    (tmp_path / "in" / "Wrong.ipynb").write_text(wrong, "utf-8")
    main(
        [
            "grade",
            str(tmp_path / "in"),
            "--seed=1",
            f"--out={tmp_path}/out",
            "--no-sandbox",
            *source,
        ]
    )
    right, wrong = table(tmp_path / "out" / "grades.csv")
    assert (right["score"], right["out_of"], wrong["score"]) == ("20", "20", "0")
    assert "gave 185" in wrong["reasons"] and "A smaller width is enough" in wrong["reasons"]


def test_chosen_questions_are_renumbered_and_share_no_id_with_their_originals(ours):
    said = new("short", ["a1_privacy:3", "written", "a1_privacy:5", "written"], ours)
    cells = Edition(ours / "short" / "short.ipynb").source.cells
    headings = re.findall(r"^## (\d)\. (\w+ \w+)", "\n".join(c.source for c in cells), re.MULTILINE)
    assert headings[:3] == [("1", "A private"), ("2", "A sample"), ("3", "Written answers")]
    ids = set(map(name_of, cells))
    assert len(ids) == len(cells) and not ids & set(map(name_of, COURSE[FIRST][0].source.cells))
    # The experiment needs the answers to question 2.
    assert not any("experiment" in name for name in ids)
    assert "for 52 points" in said[0] and said[1].startswith("Question 3 refers to another")


@pytest.mark.slow
@pytest.mark.parametrize("name", PATHS)
def test_every_question_of_ours_is_valid_with_just_those_that_it_asks_for(name, ours):
    text = "\n".join(cell.source for cell in COURSE[name][0].source.cells)
    for number in re.findall(r"^## (\d)\.", text, re.MULTILINE):
        labels = {f"{name}:{number}"}
        while not (ours / f"only_{number}").exists():
            try:
                new(f"only_{number}", sorted(labels), ours)
            except CourseError as refusal:
                labels |= set(re.search("builds on (.*);", str(refusal))[1].split())
        assert validate(ours, [f"only_{number}"])


@pytest.mark.parametrize(
    "name, labels, message",
    [
        ("../x", [], "name must be 2 to 30 letters.*got '../x'"),
        ("A1_privacy", [], "already has 'A1_privacy'"),
        ("quiz", ["a9:1"], "question must be code, proof, written or NAME:NUMBER.*got 'a9:1'"),
        ("quiz", ["a1_privacy:9"], "has the questions 1, 2, 3, 4, 5, got 'a1_privacy:9'"),
        ("quiz", ["a1_privacy:1"] * 2, "only once"),
        ("quiz", ["a2_lemma_2:3"], "builds on a2_lemma_2:1"),
    ],
)
def test_a_bad_start_writes_nothing(ours, name, labels, message):
    before = sorted(ours.rglob("*"))
    with pytest.raises(CourseError, match=message):
        new(name, labels, ours)
    assert sorted(ours.rglob("*")) == before


def replacing(kind, old, new):
    def change(cells):
        cell = [cell for cell in cells if kind(cell) and cell.cell_type == "code"][-1]
        assert old in cell.source
        cell.source = cell.source.replace(old, new)

    return change


def with_an_unasked_helper(cells):
    replacing(is_answer, "    ### END", "helper = len\n    ### END")(cells)
    replacing(is_test, "/ size", "/ helper(labels)")(cells)


@pytest.mark.parametrize(
    "change, fault",
    [
        pytest.param(
            replacing(is_answer, "!=", "=="),
            "reference solution fails in cell quiz-code",
            marks=pytest.mark.slow,
        ),
        (
            replacing(is_answer, "labels):", "labels):\n    return (predictions != labels).mean()"),
            "a blank notebook earns the points of quiz-code",
        ),
        pytest.param(
            lambda cells: cells.append(new_code_cell("1 / 0", id="x")),
            "fails in cell x: ZeroDiv",
            marks=pytest.mark.slow,
        ),
        (
            replacing(is_test, "slips =", "# return np.mean(predictions != labels)\nslips ="),
            "the student version holds part of quiz, cell quiz-code-answer",
        ),
        (lambda cells: cells.append(new_markdown_cell("**Rubric.** 5: all.")), "see a rubric"),
        (replacing(is_test, "\nexpect(", "\n_hidden.expect("), "uses _hidden outside its hidden"),
        (replacing(is_test, "@_hidden.test\n", ""), "_error_rate in cell quiz-code never runs"),
        (lambda cells: cells[-1].metadata.pop("nbgrader"), "question 2 says 10 points, but"),
        (lambda cells: cells[4].metadata.pop("nbgrader"), "cell 5 has BEGIN SOLUTION, so make"),
        (with_an_unasked_helper, "needs helper, which students are not asked to define"),
        (replacing(is_answer, "labels):", "labels)"), "quiz-code-answer is not valid Python"),
        (lambda cells: cells[-1].metadata.nbgrader.update(grade_id="quiz-code"), "2 cells have"),
        (lambda cells: cells[-1].metadata.nbgrader.update(task=True), "is a task"),
        (lambda cells: cells[-1].metadata.nbgrader.pop("locked"), "'locked' is a required"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_assignment_is_not_released(quiz, tmp_path, change, fault):
    change(quiz.source.cells)
    saved(quiz.source, "quiz", tmp_path / "source")
    with pytest.raises(CourseError, match=fault):
        release(tmp_path / "source", tmp_path / "release")
    assert not (tmp_path / "release").exists()
