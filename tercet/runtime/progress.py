"""The four signs that a run is busy and getting nowhere."""

import hashlib
from collections import deque
from dataclasses import dataclass
from typing import Any

import cv2

from tercet.core.images import Image
from tercet.sensors.measure import Undefined

STILL_ACTIONS = 4  # in a row that were not confirmed and changed nothing on the screen
STALLED_ROUNDS = 5  # in a row in which the progress sensor reached nothing new
CYCLE_VISITS = 3  # to one state, with nothing confirmed in between
RATE_WINDOW, RATE_REFUTED = 10, 8  # verdicts, and how many of them


def fingerprint(image: Image) -> str:
    """The same for two pictures that look alike from afar."""
    thumbnail = cv2.resize(image[::4, ::4], (32, 24), interpolation=cv2.INTER_AREA)[..., :3] // 16
    return hashlib.sha256(thumbnail.tobytes()).hexdigest()


class ProgressMonitor:
    """Watches the attempts of one run."""

    def __init__(self) -> None:
        self._still = 0
        self._states: deque[str] = deque(maxlen=8 * CYCLE_VISITS)
        self._refuted: deque[bool] = deque(maxlen=RATE_WINDOW)

    def confirmed(self) -> None:
        self._still = 0
        self._states.clear()
        self._refuted.append(False)

    def refuted(self, state: str, reacted: bool) -> str | None:
        """Takes the state that a delivered, refuted action left, and returns any sign in words."""
        moved = bool(self._states) and self._states[-1] != state
        self._still = 0 if reacted or moved else self._still + 1
        self._refuted.append(True)
        if moved or not self._states:
            self._states.append(state)
        if self._still >= STILL_ACTIONS:
            return f"the screen stayed still through {self._still} actions"
        if self._states.count(state) >= CYCLE_VISITS:
            return f"the screen has come back to the same state {CYCLE_VISITS} times"
        if sum(self._refuted) >= RATE_REFUTED:
            return f"{sum(self._refuted)} of the last {len(self._refuted)} actions were refuted"
        return None


@dataclass(slots=True)
class Stall:
    """Watches a step's `progress` sensor. A number must pass its highest or lowest; a text must be new."""

    seen: tuple[Any, ...] = ()  # the lowest and the highest number, or each other value
    idle: int = 0  # readings in a row that were nothing new
    since: float = 0.0  # when it last reached something new
    seconds: float | None = None  # that it may stand still for, in place of a count of rounds

    def reads(self, value: Any, now: float) -> str | None:
        if isinstance(value, Undefined):
            return None
        numeric = type(value) in (int, float) and self.seen
        advanced = not min(self.seen) <= value <= max(self.seen) if numeric else value not in self.seen
        if advanced:
            self.seen = (min(value, *self.seen), max(value, *self.seen)) if numeric else (*self.seen, value)
        self.idle = 0 if advanced else self.idle + 1
        self.since = now if advanced else self.since
        if self.seconds is not None:
            if advanced or now - self.since < self.seconds:
                return None
            self.since = now  # whoever goes on in spite of it has as long again
            return f"the progress sensor has reached nothing new for {self.seconds:g} s"
        return (
            f"the progress sensor has reached nothing new {self.idle} times"
            if self.idle >= STALLED_ROUNDS
            else None
        )
