"""TigerVNC, by its X display and over VNC."""

from tercet.core.geometry import Point
from tercet.desktop import open_desktop
from tests.conformance.machines.native import Desktop
from tests.programs import Witness, until
from tests.vnc.servers import tigervnc, use


class ByDisplay(Desktop):
    def __init__(self, request, stack):
        server = use(stack.enter_context(tigervnc((640, 480))), request.getfixturevalue("monkeypatch"))
        self.program = stack.enter_context(Witness())
        until(self.program.has_focus)
        self.ports = self.open(server)
        stack.callback(self.ports.close)

    def open(self, server):
        return open_desktop(self.title, display=server.display)

    def clicks(self):
        """The program counts them in its own coordinates, also where `target` is in the screen's."""
        return self.program.events().count(["ButtonRelease", 1, *Desktop.target])


class OverVnc(ByDisplay):
    lacks, size = ("windows", "pointer", "echo"), (640, 480)

    def open(self, server):
        window = self.program.rect()
        self.target = Point(window.x + self.target.x, window.y + self.target.y)
        return open_desktop(display=server.address)


MACHINES = {"tigervnc-x11": ByDisplay, "tigervnc": OverVnc}
