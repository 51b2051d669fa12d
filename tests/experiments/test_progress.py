"""The progress bar appears for a person who is waiting, and in no stored output."""

import sys

import nbformat
import pytest
from nbclient import NotebookClient

from dpgen.experiments import _progress
from dpgen.experiments.feature_selection import reusable_holdout


def written(capsys, **options):
    reusable_holdout(n=10, d=10, repetitions=3, rng=0, **options)
    out, err = capsys.readouterr()
    assert out == ""
    return err


@pytest.fixture
def every_run_is_long(monkeypatch):
    monkeypatch.setattr(_progress, "_SECONDS_BEFORE_SHOWING", 0)


@pytest.mark.parametrize(
    ("terminal", "progress", "shown"),
    [(True, None, True), (False, None, False), (False, True, True), (True, False, False)],
)
def test_who_sees_the_bar(capsys, monkeypatch, every_run_is_long, terminal, progress, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert ("0/3" in written(capsys, progress=progress)) == shown


def test_a_short_run_shows_nothing(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(_progress, "_SECONDS_BEFORE_SHOWING", 3600)
    assert written(capsys) == ""


def test_tqdm_is_needed_only_when_a_bar_is_demanded(capsys, monkeypatch, every_run_is_long):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setitem(sys.modules, "tqdm", None)
    assert written(capsys) == ""
    with pytest.raises(ModuleNotFoundError, match="tqdm"):
        written(capsys, progress=True)


def test_a_live_notebook_gets_a_bar_and_a_batch_run_does_not():
    cell = nbformat.v4.new_code_cell(
        "from dpgen.experiments import _progress\n"
        "_progress._SECONDS_BEFORE_SHOWING = 0\n"
        "for _ in _progress.counted(3, None): pass"
    )
    client = NotebookClient(nbformat.v4.new_notebook(cells=[cell]), timeout=120)
    with client.setup_kernel():
        assert client.execute_cell(cell, 0).outputs == []
        client.kc.allow_stdin = True
        assert "0/3" in client.execute_cell(cell, 0).outputs[0].text
