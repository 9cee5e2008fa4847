"""The measure behind `template_present`, `template_count` and image targets: which scales to try, and
what an earlier search still tells."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.errors import TercetError
from tercet.core.frame import TILE, Frame, tiles_of
from tercet.core.geometry import Rect, Size
from tercet.core.images import Image
from tercet.sensors.measure import Match, Search, Work
from tercet.sensors.templates.template import Template

if TYPE_CHECKING:
    from tercet.sensors.templates.finders import ByColour, ByShape, Finding
    from tercet.sensors.templates.pyramid import Pyramids

# A screen at 125% to 200% under a template cut at 100%, and the reverse.
DISPLAY_SCALES = (1.25, 1.5, 2.0, 1.75, 1 / 2, 1 / 1.5, 1 / 1.25, 1 / 1.75)
LEAST_SIDE = 10  # pixels, before and after; a smaller picture is too little to be told at another scale
LEAST_SHRUNKEN = 400  # pixels in all; a cross that is shrunk further is the letter x
MOST_ON_TICK = 120 * 60  # pixels of a template whose close look takes about a millisecond
MOST_REGIONS = 12  # changed places that are searched one by one; more cost as much as the whole
MOST_NEAR = 8
SAME_SHAPE = 0.99  # correlation that only the right scale reaches
OUTCLASSED = 0.08  # a match whose flaw is this much worse than another's is a look-alike of that one


@dataclass(frozen=True, slots=True)
class Sweep:
    """All that one scale found in one rectangle, and the stamps of the pixels that it saw."""

    rect: Rect
    stamps: NDArray[np.int64]
    findings: "tuple[Finding, ...]"  # in the rectangle's own coordinates


@dataclass(frozen=True, slots=True)
class Sighting:
    scale: float
    match: Match
    pixels: bytes


class TemplateSearch:
    """Looks for one template: at its last place, then wherever the picture has changed, scale by scale.

    With `every` it gives all matches; without, it may stop at one.
    """

    def __init__(
        self, template: Template, threshold: float = 0.9, *, every: bool = False, scale: float = 1.0
    ) -> None:
        if not 0 < threshold <= 1:
            raise TercetError(
                f"the template {template.name!r} needs a threshold over 0 and at most 1, not {threshold}"
            )
        if not 0 < scale < math.inf:
            raise TercetError(f"the template {template.name!r} cannot be scaled by {scale}")
        self._template, self._threshold, self._every = template, threshold, every
        others = () if template.flat and not template.masked else (1.0, *DISPLAY_SCALES)
        legible = (other for other in others if other == 1 or _legible(template, other))
        self._scales = tuple(dict.fromkeys((scale, *legible)))
        self._finders: dict[float, ByShape | ByColour] = {}
        self._sweeps: Mapping[float, Sweep] = {}
        self._last: Sighting | None = None

    def reach(self, rect: Rect) -> Rect:
        return rect

    def measure(self, frame: Frame, rect: Rect) -> Search | Work[Search]:
        if (followed := self._follow(frame, rect)) is not None:
            return followed
        scales = [fitted for scale in self._scales if (fitted := self._fitted(scale, rect))]
        if not scales:
            return Search(())
        if self._last and self._last.scale in scales:
            scales.insert(0, scales.pop(scales.index(self._last.scale)))
        return Work(partial(self._search, frame, rect, scales, self._sweeps), partial(self._learn, frame))

    def _fitted(self, scale: float, rect: Rect) -> float | None:
        """None if the template is too large. A rectangle scaled with it may be rounded a pixel short."""
        size, (width, height) = self._template.size_at(scale), self._template.size
        if _fits(size, rect):
            return scale
        short = scale != 1 and size.width - 1 <= rect.width and size.height - 1 <= rect.height
        return min(rect.width / width, rect.height / height) if short else None

    def _follow(self, frame: Frame, rect: Rect) -> Search | None:
        last = self._last
        if last is None or not rect.encloses(place := last.match.rect):
            return None
        if frame.image[place.slices].tobytes() == last.pixels:
            return Search((last.match,))
        if place.area <= MOST_ON_TICK:
            finding = self._finder(last.scale).check(frame.image[rect.slices], place.moved(-rect.x, -rect.y))
            if finding:
                return self._learn(
                    frame, (Search((Match(place, finding.match.score),)), last.scale, self._sweeps)
                )
        return None

    def _learn(self, frame: Frame, found: tuple[Search, float, Mapping[float, Sweep]]) -> Search:
        search, scale, self._sweeps = found
        if search.matches and not self._every:
            match = search.matches[0]
            self._last = Sighting(scale, match, frame.image[match.rect.slices].tobytes())
        return search

    def _finder(self, scale: float) -> "ByShape | ByColour":
        """Made when first needed, off the tick. It depends on nothing that changes, so replays agree."""
        if scale not in self._finders:
            from tercet.sensors.templates.finders import ByColour, ByShape

            kind = ByColour if self._template.flat else ByShape
            self._finders[scale] = kind(self._template, scale, self._threshold)
        return self._finders[scale]

    def _search(
        self, frame: Frame, rect: Rect, scales: list[float], earlier: Mapping[float, Sweep]
    ) -> tuple[Search, float, Mapping[float, Sweep]]:
        from tercet.sensors.templates.pyramid import Pyramids

        sweeps, stamps = dict(earlier), frame.stamps[tiles_of(rect)].copy()
        pyramids = Pyramids(frame.gpu)
        findings: list[Finding] = []
        for scale in scales:
            found = []
            for finding in self._sweep(frame.image[rect.slices], rect, scale, stamps, earlier, pyramids):
                if scale not in (self._scales[0], 1) and _is_twin(finding, findings):
                    continue
                if finding.flaw is not None and not self._every:
                    return _result([finding], rect), scale, sweeps
                found.append(finding)
            sweeps[scale] = Sweep(rect, stamps, tuple(found))
            findings += found
            # A screen has one scale. The other display scales lie close together, so all of those are tried.
            if scale in (self._scales[0], 1) and any(finding.flaw is not None for finding in found):
                break
        return _result(findings, rect), scales[0], sweeps

    def _sweep(
        self,
        area: Image,
        rect: Rect,
        scale: float,
        stamps: NDArray[np.int64],
        earlier: Mapping[float, Sweep],
        pyramids: "Pyramids",
    ) -> "Iterable[Finding]":
        finder, whole, sweep = self._finder(scale), Rect(0, 0, rect.width, rect.height), earlier.get(scale)
        if sweep is None or sweep.rect != rect or not finder.local:
            yield from finder.find(area, whole, pyramids, lambda place: True)
            return
        changed = stamps != sweep.stamps

        def touched(place: Rect) -> bool:
            read = place.grown(finder.margin).overlap(whole) or place
            return bool(changed[tiles_of(read.moved(rect.x % TILE, rect.y % TILE))].any())

        if not changed.any():
            yield from sweep.findings
            return
        yield from (finding for finding in sweep.findings if not touched(finding.match.rect))
        for region in _regions(changed, rect, self._template.size_at(scale), finder.margin):
            yield from finder.find(area, region, pyramids, touched)


def _is_twin(finding: "Finding", earlier: "list[Finding]") -> bool:
    """Whether this place has the template's shape at another scale, and was turned down there."""
    return finding.flaw is not None and any(
        flaw is None
        and match.score >= max(SAME_SHAPE, finding.match.score)
        and match.rect.overlap(finding.match.rect)
        for match, flaw in earlier
    )


