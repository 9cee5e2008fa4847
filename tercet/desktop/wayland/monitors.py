"""One picture from those of several monitors, each with a scale of its own."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tercet.core.geometry import Rect, Transform
from tercet.core.images import Image


class Monitor(NamedTuple):
    rect: Rect  # in the compositor's logical units
    picture: Image

    @property
    def to_pixels(self) -> Transform:
        return Transform.between(self.rect, Rect(0, 0, self.picture.shape[1], self.picture.shape[0]))


def bounds(rects: Iterable[Rect]) -> Rect:
    every = list(rects)
    return functools.reduce(Rect.union, every) if every else Rect(0, 0, 1, 1)


def compose(monitors: Sequence[Monitor], rect: Rect) -> Image:
    """A new picture of `rect`, at the scale of the finest monitor under it, and black where there is none."""
    parts = [(monitor, part) for monitor in monitors if (part := monitor.rect.overlap(rect))]
    finest = max((monitor.to_pixels for monitor, _ in parts), key=lambda t: t.scale_x, default=Transform())
    whole = finest.rect(rect)
    picture = np.zeros((whole.height, whole.width, 4), np.uint8)
    for monitor, part in parts:
        source = monitor.picture[monitor.to_pixels.rect(part).slices]
        target = picture[finest.rect(part).moved(-whole.x, -whole.y).slices]
        if target.size:
            target[:] = source if source.shape == target.shape else cv2.resize(source, target.shape[1::-1])
    return picture


def equal(picture: Image | None, other: Image | None) -> bool:
    if picture is None or other is None or picture.shape != other.shape:
        return picture is other
    return not cv2.norm(picture, other, cv2.NORM_INF)
