"""Input by the virtual pointer and keyboard of wlroots. The keyboard has a US layout of its own."""

import time
from collections.abc import Callable
from typing import NamedTuple

from pywayland.protocol.wayland import WlSeat

from tercet.core.geometry import Rect
from tercet.core.keys import Button, key_name
from tercet.desktop.wayland import evdev
from tercet.desktop.wayland.connection import Connection, encode
from tercet.desktop.wayland.held import Held
from tercet.desktop.wayland.keymap import EVDEV_OFFSET, TEXT_FORMAT, Keymap
from tercet.desktop.wayland.linux import memory_file
from tercet.desktop.wayland.protocols import KEYBOARDS, POINTERS
from tercet.desktop.x11.keysyms import keysym

SHIFT, CAPS_LOCK = 1, 2
_MODIFIERS = {"shift": SHIFT, "ctrl": 4, "alt": 8, "super": 64, "altgr": 128}  # XKB's masks
NOTCH, WHEEL = 15, 0  # degrees of a wheel's notch, as libinput reports it; the source of scrolling
FARTHEST = 0x7FFF  # logical units in one relative motion; the protocol's numbers have 24 bits
PLUG_IN = 0.3  # seconds for programs to open the seat's first keyboard and pointer; earlier input is lost

# Other characters go on keys of Japanese, Korean and Brazilian keyboards. Chromium drops codes that it does
# not know, and GTK would take a character on a letter's key for that letter's shortcut.
SPARE_CODES = (85, 89, 90, 91, 92, 93, 94, 117, 118, 121, 122, 123, 124)
LAYOUTS = 4  # XKB's limit. Each spare key has a character in each.


class _Stroke(NamedTuple):
    code: int
    modifiers: int = 0
    layout: int = 0


