"""The straight edges of a picture: the rules and stripes of tables, and the borders of panes."""

from typing import Any

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image

STEP = 4  # grey levels between neighbours: over a header's gradient, under the palest usual stripe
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
