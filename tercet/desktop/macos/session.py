"""The active program, the window under a point and the keyboard layout, asked of `application`."""

from collections.abc import Sequence

import objc
import Quartz

from tercet.core.geometry import Point
from tercet.desktop.child_process import START_LIMIT, ChildProcess
from tercet.desktop.macos.keys import CHARACTER_CODES, KeyboardLayout

PATIENCE = 0.1  # seconds for an answer; the guardian takes a tick of twice that for a hang


class Session:
    """Where the process does not answer, or cannot start, as in a frozen program, nothing is known."""

    def __init__(self) -> None:
        self._child = ChildProcess("tercet.desktop.macos.application")
        self._layout: KeyboardLayout | None = None

    def wait(self) -> str:
        """Waits for it to start. Gives the reason if it does not."""
        if not self._child.ready(START_LIMIT):
            return self._child.failure or "it did not start in time"
        self.layout(START_LIMIT)
        return self._child.failure

    def front(self) -> int:
        """The process id of the active program; 0 if it is not known."""
        return int(self._child.ask(PATIENCE, "front") or 0)

    def hits(self, points: Sequence[Point]) -> list[int]:
        """The number of the window that a click at each point would reach; 0 where it is not known."""
        return list((points and self._child.ask(PATIENCE, "hits", *points)) or [0] * len(points))

    def layout(self, patience: float = PATIENCE) -> KeyboardLayout:
        name, *tables = self._child.ask(patience, "layout", self._layout and self._layout.name) or [""]
        if tables:
            own, latin = ({int(flags): codes for flags, codes in table.items()} for table in tables)
            self._layout = KeyboardLayout(name, own, latin)
        return self._layout if self._layout and not self._child.failure else _unshifted_layout()

    def close(self) -> None:
        self._child.close()


def _unshifted_layout() -> KeyboardLayout:
    """A new event carries what its key gives with no modifier down. Any thread may ask for that."""
    codes = {}
    with objc.autorelease_pool():
        source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
        for code in reversed(CHARACTER_CODES):
            event = Quartz.CGEventCreateKeyboardEvent(source, code, True)
            codes[str(Quartz.CGEventKeyboardGetUnicodeString(event, 4, None, None)[1])] = code
    return KeyboardLayout("", {0: codes})
