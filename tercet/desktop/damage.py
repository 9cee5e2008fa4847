"""The rectangles in which a window system says that it has drawn."""

from collections.abc import Sequence

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image, pixels_of

CAPTURE_COST = 30_000  # pixels that take as long to capture as one more request does
# For a larger capture the C library takes new memory from the system each time, which is five times as slow.
LARGEST_CAPTURE, STRIP = 8_000_000, 1_000_000  # pixels
MOST_RECTS = 64  # more are captured as the box round them


def worth_capturing(rects: Sequence[Rect], whole: Rect) -> list[Rect] | None:
    """Fewer rectangles that cover these, or None where one capture of `whole` would be about as quick."""
    merged: list[Rect] = []
    for rect in rects:
        for number, other in enumerate(merged):
            both = other.union(rect)
            if len(rects) > MOST_RECTS or both.area <= other.area + rect.area + CAPTURE_COST:
                merged[number] = both
                break
        else:
            merged.append(rect)
    if 2 * sum(rect.area + CAPTURE_COST for rect in merged) < whole.area:
        return merged
    return [whole] if whole.area > LARGEST_CAPTURE else None


def strips(rect: Rect) -> list[Rect]:
    """The rectangle in parts that are quick to capture."""
    height = rect.height if rect.area <= LARGEST_CAPTURE else STRIP // rect.width
    return [
        Rect(rect.x, y, rect.width, min(height, rect.bottom - y)) for y in range(rect.y, rect.bottom, height)
    ]


def equal_outside(rects: Sequence[Rect], one: Image, other: Image) -> bool:
    if one.shape != other.shape:
        return False
    differing = pixels_of(np.ascontiguousarray(one)) != pixels_of(np.ascontiguousarray(other))
    for rect in rects:
        differing[rect.slices] = False
    return not differing.any()
