"""Waits for the judge's finding, gets a cause for a refutation, and announces the verdict."""

import math
from dataclasses import asdict, replace

from tercet.blame.evidence import AGAIN_AND_AGAIN, Evidence
from tercet.core.commands import Consult
from tercet.core.verdict import CAUSES, REASONS, Confirmed, Refuted, Undetermined, Verdict
from tercet.runtime.action.probes import find_cause
from tercet.runtime.action.verdicts import announce, common_fields, confirmed_late, leave_open
from tercet.runtime.action.verification import Verification
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Interrupted, Task, resolve
from tercet.verification.watch import Seen

BY_ITSELF = "the postcondition came true, but without the input"


def judge(verification: Verification, delivered: float, deadline: float = math.inf) -> Task[Verdict]:
    """The verdict on input that was delivered then."""
    verification.deadline = deadline
    try:
        if verification.postcondition.overlaps and verification.lost_input:
            return (yield from refute_unsent(verification))
        seen = yield from _finding(verification, delivered, deadline)
        seen = seen or verification.watch.end("interrupted", "its time budget ran out")
        verdict: Verdict
        if seen.finding.reason is not None:
            fields, reason = common_fields(verification), seen.finding.reason
            verdict = Undetermined(**fields, reason=reason, because=seen.because or REASONS[reason])
        elif seen.finding.outcome == "confirmed" and not verification.lost_input:
            verification.collector.remember_success()
            verdict = Confirmed(**common_fields(verification))
        else:
            verdict = yield from _refuted(verification, Evidence())
        return announce(verification, verdict)
    except Interrupted as interruption:
        leave_open(verification, "interrupted", str(interruption))
        raise


def judge_again(verification: Verification, earlier: Undetermined, deadline: float) -> Task[None]:
    """Replaces an undetermined verdict, if one that decides comes by the deadline."""
    context, verification.verdict = verification.context, None
    try:
        while context.now < deadline and verification.verdict is None:
            seen = yield from _finding(verification, context.now, deadline)
            if seen is None or seen.finding.reason is not None:
                continue
            if seen.finding.outcome == "confirmed" and not verification.lost_input:
                announce(verification, confirmed_late(verification, earlier), earlier)
            else:
                announce(verification, (yield from _refuted(verification, Evidence())), earlier)
    finally:
        verification.verdict = earlier if verification.verdict is None else verification.verdict


def refute_unsent(verification: Verification, known: Evidence | None = None) -> Task[Verdict]:
    """Refutes it without a look at the screen. `known` says why nothing, or not all, was sent."""
    verification.dismiss()
    return announce(verification, (yield from _refuted(verification, known or Evidence())))


def _finding(verification: Verification, delivered: float, deadline: float) -> Task[Seen | None]:
    verification.watch.delivered(delivered)
    while verification.watch.verdict is None and verification.context.now < deadline:
        if (due := verification.watch.judge.due) > verification.context.now:
            verification.context.wake_at(due)
        yield
    return verification.watch.verdict


def _refuted(verification: Verification, known: Evidence) -> Task[Refuted]:
    context, seen, fields = verification.context, verification.watch.verdict, common_fields(verification)
    evidence = verification.collector.evidence(verification.watch, known)
    if seen is not None:
        evidence = replace(evidence, before=fields["before"], after=fields["after"])
        if evidence.reactions and (reacted := (yield from resolve(seen.moment.reacted))) is not True:
            # A clock turned over or a timer fired; or that cannot be told, and a message may still be there.
            evidence = replace(evidence, reactions=(), unexplained=reacted is not False)
        if verification.watch.is_followed:
            # What has changed is put down to the other actions.
            evidence = replace(
                evidence, after=evidence.before, reactions=(), sightings=(), opened=(), was_true=False
            )
    verification.evidence = evidence
    blame = yield from find_cause(verification)
    verification.collector.remember_failure(evidence, blame)
    if seen is not None and seen.finding.outcome == "confirmed":
        fields["warnings"] += (BY_ITSELF,)
    if seen is not None and (failures := verification.collector.failures) >= AGAIN_AND_AGAIN:
        fields["warnings"] += (f"this postcondition has now failed {failures} times in a row",)
    verdict = Refuted(**fields, **asdict(blame))
    return verdict if verification.postcondition.urgent else (yield from _with_opinion(context, verdict))


def _with_opinion(context: RunContext, verdict: Refuted) -> Task[Refuted]:
    """The verdict with the attributor's cause; or as it is, if it has a basis or no sound answer comes."""
    recovery = context.settings.recovery
    attributor = recovery.attributor
    if attributor is None or verdict.basis != "default":
        return verdict

    def ask() -> dict[str, str] | None:
        answer = attributor(context.secrets.scrub(verdict))
        if answer is None or answer[0] not in CAUSES:
            return None
        return {"cause": answer[0], "because": str(answer[1])}

    reply = yield from context.command(Consult("attributor", ask), context.now + recovery.callback_seconds)
    if reply is None or reply.value is None:
        return verdict
    because = reply.value["because"]
    return replace(verdict, cause=reply.value["cause"], basis="model", evidence="model", because=because)
