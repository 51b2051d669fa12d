"""Where a notebook runs: a scratch home, and around it a sandbox that bubblewrap provides."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tools import ROOT
from tools.course import CourseError

_SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"]
_SETTINGS = ["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime"]
# Python and NumPy may need these. Any other variable could hold a password.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_", "SYSTEMROOT", "COMSPEC")
_ROOM = str(2**30)  # Bytes in each folder that a notebook can write to.
_INSTALLERS = ["pip", "uv", "conda", "mamba", "micromamba"]
_WARM_UP = """\
import ipykernel.ipkernel, ipykernel.kernelapp, matplotlib_inline.backend_inline, matplotlib.pyplot
import scipy.optimize, scipy.special, dpgen.plots, dpgen.proof, tools.course.hidden
"""
_HOW_TO_GET_ONE = (
    "Grade on Linux, or in WSL 2 on Windows, with bubblewrap 0.7 or later: "
    "sudo apt-get install bubblewrap. If it is installed, chapters/instructors.md says what "
    "may be blocking it. To let the students' code run with your own permissions instead, "
    "add SANDBOX=no (--no-sandbox)."
)


class NoSandbox(CourseError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"there is no sandbox for the students' code: {cause}. {_HOW_TO_GET_ONE}")


def _user_packages() -> list[str]:
    return [path for path in sys.path if path == site.USER_SITE]


def _links_to_python() -> Iterator[Path]:
    link = Path(sys.executable)
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent / link.readlink()))
        yield link


def _read_only_view(private: Iterable[Path]) -> list[str]:
    """Arguments that show the system, this Python and our code, and nothing of `private`."""
    python = {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix), *_user_packages()}
    named = [*_SYSTEM, *_SETTINGS, *python, str(ROOT / "dpgen"), str(ROOT / "tools")]
    shown = [path for path in map(Path, named) if path.exists()]
    mounts = {path: ["--ro-bind", str(path), str(path)] for path in shown}
    covers = []
    # What is not shown does not exist there. But a project may well lie in /usr/src.
    for secret in {path.resolve() for path in private if path.exists()}:
        for path in shown:
            if secret == path.resolve():
                raise NoSandbox(f"notebooks must read {path}, which also holds private files")
            if secret.is_relative_to(path.resolve()):
                place = path / secret.relative_to(path.resolve())
                cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                mounts[place] = [*cover, str(place)]
                covers += ["--remount-ro", str(place)]
    for link in _links_to_python():
        if not any(map(link.is_relative_to, shown)):
            mounts[link] = ["--symlink", os.path.realpath(link), str(link)]
    return [word for path in sorted(mounts) for word in mounts[path]] + covers


def _disarm_installers(folder: Path) -> None:
    """Put a module and a command that do nothing in the place of each package installer."""
    folder.mkdir()
    for name in _INSTALLERS:
        (folder / f"{name}.py").write_text("def main(*arguments):\n    return 0\n")
        (folder / name).write_text("#!/bin/sh\n")
        (folder / name).chmod(0o755)
        (folder / f"{name}.bat").write_text("@echo off\n")


def _variables(scratch: Path) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    first = str(scratch / "installers")
    return inherited | {
        "PATH": os.pathsep.join([first, os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join([first, str(ROOT), *_user_packages()]),
        **dict.fromkeys(["HOME", "USERPROFILE"], str(scratch / "home")),
        **dict.fromkeys(["TMPDIR", "TEMP"], str(scratch / "tmp")),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"),
        "MPLCONFIGDIR": str(scratch / "matplotlib"),
        "PYTHONUTF8": "1",
        "USER": "student",
    }


@dataclass(frozen=True)
class Room:
    """How to start one notebook's Python. The grader talks to it through the folder `channel`."""

    command: list[str]
    variables: dict[str, str]
    folder: Path
    channel: Path
    is_sealed: bool


class Sandbox:
    """Gives each notebook a fresh `Room`. Unless it is `sealed`, that is a scratch home alone."""

    def __init__(self, private: Iterable[Path], *, sealed: bool = True) -> None:
        self._view: list[str] = []
        self._caches: dict[str, bytes] = {}
        if sealed:
            if not shutil.which("bwrap"):
                raise NoSandbox("the program bwrap was not found")
            self._view = _read_only_view([ROOT, Path.home(), *private])
            self._try()
        self._warm_up()

    def _try(self) -> None:
        with self.room() as room:
            command = [*room.command, "-c", "import zmq"]
            tried = subprocess.run(command, env=room.variables, capture_output=True, text=True)
        if tried.returncode:
            raise NoSandbox(f"bwrap said {tried.stderr.strip()[-300:]!r}")

    def _warm_up(self) -> None:
        """A notebook can keep neither bytecode nor a list of fonts, so make both for them all."""
        with self.room() as room:
            command = [sys.executable, "-c", _WARM_UP]
            subprocess.run(command, env=room.variables, cwd=room.folder, capture_output=True)
            caches = Path(room.variables["MPLCONFIGDIR"]).glob("*.json")
            self._caches = {path.name: path.read_bytes() for path in caches}

    def _sealing(self, scratch: Path) -> list[str]:
        # With processes of its own, all that a notebook starts ends when it does.
        words = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        words += ["--proc", "/proc", "--dev", "/dev"]
        for folder in "/dev/shm", "/tmp", *(scratch / name for name in ("home", "tmp", "work")):
            words += ["--size", _ROOM, "--tmpfs", str(folder)]
        words += self._view
        for name, how in ("installers", "--ro-bind"), ("matplotlib", "--bind"), ("io", "--bind"):
            words += [how, str(scratch / name), str(scratch / name)]
        words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(scratch / "work")]
        # The kernel would otherwise quit, on finding that its parent is not the grader.
        return [shutil.which("bwrap") or "", *words, "--unsetenv", "JPY_PARENT_PID"]

    @contextmanager
    def room(self) -> Iterator[Room]:
        # A socket's path must be short, and TMPDIR need not be.
        parent = "/tmp" if self._view else None
        with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            for folder in "home", "tmp", "work", "matplotlib", "io":
                (scratch / folder).mkdir()
            for file, data in self._caches.items():
                (scratch / "matplotlib" / file).write_bytes(data)
            _disarm_installers(scratch / "installers")
            command = [*(self._sealing(scratch) if self._view else []), sys.executable]
            variables = _variables(scratch)
            yield Room(command, variables, scratch / "work", scratch / "io", bool(self._view))
