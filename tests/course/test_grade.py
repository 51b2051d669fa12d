"""A run that cannot give true grades says so, and leaves the earlier ones alone."""

import pytest
from coursework import as_bytes, contents, filled_in, saved, table
from marking import result, save

from tools.course.__main__ import main
from tools.course.run import autograde, sandbox
from tools.course.run.execute import KernelFailure


@pytest.fixture
def grade(quiz, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "_WARM_UP", "")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "Bo.ipynb").write_bytes(as_bytes(filled_in(quiz)))
    save(tmp_path / "out", [result("Ada")])
    places = [tmp_path / "in", "--source", tmp_path / "source", "--out", tmp_path / "out"]
    return lambda: main(["grade", *map(str, places), "--seed", "1", "--no-sandbox"])


def failing(error):
    def execute(*arguments, **options):
        raise error

    return execute


def test_a_fault_in_the_grader_is_not_passed_off_as_a_zero(grade, tmp_path, monkeypatch):
    monkeypatch.setattr(autograde, "execute", failing(KernelFailure("no kernel")))
    with pytest.raises(SystemExit, match="have no grade"):
        grade()
    ada, bo = table(tmp_path / "out" / "grades.csv")
    assert (ada["score"], bo["score"]) == ("80", "") and "NOT GRADED" in bo["reasons"]


def test_an_interrupted_run_changes_nothing(grade, tmp_path, monkeypatch):
    monkeypatch.setattr(autograde, "execute", failing(KeyboardInterrupt()))
    before = contents(tmp_path / "out")
    with pytest.raises(SystemExit, match="Interrupted"):
        grade()
    assert contents(tmp_path / "out") == before


def test_an_unclear_download_runs_nothing(grade, tmp_path, monkeypatch):
    monkeypatch.setattr(autograde, "execute", failing(AssertionError("it ran")))
    (tmp_path / "in" / "Bo (1).ipynb").write_text("{")
    with pytest.raises(SystemExit, match="unclear whose work"):
        grade()


@pytest.mark.slow
def test_a_test_that_the_reference_fails_gives_nobody_a_zero(grade, quiz, tmp_path):
    (test,) = [cell for cell in quiz.source.cells if cell.id == "quiz-code"]
    test.source = test.source.replace("/ size", "/ size + 1")
    saved(quiz.source, "quiz", tmp_path / "source")
    before = contents(tmp_path / "out")
    with pytest.raises(SystemExit, match="nothing was saved.*reference solution fails"):
        grade()
    assert contents(tmp_path / "out") == before
