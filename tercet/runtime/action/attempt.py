"""One attempt: look, find the target, send, and judge."""

import math
from dataclasses import replace

from tercet.blame.collector import Delivery
from tercet.blame.evidence import Evidence
from tercet.core.actions import Action, Click, Move, Target, Type
from tercet.core.commands import Send, Witness
from tercet.core.own_postconditions import own_postcondition
from tercet.core.receipt import Receipt
from tercet.core.times import Times
from tercet.core.verdict import Reason
from tercet.grounding.routes import Miss
from tercet.reflex.strokes import AFTER_TEXT
from tercet.runtime.action.judging import judge, refute_unsent
from tercet.runtime.action.operating import before_the_watch, during_the_watch
from tercet.runtime.action.preconditions import first_unmet
from tercet.runtime.action.preparing import UndeliveredError
from tercet.runtime.action.targeting import PLAINLY, Aimed, Steer, aim_action, is_unseen
from tercet.runtime.action.verdicts import leave_open
from tercet.runtime.action.verification import Verification
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Interrupted, Task
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression
from tercet.sensors.traits import Trait
from tercet.sensors.values import is_pending
from tercet.sensors.view import HIDDEN_SHARE, View
from tercet.verification.postcondition import Postcondition

WARM_UP = 0.6  # seconds of watching that tell ambient motion from an effect
WARM_UP_FOR_REACTED = 1.25  # seconds, since there even a clock's tick would pass for an effect
HOVER_FADE = 0.35  # seconds for a highlight to finish, before it is taken for part of the scene
NEXT_FRAME = 0.07  # seconds in which an effect that is animated takes its next step
MOST_OVERLAPPING = 64  # verdicts; each costs a part of every tick
OVERTIME = 2.5  # seconds that a verdict may take although the budget has run out, so that it is not lost

Unaimed = Miss | Undefined | Receipt  # the last is that of input which was to make way, and did not arrive


def attempt(
    context: RunContext,
    postcondition: Postcondition,
    actions: tuple[Action, ...],
    keep: list[Verification],
    *,
    requires: Expression | None = None,
    origin: View | None = None,
    steer: Steer = PLAINLY,
    budget: float = math.inf,
) -> Task[Verification]:
    """The verification, with its verdict. It joins `keep` at once, so an interruption cannot lose it."""
    timing = context.settings.timing(postcondition.times)
    timeout = min(timing.timeout, max(0, budget - context.now))
    if actions:
        yield from _await_picture(context, postcondition, timeout)
    yield from _get_ready(context, postcondition, actions)
    unmet = yield from first_unmet(context, actions, requires, postcondition.params, timeout, origin)
    named = context.secrets.scrub(postcondition.scene)  # The arbiter's file has the scenes' names.
    scene = named or context.memory.arbiter.scene_of(context.view.frame)

    respond = min(timing.respond, timeout)

    def aim(action: Action) -> Task[Aimed | Unaimed]:
        aiming = aim_action(context, action, scene, steer, respond, timeout)
        return prepare(context, action, aiming, _reads_back(context, postcondition, action), respond)

    first = (yield from aim(actions[0])) if unmet is None and actions else None
    if not actions and postcondition.times.respond is None:
        # With no action there is nothing to respond to, so a wait takes all its time.
        whole = Times(respond=timing.timeout, timeout=timing.timeout)
        postcondition = replace(postcondition, times=whole.over(postcondition.times))
    if isinstance(first, Aimed):  # only for a moment, since the target must still be where it was found
        yield from _await_picture(context, postcondition, min(timing.quiet, timeout))
    verification = Verification(context, postcondition, actions, origin=origin, acted=bool(actions))
    keep.append(verification)
    try:
        if unmet is not None:
            verification.unmet, text = unmet, unmet.condition.text
            known = Evidence(precondition=text) if unmet.unknown is None else unmet.unknown
            yield from _end_unsent(verification, f"the precondition `{text}`", known)
            return verification
        yield from context.until(verification.watch.is_ready)
        for index, action in enumerate(actions):
            if index:
                yield from context.pause(AFTER_TEXT if isinstance(actions[index - 1], Type) else 0)
            aimed = first if first is not None and not index else (yield from aim(action))
            if isinstance(aimed, Aimed):
                aimed = yield from make_way(context, action, aimed, respond)
            if not isinstance(aimed, Aimed):
                yield from _end_without_target(verification, action, aimed, steer)
                return verification
            receipt = yield from _send(verification, action, aimed)
            last = index + 1 == len(actions)
            if receipt.refused and (receipt.never_arrived or not last or isinstance(action, Type)):
                yield from _end_refused(verification, receipt)
                return verification
            if receipt.never_arrived:
                break  # the rest were meant to follow it
    except Interrupted as interruption:
        leave_open(verification, "interrupted", str(interruption))
        raise
    delivered = verification.deliveries[-1].receipt.ended if actions else context.now
    yield from judge(verification, delivered, max(budget, delivered + OVERTIME * bool(actions)))
    return verification


def expect_foreign_input(
    context: RunContext, postcondition: Postcondition, action: Action | None
) -> Task[Verification]:
    """Takes `@` for input that other code is about to send."""
    yield from _get_ready(context, postcondition, ())
    yield from context.command(Witness(action or Click(None), over=False))
    verification = Verification(context, postcondition, (action,) if action else ())
    try:
        yield from context.until(verification.watch.is_ready)
    except Interrupted:
        verification.dismiss()
        raise
    verification.begin_foreign_input()
    return verification


