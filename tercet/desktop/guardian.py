"""The guardian: a process that lets go of keys and buttons when the runtime dies or hangs.

It reads the runtime's undo log from standard input. It imports nothing heavy, so that it starts quickly.
"""

import importlib
import json
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol

# A kind, such as "key" or "button", and what a platform needs to undo it.
UndoEntry = tuple[Any, ...]

HANG = 0.2  # seconds without a pulse: six ticks at 30 Hz, and time to spare for a release within 250 ms
WATCH = 0.02  # seconds between looks at the runtime while something is held
IDLE_WATCH = 0.25  # the same while nothing is


class Undoer(Protocol):
    def undo(self, entries: Sequence[UndoEntry]) -> None:
        """Undoes these entries. They come newest first, so that a key goes up before its modifier."""

    def connected(self) -> bool:
        """False once the runtime can no longer reach the display, and so cannot let go by itself."""


def is_held(entry: UndoEntry) -> bool:
    """Whether an entry is a held key or button, or a changed lock.

    A borrowed key code is not: it can wait for a hung runtime.
    """
    return bool(entry[0] != "borrowed")


def watch(undoer: Undoer, messages: "queue.SimpleQueue[list[Any]]") -> None:
    entries: dict[UndoEntry, None] = {}
    parent, heard = os.getppid(), time.monotonic()
    pulsed = let_go = False
    while True:
        held = [entry for entry in reversed(entries) if is_held(entry)]
        # Judged before the wait: after a stall of the whole machine, a waiting message gets its turn.
        overdue = pulsed and time.monotonic() - heard >= HANG - WATCH
        try:
            verb, *rest = messages.get(timeout=WATCH if held else IDLE_WATCH)
        except queue.Empty:
            orphan = sys.platform != "win32" and os.getppid() != parent  # a fork may hold the pipe open
            verb = "end" if orphan else "silence"
        else:
            heard = time.monotonic()
        match verb:
            case "add":
                entries[tuple(rest[0])] = None
            case "remove":
                entries.pop(tuple(rest[0]), None)
            case "pulse":
                pulsed = True
            case "ask":
                with suppress(OSError):
                    os.write(1, b"let go\n" if let_go else b"held on\n")
                let_go = False
            case "end":
                return undoer.undo(list(reversed(entries)))
        if (
            held
            and verb in ("silence", "pulse")
            and ((overdue and verb == "silence") or not undoer.connected())
        ):
            undoer.undo(held)
            entries = {entry: None for entry in entries if entry not in held}
            let_go = True


def _read(messages: "queue.SimpleQueue[list[Any]]") -> None:
    with suppress(OSError, ValueError), open(0, "rb", closefd=False) as lines:
        for line in lines:
            messages.put(json.loads(line))
    messages.put(["end"])


def main(module: str, arguments: str) -> None:
    # A service manager signals every process at once. The guardian ends when the runtime has.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    sys.stdout = sys.stderr  # what a library prints is no answer to the runtime
    try:
        undoer = importlib.import_module(module).Undoer(*json.loads(arguments))
    except Exception as error:
        os.write(1, f"{error!r}\n".encode())
        return
    messages: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()
    threading.Thread(target=_read, args=[messages], daemon=True).start()
    os.write(1, b"ready\n")
    watch(undoer, messages)


if __name__ == "__main__":
    main(*sys.argv[1:])
