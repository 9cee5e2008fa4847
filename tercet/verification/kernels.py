"""The loops that find motion, compiled by numba."""

from typing import Any

import numpy as np
from numba import types
from numpy import float32, int32, uint64

from tercet.core.frame import TILE
from tercet.sensors.difference import FAINT, FLICKER, RINGING, STRONG
from tercet.sensors.kernels import PIXELS, STAMPS, channels, inlined, kernel

BLOCK = 4  # pixels a side, over which noise is averaged
CELL = 8  # pixels a side of the motion map
STRONG_PIXELS = 2  # in a block: a dot of a one-character spinner has that many, and noise has none
DRIFT_HALF_LIFE = 0.4  # seconds; so a fade counts from some 15 levels a second, and dusk in a game never does

NEIGHBOURS = 2  # cells that a moving thing may skip between two frames
LINK = 0.3  # seconds between changes that are one motion; a program at five frames a second needs 0.2

_TIMES, _CELLS, _BOX = types.float64[:, ::1], types.uint8[:, ::1], (types.int64,) * 4


@inlined
def _add_row(old: Any, new: Any, blue: Any, green: Any, red: Any, strong: Any, peak: Any) -> None:
    for x in range(len(new)):
        b0, g0, r0 = channels(old[x])
        b1, g1, r1 = channels(new[x])
        db, dg, dr = int32(b1 - b0), int32(g1 - g0), int32(r1 - r0)
        blue[x] += db
        green[x] += dg
        red[x] += dr
        # By brightness, since compression keeps far less of the colour of a thin line.
        bright = int32(int32(abs(int32(int32(db + int32(5 * dg)) + int32(2 * dr)))) >> 3)
        strong[x] += int32(bright > STRONG)
        peak[x] = max(peak[x], bright)


@inlined
def _block(sums: Any, x: Any) -> Any:
    """`x` is unsigned, which spares the check for a negative index."""
    return sums[x] + sums[x + uint64(1)] + sums[x + uint64(2)] + sums[x + uint64(3)]


@inlined
def _contrast(pixels: Any, top: int, left: int) -> int:
    """The widest range of a channel in and just around a block."""
    b0 = g0 = r0 = 255
    b1 = g1 = r1 = 0
    for y in range(max(0, top - 2), min(pixels.shape[0], top + BLOCK + 2)):
        for x in range(max(0, left - 2), min(pixels.shape[1], left + BLOCK + 2)):
            b, g, r = channels(pixels[uint64(y), uint64(x)])
            b0, g0, r0, b1, g1, r1 = min(b0, b), min(g0, g), min(r0, r), max(b1, b), max(g1, g), max(r1, r)
    return max(b1 - b0, g1 - g0, r1 - r0)


