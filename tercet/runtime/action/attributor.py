"""A model's opinion of a refutation that the rules could not explain."""

from dataclasses import replace

from tercet.core.commands import Consult
from tercet.core.verdict import CAUSES, Refuted
from tercet.runtime.context import RunContext, Task


def with_opinion(context: RunContext, verdict: Refuted) -> Task[Refuted]:
    """The verdict with the attributor's cause; or as it is, if it has a basis or no sound answer comes."""
    recovery = context.settings.recovery
    attributor = recovery.attributor
    if attributor is None or verdict.basis != "default":
        return verdict

    def ask() -> dict[str, str] | None:
        answer = attributor(verdict)
        if answer is None or answer[0] not in CAUSES:
            return None
        return {"cause": answer[0], "because": str(answer[1])}

    reply = yield from context.command(Consult("attributor", ask), context.now + recovery.callback_seconds)
    if reply is None or reply.value is None:
        return verdict
    because = context.hide_secrets(reply.value["because"])
    return replace(verdict, cause=reply.value["cause"], basis="model", evidence="model", because=because)
