"""Input that only makes way for an action, such as scrolling to its target or opening a list."""

from tercet.core.actions import Action
from tercet.core.commands import Ping, Send
from tercet.core.geometry import Point
from tercet.core.receipt import Receipt
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task


class UndeliveredError(Exception):
    """Input that was to make way did not arrive, so the action itself is not sent."""

    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


def send_unwatched(context: RunContext, command: Send, action: Action, point: Point | None) -> Task[Receipt]:
    """Sends input that has no watch of its own. Its effect is no late effect of an earlier action."""
    verifier = context.verifier
    verifier.end_earlier_watches()
    verifier.input_began(point, action)
    receipt: Receipt = yield from context.command(command)
    verifier.input_ended(receipt.began, receipt.ended, receipt.pointer)
    return receipt


def send_before(context: RunContext, action: Action) -> Task[None]:
    """Sends an action whose targets are points, and raises unless it arrives."""
    target = getattr(action, "target", None)
    receipt = yield from send_unwatched(context, Send(action), action, target and target.at)
    echoes = context.memory.echoed or not context.settings.foreign_hands
    if receipt.refused or (receipt.never_arrived and echoes):
        raise UndeliveredError(receipt)
    # A busy program may still have some of it to come. It answers a ping only after all earlier events.
    yield from context.command(Ping())
