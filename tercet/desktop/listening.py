"""What a person does with the keyboard and the mouse, as the back ends that have a `listener` hear it."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from tercet.core.geometry import Point

NO_POINT = Point(0, 0)


@dataclass(frozen=True, slots=True)
class Input:
    """A key that went down or repeated, half a click, or a notch of the wheel. Modifiers alone are none."""

    kind: Literal["key", "down", "up", "wheel"]
    name: str = field(repr=False)  # of the key or the button; for the wheel "up", "down", "left" or "right"
    stamp: float  # when it happened, by `time.monotonic`; it may be heard much later
    point: Point = NO_POINT  # of the pointer, on the screen
    holding: tuple[str, ...] = ()  # of "ctrl", "alt", "super" and "shift", in that order
    text: str = field(default="", repr=False)  # what the key typed, by the layout and after dead keys


class Listener(Protocol):
    def heard(self) -> list[Input]:
        """All that has come since the last call, in any window."""
