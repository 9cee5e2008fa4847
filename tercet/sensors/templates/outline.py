"""Finds an icon by its outlines alone, so that it is found in a theme with other colours."""

from functools import partial
from typing import Any

import cv2
import numpy as np

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.measure import Match, Search, Work
from tercet.sensors.templates.template import Template

ALIKE = 0.8  # the correlation of the outlines from which a place matches
MARGIN = 0.07  # by which a match may be worse than the best; a worse one is another icon of the same family
FAINT = 40.0  # Sobel's response to a step of 10 levels; stronger outlines all count about alike
MOST_MATCHES = 200


class OutlineSearch:
    def __init__(self, template: Template, scale: float) -> None:
        self._outlines = _outlines(template.resized(scale))[1:-1, 1:-1]

    def reach(self, rect: Rect) -> Rect:
        return rect

    def measure(self, frame: Frame, rect: Rect) -> Work[Search]:
        return Work(partial(self._search, frame.image[rect.slices], rect), lambda search: search)

    def _search(self, image: Image, area: Rect) -> Search:
        height, width = self._outlines.shape[:2]
        if not (0 < height <= area.height and 0 < width <= area.width and self._outlines.any()):
            return Search(())
        outlines = _outlines(image)
        shared = cv2.matchTemplate(outlines, self._outlines, cv2.TM_CCORR)
        energy = cv2.boxFilter(
            np.square(outlines).sum(axis=2), -1, (width, height), anchor=(0, 0), normalize=False
        )
        own = float(np.square(self._outlines).sum())
        # A blank place has no outlines to compare, and would divide by nothing.
        scores = shared / np.sqrt(own * np.maximum(energy[: len(shared), : shared.shape[1]], own / 4))
        least, matches = max(ALIKE, float(scores.max()) - MARGIN), list[Match]()
        while len(matches) < MOST_MATCHES and (peak := cv2.minMaxLoc(scores))[1] >= least:
            x, y = peak[3]
            matches.append(Match(Rect(area.x + x, area.y + y, width, height), min(1.0, peak[1])))
            scores[
                max(0, y - height // 2) : y + height // 2 + 1, max(0, x - width // 2) : x + width // 2 + 1
            ] = 0
        return Search(tuple(sorted(matches, key=lambda each: (each.rect.y, each.rect.x))))


def _outlines(image: Image) -> Any:
    """Each edge's direction as a doubled angle, which stays the same if dark and light change places."""
    planes = cv2.split(np.ascontiguousarray(image))[:3]
    slopes = [(cv2.Sobel(each, cv2.CV_32F, 1, 0), cv2.Sobel(each, cv2.CV_32F, 0, 1)) for each in planes]
    across, down, both = (
        sum(each[one] * each[other] for each in slopes) / 3 for one, other in ((0, 0), (1, 1), (0, 1))
    )
    strength = np.sqrt(across + down)
    weight = 1 / ((strength + FAINT) * np.sqrt(strength + FAINT))
    return cv2.GaussianBlur(np.dstack([(across - down) * weight, 2 * both * weight]), (3, 3), 0)
