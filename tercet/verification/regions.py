"""A motion region: a place on the screen that changes, with its onset, its period and its class."""

from dataclasses import dataclass, field
from enum import StrEnum

from tercet.core.geometry import Rect
from tercet.core.images import Image

STEP_SLACK = 8  # pixels between two steps of one bar or spinner: a bevel, or the gap between blocks


class Kind(StrEnum):
    CARET = "caret"  # a text cursor that blinks or fades
    CLOCK = "clock"  # digits that change once a second
    PULSE = "pulse"  # a small thing that keeps moving in its place, with rests
    GLOW = "glow"  # a pulse or a fade so gentle that it shows only now and then
    SPINNER = "spinner"  # a spinner, dots or a bar that move in steps or in rounds
    SPRITE = "sprite"  # a thing that goes from place to place
    MOVER = "mover"  # a rigid thing that has kept travelling by itself, such as a falling piece or a ball
    TIMER = "timer"  # a change that keeps a slow beat, such as a dashboard's refresh
    OTHER = "other"  # a single change, a transition or a film


@dataclass(slots=True, eq=False)
class Region:
    """One region as of one frame. The classifier fills it in, and nothing changes it afterwards."""

    time: float
    rect: Rect  # what changed in this frame
    onset: float  # when its motion began
    kind: Kind = Kind.OTHER
    period: float | None = None  # seconds after which its next change is due, if it repeats
    gap: float | None = None  # seconds since its last change, if this one continues it
    steps: int = 0  # frames in which it, or a small region beside it, has changed since the last input
    start: tuple[float, Rect] | None = None  # when and where it was a while ago, if it may be a mover
    faint: bool = False  # no pixel changed by as much as a person would see
    old: Image | None = field(default=None, repr=False)  # its pixels before, unless it is large
    new: Image | None = field(default=None, repr=False)  # and after

    @property
    def idle(self) -> bool:
        """Whether it is a caret or a clock, which says nothing about the program's work."""
        return self.kind in (Kind.CARET, Kind.CLOCK)


def follows(earlier: Rect, rect: Rect) -> bool:
    """Whether a patch begins where the earlier one ended, in one row, as the steps of a bar do."""
    level = abs(earlier.y - rect.y) <= 2 and abs(earlier.height - rect.height) <= 3
    return (
        level
        and abs(rect.x - earlier.right) <= STEP_SLACK
        and rect.x >= earlier.x + max(1, earlier.width - 2)
    )
