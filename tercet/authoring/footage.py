"""What one program's windows showed over time. It is kept in memory, and holds no pixel of any other."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Protocol

import cv2
import numpy as np

from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.recent import Recent
from tercet.desktop.surfaces import Surface
from tercet.recording.tiles import Canvas, Packed, Packer
from tercet.sensors.changes import ChangeMap

KEY_EVERY = 40  # frames; reading one back paints at most this many
LARGE = 0.15  # of the picture
CARET = 3  # pixels wide, at most
KEPT = 16  # snapshots that stay unpacked


@dataclass(frozen=True, slots=True)
class Arrangement:
    """The program's windows at one moment, in the screen's coordinates."""

    area: Rect  # that the picture shows
    windows: tuple[Surface, ...] = ()  # the visible ones, from the bottom up
    main: int | None = None  # the id of the attached one; None once it has closed
    covers: tuple[Rect, ...] = ()  # where other programs' windows lie over them
    focused: bool = True
    titles: tuple[str, ...] = ()  # of all windows, where a run has recorded them

    def window(self, number: int | None) -> Surface | None:
        return next((each for each in self.windows if each.id == number), None)

    def under(self, point: Point) -> Surface | None:
        """A tooltip takes no click."""
        solid = (each for each in reversed(self.windows) if each.kind != "notice")
        return next((each for each in solid if each.outer.contains(point)), None)

    @property
    def menus(self) -> list[Surface]:
        return [each for each in self.windows if each.kind == "popup"]

    @property
    def dialogs(self) -> list[Surface]:
        """Those with a title, by which a step can name them."""
        framed = (each for each in self.windows if each.kind in ("normal", "dialog"))
        return [each for each in framed if each.id != self.main and each.title.strip()]


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    image: Image = field(repr=False)
    arrangement: Arrangement


@dataclass(frozen=True, slots=True)
class Moment:
    """A time at which the picture, the windows or the pointer changed."""

    time: float
    arrangement: Arrangement
    pointer: Point | None = None
    redrawn: float = 0.0  # the share of the picture
    frame: int = 0  # the picture's number
    places: tuple[Rect, ...] = ()  # on the screen, that were redrawn; none if that was a large part


class Film(Protocol):
    moments: list[Moment]

    def at(self, time: float) -> Snapshot:
        """What stood then, or else the first that there is."""


def moments_between(film: Film, start: float, end: float) -> list[Moment]:
    """From the one that stood at `start`."""
    first, last = (bisect_right(film.moments, time, key=lambda each: each.time) for time in (start, end))
    return film.moments[max(0, first - 1) : max(1, last)]


def _places(frame: Frame, last: Frame, area: Rect) -> tuple[Rect, ...]:
    """Each is as wide as its tiles, since a clock changes only at one end, and as high as what changed."""
    places = []
    for sides in cv2.connectedComponentsWithStats((frame.stamps == frame.stamp).view(np.uint8))[2][
        1:, :4
    ].tolist():
        box = Rect(*(side * TILE for side in sides)).overlap(frame.rect) or frame.rect
        _, y, width, height = cv2.boundingRect(
            (frame.image[box.slices] != last.image[box.slices]).any(axis=2).view(np.uint8)
        )
        places += [Rect(area.x + box.x, area.y + box.y + y, box.width, height)] * (width > CARET)
    return tuple(places)


class Footage:
    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self.frames: list[Packed] = []
        self.size = 0  # bytes
        self._changes, self._packer = ChangeMap(), Packer()
        self._last: Frame | None = None
        self._kept: Recent[tuple[int, Arrangement], Snapshot] = Recent(KEPT)

    def add(self, time: float, image: Image | None, arrangement: Arrangement, pointer: Point | None) -> None:
        """Without an image, the last one still stands."""
        last, redrawn = self._last, 0.0
        places: tuple[Rect, ...] = ()
        frame = last if image is None else self._changes.advance(image, fresh=True)
        if frame is not None and frame is not last:
            redrawn = float(np.mean(frame.stamps == frame.stamp))
            places = _places(frame, last, arrangement.area) if last and redrawn < LARGE else ()
            self.frames.append(self._packer.pack(frame, last if len(self.frames) % KEY_EVERY else None))
            self._last, self.size = frame, self.size + len(self.frames[-1].data)
        before = self.moments[-1] if self.moments else None
        if self.frames and (
            redrawn or not before or (before.arrangement, before.pointer) != (arrangement, pointer)
        ):
            self.moments.append(Moment(time, arrangement, pointer, redrawn, len(self.frames) - 1, places))

    def at(self, time: float) -> Snapshot:
        moment = moments_between(self, time, time)[-1]
        key = moment.frame, moment.arrangement
        if (snapshot := self._kept.get(key)) is None:
            canvas, first = Canvas(), moment.frame
            while not self.frames[first].key:
                first -= 1
            for packed in self.frames[first : moment.frame + 1]:
                canvas.paint(packed)
            assert canvas.image is not None
            snapshot = self._kept[key] = Snapshot(canvas.image, moment.arrangement)
        return snapshot
