"""The record in an SQLite file, shared between processes. The API reference gives the format."""

import hashlib
import json
import os
import sqlite3
import struct
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from dpgen.holdout._custody.fingerprint import Fingerprint
from dpgen.holdout._custody.record import Entry, Record
from dpgen.holdout._custody.unseen import Result, with_cleanup

APPLICATION_ID = 0x44504C47  # "DPLG"
VERSION = 2
_SCHEMA = f"""
PRAGMA journal_mode = MEMORY;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
BEGIN;
CREATE TABLE setup (
    mechanism TEXT NOT NULL, parameters TEXT NOT NULL, holdout TEXT NOT NULL,
    secret TEXT NOT NULL, checksum TEXT NOT NULL
);
CREATE TABLE queries (
    number INTEGER PRIMARY KEY, outcome TEXT NOT NULL, value REAL, low REAL, high REAL, detail TEXT
);
"""
_COLUMNS = {1: Entry._fields[:4], 2: Entry._fields}
_PATIENCE = 3600  # Seconds to wait for another process.
_BUSY = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL}
# SQLITE_ERROR is a missing table or column, and 0 is text that Python cannot decode.
_DAMAGE = {0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class Ledger(Record):
    """Create the file, or check that it belongs to this mechanism and resume from it.

    No connection outlives a call, so there is nothing to close, and a fork inherits none.
    Processes take turns by locking a second file. POSIX would drop a lock on the ledger itself as
    soon as anything in the process closed that file, as a backup does.
    """

    def __init__(
        self, path: Any, kind: str, parameters: dict[str, float], holdout: Fingerprint, key: bytes
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"ledger must be a path or None, got {path!r}")
        self._name = f"ledger {os.fspath(path)!r}"
        self.path = Path(path).expanduser().resolve()
        if self.path.is_dir() or path == ":memory:":
            raise ValueError(f"ledger must be the path of a file, got {os.fspath(path)!r}")
        if not self.path.parent.is_dir():
            raise FileNotFoundError(f"the folder of {self._name} does not exist")

        def resume() -> tuple[str, ...]:
            setup = kind, json.dumps(parameters), holdout.digest, key.hex()
            try:
                self._create(setup)
            except (OSError, sqlite3.Error) as error:
                raise OSError(f"cannot create {self._name}: {error}") from None
            return self._transaction("DEFERRED", self._read_whole)

        super().__init__(b"")
        setup = self._in_turn(resume)
        self._require_same(setup, kind, parameters, holdout)
        self.key = bytes.fromhex(setup[3])

    def refresh(self) -> None:
        self._in_turn(lambda: self._transaction("DEFERRED", self._read_entries))

    def take_turn(self, pay: Callable[[], Entry], answer: Callable[[], Entry]) -> Entry:
        def begin(database: sqlite3.Connection) -> tuple[int, str]:
            checksum = self._read_entries(database)
            number = len(self.entries) + 1
            self._write(database, "INSERT", number, pay(), checksum)
            return number, checksum

        def turn() -> Entry:
            number, checksum = self._transaction("EXCLUSIVE", begin)
            entry = answer()

            def finish(database: sqlite3.Connection) -> None:
                self._read_entries(database)
                # If the lock failed us, somebody has built on our entry, and so it must stand.
                if len(self.entries) != number:
                    raise RuntimeError(
                        f"another process wrote to {self._name} during this query. So the answer "
                        "is withheld, and the query counts as interrupted. Ask again."
                    )
                self._write(database, "REPLACE", number, entry, checksum)

            self._transaction("EXCLUSIVE", finish)
            return entry

        return self._in_turn(turn)

    def _in_turn(self, work: Callable[[], Result]) -> Result:
        """Call `work` while no other process uses the ledger."""
        lock = _LockFile(Path(f"{self.path}-lock"))

        def locked() -> Result:
            self._wait_until(lock.acquire)
            return work()

        return with_cleanup(locked, lock.release)

    def _transaction(self, mode: str, work: Callable[[sqlite3.Connection], Result]) -> Result:
        def begun() -> Result:
            self._wait_until(lambda: _begin(database, mode))
            return work(database)

        try:
            database = _connect(self.path)
            return with_cleanup(begun, database.close)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if _code(error) in _DAMAGE:
                raise self._damaged("SQLite cannot read it as a ledger") from None
            raise OSError(f"cannot use {self._name}: {error}") from None

    def _wait_until(self, attempt: Callable[[], bool]) -> None:
        """Wait in short spells, because SQLite's own wait ignores Ctrl-C."""
        deadline = time.monotonic() + _PATIENCE
        while not attempt():
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self._name} is still locked by another query or program")
            time.sleep(0.005)

    def _create(self, setup: tuple[str, ...]) -> None:
        """Build the file under another name, so that a ledger is either whole or absent."""
        draft = Path(f"{self.path}-draft")
        with suppress(OSError):
            draft.unlink()  # A process that was killed here may have left one.
        if self.path.exists():
            return
        try:
            draft.touch(mode=0o600, exist_ok=False)
            with closing(sqlite3.connect(draft)) as database:
                database.executescript(_SCHEMA)
                row = (*setup, _first_checksum(setup))
                database.execute("INSERT INTO setup VALUES (?, ?, ?, ?, ?)", row)
                database.commit()
            try:
                os.link(draft, self.path)  # Unlike a renaming, this spares a rival's ledger.
            except (OSError, AttributeError):  # Not every file system has hard links.
                if not self.path.exists():
                    draft.rename(self.path)
        finally:
            with suppress(OSError):
                draft.unlink()

    def _write(
        self, database: sqlite3.Connection, verb: str, number: int, entry: Entry, previous: str
    ) -> None:
        row = (number, *entry[: len(_COLUMNS[self._version])])
        database.execute(f"{verb} INTO queries VALUES ({', '.join('?' * len(row))})", row)
        database.execute("UPDATE setup SET checksum = ?", [_next_checksum(previous, entry)])
        database.commit()

    def _read_whole(self, database: sqlite3.Connection) -> tuple[str, ...]:
        if database.execute("PRAGMA application_id").fetchall() != [(APPLICATION_ID,)]:
            raise self._damaged("it is empty, or some other kind of file")
        ((self._version,),) = database.execute("PRAGMA user_version").fetchall()
        if self._version not in _COLUMNS:
            raise ValueError(
                f"{self._name} has format version {self._version}, and this dpgen reads up to "
                f"version {VERSION}. It is damaged, or needs a newer dpgen."
            )
        if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise self._damaged("it fails SQLite's integrity check")
        setups = database.execute(
            "SELECT mechanism, parameters, holdout, secret FROM setup"
        ).fetchall()
        if len(setups) != 1 or not all(isinstance(field, str) for field in setups[0]):
            raise self._damaged("its setup is unreadable")
        self._seen = 0, _first_checksum(setups[0])
        self._read_entries(database)
        return setups[0]

    def _read_entries(self, database: sqlite3.Connection) -> str:
        """Add the entries that may have changed, ours included, and return their checksum."""
        count, checksum = self._seen
        columns = ", ".join(_COLUMNS[self._version])
        query = f"SELECT number, {columns} FROM queries WHERE number > ? ORDER BY 1"
        rows = database.execute(query, [count]).fetchall()
        entries, checksums = [Entry(*row[1:]) for row in rows], [checksum]
        try:
            for entry in entries:
                checksums.append(_next_checksum(checksums[-1], entry))
        except struct.error:
            raise self._damaged("an answer is not a number") from None
        in_order = all(row[0] == number for number, row in enumerate(rows, count + 1))
        stored = database.execute("SELECT checksum FROM setup").fetchall()
        if not in_order or stored != [(checksums[-1],)] or count + len(rows) < len(self.entries):
            raise self._damaged("its contents do not match its checksum")
        self.entries[count:] = entries
        settled = max(count, self.settled)
        self._seen = settled, checksums[settled - count]
        return checksums[-1]

    def _require_same(
        self, setup: tuple[str, ...], kind: str, parameters: dict[str, float], holdout: Fingerprint
    ) -> None:
        if setup[0] != kind:
            raise ValueError(f"{self._name} belongs to a {setup[0]}, not a {kind}")
        stored = json.loads(setup[1])
        for name in stored | parameters:
            if (old := stored.get(name)) != (new := parameters.get(name)):
                raise ValueError(f"{name} must be {old!r}, as in {self._name}, got {new!r}")
        if not holdout.matches(setup[2], self._version):
            precision = (
                "to the last bit, in which pandas 2 and 3 can read the same CSV differently. If "
                "you upgraded, read it with the old version and save it as Parquet"
                if self._version == 1
                else "to about 13 digits"
            )
            raise ValueError(
                f"{self._name} belongs to another holdout. The rows, the columns and their order "
                f"must be the same, and the numbers must agree {precision}."
            )

    def _damaged(self, reason: str) -> ValueError:
        return ValueError(f"{self._name} is damaged: {reason}. The file was left as it is.")


