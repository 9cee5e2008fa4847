"""When the last inputs were sent, which tells their effects from motion that goes on by itself."""

from collections import deque

from tercet.verification.regions import Region

LONG_AGO = -1e9  # seconds
AMBIENT_LEAD = 0.25  # seconds that a motion must predate the action; less is the pointer's approach
ANSWER = 0.3  # seconds after an input in which a change is taken for its effect
PLAYED_OUT = 1.0  # seconds after an input by which a slow answer, or its transition, is over


class InputLog:
    def __init__(self) -> None:
        self.spans: deque[tuple[float, float]] = deque(maxlen=16)  # when each began and ended

    @property
    def latest(self) -> float:
        """When the last input began."""
        return max(self.spans, default=(LONG_AGO,))[0]

    @property
    def ended(self) -> float:
        """When the last input ended, as far as is known."""
        return max((ended for _, ended in self.spans), default=LONG_AGO)

    def between(self, start: float, end: float) -> bool:
        return any(start < began <= end for began, _ in self.spans)

    def precede(self, time: float, within: float = ANSWER) -> bool:
        """Whether an input was under way at that time, or had ended at most `within` seconds before."""
        return any(began <= time <= ended + within for began, ended in self.spans)

    def explain(self, region: Region) -> bool:
        """Whether the region's whole motion so far may be the effect of one input."""
        return any(began <= region.onset and region.time <= ended + PLAYED_OUT for began, ended in self.spans)

    def answered_by(self, began: float) -> float:
        """Until when a change is the prompt answer to an action that `began` then."""
        return max(began, self.ended) + ANSWER
