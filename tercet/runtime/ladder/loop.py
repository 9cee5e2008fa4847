"""Carries one step's own action to a confirmed verdict, or up the ladder until nothing is left."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tercet.core.actions import describe
from tercet.core.commands import Consult
from tercet.core.errors import TercetError
from tercet.core.verdict import Confirmed, Refuted, Undetermined
from tercet.runtime.action.attempt import attempt
from tercet.runtime.action.judging import judge_again
from tercet.runtime.action.targeting import Steer, routes_of
from tercet.runtime.action.unjudged import refocus, send_unjudged
from tercet.runtime.action.verdicts import confirmed_late, picture_of
from tercet.runtime.action.verification import Verification
from tercet.runtime.ladder.advice import advice_as_data, advice_from_data
from tercet.runtime.ladder.log import RunLog
from tercet.runtime.ladder.resending import is_complete, is_torn, may_repeat, unsent
from tercet.runtime.ladder.revision import revise_causes
from tercet.runtime.ladder.rungs import Ladder, Means, Rung
from tercet.runtime.plan.planfile import Places
from tercet.runtime.plan.steps import Actions, Step
from tercet.runtime.progress import fingerprint
from tercet.runtime.recovery import Situation
from tercet.runtime.tasks import Task
from tercet.sensors.view import View
from tercet.verification.judge import DESPITE_MOTION
from tercet.verification.postcondition import Postcondition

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


RunSteps = Callable[[tuple[Step, ...], float], Task[Failure | None]]  # the steps, and their deadline


class _GiveUpError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class RecoveryLoop:
    """`run_advice` runs the steps that a callback returns. Without it, no callback is asked."""

    def __init__(
        self,
        log: RunLog,
        step: Step,
        postcondition: Postcondition,
        deadline: float,
        run_advice: RunSteps | None,
        *,
        once: bool,
        origin: View | None = None,
    ) -> None:
        self.attempts: list[Verification] = []
        self._log, self._context, self._step, self._postcondition = log, log.context, step, postcondition
        self._deadline, self._run_advice, self._once, self._origin = deadline, run_advice, once, origin
        self._recovery = log.context.settings.recovery
        self._options = [option for option in step.options if option or not step.children]
        if not step.children:
            distrusted = {
                each: log.context.distrusts(step.thing(index)) for index, each in enumerate(step.options)
            }
            self._options.sort(key=distrusted.__getitem__)
        self._attempts_left = step.written.budget.attempts or ATTEMPTS + len(step.options) - 1
        self._option: Actions = ()
        self._actions: Actions = ()  # what is left to send of that option
        self._steer = Steer(careful=once)
        self._ladder = Ladder()
        self._stall = log.context.memory.stall_of(step.name, step.written.budget.stall)
        self._replanned = 0  # attempts that had been made when other steps last ran

    def run(self, judged: Verification | None = None) -> Task[Failure | None]:
        """`judged` is the verification of a parent's postcondition, which its children have tried to meet."""
        try:
            if judged is None:
                self._next_option()
                yield from self._attempt()
            else:
                self.attempts.append(judged)
            while not (yield from self._succeeded(self.attempts[-1])):
                self.attempts[-1].dismiss()
                yield from self._attempt()
        except _GiveUpError as end:
            return end.failure
        finally:
            for each in self.attempts:
                each.watch.kept = False
                if each.verdict is None:  # a reflex was ended in the middle
                    each.dismiss()
        self._context.memory.distrust.worked(self._thing())
        self._log.progress.confirmed()
        if isinstance(self.attempts[-1].verdict, Confirmed):
            revise_causes(self.attempts[:-1], self.attempts[-1], self._replanned)
        return None

    def _attempt(self) -> Task[Verification]:
        self._attempts_left -= 1
        first = self._replanned == len(self.attempts) or not any(each.arrived for each in self.attempts)
        return attempt(
            self._context,
            self._postcondition,
            self._actions,
            self.attempts,
            requires=self._step.requires if first and not self._step.children else None,
            origin=self._origin,
            steer=self._steer,
            budget=self._deadline,
        )

    def _succeeded(self, last: Verification) -> Task[bool]:
        """False means that the next attempt has been prepared. With none left, it gives up."""
        if self._origin is None and (last.arrived or not last.actions):
            self._origin = last.watch.origin
        if isinstance(last.verdict, Undetermined):
            yield from self._wait_out(last, last.verdict)
        verdict = last.verdict
        if isinstance(verdict, Undetermined):
            raise self._give_up(f"{verdict.reason}: {verdict.because}", unknown=True)
        if isinstance(verdict, Refuted):
            yield from self._recover(last, verdict)
            if last.late_success:
                self._log.verdicts.append(confirmed_late(last, verdict))
        return isinstance(verdict, Confirmed) or last.late_success

    def _wait_out(self, last: Verification, verdict: Undetermined) -> Task[None]:
        """Undetermined never climbs and never repeats the action: it clears the view and judges again."""
        context, step = self._context, self._step
        if not last.is_watched or context.now >= self._deadline:
            return
        if context.windows.obstruction() and self._recovery.retry:
            yield from refocus(context)
        if step.clear:
            self._log.note(f"{step.name}: to see again, {describe(step.clear)}")
            yield from send_unjudged(context, step.clear, self._postcondition.urgent)
        budgeted = step.written.budget.seconds is not None
        until = self._deadline if budgeted else min(self._deadline, context.now + (WAITS - 1) * step.timeout)
        yield from judge_again(last, verdict, until)

    def _recover(self, last: Verification, verdict: Refuted) -> Task[None]:
        """Climbs until a rung has prepared another attempt, or the last one has succeeded after all."""
        context = self._context
        stalled = yield from self._no_progress(last)
        yield from self._wait_for_late_answer(last)
        if not last.late_success and last.arrived and verdict.cause in ("grounding", "action", "game"):
            context.memory.distrust.failed(self._thing(), context.now)
        cause = f"cause {verdict.cause}: {verdict.because}"
        while not last.late_success:
            if last.watch.coincidence and is_complete(last) and not self._step.written.repeatable:
                raise self._give_up("it came true too late to be tied to the action", unknown=True)
            if context.now + last.watch.timing.respond * bool(last.arrived) >= self._deadline:
                raise self._give_up(f"its time budget ran out; {cause}")
            rung = self._ladder.next(verdict, Means() if stalled else self._means(last, verdict))
            if rung is Rung.SAFE_STATE:
                raise self._give_up(stalled or cause)
            if (yield from _RUNGS[rung](self, last, verdict)):
                return

    def _wait_for_late_answer(self, last: Verification) -> Task[None]:
        """A slow program may still answer the input, so it must not be sent again yet."""
        context, watch = self._context, last.watch
        free = self._step.written.repeatable and self._attempts_left > 0
        if free or not is_complete(last) or not last.is_watched or last.evidence.fails_if is not None:
            return
        until = min(watch.timeout_at, self._deadline)
        while last.is_watched and (context.now < until or watch.is_reading(until)):
            yield
        # An effect that has only just shown still needs its `hold`.
        until = min(context.now + DESPITE_MOTION + 1, self._deadline)
        while last.is_watched and watch.is_promising and (context.now < until or watch.is_reading(until)):
            yield

    def _no_progress(self, last: Verification) -> Task[str | None]:
        context, frame = self._context, self._context.view.frame
        if not self._recovery.no_progress or not last.arrived or frame is None:
            return None
        state = f"{fingerprint(frame.image)} {last.evidence.after}"
        sign = self._log.progress.refuted(state, bool(last.evidence.reactions))
        if sign is None and self._step.progress is not None:
            value = yield from context.read(self._step.progress, self._postcondition.params)
            sign = self._stall.reads(value, context.now)
        return sign and f"no progress: {sign}"

    def _means(self, last: Verification, verdict: Refuted) -> Means:
        may_send, repeatable = self._may_send(last), self._step.written.repeatable
        retry = may_send and may_repeat(last, repeatable=repeatable) and last.evidence.miss is None
        lost = last.arrived < len(last.actions) and verdict.cause != "grounding"
        other = may_send and (bool(self._options) or self._failed_route(last, verdict) is not None)
        return Means(
            self._recovery.retry and retry, lost or repeatable, self._recovery.alternatives and other
        )

    def _may_send(self, last: Verification) -> bool:
        """Whether anything more may be sent for this step."""
        spent = self._once and (any(map(is_complete, self.attempts)) or is_torn(last))
        return self._attempts_left > 0 and not spent

    def _failed_route(self, last: Verification, verdict: Refuted) -> str | None:
        """The route to avoid, if the target has another."""
        target, spot = last.evidence.target, last.evidence.spot
        on_target = verdict.cause != "grounding" and (
            verdict.basis not in ("default", "model") or last.evidence.probes.get("locate")
        )
        if target is None or spot is None or on_target or not may_repeat(last, elsewhere=True):
            return None
        others = set(routes_of(self._context, target)) - {spot.route, *self._steer.avoid}
        return spot.route if others else None

    # Each rung returns whether it has prepared another attempt.

    def _retry(self, last: Verification, verdict: Refuted) -> Task[bool]:
        self._actions = unsent(last) or self._option
        self._log.climbed(self._step.name, Rung.RETRY, f"refocus, then {describe(self._actions)}")
        yield from refocus(self._context)
        self._steer = replace(self._steer, jitter=bool(last.arrived), raised=True)
        return True

    def _alternative(self, last: Verification, verdict: Refuted) -> Task[bool]:
        route = self._failed_route(last, verdict)
        if route is None:
            self._next_option()
        else:
            self._actions = unsent(last) or self._option
            self._steer = replace(self._steer, avoid=(*self._steer.avoid, route), jitter=False)
        what = describe(self._actions) + (" by another route" if route else "")
        self._log.climbed(self._step.name, Rung.ALTERNATIVE, what)
        if verdict.cause == "execution":
            yield from refocus(self._context)
        return True

    def _replan(self, last: Verification, verdict: Refuted) -> Task[bool]:
        context, step = self._context, self._step
        if last.unmet is not None and self._attempts_left > 0 and self._recovery.retry:
            self._log.climbed(step.name, Rung.REPLAN, "look again")
            respond = context.settings.timing(self._postcondition.times).respond
            until = min(context.now + respond, self._deadline)
            while context.now < until:
                if (yield from context.read(last.unmet.condition, last.unmet.params)) is True:
                    return True
                yield
        return (yield from self._ask(Rung.REPLAN, self._recovery.replan, last))

    def _advisor(self, last: Verification, verdict: Refuted) -> Task[bool]:
        return self._ask(Rung.ADVISOR, self._recovery.advisor, last)

    def _ask(self, rung: Rung, callback: Callable[[Situation], Any] | None, last: Verification) -> Task[bool]:
        context, log, step, subject = self._context, self._log, self._step, rung.name.lower()
        if callback is None or self._run_advice is None:
            return False
        log.climbed(step.name, rung, f"ask the {subject} callback")
        wanted = self._postcondition
        compiler = context.settings.compiler(context.program, wanted.params, Places("advice"))
        compiler = replace(compiler, guards=context.guards, times=wanted.times, urgent=wanted.urgent)
        verdicts = tuple(each.verdict for each in self.attempts if each.verdict is not None)
        situation = Situation(step.written, verdicts, tuple(log.account), picture_of(context.view), compiler)
        until = min(context.now + self._recovery.callback_seconds, self._deadline)
        consult = Consult(subject, lambda: advice_as_data(callback(context.secrets.scrub(situation))))
        reply = yield from context.command(consult, until)
        if last.late_success:
            return False
        try:
            if reply is None or reply.error:
                raise TercetError(reply.error if reply else "it did not answer in time")
            steps, actions = advice_from_data(reply.value, compiler)
        except TercetError as error:
            log.note(f"{step.name}: the {subject} callback failed: {error}")
            return False
        return bool(steps or actions) and (yield from self._follow(steps, actions, last, self._run_advice))

    def _follow(
        self, steps: tuple[Step, ...], actions: Actions, last: Verification, run: RunSteps
    ) -> Task[bool]:
        self._attempts_left = max(self._attempts_left, 1)
        if not self._may_send(last):
            self._log.note(
                f"{self._step.name}: the advice was not followed, since the step may run only once"
            )
            return False
        if actions:
            self._options.insert(0, actions)
            self._next_option()
            return True
        last.dismiss()
        failure = yield from run(steps, self._deadline)
        if failure is not None:
            if failure.unknown:
                raise _GiveUpError(failure)
            return False
        self._replanned = len(self.attempts)
        origin, wanted = self._origin or last.watch.origin, self._postcondition
        if (yield from self._context.read(wanted.expect, wanted.params, origin=origin)) is True:
            self._origin, self._actions = origin, ()  # they have done its work, so it is only judged
            return True
        if not may_repeat(last, elsewhere=True):
            return False
        self._origin, self._actions = None, self._option  # other steps have run, so `@` starts afresh
        return True

    def _next_option(self) -> None:
        self._option = self._actions = self._options.pop(0)
        self._steer = Steer(careful=self._once)

    def _thing(self) -> str:
        known = self._option in self._step.options
        return self._step.thing(self._step.options.index(self._option) if known else 0)

    def _give_up(self, why: str, unknown: bool = False) -> _GiveUpError:
        return _GiveUpError(Failure(self._step.name, why, unknown))


_RUNGS = {
    Rung.RETRY: RecoveryLoop._retry,
    Rung.ALTERNATIVE: RecoveryLoop._alternative,
    Rung.REPLAN: RecoveryLoop._replan,
    Rung.ADVISOR: RecoveryLoop._advisor,
}
