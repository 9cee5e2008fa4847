"""Finds the sample that belongs to a tick, and asks for those that are missing.

A tick's sample is the first that began at or after it. Until that has come, the value is pending like a
reading under way, so a slow function delays a verdict and does not change it. Nothing is polled unless
some expression waits for it.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tercet.core.frame import Frame
from tercet.core.recent import Recent
from tercet.core.samples import Poll, Sample, SecretResult
from tercet.core.secrets import Secrets
from tercet.sensors.measure import PENDING, Undefined
from tercet.sensors.snapshots import Snapshots

PERIOD = 0.05  # seconds from one poll of a call to the next, at least
KEPT = 32  # samples of a call; more than the ticks that can wait for their readings
PICTURES = 3  # that one call may be at work on, so that a new read need not wait for a watch's older ones
MAX_CALLS = 20_000  # twice the most cells of a board
MAX_SECRET = 4096  # characters; the scrubber indexes every part of a secret

NO_SAMPLER = Undefined("files and functions are read only by a runtime, or by `Sensors`")
MISSED = Undefined("no sample was taken of it before the input")
TOO_LONG = Undefined(f"a secret may have at most {MAX_SECRET:,} characters")


class _Taken(NamedTuple):
    until: float  # the last tick that it serves
    picture: int | None  # the stamp of the frame that it was made from
    value: Any


@dataclass(slots=True)
class _Series:
    """The samples of one call."""

    since: float  # no earlier tick has its sample here
    taken: deque[_Taken] = field(default_factory=deque)
    under_way: dict[float, int | None] = field(default_factory=dict)  # each poll's picture, by its time
    last_poll: float = -math.inf


class Sampler:
    """`poll` hands a poll to the outside, and may answer it at once."""

    def __init__(
        self, poll: Callable[[Poll], Sample | None], secrets: Secrets | None = None, *, tree: bool = False
    ) -> None:
        self.snapshots = Snapshots(poll) if tree else None  # of the accessibility tree
        self.secrets = Secrets() if secrets is None else secrets
        self.now = self.last_input = -math.inf
        self.folder = Path()  # that relative paths start from
        self.results: deque[SecretResult] = deque(maxlen=KEPT)  # that a recorder has yet to take
        self.recorded: dict[tuple[str, tuple[Any, ...]], bool] = {}  # a replay's, by expression and operands
        self._compared: Recent[SecretResult, bool] = Recent(KEPT)
        self._poll = poll
        self._series: Recent[str, _Series] = Recent(MAX_CALLS)
        self._hidden: Recent[str, bool] = Recent(MAX_CALLS)  # the calls whose values are secrets
        self._hiding = False

    def take(self, samples: tuple[Sample, ...]) -> None:
        if self.snapshots is not None:
            self.snapshots.arrived = samples
        for sample in samples:
            self._take(sample)

    def forget(self) -> None:
        """Drops every sample, also those that are still to come."""
        if self.snapshots is not None:
            self.snapshots.forget()
        self._series.clear()
        self._compared.clear()
        self.last_input = -math.inf

    @contextmanager
    def hiding(self) -> Iterator[None]:
        """What is asked for inside the block is a secret from the moment that it arrives."""
        outer, self._hiding = self._hiding, True
        try:
            yield
        finally:
            self._hiding = outer

    def hide(self, value: Any) -> Any:
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            if len(str(value)) > MAX_SECRET:
                return TOO_LONG
            self.secrets.add([str(value)])
        return value

    def compared(self, result: SecretResult) -> None:
        if self._compared.get(result) is None:
            self._compared[result] = True
            self.results.append(result)

    def value(
        self, time: float, expression: str, function: str, run: Callable[..., Any] | None, frame: Frame | None
    ) -> Any:
        """The value for the tick at `time`. With a `frame`, `run` is given its picture, once for each."""
        if self._hiding:
            self._hidden[expression] = True
        series = self._series.get(expression)
        if series is None:
            series = self._series[expression] = _Series(self.last_input)
        picture = None if frame is None else frame.stamp
        if frame is None:
            if not series.under_way and series.last_poll + 2 * PERIOD < self.last_input:
                series.since = max(series.since, self.last_input)  # nobody was asking when that was sent
            if time < series.since:
                return MISSED
        found = self._find(series, time, picture)
        free = picture not in series.under_way.values() and len(series.under_way) < PICTURES
        if found is PENDING and free and (frame is not None or self.now >= series.last_poll + PERIOD):
            series.last_poll, began = self.now, self.now if frame is None else time
            series.under_way[began] = picture
            if frame is None or run is None:
                poll = Poll(expression, began, function, run)
            else:
                poll = Poll(expression, began, function, partial(run, frame.image), frame.image)
            if (sample := self._poll(poll)) is not None:
                self._take(sample)
                return self._find(series, time, picture)
        return found

    @staticmethod
    def _find(series: _Series, time: float, picture: int | None) -> Any:
        return next(
            (each.value for each in series.taken if each.until >= time and each.picture == picture), PENDING
        )

    def _take(self, sample: Sample) -> None:
        value = sample.value if sample.why is None else Undefined(sample.why)
        if sample.expression in self._hidden:
            value = self.hide(value)
        series = self._series.get(sample.expression)
        if series is None or sample.began not in series.under_way:
            return
        picture = series.under_way.pop(sample.began)
        # A picture's value stands, except that a call which timed out is made again.
        until = sample.began if picture is None else self.now if sample.pixels is None else math.inf
        series.taken.append(_Taken(until, picture, value))
        if len(series.taken) > KEPT:
            series.since = max(series.since, math.nextafter(series.taken.popleft().until, math.inf))


@dataclass(frozen=True, slots=True)
class Samples:
    """Those of one tick. Every view of that tick shares them, and keeps those that have come."""

    sampler: Sampler
    time: float
    known: dict[str, Any] = field(default_factory=dict)

    def value(
        self, expression: str, function: str, run: Callable[..., Any] | None, frame: Frame | None = None
    ) -> Any:
        if expression not in self.known:
            value = self.sampler.value(self.time, expression, function, run, frame)
            if value is PENDING:
                return value
            self.known[expression] = value
        return self.known[expression]
