"""Builds verdicts from what a verification has seen, and announces them."""

from dataclasses import replace
from typing import Any

from tercet.core import events
from tercet.core.images import Image
from tercet.core.verdict import Confirmed, Reason, Undetermined, Verdict
from tercet.runtime.action.targeting import rate_route
from tercet.runtime.action.verification import Verification
from tercet.sensors.view import View
from tercet.verification.changes import LiveChanges, Observed


def common_fields(verification: Verification) -> dict[str, Any]:
    """What a verdict of any outcome says, as of now."""
    context, watch, seen = verification.context, verification.watch, verification.decisive
    sent = context.now if watch.judge.sent is None else watch.judge.sent
    view = seen.view if seen else context.view

    return {
        "expect": verification.postcondition.expect.text,
        "actions": verification.actions,
        "step": verification.postcondition.step,
        "before": dict(watch.values_before),
        "after": dict(seen.values if seen else {}),
        "sent_at": sent,
        "decided_after": max(0.0, context.now - sent),
        "receipts": tuple(each.receipt for each in verification.deliveries),
        "route": verification.spot and verification.spot.route,
        "scene": verification.scene,
        "only_reacted": verification.postcondition.expect.only_reacted,
        "disturbed_by": tuple(watch.disturbed_by),
        "warnings": (*watch.warnings, *dict.fromkeys(seen.view.notes if seen else ())),
        "frame_before": picture_of(watch.before),
        "frame_after": picture_of(view),
        "change_source": LiveChanges(Observed.by(watch, view), context.secrets, context.recorded_changes),
    }


def confirmed_late(verification: Verification, earlier: Verdict) -> Confirmed:
    """The verdict that a success after the `earlier` one amounts to."""
    after = verification.context.now - earlier.sent_at
    verdict = Confirmed(**common_fields(verification))
    return replace(verdict, number=earlier.number, sent_at=earlier.sent_at, decided_after=after)


def leave_open(verification: Verification, reason: Reason, because: str) -> Verdict:
    """Ends the watch with an undetermined verdict."""
    verification.dismiss()
    return announce(verification, Undetermined(**common_fields(verification), reason=reason, because=because))


def announce(verification: Verification, verdict: Verdict, replaces: Verdict | None = None) -> Verdict:
    context, verification.verdict = verification.context, verdict
    if verification.postcondition.counted:
        context.memory.verdicts += 1
        verification.verdict = verdict = replace(verdict, number=context.memory.verdicts)
        if verification.evidence.miss is None and getattr(verdict, "basis", None) != "model":
            rate_route(context, verification.scene, verification.spot, verdict)
        context.write(events.Decided(verdict, replaces, verification))
    return verdict


def picture_of(view: View) -> Image | None:
    """The view's picture as BGR, read-only, without a copy."""
    if view.frame is None:
        return None
    picture = view.frame.image[..., :3]
    picture.flags.writeable = False
    return picture
