"""Hands events to a listener that may be slow, such as a terminal, on a thread of its own."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tercet.core import events, forks
from tercet.reflex import callbacks
from tercet.reflex.loop import HAND_OVER, Loop


class EventDispatcher:
    """A Journal for `listen`, which gets what was decided, in order, and none of the ticks.

    `first` is called before each event is passed on: it waits until a recording holds the event.
    """

    def __init__(
        self, listen: Callable[[events.Event], None], first: Callable[[], None] = lambda: None
    ) -> None:
        self._listen, self._first = listen, first
        self._waiting: queue.SimpleQueue[events.Event | None] = queue.SimpleQueue()
        self._written = self._begun = self._handled = 0  # counts of events
        self._progress = threading.Condition()
        self._error: Exception | None = None
        self._thread: threading.Thread | None = None

    def start(self, loop: Loop) -> None:
        self._loop = loop
        self._thread = threading.Thread(target=self._serve, name="tercet-events", daemon=True)
        self._thread.start()

    def write(self, event: events.Event) -> None:
        if not isinstance(event, events.Asked):
            self._written += 1
            self._waiting.put(event)

    @contextmanager
    def around_call(self) -> Iterator[None]:
        """After the call, waits until the listener has had the events so far, and raises what it raised.

        It does not wait if the listener may be waiting for this thread: inside a callback, or when the
        listener has been busy with one event since before the call began.
        """
        begun = self._begun
        try:
            yield
        finally:
            if not forks.inherited(self._loop) and not callbacks.role(self._loop) and self._handled >= begun:
                self._flush()

    def close(self) -> None:
        self._waiting.put(None)
        if self._thread is not None and callbacks.role(self._loop) is None:
            self._thread.join()
            self._loop.calls.raise_exit()

    def _flush(self) -> None:
        written = self._written
        while self._handled < written:
            self._loop.tick_for_callbacks()
            with self._progress:
                self._progress.wait_for(lambda: self._handled >= written, HAND_OVER)
        self._loop.calls.raise_exit()
        error, self._error = self._error, None
        if error is not None:
            raise error

    def _serve(self) -> None:
        while not forks.inherited(self._loop) and (event := self._waiting.get()) is not None:
            self._begun += 1
            try:
                self._first()
                with callbacks.running(self._loop, "listener"):
                    self._listen(event)
            except Exception as error:
                self._error = error if self._error is None else self._error
            except BaseException as exit_:
                self._loop.interrupt(exit_)
            with self._progress:
                self._handled += 1
                self._progress.notify_all()
