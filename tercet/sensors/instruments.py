"""The measures that a runtime has in use, each with its remembered results and its work under way."""

import hashlib
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.ports import Job, Workers
from tercet.core.recent import Recent
from tercet.perception.contents import Contents
from tercet.perception.controls import Control
from tercet.perception.elements import Elements
from tercet.perception.locating import Matches, Query
from tercet.perception.page import Line
from tercet.sensors.atlas import Atlas
from tercet.sensors.comparisons import FieldContents
from tercet.sensors.following import KnownTables, OfElements
from tercet.sensors.measure import PENDING, Measure, Search, Undefined, Work
from tercet.sensors.readers import Readers
from tercet.sensors.searches import AnyLine
from tercet.sensors.templates import TemplateSearch

if TYPE_CHECKING:
    from tercet.sensors.gpu import Gpu

T = TypeVar("T")

MAX_GAUGES = 20_000  # twice the most sensors that a file may hold
KEPT_RESULTS = 32  # for each gauge: a caret's two phases, the `@` frame and a backlog of ticks fit
MAX_HASHED = 160 * 160  # pixels; hashing more would cost the tick more than 0.1 ms


class Gauge(Generic[T]):
    """Runs a measure only on pixels that it has not seen lately, so a value is never stale."""

    def __init__(self, measure: Measure[T], workers: Workers, lane: str) -> None:
        self.measure, self._workers, self._lane = measure, workers, lane
        self._cheap = getattr(measure, "cheap", False)
        self._results: Recent[Hashable, T | Undefined] = Recent(2 * KEPT_RESULTS)
        self._place: tuple[Any, ...] = ()  # the last rectangle and frame size, and the reach for those
        self._under_way: tuple[Job[Any], Work[T], list[Hashable]] | None = None

    def at(self, frame: Frame, rect: Rect) -> T | Undefined:
        self._take_finished()
        if self._place[:2] != (rect, frame.size):
            self._place = rect, frame.size, self.measure.reach(rect).overlap(frame.rect) or rect
        reach = self._place[2]
        keys: list[Hashable] = [(rect, frame.version(reach))]
        result = self._results.get(keys[0])
        if result is not None:
            return result
        if reach.area <= MAX_HASHED and not self._cheap:
            pixels = np.ascontiguousarray(frame.image[reach.slices])
            keys.append((rect, reach, hashlib.sha256(pixels.data).digest()))
            result = self._results.get(keys[1])
        if result is None:
            if self._under_way is not None:
                return PENDING
            measured = self.measure.measure(frame, rect)
            if isinstance(measured, Work):
                job = self._workers.start(measured.run, self._lane, frame.image[reach.slices])
                self._under_way = job, measured, keys
                self._take_finished()
                return PENDING if self._under_way is not None else self._results[keys[0]]
            result = measured
        for key in keys:
            self._results[key] = result
        return result

    def _take_finished(self) -> None:
        if self._under_way is not None and self._under_way[0].done:
            job, work, keys = self._under_way
            self._under_way = None
            if job.error is not None:
                raise job.error
            self._results.update(dict.fromkeys(keys, work.then(job.result)))


class Instruments:
    """Shared by a runtime's sensors, postconditions and targets, so that each learns from the others."""

    def __init__(self, atlas: Atlas, workers: Workers, readers: Readers | None = None) -> None:
        self.atlas = atlas
        self.workers = workers
        self.gpu: Gpu | None = None
        self.readers = readers or Readers()
        self._gauges: Recent[Hashable, Gauge[Any]] = Recent(MAX_GAUGES)
        self.tables = KnownTables()
        self._saved: dict[str, Any] = {}  # what measures had learned that have not been used since

    def gauge(self, key: Hashable, make: Callable[[], Measure[T]], lane: str = "read") -> Gauge[T]:
        """The gauge for `key`. Searches have their own lane, so that a counter never waits behind one."""
        gauge = self._gauges.get(key)
        if gauge is None:
            gauge = self._gauges[key] = Gauge(make(), self.workers, lane)
            if self._saved and (learned := self._saved.pop(repr(key), None)) is not None:
                gauge.measure.restore(learned)  # type: ignore[attr-defined]
        return gauge

    def state(self) -> dict[str, Any]:
        """What the measures with a `state` and a `restore` have learned, as JSON."""
        measures = ((key, gauge.measure) for key, gauge in self._gauges.items())
        learned = {repr(key): each.state() for key, each in measures if hasattr(each, "state")}
        return self._saved | learned | ({"tables": tables} if (tables := self.tables.newest()) else {})

    def restore(self, state: dict[str, Any]) -> None:
        """Forgets every result and all work under way, and keeps only `state`."""
        self._gauges.clear()
        self._saved = dict(state)
        self.tables = KnownTables(self._saved.pop("tables", ()))
        self.readers.forget()
        self.workers.forget()

    def find_text(
        self, text: str, frame: Frame, rect: Rect, *, every: bool = True, exact: bool = False
    ) -> Search | Undefined:
        make = partial(self.readers.search, text, every=every, exact=exact)
        return self.gauge(("text", text, rect, every, exact), make, "search").at(frame, rect)

    def find_template(
        self, name: str, frame: Frame, rect: Rect, *, scale: float, threshold: float = 0.9, every: bool = True
    ) -> Search | Undefined:
        def make() -> TemplateSearch:
            return TemplateSearch(self.atlas.template(name), threshold, every=every, scale=scale)

        return self.gauge(("template", name, rect, scale, threshold, every), make).at(frame, rect)

    def read_lines(
        self, frame: Frame, rect: Rect, rereads: int | None = None
    ) -> tuple[Line, ...] | Undefined:
        return self.gauge(("lines", rereads), partial(self.readers.lines, rereads), "search").at(frame, rect)

    def any_line(
        self, test: Callable[[str], object], frame: Frame, rect: Rect, rereads: int
    ) -> bool | Undefined:
        """Whether the text of any of `read_lines` passes `test`, which is one of Tercet's own functions."""
        make: Callable[[], Measure[bool]] = partial(AnyLine, self.readers.pages, rereads, test)
        return self.gauge((test.__name__, rereads), make, "search").at(frame, rect)

    def find_elements(self, query: Query, frame: Frame) -> Matches | Undefined:
        make = partial(self.readers.element_search, query, self.tables)
        return self.gauge(("elements", query), make, "search").at(frame, frame.rect)

    def of_elements(self, key: Hashable, function: Callable[[Elements], T], frame: Frame) -> T | Undefined:
        """A pure function of the frame's elements, which `key` stands for. It must not return None."""
        make: Callable[[], Measure[T]] = partial(OfElements, self.readers.elements, function)
        return self.gauge(key, make, "search").at(frame, frame.rect)

    def compare(self, control: Control, label: str | None, text: str, frame: Frame) -> Contents | Undefined:
        readers = self.readers
        make: Callable[[], Measure[Contents]] = partial(
            FieldContents, readers.pages.recogniser, readers.comparisons, control, text, label
        )
        return self.gauge(("contents", control, label, text), make).at(frame, control.rect)
