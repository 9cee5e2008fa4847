"""The hover probe: moves the pointer about, presses nothing, and sees what lights up."""

import math
from collections.abc import Iterator, Sequence

from tercet.blame.evidence import Evidence, Hover
from tercet.blame.looks import lit, patch_at, same_shapes
from tercet.core.actions import Move, Target
from tercet.core.commands import Send
from tercet.core.frame import Frame
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task
from tercet.sensors.difference import changed_pixels

DWELL = 0.25  # seconds at each stop: a highlight fades in within 0.2, and a tooltip takes 0.5 to open
FAR = 80  # pixels from the point; past its own control, though not past a row of a list
CLEARANCE = 8  # pixels from a control's label or edge that may still belong to it
NEIGHBOURS = 3  # controls that are tried, to learn whether this program shows hover at all
SMALLEST = (24, 16)  # pixels; a smaller control may be a checkbox, which lights up from its label
SELF_MOVING = 0.8  # seconds after the action from which motion is no longer its effect


def hover(context: RunContext, evidence: Evidence, point: Point, within: Rect | None) -> Task[Hover | None]:
    """Ends with the pointer back on `point`. None if it could not be moved, or the frame was lost."""
    clicked = context.view.frame
    if clicked is None or evidence.receipt is None or not clicked.rect.contains(point):
        return None
    whole = (within and within.overlap(clicked.rect)) or clicked.rect
    calm = evidence.receipt.ended + SELF_MOVING
    controls = [
        rect
        for rect in (each.rect for each in evidence.probes["controls"] or ())
        if rect.width >= SMALLEST[0]
        and rect.height >= SMALLEST[1]
        and whole.encloses(rect)
        and context.verifier.pipeline.motion.last_moved(rect) < calm
    ]
    here = patch_at(point)
    if context.verifier.pipeline.motion.last_moved(here.overlap(clicked.rect) or here) >= calm:
        return None
    rest = _resting_place(whole, point, controls)
    away = yield from _visit(context, rest, clicked)
    back = yield from _visit(context, point, clicked)
    if away is None or back is None:
        return None
    if lit(away, back, here):
        missed = lit(clicked.image, back, here) and not lit(clicked.image, away, here)
        return Hover("missed" if missed else "answers")
    if found := _astray(away, back, controls, rest, point):
        return found
    # A link or a field answers with its letters or its edge, and keeps its tone.
    own = evidence.control.rect if evidence.control else None
    if own in controls and own and changed_pixels(away[own.slices], back[own.slices]).any():
        return Hover("answers")
    for stop, rect in _stops(whole, point, own, controls):
        there = yield from _visit(context, stop, clicked)
        if there is None:
            break
        if found := Hover("deaf") if lit(away, there, rect) else _astray(away, there, controls, rest, stop):
            break
    last = yield from _visit(context, point, clicked)
    now = context.view.frame
    if last is None or now is None:
        return None
    return found or Hover("frozen" if evidence.frozen and now.stamp == clicked.stamp else "nothing")


def _visit(context: RunContext, point: Point, like: Frame) -> Task[Image | None]:
    if context.windows.borrowers:
        return None
    receipt = yield from context.command(Send(Move(Target(point)), probe=True))
    if receipt.refused:
        return None
    yield from context.pause(DWELL)
    frame = context.view.frame
    return None if frame is None or frame.size != like.size else frame.image


def _astray(one: Image, other: Image, controls: Sequence[Rect], *sent: Point) -> Hover | None:
    """A control that changed its tone, although the pointer was sent to neither it nor its row."""
    if any(lit(one, other, patch_at(point)) for point in sent):
        return None
    for rect in controls:
        pointed = any(rect.grown(CLEARANCE).contains(point) for point in sent)
        # What has other shapes is covered, as by the address that a browser shows for a link.
        if not pointed and lit(one, other, rect) and same_shapes(one, other, rect):
            return Hover("elsewhere", rect)
    return None


def _resting_place(whole: Rect, point: Point, controls: Sequence[Rect]) -> Point:
    """A place well away from the point and its row, on no control if there is one."""
    inner = whole.grown(-min(CLEARANCE, min(whole.width, whole.height) // 4))
    places = [
        Point(inner.x + (inner.width - 1) * across // 8, inner.y + (inner.height - 1) * down // 8)
        for across in range(9)
        for down in range(9)
    ]

    def unfitness(place: Point) -> tuple[bool, bool, float]:
        near = math.dist(place, point) < FAR or abs(place.y - point.y) < FAR / 2
        covered = any(rect.grown(CLEARANCE).contains(place) for rect in controls)
        return near, covered, math.dist(place, point) * (-1 if near else 1)

    return min(places, key=unfitness)


def _stops(
    whole: Rect, point: Point, own: Rect | None, controls: Sequence[Rect]
) -> Iterator[tuple[Point, Rect]]:
    """Where to go and what should light up there: beside the control, in case of an offset; then others."""
    if own is not None:
        for y in (own.centre.y - own.height, own.centre.y + own.height):
            if whole.contains(stop := Point(own.centre.x, y)):
                yield stop, patch_at(stop)
    others = sorted(set(controls) - {own}, key=lambda rect: (math.dist(rect.centre, point), rect))
    yield from ((rect.centre, rect) for rect in others[:NEIGHBOURS])
