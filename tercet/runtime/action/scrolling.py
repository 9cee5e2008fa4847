"""Scrolls a pane until a target is in view, or until both of its ends have been seen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2

from tercet.core.actions import Scroll, Target
from tercet.core.geometry import Point, Rect
from tercet.core.locator import Locator
from tercet.grounding.routes import Located, Miss, Spot
from tercet.perception.panes import Panes, Shift, shift_between, survey
from tercet.runtime.action.preparing import send_before
from tercet.runtime.action.stillness import Look, come_to_rest
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.difference import changed_pixels
from tercet.sensors.finding import find
from tercet.sensors.measure import Undefined

Way = tuple[str, tuple[int, ...]]  # an axis, and the directions along it, one after the other
DOWN_AND_UP, UP, SIDEWAYS = ("down", (1, -1)), ("down", (-1,)), ("right", (1, -1))

MOST_TURNS = 150  # of the wheel in one direction, each by about two thirds of the pane
MOST_NOTCHES = 30  # in one turn
PAGE = 0.65  # of the pane's length that one turn aims for, so that no row is passed over
ANSWER = 0.5  # seconds in which a pane begins to move
PLACES = 3  # that the wheel is tried at
SIDESTEPS = (0, -30, 30, -60, 60)  # pixels up or down, by which a control under the pointer is avoided
ENDLESS = 2  # turns that bring only running numbers, as an empty spreadsheet does
MOVED_SHARE = 0.02  # of the pixels of a frame without text


def scroll_to(
    context: RunContext, target: Target, locate: Callable[[Target], Task[Located]], first: Located
) -> Task[tuple[Target, Located]]:
    """`first` is what `locate` gives for the target now. The target that is returned finds it again."""
    fit, popups = context.view.fit, context.view.layout.popups
    if _ends_the_search(first, parts=False) or isinstance(fit, Undefined):
        return target, first
    area = fit.rect(target.within) if isinstance(target.within, Rect) else popups[-1] if popups else None
    if isinstance(target.within, Locator):
        pane = yield from resolve(partial(find, context.view, context.program.instruments, target.within))
        element = pane if isinstance(pane, Undefined) else pane.one()
        area = area if isinstance(element, Undefined) else element.rect

    def reach(part: Target, *ways: Way) -> Task[Located]:
        found = yield from locate(part)
        if _ends_the_search(found, parts=False):
            return found
        return (yield from scroll_into_view(context, partial(locate, part), found, area=area, ways=ways))

    if target.row is None or target.column is None:
        return target, (yield from reach(target, DOWN_AND_UP, SIDEWAYS))
    header = Target(column=target.column, exact=target.exact)
    if _ends_the_search((yield from reach(header, UP)), parts=True):
        return target, (yield from reach(target, DOWN_AND_UP, SIDEWAYS))
    # The column is off to one side, where the text that names the row may be out of view.
    row = yield from reach(Target(row=target.row, exact=target.exact, within=target.within), DOWN_AND_UP)
    if not isinstance(row, Spot) or row.element is None:
        return target, row
    target = replace(target, row=None, within=fit.inverse().rect(row.element.rect))
    return target, (yield from reach(target, SIDEWAYS))


def scroll_into_view(
    context: RunContext,
    look: Look,
    first: Located,
    *,
    area: Rect | None,
    ways: tuple[Way, ...],
    places: int = PLACES,
) -> Task[Located]:
    """`first` is what `look` gives now. A part of a longer label counts only if no whole one turns up."""
    search = _Search(context, look, first, area)
    panes = yield from _survey(context, area)
    for axis, signs in ways:
        for place in panes.places[:places] if panes else ():
            for sign in signs:
                if found := (yield from search.run(place, axis, sign)):
                    return found
            if search.partials and len(signs) > 1:
                return (yield from search.back_to_the_part(place, axis))
    return search.best()


class _Search:
    def __init__(self, context: RunContext, look: Look, first: Located, area: Rect | None) -> None:
        self._context, self._look, self._area, self._last = context, look, area, first
        self._unclear: Undefined | None = None
        self._notches = {"down": 2, "right": 2}
        self._pace = 120.0  # pixels for a notch, as far as is known
        self._scrolled = False
        self._worked: dict[Point, Point] = {}  # by place: where the wheel last moved its pane
        self.partials: set[str] = set()  # the longer labels that hold the words
        self._note(first)

    def run(self, place: Point, axis: str, sign: int, *, parts: bool = False) -> Task[Located | None]:
        numbers = 0
        for _ in range(MOST_TURNS):
            turn = yield from self._turn(place, axis, sign)
            numbers = numbers + 1 if turn.only_counting and sign > 0 else 0
            if not turn.moved or numbers >= ENDLESS:
                break
            self._scrolled = True
            found = yield from self._look()
            self._note(found)
            if _ends_the_search(found, parts):
                return found
        return None

    def back_to_the_part(self, place: Point, axis: str) -> Task[Located]:
        if len(self.partials) > 1:
            return Miss(
                "ambiguous", f"it is ambiguous: {' and '.join(map(repr, sorted(self.partials)))} hold it"
            )
        if isinstance(self._last, Spot):
            return self._last
        return (yield from self.run(place, axis, 1, parts=True)) or self.best()

    def best(self) -> Located:
        last = self._last
        if isinstance(last, Miss) and last.kind != "ambiguous" and self._unclear is not None:
            return self._unclear
        if isinstance(last, Miss) and last.kind != "ambiguous":
            tried = "it was scrolled from end to end" if self._scrolled else "no pane could be scrolled"
            return Miss(last.kind, f"{last.why}; {tried}")
        return last

    def _note(self, found: Located) -> None:
        self._last = found
        if isinstance(found, Undefined):
            self._unclear = found
        else:
            self.partials.update(found.partial)

    def _turn(self, place: Point, axis: str, sign: int) -> Task[Shift]:
        context, notches = self._context, self._notches[axis]
        before, old = (yield from _survey(context, self._area)), context.view.frame
        if before is None or old is None:
            return Shift(moved=False)
        # Over a spin box, a drop-down or a tab, the wheel would change its value.
        point = _in_the_same_pane(before, before.clear_of_controls(place), self._worked.get(place))
        notches = int(max(1, min(notches, 1 + before.clearance(point) / self._pace)))
        yield from send_before(context, _wheel(point, axis, sign * notches))
        until = context.now + ANSWER
        while context.view.frame is old and context.now < until:
            yield
        yield from come_to_rest(context, Rect(*point, 1, 1).grown(96))
        after, new = (yield from _survey(context, self._area)), context.view.frame
        if after is None or new is None or new.size != old.size:
            return Shift(moved=False)
        turn = shift_between(before, after, down=axis == "down")
        if not turn.moved and before.lines:  # what was drawn first may have been only a highlight or a caret
            yield from context.pause(max(0.0, until - context.now))
            late = (yield from _survey(context, self._area)) if context.view.frame is not new else None
            turn = shift_between(before, late, down=axis == "down") if late else turn
        if not before.lines:
            return Shift(cv2.countNonZero(changed_pixels(old.image, new.image)) > MOVED_SHARE * new.rect.area)
        self._worked |= {place: point} if turn.moved else {}
        if turn.moved and turn.distance:
            # A turn that met the end went less far than it could, so the pace may only double.
            self._pace = max(turn.distance / notches, self._pace / 2)
            fitting = int(notches * PAGE * turn.length / turn.distance)
            self._notches[axis] = max(1, min(MOST_NOTCHES, 2 * notches, fitting))
        elif turn.moved and notches > 1:  # it may have passed rows over
            self._notches[axis] = notches // 2
            yield from send_before(context, _wheel(point, axis, -sign * (notches // 2)))
            yield from context.pause(ANSWER)
        return turn


def _in_the_same_pane(panes: Panes, point: Point, worked: Point | None) -> Point:
    """The row under the pointer may look like a field. To go round that sideways could leave the pane."""
    if worked is None or not any(min(point.x, worked.x) < x < max(point.x, worked.x) for x in panes.borders):
        return point
    near = (Point(worked.x, worked.y + step) for step in SIDESTEPS)
    return next((each for each in near if panes.area.contains(each) and panes.clearance(each) > 0), point)


def _wheel(point: Point, axis: str, notches: int) -> Scroll:
    return Scroll(Target(point), down=notches) if axis == "down" else Scroll(Target(point), right=notches)


def _ends_the_search(found: Located, parts: bool) -> bool:
    if isinstance(found, Undefined):
        return False
    return (isinstance(found, Spot) or found.kind == "ambiguous") and (parts or not found.partial)


def _survey(context: RunContext, area: Rect | None) -> Task[Panes | None]:
    frame, instruments = context.view.frame, context.program.instruments
    if frame is None:
        return None
    look = partial(
        survey, area=(area and area.overlap(frame.rect)) or frame.rect, known=instruments.tables.newest()
    )
    panes = yield from context.of_elements(("panes", area), look, frame)
    instruments.tables.add(panes.tables)
    return panes
