"""Actions that get no verdict: `send`, a step's `clear`, a refocus, and a dry run."""

from tercet.core import events
from tercet.core.actions import Action, targets_of
from tercet.core.commands import Refocus, Send
from tercet.core.receipt import Receipt
from tercet.grounding.routes import Miss
from tercet.runtime.action.attempt import Unaimed, make_way, prepare
from tercet.runtime.action.preconditions import first_unmet
from tercet.runtime.action.preparing import send_unwatched
from tercet.runtime.action.targeting import PLAINLY, Aimed, aim_action
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression
from tercet.sensors.values import Params

REFOCUS = 0.25  # seconds for a window manager to raise a window and for it to draw


def send_unjudged(context: RunContext, actions: tuple[Action, ...], urgent: bool) -> Task[None]:
    """For a step's `clear` actions, which only uncover what its own postcondition reads."""
    for action in actions:
        if (yield from first_unmet(context, [action], None, {})) is not None:
            continue
        aimed = yield from _aim_unjudged(context, action)
        if (
            isinstance(aimed, Aimed)
            and (yield from context.command(Send(aimed.action, urgent))).never_arrived
        ):
            yield from refocus(context)
            yield from context.command(Send(aimed.action, urgent))


def send_alone(
    context: RunContext, actions: tuple[Action, ...], requires: Expression | None, params: Params
) -> Task[tuple[Receipt, ...]]:
    """For `runtime.send`. A receipt for each action, up to the first that was held back."""
    yield from context.until(lambda: context.windows.is_ready and not context.windows.borrowers)
    receipts = []
    unmet = yield from first_unmet(context, actions, requires, params)
    for action in actions:
        aimed = unmet or (yield from _aim_unjudged(context, action))
        if isinstance(aimed, Aimed):
            point = aimed.spot.point if aimed.spot else None
            receipt = yield from send_unwatched(context, Send(aimed.action, prompt=True), action, point)
        else:
            why = (
                (aimed.refused or "what was to make way for it was lost")
                if isinstance(aimed, Receipt)
                else aimed.why
            )
            receipt = Receipt(action, context.now, context.now, refused=why)
        receipts.append(receipt)
        if receipt.refused:
            break
    return tuple(receipts)


def refocus(context: RunContext) -> Task[None]:
    yield from context.command(Refocus())
    yield from context.pause(REFOCUS)


def rehearse(context: RunContext, step: str, actions: tuple[Action, ...]) -> Task[None]:
    """A dry run: finds each target on the screen as it is, and sends nothing."""
    for action in actions:
        aimed = (yield from _aim_once(context, action)) if targets_of(action) else Aimed(action, None)
        point, note = (
            (aimed.spot.point if aimed.spot else None, "") if isinstance(aimed, Aimed) else (None, aimed.why)
        )
        context.write(events.Rehearsed(step, action, point, note))


def _aim_once(context: RunContext, action: Action) -> Task[Aimed | Miss | Undefined]:
    return aim_action(context, action, context.memory.arbiter.scene_of(context.view.frame), PLAINLY, 0, 0)


def _aim_unjudged(context: RunContext, action: Action) -> Task[Aimed | Unaimed]:
    respond = context.settings.defaults.respond
    aimed = yield from prepare(context, action, _aim_once(context, action), False, respond)
    return (yield from make_way(context, action, aimed, respond)) if isinstance(aimed, Aimed) else aimed
