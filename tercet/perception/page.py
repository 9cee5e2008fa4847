"""All the text of a picture, as lines and words with their boxes.

A page is a pure function of the pixels. Its lines are found again where the picture changed. What the
networks read is kept by the pixels of each line, so a line that stayed or only scrolled is not read again.
"""

import functools
import hashlib
import math
import statistics
import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image, as_bgra
from tercet.core.recent import Recent
from tercet.perception.crops import cut_out, line_rect
from tercet.perception.dots import SIZES, count_dots
from tercet.perception.focus_frames import without_focus_frames
from tercet.perception.lines import (
    Layout,
    detect_lines,
    enclosed_lines,
    find_lines,
    parts_by_contrast,
    update_lines,
)
from tercet.perception.reading import Glyph, Reading
from tercet.perception.recogniser import Recogniser
from tercet.perception.ruling import cells_of
from tercet.perception.transcript import Transcript

T = TypeVar("T")

KEPT_LINES = 4096  # several 1080p pages, in about 30 MB
BATCH = 32  # lines that are decoded together; their outputs still fit in the processor's cache
KEPT_PAGES = 2  # before and after an action
FIRST_GREEK = "\u0370"
LOWEST_BUTTON = 12  # pixels
SAME_BOX = 0.8  # the share of a box that must lie in another with the same text, for the two to be one
BORDER_HEIGHT = 1.6  # times the height of its words, from which a line may be the border around them
LOOSE = 0.75  # a box is loose if its letters fill at most this share of its height


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    rect: Rect


@dataclass(frozen=True, slots=True)
class Line:
    """A label, a cell or a line of text, and the box around its ink in the frame's pixels."""

    text: str
    rect: Rect
    words: tuple[Word, ...] = ()
    doubtful: bool = False  # the text is only the likeliest reading, and may lack cut or unknown letters


@dataclass(frozen=True, eq=False)
class TextBox:
    """One box of ink and its reading. It may hold several labels, or none."""

    ink: Rect
    crop: Rect  # what the recogniser saw
    transcript: Transcript
    cell: Rect | None = None  # between two rules of a table; all that the recogniser saw of the crop

    def part(self, start: int, stop: int) -> Rect:
        """The box of some of the transcript's characters."""
        left, top, right, bottom = self.transcript.sides(start, stop)
        box = Rect(self.crop.x + left, self.crop.y + top, max(1, right - left), max(1, bottom - top))
        return box.overlap(self.ink) or self.ink

    def lines(self, within: Rect) -> Iterable[Line]:
        """Its labels. Of a word that crosses the side of `within`, only the letters inside count."""
        left, right = within.x - self.crop.x, within.right - self.crop.x
        first, last, lines = self._whole
        found = lines if left <= first and last < right else self._lines_between(left, right)
        return (line for line in found if within.y <= line.rect.centre.y < within.bottom)

    @functools.cached_property
    def _whole(self) -> tuple[float, float, list[Line]]:
        """The middles of its outermost characters, and its labels."""
        centres = [char.centre for char in self.transcript.chars] or [0.0]
        return min(centres), max(centres), list(self._lines_between(-math.inf, math.inf))

    def _lines_between(self, left: float, right: float) -> Iterable[Line]:
        chars = self.transcript.chars
        for label in self.transcript.labels():
            spans = ([at for at in word if left <= chars[at].centre < right] for word in label)
            words = [
                Word("".join(chars[at].text for at in span), self.part(span[0], span[-1] + 1))
                for span in spans
                if span
            ]
            if words := [word for word in words if word.text]:
                rect = functools.reduce(Rect.union, (word.rect for word in words))
                doubtful = any(char.glyph.doubtful for char in chars[label[0][0] : label[-1][-1] + 1])
                yield Line(" ".join(word.text for word in words), rect, tuple(words), doubtful)


class _Known(NamedTuple):
    pixels: Image
    layout: Layout
    boxes: dict[Rect, list[TextBox]]


