"""The change map: one pass over each picture says which tiles differ from the last."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from tercet.core.copies import Copies
from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image, as_bgra, is_converted, pixels_of
from tercet.core.kernels import Array, at, kernel
from tercet.sensors.kernels import PIXELS

if TYPE_CHECKING:
    from tercet.sensors.gpu import Gpu, GpuPass

BLANK_TOLERANCE = 6  # levels of 255: above a capture card's noise on black, below the dimmest legible theme
SAMPLED_ROWS = 16  # a picture that is not blank nearly always shows that in one of this many rows


class ChangeMap:
    """Turns a series of pictures into frames."""

    def __init__(self, gpu: "Gpu | None" = None) -> None:
        self._last: Frame | None = None
        self._stamp = 0
        self._copies = Copies()
        self._detail = 0  # the number of a pixel that was unlike the top left one
        self._gpu: GpuPass | None = None
        if gpu is not None:
            from tercet.sensors import gpu as back_end

            self._gpu = back_end.GpuPass(gpu)

    def advance(self, picture: Any, *, fresh: bool = False, damage: Sequence[Rect] | None = None) -> Frame:
        """The frame for the next picture; the last frame itself if no pixel changed.

        Unless the picture is `fresh`, its owner may write to it afterwards, so the frame holds a copy.
        With `damage`, the picture is known to equal the last one outside those rectangles.
        """
        image = as_bgra(picture)
        last, stamp = self._last, self._stamp + 1
        if last is None or last.image.shape != image.shape:
            stamps = _all_stamped(image, stamp)
        else:
            stamps = last.stamps.copy()
            if not _stamp_differences(
                last.image, image, stamps, stamp, [last.rect] if damage is None else damage
            ):
                return last
        self._last = last = None  # If nothing else holds the last frame, its copy is updated in place.
        if fresh or is_converted(image, picture):
            self._copies.skip()
        else:
            image = self._copies.next(image, _changed_rects(stamps == stamp))
        self._last = self._frame(image, stamps)
        return self._last

    def borrow(self, image: Image) -> Frame:
        """A frame in which every tile counts as changed. It is good only until the image is written to."""
        self._last = None
        return self._frame(image, _all_stamped(image, self._stamp + 1))

    def _frame(self, image: Image, stamps: NDArray[np.int64]) -> Frame:
        self._stamp += 1
        counts = self._gpu.counts(image, stamps, self._stamp) if self._gpu else None
        return Frame(image, stamps, self._stamp, self._is_blank(image), counts)

    def _is_blank(self, image: Image) -> bool:
        pixels = image.reshape(-1, 4)
        corner, detail = pixels[0, :3].tolist(), pixels[self._detail % len(pixels), :3].tolist()
        if any(abs(one - other) > BLANK_TOLERANCE for one, other in zip(corner, detail, strict=True)):
            return False
        low = np.array([*(level - BLANK_TOLERANCE for level in corner), 0], float)
        high = np.array([*(level + BLANK_TOLERANCE for level in corner), 255], float)
        for step in (max(1, len(image) // SAMPLED_ROWS), 1):
            alike = cv2.inRange(image[::step], low, high)
            row, x = divmod(int(alike.argmin()), image.shape[1])
            if not alike[row, x]:
                self._detail = row * step * image.shape[1] + x
                return False
        return True


def _all_stamped(image: Image, stamp: int) -> NDArray[np.int64]:
    return np.full((-(-image.shape[0] // TILE), -(-image.shape[1] // TILE)), stamp, np.int64)


def _stamp_differences(
    old: Image, new: Image, stamps: NDArray[np.int64], stamp: int, rects: Sequence[Rect]
) -> int:
    compared = pixels_of(old), pixels_of(new), stamps, stamp, np.empty(new.shape[1], uint32)
    return sum(_stamp_changes(*compared, *rect) for rect in rects)


def _changed_rects(changed: NDArray[np.bool_]) -> list[Rect]:
    """Each row of tiles from its first changed tile to its last. Equal rows make one rectangle."""
    marks, width = changed.tobytes(), changed.shape[1]
    rects: list[Rect] = []
    first = marks.find(1)
    while first >= 0:
        band, left = divmod(first, width)
        end = (band + 1) * width
        rect = Rect(left * TILE, band * TILE, (marks.rfind(1, first, end) + 1 - first) * TILE, TILE)
        if rects and (above := rects[-1]).bottom == rect.y and above[::2] == rect[::2]:
            rect = rects.pop().union(rect)
        rects.append(rect)
        first = marks.find(1, end)
    return rects


@kernel(PIXELS, PIXELS, Array(np.int64, 2, True), int, Array(uint32, 1, True), int, int, int, int)
def _stamp_changes(
    old: Any, new: Any, stamps: Any, stamp: int, differences: Any, x: int, y: int, width: int, height: int
) -> int:
    """Stamps each tile in which a colour differs, of those that a rectangle touches, and counts them."""
    (rows, columns), changed = new.shape, 0
    for band in range(max(0, y) // TILE, (min(rows, y + height) + TILE - 1) // TILE):
        left, right = max(0, x) // TILE, (min(columns, x + width) + TILE - 1) // TILE
        marks, first, last = at(stamps, band), band * TILE, band * TILE
        # Where everything moves, the first row of a band settles it and the others are never read.
        while first <= last:
            while left < right and marks[left] == stamp:
                left += 1
            while left < right and marks[right - 1] == stamp:
                right -= 1
            start, bits = left * TILE, at(differences, left * TILE)
            count = min(columns, right * TILE) - start
            for n in range(count):
                bits[n] = 0
            # Four rows that lie far apart at a time, since memory serves eight streams sooner than two.
            apart = (last - first + 4) // 4
            for y0 in range(first, first + apart):
                y1, y2, y3 = min(last, y0 + apart), min(last, y0 + 2 * apart), min(last, y0 + 3 * apart)
                a, b, c, d = at(old, y0, start), at(old, y1, start), at(old, y2, start), at(old, y3, start)
                e, f, g, h = at(new, y0, start), at(new, y1, start), at(new, y2, start), at(new, y3, start)
                for n in range(count):
                    bits[n] |= (a[n] ^ e[n]) | (b[n] ^ f[n]) | (c[n] ^ g[n]) | (d[n] ^ h[n])
            for column in range(left, right):
                tile, differing = at(differences, column * TILE), uint32(0)
                for n in range(min(TILE, columns - column * TILE)):
                    differing = uint32(differing | tile[n])
                if differing & 0xFFFFFF and marks[column] != stamp:
                    marks[column] = stamp
                    changed += 1
            first, last = last + 1, min(rows, band * TILE + TILE) - 1
    return changed
