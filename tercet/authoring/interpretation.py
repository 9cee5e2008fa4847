"""Reads each gesture with its pictures, and says what the person meant by it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from tercet.authoring.context import Context
from tercet.authoring.controls import read_choice
from tercet.authoring.drafts import Draft, Kind, aimed_at
from tercet.authoring.gestures import Gesture
from tercet.authoring.keyboard import read_key, read_typing
from tercet.authoring.pointer import read_click, read_drag, read_wheel
from tercet.authoring.targets import Named
from tercet.authoring.viewing import Picture
from tercet.core.actions import (
    Action,
    Drag,
    Scroll,
    SelectOption,
    Type,
    targets_of,
)
from tercet.core.own_postconditions import own_postcondition
from tercet.desktop.surfaces import Surface


def drafts_of(context: Context, gestures: Sequence[Gesture]) -> list[Draft]:
    gestures, at = [each for gesture in gestures for each in _split(context, gesture)], 0
    while at < len(gestures):
        gesture, count = gestures[at], len(context.drafts)
        window = context.window_of(gesture)
        taken = 1 if window is None else _read_one(context, gestures[at:], window)
        for draft in context.drafts[count:][-1:]:
            draft.name, draft.expect = gesture.name, draft.expect or gestures[at + taken - 1].expect
        context.last, at = gestures[at + taken - 1], at + taken
        if context.last.kind != "typing":
            context.clicked = context.last if context.last.kind in ("click", "drag") else None
    return context.drafts


def _read_one(context: Context, gestures: Sequence[Gesture], window: Surface) -> int:
    """Returns how many gestures it has taken."""
    gesture = gestures[0]
    before = context.viewer.picture(gesture.start, window.id)
    if before is None:
        return 1
    if gesture.kind == "given":
        _read_given(context, gesture, before)
    elif gesture.kind == "typing":
        return read_typing(context, gestures, before)
    elif gesture.kind == "click":
        typing = len(gestures) > 1 and gestures[1].kind == "typing"
        return read_choice(context, gestures, before) or read_click(context, gesture, before, typing=typing)
    elif gesture.kind == "key":
        read_key(context, gesture, before, [gesture.chord])
    elif gesture.kind == "drag":
        read_drag(context, gesture, before)
    else:
        read_wheel(context, gesture, before)
    return 1


def _read_given(context: Context, gesture: Gesture, before: Picture) -> None:
    """A run's own actions. Those that went to a bare point get a locator for it."""
    actions: list[Action] = []
    named = None
    for action, receipt in zip_longest(gesture.given, gesture.receipts[-len(gesture.given) :]):
        target = targets_of(action).get("target")
        time = gesture.start if not actions or not receipt else receipt.began
        picture = context.viewer.picture(time, before.window.id) or before
        aimed = receipt.aimed if receipt and target and not isinstance(action, Drag | Scroll) else None
        if isinstance(action, Drag) and receipt and isinstance(sent := receipt.action, Drag):
            start, to = (
                meant if meant.kinds or not used.at else context.namer.at(picture, used.at).target
                for meant, used in ((action.target, sent.target), (action.to, sent.to))
            )
            actions.append(replace(action, target=start, to=to))
        elif target and aimed and not (isinstance(action, SelectOption) and not target.at):
            point = target.at if target.at and isinstance(action, SelectOption) else aimed
            named = context.namer.at(picture, picture.local(point), changing=isinstance(action, Type))
            if target.kinds:
                named = Named(target, named.element)
            actions.append(aimed_at(action, named.target))
        else:
            actions.append(action)
    kind: Kind = "set" if own_postcondition(actions) and not gesture.expect else "click"
    draft = context.add(kind, gesture, before, *actions, named=named)
    draft.kind, draft.selected, draft.given = kind, gesture.selected, True


def _split(context: Context, gesture: Gesture) -> list[Gesture]:
    """To press a menu's title and let go on an item is the same as to click on both."""
    under = gesture.to and context.arrangement(gesture.end).under(gesture.to)
    if (
        not gesture.to
        or not under
        or under.kind != "popup"
        or context.arrangement(gesture.start).window(under.id)
    ):
        return [gesture]
    release = [replace(gesture.inputs[0], name="left", point=gesture.to)]
    return [
        replace(gesture, kind="click", end=gesture.start, until=gesture.end),
        replace(gesture, kind="click", start=gesture.end, inputs=release),
    ]
