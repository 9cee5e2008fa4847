"""Input through a remote desktop session. Keys go as keysyms, which the compositor finds in its layout."""

import mmap
import os
import time

from jeepney import MessageFlag
from pywayland.protocol.wayland import WlSeat

from tercet.core.errors import PortError
from tercet.core.geometry import Point
from tercet.core.keys import Button, key_name
from tercet.desktop.wayland import evdev
from tercet.desktop.wayland.bus import Bus
from tercet.desktop.wayland.connection import Connection
from tercet.desktop.wayland.held import Held
from tercet.desktop.wayland.keymap import Keymap
from tercet.desktop.wayland.linux import PATIENCE
from tercet.desktop.wayland.remote import Session
from tercet.desktop.wayland.streams import Streams
from tercet.desktop.wayland.virtual_input import PLUG_IN

LEVELS = 3  # Mutter presses Shift or AltGr for a keysym, but not both
KEYBOARD_AND_POINTER = 0b11  # among a seat's capabilities
NO_SYMBOL = 0xFF_FFFF  # VoidSymbol, which types nothing
SERIAL = 0xFFFF_FFFF  # of the guardian's calls; it is never that of one whose reply is awaited


class RemoteHands:
    """Its coordinates are the pixels of the `Streams`' frame."""

    def __init__(
        self, connection: Connection, bus: Bus, session: Session, screen: Streams, held: Held
    ) -> None:
        self._connection, self._bus, self._session, self._screen = connection, bus, session, screen
        self._held, self.pulse, self.space = held, held.pulse, screen.rect
        self._events: dict[str, tuple[str, int]] = {}  # of what is down
        self.gnome = bool(connection.offers("gtk_shell1"))  # no other compositor has it
        self._place: tuple[int | str, float, float] | None = None  # of the last move, on its stream
        self._keymap: Keymap | None = None
        self._layout = b""
        self._seat, devices = connection.bind(WlSeat), [0]
        self._seat.dispatcher["capabilities"] = lambda _, mask: devices.append(mask)
        connection.sync()
        bare = ~devices[-1] & KEYBOARD_AND_POINTER  # as a headless seat is
        # Mutter adds each device with its first event, which programs miss if the seat had no such device.
        self.look(0, 0)
        for down in (True, False):
            self._notify("KeyboardKeysym", NO_SYMBOL, down)
        if bare:
            if not connection.wait(lambda: not ~devices[-1] & KEYBOARD_AND_POINTER, PATIENCE):
                raise PortError("the compositor did not add a keyboard and a pointer for the shared screen")
            time.sleep(PLUG_IN)
        self._keyboard = self._seat.get_keyboard()
        self._keyboard.dispatcher["keymap"] = self._note_keymap
        connection.sync()

    def keymap(self) -> Keymap:
        self._connection.poll()
        self._keymap = self._keymap or Keymap(self._layout, LEVELS)
        return self._keymap

    def move(self, x: int, y: int) -> None:
        stream, monitor, across, down = self._screen.locate(Point(x, y))
        logical = monitor.rect
        to_x, to_y = across * logical.width, down * logical.height
        # The portal takes logical units, and refuses more than the monitor has. Mutter reads them as
        # pixels, so the far part of a scaled monitor can be reached only by a relative motion.
        scale = monitor.to_pixels.scale_x if self.gnome else 1.0
        if to_x * scale < logical.width and to_y * scale < logical.height:
            self._notify("PointerMotionAbsolute", stream.name, to_x * scale, to_y * scale)
        else:
            dragging = any(event == "PointerButton" for event, _ in self._events.values())
            name, at_x, at_y = self._place or (None, 0.0, 0.0)
            if not dragging or name != stream.name:  # a drag must make no detour
                near = min(to_x * scale, logical.width - 1.0), min(to_y * scale, logical.height - 1.0)
                self._notify("PointerMotionAbsolute", stream.name, *near)
                at_x, at_y = near[0] / scale, near[1] / scale
            self._notify("PointerMotion", to_x - at_x, to_y - at_y)
        self._place = stream.name, to_x, to_y

    def look(self, dx: int, dy: int) -> None:
        self._place = None
        self._notify("PointerMotion", float(dx), float(dy))

    def button(self, button: Button, down: bool) -> None:
        self._send(f"mouse:{button}", ("PointerButton", evdev.BUTTONS[button]) if down else None)

    def scroll(self, right: int, down: int) -> None:
        for axis, notches in ((evdev.VERTICAL, down), (evdev.HORIZONTAL, right)):
            if notches:
                self._notify("PointerAxisDiscrete", axis, notches)

    def key(self, key: str, down: bool) -> None:
        if not down:
            self._send(key, None)
        elif key in evdev.KEYS:
            self._send(key, ("KeyboardKeycode", evdev.KEYS[key]))
        elif found := self.keymap().find(key):
            self._send(key, ("KeyboardKeysym", found.symbol))
        else:  # the compositor would drop it without a word
            raise PortError(f"the keyboard's layout, {self.keymap().layouts[0]}, has no key for this")

    def type(self, character: str) -> None:
        key = key_name(character) if character in "\n\t " else character
        if self.gnome and not self.keymap().find(key):  # GNOME's own way to enter a character by its number
            for chord in (("ctrl", "shift", "u"), *f"{ord(key):x}", ("space",)):
                self._tap(*chord)
        else:
            self._tap(key)

    def _tap(self, *keys: str) -> None:
        self.key(keys[-1], False)
        pressed = [key for key in keys if key not in self._events]
        try:
            for key in pressed:
                self.key(key, True)
        finally:
            for key in reversed(pressed):
                self.key(key, False)

    def _send(self, name: str, event: tuple[str, int] | None) -> None:
        """Presses what the event names, or with None releases what was pressed under this name."""
        if event is None and name in self._events:
            self._notify(*self._events.pop(name), False)
            self._held.remove(name)
        elif event is not None and name not in self._events:
            release = self._session.notify(*event, False)
            release.header.flags |= MessageFlag.no_reply_expected
            self._held.add(name, release.serialise(SERIAL))
            self._events[name] = event
            self._notify(*event, True)

    def _notify(self, event: str, *arguments: object) -> None:
        # It waits for the reply, since the portal handles calls on several threads and could reorder them.
        self._bus.send(self._session.notify(event, *arguments))
        self._screen.expect_change()

    def _note_keymap(self, _: object, form: int, fd: int, size: int) -> None:
        try:
            with mmap.mmap(fd, size, access=mmap.ACCESS_COPY) as text:
                self._layout, self._keymap = text[:], None
        finally:
            os.close(fd)
