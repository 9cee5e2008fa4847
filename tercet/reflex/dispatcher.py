"""Hands events to listeners that may be slow, such as a terminal, on a thread of their own."""

import queue
import threading
from collections.abc import Callable

from tercet.core import events


class EventDispatcher:
    """A Journal for `listen`, which gets what was decided, in order, and none of the ticks.

    `first` is called before each event is passed on: it waits until a recording holds the event.
    """

    def __init__(
        self, listen: Callable[[events.Event], None], first: Callable[[], None] = lambda: None
    ) -> None:
        self._listen, self._first = listen, first
        self._waiting: queue.Queue[events.Event | None] = queue.Queue()
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._serve, name="tercet-dispatcher", daemon=True)
        self._thread.start()

    def write(self, event: events.Event) -> None:
        if not isinstance(event, events.Saw | events.Asked):
            self._waiting.put(event)

    def flush(self) -> None:
        """Returns when the listener has had every event. Raises what the listener raised."""
        if self._thread is not threading.current_thread():
            self._waiting.join()
        error, self._error = self._error, None
        if error is not None:
            raise error

    def close(self) -> None:
        self._waiting.put(None)
        if self._thread is not threading.current_thread():
            self._thread.join()

    def _serve(self) -> None:
        while (event := self._waiting.get()) is not None:
            try:
                self._first()
                self._listen(event)
            except Exception as error:
                self._error = self._error or error
            self._waiting.task_done()
        self._waiting.task_done()
