"""A Python process that answers questions, a line of JSON for each, without ever holding up the tick.

It is for libraries that change the whole process, need its main thread, or may block or crash.
"""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from tercet.core.processes import start_python

START_LIMIT = 10.0  # seconds for it to import its libraries, from a cold disk


class ChildProcess:
    """Runs a module that calls `serve`."""

    def __init__(self, module: str, *arguments: object) -> None:
        self.failure = ""  # why it has ended
        self.started = False  # it has been ready to answer
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._owed = True  # a line is due: the first says that it is ready
        self._process: subprocess.Popen[bytes] | None = None
        try:
            self._process = start_python(module, json.dumps(arguments))
        except OSError as error:
            self.failure = str(error)
        else:
            reading = [self._process.stdout]
            threading.Thread(target=self._read, args=reading, name="tercet-child", daemon=True).start()

    def ready(self, patience: float = 0.0) -> bool:
        """Whether it can take a question. An answer that came late is dropped, since it is out of date."""
        if not self.failure and (self._owed or not self._lines.empty()):  # Its end comes unasked.
            self._receive(patience)
        return not (self._owed or self.failure)

    def ask(self, patience: float, *question: object) -> Any:
        """The answer; None if none comes in time, and at once while an earlier one is still due."""
        if not self.ready():
            return None
        assert self._process is not None and self._process.stdin is not None
        self._owed = True
        with suppress(OSError, ValueError):  # It has ended or was closed, which the reader reports.
            self._process.stdin.write(json.dumps(question).encode() + b"\n")
        return self._receive(patience)

    def close(self) -> None:
        """Another thread may call it, and an `ask` that is waiting then returns None."""
        process = self._process
        self.failure = self.failure or "it was closed"
        if process is not None and process.stdin is not None:
            process.stdin.close()
            process.kill()
            process.wait()

    def _receive(self, patience: float) -> Any:
        try:
            line = self._lines.get(timeout=patience)
        except queue.Empty:
            return None
        message = json.loads(line) if line.endswith(b"\n") else {"failure": "its process ended"}
        self._owed, self.failure = False, self.failure or message.get("failure", "")
        self.started = self.started or not self.failure
        return message.get("answer")

    def _read(self, output: IO[bytes]) -> None:
        with suppress(OSError), output, open(output.fileno(), "rb", closefd=False) as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")


def serve(make: Callable[..., object]) -> None:
    """The child's side. A question is the name of a method of `make(*arguments)`, and its arguments."""
    # Libraries must not see the pipes. What they print is no answer, and on Windows a DLL that looks at
    # standard input while it loads would wait behind the pending read.
    source, sink = os.fdopen(os.dup(0), "rb"), os.dup(1)
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    questions: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()

    def read() -> None:
        with suppress(OSError, ValueError):
            for line in source:
                questions.put(json.loads(line))
        os._exit(0)  # the parent has gone, and the main thread may be stuck in a library

    threading.Thread(target=read, daemon=True).start()
    with os.fdopen(sink, "w", buffering=1) as answers:
        try:
            server, answer = make(*json.loads(sys.argv[1])), None
            while True:
                print(json.dumps({"answer": answer}), file=answers)
                method, *arguments = questions.get()
                answer = getattr(server, method)(*arguments)
        except Exception as error:
            print(json.dumps({"failure": f"{type(error).__name__}: {error}"}), file=answers)
    os._exit(1)  # a failed library's finalisers are not to be trusted
