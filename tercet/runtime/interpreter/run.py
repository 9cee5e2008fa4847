"""One call of `pursue` or `run`: its verdicts, account and time limit, the safe state and the hand-off."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from tercet.core import events
from tercet.core.commands import Consult, Release
from tercet.core.verdict import Done, HandedOff, Result, Verdict
from tercet.runtime.action.attempt import OVERTIME, send_unjudged
from tercet.runtime.context import Interrupted, RunContext, Task
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.steps import Interpreter
from tercet.runtime.ladder.loop import Failure
from tercet.runtime.ladder.rungs import Rung
from tercet.runtime.plan.planfile import Places
from tercet.runtime.plan.steps import CompiledPlan, PlanCompiler, Step
from tercet.runtime.progress import ProgressMonitor
from tercet.verification.postcondition import Postcondition

ACCOUNT_LINES = 40  # the newest are kept
PICTURED = 16  # of a run's verdicts, the newest keep their frames, each of which may be 8 MB
SAFE_STATE_SECONDS = 60.0


class PlanRun:
    def __init__(
        self, context: RunContext, course: CompiledPlan, keys: OnceKeys, *, reflex: bool = False
    ) -> None:
        self.context, self.course, self.reflex = context, course, reflex
        self.verdicts: list[Verdict] = []
        self.account: deque[str] = deque(maxlen=ACCOUNT_LINES)
        self.progress = ProgressMonitor()
        self.advised = False  # the steps under way came from a callback, and get no advice of their own
        self._interpreter = Interpreter(self, keys)

    def run(self) -> Task[Result]:
        context, recovery = self.context, self.context.settings.recovery
        try:
            failure = yield from self._within_the_limit(
                context.now + (self.course.guards.run_seconds or math.inf)
            )
            if failure is not None and not failure.unknown and self.course.safe_state and recovery.safe_state:
                yield from self._go_safe(failure)
        except Interrupted as interruption:
            unknown = not self.verdicts or self.verdicts[-1].outcome == "undetermined"
            failure = Failure(self._interpreter.at or self.course.steps[0].name, str(interruption), unknown)
        failure = failure or next(iter(self._interpreter.passed_over), None)
        if failure is None:
            return Done(verdicts=tuple(self.verdicts))
        result = HandedOff(
            verdicts=tuple(self.verdicts),
            step=failure.step,
            why=context.hide_secrets(failure.why),
            unknown=failure.unknown,
            account=tuple(self.account),
        )
        if not self.reflex:
            context.tell(Release())
            context.journal.write(events.Climbed(failure.step, int(Rung.HAND_OFF), "hand_off", result.why))
            if recovery.hand_off and recovery.on_hand_off is not None:
                notify = Consult("notify", partial(_without_answer, recovery.on_hand_off, result))
                yield from context.command(notify, context.now + recovery.callback_seconds)
        return result

    def witness(self, event: events.Event) -> None:
        """Keeps the verdicts of this run, and of the reflexes that fired in it."""
        if isinstance(event, events.Decided):
            self.verdicts.append(event.verdict)
            self.note(f"{event.verdict.step}: {event.verdict}")
            if len(self.verdicts) > PICTURED:
                old = self.verdicts[-PICTURED - 1]
                self.verdicts[-PICTURED - 1] = replace(old, frame_before=None, frame_after=None)
        elif isinstance(event, events.Revised):
            for index, each in enumerate(self.verdicts):
                if (each.number, each.outcome) == (event.was.number, event.was.outcome):
                    pictures = each.frame_before, each.frame_after  # an older one has given its own up
                    self.verdicts[index] = replace(
                        event.now, frame_before=pictures[0], frame_after=pictures[1]
                    )

    def note(self, line: str) -> None:
        self.account.append(self.context.hide_secrets(line))

    def climbed(self, step: str, rung: Rung, what: str) -> None:
        self.note(f"{step}: rung {rung:d}, {rung.name.lower()}: {what}")
        self.context.journal.write(events.Climbed(step, int(rung), rung.name.lower(), what))

    def distrusts(self, thing: str) -> bool:
        return self.context.settings.recovery.distrust and self.context.distrust.holds(
            thing, self.context.now
        )

    def preparer(self, postcondition: Postcondition) -> PlanCompiler:
        return PlanCompiler(
            self.context.program,
            postcondition.params,
            self.course.guards,
            postcondition.times,
            Places("advice"),
            postcondition.urgent,
        )

    def advised_steps(self, steps: tuple[Step, ...], deadline: float) -> Task[Failure | None]:
        self.advised = True
        try:
            return (yield from self._interpreter.sequence(steps, (), deadline))
        finally:
            self.advised = False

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
        failure = yield from self._interpreter.sequence(self.course.steps, (), deadline)
        while failure is None and self.context.reflexes_at_work and not self.reflex:
            yield
        return failure

    def _go_safe(self, failure: Failure) -> Task[None]:
        context = self.context
        self.climbed(failure.step, Rung.SAFE_STATE, "go to the safe state")
        yield from context.command(Release())
        deadline = context.now + SAFE_STATE_SECONDS
        for item in self.course.safe_state:
            if not isinstance(item, Step):
                yield from send_unjudged(context, (item,), urgent=False)
            elif (yield from self.advised_steps((item,), deadline)) is not None:
                return self.note("the safe state was not reached")
        return None


def _without_answer(callback: Callable[[HandedOff], Any], result: HandedOff) -> None:
    callback(result)
