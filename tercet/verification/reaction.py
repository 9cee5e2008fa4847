"""What differs from the frame before the action, and whether that is more than hover."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import cv2
import numpy as np

from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.difference import changed_pixels
from tercet.verification.hover import FEWEST_PIXELS, is_caret_alone, is_cosmetic
from tercet.verification.kernels import CELL
from tercet.verification.motion import cells_of
from tercet.verification.shapes import is_thin

MAX_CHANGES = 64  # the largest are kept
EMPTIED = 0.35  # the share of its edges that a window keeps when only its frame or header is left
THINNED = 0.55  # the share that it keeps when a side bar or a clock is left as well
FRESH = 0.01  # the share of its edges that are new if a word or a picture has come instead
CARET_STEP = (3, 400)  # pixels along its line, the least and the most, by which a caret has moved
EDGE = 24  # levels of 255 between neighbours in a row, at half size

Remains = Literal["most", "some", "nothing"]


@dataclass(frozen=True)
class ChangedArea:
    rect: Rect
    _is_cosmetic: Callable[[], bool] = bool  # put off, since it is slow and a moving view has many changes

    @cached_property
    def cosmetic(self) -> bool:
        """A caret, an underline or a hover highlight."""
        return self._is_cosmetic()


def changes_between(
    before: Frame,
    after: Frame,
    ambient: Image | None,
    idle: Iterable[Rect],
    ignored: Iterable[Rect] = (),
    *,
    hovered: bool,
    no_hover: Callable[[Rect], bool],
    most: int = MAX_CHANGES,
) -> tuple[ChangedArea, ...]:
    """The patches that differ outside the `ambient` cells and the `idle` and `ignored` places, largest first.

    `hovered` says that `before` already shows the pointer's highlight, so a strong new colour is not hover.
    `no_hover` tells the patches that cannot be hover at all.
    """
    if before.size != after.size:
        return (ChangedArea(after.rect),)
    tiles = (before.stamps != after.stamps).view(np.uint8)
    if ambient is not None and ambient.shape == (-(-after.size.height // CELL), -(-after.size.width // CELL)):
        each = TILE // CELL
        tiles &= cv2.dilate(1 - ambient, np.ones((each, each), np.uint8), anchor=(0, 0))[::each, ::each]
    else:
        ambient = None
    idle = [*(rect.grown(2) for rect in idle if not is_thin(rect)), *ignored]
    patches: list[tuple[Rect, Image]] = []
    _, labels, stats, _ = cv2.connectedComponentsWithStats(tiles)
    for label, sides in enumerate(stats[1:, :4].tolist(), 1):
        box = Rect(*(side * TILE for side in sides)).overlap(after.rect) or after.rect
        mask = changed_pixels(before.image[box.slices], after.image[box.slices])
        mask &= _enlarged((labels[Rect(*sides).slices] == label).view(np.uint8), TILE, box)
        if ambient is not None:
            mask &= _enlarged(1 - ambient[cells_of(box)], CELL, box)
        for inside in filter(None, map(box.overlap, idle)):
            mask[inside.moved(-box.x, -box.y).slices] = 0
        patches += _patches(mask, box)

    def cosmetic(rect: Rect, mask: Image) -> bool:
        patch = before.image[rect.slices], after.image[rect.slices], mask
        return is_caret_alone(*patch) if no_hover(rect) else is_cosmetic(*patch, hovered)

    return tuple(
        ChangedArea(rect, partial(cosmetic, rect, mask))
        for rect, mask in sorted(patches, key=lambda patch: -patch[0].area)[:most]
    )


def _enlarged(mask: Image, times: int, box: Rect) -> Image:
    large = cv2.resize(mask, None, fx=times, fy=times, interpolation=cv2.INTER_NEAREST)
    return large[: box.height, : box.width].astype(np.uint8, copy=False)


def _patches(mask: Image, box: Rect) -> Iterator[tuple[Rect, Image]]:
    """Each group of pixels that lie within a cell of each other, and its part of the mask."""
    joined = cv2.dilate(mask, np.ones((CELL - 1, CELL - 1), np.uint8))
    outlines, _ = cv2.findContours(joined, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines:
        loose = Rect(*cv2.boundingRect(outline))
        is_hole = cv2.contourArea(outline, oriented=True) > 0
        if not is_hole and cv2.countNonZero(patch := mask[loose.slices]) >= FEWEST_PIXELS:
            tight = Rect(*cv2.boundingRect(patch))
            yield tight.moved(box.x + loose.x, box.y + loose.y), patch[tight.slices]


def lies_on_a_caret(rect: Rect, carets: Iterable[Rect]) -> bool:
    """As a step of its blinking or fading does."""
    return any(caret.grown(1).encloses(rect) for caret in carets)


def with_moved_carets(changes: tuple[ChangedArea, ...], carets: list[Rect]) -> tuple[ChangedArea, ...]:
    """A caret that only blinks is cosmetic. One that stands elsewhere on its line has followed a key."""
    drawn = [change.rect for change in changes if is_thin(change.rect)]

    def moved(rect: Rect) -> bool:
        lines = drawn if any(caret.overlap(rect) for caret in carets) else [*drawn, *carets]
        return any(
            abs(line.y - rect.y) <= 2 >= abs(line.height - rect.height)
            and CARET_STEP[0] <= abs(line.centre.x - rect.centre.x) <= CARET_STEP[1]
            for line in lines
        )

    def judged(change: ChangedArea) -> ChangedArea:
        if is_thin(change.rect) and moved(change.rect):
            return ChangedArea(change.rect)
        return ChangedArea(change.rect, lambda: True) if lies_on_a_caret(change.rect, carets) else change

    return tuple(map(judged, changes))


def remains(before: Frame, after: Frame, ambient: Image | None) -> Remains:
    """It is "nothing" if most of what was drawn is gone and nothing has taken its place."""
    if before.size != after.size:
        return "most"
    old, new = _edges(before.image), _edges(after.image)
    if ambient is not None:
        still = _enlarged(1 - ambient, CELL // 2, Rect(0, 0, old.shape[1], old.shape[0]))
        old, new = (old & still, new & still) if still.shape == old.shape else (old, new)
    had, has = cv2.countNonZero(old), cv2.countNonZero(new)
    if has >= EMPTIED * had:
        return "some" if has < THINNED * had else "most"
    fresh = cv2.countNonZero(cv2.subtract(new, cv2.dilate(old, np.ones((1, 3), np.uint8))))
    return "nothing" if fresh < min(FRESH * had, 2 * FEWEST_PIXELS) + FEWEST_PIXELS else "some"


def _edges(image: Image) -> Image:
    grey = cv2.cvtColor(image, cv2.COLOR_BGRA2GRAY)
    half = cv2.resize(grey, (-(-grey.shape[1] // 2), -(-grey.shape[0] // 2)))
    edges: Image = (cv2.absdiff(half, np.hstack([half[:, 1:], half[:, -1:]])) > EDGE).view(np.uint8)
    return edges
