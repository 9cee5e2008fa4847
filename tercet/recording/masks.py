"""Regions that are painted over before anything senses or stores the picture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect, Size, Transform
from tercet.core.images import as_bgra
from tercet.core.ports import PRIVACY_MASK, UNCHANGED, Layout, Window

MAX_MASKS = 256


class Masks:
    """`rects` are in the frame's pixels or, like a sensor's, in those of the declared `size`."""

    def __init__(self, rects: Sequence[Sequence[int]], size: Size | None) -> None:
        sound = isinstance(rects, list | tuple) and len(rects) <= MAX_MASKS and all(map(_is_rect, rects))
        if not sound:
            raise TercetError(
                f"mask is a list of up to {MAX_MASKS} rectangles, each [x, y, width, height] in whole pixels"
            )
        self.rects = [Rect(*rect) for rect in rects]
        self._size = size
        self._covers: tuple[Window, ...] = ()

    @property
    def painted(self) -> list[Rect]:
        """Where they lie in the last frame."""
        return [cover.rect for cover in self._covers if cover.rect]

    def apply(self, picture: Any, layout: Layout) -> tuple[Any, Layout]:
        """A copy of the picture with the masks black, and a layout in which they cover it like windows."""
        if picture is not None and picture is not UNCHANGED:
            picture = as_bgra(picture).copy()
            whole = Rect(0, 0, picture.shape[1], picture.shape[0])
            fit = Transform.between(Rect(0, 0, *self._size) if self._size else whole, whole)
            rects = [inside for rect in self.rects if (inside := fit.rect(rect).overlap(whole))]
            for rect in rects:
                picture[rect.slices] = (0, 0, 0, 255)
            self._covers = tuple(Window(PRIVACY_MASK, False, rect) for rect in rects)
        return picture, replace(layout, above=(*layout.above, *self._covers))


def _is_rect(rect: Any) -> bool:
    whole = isinstance(rect, list | tuple) and len(rect) == 4 and all(type(side) is int for side in rect)
    return whole and min(rect[2:]) > 0
