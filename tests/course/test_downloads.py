"""Each platform's download gives the right students and attempts. Nothing is run here."""

import base64
from datetime import datetime

import pytest
from coursework import FIRST, PATHS, answered, as_bytes, blank, picture, source, zipped

from tools.course import CourseError, attempts
from tools.course.__main__ import main
from tools.course.results import Question

WORK = as_bytes(blank(FIRST))
METADATA = """\
---
submission_1:
  :submitters:
  - :name: Ada One
    :sid: '007'
    :email: ada@example.org
  :created_at: 2026-03-01 10:00:00.123456000 Z
  :score: 0.0
  :results:
    output: |+
      text

...
  :history:
  - :created_at: 2026-02-28 10:00:00.000000000 Z
submission_2:
  :submitters:
  - :name: !binary |-
      Wm/DqyBUd28=
    :sid: 12
    :email: zoe@example.org
  - :name: Bo Three
    :sid:
    :email: bo@example.org
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2026-03-02 05:00:01.000000000 Z
  :history: []
submission_3:
  :submitters:
  - :name: Cy Four
    :sid: 12
    :email: cy@example.org
  :created_at: 2026-03-01 20:59:00.000000000 -08:00
"""
GRADESCOPE = {f"assignment_77_export/submission_{n}/{FIRST}.ipynb": WORK for n in (1, 2, 3)} | {
    "assignment_77_export/submission_metadata.yml": METADATA
}
BLACKBOARD = {
    "Week_1_a_one_attempt_2026-03-01-10-00-00_a1_privacy.ipynb": WORK,
    "Week_1_a_one_attempt_2026-03-01-10-00-00.txt": "Name: Ada One (a_one)\r\nAssignment: Week_1",
    "Week_1_a_one_attempt_2026-03-02-09-00-00_a1_privacy.ipynb": WORK,
    "Week_1_a_one_attempt_2026-03-02-09-00-00.txt": "Name: Ada One (a_one)\r\nAssignment: Week_1",
    "Week_1_b_one_attempt_2026-03-01-11-00-00_work.zip": zipped({"x/work.ipynb": WORK}),
}


@pytest.fixture(params=["zip", "folder"])
def collected(request, tmp_path):
    def run(files, due=None, count="latest"):
        download = tmp_path / request.param
        if request.param == "zip":
            download.write_bytes(zipped(files))
        for name, content in files.items() if request.param == "folder" else ():
            (download / name).parent.mkdir(parents=True, exist_ok=True)
            (download / name).write_bytes(as_bytes(content))
        sources, due = {name: source(name) for name in PATHS}, due and datetime.fromisoformat(due)
        results = [a.result for a in attempts.collect(download, tmp_path / "out", sources, due)]
        attempts.choose(results, count)
        return results

    return run


def test_canvas(collected):
    results = collected(
        {
            "anon_aB3xZ_4570_work.ipynb": WORK,
            "oneada_123_4567_a1_privacy.ipynb": WORK,
            "oneada_123_4568_notes.pdf": "%PDF",
            "oneada_LATE_124_4569_hw_1_2_a1-1.ipynb": WORK,
            "three--bo-late_125_4571_work.zip": zipped({"other_9_9_x.ipynb": WORK, "d.csv": ""}),
            "twozoë_126_text.html": "<p>Sorry</p>",
        }
    )
    assert [(r.student, r.id, r.late, r.unreadable, r.counts) for r in results] == [
        ("anon_aB3xZ", "", False, False, True),
        ("oneada", "123", False, False, True),
        ("oneada", "124", True, False, True),
        ("three--bo", "125", True, False, True),
        ("twozoë", "126", False, True, True),
    ]
    assert results[1].notes == ["also handed in: oneada_123_4568_notes.pdf"]
    assert results[2].notes == ["late", "perhaps a repeated upload: the name ends in -1.ipynb"]


def test_moodle(collected):
    results = collected(
        {
            "Ada One_11_assignsubmission_file/hw_1_2_a.ipynb": WORK,
            "Ada One_11_assignsubmission_onlinetext/onlinetext.html": "<p>Hello</p>",
            "Bo Three_12_assignsubmission_file_/work.zip": zipped({"a.ipynb": WORK}),
            "Participant_13_assignsubmission_file_a1_privacy.ipynb": WORK,
        }
    )
    expected = [("Ada One", "11"), ("Bo Three", "12"), ("Participant", "13")]
    assert [(r.student, r.id) for r in results] == expected
    assert {(r.platform, r.late, r.unreadable) for r in results} == {("Moodle", None, False)}


