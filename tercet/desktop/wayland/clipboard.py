"""Reads the clipboard with wl-paste, where the compositor lets a program without the focus do so."""

import os
import subprocess

from tercet.core.files import MAX_TEXT_BYTES
from tercet.core.samples import NoValueError
from tercet.desktop.clipboard import NOT_TEXT, TOO_LONG
from tercet.desktop.wayland.connection import Connection

PATIENCE = 2.0  # seconds for the clipboard's owner to answer
NOT_FOUND = 127  # the status of a command that is not installed


class Clipboard:
    """A callable that gives the text. It shares nothing with the tick."""

    def __init__(self, connection: Connection) -> None:
        # Without this protocol wl-paste opens a window, which would take the focus from the job.
        self._allowed = bool(connection.offers("zwlr_data_control_manager_v1"))
        self._environment = os.environ | {"WAYLAND_DISPLAY": str(connection.path), "LC_ALL": "C"}

    def __call__(self) -> str:
        if not self._allowed:
            raise NoValueError("this compositor shows the clipboard only to the program that has the focus")
        status, types, complaint = self._paste("--list-types")
        if status and (b"No selection" in complaint or b"Nothing is copied" in complaint):
            return ""
        if not status and b"text/plain" not in types:
            raise NoValueError(NOT_TEXT)
        status, data, _ = self._paste("--no-newline", "--type", "text")
        if len(data) > MAX_TEXT_BYTES:
            raise NoValueError(TOO_LONG)
        if status:
            raise NoValueError("the program that holds the clipboard does not answer")
        return data.decode(errors="replace")

    def _paste(self, *options: str) -> tuple[int, bytes, bytes]:
        # wl-paste copies through a child of its own, which `timeout` ends with it.
        command = ["timeout", str(PATIENCE), "wl-paste", *options]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, env=self._environment, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe
        ) as process:
            assert process.stdout is not None and process.stderr is not None
            data = process.stdout.read(MAX_TEXT_BYTES + 1)
            process.stdout.close()
            complaint = process.stderr.read()
        if process.returncode == NOT_FOUND:
            raise NoValueError(
                "reading the clipboard needs wl-paste; on Debian, run: apt install wl-clipboard"
            )
        return process.returncode, data, complaint
