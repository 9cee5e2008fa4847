"""The file: its tables, how it comes into being, and how it is opened without being changed."""

import errno
import itertools
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.files import uri_of

SUFFIX = ".tercet"
APPLICATION_ID = 0x54726374  # "Trct"
VERSION = 2
PATIENCE = 30.0  # seconds to wait for a lock; a writer holds one only while it commits
FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

SCHEMA = f"""
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE header (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE programs (number INTEGER PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE atlas (program INTEGER, name TEXT, data BLOB NOT NULL, PRIMARY KEY (program, name));
CREATE TABLE ticks (tick INTEGER PRIMARY KEY, time_s REAL NOT NULL, frame INTEGER, inputs TEXT);
CREATE TABLE frames (
    tick INTEGER PRIMARY KEY, time_s REAL NOT NULL, frame INTEGER NOT NULL, key INTEGER NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, crc INTEGER NOT NULL, data BLOB NOT NULL
);
CREATE TABLE events (
    number INTEGER PRIMARY KEY, tick INTEGER NOT NULL, time_s REAL NOT NULL,
    kind TEXT NOT NULL, data TEXT NOT NULL
);
CREATE TABLE readings (tick INTEGER PRIMARY KEY, time_s REAL NOT NULL, data TEXT NOT NULL);
CREATE TABLE states (tick INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE gaps (
    first_tick INTEGER PRIMARY KEY, last_tick INTEGER NOT NULL,
    began_s REAL NOT NULL, ended_s REAL NOT NULL, why TEXT NOT NULL
);
CREATE TABLE reserve (data BLOB);
CREATE INDEX frames_by_time ON frames (time_s);
CREATE INDEX key_frames ON frames (tick) WHERE key;
"""


def create(place: Path, rows: Iterable[tuple[str, tuple[object, ...]]]) -> Path:
    """A new recording with these first rows: `place` itself if it has the suffix, else a file in it.

    The file appears whole or not at all, and never in place of another.
    """
    named = place.suffix.lower() == SUFFIX and not place.is_dir()
    folder = place.parent if named else place
    with closing(sqlite3.connect(":memory:")) as first:
        first.executescript(SCHEMA)
        with first:
            for table, row in rows:
                first.execute(insertion(table, len(row)), row)
        content = first.serialize()
    folder.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(".draft", ".", folder)  # readable by its owner only
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        stem = time.strftime("%Y%m%d-%H%M%S")
        names = (folder / f"{stem}{f'_{n:03}' * (n > 1)}{SUFFIX}" for n in itertools.count(1))
        path = next((path for path in ([place] if named else names) if _claim(Path(draft), path)), None)
    finally:
        Path(draft).unlink(missing_ok=True)
    if path is None:
        raise TercetError(f"{place}: the file exists already; remove it, or name a folder to record in")
    return path.absolute()


def _claim(draft: Path, path: Path) -> bool:
    if path.exists():
        return False
    _journal_of(path).unlink(missing_ok=True)  # left by a deleted recording, it would be played into this one
    try:
        try:
            os.link(draft, path)
        except FileExistsError:
            raise
        except OSError:  # a file system without links
            path.touch(0o600, exist_ok=False)
            draft.replace(path)
    except FileExistsError:
        return False
    return True


def _journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def insertion(table: str, columns: int) -> str:
    return f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * columns)})"


def open_to_read(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """A connection that lasts as long as `stack`, to a file that has been checked to be a recording."""
    if not path.is_file():
        siblings = [entry.name for entry in path.parent.iterdir()] if path.parent.is_dir() else []
        what = "a folder, not a recording" if path.is_dir() else "no such file"
        raise TercetError(f"{path}: {what}{'' if path.is_dir() else did_you_mean(path.name, siblings)}")
    try:
        try:
            return _checked(path, path, "ro", stack)
        except sqlite3.OperationalError:
            if not _journal_of(path).exists():
                raise
        # The writer died in the middle of a commit. Undoing that is a write, so it is done to a copy.
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tercet-"))) / path.name
        shutil.copyfile(path, copy)
        shutil.copyfile(_journal_of(path), _journal_of(copy))
        return _checked(copy, path, "rw", stack)
    except (sqlite3.Error, OSError) as error:
        raise unreadable(path, error) from None


def _checked(path: Path, name: Path, mode: str, stack: ExitStack) -> sqlite3.Connection:
    address = f"{uri_of(path.absolute())}?mode={mode}"
    database = sqlite3.connect(address, PATIENCE, uri=True, check_same_thread=False)
    stack.callback(database.close)
    identity, version, page = (
        database.execute(f"PRAGMA {what}").fetchone()[0]
        for what in ("application_id", "user_version", "page_size")
    )
    if identity != APPLICATION_ID:
        raise TercetError(f"{name}: not a Tercet recording")
    if version > VERSION:
        raise TercetError(
            f"{name}: a recording of version {version}, and this Tercet reads up to {VERSION}; upgrade it"
        )
    kinds = {kind for (kind,) in database.execute("SELECT type FROM sqlite_master")}
    if not kinds <= {"table", "index"}:  # a view could make a query run for ever
        raise TercetError(f"{name}: not a Tercet recording")
    if path.stat().st_size % page and not _journal_of(path).exists():
        raise sqlite3.DatabaseError("it ends in the middle of a page")
    return database


def unreadable(path: Path, error: Exception) -> TercetError:
    code = getattr(error, "sqlite_errorname", "")
    if code == "SQLITE_NOTADB":
        return TercetError(f"{path}: not a Tercet recording")
    if isinstance(error, OSError) or code.startswith(("SQLITE_CANTOPEN", "SQLITE_BUSY", "SQLITE_IOERR")):
        return TercetError(f"{path}: cannot be read ({error}); a recording is readable by its owner only")
    return TercetError(f"{path}: the recording is truncated or damaged ({error}); copy it again")


def is_recording(path: Path) -> bool:
    """By its suffix or, for a file that was renamed, by its content."""
    if path.suffix.lower() == SUFFIX:
        return not path.is_dir()
    with ExitStack() as stack, suppress(TercetError):
        return bool(path.is_file() and open_to_read(path, stack))
    return False


def find_recordings(*places: str | os.PathLike[str]) -> list[Path]:
    """The files named, and the recordings at any depth in the folders named, each once, in order of name."""
    found: dict[Path, Path] = {}
    for place in map(Path, places):
        if not place.exists():
            raise TercetError(f"{place}: no such file or folder")
        inside = (each for each in place.rglob(f"[!.]*{SUFFIX}") if each.is_file())
        for path in sorted(inside) if place.is_dir() else [place]:
            found.setdefault(path.resolve(), path)
    if not found:
        raise TercetError(f"{', '.join(map(str, places))}: no recordings (*{SUFFIX}) are there")
    return list(found.values())
