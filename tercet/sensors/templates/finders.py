"""The two ways to find a template at one scale: by its shape, or, if it has none, by its colour."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.measure import Match
from tercet.sensors.templates.closeup import CloseUp
from tercet.sensors.templates.pyramid import Pyramid, Pyramids, Scout
from tercet.sensors.templates.template import Template, solid_of

PATIENCE = 48  # close looks in a row that fail before the worse candidates are left; a keypad has fewer twins
STRANGER = 4  # what one counts for that is not even like the template
LIKE = 0.9  # correlation, once bent, from which it is
NEAR = 0.8  # correlation from which a candidate that was turned down is worth telling of

COLOUR_ERROR = 10  # levels that a flat colour may be off, on top of a mild night light
MILD_LIGHT = (0.8, 0.9, 1.0)  # the gains of blue, green and red at 5,000 K
OUTLINE_ERROR = 40  # levels; a cut-out has its outline as evidence too, and its thin parts compress badly
STANDS_OUT = 0.6  # share of the pixels just outside a cut-out that must have another colour
CUT_OUT_POINTS = 64  # pixels of a cut-out that are compared at every place
SMEAR = 4  # pixels


class Finding(NamedTuple):
    match: Match
    flaw: float | None  # None if it was turned down


class ByShape:
    local = True  # a finding depends only on the pixels within `margin` of it

    def __init__(self, template: Template, scale: float, threshold: float) -> None:
        self._template = template
        self._size = template.size_at(scale)
        self._scout = Scout(template, scale, threshold)
        self._close = CloseUp(template, scale, threshold)
        self.margin = self._close.margin

    def check(self, area: Image, rect: Rect) -> Finding | None:
        """The match at exactly this place, if there is one."""
        light = self._close.light(area, rect)
        score, flaw = (0.0, None) if light is None else self._close.judge(area, rect, light)
        return None if flaw is None else Finding(Match(rect, score), flaw)

    def find(
        self, area: Image, region: Rect, pyramids: Pyramids, wanted: Callable[[Rect], bool]
    ) -> Iterator[Finding]:
        """What lies in one region of the area, the likeliest first."""
        width, height = self._size
        settled = np.zeros((region.height, region.width), np.bool_)  # top left corners
        failures = 0
        for (y, x), score in self._candidates(area[region.slices], region, pyramids):
            rect = Rect(region.x + x, region.y + y, width, height)
            if settled[y, x] or not wanted(rect):
                continue
            light = self._close.light(area, rect)
            score, flaw = (min(score, 1.0), None) if light is None else self._close.judge(area, rect, light)
            down, across = (1, 1) if flaw is None else ((height - 1) * 3 // 4, (width - 1) * 3 // 4)
            settled[max(y - down, 0) : y + down + 1, max(x - across, 0) : x + across + 1] = True
            if flaw is not None or score >= (NEAR if light is None else LIKE):
                yield Finding(Match(rect, score), flaw)
            # A wall of twins must not hide the true one, and those in another colour are quick to tell.
            cost = int(score < NEAR) if light is None else STRANGER if score < LIKE else 1
            if (failures := failures + cost if flaw is None else 0) >= PATIENCE:
                return

    def _candidates(
        self, picture: Image, region: Rect, pyramids: Pyramids
    ) -> Iterator[tuple[list[int], float]]:
        yield from ((place, 1.0) for place in self._scout.copies(picture).tolist())
        if region not in pyramids:
            pyramids[region] = Pyramid(self._template.plane(picture))
        places, scores = self._scout.places(pyramids[region], pyramids.gpu)
        yield from zip(places.tolist(), scores.tolist(), strict=True)


class ByColour:
    """A patch of one colour, or a cut-out of one. Each separate area of the colour is one match."""

    local = False
    margin = 0

    def __init__(self, template: Template, scale: float, threshold: float) -> None:
        image = template.resized(scale)
        self._size, self._core = template.size_at(scale), solid_of(image)
        colours = image[self._core > 0][:, :3]
        spread = cv2.dilate(self._core, np.ones((7, 7), np.uint8))
        self._outside = (spread > 0) & (image[..., 3] == 0)
        error = OUTLINE_ERROR if self._outside.any() else COLOUR_ERROR * max(1.0, (1 - threshold) / 0.2)
        self._low = np.array([*(colours.min(axis=0) * np.array(MILD_LIGHT) - error), 0.0])
        self._high = np.array([*(colours.max(axis=0) + float(error)), 255.0])
        # Compression smears the colour at the edge, so as much of it is left out as leaves a third.
        inners = (_inner(self._core, rim) for rim in range(SMEAR, -1, -1))
        self._core = next(inner for inner in inners if inner.sum() * 3 >= self._core.sum())
        self._kernel = self._core
        if template.masked:
            self._kernel, inside = np.zeros_like(self._core), np.flatnonzero(self._core)
            self._kernel.flat[inside[np.linspace(0, len(inside) - 1, CUT_OUT_POINTS).astype(int)]] = 1

    def check(self, area: Image, rect: Rect) -> Finding | None:
        hits = cv2.inRange(area[rect.slices], self._low, self._high) > 0
        stands_out = not self._outside.any() or (~hits[self._outside]).mean() >= STANDS_OUT
        return Finding(Match(rect, 1.0), 0.0) if stands_out and hits[self._core > 0].all() else None

    def find(
        self, area: Image, region: Rect, pyramids: Pyramids, wanted: Callable[[Rect], bool]
    ) -> Iterator[Finding]:
        width, height = self._size
        hits = cv2.inRange(area, self._low, self._high)
        if not cv2.countNonZero(hits):
            return
        x, y, across, down = cv2.boundingRect(self._kernel)
        fits = cv2.erode(hits, self._kernel[y : y + down, x : x + across], anchor=(0, 0))
        fits = fits[y : y + len(area) - height + 1, x : x + area.shape[1] - width + 1]
        for outline in reversed(cv2.findContours(fits, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]):
            if cv2.contourArea(outline, oriented=True) > 0:
                continue  # the edge of a hole
            middle = Rect(*cv2.boundingRect(outline)).centre
            corner = middle if fits[middle.y, middle.x] else outline[0, 0].tolist()
            if finding := self.check(area, Rect(corner[0], corner[1], width, height)):
                yield finding


def _inner(mask: Image, rim: int) -> Image:
    kernel = np.ones((2 * rim + 1, 2 * rim + 1), np.uint8)
    return np.asarray(cv2.erode(mask, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=0))
