"""Workers for when nothing has to keep time, and the key by which a recording knows a job."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2

from tercet.core.images import Image
from tercet.core.ports import Job

T = TypeVar("T")

NO = " no"  # ends the key of a finished `Question` with that answer


@dataclass(frozen=True, slots=True)
class Question:
    """Work that is slow and whose answer is nearly always False. A recording keeps that answer.

    It must depend on no sensor of the user's, and `name` must hold no secret.
    """

    name: str
    run: Callable[[], bool]

    def __call__(self) -> bool:
        return self.run()


def job_key(lane: str, pixels: Image | None, work: object = None) -> str:
    """Names a job by the pixels that it works on. What it looks for is left out, since it may be a secret."""
    lane = f"{lane} {work.name}" if isinstance(work, Question) else lane
    if pixels is None or not pixels.size:
        return lane
    checksum = zlib.crc32(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR).data)
    return f"{lane} {pixels.shape[1]}x{pixels.shape[0]} {checksum:08x}"


class InlineWorkers:
    """Does the work before `start` returns."""

    def start(self, work: Callable[[], T], lane: str = "read", pixels: Image | None = None) -> Job[T]:
        try:
            return Job(done=True, result=work())
        except Exception as error:
            return Job(done=True, error=error)

    def collect(self) -> Sequence[str]:
        return ()

    def forget(self) -> None:
        """It has no job under way."""
