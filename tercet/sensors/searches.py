"""The measures over a page of text: where a phrase is, and all the lines there are."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import TILE, Frame, tiles_of
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.recent import Recent
from tercet.core.workers import Question
from tercet.perception.outlines import CONTRAST
from tercet.perception.page import Line, PageReader
from tercet.perception.phrases import WIDEST_SPACE, Hit, Phrase
from tercet.perception.reading import ICON
from tercet.sensors.measure import Match, Search, Undefined, Work

MARGIN = (48, 16)  # pixels beyond a rectangle, to see whether a word at its edge is part of a longer one
NOISE = CONTRAST // 2  # levels by which a pixel may flicker and still count as unchanged
ON_THE_TICK = 240  # tiles that may be compared on the tick, in about a third of a millisecond
NARROWEST = 4  # pixels; the mean advance of the smallest legible letters
LINE_PITCH = 10  # pixels, of the smallest legible text


def _reach(rect: Rect) -> Rect:
    return Rect(
        rect.x - MARGIN[0], rect.y - MARGIN[1], rect.width + 2 * MARGIN[0], rect.height + 2 * MARGIN[1]
    )


class Lines:
    """All the labels in a rectangle. At most `rereads` of them go to the slow second reader."""

    reach = staticmethod(_reach)

    def __init__(self, pages: PageReader, rereads: int | None) -> None:
        self._pages, self._rereads = pages, rereads

    def measure(self, frame: Frame, rect: Rect) -> Work[tuple[Line, ...]]:
        page = self._pages.page(frame.image, _reach(rect).overlap(frame.rect) or rect)
        return Work(partial(page.lines, rect, self._rereads), lambda lines: lines)


class AnyLine(Lines):
    """Whether the text of any label in a rectangle passes a test."""

    def __init__(self, pages: PageReader, rereads: int | None, test: Callable[[str], object]) -> None:
        super().__init__(pages, rereads)
        self._test = test

    def measure(self, frame: Frame, rect: Rect) -> Work[Any]:
        read = super().measure(frame, rect).run
        return Work(
            Question(self._test.__name__, lambda: any(self._test(line.text) for line in read())), bool
        )


class _Answer(NamedTuple):
    """A search's result, and what tells whether it holds for another frame."""

    search: Search
    rect: Rect
    stamp: int
    stamps: NDArray[np.int64]  # stands for the frame, which is too large for every search to keep
    found: tuple[Rect, Image] | None  # the lines of one match, with their surroundings
    texts: NDArray[np.int16]  # the left, top, right and bottom of the room around each text on the page


class TextSearch:
    """With `every`, a new occurrence is never missed; without, one that stays in place is answer enough.

    `frames` holds the few frames that any search saw last.
    """

    reach = staticmethod(_reach)

    def __init__(
        self, pages: PageReader, frames: Recent[int, Frame], text: str, every: bool, exact: bool = False
    ) -> None:
        self._pages, self._frames, self._every, self._exact = pages, frames, every, exact
        self._phrase = Phrase(text, cased=exact)
        self._last: _Answer | None = None

    def measure(self, frame: Frame, rect: Rect) -> Search | Work[Search]:
        area, last = _reach(rect).overlap(frame.rect) or rect, self._last
        search, keep = partial(self._search, frame, rect, area), partial(self._keep, frame)
        if last is None or last.rect != rect:
            return Work(search, keep)
        if last.found and _same(frame.image[last.found[0].slices], last.found[1]):
            return last.search
        old = self._frames.get(last.stamp)
        if last.found or old is None or old.stamps is not last.stamps or old.size != frame.size:
            return Work(search, keep)
        if np.count_nonzero((old.stamps != frame.stamps)[tiles_of(area)]) > ON_THE_TICK:
            noise = partial(_same, old.image[area.slices], frame.image[area.slices])
            return Work(lambda: last if noise() else search(), keep)
        return last.search if self._stands(last, changed_boxes(old, frame, area)) else Work(search, keep)

    def _stands(self, last: _Answer, changes: list[Rect]) -> bool:
        """Whether the changes are far from any text, and too small to be the phrase, as a spinner is."""
        room = sum(1 + box.width / NARROWEST * max(1, box.height // LINE_PITCH) for box in changes)
        left, top, right, bottom = last.texts.T
        return room < len(self._phrase) and not any(
            ((left < box.right) & (box.x < right) & (top < box.bottom) & (box.y < bottom)).any()
            for box in changes
        )

    def _search(self, frame: Frame, rect: Rect, area: Rect) -> _Answer | Undefined:
        page = self._pages.page(frame.image, area)
        sure, unsure, near = self._phrase.find(page, rect, self._every)
        if self._exact:
            near = [*(hit for hit in sure if not hit.whole), *near]
            sure, unsure = ([hit for hit in hits if hit.whole] for hits in (sure, unsure))
        if unsure and not sure:
            hit = max(unsure, key=lambda hit: hit.chance)
            return Undefined(
                f"the text {hit.text!r} at {hit.rect} is unclear, and may be {self._phrase.text!r}"
            )
        found, rooms = None, []
        if sure and not self._every:
            place = reduce(Rect.union, (_room(box.ink) for box in sure[0].boxes)).overlap(area) or area
            found = place, frame.image[place.slices].copy()
        else:
            rooms = [_room(box.ink) for box in page.boxes() if box.transcript.shapes != {ICON}]
        search = Search(*(tuple(Match(*hit[:3], _label_of(hit)) for hit in hits) for hits in (sure, near)))
        texts = np.array([(x, y, x + w, y + h) for x, y, w, h in rooms], np.int16).reshape(-1, 4)
        return _Answer(search, rect, frame.stamp, frame.stamps, found, texts)

    def _keep(self, frame: Frame, answer: _Answer | Undefined) -> Search | Undefined:
        if isinstance(answer, Undefined):
            return answer
        if answer.stamps is frame.stamps and not answer.found:
            self._frames[frame.stamp] = frame
        self._last = answer
        return answer.search


def _label_of(hit: Hit) -> str:
    labels = (line for box in hit.boxes[:1] for line in box.lines(box.crop) if line.rect.overlap(hit.rect))
    return next((line.text for line in labels), hit.text)


def _room(ink: Rect) -> Rect:
    """Around a line, the room in which more ink could change it or continue it."""
    return ink.grown(WIDEST_SPACE * ink.height)


def _same(one: Image, other: Image) -> bool:
    # A few rows are compared first, which is enough for most changes.
    return one.shape == other.shape and all(
        cv2.norm(one[::n], other[::n], cv2.NORM_INF) <= NOISE for n in (16, 1)
    )


def changed_boxes(old: Frame, new: Frame, area: Rect) -> list[Rect]:
    tiles, changes = tiles_of(area), []
    stale = (old.stamps != new.stamps)[tiles].view(np.uint8)
    for outline in cv2.findContours(stale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cells = Rect(*cv2.boundingRect(outline)).moved(tiles[1].start, tiles[0].start)
        part = Rect(*(TILE * side for side in cells)).overlap(area) or area
        apart = cv2.absdiff(old.image[part.slices], new.image[part.slices])
        change = Rect(*cv2.boundingRect(cv2.cvtColor(np.uint8(255) * (apart > NOISE), cv2.COLOR_BGRA2GRAY)))
        changes += [change.moved(part.x, part.y)] * (change.area > 0)
    return changes
