"""Finds the places worth a close look: correlation on a shrunken picture, then refined level by level."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import Accelerated
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.templates import kernels
from tercet.sensors.templates.template import Template, solid_of

SOFT = -1
TOP_LEVEL = 4  # a sixteenth each way; shrinking further saves nothing
COARSE_POINTS = 48  # pixels compared at every place; the scan's time is proportional to it
FINE_POINTS = 256  # pixels compared at a candidate
FEW_PLACES = 32  # more candidates than this are first sifted with the coarse points
SAMPLING = 0.05  # correlation that so few points may miss
USUAL_THRESHOLD = 0.9  # the floors are set for it, and sink with a lower one
LEAST_POINTS = 16  # with fewer, almost anything correlates
LEAST_KNOWN = 0.75  # share of a shrunken pixel that must come from the template, not from around it
STEADY = 0.62  # a level serves if the template scores this on itself at the worst offset and background
# The correlation that may be lost on top of that, at full size, at half size and above.
SLACKS = (0.3, 0.14, 0.14)  # to text drawn half a pixel further on, to noise, to a hover tint
REDRAWN_SLACKS = (0.6, 0.34, 0.2)  # to strokes that lie a pixel or two off at another scale
SOFTENED_SLACKS = (0.45, 0.34, 0.2)
LEAST_SOFTENED = 24  # pixels a side
FAINTEST = 0.15  # of the template's contrast; anything fainter is not even a greyed-out copy
MAX_PLACES = 50_000  # more than the cells of any table on a screen
MAX_REDRAWN_PLACES = 600  # at another scale the floors let most text through, so only the best go on


class Pyramid:
    """A plane and its halvings, each made when first asked for."""

    def __init__(self, plane: Image) -> None:
        self._levels = [plane]
        self._soft: Image | None = None
        self._floats: dict[int, NDArray[np.float32]] = {}

    def level(self, level: int) -> Image:
        """Level `SOFT` is full size but blurred, so that a hairline one pixel off still correlates."""
        if level == SOFT:
            if self._soft is None:
                self._soft = np.asarray(cv2.GaussianBlur(self._levels[0], (5, 5), 1.2))
            return self._soft
        while len(self._levels) <= level:
            self._levels.append(np.asarray(cv2.pyrDown(self._levels[-1], borderType=cv2.BORDER_REPLICATE)))
        return self._levels[level]

    def floats(self, level: int) -> NDArray[np.float32]:
        if level not in self._floats:
            self._floats[level] = self.level(level).astype(np.float32)
        return self._floats[level]


class Pyramids(dict[Rect, Pyramid]):
    """Those of one search, by region, which its scales share; and the GPU that scans them, if any."""

    def __init__(self, gpu: Accelerated | None) -> None:
        super().__init__()
        self.gpu = gpu


@dataclass(frozen=True, slots=True)
class Points:
    """The pixels that stand for the template at one level."""

    ys: NDArray[np.int64]
    xs: NDArray[np.int64]
    weights: NDArray[np.float32]
    spread: float


@dataclass(frozen=True, slots=True)
class Level:
    coarse: Points
    fine: Points
    floor: float  # the correlation under which a place is dropped


class Scout:
    """One template at one scale, prepared for the coarsest level that cannot lose it."""

    def __init__(self, template: Template, scale: float, threshold: float) -> None:
        image = template.resized(scale)
        plane, solid = template.plane(image), solid_of(image)
        self._height, self._width = plane.shape
        shrunken, known = Pyramid(plane), solid.astype(np.float32)
        # Blurring mixes in what lies around, which swamps a cut-out or a small template.
        soften = scale != 1 and not template.masked and min(plane.shape) >= LEAST_SOFTENED
        self._bottom = SOFT if soften else 0
        self._most = MAX_PLACES if scale == 1 else MAX_REDRAWN_PLACES
        slacks = SLACKS if scale == 1 else SOFTENED_SLACKS if soften else REDRAWN_SLACKS
        asked = max(0.0, USUAL_THRESHOLD - threshold)
        self._levels = [_level(shrunken.level(self._bottom), solid > 0, 1 - slacks[0] - asked)]
        self._top = 0
        mounted = _mounted(plane, solid)
        for number in range(1, TOP_LEVEL + 1):
            known = _halved(known)
            if np.count_nonzero(counts := known >= LEAST_KNOWN) < LEAST_POINTS:
                break
            level = _level(shrunken.level(number), counts, 0)
            worst = min(_best(copy, number, level.coarse) for copy in mounted)
            self._levels.append(replace(level, floor=worst - slacks[min(number, 2)] - asked))
            if worst >= STEADY:
                self._top = number
            elif number > 1:  # fine detail that halving garbles may still blur into a steady shape
                break
        # A rare colour first, so that one comparison rules out nearly every place.
        ys, xs = self._levels[0].fine.ys, self._levels[0].fine.xs
        colours = _pixels(image)[ys, xs].astype(np.int64) & kernels.RGB
        order = np.argsort(np.bincount(plane.ravel())[plane[ys, xs]], kind="stable")
        self._exact = (ys[order], xs[order], colours[order]) if scale == 1 else None

    def copies(self, picture: Image) -> NDArray[np.int64]:
        """The top left corners (y, x) of what seem exact copies: the usual case, and far quicker to find."""
        if self._exact is None:
            return np.empty((0, 2), np.int64)
        places = np.empty((MAX_PLACES, 2), np.int64)
        last = len(picture) - self._height, picture.shape[1] - self._width
        return places[: kernels.copies(_pixels(picture), *self._exact, *last, places)]

    def places(
        self, pyramid: Pyramid, gpu: Accelerated | None = None
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The top left corners (y, x) of the candidates, and their correlations, the best first."""
        height, width = pyramid.level(0).shape
        last_y, last_x, top = height - self._height, width - self._width, self._top
        coarse, floor = self._levels[top].coarse, self._levels[top].floor
        scores = np.empty(((last_y >> top) + 1, (last_x >> top) + 1), np.float32)
        least = max(FAINTEST * coarse.spread, 0.5)
        scan = pyramid.floats(top or self._bottom), coarse.ys, coarse.xs, coarse.weights, least, scores
        if gpu is None or not gpu.correlate(*scan):
            kernels.correlate(*scan)
        places = np.empty((MAX_PLACES, 2), np.int64)
        while (count := kernels.peaks(scores, floor, places)) == MAX_PLACES and floor < 0.99:
            floor = (floor + 1) / 2
        found = scores[places[:count, 0], places[:count, 1]]
        places = places[np.argsort(-found, kind="stable")[: self._most]]
        for number in range(max(top - 1, 0), -1, -1):
            level, plane = self._levels[number], pyramid.level(number or self._bottom)
            places, last = places * (2 if top else 1), (last_y >> number, last_x >> number)
            if len(places) > FEW_PLACES:
                places = places[_refined(plane, level.coarse, last, places.copy()) >= level.floor - SAMPLING]
            found = _refined(plane, level.fine, last, places)
            places, found = places[found >= level.floor], found[found >= level.floor]
        order = np.argsort(-found, kind="stable")
        return places[order], found[order]


