"""The calls of the API on their way to the tick, and their results on the way back."""

import threading
from concurrent.futures import Future
from typing import Any

from tercet.core.commands import Reply
from tercet.core.errors import TercetError
from tercet.core.events import Cancel


class PendingCall(Future[Any]):
    def __init__(self, number: int, from_callback: bool) -> None:
        super().__init__()
        self.number, self.from_callback = number, from_callback
        self.exit: BaseException | None = None  # raised in place of the result


class CallQueue:
    """Any thread may use it. An "exit" is an exception such as `SystemExit`, which is no `Exception`."""

    def __init__(self) -> None:
        self.count = 0  # the number of the latest call
        self.ended: Exception | None = None  # the error for every further call
        self._lock = threading.RLock()  # a signal handler may call while its thread holds it
        self._calls: dict[int, Any] = {}
        self._replies: dict[int, Reply] = {}
        self._pending: dict[int, PendingCall] = {}
        self._exit: BaseException | None = None  # it came while no caller was waiting

    def submit(self, call: Any, from_callback: bool) -> PendingCall:
        with self._lock:
            if not from_callback and not getattr(call, "cleans_up", False):
                self.raise_exit()
            if self.ended is not None:
                raise self.ended
            number = self._add(call)
            return self._pending.setdefault(number, PendingCall(number, from_callback))

    def reply(self, number: int, reply: Reply) -> None:
        """A callback's reply queues with the calls, so it cannot overtake a cancellation."""
        with self._lock:
            self._replies[number] = reply

    def peek(self) -> tuple[dict[int, Any], dict[int, Reply]]:
        with self._lock:
            return dict(self._calls), dict(self._replies)

    def remove(self, calls: dict[int, Any], replies: dict[int, Reply]) -> None:
        with self._lock:
            for number in calls:
                del self._calls[number]
            for number in replies:
                del self._replies[number]

    def pending(self) -> list[PendingCall]:
        with self._lock:
            return list(self._pending.values())

    def resolve(self, number: int, result: Any) -> None:
        with self._lock:
            if (call := self._pending.pop(number, None)) is None:
                return
            if call.exit is not None:
                call.set_exception(call.exit)
            elif isinstance(result, Exception):
                call.set_exception(result)
            else:
                call.set_result(result)

    def interrupt(self, exit_: BaseException) -> None:
        """Cancels the program's own calls, which then raise `exit_`. If there is none, the next one does."""
        with self._lock:
            waiting = [call for call in self._pending.values() if not call.from_callback]
            for call in waiting:
                call.exit = exit_ if call.exit is None else call.exit
                self._add(Cancel(call.number))
            if not waiting and self._exit is None:
                self._exit = exit_

    def raise_exit(self) -> None:
        with self._lock:
            exit_, self._exit = self._exit, None
        if exit_ is not None:
            raise exit_

    def end(self, why: BaseException) -> None:
        """Refuses further calls. Those under way go on waiting until `fail_pending`."""
        with self._lock:
            if not isinstance(why, Exception):
                self.interrupt(why)
                why = TercetError(f"this runtime was ended by {type(why).__name__}; attach again")
            self.ended = why if self.ended is None else self.ended

    def fail_pending(self) -> None:
        for call in self.pending():
            self.resolve(call.number, self.ended)

    def _add(self, call: Any) -> int:
        self.count += 1
        self._calls[self.count] = call
        return self.count
