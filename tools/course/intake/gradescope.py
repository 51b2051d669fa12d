"""Gradescope's export: a folder for each submission, and one file that lists who made each."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

import yaml

from tools.course import CourseError
from tools.course.intake.senders import GRADESCOPE, Download, Reading, Sender
from tools.course.intake.unpack import File

_METADATA = "submission_metadata.yml"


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


def _listed(metadata: File) -> dict[PurePosixPath, list[Sender]]:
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


def read(download: Download) -> Reading:
    named = [file for file in download.files if file.path.name == _METADATA]
    # One that lies deeper was handed in by a student.
    depth = min((len(file.path.parts) for file in named), default=0)
    reading = Reading(depth=depth - 1)
    for export in (file for file in named if len(file.path.parts) == depth):
        listed = _listed(export)
        people = Counter(sender.who for senders in listed.values() for sender in senders)
        if alike := [name for (*_, name), count in people.items() if count > 1]:
            raise CourseError(
                f"{export.path} must tell the students apart, but lists {alike} twice with the "
                "same name, id and email. Give each a different :email there"
            )
        reading.senders[export.path] = []
        for path in download.paths:
            if senders := next(filter(None, map(listed.get, [*path.parents, path])), None):
                reading.senders[path] = senders
    return reading