class PageReader:
    """Makes pages, on any thread, and holds what they share."""

    def __init__(self, recogniser: Recogniser) -> None:
        self.recogniser = recogniser
        self._lock = threading.Lock()
        self._kept: Recent[Hashable, Any] = Recent(KEPT_LINES)
        # Apart, so that a part never drives out a whole picture, which costs far more to read again.
        self._wholes: Recent[tuple[int, Rect], Page] = Recent(KEPT_PAGES)
        self._parts: Recent[tuple[int, Rect], Page] = Recent(KEPT_PAGES)

    def warm(self) -> None:
        self.recogniser.warm()
        black = np.zeros((1, 1, 4), np.uint8)
        update_lines(black, find_lines(black), black)

    def page(self, image: Image, area: Rect) -> "Page":
        """The page of `area`, which depends on no pixel outside it. Nobody may change `image` afterwards."""
        pages = self._wholes if area[2:] == image.shape[1::-1] else self._parts
        with self._lock:  # a kept page holds its image, so no other image can have that id
            if (page := pages.get((id(image), area))) is None:
                known = (each.known for each in reversed(pages.values()) if each.area == area)
                page = pages[id(image), area] = Page(self, image, area, next(known, None))
        return page

    def remembered(self, read: Callable[[Image], T], pixels: Image) -> T:
        """`read(pixels)` for a pure method `read`, which is called only for pixels that are new to it."""
        return self._kept_or_made(read.__name__, [pixels], lambda new: map(read, new))[0]

    def first_readings(self, crops: list[Image]) -> list[Transcript]:
        def read(new: list[Image]) -> Iterable[Transcript]:
            return map(Transcript, self.recogniser.read([crop[..., :3] for crop in new]))

        batches = (crops[at : at + BATCH] for at in range(0, len(crops), BATCH))
        return [each for batch in batches for each in self._kept_or_made("first", batch, read)]

    def cells(self, pixels: Image, ink: Rect) -> list[tuple[Rect, Rect]]:
        """What `cells_of` gives. It is kept by the pixels around the line, wherever that lies."""
        near = _surroundings(ink).overlap(Rect(0, 0, *pixels.shape[1::-1])) or ink
        inner = ink.moved(-near.x, -near.y)
        (cells,) = self._kept_or_made(inner, [pixels[near.slices]], lambda new: [cells_of(new[0], inner)])
        return [(own.moved(near.x, near.y), cell.moved(near.x, near.y)) for own, cell in cells]

    def _kept_or_made(
        self, kind: Hashable, crops: list[Image], make: Callable[[list[Image]], Iterable[T]]
    ) -> list[T]:
        keys = [(kind, crop.shape, hashlib.sha256(crop.tobytes()).digest()) for crop in crops]
        with self._lock:
            known = {key: self._kept.get(key) for key in keys}
        if new := {key: crop for key, crop in zip(keys, crops, strict=True) if known[key] is None}:
            known |= zip(new, make(list(new.values())), strict=True)
            with self._lock:
                for key in new:
                    self._kept[key] = known[key]
        return [cast(T, known[key]) for key in keys]

    def second_reading(self, pixels: Image) -> Transcript:
        (first,) = self.first_readings([pixels])
        second = Transcript(self.recogniser.reread(pixels[..., :3], first.reading))
        # PP-OCR knows no Greek or Cyrillic.
        if second.garbled and all(char.text < FIRST_GREEK for char in second.chars):
            own = self.paddle_reading(pixels)
            return second if own.garbled else own
        return second

    def paddle_reading(self, pixels: Image) -> Transcript:
        return Transcript(Reading(tuple(self.recogniser.paddle.read(pixels))))

    def detection(self, pixels: Image) -> list[Rect]:
        return detect_lines(self.recogniser.paddle, pixels)

    def forget(self) -> None:
        with self._lock:
            self._kept.clear()
            self._wholes.clear()
            self._parts.clear()


