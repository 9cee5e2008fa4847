"""What the Hands must undo (a key that is down, a borrowed key code), shared with the guardian process."""

import json
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from tercet.core import forks
from tercet.core.errors import PortError
from tercet.core.processes import start_python
from tercet.desktop.guardian import HANG, UndoEntry, is_held

STALL = HANG * 0.75  # seconds of silence after which the guardian may have acted, so it is asked
EXIT_LIMIT = 10.0  # seconds for the guardian to undo what is left and end


class UndoLog:
    """Hands add an entry before they send the input, and remove it after they have undone it.

    `undoer` is the module whose `Undoer(*arguments)` undoes them in the guardian; None starts no guardian.
    The guardian inherits the `shared` file descriptors.
    """

    def __init__(self, undoer: str | None, *arguments: object, shared: Sequence[int] = ()) -> None:
        self.entries: dict[UndoEntry, None] = {}  # a set that keeps its order
        self._command = [undoer, json.dumps(arguments)] if undoer else None
        self._shared = shared
        self._process: subprocess.Popen[bytes] | None = None
        self._pulsed = self._let_go = False
        self._silent_since: float | None = None  # while the guardian is listening for a hang
        forks.own(self)
        self._start()

    def add(self, entry: UndoEntry) -> None:
        self.entries[entry] = None
        self._tell("add", entry)

    def remove(self, entries: Iterable[UndoEntry]) -> None:
        for entry in entries:
            self.entries.pop(entry, None)
            self._tell("remove", entry)

    def pulse(self) -> bool:
        """Says that the runtime is alive. True if the guardian took it for hung, and let go of something."""
        if not self._pulsed or self._silent_since is not None:
            self._pulsed = True
            self._tell("pulse")
        let_go, self._let_go = self._let_go, False
        return let_go

    def close(self) -> None:
        """Ends the guardian, which first undoes the entries that are left."""
        if not forks.inherited(self):
            self._command = None
            self._stop()

    def _tell(self, *message: object) -> None:
        if forks.inherited(self):
            raise PortError("these Hands belong to the parent process; make others after the fork")
        if self._process is None:
            return
        began = time.monotonic()
        try:
            self._send(message)
            if self._silent_since is not None and time.monotonic() - self._silent_since > STALL:
                self._send(["ask"])
                self._let_go |= self._receive() == b"let go"
        except OSError:  # someone ended the guardian
            self._stop()
            self._start()
        self._silent_since = began if self._pulsed and any(map(is_held, self.entries)) else None

    def _send(self, message: object) -> None:
        assert self._process is not None and self._process.stdin is not None
        self._process.stdin.write(json.dumps(message).encode() + b"\n")

    def _receive(self) -> bytes:
        assert self._process is not None and self._process.stdout is not None
        return self._process.stdout.readline().strip()

    def _start(self) -> None:
        if self._command is None:
            return
        if getattr(sys, "frozen", False):
            raise PortError("a frozen program has no Python to run the guardian in; use `guardian=False`")
        try:
            self._process = start_python("tercet.desktop.guardian", *self._command, shared=self._shared)
            answer = self._receive().decode(errors="replace")
        except OSError as error:
            answer = str(error)
        if answer != "ready":
            self._stop()
            raise PortError(
                f"the guardian, which releases keys after a crash, did not start under {sys.executable} "
                f"({answer or 'it gave no reason'}); `guardian=False` runs without it"
            )
        for entry in self.entries:
            self._send(["add", entry])
        if self._pulsed:
            self._send(["pulse"])

    def _stop(self) -> None:
        if self._process is None:
            return
        with suppress(OSError):
            self._send(["end"])  # a forked child may hold the pipe open
        process, self._process = self._process, None
        with process:
            try:
                process.wait(EXIT_LIMIT)
            except subprocess.TimeoutExpired:
                process.kill()
