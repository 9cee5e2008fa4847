"""One TCP connection to a VNC server. One thread reads it, and any may send."""

import selectors
import socket
import struct
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tercet.core.errors import PortError
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.desktop.vnc.address import Address
from tercet.desktop.vnc.probes import Probes
from tercet.desktop.vnc.protocol import Client, LoginError

# Seconds between requests for changes. They do not wait for answers, so a delay costs no frames.
REQUEST_PERIOD = 1 / 30
PROBE_PERIOD = 0.1
# Seconds of silence past the round trip, after which the last picture no longer stands. With the probes'
# period it is less than the judge's `quiet`, so that a stall cannot pass for a screen at rest.
STALLED = 0.25
LOST = 5.0  # seconds of silence after which the connection is given up
LONGEST_QUEUE = 1.5  # seconds that requests may wait at a slow server, before no more are made
# Without input a server dozes: x11vnc after a minute, and QEMU at once, until it looks only every 3 s.
WAKE_PERIOD = 10.0  # seconds between releases of no key, which keep it awake; QEMU gets one with each probe
CHUNK = 1 << 20  # bytes
VOID_SYMBOL = 0xFFFFFF  # the keysym of no key
# What the decoders raise on data that are malformed.
MALFORMED = (ValueError, TypeError, IndexError, RuntimeError, StopIteration, struct.error, zlib.error)
RESET_ON_CLOSE = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)


class Connection:
    def __init__(self, address: Address) -> None:
        """Returns once it has logged in."""
        self.address = address
        self.picture: Image | None = None
        self.stalled = False
        self.failure: str | None = None  # why it has ended
        self._lock = threading.RLock()  # for the order of what is sent, and for the probes
        self._queued: list[bytes] = []
        self._probed = self._requested = float("-inf")
        self._screen: Rect | None = None
        self._probes = Probes(0.0)
        self.client = Client(address, self._queued.append, self._note_update)
        try:
            self._socket = socket.create_connection((address.host, address.port), LOST)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise PortError(f"cannot connect to {address} ({cause}); check that the server runs") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._socket, selectors.EVENT_READ)
        self._heard = self._updated = self._woken = time.monotonic()
        try:
            self._probes = Probes(self._log_in())
        except BaseException:
            self.close()
            raise

    def poll(self) -> None:
        """Asks for changes, and takes what comes within a moment."""
        with self._failing():
            now = time.monotonic()
            if now - self._requested >= REQUEST_PERIOD:
                self._requested = now
                # Asking for more while an update is still coming would fill a slow link's queues.
                with self._lock:
                    queued = self._probes.waited(now) > LONGEST_QUEUE
                if not (self.client.updating or self.stalled or queued):
                    self._request(probe=now - self._probed >= PROBE_PERIOD)
            if not self._receive(self._requested + REQUEST_PERIOD - now) or self.client.updating:
                with self._lock:
                    now = time.monotonic()
                    overdue = self._probes.waited(now) - self._probes.round_trip
                    self.stalled |= min(overdue, now - self._updated) > STALLED

    def keys(self, *events: tuple[int, bool]) -> None:
        """Keysyms, each with whether it goes down. One write, so that a stall cannot come between them."""
        with self._failing(), self._sending():
            for keysym, down in events:
                self.client.keyEvent(keysym, down)

    def pointer(self, x: int, y: int, *masks: int) -> None:
        with self._failing(), self._sending():
            for mask in masks:
                self.client.pointerEvent(x, y, mask)

    def sync(self) -> Callable[[], bool]:
        """Gives a test of whether the server has taken all that was sent, and the picture has caught up."""
        now = time.monotonic()
        with suppress(PortError), self._failing():
            self._request(probe=True)
        return lambda: self._probes.answered >= now

    def close(self) -> None:
        with self._lock:
            if self.failure is None:
                self._drain()
            self.failure = self.failure or f"the connection to {self.address} was closed"
            self._selector.close()
            self._socket.close()

    def _drain(self) -> None:
        """Closing with unread data would reset the connection, and the last releases might be lost."""
        deadline = time.monotonic() + 1
        with suppress(OSError):
            self._socket.settimeout(1)
            self._socket.shutdown(socket.SHUT_WR)
            while self._socket.recv(CHUNK) and time.monotonic() < deadline:
                pass

    def _log_in(self) -> float:
        """The time that the server's last answer took."""
        with self._failing():
            while True:
                began = time.monotonic()
                self._receive(LOST, until_ready=True)
                if self.client.ready:
                    return self._heard - began

    def _request(self, *, probe: bool) -> None:
        with self._sending():
            if self._screen is None:
                return  # the whole picture has been asked for, and has not come yet
            self.client.framebufferUpdateRequest(incremental=True)
            if probe and (x := self._probes.send(now := time.monotonic(), self._screen.width)) is not None:
                self._probed = now
                self.client.framebufferUpdateRequest(x, 0, 1, 1)
                if self.client.relative is not None or now - self._woken > WAKE_PERIOD:
                    self._woken = now
                    self.client.keyEvent(VOID_SYMBOL, False)

    def _receive(self, seconds: float, *, until_ready: bool = False) -> bool:
        if not self._selector.select(max(0.0, seconds)):
            if until_ready or time.monotonic() - self._heard > LOST:
                raise PortError(f"it sent nothing for {LOST:g} s")
            return False
        if not (data := self._socket.recv(CHUNK)):
            raise PortError("it closed the connection")
        self._heard = time.monotonic()
        with self._sending():
            self.client.dataReceived(data)
        return True

    def _note_update(self, rects: list[Rect]) -> None:
        framebuffer = self.client.framebuffer
        if (picture := framebuffer.commit()) is not None:
            self.picture = picture
        if not framebuffer.is_complete:
            self.client.framebufferUpdateRequest(incremental=bool(rects))
            return
        if framebuffer.rect != self._screen:
            self._screen = framebuffer.rect
            self._probes.forget()
        self._updated, self.stalled = time.monotonic(), False
        self._probes.note_update(self._updated, rects)

    @contextmanager
    def _sending(self) -> Iterator[None]:
        """Sends what the client writes meanwhile."""
        with self._lock:
            self._queued.clear()
            yield
            if self._queued:
                self._socket.sendall(b"".join(self._queued))

    @contextmanager
    def _failing(self) -> Iterator[None]:
        """Any failure ends the connection, and is passed on as a `PortError` that names the server."""
        if self.failure is not None:
            raise PortError(self.failure)
        try:
            yield
        except (PortError, OSError, *MALFORMED) as error:
            cause = str(getattr(error, "strerror", None) or error)
            cause = cause if isinstance(error, PortError | OSError) else f"it sent malformed data ({cause})"
            self.failure = self.failure or f"the connection to {self.address} failed: {cause}"
            with suppress(OSError):  # input that is still queued must not arrive long after its time
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
            raise (LoginError if isinstance(error, LoginError) else PortError)(self.failure) from None
