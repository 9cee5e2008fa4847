"""One attempt: look, aim, send, and judge."""

import math
from dataclasses import replace

from tercet.core import events
from tercet.core.actions import Action, Click, Move, Target, Type, targets_of, without_secrets
from tercet.core.commands import Refocus, Send, Witness
from tercet.core.receipt import Receipt
from tercet.core.times import Times
from tercet.core.verdict import Reason, Verdict
from tercet.grounding.routes import Miss, Spot
from tercet.reflex.strokes import AFTER_TEXT
from tercet.runtime.action.targeting import Steer, aim_action
from tercet.runtime.action.verification import Verification
from tercet.runtime.context import Interrupted, RunContext, Task
from tercet.sensors.functions import HIDDEN_SHARE
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression
from tercet.sensors.traits import Trait
from tercet.sensors.view import View
from tercet.verification.backlog import is_pending
from tercet.verification.postcondition import Postcondition

WARM_UP = 0.6  # seconds of watching that tell ambient motion from an effect
WARM_UP_FOR_REACTED = 1.25  # seconds, since there even a clock's tick would pass for an effect
HOVER_FADE = 0.35  # seconds for a highlight to finish, before it is taken for part of the scene
REFOCUS = 0.25  # seconds for a window manager to raise a window and for it to draw
OVERTIME = 2.5  # seconds that a verdict may take although the budget has run out, so that it is not lost

PLAINLY = Steer()


def attempt(
    context: RunContext,
    postcondition: Postcondition,
    actions: tuple[Action, ...],
    *,
    requires: Expression | None = None,
    origin: View | None = None,
    steer: Steer = PLAINLY,
    budget: float = math.inf,
    keep: list[Verification] | None = None,
) -> Task[Verification]:
    """The trial, with its verdict. It joins `keep` once it exists, so an interruption cannot lose it."""
    _, _, respond, timeout = postcondition.times.over(context.settings.times).resolved()
    timeout = min(timeout, max(0, budget - context.now))
    yield from _get_ready(context, postcondition, actions)
    allowed = (
        True
        if requires is None
        else (yield from context.read(requires, postcondition.params, timeout, origin))
    )
    scene = postcondition.scene or context.arbiter.scene_of(context.pipeline.view.frame)
    aimed = None
    if allowed is True and actions:
        aimed = yield from aim_action(context, actions[0], scene, steer, min(respond, timeout), timeout)
    trial = Verification(
        context,
        postcondition if actions else _for_waiting(postcondition, context),
        actions,
        origin=origin,
        acted=bool(actions),
    )
    (keep if keep is not None else []).append(trial)
    try:
        if allowed is not True and requires is not None:
            yield from _unsent(trial, allowed, precondition=requires.text)
            return trial
        for index, action in enumerate(actions):
            if index:
                yield from context.pause(AFTER_TEXT if isinstance(actions[index - 1], Type) else 0)
                aimed = yield from aim_action(context, action, scene, steer, min(respond, timeout), timeout)
            if not isinstance(aimed, tuple):
                if _unseen(aimed) and (hidden := context.obstruction(HIDDEN_SHARE * steer.raised)):
                    refused = f"the target could not be seen, since {hidden}"
                    trial.sent.append(
                        (
                            action,
                            None,
                            Receipt(without_secrets(action), context.now, context.now, refused=refused),
                        )
                    )
                    aimed = None
                yield from _unsent(trial, aimed, miss=aimed)
                return trial
            receipt = yield from _send(trial, action, *aimed)
            if receipt.refused and (
                receipt.never_arrived or index + 1 < len(actions) or isinstance(action, Type)
            ):
                trial.dismiss()
                yield from trial.refute()
                return trial
            if receipt.never_arrived:
                break  # the rest were meant to follow it
    except Interrupted as interruption:
        trial.leave_open("interrupted", str(interruption))
        raise
    delivered = trial.sent[-1][2].ended if trial.sent else context.now
    yield from trial.judge(delivered, max(budget, delivered + OVERTIME * bool(trial.sent)))
    return trial


def send_unjudged(context: RunContext, actions: tuple[Action, ...], urgent: bool) -> Task[None]:
    """For a step's `clear` actions, which only uncover what its own postcondition reads."""
    for action in actions:
        scene = context.arbiter.scene_of(context.pipeline.view.frame)
        aimed = yield from aim_action(context, action, scene, PLAINLY, 0, 0)
        if isinstance(aimed, tuple) and (yield from context.command(Send(aimed[0], urgent))).never_arrived:
            yield from refocus(context)
            yield from context.command(Send(aimed[0], urgent))


def refocus(context: RunContext) -> Task[None]:
    yield from context.command(Refocus())
    yield from context.pause(REFOCUS)


