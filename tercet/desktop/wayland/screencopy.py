"""Pictures by wlr-screencopy. A request waits on each output, and is answered when something is drawn."""

import math
import mmap
import time
from typing import Any, Literal

import cv2
import numpy as np
from pywayland.protocol.wayland import WlOutput, WlShm
from pywayland.protocol.xdg_output_unstable_v1 import ZxdgOutputManagerV1

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.ports import UNCHANGED, Unchanged
from tercet.desktop.wayland.clipboard import Clipboard
from tercet.desktop.wayland.connection import Connection
from tercet.desktop.wayland.linux import memory_file
from tercet.desktop.wayland.monitors import Monitor, bounds, compose, equal
from tercet.desktop.wayland.protocols import SCREENCOPY

MAX_AGE = 0.1  # seconds, or three ticks; in place of an older picture, a grab waits for a new one
COPY_LIMIT = 2.0  # seconds for a picture, which comes with the next refresh unless the monitor is off
Y_INVERT, FLIPPED = 1, 4  # a frame's flag; the bit of an output's transform, above its quarter turns

# The bytes of a pixel, and its conversion to BGRA.
_FORMATS: dict[int, tuple[int, int | None]] = {
    WlShm.format.xrgb8888: (4, None),
    WlShm.format.argb8888: (4, None),
    WlShm.format.xbgr8888: (4, cv2.COLOR_RGBA2BGRA),
    WlShm.format.abgr8888: (4, cv2.COLOR_RGBA2BGRA),
    WlShm.format.rgb888: (3, cv2.COLOR_BGR2BGRA),
    WlShm.format.bgr888: (3, cv2.COLOR_RGB2BGRA),
}


class _Output:
    def __init__(self, output: Any, logical: Any, screencopy: Any, shm: Any) -> None:
        self._output, self._screencopy, self._shm = output, screencopy, shm
        self._logical = logical  # Its events come only while something refers to it.
        self.rect = Rect(0, 0, 1, 1)
        self.picture: Image | None = None
        self.failure = ""
        self.changed = False
        self.taken = -math.inf  # the picture is no older than this
        self.unanswered = -math.inf  # when the request was last known to have no answer
        self.frame: Any = None  # the request
        self.urgent = False  # it does not wait for drawing
        self._buffer: Any = None
        self._form = (0, 0, 0, 0)  # the buffer's format, width, height and stride
        self._transform = self._flags = 0
        output.dispatcher["geometry"] = lambda *facts: setattr(self, "_transform", facts[-1])
        logical.dispatcher["logical_position"] = lambda _, x, y: self._place(x=x, y=y)
        logical.dispatcher["logical_size"] = lambda _, w, h: self._place(width=max(w, 1), height=max(h, 1))

    def request(self, urgent: bool) -> None:
        self.cancel()
        self.frame = self._screencopy.capture_output(False, self._output)
        self.urgent, self.unanswered = urgent, time.monotonic()
        self.frame.dispatcher["buffer"] = self._copy
        self.frame.dispatcher["flags"] = lambda _, flags: setattr(self, "_flags", flags)
        self.frame.dispatcher["ready"] = lambda *_: self._finish(self._read())
        self.frame.dispatcher["failed"] = lambda _: self._finish(None, "a monitor is off or is changing")

    def cancel(self) -> None:
        frame, self.frame, self.urgent = self.frame, None, False
        if frame is not None:
            frame.destroy()

    def _place(self, **sides: int) -> None:
        self.rect, self.changed, self.taken = self.rect._replace(**sides), True, -math.inf

    def _copy(self, frame: Any, code: int, width: int, height: int, stride: int) -> None:
        if code not in _FORMATS:
            return self._finish(None, f"a monitor's pixel format, {code:#x}, has not 8 bits a colour")
        if self._form != (code, width, height, stride):
            if self._buffer is not None:
                self._buffer.destroy()
            with memory_file(height * stride) as file:
                self._memory = mmap.mmap(file.fileno(), 0)
                pool = self._shm.create_pool(file.fileno(), height * stride)
            self._buffer = pool.create_buffer(0, width, height, stride, code)
            self._form = code, width, height, stride
            pool.destroy()
        (frame.copy if self.urgent else frame.copy_with_damage)(self._buffer)
        return None

    def _read(self) -> Image:
        code, width, height, stride = self._form
        depth, conversion = _FORMATS[code]
        pixels: Any = np.ndarray((height, width, depth), np.uint8, self._memory, strides=(stride, depth, 1))
        pixels = pixels if conversion is None else cv2.cvtColor(pixels, conversion)
        pixels = np.rot90(pixels[::-1] if self._flags & Y_INVERT else pixels, -(self._transform % FLIPPED))
        return np.array(pixels[:, ::-1] if self._transform & FLIPPED else pixels, order="C")

    def _finish(self, picture: Image | None, failure: str = "") -> None:
        self.changed |= not equal(picture, self.picture)
        self.picture, self.failure, self.taken = picture, failure, self.unanswered
        self.cancel()


