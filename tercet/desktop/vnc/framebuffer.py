"""The client's copy of the server's screen. It gives out a picture only between two updates."""

import weakref
from collections import deque

import numpy as np

from tercet.core.copies import Copies
from tercet.core.errors import PortError
from tercet.core.geometry import Rect
from tercet.core.images import MAX_PIXELS, MAX_SIDE, Image

KEPT_UPDATES = 16  # whose rectangles are remembered; more than a fast server sends between two ticks


class Framebuffer:
    def __init__(self, width: int, height: int) -> None:
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE and width * height <= MAX_PIXELS):
            raise PortError(
                f"its screen has {width}x{height} pixels, and the limits are 1 to {MAX_SIDE:,} a side "
                f"and {MAX_PIXELS:,} in all"
            )
        self.rect = Rect(0, 0, width, height)
        self._pixels: Image = np.zeros((height, width, 4), np.uint8)
        self._unseen: np.ndarray | None = np.ones((height, width), bool)  # None once all has come
        self._changed = [self.rect]
        self._copies = Copies()
        self._updates: deque[tuple[weakref.ref[Image], list[Rect]]] = deque(maxlen=KEPT_UPDATES)

    @property
    def is_complete(self) -> bool:
        return self._unseen is None

    def check(self, rect: Rect) -> None:
        if rect.right > self.rect.width or rect.bottom > self.rect.height:
            raise PortError(f"it sent the rectangle {rect}, which lies outside its screen")

    def put(self, rect: Rect, pixels: Image) -> None:
        """`pixels` is BGR or BGRX: one colour, or an array of the rectangle's size."""
        new = np.empty((rect.height, rect.width, 4), np.uint8)
        new[..., : pixels.shape[-1]] = pixels
        new[..., 3] = 255
        old = self._pixels[rect.slices]
        # The answer to a probe repeats a pixel, and must not count as a change.
        if not np.array_equal(new, old):
            self._changed.append(rect)
        old[:] = new
        if self._unseen is not None:
            self._unseen[rect.slices] = False

    def copy(self, source: Rect, rect: Rect) -> None:
        self.check(source)
        self.put(rect, self._pixels[source.slices])

    def commit(self) -> Image | None:
        """A new picture, if the update changed one and every pixel has come."""
        if not self._changed or (self._unseen is not None and self._unseen.any()):
            return None
        self._unseen, changed, self._changed = None, self._changed, []
        picture = self._copies.next(self._pixels, changed)
        self._updates.append((weakref.ref(picture), changed))
        return picture

    def damage(self, old: Image, new: Image) -> list[Rect] | None:
        """Where two of its pictures may differ, or None if it no longer knows. Any thread may ask."""
        rects: list[Rect] | None = None
        for picture, changed in self._updates.copy():
            rects = [] if picture() is old else None if rects is None else rects + changed
            if picture() is new:
                return rects
        return None
