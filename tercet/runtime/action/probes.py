"""Runs the harmless probes that blame asks for."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from tercet.blame.evidence import Blame, Hover, Probe
from tercet.blame.rules import attribute
from tercet.core.actions import Click, Type
from tercet.core.commands import Ping
from tercet.core.elements import Element
from tercet.core.geometry import Rect
from tercet.grounding.marks import pressable
from tercet.grounding.routes import SEEN_ROUTES, Ground, Spot, locate, routes_for
from tercet.perception.elements import Elements
from tercet.runtime.action.hover_probe import hover
from tercet.runtime.action.reading_probes import Case, read_again, what_if
from tercet.runtime.action.verification import Verification
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.measure import Undefined
from tercet.sensors.traits import Trait
from tercet.verification.notices import TEXT_MARGIN

SMALLEST_MESSAGE = (24, 7)  # pixels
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
    answered: bool | None = yield from refuted.context.command(Ping())
    return answered


def _locate(refuted: Verification) -> Task[Spot | None]:
    """Finds the target by what it is, on the frame that was aimed at."""
    context, target, spot = refuted.context, refuted.evidence.target, refuted.evidence.spot
    if target is None or spot is None:
        return None
    ground = Ground(refuted.collector.before, context.program.instruments)
    target = target if spot.route == "coordinates" else replace(target, at=None)
    for route in routes_for(target):
        if route in SEEN_ROUTES and route != spot.route:
            found = yield from resolve(partial(locate, route, target, ground))
            if isinstance(found, Spot):
                return found
    return None


def _controls(refuted: Verification) -> Task[list[Element] | None]:
    spot, frame = refuted.evidence.spot, refuted.collector.before.frame
    if spot is None or frame is None or not frame.rect.contains(spot.point):
        return None

    def around_the_point(elements: Elements) -> list[Element]:
        under = elements.at(spot.point)  # such as the label of a check box
        return pressable(elements) + (
            [under] if under and (under.is_control or under.enabled is False) else []
        )

    return (yield from refuted.context.of_elements(("controls", spot.point), around_the_point, frame))


def _read_again(refuted: Verification) -> Task[str | None]:
    case = _case(refuted)
    return (yield from read_again(refuted.context, refuted.evidence, case)) if case else None


def _what_if(refuted: Verification) -> Task[str | None]:
    yield from ()
    case = _case(refuted)
    return what_if(case) if case else None


def _message(refuted: Verification) -> Task[list[str] | None]:
    context, seen = refuted.context, refuted.watch.verdict
    old, new = refuted.collector.before.frame, seen and seen.view.frame
    patches = [
        rect
        for rect in refuted.evidence.reactions
        if rect.width >= SMALLEST_MESSAGE[0] and rect.height >= SMALLEST_MESSAGE[1]
    ]
    if not patches or old is None or not new:
        return None
    area = reduce(Rect.union, patches).grown(TEXT_MARGIN).overlap(new.rect) or new.rect
    texts = []
    for frame in (new, old) if old.size == new.size else (new,):
        lines = yield from resolve(partial(context.program.instruments.read_lines, frame, area))
        if isinstance(lines, Undefined) or not lines:
            break
        texts.append(Counter(line.text for line in lines if any(line.rect.overlap(p) for p in patches)))
    typed = getattr(refuted.evidence.action, "text", "").strip()  # its echo is not the program's word
    fresh = reduce(Counter.__sub__, texts) if texts else ()
    return [text for text in fresh if not typed or (typed not in text and text not in typed)]


def _hover(refuted: Verification) -> Task[Hover | None]:
    """Only after a click that its control did not show, and never while a menu is open."""
    context, evidence, watch = refuted.context, refuted.evidence, refuted.watch
    spot, receipt = evidence.spot, evidence.receipt
    if spot is None or receipt is None or not isinstance(evidence.action, Click | Type):
        return None
    if not _may_move(refuted) or evidence.felt or receipt.grabbed or context.view.layout.own:
        return None
    if any(rect.contains(spot.point) for rect in evidence.reactions):
        return None
    watch.paused = Trait.SEES_HOVER in watch.expect.traits  # a highlight must not pass for a late success
    try:
        return (yield from hover(context, evidence, spot.point))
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
    "controls": _controls,
    "read_again": _read_again,
    "what_if": _what_if,
    "message": _message,
    "hover": _hover,
}
