"""Looks for the mark in a check box or a radio button, where the networks are not sure of its state."""

from typing import Any

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image

STRONG = 56  # levels, in any channel, by which a mark differs from its box; a highlight differs less
AROUND = 12  # pixels beside the box, into which a drawn pointer or a menu would reach
SLACK = 3  # pixels by which the detector may miss a side of the box
SMALLEST = 12  # pixels that a mark covers
OPEN = 0.3  # the share of the pixels around a blank place that have its colour; the rest may be a bevel
SQUARE = 1.5  # the greatest ratio of width to height of a box that is no switch
DASH = 2.5  # the same of a mark; a flatter one is the dash of a mixed state


def is_marked(image: Image, box: Rect) -> bool | None:
    """Whether ink lies in its middle. None for a switch, a dash, and ink that goes on beyond the box."""
    whole = Rect(0, 0, *image.shape[1::-1])
    area = box.grown(AROUND).overlap(whole)
    if area is None or box.width > SQUARE * box.height or not whole.encloses(box.grown(SLACK)):
        return None
    pixels, box = image[area.slices][..., :3], box.moved(-area.x, -area.y)
    ground = np.median(pixels[box.y - SLACK, box.x : box.right], axis=0)
    # Ink is darker than a light page and lighter than a dark one. A blank box may be the opposite.
    ink = ((pixels - ground) * (1 if ground.mean() < 128 else -1)).max(axis=2) >= STRONG
    middle = _core(pixels, box.grown(-1)).reshape(-1, 3)
    if not _core(ink, box.grown(-1)).any():
        return False if np.ptp(middle, axis=0).max() < STRONG / 2 else None
    _, parts, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    own = np.bincount(_core(parts, box.grown(-1))[_core(ink, box.grown(-1))]).argmax()
    mark = Rect(*stats[own, :4].tolist())
    if not box.grown(SLACK).encloses(mark) or mark.width > DASH * mark.height or stats[own, 4] < SMALLEST:
        return None
    plain = np.ptp(middle, axis=0).max() < STRONG and np.ptp(np.median(middle, axis=0)) < STRONG / 2
    blank = plain and ground.mean() < 128  # as a white box on a dark page is
    return None if blank or _is_dashed(pixels, box) else True


def _is_dashed(pixels: Image, box: Rect) -> bool:
    """One level stroke through its middle, light or dark."""
    core, step = box.grown(-(box.width // 3)), max(2, box.height // 5)
    for y in (box.centre.y - 1, box.centre.y):
        above, stroke, below = (pixels[y + each, core.x : core.right] for each in (-step, 0, step))
        if all(cv2.absdiff(stroke, each).max(axis=1).min() >= STRONG for each in (above, below)):
            return True
    return False


def mark_change(before: Image, after: Image, box: Rect, *, may_fill: bool) -> bool | None:
    """True if a mark has come, False if one has gone, and None if anything else has happened.

    Without `may_fill`, the box's border must have stayed, since an icon may have taken the box's place.
    """
    area = box.grown(AROUND).overlap(Rect(0, 0, before.shape[1], before.shape[0]))
    if area is None or before.shape != after.shape or box.width > SQUARE * box.height:
        return None  # a switch shows its state by the place of its knob
    was, now = (each[area.slices][..., :3] for each in (before, after))
    changed = (cv2.absdiff(was, now).max(axis=2) >= STRONG).view(np.uint8)
    count, parts, stats, _ = cv2.connectedComponentsWithStats(changed)
    box = box.moved(-area.x, -area.y)
    blobs = {at: Rect(*stats[at, :4].tolist()) for at in range(1, count)}
    middle = box.grown(-min(box.width, box.height) // 3)
    # A focus ring also has the middle within its bounds, but it is hollow.
    solid = (at for at, rect in blobs.items() if rect.overlap(middle) and (_core(parts, rect) == at).any())
    size, mark = max(((int(stats[at, 4]), blobs[at]) for at in solid), default=(0, box))
    room = box.grown(SLACK if may_fill else -1)
    if size < SMALLEST or not room.encloses(mark) or mark.width > DASH * mark.height:
        return None
    had, has = (_emphasis(each, mark) for each in (was, now))
    return has > had if had != has else None


def _core(image: Any, rect: Rect) -> Any:
    return image[rect.grown(-(min(rect.width, rect.height) // 4)).slices]


def _emphasis(image: Image, mark: Rect) -> int:
    """2 if the place of the mark holds a figure, 1 if a filling that stands out around it, and else 0."""
    inner = _core(image, mark).reshape(-1, 3)
    if np.ptp(inner, axis=0).max() >= STRONG:
        return 2
    ring = np.zeros(image.shape[:2], bool)
    ring[(mark.grown(1).overlap(Rect(0, 0, *image.shape[1::-1])) or mark).slices] = True
    ring[mark.slices] = False
    alike = np.abs(image[ring] - np.median(inner, axis=0)).max(axis=1) < STRONG / 2
    return int(alike.sum() < OPEN * len(alike))
