"""The runtime as its user sees it: the verbs, their awaitable form, and closing."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from tercet.api.verbs import Verbs
from tercet.core import forks
from tercet.core.errors import TercetError
from tercet.reflex import callbacks, exits
from tercet.reflex.dispatcher import EventDispatcher
from tercet.reflex.loop import Ticker
from tercet.runtime.engine import Engine

if TYPE_CHECKING:
    from tercet.api.aio import AsyncRuntime


class Runtime(Verbs):
    """Made by `attach`. Any thread may call it; calls that send input take turns."""

    def __init__(
        self,
        loop: Ticker,
        engine: Engine,
        flushes: Sequence[Callable[[], None]],
        close: Callable[[], None],
        window: str | None,
        recording: Path | None = None,
        dispatcher: EventDispatcher | None = None,
    ) -> None:
        super().__init__(loop, engine, flushes, window, dispatcher)
        self.recording = recording  # the file that this run is recorded in, if any
        self._close, self._closing = close, threading.RLock()
        forks.own(self)
        exits.on_exit(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            for future in list(self._started) if kind is None else ():
                future.exception()  # so that it has its verdict after the block
        finally:
            self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        await self.aio.close()

    def close(self) -> None:
        """Releases every key and button, and stops watching. In a forked child it does nothing."""
        if forks.inherited(self):
            return
        role = callbacks.role(self._own_loop)
        if role == "port":  # the ports and the recording cannot be closed until this tick has ended
            self._own_loop.close()
            threading.Thread(target=self.close, name="tercet-close", daemon=True).start()
        elif self._closing.acquire(blocking=role is None):  # the other closer may be waiting for a callback
            try:
                self._close()
            finally:
                exits.forget(self.close)
                self._closing.release()

    @property
    def aio(self) -> "AsyncRuntime":
        """The same verbs, awaitable. Cancelling one releases whatever is held."""
        from tercet.api.aio import AsyncRuntime  # asyncio is slow to import

        if getattr(self._loop, "thread_bound", False):
            raise TercetError(
                "`aio` waits on other threads, so it cannot use a Screen that is `thread_bound`"
            )
        return AsyncRuntime(self, self.close)