def rehearse(context: RunContext, step: str, actions: tuple[Action, ...]) -> Task[None]:
    """A dry run: finds each target on the screen as it is, and sends nothing."""
    for action in actions:
        point, note = None, ""
        if targets_of(action):
            aimed = yield from aim_action(
                context, action, context.arbiter.scene_of(context.pipeline.view.frame), PLAINLY, 0, 0
            )
            point, note = (
                (aimed[1].point if aimed[1] else None, "") if isinstance(aimed, tuple) else (None, aimed.why)
            )
        context.journal.write(events.Rehearsed(step, without_secrets(action), point, note))


def begin_witnessing(
    context: RunContext, postcondition: Postcondition, action: Action | None
) -> Task[Verification]:
    """Takes `@` for input that other code is about to send."""
    yield from _get_ready(context, postcondition, ())
    yield from context.command(Witness(action or Click(None), over=False))
    trial = Verification(context, postcondition, (action,) if action else ())
    trial.about_to_act()
    context.pipeline.motion.note_input(context.now, context.now)
    context.pipeline.motion.pointer = None  # other code may take it anywhere
    return trial


def end_witnessing(trial: Verification) -> Task[Verdict]:
    context, action = trial.context, trial.actions[0] if trial.actions else None
    receipt: Receipt = yield from context.command(Witness(action or Click(None), over=True))
    context.pipeline.motion.note_input(trial.watch.tracker.began, receipt.ended, receipt.pointer)
    context.last_input = receipt.ended
    if action is not None:
        target: Target | None = getattr(action, "target", None)
        point = (target.at or receipt.pointer) if target else None
        # Other code may use a device that has no echo, so a missing one proves nothing.
        trial.sent.append(
            (action, Spot(point, "coordinates") if point else None, replace(receipt, echoes=None))
        )
    return (yield from trial.judge(receipt.ended))


def _get_ready(context: RunContext, postcondition: Postcondition, actions: tuple[Action, ...]) -> Task[None]:
    context.secrets.update(
        action.text for action in actions if isinstance(action, Type) and action.secret and action.text
    )
    yield from context.selected()
    if postcondition.urgent:
        return
    pipeline = context.pipeline
    warm_up = WARM_UP_FOR_REACTED if Trait.REACTION in postcondition.expect.traits else WARM_UP
    until = min(pipeline.watching_since, context.now) + warm_up
    while context.now < until or context.reflexes_at_work:
        yield
    # The last action's motion must end first, or this one's would be taken for more of the same.
    quiet = postcondition.times.over(context.settings.times).resolved()[1]
    until = context.now + quiet
    while actions and context.moment is not None and context.now < min(until, context.moment.moved + quiet):
        yield
    view = context.view(postcondition.params)
    while is_pending(*postcondition.expect.terms(view).values()):
        yield


def _for_waiting(postcondition: Postcondition, context: RunContext) -> Postcondition:
    """With no action there is nothing to respond to, so unless told otherwise a wait takes all its time."""
    if postcondition.times.respond is not None:
        return postcondition
    timeout = postcondition.times.over(context.settings.times).resolved()[3]
    return replace(postcondition, times=Times(respond=timeout, timeout=timeout).over(postcondition.times))


def _unseen(aimed: object) -> bool:
    return isinstance(aimed, Undefined) or (isinstance(aimed, Miss) and aimed.kind in ("absent", "near"))


def _unsent(trial: Verification, obstacle: object, **known: str | Miss | Undefined | None) -> Task[Verdict]:
    trial.dismiss()
    if not isinstance(obstacle, Undefined):
        return (yield from trial.refute(**known))
    frame = trial.context.pipeline.view.frame
    reason: Reason = "no_frames" if frame is None else "blank" if frame.blank else "unreadable"
    what = f"the precondition `{known['precondition']}`" if "precondition" in known else "the target"
    return trial.leave_open(reason, f"{what} could not be read: {obstacle.why}")


def _send(trial: Verification, action: Action, aimed: Action, spot: Spot | None) -> Task[Receipt]:
    context, urgent = trial.context, trial.postcondition.urgent
    if not trial.sent:
        trial.about_to_act()
        if (
            spot
            and not isinstance(action, Move)
            and not urgent
            and Trait.REACTION in trial.postcondition.expect.traits
        ):
            yield from context.command(Send(Move(Target(spot.point))))
            yield from context.pause(HOVER_FADE)
            trial.watch.tracker.hover_ended(context.pipeline.view.frame)
    trial.collector.aim(action, spot)
    trial.under_way = True
    # A program answers a press before the release, so its motion is known for an effect from now on.
    context.pipeline.motion.note_input(context.now, context.now, spot.point if spot else None)
    receipt: Receipt = yield from context.command(Send(aimed, urgent))
    trial.under_way = False
    trial.sent.append((action, spot, receipt))
    context.pipeline.motion.note_input(receipt.began, receipt.ended, receipt.pointer)
    context.last_input = receipt.ended
    return receipt
