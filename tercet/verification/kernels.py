"""The kernel that finds the cells of the screen that have moved."""

from typing import Any

import numpy as np
from numpy import float32, int32, uint32

from tercet.core.frame import TILE, Frame
from tercet.core.images import pixels_of
from tercet.core.kernels import Array, at, kernel
from tercet.sensors.difference import FAINT, FLICKER, RINGING, STRONG
from tercet.sensors.kernels import PIXELS, STAMPS, channels

BLOCK = 4  # pixels a side, over which noise is averaged
CELL = 8  # pixels a side of the motion map
STRONG_PIXELS = 2  # in a block: a dot of a one-character spinner has that many, and noise has none
DRIFT_HALF_LIFE = 0.4  # seconds; so a fade counts from some 15 levels a second, and dusk in a game never does

LINK = 0.3  # seconds between changes that are one motion; a program at five frames a second needs 0.2

# A column of a block is summed in two words: the changes of blue and red in one, and in the other that of
# green, the number of strong pixels, and the largest change. The bias keeps each change above zero.
_BIAS, _HALF, _STRONG_AT, _PEAK_AT = 256 * BLOCK, 0xFFFF, 16, 24
_BLOCK_BIAS, _PER_RINGING = BLOCK * _BIAS, 1 / RINGING / BLOCK**2
_ACROSS = TILE // BLOCK  # blocks in a row of a tile
_PER_TILE = Array(np.float64, 2, True)


def _brightness_change(old: Any, new: Any) -> Any:
    """By brightness, since compression keeps far less of the colour of a thin line."""
    (b0, g0, r0), (b1, g1, r1) = channels(old), channels(new)
    return int32(
        int32(abs(int32(int32(b1 - b0) + int32(5 * int32(g1 - g0)) + int32(2 * int32(r1 - r0))))) >> 3
    )


def _sum_columns(old: Any, new: Any, top: int, left: int, count: int, outer: Any, inner: Any) -> None:
    for x in range(count + BLOCK):
        outer[x], inner[x] = _BIAS << 16 | _BIAS, _BIAS
    for y in range(top, min(len(new), top + BLOCK)):
        was, now = at(old, y, left), at(new, y, left)
        for x in range(count):
            a, b = was[x], now[x]
            bright = _brightness_change(a, b)
            outer[x] = uint32(outer[x] + (b & 0xFF00FF) - (a & 0xFF00FF))
            word = uint32(inner[x] + (b >> 8 & 255) - (a >> 8 & 255) + (int32(bright > STRONG) << _STRONG_AT))
            inner[x] = max(word, uint32(word & 0xFFFFFF | uint32(bright << _PEAK_AT)))


def _sum_blocks(
    outer: Any, inner: Any, blocks: int, least: Any, drift: Any, kept: Any, edges: Any, steps: Any
) -> None:
    """Adds a row of blocks to their `drift`. `edges` gets the contrast at which each could be noise."""
    for n in range(blocks):
        x = n * BLOCK
        blue_red = uint32(outer[x] + outer[x + 1] + outer[x + 2] + outer[x + 3])
        rest = uint32(inner[x] + inner[x + 1] + inner[x + 2] + inner[x + 3])
        peak = int32(max(inner[x], inner[x + 1], inner[x + 2], inner[x + 3]) >> _PEAK_AT)
        step = int32(int32(rest & _HALF) - _BLOCK_BIAS)
        b = drift[3 * n] * kept[n] + float32(int32(int32(blue_red & _HALF) - _BLOCK_BIAS))
        g = drift[3 * n + 1] * kept[n] + float32(step)
        r = drift[3 * n + 2] * kept[n] + float32(int32(int32(blue_red >> 16) - _BLOCK_BIAS))
        drift[3 * n], drift[3 * n + 1], drift[3 * n + 2] = b, g, r
        steps[n] += float32(int32(abs(step)))
        strong = int32(rest >> _STRONG_AT & 255) >= STRONG_PIXELS
        edges[n] = max((max(abs(b), abs(g), abs(r)) - least) * float32(_PER_RINGING), peak * strong / FLICKER)


