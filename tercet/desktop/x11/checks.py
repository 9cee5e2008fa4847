"""The checks that ask an X server."""

import os
import re
import string
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tercet.core.ports import Ports
from tercet.desktop.check_results import Result, scale_of
from tercet.desktop.x11.connection import Connection, Op
from tercet.desktop.x11.keymap import Keymap

UNGRAB_POINTER, UNGRAB_KEYBOARD = 27, 32  # requests of the core protocol
KEY_PRESS, BUTTON_PRESS = 2, 4  # its events
BUTTON_EVENTS, ASYNCHRONOUS, CAPS_LOCK = 0b1100, 1, 0b10
USUAL_DPI = 96
KEY = "f9"  # on every layout, so trying it borrows no key code


def _text(x: Connection, name: str) -> str:
    return x.property(x.ask_property(x.root, name)).decode(errors="replace")


@contextmanager
def _holding_all_input(x: Connection) -> Iterator[bool]:
    """Whether the keyboard and the pointer are ours, so that their events go to this connection alone."""
    modes = ASYNCHRONOUS, ASYNCHRONOUS
    keyboard = x.call(Op.GRAB_KEYBOARD, 0, "IIBB", x.root, 0, *modes)
    pointer = x.call(Op.GRAB_POINTER, 0, "IHBB12x", x.root, BUTTON_EVENTS, *modes)
    try:
        yield keyboard[1:2] == pointer[1:2] == b"\0"
    finally:
        x.send(UNGRAB_POINTER, 0, "I", 0)
        x.send(UNGRAB_KEYBOARD, 0, "I", 0)
        x.sync()


class Checks:
    def __init__(self, ports: Ports, display: str | None) -> None:
        self._display = display or os.environ["DISPLAY"]

    def system(self) -> str:
        with self._connected() as x:
            managed = _text(x, "_NET_SUPPORTING_WM_CHECK")
            return f"X11 on {x.display}, with {'a' if managed else 'no'} window manager"

    def input_(self, ports: Ports) -> Result:
        hands, windows = ports.hands, ports.windows
        assert hands is not None and windows is not None
        heard: set[int] = set()
        with self._connected() as x, _holding_all_input(x) as held:
            if not held or (home := windows.pointer()) is None:
                return Result(
                    "warning",
                    "another program holds the keyboard or the pointer, so nothing was sent",
                    "close its menu, leave the game or unlock the screen, and check again",
                )
            x.listeners.append(lambda code, _: heard.add(code))
            aside = home._replace(x=home.x - 1 if home.x else 1)
            hands.move(*aside)
            moved = windows.pointer() == aside
            hands.move(*home)
            for down in (True, False):
                hands.key(KEY, down)
            for down in (True, False):
                hands.button("left", down)
            x.sync()
            echoes = windows.presses()
        arrived = {"move": moved, "key": KEY_PRESS in heard, "click": BUTTON_PRESS in heard}
        if lost := [name for name, did in arrived.items() if not did]:
            return Result(
                "problem",
                f"the test {' and '.join(lost)} did not arrive",
                "keep your hand off the mouse and check again; a remote or nested X server may drop input",
            )
        if KEY not in (echoes or ()):
            return Result(
                "warning",
                "input arrives, but the server does not echo it, so the panic key will not work",
                "use an X server with XInput 2.1 or later",
            )
        return Result("ok", "a move, a key and a click arrived, and only the doctor received them")

    def scale(self) -> Result:
        with self._connected() as x:
            dpi = re.search(r"^Xft\.dpi:\s*(\d+)", _text(x, "RESOURCE_MANAGER"), re.MULTILINE)
        for name in ("GDK_SCALE", "QT_SCALE_FACTOR"):
            factor = os.environ.get(name, "")
            if re.fullmatch(r"\d+(\.\d+)?", factor) and float(factor) != 1:
                return scale_of(round(100 * float(factor)), f"{name}={factor}")
        return scale_of(round(100 * int(dpi[1]) / USUAL_DPI), f"Xft.dpi {dpi[1]}") if dpi else scale_of(100)

    def keyboard(self) -> Result:
        with self._connected() as x:
            keymap = Keymap(x)
            locks, spares = keymap.locks(), len(keymap.unused())
            lacking = [each for each in string.ascii_lowercase if keymap.stroke(each, locks) is None]
            layouts = [*_text(x, "_XKB_RULES_NAMES").split("\0"), "", ""][2] or "unnamed"
        name = f"layout {layouts}{', with Caps Lock on' * bool(locks.modifiers & CAPS_LOCK)}"
        if lacking:
            return Result(
                "warning",
                f"{name}, which lacks {len(lacking)} Latin letters; "
                "games may not know the keys used for them",
                f"add a Latin layout, as with: setxkbmap {layouts},us",
            )
        if not spares:
            return Result(
                "warning",
                f"{name}, with no free key code, so only its own characters can be typed",
                f"load the layout afresh: setxkbmap {layouts}",
            )
        return Result("ok", f"{name}; other characters are typed on {spares} spare key codes")

    def _connected(self) -> closing[Connection]:
        return closing(Connection(self._display))
