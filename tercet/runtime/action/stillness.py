"""Waits until a target, a list or a pane has stopped moving."""

from collections.abc import Callable

from tercet.core.actions import Target
from tercet.core.geometry import Rect
from tercet.core.images import MAX_SIDE
from tercet.core.locator import COLOURS
from tercet.grounding.routes import SEEN_ROUTES, Located, Spot
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task
from tercet.sensors.measure import Undefined

Look = Callable[[], Task[Located]]

STILL = 0.2  # seconds without motion; the steps of a slow animation come sooner
LONGEST_TRANSITION = 1.5  # seconds for a list to open or a pane to glide to its place
AMBIENT = 4.0  # seconds; a motion that has lasted so long is no transition, so its end is not awaited


def come_to_rest(context: RunContext, rect: Rect) -> Task[None]:
    began, motion = context.now, context.verifier.pipeline.motion
    latest = began + LONGEST_TRANSITION
    yield from context.until_time(lambda: min(latest, max(began, motion.last_moved(rect)) + STILL))


def once_still(
    context: RunContext, target: Target, look: Look, found: Spot, searched: float, timeout: float
) -> Task[Located]:
    """A text or a control must be in the same place twice. Bots click images and colours as they move."""
    pictured = found.route == "template" or bool(target.kinds & set(COLOURS))
    if target.stable is False or (pictured and not target.stable) or found.route not in SEEN_ROUTES:
        return found
    began, motion = context.now, context.verifier.pipeline.motion
    now: Located = found
    steady = 0  # searches in a row that found it where it had been; what glows or blinks has not moved
    while isinstance(now, Spot) and now.rect and steady < 2:
        # After a shift by one row, the same word may stand in the same place, so the whole row counts.
        row = now.rect if pictured else now.rect._replace(x=0, width=MAX_SIDE)
        if motion.last_moved(row) <= min(searched, context.now - STILL):
            break
        moving = motion.last_moved(now.rect) > context.now - STILL
        if moving and target.stable is None and context.now - min(began, motion.onset(now.rect)) >= AMBIENT:
            break
        if context.now - began >= timeout:
            return Undefined(f"{target} never stopped moving") if timeout else now
        yield from context.pause(STILL / 2)
        searched, last = context.now, now
        now = yield from look()
        steady = steady + 1 if isinstance(now, Spot) and now.rect == last.rect else 0
    return now
