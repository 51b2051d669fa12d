"""Which rows have answered questions in this process, so that no new mechanism starts afresh."""

import struct
import threading
from collections import deque
from weakref import WeakSet

from dpgen.holdout._custody.record import Record
from dpgen.holdout._custody.rows import Rows

# Memory and time must not grow with a simulation's runs. So only the latest accounts are kept
# whole, and the marks of all go into a Bloom filter, which has room for about three million.
_LATEST: deque["Account"] = deque(maxlen=4)
_MARKED = bytearray(2**24)
_LOCK = threading.RLock()
_NATS = 40  # A simulation makes many comparisons, and none may fail by chance.


class Account:
    """A mechanism's claim to its rows. `call` is the line that would build it again."""

    def __init__(self, rows: Rows, call: str, record: Record) -> None:
        self._rows, self._call, self.record, self._is_open = rows.sketch(), call, record, False
        self._strangers: WeakSet[Account] = WeakSet()  # Those that are known to have other rows.
        with _LOCK:
            refusal = self._carry_on()
            if record.entries and not refusal:
                self._enter()
        if refusal and not record.entries:  # What a ledger holds can always be read.
            raise ValueError(refusal)

    def open(self) -> None:
        """Call this before the rows are read. From then on they are spent."""
        with _LOCK:
            if not self._is_open:
                if refusal := self._carry_on():
                    raise ValueError(refusal)
                self._enter()

    def _carry_on(self) -> str:
        """Take over what these rows have spent, or else say why that cannot be done."""
        unmet = [other for other in reversed(_LATEST) if other not in self._strangers]
        earlier = next((other for other in unmet if other._rows.overlap(self._rows, _NATS)), None)
        if earlier is None:
            self._strangers.update(unmet)
            is_marked = (all(_MARKED[i] & bit for i, bit in _bits(m)) for m in self._rows.marks)
            if self.record.entries or not any(is_marked):
                return ""
        elif earlier._call == self._call and earlier._rows.marks & self._rows.marks:
            if type(self.record) is Record:
                self.record = earlier.record
            if len(self.record.entries) >= len(earlier.record.entries):
                return ""
        return (
            "holdout must have unused rows, got some that have answered questions in this process. "
            f"{self._call} would not count all of those, so its intervals would be false. Go on "
            f"with {earlier._call if earlier else 'the earlier mechanism'}, on all the same rows "
            "and with any ledger as it was left. A simulation must draw new rows and labels."
        )

    def _enter(self) -> None:
        for mark in self._rows.marks:
            for index, bit in _bits(mark):
                _MARKED[index] |= bit
        _LATEST.append(self)
        self._is_open = True


def _bits(mark: bytes) -> list[tuple[int, int]]:
    return [(word >> 8, 1 << (word & 7)) for word in struct.unpack("16I", mark)]