class Page:
    """The text in one area of one picture. Each part is worked out when it is first asked for."""

    def __init__(self, reader: PageReader, image: Image, area: Rect, known: _Known | None) -> None:
        self._reader, self._image, self.area, self._lock = reader, image, area, threading.Lock()
        self._pixels = image[area.slices]
        self.known = known  # about an earlier picture, until this one has been read
        self._plain: list[TextBox] | None = None

    def plain_boxes(self) -> list[TextBox]:
        """The text on plain grounds, in reading order."""
        with self._lock:
            if self._plain is None:
                pixels = self._pixels = without_focus_frames(np.ascontiguousarray(self._pixels))
                old, boxes = self.known, {}
                if old is None:
                    layout = find_lines(pixels)
                else:
                    layout, change = update_lines(old.pixels, old.layout, pixels)
                    boxes = {
                        ink: box
                        for ink, box in old.boxes.items()
                        if _is_same(old.pixels, pixels, _surroundings(ink).overlap(change))
                    }
                new = [ink for ink in layout.lines if ink not in boxes]
                ruled = {ink: cells for ink in new if (cells := self._reader.cells(pixels, ink))}
                free = [ink for ink in new if ink not in ruled]
                boxes |= {
                    ink: self._by_contrast(box) for ink, box in zip(free, self._read(free), strict=True)
                }
                boxes |= {ink: self._read_cells(cells) for ink, cells in ruled.items()}
                boxes = {ink: boxes[ink] for ink in layout.lines}
                self.known, self._textures = _Known(pixels, layout, boxes), layout.textures
                self._plain = in_reading_order(_distinct(box for cells in boxes.values() for box in cells))
            return self._plain

    def boxes(self) -> list[TextBox]:
        """All the text, in reading order. Textures and pictures cost about a second for a megapixel."""
        boxes = self.plain_boxes()
        for texture in self._textures:
            known = [
                ink
                for box in boxes
                if box.transcript.legible
                and texture.overlap(ink := box.ink.moved(-self.area.x, -self.area.y))
            ]
            detected = self._reader.remembered(self._reader.detection, self._pixels[texture.slices])
            lines = [line.moved(texture.x, texture.y) for line in detected]
            more = self._read(
                [line for line in lines if not any(_share(line, other) > 0.7 for other in known)]
            )
            # The outlines may have given a piece of a line that the detector has found whole.
            whole = [box.ink for box in more if box.transcript.legible]
            boxes = more + [box for box in boxes if not any(_share(box.ink, other) > 0.5 for other in whole)]
        return in_reading_order(boxes) if self._textures else boxes

    def reread(self, box: TextBox) -> TextBox:
        """The box with the doubts settled that the second reader can settle."""
        pixels = self._cut(box.crop.moved(-self.area.x, -self.area.y), box.cell)
        return replace(box, transcript=self._reader.remembered(self._reader.second_reading, pixels))

    def second_opinion(self, ink: Rect) -> TextBox:
        """What PP-OCR alone reads there."""
        pixels = self._cut(line_rect(ink).moved(-self.area.x, -self.area.y))
        return TextBox(ink, line_rect(ink), self._reader.remembered(self._reader.paddle_reading, pixels))

    def lines(self, within: Rect, rereads: int | None = None) -> tuple[Line, ...]:
        """The labels in reading order. The slow second reader gets those with any doubt.

        With `rereads` it gets only those that could not be read at all, and so many of the shortest.
        """
        boxes = [box for box in self.boxes() if box.ink.overlap(within)]
        unread = (box for box in boxes if box.transcript.foreign or box.transcript.garbled)
        again = sorted(unread, key=lambda box: box.ink.width / box.ink.height)[:rereads]
        again += [box for box in boxes if box.transcript.hesitant and rereads is None]
        return tuple(
            line for box in boxes for line in (self.reread(box) if box in again else box).lines(within)
        )

    def _read(self, inks: list[Rect]) -> list[TextBox]:
        return list(map(self._refitted, inks, self._read_once(inks)))

    def _by_contrast(self, box: TextBox) -> list[TextBox]:
        """Greyed-out words are too faint to read beside black ones, so each kind is read alone."""
        transcript = box.transcript
        if not transcript.legible or not transcript.reading.doubtful or box.ink.width < 6 * box.ink.height:
            return [box]
        ink = (box.ink.overlap(self.area) or self.area).moved(-self.area.x, -self.area.y)  # it may be widened
        parts = parts_by_contrast(self._pixels, ink)
        again = self._read(parts) if len(parts) > 1 else [box]
        return min([box], again, key=lambda boxes: sum(map(_doubts, boxes)))

    def _read_cells(self, cells: list[tuple[Rect, Rect]]) -> list[TextBox]:
        """In a spreadsheet two texts may stand as close as two words, so each is read without the other."""
        x, y, _, _ = self.area
        read = self._reader.first_readings([self._cut(line_rect(ink), cell) for ink, cell in cells])
        return [
            TextBox(ink.moved(x, y), line_rect(ink).moved(x, y), transcript, cell)
            for (ink, cell), transcript in zip(cells, read, strict=True)
        ]

    def _refitted(self, ink: Rect, box: TextBox) -> TextBox:
        """Reads again with a better box, if the first reading shows one."""
        chars, other = box.transcript.chars, None
        if ink.height in SIZES and box.transcript.reading.doubtful and (dots := self._dots(ink, box)):
            return dots
        letters = [at for at, char in enumerate(chars) if char.text]
        if box.transcript.reading.cut:  # a letter that touches a picture has gone with the picture's outline
            other = Rect(ink.x - ink.height, ink.y, ink.width + 2 * ink.height, ink.height)
        elif letters:  # an icon or a frame may have made the box too tall
            part = box.part(letters[0], letters[-1] + 1).moved(-self.area.x, -self.area.y)
            other = part if part.height <= LOOSE * ink.height else None
        again = other and self._read_once([other])[0]
        if again and again.transcript.legible and not again.transcript.reading.damaged:
            return again
        if box.transcript.legible or ink.height < LOWEST_BUTTON:
            return box
        # Outlines alone do not tell a small button from a letter with holes, or from an icon.
        around = ink.grown(1)
        inside = self._read_once(
            [line.moved(*around[:2]) for line in enclosed_lines(as_bgra(self._cut(around)))]
        )
        labels = [each for each in inside if each.transcript.legible and not each.transcript.reading.doubtful]
        return max(labels, key=lambda each: each.ink.area, default=box)

    def _dots(self, ink: Rect, box: TextBox) -> TextBox | None:
        """Those of a masked field, which would otherwise pass for words that could not be read."""
        dots = count_dots(self._pixels, ink.grown(3).overlap(Rect(0, 0, *self.area[2:])) or ink)
        if dots is None or dots.ink.width < ink.width - 2 * ink.height:
            return None
        x, y, _, height = dots.ink.moved(self.area.x - box.crop.x, self.area.y - box.crop.y)
        sides = np.linspace(x, x + dots.ink.width, dots.number + 1).tolist()
        glyphs = (Glyph("•", left, right, y, y + height, 1.0) for left, right in pairwise(sides))
        return replace(box, transcript=Transcript(Reading(tuple(glyphs))))

    def _read_once(self, inks: list[Rect]) -> list[TextBox]:
        crops, (x, y, _, _) = [line_rect(ink) for ink in inks], self.area
        found = zip(
            inks, crops, self._reader.first_readings([self._cut(crop) for crop in crops]), strict=True
        )
        return [TextBox(ink.moved(x, y), crop.moved(x, y), transcript) for ink, crop, transcript in found]

    def _cut(self, crop: Rect, cell: Rect | None = None) -> Image:
        if cell is not None:
            return as_bgra(cut_out(self._pixels[:, cell.x : cell.right], crop.moved(-cell.x, 0)))
        inside = Rect(0, 0, *self.area[2:]).encloses(crop)
        return self._pixels[crop.slices] if inside else np.asarray(cut_out(self._pixels, crop))