def _refined(
    plane: Image, points: Points, last: tuple[int, int], places: NDArray[np.int64], reach: int = 2
) -> NDArray[np.float32]:
    scores = np.empty(len(places), np.float32)
    kernels.refine(plane, points.ys, points.xs, points.weights, *last, reach, places, scores)
    return scores


def _level(plane: Image, counts: NDArray[Any], floor: float) -> Level:
    return Level(_points(plane, counts, COARSE_POINTS), _points(plane, counts, FINE_POINTS), floor)


def _points(plane: Image, counts: NDArray[Any], most: int) -> Points:
    """Spreads the points over the template, more thickly where it departs from its background."""
    ys, xs = np.nonzero(counts)
    values = plane[ys, xs].astype(np.float32)
    chosen = np.arange(len(values))
    if len(values) > most:
        interest = np.abs(values - np.median(values))
        running = np.cumsum(interest + interest.mean() + 1e-3, dtype=np.float64)
        # Golden-ratio steps fall into no pattern with the rows, as even ones would.
        chosen = np.sort(np.searchsorted(running, (np.arange(most) * 0.6180339887 + 0.5) % 1 * running[-1]))
    chosen = np.resize(chosen, -(-len(chosen) // 4) * 4)
    weights = values[chosen] - values[chosen].mean()
    return Points(
        ys[chosen], xs[chosen], weights / max(float(np.linalg.norm(weights)), 1e-3), float(weights.std())
    )


def _pixels(image: Image) -> NDArray[np.uint32]:
    return image.view(np.uint32).reshape(image.shape[:2])


def _halved(known: NDArray[np.float32]) -> NDArray[np.float32]:
    height, width = known.shape
    return np.asarray(cv2.pyrDown(np.pad(known, 2)), np.float32)[1 : (height + 3) // 2, 1 : (width + 3) // 2]


def _mounted(plane: Image, solid: Image) -> list[Pyramid]:
    """The template on the worst backgrounds, at offsets that fall between the pixels of each level."""
    height, width = plane.shape
    mounted = []
    for (first, second), offset in product(product((0, 255), repeat=2), (1, 2, 4, 8)):
        canvas = np.full((height + (3 << TOP_LEVEL), width + (3 << TOP_LEVEL)), first, np.uint8)
        start = (1 << TOP_LEVEL) + offset
        canvas[start + height :] = canvas[start:, start + width :] = second
        np.copyto(canvas[start : start + height, start : start + width], plane, where=solid > 0)
        mounted.append(Pyramid(canvas))
    return mounted


def _best(copy: Pyramid, level: int, points: Points) -> float:
    middle, last = (1 << TOP_LEVEL) >> level, (2 << TOP_LEVEL) >> level
    places = np.full((1, 2), middle, np.int64)
    return float(_refined(copy.level(level), points, (last, last), places, max(1, middle // 2))[0])
