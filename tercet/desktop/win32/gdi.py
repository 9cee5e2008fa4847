"""Pictures of the screen by BitBlt.

mss would set the whole process's DPI awareness, and passes CAPTUREBLT, which makes the pointer flicker.
Since Windows 8 a capture holds layered windows without that flag.
"""

import ctypes
from contextlib import ExitStack
from typing import Any

import numpy as np

from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.desktop.win32.api import physical_pixels, win
from tercet.desktop.win32.duplication import Cursor
from tercet.desktop.win32.records import BITMAPINFOHEADER, CURSORINFO

SRCCOPY, DIB_RGB_COLORS, CURSOR_SHOWING = 0x00CC_0020, 0, 1


class Gdi:
    def __init__(self) -> None:
        self.failure = ""

    def grab(self, rect: Rect, screen: Rect) -> Image | None:
        if (part := rect.overlap(screen)) is None:
            return None
        try:
            return _copy(rect, part)
        except OSError as error:  # a locked session, or an administrator's prompt
            self.failure = str(error)
            return None


@physical_pixels()
def _copy(rect: Rect, part: Rect) -> Image:
    """Nothing is kept between calls, since a device context must be released by the thread that got it."""
    # A negative height puts the top row first.
    header = BITMAPINFOHEADER(ctypes.sizeof(BITMAPINFOHEADER), rect.width, -rect.height, 1, 32)
    bits = ctypes.POINTER(ctypes.c_ubyte)()
    with ExitStack() as stack:
        source = _call("GetDC", None)
        stack.callback(win.ReleaseDC, None, source)
        target = _call("CreateCompatibleDC", source)
        stack.callback(win.DeleteDC, target)
        bitmap = _call(
            "CreateDIBSection", target, ctypes.byref(header), DIB_RGB_COLORS, ctypes.byref(bits), None, 0
        )
        stack.callback(win.DeleteObject, bitmap)
        stack.callback(win.SelectObject, target, win.SelectObject(target, bitmap))
        _call("BitBlt", target, *part.moved(-rect.x, -rect.y), source, part.x, part.y, SRCCOPY)
        win.GdiFlush()
        return np.ctypeslib.as_array(bits, (rect.height, rect.width, 4)).copy()


def _call(function: str, *arguments: object) -> Any:
    if not (result := getattr(win, function)(*arguments)):
        raise OSError(f"{function} failed with error {win.GetLastError()}")
    return result


@physical_pixels()
def cursor() -> Cursor | None:
    info = CURSORINFO(ctypes.sizeof(CURSORINFO))
    if win.GetCursorInfo(ctypes.byref(info)) and info.flags & CURSOR_SHOWING and info.hCursor:
        return Cursor(info.hCursor, Point(info.ptScreenPos.x, info.ptScreenPos.y))
    return None
