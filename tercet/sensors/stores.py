"""Reads what a program has stored: files and SQLite databases. It runs off the tick, and writes nothing."""

import os
import sqlite3
import stat
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tercet.core.files import MAX_TEXT_BYTES, decode, read_bytes, uri_of
from tercet.core.samples import NoValueError

SETTLE = 0.1  # seconds for which a file must not have been written to
LEFT_OPEN = 5.0  # seconds after which a writer that keeps the file open has finished, and not merely paused
LOCK_WAIT = 1.0  # seconds for a writer to finish its transaction
QUERY_SECONDS = 2.0  # after which a query is stopped, since it may hold a lock that the program waits for
STEPS = 10_000  # of SQLite's machine between two looks at the time


def file_exists(folder: Path, path: str) -> bool:
    try:
        _located(folder, path).stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def file_text(folder: Path, path: str) -> str:
    file = _regular(_located(folder, path))
    first = file.stat()
    age = time.time() - first.st_mtime
    appending = _writers(file) if abs(age) < LEFT_OPEN else []
    half_written = NoValueError(f"{file} is still being written")
    if not all(appending):
        raise half_written
    data = read_bytes(file, MAX_TEXT_BYTES)
    if appending:  # a log, which is never finished, though its lines are
        if not data.endswith(b"\n"):
            raise half_written
    else:
        time.sleep(min(SETTLE, max(0, SETTLE - age)))
        now = file.stat()
        in_place = now.st_ino == first.st_ino  # a file that another has replaced was whole
        if in_place and (now.st_mtime_ns, now.st_size) != (first.st_mtime_ns, first.st_size):
            raise half_written
    if _ends_within_a_character(data):
        raise half_written
    return decode(data, file)[0].replace("\r\n", "\n").replace("\r", "\n")


def sqlite_value(folder: Path, path: str, query: str, *parameters: Any) -> Any:
    """The first column of the query's only row."""
    file, deadline = _regular(_located(folder, path)), time.monotonic() + QUERY_SECONDS
    try:
        with closing(sqlite3.connect(f"{uri_of(file)}?mode=ro", LOCK_WAIT, uri=True)) as database:
            database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # ATTACH and VACUUM INTO write other files
            database.set_progress_handler(lambda: time.monotonic() > deadline, STEPS)
            rows = database.execute(query, parameters).fetchmany(2)
    except sqlite3.Error as error:
        late = time.monotonic() > deadline
        raise NoValueError(
            f"{file}: {f'the query took over {QUERY_SECONDS:g} s' if late else error}"
        ) from None
    if len(rows) != 1:
        raise NoValueError(f"the query gave {'more than one row' if rows else 'no row'}")
    if rows[0][0] is None:
        raise NoValueError("the query gave NULL")
    return rows[0][0]


def _located(folder: Path, path: str) -> Path:
    if not path.strip():
        raise NoValueError("the path is empty")
    return (folder / Path(path).expanduser()).absolute()


def _regular(file: Path) -> Path:
    """Opening a pipe or a device could wait for ever, or take what is meant for another reader."""
    try:
        mode = file.stat().st_mode
    except OSError as error:
        raise NoValueError(f"{file}: {error.strerror}") from None
    if not stat.S_ISREG(mode):
        raise NoValueError(f"{file} is not a regular file")
    return file


def _writers(file: Path) -> list[bool]:
    """For each process that has it open to write, whether that only appends. Only Linux tells."""
    name, found = str(file.resolve()), []
    for folder in Path("/proc").glob("[0-9]*/fd"):
        with suppress(OSError):  # another user's process, or one that has ended
            for link in folder.iterdir():
                with suppress(OSError):
                    if str(link.readlink()) == name:
                        details = (folder.with_name("fdinfo") / link.name).read_text().split()
                        flags = int(details[details.index("flags:") + 1], 8)
                        found += [bool(flags & os.O_APPEND)] if flags & (os.O_WRONLY | os.O_RDWR) else []
    return found


def _ends_within_a_character(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return error.reason == "unexpected end of data"
    return False
