"""Reads typing and shortcuts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby

from tercet.authoring.context import IN_A_LIST, PAGING, TABS, Context
from tercet.authoring.controls import read_setting
from tercet.authoring.editing import edited, only_adds, pastes
from tercet.authoring.fields import (
    SHORTEST_SECRET,
    entry_of,
    is_shown,
    twin,
)
from tercet.authoring.footage import moments_between
from tercet.authoring.gestures import Gesture, chord_of
from tercet.authoring.targets import Named
from tercet.authoring.viewing import Picture
from tercet.core import verbs
from tercet.core.actions import (
    Action,
    Click,
    SelectOption,
    Type,
)
from tercet.core.geometry import Point
from tercet.core.locator import quoted
from tercet.perception.changes.states import FIELDS, value_of
from tercet.perception.controls import Control

BLINKS = 3  # last pictures of a field that are tried
MANY = 10  # changes, from which a key has replaced all that is in view


def read_key(context: Context, gesture: Gesture, before: Picture, chords: Sequence[str]) -> None:
    effects = context.effects(gesture, before)
    presses = [verbs.press(each) for each in chords]
    moving = all(each.removeprefix("shift+") in (*IN_A_LIST, "left", "right", "tab") for each in chords)
    if (
        (moving or chords == ["space"])
        and chords[0] not in TABS
        and read_setting(context, gesture, before, effects or ())
    ):
        return
    kinds = {each.kind for each in effects or ()}
    # After a jump to the far end, no text is left by which the scrolling could be measured.
    jumped = (
        {"appeared", "vanished"} <= kinds and len(effects or ()) >= MANY and not kinds & {"state", "title"}
    )
    if chords[0] in (*PAGING, "home", "end") and ("scrolled" in kinds or jumped):
        context.add("scroll", gesture, before, *presses)
    elif effects is not None and (moving or chords == ["escape"]) and (chords[0] in TABS or not effects):
        context.add("focus", gesture, before, *presses)
    else:
        context.add("key", gesture, before, *presses)


def read_typing(context: Context, gestures: Sequence[Gesture], before: Picture) -> int:
    gesture, keys = gestures[0], gestures[0].inputs
    following = gestures[1] if len(gestures) > 1 else None
    typed, after = edited(keys), context.after(gesture, before)
    clicked = before.local(context.clicked.point) if context.clicked else None
    if (
        typed
        and following
        and following.chord in ("enter", "tab")
        and _cell(context, gesture, following, before, clicked)
    ):
        return 2
    # A slow program may show the last letters only after the next key.
    later = context.after(following, before) if following and following.chord in TABS else None
    # A caret can hide a dot, so the other phase of its blinking may read better.
    blinks = {
        each.frame: each.time for each in moments_between(context.viewer.film, gesture.end, gesture.until)
    }
    others = (
        context.viewer.picture(each, before.window.id) for each in list(blinks.values())[: -BLINKS - 1 : -1]
    )
    entry = None
    for picture in filter(None, chain((later, after), others)):
        found = entry_of(context.viewer, keys, before, picture, clicked)
        entry = found if found and (entry is None or found.sure) else entry
        if entry.sure if entry else picture is after:
            break
    control = entry.control if entry else None
    replaced = bool(context.clicked and len(context.clicked.inputs) == 3)  # a triple click selects it all
    if entry and replaced and not entry.sure and not pastes(keys):
        entry = replace(entry, text=typed, added=None)
    # A run finds the field as it was before the click into it.
    untouched = context.clicked and context.viewer.picture(context.clicked.start, before.window.id)
    named = context.name_control(control, untouched or None, before, after) if control else None
    # An editor that opens in place, as for a new folder's name, lies among data and has the focus already.
    if named and not named.target.field and not (clicked and control and control.rect.contains(clicked)):
        named = None
    if entry is None or named is None or control is None:
        _free_typing(context, gesture, before, after, masked=bool(entry and entry.secret))
    elif entry.secret:
        context.add("set", gesture, before, Type(typed, named.target, secret=True), named=named)
    elif control.role == "combobox" and not _takes_text(context, gesture, before, control, entry.text):
        context.add("set", gesture, before, SelectOption(named.target, entry.text), named=named)
    elif entry.added is not None and not (replaced or (context.drafts and _was_filled(context, named))):
        actions = Click(named.target), verbs.press("end"), Type(entry.added)
        source = named.target.source
        draft = context.add("type", gesture, before, *actions, named=named)
        draft.expect = f"has_value({source}, join(@region_text({source}), {quoted(entry.added)}))"
    else:
        draft = context.add("set", gesture, before, Type(entry.text, named.target), named=named)
        if entry.shown_as is not None:
            source = named.target.source
            exactly = f"has_value({source}, {quoted(entry.shown_as)})"
            changed = f"region_text({source}) != @region_text({source})"
            number = f"region_number({source}) == {typed}"
            numeric = re.fullmatch(r"\d+(\.\d+)?", typed) and after and context.viewer.value(number, after)
            draft.expect = number if numeric else changed if context.namer.is_data(typed) else exactly
            draft.skippable = draft.expect != changed  # the field may hold that value already
    # Whatever the click into the field did, the step's own click does again.
    click = context.drafts[-2] if len(context.drafts) > 1 and context.clicked else None
    if (
        named
        and click
        and click.kind in ("click", "menu")
        and click.is_on(context.drafts[-1])
        and click.role in FIELDS
    ):
        click.kind = "focus"
    return 1


def _was_filled(context: Context, named: Named) -> bool:
    """Whether its earlier text is the person's own, which the new step then takes the place of."""
    fills = (each.actions[-1] for each in context.drafts if each.kind == "set")
    return any(isinstance(each, Type) and each.target == named.target for each in fills)


