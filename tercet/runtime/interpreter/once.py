"""The keys of `once` steps, on disk before their input is sent, so that a crash cannot cause a second."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.recent import Recent
from tercet.core.secrets import Secrets

APPLICATION_ID = 0x54724F6E  # "TrOn"
# Version 2 adds a salt and hashed keys. A file gets it with its first secret, so that a Tercet which would
# not find such a key, and would send its step again, refuses the file.
VERSION = 2
HASHED = "pbkdf2-sha256:"
ROUNDS = 50_000  # of the hash: about 20 ms for each key, which a guess costs as well
KEPT_HASHES = 256  # a key is looked up several times while its row runs

State = Literal["sent", "done"]


class OnceKeys:
    """In an SQLite file that appears with its first key; with no path, in memory for one runtime.

    A key or a step's name that holds one of the `secrets` is stored as a salted hash. It is found in either
    form, so a key still counts if it was stored before it became a secret, or is one no longer.
    """

    def __init__(self, path: Path | None, secrets: Secrets | None = None) -> None:
        self.path = path
        self._secrets = Secrets() if secrets is None else secrets
        self._memory = None if path else sqlite3.connect(":memory:", check_same_thread=False)
        self._hashes: Recent[tuple[str, bytes], str] = Recent(KEPT_HASHES)

    def state(self, step: str, key: str) -> State | None:
        if self.path is not None and not self.path.exists():
            return None
        with self._transaction() as database:
            return self._state(database, step, key)

    def claim(self, step: str, key: str) -> State | None:
        """Marks the key as sent and returns None; or, if it is already known, returns its state."""
        with self._transaction() as database:
            known = self._state(database, step, key)
            if known is None:
                stored = [self._stored(database, each) for each in (step, key)]
                database.execute("INSERT INTO keys VALUES (?, ?, 'sent')", stored)
            return known

    def settle(self, step: str, key: str, *, done: bool) -> None:
        """The step was confirmed, or its input provably never arrived."""
        with self._transaction() as database:
            forms = *self._forms(database, step), *self._forms(database, key)
            database.execute(f"{_settling(done)} WHERE step IN (?, ?) AND key IN (?, ?)", forms)

    def check(self) -> None:
        """Raises unless keys can be kept."""
        with self._transaction():
            pass

    def resolve(self, key: str, *, done: bool) -> None:
        """A person's word on an unresolved key."""
        with self._transaction() as database:
            change = f"{_settling(done)} WHERE state = 'sent' AND key IN (?, ?)"
            if database.execute(change, self._forms(database, key)).rowcount:
                return
            unresolved = [each for (each,) in database.execute("SELECT key FROM keys WHERE state = 'sent'")]
        plain = [each for each in unresolved if not each.startswith(HASHED)]
        if len(plain) < len(unresolved):  # then what was given may be a secret with a slip in it
            raise TercetError(
                f"{self.path}: that is not an unresolved key; give a secret one as it was typed"
            )
        raise TercetError(f"{self.path}: {key!r} is not an unresolved key{did_you_mean(key, plain)}")

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()

    def _state(self, database: sqlite3.Connection, step: str, key: str) -> State | None:
        forms = *self._forms(database, step), *self._forms(database, key)
        row = database.execute(
            "SELECT state FROM keys WHERE step IN (?, ?) AND key IN (?, ?)", forms
        ).fetchone()
        return row and row[0]  # type: ignore[no-any-return]

    def _stored(self, database: sqlite3.Connection, text: str) -> str:
        if self.path is None or (self._secrets.reading(text) == text == self._secrets.scrub(text)):
            return text
        if _salt(database) is None:
            database.execute("CREATE TABLE salt (salt BLOB)")
            database.execute("INSERT INTO salt VALUES (?)", (os.urandom(16),))
            database.execute(f"PRAGMA user_version = {VERSION}")
        return self._forms(database, text)[1]

    def _forms(self, database: sqlite3.Connection, text: str) -> tuple[str, str]:
        """The text, and its hash if the file has a salt."""
        salt = _salt(database)
        if salt is None:
            return text, text
        hashed = self._hashes.get((text, salt))
        if hashed is None:
            digest = hashlib.pbkdf2_hmac("sha256", text.encode(errors="surrogatepass"), salt, ROUNDS)
            hashed = self._hashes[text, salt] = HASHED + digest.hex()
        return text, hashed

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
            database.execute("PRAGMA user_version = 1")
        elif identity[0] != APPLICATION_ID or identity[1] > VERSION:
            raise TercetError(f"{self.path}: not a file of once keys, or one from a newer Tercet")
        return database


def _salt(database: sqlite3.Connection) -> bytes | None:
    if database.execute("PRAGMA user_version").fetchone()[0] == 1:
        return None
    return bytes(database.execute("SELECT salt FROM salt").fetchone()[0])


def _settling(done: bool) -> str:
    return "UPDATE keys SET state = 'done'" if done else "DELETE FROM keys"
