"""Finds the input that a locator or a point means, and tells whether it holds a text."""

import math
from dataclasses import dataclass, replace
from functools import partial

from tercet.core.elements import TOGGLES, Element
from tercet.core.geometry import Rect
from tercet.core.secrets import Secrets
from tercet.perception.contents import FULL, Contents
from tercet.perception.controls import Control
from tercet.perception.elements import Elements
from tercet.perception.fields import bare
from tercet.perception.nodes import HOLDERS
from tercet.perception.transcript import folded
from tercet.sensors.difference import changed_pixels
from tercet.sensors.finding import Found, find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import PENDING, Undefined
from tercet.sensors.tree_values import contents_with
from tercet.sensors.values import is_pending
from tercet.sensors.view import View

SAME_INPUT = 0.6  # the share of two boxes that they must have in common, since a focus ring widens one
ONLY_LENGTH = "the field is masked, so only the length of its text was checked"


@dataclass(frozen=True, slots=True)
class Input:
    control: Control  # its role is "cell" for a cell of a sheet, which takes text without showing a field
    label: str | None = None
    shown: str = ""  # the words in it, folded
    landmark: Rect | None = None  # its label, or else the nearest words above it or to its left
    by_contents: bool = False  # the locator names it by those in it, which typing replaces
    unseen: bool = False  # it is known only from before the action, so something may have taken its place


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


def input_of(view: View, instruments: Instruments, element: Element) -> Input | Undefined:
    """The same for a locator's match, which may be an input that only the accessibility tree knows."""
    seen = input_at(view, instruments, element)
    if element.role not in HOLDERS or is_pending(seen):
        return seen
    told = Input(Control(element.rect, str(element.role), None, None, None, None), element.label)
    # What the pixels show there may be the text area behind its dialog.
    inside = isinstance(seen, Input) and element.rect.area >= SAME_INPUT * seen.control.rect.area
    return seen if inside or (element.content is not None and isinstance(seen, Input)) else told


def _input_at(place: Element, elements: Elements) -> Input | bool:
    page, point = elements.page, (place.content or place.rect).centre
    control = page.control_at(point, HOLDERS)
    if place.role == "cell":
        inner = control and control.rect.height <= place.rect.height + page.unit
        control = control if inner else Control(_ruled(place, elements), "cell", None, None, None, None)
    toggle = page.control_at(point, TOGGLES)  # which may share its label with a text box
    label = elements.fields.label_of(toggle) if toggle else page.label_at(Rect(*point, 1, 1))
    if control is None and label:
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
    landmark = label if label and label.control is not control else nearest
    return Input(control, bare(label.text) if label else None, shown, landmark.rect if landmark else None)


def _ruled(cell: Element, elements: Elements) -> Rect:
    """The last column may seem to reach the end of its pane, far beyond the cell's own border."""
    rect, words = cell.rect, elements.page.labels_in(cell.rect)
    end = max((each.rect.right for each in words), default=rect.right)
    sides = elements.page.ruling.vertical(rect.grown(-min(2, rect.height // 4)))
    return rect._replace(width=min((x for x in sides if x > end), default=rect.right) - rect.x)


def has_value(view: View, instruments: Instruments, where: Found, text: str) -> bool | Undefined:
    now = _meant(view, instruments, where)
    contents = now if isinstance(now, Undefined) else contents_of(view, instruments, now, text)
    if isinstance(now, Input) and isinstance(contents, Contents) and (tree := view.witness) is not None:
        role = "textbox" if now.control.role == "cell" else now.control.role
        secrets = view.samples.sampler.secrets if view.samples else Secrets()
        field = Element(now.control.rect, now.shown, role)
        contents = contents_with(tree, instruments.readers.comparisons, secrets, field, text, contents)
    if isinstance(contents, Undefined):
        return contents
    if isinstance(now, Input) and now.unseen and (contents.holds is False or not text.strip()):
        return Undefined("the field can no longer be made out")
    if contents == FULL:  # only an earlier text could be hidden beside the new one
        empty = _before(view, instruments, where)
        if isinstance(empty, Undefined):
            return empty if empty.pending else Undefined(contents.note)
        return empty.holds or Undefined(contents.note)
    if contents.holds is None:
        return Undefined(contents.note)
    if contents.holds and contents.masked:
        # Dots that were there before would pass for the new text.
        empty = _before(view, instruments, where)
        if isinstance(empty, Undefined) and empty.pending:
            return empty
        if isinstance(empty, Undefined) or empty.holds is False or empty.masked:
            return Undefined("the field is masked, and it was not seen empty before the text was typed")
    view.notes += filter(None, [ONLY_LENGTH if contents.holds and contents.masked else contents.note])
    return contents.holds


def _before(view: View, instruments: Instruments, where: Found) -> Contents | Undefined:
    """Whether the field was empty before the action."""
    if view.base is None:
        return Undefined("there is no earlier frame")
    then = _meant(view.base, instruments, where)
    return then if isinstance(then, Undefined) else contents_of(view.base, instruments, then, "")


def contents_of(view: View, instruments: Instruments, field: Input, text: str) -> Contents | Undefined:
    pixels = view.pixels()
    if isinstance(pixels, Undefined):
        return pixels
    hidden = view.hidden(field.control.rect, 0)
    return hidden if hidden is not None else instruments.compare(field.control, field.label, text, pixels[0])


def _meant(view: View, instruments: Instruments, where: Found) -> Input | Undefined:
    """Typing takes a placeholder away, and changes how a field looks. While the words beside the field
    have not moved, it is the one that the locator named before the action.
    """
    now = _found(view, instruments, where)
    then = None if view.base is None else _found(view.base, instruments, where)
    if is_pending(now, then):
        return PENDING
    if not isinstance(then, Input) or view.base is None or (isinstance(now, Input) and not then.by_contents):
        return now
    if then.landmark and not _stayed(then.landmark, view.base, view):
        return now
    there = input_at(view, instruments, Element(then.control.rect, role=then.control.role))
    if is_pending(there) or (isinstance(there, Input) and _same(there, then)):
        return there
    return replace(then, control=replace(then.control, empty=None), unseen=True) if then.landmark else now


def _stayed(rect: Rect, then: View, now: View) -> bool:
    if then.frame is None or now.frame is None or then.frame.size != now.frame.size:
        return False
    return not changed_pixels(then.frame.image[rect.slices], now.frame.image[rect.slices]).any()


def _found(view: View, instruments: Instruments, where: Found) -> Input | Undefined:
    if not where.locator.kinds:
        return input_at(view, instruments, Element(where.area))
    found = find(view, instruments, where.locator)
    element = found if isinstance(found, Undefined) else found.one()
    field = element if isinstance(element, Undefined) else input_of(view, instruments, element)
    if isinstance(field, Undefined):
        return field
    words = filter(None, (where.locator.field, where.locator.text, where.locator.row))
    return replace(field, by_contents=any(folded(bare(each)) in field.shown for each in words))


def _same(one: Input, other: Input) -> bool:
    a, b = one.control.rect, other.control.rect
    shared = a.overlap(b)
    return shared is not None and shared.area >= SAME_INPUT * max(a.area, b.area)
