"""Walks a tree of steps: conditions, windows, loops, `once`, children and choices, down to each climb."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from tercet.core import events
from tercet.core.actions import Type
from tercet.core.commands import Consult
from tercet.runtime.action.attempt import rehearse
from tercet.runtime.action.verification import Verification
from tercet.runtime.context import Task
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.ladder.loop import Failure, RecoveryLoop
from tercet.runtime.ladder.rungs import Rung
from tercet.runtime.plan.steps import Step
from tercet.runtime.plan.subgoal import MAX_ROUNDS
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression
from tercet.sensors.traits import Trait
from tercet.sensors.view import View
from tercet.verification.postcondition import Postcondition

if TYPE_CHECKING:
    from tercet.runtime.interpreter.run import PlanRun

UNCOVERING = 1.0  # seconds that `ensure` waits for a window that is being raised

Instance = tuple[Any, ...]  # a step and those above it, each followed by the round of its loop


class Interpreter:
    def __init__(self, plan_run: "PlanRun", keys: OnceKeys) -> None:
        self.at: str | None = None  # the step under way
        self.passed_over: list[Failure] = []  # with the hand-off switched off
        self._plan_run, self._context, self._keys = plan_run, plan_run.context, keys
        self._recovery = plan_run.context.settings.recovery
        self._arrived = 0  # climbs whose input may have reached the program
        # Steps that must not be sent again, and whether they worked: for a parent's next attempt by their
        # instance, and for advice, which makes new steps, by their name.
        self._spent: dict[Instance | str, bool] = {}

    def sequence(self, steps: tuple[Step, ...], within: Instance, deadline: float) -> Task[Failure | None]:
        for step in steps:
            failure = yield from self._step(step, step.when, within, deadline)
            if failure is not None and (self._recovery.hand_off or self._context.now >= deadline):
                return failure
            self.passed_over += [failure] if failure else []
        return None

    def _step(
        self, step: Step, when: Expression | None, within: Instance, deadline: float
    ) -> Task[Failure | None]:
        context, self.at = self._context, step.name
        while context.reflexes_at_work and not self._plan_run.reflex:
            yield
        yield from context.selected()
        if context.settings.dry_run:
            for each in step.walk():
                yield from rehearse(context, each.name, each.options[0])
            return None
        if step.written.budget.seconds is not None:
            deadline = min(deadline, context.now + step.written.budget.seconds)
        outer = context.window
        # Its window may be the very thing that `when` asks about; else `when` is about what that shows.
        outside = when if step.window is None or (when and Trait.NEEDS_FRAME not in when.traits) else None
        inside = None if outside else when
        try:
            if outside and (wanted := (yield from self._ask(step, outside, deadline))) is not True:
                return wanted or self._skip(step, f"`{outside.text}` is false")
            if step.window is not None:
                until = min(context.now + (0 if inside else step.timeout), deadline)
                while not (yield from context.select(step.window)):
                    if context.now >= until:
                        why = f"there is no window {step.window!r}"
                        return self._skip(step, why) if inside else Failure(step.name, why)
            if inside and (wanted := (yield from self._ask(step, inside, deadline))) is not True:
                return wanted or self._skip(step, f"`{inside.text}` is false")
            return (yield from self._rounds(step, (*within, step), deadline))
        finally:
            if step.window is not None:
                context.select_soon(outer)

    def _ask(
        self, step: Step, condition: Expression, deadline: float, origin: View | None = None
    ) -> Task[bool | Failure]:
        patience = min(step.timeout, deadline - self._context.now)
        value = yield from self._context.read(condition, step.params, patience, origin)
        if isinstance(value, Undefined):
            return Failure(step.name, f"`{condition.text}` is undefined: {value.why}", unknown=True)
        return bool(value)

    def _skip(self, step: Step, why: str) -> Failure | None:
        self._context.journal.write(events.Skipped(step.name, why))
        return None

    def _rounds(self, step: Step, within: Instance, deadline: float) -> Task[Failure | None]:
        context, last_sent = self._context, self._context.now
        stall = context.stall_of(step.name, step.written.budget.stall)
        rounds = step.rounds if step.rounds is not None else MAX_ROUNDS if step.until else 1
        origin = context.pipeline.snapshot(step.params)
        for number in range(rounds + 1):
            if step.until is not None and (met := (yield from self._ask(step, step.until, deadline, origin))):
                return met if isinstance(met, Failure) else None
            if number == rounds:
                break
            if context.now >= deadline:
                return Failure(step.name, "the time budget ran out")
            watched = step.progress if self._recovery.no_progress else None
            if watched and (
                sign := stall.reads((yield from context.read(watched, step.params)), context.now)
            ):
                return Failure(step.name, f"no progress: {sign}")
            arrived = self._arrived
            if failure := (yield from self._round_if_needed(step, (*within, number), deadline)):
                return failure
            if rounds == 1 or arrived != self._arrived:
                last_sent = context.now
            elif (
                step.until and context.now - last_sent > step.timeout and step.written.budget.seconds is None
            ):
                return Failure(step.name, "no progress: its rounds send nothing")
            else:
                yield
        return (
            Failure(step.name, f"`{step.until.text}` is false after {rounds} rounds") if step.until else None
        )

    def _round_if_needed(self, step: Step, instance: Instance, deadline: float) -> Task[Failure | None]:
        """One round, unless `ensure` or `once` says that it is not needed or not allowed."""
        context, key = self._context, step.once_key
        if step.postcondition and step.written.ensure:
            met = yield from context.read(
                step.postcondition.expect, step.params, UNCOVERING * bool(context.obstruction())
            )
            if met is True:
                return self._skip(step, f"`{step.postcondition.expect.text}` is already true")
        worked = self._spent.get(step.name if self._plan_run.advised and key is None else instance)
        if worked is not None:
            return (
                self._skip(step, "it is already done")
                if worked
                else Failure(step.name, "it may not be sent twice")
            )
        if key is not None and (
            known := (yield from self._with_keys(partial(self._keys.claim, step.once_name, key)))
        ):
            if known == "done":
                return self._skip(step, f"the key {key!r} is already done")
            return unresolved(step) if known == "sent" else Failure(step.name, known)
        arrived = self._arrived
        failure = yield from self._round(step, instance, deadline)
        sent = self._arrived > arrived
        types = any(isinstance(action, Type) and not action.target for action in step.options[0])
        if sent and step.once:
            self._spent[step.name] = failure is None
        if sent and (step.once or types) and any(above.written.budget.attempts for above in instance[:-2:2]):
            self._spent[instance] = failure is None
        if key is not None and (failure is None or not sent):
            settle = partial(self._keys.settle, step.once_name, key, done=failure is None)
            if error := (yield from self._with_keys(settle)):
                return Failure(step.name, error)
        return replace(failure, final=True) if failure and sent and step.once else failure

    def _with_keys(self, change: Callable[[], Any]) -> Task[Any]:
        reply = yield from self._context.command(Consult("once", change))
        return reply.error or reply.value

    def _round(self, step: Step, instance: Instance, deadline: float) -> Task[Failure | None]:
        context, once = self._context, any(each.once for each in instance[::2])
        if step.postcondition and not step.children:
            return (
                yield from self._climb(
                    RecoveryLoop(self._plan_run, step, step.postcondition, deadline, once=once)
                )
            )
        if step.requires and (allowed := (yield from self._ask(step, step.requires, deadline))) is not True:
            if isinstance(allowed, Failure):
                return allowed
            unsent = Verification(
                context, step.postcondition or Postcondition(step.requires, step.params, step=step.name)
            )
            unsent.dismiss()
            yield from unsent.refute(precondition=step.requires.text)
            return Failure(step.name, f"the precondition `{step.requires.text}` is false")
        origin, arrived = None, self._arrived
        for attempts_left in reversed(range(step.written.budget.attempts or 1)):
            trial = Verification(context, step.postcondition, origin=origin) if step.postcondition else None
            try:
                failure = yield from self._children(step, instance, deadline, once=once)
                sent = self._arrived > arrived
                if trial is not None:
                    origin = trial.watch.origin
                    if not sent:  # then it is only a wait, which may have been true all along
                        trial.dismiss()
                        trial = Verification(context, trial.postcondition, origin=origin, acted=False)
                    failure = yield from self._judge_parent(
                        step, trial, failure, deadline, once=once, sent=sent
                    )
            finally:
                if trial is not None:
                    trial.dismiss()
            if (
                not failure
                or not failure.recoverable
                or (once and sent)
                or not attempts_left
                or context.now >= deadline
            ):
                break
            self._plan_run.climbed(step.name, Rung.RETRY, "run its steps again")
        return failure

    def _judge_parent(
        self,
        step: Step,
        trial: Verification,
        failure: Failure | None,
        deadline: float,
        *,
        once: bool,
        sent: bool,
    ) -> Task[Failure | None]:
        paid = sent and (once or (failure is None and any(each.once for each in step.walk())))
        fallbacks = len(step.options) > 1 and not paid and self._recovery.alternatives
        if failure is None:
            yield from trial.judge(self._context.now, deadline)
        elif failure.recoverable and fallbacks:
            self._plan_run.climbed(step.name, Rung.ALTERNATIVE, "its fallback")
        else:
            return failure
        rest = step if fallbacks else replace(step, options=step.options[:1])
        climb = RecoveryLoop(
            self._plan_run, rest, trial.postcondition, deadline, once=once, origin=trial.watch.origin
        )
        failure = yield from self._climb(climb, None if failure else trial)
        return replace(failure, final=True) if failure and paid else failure

    def _climb(self, climb: RecoveryLoop, judged: Verification | None = None) -> Task[Failure | None]:
        try:
            return (yield from climb.run(judged))
        finally:
            self._arrived += any(trial.arrived for trial in climb.trials)

    def _children(
        self, step: Step, instance: Instance, deadline: float, *, once: bool
    ) -> Task[Failure | None]:
        if not step.written.choose:
            return (yield from self.sequence(step.children, instance, deadline))
        failure, arrived = None, self._arrived
        for child in sorted(step.children, key=lambda each: self._plan_run.distrusts(each.thing())):
            wanted = True if child.when is None else (yield from self._ask(child, child.when, deadline))
            if isinstance(wanted, Failure):
                return wanted
            if wanted:
                if failure is not None:
                    self._plan_run.climbed(step.name, Rung.ALTERNATIVE, f"choose {child.name}")
                failure = yield from self._step(child, None, instance, deadline)
                spent = once and self._arrived > arrived
                if not failure or not failure.recoverable or spent or not self._recovery.alternatives:
                    return failure
        return failure or self._skip(step, "none of its choices applies")


def unresolved(step: Step) -> Failure:
    why = f"the key {step.once_key!r} was sent before, with no known result; check, then use --resolve"
    return Failure(step.name, why, unknown=True)
