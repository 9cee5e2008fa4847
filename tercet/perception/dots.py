"""Counts the dots of a masked field: round, solid marks at equal steps, which no text reader can count."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image

FAINTEST = 40  # grey levels
WIDEST_GAP = 12  # pixels between two dots; an icon stands farther off
SIZES = range(3, 17)  # pixels, of a dot
VALLEY = 0.7  # of the ink in a dot's middle column; with less a column lies between two dots
FEWEST = 3  # that are taken for dots where no masked field was seen


class Dots(NamedTuple):
    number: int
    ink: Rect


def count_dots(picture: Image, rect: Rect, *, sure: bool = False) -> Dots | None:
    """The first run of dots in a rectangle that holds one line. With `sure`, it is known to be masked."""
    grey = cv2.cvtColor(picture[rect.slices], cv2.COLOR_BGRA2GRAY)
    away = np.abs(grey - np.median(grey))
    # The remains of a border reach the sides, and a caret is far taller than a dot.
    parts = cv2.connectedComponents((away > FAINTEST / 2).view(np.uint8))[1]
    sides = np.unique(np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]]))
    away[np.isin(parts, sides[sides > 0])] = 0
    tall = (away > FAINTEST).sum(axis=0) > max(10, 2.2 * np.median(_heights(away)))
    away[:, tall] = 0
    columns = np.flatnonzero(away.max(axis=0) > FAINTEST)
    for run in np.split(columns, np.flatnonzero(np.diff(columns) > WIDEST_GAP) + 1) if columns.size else ():
        dots = _counted(away[:, run[0] : run[-1] + 1], sure)
        if dots is not None:
            return Dots(dots.number, dots.ink.moved(rect.x + int(run[0]), rect.y))
    return None


def _heights(away: Any) -> Any:
    heights = (away > FAINTEST).sum(axis=0)
    return heights[heights > 0] if heights.any() else heights


def _counted(away: Any, sure: bool) -> Dots | None:
    ink = away / away.max()
    rows = np.flatnonzero(ink.max(axis=1) > 0.4)
    size = int(rows[-1] - rows[0] + 1)
    profile = np.pad(ink[rows[0] : rows[-1] + 1].sum(axis=0), 1)
    sides = np.flatnonzero(np.diff(profile > VALLEY * profile.max())).reshape(-1, 2)
    middles, widths = sides.mean(axis=1) - 0.5, sides[:, 1] - sides[:, 0]
    steps = np.diff(middles)
    if size not in SIZES or len(sides) < (1 if sure else FEWEST) or widths.max() > size + 1:
        return None
    if steps.size and (np.ptp(steps) > 1.5 or not 0.9 * size <= np.median(steps) <= 5 * size):
        return None
    # All of the ink belongs to them, each is about as wide as it is high, and none is hollow as an "o" is.
    spare = ink.shape[1] - (middles[-1] - middles[0])
    solid = ink[(rows[0] + rows[-1]) // 2, np.rint(middles).astype(int)].min() > 0.6
    # Only ink in their own squares counts, or letters between three stems would make those look filled.
    own = np.abs(np.arange(ink.shape[1])[:, None] - middles).min(axis=1) <= size / 2 + 1
    filled = ink[:, own].sum() / len(sides) / size**2
    if not solid or not 0.6 * size <= spare <= 1.3 * size + 2 or filled < (0.25 if sure else 0.45):
        return None
    return Dots(len(sides), Rect(0, int(rows[0]), ink.shape[1], size))
