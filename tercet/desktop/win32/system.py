"""What Windows tells of its windows and its input."""

import ctypes
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from ctypes import byref

from tercet.core.errors import PortError
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.desktop.surfaces import Surface
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.win32 import gdi, ghosts
from tercet.desktop.win32.api import desktop, physical_pixels, win
from tercet.desktop.win32.clipboard import read_clipboard
from tercet.desktop.win32.duplication import Duplication
from tercet.desktop.win32.echo import Echo
from tercet.desktop.win32.hands import SendInputHands, send
from tercet.desktop.win32.records import GUITHREADINFO, POINT, RECT, mouse
from tercet.desktop.win32.stack import Stack

GA_ROOT, SW_RESTORE, WM_NULL, GUI_INMENUMODE = 2, 9, 0, 0x4
RAISE = 0x1 | 0x2 | 0x10 | 0x4000  # SWP_NOSIZE, SWP_NOMOVE, SWP_NOACTIVATE and SWP_ASYNCWINDOWPOS
ERROR_TIMEOUT = 1460
PING_SLICE_MS = 200  # a ping is sent again this often, so that its thread can end soon after it is dropped


def open_devices(
    stack: ExitStack, display: str | None, guardian: bool
) -> tuple["Win32", "Win32", SendInputHands]:
    capture, echo = Duplication(gdi.Gdi(), gdi.cursor), Echo()
    stack.callback(capture.close)
    stack.callback(echo.close)
    capture.start(desktop())
    undo_log = UndoLog("tercet.desktop.win32.hands" if guardian else None)
    stack.callback(undo_log.close)
    hands, system = SendInputHands(undo_log, echo.announce), Win32(echo, capture)
    stack.callback(system.drop_ping)
    stack.callback(hands.close)
    return system, system, hands


class Win32:
    """The window system, and its pictures."""

    def __init__(self, echo: Echo, capture: Duplication) -> None:
        self._echo, self._capture, self._stack = echo, capture, Stack()
        self._ping: _Ping | None = None
        self._surfaces: tuple[Surface, ...] = ()
        self._ghosts = ghosts.Freezer()

    def surfaces(self) -> tuple[Surface, ...]:
        self._surfaces = self._stack.surfaces()
        return self._surfaces

    def screen(self) -> Rect:
        return desktop()

    def idle(self) -> bool:
        return False

    def drawn(self, rect: Rect) -> bool:
        return self._capture.changed(rect, desktop())

    @property
    def failure(self) -> str:
        return self._capture.failure

    def grab(self, rect: Rect, screen: Rect) -> Image | None:
        if (picture := self._capture.grab(rect, screen)) is None:
            return None
        return self._ghosts.keep_still(picture, rect, self._surfaces)

    def focused(self) -> Surface | None:
        return self._stack.read(win.GetForegroundWindow())

    @physical_pixels()
    def under(self, x: int, y: int) -> Surface | None:
        return self._stack.read(win.GetAncestor(win.WindowFromPoint(POINT(x, y)), GA_ROOT))

    @physical_pixels()
    def pointer(self) -> Point | None:
        place = POINT()
        return Point(place.x, place.y) if win.GetCursorPos(byref(place)) else None

    @physical_pixels()
    def grabbed(self) -> bool:
        screen, fence, info = desktop(), RECT(), GUITHREADINFO(ctypes.sizeof(GUITHREADINFO))
        if win.GetClipCursor(byref(fence)) and not fence.rect().encloses(screen):
            return True
        return bool(
            win.GetGUIThreadInfo(0, byref(info)) and (info.hwndCapture or info.flags & GUI_INMENUMODE)
        )

    def presses(self) -> Sequence[str] | None:
        return self._echo.presses()

    def clipboard(self) -> str:
        return read_clipboard()

    def activate(self, surface: Surface) -> None:
        if surface.hung:
            return  # it would not hear of it, and a call that waits for it would stop the tick
        if win.IsIconic(surface.id):
            win.ShowWindowAsync(surface.id, SW_RESTORE)
        if not win.SetForegroundWindow(surface.id):
            with suppress(PortError):
                send(mouse(0))  # an empty event: Windows grants the request to whoever had the last input
            win.SetForegroundWindow(surface.id)
        win.SetWindowPos(surface.id, None, 0, 0, 0, 0, RAISE)

    def ping(self, surface: Surface) -> None:
        self.drop_ping()
        self._ping = _Ping(surface.id)

    def answered(self) -> bool | None:
        return self._ping.answered if self._ping else None

    def drop_ping(self) -> None:
        if self._ping:
            self._ping.wanted = False


class _Ping:
    """An empty message, sent from a thread because sending it waits for the window's answer."""

    def __init__(self, window: int) -> None:
        self.answered: bool | None = False
        self.wanted = True
        threading.Thread(target=self._send, args=[window], name="tercet-ping", daemon=True).start()

    def _send(self, window: int) -> None:
        while self.wanted and self.answered is False:
            if win.SendMessageTimeoutW(window, WM_NULL, 0, 0, 0, PING_SLICE_MS, None):
                self.answered = True
            elif win.GetLastError() != ERROR_TIMEOUT:  # it has closed
                self.answered = None
