"""What an X server tells of its windows, its drawing and its input."""

import os
import struct
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from tercet.core.errors import TercetError
from tercet.core.geometry import Point, Rect
from tercet.desktop.capture import Capture
from tercet.desktop.surfaces import Surface
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.x11.capture import open_mss
from tercet.desktop.x11.clipboard import read_clipboard
from tercet.desktop.x11.connection import Connection, Op, unpack
from tercet.desktop.x11.hands import BUTTONS, XTestHands, button_mapping
from tercet.desktop.x11.keymap import Keymap
from tercet.desktop.x11.ping import Pings
from tercet.desktop.x11.stack import REDIRECT, SUBSTRUCTURE, Stack
from tercet.desktop.x11.xwayland import is_xwayland

QUERY_VERSION, DAMAGE_CREATE, DAMAGE_SUBTRACT, NON_EMPTY = 0, 1, 3, 3  # of the DAMAGE extension
CREATE_REGION, FETCH_REGION = 5, 19  # of XFIXES, which DAMAGE builds on
SELECT_EVENTS, XI_VERSION, ALL_DEVICES = 46, 47, 0  # of XInput
GENERIC_EVENT, RAW_KEY_PRESS, RAW_BUTTON_PRESS = 35, 13, 15
POINTER_ROOT, ALREADY_GRABBED, ASYNCHRONOUS, STACK_MODE = 1, 1, 1, 1 << 6
FROM_A_PAGER = 2  # asks a window manager to obey, as it would a person, and not to prevent "focus stealing"
UNREAD_PRESSES = 4096  # kept for a caller that stops asking

_PRIVATE = "or run the program on a private X server: xvfb-run -a COMMAND (on Debian: apt install xvfb)"
_BUTTON_NAMES = {number: f"mouse:{name}" for name, number in BUTTONS.items()}


def open_devices(stack: ExitStack, display: str | None, guardian: bool) -> tuple["X11", Capture, XTestHands]:
    name = display or os.environ.get("DISPLAY")
    if not name:
        raise TercetError(f"there is no display, since DISPLAY is not set; run this on a desktop, {_PRIVATE}")
    x = Connection(name)
    stack.callback(x.close)
    if is_xwayland(x):
        raise TercetError(
            f"the display {name!r} is Xwayland, which cannot see the screen or send input to every program; "
            f"use the display 'wayland', {_PRIVATE}"
        )
    keymap = Keymap(x)
    capture = Capture(lambda: open_mss(name))
    stack.callback(capture.close)
    undo_log = UndoLog("tercet.desktop.x11.hands" if guardian else None, name, x.anchor)
    stack.callback(undo_log.close)
    hands = XTestHands(x, keymap, undo_log)
    stack.callback(hands.close)
    return X11(x, keymap, hands.meant), capture, hands


