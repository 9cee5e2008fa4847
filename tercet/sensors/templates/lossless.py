"""Compares a template with a candidate that is partly an exact copy of it.

Such a picture has seen no compression and no night light. Its colours can be held to more, and a caret or a
stroke that moved can be recognised exactly.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image

EDGE = 24  # levels between two neighbouring pixels, across which compression never leaves both exact
EXACT_EDGES = 0.15  # the share of a template's edges that shows a picture to be lossless
WIDEST_CARET = 3  # pixels
LOWEST_CARET = 10  # pixels
BALANCE = 2  # a stroke that moves takes ink from one side and adds it to the other, within this factor


def is_lossless(wanted: Image, seen: Image, solid: Image) -> bool:
    exact = (wanted[..., :3] == seen[..., :3]).all(axis=2)
    edges = (cv2.absdiff(wanted[:, 1:], wanted[:, :-1])[..., :3].max(axis=2) >= EDGE) & (
        solid[:, 1:] & solid[:, :-1] > 0
    )
    return bool((edges & exact[:, 1:] & exact[:, :-1]).sum() > EXACT_EDGES * edges.sum())


def is_same_but_for_drawing(wanted: Image, seen: Image, differing: NDArray[np.bool_]) -> bool:
    """Whether all that differs is a caret, or one stroke that lies a pixel to one side."""
    box = Rect(*cv2.boundingRect(differing.view(np.uint8)))
    one, other = (cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY).astype(int) for picture in (wanted, seen))
    if not Rect(0, 0, *differing.shape[::-1]).encloses(box.grown(1)):
        return False
    return _is_caret(one, other, box) or _has_moved(one, other, box)


def _is_caret(one: NDArray[np.int64], other: NDArray[np.int64], box: Rect) -> bool:
    """A caret is a plain bar that reaches below the baseline, whereas an "l" ends where its neighbours do."""
    if box.width > WIDEST_CARET or box.height < LOWEST_CARET:
        return False
    if any(np.ptp(picture[box.slices], axis=0).any() for picture in (one, other)):
        return False
    contrast = np.abs(one - other).max()
    foot = np.s_[box.bottom - 1 : box.bottom + 1, max(box.x - box.height, 0) : box.right + box.height]
    return any(np.ptp(picture[foot], axis=0).max() < contrast / 2 for picture in (one, other))


def _has_moved(one: NDArray[np.int64], other: NDArray[np.int64], box: Rect) -> bool:
    """Ink must be both gained and lost, so that a missing stroke never turns an 8 into a 6."""
    gained, lost = (np.count_nonzero(side[box.slices]) for side in (one < other, one > other))
    shifted = any((other[box.slices] == one[box.moved(step, 0).slices]).all() for step in (-1, 1))
    return bool(shifted and 0 < max(gained, lost) <= BALANCE * min(gained, lost))
