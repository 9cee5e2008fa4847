"""Chooses among a locator's matches: by the side of another thing that they lie on, and by their number."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tercet.core.elements import Element
from tercet.core.geometry import Rect
from tercet.perception.elements import in_reading_order
from tercet.perception.labels import shared_height, shared_width

ASIDE = 2  # how much more a pixel to the side counts than one straight on
TIE = 2  # pixels; matches that are no farther apart than this are equally near


class Relation(NamedTuple):
    side: str  # a key of a locator, such as "right_of"
    anchors: tuple[Rect, ...]


def distance(rect: Rect, side: str, anchor: Rect, in_line: bool) -> float | None:
    """None unless it lies on that side. With `in_line`, left and right mean the same line."""
    ahead, middle = {
        "right_of": (rect.x - anchor.right, rect.centre.x - anchor.right),
        "left_of": (anchor.x - rect.right, anchor.x - rect.centre.x),
        "below": (rect.y - anchor.bottom, rect.centre.y - anchor.bottom),
        "above": (anchor.y - rect.bottom, anchor.y - rect.centre.y),
    }[side]
    level = side in ("right_of", "left_of")
    aside = -(shared_height if level else shared_width)(rect, anchor)
    if middle <= 0 or rect.contains(anchor.centre) or (level and in_line and aside >= 0):
        return None
    return max(0, ahead) + ASIDE * max(0, aside)


def on_their_sides(
    elements: Iterable[Element], relations: Sequence[Relation], in_line: bool
) -> list[Element]:
    return [
        each
        for each in elements
        if all(
            any(distance(each.rect, side, anchor, in_line) is not None for anchor in anchors)
            for side, anchors in relations
        )
    ]


def _holds(outer: Element, inner: Element) -> bool:
    return outer.rect.area > inner.rect.area and outer.rect.contains(inner.center)


def chosen(
    elements: Sequence[Element],
    relations: Sequence[Relation],
    nth: int | None,
    *,
    in_line: bool,
    in_order: bool = False,
) -> list[Element]:
    """The nearest to each anchor, and then the nth. With a single anchor, it is the nth nearest."""
    found = on_their_sides(elements if in_order else in_reading_order(elements), relations, in_line)
    if relations:
        (side, anchors), nearest = relations[0], []
        for anchor in anchors:
            ranked = [
                (far, each)
                for each in found
                if (far := distance(each.rect, side, anchor, in_line)) is not None
            ]
            ranked.sort(key=lambda pair: pair[0])
            every = nth is not None and len(anchors) == 1
            tied = [each for far, each in ranked if every or far <= ranked[0][0] + TIE]
            # An icon on a button is no second match.
            nearest += [each for each in tied if not any(_holds(other, each) for other in tied)]
        found = (
            nearest if nth is not None and len(anchors) == 1 else [each for each in found if each in nearest]
        )
    return found if nth is None else found[nth - (nth > 0) :][:1] if abs(nth) <= len(found) else []
