"""Turns `fill`, `select`, `check` and `uncheck` into the input that their control needs as it is now."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from tercet.core.actions import Action, Click, Pause, Press, SelectOption, SetChecked, Target, Type
from tercet.core.elements import Element
from tercet.core.errors import listed
from tercet.core.frame import Frame
from tercet.core.geometry import Point, Rect, Transform
from tercet.core.own_postconditions import own_postcondition
from tercet.core.ports import OPEN_MENU
from tercet.grounding.routes import Located, Miss, Spot
from tercet.reflex.strokes import FOCUS_GAP
from tercet.runtime.action.preparing import send_before
from tercet.runtime.action.scrolling import DOWN_AND_UP, scroll_into_view
from tercet.runtime.action.stillness import come_to_rest
from tercet.runtime.action.targeting import Aimed
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.difference import changed_pixels
from tercet.sensors.inputs import Input, contents_of, input_of
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View

NOTHING = Aimed(Pause(0), None)  # for a control that is as it should be
SMALLEST_LIST = 16  # pixels that an open list reaches beyond its control
# After a click on a cell that was selected already, a table waits to see whether a double click follows.
# Until then Qt takes a letter for a search, and the rest of the text would go into another row.
SECOND_CLICK = 0.5  # seconds
REPAINTED = 0.3  # of a cell's pixels
MOST_OPTIONS = 20  # in the message of a miss


def before_the_watch(
    context: RunContext, action: Action, aimed: Aimed, verifies_itself: bool, respond: float
) -> Task[Aimed | Undefined]:
    """Looks at the control, and empties a masked field, so that `@` shows it empty."""
    if aimed.spot is None:
        return aimed
    if isinstance(action, SetChecked):
        return (yield from _check(context, action, aimed.spot))
    cell = aimed.spot.element is not None and aimed.spot.element.role == "cell"
    if not isinstance(action, Type) or not (verifies_itself or cell):
        return aimed
    field = yield from _input(context, aimed.spot)
    if isinstance(field, Undefined):
        return field if cell else aimed
    if field.control.role == "cell":
        return aimed._replace(in_sheet=True)
    if not field.control.rect.contains(aimed.spot.point):  # its label was named
        spot = replace(aimed.spot, point=field.control.rect.centre, rect=field.control.rect)
        aimed = Aimed(replace(action, target=Target(spot.point)), spot)
    if verifies_itself and (yield from _shows_dots(context, field)):
        yield from send_before(context, Type("", Target(field.control.rect.centre)))
        until = context.now + respond
        while context.now < until and (yield from _shows_dots(context, field)):
            yield
    return aimed


def during_the_watch(
    context: RunContext, action: Action, aimed: Aimed, respond: float
) -> Task[Aimed | Miss | Undefined]:
    """Sends all but the last input, which it returns."""
    if isinstance(action, SelectOption) and aimed.spot is not None:
        return (yield from _select(context, action, aimed.spot, respond))
    if isinstance(action, Type) and aimed.in_sheet and aimed.spot is not None:
        # To select all and delete it, as in a field, would clear the whole sheet.
        before = context.view.frame
        yield from send_before(context, Click(Target(aimed.spot.point)))
        yield from context.pause(FOCUS_GAP)
        if not _is_repainted(aimed.spot.rect, before, context.view.frame):
            yield from context.pause(SECOND_CLICK)
        ended = action.text + "\n" * (not action.text.endswith(("\n", "\t")))
        return Aimed(Type(ended, None, action.secret) if action.text else Press(("delete",)), aimed.spot)
    return aimed


def _is_repainted(cell: Rect | None, before: Frame | None, after: Frame | None) -> bool:
    """As one that has just been selected is, in most tables."""
    if cell is None or before is None or after is None or before.size != after.size:
        return False
    return bool(changed_pixels(before.image[cell.slices], after.image[cell.slices]).mean() > REPAINTED)


def _check(context: RunContext, action: SetChecked, spot: Spot) -> Task[Aimed | Undefined]:
    fit = context.view.fit
    point = fit.inverse().point(spot.point) if isinstance(fit, Transform) else spot.point
    text = own_postcondition([action]) or own_postcondition([replace(action, target=Target(point))])
    done = yield from context.read(context.program.condition(str(text)), {})
    if isinstance(done, Undefined):  # A press could as well undo what is wanted.
        return done
    if done:
        return NOTHING
    return Aimed(Click(Target(spot.point)), spot)


def _input(context: RunContext, spot: Spot) -> Task[Input | Undefined]:
    known = spot.element if spot.element and spot.element.role in ("cell", "textbox", "combobox") else None
    place = known or Element(Rect(*spot.point, 1, 1))
    return (yield from resolve(partial(input_of, context.view, context.program.instruments, place)))


def _shows_dots(context: RunContext, field: Input) -> Task[bool]:
    contents = yield from resolve(partial(contents_of, context.view, context.program.instruments, field, ""))
    return not isinstance(contents, Undefined) and contents.masked


def _select(
    context: RunContext, action: SelectOption, spot: Spot, respond: float
) -> Task[Aimed | Miss | Undefined]:
    field, before = (yield from _input(context, spot)), context.view
    box, point = spot.rect or Rect(*spot.point, 1, 1), spot.point
    if isinstance(field, Input) and field.control.role != "cell":
        held = yield from resolve(
            partial(contents_of, before, context.program.instruments, field, action.option)
        )
        if not isinstance(held, Undefined) and held.holds:
            return NOTHING
        box = field.control.rect  # One that can be typed in opens only by its arrow.
        point = Point(box.right - min(box.width, box.height) // 2, box.centre.y)
    yield from send_before(context, Click(Target(point)))
    until = context.now + respond
    while (pane := _opened(before, context.view, box)) is None and context.now < until:
        yield
    if pane is None:
        return Miss("absent", f"no list opened at {action.target}")
    yield from come_to_rest(context, pane)
    layout, outer = context.view.layout, context.windows.current
    try:
        if layout.overhang and (yield from context.windows.select(OPEN_MENU)):
            found = yield from _option(context, action.option, None, None)
            back = context.view.layout.to_hands.then(layout.to_hands.inverse())
            found = Spot(back.point(found.point), found.route) if isinstance(found, Spot) else found
        else:
            pane = _opened(before, context.view, box) or pane
            found = yield from _option(context, action.option, pane, before)
    finally:
        if context.windows.current != outer:
            context.windows.select_soon(outer)
    yield from context.windows.ready()
    if isinstance(found, Spot):
        return Aimed(Click(Target(found.point)), replace(found, route=spot.route))
    yield from send_before(context, Press(("escape",)))
    return found


def _opened(before: View, now: View, control: Rect) -> Rect | None:
    """The list: a new window of the program's, or else the largest change at the control."""
    if now.frame is None or before.frame is None or now.frame.size != before.frame.size:
        return None
    windows = (each.rect for each in now.layout.own if each.rect and each not in before.layout.own)
    rects = [rect for rect in windows if not control.grown(SMALLEST_LIST).encloses(rect)]
    if not rects and now.frame is not before.frame:
        changed = cv2.dilate(changed_pixels(before.frame.image, now.frame.image), np.ones((9, 9), np.uint8))
        outlines = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        rects = [Rect(*cv2.boundingRect(outline)) for outline in outlines]
    near = control.grown(2 * SMALLEST_LIST)
    lists = [each for each in rects if each.overlap(near) and not control.grown(SMALLEST_LIST).encloses(each)]
    return max(lists, key=lambda rect: rect.area, default=now.layout.overhang)


