"""Tells a caret or a hover effect from a real change: it draws nothing that was not there."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.difference import largest_channel
from tercet.verification.shapes import CARET_WIDTH, bold_pixels, is_cell, is_upright_line

Grey = NDArray[np.float32]

FEWEST_PIXELS = 6  # in a change; fewer are noise
CONTROL_HEIGHTS = range(18, 121)  # pixels; hover gives anything taller no more than a slight tint
LABEL_WIDTH = 24  # pixels; anything narrower is a glyph, and another glyph is not the same one moved
TALLEST_CARD = 480  # pixels; hover does not touch anything taller
RIM = 5  # pixels of a control's edge, where hover and focus draw borders
# The scales, and the pixels downward, by which hover or a press moves a control.
AS_IT_WAS = (1.0, 0)
LIFTS = ((1.0, -1), (1.0, 1), (1.0, -2), (1.0, 2))
SWELLS = ((1.025, 0), (1.05, 0), (1.1, 0))
MARK_SIDES = range(6, 25)  # pixels, of the inside of a check box
RINGING_REACH = 8  # pixels by which compression widens a patch
REDRAWN = 0.4  # the share of a patch's contrast by which a pixel must defy a mere change of colours
LEAST_REDRAWN = 16  # levels of 255, whatever the contrast
UNDERLINE = 0.7  # the share of a row that an underline fills
FLAT = 24  # the range, in levels of 255, of an area with nothing drawn on it
TINT = 40.0  # levels of 255: hover shifts a plain area by less, a lamp or a selection by more
VIVID = 50.0  # levels of 255 from grey


def is_caret_alone(old: Image, new: Image, changed: Image) -> bool:
    return _is_cursor(bold_pixels(old, new) & changed)


def _is_cursor(bold: Image) -> bool:
    return is_upright_line(bold) or is_cell(bold)


def is_cosmetic(old: Image, new: Image, changed: Image, hovered: bool) -> bool:
    """For one patch and the mask of its changed pixels. `hovered`: `old` already has the highlight."""
    height, width = changed.shape
    if height > TALLEST_CARD:
        return False
    bold = bold_pixels(old, new) & changed
    outline = Rect(*cv2.boundingRect(bold))
    underline = outline.height < CARET_WIDTH and outline.width > 3 * CARET_WIDTH
    if _is_cursor(bold) or (underline and not hovered):
        return True
    if hovered and _has_a_mark(old, new):
        return False
    if outline.height >= CONTROL_HEIGHTS.start and outline.grown(RINGING_REACH).encloses(
        Rect(0, 0, width, height)
    ):
        old, new, changed = (picture[outline.slices] for picture in (old, new, changed))
        height, width = changed.shape
    control, card = height in CONTROL_HEIGHTS, height >= CONTROL_HEIGHTS.stop
    if min(height, width) >= CONTROL_HEIGHTS.start:
        rim = 4 * RIM if card else RIM  # a card's shadow is wide
        side = max(rim, min(height // 4, width // 8))  # and round corners reach further in
        if width > 2 * side:
            old, new, changed = (picture[rim:-rim, side:-side] for picture in (old, new, changed))
        if cv2.countNonZero(changed) < FEWEST_PIXELS:
            return True
    was, now = (cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY).astype(np.float32) for picture in (old, new))
    flat = max(np.ptp(was), np.ptp(now)) < FLAT
    if (hovered or flat or card) and max(cv2.mean(cv2.absdiff(old, new))[:3]) >= TINT:
        return False
    if _other_hue(old, new):
        return False
    poses = [AS_IT_WAS, *(LIFTS if width >= LABEL_WIDTH and not card else ()), *(SWELLS if control else ())]
    return any(_redrawn(was, now, changed > 0, *pose) < FEWEST_PIXELS // 2 for pose in poses)


def _has_a_mark(old: Image, new: Image) -> bool:
    """A small box that has been filled or emptied. A focus ring beside it joins it into one wide patch."""
    strong = (largest_channel(cv2.absdiff(old, new)) >= 2 * TINT).view(np.uint8)
    solid = cv2.morphologyEx(
        strong, cv2.MORPH_OPEN, np.ones((MARK_SIDES.start,) * 2, np.uint8), borderValue=(0,)
    )
    sides = cv2.connectedComponentsWithStats(solid)[2][1:, 2:4].tolist()
    return len(sides) == 1 and all(side in MARK_SIDES for side in sides[0])


def _other_hue(old: Image, new: Image) -> bool:
    """Hover makes a vivid control lighter or darker; from red to green it has changed its state."""
    was, now = (np.array(colour) - np.mean(colour) for colour in (cv2.mean(old)[:3], cv2.mean(new)[:3]))
    lengths = float(np.linalg.norm(was)), float(np.linalg.norm(now))
    return min(lengths) > VIVID and float(was @ now) < lengths[0] * lengths[1] / 2


def _redrawn(was: Grey, now: Grey, changed: NDArray[np.bool_], scale: float, down: int) -> int:
    """How many changed pixels keep one picture from being the other in other colours."""
    height, width = was.shape
    if (scale, down) != AS_IT_WAS:
        pose = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 0, scale)
        pose[1, 2] += down
        was = cv2.warpAffine(was, pose, (width, height), borderValue=(float(np.median(was)),)).astype(
            np.float32
        )
    least = LEAST_REDRAWN if scale == 1 else LEAST_REDRAWN / 2
    if scale != 1:  # text is hinted anew at another size
        was, now = (cv2.blur(picture, (3, 3)).astype(np.float32) for picture in (was, now))
    was, now = was - was.mean(), now - now.mean()
    most = 0
    for one, other in ((was, now), (now, was)):
        gain = float((one * other).sum()) / max(1.0, float((one * one).sum()))
        defiant = np.abs(other - gain * one) > max(least, REDRAWN * float(np.ptp(other)))
        defiant[defiant.mean(axis=1) > UNDERLINE] = False
        most = max(most, int(np.count_nonzero(defiant & changed)))
    return most