@pytest.mark.parametrize("count, counted", [("latest", 1), ("on-time", 0)])
def test_blackboard(collected, count, counted):
    results = collected(BLACKBOARD, "2026-03-01T23:59", count)
    assert [(r.student, r.id, r.late, r.attempt) for r in results] == [
        ("Ada One", "a_one", False, "attempt 1 of 2"),
        ("Ada One", "a_one", True, "attempt 2 of 2"),
        ("b_one", "b_one", False, ""),
    ]
    assert [n for n, r in enumerate(results) if r.counts] == [counted, 2]
    assert not any("also handed in" in note for r in results for note in r.notes)


def test_a_receipt_alone_is_a_student_with_no_file(collected):
    (result,) = collected({"Week 1_user1_attempt_2026-03-01-10-00-00.txt": ""})
    assert (result.student, result.notes) == ("user1", ["no file was handed in"])


def test_gradescope(collected):
    results = collected(GRADESCOPE, "2026-03-01T23:59-05:00")
    assert [(r.student, r.id, r.late, r.notes) for r in results] == [
        ("Ada One", "007", False, ["repeated: Gradescope exported 1 of 2 attempts"]),
        ("Zoë Two", "12", True, ["late", "in a group of 2"]),
        ("Bo Three", "", True, ["late", "in a group of 2"]),
        ("Cy Four", "12", False, []),
    ]
    assert all(result.counts for result in results)


@pytest.mark.parametrize(
    "files, due, message",
    [
        (GRADESCOPE, "2026-03-01T23:59", "due needs its offset from UTC"),
        ({"Ada.ipynb": WORK}, "2026-03-01T23:59", "gives no times"),
        ({"e/submission_metadata.yml": "[", "e/submission_1/a.ipynb": WORK}, None, "must list"),
    ],
)
def test_what_cannot_be_known_is_refused(collected, files, due, message):
    with pytest.raises(CourseError, match=message):
        collected(files, due)


def test_a_deadline_needs_its_time_of_day(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "in", "--seed", "1", "--due", "2026-03-01"])
    assert "--due: must be a time such as" in capsys.readouterr().err


@pytest.mark.parametrize(
    "file, student",
    [
        ("assignments_a2_lemma_2_Ada.ipynb", "Ada"),
        ("assignments_Ada.ipynb", "Ada"),
        ("Ada_assignments_a2_lemma_2 (1).ipynb", "Ada"),
        ("Ada/assignments/a1_privacy.ipynb", "Ada"),
        ("a1_privacy/Ada One - Copy.ipynb", "Ada One"),
        ("ada_2026_10_12_work.ipynb", "ada_2026_10_12_work"),
        ("a1_privacy (2).ipynb", "a1_privacy (2)"),
    ],
)
def test_a_plain_name(collected, file, student):
    (result,) = collected({file: WORK})
    assert (result.student, result.id, result.assignment) == (student, "", FIRST)


