"""Everyone's keys and buttons, from low-level hooks, which tell where the pointer was at each press.

Windows holds input back while a hook runs, so each only notes the event. Raw Input has no such place.
"""

import ctypes
import sys
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_int, c_size_t, c_ssize_t, c_uint, c_void_p
from typing import Any

from tercet.core.errors import PortError
from tercet.core.geometry import Point
from tercet.core.keys import MODIFIERS
from tercet.desktop.listening import Input
from tercet.desktop.win32.api import WinDLL, keyboard_layout, physical_pixels, win
from tercet.desktop.win32.echo import MAPVK_VK_TO_CHAR, VK_PACKET
from tercet.desktop.win32.keys import E0, KEYS, VK_CONTROL, VK_MENU, VK_SHIFT, heard_name
from tercet.desktop.win32.records import MSG

if sys.platform == "win32":
    from ctypes import WINFUNCTYPE
else:  # declared, so that this module is type-checked on every platform
    WINFUNCTYPE: Any

WH_KEYBOARD_LL, WH_MOUSE_LL, WM_QUIT = 13, 14, 0x12
LLKHF_EXTENDED, KEY_UPS = 0x01, (0x101, 0x105)
PRESSES = {0x201: "left", 0x204: "right", 0x207: "middle", 0x20B: "extra"}  # each release is one more
WHEELS = {0x20A: ("down", "up"), 0x20E: ("left", "right")}  # for a negative turn, and a positive one
NOTCH = 120  # units of a turn
KEEP_KEYBOARD_STATE = 4  # for ToUnicodeEx, which would otherwise use up the program's dead key
ACCENTS = {
    "´": "\u0301",
    "'": "\u0301",
    "`": "\u0300",
    "^": "\u0302",
    "~": "\u0303",
    "¨": "\u0308",
    '"': "\u0308",
    "ˇ": "\u030c",
}
STOP_LIMIT = 2.0  # seconds

_Hook = WINFUNCTYPE(c_ssize_t, c_int, c_size_t, c_void_p)


class _KeyEvent(ctypes.Structure):
    _fields_ = (("virtual", c_uint), ("scan", c_uint), ("flags", c_uint), ("time", c_uint))


class _MouseEvent(ctypes.Structure):
    _fields_ = (
        ("x", c_int),
        ("y", c_int),
        ("low", ctypes.c_short),
        ("high", ctypes.c_short),
        ("flags", c_uint),
        ("time", c_uint),
    )


def open_listener(stack: ExitStack, display: str | None) -> "HookListener":
    listener = HookListener()
    stack.callback(listener.close)
    return listener


