"""The straight edges of a picture: the rules and stripes of tables, and the borders of panes."""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.outlines import CONTRAST

STEP = 4  # grey levels between neighbours: over a header's gradient, under the palest usual stripe
BESIDE = 3  # pixels; a rule that is nearer to a letter may be read as a part of it
THICKEST = 7  # pixels, of a border together with a focus ring or the frame of the current cell
BORDER = 0.85  # the share of a side along which it runs, since its corners may be round
SOLID = 0.92  # the share of its length over which a rule shows, so that other rules may cross it


class Ruling:
    def __init__(self, image: Image) -> None:
        self._grey = cv2.cvtColor(image, cv2.COLOR_BGRA2GRAY)
        self._whole = Rect(0, 0, image.shape[1], image.shape[0])

    def horizontal(self, area: Rect, share: float = SOLID) -> list[int]:
        """The rows at which an edge crosses the area from side to side. It lies above that row."""
        inside = area.overlap(self._whole)
        return _crossing(self._grey[inside.slices], inside.y, share) if inside else []

    def vertical(self, area: Rect, share: float = SOLID) -> list[int]:
        """The columns at which an edge crosses the area from top to bottom."""
        inside = area.overlap(self._whole)
        return _crossing(self._grey[inside.slices].T, inside.x, share) if inside else []

    def across(self, x: int, y: int, gap: int) -> tuple[int, int]:
        """The ends of the horizontal edge at this point, which may be broken for `gap` pixels."""
        return _run(_steps(self._grey[max(0, y - 2) : y + 2]).any(axis=0), x, gap)

    def down(self, x: int, y: int, gap: int) -> tuple[int, int]:
        """The same for a vertical edge."""
        return _run(_steps(self._grey[:, max(0, x - 1) : x + 1].T).any(axis=0), y, gap)


def isolated(image: Image, cell: Rect, around: Rect) -> Image:
    """The picture of `around` with only what lies within a cell's or a field's border, on its own ground."""
    pixels = image[cell.slices]
    ground = np.median(pixels, axis=(0, 1))
    drawn = np.abs(pixels - ground)[..., :3].max(axis=2) >= STEP
    sides = []
    for lines in (drawn.T, drawn.T[::-1], drawn, drawn[::-1]):
        ruled = np.flatnonzero(lines[: min(THICKEST, len(lines) // 3)].mean(axis=1) >= BORDER)
        sides.append(int(ruled.max(initial=-1)) + 1)
    left, right, top, bottom = sides
    inner = Rect(cell.x + left, cell.y + top, cell.width - left - right, cell.height - top - bottom)
    picture = np.full((around.height, around.width, 4), ground, np.uint8)
    inside = picture[inner.moved(-around.x, -around.y).slices]
    inside[:] = image[inner.slices]
    # What is left of a round corner lies in a corner, and a caret alone is one thin bar.
    count, parts, stats, _ = cv2.connectedComponentsWithStats(
        drawn[inner.moved(-cell.x, -cell.y).slices].view(np.uint8)
    )
    corners = {int(parts[y, x]) for y in (0, -1) for x in (0, -1)}
    rounding = [at for at in corners - {0} if max(stats[at, 2:4]) <= 2 * THICKEST]
    rest = [at for at in range(1, count) if at not in rounding]
    caret = (
        len(rest) == 1
        and stats[rest[0], 3] >= 7 * stats[rest[0], 2]
        and 2 * stats[rest[0], 3] >= inner.height
    )
    inside[np.isin(parts, rounding + rest * bool(caret))] = ground
    return picture


def cells_of(image: Image, ink: Rect) -> list[tuple[Rect, Rect]]:
    """If rules part a line of text or stand beside it: each part's ink, and the room between its rules."""
    rules, cells = _rules_through(image, ink), []
    sides = [max(0, ink.x - ink.height) - 1, *rules, min(image.shape[1], ink.right + ink.height)]
    for left, right in pairwise(sides) if rules else ():
        cell = Rect(left + 1, ink.y, right - left - 1, ink.height)
        if part := cell.overlap(ink):
            away = np.abs(image[part.slices] - np.median(image[cell.slices], axis=(0, 1)))
            own = Rect(*cv2.boundingRect((away[..., :3].max(axis=2) >= CONTRAST).view(np.uint8)))
            cells += [(own.moved(part.x, part.y), cell)] * (own.area > 0)
    return cells


def _rules_through(image: Image, ink: Rect) -> list[int]:
    """The thin vertical rules that cross a line of text, and go on farther than a caret or a letter does."""
    reach, found, start = 2 * ink.height + 4, set(), max(0, ink.x - BESIDE - 1)
    for top in (ink.y - reach, ink.y):  # a table's first row has none above it, and its last none below
        strip = image[max(0, top) : top + ink.height + reach, start : ink.right + BESIDE + 1, 1].astype(
            np.int16
        )
        if len(strip) == ink.height + reach and strip.shape[1] > 2:
            # Darker or lighter than both of its neighbours, where no letter touches it.
            left, right = strip[:, 1:-1] - strip[:, :-2], strip[:, 1:-1] - strip[:, 2:]
            ridge = (left * right > 0) & (np.minimum(np.abs(left), np.abs(right)) >= STEP)
            for at in np.flatnonzero(2 * ridge.sum(axis=0) >= len(strip)) + 1:
                # With the ground's shade, it is a gap between letters above one another.
                shade = np.median(strip[:, at])
                if (
                    abs(shade - np.median(strip)) >= STEP
                    and np.mean(np.abs(strip[:, at] - shade) < STEP) >= SOLID
                ):
                    found.add(start + int(at))
    return sorted(found)


def _steps(grey: Any) -> Any:
    return np.abs(np.diff(grey.astype(np.int16), axis=0)) >= STEP


def _crossing(grey: Any, start: int, share: float) -> list[int]:
    return [start + 1 + int(at) for at in np.flatnonzero(_steps(grey).mean(axis=1) >= share)]


def _run(edges: Any, at: int, gap: int) -> tuple[int, int]:
    places = np.flatnonzero(edges)
    runs = np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1) if places.size else []
    return next(
        ((int(run[0]), int(run[-1]) + 1) for run in runs if run[0] - gap <= at <= run[-1] + gap), (at, at)
    )
