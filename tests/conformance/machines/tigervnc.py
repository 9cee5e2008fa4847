"""TigerVNC, by its X display and over VNC."""

from tercet.core.geometry import Point
from tercet.desktop import open_desktop
from tests.programs import Witness, until
from tests.vnc.servers import tigervnc, use


class ByDisplay:
    live, lacks = True, ()
    title, dialog, size = "Witness", "Question", (320, 200)
    target = Point(37, 151)
    until = staticmethod(until)

    def __init__(self, request, stack):
        server = use(stack.enter_context(tigervnc((640, 480))), request.getfixturevalue("monkeypatch"))
        self.program = stack.enter_context(Witness())
        until(self.program.has_focus)
        self.ports = self.open(server)
        stack.callback(self.ports.close)

    def open(self, server):
        return open_desktop(self.title, display=server.display)

    def typed(self):
        return self.program.typed()

    def clicks(self):
        return self.program.events().count(["ButtonRelease", 1, *ByDisplay.target])

    def change(self):
        self.program.paint("#ff0000")

    def open_dialog(self):
        self.program.open(self.dialog, [120, 140, 160, 90], "dialog")

    def close_dialog(self):
        self.program.shut(self.dialog)


class OverVnc(ByDisplay):
    lacks, size = ("windows", "pointer", "echo"), (640, 480)

    def open(self, server):
        window = self.program.rect()
        self.target = Point(window.x + self.target.x, window.y + self.target.y)
        return open_desktop(display=server.address)


MACHINES = {"tigervnc-x11": ByDisplay, "tigervnc": OverVnc}
