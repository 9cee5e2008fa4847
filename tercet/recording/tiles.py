"""Frames as the patches that changed, without loss. What only scrolled is copied from the last frame."""

import zlib
from dataclasses import dataclass

import numpy as np
import zstandard
from numpy.typing import NDArray

from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Rect
from tercet.core.images import MAX_PIXELS, MAX_SIDE, Image, pixels_of

LEVEL = 1  # of Zstandard; higher ones cost far more time than they save room on screens
FEWEST_SCROLLED = 48  # tiles; a smaller change is cheaper to store than to search
SURE_ROWS = 8  # that must agree on one distance before a scroll is tried
STRIPS = 3  # columns of tiles in which rows are compared

Mask = NDArray[np.bool_]
Patch = tuple[int, int, int, int, int]  # x, y, width, height; then how far below its pixels were, or 0

_WEIGHTS = (np.arange(1, TILE + 1, dtype=np.uint32) * np.uint32(0x9E3779B1)) ** np.uint32(3) | np.uint32(1)


@dataclass(frozen=True, slots=True)
class Packed:
    key: bool
    width: int
    height: int
    crc: int
    data: bytes


class Packer:
    def __init__(self) -> None:
        self._compressor = zstandard.ZstdCompressor(LEVEL, write_checksum=True)

    def pack(self, frame: Frame, last: Frame | None) -> Packed:
        """What turns `last` into `frame`; without one, a key frame."""
        width, height = frame.size
        key = last is None or last.size != frame.size
        if last is None or key:
            patches = [(0, 0, width, height, 0)]
        else:
            changed = frame.stamps > last.stamp
            shift, scrolled = _scrolled(pixels_of(last.image), pixels_of(frame.image), changed)
            patches = _patches(scrolled, width, height, shift) if shift else []
            patches += _patches(changed & ~scrolled, width, height, 0)
        parts = [np.frombuffer(len(patches).to_bytes(4, "little") + _table(patches), np.uint8)]
        parts += [frame.image[y : y + h, x : x + w].ravel() for x, y, w, h, shift in patches if not shift]
        stream = self._compressor.compressobj(sum(map(len, parts)))
        crc, pieces = 0, []
        for part in parts if len(parts) <= 2 else [np.concatenate(parts)]:
            crc = zlib.crc32(part.data, crc)
            pieces.append(stream.compress(part.data))
        return Packed(key, width, height, crc, b"".join([*pieces, stream.flush()]))


def _table(patches: list[Patch]) -> bytes:
    return np.array(patches, "<i2").tobytes()


def _patches(tiles: Mask, width: int, height: int, shift: int) -> list[Patch]:
    """Each row's runs of tiles, joined with the same run in the row above."""
    edges = np.zeros((tiles.shape[0], tiles.shape[1] + 1), np.bool_)
    edges[:, :-1] = tiles
    edges[:, 1:] ^= tiles
    rows, columns = (each.tolist() for each in np.nonzero(edges))
    tops: dict[tuple[int, int, int], int] = {}
    for row, left, right in zip(rows[::2], columns[::2], columns[1::2], strict=True):
        tops[left, right, row + 1] = tops.pop((left, right, row), row)
    return [
        (x := left * TILE, y := top * TILE, min(right * TILE, width) - x, min(end * TILE, height) - y, shift)
        for (left, right, end), top in tops.items()
    ]


def _scrolled(old: NDArray[np.uint32], new: NDArray[np.uint32], changed: Mask) -> tuple[int, Mask]:
    """How far the content moved up, and the changed tiles that are exactly what lay that far below them."""
    scrolled = np.zeros_like(changed)
    shift = _distance(old, new, changed) if np.count_nonzero(changed) >= FEWEST_SCROLLED else 0
    top, end = -(min(0, shift) // TILE), (len(new) - max(0, shift)) // TILE
    if shift and top < end:
        columns = np.flatnonzero(changed.any(axis=0))
        left, right = int(columns[0]), int(columns[-1]) + 1
        across = slice(left * TILE, right * TILE)
        same = new[top * TILE : end * TILE, across] == old[top * TILE + shift : end * TILE + shift, across]
        bands = same.reshape(end - top, TILE, -1).all(axis=1)
        scrolled[top:end, left:right] = np.logical_and.reduceat(bands, range(0, bands.shape[1], TILE), axis=1)
    return shift, scrolled & changed


def _distance(old: NDArray[np.uint32], new: NDArray[np.uint32], changed: Mask) -> int:
    """Each row of a strip that is found once in the old picture votes for how far it moved."""
    votes = []
    for column in np.argsort(-changed.sum(axis=0), kind="stable")[: 2 * STRIPS : 2].tolist():
        strips = [picture[:, column * TILE : (column + 1) * TILE] for picture in (old, new)]
        before, now = (strip @ _WEIGHTS[: strip.shape[1]] for strip in strips)
        sums, rows, counts = np.unique(before, return_index=True, return_counts=True)
        found = np.searchsorted(sums, now).clip(max=len(sums) - 1)
        moved = rows[found] - np.arange(len(now))
        votes.append(moved[(sums[found] == now) & (counts[found] == 1) & (moved != 0)])
    distances, counts = np.unique(np.concatenate(votes), return_counts=True)
    return int(distances[counts.argmax()]) if counts.max(initial=0) >= SURE_ROWS else 0


class Canvas:
    """The picture so far. `image` is written over by the next frame."""

    def __init__(self) -> None:
        self.image: Image | None = None
        self.painted: list[Rect] = []  # by the last frame
        self._decompressor = zstandard.ZstdDecompressor()

    def paint(self, packed: Packed) -> bool:
        """Whether the pixels are the ones that were packed. Raises ValueError if they are no frame at all."""
        width, height = packed.width, packed.height
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE and width * height <= MAX_PIXELS):
            raise ValueError(f"a frame of {width}x{height}")
        if not 0 <= zstandard.frame_content_size(packed.data) <= 5 * width * height + 1024:
            raise ValueError("a frame with more bytes than pixels")
        raw = self._decompressor.decompress(packed.data)
        if self.image is None or self.image.shape[:2] != (height, width):
            if not packed.key:
                raise ValueError("a frame without its key frame")
            self.image = np.zeros((height, width, 4), np.uint8)
        image, count = self.image, int.from_bytes(raw[:4], "little")
        patches = np.frombuffer(raw, "<i2", 5 * count, 4).reshape(count, 5).tolist()
        self.painted = [Rect(*patch[:4]) for patch in patches]
        copies = [
            image[y + shift : y + shift + h, x : x + w].copy() for x, y, w, h, shift in patches if shift
        ]
        at = 4 + 10 * count
        for x, y, w, h, shift in patches:
            pixels = copies.pop(0) if shift else np.frombuffer(raw, np.uint8, 4 * w * h, at)
            image[y : y + h, x : x + w] = pixels.reshape(h, w, 4)
            at += 0 if shift else 4 * w * h
        return zlib.crc32(raw) == packed.crc