def _legible(template: Template, scale: float) -> bool:
    width, height = template.size_at(scale)
    return min(*template.size, width, height) >= LEAST_SIDE and (
        scale > 1 or width * height >= LEAST_SHRUNKEN
    )


def _fits(size: Size, rect: Rect) -> bool:
    return size.width <= rect.width and size.height <= rect.height


def _regions(changed: NDArray[np.bool_], rect: Rect, size: Size, margin: int) -> list[Rect]:
    """The parts of `rect`, in its own coordinates, that hold every place which touches a changed tile."""
    whole = Rect(0, 0, rect.width, rect.height)
    across, down = (-(-(side + margin) // TILE) for side in size)
    grown = cv2.dilate(changed.astype(np.uint8), np.ones((2 * down + 1, 2 * across + 1), np.uint8))
    outlines = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    regions = []
    for x, y, width, height in map(cv2.boundingRect, outlines):
        # The corner stays a whole number of tiles from the rectangle's, so the pyramid's grid is the same.
        left, top = TILE * (x - (rect.x % TILE > 0)), TILE * (y - (rect.y % TILE > 0))
        region = Rect(left, top, TILE * (x + width) - left, TILE * (y + height) - top).overlap(whole)
        if region and _fits(size, region):
            regions.append(region)
    many = len(regions) > MOST_REGIONS or 2 * sum(region.area for region in regions) > whole.area
    return [whole] if many else regions


def _result(findings: "list[Finding]", rect: Rect) -> Search:
    """Keeps the best finding at each place, and turns down matches that a much better one outclasses."""
    ranked = sorted(findings, key=lambda f: (f.flaw is None, f.flaw, -f.match.score, f.match.rect))
    allowed = (ranked[0].flaw or 0.0) + OUTCLASSED if ranked else 0.0
    taken = np.zeros((rect.height, rect.width) if len(ranked) > 1 else (0, 0), np.bool_)
    matches: list[Match] = []
    near: list[Match] = []
    for match, flaw in ranked:
        accepted = flaw is not None and flaw <= allowed
        if not accepted and len(near) == MOST_NEAR:
            break
        if not taken.size or not taken[match.rect.centre[::-1]]:
            taken[match.rect.slices] = True
            (matches if accepted else near).append(Match(match.rect.moved(rect.x, rect.y), match.score))
    return Search(_in_reading_order(matches), _in_reading_order(near))


def _in_reading_order(matches: list[Match]) -> tuple[Match, ...]:
    """Row by row. A row is all that start in the upper half of its highest."""
    rows: list[list[Match]] = []
    for match in sorted(matches, key=lambda match: match.rect.y):
        if not rows or match.rect.y > rows[-1][0].rect.centre.y:
            rows.append([])
        rows[-1].append(match)
    return tuple(match for row in rows for match in sorted(row, key=lambda match: match.rect.x))
