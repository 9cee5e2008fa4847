"""Input by Quartz events, and the undoing of it."""

import time
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import Any

import AppKit
import objc
import Quartz

from tercet.core.errors import PortError
from tercet.core.keys import Button, key_name
from tercet.desktop.guardian import UndoEntry
from tercet.desktop.macos.echo import Echo
from tercet.desktop.macos.keys import (
    CODES,
    COMMAND,
    CONTROL,
    FN,
    MEDIA,
    MODIFIER_FLAGS,
    NUMPAD,
    OPTION,
    Key,
    KeyboardLayout,
)
from tercet.desktop.undo_log import UndoLog

DOUBLE_CLICK = 0.5  # seconds; the system's default. Whoever posts a click must count it
# Seconds for which the pointer is taken to be where it was sent. Events are posted to a queue, so the system
# still reports the old place for a moment.
ARRIVAL = 0.05
MEDIA_KEY_EVENT, MEDIA_DOWN, MEDIA_UP = 8, 0xA00, 0xB00  # NX_SUBTYPE_AUX_CONTROL_BUTTONS, and its states

# Each button's number, and the word for it in the names of Quartz's events.
_BUTTONS = {
    "left": (0, "Left"),
    "right": (1, "Right"),
    "middle": (2, "Other"),
    "back": (3, "Other"),
    "forward": (4, "Other"),
}


class QuartzHands:
    """Its entries in the undo log are ("key", code, flags), ("media", number) and ("button", name)."""

    def __init__(self, undo_log: UndoLog, echo: Echo, layout: Callable[[], KeyboardLayout]) -> None:
        self._undo_log, self._echo, self._layout = undo_log, echo, layout
        self._held: dict[str, UndoEntry] = {}
        self._moved: tuple[float, tuple[float, float]] | None = None  # when, and where to
        self._last_click: tuple[object, float, int] = (None, 0.0, 0)  # which and where, when, how many

    def pointer(self) -> tuple[float, float]:
        if self._moved and time.monotonic() - self._moved[0] < ARRIVAL:
            return self._moved[1]
        return _pointer()

    def move(self, x: int, y: int) -> None:
        left, top = self.pointer()
        self._move((x, y), round(x - left), round(y - top))

    def look(self, dx: int, dy: int) -> None:
        x, y = self.pointer()
        self._move((x + dx, y + dy), dx, dy)

    def button(self, button: Button, down: bool) -> None:
        name, place, now = f"mouse:{button}", self.pointer(), time.monotonic()
        last, then, count = self._last_click
        if down:
            count = count + 1 if last == (button, place) and now - then < DOUBLE_CLICK else 1
            self._last_click = ((button, place), now, count)
            self._note(name, ("button", button))
        elif name not in self._held:
            return
        with objc.autorelease_pool():
            event = _mouse_event(button, "Down" if down else "Up", place)
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, count)
            _post(event, self._flags())
        if not down:
            self._undo_log.remove([self._held.pop(name)])

    def scroll(self, right: int, down: int) -> None:
        with objc.autorelease_pool():
            # One notch an event, as from a wheel. Quartz counts upward and leftward.
            for notches, axis in ((-down, (1, 0)), (-right, (0, 1))):
                steps = [each if notches > 0 else -each for each in axis]
                for _ in range(abs(notches)):
                    line = Quartz.kCGScrollEventUnitLine
                    _post(Quartz.CGEventCreateScrollWheelEvent2(None, line, 2, *steps, 0), self._flags())

    def key(self, key: str, down: bool) -> None:
        if not down:
            if entry := self._held.pop(key, None):
                _send_key(entry, down=False, flags=self._flags())
                self._undo_log.remove([entry])
                self._echo.release(key)
        elif entry := self._held.get(key) or self._entry_for(key):
            self._note(key, entry)
            _send_key(entry, down=True, flags=self._flags())
        else:
            self._type_text(key, None)  # the layout has no key to hold

    def type(self, character: str) -> None:
        if character in "\n\t" or self._flags() & (COMMAND | CONTROL):  # then it is a shortcut, not text
            self.key(key_name(character), True)
            self.key(key_name(character), False)
        else:
            self._type_text(character, self._layout().typing_key(character))

    def pulse(self) -> bool:
        """Tells the guardian that the runtime is alive. True if it had given up and let go of something."""
        return self._undo_log.pulse()

    def close(self) -> None:
        for name, entry in reversed(list(self._held.items())):
            if entry[0] == "button":
                self.button(entry[1], False)
            else:
                self.key(name, False)

    def _entry_for(self, name: str) -> UndoEntry | None:
        if name in MEDIA:
            return "media", MEDIA[name]
        if name in CODES:
            return "key", CODES[name], 0
        if len(name) > 1:
            raise PortError(f"a Mac has no key {name!r}")
        held = self._flags()
        key = self._layout().key_for(name, held)
        if key is None and held & (COMMAND | CONTROL | OPTION):
            raise PortError(
                f"the keyboard layout has no key for {name!r}, so it cannot be part of a shortcut; "
                "choose the command from its menu"
            )
        return key and ("key", *key)

    def _type_text(self, character: str, key: Key | None) -> None:
        """Where the layout has a key for it, the event names that key too, for programs that read no text."""
        code, flags = key or Key(0)
        with objc.autorelease_pool():
            for down in (True, False):
                event = Quartz.CGEventCreateKeyboardEvent(None, code, down)
                units = len(character.encode("utf-16-le")) // 2
                Quartz.CGEventKeyboardSetUnicodeString(event, units, character)
                _post(event, flags)
        self._echo.press(key_name(character))

    def _move(self, place: tuple[float, float], dx: int, dy: int) -> None:
        dragged = next((entry[1] for entry in self._held.values() if entry[0] == "button"), None)
        with objc.autorelease_pool():
            if dragged:
                event = _mouse_event(dragged, "Dragged", place)
            else:
                event = Quartz.CGEventCreateMouseEvent(None, Quartz.kCGEventMouseMoved, place, 0)
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaX, dx)
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaY, dy)
            _post(event, self._flags())
        self._moved = time.monotonic(), place

    def _note(self, name: str, entry: UndoEntry) -> None:
        self._undo_log.add(entry)
        self._held[name] = entry
        self._echo.press(name)

    def _flags(self) -> int:
        return reduce(or_, (MODIFIER_FLAGS.get(name, 0) for name in self._held), 0)


