"""What the reader of each layout is given, and what it reports."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath

from tools.course.intake.unpack import File
from tools.course.results import Result

AUTOLAB, BLACKBOARD, BRIGHTSPACE = "Autolab", "Blackboard", "Brightspace"
CANVAS, GRADESCOPE, MOODLE = "Canvas", "Gradescope", "Moodle"


@dataclass(frozen=True)
class Sender:
    """A student, and what the platform says about one of their attempts."""

    name: str
    platform: str = ""
    id: str = ""
    email: str = ""
    time: datetime | None = None
    version: int = 0
    late: bool | None = None
    # What the platform put before the file's own name, or made a folder of.
    prefix: str = ""
    # The start of a file name that the platform would tie to this attempt.
    label: str = ""
    note: str = ""

    @property
    def who(self) -> tuple[str, str, str]:
        return self.platform, self.email or self.id, self.name


@dataclass(frozen=True)
class Download:
    files: Sequence[File]
    # Each file that may be an attempt, and its assignment, or "" if that cannot be told.
    attempts: Mapping[PurePosixPath, str]
    assignments: Sequence[str]
    # What is already in the folder of results.
    earlier: Sequence[Result] = ()

    @property
    def paths(self) -> list[PurePosixPath]:
        return [file.path for file in self.files]

    @property
    def titles(self) -> str:
        """A pattern for the name of any assignment, but not inside a longer word."""
        names = map(re.escape, sorted(self.assignments, key=len, reverse=True))
        return rf"(?<![^\W_])(?:{'|'.join(names)})(?![^\W_])"

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[File, int, re.Match[str]]]:
        """Each file, with the depth of the outermost part of its path that matches, and the match.

        A student chooses the names inside.
        """
        for file in self.files:
            for depth, part in enumerate(file.path.parts):
                if found := pattern.match(part):
                    yield file, depth, found
                    break


@dataclass
class Reading:
    """The senders of the files that fit a layout. A file of the platform's own has none."""

    senders: dict[PurePosixPath, list[Sender]] = field(default_factory=dict)
    depth: int = 0
    # Why this reading needs the instructor's word.
    doubt: str = ""

    def add(self, file: File, depth: int, sender: Sender) -> None:
        self.senders[file.path] = [sender]
        self.depth = max(self.depth, depth)
