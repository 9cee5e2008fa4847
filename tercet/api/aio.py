"""The runtime's verbs for asyncio. Each call waits on a thread of its own, so the event loop never does."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager, suppress
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from tercet.api.verbs import Check, Verbs
from tercet.core.errors import StoppedError, TercetError
from tercet.reflex import callbacks
from tercet.reflex.loop import Ticker
from tercet.runtime import calls

P = ParamSpec("P")
T = TypeVar("T")
V = TypeVar("V", bound=Verbs)


class _CancellableCalls:
    """Passes one task's calls to the tick. Another thread can cancel them."""

    def __init__(self, loop: Ticker) -> None:
        self.pace, self.wait, self.close = loop.pace, loop.wait, loop.close
        self.ticks_by_itself = loop.ticks_by_itself
        self._loop = loop
        self._lock = threading.Lock()
        self._cancelled = False
        self._last: tuple[int, Future[Any]] | None = None

    def submit(self, call: Any) -> tuple[int, Future[Any]]:
        with self._lock:
            if self._cancelled and not isinstance(call, calls.End):  # an `expecting` block must still be left
                raise StoppedError("the call was cancelled")
            self._last = self._loop.submit(calls.End(judge=False) if self._cancelled else call)
            return self._last

    def cancel(self) -> None:
        with self._lock, suppress(TercetError):
            self._cancelled = True
            if self._last is not None and not self._last[1].done():
                self._loop.submit(calls.Cancel(self._last[0]))

    async def in_thread(self, work: Callable[[], T]) -> T:
        """When cancelled, it raises only once the call has ended and let go of what it held."""
        outcome: Future[T] = Future()
        # asyncio waits on this one, since its futures refuse some exceptions, such as StopIteration.
        finished: Future[None] = Future()

        def serve() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)
            finished.set_result(None)

        threading.Thread(target=callbacks.with_roles(serve), name="tercet-aio", daemon=True).start()
        waiting = asyncio.wrap_future(finished)
        try:
            await asyncio.shield(waiting)
        except asyncio.CancelledError:
            self.cancel()
            await asyncio.shield(waiting)
            raise
        return outcome.result()


def awaitable(
    verb: Callable[Concatenate[V, P], T],
) -> Callable[Concatenate["AsyncRuntime", P], Coroutine[Any, Any, T]]:
    async def call(self: "AsyncRuntime", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        ticker, runtime = self._connect()
        return await ticker.in_thread(lambda: verb(cast("V", runtime), *arguments, **keywords))

    return wraps(verb)(call)


def _enterable(
    verb: Callable[Concatenate[Verbs, P], AbstractContextManager[Check]],
) -> Callable[Concatenate["AsyncRuntime", P], AbstractAsyncContextManager[Check]]:
    async def block(
        self: "AsyncRuntime", /, *arguments: P.args, **keywords: P.kwargs
    ) -> AsyncIterator[Check]:
        ticker, runtime = self._connect()
        inner, entered = verb(runtime, *arguments, **keywords), []

        def enter() -> Check:
            entered.append(inner.__enter__())
            return entered[0]

        def leave(error: BaseException | None) -> None:
            if entered:
                inner.__exit__(None if error is None else type(error), error, None)

        try:
            yield await ticker.in_thread(enter)
        except BaseException as error:
            await ticker.in_thread(partial(leave, error))
            raise
        await ticker.in_thread(partial(leave, None))

    return asynccontextmanager(wraps(verb)(block))


class AsyncRuntime:
    """`runtime.aio`: the same verbs with the same arguments, awaitable and cancellable.

    async with asyncio.timeout(1):
        verdict = await runtime.aio.act(tercet.hold("w", 5), expect="distance > @distance")
    """

    def __init__(self, runtime: Verbs, close: Callable[[], None]) -> None:
        self._runtime, self._close = runtime, close

    act = awaitable(Verbs.act)
    start = awaitable(Verbs.start)
    send = awaitable(Verbs.send)
    expecting = _enterable(Verbs.expecting)
    wait = awaitable(Verbs.wait)
    settle = awaitable(Verbs.settle)
    read = awaitable(Verbs.read)
    find = awaitable(Verbs.find)
    table = awaitable(Verbs.table)
    cells = awaitable(Verbs.cells)
    define = awaitable(Verbs.define)
    focus = awaitable(Verbs.focus)
    frame = awaitable(Verbs.frame)
    marks = awaitable(Verbs.marks)
    grid = awaitable(Verbs.grid)
    blame = awaitable(Verbs.blame)
    distrusted = awaitable(Verbs.distrusted)
    pursue = awaitable(Verbs.pursue)
    run = awaitable(Verbs.run)
    reflex = awaitable(Verbs.reflex)
    resume = awaitable(Verbs.resume)

    async def close(self) -> None:
        """As `runtime.close`, without holding up an event loop that the ports may need."""
        await asyncio.to_thread(callbacks.with_roles(self._close))

    def _connect(self) -> tuple[_CancellableCalls, Verbs]:
        ticker = _CancellableCalls(self._runtime._loop)
        return ticker, self._runtime._through(ticker)
