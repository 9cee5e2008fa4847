"""Finds the input that a locator or a point means, and tells whether it holds a text."""

import math
from dataclasses import dataclass, replace
from functools import partial

from tercet.core.elements import Element
from tercet.core.geometry import Rect
from tercet.perception.contents import Contents
from tercet.perception.controls import Control
from tercet.perception.elements import Elements
from tercet.perception.fields import bare
from tercet.perception.transcript import folded
from tercet.sensors.finding import Found, find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View

HOLDERS = ("textbox", "combobox")
SAME_INPUT = 0.6  # the share of two boxes that they must have in common, since a focus ring widens one
ONLY_LENGTH = "the field is masked, so only the length of its text was checked"


@dataclass(frozen=True, slots=True)
class Input:
    control: Control  # its role is "cell" for a cell of a sheet, which takes text without showing a field
    label: str | None = None
    shown: str = ""  # the words in it, folded
    neighbour: str = ""  # the nearest words above it or to its left
    by_contents: bool = False  # the locator names it by those in it, which typing replaces


def input_at(view: View, instruments: Instruments, place: Element) -> Input | Undefined:
    """The text box or the drop-down that an element is, holds, lies in or labels."""
    pixels = view.pixels()
    if isinstance(pixels, Undefined):
        return pixels
    place = Element(place.rect, role=place.role, content=place.content)
    found = instruments.of_elements(("input", place), partial(_input_at, place), pixels[0])
    return (
        found
        if isinstance(found, Input | Undefined)
        else Undefined(f"no field can be seen at {place.center}")
    )


def _input_at(place: Element, elements: Elements) -> Input | bool:
    page, point = elements.page, (place.content or place.rect).centre
    control = page.control_at(point, HOLDERS)
    if place.role == "cell":
        inner = control and control.rect.height <= place.rect.height + page.unit
        control = control if inner else Control(place.rect, "cell", None, None, None, None)
    if control is None and (label := page.label_at(Rect(*point, 1, 1))):
        named = (each.control for each in elements.fields.of_label(label) if each.control.role in HOLDERS)
        control = next(named, None)
    control = control or page.control_at(point, ["button"])  # some drop-downs look like one
    if control is None:
        return False
    rect, label = control.rect, elements.fields.label_of(control)
    shown = "".join(folded(each.text) for each in page.labels_in(rect))
    earlier = [each for each in page.labels if each.rect.bottom <= rect.y or each.rect.right <= rect.x]
    earlier = [each for each in earlier if each.rect.y < rect.bottom and each.control is None]
    nearest = min(
        earlier, key=lambda each: math.dist((each.rect.x, each.rect.centre.y), rect[:2]), default=None
    )
    return Input(control, bare(label.text) if label else None, shown, folded(nearest.text) if nearest else "")


def has_value(view: View, instruments: Instruments, where: Found, text: str) -> bool | Undefined:
    now = _meant(view, instruments, where)
    contents = now if isinstance(now, Undefined) else contents_of(view, instruments, now, text)
    if isinstance(contents, Undefined):
        return contents
    if contents.holds is None:
        return Undefined(contents.note)
    if contents.holds and contents.masked:
        # Dots that were there before would pass for the new text.
        then = Undefined("") if view.base is None else _meant(view.base, instruments, where)
        empty = then if isinstance(then, Undefined) else contents_of(view.base or view, instruments, then, "")
        if isinstance(empty, Undefined) and empty.pending:
            return empty
        if isinstance(empty, Undefined) or empty.holds is False or empty.masked:
            return Undefined("the field is masked, and it was not seen empty before the text was typed")
    view.notes += filter(None, [ONLY_LENGTH if contents.holds and contents.masked else contents.note])
    return contents.holds


def contents_of(view: View, instruments: Instruments, field: Input, text: str) -> Contents | Undefined:
    pixels = view.pixels()
    if isinstance(pixels, Undefined):
        return pixels
    hidden = view.hidden(field.control.rect, 0)
    return hidden if hidden is not None else instruments.compare(field.control, field.label, text, pixels[0])


def _meant(view: View, instruments: Instruments, where: Found) -> Input | Undefined:
    """A placeholder goes when text is typed. Then the input is the one that it named before the action."""
    if not where.locator.kinds:
        return input_at(view, instruments, Element(where.area))
    then = None if view.base is None else _found(view.base, instruments, where)
    if isinstance(then, Undefined) and then.pending:
        return then
    if isinstance(then, Input) and then.by_contents:
        there = input_at(view, instruments, Element(then.control.rect, role=then.control.role))
        # The words around it must be the same too, or the page has moved and this is another input.
        if isinstance(there, Undefined) or (_same(there, then) and there.neighbour == then.neighbour):
            return there
    return _found(view, instruments, where)


def _found(view: View, instruments: Instruments, where: Found) -> Input | Undefined:
    found = find(view, instruments, where.locator)
    element = found if isinstance(found, Undefined) else found.one()
    field = element if isinstance(element, Undefined) else input_at(view, instruments, element)
    if isinstance(field, Undefined):
        return field
    words = filter(None, (where.locator.field, where.locator.text, where.locator.row))
    return replace(field, by_contents=any(folded(bare(each)) in field.shown for each in words))


def _same(one: Input, other: Input) -> bool:
    a, b = one.control.rect, other.control.rect
    shared = a.overlap(b)
    return shared is not None and shared.area >= SAME_INPUT * max(a.area, b.area)
