"""A download is unpacked within its limits, and one student's zip file cannot spoil it."""

import io
import warnings
import zipfile
from pathlib import PurePosixPath

import pytest
from coursework import zipped

from tools.course import CourseError
from tools.course.grade import kept_at
from tools.course.intake import unpack


@pytest.fixture
def unpacked(tmp_path):
    def run(content):
        path = tmp_path / "download.zip"
        path.write_bytes(zipped(content) if isinstance(content, dict) else content)
        files = unpack.unpack(path, tmp_path / "out")
        assert list(tmp_path.iterdir()) == [path]
        return {str(file.path): file.refused or file.data for file in files}

    return run


def test_a_zip_and_its_folder_give_the_same_files_without_litter(unpacked, tmp_path):
    inner = zipped({"w/a.ipynb": "1", "__MACOSX/w/._a.ipynb": "", "v/site-packages/x.py": ""})
    files = {"Ada.ZIP": inner, "b/.ipynb_checkpoints/b.ipynb": "", "b/b.docx": zipped({"x": ""})}
    expected = {"Ada.ZIP/w/a.ipynb": b"1", "b/b.docx": files["b/b.docx"]}
    assert unpacked(files) == expected
    zipfile.ZipFile(tmp_path / "download.zip").extractall(tmp_path / "in")
    assert {str(f.path): f.data for f in unpack.unpack(tmp_path / "in", tmp_path / "o")} == expected


@pytest.mark.parametrize(
    "name",
    [
        "../../x.ipynb",
        "/tmp/x.ipynb",
        "..\\..\\x.ipynb",
        "C:\\x.ipynb",
        "é" * 400,
        "d/" * 3000 + "x",
    ],
    ids=range(6),
)
def test_no_name_leads_out_of_the_results(name, unpacked, tmp_path):
    (path,) = unpacked({name: "1"})
    kept = kept_at(tmp_path, "quiz", PurePosixPath(path))
    assert kept.resolve().is_relative_to(tmp_path / "notebooks")
    kept.parent.mkdir(parents=True)
    kept.touch()


def _locked():
    data = bytearray(zipped({"a.ipynb": "1"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def _understated():
    """Its directory says that 5,000 bytes are 5."""
    data = bytearray(zipped({"a.ipynb": "1" * 5000}))
    size = data.index(b"PK\1\2") + 24
    data[size : size + 4] = (5).to_bytes(4, "little")
    return bytes(data)


@pytest.mark.parametrize(
    "inner, reason",
    [
        (zipped({str(n): "" for n in range(4)}), "more than 3 files"),
        (zipped({str(n): "1" * 900 for n in range(3)}), "unpacks to more than 0.002 MB"),
        (zipped({"a.ipynb": "1" * 1001}), "larger than 0.001 MB"),
        (zipped({"b.zip": zipped({"c.zip": zipped({"d": ""})})}), "more than 3 deep"),
        (zipped({"a.ipynb": "1"})[:-30], "not a whole zip file"),
        (zipped({"a.ipynb": "1"}, zipfile.ZIP_BZIP2), "other than deflate"),
        (_locked(), "password"),
        (_understated(), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_inner_zip_is_refused_alone(inner, reason, unpacked, monkeypatch):
    monkeypatch.setattr(unpack, "INNER_ZIP", unpack.Limits(files=3, size=2000))
    monkeypatch.setattr(unpack, "LARGEST_FILE", 1000)
    files = unpacked({"Ada.zip": inner, "Bo.zip": zipped({"b.zip": zipped({"c": "1" * 1000})})})
    assert files.pop("Bo.zip/b.zip/c") == b"1" * 1000
    (refusal,) = files.values()
    assert reason in refusal


@pytest.mark.parametrize(
    "content, message",
    [
        ({str(n): "" for n in range(4)}, "more than 3 files"),
        ({"a": "1" * 2001}, "unpacks to more than"),
        ({".DS_Store": ""}, "at least one file"),
        (b"<html>", "not a whole zip file"),
    ],
)
def test_a_bad_download_stops_with_the_reason(content, message, unpacked, monkeypatch):
    monkeypatch.setattr(unpack, "DOWNLOAD", unpack.Limits(files=3, size=2000))
    with pytest.raises(CourseError, match=f"^submissions.*{message}"):
        unpacked(content)


def test_a_repeated_name_keeps_both_files_and_unflagged_accents_are_read(unpacked):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive, warnings.catch_warnings(action="ignore"):
        archive.writestr("ZoXX.ipynb", "1")
        archive.writestr("ZoXX.ipynb", "2")
    files = unpacked(stream.getvalue().replace(b"XX", "ë".encode()))
    assert files == {"Zoë.ipynb": b"1", "Zoë (2).ipynb": b"2"}
