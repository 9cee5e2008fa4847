"""Headless Wayland compositors. Mutter is not in CI; scripts/test-mutter sets the variable that adds it."""

import sys

from tercet.core.geometry import Point
from tests.programs import until
from tests.wayland import compositors


class Sway:
    """A GTK window on sway."""

    live, lacks = True, ("pointer", "echo")
    title, dialog, size = "Witness", "Question", (320, 200)
    target = Point(37, 151)
    until = staticmethod(until)

    def __init__(self, request, stack):
        self.compositor = stack.enter_context(self.start())
        self.compositor.enter(request.getfixturevalue("monkeypatch"))
        whole = "windows" in self.lacks
        self.program = compositors.Witness(self.compositor, self.title, None if whole else self.size)
        self.ports = self.compositor.open(None if whole else self.title)
        until(self.program.has_focus)

    def start(self):
        return compositors.Sway()

    def typed(self):
        return self.program.typed()

    def clicks(self):
        return self.program.events().count(["ButtonRelease", 1, *self.target])

    def change(self):
        self.program.paint("#ff0000")

    def open_dialog(self):
        self.program.open(self.dialog, [160, 90])

    def close_dialog(self):
        self.program.shut(self.dialog)


class Mutter(Sway):
    """A full-screen GTK window on a Mutter with no portal."""

    lacks, size = ("windows", "pointer", "echo"), compositors.SIZE

    def start(self):
        return compositors.Mutter()


class Portal(Mutter):
    """The same through the desktop portal."""

    def start(self):
        return compositors.Mutter(portal=True)


MACHINES = {"sway": Sway} if sys.platform == "linux" else {}
if compositors.WITH_MUTTER:
    MACHINES |= {"mutter": Mutter, "portal": Portal}
