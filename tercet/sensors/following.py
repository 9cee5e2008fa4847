"""The measures over a picture's elements. An answer stands while no change could have a bearing on it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.recent import Recent
from tercet.perception.columns import Column
from tercet.perception.elements import ElementReader, Elements
from tercet.perception.locating import Matches, Query, locate
from tercet.perception.tables import TableLayout
from tercet.sensors.measure import Work
from tercet.sensors.searches import ON_THE_TICK, changed_boxes

T = TypeVar("T")

KEPT_TABLES = 8
CARET = 3  # pixels wide, at most
SMALL = 48  # pixels a side, of a change that cannot be a control with its label, such as a spinner
NEAR = 8  # pixels around a text or a control, in which a change may be a part of it


class KnownTables:
    """The columns of the tables whose headers were seen last."""

    def __init__(self, state: Iterable[Any] = ()) -> None:
        self._layouts: Recent[tuple[str, ...], TableLayout] = Recent(KEPT_TABLES)
        for header, columns in reversed(list(state)):
            restored = (Column(*each)._replace(places=tuple(each[4])) for each in columns)
            self.add([TableLayout(Rect(*header), tuple(restored))])

    def add(self, layouts: Iterable[TableLayout]) -> None:
        for layout in layouts:
            self._layouts[tuple(column.header for column in layout.columns)] = layout

    def newest(self) -> list[TableLayout]:
        """The newest first. As JSON, it is the state."""
        return [*reversed(self._layouts.values())]


class _Answer(NamedTuple):
    matches: Matches
    stamp: int
    stamps: NDArray[np.int64]  # stands for the frame, which is too large for every search to keep
    taken: NDArray[np.int32]  # the left, top, right and bottom of each text and control


class ElementSearch:
    """`frames` holds the few frames that any search saw last, and `tables` those that were seen."""

    def __init__(
        self, reader: ElementReader, frames: Recent[int, Frame], tables: KnownTables, query: Query
    ) -> None:
        self._reader, self._frames, self._tables, self._query = reader, frames, tables, query
        self._last: _Answer | None = None

    def reach(self, rect: Rect) -> Rect:
        return rect

    def measure(self, frame: Frame, rect: Rect) -> Matches | Work[Matches]:
        if self._last is not None and self._stands(self._last, frame):
            return self._last.matches
        return Work(partial(self._search, frame, self._tables.newest()), partial(self._keep, frame))

    def _stands(self, last: _Answer, frame: Frame) -> bool:
        """All that has changed is noise, a caret, or something small that is away from everything."""
        old, locator = self._frames.get(last.stamp), self._query.locator
        if old is None or old.stamps is not last.stamps or old.size != frame.size:
            return False
        if np.count_nonzero(old.stamps != frame.stamps) > ON_THE_TICK:
            return False
        named, (left, top, right, bottom) = locator.field or locator.column or locator.text, last.taken.T
        for box in changed_boxes(old, frame, frame.rect):
            if box.width <= CARET:
                if any(each.rect.overlap(box) and not each.focused for each in last.matches.elements):
                    return False
                continue
            touches = ((left < box.right) & (box.x < right) & (top < box.bottom) & (box.y < bottom)).any()
            if touches or not named or max(box.width, box.height) > min(SMALL, 4 * len(named)):
                return False
        return True

    def _search(self, frame: Frame, known: list[TableLayout]) -> _Answer:
        elements = self._reader.of(frame.image)
        matches = locate(elements, self._query, known)
        page = elements.page
        rects = [each.rect for each in page.labels] + [each.rect for each in page.controls]
        taken = np.array(
            [(x, y, x + w, y + h) for x, y, w, h in (r.grown(NEAR) for r in rects)], np.int32
        ).reshape(-1, 4)
        return _Answer(matches, frame.stamp, frame.stamps, taken)

    def _keep(self, frame: Frame, answer: _Answer) -> Matches:
        self._frames[frame.stamp], self._last = frame, answer
        self._tables.add(answer.matches.seen)
        return answer.matches


class OfElements(Generic[T]):
    """Any pure function of a picture's elements."""

    def __init__(self, reader: ElementReader, function: Callable[[Elements], T]) -> None:
        self._reader, self._function = reader, function

    def reach(self, rect: Rect) -> Rect:
        return rect

    def measure(self, frame: Frame, rect: Rect) -> Work[T]:
        return Work(lambda: self._function(self._reader.of(frame.image)), lambda result: result)
