"""The loops over pixels, compiled by numba. A pixel is one little-endian uint32: blue, green, red, alpha.

They are branch-free inside a row, and cast every step back to 32 bits, so that LLVM vectorises them 8 or
16 pixels wide; numba would otherwise widen each step to 64 bits.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy import int32, uint32, uint64

from tercet.core.frame import TILE

# The columns of a colour sensor's row in the table that `update_totals` takes.
X, Y, WIDTH, HEIGHT, FIRST_PART, KIND = range(6)
TEST = 6  # and after it seven numbers, whose meaning depends on KIND
COLUMNS = TEST + 7
HSV, BOX, LUMA = range(3)

HUE_STEPS = 16  # per degree
HUE_TURN = 360 * HUE_STEPS
SATURATION_STEPS = 1 << 16  # finer than the gap between any two fractions of 8-bit numbers
LUMA_WHITE = 255 * 256
AHEAD, CACHE_LINE = 8, 64  # rows; bytes
RUN = 2048  # pixels that are tested together: they stay in the first cache, and their luma fits 32 bits
FILLED, GAP = 10, -3  # what a column of a bar counts for, so that a letter or a gap in it is bridged

PIXELS = types.Array(types.uint32, 2, "C", readonly=True)
STAMPS = types.Array(types.int64, 2, "C", readonly=True)


def kernel(*arguments: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compiles at import, so that no tick ever waits for the compiler."""

    def compile_now(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit([arguments], nogil=True, cache=True)(function)
        except RuntimeError:  # no folder to keep the cache in
            return numba.njit([arguments], nogil=True)(function)

    return compile_now


def inlined(function: Callable[..., Any]) -> Any:
    return numba.njit(nogil=True)(function)


@intrinsic
def _prefetch(_: Any, address: Any) -> Any:
    """Asks for a cache line ahead of its use. Any address will do, since it is never read."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), word(0), word(2), word(1)])

    return types.void(types.uint64), emit


@inlined
def _gather_differences(old: Any, new: Any, x0: int, x1: int, differences: Any) -> None:
    """Reads four rows that lie far apart at a time, since memory serves eight streams sooner than two."""
    last, apart = len(new) - 1, (len(new) + 3) // 4
    for y in range(apart):
        y1, y2, y3 = min(last, y + apart), min(last, y + 2 * apart), min(last, y + 3 * apart)
        a, b, c, d = old[y, x0:x1], old[y1, x0:x1], old[y2, x0:x1], old[y3, x0:x1]
        e, f, g, h = new[y, x0:x1], new[y1, x0:x1], new[y2, x0:x1], new[y3, x0:x1]
        for x in range(len(differences)):
            differences[x] |= (a[x] ^ e[x]) | (b[x] ^ f[x]) | (c[x] ^ g[x]) | (d[x] ^ h[x])


@kernel(PIXELS, PIXELS, types.int64[:, ::1], types.int64)
def stamp_changes(old: Any, new: Any, stamps: Any, stamp: int) -> int:
    """Stamps each tile in which a colour differs, and returns how many there were."""
    height, width = new.shape
    differences = np.empty(width, uint32)
    changed = 0
    for band in range(stamps.shape[0]):
        top, bottom = band * TILE, min(height, band * TILE + TILE)
        differences[:] = 0
        left, right = 0, stamps.shape[1]
        # Where everything moves, the first row of a band settles it and the others are never read.
        for first, last in ((top, top + 1), (top + 1, bottom)):
            x0, x1 = left * TILE, min(width, right * TILE)
            _gather_differences(old[first:last], new[first:last], x0, x1, differences[x0:x1])
            for column in range(left, right):
                bits = uint32(0)
                tile = differences[column * TILE : column * TILE + TILE]
                for x in range(len(tile)):
                    bits = uint32(bits | tile[x])
                if bits & 0xFFFFFF and stamps[band, column] != stamp:
                    stamps[band, column] = stamp
                    changed += 1
            while left < right and stamps[band, left] == stamp:
                left += 1
            while left < right and stamps[band, right - 1] == stamp:
                right -= 1
            if left == right:
                break
    return changed


@inlined
def channels(pixel: Any) -> tuple[Any, Any, Any]:
    return int32(pixel & 255), int32(pixel >> 8 & 255), int32(pixel >> 16 & 255)


@inlined
def _passes_box(pixel: Any, b0: Any, b1: Any, g0: Any, g1: Any, r0: Any, r1: Any) -> Any:
    blue, green, red = channels(pixel)
    return int32((blue >= b0) & (blue <= b1) & (green >= g0) & (green <= g1) & (red >= r0) & (red <= r1))


@inlined
def _passes_hsv(pixel: Any, start: Any, span: Any, s0: Any, s1: Any, v0: Any, v1: Any, chroma0: Any) -> Any:
    blue, green, red = channels(pixel)
    value = max(red, green, blue)
    chroma = int32(value - min(red, green, blue))
    # The hue in sixths of a turn, times the chroma: comparing products needs no division.
    from_green = int32(int32(blue - red) + int32(2 * chroma))
    from_blue = int32(int32(red - green) + int32(4 * chroma))
    sixths = int32(green - blue) if value == red else from_green if value == green else from_blue
    sixths = int32(sixths + int32(6 * chroma)) if sixths < 0 else sixths
    hue = int32(int32(sixths * (HUE_TURN // 6)) - int32(start * chroma))
    hue = int32(hue + int32(HUE_TURN * chroma)) if hue < 0 else hue
    saturation, divisor = int32(chroma * SATURATION_STEPS), max(value, int32(1))
    return int32(
        (hue <= int32(span * chroma))
        & (chroma >= chroma0)
        & (saturation >= int32(s0 * divisor))
        & (saturation <= int32(s1 * divisor))
        & (value >= v0)
        & (value <= v1)
    )


@inlined
def _row_total(row: Any, kind: int, t: Any) -> Any:
    total = int32(0)
    t0, t1, t2, t3, t4, t5, t6 = t[0], t[1], t[2], t[3], t[4], t[5], t[6]
    if kind == HSV:
        for x in range(len(row)):
            total = int32(total + _passes_hsv(row[x], t0, t1, t2, t3, t4, t5, t6))
    elif kind == BOX:
        for x in range(len(row)):
            total = int32(total + _passes_box(row[x], t0, t1, t2, t3, t4, t5))
    else:
        for x in range(len(row)):
            blue, green, red = channels(row[x])
            total = int32(total + int32(29 * blue + 150 * green + 77 * red))  # BT.601, in 256ths
    return total


@inlined
def _part_total(rows: Any, left: int, right: int, kind: int, test: Any, run: Any) -> int:
    """Lays the rows end to end in `run`, since the ragged end of a short row costs more than the rest."""
    total, filled, start, width = 0, uint64(0), uint64(left), uint64(right - left)
    for y in range(len(rows)):
        # The processor does not foresee short rows that lie far apart.
        ahead = uint64(rows.ctypes.data) + uint64((y + AHEAD) * rows.strides[0] + 4 * left)
        for line in range(0, 4 * (right - left) + CACHE_LINE, CACHE_LINE):
            _prefetch(ahead + uint64(line))  # type: ignore[call-arg]
        for x in range(width):  # unsigned, which spares the check for a negative index
            run[filled + x] = rows[y, start + x]
        filled += width
        if filled >= RUN or y == len(rows) - 1:
            total += _row_total(run[:filled], kind, test)
            filled = uint64(0)
    return total


@kernel(PIXELS, STAMPS, types.int32[:, ::1], types.int64[:, ::1], types.int64[::1])
def update_totals(pixels: Any, stamps: Any, table: Any, parts: Any, totals: Any) -> None:
    """Every colour sensor's count of passing pixels, or sum of luma, in one call.

    A part is one sensor's share of one row of tiles, kept as (version, total), and is counted again only
    if its version has changed.
    """
    run = np.empty(RUN + pixels.shape[1], uint32)
    for sensor in range(len(table)):
        left, top = table[sensor, X], table[sensor, Y]
        right, bottom = left + table[sensor, WIDTH], top + table[sensor, HEIGHT]
        part, total, test = table[sensor, FIRST_PART], 0, table[sensor, TEST:]
        for band in range(top // TILE, (bottom + TILE - 1) // TILE):
            version = 0
            for column in range(left // TILE, (right + TILE - 1) // TILE):
                version = max(version, stamps[band, column])
            if parts[part, 0] != version:
                rows = pixels[max(top, band * TILE) : min(bottom, band * TILE + TILE)]
                parts[part, 0] = version
                parts[part, 1] = _part_total(rows, left, right, table[sensor, KIND], test, run)
            total += parts[part, 1]
            part += 1
        totals[sensor] = total


@kernel(PIXELS, types.int32[::1], types.uint8[:, ::1])
def mark_passing(pixels: Any, sensor: Any, passing: Any) -> None:
    """Which pixels of one sensor's rectangle pass its test."""
    t = sensor[TEST:]
    for y in range(sensor[HEIGHT]):
        row, marks = pixels[sensor[Y] + y, sensor[X] : sensor[X] + sensor[WIDTH]], passing[y]
        if sensor[KIND] == HSV:
            for x in range(len(row)):
                marks[x] = _passes_hsv(row[x], t[0], t[1], t[2], t[3], t[4], t[5], t[6])
        else:
            for x in range(len(row)):
                marks[x] = _passes_box(row[x], t[0], t[1], t[2], t[3], t[4], t[5])


@kernel(PIXELS, types.int32[::1], types.int64)
def filled_length(pixels: Any, sensor: Any, toward: int) -> int:
    """How many pixels of a bar are filled. `toward` counts right, left, down, up."""
    passing = np.empty((sensor[HEIGHT], sensor[WIDTH]), np.uint8)
    mark_passing(pixels, sensor, passing)
    if toward >= 2:
        passing = passing.T.copy()
    rows, span = passing.shape
    # Text drawn over the bar breaks up the rows that it crosses, so the least broken eighth decide.
    breaks, rows_with = np.full(rows, span, int32), np.zeros(span + 1, int32)
    for y in range(rows):
        row, count = passing[y], int32(0)
        for x in range(span - 1):
            count = int32(count + (row[x] ^ row[x + 1]))
        if count or row[0]:
            breaks[y] = count
            rows_with[count] += 1
    lit_rows, most, chosen = rows_with.sum(), 0, rows_with[0]
    if not lit_rows:
        return 0
    while chosen <= lit_rows // 8:
        most += 1
        chosen += rows_with[most]
    counts = np.zeros(span, int32)
    for y in range(rows):
        row = passing[y]
        for x in range(span if breaks[y] <= most else 0):
            counts[x] += row[x]
    evidence = best = length = 0
    for along in range(span):
        evidence += FILLED if 2 * counts[span - 1 - along if toward % 2 else along] >= chosen else GAP
        if evidence > best:
            best, length = evidence, along + 1
    return length


@kernel(PIXELS, types.int64, types.int64)
def row_unlike_the_corner(pixels: Any, tolerance: int, first: int) -> int:
    """A row with a pixel more than `tolerance` from the top left one, looking from `first` on; or -1."""
    blue, green, red = channels(pixels[0, 0])
    box = np.zeros(7, int32)
    for index, channel in enumerate((blue, green, red)):
        box[2 * index], box[2 * index + 1] = channel - tolerance, channel + tolerance
    for step in range(pixels.shape[0]):
        y = (first + step) % pixels.shape[0]
        if _row_total(pixels[y], BOX, box) < pixels.shape[1]:
            return int(y)
    return -1


@kernel(PIXELS, types.uint32[:, ::1], STAMPS, STAMPS)
def copy_newer_tiles(source: Any, target: Any, stamps: Any, target_stamps: Any) -> None:
    """Brings a copy up to date, in each row of tiles from its first stale tile to its last."""
    for band in range(stamps.shape[0]):
        left, right = 0, stamps.shape[1]
        while left < right and stamps[band, left] == target_stamps[band, left]:
            left += 1
        while left < right and stamps[band, right - 1] == target_stamps[band, right - 1]:
            right -= 1
        for y in range(band * TILE, min(source.shape[0], band * TILE + TILE) if left < right else 0):
            old, new = target[y, left * TILE : right * TILE], source[y, left * TILE : right * TILE]
            for x in range(len(new)):
                old[x] = new[x]


row_unlike_the_corner(np.zeros((1, 1), np.uint32), 0, 0)  # numba's first call imports more, which takes ticks
