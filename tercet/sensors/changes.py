"""The change map: one pass over each picture says which tiles differ from the last."""

import weakref
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import TILE, Frame
from tercet.core.images import Image, as_bgra, pixels_of
from tercet.sensors.kernels import copy_newer_tiles, row_unlike_the_corner, stamp_changes

if TYPE_CHECKING:
    from tercet.sensors.gpu import Gpu, GpuPass

BLANK_TOLERANCE = 6  # levels of 255: above a capture card's noise on black, below the dimmest legible theme
SPARE_COPIES = 4  # this frame, the two that `@` can reach, and the one being written


class ChangeMap:
    """Turns a series of pictures into frames."""

    def __init__(self, gpu: "Gpu | None" = None) -> None:
        self._last: Frame | None = None
        self._copies: list[_Copy] = []
        self._busy_row = 0
        self._gpu: GpuPass | None = None
        if gpu is not None:
            from tercet.sensors import gpu as back_end

            self._gpu = back_end.GpuPass(gpu)

    def advance(self, picture: Any, *, fresh: bool = False) -> Frame:
        """The frame for the next picture; the last frame itself if no pixel changed.

        Unless the picture is `fresh`, its owner may write to it afterwards, so the frame holds a copy.
        """
        image = as_bgra(picture)
        last = self._last
        stamp = last.stamp + 1 if last else 1
        if last is None or last.image.shape != image.shape:
            stamps = np.full((-(-image.shape[0] // TILE), -(-image.shape[1] // TILE)), stamp, np.int64)
            self._copies.clear()
        else:
            stamps = last.stamps.copy()
            if not stamp_changes(pixels_of(last.image), pixels_of(image), stamps, stamp):
                return last
        row = row_unlike_the_corner(pixels_of(image), BLANK_TOLERANCE, self._busy_row)
        self._busy_row, blank = max(row, 0), row < 0
        converted = isinstance(picture, np.ndarray) and image is not picture and image.base is None
        self._last = last = None  # if nothing else holds the last frame, its copy is updated in place
        kept = image if fresh or converted else self._copy(image, stamps)
        counts = self._gpu.counts(kept, stamps, stamp) if self._gpu else None
        self._last = Frame(kept, stamps, stamp, blank, counts)
        return self._last

    def _copy(self, image: Image, stamps: NDArray[np.int64]) -> Image:
        """Copies only the tiles that changed, into an earlier copy that nothing refers to any longer."""
        spare = next((copy for copy in reversed(self._copies) if copy.lease() is None), None)
        if spare is None:
            pixels = image.copy()
        else:
            self._copies.remove(spare)
            pixels = spare.pixels
            copy_newer_tiles(pixels_of(image), pixels_of(pixels), stamps, spare.stamps)
        lease = _Lease(pixels)
        self._copies = [*self._copies[1 - SPARE_COPIES :], _Copy(pixels, stamps, weakref.ref(lease))]
        return np.asarray(lease)


class _Lease:
    """Lives exactly as long as any array made from it, down to the last slice."""

    def __init__(self, pixels: Image) -> None:
        self._pixels = pixels
        self.__array_interface__ = pixels.__array_interface__


@dataclass(frozen=True, slots=True, eq=False)
class _Copy:
    pixels: Image
    stamps: NDArray[np.int64]
    lease: "weakref.ref[_Lease]"
