"""States that the networks could not tell in either picture alone, but that the two together show."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from tercet.core.changes import Change
from tercet.core.elements import TOGGLES
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.changes.scenes import Difference
from tercet.perception.changes.states import HIGHLIGHT, TICK, colour_shift
from tercet.perception.elements import Elements
from tercet.perception.labels import Label

MORE_MARKED = 1.6  # times the ink of an empty box that a ticked one has at least
MOST_REPAINTED = 24  # texts; more have changed their ground with the whole window

Colour = tuple[int, ...]


def repainted_toggles(before: Elements, after: Elements, difference: Difference) -> Iterator[Change]:
    """Check boxes in which far more has changed than hover does. The one with more ink is the ticked one."""
    images = before.page.image, after.page.image
    for elements in (after, before):
        for box in (each for each in elements.page.controls if each.role in TOGGLES):
            if difference.is_touched(box.rect) and colour_shift(*images, box.rect) >= TICK:
                was, now = (_ink(image, box.rect) for image in images)
                words = ("unchecked", "checked") if now > was else ("checked", "unchecked")
                name = elements.of_control(box).label
                if name and max(was, now) > MORE_MARKED * min(was, now) and _is_written(name, before, after):
                    yield Change("state", *words, box.rect, name)
                else:
                    yield Change("redrawn", None, None, box.rect)


def moved_selection(before: Elements, after: Elements, stayed: Sequence[Label]) -> Iterator[Change]:
    """A text that has taken over the ground of another in its column, which no other there has."""
    old, new = before.page.image, after.page.image
    if old.shape != new.shape:
        return
    plain = [each for each in stayed if each.role in (None, "textbox")]  # a list may pass for a text area

    @cache
    def grounds(label: Label) -> tuple[Colour, Colour]:
        return _ground(old, label.rect), _ground(new, label.rect)

    changed = (each for each in plain if not np.array_equal(_around(old, each.rect), _around(new, each.rect)))
    repainted = [each for each in changed if not _are_alike(*grounds(each))]
    for label in repainted if len(repainted) <= MOST_REPAINTED else ():
        column = [each for each in plain if abs(each.rect.x - label.rect.x) <= label.rect.height]
        was, now = grounds(label)
        usual, alike = (sum(_are_alike(grounds(each)[1], one) for each in column) for one in (was, now))
        given_up = any(each in repainted and _are_alike(grounds(each)[0], now) for each in column)
        if given_up and usual > 1 and alike == 1:
            yield Change("state", "unselected", "selected", label.rect, label.text)
            return


def is_highlighted(before: Elements, after: Elements, rect: Rect) -> bool:
    old, new = before.page.image, after.page.image
    return old.shape == new.shape and not _are_alike(_ground(old, rect), _ground(new, rect))


def _is_written(name: str, *both: Elements) -> bool:
    return all(any(name in label.text for label in each.page.labels) for each in both)


def _ink(image: Image, box: Rect) -> float:
    """How far its inside is from one plain grey."""
    pixels = image[box.grown(-min(box[2:]) // 5).slices][..., :3].astype(np.float32)
    return float(pixels.std()) + 1


def _around(image: Image, rect: Rect) -> Image:
    return image[(rect.grown(2).overlap(Rect(0, 0, image.shape[1], image.shape[0])) or rect).slices]


def _ground(image: Image, rect: Rect) -> Colour:
    return tuple(int(each) for each in np.median(_around(image, rect)[..., :3], axis=(0, 1)))


def _are_alike(one: Colour, other: Colour) -> bool:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) < HIGHLIGHT