class VirtualHands:
    """`space` gives the rectangle, in the caller's coordinates, that encloses all monitors."""

    def __init__(self, connection: Connection, held: Held, space: Callable[[], Rect]) -> None:
        self._connection, self._held, self.space = connection, held, space
        self.pulse = held.pulse
        self._strokes: dict[str, _Stroke] = {}  # of the keys that are down
        self._spares: dict[str, _Stroke] = {}  # by character, the least recently used first
        self._locked = 0
        self._keymap = Keymap(self._keymap_text(), levels=2)
        seat, devices = connection.bind(WlSeat), []
        seat.dispatcher["capabilities"] = lambda _, mask: devices.append(mask)
        connection.sync()
        self._pointer = connection.bind(POINTERS).create_virtual_pointer(seat)
        self._keyboard = connection.bind(KEYBOARDS).create_virtual_keyboard(seat)
        self._send_keymap()
        connection.sync()
        if len(set(devices)) > 1:
            time.sleep(PLUG_IN)

    def move(self, x: int, y: int) -> None:
        space = self.space()
        x, y = min(max(x - space.x, 0), space.width - 1), min(max(y - space.y, 0), space.height - 1)
        # A quarter into the pixel, so that programs find it whether they round or cut off.
        self._pointer.motion_absolute(_now(), 4 * x + 1, 4 * y + 1, 4 * space.width, 4 * space.height)
        self._end_frame()

    def look(self, dx: int, dy: int) -> None:
        self._pointer.motion(_now(), *(max(-FARTHEST, min(FARTHEST, int(d))) for d in (dx, dy)))
        self._end_frame()

    def button(self, button: Button, down: bool) -> None:
        name, code = f"mouse:{button}", evdev.BUTTONS[button]
        if down == (name in self._held):
            return
        if down:
            release = encode(self._pointer, "button", _now(), code, 0) + encode(self._pointer, "frame")
            self._held.add(name, release)
        self._pointer.button(_now(), code, down)
        self._end_frame()
        if not down:
            self._held.remove(name)

    def scroll(self, right: int, down: int) -> None:
        for axis, notches in ((evdev.VERTICAL, down), (evdev.HORIZONTAL, right)):
            step = 1 if notches > 0 else -1
            for _ in range(abs(notches)):
                self._pointer.axis_discrete(_now(), axis, step * NOTCH, step)
                self._pointer.axis_source(WHEEL)
                self._end_frame()

    def key(self, key: str, down: bool) -> None:
        if down == (key in self._strokes):
            return
        if down:
            self._locked ^= CAPS_LOCK * (key == "caps_lock")
            self._press(key, self._locked)
            self._connection.sync()
        else:
            self._release(key)

    def type(self, character: str) -> None:
        key = key_name(character) if character in "\n\t " else character
        self.key(key, False)
        self._press(key, locked=0)
        self._release(key)  # in the same write, so that a stall of either side cannot make the key repeat

    def _press(self, key: str, locked: int) -> None:
        """Queues the events. They go out with the next round trip."""
        stroke = self._strokes[key] = self._find(key)
        release = encode(self._keyboard, "key", _now(), stroke.code, 0)
        self._held.add(key, release + encode(self._keyboard, "modifiers", 0, 0, 0, 0))
        self._send_modifiers(locked, stroke.layout, but=key)
        self._keyboard.key(_now(), stroke.code, True)
        self._send_modifiers(locked, stroke.layout)

    def _release(self, key: str) -> None:
        self._keyboard.key(_now(), self._strokes.pop(key).code, False)
        self._send_modifiers(self._locked, 0)
        self._connection.sync()
        self._held.remove(key)

    def _send_modifiers(self, locked: int, layout: int, but: str = "") -> None:
        """A virtual keyboard's keys do not set its modifiers. A real one's set them after their own event."""
        mask = 0
        for key, stroke in self._strokes.items():
            mask |= stroke.modifiers | (0 if key == but else _MODIFIERS.get(key.removesuffix("_right"), 0))
        self._keyboard.modifiers(mask, 0, locked, layout)

    def _find(self, key: str) -> _Stroke:
        if key in evdev.KEYS:
            return _Stroke(evdev.KEYS[key])
        if key not in self._spares:
            found = self._keymap.find(key)
            if found and found.code not in SPARE_CODES:
                return _Stroke(found.code, SHIFT * found.level)
            free = (_Stroke(code, 0, layout) for layout in range(LAYOUTS) for code in SPARE_CODES)
            stroke = next((each for each in free if each not in self._spares.values()), None)
            oldest = (each for each in self._spares if each not in self._strokes)
            self._spares[key] = stroke or self._spares.pop(next(oldest))
            self._send_keymap()
        self._spares[key] = self._spares.pop(key)
        return self._spares[key]

    def _keymap_text(self) -> bytes:
        symbols = {code: [keysym(name)] for name, code in evdev.KEYS.items()}
        for key, stroke in sorted(self._spares.items(), key=lambda item: item[1]):
            symbols.setdefault(stroke.code, []).append(keysym(key))
        codes = "".join(f"override <T{code}> = {code + EVDEV_OFFSET};" for code in symbols)
        keys = "".join(
            f'replace key <T{code}> {{ type = "ONE_LEVEL", {", ".join(f"[{s:#x}]" for s in each)} }};'
            for code, each in symbols.items()
        )
        return (
            f'xkb_keymap {{ xkb_keycodes {{ include "evdev+aliases(qwerty)" {codes} }};'
            'xkb_types { include "complete" }; xkb_compat { include "complete" };'
            f'xkb_symbols {{ include "pc+us+inet(evdev)" {keys} }}; }};\0'
        ).encode()

    def _send_keymap(self) -> None:
        with memory_file(0) as file:
            self._keyboard.keymap(TEXT_FORMAT, file.fileno(), file.write(self._keymap_text()))

    def _end_frame(self) -> None:
        self._pointer.frame()
        self._connection.sync()


def _now() -> int:
    """Milliseconds, on the clock of real devices."""
    return int(time.monotonic() * 1000) & 0xFFFF_FFFF
