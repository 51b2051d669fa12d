"""Marks and comments come back from a spreadsheet, and go out to the students and the platforms."""

import base64
import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from coursework import FIRST, picture, table

from tools.course import CourseError, sheets
from tools.course.__main__ import main
from tools.course.results import NOT_GRADED, Question, Result

RELEASED = Path(__file__).parent / "fixtures" / "sheets-v1"
RED, BLUE = (
    f"data:image/png;base64,{base64.b64encode(picture(c)).decode()}" for c in ["red", "blue"]
)


def result(student="Ada", answer="Because.", images=(), **more):
    written = Question("w", 10, None, True, answer=answer, rubric="SECRET", images=list(images))
    questions = [Question("c", 90, 80, False), written]
    return Result(student, more.pop("file", f"{student}.ipynb"), FIRST, questions, **more)


def mark(out, *typed, delimiter=",", encoding="utf-8"):
    """Type these into the first rows of written.csv, and run the command."""
    rows = table(out / "written.csv") if (out / "written.csv").exists() else []
    for row, cells in zip(rows, typed, strict=False):
        row |= cells
    with (out / "written.csv").open("w", newline="", encoding=encoding) as stream:
        writer = csv.DictWriter(stream, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    main(["marks", "--out", str(out)])


def pages(out):
    found = sorted((out / "feedback").iterdir())
    return {path.name: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in found}


@pytest.mark.parametrize("delimiter, encoding", [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_marks_and_comments_come_back_however_the_sheet_was_saved(tmp_path, delimiter, encoding):
    results, comment = [result("Zoë"), result("Bo")], "- Très “bien”;\nbut why?"
    sheets.save(tmp_path, results)
    typed = {"mark": "7,5", "comment": comment}, {"mark": "1.0E+01"}
    mark(tmp_path, *typed, delimiter=delimiter, encoding=encoding)
    assert [row["score"] for row in table(tmp_path / "grades.csv")] == ["87.5", "90"]
    assert sheets.save(tmp_path, results) is None and sheets.save(tmp_path, results) is None
    assert table(tmp_path / "written.csv")[0]["comment"] == f"'{comment}"
    mark(tmp_path)
    zoe, bo = pages(tmp_path)["Zoë.html"].text, pages(tmp_path)["Bo.html"].text
    assert f"comment: {comment}" in zoe and "87.5 of 100" in zoe and "bien" not in bo


@pytest.mark.parametrize(
    "typed, message",
    [
        ({"mark": "11"}, "row 2: mark must be from 0 to 10, got '11'"),
        ({"key": "k1", "comment": "Good"}, "row 2: key must be as the grader wrote it, got 'k1'"),
    ],
)
def test_a_bad_row_is_named(tmp_path, typed, message):
    sheets.save(tmp_path, [result()])
    with pytest.raises(SystemExit, match=message):
        mark(tmp_path, typed)


@pytest.mark.parametrize("typed", [{"mark": "3"}, {"comment": "Good"}])
@pytest.mark.parametrize("change", [{"answer": "Or not.", "images": [RED]}, {"images": [BLUE]}])
def test_what_was_typed_for_a_changed_answer_is_set_aside(tmp_path, typed, change):
    sheets.save(tmp_path, [result(images=[RED])])
    mark(tmp_path, typed)
    set_aside = sheets.save(tmp_path, [result(**change)])
    assert typed.items() <= table(set_aside)[0].items()
    assert sheets.read_marks(tmp_path) == sheets.read_comments(tmp_path) == {}


def test_released_sheets_still_load_and_keep_their_marks(tmp_path):
    out = shutil.copytree(RELEASED, tmp_path / "out")
    main(["marks", "--out", str(out)])
    (before,), (after,) = table(RELEASED / "grades.csv"), table(out / "grades.csv")
    assert list(after)[: len(before)] == list(before)
    assert (after["student"], after["score"], after["unmarked"]) == ("Zoë", "9.5", "0")
    assert "=1/√n, I think" in pages(out)["Zoë.html"].text

    # Graded again, one answer gains the picture that it always had.
    (again,) = sheets.load(out)
    again.questions[-1].images = [RED]
    assert sheets.save(out, [again]) is None
    assert [row["mark"] for row in table(out / "written.csv")] == ["2", "7.5"]
    assert list(table(out / "written.csv")[0])[:7] == list(table(RELEASED / "written.csv")[0])


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@x", "\t=1", "007", "1e5", "TRUE", "Jan 5"])
def test_what_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert sheets.as_text(name) == f"'{name}" and sheets.as_text("Zoë") == "Zoë"


def test_a_students_text_stays_text_on_their_page(tmp_path):
    markup = '</pre></title><script>alert(1)</script><img src="x">{{ 1 + 1 }}'
    odd = result(f"../{markup}", markup, [RED], notes=[markup])
    odd.questions[0] = replace(odd.questions[0], work=[markup], reason=markup)
    sheets.save(tmp_path, [odd])
    mark(tmp_path, {"comment": markup})
    (page,) = pages(tmp_path).values()
    assert not page.select("script") and [image["src"] for image in page.select("img")] == [RED]
    assert page.body.text.count(markup) == 7 and "SECRET" not in page.text
    assert "not marked yet" in page.text


def test_each_student_has_one_page_and_no_stale_page_stays(tmp_path):
    canvas = {"platform": "Canvas", "id": "12", "label": "ada_12_34_"}
    first = result("ada", "First.", counts=False, file="1", **canvas)
    sheets.save(tmp_path, [first, result("ada", "Second.", **canvas), result("Bo"), result("bo")])
    mark(tmp_path)
    assert list(pages(tmp_path)) == ["Bo.html", "ada_12_34_feedback.html", "bo (2).html"]
    text = pages(tmp_path)["ada_12_34_feedback.html"].text
    assert text.index("Second.") < text.index("does not count") < text.index("First.")

    (tmp_path / "feedback" / "Bo.html").write_text("The instructor's own")
    sheets.save(tmp_path, [result("Bo")])
    mark(tmp_path)
    assert list(pages(tmp_path)) == ["Bo (2).html", "Bo.html"]


def test_a_group_is_marked_once(tmp_path):
    sheets.save(tmp_path, [result(name, file="shared.ipynb") for name in ["Ada", "Bo"]])
    assert [row["student"] for row in table(tmp_path / "written.csv")] == ["Ada, Bo"]
    mark(tmp_path, {"mark": "4"})
    assert [row["score"] for row in table(tmp_path / "grades.csv")] == ["84", "84"]


def test_the_sheets_to_import_hold_final_scores_under_each_platforms_own_id(tmp_path, capsys):
    results = [
        result("a", platform="Canvas", id="12"),
        result("b", platform="Moodle", id="13"),
        result("=c", platform="Gradescope", id="007", email="c@example.org"),
        result("unrun", notes=[f"{NOT_GRADED}: no kernel"]),
        result("unmarked"),
        result("a", platform="Canvas", id="12", counts=False, file="earlier"),
    ]
    sheets.save(tmp_path, results)
    mark(tmp_path, {"mark": "1"}, {"mark": "2.5"}, {"mark": "0"}, {"mark": "0"}, {}, {"mark": "9"})
    assert (tmp_path / "upload" / f"canvas_{FIRST}.csv").read_text("utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,a1_privacy",
        "Points Possible,,,,,100",
        "a,12,,,,81",
        "b,,,,,82.5",
        "'=c,,007,c@example.org,,80",
    ]
    assert (tmp_path / "upload" / f"moodle_{FIRST}.csv").read_text("utf-8").splitlines() == [
        "Identifier,Full name,ID number,Username,Email address,Grade,Maximum Grade,"
        "Last modified (grade)",
        ",a,,,,81,100,-",
        "Participant 13,b,,,,82.5,100,-",
        ",'=c,007,,c@example.org,80,100,-",
    ]
    said = capsys.readouterr().out
    assert "were not graded: 'unrun'" in said and "await their marks: 'unmarked'" in said
    assert [row["id"] for row in table(tmp_path / "grades.csv")][:3] == ["12", "13", "'007"]
    assert "not graded yet" in pages(tmp_path)["unrun.html"].text


def test_other_results_are_refused(tmp_path):
    (tmp_path / "results.json").write_text('[{"name": 1}]')
    with pytest.raises(CourseError, match="results.json of an earlier grading"):
        sheets.load(tmp_path)


def test_a_mark_follows_its_answer_to_a_renamed_file_but_not_to_another_student(tmp_path):
    sheets.save(tmp_path, [result("Ada")])
    mark(tmp_path, {"mark": "4", "comment": "Good"})
    assert sheets.save(tmp_path, [result("Ada", file="Ada (1).ipynb"), result("Bo")]) is None
    typed = [(row["mark"], row["comment"]) for row in table(tmp_path / "written.csv")]
    assert typed == [("4", "Good"), ("", "")]


def test_a_namesakes_work_stays_off_the_page(tmp_path):
    sheets.save(tmp_path, [result("Ada", "Mine."), result("Ada", "Hers.", file="2", counts=False)])
    mark(tmp_path)
    (page,) = pages(tmp_path).values()
    assert "Mine." in page.text and "Hers." not in page.text
