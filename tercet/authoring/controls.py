"""Recognises the gestures that set a check box, a drop-down or a spin box, however they did it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tercet.authoring.context import IN_A_LIST, Context
from tercet.authoring.fields import (
    RESEMBLES,
    holds,
    resemblance,
    twin,
)
from tercet.authoring.gestures import SLIP, Gesture
from tercet.authoring.targets import Named
from tercet.authoring.viewing import Picture
from tercet.core.actions import (
    Action,
    SelectOption,
    SetChecked,
    Target,
    Type,
)
from tercet.core.changes import Change
from tercet.core.elements import TOGGLES
from tercet.core.geometry import Point
from tercet.core.own_postconditions import own_postcondition
from tercet.grounding.routes import Spot
from tercet.perception.changes.states import FIELDS, is_field, value_of

LONGEST_CHOICE = 40  # gestures between opening a list and choosing from it


def read_toggle(context: Context, gesture: Gesture, before: Picture, named: Named) -> bool:
    after = context.after(gesture, before)
    if named.element is None or named.element.role not in TOGGLES or after is None or not named.target.kinds:
        return False

    def state(*pictures: Picture | None) -> bool | None:
        question = f"checked({named.target.source})"
        values = (context.viewer.value(question, each, before) for each in pictures if each)
        return next((each for each in values if each is not None), None)

    plain = context.viewer.picture(context.viewer.unhovered_at(gesture.end, gesture.until), before.window.id)
    was, now = state(before, context.plain(gesture.start, before)), state(after, plain)
    box = named.element.rect
    on_box = box.grown(2).contains(
        before.local(gesture.point)
    )  # words beside an icon may be a link or an item
    if (
        now is None
        and was is not None
        and on_box
        and context.viewer.difference(before, after).is_touched(box.grown(-3))
    ):
        now = not was
    # A radio button may have been chosen already. If the click did something else, it was on an icon.
    if now is None or (was == now and (named.element.role != "radio" or context.effects(gesture, before))):
        return False
    context.add("set", gesture, before, SetChecked(named.target, now), named=named)
    return True


def read_label(context: Context, gesture: Gesture, before: Picture, text: str) -> bool:
    """Words that were taken for something else are a label after all, if their box has changed its state."""
    target, after = Target(field=text), context.after(gesture, before)
    if after is None or context.menus(gesture.start):
        return False
    was, now = (context.viewer.value(f"checked({target.source})", each, before) for each in (before, after))
    spot = context.viewer.locate(target, before) if None not in (was, now) and was != now else None
    if isinstance(spot, Spot):
        context.add("set", gesture, before, SetChecked(target, now), named=Named(target, spot.element))
    return isinstance(spot, Spot)


def read_setting(context: Context, gesture: Gesture, before: Picture, effects: Sequence[Change]) -> bool:
    """A key, the wheel or a stepper may set a control, which a step can then set outright."""
    after = context.after(gesture, before)
    ticked = sorted((e for e in effects if e.after in ("checked", "unchecked")), key=lambda e: e.after or "")
    values = [each for each in effects if each.kind == "changed" and each.label]
    if after is None or len(values) > 1 or any(each.kind.startswith("window") for each in effects):
        return False
    for change in [*ticked, *values][:1]:
        control = before.elements.page.control_at(change.rect.centre, (*FIELDS, *TOGGLES))
        named = control and context.name_control(control, before, after)
        if not control or not named or not named.target.field:
            return False
        text = change.after or ""
        action: Action = SetChecked(named.target, text == "checked")
        if control.role in FIELDS:
            action = (
                SelectOption(named.target, text) if control.role == "combobox" else Type(text, named.target)
            )
        if context.viewer.value(str(own_postcondition([action])), after, before):
            context.add("set", gesture, before, action, named=named)
            return True
    return False


def read_choice(context: Context, gestures: Sequence[Gesture], before: Picture) -> int:
    """A drop-down that is opened and chosen from. Returns the gestures that it took, or 0."""
    first = gestures[0]
    pictures = filter(None, (before, context.plain(first.start, before)))
    under_it = [
        each.elements.page.control_at(before.local(first.point), (*FIELDS, "button")) for each in pictures
    ]
    control = max(filter(None, under_it), key=lambda each: each.role == "combobox", default=None)
    opened = context.after(first, before) if control else None
    if control is None or opened is None or context.menus(first.start):
        return 0
    drawn = context.viewer.difference(before, opened, before.local(first.point)).drawn
    around = control.rect.grown(3 * control.rect.height)
    listed = any(each.overlap(around) and not control.rect.grown(SLIP).encloses(each) for each in drawn)
    ends = (
        at
        for at, each in enumerate(gestures[1:LONGEST_CHOICE], 1)
        if each.kind == "click" or (each.kind == "key" and each.chord not in IN_A_LIST)
    )
    count = next(ends, 0)
    after = context.after(last := gestures[count], before)
    typed = any(each.kind == "typing" for each in gestures[:count])
    if control.role == "textbox" and (typed or not is_field(control) or len(first.inputs) > 1):
        return 0  # without typing, it may be a drop-down that shows no arrow
    if not count or after is None or not (listed or context.menus(first.until)):
        return 0
    now, picked = twin(control, after), None
    if last.kind == "click" and (shown := context.viewer.picture(last.start, before.window.id)):
        under = context.arrangement(last.start).under(last.point)
        shown = (under and context.viewer.picture(last.start, under.id)) or shown
        picked = _line_at(shown, shown.local(last.point))
    if now is None or not (
        named := context.name_control(control, context.plain(first.start, before), before, after)
    ):
        return 0
    value, old = value_of(after.elements, now), value_of(before.elements, control)
    chosen = bool(
        picked
        and (
            holds(context.viewer, after, now, picked)
            or (resemblance(picked, value) > RESEMBLES and value != old)
        )
    )
    whole = replace(first, end=last.end, until=last.until)
    if chosen or (value and value != old and control.role == "combobox"):
        if control.role == "button" and not named.target.field and named.target.text:
            return 0  # its own words name it, and they change
        context.add(
            "set",
            whole,
            before,
            SelectOption(named.target, picked if chosen and picked else value),
            named=named,
        )
        return count + 1
    return count + 1 if last.chord == "escape" and control.role == "combobox" else 0


def _line_at(picture: Picture, point: Point) -> str | None:
    """The words on the line of a list, also if the click was beside them."""
    page = picture.elements.page
    level = [each for each in page.labels if abs(each.rect.centre.y - point.y) <= page.unit]
    nearest = min(
        level,
        key=lambda each: math.dist(
            _nearest(each.rect.x, each.rect.right, point.x, each.rect.centre.y), point
        ),
        default=None,
    )
    return page.read([nearest]) if nearest else None


def _nearest(left: int, right: int, x: int, y: int) -> Point:
    return Point(max(left, min(right, x)), y)
