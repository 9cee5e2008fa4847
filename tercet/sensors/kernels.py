"""The kernels of the colour sensors. A pixel is one little-endian uint32: blue, green, red, alpha.

They are branch-free inside a row, and cast every step back to 32 bits, so that LLVM vectorises them 8 or
16 pixels wide; numba would otherwise widen each step to 64 bits.
"""

from typing import Any

import numpy as np
from numpy import int32, int64, uint8, uint32

from tercet.core.frame import TILE
from tercet.core.kernels import Array, at, kernel, prefetch

# The columns of a colour sensor's row in the table that `update_totals` takes.
X, Y, WIDTH, HEIGHT, FIRST_PART, KIND = range(6)
TEST = 6  # and after it seven numbers, whose meaning depends on KIND
COLUMNS = TEST + 7
HSV, BOX, LUMA = range(3)

HUE_STEPS = 16  # per degree
HUE_TURN = 360 * HUE_STEPS
SATURATION_STEPS = 1 << 16  # finer than the gap between any two fractions of 8-bit numbers
LUMA_WHITE = 255 * 256
AHEAD, CACHE_LINE = 8, 16  # rows; pixels
RUN = 2048  # pixels that are tested together: they stay in the first cache, and their luma fits 32 bits
FILLED, GAP = 10, -3  # what a column of a bar counts for, so that a letter or a gap in it is bridged

PIXELS, STAMPS = Array(uint32, 2), Array(int64, 2)


def channels(pixel: Any) -> tuple[Any, Any, Any]:
    return int32(pixel & 255), int32(pixel >> 8 & 255), int32(pixel >> 16 & 255)


def _passes_box(pixel: Any, b0: Any, b1: Any, g0: Any, g1: Any, r0: Any, r1: Any) -> Any:
    blue, green, red = channels(pixel)
    return int32((blue >= b0) & (blue <= b1) & (green >= g0) & (green <= g1) & (red >= r0) & (red <= r1))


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


def _run_total(run: Any, count: int, kind: int, t: Any) -> Any:
    total = int32(0)
    t0, t1, t2, t3, t4, t5, t6 = t[0], t[1], t[2], t[3], t[4], t[5], t[6]
    if kind == HSV:
        for x in range(count):
            total = int32(total + _passes_hsv(run[x], t0, t1, t2, t3, t4, t5, t6))
    elif kind == BOX:
        for x in range(count):
            total = int32(total + _passes_box(run[x], t0, t1, t2, t3, t4, t5))
    else:
        for x in range(count):
            blue, green, red = channels(run[x])
            total = int32(total + int32(29 * blue + 150 * green + 77 * red))  # BT.601, in 256ths
    return total


def update_totals(pixels: Any, stamps: Any, table: Any, parts: Any, totals: Any) -> None:
    """Every colour sensor's count of passing pixels, or sum of luma, in one call.

    A part is one sensor's share of one row of tiles, kept as (version, total), and is counted again only
    if its version has changed.
    """
    _update_totals(pixels, stamps, table, parts, totals, np.empty(RUN + pixels.shape[1], uint32))


@kernel(PIXELS, STAMPS, Array(int32, 2), Array(int64, 2, True), Array(int64, 1, True), Array(uint32, 1, True))
def _update_totals(pixels: Any, stamps: Any, table: Any, parts: Any, totals: Any, run: Any) -> None:
    """Lays a part's rows end to end in `run`, since a short row's ragged end costs more than the rest."""
    for number in range(len(table)):
        sensor, total = at(table, number), 0
        left, top, width, bottom = sensor[X], sensor[Y], sensor[WIDTH], sensor[Y] + sensor[HEIGHT]
        for band in range(top // TILE, (bottom + TILE - 1) // TILE):
            part, version = at(parts, sensor[FIRST_PART] + band - top // TILE), 0
            for column in range(left // TILE, (left + width + TILE - 1) // TILE):
                version = max(version, at(stamps, band)[column])
            if part[0] != version:
                part[0], part[1], filled, end = version, 0, 0, min(bottom, band * TILE + TILE)
                for y in range(max(top, band * TILE), end):
                    # The processor does not foresee short rows that lie far apart.
                    for line in range(width // CACHE_LINE + 2):
                        prefetch(pixels, y + AHEAD, left + line * CACHE_LINE)
                    source, target = at(pixels, y, left), at(run, filled)
                    for x in range(width):
                        target[x] = source[x]
                    filled += width
                    if filled >= RUN or y == end - 1:
                        part[1] += _run_total(at(run, 0), filled, sensor[KIND], at(table, number, TEST))
                        filled = 0
            total += part[1]
        at(totals, 0)[number] = total


@kernel(PIXELS, Array(int32, 1), Array(uint8, 2, True))
def mark_passing(pixels: Any, sensor: Any, passing: Any) -> None:
    """Which pixels of one sensor's rectangle pass its test."""
    t = at(sensor, TEST)
    t0, t1, t2, t3, t4, t5, t6 = t[0], t[1], t[2], t[3], t[4], t[5], t[6]
    for y in range(sensor[HEIGHT]):
        row, marks = at(pixels, sensor[Y] + y, sensor[X]), at(passing, y)
        if sensor[KIND] == HSV:
            for x in range(sensor[WIDTH]):
                marks[x] = _passes_hsv(row[x], t0, t1, t2, t3, t4, t5, t6)
        else:
            for x in range(sensor[WIDTH]):
                marks[x] = _passes_box(row[x], t0, t1, t2, t3, t4, t5)


def filled_length(pixels: Any, sensor: Any, toward: int) -> int:
    """How many pixels of a bar are filled. `toward` counts right, left, down, up."""
    passing = np.empty((sensor[HEIGHT], sensor[WIDTH]), uint8)
    mark_passing(pixels, sensor, passing)
    if toward >= 2:
        passing = np.ascontiguousarray(passing.T)
    return _filled_length(passing, toward % 2, np.zeros((3, max(passing.shape) + 1), int32))


@kernel(Array(uint8, 2), int, Array(int32, 2, True))
def _filled_length(passing: Any, backwards: int, zeros: Any) -> int:
    rows, span = passing.shape
    # Text drawn over the bar breaks up the rows that it crosses, so the least broken eighth decide.
    breaks, rows_with, counts, lit_rows = at(zeros, 0), at(zeros, 1), at(zeros, 2), 0
    for y in range(rows):
        row, count = at(passing, y), int32(0)
        for x in range(span - 1):
            count = int32(count + (row[x] ^ row[x + 1]))
        breaks[y] = span
        if count or row[0]:
            breaks[y] = count
            rows_with[count] += 1
            lit_rows += 1
    if not lit_rows:
        return 0
    most, chosen = 0, rows_with[0]
    while chosen <= lit_rows // 8:
        most += 1
        chosen += rows_with[most]
    for y in range(rows):
        row = at(passing, y)
        for x in range(span if breaks[y] <= most else 0):
            counts[x] += row[x]
    evidence = best = length = 0
    for along in range(span):
        evidence += FILLED if 2 * counts[span - 1 - along if backwards else along] >= chosen else GAP
        if evidence > best:
            best, length = evidence, along + 1
    return length
