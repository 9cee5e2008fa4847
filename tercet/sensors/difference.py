"""Which pixels of two pictures differ by more than capture noise."""

from typing import Any

import cv2
import numpy as np
from numpy import int32, uint8, uint16, uint32

from tercet.core.images import Image, pixels_of
from tercet.core.kernels import Array, at, bytes_at, kernel
from tercet.sensors.kernels import PIXELS, channels

# Noise and compression average out over a few pixels, and seldom reach far; what a program draws is either
# strong or pulls its neighbours the same way.
STRONG = 48  # levels of 255: beyond the ringing of JPEG at quality 75 and, away from edges, H.264 at CRF 23
FAINT = 8  # levels of 255: about the least that a person sees side by side
RINGING = 0.08  # the share of an edge's contrast by which a video's key frame may shift the pixels near it
FLICKER = 0.33  # the share by which it may shift a single pixel of the edge itself
NEIGHBOURS = 2  # pixels each way whose change is averaged
EDGE_REACH = 3  # pixels each way in which an edge's contrast counts

_SAME, _CHANGED, _DOUBTFUL = range(3)
_AVERAGED = (2 * NEIGHBOURS + 1) ** 2
_RINGING, _FLICKER = round(RINGING * 1024), round(FLICKER * 1024)  # in 1024ths, to stay in integers


def changed_pixels(old: Image, new: Image) -> Image:
    """For two BGRA pictures of one size, a mask that is 1 where they really differ."""
    mask = np.empty(new.shape[:2], np.uint8)
    room = new.shape[1] + 2 * EDGE_REACH
    planes, sums = np.empty((4, room), uint32), np.empty((2, 4 * room), uint16)
    _mark_changes(
        pixels_of(np.ascontiguousarray(old)), pixels_of(np.ascontiguousarray(new)), mask, planes, sums
    )
    return mask


def largest_channel(difference: cv2.typing.MatLike) -> cv2.typing.MatLike:
    blue, green, red, _ = cv2.split(difference)
    return cv2.max(cv2.max(blue, green), red)


def _sort_row(old: Any, new: Any, marks: Any, width: int) -> Any:
    """Settles the pixels that their own change decides, and says whether any is left."""
    doubts = int32(0)
    for x in range(width):
        (b0, g0, r0), (b1, g1, r1) = channels(old[x]), channels(new[x])
        most = max(int32(abs(int32(b1 - b0))), int32(abs(int32(g1 - g0))), int32(abs(int32(r1 - r0))))
        mark = int32(_CHANGED if most > 2 * STRONG else _DOUBTFUL if most > FAINT else _SAME)
        marks[x], doubts = mark, int32(doubts | mark)
    return doubts & _DOUBTFUL


def _widen(low: Any, high: Any, lows: Any, highs: Any, count: int) -> None:
    for n in range(count):
        low[n], high[n] = min(low[n], lows[n]), max(high[n], highs[n])


def _clear(low: Any, high: Any, total: Any, count: int) -> None:
    for n in range(count):
        low[n], high[n], total[n] = 255, 0, 0


def _extend(row: Any, count: int) -> None:
    """Repeats the pixels at its ends, since there is none beyond a picture's edge."""
    for n in range(4 * EDGE_REACH):
        row[n - 4 * EDGE_REACH], row[count + n] = row[n & 3], row[count - 4 + (n & 3)]


def _largest(pixel: Any) -> Any:
    blue, green, red = channels(pixel)
    return max(blue, green, red)


def _settle_doubts(old: Any, new: Any, contrasts: Any, shifts: Any, marks: Any, width: int) -> None:
    for x in range(width):
        (b0, g0, r0), (b1, g1, r1) = channels(old[x]), channels(new[x])
        contrast = _largest(contrasts[x])
        bright = int32(abs(int32(29 * int32(b1 - b0) + 150 * int32(g1 - g0) + 77 * int32(r1 - r0))))
        strong = (bright > 256 * STRONG) & (int32(4 * bright) > int32(_FLICKER * contrast))
        together = int32(1024 * _largest(shifts[x])) > int32(_RINGING * contrast + 1024 * FAINT + 512)
        marks[x] = uint8(strong | together) if marks[x] == _DOUBTFUL else marks[x]


@kernel(PIXELS, PIXELS, Array(uint8, 2, True), Array(uint32, 2, True), Array(uint16, 2, True))
def _mark_changes(old: Any, new: Any, mask: Any, planes: Any, sums: Any) -> None:
    """A doubtful pixel counts if its brightness, or the mean around it, moves more than an edge explains."""
    height, width = mask.shape
    lows, highs = bytes_at(planes, 0, EDGE_REACH), bytes_at(planes, 1, EDGE_REACH)
    low, high = bytes_at(planes, 2), bytes_at(planes, 3)
    column_sums, total = at(sums, 0, 4 * EDGE_REACH), at(sums, 1)
    for y in range(height):
        marks = at(mask, y)
        if not _sort_row(at(old, y), at(new, y), marks, width):
            continue
        left, right = 0, width
        while marks[left] != _DOUBTFUL:
            left += 1
        while marks[right - 1] != _DOUBTFUL:
            right -= 1
        left, right = max(0, left - EDGE_REACH), min(width, right + EDGE_REACH)
        count = 4 * (right - left)
        # Down the columns first, and then along the row, one channel to a byte.
        _clear(lows, highs, column_sums, count)
        for reach in range(-EDGE_REACH, EDGE_REACH + 1):
            near = min(max(y + reach, 0), height - 1)
            was, now = bytes_at(old, near, left), bytes_at(new, near, left)
            _widen(lows, highs, now, now, count)
            for n in range(count if abs(reach) <= NEIGHBOURS else 0):
                column_sums[n] = uint16(column_sums[n] + now[n] - was[n])
        _extend(lows, count)
        _extend(highs, count)
        _extend(column_sums, count)
        _clear(low, high, total, count)
        for start in range(2 * EDGE_REACH + 1):
            _widen(low, high, bytes_at(planes, 0, start), bytes_at(planes, 1, start), count)
            more = at(sums, 0, 4 * start)
            for n in range(count if abs(start - EDGE_REACH) <= NEIGHBOURS else 0):
                total[n] = uint16(total[n] + more[n])
        for n in range(count):
            high[n] = uint8(high[n] - low[n])
            low[n] = uint8(uint16(abs(np.int16(total[n])) + _AVERAGED // 2) // uint16(_AVERAGED))
        contrasts, shifts = at(planes, 3), at(planes, 2)
        _settle_doubts(at(old, y, left), at(new, y, left), contrasts, shifts, at(mask, y, left), right - left)
