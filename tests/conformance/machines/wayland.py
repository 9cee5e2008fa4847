"""Headless Wayland compositors. Mutter is not in CI; scripts/test-mutter sets the variable that adds it."""

import sys

from tests.conformance.machines.native import Desktop
from tests.programs import until
from tests.wayland import compositors


class Sway(Desktop):
    """A GTK window on sway."""

    lacks = ("pointer", "echo")

    def __init__(self, request, stack):
        self.compositor = stack.enter_context(self.start())
        self.compositor.enter(request.getfixturevalue("monkeypatch"))
        whole = "windows" in self.lacks
        self.program = compositors.Witness(self.compositor, self.title, None if whole else self.size)
        self.ports = self.compositor.open(None if whole else self.title)
        until(self.program.has_focus)

    def start(self):
        return compositors.Sway()

    def open_dialog(self):
        self.program.open(self.dialog, [160, 90])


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
