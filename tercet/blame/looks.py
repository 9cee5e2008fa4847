"""Pixel tests for blame: a control's background colour, whether it showed a press, and a board's tiles."""

from collections import deque

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import Frame
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.receipt import Receipt

Tone = NDArray[np.float32]  # blue, green and red

PATCH = (25, 13)  # pixels around a point: mostly background, and still inside a small button
HOVER_LEVELS = 2  # of 255: GTK's light theme lifts a button by no more
PRESS_LEVELS = 5  # of 255, beyond both the plain and the hovered tone
DRAWN_WITHIN = 0.03  # seconds that a program takes to show a press
MOST_TONES = 240  # eight seconds of frames
INK_EDGE = 28  # levels: under greyed-out text, over the ringing of JPEG
ALIKE = 0.7  # the correlation of a control with itself in other colours
DIGEST = (32, 24)  # cells across and down
BRAILLE = 0x2800  # the first of 256 characters that nobody types
SAME_STATE = 6  # levels of 255 by which a cell may differ: more than hover or a caret, less than a new digit
TINTED = 12  # levels of 255 between the channels of a line's mean colour
EVEN = 5  # levels of 255 within which a tile's ground lies
TILE_SIDES = (12, 160)  # pixels, the least and the most
SQUARE = 1.6  # times one side that the other may be; a button or a table's cell is longer
FEWEST_LINES = 3  # rows and columns of a board


def patch_at(point: Point) -> Rect:
    return Rect(point.x - PATCH[0] // 2, point.y - PATCH[1] // 2, *PATCH)


def tone(image: Image, rect: Rect) -> Tone:
    """The median colour of a rectangle. That is its background, whatever text or noise is on it."""
    inside = rect.overlap(Rect(0, 0, image.shape[1], image.shape[0]))
    if inside is None:
        return np.zeros(3, np.float32)
    step = max(1, min(inside.width, inside.height) // 16)
    pixels = image[inside.slices][::step, ::step, :3].reshape(-1, 3)
    return np.asarray(np.sort(pixels, axis=0)[len(pixels) // 2], np.float32)


def lit(one: Image, other: Image, rect: Rect) -> bool:
    return bool(np.abs(tone(one, rect) - tone(other, rect)).max() >= HOVER_LEVELS)


class PressTracker:
    """Follows the background colour under the pointer during a click."""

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
        """Whether the control looked pressed, or None if no frame fell within the press.

        A hover fades from the first colour to the last. A press shows as a colour outside that range.
        """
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


def digest(image: Image) -> str:
    """A grey thumbnail with one Braille character for each pixel, so the scrubber finds no secret in it."""
    step = max(1, image.shape[0] // (8 * DIGEST[1]))
    grey = np.ascontiguousarray(image[::step, ::step, 1])
    return "".join(
        chr(BRAILLE + level) for level in cv2.resize(grey, DIGEST, interpolation=cv2.INTER_AREA).tobytes()
    )


def is_same_state(one: str | None, other: str | None) -> bool:
    if one is None or other is None or len(one) != len(other):
        return False
    return all(abs(ord(was) - ord(now)) <= SAME_STATE for was, now in zip(one, other, strict=True))


def is_coloured(image: Image, rect: Rect) -> bool:
    """Whether the text or its background is coloured, like a warning. Subpixel fringes average out."""
    pixels = image[rect.slices][..., :3].reshape(-1, 3)
    return bool(pixels.size and np.ptp(pixels.mean(axis=0)) >= TINTED)


def is_squarish(rect: Rect) -> bool:
    """Whether it has the shape and the size of a board's square."""
    return max(rect[2:]) <= min(TILE_SIDES[1], SQUARE * min(rect[2:]))


def is_on_a_tile(image: Image, point: Point) -> bool:
    """Whether the point lies in a small, even, squarish area, with others of that size around it."""
    reach = 2 * TILE_SIDES[1]
    area = Rect(*point, 1, 1).grown(reach).overlap(Rect(0, 0, image.shape[1], image.shape[0]))
    if area is None:
        return False
    grey = np.ascontiguousarray(image[area.slices][..., 1])
    even = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) <= EVEN
    stats = cv2.connectedComponentsWithStats(even.view(np.uint8), connectivity=4)[2][1:]
    x, y, width, height, pixels = stats.T
    short, long = np.minimum(width, height), np.maximum(width, height)
    tiles = (short >= TILE_SIDES[0]) & (long <= np.minimum(TILE_SIDES[1], SQUARE * short))
    tiles &= 2 * pixels > width * height
    across, down = point.x - area.x - x, point.y - area.y - y
    for index in np.flatnonzero(tiles & (across >= 0) & (across < width) & (down >= 0) & (down < height)):
        alike = (np.abs(width - width[index]) <= 4) & (np.abs(height - height[index]) <= 4)
        lines = (len(set(each[tiles & alike] // short[index])) for each in (x, y))
        if min(lines) >= FEWEST_LINES:
            return True
    return False


def has_left(rect: Rect, then: Frame, now: Frame) -> bool:
    """Whether something else is drawn there now."""
    if then.size != now.size or not then.rect.encloses(rect) or then.version(rect) == now.version(rect):
        return False
    return not same_shapes(then.image, now.image, rect)


def same_shapes(one: Image, other: Image, rect: Rect) -> bool:
    """Hover changes the colours, and keeps the shapes."""
    was, now = (each[rect.slices][..., 1].astype(np.float32) for each in (one, other))
    was, now = was - was.mean(), now - now.mean()
    return bool(abs((was * now).sum()) > ALIKE * np.linalg.norm(was) * np.linalg.norm(now))
