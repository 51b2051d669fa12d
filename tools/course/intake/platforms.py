"""The platforms that name their files as no student would."""

import os
import re
from datetime import datetime

from tools.course.intake.senders import (
    AUTOLAB,
    BLACKBOARD,
    BRIGHTSPACE,
    MOODLE,
    Download,
    Reading,
    Sender,
)

_AUTOLAB = re.compile(r"(?P<email>[^@\s]+@[a-z\d.-]+)_(?P<version>\d{1,9})_", re.IGNORECASE)
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(?:(?=\.txt$)|_)", re.DOTALL
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*)(?: - |$)"
)
# The default group has no number.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?")


def _time(text: str, *forms: str) -> datetime | None:
    for form in forms:
        try:
            return datetime.strptime(text, form)
        except ValueError:
            continue
    return None


def autolab(download: Download) -> Reading:
    reading = Reading()
    for file, depth, found in download.matches(_AUTOLAB):
        email, version = found["email"], int(found["version"])
        sender = Sender(email, AUTOLAB, email=email, version=version, prefix=found[0])
        reading.add(file, depth, sender)
    return reading


def is_receipt(name: str, sender: Sender) -> bool:
    """Blackboard writes one for each attempt. It may be all that was sent."""
    return sender.platform == BLACKBOARD and name == f"{sender.prefix}.txt"


def blackboard(download: Download) -> Reading:
    matches, people = list(download.matches(_BLACKBOARD)), {}
    for file, _, found in matches:
        if file.path.name == f"{found[0]}.txt":
            line = file.data.decode("utf-8-sig", errors="replace").partition("\n")[0]
            if person := re.search(r"^[^:\n]+: *(.+) \((.+)\)\s*$", line):
                people[found["owner"]] = person[1], person[2]
    # The title and the username may both hold underscores, so one name cannot be split alone.
    title = os.path.commonprefix([found["owner"] for *_, found in matches]).rpartition("_")[0]
    reading = Reading()
    for file, depth, found in matches:
        owner = found["owner"]
        user = owner.removeprefix(f"{title}_") if title else owner.rpartition("_")[2]
        user = re.sub(r"^\d+_", "", user)  # The rest of the title, if those differ by a number.
        name, user = people.get(owner, (user, user))
        time = _time(found["time"], "%Y-%m-%d-%H-%M-%S")
        reading.add(file, depth, Sender(name, BLACKBOARD, user, time=time, prefix=found[0]))
    return reading


def _brightspace_time(text: str) -> datetime | None:
    # The colon is left out, so 105 PM is five past one.
    text = re.sub(r" (\d\d?)[_:]?(\d\d)\s*([AP]M)?$", r" \1:\2\3", text.replace(",", ""))
    days = "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"
    return _time(text, *(f"{day} {clock}" for day in days for clock in ("%I:%M%p", "%H:%M")))


def brightspace(download: Download) -> Reading:
    reading, paths = Reading(), set(download.paths)
    for file, depth, found in download.matches(_BRIGHTSPACE):
        time = _brightspace_time(found["time"])
        note = "" if time else f"its time could not be read: {found['time']}"
        name, prefix = found["name"], found[0]
        sender = Sender(name, BRIGHTSPACE, found["id"], time=time, prefix=prefix, note=note)
        reading.add(file, depth, sender)
        if (index := file.path.parents[-depth - 1] / "index.html") in paths:
            reading.senders[index] = []
    return reading


def moodle(download: Download) -> Reading:
    reading = Reading()
    for file, depth, found in download.matches(_MOODLE):
        name, number = found["name"], found["id"] or ""
        label = f"{name.replace('_', ' ')}_{number}_assignsubmission_file_" if number else ""
        reading.add(file, depth, Sender(name, MOODLE, number, prefix=found[0], label=label))
    return reading
