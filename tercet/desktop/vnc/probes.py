"""Measures the round trip. RFB has no ping, so a probe asks for one pixel of the screen's top row again.

A server answers in order. So the answer to a probe shows that it has taken all earlier input, and that all
earlier drawing has arrived. Each probe under way asks for another pixel, by which its answer is known.
"""

import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from tercet.core.geometry import Rect

TILE = 64  # pixels between probes; servers round a request up to their own tiles, of 16 to 64 pixels
SAMPLES = 20  # round trips that are remembered: the last two seconds'


@dataclass(slots=True)
class _Probe:
    x: int
    sent: float
    covered: bool = False  # by a large rectangle, which may have been on its way already


class Probes:
    def __init__(self, round_trip: float) -> None:
        """`round_trip` is a first estimate, from the handshake."""
        self.answered = float("-inf")  # when the newest probe that has been answered was sent
        self._pending: list[_Probe] = []
        self._samples = deque([round_trip], maxlen=SAMPLES)
        self._count = 0

    @property
    def round_trip(self) -> float:
        return statistics.median(self._samples)

    def waited(self, now: float) -> float:
        """Seconds since the oldest probe that lacks an answer was sent."""
        return now - next((probe.sent for probe in self._pending if not probe.covered), now)

    def send(self, now: float, width: int) -> int | None:
        """The column to ask for, or None if every one is under way."""
        x = self._count * TILE % (-(-width // TILE) * TILE)
        if any(probe.x == x and not probe.covered for probe in self._pending):
            return None
        self._count += 1
        self._pending = [*(probe for probe in self._pending if probe.x != x), _Probe(x, now)]
        return x

    def note_update(self, now: float, rects: Sequence[Rect]) -> None:
        top = [rect for rect in rects if rect.y == 0]
        for probe in list(self._pending):
            over = [rect for rect in top if rect.x <= probe.x < rect.right]
            probe.covered |= bool(over)
            if any(max(rect.width, rect.height) <= TILE for rect in over):
                self._samples.append(now - probe.sent)
            elif not probe.covered or now - probe.sent < self.round_trip:
                continue
            self.answered = probe.sent
        self._pending = [probe for probe in self._pending if probe.sent > self.answered]

    def forget(self) -> None:
        """After a resize, their pixels may be gone."""
        self._pending.clear()
