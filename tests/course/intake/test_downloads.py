"""Each platform's download gives the right students and attempts. Nothing is run here."""

import base64
import re
from datetime import datetime

import pytest
from coursework import COURSE, FIRST, answered, as_bytes, blank, picture, saved, source, zipped

from tools.course import CourseError
from tools.course.__main__ import main
from tools.course.intake import attempts
from tools.course.output.merging import merge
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


def packed(paths):
    """A download with these paths, in which no two notebooks are quite the same."""
    inside = {}
    for outer, is_zip, rest in (path.partition(".zip/") for path in paths):
        inside.setdefault(outer + is_zip.rstrip("/"), []).append(rest)

    def content(name):
        work = as_bytes(blank("a2_lemma_2")) if "a2_" in name else WORK
        return work + b" " * len(name) if name.endswith(".ipynb") else picture()

    return {
        name: zipped(packed(rests)) if any(rests) else content(name)
        for name, rests in inside.items()
    }


@pytest.fixture(params=["zip", "folder"])
def collected(request, tmp_path):
    def run(files, due=None, count="latest", **options):
        download = tmp_path / str(len(list(tmp_path.iterdir())))
        files = files if isinstance(files, dict) else packed(files)
        if request.param == "zip":
            download.write_bytes(zipped(files))
        for name, content in files.items() if request.param == "folder" else ():
            (download / name).parent.mkdir(parents=True, exist_ok=True)
            (download / name).write_bytes(as_bytes(content))
        due = due and datetime.fromisoformat(due)
        found = attempts.collect(download, tmp_path / "out", COURSE, due=due, **options)
        return merge(options.get("earlier", []), [attempt.result for attempt in found], count)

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


def test_a_later_run_inherits_the_deadline(collected):
    earlier = collected(BLACKBOARD, "2026-03-01T23:59", "on-time")
    again = collected(BLACKBOARD, count="", earlier=earlier)
    assert [(r.late, r.counts) for r in again] == [(False, True), (True, False), (False, True)]


def test_last_weeks_notebook_in_this_weeks_download_leaves_last_weeks_grade(collected):
    earlier = collected(["ada_123_4567_a.ipynb", "bo_124_4568_a.ipynb"])
    results = collected(["ada_123_5567_wrong.ipynb", "bo_124_5568_a2_.ipynb"], earlier=earlier)
    wrong, old = (result for result in results if result.student == "ada")
    assert old == earlier[0] and not wrong.is_graded and "grade it by itself" in wrong.notes[0]
    alone = collected(["ada_123_5567_wrong.ipynb"], earlier=results, layout="canvas")
    assert [r.file for r in alone if r.student == "ada" and r.counts] == [wrong.file]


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
        ("a2_lemma_2_20231187_Ada.ipynb", "20231187_Ada"),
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
        (["Ada/a1_privacy.ipynb", "Ada/a2_lemma_2.ipynb"], ["Ada", "Ada"]),
        (["team_1.ipynb", "team_2.ipynb", "Oldman.ipynb"], ["Oldman", "team_1", "team_2"]),
        (
            ["a2_lemma_2_20231187_Ada.ipynb", "a2_lemma_2_20231188_Bo.ipynb"],
            ["20231187_Ada", "20231188_Bo"],
        ),
        (
            ["Assignment_1_2026_ada.ipynb", "Assignment_1_2026_bo.ipynb"],
            ["Assignment_1_2026_ada", "Assignment_1_2026_bo"],
        ),
        (["Ada.ipynb", "Bo.ipynb", "cy_123_4567_x.ipynb"], ["Ada", "Bo", "cy_123_4567_x"]),
        (["Ada/submission_1/a.ipynb", "Bo/submission_1/a.ipynb"], ["Ada", "Bo"]),
        (
            ["export/submission_1/a.ipynb", "export/submission_2/a.ipynb"],
            ["submission_1", "submission_2"],
        ),
        (["Ada/hw_1_2_x.ipynb", "Bo/hw_1_2_x.ipynb", "Bo/Photo_301_103_x.png"], ["Ada", "Bo"]),
        (["one/ada_123_456_x.ipynb", "one/bo_124_457_x.ipynb"], ["ada", "bo"]),
        (["Archive (1).zip/a1_privacy_Ada.ipynb", "Archive.zip/Bo.ipynb"], ["Ada", "Bo"]),
        (
            ["Copy of a1_privacy (1).ipynb", "Copy of a1_privacy_Bo.ipynb"],
            ["Copy of a1_privacy (1)", "Bo"],
        ),
        ([f"HW_{n}_ada_attempt_2026-03-0{n}-10-00-00_a.ipynb" for n in (1, 2)], ["ada", "ada"]),
    ],
)
def test_students_are_neither_merged_nor_invented(collected, files, students):
    assert [result.student for result in collected(files)] == students


