"""Finds how far a pane has scrolled by its pixels, where too few texts tell it."""

import cv2

from tercet.core.geometry import Point, Rect
from tercet.core.images import Image

SMALLEST = 48  # pixels a side of a pane
SURE = 0.9  # the correlation of a strip with the same strip elsewhere
STRIP = 4  # a pane's length, in strips


def shift_within(before: Image, after: Image, pane: Rect) -> Point | None:
    """How far the content has gone. The strip at each end is sought in the earlier picture."""
    if min(pane[2:]) < SMALLEST or before.shape != after.shape:
        return None
    old, new = (cv2.cvtColor(each[pane.slices], cv2.COLOR_BGRA2GRAY) for each in (before, after))
    high, wide = pane.height // STRIP, pane.width // STRIP
    strips = [
        *(Rect(0, y, pane.width, high) for y in (0, pane.height - high)),
        *(Rect(x, 0, wide, pane.height) for x in (0, pane.width - wide)),
    ]
    best, by = SURE, None
    for strip in (each for each in strips if new[each.slices].std() > 1):
        _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(old, new[strip.slices], cv2.TM_CCOEFF_NORMED))
        if score > best and (x, y) != strip[:2]:
            best, by = score, Point(strip.x - x, strip.y - y)
    return by
