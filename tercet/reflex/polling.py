"""Takes samples off the tick. Each function has a thread of its own, so a slow one holds up no other."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tercet.core.samples import Poll, Sample, taken

MOST_STUCK = 3  # calls of one function that have timed out and still run, before it is called no more
IDLE = 30.0  # seconds without a poll after which a function's thread ends
INSTANT = 0.25  # seconds; on a virtual clock a quicker call takes no time, so that a run can be repeated


@dataclass(slots=True, eq=False)
class _Lane:
    waiting: deque[Poll] = field(default_factory=deque)
    running: tuple[Poll, float] | None = None  # with the real time at which it began
    thread: threading.Thread | None = None
    stuck: list[threading.Thread] = field(default_factory=list)


class Poller:
    def __init__(
        self, timeout: float, ports: Mapping[str, Callable[[], Any] | None], *, virtual: bool
    ) -> None:
        """`ports` take the samples of the polls that bring no function, by name."""
        self._timeout, self._ports, self._virtual = timeout, ports, virtual
        self._lanes: dict[str, _Lane] = {}
        self._done: list[tuple[float, Sample]] = []  # each with the runtime's time from which it is due
        self._changed = threading.Condition()
        self._closed = False

    def start(self, poll: Poll) -> None:
        with self._changed:
            lane = self._lanes.setdefault(poll.function, _Lane())
            lane.waiting.append(poll if poll.run else replace(poll, run=self._ports.get(poll.function)))
            self._staff(lane)
            self._changed.notify_all()

    def collect(self, now: float) -> tuple[Sample, ...]:
        """Those that have come. A virtual clock stands still until all have."""
        if not self._lanes:
            return ()
        with self._changed:
            self._time_out()
            while self._virtual and any(lane.waiting or lane.running for lane in self._lanes.values()):
                self._changed.wait(INSTANT)
                self._time_out()
            due = [sample for at, sample in self._done if at <= now]
            self._done = [(at, sample) for at, sample in self._done if at > now]
        return tuple(sorted(due, key=lambda sample: sample.expression))

    def close(self) -> None:
        """Waits for the calls in hand, as long as they may take: one may use what its user closes next."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            threads = [lane.thread for lane in self._lanes.values() if lane.thread]
        deadline = time.monotonic() + self._timeout
        for thread in threads:
            if thread is not threading.current_thread():
                thread.join(max(0, deadline - time.monotonic()))

    def _staff(self, lane: _Lane) -> None:
        lane.stuck = [thread for thread in lane.stuck if thread.is_alive()]
        if lane.thread is not None or not lane.waiting or self._closed:
            return
        if len(lane.stuck) >= MOST_STUCK:
            while lane.waiting:
                self._give_up(lane.waiting.popleft(), 0)
            return
        name = f"tercet-{lane.waiting[0].function}"
        lane.thread = threading.Thread(target=self._serve, args=[lane], name=name, daemon=True)
        lane.thread.start()

    def _time_out(self) -> None:
        """Python cannot stop a thread, so the call is left to itself and a new thread takes the next."""
        for lane in self._lanes.values():
            limit = (lane.running and lane.running[0].timeout) or self._timeout
            if lane.running and lane.thread and time.monotonic() - lane.running[1] > limit:
                for poll in (lane.running[0], *lane.waiting):
                    self._give_up(poll, limit)
                lane.stuck.append(lane.thread)
                lane.waiting.clear()
                lane.running = lane.thread = None

    def _give_up(self, poll: Poll, seconds: float) -> None:
        why = f"{poll.function}() timed out after {self._timeout:g} s"
        self._finish(Sample(poll.expression, poll.began, why=why), seconds)

    def _finish(self, sample: Sample, seconds: float) -> None:
        self._done.append((sample.began + (seconds if self._virtual and seconds > INSTANT else 0), sample))
        self._changed.notify_all()

    def _serve(self, lane: _Lane) -> None:
        while True:
            with self._changed:
                if not self._changed.wait_for(lambda: lane.waiting or self._closed, IDLE) or self._closed:
                    lane.thread = lane.running = None
                    lane.waiting.clear()
                    return
                poll, began = lane.running = lane.waiting.popleft(), time.monotonic()
            sample = taken(poll)
            with self._changed:
                if lane.thread is not threading.current_thread():
                    return
                lane.running = None
                self._finish(sample, time.monotonic() - began)
