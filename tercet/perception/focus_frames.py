"""Paints over the dotted frames that show the focus in Windows, Qt and Tk, since they touch the letters."""

from itertools import product
from typing import Any

import numpy as np

from tercet.core.images import Image, pixels_of

STEP = 16  # pixels between the columns that are searched; the shortest frame that is found is a little wider
PROBE = 8  # pixels that must alternate there
SHORTEST = 18  # pixels, of a frame's level side
FEWEST_DOTS = 3  # on its upright side
TOUCHING = 0.15  # the share of the next row that letters in the dots' colour may cover


def without_focus_frames(image: Image) -> Image:
    """The same contiguous BGRA picture if it has none, and otherwise a copy."""
    pixels, cleaned = pixels_of(image), None
    for y, x in _dotted_places(pixels):
        painted = pixels if cleaned is None else pixels_of(cleaned)
        left, right = _run(painted[y], x)
        beside = [pixels[row, left:right] for row in (y - 1, y + 1) if 0 <= row < len(pixels)]
        if right - left < SHORTEST or not beside or any(map(_alternates, beside)):  # a dithered area
            continue
        shares = [sum(int((row == pixels[y, left + at]).sum()) for row in beside) for at in (0, 1)]
        ground, dot = pixels[y, left : left + 2][:: 1 if shares[0] > shares[1] else -1]
        if all((row == dot).mean() > TOUCHING for row in beside):  # the middle of a squiggle
            continue
        cleaned = image.copy() if cleaned is None else cleaned
        for column, way in product({*range(left - 1, left + 2), *range(right - 2, right + 1)}, (1, -1)):
            _paint_upright(pixels_of(cleaned), column, y + way, way, dot)
        pixels_of(cleaned)[y, left:right] = ground
    return image if cleaned is None else cleaned


def _dotted_places(pixels: Any) -> list[list[int]]:
    count = max(0, (pixels.shape[1] - PROBE) // STEP + 1)
    first, second, third = (pixels[:, at : at + count * STEP : STEP] for at in range(3))
    rows, columns = np.nonzero((first == third) & (first != second))
    probes = pixels[rows[:, None], STEP * columns[:, None] + np.arange(PROBE)]
    dotted = (probes[:, 2:] == probes[:, :-2]).all(axis=1)
    return np.stack([rows[dotted], STEP * columns[dotted]], axis=1).tolist()  # type: ignore[no-any-return]


def _run(row: Any, x: int) -> tuple[int, int]:
    """The ends of the alternating pixels around `x`."""
    broken = np.flatnonzero((row[2:] != row[:-2]) | (row[1:-1] == row[:-2]))
    before, after = broken[broken <= x].max(initial=-1), broken[broken >= x].min(initial=len(row) - 2)
    return int(before) + 1, int(after) + 2


def _alternates(row: Any) -> bool:
    return bool(2 * ((row[2:] == row[:-2]) & (row[1:-1] != row[:-2])).sum() > len(row))


def _paint_upright(pixels: Any, x: int, y: int, way: int, dot: int) -> None:
    """Each dot takes the colour of the pixel after it, so a letter's stem under the frame stays whole."""
    if not 0 <= x < pixels.shape[1] or not 0 <= y < len(pixels):
        return
    for column in (pixels[y::way, x], pixels[y::way, x][1:]):
        dots, gaps = column[:-1:2], column[1::2]
        count = int(np.argmin(np.append(dots == dot, False)))
        if (gaps[:count] != dot).sum() >= FEWEST_DOTS:
            dots[:count] = gaps[:count]