def _takes_text(context: Context, gesture: Gesture, before: Picture, control: Control, text: str) -> bool:
    """In a drop-down that takes no text, the first letters already bring up a whole option."""
    moments = moments_between(context.viewer.film, gesture.start, gesture.end)[1:]
    early = moments and context.viewer.picture(moments[len(moments) // 2].time, before.window.id)
    then = twin(control, early) if early else None
    return text == edited(gesture.inputs) and not (
        early and then and len(text) > 2 and value_of(early.elements, then) == text
    )


def _cell(
    context: Context, gesture: Gesture, commit: Gesture, before: Picture, clicked: Point | None
) -> bool:
    """A cell takes its text with Enter or Tab. A sheet also shows it in a bar, which was not meant."""
    after, typed = context.after(commit, before), edited(gesture.inputs)
    seen = context.viewer.picture(context.clicked.start, before.window.id) if context.clicked else before
    if after is None or seen is None or not seen.elements.tables:
        return False
    old = {(each.text, each.rect) for each in seen.elements.page.labels}
    new = (
        e.rect.centre for e in after.elements.page.labels if (e.text, e.rect) not in old and e.text == typed
    )
    for point in [clicked] if clicked else new:
        element = context.namer.element(seen, point)
        target = element and element.role == "cell" and context.namer.of(seen, element, changing=True)
        if (
            target
            and target.row
            and context.viewer.value(f"has_value({target.source}, {quoted(typed)})", after)
        ):
            whole = replace(gesture, end=commit.end, until=commit.until)
            if context.clicked and context.drafts and context.drafts[-1].start == context.clicked.start:
                whole.start = context.drafts.pop().start
            context.add("set", whole, before, Type(typed, target), named=Named(target, element))
            return True
    return False


def _free_typing(
    context: Context, gesture: Gesture, before: Picture, after: Picture | None, *, masked: bool
) -> None:
    keys, typed = gesture.inputs, edited(gesture.inputs)
    if not any(each.text for each in keys):
        read_key(context, gesture, before, [chord_of(each) for each in keys])
        return
    in_field = bool(context.clicked and context.drafts and context.drafts[-1].role == "textbox")
    hidden = (
        (in_field or len(typed) >= SHORTEST_SECRET)
        and bool(typed.strip())
        and not (after and is_shown(typed, before, after))
    )
    secret = masked or hidden
    # Keys that reach into the text that was there are sent as they came, up to the last of them.
    first = next(
        at
        for at in range(len(keys) + 1)
        if only_adds(keys[at:]) and all(each.text for each in keys[at : at + 1])
    )
    actions: list[Action] = []
    for is_text, group in groupby(keys[:first], lambda each: bool(each.text)):
        run = list(group)
        actions += (
            [Type(edited(run), secret=secret)] if is_text else [verbs.press(chord_of(each)) for each in run]
        )
    actions += [Type(text, secret=secret)] if (text := edited(keys[first:])) else []
    if actions:
        draft = context.add("type", gesture, before, *actions)
        if hidden and not masked:
            draft.notes.append("what was typed did not show, so it is taken for a secret")
