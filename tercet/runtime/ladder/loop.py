"""Carries one step's own action to a confirmed verdict, or up the ladder until nothing is left."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import cv2

from tercet.blame.recovery import Remedy, remedy_by_place, revise
from tercet.core import events
from tercet.core.actions import Type, describe
from tercet.core.commands import Consult
from tercet.core.errors import TercetError
from tercet.core.verdict import Confirmed, Refuted, Undetermined
from tercet.runtime.action.attempt import attempt, refocus, send_unjudged
from tercet.runtime.action.targeting import Steer, routes_of
from tercet.runtime.action.verification import Verification, picture_of
from tercet.runtime.context import Task
from tercet.runtime.ladder.advice import advice_as_data, advice_from_data
from tercet.runtime.ladder.rungs import Ladder, Means, Rung
from tercet.runtime.plan.steps import Actions, Step
from tercet.runtime.recovery import Situation
from tercet.sensors.view import View
from tercet.verification.postcondition import Postcondition

if TYPE_CHECKING:
    from tercet.runtime.interpreter.run import PlanRun

ATTEMPTS = 3  # for a step with no budget, and one more for each fallback
WAITS = 3  # times its `timeout` that a step with no budget waits for an undetermined verdict to clear


@dataclass(frozen=True, slots=True)
class Failure:
    step: str
    why: str
    unknown: bool = False  # the last action may or may not have had its effect
    final: bool = False  # a `once` step was sent, so nothing above it may try another way

    @property
    def recoverable(self) -> bool:
        return not self.unknown and not self.final


class RecoveryLoop:
    def __init__(
        self,
        plan_run: "PlanRun",
        step: Step,
        postcondition: Postcondition,
        deadline: float,
        *,
        once: bool,
        origin: View | None = None,
    ) -> None:
        self.trials: list[Verification] = []
        self._plan_run, self._context, self._step, self._postcondition = (
            plan_run,
            plan_run.context,
            step,
            postcondition,
        )
        self._deadline, self._once, self._origin = deadline, once, origin
        self._options = [option for option in step.options if option or not step.children]
        if self._context.settings.recovery.distrust and not step.children:
            order = {
                option: plan_run.distrusts(step.thing(index)) for index, option in enumerate(step.options)
            }
            self._options.sort(key=order.__getitem__)
        self._attempts = step.written.budget.attempts or ATTEMPTS + len(step.options) - 1
        self._actions: Actions = ()  # what is left to send of the present option
        self._option: Actions = ()
        self._steer = Steer(careful=once)
        self._ladder = Ladder()
        self._stall = self._context.stall_of(step.name, step.written.budget.stall)
        self._replanned_after = -1  # the index of the last trial before other steps ran

    def run(self, judged: Verification | None = None) -> Task[Failure | None]:
        """`judged` is the trial of a parent's postcondition, which its children have tried to meet."""
        try:
            if judged is None:
                self._next_option()
            else:
                self.trials.append(judged)
            return (yield from self._rounds(judged))
        finally:
            for trial in self.trials:
                trial.kept = False
                if trial.verdict is None:  # a reflex was ended in the middle
                    trial.dismiss()

    def _rounds(self, trial: Verification | None) -> Task[Failure | None]:
        while True:
            trial = trial or (yield from self._attempt())
            self._origin = self._origin or (
                trial.watch.origin if trial.arrived or not trial.actions else None
            )
            if isinstance(trial.verdict, Undetermined):
                yield from self._wait_out(trial)
            verdict = trial.verdict
            if isinstance(verdict, Undetermined):
                return self._failure(f"{verdict.reason}: {verdict.because}".rstrip(": "), unknown=True)
            if isinstance(verdict, Refuted):
                outcome = yield from self._recover(trial, verdict)
                if outcome is None:
                    trial.dismiss()
                    trial = None
                    continue
                if isinstance(outcome, Failure):
                    return outcome
            self._succeed(trial)
            return None

    def _attempt(self) -> Task[Verification]:
        self._attempts -= 1
        first = (
            not any(trial.arrived for trial in self.trials) or self._replanned_after == len(self.trials) - 1
        )
        return (
            yield from attempt(
                self._context,
                self._postcondition,
                self._actions,
                requires=self._step.requires if first and not self._step.children else None,
                origin=self._origin,
                steer=self._steer,
                budget=self._deadline,
                keep=self.trials,
            )
        )

    def _wait_out(self, trial: Verification) -> Task[None]:
        """Undetermined never climbs and never repeats the action: it clears the view and judges again."""
        context, step = self._context, self._step
        if trial not in context.trials or context.now >= self._deadline:
            return
        if context.obstruction() and context.settings.recovery.retry:
            yield from refocus(context)
        if step.clear:
            self._plan_run.note(f"{step.name}: to see again, {describe(step.clear)}")
            yield from send_unjudged(context, step.clear, self._postcondition.urgent)
        budgeted = step.written.budget.seconds is not None
        until = self._deadline if budgeted else min(self._deadline, context.now + (WAITS - 1) * step.timeout)
        yield from trial.judge_again(until)

    def _recover(self, trial: Verification, verdict: Refuted) -> Task[Failure | bool | None]:
        """None to attempt again, True if the postcondition has come true after all, or the failure."""
        context = self._context
        sign = yield from self._no_progress(trial)
        if self._must_watch(trial):
            while context.now < min(trial.timeout_at, self._deadline) and not trial.late_success:
                yield
            yield from self._outlast_activity(trial)
        if trial.late_success:
            self._plan_run.verdicts.append(trial.late_verdict())
            return True
        if verdict.cause in ("grounding", "action", "game") and trial.arrived:
            context.distrust.failed(self._thing(), context.now)
        while context.now + trial.watch.judge.times.resolved()[2] * bool(trial.arrived) < self._deadline:
            rung = self._ladder.next(
                verdict, Means(False, False, False) if sign else self._means(trial, verdict)
            )
            if rung is Rung.SAFE_STATE:
                return self._failure(sign or f"cause {verdict.cause}: {verdict.because}")
            outcome = yield from _RUNGS[rung](self, trial, verdict)
            if outcome is not False:
                return outcome
        return self._failure(f"its time budget ran out; cause {verdict.cause}: {verdict.because}")

    def _outlast_activity(self, trial: Verification) -> Task[None]:
        """An effect that has just shown still needs its `hold`, and must not be answered with a retry."""
        until = min(self._context.now + trial.watch.judge.despite_motion + 1, self._deadline)
        while self._context.now < until and not trial.late_success and trial.stirring:
            yield

    def _must_watch(self, trial: Verification) -> bool:
        """Whether a slow program may still answer the input, so that it must not be sent again yet."""
        free = self._step.written.repeatable and self._attempts > 0
        complete = trial.arrived == len(trial.actions) and trial.actions
        return (
            bool(complete) and trial in self._context.trials and not free and trial.evidence.fails_if is None
        )

    def _no_progress(self, trial: Verification) -> Task[str | None]:
        context, frame = self._context, self._context.pipeline.view.frame
        if not context.settings.recovery.no_progress or not trial.arrived or frame is None:
            return None
        thumbnail = cv2.resize(frame.image[::4, ::4], (32, 24), interpolation=cv2.INTER_AREA)[..., :3] // 16
        state = f"{hashlib.sha256(thumbnail.tobytes()).hexdigest()} {trial.evidence.after}"
        sign = self._plan_run.progress.refuted(state, bool(trial.evidence.reactions))
        if sign is None and self._step.progress is not None:
            sign = self._stall.reads(
                (yield from context.read(self._step.progress, self._postcondition.params)), context.now
            )
        return sign and f"no progress: {sign}"

    def _means(self, trial: Verification, verdict: Refuted) -> Means:
        recovery, resendable = self._context.settings.recovery, self._may_send(trial)
        unsent = trial.arrived < len(trial.actions) and verdict.cause != "grounding"
        retry = recovery.retry and resendable and self._may_repeat(trial) and trial.evidence.miss is None
        alternative = resendable and (bool(self._options) or self._other_route(trial, verdict) is not None)
        return Means(retry, unsent or self._step.written.repeatable, recovery.alternatives and alternative)

    def _may_send(self, trial: Verification) -> bool:
        """Whether anything more may be sent for this step."""
        whole = any(each.actions and each.arrived == len(each.actions) for each in self.trials)
        return self._attempts > 0 and not (self._once and (whole or self._torn(trial)))

    def _torn(self, trial: Verification) -> bool:
        return any(receipt.refused and not receipt.never_arrived for _, _, receipt in trial.sent)

    def _may_repeat(self, trial: Verification, *, elsewhere: bool = False) -> bool:
        """Never an action that had a visible wrong effect, nor a text that was typed."""
        if not trial.actions:
            return False
        if trial.arrived < len(trial.actions) and not self._torn(trial):
            return True  # only what never arrived will be sent
        if any(isinstance(action, Type) and action.target is None for action in trial.actions):
            return False
        fills = all(isinstance(action, Type) for action in trial.actions)
        confounded = self._step.written.repeatable or trial.disturbed_by
        reacted = trial.evidence.reactions or trial.evidence.led_up
        return elsewhere or fills or not (trial.evidence.changed or (reacted and not confounded))

    def _other_route(self, trial: Verification, verdict: Refuted) -> str | None:
        """The route to avoid, if the target has another."""
        target, spot = trial.evidence.target, trial.evidence.spot
        on_target = verdict.cause != "grounding" and (
            verdict.basis not in ("default", "model") or trial.evidence.probes.get("locate")
        )
        if target is None or spot is None or on_target or not self._may_repeat(trial, elsewhere=True):
            return None
        return (
            spot.route if set(routes_of(self._context, target)) - {spot.route, *self._steer.avoid} else None
        )

    def _retry(self, trial: Verification, verdict: Refuted) -> Task[Failure | bool | None]:
        self._resume(trial)
        self._plan_run.climbed(self._step.name, Rung.RETRY, f"refocus, then {describe(self._actions)}")
        yield from refocus(self._context)
        self._steer = replace(self._steer, jitter=bool(trial.arrived), raised=True)
        return None

    def _alternative(self, trial: Verification, verdict: Refuted) -> Task[Failure | bool | None]:
        route = self._other_route(trial, verdict)
        if route is None:
            self._next_option()
        else:
            self._resume(trial)
            self._steer = replace(self._steer, avoid=(*self._steer.avoid, route), jitter=False)
        self._plan_run.climbed(
            self._step.name,
            Rung.ALTERNATIVE,
            describe(self._actions) + (" by another route" if route else ""),
        )
        if verdict.cause == "execution":
            yield from refocus(self._context)
        return None

    def _replan(self, trial: Verification, verdict: Refuted) -> Task[Failure | bool | None]:
        context, step = self._context, self._step
        if (
            verdict.evidence == "precondition_false"
            and step.requires
            and self._attempts > 0
            and context.settings.recovery.retry
        ):
            self._plan_run.climbed(step.name, Rung.REPLAN, "look again")
            until = min(
                context.now + self._postcondition.times.over(context.settings.times).resolved()[2],
                self._deadline,
            )
            while context.now < until:
                if (yield from context.read(step.requires, self._postcondition.params)) is True:
                    return None
                yield
        return (yield from self._ask(Rung.REPLAN, context.settings.recovery.replan, trial))

    def _advisor(self, trial: Verification, verdict: Refuted) -> Task[Failure | bool | None]:
        return (yield from self._ask(Rung.ADVISOR, self._context.settings.recovery.advisor, trial))

    def _ask(
        self, rung: Rung, callback: Callable[[Situation], Any] | None, trial: Verification
    ) -> Task[Failure | bool | None]:
        context, plan_run, step, subject = self._context, self._plan_run, self._step, rung.name.lower()
        if callback is None or plan_run.advised:
            return False
        plan_run.climbed(step.name, rung, f"ask the {subject} callback")
        verdicts = tuple(each.verdict for each in self.trials if each.verdict is not None)
        preparer, picture = plan_run.preparer(self._postcondition), picture_of(context.pipeline.view)
        situation = Situation(step.written, verdicts, tuple(plan_run.account), picture, preparer)
        until = min(context.now + context.settings.recovery.callback_seconds, self._deadline)
        reply = yield from context.command(
            Consult(subject, lambda: advice_as_data(callback(situation))), until
        )
        if trial.late_success:
            plan_run.verdicts.append(trial.late_verdict())
            return True
        try:
            if reply is None or reply.error:
                raise TercetError(reply.error if reply else "it did not answer in time")
            steps, actions = advice_from_data(reply.value, preparer)
        except TercetError as error:
            plan_run.note(f"{step.name}: the {subject} callback failed: {error}")
            return False
        return (yield from self._follow(steps, actions, trial)) if steps or actions else False

    def _follow(
        self, steps: tuple[Step, ...], actions: Actions, trial: Verification
    ) -> Task[Failure | bool | None]:
        context = self._context
        self._attempts = max(self._attempts, 1)
        if not self._may_send(trial):
            self._plan_run.note(
                f"{self._step.name}: the advice was not followed, since the step may run only once"
            )
            return False
        if actions:
            self._options.insert(0, actions)
            self._next_option()
            return None
        trial.dismiss()
        failure = yield from self._plan_run.advised_steps(steps, self._deadline)
        if failure is not None:
            return failure if failure.unknown else False
        self._replanned_after = len(self.trials) - 1
        origin = self._origin or trial.watch.origin
        if (
            yield from context.read(self._postcondition.expect, self._postcondition.params, origin=origin)
        ) is True:
            self._origin, self._actions = origin, ()  # they have done its work, so it is only judged
            return None
        if not self._may_repeat(trial, elsewhere=True):
            return False
        self._origin, self._actions = None, self._option  # other steps have run, so `@` starts afresh
        return None

    def _next_option(self) -> None:
        self._option = self._actions = self._options.pop(0)
        self._steer = Steer(careful=self._once)

    def _resume(self, trial: Verification) -> None:
        """Sends again from the first action that never arrived; if all did, from the start."""
        partial = trial.arrived < len(trial.actions) and not self._torn(trial)
        self._actions = trial.actions[trial.arrived :] if partial else self._option

    def _succeed(self, trial: Verification) -> None:
        self._context.distrust.worked(self._thing())
        self._plan_run.progress.confirmed()
        for index, earlier in enumerate(self.trials[:-1] if isinstance(trial.verdict, Confirmed) else ()):
            was = earlier.verdict
            if isinstance(was, Refuted) and (blame := revise(was, self._remedy(index, earlier, trial))):
                now = replace(was, **asdict(blame))
                if now.cause == "grounding" != was.cause:
                    earlier.blame_route()
                self._context.journal.write(events.Revised(was, now))

    def _remedy(self, index: int, failed: Verification, worked: Verification) -> Remedy:
        if index <= self._replanned_after:
            return "other_state"
        by_place = remedy_by_place(*(each.spot.point if each.spot else None for each in (failed, worked)))
        if by_place != "same" or failed.actions[-1:] != worked.actions[-1:]:
            return "other_action" if by_place == "same" else by_place
        return (
            "felt_press" if failed.evidence.felt is False and worked.collector.felt(worked.sent) else "same"
        )

    def _thing(self) -> str:
        known = self._option in self._step.options
        return self._step.thing(self._step.options.index(self._option) if known else 0)

    def _failure(self, why: str, unknown: bool = False) -> Failure:
        return Failure(self._step.name, why, unknown)


_RUNGS = {
    Rung.RETRY: RecoveryLoop._retry,
    Rung.ALTERNATIVE: RecoveryLoop._alternative,
    Rung.REPLAN: RecoveryLoop._replan,
    Rung.ADVISOR: RecoveryLoop._advisor,
}
