"""Reads clicks, drags and turns of the wheel."""

from dataclasses import replace
from itertools import groupby
from typing import cast

import cv2

from tercet.authoring.context import Context
from tercet.authoring.controls import read_label, read_setting, read_toggle
from tercet.authoring.drafts import Kind
from tercet.authoring.fields import RESEMBLES, resemblance
from tercet.authoring.footage import CARET, moments_between
from tercet.authoring.gestures import SLIP, Gesture
from tercet.authoring.targets import Named
from tercet.authoring.viewing import Picture
from tercet.core import verbs
from tercet.core.actions import (
    Click,
    Drag,
    Move,
    Target,
    targets_of,
)
from tercet.core.elements import TOGGLES, Element
from tercet.core.geometry import Point, Rect
from tercet.core.keys import Button
from tercet.perception.changes.states import FIELDS, is_field
from tercet.perception.labels import Label
from tercet.sensors.difference import changed_pixels

ANSWER = 0.3  # seconds; if the next input came sooner, a click's effect may not have shown yet
TICK, LABEL = 32, 300  # pixels: the largest check box, and how far along its label a click may be
REPAINTED = 0.5  # the share of a text's box that a selection changes
SCROLL_BAR = 24  # pixels from a pane's side
COMMANDS = ("button", "menuitem", "link", "icon")  # a click on these may do something that does not show


def read_click(context: Context, gesture: Gesture, before: Picture, *, typing: bool = False) -> int:
    """`typing` says that keys follow it."""
    first, under = gesture.inputs[0], context.arrangement(gesture.start).under(gesture.point)
    if under and under.kind != "popup" and not under.client.contains(gesture.point):
        if context.arrangement(gesture.until).window(under.id) is None:
            context.add("key", gesture, before, verbs.press("alt+f4")).name = "close the window"
        return 1
    if _undoes(context, gesture, before):
        context.drafts.pop()
        return 1
    _hover(context, gesture, before)
    named = context.name_at(gesture.start, gesture.point, before)
    element, plain = named.element, first.name == "left" and not first.holding
    if plain and not context.menus(gesture.start) and read_toggle(context, gesture, before, named):
        return 1
    if (
        plain
        and element
        and element.text
        and element.role not in TOGGLES
        and read_label(context, gesture, before, element.text)
    ):
        return 1
    effects = context.effects(gesture, before)
    in_field = element is not None and element.role == "textbox"
    wordless = element is None or not element.text or element.role in TOGGLES
    if (
        picked := (in_field or wordless or not effects)
        and not typing
        and _highlighted(context, gesture, before)
    ):
        named, element, in_field = picked, picked.element, False
    elif element and element.role in TOGGLES:  # an icon may pass for a check box
        named = context.namer.not_a_toggle(before, element, before.local(gesture.point))
        element = named.element
    if (
        in_field
        and element
        and read_setting(context, gesture, before, [e for e in effects or () if e.rect.overlap(element.rect)])
    ):
        return 1
    command = element is not None and element.role in (*COMMANDS, *TOGGLES) and element.enabled is not False
    hurried = gesture.until - gesture.end < ANSWER and element is not None and not in_field
    field = element.rect.grown(SLIP) if element and in_field else None
    beyond = any(not field or not field.encloses(each.rect) for each in effects or ())
    kind: Kind = "click" if effects is None or beyond or command or hurried or picked else "focus"
    if element and element.role in FIELDS and kind == "click" and not typing:
        point, unhovered = before.local(gesture.point), context.plain(gesture.start, before)
        after = context.after(gesture, before) if len(gesture.inputs) == 1 else None
        stayed = after is not None and context.namer.finds(named.target, after, element)
        named = context.namer.not_a_field(before, element, point, unhovered, stayed=stayed) or named
    holding = "+".join(first.holding) or None
    click = verbs.click(named.target, button=first.name, count=len(gesture.inputs), holding=holding)
    draft = context.add(kind, gesture, before, click, named=named)
    if plain and not draft.in_menu and draft.role in ("text", "cell"):
        draft.selects = bool(picked or _highlighted(context, gesture, before))
    if named.fallback and isinstance(click, Click):
        draft.otherwise = [replace(click, target=named.fallback)]
    return 1


