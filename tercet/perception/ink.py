"""Separates ink from background and cuts it into rows of pieces, which a taught font then matches."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image

Colour = tuple[int, int, int]

INK_LEVEL = 96 / 255  # of full ink; under a half, because a thin stroke is often split between two pixels
MIN_CONTRAST = 12  # grey levels; fainter marks are compression noise
KEY_SPREAD = 110  # grey levels from an ink colour at which a pixel holds none of it
MAX_PIECES = 400  # in one region; more is a texture
OVERSIZE = 1.3  # times the rectangle's height; anything taller is no glyph of it
SPECK = 16  # a mark that fits this many times into the row's height is dirt, and no point

# Between luma, which compression keeps sharp, and equal weights, which see red on a grey of the same luma.
_WEIGHTS = np.array([[0.2, 0.5, 0.3, 0.0]], np.float32)


@dataclass(frozen=True, slots=True)
class Piece:
    """A connected piece of ink, or some columns of one."""

    box: Rect
    label: int


def extent(pieces: list[Piece]) -> Rect:
    return reduce(Rect.union, (piece.box for piece in pieces))


class Ink:
    """All that resembles `colour`, or without one, all that differs from the rectangle's background."""

    def __init__(self, picture: Image, rect: Rect, colour: Colour | None) -> None:
        # Two rows above and below count too, since bold digits can fill a tight box.
        key: Any = (*(colour or _median(picture[max(0, rect.y - 2) : rect.bottom + 2, rect.slices[1]])), 0)
        self._amount = cv2.transform(cv2.absdiff(picture, key), _WEIGHTS)
        if colour:
            spread = min(KEY_SPREAD, max(MIN_CONTRAST, int(np.percentile(self._amount[rect.slices], 70))))
            self._amount = cv2.subtract(np.full_like(self._amount, spread), self._amount)
        peak = max(int(self._amount[rect.slices].max()), MIN_CONTRAST)
        _, self._labels, stats, _ = cv2.connectedComponentsWithStats(
            (self._amount >= peak * INK_LEVEL).view(np.uint8)
        )
        pieces = [Piece(Rect(*box), label) for label, box in enumerate(stats[1:, :4].tolist(), 1)]
        pieces = [piece for piece in pieces if piece.box.bottom > rect.y and piece.box.y < rect.bottom]
        self.rows = (
            []
            if len(pieces) > MAX_PIECES
            else _rows([each for each in pieces if not _is_frame(each, pieces, rect)], rect)
        )

    def picture(self, pieces: list[Piece]) -> Image:
        """The ink of `pieces` in their box, without what leans into it, at full strength."""
        box = extent(pieces)
        ink = self._amount[box.slices] * np.isin(
            self._labels[box.slices], [0, *{piece.label for piece in pieces}]
        )
        return np.asarray(cv2.convertScaleAbs(ink, alpha=255 / max(1, int(ink.max()))), np.uint8)

    def columns(self, piece: Piece) -> list[Piece]:
        """The piece cut into single columns, since glyphs that touch may meet at any of them."""
        own, (x, y, _, _) = self._labels[piece.box.slices] == piece.label, piece.box
        spans = zip(own.argmax(axis=0).tolist(), (len(own) - own[::-1].argmax(axis=0)).tolist(), strict=True)
        return [
            Piece(Rect(x + at, y + top, 1, end - top), piece.label) for at, (top, end) in enumerate(spans)
        ]


def _is_frame(piece: Piece, pieces: list[Piece], rect: Rect) -> bool:
    """Whether it is too large for a glyph, or is a rule, or surrounds glyphs. A dotted zero is too narrow."""
    box = piece.box
    if (
        box.height > OVERSIZE * rect.height
        or box.width > max(OVERSIZE * rect.height, 10 * box.height, 20) > 10 * box.height
    ):
        return True
    return box.width > 0.85 * box.height > 8 and any(
        box.encloses(other.box.grown(1)) and other.box.height > 0.35 * box.height for other in pieces
    )


def _rows(pieces: list[Piece], rect: Rect) -> list[tuple[Rect, list[Piece]]]:
    """Each row's body, from the top of its digits or capitals to its baseline, and its pieces in order."""
    rows: list[tuple[Rect, list[Piece]]] = []
    while own := [piece.box for piece in pieces if piece.box.overlap(rect)]:
        seed = max(
            own, key=lambda box: sum(other.height**2 for other in own if abs(other.bottom - box.bottom) <= 1)
        )
        level = [box for box in own if abs(box.bottom - seed.bottom) <= 1]
        top, baseline = min(box.y for box in level), sorted(box.bottom for box in level)[len(level) // 2]
        body = Rect(rect.x, top, rect.width, max(1, baseline - top))
        members = [
            piece
            for piece in pieces
            if piece.box in level or abs(piece.box.centre.y - body.centre.y) <= 0.8 * body.height
        ]
        pieces = [piece for piece in pieces if piece not in members]
        shown = min(baseline, rect.bottom) - max(top, rect.y)
        if 2 * shown >= body.height >= 0.4 * (rows[0][0].height if rows else 0):
            marks = [piece for piece in members if SPECK * max(piece.box[2:]) >= body.height]
            rows.append((body, sorted(marks, key=lambda piece: (piece.box.x + piece.box.right, piece.box.y))))
    return sorted(rows, key=lambda row: row[0].y)


def _median(pixels: Image) -> Colour:
    blue, green, red = np.median(pixels.reshape(-1, 4)[:, :3], axis=0).astype(int).tolist()
    return blue, green, red


def ink_colours(region: Image) -> Iterator[Colour]:
    """The lightest, the most vivid and the darkest colour: what games draw digits in, to stand out."""
    pixels = region.reshape(-1, 4)
    low, high = pixels[:, :3].min(axis=1).astype(np.int16), pixels[:, :3].max(axis=1).astype(np.int16)
    for key in (-low - high, low - high, low + high):
        yield _median(pixels[np.argsort(key, kind="stable")[: max(1, len(pixels) // 50)]])
