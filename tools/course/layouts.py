"""Tell who handed in each file, from the way in which each platform lays out its bulk download.

nbgrader's collector plugins would need a pattern from the instructor, read no receipt or metadata
file, and unpack without limits.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePath, PurePosixPath
from typing import Any, NamedTuple

import yaml

from tools.course import CourseError
from tools.course.unpack import File, printable

CANVAS, MOODLE, BLACKBOARD, GRADESCOPE = "Canvas", "Moodle", "Blackboard", "Gradescope"

# Each matches one component of a path. The most distinctive come first.
_PATTERNS = {
    GRADESCOPE: re.compile(r"submission_\d+$"),
    BLACKBOARD: re.compile(
        r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(?:(?P<receipt>\.txt$)|_)", re.DOTALL
    ),
    MOODLE: re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+"),
    # The look-arounds keep a date, as in ada_2026_10_12.ipynb, from passing for two ids.
    CANVAS: re.compile(
        r"(?:(?P<hidden_late>late_)?anon_(?P<alias>[a-z\d]{5})_\d+"
        r"|(?P<name>.+?)(?<!_20\d\d)(?P<late>[_-]late)?_(?!20\d\d_\d\d?_|\d\d?_\d\d?_20\d\d)"
        r"(?P<id>[1-9]\d*)(?:_[1-9]\d*(?=_)|(?=_(?:text|link)\.html$)))_",
        re.IGNORECASE,
    ),
}
_METADATA = "submission_metadata.yml"
_EXTENSION = re.compile(r"\.ipynb.*$|\.[a-z]{1,4}$", re.IGNORECASE)
_DOWNLOAD_SUFFIX = re.compile(r"(\s*\(\d+\)|\s*-\s*copy\s*\d*|\s+copy(\s+\d+)?)+$", re.IGNORECASE)
_ZIP = re.compile(r"(\.ipynb)?\.zip$", re.IGNORECASE)
# What Colab, macOS and the book's own site put in a download's name.
_NO_NAME = r"^copy of |^archive$|^assignments$|(?<![^ _-])assignments_"
# What a student calls one of several files.
_VERSION = re.compile(r"draft|final|backup|scratch|untitled|^(old|new|v\d+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Sender:
    """A student, and what the platform says about one of their attempts."""

    name: str
    platform: str = ""
    id: str = ""
    email: str = ""
    time: datetime | None = None
    late: bool | None = None
    # The start of a file name that the platform would tie to this attempt.
    label: str = ""
    note: str = ""

    @property
    def who(self) -> tuple[str, str]:
        return self.platform, self.email or self.id or self.name


def student_name(file: PurePath, assignments: Iterable[str]) -> str:
    """The first folder of the relative path `file`, or else its name, less any assignment's."""
    parts = [*(_ZIP.sub("", part) for part in file.parts[:-1]), _EXTENSION.sub("", file.name)]
    titles = "|".join(map(re.escape, assignments))
    for part in parts:
        name = _DOWNLOAD_SUFFIX.sub("", part)
        name = re.sub(rf"(?:{_NO_NAME}|{titles})[ _-]*", "", name, flags=re.IGNORECASE)
        if name := name.strip(" _-"):
            return printable(name)
    # Nameless downloads differ only in their suffix, so it stays.
    return printable(parts[0] if _ZIP.search(file.parts[0]) else parts[-1])


def _canvas(found: re.Match[str]) -> Sender:
    repeated = re.search(r"-\d\d?\.\w+$", found.string)
    return Sender(
        found["name"] or f"anon_{found['alias']}",
        CANVAS,
        found["id"] or "",
        late=bool(found["late"] or found["hidden_late"]),
        label=found[0],
        note=f"perhaps a repeated upload: the name ends in {repeated[0]}" if repeated else "",
    )


def _moodle(found: re.Match[str]) -> Sender:
    label = f"{found['name'].replace('_', ' ')}_{found['id']}_assignsubmission_file_"
    return Sender(found["name"], MOODLE, found["id"], label=label)


class _Blackboard:
    """The title and the username may both hold underscores, so one name cannot be split alone."""

    def __init__(self, found: Sequence[tuple[File, re.Match[str]]]) -> None:
        self.people: dict[str, tuple[str, str]] = {}
        for file, match in found:
            text = file.data.decode("utf-8-sig", errors="replace") if match["receipt"] else ""
            if person := re.search(r"^[^:\n]+: *(.+) \((.+)\)\s*$", text.partition("\n")[0]):
                self.people[match["owner"]] = person[1], person[2]
        owners = {match["owner"] for _, match in found}
        self.title = os.path.commonprefix(list(owners)).rpartition("_")[0]

    def sender(self, found: re.Match[str]) -> Sender:
        owner = found["owner"]
        user = owner.removeprefix(f"{self.title}_") if self.title else owner.rpartition("_")[2]
        user = re.sub(r"^\d+_", "", user)  # The rest of the title, if those differ by a number.
        name, user = self.people.get(owner, (user, user))
        try:
            time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            time = None
        return Sender(name, BLACKBOARD, user, time=time)


class _RubyYaml(yaml.BaseLoader):
    """Keeps every value as text, so that an id such as 007 survives and no tag is obeyed."""


_RubyYaml.add_constructor(
    "!binary",
    lambda loader, node: yaml.SafeLoader("").construct_yaml_binary(node).decode(errors="replace"),
)


