"""The measures of one rectangle: its number and its text. They answer on the tick when they can."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image, as_bgra
from tercet.perception.crops import HEIGHT
from tercet.perception.font import Font
from tercet.perception.reading import Reading
from tercet.perception.recogniser import Recogniser
from tercet.perception.rectangle import Line, LineFinder, inside, reread
from tercet.perception.ruling import isolated
from tercet.perception.stamps import Stamps, learned
from tercet.sensors.measure import Undefined, Work
from tercet.sensors.numerals import parse_number
from tercet.sensors.region_values import region_number, region_text

T = TypeVar("T")

TALLEST_LINE = 64  # pixels; a taller rectangle holds several lines, or has room to spare
VIVID = 100  # levels between a pixel's strongest and weakest channel
TICK_AREA = 60_000  # pixels; looking for lines in more than this takes over a millisecond
TICK_COLUMNS = 1200  # of the network's input, which it reads in about five milliseconds


class _TooSlowError(Exception):
    """The reading needs more time than a tick has."""


def surroundings(rect: Rect) -> Rect:
    """Far enough to see more digits at the sides, and a cover's edge above and below."""
    height = min(rect.height, TALLEST_LINE)
    across, down = max(16, round(1.4 * height)), max(6, height // 3)
    return Rect(rect.x - across, rect.y - down, rect.width + 2 * across, rect.height + 2 * down)


class Cell(Rect):
    """The rectangle of a cell or a text box. What lies beyond its sides is no part of its text."""

    __slots__ = ()


class _Region(Generic[T]):
    """The first reading is made off the tick, where the network is loaded. Later ones are tried on it."""

    def __init__(
        self,
        recogniser: Recogniser,
        font: Font | None,
        value: Callable[[Image, Rect, list[Line]], T | Undefined],
    ) -> None:
        self._recogniser, self._font, self._value = recogniser, font, value
        self._warm = False

    def reach(self, rect: Rect) -> Rect:
        return surroundings(rect)

    def measure(self, frame: Frame, rect: Rect) -> T | Undefined | Work[T]:
        reach = surroundings(rect).overlap(frame.rect) or rect
        picture = isolated(frame.image, rect, reach) if isinstance(rect, Cell) else frame.image[reach.slices]
        return self._measure(picture, rect.moved(-reach.x, -reach.y))

    def _measure(self, picture: Image, rect: Rect) -> T | Undefined | Work[T]:
        if self._warm and picture.size // 4 <= TICK_AREA:
            with suppress(_TooSlowError):
                return self._take(picture, rect, self._read(picture, rect, TICK_COLUMNS))
        picture = picture.copy()  # so that the work holds no whole frame
        return Work(partial(self._read, picture, rect, None), partial(self._take, picture, rect))

    def _take(self, picture: Image, rect: Rect, result: tuple[T | Undefined, list[Line]]) -> T | Undefined:
        self._warm = True
        return result[0]

    def _read(self, picture: Image, rect: Rect, columns: float | None) -> tuple[T | Undefined, list[Line]]:
        """`columns` is how much of the network's input there is time for; None is no limit."""
        if self._font is not None:
            if (taught := self._font.lines(picture, rect)) is None:
                return Undefined(
                    f"the region does not show only whole glyphs of the font {self._font.name!r}"
                ), []
            return self._value(picture, rect, taught), taught

        def read(crop: Image) -> Reading:
            nonlocal columns
            if columns is not None and (columns := columns - HEIGHT * crop.shape[1] / len(crop)) < 0:
                raise _TooSlowError
            return self._recogniser.read([crop])[0]

        lines = LineFinder(picture, rect, read).lines()
        unsure = [line for line in lines if not all(glyph.certain for glyph in inside(line.glyphs, rect))]
        if unsure and columns is not None:
            raise _TooSlowError
        lines = [reread(line, picture, self._recogniser.reread) if line in unsure else line for line in lines]
        return self._value(picture, rect, lines), lines

    def state(self) -> dict[str, Any]:
        return {"warm": self._warm}

    def restore(self, state: dict[str, Any]) -> None:
        self._warm = bool(state.get("warm"))


class RegionNumber(_Region[int | float]):
    def __init__(
        self,
        recogniser: Recogniser,
        integer: bool,
        digits: int | None,
        font: Font | None,
        nth: int | None = None,
    ) -> None:
        self._parse = partial(parse_number, integer=integer, digits=digits, nth=nth)
        self._stamps: Stamps | None = None
        super().__init__(recogniser, font, partial(region_number, parse=self._parse))

    def _measure(self, picture: Image, rect: Rect) -> int | float | Undefined | Work[int | float]:
        text = self._stamps and self._stamps.read(picture, rect)
        if text and not isinstance(value := self._parse(text), Undefined):
            return value
        return super()._measure(picture, rect)

    def _read(
        self, picture: Image, rect: Rect, columns: float | None
    ) -> tuple[int | float | Undefined, list[Line]]:
        value, lines = super()._read(picture, rect, columns)
        if lines or self._font is not None:
            return value, lines
        # A white count on a bright item can pass for a part of its picture, until the colours are left out.
        white = as_bgra(picture[..., :3].min(axis=2))
        coloured = np.abs(picture[rect.slices].astype(int) - white[rect.slices])[..., :3].max() > VIVID
        again = super()._read(white, rect, columns)[0] if coloured else value
        return value if isinstance(again, Undefined) else again, lines

    def _take(
        self, picture: Image, rect: Rect, result: tuple[int | float | Undefined, list[Line]]
    ) -> int | float | Undefined:
        value, lines = result
        if len(lines) == 1 and picture.size // 4 <= TICK_AREA and not isinstance(value, Undefined):
            reading = Reading(lines[0].glyphs)
            if not reading.doubtful and self._parse(reading.text) == value:
                self._stamps = learned(self._stamps, picture, rect, lines[0])
        return super()._take(picture, rect, result)

    def state(self) -> dict[str, Any]:
        return super().state() | {"stamps": self._stamps and asdict(self._stamps)}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._stamps = Stamps(**deepcopy(state["stamps"])) if state.get("stamps") else None


class RegionText(_Region[str]):
    def __init__(self, recogniser: Recogniser, font: Font | None) -> None:
        super().__init__(recogniser, font, region_text)
