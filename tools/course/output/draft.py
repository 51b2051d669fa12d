"""Change the files in a folder all together, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Draft:
    """What is written under `folder` will go to the same place under `out`."""

    out: Path
    folder: Path
    # Files under `out` that will go, unless the draft has new versions of them.
    outdated: list[Path] = field(default_factory=list)


def _commit(draft: Draft, spare: Path) -> None:
    files = [path for path in draft.folder.rglob("*") if path.is_file()]
    # The results and the sheets come last and together, as they must agree with each other.
    files.sort(key=lambda path: (-len(path.parts), path.name))
    changes: dict[Path, Path | None] = {draft.out / p.relative_to(draft.folder): p for p in files}
    changes |= {path: None for path in draft.outdated if path not in changes}
    backups = {
        target: Path(shutil.copy2(target, spare / str(number)))
        for number, target in enumerate(changes)
        if target.exists()
    }
    begun = []
    try:
        for target, new in changes.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append(target)
            if new:
                new.replace(target)
            else:
                target.unlink()
    except BaseException:
        for target in begun:
            if target not in backups:
                target.unlink(missing_ok=True)
            elif not target.exists() or target.read_bytes() != backups[target].read_bytes():
                backups[target].replace(target)
        raise


@contextmanager
def drafting(out: Path) -> Iterator[Draft]:
    """If the block ends in an error or is interrupted, no file in `out` changes."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=out) as scratch:
        draft = Draft(out, Path(scratch, "new"))
        draft.folder.mkdir()
        yield draft
        _commit(draft, Path(scratch))
