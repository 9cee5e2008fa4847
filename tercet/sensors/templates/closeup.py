"""The close look at one candidate: colour, contrast, and agreement in every small part.

A program that draws the same thing again moves its strokes by a fraction of a pixel, and at another scale by
more. So the candidate's rows and columns are first bent onto the template's. A missing stroke survives that.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.templates import colour, lossless
from tercet.sensors.templates.sheet import Plane, Sheet, detail_of, flaws_of
from tercet.sensors.templates.template import Template, solid_of

SAME = 3  # levels; a copy this close needs no further look
TINY = 6  # pixels a side; under it there is no shape to bend, so pixels are compared as they lie
TINY_ERROR = 40  # levels
FRINGE = 1  # pixels
BODY = 0.75  # the share of a cut-out that must be left without its fringe, or the outline is its shape
DRIFT = 16  # redrawn text runs longer or shorter by up to one pixel in this many
MOST_DRIFT = 12  # pixels
SOFTEN = 0.7  # pixels; this blur makes hinted, smoothed and compressed strokes alike
FAINT_PART = 0.7  # of the template's range; a fainter part is judged as if it had this much
LEAST_RANGE = 32.0  # levels; under it noise would pass for a flaw
RIM = 4  # pixels at the edge, at most an eighth, that may differ: focus rings and neighbours lie there
TILE = 12  # pixels each way from a flaw that are bent again alone, since a box and its label move apart
MOST_TILES = 12  # and one more for each tile's worth of the template
SUPPLE = 0.6  # a tile bends as if it had this share of the contrast, that is, more readily than the whole
HOPELESS = 0.35  # a flaw that no bending mends
INSIDE = 0.3  # of the template's detail
CONTRAST = 1.3  # factor; a hover tint changes it by up to 1.2, the faintest usual greying by 1.5
# Factors for the peak of strokes. At another scale thin text keeps its weight but not its peak, and a
# hairline that stays one pixel wide keeps its peak, while its weight goes with the scale.
TEXT_PEAK = 1.4
HAIRLINE_PEAK = 1.22

# A flaw is the error in one spot over the contrast there. The allowance is a base plus a multiple of the
# usual flaw, so a clean picture is held to more than a compressed one, up to a cap below a wrong digit's.
ALLOWANCE = (0.085, 2.5, 0.14)
FRAMED = 0.88  # correlation with the rim, whose hairlines lose weight
LEAST_INK = 12  # pixels that tell what flaw is usual
REDRAWN_THRESHOLD = 0.965  # so much bending lifts look-alikes over 0.9; true copies pass 0.97
REDRAWN_ALLOWANCE = (0.11, 1.5, 0.15)


class CloseUp:
    """One template at one scale. It compares at the coarser of the two resolutions."""

    def __init__(self, template: Template, scale: float, threshold: float) -> None:
        self._template, self._scale, self._threshold = template, scale, threshold
        # Under 0.8 the user asks for a rough likeness; over 0.9, for the very colour.
        self._leeway = max(1.0, 5 - 5 * threshold)
        self._colour_leeway = min(self._leeway, 0.3 + 7 * (1 - threshold))
        if scale != 1 and self._leeway == 1:
            self._threshold = max(threshold, REDRAWN_THRESHOLD)
        self._image = template.resized(min(scale, 1))
        self._solid = solid_of(self._image)
        if scale != 1 and (core := cv2.erode(self._solid, np.ones((3, 3), np.uint8))).sum() >= TINY * TINY:
            self._solid = np.asarray(core)
        elif template.masked:
            # The outline of a cut-out keeps a fringe of the background that it was cut from.
            core = cv2.erode(self._solid, np.ones((2 * FRINGE + 1, 2 * FRINGE + 1), np.uint8))
            self._solid = np.asarray(core) if core.sum() >= BODY * self._solid.sum() else self._solid
        self._placed = solid_of(template.resized(scale))
        self._weight = self._solid.astype(np.float32)
        self._plane = template.plane(self._image).astype(np.float32)
        self._mean = colour.mean_of(self._image, self._solid)
        self._range = _range(self._plane, self._solid)
        self._peak = _range(template.plane(template.image), solid_of(template.image))
        height, width = self._plane.shape
        self._reach = [
            1 if scale == 1 else min(max(2, 1 + side // DRIFT), MOST_DRIFT) for side in (width, height)
        ]
        rim = min(RIM, min(height, width) // 8)
        self._judged = np.zeros_like(self._weight)
        # Two crossed rectangles: a rounded corner brings the border further in.
        self._judged[2 * rim : height - 2 * rim, rim : width - rim] = 1
        self._judged[rim : height - rim, 2 * rim : width - 2 * rim] = 1
        self._level = cv2.mean(self._plane, self._solid)[0]
        self._soft = self._softened(self._plane)
        detail = np.abs(detail_of(self._soft))
        # Likeness is taken inside the rim, unless the rim is nearly all there is, as with an empty box.
        inside = cv2.norm(detail * self._judged) >= INSIDE * cv2.norm(detail)
        self._core = np.uint8(self._judged) * self._solid if inside else self._solid
        self._strength = cv2.norm(detail, mask=self._core)
        self._inked = detail * self._judged >= (detail * self._judged).max() / 3
        # The most pixels of the frame beyond a candidate that are read.
        self.margin = int((max(self._reach) + 1) * max(scale, 1)) + RIM

    def light(self, area: Image, rect: Rect) -> colour.Colours | None:
        """The light in which the candidate has the template's overall colour, if any. It is quick."""
        seen = colour.mean_of(area[rect.slices], self._placed)
        around = area[self._around(area, rect).slices]
        bluest = float(cv2.blur(cv2.extractChannel(around, 0), (5, 5)).max())
        return colour.light(self._mean, seen, bluest, self._colour_leeway)

    def judge(self, area: Image, rect: Rect, light: colour.Colours) -> tuple[float, float | None]:
        """The candidate's correlation, and its worst flaw, which is None if it is not the template."""
        recoloured = False
        if self._scale == 1 or min(self._plane.shape) < TINY:
            size = self._plane.shape[::-1]
            patch: Image = np.asarray(
                cv2.resize(area[rect.slices], size, interpolation=cv2.INTER_AREA), np.uint8
            )
            errors = cv2.absdiff(patch, self._image)
            if cv2.norm(cv2.cvtColor(errors, cv2.COLOR_BGRA2BGR), cv2.NORM_INF, self._solid) <= SAME:
                return 1.0, 0.0
            if min(self._plane.shape) < TINY:
                error = np.abs(patch[..., :3] - self._image[..., :3] * light)[self._solid > 0].max()
                return 1 - float(error) / 2550, 0.0 if error <= min(TINY_ERROR, self._range / 2) else None
            if lossless.is_lossless(self._image, patch, self._solid):
                differing = (errors[..., :3].max(axis=2) > SAME) & (self._solid > 0)
                if lossless.is_same_but_for_drawing(self._image, patch, differing):
                    return 1.0, 0.0
                recoloured = not colour.agree_finely(self._image, patch, self._core, self._colour_leeway)
        around = self._around(area, rect)
        picture, rect = area[around.slices], rect.moved(-around.x, -around.y)
        plane = self._template.plane(picture)
        sheet = Sheet.over(plane, rect, self._plane.shape, max(self._scale, 1), self._reach)
        wanted = self._like(self._plane, sheet.plane())
        sheet = sheet.bent(wanted, self._weight, _range(wanted, self._solid))
        seen = self._softened(bent := sheet.plane())
        score = _correlation(self._soft[self._core > 0], seen[self._core > 0])
        if self._scale != 1:  # without its frame, a shrunken "+" button is any dot
            framed = _correlation(self._soft[self._solid > 0], seen[self._solid > 0])
            score = score if framed >= 1 - (1 - FRAMED) * self._leeway else min(score, framed)
        gain = self._strength / max(cv2.norm(detail_of(seen), mask=self._core), 1e-6)
        if recoloured or score < self._threshold or not self._as_strong(gain, plane[rect.slices]):
            return score, None
        flaw = self._worst_flaw(
            seen * gain, sheet.lit(gain, self._level - gain * cv2.mean(bent, self._solid)[0])
        )
        if flaw is None:
            return score, None
        colours = sheet.lift(picture)
        # Only the very edge is left out here, for a badge sits in a corner.
        counted = self._weight * np.pad(np.ones(np.subtract(self._weight.shape, 2), np.float32), 1)
        agree = colour.agree(
            self._image[..., :3] * light, colours[..., :3].astype(np.float32), counted, self._colour_leeway
        )
        return score, flaw if agree else None

    def _around(self, area: Image, rect: Rect) -> Rect:
        return rect.grown(self.margin).overlap(Rect(0, 0, area.shape[1], area.shape[0])) or rect

    def _like(self, plane: Plane, other: Plane) -> Plane:
        """`plane` with the brightness and contrast of `other`."""
        (mean, spread), (other_mean, other_spread) = (
            [float(value[0, 0]) for value in cv2.meanStdDev(one, mask=self._solid)] for one in (plane, other)
        )
        return np.asarray((plane - mean) * (other_spread / max(spread, 1e-3)) + other_mean, np.float32)

    def _softened(self, plane: Plane) -> Plane:
        centred = (plane - cv2.mean(plane, self._solid)[0]) * self._weight
        return np.asarray(cv2.GaussianBlur(centred, (5, 5), SOFTEN))

    def _as_strong(self, gain: float, sharp_seen: Image) -> bool:
        """Whether it has the template's contrast, which a greyed-out copy has not."""
        weight = _factor(gain, 1) / self._leeway
        if self._scale == 1:
            return weight <= CONTRAST
        peak = _factor(self._peak, _range(sharp_seen, self._placed)) / self._leeway
        hairline = _factor(gain, self._scale) <= CONTRAST and peak <= HAIRLINE_PEAK
        return hairline or (weight <= CONTRAST and peak <= TEXT_PEAK)

    def _allowance(self, flaws: Plane) -> float:
        base, multiple, cap = ALLOWANCE if self._scale == 1 else REDRAWN_ALLOWANCE
        # The usual flaw is taken away from the worst, or a lone wrong glyph would excuse itself.
        (x, y), elsewhere, n = cv2.minMaxLoc(flaws)[3], self._inked.copy(), TILE // 2
        elsewhere[max(y - n, 0) : y + n + 1, max(x - n, 0) : x + n + 1] = False
        others = np.sort(flaws[elsewhere])
        if len(others) < LEAST_INK:
            return (base + cap) / 2
        return min(base + multiple * float(others[len(others) // 4]), cap)

    def _worst_flaw(self, seen: Plane, sheet: Sheet) -> float | None:
        """`seen` and `sheet` have been given the template's brightness and contrast."""
        least = max(FAINT_PART * _range(self._soft, self._core), LEAST_RANGE)
        flaws = flaws_of(self._soft, seen, least) * self._judged
        allowed = self._allowance(flaws) * self._leeway
        for _ in range(MOST_TILES + flaws.size // (2 * TILE) ** 2):
            _, worst, _, (x, y) = cv2.minMaxLoc(flaws)
            if worst <= allowed:
                return worst
            if worst > HOPELESS * self._leeway:
                break
            tile, middle = (
                np.s_[max(y - n, 0) : y + n + 1, max(x - n, 0) : x + n + 1] for n in (TILE, TILE // 2)
            )
            weight, again = self._weight[tile], np.empty_like(flaws)
            mended = sheet.part(*tile).bent(self._plane[tile], weight, self._range * SUPPLE).plane()
            soft = cv2.GaussianBlur((mended - self._level) * weight, (5, 5), SOFTEN)
            again[tile] = flaws_of(self._soft[tile], np.asarray(soft), least) * self._judged[tile]
            if again[middle].max() > allowed:
                break
            flaws[middle] = again[middle]
        return None


def _correlation(one: Plane, other: Plane) -> float:
    one, other = one - one.mean(), other - other.mean()
    return min(1.0, float((one * other).sum()) / max(cv2.norm(one) * cv2.norm(other), 1e-6))


def _range(plane: NDArray[Any], mask: Image) -> float:
    low, high, _, _ = cv2.minMaxLoc(plane, mask)
    return high - low


def _factor(one: float, other: float) -> float:
    return max(one, other) / max(min(one, other), 1e-6)
