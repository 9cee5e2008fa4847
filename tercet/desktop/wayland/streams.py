"""The Screen of a remote desktop session: the latest picture of each PipeWire stream."""

import math
import socket
import threading
import time
from contextlib import ExitStack
from typing import Any, Literal

from tercet.core import forks
from tercet.core.errors import PortError, TercetError, missing_extra
from tercet.core.geometry import Point, Rect, Transform
from tercet.core.images import Image
from tercet.core.ports import UNCHANGED, Unchanged
from tercet.desktop.wayland.bus import Bus
from tercet.desktop.wayland.clipboard import Clipboard
from tercet.desktop.wayland.connection import Connection
from tercet.desktop.wayland.monitors import Monitor, bounds, compose, equal
from tercet.desktop.wayland.remote import Session, Stream

FIRST_PICTURE = 10.0  # seconds for the streams to be linked and to give one
REOPEN_LIMIT = 2.0  # seconds for which the old picture stands while that happens again
REST = 1.2  # seconds without a change or input: longer than a clock's second, and shorter than `respond`
STALL = 0.5  # seconds between two grabs, in which the reader may have stood still too
POLL = 0.01  # seconds between looks for a picture
UNTHROTTLED = 0.0  # seconds between pictures. Any limit would drop the last of a burst, and none follows it.


def library() -> Any:
    try:
        import pipewire_capture
    except ModuleNotFoundError:
        raise missing_extra("pipewire-capture", "wayland") from None
    except ImportError as error:
        raise TercetError(
            f"PipeWire cannot be loaded ({error}); on Debian, run: apt install pipewire"
        ) from None
    return pipewire_capture


class Streams:
    """A stream sends a picture only on a change, and drops those that come while its reader is stalled.

    So the last of a burst can be lost for good. A stream that is opened again starts with the present
    picture. That is done after a stall, and once each time that the screen has come to rest.
    """

    fresh = True

    def __init__(self, stack: ExitStack, connection: Connection, bus: Bus, session: Session) -> None:
        self._connection, self._bus, self._session = connection, bus, session
        self.clipboard = Clipboard(connection)
        self._closings = stack.enter_context(bus.listening(path=session.path, member="Closed"))
        self._ended = ""
        self._captures: list[Any] = []
        self._switch = threading.Thread()
        forks.own(self)  # a child that finalised a capture would wait for a thread that it has not
        stack.callback(self._close)
        self._reopen()
        monitors = self._latest(FIRST_PICTURE)
        if monitors is None:
            raise TercetError(
                f"PipeWire gave no picture of the screen in {FIRST_PICTURE:g} s; check that wireplumber "
                "is running, that the monitor is on, and that it has at most 4,096 pixels a side"
            )
        self._monitors, self._frame = monitors, compose(monitors, bounds(each.rect for each in monitors))
        self._showing = False
        self._grabbed, self._audit_at = time.monotonic(), math.inf

    def rect(self) -> Rect:
        """Of the last picture."""
        return Rect(0, 0, self._frame.shape[1], self._frame.shape[0])

    def expect_change(self) -> None:
        self._audit_at = time.monotonic() + REST

    def grab(self) -> Image | Literal[Unchanged.UNCHANGED] | None:
        self._check_session()
        now = time.monotonic()
        stalled = now - self._grabbed > STALL
        if stalled or now >= self._audit_at:
            self._audit_at = math.inf
            self._reopen()
        monitors = self._latest(REOPEN_LIMIT if stalled else 0.0)
        # A stall can also come within a grab, and is then found by the next.
        self._grabbed = time.monotonic() if stalled else now
        if monitors is None:
            self._showing &= self._grabbed - self._opened < REOPEN_LIMIT
            if self._grabbed - self._opened > FIRST_PICTURE:
                self._audit_at = self._grabbed
            return UNCHANGED if self._showing else None
        pairs = zip(monitors, self._monitors, strict=True)
        if self._showing and all(equal(new.picture, old.picture) for new, old in pairs):
            return UNCHANGED
        self.expect_change()
        self._monitors, self._showing = monitors, True
        self._frame = monitors[0].picture if len(monitors) == 1 else compose(monitors, self._bounds())
        return self._frame

    def locate(self, point: Point) -> tuple[Stream, Monitor, float, float]:
        """The monitor nearest to a pixel of the frame, and how far across and down that is, from 0 to 1."""
        to_frame = Transform.between(self._bounds(), self.rect())

        def nearest(monitor: Monitor) -> tuple[int, float, float]:
            rect = to_frame.rect(monitor.rect)
            x, y = min(max(point.x, rect.x), rect.right - 1), min(max(point.y, rect.y), rect.bottom - 1)
            # A quarter into the pixel, so that programs find it whether they round or cut off.
            across, down = (x - rect.x + 0.25) / rect.width, (y - rect.y + 0.25) / rect.height
            return abs(x - point.x) + abs(y - point.y), across, down

        stream, monitor = min(
            zip(self._session.streams, self._monitors, strict=True), key=lambda each: nearest(each[1])
        )
        return stream, monitor, *nearest(monitor)[1:]

    def _bounds(self) -> Rect:
        return bounds(monitor.rect for monitor in self._monitors)

    def _check_session(self) -> None:
        """A stream whose source has gone keeps its last picture, and says nothing."""
        self._connection.poll()
        if self._bus.receive(self._closings, 0):
            self._ended = "it was stopped at the desktop, or the monitors changed"
        for capture in self._captures:
            if capture.window_invalid:
                self._ended = self._ended or capture.error or "its stream ended"
        if self._ended:
            raise PortError(f"the screen is no longer shared: {self._ended}")

    def _reopen(self) -> None:
        def switch(old: list[Any], new: list[Any]) -> None:
            for capture in old:  # first, since a second reader gets no picture until the next change
                capture.stop()
            for capture in new:
                capture.start()

        new = []
        for stream in self._session.streams:
            with socket.socket(fileno=self._session.open_pipewire()) as link:
                new.append(library().CaptureStream(link.fileno(), stream.node, 0, 0, UNTHROTTLED))
        self._finish_switch()
        self._switch = threading.Thread(target=switch, args=[self._captures, new], name="tercet-pipewire")
        self._switch.start()
        self._captures, self._opened = new, time.monotonic()

    def _finish_switch(self) -> None:
        if self._switch.is_alive():
            self._switch.join()

    def _latest(self, patience: float) -> list[Monitor] | None:
        deadline = time.monotonic() + patience
        while True:
            pictures = [capture.get_frame() for capture in self._captures]
            if all(picture is not None for picture in pictures):
                break
            if time.monotonic() >= deadline:
                return None
            self._check_session()
            time.sleep(POLL)
        return [
            Monitor(stream.rect or Rect(0, 0, picture.shape[1], picture.shape[0]), picture)
            for stream, picture in zip(self._session.streams, pictures, strict=True)
        ]

    def _close(self) -> None:
        self._finish_switch()
        for capture in self._captures:
            capture.stop()
