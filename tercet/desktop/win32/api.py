"""The Windows functions that the ports call, each with its signature."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int, c_short, c_size_t, c_uint, c_void_p, c_wchar, c_wchar_p
from types import SimpleNamespace
from typing import Any

from tercet.core.geometry import Rect
from tercet.desktop.win32.records import POINT

if sys.platform == "win32":
    from ctypes import WINFUNCTYPE, get_last_error
    from ctypes import WinDLL as WinDLL
else:  # declared, so that these modules are type-checked on every platform
    WINFUNCTYPE: Any
    WinDLL: Any
    get_last_error: Any

PER_MONITOR_AWARE_V2 = -4
SM_SWAPBUTTON, SM_VIRTUAL_SCREEN = 23, (76, 77, 78, 79)

_HANDLE = _OUT = c_void_p
_SIGNATURES: dict[str, tuple[tuple[Any, ...], ...]] = {
    "user32": (
        ("CountClipboardFormats", c_int),
        ("CreateWindowExW", _HANDLE, c_uint, c_wchar_p, c_wchar_p, c_uint, *[c_int] * 4, *[_HANDLE] * 4),
        ("DestroyWindow", c_int, _HANDLE),
        ("DispatchMessageW", c_size_t, _OUT),
        ("EnumWindows", c_int, c_void_p, c_size_t),
        ("GetAncestor", _HANDLE, _HANDLE, c_uint),
        ("GetClassNameW", c_int, _HANDLE, _OUT, c_int),
        ("GetClientRect", c_int, _HANDLE, _OUT),
        ("GetClipCursor", c_int, _OUT),
        ("GetCursorInfo", c_int, _OUT),
        ("GetCursorPos", c_int, _OUT),
        ("GetDC", _HANDLE, _HANDLE),
        ("GetForegroundWindow", _HANDLE),
        ("GetGUIThreadInfo", c_int, c_uint, _OUT),
        ("GetKeyState", c_short, c_int),
        ("GetKeyboardLayout", _HANDLE, c_uint),
        ("GetLayeredWindowAttributes", c_int, _HANDLE, _OUT, _OUT, _OUT),
        ("GetMessageW", c_int, _OUT, _HANDLE, c_uint, c_uint),
        ("GetRawInputData", c_int, _HANDLE, c_uint, _OUT, _OUT, c_uint),
        ("GetSystemMetrics", c_int, c_int),
        ("GetWindow", _HANDLE, _HANDLE, c_uint),
        ("GetWindowLongW", c_uint, _HANDLE, c_int),
        ("GetWindowRect", c_int, _HANDLE, _OUT),
        ("GetWindowThreadProcessId", c_uint, _HANDLE, _OUT),
        ("InternalGetWindowText", c_int, _HANDLE, _OUT, c_int),
        ("IsClipboardFormatAvailable", c_int, c_uint),
        ("IsIconic", c_int, _HANDLE),
        ("IsWindowEnabled", c_int, _HANDLE),
        ("IsWindowVisible", c_int, _HANDLE),
        ("MapVirtualKeyExW", c_uint, c_uint, c_uint, _HANDLE),
        ("MapWindowPoints", c_int, _HANDLE, _HANDLE, _OUT, c_uint),
        ("PeekMessageW", c_int, _OUT, _HANDLE, c_uint, c_uint, c_uint),
        ("PostMessageW", c_int, _HANDLE, c_uint, c_size_t, c_size_t),
        ("RegisterRawInputDevices", c_int, _OUT, c_uint, c_uint),
        ("ReleaseDC", c_int, _HANDLE, _HANDLE),
        ("SendInput", c_uint, c_uint, _OUT, c_int),
        ("SendMessageTimeoutW", c_size_t, _HANDLE, c_uint, c_size_t, c_size_t, c_uint, c_uint, _OUT),
        ("SetCursorPos", c_int, c_int, c_int),
        ("SetForegroundWindow", c_int, _HANDLE),
        ("SetThreadDpiAwarenessContext", _HANDLE, _HANDLE),
        ("SetWindowPos", c_int, _HANDLE, _HANDLE, *[c_int] * 4, c_uint),
        ("ShowWindowAsync", c_int, _HANDLE, c_int),
        ("ToUnicodeEx", c_int, c_uint, c_uint, _OUT, _OUT, c_int, c_uint, _HANDLE),
        ("VkKeyScanExW", c_short, c_wchar, _HANDLE),
        ("WindowFromPoint", _HANDLE, POINT),
    ),
    "gdi32": (
        ("BitBlt", c_int, _HANDLE, *[c_int] * 4, _HANDLE, c_int, c_int, c_uint),
        ("CreateCompatibleDC", _HANDLE, _HANDLE),
        ("CreateDIBSection", _HANDLE, _HANDLE, _OUT, c_uint, _OUT, _HANDLE, c_uint),
        ("DeleteDC", c_int, _HANDLE),
        ("DeleteObject", c_int, _HANDLE),
        ("GdiFlush", c_int),
        ("SelectObject", _HANDLE, _HANDLE, _HANDLE),
    ),
    "kernel32": (
        ("CloseHandle", c_int, _HANDLE),
        ("OpenProcess", _HANDLE, c_uint, c_int, c_uint),
        ("QueryFullProcessImageNameW", c_int, _HANDLE, c_uint, _OUT, _OUT),
    ),
    "advapi32": (
        ("GetSidSubAuthority", ctypes.POINTER(c_uint), c_void_p, c_uint),
        ("GetTokenInformation", c_int, _HANDLE, c_int, _OUT, c_uint, _OUT),
        ("OpenProcessToken", c_int, _HANDLE, c_uint, _OUT),
    ),
    "dwmapi": (("DwmGetWindowAttribute", c_int, _HANDLE, c_uint, _OUT, c_uint),),
}


def _bind() -> SimpleNamespace:
    functions = SimpleNamespace(GetLastError=get_last_error)
    for file, signatures in _SIGNATURES.items():
        library = WinDLL(file, use_last_error=True)  # its own copy: PyAutoGUI shares ctypes.windll
        for name, result, *arguments in signatures:
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
            setattr(functions, name, function)
    # Windows has exported it since Vista and does not document it. Wine, which makes no ghosts, lacks it.
    try:
        hung_window = WINFUNCTYPE(_HANDLE, _HANDLE)(("HungWindowFromGhostWindow", WinDLL("user32")))
    except AttributeError:
        hung_window = None
    functions.HungWindowFromGhostWindow = hung_window
    return functions


win = _bind()
WindowVisitor = WINFUNCTYPE(c_int, _HANDLE, c_size_t)


@contextmanager
def physical_pixels() -> Iterator[None]:
    """Stops Windows from scaling coordinates, on any monitor, for this thread and only meanwhile.

    The process and the thread are the caller's, whose own windows would change size with another awareness.
    """
    before = win.SetThreadDpiAwarenessContext(PER_MONITOR_AWARE_V2)
    try:
        yield
    finally:
        win.SetThreadDpiAwarenessContext(before)


@physical_pixels()
def desktop() -> Rect:
    """The rectangle round all monitors. It starts below zero if one lies left of the primary, or above it."""
    return Rect(*map(win.GetSystemMetrics, SM_VIRTUAL_SCREEN))


def keyboard_layout() -> int:
    """That of the foreground window, which may differ from this program's."""
    thread = win.GetWindowThreadProcessId(win.GetForegroundWindow(), None)
    return int(win.GetKeyboardLayout(thread) or win.GetKeyboardLayout(0))


def swapped(button: str) -> str:
    """SendInput and Raw Input name the physical buttons, which a left-handed mouse swaps."""
    if win.GetSystemMetrics(SM_SWAPBUTTON):
        return {"left": "right", "right": "left"}.get(button, button)
    return button
