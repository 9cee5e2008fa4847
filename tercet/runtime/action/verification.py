"""One postcondition on trial: its watch, what was sent, and the verdict that comes of them."""

from dataclasses import replace
from typing import Any

from tercet.blame.evidence import Evidence
from tercet.core import events
from tercet.core.actions import Action, describe, without_secrets
from tercet.core.images import Image
from tercet.core.receipt import Receipt
from tercet.core.times import QUIET, Times
from tercet.core.verdict import Confirmed, Reason, Refuted, Undetermined, Verdict
from tercet.grounding.routes import Spot
from tercet.runtime.action.attributor import with_opinion
from tercet.runtime.action.collector import EvidenceCollector
from tercet.runtime.action.probes import Inquiry, find_cause
from tercet.runtime.action.reading_probes import Case
from tercet.runtime.context import Interrupted, RunContext, Task
from tercet.sensors.traits import Trait
from tercet.sensors.view import View
from tercet.verification.judge import DESPITE_MOTION
from tercet.verification.postcondition import Postcondition
from tercet.verification.tracker import Moment
from tercet.verification.watch import Watch

AFTERWATCH = 60.0  # seconds past `timeout` that an idle runtime goes on looking for an amendment
LATE_ALLOWANCE = 1.25  # times as long as a step once took, which it is given from then on
UNHURRIED = 1.0  # seconds of `respond`; a faster step cannot wait for the hover probe
HOVERING = 2.5  # seconds that the hover probe takes at most


