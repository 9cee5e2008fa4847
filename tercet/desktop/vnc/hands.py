"""Input as RFB events, and the undoing of it. No event is kept to be sent later, but for releases."""

import string
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from tercet.core.errors import PortError
from tercet.core.geometry import Point
from tercet.core.keys import Button, key_name
from tercet.desktop.guardian import HANG, UndoEntry
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.vnc.address import parse
from tercet.desktop.x11.keysyms import KEYSYMS, keysym

if TYPE_CHECKING:  # the guardian imports this module, and must start quickly
    from tercet.desktop.vnc.connection import Connection
    from tercet.desktop.vnc.screen import VncScreen

BUTTONS = {"left": 1, "middle": 2, "right": 4, "back": 128}  # bits of the pointer event's mask
WHEEL_UP, WHEEL_DOWN, WHEEL_LEFT, WHEEL_RIGHT = 8, 16, 32, 64
NO_MOTION = Point(0x7FFF, 0x7FFF)  # QEMU takes a relative mouse's coordinates as distances from here
SHIFT = KEYSYMS["shift"]
# Events are those of a US keyboard. QEMU needs the Shift, and other servers need the shifted keysym.
SHIFTED = dict(
    zip(
        string.ascii_lowercase + "`1234567890-=[]\\;',./",
        string.ascii_uppercase + '~!@#$%^&*()_+{}|:"<>?',
        strict=True,
    )
)


