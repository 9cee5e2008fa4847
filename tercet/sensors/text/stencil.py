"""The quickest way to read a counter: when nothing but its digits has changed, look each one up."""

import base64
import re
from typing import Any

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.text.assembly import Reading
from tercet.sensors.text.ink import Plane, Separation, distance
from tercet.sensors.text.layout import box_of
from tercet.sensors.text.steady import pack, unpack

MAX_STAMPS = 512  # then it starts afresh, so that memory stays flat
LEVELS = np.array([0] * 5 + [1] * 5 + [2] * 6, np.uint8)  # sixteenths of full ink: none, fringe, stroke

_INKED = re.compile(rb"[^\x00]+")


class Stencil:
    """A picture that was read in full, with a window where its number stood.

    Every guard looks only at pixels outside the window, or at glyphs that have passed it before.
    """

    def __init__(self) -> None:
        self._picture: Image | None = None
        self._rect = self._window = Rect(0, 0, 0, 0)
        self._colour, self._contrast = (0, 0, 0), 1
        self._around = ("", "")
        self._gap = 0
        self._stamps: dict[bytes, str] = {}
        self._outside = self._levels = np.zeros(0, np.uint8)

    def read(self, picture: Image, rect: Rect) -> str | None:
        if self._picture is None or rect != self._rect or picture.shape != self._picture.shape:
            return None
        if cv2.norm(picture, self._picture, cv2.NORM_INF, self._outside):
            return None
        text, end = "", None
        for start, stop, stamp in self._stamped(picture):
            if stamp not in self._stamps or (end is not None and start - end > self._gap):
                return None
            text, end = text + self._stamps[stamp], stop
        return text.join(self._around) if text else None

    def learn(self, reading: Reading) -> None:
        layout = reading.layout
        cells = [cell for row in reading.rows for cell in row if reading.digits[0] in row]
        cells = cells[cells.index(reading.digits[0]) : cells.index(reading.digits[-1]) + 1]
        before, numeral, after = reading.text.partition("".join(cell.text for cell in cells))
        if not numeral or layout.caret or layout.separation != Separation(layout.separation.colour):
            return
        # One more pixel all round, for the fringe and for digits that are a little wider or rounder.
        window = box_of([piece for cell in cells for piece in cell.pieces]).grown(1)
        same = (layout.rect, layout.separation.colour) == (self._rect, self._colour)
        window = window.overlap(layout.rect) or window
        if same and self._picture is not None and self._picture.shape == layout.picture.shape:
            joined = window.union(self._window)
            same = not cv2.norm(layout.picture, self._picture, cv2.NORM_INF, _all_but(layout.picture, joined))
            window = joined if same else window
        if not same or window.height != self._window.height or len(self._stamps) > MAX_STAMPS:
            self._stamps, self._gap = {}, 0
            self._contrast = max(1, int(layout.ink[reading.box.slices].max()))
        self._place(layout.picture.copy(), layout.rect, window, layout.separation.colour)
        self._around = (before, after)
        stamped = self._stamped(layout.picture)
        texts = [
            "".join(cell.text for cell in cells if start <= cell.box.centre.x - window.x < stop)
            for start, stop, _ in stamped
        ]
        if all(texts) and "".join(texts) == numeral:
            self._stamps.update(zip((stamp for _, _, stamp in stamped), texts, strict=True))
            self._gap = max(
                [self._gap, *(stamped[at + 1][0] - stamped[at][1] for at in range(len(stamped) - 1))]
            )

    def _stamped(self, picture: Image) -> list[tuple[int, int, bytes]]:
        """Each stretch of columns that hold ink, with its pixels as the three `LEVELS`."""
        levels: Plane = cv2.LUT(distance(picture[self._window.slices], self._colour), self._levels)
        columns, height = levels.T.tobytes(), len(levels)
        spans = (found.span() for found in _INKED.finditer(levels.max(axis=0).tobytes()))
        return [(start, stop, columns[start * height : stop * height]) for start, stop in spans]

    def _place(self, picture: Image, rect: Rect, window: Rect, colour: tuple[int, int, int]) -> None:
        self._picture, self._rect, self._window, self._colour = picture, rect, window, colour
        self._outside = _all_but(picture, window)
        self._levels = LEVELS[np.minimum(np.arange(256) * len(LEVELS) // self._contrast, len(LEVELS) - 1)]

    def state(self) -> dict[str, Any] | None:
        if self._picture is None:
            return None
        return {
            "picture": pack(self._picture),
            "place": [list(self._rect), list(self._window), list(self._colour), list(self._around)],
            "contrast": self._contrast,
            "gap": self._gap,
            "stamps": {base64.b64encode(stamp).decode(): text for stamp, text in self._stamps.items()},
        }

    def restore(self, state: dict[str, Any] | None) -> None:
        self._picture, self._rect, self._stamps = None, Rect(0, 0, 0, 0), {}
        if state is not None:
            rect, window, colour, around = state["place"]
            self._contrast, self._gap, self._around = state["contrast"], state["gap"], tuple(around)
            self._stamps = {base64.b64decode(stamp): text for stamp, text in state["stamps"].items()}
            self._place(unpack(state["picture"]), Rect(*rect), Rect(*window), tuple(colour))


def _all_but(picture: Image, window: Rect) -> Image:
    mask = np.ones(picture.shape[:2], np.uint8)
    mask[window.slices] = 0
    return mask
