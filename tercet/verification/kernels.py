"""The kernel that finds the cells of the screen that have moved."""

from typing import Any

import numpy as np
from numpy import float32, int32, uint32

from tercet.core.frame import TILE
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
_BLOCK_AREA = BLOCK**2
_PER_TILE = Array(np.float64, 2, True)


def _brightness_change(old: Any, new: Any) -> Any:
    """By brightness, since compression keeps far less of the colour of a thin line."""
    (b0, g0, r0), (b1, g1, r1) = channels(old), channels(new)
    return int32(
        int32(abs(int32(int32(b1 - b0) + int32(5 * int32(g1 - g0)) + int32(2 * int32(r1 - r0))))) >> 3
    )


def _sum_columns(old: Any, new: Any, top: int, left: int, count: int, outer: Any, inner: Any) -> None:
    for x in range(-(-count // BLOCK) * BLOCK):
        outer[x], inner[x] = _BIAS << 16 | _BIAS, _BIAS
    for y in range(top, min(len(new), top + BLOCK)):
        was, now = at(old, y, left), at(new, y, left)
        for x in range(count):
            a, b = was[x], now[x]
            bright = _brightness_change(a, b)
            outer[x] = uint32(outer[x] + (b & 0xFF00FF) - (a & 0xFF00FF))
            word = uint32(inner[x] + (b >> 8 & 255) - (a >> 8 & 255) + (int32(bright > STRONG) << _STRONG_AT))
            inner[x] = max(word, uint32(word & 0xFFFFFF | uint32(bright << _PEAK_AT)))


def _contrast(pixels: Any, top: int, left: int) -> Any:
    """The widest range of a channel in and just around a block."""
    b0 = g0 = r0 = int32(255)
    b1 = g1 = r1 = int32(0)
    for y in range(max(0, top - 2), min(pixels.shape[0], top + BLOCK + 2)):
        for x in range(max(0, left - 2), min(pixels.shape[1], left + BLOCK + 2)):
            b, g, r = channels(at(pixels, y)[x])
            b0, g0, r0, b1, g1, r1 = min(b0, b), min(g0, g), min(r0, r), max(b1, b), max(g1, g), max(r1, r)
    return max(b1 - b0, g1 - g0, r1 - r0)


@kernel(
    *(PIXELS, PIXELS, STAMPS, int, float, Array(float32, 3, True), _PER_TILE, float),
    *(Array(np.uint8, 2, True), _PER_TILE, Array(uint32, 2, True)),
)
def find_moved_cells(
    old: Any,
    new: Any,
    stamps: Any,
    since: int,
    now: float,
    drift: Any,
    drifted: Any,
    noise: float,
    moved: Any,
    unrest: Any,
    sums: Any,
) -> None:
    """Marks the cells that changed beyond `noise`, in tiles stamped after `since`.

    `drift` sums each block's signed changes until they count, so a slow fade shows and noise cancels;
    `drifted` has the time of each tile's sums. The mean change of each tile's blocks is put in `unrest`,
    from which the caller estimates the noise. `sums` is room for two rows of TILE words.
    """
    height, width = new.shape
    least, outer, inner = float32((FAINT + noise) * _BLOCK_AREA), at(sums, 0), at(sums, 1)
    for band in range(stamps.shape[0]):
        for column in range(stamps.shape[1]):
            if at(stamps, band)[column] <= since:
                continue
            keep = float32(0.5 ** ((now - at(drifted, band)[column]) / DRIFT_HALF_LIFE))
            at(drifted, band)[column] = now
            left, count, total = column * TILE, min(TILE, width - column * TILE), 0
            for top in range(band * TILE, min(height, band * TILE + TILE), BLOCK):
                _sum_columns(old, new, top, left, count, outer, inner)
                for x in range(0, count, BLOCK):
                    so_far, cell = (
                        at(drift, top // BLOCK, (left + x) // BLOCK),
                        at(moved, top // CELL, (left + x) // CELL),
                    )
                    blue_red: Any = np.int64(outer[x] + outer[x + 1] + outer[x + 2] + outer[x + 3])
                    rest: Any = np.int64(inner[x] + inner[x + 1] + inner[x + 2] + inner[x + 3])
                    step = (rest & _HALF) - BLOCK * _BIAS
                    b = so_far[0] * keep + float32((blue_red & _HALF) - BLOCK * _BIAS)
                    g = so_far[1] * keep + float32(step)
                    r = so_far[2] * keep + float32((blue_red >> 16) - BLOCK * _BIAS)
                    total += abs(step)
                    # The contrast of an edge nearby that would explain the change as compression.
                    edge = (max(abs(b), abs(g), abs(r)) - least) * float32(1 / RINGING / _BLOCK_AREA)
                    if rest >> _STRONG_AT & 255 >= STRONG_PIXELS:
                        peak = max(inner[x], inner[x + 1], inner[x + 2], inner[x + 3]) >> _PEAK_AT
                        edge = max(edge, peak / FLICKER)
                    if edge > 0 and (edge > 255 or cell[0] or edge > _contrast(new, top, left + x)):
                        b = g = r = float32(0)
                        cell[0] = 1
                    so_far[0], so_far[1], so_far[2] = b, g, r
            at(unrest, band)[column] = total / (TILE * TILE)
