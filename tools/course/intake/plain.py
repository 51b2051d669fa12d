"""Downloads with no platform's ids, in which only the names say whose each file is."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations
from pathlib import PurePosixPath
from typing import NamedTuple

from tools.course.intake.senders import Download, Reading, Sender
from tools.course.text import printable

_EXTENSION = re.compile(r"\.ipynb.*$|\.[a-z]{1,4}$", re.IGNORECASE)
_ZIP = re.compile(r"(\.ipynb)?\.zip$", re.IGNORECASE)
_COPY = re.compile(r"(\s*\(\d+\)|\s*-\s*copy\s*\d*|\s+copy(\s+\d+)?)+$", re.IGNORECASE)
# What Colab, macOS and the book's own site put in a download's name.
_NO_NAME = r"^copy of |^archive$|^assignments$|(?<![^ _-])assignments_"
# What a student calls one of several files.
_VERSION = re.compile(r"(?<![a-z])(draft|final|backup|scratch|untitled|old|new|v\d)\d*(?![a-z])")


class _Name(NamedTuple):
    """A name, the copy's mark such as " (1)" that followed it, and the file or folder it is on."""

    text: str
    copy: str
    entry: PurePosixPath


@cache
def _gist(name: str) -> str:
    """What two names of one person may be expected to share."""
    return re.sub(r"[\W_]", "", _VERSION.sub("", _COPY.sub("", name).casefold()))


def _is_alike(first: str, second: str) -> bool:
    """As are Sam and sam (1), or Sam and Sam_corrected."""
    shorter, longer = sorted(
        (re.findall(r"[^\W_]+", n.casefold()) for n in (first, second)), key=len
    )
    return _gist(first) == _gist(second) or longer[: len(shorter)] == shorter


def _stem(path: PurePosixPath, depth: int) -> str:
    is_file = depth == len(path.parts) - 1
    return printable((_EXTENSION if is_file else _ZIP).sub("", path.parts[depth]))


def _names(path: PurePosixPath, download: Download, below: PurePosixPath) -> list[_Name]:
    """The names in the parts of `path` that lie below a folder, less any assignment's."""
    noise = re.compile(rf"(?:{_NO_NAME}|{download.titles})[ _-]*", re.IGNORECASE)
    names = []
    for depth in range(len(below.parts) if below in path.parents else 0, len(path.parts)):
        whole = _stem(path, depth)
        bare = _COPY.sub("", whole)
        if text := noise.sub("", bare).strip(" _-"):
            names.append(_Name(text, whole[len(bare) :], PurePosixPath(*path.parts[: depth + 1])))
    return names


def _nameless(path: PurePosixPath) -> _Name:
    depth = 0 if _ZIP.search(path.parts[0]) else len(path.parts) - 1
    return _Name(_stem(path, depth), "", PurePosixPath(*path.parts[: depth + 1]))


def _are_rivals(first: str, second: str) -> bool:
    """Whether files of these two assignments could be attempts at the same one."""
    return first == second or "" in (first, second)


def _wrapper(download: Download, *, of_folders: bool) -> PurePosixPath:
    """The folder around the whole class, if there is one."""
    shared = PurePosixPath(*os.path.commonprefix([p.parts[:-1] for p in download.attempts]))
    inside = set()
    for path, assignment in download.attempts.items():
        for name in _names(path, download, shared)[:1]:
            if _gist(name.text) and not (of_folders and name.entry == path):
                inside.add((name.text + name.copy, assignment))
    is_class = any(a != b and _are_rivals(x, y) for (a, x), (b, y) in combinations(inside, 2))
    return shared if is_class else PurePosixPath()


def _outermost(download: Download, wrapper: PurePosixPath) -> dict[PurePosixPath, _Name]:
    return {p: (_names(p, download, wrapper) or [_nameless(p)])[0] for p in download.paths}


def _reading(names: Mapping[PurePosixPath, str], doubt: str = "") -> Reading:
    return Reading({path: [Sender(name)] for path, name in names.items()}, doubt=doubt)


