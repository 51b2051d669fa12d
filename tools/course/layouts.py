"""Tell who handed in each file, from the way in which each platform lays out its bulk download.

nbgrader's collector plugins would need a pattern from the instructor, read no receipt or metadata
file, and unpack without limits.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePath, PurePosixPath
from typing import Any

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
    stem = _EXTENSION.sub("", file.name)
    titles = "|".join(map(re.escape, assignments))
    for part in (*file.parts[:-1], stem):
        name = _DOWNLOAD_SUFFIX.sub("", re.sub(r"(\.ipynb)?\.zip$", "", part, flags=re.I))
        # The book's site puts the notebook's folder, assignments, before the name of a download.
        name = re.sub(
            rf"(?:^assignments$|(?<![^ _-])assignments_|{titles})[ _-]*", "", name, flags=re.I
        )
        if name := name.strip(" _-"):
            return printable(name)
    # Nameless downloads differ only in their suffix, so it stays.
    return printable(stem)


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
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError) as error:
        cause = metadata.refused or " ".join(str(error).split())
        raise CourseError(f"{metadata.path} must list Gradescope's submitters: {cause}") from None


def _submitters(entry: dict[str, Any]) -> Iterator[Sender]:
    people, others = entry.get(":submitters") or [], len(entry.get(":history") or [])
    notes = [f"in a group of {len(people)}"] if len(people) > 1 else []
    notes += [f"repeated: Gradescope exported 1 of {others + 1} attempts"] if others else []
    for person in people:
        name, sid, email = (str(person.get(key, "")) for key in (":name", ":sid", ":email"))
        time = _moment(entry.get(":created_at"))
        yield Sender(name or email, GRADESCOPE, sid, email, time, note="; ".join(notes))


def _matches(path: PurePosixPath, platforms: Iterable[str]) -> Iterator[tuple[str, re.Match[str]]]:
    """Outermost first, because a student chooses the names inside."""
    for part in path.parts:
        for platform in platforms:
            is_file = part == path.name or part.lower().endswith(".zip")
            if (is_file or platform != CANVAS) and (found := _PATTERNS[platform].match(part)):
                yield platform, found


def _wrapper(paths: Sequence[PurePosixPath], assignments: Sequence[str], zipped: bool) -> int:
    """How many leading folders hold the whole class, as when a folder was zipped to be sent."""
    notebooks = [path.parts for path in paths if path.suffix.lower() == ".ipynb"]
    shared = os.path.commonprefix([parts[:-1] for parts in notebooks])
    below = {student_name(PurePosixPath(*p[len(shared) :]), assignments) for p in notebooks}
    named = [name for name in below if not any(title in name for title in assignments)]
    zipped = zipped or any(part.lower().endswith(".zip") for part in shared)
    return len(shared) if zipped and len(named) > 1 else 0


def senders(
    files: Sequence[File], assignments: Sequence[str], *, zipped: bool = False
) -> list[tuple[File, Sender]]:
    """Each file with its sender, once for each member of a group.

    Gradescope's metadata is left out. A Blackboard receipt stays, as it may be all that was sent.
    """
    votes = Counter(p for file in files for p in {p for p, _ in _matches(file.path, _PATTERNS)})
    platforms = sorted(_PATTERNS, key=lambda platform: -votes[platform])
    first = {file.path: next(_matches(file.path, platforms), ("", None)) for file in files}
    exports = [
        file
        for file in files
        if file.path.name == _METADATA and not any(_matches(file.path.parent, platforms))
    ]
    listed = {path: people for file in exports for path, people in _gradescope(file).items()}
    blackboard = _Blackboard(
        [
            (f, found)
            for f in files
            if (found := first[f.path][1]) and first[f.path][0] == BLACKBOARD
        ]
    )
    readers = {CANVAS: _canvas, MOODLE: _moodle, BLACKBOARD: blackboard.sender}
    depth = _wrapper([file.path for file in files], assignments, zipped)

    def of(path: PurePosixPath) -> list[Sender]:
        platform, found = first[path]
        if people := next(filter(None, map(listed.get, [*reversed(path.parents), path])), None):
            return people
        if found is None:
            inside = PurePosixPath(*path.parts[min(depth, len(path.parts) - 1) :])
            return [Sender(student_name(inside, assignments))]
        if platform == GRADESCOPE:
            return [Sender(found[0], note=f"no {_METADATA} names this student")]
        return [readers[platform](found)]

    return [
        (file, replace(sender, name=printable(sender.name)))
        for file in files
        if file not in exports
        for sender in of(file.path)
    ]


def is_platforms_own(path: PurePosixPath) -> bool:
    """Whether this is a receipt, which the student did not write."""
    found = _PATTERNS[BLACKBOARD].match(path.name)
    return bool(found and found["receipt"])
