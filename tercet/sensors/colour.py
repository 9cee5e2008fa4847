"""Colour tests, and the bank that counts all of a program's colour sensors in one call of the kernel."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from tercet.core.errors import TercetError
from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Rect, Size, Transform
from tercet.core.images import pixels_of
from tercet.sensors import kernels
from tercet.sensors.kernels import HUE_STEPS, HUE_TURN, SATURATION_STEPS

DEFAULT_TOLERANCE = 24  # levels of 255: beyond compression noise, short of a hover tint
BOUND_SIGNS = (">", ">=", "<", "<=")

Bound = tuple[str, float]  # a comparison and its number, such as (">", 0.5)


@dataclass(frozen=True, slots=True)
class ColourTest:
    """A test of one pixel, in the kernel's integers."""

    kind: int
    numbers: tuple[int, ...] = (0,) * 7

    def row(self, rect: Rect, first_part: int = 0) -> list[int]:
        return [*rect, first_part, self.kind, *self.numbers]


BRIGHTNESS = ColourTest(kernels.LUMA)


def colour_test(arguments: Mapping[str, Any]) -> ColourTest:
    """From the arguments of a function, or the keys of a locator."""
    bounds: dict[str, list[tuple[str, float]]] = {"saturation": [], "value": []}
    for name, found in bounds.items():
        found += zip((">=", "<="), arguments.get(name, ()), strict=False)
        found += [(sign, arguments[name + sign]) for sign in BOUND_SIGNS if name + sign in arguments]
    by_hsv = "hue" in arguments or any(bounds.values())
    if "color" in arguments:
        if by_hsv:
            raise TercetError("give either color, or hue, saturation and value, not both")
        return near_colour(arguments["color"], arguments.get("tolerance", DEFAULT_TOLERANCE))
    if "tolerance" in arguments:
        raise TercetError('tolerance goes with a color, as in color="#cc2020", tolerance=24')
    return within_hsv(arguments.get("hue"), bounds["saturation"], bounds["value"])


def near_colour(colour: str, tolerance: float) -> ColourTest:
    """Passes pixels whose red, green and blue are each within `tolerance` of "#rrggbb" or "#rgb"."""
    digits = colour.strip().removeprefix("#")
    if not re.fullmatch(r"([0-9a-fA-F]{3}){1,2}", digits):
        raise TercetError(f'{colour!r} is not a colour such as "#cc2020"')
    if not 0 <= tolerance <= 255:
        raise TercetError(f"tolerance is in levels from 0 to 255, not {tolerance}")
    rgb = bytes.fromhex(digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))
    limits = [level + side * int(tolerance) for level in reversed(rgb) for side in (-1, 1)]
    return ColourTest(kernels.BOX, (*limits, 0))


def within_hsv(
    hue: Sequence[float] | None, saturation: Sequence[Bound], value: Sequence[Bound]
) -> ColourTest:
    """Passes pixels inside all the bounds. Grey has no hue, so it fails any test of hue."""
    start, span = 0, HUE_TURN
    if hue is not None:
        if not all(0 <= degrees <= 360 for degrees in hue):
            raise TercetError(f"hue is in degrees from 0 to 360, not {list(hue)}")
        low, high = (round(degrees * HUE_STEPS) for degrees in hue)
        start, span = low % HUE_TURN, high - low if low <= high else high - low + HUE_TURN
    saturations = _limits("saturation", tuple(saturation), SATURATION_STEPS, range(1, 256))
    values = _limits("value", tuple(value), 255, range(255, 256))
    return ColourTest(kernels.HSV, (start, span, *saturations, *values, int(span < HUE_TURN)))


@lru_cache
def _limits(name: str, bounds: tuple[Bound, ...], steps: int, divisors: range) -> tuple[int, int]:
    """Inclusive limits in `steps` that pass exactly the fractions over `divisors` that the bounds pass."""
    low, high = 0, steps
    for comparison, number in bounds:
        if not 0 <= number <= 1:
            raise TercetError(f"{name} is from 0 to 1, not {number}")
        top, bottom = Fraction(str(number)).as_integer_ratio()
        strict = int(len(comparison) == 1)
        if comparison.startswith(">"):
            low = max(low, min(-(-(top * by + strict) // bottom) * steps // by for by in divisors))
        else:
            high = min(high, max(-(-((top * by - strict) // bottom) * steps // by) for by in divisors))
    return min(low, steps + 1), max(high, -1)


class ColourBank:
    """The colour sensors of one sensor file or expression, with their counts for each row of tiles."""

    def __init__(self) -> None:
        self._slots: dict[tuple[Rect, ColourTest], int] = {}
        self._built_for: tuple[int, Size, Transform] | None = None

    def add(self, rect: Rect, test: ColourTest) -> int:
        return self._slots.setdefault((rect, test), len(self._slots))

    @property
    def rects(self) -> list[Rect]:
        return [rect for rect, _ in self._slots]

    def shares(self, frame: Frame, fit: Transform) -> list[float]:
        """Each slot's value from 0 to 1, or NaN where its rectangle leaves the frame."""
        if self._built_for != (len(self._slots), frame.size, fit):
            self._build(frame, fit)
        totals = None if frame.gpu is None else frame.gpu.totals(self._table)
        if totals is None:
            totals = self._totals
            kernels.update_totals(pixels_of(frame.image), frame.stamps, self._table, self._parts, totals)
        shares: list[float] = (totals / self._full).tolist()
        return shares

    def _build(self, frame: Frame, fit: Transform) -> None:
        rows, full, parts = [], [], 0
        for declared, test in self._slots:
            rect = fit.rect(declared)
            inside = frame.rect.encloses(rect)
            rows.append(test.row(rect if inside else Rect(0, 0, 0, 0), parts))
            full.append(rect.area * (kernels.LUMA_WHITE if test == BRIGHTNESS else 1) if inside else math.nan)
            parts += rect.height // TILE + 2 if inside else 0
        self._table = np.array(rows, np.int32)
        self._parts = np.zeros((parts, 2), np.int64)
        self._totals = np.zeros(len(rows), np.int64)
        self._full = np.array(full, np.float64)
        self._built_for = (len(self._slots), frame.size, fit)


TOWARD = ("right", "left", "down", "up")


class BarFill:
    """How far a bar is filled, from 0 to 1."""

    cheap = True

    def __init__(self, test: ColourTest, toward: str) -> None:
        self._test, self._toward = test, TOWARD.index(toward)

    def reach(self, rect: Rect) -> Rect:
        return rect

    def measure(self, frame: Frame, rect: Rect) -> float:
        table, toward = np.array([self._test.row(rect)], np.int32), self._toward
        counted = None if frame.gpu is None else frame.gpu.totals(table, toward)
        length = (
            kernels.filled_length(pixels_of(frame.image), table[0], toward) if counted is None else counted[0]
        )
        return int(length) / (rect.height if toward >= 2 else rect.width)