class HookListener:
    def __init__(self) -> None:
        self._user32 = user32 = WinDLL("user32")
        user32.SetWindowsHookExW.restype, user32.SetWindowsHookExW.argtypes = (
            c_void_p,
            (c_int, _Hook, c_void_p, c_uint),
        )
        user32.CallNextHookEx.restype, user32.CallNextHookEx.argtypes = (
            c_ssize_t,
            (c_void_p, c_int, c_size_t, c_void_p),
        )
        user32.UnhookWindowsHookEx.argtypes = (c_void_p,)
        self._events: deque[tuple[float, int, _KeyEvent | _MouseEvent]] = deque()
        self._down: set[str] = set()  # modifiers
        self._caps_lock = bool(win.GetKeyState(KEYS["caps_lock"].virtual) & 1)
        self._accent, self._surrogate, self._turned = "", "", dict.fromkeys(WHEELS, 0)
        self._hooked, self._started = False, threading.Event()
        self._thread = threading.Thread(target=self._listen, name="tercet-hooks", daemon=True)
        self._thread.start()
        self._started.wait()
        if not self._hooked:
            raise PortError("Windows refused the hooks that hear the keyboard and the mouse")

    def heard(self) -> list[Input]:
        inputs: list[Input] = []
        for stamp, message, event in [self._events.popleft() for _ in range(len(self._events))]:
            inputs += (
                self._key(event, stamp, message not in KEY_UPS)
                if isinstance(event, _KeyEvent)
                else self._mouse(message, event, stamp)
            )
        return inputs

    def close(self) -> None:
        self._user32.PostThreadMessageW(self._thread.native_id, WM_QUIT, 0, 0)
        self._thread.join(STOP_LIMIT)

    @physical_pixels()
    def _listen(self) -> None:
        def hook(kind: type[_KeyEvent] | type[_MouseEvent]) -> Callable[[int, int, int], int]:
            def note(code: int, message: int, address: int) -> int:
                if code >= 0:
                    self._events.append(
                        (
                            time.monotonic(),
                            message,
                            kind.from_buffer_copy(ctypes.string_at(address, ctypes.sizeof(kind))),
                        )
                    )
                return int(self._user32.CallNextHookEx(None, code, message, address))

            return note

        try:
            functions = {WH_KEYBOARD_LL: _Hook(hook(_KeyEvent)), WH_MOUSE_LL: _Hook(hook(_MouseEvent))}
            handles = [
                self._user32.SetWindowsHookExW(kind, each, None, 0) for kind, each in functions.items()
            ]
            self._hooked = all(handles)
        finally:
            self._started.set()
        while self._hooked and win.GetMessageW(ctypes.byref(MSG()), None, 0, 0) > 0:
            pass
        for handle in filter(None, handles):
            self._user32.UnhookWindowsHookEx(handle)

    @property
    def _holding(self) -> tuple[str, ...]:
        down = {each.removesuffix("_right") for each in self._down}
        return tuple(each for each in ("ctrl", "alt", "super", "shift") if each in down)

    def _mouse(self, message: int, event: _MouseEvent, stamp: float) -> list[Input]:
        rest = stamp, Point(event.x, event.y), self._holding
        if message in WHEELS:  # a touch pad turns it by parts of a notch
            turned = self._turned[message] + event.high
            notches = int(turned / NOTCH)
            self._turned[message] = turned - notches * NOTCH
            return [Input("wheel", WHEELS[message][notches > 0], *rest)] * abs(notches)
        name = PRESSES.get(message) or PRESSES.get(message - 1)
        name = ("back" if event.high == 1 else "forward") if name == "extra" else name
        return [Input("down" if message in PRESSES else "up", name, *rest)] if name else []

    def _key(self, event: _KeyEvent, stamp: float, down: bool) -> list[Input]:
        layout = keyboard_layout()
        if event.virtual == VK_PACKET:  # from an on-screen keyboard or a remote desktop
            return self._packet(chr(event.scan), stamp) if down else []
        name = heard_name(event.virtual, event.scan | (E0 if event.flags & LLKHF_EXTENDED else 0))
        if name in MODIFIERS:
            self._down = self._down | {name} if down else self._down - {name}
        self._caps_lock ^= down and name == "caps_lock"
        if not down or name in (*MODIFIERS, "caps_lock", "num_lock"):
            return []
        name = (
            name
            or chr(win.MapVirtualKeyExW(event.virtual, MAPVK_VK_TO_CHAR, layout) & 0xFFFF).strip("\0").lower()
        )
        holding, text = self._holding, self._typed(event, layout)
        if text is None or not (name or text):
            return []
        # AltGr is Ctrl and Alt to Windows, but what it types is no shortcut.
        return [
            Input(
                "key", name, stamp, holding=tuple(e for e in holding if not text or e == "shift"), text=text
            )
        ]

    def _packet(self, unit: str, stamp: float) -> list[Input]:
        if "\ud800" <= unit < "\udc00":
            self._surrogate = unit
            return []
        text = (self._surrogate + unit).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._surrogate, name = "", {"\r": "enter", "\n": "enter", "\t": "tab"}.get(text)
        return [Input("key", name or text.lower(), stamp, text="" if name else text)]

    def _typed(self, event: _KeyEvent, layout: int) -> str | None:
        """None for a dead key."""
        held = set(self._holding) - {"shift"}
        if held not in (set(), {"ctrl", "alt"}):
            return ""
        state, buffer = (ctypes.c_ubyte * 256)(), ctypes.create_unicode_buffer(8)
        for virtual, name in ((VK_SHIFT, "shift"), (VK_CONTROL, "ctrl"), (VK_MENU, "alt")):
            state[virtual] = 0x80 * (name in self._holding)
        state[KEYS["caps_lock"].virtual] = self._caps_lock
        count = win.ToUnicodeEx(
            event.virtual, event.scan, state, buffer, len(buffer), KEEP_KEYBOARD_STATE, layout
        )
        accent, self._accent, text = (
            self._accent,
            buffer[0] if count < 0 else "",
            buffer.value[: max(0, count)],
        )
        if count < 0:
            return None
        # Whether the system's own dead key still waits depends on how far the program has read its input.
        if accent and len(text) == 1 and text.isascii() and text.isprintable():
            joined = unicodedata.normalize("NFC", text + ACCENTS.get(accent, "\0"))
            text = accent if text in (" ", accent) else joined if len(joined) == 1 else accent + text
        return text if text.isprintable() else ""
