"""Reads lines with Tercet's own network, and asks PP-OCR about what that network is not certain of."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from tercet.core.images import Image
from tercet.perception.crops import HEIGHT
from tercet.perception.fusion import fused
from tercet.perception.network import read_lines
from tercet.perception.paddle import Paddle
from tercet.perception.reading import DAMAGED, FOREIGN, THRESHOLD, Glyph, Reading
from tercet.perception.words import spelled

STRETCH_WIDTH = 8  # times its height; a longer line goes to PP-OCR in stretches of whole words
SMOOTHING = 0.65  # pixels, the deviation of the blur that makes unsmoothed type look like the usual
DOT_DOUBT = 0.01  # the probability of the less likely of a dot and an accent, from which a line is read again
THIN = 0.35  # the share of strokes that are one pixel wide, below which type is bold
ONE_SHADE = 0.85  # the share of the ink that has one shade in unsmoothed type; the rest may be a border


class Recogniser:
    """Both readers. A reading depends on nothing but its crop. `models` is a folder of PP-OCR models."""

    def __init__(self, models: Path | None = None) -> None:
        self.paddle = Paddle(models)

    def warm(self) -> None:
        """Loads the models, which the first reading would otherwise wait for."""
        read_lines([np.zeros((HEIGHT, HEIGHT, 3), np.uint8)])
        self.paddle.warm()

    def read(self, crops: Sequence[Image]) -> list[Reading]:
        """What the screen-text network reads in each BGR crop of one line."""
        return list(map(_with_dots_settled, crops, read_lines(crops)))

    def reread(self, crop: Image, reading: Reading) -> Reading:
        """`reading` with PP-OCR's evidence on its uncertain parts. That takes 30 times as long."""
        glyphs = []
        for left, right, ours in _stretches(reading.glyphs, crop):
            if not all(glyph.certain for glyph in ours) and right > left:
                theirs = [glyph.moved(left, 0) for glyph in self.paddle.read(crop[:, left:right])]
                glyphs += _east_asian(ours, theirs) or fused(
                    ours, theirs, self.paddle.characters(), len(crop)
                )
            else:
                glyphs += ours
        return replace(reading, glyphs=tuple(spelled(glyphs)))


def _with_dots_settled(crop: Image, reading: Reading) -> Reading:
    """In unsmoothed bold type, as Java draws it, the dot of an "i" may be lopsided and pass for an accent."""
    if _dot_doubt(reading) <= DOT_DOUBT or not _is_rough_and_bold(crop):
        return reading
    (other,) = read_lines([np.asarray(cv2.GaussianBlur(crop, (3, 3), SMOOTHING))])
    alike = other.text.replace("í", "i") == reading.text.replace("í", "i")
    return other if alike and _dot_doubt(other) < _dot_doubt(reading) else reading


def _dot_doubt(reading: Reading) -> float:
    dotted = (each.shares() for each in reading.glyphs if each.char in ("i", "í"))
    return max((min(each.get("i", 0), each.get("í", 0)) for each in dotted), default=0.0)


def _is_rough_and_bold(crop: Image) -> bool:
    """Whether its ink has one shade, and strokes wide enough for a true accent to outlast the blur."""
    grey = crop[..., 1].astype(np.int16)
    away = np.abs(grey - np.median(grey))
    ink = away > away.max() / 4
    if not ink.any() or np.bincount(grey[ink]).max() < ONE_SHADE * ink.sum():
        return False
    starts = ink[:, 1:-1] & ~ink[:, :-2]
    return bool((starts & ~ink[:, 2:]).sum() < THIN * starts.sum())


def _stretches(glyphs: tuple[Glyph, ...], crop: Image) -> Iterator[tuple[int, int, list[Glyph]]]:
    """Each stretch's columns and glyphs. The space that parts two stretches is a third, of no width."""
    left = start = 0
    for at, glyph in enumerate(glyphs):
        far = min(glyph.left - left, 4 * (crop.shape[1] - glyph.right)) > STRETCH_WIDTH * len(crop)
        if far and glyph.char == " " and glyph.certain:
            yield left, round(glyph.right), list(glyphs[start:at])
            yield 0, 0, [glyph]
            left, start = round(glyph.left), at + 1
    yield left, crop.shape[1], list(glyphs[start:])


def _east_asian(ours: list[Glyph], theirs: list[Glyph]) -> list[Glyph] | None:
    """PP-OCR's reading, if it is Chinese or Japanese and accounts for all that the network found foreign."""
    foreign = [glyph for glyph in ours if glyph.shares().get(FOREIGN, 0) > 1 - THRESHOLD]
    wide = [glyph for glyph in theirs if unicodedata.east_asian_width(glyph.char[0]) == "W"]
    if not foreign or not wide or any(glyph.char == DAMAGED for glyph in ours):
        return None
    # It answers in Chinese for scripts that it does not know, but is then unsure of much, or skips some.
    whole = theirs[0].left - foreign[0].left < theirs[0].bottom > foreign[-1].right - theirs[-1].right
    return theirs if whole and 3 * sum(glyph.doubtful for glyph in wide) < len(wide) else None
