"""The future that `runtime.start` gives."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from tercet.core.verdict import Verdict
from tercet.reflex.loop import Ticker

UNATTENDED = 0.5  # seconds of real time without a tick, after which a virtual clock is moved on for it


class VerdictFuture(Future[Verdict]):
    """On a virtual clock, ticks happen only while a caller waits, so `result` and `exception` tick."""

    def __init__(self, loop: Ticker, call: Future[Any], flushes: Sequence[Callable[[], None]]) -> None:
        super().__init__()
        self._loop, self._call, self._flushes = loop, call, flushes
        self.set_running_or_notify_cancel()  # its input is out, so it cannot be cancelled
        call.add_done_callback(self._take)
        if not loop.ticks_by_itself and not getattr(loop, "thread_bound", False):
            threading.Thread(target=self._attend, name="tercet-future", daemon=True).start()

    def result(self, timeout: float | None = None) -> Verdict:
        self.exception(timeout)
        return super().result()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        if not self._loop.ticks_by_itself and not self.done():
            try:
                self._loop.wait(self._call)
            except Exception:
                if not self._call.done():
                    raise
        error = super().exception(timeout)
        for flush in self._flushes:
            flush()
        return error

    def _take(self, call: Future[Any]) -> None:
        if (error := call.exception()) is None:
            self.set_result(call.result())
        else:
            self.set_exception(error)

    def _attend(self) -> None:
        """For `concurrent.futures.wait` and its like, which call neither."""
        ticks, ended = -1, threading.Event()
        self._call.add_done_callback(lambda _: ended.set())
        while ticks != self._loop.pace.ticks:
            ticks = self._loop.pace.ticks
            if ended.wait(UNATTENDED):
                return
        with suppress(Exception):  # it is in the future
            self._loop.wait(self._call)
