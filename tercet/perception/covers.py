"""Tells the edge of a popup beside a text from the text's own caret, selection, field and buttons.

The network sees a glyph that is partly hidden. A cover that hides whole glyphs shows only by its edge.
"""

from typing import Any

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.rectangle import column_steps

HIDING_GAP = 0.4  # of the text's height; after this much clear background, no glyph follows unseen
HIDING_ROOM = 0.35  # of the text's height; the least of the rectangle in which a cover could hide a glyph
OVERLAP = 0.45  # of the text's height; so much of a glyph's box may lie under a cover while it is still read
EDGE_STEP = 7  # grey levels between neighbouring pixels that make an edge: a light menu on a white page
MAX_GRAIN = 40  # grey levels; a straight step this high is an edge on any texture
TEXTURED = 0.04  # of the pixels just above and below the text; with more edges than this it is on a texture
PANEL = 0.6  # of a popup's pixels, at the least, are its own colour and not its text
SAME = 12  # grey levels that a flat colour wanders by under compression
TALLEST_CARET = 2.6  # times the text's height, which may be that of small letters
SLACK = 4  # pixels; the thickness of a frame, and how far a rectangle drawn on a field is off
CORNER = 7  # pixels; the radius of a rounded corner


def is_covered(picture: Image, rect: Rect, box: Rect, icons: list[float]) -> bool:
    """Whether a cover stands where a glyph next to `box` would be. `icons` are the x of the line's icons."""
    box = box.overlap(Rect(0, 0, *picture.shape[1::-1])) or rect
    width = picture.shape[1]
    mirrored = [each._replace(x=width - each.right) for each in (rect, box)]
    return _RightSide(picture, rect, box, icons).covered() or (
        _RightSide(picture[:, ::-1], mirrored[0], mirrored[1], [width - x for x in icons]).covered()
    )


class _RightSide:
    def __init__(self, picture: Image, rect: Rect, box: Rect, icons: list[float]) -> None:
        self.picture, self.rect, self.box = picture, rect, box
        self.textured = False
        self.has_icon = any(box.right < x < rect.right for x in icons)

    def covered(self) -> bool:
        box = self.box
        start = max(0, box.right - max(3, round(OVERLAP * box.height)))
        stop = min(
            box.right + round(HIDING_GAP * box.height),
            self.rect.right - max(2, round(HIDING_ROOM * box.height)),
        )
        if stop <= start:
            return False
        left = max(0, min(box.x, start - box.height))
        steps = column_steps(self.picture[:, left : stop + 1])
        zone = steps[:, start - left : -1]
        if max(zone[: max(0, box.y - 1)].max(initial=0), zone[box.bottom + 1 :].max(initial=0)) < EDGE_STEP:
            return False
        around = np.concatenate(
            [steps[max(0, box.y - 5) : max(0, box.y - 1)], steps[box.bottom + 1 : box.bottom + 5]]
        )
        grain = 1.8 * float(np.percentile(around[:, : start - left], 85)) if around.size and start else 0
        self.textured = int(np.count_nonzero(around >= EDGE_STEP)) > TEXTURED * around.size
        edges = zone >= max(EDGE_STEP, min(grain, MAX_GRAIN))
        columns = np.flatnonzero(edges.sum(axis=0) > 1).tolist()
        return any(self._is_cover(start + offset, edges[:, offset]) for offset in columns)

    def _is_cover(self, x: int, edge: Any) -> bool:
        """Whether the step from column `x` to the next, in the rows where `edge` says, is a cover's side."""
        box, rect = self.box, self.rect
        if np.mean(edge[box.y : box.bottom]) < 0.75:
            return self._breaks_border(x, edge)
        # The edge goes on where it crosses a line of its own colour.
        ends = np.flatnonzero(np.convolve(edge, (1, 1, 1), "same") == 0)
        top, bottom = (
            ends[ends < box.y].max(initial=-2) + 2,
            ends[ends >= box.bottom].min(initial=len(edge) + 1) - 1,
        )
        beyond = sum(int(np.cumprod(part).sum()) for part in (edge[: box.y][::-1], edge[box.bottom :]))
        if beyond < max(4, 0.3 * box.height):
            return False  # the stem of a glyph, or compression's echo of it
        panel = self.picture[box.y : box.bottom, x + 1 : rect.right]
        if (
            self.textured
            and np.mean(self._apart(panel, np.median(panel[..., :3], axis=(0, 1))) <= SAME / 2) < PANEL
        ):
            return False  # a scene has straight edges of its own, but no plain panel behind them
        if self._is_caret(x, top, bottom) or self._is_own_side(x, top, bottom):
            return False
        within = rect.y - SLACK <= top and bottom <= rect.bottom + SLACK
        return not (within and (self.has_icon or self._is_bar(x)))

    def _apart(self, one: Any, other: Any) -> Any:
        return np.abs(one[..., :3].astype(np.int16) - other[..., :3]).mean(axis=-1)

    def _is_caret(self, x: int, top: int, bottom: int) -> bool:
        """A short bar or block with the same background on both sides, just above and below the text."""
        box = self.box
        rows = np.r_[max(0, top - 1) : box.y - 1, box.bottom + 1 : min(bottom + 1, len(self.picture))]
        before, after = self.picture[rows, max(0, x - 3)], self.picture[rows, x + 1 : x + 3 + box.height]
        resumes = (self._apart(after, before[:, None]) <= SAME).all(axis=0)
        ends = top > 1 and bottom < len(self.picture) - 1
        return ends and bottom - top <= TALLEST_CARET * box.height and bool(resumes.any())

    def _is_own_side(self, x: int, top: int, bottom: int) -> bool:
        """The side of a selection, a badge or a field turns toward the text, with one colour all round it."""
        box, inner = self.box, self.picture[:, max(self.box.x, x - CORNER)]
        beyond = np.median(self.picture[box.y : box.bottom, x + 1 : x + 2 + SLACK], axis=0)
        for rows in (
            inner[max(0, top - CORNER) : min(top + 3, box.y)][::-1],
            inner[max(bottom - 3, box.bottom) : bottom + CORNER],
        ):
            turns = np.flatnonzero(self._apart(rows[1:], rows[:-1]) >= EDGE_STEP)
            if not len(turns) or self._apart(rows[turns[0] + 1 :, None], beyond[None]).min() > SAME:
                return False
        return True

    def _is_bar(self, x: int) -> bool:
        """One plain colour from here to the rectangle's side, where it ends: a part of a progress bar."""
        side, rows = self.rect.right, self.picture[self.box.y : self.box.bottom]
        beyond = (
            self._apart(rows[:, x + 3 : side + SLACK + 1], rows[:, min(x + 3, side - 1), None]).max(axis=0)
            > SAME
        )
        return bool(beyond.any()) and x + 3 + int(beyond.argmax()) >= side - CORNER

    def _breaks_border(self, x: int, edge: Any) -> bool:
        """A cover in the background's own colour shows only where the field's top and bottom lines end."""
        box, rect = self.box, self.rect
        column = self.picture[max(0, rect.y - SLACK) : rect.bottom + SLACK, x + 1 : x + 2 + SLACK]
        if box.y < 1 or self._apart(column, column[:1, :1]).max() > SAME:
            return False
        rows = self.picture[:, max(0, x - box.height) : x + 1]
        even = self._apart(rows, rows[:, -1:]).max(axis=1) <= SAME
        # A line stands out along its length, which a speck of compression noise does not.
        lines = edge & even & (np.median(self._apart(rows, column[:1, :1]), axis=1) >= EDGE_STEP)
        return bool(lines[: box.y].any() and lines[box.bottom :].any())