class Verification:
    """Begins on the last frame before the action, and watches until the next action."""

    def __init__(
        self,
        context: RunContext,
        postcondition: Postcondition,
        actions: tuple[Action, ...] = (),
        *,
        origin: View | None = None,
        acted: bool = True,
        despite_motion: float = DESPITE_MOTION,
    ) -> None:
        self.context, self.postcondition, self.actions = context, postcondition, actions
        self.before = context.pipeline.snapshot(postcondition.params)
        self.scene = postcondition.scene or context.arbiter.scene_of(self.before.frame)
        self.sent: list[tuple[Action, Spot | None, Receipt]] = []
        self.under_way = False  # an action is being sent, and has no receipt yet
        self.disturbed_by: list[str] = []
        self.verdict: Verdict | None = None
        self.evidence = Evidence()
        self.collector = EvidenceCollector(context, postcondition.expect, self.before, actions)
        self.late_success = False
        self.kept = True  # its step may still need it, so the next action does not end it
        self._window = context.window
        self._amended = False
        self._inquiry: Inquiry | None = None
        self._deadline = float("inf")
        tracker = context.pipeline.tracker() if acted or context.tracker is None else context.tracker
        tracker.actions += actions
        self.watch = Watch(
            context.pipeline,
            tracker,
            postcondition.expect,
            self.before,
            self._times(),
            fails_if=postcondition.fails_if,
            origin=origin,
            acted=acted,
            despite_motion=despite_motion,
        )
        context.trials.append(self)

    @property
    def timeout_at(self) -> float:
        return (self.watch.judge.sent or self.context.now) + self.watch.judge.times.resolved()[3]

    @property
    def spot(self) -> Spot | None:
        return next((spot for _, spot, _ in reversed(self.sent) if spot), None)

    @property
    def arrived(self) -> int:
        """How many of its actions may have reached the program."""
        return sum(not receipt.never_arrived for _, _, receipt in self.sent) + self.under_way

    @property
    def stirring(self) -> bool:
        """The postcondition is true, or the program has only just begun to move."""
        seen = self.watch.judge.last
        return seen is not None and (seen.holds is not False or self.context.now - seen.moved < QUIET)

    def about_to_act(self) -> None:
        """Ends the watch on earlier actions, whose effects could no longer be told from this one's."""
        context = self.context
        context.tracker = self.watch.tracker
        context.trials[:] = [trial for trial in context.trials if trial.kept]

    def update(self, moment: Moment) -> None:
        if self._window != self.context.window:
            return  # the frame shows another window, which is no evidence either way
        if self._inquiry and self._inquiry.moving and Trait.SEES_HOVER in self.postcondition.expect.traits:
            return  # a highlight that the probe has lit must not pass for a late success
        if self.watch.verdict is None:
            self.collector.see(moment)
        self.watch.update(moment)
        late = self.watch.amendment
        if late is not None and self.verdict is not None and not self._amended:
            self._amended, self.late_success = True, late.finding.outcome == "confirmed"
            after = late.finding.time - self.verdict.sent_at
            if self.late_success:
                self.context.patience[self._key] = LATE_ALLOWANCE * after
            self.context.journal.write(
                events.Amended(self.verdict, "success" if self.late_success else "revert", after)
            )
        if self._amended or (not self.kept and moment.time > self.timeout_at + AFTERWATCH):
            self.dismiss()

    def dismiss(self) -> None:
        if self in self.context.trials:
            self.context.trials.remove(self)

    def judge(self, delivered: float, deadline: float = float("inf")) -> Task[Verdict]:
        """Waits for the verdict on input that was delivered then."""
        self.watch.delivered(delivered)
        self._deadline = deadline
        try:
            while self.watch.verdict is None and self.context.now < deadline:
                yield
            seen = self.watch.verdict or self.watch.end("interrupted", "its time budget ran out")
            if seen.finding.outcome == "confirmed":
                self.collector.remember(self.sent)
                return self.announce(Confirmed(**self._fields()))
            if seen.finding.reason is not None:
                return self.announce(
                    Undetermined(**self._fields(), reason=seen.finding.reason, because=seen.because)
                )
            return (yield from self.refute())
        except Interrupted as interruption:
            self.leave_open("interrupted", str(interruption))
            raise

    def judge_again(self, deadline: float) -> Task[Verdict | None]:
        """After an undetermined verdict: the next one that decides, or None by the deadline."""
        earlier, self.verdict = self.verdict, None
        try:
            while self.context.now < deadline:
                self.watch.delivered(self.context.now)
                while self.watch.verdict is None and self.context.now < deadline:
                    yield
                if self.watch.verdict is not None and self.watch.verdict.finding.reason is None:
                    confirmed = self.watch.verdict.finding.outcome == "confirmed"
                    verdict = self._confirmed_late(earlier) if confirmed else (yield from self._refuted())
                    return self.announce(verdict, replaces=earlier)
            return None
        finally:
            self.verdict = earlier if self.verdict is None else self.verdict

    def late_verdict(self) -> Confirmed:
        """The verdict that a late success amounts to."""
        return self._confirmed_late(self.verdict)

    def refute(self, **known: Any) -> Task[Verdict]:
        """The verdict, with a cause. `known` is evidence of why nothing, or not all, was sent."""
        return self.announce((yield from self._refuted(**known)))

    def leave_open(self, reason: Reason, because: str) -> Verdict:
        self.dismiss()
        return self.announce(Undetermined(**self._fields(), reason=reason, because=because))

    def announce(self, verdict: Verdict, replaces: Verdict | None = None) -> Verdict:
        context, self.verdict = self.context, verdict
        if not self.postcondition.counted:
            return verdict
        context.verdicts += 1
        self.verdict = verdict = replace(verdict, number=context.verdicts)
        spot = self.spot
        if spot and isinstance(verdict, Confirmed):
            context.arbiter.record(self.scene, spot.route, confirmed=True)
        elif isinstance(verdict, Refuted) and verdict.cause == "grounding" and verdict.basis != "model":
            self.blame_route()
        context.journal.write(events.Decided(verdict, replaces, self))
        return verdict

    def blame_route(self) -> None:
        if self.spot and self.evidence.miss is None:
            self.context.arbiter.record(self.scene, self.spot.route, confirmed=False)
            self.context.arbiter.suppress(self.scene, self.spot.point, self.context.now)

    def _confirmed_late(self, earlier: Verdict | None) -> Confirmed:
        fields = self._fields()
        if earlier is not None:
            fields.update(
                number=earlier.number,
                sent_at=earlier.sent_at,
                decided_after=self.context.now - earlier.sent_at,
            )
        return Confirmed(**fields)

    def _refuted(self, **known: Any) -> Task[Refuted]:
        seen, fields = self.watch.verdict, self._fields()
        self.evidence = self.collector.evidence(self.sent, self.watch, **known)
        if seen is not None:
            fails_if = (
                self.postcondition.fails_if.text
                if seen.finding.failed and self.postcondition.fails_if
                else None
            )
            self.evidence = replace(
                self.evidence, fails_if=fails_if, before=fields["before"], after=fields["after"]
            )
            if self.evidence.reactions and (yield from self.context.resolve(seen.moment.reacted)) is not True:
                self.evidence = replace(self.evidence, reactions=())  # a clock turned over, or a timer fired
        case = None if seen is None else Case(self.postcondition.expect, self.watch.origin, seen.view)
        self._inquiry = Inquiry(self.context, self.evidence, self.collector.before, case, self._may_hover())
        blame = yield from find_cause(self._inquiry)
        self.collector.remember_failure(self.evidence, blame)
        verdict = Refuted(
            **fields, cause=blame.cause, basis=blame.basis, evidence=blame.evidence, because=blame.because
        )
        return verdict if self.postcondition.urgent else (yield from with_opinion(self.context, verdict))

    def _may_hover(self) -> bool:
        """Not for other code's input, in a hurry, or where a mere change would pass for a late success."""
        ours = bool(self.sent) and self.sent[-1][2].pressed is not None
        hurried = self.postcondition.urgent or self.watch.judge.times.resolved()[2] < UNHURRIED
        in_time = self.context.now + HOVERING < self._deadline
        return ours and in_time and not hurried and Trait.ANY_CHANGE not in self.postcondition.expect.traits

    def _fields(self) -> dict[str, Any]:
        context, seen = self.context, self.watch.amendment if self.late_success else self.watch.verdict
        sent = self.watch.judge.sent
        sent = context.now if sent is None else sent

        def shown(values: dict[str, Any]) -> dict[str, Any]:
            return {context.hide_secrets(name): context.hide_secrets(value) for name, value in values.items()}

        return {
            "expect": context.hide_secrets(self.postcondition.expect.text),
            "actions": tuple(map(without_secrets, self.actions)),
            "step": self.postcondition.step,
            "before": shown(self.watch.values_before),
            "after": shown(seen.values if seen else {}),
            "sent_at": sent,
            "decided_after": max(0.0, context.now - sent),
            "receipts": tuple(receipt for _, _, receipt in self.sent),
            "route": self.spot and self.spot.route,
            "scene": self.scene,
            "only_reacted": self.postcondition.expect.only_reacted,
            "disturbed_by": tuple(self.disturbed_by),
            "frame_before": picture_of(self.before),
            "frame_after": picture_of(seen.view if seen else context.pipeline.view),
        }

    @property
    def _key(self) -> str:
        return self.postcondition.step or f"{describe(self.actions)} {self.postcondition.expect.text}"

    def _times(self) -> Times:
        times = self.postcondition.times.over(self.context.settings.times)
        learnt = self.context.patience.get(self._key)
        return Times(respond=learnt).over(times) if learnt and learnt > times.resolved()[2] else times


def picture_of(view: View) -> Image | None:
    """The view's picture as BGR, read-only, without a copy."""
    if view.frame is None:
        return None
    picture = view.frame.image[..., :3]
    picture.flags.writeable = False
    return picture
