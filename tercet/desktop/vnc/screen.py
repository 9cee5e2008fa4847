"""The Screen port: a thread keeps a connection to the server, and makes another when that is lost."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from tercet.core.errors import PortError
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.ports import UNCHANGED, Unchanged
from tercet.desktop.vnc.address import Address
from tercet.desktop.vnc.connection import Connection
from tercet.desktop.vnc.protocol import LoginError

FIRST_PICTURE = 60.0  # seconds; a large screen takes several on a slow link
FIRST_RETRY, SLOWEST_RETRY = 0.25, 2.0  # seconds between attempts to connect again


class VncScreen:
    fresh = True

    def __init__(self, address: Address) -> None:
        self.connection = _with_picture(Connection(address))
        self.on_poll: Callable[[], None] = lambda: None  # called on the thread, about 30 times a second
        self.on_reconnect: Callable[[Connection], None] = lambda _: None  # before it is put to use
        self.dark = False  # the last grab gave no picture
        self._shown: tuple[Connection, Image | None] = self.connection, None
        self._damage: list[Rect] | None = None
        self._refusal: str | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tercet-vnc", daemon=True)
        self._thread.start()

    def grab(self) -> Image | Literal[Unchanged.UNCHANGED] | None:
        if self._refusal is not None:
            raise PortError(self._refusal)
        connection, (last, shown) = self.connection, self._shown
        # Even a loss that fell between two grabs is a gap in what was seen.
        unseen = connection.failure or connection.stalled or connection is not last
        picture = None if unseen else connection.picture
        self._shown, self.dark = (connection, picture), picture is None
        if picture is None or shown is None:
            self._damage = None
            return picture
        self._damage = connection.client.framebuffer.damage(shown, picture)
        return UNCHANGED if picture is shown else picture

    def damaged_rects(self) -> list[Rect] | None:
        return self._damage

    def close(self) -> None:
        self._closing.set()
        if self.connection.failure is None:  # else it may be in an attempt to connect, and ends after that
            self._thread.join()

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                with suppress(PortError):
                    while not self._closing.is_set():
                        self.connection.poll()
                        self.on_poll()
            finally:
                self.connection.close()
            self._reconnect()
        self.connection.close()

    def _reconnect(self) -> None:
        pause = FIRST_RETRY
        while not self._closing.wait(pause):
            try:
                connection = Connection(self.connection.address)
                self.on_reconnect(connection)
                self.connection = _with_picture(connection)
                return
            except LoginError as error:
                self._refusal = str(error)
                self._closing.set()
            except PortError:
                pause = min(2 * pause, SLOWEST_RETRY)


def _with_picture(connection: Connection) -> Connection:
    deadline = time.monotonic() + FIRST_PICTURE
    try:
        while connection.picture is None:
            connection.poll()
            if time.monotonic() > deadline:
                raise PortError(f"{connection.address} sent no whole picture in {FIRST_PICTURE:g} s")
    except BaseException:
        connection.close()
        raise
    return connection
