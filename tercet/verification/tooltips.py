"""Tooltips, which are hover too: a plain box of one line that comes late, right by the pointer."""

from collections.abc import Iterable

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.difference import FAINT
from tercet.verification.regions import Region
from tercet.verification.shapes import difference

DELAYS = (0.35, 1.6)  # seconds for which toolkits let the pointer rest first; "Copied!" comes sooner
HEIGHTS = range(16, 53)  # pixels, with an arrow or a shadow; a toast is taller
WIDTHS = range(24, 481)  # pixels
REACH = 28  # pixels from the pointer or from the control under it
ACROSS = 0.8  # the share of a row that changes along the box's top and its bottom
CHROMA = 40  # levels of 255: they are grey or pale yellow, and a message of success or failure is coloured
SHADOW = 6  # pixels around it
BORDER = 5  # pixels from a focus ring's edge within which its control has a border
MOST_ANCHORS = 8


class Tooltips:
    """The places where one may have come or gone since an action."""

    def __init__(self, earlier: list[Region]) -> None:
        self.places: list[Rect] = []
        self._anchors = [region.rect for region in earlier if _is_control(region)][-MOST_ANCHORS:]

    def update(self, regions: tuple[Region, ...], after: float, pointer: Rect | None) -> None:
        """Where the `pointer` is unknown, the controls that lit up around the action stand in for it."""
        for region in regions:
            rect = region.rect
            shaped = rect.height in HEIGHTS and rect.width in WIDTHS and len(self.places) < MOST_ANCHORS
            if after < DELAYS[0]:
                if shaped and pointer and _hangs_by(rect, pointer):  # a click puts one away
                    self.places.append(rect)
                elif _is_control(region) and len(self._anchors) < 2 * MOST_ANCHORS:
                    self._anchors.append(region.rect)
            elif shaped and after <= DELAYS[1] and self._by_the_pointer(rect, pointer):
                self.places.append(rect)

    def _by_the_pointer(self, rect: Rect, pointer: Rect | None) -> bool:
        if any(anchor.contains(rect.centre) for anchor in self._anchors):
            return False  # it was there before it could be a tooltip, and only glows
        return any(_hangs_by(rect, anchor) for anchor in ([pointer] if pointer else self._anchors))


def boxes_among(places: Iterable[Rect], before: Image, after: Image) -> list[Rect]:
    """Those of the places in which one picture has such a box and the other has not."""
    return [
        rect
        for rect in places
        if _is_box(before[rect.slices], after[rect.slices])
        and not (_has_border(before, rect) and _has_border(after, rect))  # a field that got a focus ring
    ]


def _is_control(region: Region) -> bool:
    return not region.idle and region.rect.height in range(12, 81) and region.rect.width in WIDTHS


def _hangs_by(rect: Rect, anchor: Rect) -> bool:
    """Above or below it, and not in its place."""
    level = rect.y <= anchor.centre.y < rect.bottom
    in_line = rect.x < anchor.right + REACH and anchor.x < rect.right + REACH
    return in_line and not level and rect.grown(REACH).overlap(anchor) is not None


def _is_box(old: Image, new: Image) -> bool:
    if not old.size:
        return False
    rows = np.flatnonzero((difference(old, new) > FAINT).mean(axis=1) >= ACROSS)
    if len(rows) < 2 or rows[-1] - rows[0] < HEIGHTS.start - 2:
        return False
    fills = (np.median(picture[rows[0] : rows[-1], :, :3], axis=(0, 1)) for picture in (old, new))
    return all(np.ptp(fill) <= CHROMA for fill in fills)


def _has_border(picture: Image, rect: Rect) -> bool:
    """Whether a line runs along both the top and the bottom of `rect`."""
    for y in (rect.y, rect.bottom):
        strip = picture[max(0, y - BORDER) : y + BORDER, rect.x : rect.right]
        if len(strip) < 2 or (difference(strip[1:], strip[:-1]) > FAINT).mean(axis=1).max() < ACROSS:
            return False
    return True
