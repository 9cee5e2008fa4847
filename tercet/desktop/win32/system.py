"""What Windows tells of its windows and its input."""

import ctypes
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from ctypes import byref

from tercet.core.errors import PortError, TercetError
from tercet.core.geometry import Point, Rect
from tercet.desktop.capture import Capture
from tercet.desktop.surfaces import Surface
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.win32.api import desktop, use_physical_pixels, win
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
) -> tuple["Win32", Capture, SendInputHands]:
    if display is not None:
        raise TercetError(f"the display {display!r} is an X server's name, and this is Windows; leave it out")
    capture, echo = Capture(), Echo()
    stack.callback(capture.close)
    stack.callback(echo.close)
    undo_log = UndoLog("tercet.desktop.win32.hands" if guardian else None)
    stack.callback(undo_log.close)
    hands, system = SendInputHands(undo_log, echo.announce), Win32(echo)
    stack.callback(system.drop_ping)
    stack.callback(hands.close)
    return system, capture, hands


class Win32:
    def __init__(self, echo: Echo) -> None:
        self._echo, self._stack = echo, Stack()
        self._ping: _Ping | None = None

    def surfaces(self) -> tuple[Surface, ...]:
        return self._stack.surfaces()

    def screen(self) -> Rect:
        return desktop()

    def idle(self) -> bool:
        return False

    def drawn(self, rect: Rect) -> bool:
        return True

    def focused(self) -> Surface | None:
        return self._stack.read(win.GetForegroundWindow())

    def under(self, x: int, y: int) -> Surface | None:
        use_physical_pixels()
        return self._stack.read(win.GetAncestor(win.WindowFromPoint(POINT(x, y)), GA_ROOT))

    def pointer(self) -> Point | None:
        use_physical_pixels()
        place = POINT()
        return Point(place.x, place.y) if win.GetCursorPos(byref(place)) else None

    def grabbed(self) -> bool:
        screen, fence, info = desktop(), RECT(), GUITHREADINFO(ctypes.sizeof(GUITHREADINFO))
        if win.GetClipCursor(byref(fence)) and not fence.rect().encloses(screen):
            return True
        return bool(
            win.GetGUIThreadInfo(0, byref(info)) and (info.hwndCapture or info.flags & GUI_INMENUMODE)
        )

    def presses(self) -> Sequence[str] | None:
        return self._echo.presses()

    def activate(self, surface: Surface) -> None:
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
