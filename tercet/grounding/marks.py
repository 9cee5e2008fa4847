"""Chooses the elements that a person might press, which get a number on the picture that a model is shown."""

from dataclasses import replace

from tercet.core.elements import TOGGLES, Element
from tercet.core.geometry import Rect
from tercet.perception.elements import Elements

MOST_MARKS = 400  # more would hide the picture
LONGEST_LABEL = 24  # times its height, about fifty letters; a longer text is prose
PADDING = 3  # pixels around a text that take a click too


def pressable(elements: Elements) -> list[Element]:
    """In reading order. Pixels cannot tell a caption from a flat button, so short texts count too."""
    found = []
    for each in elements.everything:
        rect = each.content or each.rect
        if each.role in TOGGLES:
            found.append(replace(each, rect=_with_its_label(elements, each.rect)))
        elif each.is_control:
            found.append(each)
        elif rect.width <= LONGEST_LABEL * rect.height:
            found.append(replace(each, rect=rect.grown(PADDING).overlap(elements.page.rect) or rect))
    return found


def _with_its_label(elements: Elements, box: Rect) -> Rect:
    """A label right after a check box takes the click too."""
    control = elements.page.control_at(box.centre, TOGGLES)
    label = elements.fields.label_of(control) if control else None
    return box.union(label.rect) if label and 0 <= label.rect.x - box.right <= box.height else box


def marks_of(elements: Elements) -> tuple[Rect, ...]:
    """If there are too many, the controls come first."""
    found = pressable(elements)
    kept = set(sorted(found, key=lambda each: not each.is_control)[:MOST_MARKS])
    return tuple(dict.fromkeys(each.rect for each in found if each in kept))