@pytest.mark.parametrize(
    "files, students",
    [
        (["week/Ada/a1_privacy.ipynb", "week/Bo/a1_privacy.ipynb"], ["Ada", "Bo"]),
        (["all.zip/week/Ada.ipynb", "all.zip/week/Bo.zip/a1_privacy.ipynb"], ["Ada", "Bo"]),
        (["Ada/draft.ipynb", "Ada/final.ipynb"], ["Ada", "Ada"]),
        (["Ada/submission_1/a.ipynb", "Bo/submission_1/a.ipynb"], ["Ada", "Bo"]),
        (
            ["export/submission_1/a.ipynb", "export/submission_2/a.ipynb"],
            ["submission_1", "submission_2"],
        ),
        (["Ada/hw_1_2_x.ipynb", "Bo/hw_1_2_x.ipynb", "Bo/Photo_301_103_x.png"], ["Ada", "Bo"]),
        (["one/ada_1_2_x.ipynb", "one/bo_3_4_x.ipynb", "two/Cy.ipynb"], ["ada", "bo", "two"]),
        (["Archive (1).zip/a1_privacy_Ada.ipynb", "Archive.zip/Bo.ipynb"], ["Ada", "Bo"]),
        (
            ["a1_privacy (1).zip/a1_privacy.ipynb", "a1_privacy.zip/a1_privacy.ipynb"],
            ["a1_privacy (1)", "a1_privacy"],
        ),
        (
            ["Copy of a1_privacy (1).ipynb", "Copy of a1_privacy_Bo.ipynb"],
            ["Copy of a1_privacy (1)", "Bo"],
        ),
        ([f"HW_{n}_ada_attempt_2026-03-0{n}-10-00-00_a.ipynb" for n in (1, 2)], ["ada", "ada"]),
    ],
)
def test_students_are_neither_merged_nor_invented(collected, files, students):
    def packed(paths):
        inside = {}
        for outer, is_zip, rest in (path.partition(".zip/") for path in paths):
            inside.setdefault(outer + is_zip.rstrip("/"), []).append(rest)
        return {
            name: zipped(packed(rests)) if any(rests) else picture() if ".png" in name else WORK
            for name, rests in inside.items()
        }

    assert [result.student for result in collected(packed(files))] == students


def test_a_folder_that_gives_no_file_still_has_a_row_and_one_notebook_will_do(tmp_path):
    (tmp_path / "in" / "Ada" / ".ipynb_checkpoints").mkdir(parents=True)
    (tmp_path / "in" / "Bo").symlink_to(tmp_path / "in" / "Ada")
    (tmp_path / "in" / "Cy.ipynb").write_bytes(WORK)
    (tmp_path / "in" / "Di.pdf").write_text("%PDF")
    (tmp_path / "in" / "out").mkdir()

    def notes(download):
        found = attempts.collect(download, tmp_path / "in" / "out", {FIRST: source(FIRST)})
        return {attempt.result.student: "".join(attempt.result.notes) for attempt in found}

    found = notes(tmp_path / "in")
    assert found.keys() == {"Ada", "Bo", "Cy", "Di"} and "hand in the .ipynb" in found["Di"]
    assert "empty" in found["Ada"] and "NOT GRADED" in found["Bo"]
    assert notes(tmp_path / "in" / "Cy.ipynb") == {"Cy": ""}


def test_a_linked_picture_comes_from_its_own_attempt_and_folder(tmp_path):
    work, files = answered(FIRST, trust="![](plot.png)"), {}
    for day, colour in (1, "red"), (2, "green"):
        prefix = f"W_ada_attempt_2026-03-0{day}-10-00-00_"
        files |= {f"{prefix}a.ipynb": work, f"{prefix}plot.png": picture(colour)}
    others = {"w/old_plot.png": picture("red"), "a/plot.png": picture("red")}
    files["bo.zip"] = zipped(others | {"w/a.ipynb": work, "w/plot.png": picture("blue")})
    (tmp_path / "in.zip").write_bytes(zipped(files))
    found = attempts.collect(tmp_path / "in.zip", tmp_path / "out", {FIRST: source(FIRST)})
    shown = [image for attempt in found for cell in attempt.cells for image in cell.images]
    colours = map(picture, ["red", "green", "blue"])
    assert [base64.b64decode(image.partition(",")[2]) for image in shown] == list(colours)


def test_a_broken_attempt_does_not_displace_a_whole_one(collected):
    results = collected(BLACKBOARD | {"Week_1_b_one_attempt_2026-03-05-09-00-00_x.ipynb": "{"})
    assert [(r.id, r.unreadable, r.counts) for r in results[2:]] == [
        ("b_one", False, True),
        ("b_one", True, False),
    ]


def test_a_refused_zip_is_left_for_a_person(collected):
    refused, other = collected({"Ada.zip": "PK", "Bo.ipynb": WORK})
    assert (refused.student, refused.is_graded, other.is_graded) == ("Ada", False, True)


def test_of_undated_attempts_the_best_counts(collected):
    results = collected({"Ada.ipynb": WORK, "Ada (1).ipynb": WORK, "Ada (2).ipynb": WORK})
    for result, score in zip(results, [3, 8, 5], strict=True):
        result.questions = [Question("q", 10, score, written=False)]
    attempts.choose(results)
    assert [result.counts for result in results] == [False, True, False]
