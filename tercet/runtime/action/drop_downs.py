"""Opens a drop-down and finds an option in its list."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from tercet.core.actions import Click, Press, SelectOption, Target, Type
from tercet.core.errors import listed
from tercet.core.geometry import Point, Rect
from tercet.core.ports import OPEN_MENU
from tercet.grounding.routes import Located, Miss, Spot
from tercet.perception.elements import Elements
from tercet.runtime.action.preparing import send_before
from tercet.runtime.action.scrolling import DOWN_AND_UP, scroll_into_view
from tercet.runtime.action.stillness import come_to_rest
from tercet.runtime.action.targeting import Aimed
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.difference import changed_pixels
from tercet.sensors.inputs import Input, contents_of
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View

SMALLEST_LIST = 16  # pixels that an open list reaches beyond its control
MOST_OPTIONS = 20  # in the message of a miss
ECHO = 0.3  # seconds in which typed letters show


def open_and_find(
    context: RunContext, action: SelectOption, spot: Spot, field: Input | Undefined, respond: float
) -> Task[Aimed | Miss | Undefined | None]:
    """The click on the option, which is not sent yet. None if the drop-down shows that option already."""
    before = context.view
    box, point = spot.rect or Rect(*spot.point, 1, 1), spot.point
    if isinstance(field, Input) and field.control.role != "cell":
        held = yield from resolve(
            partial(contents_of, before, context.program.instruments, field, action.option)
        )
        if not isinstance(held, Undefined) and held.holds:
            return None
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
            found = yield from _option(context, action.option, box, respond)
            back = context.view.layout.to_hands.then(layout.to_hands.inverse())
            found = Spot(back.point(found.point), found.route) if isinstance(found, Spot) else found
        else:
            pane = _opened(before, context.view, box) or pane
            found = yield from _option(context, action.option, box, respond, pane, before)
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


def _option(
    context: RunContext,
    option: str,
    control: Rect,
    respond: float,
    pane: Rect | None = None,
    before: View | None = None,
) -> Task[Located]:
    instruments, seen = context.program.instruments, dict[str, None]()

    def look(within: Rect | None = pane, typed_in: Rect | None = None) -> Task[Located]:
        frame = context.view.frame
        if frame is None:
            return Undefined("there is no picture")
        area = (within and within.overlap(frame.rect)) or frame.rect
        search = partial(instruments.find_text, option, rect=area, exact=True)
        now = yield from resolve(partial(search, frame))
        if isinstance(now, Undefined):
            return now
        rects = [each.rect for each in now.matches if not (typed_in and typed_in.overlap(each.rect))]
        # The same words may lie beside the list.
        if len(rects) > (within is pane) and before and before.frame:
            then = yield from resolve(partial(search, before.frame))
            old = [] if isinstance(then, Undefined) else [match.rect for match in then.matches]
            rects = [rect for rect in rects if not any(map(rect.overlap, old))]
        if typed_in and len(rects) == 2:  # the box has moved, as it does on a list that opens upwards
            rects = rects[1:]
        listing = not rects and within is pane and not typed_in
        read = (yield from resolve(partial(instruments.read_lines, frame, area, 0))) if listing else ()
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
    # A list with the page's own colour changes only a few of its pixels, so it may be larger than `pane`.
    if pane and isinstance(beside := (yield from look(None)), Spot):
        return beside
    if (box := (yield from _search_box(context, pane, control))) is None:
        return (yield from scroll_into_view(context, look, found, area=pane, ways=(DOWN_AND_UP,), places=1))
    # It mostly has the focus. A click comes last, since what seems to be a box may be an empty option.
    yield from send_before(context, Type(option))
    yield from context.pause(ECHO)
    if (yield from _search_box(context, pane, control)) == box:
        yield from send_before(context, Type(option, Target(box.centre)))
    until = context.now + respond
    while not isinstance(found, Spot) and context.now < until:
        yield from come_to_rest(context, pane or box)
        found = yield from look(typed_in=box)
        yield
    return found


def _search_box(context: RunContext, pane: Rect | None, control: Rect) -> Task[Rect | None]:
    """An empty text box in the open list, which filters its options."""

    def boxes(elements: Elements) -> tuple[Rect, ...]:
        return tuple(each.rect for each in elements.page.controls if each.role == "textbox" and each.empty)

    if pane is None or context.view.frame is None:
        return None
    empty = yield from context.of_elements("empty boxes", boxes, context.view.frame)
    inside = (each for each in empty if pane.grown(SMALLEST_LIST // 4).encloses(each))
    return next(
        (each for each in inside if not control.contains(each.centre) and each.height < 2 * control.height),
        None,
    )
