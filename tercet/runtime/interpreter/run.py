"""One call of `pursue` or `run`: its time limit, the safe state and the hand-off."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from tercet.core import events
from tercet.core.commands import Consult, Release
from tercet.core.verdict import Done, HandedOff, Result
from tercet.runtime.action.attempt import OVERTIME
from tercet.runtime.action.unjudged import send_unjudged
from tercet.runtime.context import RunContext
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.steps import Interpreter
from tercet.runtime.ladder.log import RunLog
from tercet.runtime.ladder.loop import Failure
from tercet.runtime.ladder.rungs import Rung
from tercet.runtime.plan.steps import CompiledPlan, Step
from tercet.runtime.tasks import Interrupted, Task

SAFE_STATE_SECONDS = 60.0


class PlanRun:
    def __init__(
        self, context: RunContext, plan: CompiledPlan, keys: OnceKeys, *, reflex: bool = False
    ) -> None:
        self.context, self.plan, self.reflex = context, plan, reflex
        self.log = RunLog(context)
        self._interpreter = Interpreter(self.log, keys, reflex=reflex)

    def run(self) -> Task[Result]:
        context, recovery = self.context, self.context.settings.recovery
        safe = False
        try:
            failure = yield from self._within_the_limit(
                context.now + (self.plan.guards.run_seconds or math.inf)
            )
            if failure is not None and not failure.unknown and self.plan.safe_state and recovery.safe_state:
                safe = yield from self._go_safe(failure)
        except Interrupted as interruption:
            unknown = not self.log.verdicts or self.log.verdicts[-1].outcome == "undetermined"
            failure = Failure(self._interpreter.at or self.plan.steps[0].name, str(interruption), unknown)
        failure = failure or next(iter(self._interpreter.passed_over), None)
        if failure is None:
            return Done(verdicts=tuple(self.log.verdicts))
        result = HandedOff(
            verdicts=tuple(self.log.verdicts),
            step=failure.step,
            why=failure.why,
            unknown=failure.unknown,
            account=tuple(self.log.account),
            safe=safe,
        )
        if not self.reflex:
            context.tell(Release())
            context.write(events.Climbed(failure.step, int(Rung.HAND_OFF), "hand_off", result.why))
            if recovery.hand_off and recovery.on_hand_off is not None:
                notify = Consult(
                    "notify", partial(_without_answer, recovery.on_hand_off, context.secrets.scrub(result))
                )
                yield from context.command(notify, context.now + recovery.callback_seconds)
        return result

    def _within_the_limit(self, deadline: float) -> Task[Failure | None]:
        """Steps mind the deadline themselves. One that is in a long action or wait is cut off here."""
        steps = self._all_steps(deadline)
        try:
            while self.context.now < deadline + OVERTIME + 1:
                next(steps)
                yield
            raise Interrupted("the guards' run_seconds ran out")
        except Interrupted as interruption:
            steps.throw(interruption)
            raise
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        finally:
            steps.close()

    def _all_steps(self, deadline: float) -> Task[Failure | None]:
        if not self.reflex:
            yield  # so that a reflex whose `when` already holds goes first
        failure = yield from self._interpreter.sequence(self.plan.steps, (), deadline)
        while failure is None and self.context.windows.borrowers and not self.reflex:
            yield
        return failure

    def _go_safe(self, failure: Failure) -> Task[bool]:
        context = self.context
        self.log.climbed(failure.step, Rung.SAFE_STATE, "go to the safe state")
        yield from context.command(Release())
        deadline = context.now + SAFE_STATE_SECONDS
        for item in self.plan.safe_state:
            if not isinstance(item, Step):
                yield from send_unjudged(context, (item,), urgent=False)
            elif (yield from self._interpreter.run_advice((item,), deadline)) is not None:
                self.log.note("the safe state was not reached")
                return False
        return True


def _without_answer(callback: Callable[[HandedOff], Any], result: HandedOff) -> None:
    callback(result)