def in_reading_order(boxes: Iterable[TextBox]) -> list[TextBox]:
    """The boxes that hold anything, row by row. A row is all whose middle lies within the highest of them."""
    rows: list[list[TextBox]] = []
    held = (box for box in boxes if box.transcript.chars)
    for box in sorted(held, key=lambda box: (2 * box.ink.y + box.ink.height, box.ink.x)):
        if not rows or 2 * box.ink.y + box.ink.height > 2 * rows[-1][0].ink.bottom:
            rows.append([])
        rows[-1].append(box)
    return [box for row in rows for box in sorted(row, key=lambda box: box.ink.x)]


def _surroundings(ink: Rect) -> Rect:
    """All the pixels on which the reading of a line depends."""
    return ink.grown(2 * ink.height + 4)


def _is_same(old: Image, new: Image, rect: Rect | None) -> bool:
    return rect is None or np.array_equal(old[rect.slices], new[rect.slices])


def _doubts(box: TextBox) -> int:
    return sum(glyph.doubtful for glyph in box.transcript.reading.glyphs)


def _distinct(boxes: Iterable[TextBox]) -> list[TextBox]:
    """Words are read twice where a button's border is taken for a line, and refitted to them."""
    by_text: dict[str, list[TextBox]] = {}
    for box in sorted(boxes, key=lambda box: (box.ink.area, box.ink)):
        same = by_text.setdefault(box.transcript.reading.text, [])
        if not any(_share(other.ink, box.ink) > SAME_BOX for other in same):
            same.append(box)
    kept = [box for same in by_text.values() for box in same]
    usual = statistics.median([box.ink.height for box in kept if box.transcript.reading.text] or [0])
    return [box for box in kept if box.ink.height < BORDER_HEIGHT * usual or not _is_a_border(box, kept)]


def _is_a_border(tall: TextBox, boxes: Iterable[TextBox]) -> bool:
    """Such a line may also hold only parts of the words around it, as between two tabs."""
    words = [each for each in tall.transcript.reading.text.split() if len(each) > 1]
    lower = (each for each in boxes if words and BORDER_HEIGHT * each.ink.height <= tall.ink.height)
    texts = [each.transcript.reading.text for each in lower if each.ink.overlap(tall.ink)]
    return bool(texts) and all(any(word in text for text in texts) for word in words)


def _share(box: Rect, other: Rect) -> float:
    shared = box.overlap(other)
    return shared.area / box.area if shared else 0.0
