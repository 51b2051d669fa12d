"""The pictures in a written answer. Each is carried as a `data:` address."""

import base64
import binascii
import hashlib
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

# What a browser shows, by the first bytes of the file. A notebook's own label is not trusted.
_KINDS = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "bmp": rb"BM",
    "svg+xml": rb".{0,500}<svg",
}
INLINE = re.compile(r"data:image/[\w.+-]+;base64,([A-Za-z0-9+/=]+)")
_LINK = re.compile(r"""!\[[^\]]{0,500}\]\(<?([^)>"]{1,500})|<img\b[^>]{0,500}?src=["']?([^"'>]+)""")


def _address(data: bytes) -> str:
    kind = next((k for k, start in _KINDS.items() if re.match(start, data, re.DOTALL)), None)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}" if kind else ""


def _decoded(text: str) -> bytes:
    try:
        return text.encode(errors="replace") if "<svg" in text else base64.b64decode(text)
    except (binascii.Error, ValueError):
        return b""


def _in_bundle(bundle: Any) -> Iterator[str]:
    """The first picture of a notebook's bundle, whose entries are forms of one thing."""
    for kind, value in bundle.items() if isinstance(bundle, dict) else ():
        text = "".join(map(str, value)) if isinstance(value, list) else str(value)
        if kind.startswith("image/") and (address := _address(_decoded(text))):
            yield address
            return


def in_cell(
    raw: Mapping[str, Any], text: str, beside: Mapping[str, bytes]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A submitted cell's pictures, and the names of those that it shows but that are not there.

    `beside` holds the student's other files, by their paths from the notebook or by name alone.
    """
    attachments, outputs = raw.get("attachments"), raw.get("outputs")
    bundles = attachments if isinstance(attachments, dict) else {}
    attached = {f"attachment:{name}": list(_in_bundle(bundle)) for name, bundle in bundles.items()}
    found = [address for addresses in attached.values() for address in addresses]
    for output in outputs if isinstance(outputs, list) else ():
        found += _in_bundle(output.get("data") if isinstance(output, dict) else None)
    found += [_address(_decoded(inline)) for inline in INLINE.findall(text)]
    missing = ["a damaged picture"] if "" in found else []
    for markdown, tag in _LINK.findall(text) if raw.get("cell_type") != "code" else ():
        link = unquote(markdown or tag).strip()
        if link.startswith("data:") or attached.get(link):
            continue
        path = posixpath.normpath(link.replace("\\", "/"))
        found.append(_address(beside.get(path) or beside.get(posixpath.basename(path), b"")))
        missing += [] if found[-1] else [link[:200]]
    return tuple(dict.fromkeys(filter(None, found))), tuple(missing)


def is_shown(attachment: str, text: str) -> bool:
    """Whether the Markdown `text` shows the attachment of this name."""
    return bool(re.search(rf"attachment:{re.escape(attachment)}(?![\w.-])", unquote(text)))


def without_inline(text: str) -> str:
    """`text` without the encoded pictures, which would fill a spreadsheet's cell."""
    return INLINE.sub("picture", text)


def as_attachments(addresses: list[str]) -> dict[str, dict[str, str]]:
    pairs = (address.removeprefix("data:").split(";base64,") for address in addresses)
    return {f"picture-{number}": dict([pair]) for number, pair in enumerate(pairs, start=1)}


def from_attachments(attachments: Mapping[str, Any]) -> list[str]:
    return [address for bundle in attachments.values() for address in _in_bundle(bundle)]


def save(out: Path, address: str) -> str:
    """Write the picture under `out`, and return its relative path."""
    kind, encoded = address.removeprefix("data:image/").split(";base64,")
    data = base64.b64decode(encoded)
    if kind == "svg+xml":
        # Opened by itself, an SVG file may run a script. Inside an img element it cannot.
        kind, data = "html", f'<!doctype html><img alt="An answer" src="{address}">'.encode()
    path = f"images/{hashlib.sha256(data).hexdigest()[:12]}.{kind}"
    (out / "images").mkdir(exist_ok=True)
    (out / path).write_bytes(data)
    return path
