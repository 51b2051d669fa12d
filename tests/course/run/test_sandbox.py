"""A notebook reaches nothing outside its room. Each target is made by the test itself."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from coursework import as_bytes, filled_in, table
from nbformat.v4 import new_code_cell

from tools.course import SOURCE
from tools.course.__main__ import main
from tools.course.run import sandbox
from tools.course.run.sandbox import NoSandbox, Sandbox

needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")

PROBE = """
import json, os, pathlib, socket, sys

def works(action):
    try:
        action()
    except OSError:
        return False
    return True

port, *paths = sys.argv[1:]
did = {f"read {path}": works(pathlib.Path(path).read_bytes) for path in paths}
did["write"] = works(lambda: pathlib.Path(paths[0]).write_text("changed"))
did["install"] = os.access(sys.prefix, os.W_OK)
did["connect"] = works(lambda: socket.create_connection(("127.0.0.1", port), 5))
for scratch in pathlib.Path.home(), pathlib.Path.cwd():
    assert not list(scratch.iterdir()) and "PASSWORD" not in os.environ
    (scratch / "left behind").touch()
print(json.dumps(did))
"""


def python_in(box, *arguments):
    with box.room() as room:
        options = {"env": room.variables, "cwd": room.folder, "text": True}
        return subprocess.check_output([*room.command, *map(str, arguments)], **options)


@pytest.fixture(autouse=True)
def cold(monkeypatch):
    monkeypatch.setattr(sandbox, "_WARM_UP", "")


@needs_bubblewrap
@pytest.mark.parametrize("sealed", [True, False])
def test_only_a_sealed_room_keeps_out_files_and_servers(tmp_path, monkeypatch, sealed):
    """The unsealed room shows that each probe works."""
    paths = [
        tmp_path / "home" / "notes",
        tmp_path / "usr" / "out" / "grades",
        tmp_path / "usr" / "z",
    ]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("private")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PASSWORD", "private")
    # As if the results and the download lay under a folder of the system's.
    monkeypatch.setattr(sandbox, "_SYSTEM", [*sandbox._SYSTEM, str(tmp_path / "usr")])
    box = Sandbox([paths[1].parent, paths[2]], sealed=sealed)
    paths.append(next(SOURCE.glob("*/*.ipynb")))
    with socket.create_server(("127.0.0.1", 0)) as server:
        for _ in "first", "next":
            did = json.loads(python_in(box, "-c", PROBE, server.getsockname()[1], *paths))
    assert did.pop("install") == (not sealed and os.access(sys.prefix, os.W_OK))
    assert set(did.values()) == {not sealed}
    assert (paths[0].read_text() == "private") == sealed


@needs_bubblewrap
def test_a_python_that_lies_in_a_private_folder_itself_is_refused():
    with pytest.raises(NoSandbox, match="also holds private files"):
        Sandbox([Path(sys.prefix)])


def grade(quiz, first_cell, *options):
    """Ada runs this cell before her right answers, and then Bo, who needs sympy, is graded."""
    root = quiz.path.parents[2]
    ada = filled_in(quiz)
    ada.cells.insert(0, new_code_cell(first_cell))
    (root / "in").mkdir()
    (root / "in" / "Ada.ipynb").write_bytes(as_bytes(ada))
    (root / "in" / "Bo.ipynb").write_bytes(as_bytes(filled_in(quiz)))
    places = ["--source", root / "source", "--out", root / "out"]
    main(list(map(str, ["grade", root / "in", "--seed", "1", *places, *options])))
    return [(row["auto"], row["reasons"]) for row in table(root / "out" / "grades.csv")]


@needs_bubblewrap
def test_the_grader_hides_its_files_and_ends_what_a_notebook_starts(quiz, tmp_path, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    # A lock is held for as long as its process lives.
    (tmp_path / "usr").mkdir()
    (lock := tmp_path / "usr" / "lock").touch()
    monkeypatch.setattr(sandbox, "_SYSTEM", [*sandbox._SYSTEM, str(tmp_path)])
    cell = f"""import fcntl, os, subprocess
assert [file for *_, files in os.walk({str(tmp_path)!r}) for file in files] == ["lock"]
held = open({str(lock)!r})
fcntl.flock(held, fcntl.LOCK_EX)
child = subprocess.Popen(["sleep", "60"], stdin=held, start_new_session=True)"""
    assert grade(quiz, cell) == [("10", ""), ("10", "")]
    with lock.open() as stream:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_with_no_sandbox_the_grader_refuses(quiz, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(SystemExit, match="bwrap was not found.*apt-get install.*SANDBOX=no"):
        grade(quiz, f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert not (tmp_path / "ran").exists()


@needs_bubblewrap
def test_a_sandbox_that_cannot_start_is_no_sandbox(tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho No permissions >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandbox, match="bwrap said 'No permissions'"):
        Sandbox([])


@pytest.mark.slow
def test_unsealed_pip_changes_nothing_and_the_home_is_a_scratch_one(quiz, tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(shutil, "which", lambda name: None)
    # Any pip that ran would write this log, though it has nothing to remove.
    removal = f"uninstall -y no-such-package --log {tmp_path / 'home' / 'log'}"
    cell = f"""import pathlib, sys
(pathlib.Path.home() / "notes").touch()
%pip {removal}
!pip {removal}
!pip3 {removal}
!{{sys.executable}} -m pip {removal}"""
    assert grade(quiz, cell, "--no-sandbox") == [("10", ""), ("10", "")]
    assert not list((tmp_path / "home").iterdir())
    subprocess.run([sys.executable, "-m", "pip", *removal.split()], capture_output=True)
    assert (tmp_path / "home" / "log").exists()
