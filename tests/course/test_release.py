"""Nothing secret reaches students, and the audit would notice if it did."""

import base64
import copy
import html
import shutil
import zipfile

import nbformat
import pytest
from coursework import FIRST, PATHS, as_bytes, blank, paste, picture, source
from nbgrader.utils import is_solution

from tools.course import SOURCE, CourseError, audit
from tools.course.edition import Edition
from tools.course.release import release


def test_the_student_versions_hold_no_answer_test_or_output(tmp_path):
    for name in PATHS:
        path, cells = tmp_path / f"{name}.ipynb", blank(name).cells
        nbformat.write(blank(name), path)
        assert all("YOUR " in cell.source for cell in cells if is_solution(cell))
        assert not any(cell.get("outputs") for cell in cells)
        assert not any(word in path.read_text() for word in ["_hidden", "Rubric", "BEGIN"])
    assert audit.leaks(tmp_path, SOURCE) == []


def test_the_audit_finds_a_solution_in_a_notebook_a_page_and_an_archive(tmp_path):
    shutil.copy(PATHS["a1_privacy"], tmp_path / "copy.ipynb")
    (answer,) = [cell for cell in source("a5_holdout").cells if cell.id == "a5-mechanism-answer"]
    marked_up = html.escape(answer.source).replace("self", '<span class="bp">self</span>')
    (tmp_path / "page.html").write_text(f"<pre>{marked_up}</pre>")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(PATHS["a4_catoni"], "a4.ipynb")
    report = "\n".join(audit.leaks(tmp_path, SOURCE))
    assert all(name in report for name in ["copy.ipynb", "page.html", "all.zip/a4.ipynb"])


@pytest.mark.parametrize("typo", ["BEGIN HIDDEN TEST", "Begin hidden tests"])
def test_a_misspelt_marker_stops_the_release(typo, tmp_path):
    path = tmp_path / "source" / "a1_privacy" / "a1_privacy.ipynb"
    path.parent.mkdir(parents=True)
    path.write_text(PATHS["a1_privacy"].read_text().replace("BEGIN HIDDEN TESTS", typo, 1))
    with pytest.raises(CourseError, match="misspelt or unpaired"):
        release(tmp_path / "source", tmp_path / "release")
    assert not (tmp_path / "release").exists()


@pytest.fixture
def illustrated(tmp_path):
    """A red picture in a model answer, a green one that no text shows, and a blue one in view."""
    notebook = copy.deepcopy(source(FIRST))
    cells = {cell.id: cell for cell in notebook.cells}
    paste(cells["a1-trust"], picture("red"))
    question = cells["a1-text-22"]
    paste(question, picture("blue"), "image.png")
    question.attachments["image"] = {"image/png": encoded("green")}
    path = tmp_path / "source" / FIRST / f"{FIRST}.ipynb"
    path.parent.mkdir(parents=True)
    path.write_bytes(as_bytes(notebook))
    return tmp_path / "source"


def encoded(colour):
    return base64.b64encode(picture(colour)).decode()


def test_only_the_pictures_that_a_question_shows_are_released(illustrated, tmp_path):
    path = tmp_path / "released.ipynb"
    nbformat.write(Edition(illustrated / FIRST / f"{FIRST}.ipynb").released, path)
    present = [colour for colour in ["red", "green", "blue"] if encoded(colour) in path.read_text()]
    assert present == ["blue"] and audit.leaks(path, illustrated) == []


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.ipynb", f'{{"attachments": {{"x": {{"image/png": "{encoded("red")}"}}}}}}'.encode()),
        ("a.html", f'<img src="data:image/png;base64,{encoded("green")}">'.encode()),
        ("a.PNG", picture("red")),
    ],
    ids=["notebook", "page", "file"],
)
def test_the_audit_finds_a_secret_picture(illustrated, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (line,) = audit.leaks(tmp_path / name, illustrated)
    assert "holds a picture from a1_privacy" in line


def test_the_audit_knows_the_earlier_editions(tmp_path):
    (answer,) = [c for c in source("a3_chernoff_bennett", 1).cells if c.id == "a3-combined-answer"]
    (tmp_path / "old.py").write_text(answer.source)
    assert "a3-combined-answer" in "".join(audit.leaks(tmp_path, SOURCE))


def test_a_picture_in_a_mark_scheme_stops_the_release_and_is_a_secret(illustrated, tmp_path):
    path = illustrated / FIRST / f"{FIRST}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].source += "\n=== BEGIN MARK SCHEME ===\n"
    paste(notebook.cells[0], picture("black"))
    notebook.cells[0].source += "\n=== END MARK SCHEME ==="
    nbformat.write(notebook, path)
    with pytest.raises(CourseError, match="attachment in a marking scheme"):
        release(illustrated, tmp_path / "release")
    (tmp_path / "a.png").write_bytes(picture("black"))
    assert audit.leaks(tmp_path / "a.png", illustrated)
