"""Runs a tree of steps: conditions, windows, loops, `once`, children and choices, down to the ladder."""

from dataclasses import replace
from functools import partial
from typing import Any

from tercet.blame.evidence import Evidence
from tercet.core import events
from tercet.core.actions import Type
from tercet.core.commands import Consult
from tercet.runtime.action.judging import judge, refute_unsent
from tercet.runtime.action.unjudged import rehearse
from tercet.runtime.action.verification import Verification
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.ladder.log import RunLog
from tercet.runtime.ladder.loop import Failure, RecoveryLoop
from tercet.runtime.ladder.rungs import Rung
from tercet.runtime.plan.steps import Step
from tercet.runtime.plan.subgoal import MAX_ROUNDS
from tercet.runtime.tasks import Task
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression
from tercet.sensors.traits import Trait
from tercet.sensors.view import View
from tercet.verification.postcondition import Postcondition

UNCOVERING = 1.0  # seconds that `ensure` waits for a window that is being raised

Instance = tuple[Any, ...]  # a step and those above it, each followed by the round of its loop


class Interpreter:
    def __init__(self, log: RunLog, keys: OnceKeys, *, reflex: bool) -> None:
        self.at: str | None = None  # the step under way
        self.passed_over: list[Failure] = []  # with the hand-off switched off
        self._log, self._context, self._keys, self._reflex = log, log.context, keys, reflex
        self._recovery = log.context.settings.recovery
        self._advised = False  # the steps under way came from a callback, and get no advice of their own
        self._arrived = 0  # steps whose input may have reached the program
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

    def run_advice(self, steps: tuple[Step, ...], deadline: float) -> Task[Failure | None]:
        self._advised = True
        try:
            return (yield from self.sequence(steps, (), deadline))
        finally:
            self._advised = False

    def _step(
        self, step: Step, when: Expression | None, within: Instance, deadline: float
    ) -> Task[Failure | None]:
        context, self.at = self._context, step.name
        while context.windows.borrowers and not self._reflex:
            yield
        yield from context.windows.ready()
        if context.settings.dry_run:
            for each in step.walk():
                yield from rehearse(context, each.name, each.options[0])
            return None
        if step.written.budget.seconds is not None:
            deadline = min(deadline, context.now + step.written.budget.seconds)
        outer = context.windows.current
        # Its window may be the very thing that `when` asks about; else `when` is about what that shows.
        outside = when if step.window is None or (when and Trait.NEEDS_FRAME not in when.traits) else None
        inside = None if outside else when
        try:
            if outside and (wanted := (yield from self._ask(step, outside, deadline))) is not True:
                return wanted or self._skip(step, f"`{outside.text}` is false")
            if step.window is not None:
                until = min(context.now + (0 if inside else step.timeout), deadline)
                while not (yield from context.windows.select(step.window)):
                    if context.now >= until:
                        why = f"there is no window {step.window!r}"
                        return self._skip(step, why) if inside else Failure(step.name, why)
            if inside and (wanted := (yield from self._ask(step, inside, deadline))) is not True:
                return wanted or self._skip(step, f"`{inside.text}` is false")
            return (yield from self._rounds(step, (*within, step), deadline))
        finally:
            if step.window is not None:
                context.windows.select_soon(outer)

    def _ask(
        self, step: Step, condition: Expression, deadline: float, origin: View | None = None
    ) -> Task[bool | Failure]:
        patience = min(step.timeout, deadline - self._context.now)
        value = yield from self._context.read(condition, step.params, patience, origin)
        if isinstance(value, Undefined):
            return Failure(step.name, f"`{condition.text}` is undefined: {value.why}", unknown=True)
        return bool(value)

    def _skip(self, step: Step, why: str) -> Failure | None:
        self._context.write(events.Skipped(step.name, why))
        return None

    def _rounds(self, step: Step, within: Instance, deadline: float) -> Task[Failure | None]:
        context, last_sent = self._context, self._context.now
        stall = context.memory.stall_of(step.name, step.written.budget.stall)
        rounds = step.rounds if step.rounds is not None else MAX_ROUNDS if step.until else 1
        origin = context.verifier.pipeline.snapshot(step.params)
        if step.until is not None:
            yield from context.until(partial(step.until.has_samples, origin))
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
                step.postcondition.expect, step.params, UNCOVERING * bool(context.windows.obstruction())
            )
            if met is True:
                return self._skip(step, f"`{step.postcondition.expect.text}` is already true")
        worked = self._spent.get(step.name if self._advised and key is None else instance)
        if worked is not None:
            return (
                self._skip(step, "it is already done")
                if worked
                else Failure(step.name, "it may not be sent twice")
            )
        if key is not None:
            claim = yield from context.command(
                Consult("once", partial(self._keys.claim, step.once_name, key))
            )
            if claim.error:
                return Failure(step.name, claim.error)
            if claim.value == "done":
                return self._skip(step, f"the key {key!r} is already done")
            if claim.value == "sent":
                return unresolved(step)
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
            if error := (yield from context.command(Consult("once", settle))).error:
                return Failure(step.name, error)
        return replace(failure, final=True) if failure and sent and step.once else failure

    def _round(self, step: Step, instance: Instance, deadline: float) -> Task[Failure | None]:
        context, once = self._context, any(each.once for each in instance[::2])
        if step.postcondition and not step.children:
            return (yield from self._climb(step, step.postcondition, deadline, once=once))
        if step.requires and (allowed := (yield from self._ask(step, step.requires, deadline))) is not True:
            if isinstance(allowed, Failure):
                return allowed
            unsent = Verification(
                context, step.postcondition or Postcondition(step.requires, step.params, step=step.name)
            )
            yield from refute_unsent(unsent, Evidence(precondition=step.requires.text))
            return Failure(step.name, f"the precondition `{step.requires.text}` is false")
        origin, arrived = None, self._arrived
        for attempts_left in reversed(range(step.written.budget.attempts or 1)):
            parent = Verification(context, step.postcondition, origin=origin) if step.postcondition else None
            try:
                if parent is not None:
                    yield from context.until(parent.watch.is_ready)
                failure = yield from self._children(step, instance, deadline, once=once)
                sent = self._arrived > arrived
                if parent is not None:
                    origin = parent.watch.origin
                    if not sent:  # then it is only a wait, which may have been true all along
                        parent.dismiss()
                        parent = Verification(context, parent.postcondition, origin=origin, acted=False)
                    failure = yield from self._judge_parent(
                        step, parent, failure, deadline, once=once, sent=sent
                    )
            finally:
                if parent is not None:
                    parent.dismiss()
            if (
                not failure
                or not failure.recoverable
                or (once and sent)
                or not attempts_left
                or context.now >= deadline
            ):
                break
            self._log.climbed(step.name, Rung.RETRY, "run its steps again")
        return failure

    def _judge_parent(
        self,
        step: Step,
        parent: Verification,
        failure: Failure | None,
        deadline: float,
        *,
        once: bool,
        sent: bool,
    ) -> Task[Failure | None]:
        paid = sent and (once or (failure is None and any(each.once for each in step.walk())))
        fallbacks = len(step.options) > 1 and not paid and self._recovery.alternatives
        if failure is None:
            yield from judge(parent, self._context.now, deadline)
        elif failure.recoverable and fallbacks:
            self._log.climbed(step.name, Rung.ALTERNATIVE, "its fallback")
        else:
            return failure
        rest = step if fallbacks else replace(step, options=step.options[:1])
        judged, origin = None if failure else parent, parent.watch.origin
        failure = yield from self._climb(rest, parent.postcondition, deadline, judged, origin, once=once)
        return replace(failure, final=True) if failure and paid else failure

    def _climb(
        self,
        step: Step,
        postcondition: Postcondition,
        deadline: float,
        judged: Verification | None = None,
        origin: View | None = None,
        *,
        once: bool,
    ) -> Task[Failure | None]:
        run_advice = None if self._advised else self.run_advice
        loop = RecoveryLoop(self._log, step, postcondition, deadline, run_advice, once=once, origin=origin)
        try:
            return (yield from loop.run(judged))
        finally:
            self._arrived += any(each.arrived for each in loop.attempts)

    def _children(
        self, step: Step, instance: Instance, deadline: float, *, once: bool
    ) -> Task[Failure | None]:
        if not step.written.choose:
            return (yield from self.sequence(step.children, instance, deadline))
        failure, arrived = None, self._arrived
        for child in sorted(step.children, key=lambda each: self._context.distrusts(each.thing())):
            wanted = True if child.when is None else (yield from self._ask(child, child.when, deadline))
            if isinstance(wanted, Failure):
                return wanted
            if wanted:
                if failure is not None:
                    self._log.climbed(step.name, Rung.ALTERNATIVE, f"choose {child.name}")
                failure = yield from self._step(child, None, instance, deadline)
                spent = once and self._arrived > arrived
                if not failure or not failure.recoverable or spent or not self._recovery.alternatives:
                    return failure
        return failure or self._skip(step, "none of its choices applies")


def unresolved(step: Step) -> Failure:
    why = f"the key {step.once_key!r} was sent before, with no known result; check, then use --resolve"
    return Failure(step.name, why, unknown=True)
