"""The screen as a model sees it: a picture small enough to arrive unscaled, and the words on it."""

import base64
import re
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from tercet.core.actions import Action, Target, targets_of
from tercet.core.errors import TercetError
from tercet.core.geometry import Point, Rect, Size, Transform
from tercet.core.images import Image
from tercet.core.workers import InlineWorkers
from tercet.perception.page import Line
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.rescaling import rescaled

# Pixels, either way up. The vendors shrink much larger pictures unasked, and then every click misses.
LARGEST = Size(1280, 800)
MAX_ZOOM = 8  # times; beyond it a picture shows only blur

_NUMBER = r"\s*(-?\d{1,9}(?:\.\d+)?)\s*"
_LIST = rf"\[{_NUMBER},{_NUMBER}(?:,{_NUMBER},{_NUMBER})?,?\s*\]"
# Places in a message, which is prose. Texts and other pairs are matched first, to be passed over.
_PLACES = re.compile(
    rf""""(?:[^"\\]|\\.)*"|(?<!\w)'(?:[^'\\]|\\.)*'|“[^”]*”"""
    rf"""|\b(?:hue|saturation|value|size|look)\s*=?\s*\[[^\]]*\]|{_LIST}""",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Viewport:
    """Between the pixels of the picture that a model was shown and the runtime's coordinates."""

    shown: Size
    frame: Size
    space: Size  # the declared size, or else the frame's

    @staticmethod
    def of(image: Image, declared: Size | None, largest: Size = LARGEST) -> "Viewport":
        frame = Size(image.shape[1], image.shape[0])
        space = declared or frame
        scale = min(1.0, max(largest) / max(space), min(largest) / min(space))
        return Viewport(Size(*(max(1, round(side * scale)) for side in space)), frame, space)

    @property
    def inward(self) -> Transform:
        return Transform.between(Rect(0, 0, *self.shown), Rect(0, 0, *self.space))

    def picture(self, image: Image) -> Image:
        return resized(image, self.shown)

    def point(self, x: float, y: float) -> Point:
        """A model's point. The right and bottom edges count as inside, since models name them."""
        if not (0 <= x <= self.shown.width and 0 <= y <= self.shown.height):
            raise TercetError(f"the point [{x:g}, {y:g}] lies outside the {self.shown} screenshot")
        inside = Point(min(round(x), self.shown.width - 1), min(round(y), self.shown.height - 1))
        return self.inward.point(inside)

    def action(self, action: Action) -> Action:
        targets: dict[str, Any] = {name: self._target(each) for name, each in targets_of(action).items()}
        return replace(action, **targets)

    def expression(self, text: str) -> str:
        """A model's expression, with its rectangles in the runtime's coordinates."""
        return rescaled(text, self.inward)

    def definition(self, line: str) -> str:
        """A line of the runtime's sensors, with its rectangles in the picture's pixels."""
        return rescaled(line, self.inward.inverse(), definition=True)

    def words(self, text: str) -> str:
        """The runtime's words, with their points and rectangles in the picture's pixels."""
        return _moved(text, self.inward.inverse())

    def from_frame(self, rect: Rect) -> Rect:
        return Transform.between(Rect(0, 0, *self.frame), Rect(0, 0, *self.shown)).rect(rect)

    def zoom(self, image: Image, rect: Rect) -> Image:
        """A rectangle of the picture, cut from the frame at its full resolution and enlarged."""
        whole = Rect(0, 0, *self.shown)
        inside = rect.overlap(whole)
        if inside is None:
            raise TercetError(
                f"the region to zoom into is empty, or lies outside the {self.shown} screenshot"
            )
        crop = image[Transform.between(whole, Rect(0, 0, image.shape[1], image.shape[0])).rect(inside).slices]
        most = Size(max(self.shown.width, 640), max(self.shown.height, 480))
        scale = min(most.width / inside.width, most.height / inside.height, MAX_ZOOM)
        return resized(crop, Size(round(inside.width * scale), round(inside.height * scale)))

    def _target(self, target: Target) -> Target:
        inward, offset = self.inward, target.offset
        return replace(
            target.mapped(inward),
            at=target.at and self.point(*target.at),
            offset=offset and Point(round(offset.x * inward.scale_x), round(offset.y * inward.scale_y)),
        )


def _moved(text: str, transform: Transform) -> str:
    def move(found: re.Match[str]) -> str:
        numbers = [round(float(number)) for number in found.groups() if number is not None]
        if len(numbers) == 2:
            return str(transform.point(Point(*numbers)))
        return str(transform.rect(Rect(*numbers))) if numbers and min(numbers[2:]) > 0 else found[0]

    return text if transform == Transform() else _PLACES.sub(move, text)


def resized(image: Image, size: Size) -> Image:
    if (image.shape[1], image.shape[0]) == size:
        return image
    how = cv2.INTER_AREA if size.width < image.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, size, interpolation=how), np.uint8)


def png(image: Image) -> str:
    """The picture as a PNG file, in base 64."""
    _, data = cv2.imencode(".png", image, [cv2.IMWRITE_PNG_COMPRESSION, 3])
    return base64.b64encode(data.tobytes()).decode()


class Labels:
    """Reads the words off one picture after another, on the caller's thread. Only what changed is read."""

    def __init__(self) -> None:
        self._changes, self._instruments = ChangeMap(), Instruments(Atlas(None), InlineWorkers())

    def read(self, image: Image, viewport: Viewport) -> list[Line]:
        """Each label in reading order, with its rectangle in the model's picture."""
        frame = self._changes.advance(image)
        lines = self._instruments.read_lines(frame, frame.rect)
        if isinstance(lines, Undefined):
            return []
        return [Line(line.text, viewport.from_frame(line.rect)) for line in lines]