class _LockFile:
    """An empty database that exists only to be locked. SQLite's locks work on every platform."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._held = False

    def acquire(self) -> bool:
        """Try once. Where the file cannot be used we go without: the ledger checks every write."""
        try:
            with suppress(FileExistsError):
                self._path.touch(exist_ok=False)
                self._path.chmod(0o666)  # It holds nothing, and colleagues must be able to lock it.
            before = self._path.stat().st_ino
            self._database = _connect(self._path, timeout=0)
            self._database.execute("PRAGMA journal_mode = OFF").fetchall()
            self._database.execute("BEGIN EXCLUSIVE")
            # The last holder removed the file, so ours may no longer be the one at this path.
            self._held = self._path.stat().st_ino == before
        except FileNotFoundError:
            if not self._path.parent.is_dir():
                return True
        except OSError:
            return True
        except sqlite3.Error as error:
            is_gone = _code(error) == sqlite3.SQLITE_CANTOPEN and not self._path.exists()
            if _code(error) not in _BUSY and not is_gone:
                return True
        if not self._held:
            self.release()
        return self._held

    def release(self) -> None:
        if self._held:
            self._held = False
            with suppress(OSError):
                self._path.unlink()
        if self._database is not None:
            self._database.close()


def address(path: PurePath) -> str:
    """SQLite's name for a file that must exist: one that has vanished must not come back empty.

    `Path.as_uri` would make a host of a UNC path's server, and SQLite refuses every host.
    """
    text = path.as_posix()
    return f"file://{'' if text.startswith('/') else '/'}{quote(os.fsencode(text), '/:')}?mode=rw"


def _connect(path: Path, timeout: float = 0.2) -> sqlite3.Connection:
    return sqlite3.connect(address(path), timeout=timeout, uri=True)


def _begin(database: sqlite3.Connection, mode: str) -> bool:
    try:
        database.execute(f"BEGIN {mode}")
        database.execute("PRAGMA schema_version").fetchall()  # Reading takes the lock.
    except sqlite3.OperationalError as error:
        if _code(error) not in _BUSY:
            raise
        database.rollback()
    return database.in_transaction


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _first_checksum(setup: tuple[str, ...]) -> str:
    return hashlib.sha256("\n".join(setup).encode()).hexdigest()


def _next_checksum(previous: str, entry: Entry) -> str:
    numbers = [number for number in (entry.value, entry.low, entry.high) if number is not None]
    packed = struct.pack(f">{len(numbers)}d", *numbers)
    detail = "" if entry.detail is None else f"\n{entry.detail}"
    return hashlib.sha256(f"{previous}\n{entry.outcome}{detail}\n".encode() + packed).hexdigest()
