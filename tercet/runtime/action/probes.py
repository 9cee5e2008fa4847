"""Runs the harmless probes that blame asks for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from tercet.blame.evidence import AGAIN_AND_AGAIN, Blame, Hover, Probe, Survey
from tercet.blame.looks import has_left, is_on_a_tile
from tercet.blame.weighing import attribute
from tercet.blame.wording import may_be_misread
from tercet.core.actions import Action, Click, Target, Type
from tercet.core.commands import Ping
from tercet.core.elements import Element
from tercet.core.geometry import Point, Rect
from tercet.core.stand_ins import is_replaced
from tercet.grounding.marks import pressable
from tercet.grounding.routes import SEEN_ROUTES, Ground, Spot, locate, routes_for
from tercet.perception.elements import Elements
from tercet.perception.fading import looks_enabled, usual_contrast
from tercet.runtime.action.hover_probe import hover
from tercet.runtime.action.reading_probes import Case, read_again, what_if, would_do
from tercet.runtime.action.verification import Verification
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.finding import find
from tercet.sensors.measure import Undefined
from tercet.sensors.traits import Trait
from tercet.sensors.tree_values import state_with
from tercet.sensors.view import View
from tercet.verification.changes import Observed, without_secrets

UNHURRIED = 1.0  # seconds of `respond`; a faster step cannot wait for the hover probe
HOVERING = 2.5  # seconds that the hover probe takes at most


def find_cause(refuted: Verification) -> Task[Blame]:
    while not isinstance(found := attribute(refuted.evidence), Blame):
        refuted.evidence.probes[found] = yield from _PROBES[found](refuted)
    return found


def _case(refuted: Verification) -> Case | None:
    """None if nothing was judged."""
    watch = refuted.watch
    return Case(watch.expect, watch.origin, watch.verdict.view) if watch.verdict else None


def _ping(refuted: Verification) -> Task[bool | None]:
    if refuted.evidence.miss:
        return None
    answered: bool | None = yield from refuted.context.command(Ping())
    return answered


def _locate(refuted: Verification) -> Task[Spot | None]:
    """Finds the target by another route, or by the same one if it was redrawn before the press."""
    context, target, spot = refuted.context, refuted.evidence.target, refuted.evidence.spot
    if target is None or spot is None or refuted.postcondition.overlaps:
        return None
    before, pressed = refuted.collector.before, refuted.collector.at_the_press
    target = target if spot.route == "coordinates" else replace(target, at=None)
    tries = [(route, before) for route in routes_for(target) if route in SEEN_ROUTES and route != spot.route]
    if (
        spot.route in SEEN_ROUTES
        and spot.rect
        and pressed
        and before.frame
        and has_left(spot.rect, before.frame, pressed)
    ):
        tries.insert(0, (spot.route, View(pressed, before.layout, before.fit)))
    for route, view in tries:
        found = yield from resolve(partial(locate, route, target, Ground(view, context.program.instruments)))
        if isinstance(found, Spot):
            return found
    return None


def _look_alike(refuted: Verification) -> Task[Element | None]:
    """What the search for a missing target turned down, unless it is plainly another thing."""
    context, view = refuted.context, refuted.context.view
    frame, instruments = view.frame, context.program.instruments
    action = refuted.actions[len(refuted.deliveries) :][:1] if refuted.evidence.miss else ()
    target: Target | None = getattr(action[0], "target", None) if action else None
    if target is None or frame is None or isinstance(view.fit, Undefined):
        return None
    found = yield from resolve(partial(find, view, instruments, target.locator))
    if (
        isinstance(found, Undefined) or found.elements
    ):  # It is there, so it was turned down for being disabled.
        return None if isinstance(found, Undefined) else found.elements[0]
    if target.image is not None:
        search = partial(instruments.find_template, target.image, frame, found.area, scale=view.fit.scale_x)
    elif target.text is not None:
        search = partial(instruments.find_text, target.text, frame, found.area, exact=bool(target.exact))
    else:
        return None
    result = yield from resolve(search)
    if isinstance(result, Undefined) or result.matches or not result.near:
        return None
    like = result.near[0]
    if target.image is None and not may_be_misread(like.text, target.text or ""):
        return None
    there = Element(like.rect, like.text)
    key = "look-alike", like.rect
    return (
        yield from context.of_elements(key, lambda elements: elements.at(like.rect.centre) or there, frame)
    )


def _controls(refuted: Verification) -> Task[list[Element] | None]:
    """For a key, they are read only if nothing came of it, or if it is text."""
    context, evidence, frame = refuted.context, refuted.evidence, refuted.collector.before.frame
    point = evidence.spot.point if evidence.spot else None
    needed = point is not None or evidence.silent or isinstance(evidence.action, Type)
    # Of overlapping actions only one in a run of failures pays for this.
    cheap = refuted.postcondition.overlaps and evidence.failures + 1 != AGAIN_AND_AGAIN
    if frame is None or cheap or not needed or evidence.action is None:
        return None
    if point is not None and not frame.rect.contains(point):
        return None

    find_them = partial(_pressable_and_under, point)
    around, under = yield from context.of_elements(("controls", point), find_them, frame)
    if under is not None and evidence.silent and (tree := context.verifier.view({}).witness) is not None:
        told = yield from resolve(partial(state_with, tree, point, replace(under, enabled=None), "enabled"))
        under = replace(under, enabled=told) if isinstance(told, bool) else under
    # The element under the point may be more than is pressable, such as the label of a check box.
    return [*around, under] if under and (under.is_control or under.enabled is False) else around


def _pressable_and_under(point: Point | None, elements: Elements) -> tuple[list[Element], Element | None]:
    """Pale words alone do not show a disabled control, but blame also sees that it answers nothing."""
    page, under = elements.page, elements.at(point) if point else None
    label = page.label_at(Rect(*point, 1, 1).grown(2)) if point else None
    if under and under.enabled is None and label and len(label.text) > 1 and label.role != "textbox":
        pale = looks_enabled(page, label, usual_contrast(page), typed=False) is not True
        under = replace(under, enabled=False) if pale and not label.box.transcript.garbled else under
    return pressable(elements), under


def _board(refuted: Verification) -> Task[bool | None]:
    spot, frame = refuted.evidence.spot, refuted.collector.before.frame
    if spot is None or frame is None or refuted.postcondition.overlaps:
        return None
    return (yield from refuted.context.work(partial(is_on_a_tile, point=spot.point), frame.image))


def _read_again(refuted: Verification) -> Task[str | None]:
    case = _case(refuted)
    return (yield from read_again(refuted.context, refuted.evidence, case)) if case else None


def _what_if(refuted: Verification) -> Task[str | None]:
    yield from ()
    case = _case(refuted)
    return what_if(case) if case else None


def _changes(refuted: Verification) -> Task[Survey | None]:
    context, evidence, case = refuted.context, refuted.evidence, _case(refuted)
    if case is None or case.after.frame is None or refuted.postcondition.overlaps:
        return None
    if not (evidence.reactions or evidence.opened or evidence.retitled or evidence.unexplained):
        return Survey(())
    observed, before = Observed.by(refuted.watch, case.after), refuted.collector.before
    if evidence.led_up:  # Only the last of its actions is blamed.
        observed = replace(
            observed, before=before.frame, layouts=(before.layout, case.after.layout), hovered=None
        )
    if evidence.unexplained:  # A script that acts at a steady pace looks like a timer.
        observed = replace(observed, background=replace(observed.background, untimed=None, paths=()))
    reader = context.program.instruments.readers.elements
    found = yield from context.work(
        lambda _: observed.changes(refuted.actions, reader), case.after.frame.image
    )
    secret = [each.receipt for each in refuted.deliveries if _is_secret(each.action)]
    changes = without_secrets(found, secret, context.secrets)
    return Survey(changes, tuple(would_do(case, changes)))


def _is_secret(action: Action) -> bool:
    return isinstance(action, Type) and (action.secret or is_replaced(action.text))


def _hover(refuted: Verification) -> Task[Hover | None]:
    """Only after a click that its control did not show, and never while a menu is open."""
    context, evidence, watch = refuted.context, refuted.evidence, refuted.watch
    spot, receipt = evidence.spot, evidence.receipt
    if spot is None or receipt is None or not isinstance(evidence.action, Click | Type):
        return None
    layout = context.view.layout
    if not _may_move(refuted) or evidence.felt or receipt.grabbed or evidence.opened:
        return None
    within = layout.own[-1].rect if layout.own else None  # A dialog may bar all that lies around it.
    if layout.own and (layout.own != layout.dialogs or within is None or not within.contains(spot.point)):
        return None
    if any(rect.contains(spot.point) for rect in evidence.reactions):
        return None
    watch.paused = Trait.SEES_HOVER in watch.expect.traits  # a highlight must not pass for a late success
    try:
        return (yield from hover(context, evidence, spot.point, within))
    finally:
        watch.paused = False
        watch.late.ignore_until(context.now + watch.timing.quiet)


def _may_move(refuted: Verification) -> bool:
    """Not for other code's input, in a hurry, or where a mere change would pass for a late success."""
    ours = refuted.deliveries[-1].receipt.pressed is not None
    hurried = (
        refuted.postcondition.urgent
        or refuted.postcondition.overlaps
        or refuted.watch.timing.respond < UNHURRIED
    )
    in_time = refuted.context.now + HOVERING < refuted.deadline
    return ours and in_time and not hurried and Trait.ANY_CHANGE not in refuted.watch.expect.traits


_PROBES: dict[Probe, Callable[[Verification], Task[Any]]] = {
    "ping": _ping,
    "locate": _locate,
    "look_alike": _look_alike,
    "controls": _controls,
    "board": _board,
    "read_again": _read_again,
    "what_if": _what_if,
    "changes": _changes,
    "hover": _hover,
}
