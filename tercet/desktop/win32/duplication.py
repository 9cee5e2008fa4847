"""Pictures and reports of change from Desktop Duplication, with GDI as the reference and the fallback.

A duplicate is not always what GDI shows. Without a hardware cursor, as in many virtual machines, it holds
the pointer, and HDR alters its colours. So it is used only after it has once equalled GDI's picture with the
pointer as it is now. Until then it only tells when to capture.
"""

import time
from collections import deque
from collections.abc import Callable
from multiprocessing.shared_memory import SharedMemory
from typing import NamedTuple

import numpy as np

from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.desktop.check_results import Result
from tercet.desktop.child_process import START_LIMIT, ChildProcess
from tercet.desktop.view import FrameSource
from tercet.desktop.win32 import duplicator

PATIENCE = 0.05  # seconds for an answer; past it, GDI is quicker than waiting
RETRY = 10.0  # seconds between starts of a duplicator that has worked before, as on a locked session
CURSOR_REACH = 256  # pixels from its hot spot, at the largest pointer size that Windows offers
SETTLED = 3  # looks at the pointer, a tick apart, within which a duplicate may still show its old state
NO_CURSOR = 0
BLACK = np.uint32(0xFF00_0000)  # opaque; each source fills the fourth byte in its own way


class Cursor(NamedTuple):
    shape: int
    place: Point


class Duplication:
    """`cursor` tells how the pointer looks and where it is, or gives None while it is hidden."""

    def __init__(self, gdi: FrameSource, cursor: Callable[[], Cursor | None]) -> None:
        self._gdi, self._cursor = gdi, cursor
        self._screen: Rect | None = None
        self._child: ChildProcess | None = None
        self._memory: SharedMemory | None = None
        self._began, self._worked = 0.0, False
        self._cursors: deque[Cursor | None] = deque(maxlen=SETTLED)
        self._verified: set[int] = set()  # the pointer's shapes with which duplicates have equalled GDI
        self._current: Rect | None = None  # what the shared picture showed at the last look
        self._new = False  # that look found a change, and no picture has been taken since
        self._missed = False  # GDI has shown a change that has not been reported yet
        self._last: Image | None = None

    @property
    def failure(self) -> str:
        return self._gdi.failure

    def start(self, screen: Rect) -> None:
        """It does not wait. Pictures come from GDI until the duplicator is ready."""
        self._duplicator(screen)

    def check(self, screen: Rect) -> Result:
        child = self._duplicator(screen)
        if child.ready(START_LIMIT):
            return Result("ok", "Desktop Duplication works, so the screen is captured only when it changes")
        return Result(
            "warning",
            f"Desktop Duplication does not work ({child.failure or 'it did not start in time'}), "
            "so GDI captures the screen on every tick",
            "it needs the package dxcam and a graphics driver that supports it; "
            "on a laptop with two adapters, run Python on the integrated one",
        )

    def changed(self, rect: Rect, screen: Rect) -> bool:
        """Whether the rectangle may look different from the last time that this was asked."""
        self._cursors.append(self._cursor())
        answer = self._duplicator(screen).ask(PATIENCE, "update", *rect)
        self._missed = self._missed and not answer
        self._new = answer is True or self._current != rect
        self._current = None if answer is None else rect
        return self._new or self._missed or answer is None

    def grab(self, rect: Rect, screen: Rect) -> Image | None:
        new, self._new = self._new, False
        if (rect, screen) != (self._current, self._screen):
            self._last = self._reference(rect, screen)
            return self._last
        duplicate, shapes = self._duplicate(rect, screen), self._shapes(rect)
        if new and shapes <= self._verified:
            self._last = duplicate
            return duplicate
        picture = self._reference(rect, screen)
        if picture is not None and _is_black(picture) and not _is_black(duplicate):
            picture = duplicate  # GDI shows exclusive full screen as black
        elif _same(picture, duplicate):
            self._verify(rect, duplicate)
        elif not new:  # an audit of a still screen
            self._verified.clear()
            self._missed = self._missed or not _same(picture, self._last)
        self._last = picture
        return picture

    def close(self) -> None:
        if self._child:
            self._child.close()
        if self._memory:
            self._memory.close()
            self._memory.unlink()
        self._child = self._memory = self._current = None
        self._verified.clear()

    def _duplicator(self, screen: Rect) -> ChildProcess:
        child = self._child
        self._worked = self._worked or bool(child and child.started)
        again = child and child.failure and self._worked and time.monotonic() - self._began >= RETRY
        if child is None or again or screen != self._screen:
            self.close()
            self._screen, self._began = screen, time.monotonic()
            self._memory = SharedMemory(create=True, size=4 * max(1, screen.area))
            child = self._child = ChildProcess(duplicator.__name__, self._memory.name, screen)
        return child

    def _reference(self, rect: Rect, screen: Rect) -> Image | None:
        picture = self._gdi.grab(rect, screen)
        return None if picture is None else _opaque(picture)

    def _duplicate(self, rect: Rect, screen: Rect) -> Image:
        picture = np.zeros((rect.height, rect.width), np.uint32)
        if self._memory and (part := rect.overlap(screen)):
            shared = duplicator.pixels(self._memory, screen)
            picture[part.moved(-rect.x, -rect.y).slices] = shared[part.moved(-screen.x, -screen.y).slices]
        return _opaque(picture.view(np.uint8).reshape(rect.height, rect.width, 4))

    def _shapes(self, rect: Rect) -> set[int]:
        """Those that a duplicate of this rectangle could hold."""
        near = rect.grown(CURSOR_REACH)
        return {NO_CURSOR, *(each.shape for each in self._cursors if each and near.contains(each.place))}

    def _verify(self, rect: Rect, duplicate: Image) -> None:
        if not _is_black(duplicate):  # black is black in any colour space, and is all that some drivers give
            self._verified.add(NO_CURSOR)
            cursor = self._cursors[-1]
            if cursor and rect.contains(cursor.place) and self._cursors.count(cursor) == SETTLED:
                self._verified.add(cursor.shape)


def _opaque(picture: Image) -> Image:
    picture.view(np.uint32)[...] |= BLACK
    return picture


def _is_black(picture: Image) -> bool:
    return bool(picture.view(np.uint32).max() == BLACK)


def _same(picture: Image | None, other: Image | None) -> bool:
    if picture is None or other is None:
        return False
    return np.array_equal(picture.view(np.uint32), other.view(np.uint32))
