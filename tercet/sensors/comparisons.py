"""Compares what an input holds with a text. A replay has no secrets, so it takes the recorded results."""

from collections import deque
from dataclasses import dataclass, field
from functools import partial

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.stand_ins import is_replaced
from tercet.core.workers import job_key
from tercet.perception.contents import Contents, compare
from tercet.perception.controls import Control
from tercet.perception.recogniser import Recogniser
from tercet.sensors.measure import Work
from tercet.sensors.regions import surroundings

UNRECORDED = Contents(None, "it was compared with a secret, and the recording has no result for this frame")
WAITING = 64  # results that are kept for a recorder, which takes them on every tick


@dataclass(frozen=True, slots=True)
class Comparison:
    text: str
    pixels: str  # a checksum of the input's
    holds: bool | None
    note: str
    masked: bool


@dataclass(slots=True)
class Comparisons:
    made: deque[Comparison] = field(default_factory=partial(deque, maxlen=WAITING))
    recorded: dict[tuple[str, str], Comparison] = field(default_factory=dict)  # by its text and pixels
    last_told: Comparison | None = None  # by the accessibility tree, which is asked on every frame


class FieldContents:
    reach = staticmethod(surroundings)

    def __init__(
        self, recogniser: Recogniser, log: Comparisons, control: Control, text: str, label: str | None
    ) -> None:
        self._recogniser, self._log, self._control, self._text, self._label = (
            recogniser,
            log,
            control,
            text,
            label,
        )

    def measure(self, frame: Frame, rect: Rect) -> Work[Contents]:
        return Work(partial(self._compare, frame.image, rect), self._keep)

    def _compare(self, image: Image, rect: Rect) -> tuple[str, Contents]:
        pixels = job_key("field", image[rect.slices])
        if not is_replaced(self._text):
            return pixels, compare(self._recogniser, image, self._control, self._text, self._label)
        known = self._log.recorded.get((self._text, pixels))
        return pixels, UNRECORDED if known is None else Contents(known.holds, known.note, known.masked)

    def _keep(self, result: tuple[str, Contents]) -> Contents:
        self._log.made.append(Comparison(self._text, result[0], *result[1]))
        return result[1]
