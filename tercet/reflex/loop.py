"""The tick: at a steady rate, gather from the outside, decide, and send what is due."""

import math
import threading
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol, cast

from tercet.core import forks
from tercet.core.commands import Consult, Reply
from tercet.core.errors import TercetError
from tercet.core.events import Haste, Tick
from tercet.core.ports import UNCHANGED
from tercet.reflex import callbacks
from tercet.reflex.call_queue import CallQueue, PendingCall
from tercet.reflex.driver import IoDriver
from tercet.reflex.exits import ctrl_c_deferred

SLOW_GRAB = 0.1  # seconds; a Screen this slow is not asked for a picture in the middle of a press
WAKE = 0.1  # seconds; a waiting caller wakes this often, since on Windows only then does it see Ctrl-C
# From the receipt of `send` or `start` until a bot's next input, a few ticks come this soon after each other.
FOLLOW_UP = 0.004  # seconds
FOLLOW_UPS = 12
# On a still screen a tick costs little, so one comes early for a call, a finished job or a deadline.
NEWS_POLL = 0.002  # seconds between looks for a call or a finished job
MOST_EARLY = 12  # ticks in a row; each regular tick allows one more, so the rate at most doubles
HAND_OVER = 0.005  # seconds between a caller's looks at its result while another caller ticks


class Decider(Protocol):
    @property
    def driving(self) -> bool: ...

    @property
    def haste(self) -> Haste: ...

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
    ticks_by_itself: bool  # else only while a caller waits

    def submit(self, call: Any) -> tuple[int, Future[Any]]: ...

    def wait(self, future: Future[Any]) -> Any: ...

    def close(self) -> None: ...


