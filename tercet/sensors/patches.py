"""The connected patches of one colour."""

from functools import partial
from typing import Any

import cv2
import numpy as np

from tercet.core.elements import Element
from tercet.core.frame import Frame
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image, pixels_of
from tercet.sensors import kernels
from tercet.sensors.colour import ColourTest
from tercet.sensors.measure import Undefined, Work

MIN_AREA = 16  # pixels; the fringes of letters and the specks of compression are smaller
MOST_PATCHES = 2000
ON_THE_TICK = 640 * 480  # pixels, which take about a millisecond


class Patches:
    cheap = True

    def __init__(self, test: ColourTest, min_area: float) -> None:
        self._test, self._min_area = test, min_area

    def reach(self, rect: Rect) -> Rect:
        return rect

    def measure(
        self, frame: Frame, rect: Rect
    ) -> "tuple[Element, ...] | Undefined | Work[tuple[Element, ...]]":
        find = partial(self._find, frame.image, rect)
        return find() if rect.area <= ON_THE_TICK else Work(find, lambda found: found)

    def _find(self, image: Image, rect: Rect) -> tuple[Element, ...] | Undefined:
        mask = np.empty((rect.height, rect.width), np.uint8)
        kernels.mark_passing(pixels_of(image), np.array(self._test.row(rect), np.int32), mask)
        box = Rect(*cv2.boundingRect(mask))
        if not box.area:
            return ()
        _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask[box.slices])
        large = [int(at) + 1 for at in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= self._min_area)]
        if len(large) > MOST_PATCHES:
            return Undefined(f"there are over {MOST_PATCHES:,} patches of that colour; raise min_area")
        patches, (x, y) = [], (rect.x + box.x, rect.y + box.y)
        for number in large:
            patch = Rect(*stats[number, :4].tolist())
            inner = (
                None if numbers[patch.centre[::-1]] == number else _deepest(numbers[patch.slices] == number)
            )
            content = inner and Rect(*inner, 1, 1).moved(x + patch.x, y + patch.y)
            patches.append(Element(patch.moved(x, y), content=content))
        return tuple(patches)


def _deepest(mask: Any) -> Point:
    """Where to press a ring or a crescent, whose middle is not a part of it."""
    depths = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)
    y, x = np.unravel_index(depths.argmax(), depths.shape)
    return Point(int(x) - 1, int(y) - 1)
