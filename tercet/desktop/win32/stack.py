"""The top-level windows of a Windows desktop."""

import ctypes
import os
from ctypes import byref, c_uint, c_void_p, sizeof
from pathlib import PureWindowsPath
from typing import NamedTuple

from tercet.desktop.surfaces import Kind, Surface
from tercet.desktop.win32 import ghosts
from tercet.desktop.win32.api import WindowVisitor, physical_pixels, win
from tercet.desktop.win32.records import RECT

GWL_STYLE, GWL_EXSTYLE, GW_OWNER = -16, -20, 4
WS_CAPTION = 0x00C0_0000
WS_EX_TRANSPARENT, WS_EX_TOOLWINDOW, WS_EX_LAYERED, WS_EX_NOACTIVATE = 0x20, 0x80, 0x8_0000, 0x800_0000
DWMWA_EXTENDED_FRAME_BOUNDS, DWMWA_CLOAKED, LWA_ALPHA = 9, 14, 2
PROCESS_QUERY_LIMITED_INFORMATION, TOKEN_QUERY, TOKEN_INTEGRITY_LEVEL = 0x1000, 0x8, 25
HIGH_INTEGRITY = 0x3000  # an administrator's; assumed of a process that may not even be asked
TEXT_LENGTH = 1024  # UTF-16 units of a title or a path; any more are cut off
GHOST = "Ghost"  # the class of the window that stands in for a hung one

_KINDS: dict[str, Kind] = {
    "#32768": "popup",
    "#32770": "dialog",
    "ComboLBox": "popup",
    "SysShadow": "notice",
    "tooltips_class32": "notice",
    **dict.fromkeys(("Progman", "WorkerW", "Shell_TrayWnd", "Shell_SecondaryTrayWnd"), "shell"),
}


class _Process(NamedTuple):
    name: str
    integrity: int


class Stack:
    def __init__(self) -> None:
        self.integrity = _read_process(os.getpid()).integrity
        self._processes: dict[tuple[int, int], _Process] = {}  # by window and process, as ids are reused

    def surfaces(self) -> tuple[Surface, ...]:
        handles: list[int] = []

        def visit(handle: int, _: int) -> bool:
            if win.IsWindowVisible(handle):
                handles.append(handle)
            return True

        win.EnumWindows(WindowVisitor(visit), 0)  # from the top down
        self._processes = {key: value for key, value in self._processes.items() if key[0] in handles}
        return ghosts.without_hidden([each for handle in reversed(handles) if (each := self.read(handle))])

    def read(self, handle: int | None) -> Surface | None:
        surface = self._read(handle)
        if surface and surface.classes[-1] == GHOST and win.HungWindowFromGhostWindow:
            hung = self._read(win.HungWindowFromGhostWindow(handle))
            return ghosts.in_place_of(surface, hung) if hung else surface
        return surface

    @physical_pixels()
    def _read(self, handle: int | None) -> Surface | None:
        pid, client, outer = c_uint(), RECT(), RECT()
        if not (
            handle
            and win.GetWindowThreadProcessId(handle, byref(pid))
            and win.GetClientRect(handle, byref(client))
            and win.GetWindowRect(handle, byref(outer))
        ):
            return None
        win.MapWindowPoints(handle, None, byref(client), 2)  # ClientToScreen errs on a right-to-left window
        drawn, cloaked = RECT(), c_uint()
        if win.DwmGetWindowAttribute(handle, DWMWA_EXTENDED_FRAME_BOUNDS, byref(drawn), sizeof(drawn)) == 0:
            outer = drawn  # without the invisible borders by which it is resized
        win.DwmGetWindowAttribute(handle, DWMWA_CLOAKED, byref(cloaked), sizeof(cloaked))
        if (handle, pid.value) not in self._processes:
            self._processes[handle, pid.value] = _read_process(pid.value)
        process = self._processes[handle, pid.value]

        title, class_name = (ctypes.create_unicode_buffer(TEXT_LENGTH) for _ in range(2))
        win.InternalGetWindowText(handle, title, TEXT_LENGTH)  # GetWindowText may wait on a hung window
        win.GetClassNameW(handle, class_name, TEXT_LENGTH)
        style, extended = win.GetWindowLongW(handle, GWL_STYLE), win.GetWindowLongW(handle, GWL_EXSTYLE)
        owner = win.GetWindow(handle, GW_OWNER) or 0
        bare = style & WS_CAPTION != WS_CAPTION and extended & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE)
        return Surface(
            id=handle,
            title=title.value,
            client=client.rect(),
            outer=outer.rect(),
            program=(pid.value,),
            classes=(process.name, class_name.value),
            kind=_KINDS.get(class_name.value, "popup" if bare else "dialog" if owner else "normal"),
            owner=owner,
            shown=not (win.IsIconic(handle) or cloaked.value),  # cloaked: on another virtual desktop
            modal=bool(owner and not bare and win.IsWindowEnabled(handle) and not win.IsWindowEnabled(owner)),
            clear=class_name.value == "SysShadow" or bool(extended & WS_EX_LAYERED and _faded_out(handle)),
            veil=bool(extended & WS_EX_LAYERED and extended & WS_EX_TRANSPARENT),
            barred="it runs as administrator and Tercet does not"
            if process.integrity > self.integrity
            else "",
        )


def _faded_out(handle: int) -> bool:
    alpha, flags = ctypes.c_ubyte(), c_uint()
    known = win.GetLayeredWindowAttributes(handle, None, byref(alpha), byref(flags))
    return bool(known and flags.value & LWA_ALPHA and alpha.value == 0)


def _read_process(pid: int) -> _Process:
    """Windows drops input for a process of higher integrity than the sender's, and says nothing."""
    process = win.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
    if not process:
        return _Process("", HIGH_INTEGRITY)
    path, length = ctypes.create_unicode_buffer(TEXT_LENGTH), c_uint(TEXT_LENGTH)
    win.QueryFullProcessImageNameW(process, 0, path, byref(length))
    token, integrity = c_void_p(), HIGH_INTEGRITY
    if win.OpenProcessToken(process, TOKEN_QUERY, byref(token)):
        label = (c_void_p * 16)()  # a pointer to a SID, attributes, and room for the SID
        if win.GetTokenInformation(token, TOKEN_INTEGRITY_LEVEL, label, sizeof(label), byref(length)):
            integrity = win.GetSidSubAuthority(label[0], 0)[0]
        win.CloseHandle(token)
    win.CloseHandle(process)
    return _Process(PureWindowsPath(path.value).stem, integrity)
