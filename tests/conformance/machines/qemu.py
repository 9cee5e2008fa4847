"""A Linux console over QEMU's VNC server. scripts/test-qemu runs it."""

import struct

from tercet.core.geometry import Point
from tercet.desktop import open_desktop
from tests.programs import until
from tests.vnc.qemu import GUEST, qemu
from tests.vnc.servers import PASSWORD

KEY, ABSOLUTE, LEFT_BUTTON, FULL_SCALE = 1, 3, 0x110, 0x7FFF  # of evdev


class Qemu:
    live, lacks = True, ("windows", "pointer", "echo", "unicode")
    size, target = (720, 400), Point(37, 151)
    until = staticmethod(until)

    def __init__(self, request, stack):
        request.getfixturevalue("monkeypatch").setenv("TERCET_VNC_PASSWORD", PASSWORD)
        self.guest = stack.enter_context(qemu())
        self.ports = open_desktop(display=self.guest.address)
        stack.callback(self.ports.close)

    def typed(self):
        return self.guest.first_line()[2:]

    def clicks(self):
        place, count = [0, 0], 0
        for kind, code, value in struct.iter_unpack("<16xHHi", self.guest.run("cat /tablet")):
            if kind == ABSOLUTE:
                place[code] = round(value * self.size[code] / FULL_SCALE)
            count += (kind, code, value) == (KEY, LEFT_BUTTON, 0) and tuple(place) == self.target
        return count

    def change(self):
        self.guest.run("echo changed >/dev/tty1")


MACHINES = {"qemu": Qemu} if GUEST else {}