def _option(context: RunContext, option: str, pane: Rect | None, before: View | None) -> Task[Located]:
    instruments, seen = context.program.instruments, dict[str, None]()

    def look() -> Task[Located]:
        frame = context.view.frame
        if frame is None:
            return Undefined("there is no picture")
        area = (pane and pane.overlap(frame.rect)) or frame.rect
        search = partial(instruments.find_text, option, rect=area, exact=True)
        now = yield from resolve(partial(search, frame))
        if isinstance(now, Undefined):
            return now
        rects = [match.rect for match in now.matches]
        if len(rects) > 1 and before and before.frame:  # the same words may lie beside the list
            then = yield from resolve(partial(search, before.frame))
            old = [] if isinstance(then, Undefined) else [match.rect for match in then.matches]
            rects = [rect for rect in rects if not any(map(rect.overlap, old))]
        read = () if rects else (yield from resolve(partial(instruments.read_lines, frame, area, 0)))
        lines = () if isinstance(read, Undefined) else read
        # Words behind the list may run up to its side, so that an option seems to be a part of their line.
        rects = rects or [line.rect for line in lines if line.text == option]
        if len(rects) == 1:
            return Spot(rects[0].centre, "text", rects[0])
        if rects:
            return Miss("ambiguous", f"the list has the option {option!r} more than once")
        seen.update(dict.fromkeys(line.text for line in lines))
        return Miss("absent", f"no option {option!r}; the options are {listed([*seen], MOST_OPTIONS)}")

    found = yield from look()
    if isinstance(found, Spot) or (isinstance(found, Miss) and found.kind == "ambiguous"):
        return found
    return (yield from scroll_into_view(context, look, found, area=pane, ways=(DOWN_AND_UP,), places=1))
