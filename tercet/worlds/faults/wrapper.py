"""The wrapper that changes nothing, which each fault at the ports overrides in one or two places."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, cast

from tercet.core.geometry import Point
from tercet.core.images import Image
from tercet.core.keys import MODIFIERS, Button, key_name
from tercet.core.ports import Hands, Layout, Ports, Unchanged, Window, Windows

Picture = Image | Literal[Unchanged.UNCHANGED] | None
Send = Callable[[bool], None]  # sends the down (True) or the up of one key or button
_MISSING = object()


class Wrapper:
    """A Screen, Hands and Windows in one, since a fault must tell the same story on all three.

    Buttons, keys and characters all pass through `press`, under the name that `Windows.presses` gives them.
    """

    def __init__(self, inner: Ports) -> None:
        self._inner = inner
        # `ports` offers only the ports that `inner` has, so a missing one is never called.
        self._hands = cast(Hands, inner.hands)
        self._windows = cast(Windows, inner.windows)
        # An inner wrapper is all three ports. Asking it three times would triple the cost with each fault.
        self._distinct = list(
            {id(port): port for port in (inner.screen, inner.hands, inner.windows)}.values()
        )

    def ports(self) -> Ports:
        inner = self._inner
        hands = None if inner.hands is None else self
        return replace(inner, screen=self, hands=hands, windows=None if inner.windows is None else self)

    def __getattr__(self, name: str) -> Any:
        """The optional attributes, which exist here exactly when they do on the inner ports."""
        if not name.startswith("_"):
            for port in self._distinct:
                if (value := getattr(port, name, _MISSING)) is not _MISSING:
                    return value
        raise AttributeError(name)

    def press(self, name: str, down: bool, send: Send) -> None:
        send(down)

    def grab(self) -> Picture:
        return self._inner.screen.grab()

    def move(self, x: int, y: int) -> None:
        self._hands.move(x, y)

    def look(self, dx: int, dy: int) -> None:
        self._hands.look(dx, dy)

    def button(self, button: Button, down: bool) -> None:
        self.press(f"mouse:{button}", down, partial(self._hands.button, button))

    def scroll(self, right: int, down: int) -> None:
        self._hands.scroll(right, down)

    def key(self, key: str, down: bool) -> None:
        self.press(key, down, partial(self._hands.key, key))

    def type(self, character: str) -> None:
        for down in (True, False):
            self.press(key_name(character), down, lambda now: self._hands.type(character) if now else None)

    def layout(self) -> Layout:
        return self._windows.layout()

    def select(self, name: str | None) -> bool:
        return self._windows.select(name)

    def focused(self) -> Window | None:
        return self._windows.focused()

    def under(self, x: int, y: int) -> Window | None:
        return self._windows.under(x, y)

    def pointer(self) -> Point | None:
        return self._windows.pointer()

    def grabbed(self) -> bool:
        return self._windows.grabbed()

    def presses(self) -> Sequence[str] | None:
        return self._windows.presses()

    def focus(self) -> None:
        self._windows.focus()

    def ping(self) -> None:
        self._windows.ping()

    def answered(self) -> bool | None:
        return self._windows.answered()


def is_button(name: str) -> bool:
    return name.startswith("mouse:")


def is_input(name: str) -> bool:
    return name not in MODIFIERS
