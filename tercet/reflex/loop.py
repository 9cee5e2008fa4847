"""The tick: at a steady rate, gather from the outside, decide, and send what is due."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Protocol

from tercet.core.errors import TercetError
from tercet.core.events import Tick
from tercet.reflex.driver import IoDriver

SLOW_GRAB = 0.1  # seconds; a Screen this slow is not asked for a picture in the middle of a press
WAKE = 0.1  # seconds; a waiting caller wakes this often, since on Windows only then does it see Ctrl-C
HAND_OVER = 0.005  # seconds between a caller's looks at its result while another caller ticks


class Decider(Protocol):
    @property
    def driving(self) -> bool: ...

    def step(self, tick: Tick) -> dict[int, Any]:
        """Takes a tick and returns the results, or exceptions, of the calls that have ended, by number."""


@dataclass(frozen=True, slots=True)
class Pace:
    ticks: int
    overruns: int  # ticks that ended after the next was due
    longest: float  # seconds


class Ticker(Protocol):
    """What a runtime needs of the loop that ticks for it."""

    pace: Pace

    def submit(self, call: Any) -> tuple[int, Future[Any]]: ...

    def wait(self, future: Future[Any]) -> Any: ...


class Loop:
    """Ticks on its own thread; on a virtual clock or a thread-bound Screen, on a caller's while it waits."""

    def __init__(self, driver: IoDriver, decider: Decider, rate: float) -> None:
        self.pace = Pace(0, 0, 0.0)
        self._driver, self._decider, self._period = driver, decider, 1 / rate
        self._lock = threading.Lock()
        self._turn = threading.RLock()  # held while a caller ticks; a callback inside may call again
        self._inbox: dict[int, Any] = {}
        self._futures: dict[int, Future[Any]] = {}
        self._calls = 0
        self._due = 0.0
        self._slow = False
        self._ended: BaseException | None = None
        self._thread: threading.Thread | None = None
        self.thread_bound: bool = getattr(driver.ports.screen, "thread_bound", False)
        if not getattr(driver.clock, "virtual", False) and not self.thread_bound:
            self._thread = threading.Thread(
                target=self._until, args=[lambda: False], name="tercet-tick", daemon=True
            )
            self._thread.start()

    def submit(self, call: Any) -> tuple[int, Future[Any]]:
        with self._lock:
            if self._ended is not None:
                raise self._ended
            self._calls += 1
            self._inbox[self._calls] = call
            future = self._futures[self._calls] = Future()
            return self._calls, future

    def wait(self, future: Future[Any]) -> Any:
        if self._thread is threading.current_thread():
            raise TercetError("a port or a journal may not call the runtime from inside the tick")
        while self._thread is None and self._ended is None and not future.done():
            if self._turn.acquire(timeout=HAND_OVER):  # another caller may be ticking for all of us
                try:
                    self._until(future.done)
                finally:
                    self._turn.release()
        while not future.done():
            try:
                future.exception(WAKE)
            except TimeoutError:
                continue
        return future.result()

    def close(self) -> None:
        """Stops ticking and releases everything. Calls that still wait get an error."""
        self._end(TercetError("this runtime is closed"))
        if self._thread is not None and self._thread is not threading.current_thread():
            self._thread.join()
        with self._turn:
            self._driver.executor.abandon("the runtime was closed")

    def _until(self, done: Callable[[], bool]) -> None:
        try:
            while self._ended is None and not done():
                self._next_tick()
        except BaseException as error:
            self._end(error if isinstance(error, Exception) else TercetError("this runtime was interrupted"))
            self._driver.executor.abandon("the runtime failed")
            if not isinstance(error, Exception):
                raise

    def _next_tick(self) -> None:
        driver = self._driver
        while self._ended is None:
            stroke = driver.attend()
            pressing = self._slow and driver.executor.held and stroke - driver.now() < 2 * SLOW_GRAB
            until = stroke if pressing else min(stroke, self._due)
            if driver.now() < until:
                driver.clock.sleep_until(driver.began + until + 1e-9)
            if until >= self._due and not pressing:
                break
        with self._lock:
            calls, self._inbox = self._inbox, {}
        tick = driver.gather(self.pace.ticks, calls)
        self._slow = driver.now() - tick.time > SLOW_GRAB
        results = self._decider.step(tick)
        driver.driving = self._decider.driving
        ended = driver.now()
        self._due = (self._due if tick.time - self._due < self._period else tick.time) + self._period
        pace = self.pace
        self.pace = Pace(
            pace.ticks + 1, pace.overruns + (ended > self._due), max(pace.longest, ended - tick.time)
        )
        driver.attend()  # before any caller goes on, so that a hand-off has really released everything
        for number, result in results.items():
            future = self._futures.pop(number, None)
            if future is not None:
                (future.set_exception if isinstance(result, Exception) else future.set_result)(result)

    def _end(self, why: BaseException) -> None:
        with self._lock:
            self._ended = self._ended or why
            while self._futures:
                self._futures.popitem()[1].set_exception(why)
