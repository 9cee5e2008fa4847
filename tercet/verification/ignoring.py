"""The places that a user has left out of settling and `reacted`."""

from collections.abc import Sequence

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.locator import WORDS, Area, Locator
from tercet.sensors.difference import changed_pixels
from tercet.sensors.finding import find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View
from tercet.verification.regions import Region

MARGIN = 4  # pixels around a match, for its soft edge or its shadow


class Ignored:
    """Colours and images are followed from frame to frame. What is named by words is found once."""

    def __init__(self, areas: Sequence[Area], instruments: Instruments, before: View) -> None:
        self.rects: tuple[Rect, ...] = ()  # as of the latest frame, with where they were before the action
        self._areas, self._instruments, self._before = areas, instruments, before
        self._first: dict[Area, list[Rect]] = {}
        self._latest: dict[Area, list[Rect]] = {}
        self._frame = before.frame  # the last in which something moved
        self.is_found()

    def is_found(self) -> bool:
        """Whether each has been looked for on the frame before the action."""
        for area in self._areas:
            if area not in self._first and (rects := self._find(area, self._before)) is not None:
                self._first[area] = rects
                self.rects += tuple(rects)
        return len(self._first) == len(set(self._areas))

    def outside(self, regions: tuple[Region, ...], view: View) -> tuple[Region, ...]:
        """Those of the regions that have moved outside these places too."""
        if not self._areas or not regions or view.frame is None:
            return regions
        self.is_found()
        left = [rect for rects in self._latest.values() for rect in rects]
        for area in self._areas:
            if isinstance(area, Locator) and not area.kinds & {*WORDS, "role"}:
                found = self._find(area, view)
                self._latest[area] = self._latest.get(area, []) if found is None else found
        self.rects = tuple(
            rect for known in (self._first, self._latest) for rects in known.values() for rect in rects
        )
        old, self._frame = self._frame, view.frame
        return tuple(
            each for each in regions if _moved_outside(each.rect, [*self.rects, *left], old, view.frame)
        )

    def _find(self, area: Area, view: View) -> list[Rect] | None:
        """None while it is being looked for."""
        if isinstance(area, Rect):
            return [] if isinstance(view.fit, Undefined) else [view.fit.rect(area)]
        found = find(view, self._instruments, area)
        if isinstance(found, Undefined):
            return None if found.pending else []
        # A text that changes, such as a clock's, also changes its width.
        wider = [(each.rect, each.rect.height if each.text else 0) for each in found.elements]
        return [rect._replace(x=rect.x - by, width=rect.width + 2 * by).grown(MARGIN) for rect, by in wider]


def _moved_outside(rect: Rect, ignored: list[Rect], old: Frame | None, new: Frame) -> bool:
    parts = [*filter(None, map(rect.overlap, ignored))]
    if rect in parts:
        return False
    if not parts or old is None or old.size != new.size:
        return True
    mask = changed_pixels(old.image[rect.slices], new.image[rect.slices])
    for part in parts:
        mask[part.moved(-rect.x, -rect.y).slices] = 0
    return bool(mask.any())