class Screencopy:
    """A `FrameSource`, in the compositor's logical units."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._screencopy, self._shm = connection.bind(SCREENCOPY, 2), connection.bind(WlShm)
        self._geometry = connection.bind(ZxdgOutputManagerV1)
        self._outputs: dict[int, _Output] = {}
        self.failure = ""
        self.poll()

    def rects(self) -> list[Rect]:
        """Of the monitors."""
        return [output.rect for output in self._outputs.values()]

    def screen(self) -> Rect:
        return bounds(self.rects())

    def poll(self) -> bool:
        """Collects the pictures that have come, and asks for the next. True if any is new."""
        began = time.monotonic()
        self._connection.poll()
        numbers = self._connection.offers(WlOutput.name)
        if numbers != list(self._outputs):
            self._find_outputs(numbers)
        answered = [output for output in self._outputs.values() if output.frame is None]
        for output in self._outputs.values():
            output.unanswered = began
        for output in answered:
            output.request(urgent=False)
        if answered:
            self._connection.sync()  # for the buffer's form, after which the copy can be asked for
            self._connection.poll()
        return not self._outputs or any(output.changed for output in self._outputs.values())

    def drawn(self, rect: Rect) -> bool:
        """Whether a monitor under `rect` has changed since the last call."""
        self.poll()
        under = [output.changed for output in self._outputs.values() if output.rect.overlap(rect)]
        for output in self._outputs.values():
            output.changed = False
        return any(under) or not under

    def grab(self, rect: Rect, screen: Rect) -> Image | None:
        self.poll()
        outputs = [output for output in self._outputs.values() if output.rect.overlap(rect)]
        old = [each for each in outputs if time.monotonic() - each.taken > MAX_AGE and not each.urgent]
        for output in old:
            output.request(urgent=True)
        if not self._connection.wait(lambda: not any(output.urgent for output in old), COPY_LIMIT):
            for output in old:  # their requests stay, and later grabs do not wait for them
                output.picture, output.failure = None, "a monitor gives no picture, and may be off"
        monitors = [Monitor(each.rect, each.picture) for each in outputs if each.picture is not None]
        if not outputs or len(monitors) < len(outputs):
            self.failure = next((each.failure for each in outputs if each.failure), "it is on no monitor")
            return None
        return compose(monitors, rect)

    def _find_outputs(self, numbers: list[int]) -> None:
        known, self._outputs = self._outputs, {}
        for number in numbers:
            if number not in known:
                output = self._connection.bind(WlOutput, 1, number)
                logical = self._geometry.get_xdg_output(output)
                known[number] = _Output(output, logical, self._screencopy, self._shm)
            self._outputs[number] = known.pop(number)
            self._outputs[number].changed = True
        for gone in known.values():
            gone.cancel()
        self._connection.sync()


class WholeScreen:
    """The Screen of a compositor that tells nothing of windows."""

    fresh = True

    def __init__(self, source: Screencopy, clipboard: Clipboard) -> None:
        self._source, self.clipboard = source, clipboard
        self._showing = False
        first = source.grab(source.screen(), source.screen())
        if first is None:
            raise TercetError(f"the screen cannot be captured: {source.failure}")
        self._shape = first.shape

    def rect(self) -> Rect:
        """Of the last picture."""
        return Rect(0, 0, self._shape[1], self._shape[0])

    def grab(self) -> Image | Literal[Unchanged.UNCHANGED] | None:
        if not self._source.drawn(self._source.screen()) and self._showing:
            return UNCHANGED
        picture = self._source.grab(self._source.screen(), self._source.screen())
        self._showing = picture is not None
        self._shape = self._shape if picture is None else picture.shape
        return picture
