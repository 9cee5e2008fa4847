"""The checks that ask a VNC server. Input cannot be kept from its programs, so none is sent."""

import time

from tercet.core.errors import PortError
from tercet.core.ports import Ports
from tercet.desktop.check_results import Result
from tercet.desktop.vnc.connection import LOST
from tercet.desktop.vnc.screen import VncScreen

SLOW = 0.5  # seconds for a round trip, which every action and every hover then costs


class Checks:
    def __init__(self, ports: Ports, display: str | None) -> None:
        assert isinstance(ports.screen, VncScreen)
        self._connection = ports.screen.connection

    def system(self) -> str:
        address = self._connection.address
        pictures = "lossless" if address.quality is None else f"JPEG of quality {address.quality}"
        return f"VNC on {address}, named {self._connection.client.desktop}; {pictures}, and not encrypted"

    def input_(self, ports: Ports) -> Result:
        connection, began = self._connection, time.monotonic()
        is_answered = connection.sync()
        while not is_answered():
            if connection.failure or time.monotonic() - began > LOST:
                raise PortError(connection.failure or "the server does not answer a request for a pixel")
            time.sleep(0.002)
        seconds = time.monotonic() - began
        found = f"a round trip takes {seconds * 1000:.0f} ms"
        if connection.client.relative:
            found += ", and the guest has a relative mouse, so it takes keys and no click on a target"
            return Result("warning", found, "start QEMU with -usb -device usb-tablet, and let the guest boot")
        if seconds > SLOW:
            return Result(
                "warning", found, "run Tercet nearer to the server, or add ?quality=8 to the address"
            )
        return Result("ok", f"{found}; none was sent, and a view-only server would drop it without a word")

    def scale(self) -> Result:
        return Result("skipped", "VNC does not tell the scale")

    def keyboard(self) -> Result:
        if self._connection.client.relative is None:
            return Result("ok", "text is sent as characters, which the server finds keys for")
        return Result(
            "warning",
            "QEMU turns characters into the keys of one layout, and drops those that it lacks",
            "give the guest a US layout, and type only ASCII",
        )
