"""Nothing secret reaches students, and the audit would notice if it did."""

import html
import shutil
import zipfile

import nbformat
import pytest
from mistakes import PATHS, source
from nbgrader.utils import is_solution

from tools.course import SOURCE, CourseError, audit
from tools.course.release import release


def test_the_student_versions_hold_no_answer_test_or_output(tmp_path):
    for path in release(SOURCE, tmp_path):
        cells = nbformat.read(path, as_version=4).cells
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