def _reads_back(context: RunContext, postcondition: Postcondition, action: Action) -> bool:
    """Whether the postcondition reads what a `fill` types, alone or among other things."""
    own = own_postcondition([action]) if isinstance(action, Type) else None
    terms = context.program.condition(own).compiled.terms.keys() if own else None
    return terms is not None and terms <= postcondition.expect.compiled.terms.keys()


def prepare(
    context: RunContext,
    action: Action,
    aiming: Task[Aimed | Miss | Undefined],
    reads_back: bool,
    respond: float,
) -> Task[Aimed | Unaimed]:
    try:
        aimed = yield from aiming
        if not isinstance(aimed, Aimed):
            return aimed
        return (yield from before_the_watch(context, action, aimed, reads_back, respond))
    except UndeliveredError as error:
        return error.receipt


def make_way(context: RunContext, action: Action, aimed: Aimed, respond: float) -> Task[Aimed | Unaimed]:
    try:
        return (yield from during_the_watch(context, action, aimed, respond))
    except UndeliveredError as error:
        return error.receipt


def _get_ready(context: RunContext, postcondition: Postcondition, actions: tuple[Action, ...]) -> Task[None]:
    yield from context.windows.ready()
    if postcondition.urgent:
        return
    verifier = context.verifier
    warm_up = WARM_UP_FOR_REACTED if Trait.REACTION in postcondition.expect.traits else WARM_UP
    until = min(verifier.pipeline.watching_since, context.now) + warm_up
    while context.now < until or context.windows.borrowers:
        yield
    if postcondition.overlaps:
        while len(verifier.overlap) >= MOST_OVERLAPPING or verifier.overlap.is_in_doubt(actions, context.now):
            yield
        until = context.now + NEXT_FRAME
        yield from context.until(
            lambda: context.now >= until or not verifier.overlap.has_just_changed(context.now)
        )
        return
    # The last action's motion must end first, or this one's would be taken for more of the same.
    quiet = context.settings.timing(postcondition.times).quiet
    until = context.now + quiet
    if actions:
        yield from context.until_time(lambda: min(until, verifier.moved + quiet))
    view = verifier.view(postcondition.params)
    # Only the readers are warmed. A sample would be too old by the time that it is needed.
    view.samples = None
    while is_pending(*postcondition.expect.terms(view).values()):
        yield


def _end_without_target(
    verification: Verification, action: Action, miss: Unaimed, steer: Steer
) -> Task[None]:
    context = verification.context
    if isinstance(miss, Receipt):
        refused = miss.refused or f"the input that was to make way for it was lost ({miss.action})"
        receipt = replace(miss, action=action, presses=0, refused=refused)
        verification.deliveries.append(Delivery(action, None, receipt))
        yield from _end_refused(verification, receipt)
    elif is_unseen(miss) and (hidden := context.windows.obstruction(HIDDEN_SHARE * steer.raised)):
        refused = f"the target could not be seen, since {hidden}"
        receipt = Receipt(action, context.now, context.now, refused=refused)
        verification.deliveries.append(Delivery(action, None, receipt))
        yield from refute_unsent(verification)
    else:
        why = miss if isinstance(miss, Undefined) else Evidence(miss=miss)
        yield from _end_unsent(verification, "the target", why)


def _is_cut_off(context: RunContext) -> bool:
    """There is no picture, and no window system to say why, as when a remote connection is lost."""
    return context.view.frame is None and context.view.layout.titles is None


def _await_picture(context: RunContext, postcondition: Postcondition, seconds: float) -> Task[None]:
    """Without a picture from before, what held already would pass for the action's effect."""
    until = context.now + seconds * (Trait.READS_STORE not in postcondition.expect.traits)
    while _is_cut_off(context) and context.now < until:
        yield


def _end_refused(verification: Verification, receipt: Receipt) -> Task[None]:
    if _is_cut_off(verification.context):
        sent = "a part of the input may have arrived" if verification.arrived else "nothing was sent"
        leave_open(verification, "no_frames", f"{receipt.refused}; {sent}")
    else:
        yield from refute_unsent(verification)


def _end_unsent(verification: Verification, what: str, why: Evidence | Undefined) -> Task[None]:
    if isinstance(why, Evidence):
        yield from refute_unsent(verification, why)
    else:
        frame = verification.context.view.frame
        reason: Reason = "no_frames" if frame is None else "blank" if frame.blank else "unreadable"
        leave_open(verification, reason, f"{what} could not be read: {why.why}")


def _send(verification: Verification, action: Action, aimed: Aimed) -> Task[Receipt]:
    context, postcondition = verification.context, verification.postcondition
    if not verification.deliveries:
        context.verifier.begin_action(verification.watch)
        sees_hover = Trait.REACTION in postcondition.expect.traits and not postcondition.urgent
        if sees_hover and aimed.spot and not isinstance(action, Move):
            yield from context.command(Send(Move(Target(aimed.spot.point))))
            yield from context.pause(HOVER_FADE)
            verification.watch.hover_ended()
    return (yield from verification.send(action, aimed.action, aimed.spot))
