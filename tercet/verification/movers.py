"""Tells an action's effects from a game's own events, while something travels across it by itself."""

from collections import deque

from tercet.core.geometry import Rect
from tercet.verification.cells import MAX_REGIONS
from tercet.verification.classifier import MEMORY, NEAR, SLOWEST_BEAT
from tercet.verification.inputs import AMBIENT_LEAD
from tercet.verification.motion import Motion
from tercet.verification.regions import Kind, Region
from tercet.verification.shapes import is_thin, same_size
from tercet.verification.timers import SLACK

REACH = 16  # pixels from a mover's path within which a change may be its work
TOGETHER = 0.15  # seconds within which a game draws the parts of one event
SWEEPING = 0.25  # the share of the frame that a menu or a scroll changes, and a game's own event does not
REMEMBERED = 256  # places


class Movers:
    """Follows a falling piece or a ball from an action on.

    Such a thing lands or hits something in its own time, and then a score or a preview changes as well.
    """

    def __init__(self, motion: Motion, began: float) -> None:
        self._since = began - AMBIENT_LEAD
        self._earlier = [each for each in motion.recent(began - MEMORY) if each.kind is Kind.MOVER]
        self._steps = deque(motion.stepping(began - SLOWEST_BEAT), MAX_REGIONS)
        self._restless = motion.self_changing()
        self._path: deque[Rect] = deque(maxlen=REMEMBERED)
        self._first: dict[Rect, float] = {}  # when each other place first changed
        self._travelled = self._changed = began  # when a mover was last seen, and when anything was
        self.known = bool(self._earlier)  # there is a mover that is older than the action
        self.disturbed = False  # one changed its outline right after the input, or its usual one is unknown

    @property
    def path(self) -> tuple[Rect, ...]:
        return tuple(self._path)

    @property
    def suspected(self) -> bool:
        """Whether there is a mover, or something that goes on in steps and may turn out to be one."""
        return self.known or bool(self._path)

    def update(self, regions: tuple[Region, ...], new: tuple[Region, ...], answered_by: float) -> None:
        for region in (each for each in regions if not each.idle):
            if region.kind not in (Kind.PULSE, Kind.GLOW):
                self._changed = region.time
            if region.kind is Kind.MOVER and region.onset < self._since:
                usual = any(same_size(each.rect, region.rect) for each in self._earlier)
                self.disturbed |= not self._earlier or (region.time <= answered_by and not usual)
                self.known = True
                self._follow(region)
            elif region in new and any(_is_next_step(each, region, answered_by) for each in self._steps):
                self._follow(region)
            elif region not in new and region.period is not None:
                self._steps.append(region)
            elif len(self._first) < REMEMBERED:
                self._first.setdefault(region.rect, region.time)

    def _follow(self, region: Region) -> None:
        self._travelled = region.time
        self._path.append(region.rect)
        self._steps.append(region)

    def passed(self, rect: Rect) -> bool:
        """Whether a mover has come close to `rect` since the action."""
        return any(map(rect.grown(REACH).overlap, self._path))

    def cannot_explain(self, change: Rect, frame: Rect, now: float, answered_by: float, slow: bool) -> bool:
        """Whether a change must be the action's. `slow` says that the action may be answered late."""
        still = now - self._changed > SLOWEST_BEAT
        if still and not self.known:  # the steps have ended, so they were no mover's
            return True
        first = min((time for place, time in self._first.items() if place.overlap(change)), default=None)
        if first is None or (first > answered_by and not slow):
            return False
        paused = still and self._travelled <= answered_by
        if paused or (first <= answered_by and change.area >= SWEEPING * frame.area):
            return True
        # A mover that is not seen again has landed or hit something, and the change came with that.
        went_on = self._travelled > first + TOGETHER
        return went_on and not self.passed(change) and not any(map(change.overlap, self._restless))


def _is_next_step(earlier: Region, region: Region, answered_by: float) -> bool:
    """Right after the input, only a change that keeps the beat is taken for a step and not for the answer."""
    gap = region.time - earlier.time
    if gap > SLOWEST_BEAT or is_thin(region.rect) or not earlier.rect.grown(NEAR).overlap(region.rect):
        return False
    return region.time > answered_by or abs(gap - (earlier.gap or 0.0)) <= SLACK
