"""Input that only makes way for an action, such as scrolling to its target or opening a list."""

from tercet.core.actions import Action
from tercet.core.commands import Ping, Send
from tercet.core.receipt import Receipt
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task


class UndeliveredError(Exception):
    """Input that was to make way did not arrive, so the action itself is not sent."""

    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


def send_before(context: RunContext, action: Action) -> Task[None]:
    """Sends an action whose targets are points. Its effect is no late effect of an earlier action."""
    verifier, target = context.verifier, getattr(action, "target", None)
    verifier.end_earlier_watches()
    verifier.input_began(target and target.at, action)
    receipt: Receipt = yield from context.command(Send(action))
    verifier.input_ended(receipt.began, receipt.ended, receipt.pointer)
    echoes = context.memory.echoed or not context.settings.foreign_hands
    if receipt.refused or (receipt.never_arrived and echoes):
        raise UndeliveredError(receipt)
    # A busy program may still have some of it to come. It answers a ping only after all earlier events.
    yield from context.command(Ping())