def _pointer() -> tuple[float, float]:
    with objc.autorelease_pool():
        place = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return float(place.x), float(place.y)


def _send_key(entry: UndoEntry, down: bool, flags: int) -> None:
    with objc.autorelease_pool():
        if entry[0] == "media":
            state = MEDIA_DOWN if down else MEDIA_UP
            make = getattr(  # noqa: B009, since the name is longer than a line
                AppKit.NSEvent,
                "otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_",
            )
            kind, data = AppKit.NSEventTypeSystemDefined, entry[1] << 16 | state
            _post(make(kind, (0, 0), state, 0, 0, None, MEDIA_KEY_EVENT, data, -1).CGEvent(), flags)
        else:
            _, code, needed = entry
            event = Quartz.CGEventCreateKeyboardEvent(None, code, down)
            # Arrows and function keys come with these two set, and the system's shortcuts look for them.
            _post(event, flags | needed | Quartz.CGEventGetFlags(event) & (FN | NUMPAD))


def _mouse_event(button: str, verb: str, place: tuple[float, float]) -> Any:
    number, word = _BUTTONS[button]
    return Quartz.CGEventCreateMouseEvent(None, getattr(Quartz, f"kCGEvent{word}Mouse{verb}"), place, number)


def _post(event: Any, flags: int) -> None:
    """The flags are always set. A new event has the system's, which lag behind and include Caps Lock."""
    Quartz.CGEventSetFlags(event, flags)
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)


class Undoer:
    """The guardian's hands."""

    def undo(self, entries: Sequence[UndoEntry]) -> None:
        for entry in entries:
            if entry[0] == "button":
                with objc.autorelease_pool():
                    _post(_mouse_event(entry[1], "Up", _pointer()), 0)
            else:
                _send_key((*entry[:2], 0), down=False, flags=0)

    def connected(self) -> bool:
        return True