@pytest.mark.parametrize(
    "files, layout, students",
    [
        (["Sam (1).ipynb", "Sam.ipynb"], "files", ["Sam (1)", "Sam"]),
        (["Sam (1)/a.ipynb", "Sam/a.ipynb"], "folders", ["Sam", "Sam (1)"]),
        (["Sam 2.ipynb", "Sam.ipynb"], "files", ["Sam 2", "Sam"]),
        (["Sam.ipynb", "sam_final.ipynb"], "files", ["Sam", "sam_final"]),
        (["Sam.ipynb", "Sam.zip/a1_privacy.ipynb"], "folders", ["Sam.ipynb", "Sam.zip"]),
        (["a1_privacy (1).ipynb", "a1_privacy.ipynb"], "files", ["a1_privacy (1)", "a1_privacy"]),
        (["Ada/draft.ipynb", "Ada/final.ipynb"], "folders", ["Ada", "Ada"]),
        (["Bo corrected.ipynb", "Bo.ipynb"], "files", ["Bo corrected", "Bo"]),
        (["Mon/Ada.ipynb", "Tue/Bo.ipynb"], "files", ["Ada", "Bo"]),
        (["late/a1_privacy_Ada.ipynb"], "files", ["Ada"]),
        (["Mon/Ada.ipynb", "Mon/Bo.ipynb", "Tue/Cy.ipynb"], "files", ["Ada", "Bo", "Cy"]),
        (
            ["Mon/Ada/a1_privacy.ipynb", "Mon/Ada/plot.png", "Mon/Bo/final.ipynb", "Tue/Cy.ipynb"],
            "files",
            ["Ada", "Bo", "Cy"],
        ),
        (
            ["Mon/Ada.ipynb", "Mon/Bo.ipynb", "Tue/Ada.ipynb"],
            "files",
            ["Mon/Ada.ipynb", "Bo", "Tue/Ada.ipynb"],
        ),
        (["hw_1_111_ada.ipynb", "hw_1_222_bo.ipynb"], "files", ["hw_1_111_ada", "hw_1_222_bo"]),
        (
            ["cs_101_111_ada.ipynb", "cs_101_222_bo.ipynb", "cse_101_333_cy.ipynb"],
            "files",
            ["cs_101_111_ada", "cs_101_222_bo", "cse_101_333_cy"],
        ),
        (["ada_123_4567_a.ipynb"], "canvas", ["ada"]),
        (["ada_123_4567_a.ipynb", "bo_123_4568_a.ipynb"], "canvas", ["ada", "bo"]),
    ],
)
def test_an_unclear_download_waits_for_its_layout(collected, files, layout, students):
    with pytest.raises(CourseError, match="(?s)unclear whose work.*LAYOUT=") as stopped:
        collected(files)
    assert all(f"  {file}: " in str(stopped.value) for file in files)
    results = collected(files, layout=layout)
    assert [result.student for result in results] == students
    assert sum(result.counts for result in results) == len(set(students))


@pytest.mark.parametrize("layout", ["", "moodle"])
def test_a_file_that_the_platform_did_not_name_is_nobodys(collected, layout):
    with pytest.raises(CourseError, match="(?s)1 of the 2 files.*Bo.ipynb: nobody"):
        collected(["Ada_11_assignsubmission_file/a.ipynb", "Bo.ipynb"], layout=layout)


def test_an_assignments_name_inside_a_students_is_left_alone(tmp_path):
    course = {"lab": [saved(source(FIRST), "lab", tmp_path)]}
    for names, students in [
        (["Alaba_lab", "lab-Labon"], ["Alaba", "Labon"]),
        (["alaba_123_456_lab", "labon_124_457_lab"], ["alaba", "labon"]),
    ]:
        files = {f"{name}.ipynb": course["lab"][0].released for name in names}
        (tmp_path / "in.zip").write_bytes(zipped(files))
        found = attempts.collect(tmp_path / "in.zip", tmp_path / "out", course)
        assert [attempt.result.student for attempt in found] == students


def test_an_unknown_layout_is_named(collected):
    with pytest.raises(CourseError, match="layout must be one of autolab.*got 'sakai'"):
        collected(["Ada.ipynb"], layout="sakai")


@pytest.mark.parametrize(
    "files, students",
    [
        (
            ["blue_1_124_4568_a.ipynb", "team_1_123_4567_a.ipynb", "team_2_LATE_125_4569_a.ipynb"],
            [("blue_1", "124"), ("team_1", "123"), ("team_2", "125")],
        ),
        (
            ["team_101_123_4567_a.ipynb", "team_102_124_4568_a.ipynb"],
            [("team_101", "123"), ("team_102", "124")],
        ),
        (
            ["ada_123_4567_20231187_a.ipynb", "bo_124_4568_a.ipynb", "cs_101_125_4569_a.ipynb"],
            [("ada", "123"), ("bo", "124"), ("cs_101", "125")],
        ),
        (
            [f"{group}_assignsubmission_file/a.ipynb" for group in ["Blue_0", "Default", "Red_0"]],
            [("Blue", "0"), ("Default", ""), ("Red", "0")],
        ),
    ],
)
def test_groups_stay_apart(collected, files, students):
    assert [(r.student, r.id) for r in collected(files) if r.counts] == students


