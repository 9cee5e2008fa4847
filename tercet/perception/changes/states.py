"""The controls that are in both pictures, and how their states and their values differ."""

import re
from collections.abc import Callable, Iterator, Sequence

import cv2

from tercet.core.changes import Change
from tercet.core.elements import TOGGLES
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.changes.scenes import Difference, touches
from tercet.perception.controls import Control
from tercet.perception.elements import Elements
from tercet.perception.labels import TEXT_AREA

SAME_BOX = 0.6  # the share of the larger of two boxes that they have in common, if they are one control
HIGHLIGHT = 24.0  # levels of 255: a selection changes a row's mean colour by more, and hover by less
TICK = 36.0  # levels of 255: a tick changes its box's mean colour by more, and a ring or hover by less
TINT = 8.0  # levels of 255: the least by which being pressed in changes a button's mean colour
FADED = 2.0  # levels of 255: the least by which greying out changes a control's mean colour
FIELDS = ("textbox", "combobox")
_STEPPERS = re.compile(r"( [-−–—+×˅˄]){2}$")  # the buttons of a spin box, read as signs
_SURENESS = {False: 0, None: 1, True: 2}
WORDS = {
    "checked": ("unchecked", "checked"),
    "selected": ("unselected", "selected"),
    "enabled": ("disabled", "enabled"),
    "focused": ("unfocused", "focused"),
}


def paired_controls(
    before: Elements, after: Elements, wanted: Callable[[Rect], bool]
) -> list[tuple[Control | None, Control]]:
    """Each wanted control of the later picture, with the one of its role that stood in its place."""

    def twin(new: Control) -> Control | None:
        for old in before.page.controls:
            shared = old.rect.overlap(new.rect)
            # A focus ring may be taken for a part of a small box.
            whole = (min if new.role in TOGGLES else max)(old.rect.area, new.rect.area)
            if shared and old.role == new.role and shared.area > SAME_BOX * whole:
                return old
        return None

    return [(twin(each), each) for each in after.page.controls if wanted(each.rect)]


def is_field(control: Control) -> bool:
    """An input of one line. A text area is compared line by line, as other text is."""
    return control.role in FIELDS and control.rect.height <= TEXT_AREA


def value_of(elements: Elements, control: Control) -> str:
    """What a field holds. Where that is in doubt, it is the likeliest reading."""
    text = elements.of_control(control).text
    own = [each for each in elements.page.labels if each.control is control]
    once = [each for at, each in enumerate(own) if not touches(each.rect, (one.rect for one in own[:at]))]
    likeliest = " ".join(each.text for each in once)
    if text == "":  # what is left is a placeholder, unless it is a number
        return likeliest if likeliest.isdecimal() else ""
    return _STEPPERS.sub("", likeliest if text is None or once != own else text)


def state_changes(
    before: Elements, after: Elements, old: Control | None, new: Control, difference: Difference
) -> Iterator[Change]:
    """A state counts only if the pixels bear it out, since the networks also waver over a highlight."""
    name, was = _name(after, new), _name(before, old) if old else None
    shift = colour_shift(before.page.image, after.page.image, new.rect)

    def change(state: str, now: bool) -> Change:
        return Change("state", WORDS[state][not now], WORDS[state][now], new.rect, name or was)

    if new.role == "item":  # which may have an outline only while it is selected
        # Its highlight may spoil the reading, so its words are read in the earlier picture.
        name, read = _name(before, new), name
        same = name == read or (difference.is_pressed(new.rect) and not difference.is_drawn(new.rect))
        if new.selected and not (old and old.selected) and name and same and shift >= HIGHLIGHT:
            yield change("selected", True)
    if old is None or (name and was and name != was):
        return
    hovered, drawn = difference.is_hovered(new.rect), difference.is_drawn(new.rect)
    enabled = before.of_control(old).enabled, after.of_control(new).enabled
    if new.checked != old.checked:
        sure = None not in (old.checked, new.checked)
        ticked = new.role in TOGGLES and (sure or drawn or shift >= TICK)
        if ticked or (sure and False not in enabled and shift >= (HIGHLIGHT if hovered else TINT)):
            yield change("checked", not old.checked if new.checked is None else new.checked)
    if new.selected and not old.selected and new.role == "tab" and (old.selected is False or drawn):
        yield change("selected", True)
    if new.selected and old.selected is False and new.role == "menuitem" and not hovered:
        yield change("selected", True)
    if new.focused and not old.focused and is_field(new):
        yield change("focused", True)
    if enabled in ((False, True), (True, False)) and shift >= FADED:
        yield change("enabled", bool(enabled[1]))


def handed_over(
    after: Elements, pairs: Sequence[tuple[Control | None, Control]], difference: Difference
) -> Iterator[Change]:
    """One tab is selected and one field has the focus. If one has lost that, the pressed one has gained it.

    This holds also where the networks are sure only of the one that does not have it.
    """
    for state, roles in (("selected", ("tab",)), ("focused", FIELDS)):
        steps = [
            (new, _SURENESS[getattr(new, state)] - _SURENESS[getattr(old, state)])
            for old, new in pairs
            if old is not None and new.role in roles
        ]
        gained = [new for new, step in steps if step > 0 and difference.is_pressed(new.rect)]
        if gained and any(step < 0 for _, step in steps):
            yield Change("state", *WORDS[state], gained[0].rect, _name(after, gained[0]))


def _name(elements: Elements, control: Control) -> str | None:
    if control.role == "item":
        labels = sorted(elements.page.labels_in(control.rect), key=lambda each: each.rect.x)
        return next((each.text for each in labels if any(map(str.isalnum, each.text))), None)
    element = elements.of_control(control)
    likeliest = (each.text for each in elements.page.labels if each.control is control and len(each.text) > 1)
    return element.label if control.role in FIELDS else element.label or element.text or next(likeliest, None)


def colour_shift(before: Image, after: Image, rect: Rect) -> float:
    old, new = before[rect.slices], after[rect.slices]
    return max(cv2.mean(cv2.absdiff(old, new))[:3]) if old.shape == new.shape else 0.0
