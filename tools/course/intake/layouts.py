"""Tell who handed in each file, from the layout of the download as a whole.

nbgrader's collector plugins would need a pattern from the instructor, read no receipt or metadata
file, and unpack without limits.
"""

from collections.abc import Callable
from dataclasses import replace

from tools.course import CourseError
from tools.course.intake import canvas, gradescope, plain, platforms
from tools.course.intake.senders import Download, Reading, Sender
from tools.course.intake.unpack import File
from tools.course.text import printable

# The most distinctive come first.
_PLATFORMS: dict[str, Callable[[Download], Reading]] = {
    "gradescope": gradescope.read,
    "blackboard": platforms.blackboard,
    "moodle": platforms.moodle,
    "brightspace": platforms.brightspace,
    "autolab": platforms.autolab,
    "canvas": canvas.read,
}
LAYOUTS = _PLATFORMS | {"folders": plain.folders, "files": plain.files}
_SHOWN = 12
_WAY_OUT = """\
Nothing was run. Rename or move the files, or name the layout with LAYOUT=NAME (--layout NAME):
  files    each notebook is by a different student, as in a folder for each section
  folders  each folder or zip file is one student's, and so is a name that was graded before
  or the platform: """


def _unclear(download: Download, reading: Reading, reason: str) -> CourseError:
    lines = [f"it is unclear whose work each file is: {reason}. The files would go to:"]
    # The files that the reason names come first, and then those that fit nobody.
    paths = sorted(download.paths, key=lambda p: (str(p) not in reason, p in reading.senders))
    for path in paths[:_SHOWN]:
        people = [
            f"{s.name!r}" + f", id {s.id}" * bool(s.id) for s in reading.senders.get(path, [])
        ]
        lines.append(f"  {path}: {' and '.join(people) or 'nobody'}")
    if len(paths) > _SHOWN:
        lines.append(f"  and {len(paths) - _SHOWN} more files")
    return CourseError(printable("\n".join([*lines, _WAY_OUT + ", ".join(sorted(_PLATFORMS))])))


def _recognized(download: Download) -> tuple[str, Reading]:
    readers = _PLATFORMS | {"canvas": canvas.suspect}
    readings = {name: found for name, read in readers.items() if (found := read(download)).senders}
    if not readings:
        reading = plain.guess(download)
        if reading.doubt:
            raise _unclear(download, reading, reading.doubt)
        return "plain", reading
    # Of two that fit, the outer one is the platform's. A student chose the names inside.
    name = min(readings, key=lambda name: (-len(readings[name].senders), readings[name].depth))
    if doubt := readings[name].doubt:
        reason = f"the names look like {name.title()}'s, but {doubt}"
        raise _unclear(download, readings[name], reason)
    return name, readings[name]


def senders(download: Download, layout: str = "") -> list[tuple[File, Sender]]:
    """Each student's file with its sender, once for each member of a group."""
    if layout and layout not in LAYOUTS:
        raise CourseError(f"layout must be one of {', '.join(sorted(LAYOUTS))}, got {layout!r}")
    name, reading = (layout, LAYOUTS[layout](download)) if layout else _recognized(download)
    if strays := len(download.files) - len(reading.senders):
        reason = f"{strays} of the {len(download.files)} files are not named as by {name.title()}"
        raise _unclear(download, reading, reason)
    return [
        (file, replace(sender, name=printable(sender.name)))
        for file in download.files
        for sender in reading.senders[file.path]
    ]
