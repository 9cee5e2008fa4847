"""The outline of a change between two small pictures, and the shapes that carets have."""

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.difference import largest_channel
from tercet.verification.kernels import BLOCK

BOLD = 0.4  # the share of a patch's greatest change that the thing itself has, and its ringing has not
CARET_WIDTH = 4  # pixels, up to a display scale of 300%
CARET_HEIGHTS = range(10, 97)  # pixels
CARET_SOLIDITY = 0.8  # the share of its pixels that change; a glyph that it touches hides the others
BLOCK_CARET = (24, 48)  # pixels: the largest cell of a terminal
CELL_SHAPES = (1.5, 2.7)  # the height of a terminal's cell, in widths
SIZE_SLACK = (3, 0.15)  # pixels, or the share of a side, by which the patches of one rigid thing differ
CLOCK = (160, 72)  # pixels: the largest run of digits that turn over together


def difference(old: Image, new: Image) -> Image:
    """Each pixel's largest change in any channel."""
    return np.asarray(largest_channel(cv2.absdiff(old, new)))


def bold_pixels(old: Image, new: Image) -> Image:
    """The mask of what changed most between two small pictures, which compression does not widen."""
    change = difference(old, new)
    mask: Image = (change > BOLD * float(change.max())).view(np.uint8)
    return mask


def outline_of(old: Image, new: Image, rect: Rect) -> Rect:
    """The box of what changed most around `rect`. An upright line is followed to both of its ends."""
    whole = Rect(0, 0, new.shape[1], new.shape[0])
    around = rect.grown(BLOCK).overlap(whole) or rect
    box = Rect(*cv2.boundingRect(bold_pixels(old[around.slices], new[around.slices])))
    if not box.area:
        return rect
    box = box.moved(around.x, around.y)
    if box.width > CARET_WIDTH:
        return box
    # A caret that fades shows in pieces, since beside a letter each step could be compression.
    rows = bold_pixels(*(picture[:, box.x : box.right] for picture in (old, new))).any(axis=1)
    gaps = np.flatnonzero(~rows)
    top, bottom = gaps[gaps < box.y].max(initial=-1) + 1, gaps[gaps >= box.bottom].min(initial=len(new))
    return Rect(box.x, int(top), box.width, int(bottom - top))


def fits(rect: Rect, size: tuple[int, int]) -> bool:
    return rect.width <= size[0] and rect.height <= size[1]


def same_size(one: Rect, other: Rect) -> bool:
    pairs = (one.width, other.width), (one.height, other.height)
    return all(abs(a - b) <= max(SIZE_SLACK[0], SIZE_SLACK[1] * max(a, b)) for a, b in pairs)


def is_thin(rect: Rect) -> bool:
    return rect.width <= CARET_WIDTH and rect.height in CARET_HEIGHTS


def is_upright_line(mask: Image) -> bool:
    """A caret is unbroken; the dots of a spinner, or the strokes that turn a 3 into an 8, are not."""
    outline = Rect(*cv2.boundingRect(mask))
    return is_thin(outline) and int(mask.sum(axis=0).max()) >= CARET_SOLIDITY * outline.height


def is_cell(mask: Image) -> bool:
    """One solid cell of a terminal, as its block cursor is."""
    outline = Rect(*cv2.boundingRect(mask))
    shaped = CELL_SHAPES[0] * outline.width <= outline.height <= CELL_SHAPES[1] * outline.width
    sized = outline.height in CARET_HEIGHTS and fits(outline, BLOCK_CARET)
    return shaped and sized and cv2.countNonZero(mask) >= 0.9 * outline.area
