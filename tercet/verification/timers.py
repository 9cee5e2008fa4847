"""Finds the places that change on a slow beat: a dashboard's refresh, a carousel, a clock."""

from collections import deque
from dataclasses import dataclass

from tercet.core.geometry import Rect

PERIODS = (0.8, 12.0)  # seconds; anything quicker is one burst, and anything slower is forgotten
SLACK = 0.1  # seconds by which a beat may seem off, since a fade shows only after a few frames
PROMPT = 0.5  # seconds within which an answer comes, and by which its delay varies
REACH = 16  # pixels by which one burst may miss the place of the last


@dataclass(slots=True)
class Burst:
    """Changes in one place that follow each other closely."""

    time: float
    place: Rect
    lag: float  # seconds since the last input
    home: Rect | None = None  # if it came on a beat: where the two bursts before it were
    period: float | None = None  # of that beat, unless an input has restarted the timer


class Timers:
    def __init__(self) -> None:
        self.bursts: deque[Burst] = deque(maxlen=96)

    def note_input(self, began: float, ended: float) -> None:
        """An input is known in full only when it has ended. What changed meanwhile came with it."""
        for burst in self.bursts:
            if burst.time >= began:
                burst.lag = min(burst.lag, max(0.0, burst.time - ended))

    def add(self, time: float, rect: Rect, rested: float, last_input: float, pace: float) -> Burst | None:
        """Notes a change. Returns its burst if the change came on a beat and in the usual place.

        `rested` is when the place last stood still. Motion that has had no rest since is no beat.
        """
        around = rect.grown(REACH)
        near = [burst for burst in self.bursts if burst.place.overlap(around)]
        if near and time - near[-1].time < PERIODS[0]:
            burst = near[-1]
            burst.place = burst.place.union(rect)
        else:
            burst = Burst(time, rect, time - last_input)
            _find_beat(burst, near, rested, max(SLACK, pace))
            self.bursts.append(burst)
        return burst if burst.home is not None and burst.home.grown(REACH).encloses(rect) else None


def _find_beat(burst: Burst, near: list[Burst], rested: float, slack: float) -> None:
    # An input may restart a timer, so that its next beat is late.
    if near and burst.lag > PROMPT and burst.time - near[-1].time <= PERIODS[1]:
        burst.home = near[-1].home
    for last in near:
        period = burst.time - last.time
        first = next((each for each in near if abs(last.time - each.time - period) <= slack), None)
        if first is None or period > PERIODS[1] or last.time >= rested:
            continue
        lags = sorted((first.lag, last.lag, burst.lag))
        # What began after the last input may be its work, and so may what always comes as long after one.
        free = first.time < burst.time - burst.lag and lags[1] > PROMPT and lags[2] - lags[0] > PROMPT
        if free or lags[0] > PERIODS[1] or last.home is not None:
            burst.home, burst.period = first.place.union(last.place), period
