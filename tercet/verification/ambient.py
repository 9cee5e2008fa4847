"""The part of the screen's motion that an action did not cause."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.recent import Recent
from tercet.verification.classifier import MEMORY, PULSE_SLACK, SLOWEST_BEAT, SMALLEST_SPRITE
from tercet.verification.inputs import AMBIENT_LEAD, PLAYED_OUT
from tercet.verification.motion import Motion, cells_of
from tercet.verification.regions import Kind, Region

HOLE = 9  # cells across a plain stretch of a moving view, where the motion does not show
OVERDUE = (2.2, 1.6)  # times its period, and seconds, after which a caret or a clock has stopped
PLAYING = (0.8, 64)  # seconds and cells; a motion this long and this large is a film, and no transition
COVERED = 0.6  # the share of a region that must lie on ambient cells to belong to them


class Ambient:
    """Cells on which ambient motion was seen stay ambient, so a view that pauses is not new afterwards."""

    def __init__(self, motion: Motion, now: float) -> None:
        motion.forget_effects(now)
        self._motion = motion
        self.cells: NDArray[np.uint8] | None = None
        # A film may come to a still scene as the action is sent, or just before.
        playing = motion.ambient(now - PLAYING[0], now - motion.link)
        self._played = now if np.count_nonzero(playing) >= PLAYING[1] else None  # when a film last moved
        playing |= motion.unprompted(PLAYING[0], now)
        self._paused = _filled(playing) if np.count_nonzero(playing) >= PLAYING[1] else None
        self._prompt = False  # something changed there right after the action
        recent = motion.recent(now - MEMORY)
        # Where sprites moved before the action, any that moves later is taken for one of them.
        self._sprites = any(map(_is_sprite, recent))
        self.carets = motion.carets(now - MEMORY)
        self.ignored: Recent[Rect, float] = Recent(16)  # carets, clocks and pulses, and until when
        self.ignored.update({region.rect: _overdue(region) for region in recent if region.idle})
        self.version = 0  # goes up when what is left out of a comparison has changed

    def new_among(self, regions: tuple[Region, ...], began: float, now: float) -> tuple[Region, ...]:
        """The regions that an action which `began` then may have caused."""
        since = began - AMBIENT_LEAD
        moving = [region for region in regions if not self._ignore(region, since)]
        if old := [region for region in moving if region.onset < since]:
            self._sprites |= any(map(_is_sprite, old))
            self._widen(_filled(self._motion.ambient(since, began - SLOWEST_BEAT)))
        if self._paused is not None and any(_lies_on(self._paused, region) for region in moving):
            # A prompt change there is the action's, unless it outlasts any transition.
            self._prompt |= now <= self._motion.inputs.answered_by(began)
            if not self._prompt or now > began + PLAYED_OUT:
                self._widen(self._paused)
                self._paused = None
        new = tuple(region for region in moving if region.onset >= since and not self._belongs(region))
        if self._played is not None and any(not each.idle and each not in new for each in regions):
            self._played = now
        # What has stopped was no caret or clock, or a letter has been typed where the cursor was.
        for rect, until in list(self.ignored.items()):
            if now > until or any(rect.overlap(region.rect) for region in new):
                del self.ignored[rect]
                self.version += 1
        return new

    def covers(self, rect: Rect) -> bool:
        """Whether a film, a sprite or a pulse moves there, and would hide a change."""
        pulses = (place for place, until in self.ignored.items() if math.isinf(until))
        moving = self.cells is not None and bool(self.cells[cells_of(rect)].any())
        return moving or any(map(rect.overlap, pulses))

    @property
    def share(self) -> float:
        """How much of the screen it covers."""
        return 0.0 if self.cells is None else int(np.count_nonzero(self.cells)) / self.cells.size

    def stopped(self, by: float, now: float) -> bool:
        """Whether a film that was playing at the action has stood still since that time."""
        return self._played is not None and self._played <= by and now - self._played > SLOWEST_BEAT

    def _ignore(self, region: Region, since: float) -> bool:
        """Leaves out the place of a caret or a clock whenever it began, and that of a pulse if it is old."""
        if region.idle:
            until = _overdue(region)
            near = [rect for rect in self.ignored if rect.overlap(region.rect)]
            self.ignored.update({rect: max(self.ignored[rect], until) for rect in near})
            self.ignored.setdefault(region.rect, until)
        elif region.kind in (Kind.PULSE, Kind.GLOW) and region.onset < since:
            self.ignored[region.rect.grown(PULSE_SLACK)] = math.inf
        else:
            return False
        return True

    def _widen(self, cells: NDArray[np.uint8]) -> None:
        known = self.cells
        self.cells = cells | known if known is not None and known.shape == cells.shape else cells

    def _belongs(self, region: Region) -> bool:
        if self._sprites and _is_sprite(region):
            return True
        return self.cells is not None and _lies_on(self.cells, region)


def _is_sprite(region: Region) -> bool:
    """A small mover may be a part of a progress bar."""
    large = min(region.rect.width, region.rect.height) >= SMALLEST_SPRITE
    return large and region.kind in (Kind.SPRITE, Kind.MOVER)


def _lies_on(cells: NDArray[np.uint8], region: Region) -> bool:
    under = cells[cells_of(region.rect)]
    return int(np.count_nonzero(under)) > COVERED * max(1, under.size)


def _filled(cells: NDArray[np.bool_]) -> NDArray[np.uint8]:
    grown = cv2.dilate(cells.view(np.uint8), np.ones((HOLE + 2, HOLE + 2), np.uint8))
    return cv2.erode(grown, np.ones((HOLE, HOLE), np.uint8)).astype(np.uint8, copy=False)


def _overdue(region: Region) -> float:
    """A caret may be on for twice as long as it is off."""
    return region.time + min(OVERDUE[0] * (region.period or 1.0), OVERDUE[1])
