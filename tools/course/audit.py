"""Search what is about to be published for solutions, their pictures and hidden tests."""

import base64
import html
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.course import CourseError, editions
from tools.course.images import INLINE, is_shown

_REGION = re.compile(
    r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)[^\n]*\n(.*?)\n[^\n]*END \1", re.DOTALL
)
_TEXT = {".html", ".ipynb", ".js", ".json", ".md", ".py", ".tex", ".toml", ".txt"}
_IMAGES = {".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"}
# A shorter passage, such as a one-line formula, may well be in the book in its own right.
_SHORTEST = 60
_SHORTEST_NEARBY = 20


def _squeeze(text: str) -> str:
    """Letters and digits alone, so that indentation, quoting and markup make no difference."""
    return re.sub(r"[\W_]+", "", text)


def _secret_parts(source: Path) -> Iterator[tuple[str, dict[str, Any], list[str]]]:
    """Each cell of each edition: where it is, the cell, and the passages that a release removes."""
    for name, paths in editions(source).items():
        for cell in (cell for path in paths for cell in json.loads(path.read_bytes())["cells"]):
            text, marks = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
            passages = [region[2] for region in _REGION.finditer(text)]
            if marks.get("solution") and not passages:
                passages = text.split("\n\n") if cell["cell_type"] == "markdown" else [text]
            yield f"{name}, cell {marks.get('grade_id')}", cell, passages


def secrets(source: Path, suspect: str = "") -> dict[str, str]:
    """The squeezed text of each solution, hidden test and rubric, and the cell that it is from.

    Those of the assignment `suspect` count even if they are short.
    """
    return {
        passage: where
        for where, _, passages in _secret_parts(source)
        for passage in map(_squeeze, passages)
        if len(passage) >= (_SHORTEST_NEARBY if where.startswith(f"{suspect},") else _SHORTEST)
    }


def secret_images(source: Path) -> dict[str, str]:
    """The same for each picture that students are not meant to see, in base 64."""
    found: dict[str, str] = {}
    for where, cell, passages in _secret_parts(source):
        public = "".join(cell["source"])
        for passage in passages:
            public = public.replace(passage, "")
        bundles = [
            bundle
            for name, bundle in cell.get("attachments", {}).items()
            if not is_shown(name, public)
        ]
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            bundles += [output.get("data", {}) for output in cell.get("outputs", [])]
        images = INLINE.findall("\n".join(passages))
        images += ["".join(b[kind]) for b in bundles for kind in b if kind.startswith("image/")]
        found |= dict.fromkeys(filter(None, map(_squeeze, images)), where)
    return found


def _files(path: Path, kinds: set[str]) -> Iterator[tuple[str, bytes]]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.suffix in (".whl", ".zip") and zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                names = [name for name in archive.namelist() if Path(name).suffix.lower() in kinds]
                yield from ((f"{file}/{name}", archive.read(name)) for name in names)
        elif file.suffix.lower() in kinds and file.is_file():
            yield str(file), file.read_bytes()


def _unescaped(text: str) -> str:
    return re.sub(r"\\(?:[\\nrt]|u[0-9a-f]{4})", "", text)


def _plain(name: str, data: bytes) -> str:
    text = data.decode(errors="replace")
    if name.endswith(".html"):
        return html.unescape(re.sub(r"<[^>]*>", "", text))
    return _unescaped(text) if name.endswith((".ipynb", ".json", ".js")) else text


def _with_images(name: str, data: bytes) -> str:
    """The file as it is, since a page keeps a picture inside a tag, and a picture's base 64."""
    encoded = base64.b64encode(data).decode() if Path(name).suffix.lower() in _IMAGES else ""
    return _unescaped(data.decode(errors="replace")) + encoded


def leaks(path: Path, source: Path, suspect: str = "") -> list[str]:
    """A line for each secret that is in a file under `path`, or inside a wheel or zip file."""
    passages, images = secrets(source, suspect), secret_images(source)
    found, searched = [], 0
    for name, data in _files(path, _TEXT | _IMAGES if images else _TEXT):
        searched += 1
        text = _squeeze(_plain(name, data))
        found += [f"{name} holds part of {cell}" for s, cell in passages.items() if s in text]
        text = _squeeze(_with_images(name, data)) if images else ""
        found += [f"{name} holds a picture from {cell}" for s, cell in images.items() if s in text]
    if not searched:
        raise CourseError(f"there is no text file, wheel or zip file to search in {path}")
    return list(dict.fromkeys(found))
