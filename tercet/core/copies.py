"""Successive versions of a picture, each in memory that an earlier one no longer needs."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image

KEPT = 6  # the one being written, this frame, the two that `@` can reach, and two that a watch may hold
MOST_PARTS = 256  # rectangles that are copied one by one; more take longer than the whole picture


class Copies:
    """Makes a new version by copying only what has changed since some copy that nobody refers to."""

    def __init__(self) -> None:
        self._copies: list[_Copy] = []

    def next(self, source: Image, changed: Sequence[Rect], *, unfilled: bool = False) -> Image:
        """A copy of `source`, which differs from the last copy only in `changed`.

        If it is to be `unfilled`, those rectangles may hold anything, and the caller writes to them.
        """
        self._copies = [copy for copy in self._copies if copy.pixels.shape == source.shape]
        for copy in self._copies:
            if copy.stale is None or len(copy.stale) + len(changed) > MOST_PARTS:
                copy.stale = None
            else:
                copy.stale += changed
        spare = next((copy for copy in reversed(self._copies) if copy.lease() is None), None)
        self._copies = [copy for copy in self._copies if copy is not spare]
        pixels, stale = (spare.pixels, spare.stale) if spare else (np.empty_like(source), None)
        whole = Rect(0, 0, source.shape[1], source.shape[0])
        for rect in [whole] if stale is None or sum(rect.area for rect in stale) >= whole.area else stale:
            if not (unfilled and any(each.encloses(rect) for each in changed)):
                pixels[rect.slices] = source[rect.slices]
        lease = _Lease(pixels)
        self._copies = [*self._copies[1 - KEPT :], _Copy(pixels, weakref.ref(lease), [])]
        return np.asarray(lease)

    def skip(self) -> None:
        """There has been a version that is no copy, so the next source may differ anywhere."""
        for copy in self._copies:
            copy.stale = None


class _Lease:
    """Lives exactly as long as any array made from it, down to the last slice."""

    def __init__(self, pixels: Image) -> None:
        self._pixels = pixels
        self.__array_interface__ = pixels.__array_interface__


@dataclass(slots=True, eq=False)
class _Copy:
    pixels: Image
    lease: "weakref.ref[_Lease]"
    stale: list[Rect] | None  # where later versions differ from it; None is anywhere