class VncHands:
    def __init__(self, screen: "VncScreen", undo_log: UndoLog, *, watched: bool) -> None:
        """If `watched`, the Screen's thread lets go of everything when the pulse stops."""
        self._screen, self._undo_log, self._watched = screen, undo_log, watched
        self._lock = threading.RLock()
        self._keys: dict[str, tuple[int, ...]] = {}  # the keysyms that each held key has put down
        self._mask = 0
        self._place: Point | None = None  # the protocol does not tell where the pointer is
        # Releases that the server is not known to have taken, each with the test of that.
        self._unconfirmed: dict[UndoEntry, Callable[[], bool]] = {}
        self._pulsed: float | None = None
        self._let_go = False
        self.command_key = "super" if screen.connection.client.is_apple else "ctrl"
        screen.on_poll, screen.on_reconnect = self._watch, self._start_afresh

    def connection(self) -> "Connection":
        """The one on which an action may begin now."""
        connection = self._screen.connection
        if connection.failure is not None or self._screen.dark:
            raise PortError(connection.failure or f"no picture was coming from {connection.address}")
        return connection

    def move(self, x: int, y: int) -> None:
        with self._lock:
            connection = self._screen.connection
            if connection.client.relative:
                raise PortError(
                    "the guest has a relative mouse, which cannot be put at a place; "
                    "start QEMU with -usb -device usb-tablet"
                )
            if not connection.client.framebuffer.rect.contains(place := Point(int(x), int(y))):
                raise PortError(f"{place} is beyond the edge of the screen")
            connection.pointer(*place, self._mask)
            self._place = place

    def look(self, dx: int, dy: int) -> None:
        with self._lock:
            connection, (x, y) = self._screen.connection, self._here()
            if connection.client.relative:
                connection.pointer(_clamped(x + dx, 1 << 16), _clamped(y + dy, 1 << 16), self._mask)
            else:
                screen = connection.client.framebuffer.rect
                self.move(_clamped(x + dx, screen.width), _clamped(y + dy, screen.height))

    def button(self, button: Button, down: bool) -> None:
        with self._lock:
            bit = BUTTONS.get(button, 0)
            if down and not bit:
                raise PortError(f"VNC has no {button} button")
            if down:
                place = self._here()
                self._hold([("buttons", *place)] * (not self._mask))
                self._mask |= bit
                self._screen.connection.pointer(*place, self._mask)
            elif self._mask & bit:
                self._mask &= ~bit
                with suppress(PortError):
                    self._screen.connection.pointer(*self._here(), self._mask)
                self._released(
                    [each for each in self._undo_log.entries if each[0] == "buttons" and not self._mask]
                )

    def scroll(self, right: int, down: int) -> None:
        notches = [WHEEL_DOWN if down > 0 else WHEEL_UP] * abs(down)
        notches += [WHEEL_RIGHT if right > 0 else WHEEL_LEFT] * abs(right)
        with self._lock:
            masks = [mask for notch in notches for mask in (self._mask | notch, self._mask)]
            self._screen.connection.pointer(*self._here(), *masks)

    def key(self, key: str, down: bool) -> None:
        with self._lock:
            if down:
                symbols = self._keys.setdefault(key, self._symbols(key))
                self._hold([("key", symbol) for symbol in symbols])
                self._screen.connection.keys(*((symbol, True) for symbol in symbols))
            elif key in self._keys:
                symbols = self._keys.pop(key)
                needed = {symbol for others in self._keys.values() for symbol in others}
                free = [symbol for symbol in reversed(symbols) if symbol not in needed]
                with suppress(PortError):
                    self._screen.connection.keys(*((symbol, False) for symbol in free))
                self._released([("key", symbol) for symbol in free])

    def type(self, character: str) -> None:
        with self._lock:
            symbols = self._symbols(key_name(character) if character in "\n\t" else character)
            events = [(symbol, True) for symbol in symbols] + [(symbol, False) for symbol in symbols[::-1]]
            self._screen.connection.keys(*events)

    def pulse(self) -> bool:
        """Says that the runtime is alive. True if it had been taken for hung, and something was let go."""
        with self._lock:
            let_go, self._let_go, self._pulsed = self._let_go, False, time.monotonic()
            return let_go

    def close(self) -> None:
        """Releases that are still unconfirmed stay in the undo log, so the guardian repeats them."""
        with self._lock:
            self._screen.on_poll, self._screen.on_reconnect = lambda: None, lambda _: None
            self._release_all()
        connection = self._screen.connection
        while connection.failure is None and not connection.stalled and self._unconfirmed:
            time.sleep(0.01)
            self._watch()

    def _symbols(self, key: str) -> tuple[int, ...]:
        if any(name.startswith("shift") for name in self._keys):
            return (keysym(SHIFTED.get(key, key)),)
        return (SHIFT, keysym(key)) if key in SHIFTED.values() else (keysym(key),)

    def _here(self) -> Point:
        if self._screen.connection.client.relative:
            return NO_MOTION
        if self._place is None:
            raise PortError("VNC does not tell where the pointer is; give a target, or move it first")
        return self._place

    def _hold(self, entries: Sequence[UndoEntry]) -> None:
        for entry in entries:
            self._unconfirmed.pop(entry, None)
            self._undo_log.add(entry)

    def _released(self, entries: Sequence[UndoEntry]) -> None:
        if entries:
            self._unconfirmed |= dict.fromkeys(entries, self._screen.connection.sync())

    def _release_all(self) -> None:
        for key in reversed(list(self._keys)):
            self.key(key, False)
        for button in ("left", "middle", "right", "back"):
            self.button(button, False)

    def _watch(self) -> None:
        with self._lock:
            # A server may heed a release only on the connection of the press, so the guardian cannot do this.
            hung = self._pulsed is not None and time.monotonic() - self._pulsed > HANG
            if hung and self._watched and (self._keys or self._mask):
                self._release_all()
                self._let_go = True
            taken = [entry for entry, is_taken in self._unconfirmed.items() if is_taken()]
            self._undo_log.remove(taken)
            self._unconfirmed = {each: test for each, test in self._unconfirmed.items() if each not in taken}

    def _start_afresh(self, connection: "Connection") -> None:
        """Not every server lets go of what a lost connection held."""
        with self._lock:
            entries = list(reversed(self._undo_log.entries))
            _undo(connection, entries, self._place)
            self._keys, self._mask = {}, 0
            self._unconfirmed = dict.fromkeys(entries, connection.sync())


def _clamped(value: int, size: int) -> int:
    return max(0, min(size - 1, value))


def _undo(connection: "Connection", entries: Sequence[UndoEntry], place: Point | None = None) -> None:
    for kind, *values in entries:
        if kind == "key":
            connection.keys((values[0], False))
        else:
            connection.pointer(*(place or values), 0)


class Undoer:
    """The guardian's hands. It connects only if the runtime has ended with something held."""

    def __init__(self, display: str) -> None:
        self._address = parse(display)

    def undo(self, entries: Sequence[UndoEntry]) -> None:
        if entries:
            from tercet.desktop.vnc.connection import Connection

            with suppress(PortError), closing(Connection(self._address)) as connection:
                _undo(connection, entries)

    def connected(self) -> bool:
        return True
