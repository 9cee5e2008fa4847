"""The keys and buttons that are down, each with the message that releases it.

A compositor takes a release only from the connection that made the press. So the guardian shares that
connection's socket, and writes those messages to it.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tercet.desktop.guardian import UndoEntry
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.wayland import linux

READ_LIMIT = 2.0  # seconds for the other end to read the releases
POLL = 0.002  # seconds between looks at whether it has


class Held:
    def __init__(self, fd: int, guardian: bool) -> None:
        self._fd = fd
        self._log = UndoLog(__name__ if guardian else None, fd, shared=[fd])
        self.pulse = self._log.pulse

    def __iter__(self) -> Iterator[str]:
        return (name for _, name, _ in self._log.entries)

    def add(self, name: str, release: bytes) -> None:
        """Comes before the press is sent."""
        if name not in self:
            self._log.add(("held", name, release.hex()))

    def remove(self, name: str) -> None:
        self._log.remove([entry for entry in self._log.entries if entry[1] == name])

    def close(self) -> None:
        entries = list(reversed(self._log.entries))
        Undoer(self._fd).undo(entries)
        self._log.remove(entries)
        self._log.close()


class Undoer:
    def __init__(self, fd: int) -> None:
        self._fd = fd

    def undo(self, entries: Sequence[UndoEntry]) -> None:
        if not entries:
            return
        with suppress(OSError):  # the other end has gone, and its devices with it
            os.write(self._fd, b"".join(bytes.fromhex(release) for _, _, release in entries))
            # libwayland drops what it has not read when a client leaves.
            deadline = time.monotonic() + READ_LIMIT
            while linux.unread(self._fd) and time.monotonic() < deadline:
                time.sleep(POLL)

    def connected(self) -> bool:
        return not linux.hung_up(self._fd)
