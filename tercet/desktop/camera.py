"""Any OpenCV video source as a Screen: a webcam, a capture card, a stream or a file."""

import threading
import time
from pathlib import Path
from typing import Literal, Self

import cv2
import numpy as np

from tercet.core import forks
from tercet.core.errors import PortError, TercetError
from tercet.core.images import Image
from tercet.core.ports import UNCHANGED, Unchanged

MAX_GAP = 0.5  # seconds for which a picture stands; after that, a silent camera shows nothing
SLOWEST_FPS, USUAL_FPS = 0.1, 30.0  # a source that claims less than the first is taken to have the second
STOP_LIMIT = 2.0  # seconds to wait for a read under way; a dead stream's can take far longer


class Camera:
    """`Camera(0)` is the first device. A file plays in real time from the first `grab`, then shows nothing.

    A thread reads every picture as it comes, so that `grab` neither waits nor gives one from a queue.
    """

    fresh = True

    def __init__(self, source: int | str) -> None:
        self._source = source
        self._video = cv2.VideoCapture(source if isinstance(source, int) else str(source))
        read, first = self._video.read()
        if not read:
            self._video.release()
            raise TercetError(
                f"the video source {source!r} gives no picture; "
                "check that it exists, that no other program is using it, and that OpenCV reads its format"
            )
        fps = self._video.get(cv2.CAP_PROP_FPS)
        self._period = 1 / (fps if fps >= SLOWEST_FPS else USUAL_FPS)
        self.max_gap = max(MAX_GAP, 2 * self._period)
        self._is_file = not isinstance(source, int) and Path(source).is_file()
        self._latest: Image = np.asarray(first, np.uint8)
        self._given: Image | None = None
        self._arrived = time.monotonic()
        self._playing, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._read, name="tercet-camera", daemon=True)
        forks.own(self)  # a child that finalised the device would stop its stream
        self._thread.start()

    def grab(self) -> Image | Literal[Unchanged.UNCHANGED] | None:
        self._playing.set()
        if self._stop.is_set():
            raise PortError(f"the video source {self._source!r} is closed")
        reading, latest = self._thread.is_alive(), self._latest
        if not reading and not self._is_file:
            raise PortError(f"the video source {self._source!r} stopped giving pictures")
        if not self._is_file and time.monotonic() - self._arrived > self.max_gap:
            return None
        if latest is not self._given:
            self._given = latest
            return latest
        return UNCHANGED if reading else None

    def close(self) -> None:
        self._stop.set()
        self._playing.set()
        self._thread.join(STOP_LIMIT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self) -> None:
        try:
            if self._is_file:
                self._playing.wait()
            began, first, offset = time.monotonic(), self._position(), 0.0
            while not self._stop.is_set():
                read, picture = self._video.read()
                if self._is_file:  # by its own timestamps, since a screen recording's rate varies
                    stamp = self._position() - first
                    offset = stamp if stamp > offset else offset + self._period
                    self._stop.wait(began + offset - time.monotonic())
                if not read:
                    break
                self._latest, self._arrived = np.asarray(picture, np.uint8), time.monotonic()
        finally:
            self._video.release()

    def _position(self) -> float:
        return self._video.get(cv2.CAP_PROP_POS_MSEC) / 1000
