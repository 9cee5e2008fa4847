"""PyAutoGUI as Hands, on any platform that it supports."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from tercet.core import forks
from tercet.core.errors import PortError, TercetError, missing_extra
from tercet.core.keys import Button
from tercet.desktop.guardian import UndoEntry
from tercet.desktop.undo_log import UndoLog

_NAMES = {
    "super": "winleft",
    "super_right": "winright",
    "altgr": "altright",
    "menu": "apps",
    "numpad_enter": "enter",
    "next_track": "nexttrack",
    "previous_track": "prevtrack",
    **{f"numpad_{digit}": f"num{digit}" for digit in range(10)},
}
_MAC_NAMES = {
    "super": "command",
    "super_right": "command",
    "alt_right": "optionright",
    "altgr": "optionright",
}
WHEEL_DELTA = 120  # a notch, in the units that PyAutoGUI passes on to Windows


class PyAutoGUIHands:
    """Its limits are PyAutoGUI's: ASCII only, a US layout, and three buttons. Its fail-safe corner works.

    Coordinates are the screen's. `close()` releases what is held and ends the guardian.
    """

    def __init__(self, *, guardian: bool = True) -> None:
        try:
            import pyautogui
        except ImportError:
            raise missing_extra("pyautogui", "pyautogui") from None
        except (Exception, SystemExit) as error:  # on Linux it opens the display, and exits without tkinter
            raise TercetError(
                f"PyAutoGUI did not start ({error!r}); on Linux it needs DISPLAY, ~/.Xauthority and tkinter"
            ) from None
        self._gui: Any = pyautogui
        self._undo_log = UndoLog(__name__ if guardian else None)

    def move(self, x: int, y: int) -> None:
        self._call("moveTo", x, y)

    def look(self, dx: int, dy: int) -> None:
        self._call("moveRel", dx, dy)

    def button(self, button: Button, down: bool) -> None:
        self._hold(("button", button), down)

    def scroll(self, right: int, down: int) -> None:
        windows = sys.platform == "win32"
        if right and windows:
            raise PortError("on Windows, PyAutoGUI cannot scroll sideways; use Tercet's own hands")
        if down:
            self._call("vscroll", -down * (WHEEL_DELTA if windows else 1))
        if right:
            self._call("hscroll", -right if sys.platform == "darwin" else right)  # Quartz counts leftward

    def key(self, key: str, down: bool) -> None:
        self._hold(("key", key), down)

    def type(self, character: str) -> None:
        self.key(character, True)
        self.key(character, False)

    def pulse(self) -> bool:
        """Tells the guardian that the runtime is alive. True if it had given up and let go of something."""
        return self._undo_log.pulse()

    def close(self) -> None:
        if forks.inherited(self._undo_log):
            return
        with ExitStack() as stack:  # newest first, and all of them even if one fails
            stack.callback(self._undo_log.close)
            for entry in self._undo_log.entries:
                stack.callback(self._hold, entry, False)

    def _hold(self, entry: UndoEntry, down: bool) -> None:
        if down:
            self._undo_log.add(entry)
            try:
                self._send(entry, down=True)
            except PortError:
                self._undo_log.remove([entry])
                raise
        elif entry in self._undo_log.entries:
            self._let_go(entry)
            self._undo_log.remove([entry])

    def _let_go(self, entry: UndoEntry) -> None:
        fail_safe, self._gui.FAILSAFE = self._gui.FAILSAFE, False  # it must not keep a key down
        try:
            self._send(entry, down=False)
        finally:
            self._gui.FAILSAFE = fail_safe

    def _send(self, entry: UndoEntry, down: bool) -> None:
        kind, name = entry
        if kind == "button" and name in ("left", "middle", "right"):
            return self._call("mouseDown" if down else "mouseUp", button=name)
        names = _NAMES | _MAC_NAMES if sys.platform == "darwin" else _NAMES
        theirs = name if len(name) == 1 else names.get(name, name.removeprefix("numpad_").replace("_", ""))
        # It would drop an unknown key in silence.
        if kind == "button" or not theirs.isascii() or not self._gui.isValidKey(theirs):
            raise PortError(f"PyAutoGUI has no {kind} for {name!r}")
        return self._call("keyDown" if down else "keyUp", theirs)

    def _call(self, function: str, *arguments: object, **options: object) -> None:
        try:
            getattr(self._gui, function)(*arguments, **options, _pause=False)
        except self._gui.FailSafeException:
            raise PortError("the pointer is in a corner of the screen, PyAutoGUI's signal to stop") from None
        except Exception as error:  # each platform's library has errors of its own
            raise PortError(f"PyAutoGUI failed in {function}: {error!r}") from error


class Undoer(PyAutoGUIHands):
    """The guardian's hands."""

    def __init__(self) -> None:
        super().__init__(guardian=False)

    def undo(self, entries: Sequence[UndoEntry]) -> None:
        for entry in entries:
            with suppress(PortError):  # the others must still be released
                self._let_go(entry)

    def connected(self) -> bool:
        return True
