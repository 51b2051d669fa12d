"""List the files of a folder or a zip file, and of the zip files inside it.

Everything is unpacked in memory, so no name in an archive decides where anything is written.
"""

import contextlib
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from tools.course import CourseError

MB = 10**6


class Limits(NamedTuple):
    files: int
    size: int


DOWNLOAD = Limits(files=20_000, size=1000 * MB)
# For each zip file inside the download, with all that it holds.
INNER_ZIP = Limits(files=1000, size=100 * MB)
LARGEST_FILE = 50 * MB
DEEPEST_ZIP = 3

_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages", "node_modules"}
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


@dataclass(frozen=True)
class File:
    """A file's place in the download, and its content or the reason why it was not read."""

    path: PurePosixPath
    data: bytes = b""
    refused: str = ""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]


class _Refused(Exception):
    pass


class _Allowance:
    def __init__(self, limits: Limits) -> None:
        self.limits, self.files, self.size = limits, 0, 0

    def spend(self, file: File) -> File:
        self.files, self.size = self.files + 1, self.size + len(file.data)
        if self.files > self.limits.files:
            raise _Refused(f"it holds more than {self.limits.files:,} files")
        if self.size > self.limits.size:
            raise _Refused(f"it unpacks to more than {self.limits.size / MB:,g} MB")
        return file


def _is_litter(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") or part in _LITTER for part in parts)


def _find(folder: Path, skip: Path) -> list[Path]:
    """Every file under `folder`, except hidden ones, editors' litter and those under `skip`."""
    if not folder.is_dir():
        raise CourseError(f"submissions must be a folder or a zip file, got {folder}")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if (path.is_file() or not path.exists())
        and skip.resolve() not in path.resolve().parents
        and not _is_litter(path.relative_to(folder).parts)
    ]
    if not files:
        raise CourseError(f"submissions must hold at least one file, got the empty {folder}")
    return files


def _read(path: PurePosixPath, stream: IO[bytes]) -> File:
    # The size that an archive declares may be false.
    data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        return File(path, refused=f"it is larger than {LARGEST_FILE / MB:g} MB")
    return File(path, data)


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & 0x800:
        # Many programs write UTF-8 without the flag that says so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: PurePosixPath) -> File:
    if member.flag_bits & 1:
        return File(path, refused="it is locked with a password")
    # zipfile cannot limit the output of the other methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return File(path, refused="it is compressed by a method other than deflate")
    if member.file_size > LARGEST_FILE:
        return File(path, refused=f"it is larger than {LARGEST_FILE / MB:g} MB")
    try:
        with archive.open(member) as stream:
            return _read(path, stream)
    except _DAMAGED as error:
        return File(path, refused=f"it is damaged ({error})")


def _members(source: Path | IO[bytes], under: PurePosixPath) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGED:
        raise _Refused("it is not a whole zip file") from None
    with archive:
        for member in sorted(archive.infolist(), key=_parts):
            parts = _parts(member)
            if parts and not member.filename.endswith(("/", "\\")) and not _is_litter(parts):
                yield _member(archive, member, under.joinpath(*parts))


def _on_disk(download: Path, skip: Path) -> Iterator[File]:
    folder = download.parent if download.is_file() else download
    paths = [download] if download.is_file() else _find(folder, skip)
    for path in paths:
        relative = PurePosixPath(path.relative_to(folder).as_posix())
        try:
            with path.open("rb") as stream:
                file = _read(relative, stream)
        except OSError as error:
            file = File(relative, refused=f"it cannot be read ({error.strerror})")
        yield file
    # A student whose folder gave no file must not vanish from the grades.
    seen = {path.relative_to(folder).parts[0] for path in paths}
    for path in sorted(download.glob("*")):
        if not (
            path.name in seen
            or _is_litter((path.name,))
            or skip.resolve().is_relative_to(path.resolve())
        ):
            refused = "it is a link, which is not followed" if path.is_symlink() else ""
            yield File(PurePosixPath(path.name), refused=refused)


def _is_zip(file: File) -> bool:
    # Word files and NumPy's are zip files too, so the content alone does not decide.
    suffix = file.path.suffix.lower()
    named_zip = suffix == ".zip" and not file.data.lstrip().startswith(b"{")
    return not file.refused and (named_zip or (suffix == ".ipynb" and file.data[:2] == b"PK"))


def _opened(file: File, depth: int, allowance: _Allowance) -> list[File]:
    """`file`, or its contents if it is a zip file that lies inside `depth` others."""
    if not _is_zip(file):
        return [file]
    if depth >= DEEPEST_ZIP:
        raise _Refused(f"it nests zip files more than {DEEPEST_ZIP} deep")
    members = _members(io.BytesIO(file.data), file.path)
    inside = [
        f for member in members for f in _opened(allowance.spend(member), depth + 1, allowance)
    ]
    return inside or [File(file.path)]


def _renumbered(files: list[File]) -> list[File]:
    """A zip file can hold one name twice, and neither file should hide the other."""
    unique: dict[PurePosixPath, File] = {}
    for file in files:
        path, numbers = file.path, count(2)
        while path in unique:
            path = file.path.with_name(f"{file.path.stem} ({next(numbers)}){file.path.suffix}")
        unique[path] = File(path, file.data, file.refused)
    return list(unique.values())


def unpack(download: Path, skip: Path) -> list[File]:
    """The files of a folder or a zip file. An inner zip file becomes a folder of the same name.

    A file or an inner zip file that passes a limit is refused alone, and the rest are kept.
    """
    is_zip = download.is_file() and download.suffix.lower() != ".ipynb"
    outer = _members(download, PurePosixPath()) if is_zip else _on_disk(download, skip)
    files: list[File] = []
    allowance = _Allowance(DOWNLOAD)
    try:
        for file in outer:
            try:
                inside = _opened(file, 1, _Allowance(INNER_ZIP))
            except _Refused as refusal:
                inside = [File(file.path, refused=str(refusal))]
            files += map(allowance.spend, inside)
    except _Refused as refusal:
        raise CourseError(f"submissions cannot be {download}: {refusal}") from None
    if not files:
        raise CourseError(f"submissions must hold at least one file, got the empty {download}")
    return _renumbered(files)
