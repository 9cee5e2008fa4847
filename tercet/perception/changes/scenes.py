"""What the comparison is given."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tercet.core.geometry import Point, Rect
from tercet.core.ports import Layout
from tercet.perception.elements import Elements


class Scene(NamedTuple):
    """One frame. It has no elements if there was no picture."""

    elements: Elements | None
    layout: Layout


@dataclass(frozen=True, slots=True)
class Difference:
    """Where the two pictures differ, outside all that moves by itself."""

    drawn: tuple[Rect, ...]  # something else is drawn there
    tinted: tuple[Rect, ...] = ()  # the same in other colours, or a caret: hover, or a change of state
    pointers: tuple[Point, ...] = ()  # where the pointer has rested
    prompt: tuple[Rect, ...] = ()  # what changed right after the input
    scrolling: bool = False  # the input was a turn of the wheel or a key that pages
    hovering: bool = False  # the input only moved the pointer

    def is_drawn(self, rect: Rect) -> bool:
        return touches(rect, self.drawn)

    def is_touched(self, rect: Rect) -> bool:
        return touches(rect, self.drawn) or touches(rect, self.tinted)

    def is_pressed(self, rect: Rect) -> bool:
        return not self.hovering and any(map(rect.contains, self.pointers[-1:]))

    def is_hovered(self, rect: Rect) -> bool:
        return any(map(rect.contains, self.pointers))


def touches(rect: Rect, others: Iterable[Rect]) -> bool:
    return any(map(rect.overlap, others))
