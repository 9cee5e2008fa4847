"""PyAutoGUI's hands, with Quartz events for what it gets wrong on a Mac: drags, double clicks and layouts."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import Quartz

from tercet.core.errors import PortError
from tercet.core.keys import Button, key_name
from tercet.desktop.autogui import PyAutoGUIHands
from tercet.desktop.guardian import UndoEntry

DOUBLE_CLICK = 0.5  # seconds; the system's default. Whoever posts a click must count it
CHARACTER_KEYS = range(51)  # the virtual key codes whose meaning depends on the layout

# Each button's number, and the word for it in the names of Quartz's events.
_BUTTONS = {
    "left": (0, "Left"),
    "right": (1, "Right"),
    "middle": (2, "Other"),
    "back": (3, "Other"),
    "forward": (4, "Other"),
}
_FLAGS = {"shift": "Shift", "ctrl": "Control", "alt": "Alternate", "altgr": "Alternate", "super": "Command"}


class MacHands(PyAutoGUIHands):
    _undoer = __name__

    def __init__(self, *, guardian: bool = True) -> None:
        super().__init__(guardian=guardian)
        self.sent: list[str] = []  # the names of presses, until they are echoed
        self._last_click: tuple[object, float, int] = (None, 0.0, 0)  # which and where, when, how many

    def move(self, x: int, y: int) -> None:
        _post(self._motion(x, y))

    def look(self, dx: int, dy: int) -> None:
        x, y = pointer()
        event = self._motion(x + dx, y + dy)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaX, dx)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaY, dy)
        _post(event)

    def type(self, character: str) -> None:
        if character in "\n\t":
            return super().type(key_name(character))
        for down in (True, False):
            _post(self._keystroke(0, down, character))
        return self.sent.append(key_name(character))

    def _send(self, entry: UndoEntry, down: bool) -> None:
        kind, name = entry
        if kind == "button":
            self._click(name, down)
        elif len(name) > 1:
            super()._send(entry, down)
        elif (code := _code_for(name)) is not None:
            _post(self._keystroke(code, down))
        else:
            _post(self._keystroke(0, down, name))
        if down:
            self.sent.append(f"mouse:{name}" if kind == "button" else name)

    def _motion(self, x: float, y: float) -> Any:
        for kind, name in self._undo_log.entries:
            if kind == "button":
                return _mouse_event(name, "Dragged", (x, y))
        return Quartz.CGEventCreateMouseEvent(None, Quartz.kCGEventMouseMoved, (x, y), 0)

    def _click(self, button: Button, down: bool) -> None:
        place, now = pointer(), time.monotonic()
        last, then, count = self._last_click
        if down:
            count = count + 1 if last == (button, place) and now - then < DOUBLE_CLICK else 1
            self._last_click = ((button, place), now, count)
        event = _mouse_event(button, "Down" if down else "Up", place)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, max(1, count))
        _post(event)

    def _keystroke(self, code: int, down: bool, text: str = "") -> Any:
        event = Quartz.CGEventCreateKeyboardEvent(None, code, down)
        held = {_FLAGS.get(name.removesuffix("_right")) for _, name in self._undo_log.entries}
        Quartz.CGEventSetFlags(
            event, sum(getattr(Quartz, f"kCGEventFlagMask{flag}") for flag in held if flag)
        )
        if text:
            Quartz.CGEventKeyboardSetUnicodeString(event, len(text.encode("utf-16-le")) // 2, text)
        return event


def pointer() -> tuple[float, float]:
    place = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
    return place.x, place.y


def _code_for(character: str) -> int | None:
    """PyAutoGUI assumes a US layout, on which a French Mac's "select all" is "quit"."""
    source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)  # with no modifier down
    for code in CHARACTER_KEYS:
        event = Quartz.CGEventCreateKeyboardEvent(source, code, True)
        if Quartz.CGEventKeyboardGetUnicodeString(event, 4, None, None)[1] == character:
            return code
    return None


def _mouse_event(button: str, verb: str, place: tuple[float, float]) -> Any:
    number, word = _BUTTONS[button]
    return Quartz.CGEventCreateMouseEvent(None, getattr(Quartz, f"kCGEvent{word}Mouse{verb}"), place, number)


def _post(event: Any) -> None:
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)


class Undoer(MacHands):
    """The guardian's hands."""

    def __init__(self) -> None:
        super().__init__(guardian=False)

    def undo(self, entries: Sequence[UndoEntry]) -> None:
        for entry in entries:
            with suppress(PortError):  # the others must still be released
                self._let_go(entry)

    def connected(self) -> bool:
        return True
