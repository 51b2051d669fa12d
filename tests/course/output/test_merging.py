"""Each run adds to the folder of results, and one that fails leaves it as it was."""

from pathlib import Path

import pytest
from coursework import FIRST, contents, table
from marking import mark, pages, result, save

from tools.course.results import NOT_GRADED, load


def counting(out):
    return [(r.student, r.assignment, r.file) for r in load(out) if r.counts]


def attempt(day, **more):
    sent = {"platform": "Blackboard", "id": "ada", "submitted": f"2026-03-0{day} 10:00:00"}
    return result(file=f"day {day}", **sent, **more)


def test_another_week_and_a_latecomer_leave_the_rest_alone(tmp_path):
    save(tmp_path, [result("Ada"), result("Bo")])
    mark(tmp_path, {"mark": "4", "comment": "Good"}, {"mark": "5"})
    before = contents(tmp_path / "feedback") | contents(tmp_path / "upload")
    save(tmp_path, [result("Ada", "Next.", assignment="week_2")])
    assert before.items() <= contents(tmp_path).items()
    save(tmp_path, [result("Cy")])
    assert [
        (r["student"], r["assignment"], r["score"]) for r in table(tmp_path / "grades.csv")
    ] == [
        ("Ada", FIRST, "84"),
        ("Bo", FIRST, "85"),
        ("Cy", FIRST, "80"),
        ("Ada", "week_2", "80"),
    ]
    assert len(pages(tmp_path)) == 4 and "Next." not in pages(tmp_path)["Ada.html"].text


def test_grading_the_class_again_does_not_undo_a_resubmission(tmp_path):
    save(tmp_path, [result("Ada", "First.")])
    assert "Check that they are all by one student" in save(tmp_path, [result("Ada", "Second.")])
    save(tmp_path, [result("Ada", "First.")])
    assert len(load(tmp_path)) == 2 and "Second." in pages(tmp_path)["Ada.html"].text
    assert all(len(r.notes) == 1 for r in load(tmp_path))


@pytest.mark.parametrize("policy, day", [("latest", "day 2"), ("on-time", "day 1")])
def test_a_later_download_competes_with_the_earlier_attempts_by_their_rule(tmp_path, policy, day):
    save(tmp_path, [attempt(1, late=False)], policy)
    said = save(tmp_path, [attempt(2, late=True)])
    assert f"several files for {FIRST}, and {day!r} counts" in said
    assert counting(tmp_path) == [("Ada", FIRST, day)]


def test_removing_an_attempt_and_grading_again_overrules_the_choice(tmp_path):
    save(tmp_path, [attempt(1)])
    save(tmp_path, [attempt(1), attempt(2, answer="Other.")])
    mark(tmp_path, {"mark": "3"})
    assert "written-1.csv" in save(tmp_path, [attempt(1)])
    assert counting(tmp_path) == [("Ada", FIRST, "day 1")]
    assert table(tmp_path / "written-1.csv")[0]["mark"] == "3"


def test_a_finished_file_beats_a_draft_with_the_same_code(tmp_path):
    draft = result(answer="", file="draft")
    draft.questions[1].score = 0
    save(tmp_path, [result(file="finished"), draft])
    assert counting(tmp_path) == [("Ada", FIRST, "finished")]


def test_a_mark_is_set_aside_when_its_questions_points_change(tmp_path):
    save(tmp_path, [result()])
    mark(tmp_path, {"mark": "8"})
    again = result()
    again.questions[1].points = 5
    assert "written-1.csv" in save(tmp_path, [again])
    assert [(r["score"], r["unmarked"]) for r in table(tmp_path / "grades.csv")] == [("80", "5")]


def test_deleting_a_row_loses_nothing_and_emptying_a_cell_takes_its_mark_back(tmp_path):
    save(tmp_path, [result("Ada"), result("Bo")])
    mark(tmp_path, {"mark": "4"}, {"mark": "5", "comment": "Good"})
    lines = (tmp_path / "written.csv").read_text("utf-8").splitlines()
    (tmp_path / "written.csv").write_text("\n".join(lines[:-1]), "utf-8")
    mark(tmp_path, {"mark": ""})
    rows = table(tmp_path / "written.csv")
    assert [(row["mark"], row["comment"]) for row in rows] == [("", ""), ("5", "Good")]


def test_a_file_that_cannot_be_run_this_time_keeps_its_grade(tmp_path):
    save(tmp_path, [result()])
    before = contents(tmp_path)
    save(tmp_path, [result(assignment="", notes=[f"{NOT_GRADED}: no kernel"])])
    assert contents(tmp_path) == before


def test_a_mended_or_better_understood_file_leaves_no_stale_row(tmp_path):
    stuck = {"assignment": "", "notes": [f"{NOT_GRADED}: locked"], "unreadable": True}
    save(tmp_path, [result("Ada", file="Ada.zip", digest="1", **stuck), result("bo_1", file="b")])
    save(tmp_path, [result("Ada"), result("bo", file="b", platform="Canvas", id="1")])
    assert [r.student for r in load(tmp_path)] == ["Ada", "bo"]


def test_next_weeks_work_does_not_hide_that_this_weeks_has_no_grade(tmp_path):
    stuck = {"assignment": "", "notes": [f"{NOT_GRADED}: in doubt"], "unreadable": True}
    save(tmp_path, [result("Ada", "Odd.", **stuck), result("Bo")])
    save(tmp_path, [result("Ada", assignment="week_2")])
    assert [r.is_graded for r in load(tmp_path) if r.student == "Ada"] == [False, True]


@pytest.mark.parametrize("fault", [PermissionError, KeyboardInterrupt])
def test_a_failure_at_any_step_of_saving_changes_nothing(tmp_path, monkeypatch, fault):
    save(tmp_path, [result("Ada"), result("Bo")])
    mark(tmp_path, {"mark": "4"})
    before, replace = contents(tmp_path), Path.replace

    def failing(path, target):
        if next(countdown, None) == 0:
            raise fault
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    for steps in range(9):
        countdown = iter(range(steps, -1, -1))
        with pytest.raises(fault):
            save(tmp_path, [result("Ada", "Changed."), result("Cy")])
        assert contents(tmp_path) == before
    save(tmp_path, [result("Ada", "Changed."), result("Cy")])
    assert len(pages(tmp_path)) == 3
