"""Faults in which another program's window gets in the way. Asking for the focus cures them."""

from collections.abc import Hashable
from dataclasses import replace

from tercet.core.geometry import IDENTITY, Point, Rect
from tercet.core.images import Image
from tercet.core.ports import Layout, Ports, Window
from tercet.worlds.canvas import Box, Text, paint_over
from tercet.worlds.faults.input import FaultWrapper
from tercet.worlds.faults.picture import Repainted
from tercet.worlds.faults.schedule import Trigger
from tercet.worlds.faults.wrapper import is_button

TITLE = "Messages"
EVERYWHERE = Rect(0, 0, 1 << 16, 1 << 16)


class StolenFocus(FaultWrapper):
    """Keys go to a window beside ours. A click on ours brings the focus back, as it does on a desktop."""

    def loses(self, name: str) -> bool:
        if not self._trigger.standing():
            return False
        if is_button(name):
            self._trigger.cure()
            return False
        return self._echo(name)

    def layout(self) -> Layout:
        return _with_title(super().layout()) if self._trigger.standing() else super().layout()

    def focused(self) -> Window | None:
        return Window(TITLE, ours=False) if self._trigger.standing() else super().focused()

    def focus(self) -> None:
        self._trigger.cure()
        super().focus()


class WindowOnTop(Repainted):
    """A window covers `rect`, by default the whole frame, and takes the clicks there but not the keys."""

    def __init__(self, inner: Ports, trigger: Trigger) -> None:
        super().__init__(inner, trigger)
        self._sent_to: Point | None = None

    def phase(self) -> Hashable:
        return self._trigger.standing() or None

    def repaint(self, true: Image) -> Image:
        if (area := self._area(true)) is None:
            return true
        bar = area._replace(height=min(28, area.height))
        shapes = [Box(area, 0x55606E), Box(area.grown(-1), 0xFBF7EC), Box(bar, 0x55606E)]
        picture = true.copy()
        picture[area.slices] = paint_over(true, [*shapes, Text(bar, TITLE, 0xFFFFFF, 15, 0.5)])[area.slices]
        return picture

    def move(self, x: int, y: int) -> None:
        self._sent_to = Point(x, y)
        super().move(x, y)

    def loses(self, name: str) -> bool:
        return is_button(name) and self._covers(self._sent_to) and self._echo(name)

    def scroll(self, right: int, down: int) -> None:
        if not self._covers(self._sent_to):
            super().scroll(right, down)

    def layout(self) -> Layout:
        layout = super().layout()
        if self._phase is None or (window := self._window()).rect is None:
            return layout
        return replace(_with_title(layout), above=(*layout.above, window))

    def under(self, x: int, y: int) -> Window | None:
        return self._window() if self._covers(Point(x, y)) else super().under(x, y)

    def focus(self) -> None:
        self._trigger.cure()
        super().focus()

    def _window(self) -> Window:
        return Window(TITLE, ours=False, rect=None if self._true is None else self._area(self._true))

    def _covers(self, place: Point | None) -> bool:
        if place is None or not self._trigger.standing():
            return False
        to_hands = IDENTITY if self._inner.windows is None else super().layout().to_hands
        return Rect(*self._trigger.fault.rect or EVERYWHERE).contains(to_hands.inverse().point(place))


def _with_title(layout: Layout) -> Layout:
    return layout if layout.titles is None else replace(layout, titles=(*layout.titles, TITLE))
