"""Marks and comments come back from a spreadsheet, and go out to the students and the platforms."""

import base64
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from coursework import FIRST, contents, picture, table
from marking import mark, pages, result, save

from tools.course import CourseError
from tools.course.__main__ import main
from tools.course.output import tables, written
from tools.course.results import NOT_GRADED, load, store

FIXTURES = Path(__file__).parents[1] / "fixtures"
RED, BLUE = (
    f"data:image/png;base64,{base64.b64encode(picture(c)).decode()}" for c in ["red", "blue"]
)


@pytest.mark.parametrize(
    "delimiter, encoding", [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-8")]
)
def test_marks_and_comments_come_back_however_the_sheet_was_saved(tmp_path, delimiter, encoding):
    results, comment = [result("Zoë"), result("Bo")], "- Dobře, très “bien”;\nbut why?"
    save(tmp_path, results)
    typed = {"mark": "7,5", "comment": comment}, {"mark": "1.0E+01"}
    mark(tmp_path, *typed, delimiter=delimiter, encoding=encoding)
    assert [row["score"] for row in table(tmp_path / "grades.csv")] == ["87.5", "90"]
    assert "old sheet" not in save(tmp_path, results) + save(tmp_path, results)
    assert table(tmp_path / "written.csv")[0]["comment"] == f"'{comment}"
    mark(tmp_path)
    zoe, bo = pages(tmp_path)["Zoë.html"].text, pages(tmp_path)["Bo.html"].text
    assert f"comment: {comment}" in zoe and "87.5 of 100" in zoe and "bien" not in bo


@pytest.mark.parametrize("encoding", ["cp1250", "mac_latin2", "utf-16", "utf-16-le"])
def test_a_sheet_in_another_encoding_is_refused_with_the_way_to_save_it(tmp_path, encoding):
    save(tmp_path, [result()])
    with pytest.raises(SystemExit, match='Save it as "CSV UTF-8"'):
        mark(tmp_path, {"mark": "1", "comment": "Dobře"}, encoding=encoding)
    before = contents(tmp_path)
    with pytest.raises(CourseError, match="CSV UTF-8"):
        save(tmp_path, [result("Bo")])
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "typed, message",
    [
        ({"mark": "11"}, "row 2: mark must be from 0 to 10, got '11'"),
        ({"key": "k1", "comment": "Good"}, "row 2: key must be as the grader wrote it, got 'k1'"),
    ],
)
def test_a_bad_row_is_named(tmp_path, typed, message):
    save(tmp_path, [result()])
    with pytest.raises(SystemExit, match=message):
        mark(tmp_path, typed)


@pytest.mark.parametrize("typed", [{"mark": "3"}, {"comment": "Good"}])
@pytest.mark.parametrize("change", [{"answer": "Or not.", "images": [RED]}, {"images": [BLUE]}])
def test_what_was_typed_stays_with_the_answer_that_it_was_typed_for(tmp_path, typed, change):
    save(tmp_path, [result(images=[RED])])
    mark(tmp_path, typed)
    save(tmp_path, [result(**change)])
    new, old = table(tmp_path / "written.csv")
    assert typed.items() <= old.items() and old["attempt"] == "does not count"
    assert new["mark"] == new["comment"] == new["attempt"] == ""


def test_a_column_of_the_markers_own_is_set_aside(tmp_path):
    save(tmp_path, [result()])
    mark(tmp_path, {"mark": "3", "my notes": "Ask her"})
    assert "written-1.csv" in save(tmp_path, [result("Bo")])
    assert table(tmp_path / "written-1.csv")[0]["my notes"] == "Ask her"


def test_answers_that_a_stale_sheet_lacks_are_put_back(tmp_path):
    save(tmp_path, [result()])
    stale = (tmp_path / "written.csv").read_bytes()
    save(tmp_path, [result("Bo")])
    (tmp_path / "written.csv").write_bytes(stale)
    mark(tmp_path, {"mark": "3"})
    rows = table(tmp_path / "written.csv")
    assert [(row["student"], row["mark"]) for row in rows] == [("Ada", "3"), ("Bo", "")]


def test_sheets_of_format_1_still_load_and_keep_their_marks(tmp_path):
    out = shutil.copytree(FIXTURES / "sheets-v1", tmp_path / "out")
    main(["marks", "--out", str(out)])
    (before,), (after,) = table(FIXTURES / "sheets-v1" / "grades.csv"), table(out / "grades.csv")
    assert list(after)[: len(before)] == list(before)
    assert (after["student"], after["score"], after["unmarked"]) == ("Zoë", "9.5", "0")
    assert "=1/√n, I think" in pages(out)["Zoë.html"].text

    # Graded again, one answer gains the picture that it always had.
    (again,) = load(out)
    again.questions[-1].images = [RED]
    assert "old sheet" not in save(out, [again])
    assert [row["mark"] for row in table(out / "written.csv")] == ["2", "7.5"]
    assert list(table(out / "written.csv")[0])[:7] == list(
        table(FIXTURES / "sheets-v1" / "written.csv")[0]
    )


