"""Successive versions of a picture, each in memory that an earlier one no longer needs."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image

KEPT = 4  # this frame, the two that `@` can reach, and the one being written
MOST_PARTS = 256  # rectangles that are copied one by one; more take longer than the whole picture


class Copies:
    """Makes a new version by copying only what has changed since some copy that nobody refers to."""

    def __init__(self) -> None:
        self._copies: list[_Copy] = []

    def next(self, source: Image, changed: Sequence[Rect] | None) -> Image:
        """A copy of `source`, which differs from the last copy only in `changed`; with None, anywhere.

        The caller may still write to the copy inside `changed`.
        """
        self._copies = [copy for copy in self._copies if copy.pixels.shape == source.shape]
        for copy in self._copies:
            if changed is None or copy.stale is None or len(copy.stale) + len(changed) > MOST_PARTS:
                copy.stale = None
            else:
                copy.stale += changed
        spare = next((copy for copy in reversed(self._copies) if copy.lease() is None), None)
        if spare is None:
            return self._lend(source.copy())
        self._copies.remove(spare)
        if spare.stale is None or 4 * sum(rect.area for rect in spare.stale) >= source.size:
            np.copyto(spare.pixels, source)
        else:
            for rect in spare.stale:
                spare.pixels[rect.slices] = source[rect.slices]
        return self._lend(spare.pixels)

    def skip(self) -> None:
        """There has been a version that is no copy, so the next source may differ anywhere."""
        for copy in self._copies:
            copy.stale = None

    def _lend(self, pixels: Image) -> Image:
        lease = _Lease(pixels)
        self._copies = [*self._copies[1 - KEPT :], _Copy(pixels, weakref.ref(lease), [])]
        return np.asarray(lease)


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
