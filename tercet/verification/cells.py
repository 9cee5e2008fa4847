"""The cells that moved on one frame: their patches, and the onset that each takes on."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect

NEIGHBOURS = 2  # cells that a moving thing may skip between two frames
MAX_REGIONS = 24  # in a frame; more are taken as one, to bound the tick's cost

_NEAR = np.ones((2 * NEIGHBOURS + 1,) * 2, np.uint8)
_PAIR = np.ones((2, 2), np.uint8)

Times = NDArray[np.float64]


class MovedCells:
    """It works on the part of the maps round `box`, which holds every cell that moved, and writes to them."""

    def __init__(self, moved: NDArray[np.uint8], box: Rect, last: Times, onset: Times) -> None:
        x, y = max(0, box.x - NEIGHBOURS), max(0, box.y - NEIGHBOURS)
        window = slice(y, box.bottom + NEIGHBOURS), slice(x, box.right + NEIGHBOURS)
        self._box, self._x, self._y, self._marks = box, x, y, moved
        self._moved, self._last, self._onset = moved[window].view(np.bool_), last[window], onset[window]
        self._own = self._onset  # the onset that each cell would have without its neighbours

    def patches(self) -> list[Rect]:
        """The boxes of the groups of cells that lie within a cell of each other, from the top."""
        box = self._box
        if (marks := self._marks[box.slices]).all():
            return [box]
        # Each cell grows by one to the right and down, so that cells with one between them touch.
        grown = cv2.dilate(cv2.copyMakeBorder(marks, 0, 1, 0, 1, cv2.BORDER_CONSTANT), _PAIR, anchor=(1, 1))
        count, _, boxes, _ = cv2.connectedComponentsWithStatsWithAlgorithm(grown, 8, cv2.CV_32S, cv2.CCL_SAUF)
        if count - 1 > MAX_REGIONS:
            return [box]
        return [
            Rect(box.x + x, box.y + y, width - 1, height - 1) for x, y, width, height, _ in boxes[1:].tolist()
        ]

    def continue_motions(self, now: float, link: float) -> None:
        """Gives each cell the onset of the oldest motion near it in the last `link` seconds, or `now`."""
        self._own = np.where(now - self._last <= link, self._onset, now)
        np.minimum(cv2.erode(self._own, _NEAR), now, out=self._onset, where=self._moved)
        np.copyto(self._last, now, where=self._moved)

    def median_onset(self, patch: Rect) -> float:
        inside = self._inside(patch)
        onsets = self._onset[inside][self._moved[inside]]
        onsets.partition(len(onsets) // 2)
        return float(onsets[len(onsets) // 2])

    def settle(self, patch: Rect, onset: float) -> None:
        """Gives each cell of the patch this onset, or its own if that is older."""
        inside = self._inside(patch)
        np.minimum(self._own[inside], onset, out=self._onset[inside], where=self._moved[inside])

    def _inside(self, patch: Rect) -> tuple[slice, slice]:
        return patch.moved(-self._x, -self._y).slices
