"""The four signs that a run is busy and getting nowhere."""

from collections import deque
from typing import Any

from tercet.sensors.measure import Undefined

STILL_ACTIONS = 4  # in a row that were not confirmed and changed nothing on the screen
STALLED_ROUNDS = 5  # in a row in which the progress sensor reached nothing new
CYCLE_VISITS = 3  # to one state, with nothing confirmed in between
RATE_WINDOW, RATE_REFUTED = 10, 8  # verdicts, and how many of them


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


class Stall:
    """Watches a step's `progress` sensor. A number must pass its highest or lowest; a text must be new."""

    def __init__(self) -> None:
        self._seen: set[Any] = set()
        self._idle = 0
        self._since = 0.0  # when it last reached something new
        self.seconds: float | None = None  # that it may stand still for, in place of a count of rounds

    def reads(self, value: Any, now: float) -> str | None:
        if isinstance(value, Undefined):
            return None
        numeric = type(value) in (int, float) and self._seen
        advanced = not min(self._seen) <= value <= max(self._seen) if numeric else value not in self._seen
        self._seen = {min(value, *self._seen), max(value, *self._seen)} if numeric else self._seen | {value}
        self._idle = 0 if advanced else self._idle + 1
        self._since = now if advanced else self._since
        if self.seconds is not None:
            if advanced or now - self._since < self.seconds:
                return None
            self._since = now  # whoever goes on in spite of it has as long again
            return f"the progress sensor has reached nothing new for {self.seconds:g} s"
        return (
            f"the progress sensor has reached nothing new {self._idle} times"
            if self._idle >= STALLED_ROUNDS
            else None
        )