class Loop:
    """Ticks on its own thread; on a virtual clock or a thread-bound Screen, on a caller's while it waits.

    Recovery callbacks run on threads of their own. On a virtual clock they run on the caller's thread between
    two ticks, and time stands still meanwhile, except for calls that are made after the callback began.
    """

    def __init__(self, driver: IoDriver, decider: Decider, rate: float) -> None:
        self.pace = Pace(0, 0, 0.0)
        self.calls = CallQueue()
        self.thread_bound: bool = getattr(driver.ports.screen, "thread_bound", False)
        self._virtual: bool = getattr(driver.clock, "virtual", False)
        self._driver, self._decider, self._period = driver, decider, 1 / rate
        self._turn = threading.RLock()  # held while a caller ticks
        self._paused_after: list[int] = []  # for each callback that holds time still, the last call before it
        self._due = 0.0
        self._early = math.inf  # when a tick is due before the regular one
        self._follow_ups = 0
        self._haste, self._spare = Haste(), MOST_EARLY
        self._slow = False
        self._interrupted_at = -1  # the tick
        self._thread: threading.Thread | None = None
        forks.own(self)
        self.ticks_by_itself = not self._virtual and not self.thread_bound
        if self.ticks_by_itself:
            self._thread = threading.Thread(
                target=self._tick_until, args=[lambda: False], name="tercet-tick", daemon=True
            )
            self._thread.start()

    def submit(self, call: Any) -> tuple[int, Future[Any]]:
        forks.require_own(self)
        if (role := callbacks.role(self)) == "port":
            raise TercetError("a port or a journal may not call the runtime from inside the tick")
        pending = self.calls.submit(call, from_callback=role is not None)
        return pending.number, pending

    def wait(self, future: Future[Any]) -> Any:
        call = cast("PendingCall", future)
        ticks = self._thread is None and not (self.thread_bound and call.from_callback)
        while not call.done():
            forks.require_own(self)
            if not ticks or not self._take_turn(call):
                futures.wait([call], HAND_OVER if ticks else WAKE)
        return call.result()

    def tick_for_callbacks(self) -> None:
        """Serves the calls of callbacks that cannot tick themselves, because the Screen is thread-bound."""
        for call in self.calls.pending() if self.thread_bound else ():
            if call.from_callback:
                self._take_turn(call)

    def interrupt(self, exit_: BaseException) -> None:
        """Passes an exit such as `SystemExit` from a callback on to the runtime's callers."""
        if forks.inherited(self):  # the callback forked, and this is the child ending
            raise exit_
        self.calls.interrupt(exit_)

    def close(self) -> None:
        """Stops ticking and releases everything. Calls that still wait get an error."""
        self.calls.end(TercetError("this runtime is closed"))
        if callbacks.role(self) == "port":
            return  # the tick that is under way does the rest as it ends
        self.calls.fail_pending()
        if self._thread is not None:
            self._thread.join()
        with self._turn, callbacks.running(self, "port"):
            self._shut_down()

    def _take_turn(self, call: PendingCall) -> bool:
        """Ticks on this thread until the call ends or a callback is due. False if it may not tick now."""
        consults: list[tuple[int, Consult]] = []
        last_call = None
        try:
            with ctrl_c_deferred() as pressed:
                if not self._turn.acquire(timeout=HAND_OVER):  # another caller is ticking for all of us
                    return False
                try:
                    if call.number <= max(self._paused_after, default=0):
                        return False
                    self._tick_until(lambda: bool(pressed or self._driver.consults) or call.done())
                    if self._driver.consults and not pressed:
                        consults, last_call = self._driver.take_consults(), self.calls.count
                        self._paused_after.append(last_call)
                finally:
                    self._turn.release()
            for number, command in consults:
                self._consult(number, command)
        finally:
            if last_call is not None:
                self._paused_after.remove(last_call)
        return True

    def _consult(self, number: int, command: Consult) -> None:
        try:
            reply = callbacks.consult(self, command)
        except BaseException as exit_:
            self.interrupt(exit_)
            reply = Reply(error=type(exit_).__name__)
        self.calls.reply(number, reply)

    def _tick_until(self, done: Callable[[], bool]) -> None:
        with callbacks.running(self, "port"):
            try:
                while self.calls.ended is None and not done():
                    forks.require_own(self)
                    self._next_tick()
            except BaseException as error:
                if forks.inherited(self):
                    raise
                self.calls.end(error)
            if self.calls.ended is not None:
                with suppress(BaseException):  # the callers get the first error
                    self._shut_down()

    def _shut_down(self) -> None:
        try:
            self._driver.executor.abandon("the runtime has ended")
        finally:
            self.calls.fail_pending()

    def _next_tick(self) -> None:
        driver = self._driver
        try:
            self._send_until_due()
            calls, replies = self.calls.peek()
            tick = driver.gather(self.pace.ticks, calls, replies)
        except KeyboardInterrupt as interruption:
            return self._go_on_after(interruption)
        self.calls.remove(calls, replies)
        self._slow = driver.now() - tick.time > SLOW_GRAB
        results = self._decider.step(tick)
        driver.driving = self._decider.driving
        self._spare = min(MOST_EARLY, self._spare + 1) if tick.time >= self._due else max(0, self._spare - 1)
        cheap = tick.picture is UNCHANGED and self._spare and not (self._slow or self._virtual)
        self._haste = self._decider.haste if cheap else Haste()
        self._keep_pace(tick.time, driver.now())
        self._follow_ups = 0 if driver.is_sending else max(0, self._follow_ups - 1)
        self._early = driver.now() + FOLLOW_UP if self._follow_ups else math.inf
        if self.calls.ended is not None:
            return None  # nothing more is sent once the runtime is closed
        try:
            driver.attend()  # before any caller goes on, so that a hand-off has really released everything
        except KeyboardInterrupt as interruption:
            self._go_on_after(interruption)
        for number, command in () if self._virtual else driver.take_consults():
            name = f"tercet-{command.subject}"
            threading.Thread(target=self._consult, args=[number, command], name=name, daemon=True).start()
        for number, result in results.items():
            self.calls.resolve(number, result)
        return None

    def _send_until_due(self) -> None:
        driver = self._driver
        while self.calls.ended is None:
            stroke = driver.attend()
            pressing = self._slow and driver.executor.held and stroke - driver.now() < 2 * SLOW_GRAB
            if driver.take_prompt() and not self._slow:
                self._early, self._follow_ups = driver.now(), FOLLOW_UPS + 1
            self._hasten()
            due = min(self._due, self._early)
            poll = driver.now() + NEWS_POLL if self._haste.for_news else math.inf
            until = stroke if pressing else min(stroke, due, poll)
            if driver.now() < until:
                driver.clock.sleep_until(driver.began + until + 1e-9)
            if until >= due and not pressing:
                return

    def _hasten(self) -> None:
        news = self._haste.for_news and (any(self.calls.peek()) or self._driver.has_finished_work)
        self._early = min(self._early, self._driver.now() if news else self._haste.deadline)

    def _keep_pace(self, began: float, ended: float) -> None:
        if self._early >= self._due or began >= self._due:
            self._due = (self._due if began - self._due < self._period else began) + self._period
        pace = self.pace
        self.pace = Pace(
            pace.ticks + 1, pace.overruns + (ended > self._due), max(pace.longest, ended - began)
        )

    def _go_on_after(self, interruption: KeyboardInterrupt) -> None:
        """Ctrl-C inside a port cancels the calls. A second one before the next tick ends the runtime."""
        if self._thread is not None or self._interrupted_at == self.pace.ticks:
            raise interruption
        self._interrupted_at = self.pace.ticks
        self.interrupt(interruption)
        self._driver.executor.abandon("the run was interrupted")
