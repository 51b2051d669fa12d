"""Canvas's names, NAME_USER_UPLOAD_FILE. Students write such names too, so one proves nothing."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from tools.course.intake.senders import CANVAS, Download, Reading, Sender
from tools.course.intake.unpack import File

_ANONYMOUS = r"(?P<late>late_)?(?P<name>anon_[a-z\d]{5})(?P<id>)"
# The look-arounds keep a date, as in ada_2026_10_12.ipynb, from passing for two ids.
_NAMED = (
    r"(?P<name>%s)(?<!_20\d\d)(?P<late>[_-]late)?"
    r"_(?!20\d\d_\d\d?_|\d\d?_\d\d?_20\d\d)(?P<id>[1-9]\d*)"
)
_UPLOAD = r"(?:_(?P<upload>[1-9]\d*)_(?=.*\.)|_(?=(?:text|link)\.html$))"
_FORMS = [re.compile(form + _UPLOAD, re.IGNORECASE) for form in (_ANONYMOUS, _NAMED % ".+?")]
# Only a site that is all but empty has a user with a smaller id.
_SMALLEST_ID = 100


class _Entry(NamedTuple):
    file: File
    depth: int
    found: re.Match[str]


def _with_longer_name(found: re.Match[str]) -> re.Match[str] | None:
    """In team_1_123_4567_a.ipynb, the first number may end the name."""
    name = re.escape(f"{found['name']}_{found['id']}")
    return re.match(_NAMED % name + _UPLOAD, found.string, re.IGNORECASE)


def _entries(download: Download) -> list[_Entry]:
    matches = (_Entry(*match) for form in reversed(_FORMS) for match in download.matches(form))
    entries = list({entry.file.path: entry for entry in matches}.values())
    longer = {e.found.string: other for e in entries if (other := _with_longer_name(e.found))}
    plain = [e.found["upload"] for e in entries if e.found.string not in longer]
    sizes = [math.log(int(upload)) for upload in plain if upload]

    def is_longer(found: re.Match[str], other: re.Match[str]) -> bool:
        if int(found["id"]) < _SMALLEST_ID <= int(other["id"]) or not other["upload"]:
            return True
        if sizes:
            # Files that were uploaded in the same few days have numbers of the same size.
            usual = statistics.median(sizes)
            gaps = [abs(math.log(int(split["upload"])) - usual) for split in (other, found)]
            return gaps[0] < gaps[1]
        return len({e.found["name"] for e in entries}) == 1 < len({e.found["id"] for e in entries})

    chosen = []
    for entry in entries:
        other = longer.get(entry.found.string)
        chosen.append(
            entry._replace(found=other) if other and is_longer(entry.found, other) else entry
        )
    return chosen


def _has_several(pairs: Iterable[tuple[Hashable, Hashable]]) -> bool:
    """Whether some key comes with two different values."""
    values = defaultdict(set)
    for key, value in pairs:
        values[key].add(value)
    return any(len(found) > 1 for found in values.values())


def _is_students_own(notebooks: Sequence[_Entry], titles: str) -> bool:
    """Whether the names show that Canvas did not write them."""
    matches = [entry.found for entry in notebooks]
    if 2 * sum(bool(re.search(titles, found[0], re.IGNORECASE)) for found in matches) > len(
        matches
    ):
        return True
    if _has_several((found[0], found.string) for found in matches if found["upload"]):
        return True
    # A folder for each file is a folder for each student.
    folders = [(e.file.path.parts[: e.depth], e.found[0]) for e in notebooks]
    return len(dict(folders)) > 1 and not _has_several(folders)


def _doubt(matches: Sequence[re.Match[str]]) -> str:
    if len({found["name"] for found in matches}) < 2:
        return "all the files would belong to one name"
    if _has_several((found["id"], found["name"]) for found in matches if found["id"]):
        return "one id would have two names"
    if _has_several((found["upload"], found["id"]) for found in matches if found["upload"]):
        return "two students would share one upload's number"
    if any(int(found["id"]) < _SMALLEST_ID for found in matches if found["id"]):
        return "some ids would be unusually small"
    return ""


def _reading(entries: Sequence[_Entry]) -> Reading:
    reading = Reading()
    for file, depth, found in entries:
        again = re.search(r"-\d\d?\.\w+$", found.string)
        note = f"perhaps a repeated upload: the name ends in {again[0]}" if again else ""
        late, start = bool(found["late"]), found[0]
        sender = Sender(
            found["name"], CANVAS, found["id"], late=late, prefix=start, label=start, note=note
        )
        reading.add(file, depth, sender)
    reading.doubt = _doubt([entry.found for entry in entries])
    return reading


def read(download: Download) -> Reading:
    """Take the instructor's word that the download is Canvas's."""
    return _reading(_entries(download))


def suspect(download: Download) -> Reading:
    """The same reading, or an empty one if the download as a whole speaks against it."""
    entries = _entries(download)
    fitting = [entry for entry in entries if entry.file.path in download.attempts]
    is_rare = 2 * len(fitting) <= len(download.attempts) and len(entries) < len(download.files)
    if is_rare or _is_students_own(fitting, download.titles):
        return Reading()
    return _reading(entries)
