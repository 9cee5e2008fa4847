"""Finds the lines of text in a rectangle that a user drew loosely, and reads them.

The edges in the picture suggest the rows where a line may be. The network then says where the glyphs
really are, and the line is read again from there until its box stands still.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.crops import cut_out, line_rect
from tercet.perception.reading import DAMAGED, FOREIGN, ICON, THRESHOLD, Glyph, Reading

MIN_HEIGHT = 5  # pixels; no smaller grid holds ten different digits
MIN_STEP = 10  # grey levels between neighbouring pixels; a smaller step is noise
WEAK_STEP = 0.25  # of the strongest step; compression's echoes of an edge are weaker
BORDER = 0.72  # of the rows; a column with a step in so many of them is a border, not text
CORE = 0.2  # of the steps in the busiest row; rows with fewer lie above or below the body of a line
SETTLED = 0.72  # of the rows that were read; a line that fills fewer is read again, larger
OUTLYING = 0.7  # of a line's height; how far accents and descenders reach beyond small letters
MAX_ROUNDS = 3  # readings of one line while its box moves
MAX_WINDOWS = 24  # rows to try blindly where the edges say nothing, which bounds the cost of a picture
NEAR_SIDE = 1.0  # of a line's height; text this near the rectangle's side may go on beyond it
CONTEXT = 3.0  # of a line's height; so much beyond a side shows a further group of three digits

Rows = tuple[int, int]  # the first row, and the one after the last


@dataclass(frozen=True, slots=True)
class Line:
    """Glyphs in the pixels of the picture, with any neighbours outside the rectangle."""

    glyphs: tuple[Glyph, ...]
    box: Rect  # of the glyphs inside the rectangle
    crop: Rect | None = None  # what the network saw; None for a taught font


def inside(glyphs: tuple[Glyph, ...], rect: Rect) -> list[Glyph]:
    return [glyph for glyph in glyphs if rect.x <= glyph.centre <= rect.right]


def box_of(glyphs: list[Glyph]) -> Rect:
    left, top = round(min(glyph.left for glyph in glyphs)), round(min(glyph.top for glyph in glyphs))
    right, bottom = round(max(glyph.right for glyph in glyphs)), round(max(glyph.bottom for glyph in glyphs))
    return Rect(left, top, max(1, right - left), max(1, bottom - top))


def moved(glyphs: tuple[Glyph, ...], x: int, y: int) -> tuple[Glyph, ...]:
    return tuple(glyph.moved(x, y) for glyph in glyphs)


def column_steps(picture: Image) -> Any:
    """How much each pixel differs from the next one in its row. The channels count about equally."""
    weights = np.array([[0.3, 0.4, 0.3, 0]], np.float32)  # not luma, in which a cream tooltip is white
    return cv2.transform(
        cv2.absdiff(picture, np.concatenate([picture[:, 1:], picture[:, -1:]], axis=1)), weights
    )


def is_divided(picture: Image, left: float, right: float, box: Rect) -> bool:
    """Whether a rule or a change of background, taller than `box`, stands between two places."""
    beyond = max(2, box.height // 5)
    gap = picture[
        max(0, box.y - beyond) : box.bottom + beyond, max(0, round(left) - 1) : max(1, round(right) + 2)
    ]
    return gap.size > 0 and bool((np.mean(column_steps(gap) >= MIN_STEP, axis=0) > 0.93).any())


class LineFinder:
    """The lines in one rectangle of a BGRA picture. `read` is the network."""

    def __init__(self, picture: Image, rect: Rect, read: Callable[[Image], Reading]) -> None:
        self._picture, self._rect, self._read = picture, rect, read
        self._steps = column_steps(picture)[:, rect.x : max(rect.x + 1, rect.right - 1)]
        self._windows = MAX_WINDOWS

    def lines(self) -> list[Line]:
        """From top to bottom, without the lines that lie mostly above or below the rectangle."""
        rect, lines = self._rect, list[Line]()
        zones = [(rect.y, rect.bottom)]
        while zones:
            top, bottom = zones.pop()
            least = max([MIN_HEIGHT, *(0.5 * line.box.height for line in lines[:1])])
            if (lines and bottom - top < least) or not (
                found := self._line_in(top, bottom, least, not lines)
            ):
                continue
            line, first, last = found
            zones += [zone for zone in ((top, first), (last, bottom)) if zone[1] - zone[0] >= MIN_HEIGHT]
            if line and 2 * (min(line.box.bottom, bottom) - max(line.box.y, top)) > line.box.height:
                lines.append(line)
        return sorted(lines, key=lambda line: line.box.y)

    def _line_in(
        self, top: int, bottom: int, least: float, first: bool
    ) -> tuple[Line | None, int, int] | None:
        """The most evident line in some rows, if any, and the rows that have been dealt with."""
        steps = self._steps[top:bottom]
        if steps.max() < MIN_STEP:
            return None
        free = steps[:, np.count_nonzero(steps >= MIN_STEP, axis=0) < BORDER * len(steps)]
        counts = np.count_nonzero(free >= max(MIN_STEP, WEAK_STEP * free.max(initial=0)), axis=1)
        if not (counts.any() or first):
            return None
        whole, core = (_run_around_peak(counts, share, top) for share in (0, CORE))
        if not first and whole[1] - whole[0] < least:
            return None, *whole
        best, best_score = None, 0.0
        blindly = bool(counts.any()) and (first or whole[1] - whole[0] > 4 * least)
        for rows in self._candidates(whole, core, (top, bottom) if first else whole, blindly):
            line = self._settle(*rows)
            if not line or min(line.box.bottom, bottom) <= max(line.box.y, top):
                continue
            glyphs = inside(line.glyphs, self._rect)
            letters = sum(each.probability**2 for each in glyphs if each.char.isalnum())
            clear = not any(each.doubtful for each in glyphs)
            # Beside a line that was found, a scrap of a border or a texture is no further line.
            if not (
                first
                or letters > THRESHOLD**2
                or any(each.char == FOREIGN and each.probability > THRESHOLD for each in glyphs)
            ):
                continue
            if (score := (1 + line.box.height * letters) * (1 + clear)) > best_score:
                best, best_score = line, score
            if letters and (clear or (2 * line.box.height > whole[1] - whole[0] and rows != whole)):
                break
        if best is None:
            return None, *whole
        ink = self._with_all_ink(best.box)
        return best, max(top, ink.y - 1), min(bottom, ink.bottom + 1)

    def _candidates(self, whole: Rows, core: Rows, zone: Rows, blindly: bool) -> Iterator[Rows]:
        yield from dict.fromkeys([whole, *(rows for rows in (core, zone) if rows[1] - rows[0] >= MIN_HEIGHT)])
        # On a texture every row has edges, so windows of ever smaller heights are tried.
        height = whole[1] - whole[0]
        while blindly and (height := round(height / 1.8)) >= 2 * MIN_HEIGHT:
            for top in range(whole[0], whole[1] - height + 2, height * 2 // 5):
                if self._windows > 0:
                    self._windows -= 1
                    yield top, top + height

    def _settle(self, top: int, bottom: int) -> Line | None:
        rect, line = self._rect, None
        wide = [False, False]  # whether to look beyond the left and the right side
        for _ in range(MAX_ROUNDS):
            height = bottom - top
            crop = line_rect(self._inked(top, bottom))
            left = max(0, rect.x - round(CONTEXT * height) if wide[0] else crop.x)
            right = min(
                self._picture.shape[1], rect.right + round(CONTEXT * height) if wide[1] else crop.right
            )
            crop = Rect(left, crop.y, right - left, crop.height)
            if not crop.overlap(Rect(0, 0, *self._picture.shape[1::-1])):
                break
            glyphs = moved(self._read(cut_out(self._picture, crop)).glyphs, crop.x, crop.y)
            own = [
                glyph
                for glyph in inside(glyphs, rect)
                if glyph.char not in (" ", ICON) and (glyph.char or glyph.doubtful)
            ]
            if not own:
                # Much context can turn a digit on a picture into an icon. It still shows the neighbours.
                if line is None or not any(wide) or Reading(line.glyphs).text.strip("0123456789"):
                    return None
                around = [glyph for glyph in glyphs if not inside((glyph,), rect)]
                both = sorted([*inside(line.glyphs, rect), *around], key=lambda glyph: glyph.centre)
                return replace(line, glyphs=tuple(both))
            named = [glyph for glyph in own if glyph.char not in ("", DAMAGED) and glyph.probability > 0.5]
            rows = box_of(named or own)
            if not rows.overlap(rect):
                return None
            line = Line(glyphs, box_of(own)._replace(y=rows.y, height=rows.height), crop)
            rows = self._with_all_ink(line.box)
            near = [wide[side] or self._may_go_on(line.box, side) for side in (0, 1)]
            beyond = max(top - rows.y, rows.bottom - bottom)
            if near == wide and beyond <= 1 + height // 16 and rows.height >= SETTLED * height:
                break
            top, bottom, wide = rows.y, rows.bottom, near
        return line

    def _with_all_ink(self, box: Rect) -> Rect:
        """`box` with the accents and descenders that the network may not have seen, on a plain background."""
        reach = round(OUTLYING * box.height) + 1
        area = Rect(box.x, box.y - reach, box.width, box.height + 2 * reach)
        grey = cv2.cvtColor(cut_out(self._picture, area), cv2.COLOR_BGR2GRAY)
        away = np.abs(grey - np.median(grey[reach - 1 : -reach + 1]))
        ink = away > max(MIN_STEP, WEAK_STEP * away[reach:-reach].max())
        ink = ink[:, ~ink.all(axis=0)]
        grown = []
        # An underscore stands farther from its line than an accent does.
        for outward, wide in (
            ((ink[:reach][::-1], box.height // 8), (ink[-reach:], box.height // 4)) if ink.size else ()
        ):
            rows = outward.mean(axis=1)
            # The line's ink ends at a wide gap. Ink that goes on and on, or that is a rule, is not its own.
            gaps = np.flatnonzero(np.convolve(rows, np.ones(2 + wide), "valid") == 0)
            grown.append(int(gaps[0]) if len(gaps) and rows[: gaps[0]].max(initial=0) < BORDER else 0)
        up, down = grown or (0, 0)
        return Rect(box.x, box.y - up, box.width, box.height + up + down)

    def _inked(self, top: int, bottom: int) -> Rect:
        """These rows of the rectangle, without the empty columns and the borders at their ends."""
        rect, height = self._rect, bottom - top
        edges = self._steps[max(0, top) : max(1, bottom)] >= MIN_STEP
        around = self._steps[max(0, top - height // 3) : max(1, bottom + height // 3)] >= MIN_STEP
        columns = np.flatnonzero(edges.any(axis=0) & ~around.all(axis=0))
        left, right = (columns[0], columns[-1] + 2) if len(columns) else (0, rect.width)
        return Rect(rect.x + int(left), top, int(right - left), height)

    def _may_go_on(self, box: Rect, right: int) -> bool:
        """Whether ink lies just beyond one side of the rectangle, with no divider between it and `box`."""
        reach = round(NEAR_SIDE * box.height)
        start, stop = (
            (self._rect.right - 1, box.right + reach) if right else (box.x - reach, self._rect.x + 1)
        )
        beyond = self._picture[max(0, box.y) : max(1, box.bottom), max(0, start) : max(0, stop)]
        gap = (box.right, stop) if right else (start, box.x)
        return (
            beyond.size > 0
            and int(column_steps(beyond).max()) >= MIN_STEP
            and not is_divided(self._picture, *gap, box)
        )


def _run_around_peak(counts: Any, share: float, top: int) -> Rows:
    """The rows around the busiest one that have more than `share` of its count."""
    peak = int(counts.argmax())
    quiet = np.flatnonzero(counts <= share * counts[peak]) if counts[peak] else np.zeros(0, int)
    return top + int(quiet[quiet < peak].max(initial=-1)) + 1, top + int(
        quiet[quiet > peak].min(initial=len(counts))
    )


def reread(line: Line, picture: Image, second: Callable[[Image, Reading], Reading]) -> Line:
    """The line after the second reader has looked at it."""
    if line.crop is None:
        return line
    # Empty space and frames make PP-OCR worse, so it sees the text alone.
    crop = line_rect(line.box)._replace(y=line.crop.y, height=line.crop.height)
    within = inside(line.glyphs, crop)
    glyphs = second(cut_out(picture, crop), Reading(moved(tuple(within), -crop.x, -crop.y))).glyphs
    others = [glyph for glyph in line.glyphs if glyph not in within]
    return replace(
        line, glyphs=tuple(sorted([*others, *moved(glyphs, crop.x, crop.y)], key=lambda glyph: glyph.centre))
    )
