"""The platform's own desktop: Xvfb, or that of Windows or macOS."""

import sys

from tercet.core.geometry import Point
from tercet.desktop import open_desktop
from tests.programs import Witness, until

PLATFORM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "x11")


class Desktop:
    """A Tk window on the platform's own desktop."""

    live, lacks = True, ()
    title, dialog, size = "Witness", "Question", (320, 200)
    target = Point(37, 151)
    until = staticmethod(until)

    def __init__(self, request, stack):
        if PLATFORM == "x11":
            request.getfixturevalue("display")
        self.program = stack.enter_context(Witness())
        self.ports = open_desktop(self.title)
        stack.callback(self.ports.close)
        until(self.program.has_focus)

    def typed(self):
        return self.program.typed()

    def clicks(self):
        return self.program.events().count(["ButtonRelease", 1, *self.target])

    def change(self):
        self.program.paint("#ff0000")

    def open_dialog(self):
        self.program.open(self.dialog, [120, 140, 160, 90], "dialog")

    def close_dialog(self):
        self.program.shut(self.dialog)


class Mac(Desktop):
    """There the frame includes the title bar, and a click in a rounded corner misses the window."""

    rounding = 16

    def __init__(self, request, stack):
        super().__init__(request, stack)
        bar = self.program.rect().y - self.ports.windows.layout().to_hands.point(Point(0, 0)).y
        self.size = (Desktop.size[0], Desktop.size[1] + bar)
        self.target = Point(Desktop.target.x, Desktop.target.y + bar)

    def clicks(self):
        return self.program.events().count(["ButtonRelease", 1, *Desktop.target])


MACHINES = {PLATFORM: Mac if PLATFORM == "macos" else Desktop}
