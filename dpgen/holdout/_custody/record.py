"""What a mechanism remembers: one entry for each query or request that reached the holdout."""

import os
import threading
from collections.abc import Callable
from typing import Literal, NamedTuple


class Entry(NamedTuple):
    """How a query ended. A sealed holdout keeps its request in `detail`, as JSON."""

    outcome: Literal["free", "spent", "interrupted", "failed", "stopped"]
    value: float | None = None
    low: float | None = None
    high: float | None = None
    detail: str | None = None


class Record:
    """Entries and the noise key, in memory. `Ledger` keeps them in a file as well."""

    def __init__(self, key: bytes) -> None:
        self.key = key
        self.entries: list[Entry] = []
        self._process = os.getpid()
        self._turn = threading.RLock()  # Mechanisms on the same rows share one record.

    @property
    def settled(self) -> int:
        """How many entries can no longer change. A last one may yet get its answer."""
        is_open = bool(self.entries) and self.entries[-1].outcome == "interrupted"
        return len(self.entries) - is_open

    def refresh(self) -> None:
        """Bring `entries` up to date."""
        if os.getpid() != self._process:
            raise RuntimeError(
                "using this mechanism in a forked process would fork its budget. "
                "Give it ledger=path, so that the processes share one."
            )

    def take_turn(self, pay: Callable[[], Entry], answer: Callable[[], Entry]) -> Entry:
        """Add the entry from `pay`, which stands unless `answer` returns one to replace it."""
        with self._turn:
            position = len(self.entries)
            self.entries.append(pay())
            self.entries[position] = answer()
            return self.entries[position]