def test_sheets_of_format_2_open_whole(tmp_path):
    out = shutil.copytree(FIXTURES / "sheets-v2", tmp_path / "out")
    main(["marks", "--out", str(out)])
    assert table(out / "grades.csv") == table(FIXTURES / "sheets-v2" / "grades.csv")
    assert any("Dobře, but why?" in page.text for page in pages(out).values())


@pytest.mark.parametrize("version", ["sheets-v1", "sheets-v2"])
def test_released_sheets_lose_nothing_when_another_week_is_added(tmp_path, version):
    out = shutil.copytree(FIXTURES / version, tmp_path / "out")
    before = load(out)
    typed = written.read(out, before)
    save(out, [result(before[0].student, file=before[0].file, assignment="week_2")])
    after = written.read(out, load(out))
    assert load(out)[:-1] == before and typed.marks
    assert (after.marks, after.comments) == (typed.marks, typed.comments)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@x", "\t=1", "007", "1e5", "TRUE", "Jan 5"])
def test_what_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert tables.as_text(name) == f"'{name}" and tables.as_text("Zoë") == "Zoë"


def test_a_students_text_stays_text_on_their_page(tmp_path):
    markup = '</pre></title><script>alert(1)</script><img src="x">{{ 1 + 1 }}'
    odd = result(f"../{markup}", markup, [RED], notes=[markup])
    odd.questions[0] = replace(odd.questions[0], work=[markup], reason=markup)
    save(tmp_path, [odd])
    mark(tmp_path, {"comment": markup})
    (page,) = pages(tmp_path).values()
    assert not page.select("script") and [image["src"] for image in page.select("img")] == [RED]
    assert page.body.text.count(markup) == 7 and "SECRET" not in page.text
    assert "not marked yet" in page.text


def test_each_student_has_one_page_and_no_stale_page_stays(tmp_path):
    canvas = {"platform": "Canvas", "id": "12", "label": "ada_12_34_"}
    first = result("ada", "First.", file="1", **canvas)
    save(
        tmp_path, [first, result("ada", "Second.", late=True, **canvas), result("Bo"), result("bo")]
    )
    mark(tmp_path)
    assert list(pages(tmp_path)) == ["Bo.html", "ada_12_34_feedback.html", "bo (2).html"]
    text = pages(tmp_path)["ada_12_34_feedback.html"].text
    assert "Second." in text and "First." not in text

    (tmp_path / "feedback" / f"Bo_{FIRST}.html").write_text("The instructor's own")
    mark(tmp_path)
    assert pages(tmp_path)["Bo.html"].text == "The instructor's own"
    assert pages(tmp_path).keys() - {"ada_12_34_feedback.html"} == {
        "Bo.html",
        "Bo (2).html",
        "bo (3).html",
    }


def test_a_group_is_marked_once(tmp_path):
    save(tmp_path, [result(name, file="shared.ipynb") for name in ["Ada", "Bo"]])
    assert [row["student"] for row in table(tmp_path / "written.csv")] == ["Ada, Bo"]
    mark(tmp_path, {"mark": "4"})
    assert [row["score"] for row in table(tmp_path / "grades.csv")] == ["84", "84"]


def test_the_sheets_to_import_hold_final_scores_under_each_platforms_own_id(tmp_path, capsys):
    results = [
        result("a", platform="Canvas", id="12", late=True),
        result("b", platform="Moodle", id="13"),
        result("=c", platform="Gradescope", id="007", email="c@example.org"),
        result("unrun", notes=[f"{NOT_GRADED}: no kernel"]),
        result("unmarked"),
        result("a", platform="Canvas", id="12", file="earlier"),
    ]
    save(tmp_path, results)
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
    assert table(tmp_path / "grades.csv")[3]["score"] == ""


def test_no_score_is_imported_under_an_id_that_two_names_share(tmp_path):
    results = [result(name, platform="Gradescope", id="12") for name in ["Ada", "Bo"]]
    assert "ids are shared with another name: 'Ada', 'Bo'" in save(tmp_path, results)
    mark(tmp_path, {"mark": "1"}, {"mark": "2"})
    assert len(table(tmp_path / "upload" / f"canvas_{FIRST}.csv")) == 1 < len(pages(tmp_path))


def test_other_results_are_refused(tmp_path):
    (tmp_path / "results.json").write_text('[{"name": 1}]')
    with pytest.raises(CourseError, match="results.json of an earlier grading"):
        load(tmp_path)


def test_a_mark_follows_its_answer_to_a_renamed_file_but_not_to_another_student(tmp_path):
    save(tmp_path, [result("Ada")])
    mark(tmp_path, {"mark": "4", "comment": "Good"})
    assert "old sheet" not in save(tmp_path, [result("Ada", file="Ada (1).ipynb"), result("Bo")])
    typed = [(row["mark"], row["comment"]) for row in table(tmp_path / "written.csv")]
    assert typed == [("4", "Good"), ("", "")]


def test_a_page_holds_one_file_even_if_old_results_gave_two_people_one_id(tmp_path):
    merged = {"platform": "Canvas", "id": "2", "digest": ""}
    store(tmp_path, [result("hw", text, file=text, **merged) for text in ["Mine.", "Hers."]])
    main(["marks", "--out", str(tmp_path)])
    shown = [("Mine." in page.text, "Hers." in page.text) for page in pages(tmp_path).values()]
    assert sorted(shown) == [(False, True), (True, False)]