def _graded_before(download: Download) -> Iterable[tuple[PurePosixPath, list[tuple[str, str]]]]:
    """Each file that is new to the results, with the other names and files for its assignment."""
    plain = [result for result in download.earlier if result.has_score and not result.platform]
    for file in download.files:
        rivals = [r for r in plain if r.assignment == download.attempts.get(file.path)]
        here = printable(file.path.as_posix())
        if not any(r.file == here and r.digest in (file.digest, "") for r in rivals):
            yield file.path, [(r.student, r.file) for r in rivals if r.digest != file.digest]


def _apart(
    download: Download, names: Mapping[PurePosixPath, _Name], taken: Iterable[PurePosixPath] = ()
) -> dict[PurePosixPath, str]:
    """The names with their copies' marks, and the whole path where two entries share one."""
    entries, shared = defaultdict(set), {names[path].entry for path in taken}
    for path, assignment in download.attempts.items():
        entries[names[path].text + names[path].copy].add((names[path].entry, assignment))
    for found in entries.values():
        for (first, x), (second, y) in combinations(found, 2):
            if first != second and _are_rivals(x, y):
                shared |= {first, second}
    return {
        path: printable(name.entry.as_posix()) if name.entry in shared else name.text + name.copy
        for path, name in names.items()
    }


def folders(download: Download) -> Reading:
    """Each folder, zip file or loose notebook is one student, with all that it holds."""
    return _reading(_apart(download, _outermost(download, _wrapper(download, of_folders=True))))


def files(download: Download) -> Reading:
    """Each notebook is a different student, named by the file or else by its nearest folder."""
    names = {}
    for path in download.paths:
        named = [name for name in _names(path, download, PurePosixPath()) if _gist(name.text)]
        names[path] = (named or [_nameless(path)])[-1]._replace(entry=path)
    taken = [
        path
        for path, rivals in _graded_before(download)
        for student, file in rivals
        if student == names[path].text + names[path].copy and file != printable(path.as_posix())
    ]
    students, owners = _apart(download, names, taken), defaultdict(set)
    for path in download.attempts:
        for folder in path.parents[:-1]:
            owners[folder].add(students[path])
    for path in students.keys() - download.attempts.keys():
        nearest = next((owners[folder] for folder in path.parents if folder in owners), set())
        if len(nearest) == 1:
            (students[path],) = nearest
    return _reading(students)


def _other_name(path: PurePosixPath, name: _Name, download: Download) -> str:
    """A name further down the path that has nothing in common with `name`, or ""."""
    inner = _names(path, download, name.entry) if name.entry != path else []
    own = _gist(name.text)
    return next(
        (n.text for n in inner if own not in _gist(n.text) and _gist(n.text) not in own), ""
    )


def _doubts(download: Download, names: Mapping[PurePosixPath, _Name]) -> Iterable[str]:
    def text(path: PurePosixPath) -> str:
        return names[path].text

    for (first, x), (second, y) in combinations(download.attempts.items(), 2):
        if _are_rivals(x, y) and _is_alike(text(first), text(second)):
            yield f"{first} and {second} could be by one student, or by two"
    # A folder may be a section with one student, or hold the only latecomer.
    inner = {path: _other_name(path, names[path], download) for path in download.attempts}
    folders_of = {other: names[path].entry for path, other in inner.items()}
    if "" not in folders_of and all(folders_of[inner[p]] == names[p].entry for p in inner):
        for path, other in inner.items():
            yield f"{path} could be by {text(path)!r}, or by {other!r}"
    for path, rivals in _graded_before(download):
        entry = printable(names[path].entry.as_posix())
        is_named = _gist(text(path)) and _names(path, download, PurePosixPath())
        alike = [file for student, file in rivals if _is_alike(student, text(path))]
        if alike and not (is_named and any(f"{file}/".startswith(f"{entry}/") for file in alike)):
            yield f"{path} and {alike[0]}, graded earlier, could be by one student, or by two"


def guess(download: Download) -> Reading:
    """As `folders`, but in doubt wherever that might merge two students or split one."""
    names = _outermost(download, _wrapper(download, of_folders=False))
    doubts = list(_doubts(download, names))
    more = f", and {len(doubts) - 3} more such" if len(doubts) > 3 else ""
    return _reading({path: name.text for path, name in names.items()}, "; ".join(doubts[:3]) + more)
