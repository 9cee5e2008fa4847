"""How a control looks: its tone, and whether it showed a press."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.receipt import Receipt

Tone = NDArray[np.float32]  # blue, green and red

PATCH = (25, 13)  # pixels around a point: more ground than letters, and within a small button
HOVER_LEVELS = 2  # of 255: GTK's light theme lifts a button by no more
PRESS_LEVELS = 5  # of 255, beyond both the plain and the hovered tone
DRAWN_WITHIN = 0.03  # seconds that a program takes to show a press
MOST_TONES = 240  # eight seconds of frames
INK_EDGE = 28  # levels: under greyed-out text, over the ringing of JPEG


def patch_at(point: Point) -> Rect:
    return Rect(point.x - PATCH[0] // 2, point.y - PATCH[1] // 2, *PATCH)


def tone(image: Image, rect: Rect) -> Tone:
    """The ground colour of a rectangle, which letters, a caret and noise hardly move."""
    inside = rect.overlap(Rect(0, 0, image.shape[1], image.shape[0]))
    if inside is None:
        return np.zeros(3, np.float32)
    step = max(1, min(inside.width, inside.height) // 16)
    pixels = image[inside.slices][::step, ::step, :3].reshape(-1, 3)
    return np.asarray(np.sort(pixels, axis=0)[len(pixels) // 2], np.float32)


def lit(one: Image, other: Image, rect: Rect) -> bool:
    return bool(np.abs(tone(one, rect) - tone(other, rect)).max() >= HOVER_LEVELS)


class Touch:
    """Follows the tone under the pointer through a click."""

    def __init__(self, point: Point, before: Image) -> None:
        self._patch = patch_at(point)
        self._first = tone(before, self._patch)
        self._tones: deque[tuple[float, Tone]] = deque()
        self._image, self._tone = before, self._first

    @property
    def shade(self) -> float:
        return float(self._first.mean())

    def see(self, time: float, image: Image) -> None:
        if image is not self._image:
            self._image, self._tone = image, tone(image, self._patch)
        if len(self._tones) < MOST_TONES:
            self._tones.append((time, self._tone))

    def felt(self, receipt: Receipt) -> bool | None:
        """Whether it took a tone that no fade between its first and its last explains. None: unseen."""
        if receipt.pressed is None:
            return None
        low, high = np.minimum(self._first, self._tone), np.maximum(self._first, self._tone)
        since = [(time, seen) for time, seen in self._tones if time > receipt.pressed]
        if any(np.maximum(low - seen, seen - high).max() >= PRESS_LEVELS for _, seen in since):
            return True
        watched = any(receipt.pressed + DRAWN_WITHIN <= time < receipt.ended for time, _ in since)
        return False if watched else None


def ink_span(image: Image, rect: Rect) -> tuple[int, int] | None:
    """The gaps in pixels between the text in `rect` and its left and right sides."""
    apart = np.abs(image[rect.slices][..., :3] - tone(image, rect)).max(axis=2)
    columns = np.flatnonzero((apart > max(INK_EDGE, apart.max() / 2)).any(axis=0))
    return (int(columns[0]), rect.width - 1 - int(columns[-1])) if len(columns) else None
