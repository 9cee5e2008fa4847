"""Frames that wait for their readings, so that a slow reading delays a decision and does not change it."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

F = TypeVar("F")
R = TypeVar("R")

LONGEST = 8  # frames; beyond it the readers are not keeping up, and they skip to the newest


class Backlog(Generic[F]):
    def __init__(self) -> None:
        self._waiting: deque[F] = deque()
        self.skipped = 0

    @property
    def oldest(self) -> F | None:
        return self._waiting[0] if self._waiting else None

    def push(self, frame: F) -> None:
        if len(self._waiting) > LONGEST:
            del self._waiting[1]  # not the first, whose readings are under way
            self.skipped += 1
        self._waiting.append(frame)

    def drain(self, read: Callable[[F], R | None]) -> Iterator[R]:
        """What `read` makes of each frame in turn, until it gives None for a reading still under way."""
        while self._waiting and (result := read(self._waiting[0])) is not None:
            self._waiting.popleft()
            yield result
