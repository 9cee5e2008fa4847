"""Tells the runtime's own input from a person's: the echo of a press, the panic key, a hand on the mouse."""

import math

from tercet.core.geometry import Point
from tercet.core.guards import Guards
from tercet.core.ports import Windows

POINTER_SLACK = 3  # pixels that rounding between display scales can move the pointer
HAND = 12  # pixels that a person's hand moves the mouse, and a bump of the desk does not
WARP_SLACK = 2  # pixels from the frame's centre, where a game puts the pointer back


class InputMonitor:
    def __init__(self, windows: Windows | None) -> None:
        self.alarm: str | None = None
        self._windows = windows
        self._echo: bool | None = None
        self._own: str | None = None
        self._pointer: Point | None = None
        self._looking = False

    def we_press(self, name: str) -> None:
        self._own = name

    def we_moved(self, *, relative: bool) -> None:
        self._pointer = self._windows.pointer() if self._windows else None
        self._looking = relative

    def listen(self, guards: Guards) -> None:
        presses = self._windows.presses() if self._windows else None
        if presses is not None:
            self._echo = bool(self._echo or presses)
            if guards.panic_key in presses and guards.panic_key != self._own:
                self.alarm = f"the panic key, {guards.panic_key}, was pressed"
            self._own = None if presses else self._own

    def take_echo(self) -> bool | None:
        """Whether anything has been pressed since the last call; None if nobody can tell."""
        echo, self._echo = self._echo, None
        return echo

    def watch_pointer(self, ours: bool, centre: Point | None) -> None:
        """`ours` says that nobody else has any business moving the pointer now."""
        if self._windows is None or not ours:
            self._pointer = None
            return
        pointer = self._windows.pointer()
        if self._pointer and pointer:
            if math.dist(self._pointer, pointer) <= HAND:
                return
            recentred = centre is not None and math.dist(centre, pointer) <= WARP_SLACK
            if not recentred and not (self._looking and self._windows.grabbed()):
                self.alarm = "someone moved the mouse"
        self._pointer = pointer
