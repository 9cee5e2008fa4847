"""The rule that turns observations over time into confirmed, refuted or undetermined."""

import math
from dataclasses import dataclass
from typing import Any

from tercet.core.times import Timing
from tercet.core.verdict import Outcome, Reason

MAX_GAP = 0.5  # seconds between frames that are still evidence of stillness
DESPITE_MOTION = 1.2  # seconds true while motion goes on; past the 1 s at which programs often undo
RELOAD = 2.0  # seconds for which an emptied window is taken for one between two pages
EASING = 2.5  # times its last rest that a slowing counter may rest before it has arrived
TOGETHER = 0.15  # seconds within which a program draws the parts of one result
EPSILON = 1e-6  # seconds, so that a sum of frame times is not a hair short of a limit


@dataclass(frozen=True, slots=True)
class Observation:
    """One frame, as the judge needs it. None is undefined."""

    time: float
    holds: bool | None
    fails: bool | None = False
    moved: float = float("-inf")  # when new motion was last seen
    beating: bool = False  # a slow spinner is between two steps
    suspended: Reason | None = None  # "blank", "loading" or "no_frames": nothing may be decided
    readings: Any = None  # the numbers and texts behind `holds`; a change in them is motion wherever it is
    awaited: bool = False  # a bar may be about to step again, so it is too soon to refute
    emptied: bool = False  # little is left of what was drawn, which counts as motion


@dataclass(frozen=True, slots=True)
class Finding:
    outcome: Outcome
    time: float
    reason: Reason | None = None
    failed: bool = False  # refuted by `fails_if`


@dataclass(slots=True)
class Judge:
    """Holds a few times and nothing else, so a copy of it can try an observation out."""

    timing: Timing
    held_before: bool = False
    failed_before: bool = False
    max_gap: float = MAX_GAP
    despite_motion: float = DESPITE_MOTION
    pace: float = 0.0  # seconds between the frames of a slow source; stillness shows only on the next one
    overtime: float = 0.0  # seconds past `timeout`, for the frames that a slow reader had to skip
    sent: float | None = None  # nothing is decided until the action has been delivered

    last: Observation | None = None
    readings: Any = None  # the last for which `holds` was defined
    was_true: bool = False  # at some time after the action, for blame
    _before: float = math.inf  # since when the frames before its first are known to have been like that one
    _steady: float = 0.0  # since when `holds` has had its value on an unbroken run of usable frames
    _watched: float = 0.0  # since when the frames have been usable and without a gap
    _gap: float = float("-inf")  # when a gap last ended
    _read: float = float("-inf")  # when the readings last changed
    _rest: float = 0.0  # how long they had stood before that, if they are counting
    _failing: float | None = None

    def observe(self, seen: Observation) -> Finding | None:
        """Takes the next frame. A finding is what the frames so far support; observing may go on after it."""
        last, self.last = self.last, seen
        gap = last is not None and seen.time - last.time > self.max_gap + EPSILON
        self._gap = seen.time if gap else self._gap
        if last is None or gap or last.suspended or seen.suspended:
            self._before = self._before if last is None and not seen.suspended else math.inf
            self._watched = self._steady = min(seen.time, self._before)
            self._failing = None
        elif seen.holds is not last.holds:
            self._steady = seen.time
        if seen.holds is not None and seen.readings != self.readings:
            if self.readings is not None:
                rest = seen.time - self._read
                self._read, self._rest = seen.time, rest if rest < self.despite_motion else 0.0
            self.readings = seen.readings
        if seen.suspended not in ("blank", "no_frames"):
            self.held_before &= seen.holds is not False
            self.failed_before &= seen.fails is not False
            self.was_true |= seen.holds is True and not self.held_before
        if not seen.fails or self.failed_before:
            self._failing = None
        elif self._failing is None:
            self._failing = seen.time
        return None if self.sent is None else self._decide(seen, self.sent)

    def count_from(self, time: float) -> None:
        """Lets `hold` and `quiet` run from an earlier time, for a condition that has been true since."""
        self._before = time

    @property
    def due(self) -> float:
        """The earliest time at which it could confirm, if the frames stay as they are."""
        if self.last is None or self.sent is None or not self.last.holds:
            return math.inf
        since = max(self.last.moved, self._watched, self._read, min(self.sent, self._before))
        return max(since + self.timing.quiet, self._steady + self.timing.hold)

    def is_early(self, seen: Observation, ahead: float) -> bool:
        """Whether nothing could be decided on such a frame even `ahead` seconds later."""
        if self.sent is None:
            return True
        waiting = seen.time + ahead + EPSILON < self.sent + min(self.timing.respond, self.timing.timeout)
        return waiting and not seen.holds and not seen.fails

    def give_up(self, time: float) -> Finding:
        """The finding when the time is up or the frames have ended."""
        return Finding("undetermined", time, self._reason(time))

    def _decide(self, seen: Observation, sent: float) -> Finding | None:
        hold, quiet, respond = self.timing.hold, self.timing.quiet, self.timing.respond

        def lasted(since: float, seconds: float) -> bool:
            return seen.time - max(since, min(sent, self._before)) >= seconds - EPSILON

        if not seen.suspended:
            still = lasted(max(seen.moved, self._watched), max(quiet, self.pace)) and not seen.emptied
            at_rest = still and not seen.beating and not seen.awaited
            if self._failing is not None:
                if lasted(self._failing, hold):
                    return Finding("refuted", seen.time, failed=True)
            elif seen.holds and not self.held_before and lasted(self._steady, hold):
                # A slow spinner's last step comes with the result, so only a later one shows that it goes on.
                going_on = seen.beating and seen.moved > self._steady + TOGETHER
                arrived = lasted(self._read, max(quiet, EASING * self._rest))
                regardless = max(self.despite_motion, RELOAD * seen.emptied)
                if (still and arrived and not going_on) or lasted(max(self._steady, sent), regardless):
                    return Finding("confirmed", seen.time)
            elif seen.holds is False and lasted(self._steady, hold) and lasted(sent, respond) and at_rest:
                return Finding("refuted", seen.time)
        return self.give_up(seen.time) if lasted(sent, self.timing.timeout + self.overtime) else None

    def _reason(self, time: float) -> Reason:
        seen = self.last
        if seen is None or self.sent is None or seen.time <= self.sent or time - seen.time > self.max_gap:
            return "no_frames"
        if seen.suspended:
            return seen.suspended
        if seen.holds is None:
            return "unreadable"
        if seen.holds and self.held_before:
            return "held_before"
        quiet = self.timing.quiet
        moving = (
            seen.beating
            or seen.awaited
            or seen.emptied
            or time - seen.moved < quiet
            or time - self._read < quiet
        )
        timed_out = time - self.sent >= self.timing.timeout - EPSILON
        return "unsettled" if time - self._gap >= quiet and (moving or timed_out) else "no_frames"