def _moment(value: Any) -> datetime | None:
    text = str(value.get("utc", "") if isinstance(value, dict) else value)
    try:
        time = datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d\d:?\d\d$)", "", text))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _gradescope(metadata: File) -> dict[PurePosixPath, list[Sender]]:
    """The submitters of each folder or file beside the metadata."""
    # Ruby may end a document after a block of text, and then carry on with it.
    text = re.sub(r"^\.\.\.\s*$", "", metadata.data.decode(errors="replace"), flags=re.MULTILINE)
    try:
        entries = yaml.load(text, _RubyYaml).items()
        return {metadata.path.parent / key: list(_submitters(entry)) for key, entry in entries}
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
    except (AttributeError, TypeError, RecursionError):
        cause = metadata.refused or "it is empty, or laid out in another way"
    raise CourseError(f"{metadata.path} must list Gradescope's submitters: {cause}")


def _submitters(entry: dict[str, Any]) -> Iterator[Sender]:
    people, others = entry.get(":submitters") or [], len(entry.get(":history") or [])
    notes = [f"in a group of {len(people)}"] if len(people) > 1 else []
    notes += [f"repeated: Gradescope exported 1 of {others + 1} attempts"] if others else []
    for person in people:
        name, sid, email = (str(person.get(key, "")) for key in (":name", ":sid", ":email"))
        time = _moment(entry.get(":created_at"))
        yield Sender(name or email, GRADESCOPE, sid, email, time, note="; ".join(notes))


class _Match(NamedTuple):
    platform: str
    found: re.Match[str]
    folder: tuple[str, ...]


def _matches(path: PurePosixPath, platforms: Iterable[str]) -> Iterator[_Match]:
    """Outermost first, because a student chooses the names inside."""
    for depth, part in enumerate(path.parts):
        is_file = depth == len(path.parts) - 1 or _ZIP.search(part)
        for platform in platforms:
            if (is_file or platform != CANVAS) and (found := _PATTERNS[platform].match(part)):
                yield _Match(platform, found, path.parts[:depth])


def _platform_names(
    paths: Sequence[PurePosixPath], shared: tuple[str, ...]
) -> dict[PurePosixPath, _Match]:
    """The part of each path that a platform wrote, if there is one."""
    every = [(path, match) for path in paths for match in _matches(path, _PATTERNS)]
    votes = Counter(platform for _, platform in {(path, m.platform) for path, m in every})
    platforms = sorted(_PATTERNS, key=lambda platform: -votes[platform])
    ids = defaultdict(set)
    for path, match in every:
        if match.platform == CANVAS and path.suffix.lower() == ".ipynb":
            ids[match.folder].add(match.found["id"] or match.found["alias"])

    def is_real(match: _Match) -> bool:
        """Inside their own folder, a student may well write hw_1_2_final or submission_1."""
        is_class = match.folder == shared[: len(match.folder)]
        if match.platform == CANVAS:
            return is_class or len(ids[match.folder]) > 1
        return is_class or match.platform != GRADESCOPE

    first = ((path, next(filter(is_real, _matches(path, platforms)), None)) for path in paths)
    return {path: match for path, match in first if match}


def _holds_a_class(notebooks: Iterable[PurePosixPath], assignments: Sequence[str]) -> bool:
    """Whether these paths, from the folder that they share, name more than one student."""
    names = {student_name(path, assignments) for path in notebooks}
    nameless = [n for n in names if _VERSION.search(n) or any(title in n for title in assignments)]
    return len(names) - len(nameless) > 1


def senders(files: Sequence[File], assignments: Sequence[str]) -> list[tuple[File, Sender]]:
    """Each file with its sender, once for each member of a group.

    Gradescope's metadata is left out. A Blackboard receipt stays, as it may be all that was sent.
    """
    notebooks = [file.path for file in files if file.path.suffix.lower() == ".ipynb"]
    shared = tuple(os.path.commonprefix([path.parts[:-1] for path in notebooks]))
    wrapper = PurePosixPath(*shared)
    if not _holds_a_class((path.relative_to(wrapper) for path in notebooks), assignments):
        wrapper = PurePosixPath()
    written = _platform_names([file.path for file in files], shared)
    exports = [file for file in files if file.path.name == _METADATA and file.path not in written]
    listed = {path: people for file in exports for path, people in _gradescope(file).items()}
    blackboard = _Blackboard(
        [(f, m.found) for f in files if (m := written.get(f.path)) and m.platform == BLACKBOARD]
    )
    readers = {CANVAS: _canvas, MOODLE: _moodle, BLACKBOARD: blackboard.sender}

    def of(path: PurePosixPath) -> list[Sender]:
        if people := next(filter(None, map(listed.get, [*reversed(path.parents), path])), None):
            return people
        if path not in written:
            inside = path.relative_to(wrapper) if wrapper in path.parents else path
            return [Sender(student_name(inside, assignments))]
        platform, found, _ = written[path]
        if platform == GRADESCOPE:
            return [Sender(found[0], note=f"no {_METADATA} names this student")]
        return [readers[platform](found)]

    return [
        (file, replace(sender, name=printable(sender.name)))
        for file in files
        if file not in exports
        for sender in of(file.path)
    ]


def original_name(path: PurePosixPath, sender: Sender) -> str:
    """The file's name without what the platform put before it."""
    found = _PATTERNS[sender.platform].match(path.name) if sender.platform else None
    return path.name[found.end() :].removeprefix("_") if found else path.name


def is_platforms_own(path: PurePosixPath) -> bool:
    """Whether this is a receipt, which the student did not write."""
    found = _PATTERNS[BLACKBOARD].match(path.name)
    return bool(found and found["receipt"])
