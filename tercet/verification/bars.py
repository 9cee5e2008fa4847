"""Progress bars, known by how they grow."""

from dataclasses import dataclass

import numpy as np

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.difference import FAINT
from tercet.verification.regions import STEP_SLACK, Region, follows

BAR_HEIGHTS = range(2, 65)  # pixels
MOSTLY = 0.7  # the share of a step's middle row that turns from the track's colour to another
PATIENCE = 2.5  # times its last interval that a bar may rest before it has stopped
FIRST_PATIENCE = 1.2  # the same after its first step, which may be all that it was going to do
RESTS = (0.3, 3.0)  # seconds: the least and the most of that patience
BORDER = 5  # pixels above a step, within which a track has its edge


@dataclass(frozen=True, slots=True)
class _Step:
    rect: Rect
    time: float
    fill: Image  # the colour at its centre
    advancing_until: float
    in_groove: bool  # the track can be seen, so this is a bar and not any patch of colour


class Bars:
    """Follows patches that each fill a plain track from where the last one ended."""

    def __init__(self) -> None:
        self._ends: list[_Step] = []

    def update(self, regions: tuple[Region, ...], frame: Frame, now: float) -> bool:
        """Whether a bar is on its way now."""
        self._ends = [end for end in self._ends if now - end.time <= RESTS[1] and _still_there(end, frame)]
        for region in regions:
            if region.old is None or region.new is None or region.rect.height not in BAR_HEIGHTS:
                continue
            rect, middle = region.rect, region.rect.height // 2
            track, fill = region.old[middle, rect.width // 2], region.new[middle, rect.width // 2]
            if np.mean(_alike(region.old[middle], track) & ~_alike(region.new[middle], track)) < MOSTLY:
                continue
            last = next((end for end in self._ends if follows(end.rect, rect)), None)
            self._ends = [end for end in self._ends if end is not last]
            ahead = Rect(rect.right + STEP_SLACK // 2, rect.y + middle, STEP_SLACK, 1)
            if frame.rect.encloses(ahead) and _alike(frame.image[ahead.slices], track).all():  # else full
                rest = 0.0 if last is None else float(np.clip(PATIENCE * (now - last.time), *RESTS))
                across = frame.image[max(0, rect.y - BORDER) : ahead.y, ahead.right - 1]
                self._ends.append(_Step(rect, now, fill, now + rest, not _alike(across, track).all()))
        return any(now < end.advancing_until for end in self._ends)

    def may_step_again(self, now: float, began: float) -> bool:
        """Whether a bar began to fill so late, and so lately, that its next step is not yet due."""
        return any(
            end.in_groove and now - end.time < FIRST_PATIENCE * (end.time - began) for end in self._ends
        )


def _alike(pixels: Image, colour: Image) -> np.ndarray:
    alike: np.ndarray = np.abs(pixels[..., :3].astype(np.int16) - colour[:3]).max(axis=-1) <= 1.5 * FAINT
    return alike


def _still_there(end: _Step, frame: Frame) -> bool:
    x, y = end.rect.centre
    return frame.rect.contains(end.rect.centre) and bool(_alike(frame.image[y, x], end.fill))
