"""A progress bar for long runs, shown only to someone who is there to see it."""

import sys
from collections.abc import Iterable
from importlib.util import find_spec

from dpgen._support import extras

_SECONDS_BEFORE_SHOWING = 1.0


def counted(repetitions: int, progress: bool | None) -> Iterable[int]:
    """`range(repetitions)`, with a bar if `progress` is true, or is None and someone is waiting."""
    if progress is None:
        wanted = _someone_is_watching() and find_spec("tqdm") is not None
        delay = _SECONDS_BEFORE_SHOWING
    else:
        wanted, delay = progress, 0.0
    if not wanted:
        return range(repetitions)
    with extras.needed("progress", by="progress=True"):
        from tqdm import trange

    return trange(repetitions, desc="repetitions", delay=delay, leave=False)


def _someone_is_watching() -> bool:
    if sys.stderr is not None and sys.stderr.isatty():
        return True
    # A notebook front end offers to answer input(); tools that store or compare outputs do not.
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    request = getattr(shell, "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin"))
