"""The keys of `once` steps, on disk before their input is sent, so that a crash cannot cause a second."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from tercet.core.errors import TercetError, did_you_mean

APPLICATION_ID = 0x54724F6E  # "TrOn"
VERSION = 1

State = Literal["sent", "done"]


class OnceKeys:
    """In an SQLite file that appears with its first key; with no path, in memory for one runtime."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._memory = None if path else sqlite3.connect(":memory:", check_same_thread=False)

    def state(self, step: str, key: str) -> State | None:
        if self.path is not None and not self.path.exists():
            return None
        with self._transaction() as database:
            return _state(database, step, key)

    def claim(self, step: str, key: str) -> State | None:
        """Marks the key as sent and returns None; or, if it is already known, returns its state."""
        with self._transaction() as database:
            known = _state(database, step, key)
            database.execute("INSERT OR IGNORE INTO keys VALUES (?, ?, 'sent')", (step, key))
            return known

    def settle(self, step: str, key: str, *, done: bool) -> None:
        """The step was confirmed, or its input provably never arrived."""
        with self._transaction() as database:
            change = "UPDATE keys SET state = 'done'" if done else "DELETE FROM keys"
            database.execute(f"{change} WHERE step = ? AND key = ?", (step, key))

    def check(self) -> None:
        """Raises unless keys can be kept."""
        with self._transaction():
            pass

    def resolve(self, key: str, *, done: bool) -> None:
        """A person's word on an unresolved key."""
        with self._transaction() as database:
            unresolved = database.execute("SELECT step, key FROM keys WHERE state = 'sent'").fetchall()
        if key not in (keys := [each for _, each in unresolved]):
            raise TercetError(f"{self.path}: {key!r} is not an unresolved key{did_you_mean(key, keys)}")
        for step in (step for step, each in unresolved if each == key):
            self.settle(step, key, done=done)

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._memory is not None:
                with self._memory:
                    yield self._begun(self._memory)
            else:
                with closing(sqlite3.connect(str(self.path), timeout=30)) as database, database:
                    database.execute("PRAGMA synchronous = EXTRA")
                    yield self._begun(database)
        except sqlite3.Error as error:
            raise TercetError(f"{self.path}: the once keys cannot be kept there ({error})") from None

    def _begun(self, database: sqlite3.Connection) -> sqlite3.Connection:
        database.execute("BEGIN IMMEDIATE")
        identity = [
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        ]
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.execute("CREATE TABLE keys (step TEXT, key TEXT, state TEXT, PRIMARY KEY (step, key))")
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {VERSION}")
        elif identity[0] != APPLICATION_ID or identity[1] > VERSION:
            raise TercetError(f"{self.path}: not a file of once keys, or one from a newer Tercet")
        return database


def _state(database: sqlite3.Connection, step: str, key: str) -> State | None:
    row = database.execute("SELECT state FROM keys WHERE step = ? AND key = ?", (step, key)).fetchone()
    return row and row[0]  # type: ignore[no-any-return]