class X11:
    def __init__(self, x: Connection, keymap: Keymap, meant: Mapping[int, str]) -> None:
        self._x, self._keymap, self._meant = x, keymap, meant
        self._stack, self._pings = Stack(x), Pings(x)
        self._pinged = False
        self._fixes, self._damage_id, self._region = x.extension("XFIXES"), x.new_id(), x.new_id()
        self._damage = x.extension("DAMAGE") if self._fixes else None
        self._damaged = False
        if self._damage and self._fixes:
            x.call(self._fixes.opcode, QUERY_VERSION, "II", 2, 0)
            x.send(self._fixes.opcode, CREATE_REGION, "I", self._region)
            x.call(self._damage.opcode, QUERY_VERSION, "II", 1, 1)
            x.send(self._damage.opcode, DAMAGE_CREATE, "IIB", self._damage_id, x.root, NON_EMPTY)
        self._presses: deque[str] = deque(maxlen=UNREAD_PRESSES)
        self._xinput = x.extension("XInputExtension")
        version = x.call(self._xinput.opcode, XI_VERSION, "HH", 2, 2) if self._xinput else b""
        if self._xinput and version and unpack("HH", version, 8) >= (2, 1):  # from 2.1, grabs hide nothing
            mask = (1 << RAW_KEY_PRESS | 1 << RAW_BUTTON_PRESS).to_bytes(4, "little")
            x.send(self._xinput.opcode, SELECT_EVENTS, "IH2xHH4s", x.root, 1, ALL_DEVICES, 1, mask)
        else:
            self._xinput = None
        x.listeners.append(self._note)

    def clipboard(self) -> str:
        return read_clipboard(self._x.display)

    def surfaces(self) -> tuple[Surface, ...]:
        return self._stack.surfaces()

    def screen(self) -> Rect:
        return self._stack.screen

    def idle(self) -> bool:
        self._x.catch_up()
        return self._damage is not None and not self._damaged and not self._stack.stale

    def drawn(self, rect: Rect) -> bool | list[Rect]:
        if self._damage is None or self._fixes is None:
            return True
        if not self._damaged:
            return False
        # The server moves its report into the region and starts a new one in one step, so nothing is lost.
        # The reply shows that it has done so before the capture, which has another connection.
        self._damaged = False
        self._x.send(self._damage.opcode, DAMAGE_SUBTRACT, "3I", self._damage_id, 0, self._region)
        reply = self._x.call(self._fixes.opcode, FETCH_REGION, "I", self._region)
        rects = (Rect(*sides).overlap(rect) for sides in struct.iter_unpack("=hhHH", reply[32:]))
        return [each for each in rects if each] if reply else True

    def focused(self) -> Surface | None:
        x = self._x
        (window,) = unpack("I", x.call(Op.GET_INPUT_FOCUS, 0), 8)
        if window in (POINTER_ROOT, x.root):  # as without a window manager: keys go where the pointer is
            (window,) = unpack("I", x.call(Op.QUERY_POINTER, 0, "I", x.root), 12)
        line = x.ancestry(window)
        surface = self._stack.of_top(line[-1]) if line else None
        grab = x.call(Op.GRAB_KEYBOARD, 0, "IIBB", x.anchor, 0, ASYNCHRONOUS, ASYNCHRONOUS)
        if grab[1] == ALREADY_GRABBED:  # X does not say by whom, but an open menu or a screen lock is likely
            popups = [s for s in self.surfaces() if s.kind == "popup" and s.shown and s.outer.area > 1]
            if popups and not (surface and any(s.program == surface.program for s in popups)):
                return popups[-1]
        return surface

    def under(self, x: int, y: int) -> Surface | None:
        root = self._x.root
        (top,) = unpack("I", self._x.call(Op.TRANSLATE_COORDINATES, 0, "IIhh", root, root, x, y), 8)
        return self._stack.of_top(top)

    def pointer(self) -> Point | None:
        reply = self._x.call(Op.QUERY_POINTER, 0, "I", self._x.root)
        return Point(*unpack("hh", reply, 16)) if reply[1] else None  # None: on another X screen

    def grabbed(self) -> bool:
        # A grab on a hidden window always fails, so it disturbs nobody. It fails differently under a grab.
        modes = ASYNCHRONOUS, ASYNCHRONOUS
        return self._x.call(Op.GRAB_POINTER, 0, "IHBB12x", self._x.anchor, 0, *modes)[1] == ALREADY_GRABBED

    def presses(self) -> Sequence[str] | None:
        self._x.catch_up()
        presses = list(self._presses)
        self._presses.clear()
        return presses if self._xinput else None

    def activate(self, surface: Surface) -> None:
        x = self._x
        managed = x.property(x.ask_property(surface.id, "WM_STATE"))
        if managed and x.lists(x.root, "_NET_SUPPORTED", "_NET_ACTIVE_WINDOW"):
            x.message(x.root, SUBSTRUCTURE | REDIRECT, surface.id, "_NET_ACTIVE_WINDOW", FROM_A_PAGER)
        else:
            x.send(Op.MAP_WINDOW, 0, "I", surface.id)
            x.send(Op.CONFIGURE_WINDOW, 0, "IH2xI", surface.id, STACK_MODE, 0)  # 0 is above all
            x.send(Op.SET_INPUT_FOCUS, POINTER_ROOT, "II", surface.id, 0)
        x.sync()

    def ping(self, surface: Surface) -> None:
        self._pinged = bool(self._pings.send([surface.id]))

    def answered(self) -> bool | None:
        return self._pings.answered() if self._pinged else None

    def _note(self, code: int, event: bytes) -> None:
        if self._damage and code == self._damage.first_event:
            self._damaged = True
        elif self._xinput and code == GENERIC_EVENT and event[1] == self._xinput.opcode:
            kind, device, detail, source = unpack("HH4xIH", event, 8)
            if device != source:
                return  # the master device's copy, which a window manager's grab can hold back
            if kind == RAW_KEY_PRESS:
                self._presses.append(self._meant.get(detail) or self._keymap.name(detail))
            elif name := _BUTTON_NAMES.get(sum(button_mapping(self._x)[detail - 1 : detail])):
                self._presses.append(name)