@kernel(
    *(PIXELS, PIXELS, STAMPS, types.int64, types.float64),
    *(types.float32[:, :, ::1], _TIMES, types.float64, _CELLS, _TIMES),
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
) -> None:
    """Marks the cells that changed beyond `noise`, in tiles stamped after `since`.

    `drift` sums each block's signed changes until they count, so a slow fade shows and noise cancels;
    `drifted` has the time of each tile's sums. `unrest` gets the mean change of each tile's blocks,
    from which the caller estimates the noise.
    """
    height, width = new.shape
    sums = np.empty((5, stamps.shape[1] * TILE), int32)
    blue, green, red, strong, peak = sums[0], sums[1], sums[2], sums[3], sums[4]
    least = float32((FAINT + noise) * BLOCK**2)
    unrest[:] = 0
    for band in range(stamps.shape[0]):
        columns: Any = np.nonzero(stamps[band] > since)[0]
        if not len(columns):
            continue
        kept = (0.5 ** ((now - drifted[band]) / DRIFT_HALF_LIFE)).astype(float32)
        drifted[band][columns] = now
        left, right = columns[0] * TILE, min(width, columns[-1] * TILE + TILE)
        for top in range(band * TILE, min(height, band * TILE + TILE), BLOCK):
            for part in range(5):
                sums[part, left : columns[-1] * TILE + TILE] = 0
            for y in range(top, min(height, top + BLOCK)):
                _add_row(
                    old[y, left:right],
                    new[y, left:right],
                    blue[left:right],
                    green[left:right],
                    red[left:right],
                    strong[left:right],
                    peak[left:right],
                )
            sums_so_far, cells = drift[top // BLOCK], moved[top // CELL]
            for column in columns:
                keep, total = kept[column], 0
                for at in range(column * TILE // BLOCK, min(len(sums_so_far), (column + 1) * TILE // BLOCK)):
                    x, step = uint64(at * BLOCK), _block(green, uint64(at * BLOCK))
                    b = sums_so_far[at, 0] * keep + float32(_block(blue, x))
                    g = sums_so_far[at, 1] * keep + float32(step)
                    r = sums_so_far[at, 2] * keep + float32(_block(red, x))
                    total += abs(step)
                    # The contrast of an edge nearby that would explain the change as compression.
                    edge = (max(abs(b), abs(g), abs(r)) - least) * float32(1 / RINGING / BLOCK**2)
                    if _block(strong, x) >= STRONG_PIXELS:
                        edge = max(edge, peak[x : x + BLOCK].max() / FLICKER)
                    cell = at * BLOCK // CELL
                    if edge > 0 and (edge > 255 or cells[cell] or edge > _contrast(new, top, at * BLOCK)):
                        b = g = r = float32(0)
                        cells[cell] = 1
                    sums_so_far[at, 0], sums_so_far[at, 1], sums_so_far[at, 2] = b, g, r
                unrest[band, column] += total / TILE**2


@inlined
def _select(values: Any, rank: int) -> Any:
    """The value of this rank. It reorders them, and compiles far sooner than numpy's partition."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot, up, down = values[rank], low, high
        while up <= down:
            while values[up] < pivot:
                up += 1
            while values[down] > pivot:
                down -= 1
            if up <= down:
                values[up], values[down] = values[down], values[up]
                up, down = up + 1, down - 1
        low, high = up if down < rank else low, down if rank < up else high
    return values[rank]


@inlined
def _any(cells: Any) -> bool:
    bits = 0
    for x in range(len(cells)):
        bits |= cells[x]
    return bits != 0


@kernel(_TIMES)
def lower_quartile(unrest: Any) -> float:
    if 4 * np.count_nonzero(unrest) < 3 * unrest.size:
        return 0.0
    return float(_select(unrest.ravel().copy(), unrest.size // 4))


@kernel(_CELLS, types.int64[:, ::1])
def find_patches(moved: Any, boxes: Any) -> int:
    """Puts in `boxes` the groups of cells that lie within a cell of each other, and counts them.

    More groups than there are boxes are taken as one.
    """
    height, width = moved.shape
    left_over, waiting = moved.copy(), np.empty(moved.size, int32)
    count, x0, y0, x1, y1 = 0, width, height, 0, 0
    for row in range(height):
        for column in range(width if _any(moved[row]) else 0):
            if not left_over[row, column]:
                continue
            left, top, right, bottom = column, row, column, row
            left_over[row, column], waiting[0], depth = 0, row * width + column, 1
            while depth:
                depth -= 1
                y, x = divmod(waiting[depth], width)
                left, right, bottom = min(left, x), max(right, x), max(bottom, y)
                for near_y in range(max(0, y - 2), min(height, y + 3)):
                    for near_x in range(max(0, x - 2), min(width, x + 3)):
                        if left_over[uint64(near_y), uint64(near_x)]:
                            left_over[near_y, near_x], waiting[depth] = 0, near_y * width + near_x
                            depth += 1
            if count < len(boxes):
                boxes[count, 0], boxes[count, 1] = left, top
                boxes[count, 2], boxes[count, 3] = right + 1 - left, bottom + 1 - top
            count, x0, y0, x1, y1 = count + 1, min(x0, left), min(y0, top), max(x1, right), max(y1, bottom)
    if count <= len(boxes):
        return count
    boxes[0, 0], boxes[0, 1], boxes[0, 2], boxes[0, 3] = x0, y0, x1 + 1 - x0, y1 + 1 - y0
    return 1


@kernel(_CELLS, types.float64, types.float64, _TIMES, _TIMES, _TIMES)
def continue_motions(moved: Any, now: float, link: float, last: Any, began: Any, own: Any) -> None:
    """Gives each cell that moved the onset of the oldest motion near it a moment ago, or else `now`.

    `own` gets the onset that the cell would have without its neighbours.
    """
    height, width = moved.shape
    onsets, count = np.empty(np.count_nonzero(moved)), 0
    for y in range(height):
        for x in range(width if _any(moved[y]) else 0):
            if moved[y, x]:
                onset = now
                for near_y in range(max(0, y - NEIGHBOURS), min(height, y + NEIGHBOURS + 1)):
                    for near_x in range(max(0, x - NEIGHBOURS), min(width, x + NEIGHBOURS + 1)):
                        near = uint64(near_y), uint64(near_x)
                        onset = min(onset, began[near] if now - last[near] <= link else now)
                onsets[count], count = onset, count + 1
    count = 0
    for y in range(height):
        for x in range(width if _any(moved[y]) else 0):
            if moved[y, x]:
                own[y, x] = began[y, x] if now - last[y, x] <= link else now
                last[y, x], began[y, x], count = now, onsets[count], count + 1


@kernel(_CELLS, _TIMES, *_BOX)
def median_onset(moved: Any, began: Any, left: int, top: int, width: int, height: int) -> float:
    onsets, count = np.empty(width * height + 1), 0
    for y in range(top, top + height):
        for x in range(left, left + width):
            onsets[count], count = began[y, x], count + moved[y, x]
    return float(_select(onsets[:count], count // 2))


@kernel(_CELLS, _TIMES, types.float64, _TIMES, *_BOX)
def settle_onsets(
    moved: Any, own: Any, onset: float, began: Any, left: int, top: int, width: int, height: int
) -> None:
    """Gives each cell that moved in the box its patch's `onset`, or its own if that is older."""
    for y in range(top, top + height):
        for x in range(left, left + width):
            if moved[y, x]:
                began[y, x] = min(own[y, x], onset)