def _highlighted(context: Context, gesture: Gesture, before: Picture) -> Named | None:
    """Words that a single click has selected are an item of a list, or the caption of the icon above them."""
    page, point, after = before.elements.page, before.local(gesture.point), context.after(gesture, before)
    if after is None or len(gesture.inputs) > 1 or after.frame.size != before.frame.size:
        return None

    def is_repainted(rect: Rect) -> bool:
        changed = changed_pixels(before.frame.image[rect.slices], after.frame.image[rect.slices])
        return cv2.countNonZero(changed) >= REPAINTED * rect.area

    level = (each for each in page.labels if abs(each.rect.centre.y - point.y) <= page.unit)
    lit = [each for each in level if each.rect.x <= point.x + TICK and is_repainted(each.rect)]
    below = page.labels_in(Rect(point.x - TICK // 2, point.y, TICK, TICK + page.unit))
    lit = lit or [each for each in below if is_repainted(each.rect)][:1]
    if not lit or not _stayed(lit, after):
        return None
    label = max(lit, key=lambda each: (each.rect.x <= point.x + SLIP, each.rect.x))
    element = before.elements.of_text(label.rect, page.read([label]) or label.text)
    return Named(context.namer.of(before, element) or Target(text=element.text, exact=True), element)


def _stayed(labels: list[Label], after: Picture) -> bool:
    """A new page, a dialog or a menu repaints them too."""
    now = ((each, after.elements.page.label_at(each.rect)) for each in labels)
    return any(new is not None and resemblance(old.text, new.text) >= RESEMBLES for old, new in now)


def _undoes(context: Context, gesture: Gesture, before: Picture) -> bool:
    """Whether it puts a small thing, such as a tick, back as it was before the last click."""
    last = context.clicked
    if (
        last is None
        or last is not context.last
        or not context.drafts
        or context.drafts[-1].start != last.start
    ):
        return False
    line = Rect(*before.local(gesture.point), 1, 1).grown(TICK // 2)
    line = line._replace(x=line.x - LABEL, width=line.width + 2 * LABEL).overlap(before.frame.rect) or line
    times = last.start, min(gesture.end + ANSWER, gesture.until)
    first, final = (context.viewer.picture(each, before.window.id) for each in times)
    if (
        not first
        or not final
        or not line.contains(before.local(last.point))
        or context.drafts[-1].role == "radio"
    ):
        return False
    if not first.frame.size == before.frame.size == final.frame.size or first.layout != final.layout:
        return False
    was, between, now = (each.frame.image[line.slices] for each in (first, before, final))
    changed = changed_pixels(between, now)
    small = all(CARET < side <= TICK for side in cv2.boundingRect(changed)[2:])
    return small and not (changed & changed_pixels(was, now)).any()


def _hover(context: Context, gesture: Gesture, before: Picture) -> None:
    """The menu that is clicked in may have opened under the pointer, with no press, and so may its parent."""
    menu, last = context.arrangement(gesture.start).under(gesture.point), context.last
    if (
        not menu
        or menu.kind != "popup"
        or not last
        or not context.drafts
        or context.drafts[-1].kind != "menu"
    ):
        return
    moments = moments_between(context.viewer.film, last.start, gesture.start)
    absent = [
        at for at, each in enumerate(moments) if all(e.outer != menu.outer for e in each.arrangement.menus)
    ]
    opened = moments[absent[-1] + 1] if absent else None
    picture = context.viewer.picture(opened.time, before.window.id) if opened else None
    point, place = opened and opened.pointer, context.drafts[-1].place
    if not opened or not isinstance(point, Point) or not picture or (place and place.contains(point)):
        return
    parent = opened.arrangement.under(point)
    nested = parent is not None and parent.kind == "popup" and parent.id != menu.id
    hover = replace(gesture, start=opened.time, end=opened.time, until=gesture.start)
    hover.inputs = [replace(gesture.inputs[0], point=point)]
    if nested:
        _hover(context, hover, before)
    elif not place or not place.y - SLIP <= point.y < place.bottom + SLIP or context.drafts[-1].in_menu:
        return
    named = context.name_at(opened.time, point, picture)
    if nested:
        context.drafts[-1].until = opened.time
    elif named.target == targets_of(context.drafts[-1].actions[-1]).get("target"):
        return
    else:  # it slid along the menu bar, so a run clicks on this title instead
        hover.start = context.drafts.pop().start
    action = Move(named.target) if nested else Click(named.target)
    context.add("menu", hover, before, action, named=named).in_menu = nested


def read_drag(context: Context, gesture: Gesture, before: Picture) -> None:
    assert gesture.to is not None
    if not before.window.client.contains(gesture.point):
        return  # the window was moved or resized
    start, to = before.local(gesture.point), before.local(gesture.to)
    element, effects = context.namer.element(before, start), context.effects(gesture, before)
    if element and element.rect.contains(to) and element.role in (*COMMANDS, *TOGGLES, "tab"):
        read_click(context, replace(gesture, kind="click"), before)
        return
    context.namer.remember_tables(before)
    origin, goal = (
        context.namer.at(before, start, context.plain(gesture.start, before)),
        context.namer.at(before, to),
    )
    if element and element.rect.contains(to):  # the centre of one element cannot stand for both ends
        origin, goal = (
            Named(replace(origin.target, offset=_from(element, each)), element)
            if origin.element is element and not origin.target.offset
            else named
            for each, named in ((start, origin), (to, goal))
        )
    pane = next((each for each in effects or () if each.kind == "scrolled"), None)
    kind: Kind = "scroll" if pane and not (element and element.text) else "click"
    selecting = element is not None and element.role in FIELDS and element.rect.grown(SCROLL_BAR).contains(to)
    drag = Drag(origin.target, goal.target, cast("Button", gesture.inputs[0].name))
    draft = context.add("focus" if selecting or effects == () else kind, gesture, before, drag, named=origin)
    draft.notes += [goal.doubt] * bool(goal.doubt)


def read_wheel(context: Context, gesture: Gesture, before: Picture) -> None:
    context.namer.remember_tables(before)
    after = context.after(gesture, before)
    if after is None or not context.viewer.difference(before, after).drawn:
        return
    point = before.local(gesture.point)
    field = before.elements.page.control_at(point, FIELDS)
    if (
        field
        and is_field(field)
        and read_setting(context, gesture, before, context.effects(gesture, before) or ())
    ):
        return
    ways = {way: len([*group]) for way, group in groupby(sorted(each.name for each in gesture.inputs))}
    down, right = ways.get("down", 0) - ways.get("up", 0), ways.get("right", 0) - ways.get("left", 0)
    if down or right:
        scroll = verbs.scroll(
            down=max(down, 0),
            up=max(-down, 0),
            right=max(right, 0),
            left=max(-right, 0),
            over=Target(point),
        )
        held = "+".join(gesture.inputs[0].holding)
        actions = [verbs.key_down(held), scroll, verbs.key_up(held)] if "ctrl" in held else [scroll]
        context.add("key" if "ctrl" in held else "scroll", gesture, before, *actions)


def _from(element: Element, point: Point) -> Point:
    centre = (element.content or element.rect).centre
    return Point(point.x - centre.x, point.y - centre.y)