def test_two_gradescope_students_with_one_id_stay_apart(collected):
    metadata = "assignment_77_export/submission_metadata.yml"
    without_emails = re.sub(r" +:email.*\n", "", METADATA)
    results = collected(GRADESCOPE | {metadata: without_emails})
    assert [r.student for r in results if r.id == "12" and r.counts] == ["Zoë Two", "Cy Four"]
    with pytest.raises(CourseError, match="must tell the students apart"):
        collected(GRADESCOPE | {metadata: without_emails.replace("Cy Four", "Zoë Two")})


def test_brightspace(collected):
    files = [
        "12345-678 - Ada One - Mar 1, 2026 1005 PM/a.ipynb",
        "12345-678 - Ada One - Mar 1, 2026 105 PM/a.ipynb",
        "12346-678 - Ada One - Mar 2, 2026 1205 AM - hw - 2026.ipynb",
        "12347-678 - Bo - Three - 01 March, 2026 2205/a.ipynb",
        "index.html",
    ]
    results = collected(files, "2026-03-01T23:59")
    assert [(r.student, r.id, r.submitted[8:16], r.late, r.counts) for r in results] == [
        ("Ada One", "12345", "01 22:05", False, True),
        ("Ada One", "12345", "01 13:05", False, False),
        ("Ada One", "12346", "02 00:05", True, True),
        ("Bo - Three", "12347", "01 22:05", False, True),
    ]


def test_autolab(collected):
    senders = "a_1@example.edu_10", "a_1@example.edu_2", "bo@example.edu_1"
    results = collected([f"{sender}_handin.ipynb" for sender in senders])
    assert [(r.email, r.version, r.counts) for r in results] == [
        ("a_1@example.edu", 10, True),
        ("a_1@example.edu", 2, False),
        ("bo@example.edu", 1, True),
    ]


@pytest.mark.parametrize(
    "first, later",
    [
        ("Sam.ipynb", "Sam (1).ipynb"),
        ("Sam.ipynb", "Sam_a1_privacy.ipynb"),
        ("Mon/Sam.ipynb", "Tuesday/Sam.ipynb"),
    ],
)
def test_a_latecomer_is_not_taken_for_a_namesake(collected, first, later):
    earlier = collected([first], layout="files")
    with pytest.raises(CourseError, match="unclear whose work"):
        collected([later], earlier=earlier)
    results = collected([later], earlier=earlier, layout="files")
    assert len({result.student for result in results if result.counts}) == 2


def test_a_later_file_at_the_same_path_is_another_attempt_unless_it_has_no_name(collected):
    earlier = collected({"Sam.ipynb": WORK})
    results = collected({"Sam.ipynb": WORK + b" "}, earlier=earlier)
    assert [(r.student, r.counts) for r in results] == [("Sam", False), ("Sam", True)]
    earlier = collected({"a1_privacy.ipynb": WORK})
    with pytest.raises(CourseError, match="graded earlier"):
        collected({"a1_privacy.ipynb": WORK + b" "}, earlier=earlier)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_a_notebook_keeps_its_letters_or_is_not_graded(tmp_path, encoding):
    text = as_bytes(answered(FIRST, trust="Dobře")).decode()
    (tmp_path / "Ada.ipynb").write_bytes(text.encode(encoding, errors="replace"))
    (attempt,) = attempts.collect(tmp_path, tmp_path / "out", COURSE)
    if encoding == "cp1250":
        assert not attempt.result.is_graded and "save it as UTF-8" in attempt.result.notes[0]
    else:
        assert "Dobře" in [cell.source for cell in attempt.cells]


def test_a_folder_that_gives_no_file_still_has_a_row_and_one_notebook_will_do(tmp_path):
    (tmp_path / "in" / "Ada" / ".ipynb_checkpoints").mkdir(parents=True)
    (tmp_path / "in" / "Bo").symlink_to(tmp_path / "in" / "Ada")
    (tmp_path / "in" / "Cy.ipynb").write_bytes(WORK)
    (tmp_path / "in" / "Di.pdf").write_text("%PDF")
    (tmp_path / "in" / "out").mkdir()

    def notes(download):
        found = attempts.collect(download, tmp_path / "in" / "out", COURSE)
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
    files["W_bo_attempt_2026-03-01-10-00-00_all.zip"] = zipped(
        others | {"w/a.ipynb": work, "w/plot.png": picture("blue")}
    )
    (tmp_path / "in.zip").write_bytes(zipped(files))
    found = attempts.collect(tmp_path / "in.zip", tmp_path / "out", COURSE)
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
    results = collected(["Ada/a.ipynb", "Ada/bb.ipynb", "Ada/ccc.ipynb"], layout="folders")
    for result, score in zip(results, [3, 8, 5], strict=True):
        result.questions = [Question("q", 10, score, written=False)]
    assert [result.counts for result in merge([], results, "latest")] == [False, True, False]