def _contrast(pixels: Any, top: int, left: int) -> Any:
    """The widest range of a channel in and just around a block."""
    b0 = g0 = r0 = int32(255)
    b1 = g1 = r1 = int32(0)
    for y in range(max(0, top - 2), min(pixels.shape[0], top + BLOCK + 2)):
        for x in range(max(0, left - 2), min(pixels.shape[1], left + BLOCK + 2)):
            b, g, r = channels(at(pixels, y)[x])
            b0, g0, r0, b1, g1, r1 = min(b0, b), min(g0, g), min(r0, r), max(b1, b), max(g1, g), max(r1, r)
    return max(b1 - b0, g1 - g0, r1 - r0)


def find_moved_cells(
    old: Frame, new: Frame, now: float, drift: Any, drifted: Any, noise: float
) -> tuple[Any, Any]:
    """A map of the cells that changed beyond `noise`, and one of the mean change of each tile's blocks.

    `drift` sums each block's signed changes until they count, so a slow fade shows and noise cancels.
    `drifted` has the time of each tile's sums.
    """
    width, height = new.size
    moved, unrest = np.zeros((-(-height // CELL), -(-width // CELL)), np.uint8), np.zeros(new.stamps.shape)
    room = np.empty((2, width + TILE), uint32), np.empty((2, width + TILE), float32), np.empty(width)
    pictures = pixels_of(old.image), pixels_of(new.image), new.stamps, old.stamp
    _find_moved_cells(*pictures, now, drift, drifted, (FAINT + noise) * BLOCK**2, moved, unrest, *room)
    return moved, unrest


@kernel(
    *(
        PIXELS,
        PIXELS,
        STAMPS,
        int,
        float,
        Array(float32, 3, True),
        _PER_TILE,
        float,
        Array(np.uint8, 2, True),
    ),
    *(_PER_TILE, Array(uint32, 2, True), Array(float32, 2, True), Array(np.float64, 1, True)),
)
def _find_moved_cells(
    old: Any,
    new: Any,
    stamps: Any,
    since: int,
    now: float,
    drift: Any,
    drifted: Any,
    least: float,
    moved: Any,
    unrest: Any,
    per_column: Any,
    per_block: Any,
    edge_per_block: Any,
) -> None:
    """Works on each run of tiles in a row that were stamped after `since`."""
    height, width = new.shape
    outer, inner, edges = at(per_column, 0), at(per_column, 1), at(edge_per_block, 0)
    kept, steps = at(per_block, 0), at(per_block, 1)
    for band in range(stamps.shape[0]):
        first = 0
        for column in range(stamps.shape[1] + 1):
            if column < stamps.shape[1] and at(stamps, band)[column] > since:
                keep = 0.5 ** ((now - at(drifted, band)[column]) / DRIFT_HALF_LIFE)
                at(drifted, band)[column] = now
                for n in range((column - first) * _ACROSS, (column - first + 1) * _ACROSS):
                    kept[n], steps[n] = keep, 0
                continue
            left, first = first * TILE, column + 1
            count = min(width, column * TILE) - left
            blocks = (count + BLOCK - 1) // BLOCK
            for top in range(band * TILE, min(height, band * TILE + TILE) if count > 0 else 0, BLOCK):
                so_far, cells = at(drift, top // BLOCK, left // BLOCK), at(moved, top // CELL, left // CELL)
                _sum_columns(old, new, top, left, count, outer, inner)
                _sum_blocks(outer, inner, blocks, float32(least), so_far, kept, edges, steps)
                for n in range(blocks):
                    edge, cell = edges[n], n * BLOCK // CELL
                    if edge > 0 and (
                        edge > 255 or cells[cell] or edge > _contrast(new, top, left + n * BLOCK)
                    ):
                        so_far[3 * n] = so_far[3 * n + 1] = so_far[3 * n + 2] = 0
                        cells[cell] = 1
            for n in range(blocks):
                at(unrest, band, left // TILE)[n // _ACROSS] += steps[n] / (TILE * TILE)
