"""Turns an action's targets into points, by the routes that the arbiter favours."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import cv2

from tercet.core.actions import Action, SetChecked, Target, Type, targets_of
from tercet.core.commands import Consult
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.ports import OPEN_MENU
from tercet.core.verdict import Confirmed, Refuted, Verdict
from tercet.grounding.overlays import CELLS, with_grid, with_marks
from tercet.grounding.routes import ROUTES, Ground, Located, Miss, Spot, locate, routes_for
from tercet.runtime.action.scrolling import scroll_to
from tercet.runtime.action.stillness import once_still
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.difference import changed_pixels
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View

JITTER = 3  # pixels at most, and never out of what was found
MOVED_SHARE = 0.15  # of what was found; if more has changed since, it has moved
CHASES = 3  # searches for a target that keeps changing, before its last place is taken
FLAT = ("button", "link", "tab", "menuitem")  # roles that some themes draw as bare words
LOOK_AGAIN = 0.2  # seconds between searches for a target that is not there yet


@dataclass(frozen=True, slots=True)
class Steer:
    """How the ladder bends the arbiter's choice."""

    avoid: Collection[str] = ()  # routes that have failed for this step
    jitter: bool = False
    raised: bool = False  # the window has been raised, so what still covers it will stay
    careful: bool = False  # there will be no second try, so what can be seen outranks a given point


PLAINLY = Steer()


class Aimed(NamedTuple):
    action: Action  # with points for its targets
    spot: Spot | None  # of its main target
    in_sheet: bool = False  # that is a cell which takes text without showing a field


def is_unseen(found: Located) -> bool:
    """Whether the target may be there after all, behind something or beyond the frame."""
    return isinstance(found, Undefined) or (isinstance(found, Miss) and found.kind in ("absent", "near"))


def rate_route(context: RunContext, scene: str, spot: Spot | None, verdict: Verdict) -> None:
    """Tells the arbiter of an action that was confirmed, or refuted by its grounding."""
    arbiter = context.memory.arbiter
    if spot is not None and isinstance(verdict, Confirmed):
        arbiter.record(scene, spot.route, confirmed=True)
    elif spot is not None and isinstance(verdict, Refuted) and verdict.cause == "grounding":
        arbiter.record(scene, spot.route, confirmed=False)
        arbiter.suppress(scene, spot.point, context.now)


def routes_of(context: RunContext, target: Target) -> list[str]:
    plain = target.text and target.kinds <= {"text", "image"}  # a chooser is told only the text
    chosen = ("marks", "grid") if plain and context.settings.recovery.chooser else ()
    return [route for route in ROUTES if route in (*routes_for(target), *chosen)]


def aim_action(
    context: RunContext, action: Action, scene: str, steer: Steer, respond: float, timeout: float
) -> Task[Aimed | Miss | Undefined]:
    """A target has `respond` seconds to appear, or `timeout` while the screen is loading or unreadable."""
    began, spots, roles = context.now, {}, isinstance(action, SetChecked)
    for name, target in targets_of(action).items():
        way = _unaided(context, target, scene, steer)
        while True:
            waited = context.now - began  # the time that this search takes is not the program's
            look = partial(_find_anywhere, context, target, scene, way, roles)
            found = yield from look()
            if target.scroll and not context.settings.dry_run:
                find = partial(_find, context, scene=scene, steer=way, roles=roles)
                reached, found = yield from scroll_to(context, target, find, found)
                look = look if reached is target else partial(find, reached)
            if isinstance(found, Spot):
                found = yield from once_still(context, target, look, found, began + waited, timeout)
            # A click would not focus it, and the keys would empty whichever field has the focus.
            if (
                isinstance(found, Spot)
                and isinstance(action, Type)
                and found.element
                and found.element.enabled is False
            ):
                found = Miss("near", f"{target} is disabled")
            if isinstance(found, Spot):
                break
            moment = context.verifier.moment
            loading = moment is not None and (yield from resolve(moment.loading)) is True
            patience = timeout if loading or isinstance(found, Undefined) else respond
            if waited < patience and is_unseen(found):
                yield from context.pause(LOOK_AGAIN)
            elif not loading and (bare := (yield from _by_words_alone(context, target, found))):
                found = bare
                break
            elif loading or way is steer:
                return Undefined("the program is still loading") if loading else found
            else:
                way = steer
        spots[name] = _jittered(context, found) if steer.jitter else found
    points: Any = {name: Target(spot.point) for name, spot in spots.items()}
    return Aimed(replace(action, **points), spots.get("target"))


def _by_words_alone(context: RunContext, target: Target, miss: Located) -> Task[Spot | None]:
    """A flat control may show nothing but its words. If none of its role has turned up, those are taken."""
    if target.text is None or target.role not in FLAT or not isinstance(miss, Miss) or miss.kind != "near":
        return None
    found = yield from _follow(context, "text", replace(target, role="text"), roles=False)
    return found if isinstance(found, Spot) and not found.partial else None


