"""Runs the harmless probes that blame asks for."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from tercet.blame.evidence import Blame, Evidence, Hover, Probe
from tercet.blame.rules import attribute
from tercet.core.actions import Click, Type
from tercet.core.commands import Ping
from tercet.core.geometry import Rect
from tercet.grounding.controls import find_controls
from tercet.grounding.routes import Ground, Spot, locate, routes_for
from tercet.runtime.action.hover_probe import hover
from tercet.runtime.action.reading_probes import Case, read_again, what_if
from tercet.runtime.context import RunContext, Task
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View
from tercet.verification.notices import TEXT_MARGIN

SMALLEST_MESSAGE = (24, 7)  # pixels


@dataclass(slots=True)
class Inquiry:
    """What the probes work with."""

    context: RunContext
    evidence: Evidence
    before: View
    case: Case | None  # None if nothing was judged
    may_move: bool  # the pointer is the runtime's, and there is time
    moving: bool = False  # the screen now shows the probe's doings, and not the action's


def find_cause(inquiry: Inquiry) -> Task[Blame]:
    while not isinstance(found := attribute(inquiry.evidence), Blame):
        inquiry.evidence.probes[found] = yield from _PROBES[found](inquiry)
    return replace(found, because=inquiry.context.hide_secrets(found.because))


def _ping(inquiry: Inquiry) -> Task[bool | None]:
    answered: bool | None = yield from inquiry.context.command(Ping())
    return answered


def _locate(inquiry: Inquiry) -> Task[Spot | None]:
    """Finds the target by what it is, on the frame that was aimed at."""
    context, target, spot = inquiry.context, inquiry.evidence.target, inquiry.evidence.spot
    if target is None or spot is None:
        return None
    ground = Ground(inquiry.before, context.program.instruments)
    target = target if spot.route == "coordinates" else replace(target, at=None)
    for route in routes_for(target):
        if route in ("text", "template") and route != spot.route:
            found = yield from context.resolve(partial(locate, route, target, ground))
            if isinstance(found, Spot):
                return found
    return None


def _controls(inquiry: Inquiry) -> Task[tuple[Rect, ...] | None]:
    spot, frame = inquiry.evidence.spot, inquiry.before.frame
    if spot is None or frame is None or not frame.rect.contains(spot.point):
        return None
    return (yield from inquiry.context.work(partial(find_controls, frame.image)))


def _read_again(inquiry: Inquiry) -> Task[str | None]:
    if inquiry.case is None:
        return None
    return (yield from read_again(inquiry.context, inquiry.evidence, inquiry.case))


def _what_if(inquiry: Inquiry) -> Task[str | None]:
    yield from ()
    return None if inquiry.case is None else what_if(inquiry.case)


def _message(inquiry: Inquiry) -> Task[list[str] | None]:
    context, old, new = inquiry.context, inquiry.before.frame, inquiry.case and inquiry.case.after.frame
    patches = [
        rect
        for rect in inquiry.evidence.reactions
        if rect.width >= SMALLEST_MESSAGE[0] and rect.height >= SMALLEST_MESSAGE[1]
    ]
    if not patches or old is None or not new:
        return None
    area = reduce(Rect.union, patches).grown(TEXT_MARGIN).overlap(new.rect) or new.rect
    texts = []
    for frame in (new, old) if old.size == new.size else (new,):
        lines = yield from context.resolve(partial(context.program.instruments.read_lines, frame, area))
        if isinstance(lines, Undefined) or not lines:
            break
        texts.append(Counter(line.text for line in lines if any(line.rect.overlap(p) for p in patches)))
    typed = getattr(inquiry.evidence.action, "text", "").strip()  # its echo is not the program's word
    fresh = reduce(Counter.__sub__, texts) if texts else ()
    return [text for text in fresh if not typed or (typed not in text and text not in typed)]


def _hover(inquiry: Inquiry) -> Task[Hover | None]:
    """Only after a click that its control did not show, and never while a menu is open."""
    evidence, layout = inquiry.evidence, inquiry.context.pipeline.view.layout
    spot, receipt = evidence.spot, evidence.receipt
    if (
        not inquiry.may_move
        or spot is None
        or receipt is None
        or not isinstance(evidence.action, Click | Type)
    ):
        return None
    if evidence.felt or receipt.grabbed or layout.own:
        return None
    if any(rect.contains(spot.point) for rect in evidence.reactions):
        return None
    inquiry.moving = True
    try:
        return (yield from hover(inquiry.context, evidence, spot.point))
    finally:
        inquiry.moving = False


_PROBES: dict[Probe, Callable[[Inquiry], Task[Any]]] = {
    "ping": _ping,
    "locate": _locate,
    "controls": _controls,
    "read_again": _read_again,
    "what_if": _what_if,
    "message": _message,
    "hover": _hover,
}
