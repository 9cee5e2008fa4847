"""Tercet's own presses, and the keys that can serve as a panic key.

Those are polled, since hearing every key would need a third permission.
"""

import math
import time
from collections.abc import Sequence

import Quartz

from tercet.desktop.macos.keys import CODES, CONTROL

WATCHED = ("escape", "pause", *(f"f{number}" for number in range(1, 13)))
KEYBOARD = Quartz.kCGEventSourceStateHIDSystemState
LAG = 0.25  # seconds for which a key that Tercet has released may still show as down


class Echo:
    def __init__(self) -> None:
        self._sent: list[str] = []
        self._ours: dict[int, float] = {}  # by key code, until when it may be down because of Tercet
        self._down: set[str] = set()

    def press(self, name: str) -> None:
        self._sent.append(name)
        if name in CODES:
            self._ours[CODES[name]] = math.inf

    def release(self, name: str) -> None:
        if name in CODES:
            self._ours[CODES[name]] = time.monotonic() + LAG

    def presses(self) -> Sequence[str]:
        now = time.monotonic()
        down = {name for name in WATCHED if _is_down(CODES[name]) and self._ours.get(CODES[name], 0) < now}
        # A MacBook has no Pause key. Escape alone is too common, and Fn cannot be polled reliably.
        if "escape" in down and Quartz.CGEventSourceFlagsState(KEYBOARD) & CONTROL:
            down.add("pause")
        presses, self._sent, self._down = [*self._sent, *sorted(down - self._down)], [], down
        return presses


def _is_down(code: int) -> bool:
    return bool(Quartz.CGEventSourceKeyState(KEYBOARD, code))