def _unaided(context: RunContext, target: Target, scene: str, steer: Steer) -> Steer:
    """A chooser is slow and may guess, so unless it is favoured a target first has time to appear."""
    routes = [
        route
        for route in context.memory.arbiter.order(scene, routes_of(context, target))
        if route not in steer.avoid
    ]
    aided = [route for route in routes if route not in routes_for(target)]
    return replace(steer, avoid=(*steer.avoid, *aided)) if aided and routes[0] not in aided else steer


def _find_anywhere(
    context: RunContext, target: Target, scene: str, steer: Steer, roles: bool
) -> Task[Located]:
    """In the frame or, failing that, in a menu or a dialog of the window's, which may reach beyond it."""
    yield from context.windows.ready()
    found = yield from _find(context, target, scene, steer, roles)
    layout, outer = context.view.layout, context.windows.current
    beyond = OPEN_MENU if layout.overhang else layout.dialogs[-1].title if layout.dialogs else None
    if not is_unseen(found) or beyond is None or isinstance(target.within, Rect) or target.at is not None:
        return found
    inside: Located = found
    try:
        if (yield from context.windows.select(beyond)):
            inside = yield from _find(context, target, scene, steer, roles)
            back = context.view.layout.to_hands.then(layout.to_hands.inverse())
            inside = Spot(back.point(inside.point), inside.route) if isinstance(inside, Spot) else inside
    finally:
        context.windows.select_soon(outer)
    yield from context.windows.ready()
    return inside if isinstance(inside, Spot) or isinstance(found, Undefined) else found


def _find(context: RunContext, target: Target, scene: str, steer: Steer, roles: bool) -> Task[Located]:
    routes = context.memory.arbiter.order(scene, routes_of(context, target))
    routes = [route for route in routes if route not in steer.avoid] or routes
    if steer.careful:
        routes.sort(key=lambda route: route == "coordinates")
    results: list[Located] = []
    for route in routes:
        found = yield from _follow(context, route, target, roles)
        if isinstance(found, Spot) and not context.memory.arbiter.is_suppressed(
            scene, found.point, context.now
        ):
            for failed in routes[: len(results)]:
                context.memory.arbiter.record(scene, failed, confirmed=False)  # it was there to be found
            return found
        results.append(found)
    # With nothing better, a suppressed point is still what the caller asked for.
    return min(
        results, key=lambda found: 0 if isinstance(found, Spot) else 1 if isinstance(found, Undefined) else 2
    )


def _follow(context: RunContext, route: str, target: Target, roles: bool) -> Task[Located]:
    """A search takes several ticks, so its result counts only if the target is still where it was."""
    for _ in range(CHASES):
        view = context.view
        found = yield from _by_route(context, route, target, view, roles)
        if not isinstance(found, Spot) or found.rect is None or _still_there(found.rect, view, context.view):
            break
    return found


def _by_route(context: RunContext, route: str, target: Target, view: View, roles: bool) -> Task[Located]:
    marks: Sequence[Rect] = context.memory.marks
    if view.frame is not None and route == "marks" and (target.mark is None or not marks):
        marks = yield from context.marks(view.frame)
    if view.frame is not None and route not in routes_for(target):
        chosen = yield from _choose(context, route, target, view.frame.image, marks)
        if chosen is None:
            return Miss("absent", f"the chooser did not find {target} by the {route}")
        target = chosen
    return (
        yield from resolve(
            partial(locate, route, target, Ground(view, context.program.instruments, marks, roles))
        )
    )


def _choose(
    context: RunContext, route: str, target: Target, image: Image, marks: Sequence[Rect]
) -> Task[Target | None]:
    recovery, text = context.settings.recovery, context.secrets.scrub(target.text or "")
    numbers = [str(number) for number in range(1, len(marks) + 1)]

    def choose() -> str | None:
        if recovery.chooser is None:
            return None
        if route == "marks":
            mark = str(recovery.chooser(with_marks(image, marks), text, numbers))
            return mark if mark in numbers else None
        coarse = recovery.chooser(with_grid(image), text, CELLS)
        fine = recovery.chooser(with_grid(image, coarse), text, CELLS) if coarse in CELLS else None
        return f"{coarse}/{fine}" if fine in CELLS else None

    reply = yield from context.command(Consult("chooser", choose), context.now + recovery.callback_seconds)
    if reply is None or reply.value is None:
        return None
    return replace(target, mark=int(reply.value)) if route == "marks" else replace(target, cell=reply.value)


def _still_there(rect: Rect, then: View, now: View) -> bool:
    if then.frame is now.frame or then.frame is None:
        return True
    if now.frame is None or now.frame.size != then.frame.size:
        return False
    changed = changed_pixels(then.frame.image[rect.slices], now.frame.image[rect.slices])
    return cv2.countNonZero(changed) <= MOVED_SHARE * rect.area


def _jittered(context: RunContext, spot: Spot) -> Spot:
    if spot.rect is None:
        return spot  # beside a bare point may lie another control
    dx, dy = (
        context.memory.random.randint(-reach, reach)
        for reach in (min(JITTER, side // 3) for side in spot.rect[2:])
    )
    return replace(spot, point=Point(spot.point.x + dx, spot.point.y + dy))
