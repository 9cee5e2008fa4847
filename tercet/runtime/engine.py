"""The one thread that decides: takes a tick, starts a task for each call, and moves every task on."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tercet.blame.tally import Tally
from tercet.core import events
from tercet.core.actions import Key, Pointer
from tercet.core.commands import Command, Guard, Release
from tercet.core.errors import StoppedError, TercetError
from tercet.core.verdict import Result, Verdict
from tercet.grounding.arbiter import Arbiter
from tercet.grounding.controls import find_controls
from tercet.runtime import calls
from tercet.runtime.action.attempt import (
    attempt,
    begin_witnessing,
    end_witnessing,
    refocus,
    rehearse,
    send_unjudged,
)
from tercet.runtime.action.verification import Verification
from tercet.runtime.context import Interrupted, RunContext, Task
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.reflexes import Reflex
from tercet.runtime.interpreter.run import PlanRun
from tercet.runtime.plan.steps import CompiledPlan, PlanCompiler
from tercet.runtime.settings import Settings
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.verification.postcondition import Postcondition

RECENT_ACTION = 10.0  # seconds; motion since an older action is ambient by now


@dataclass(slots=True, eq=False)
class _Running:
    call: calls.Call
    task: Task[Any]
    started: bool = False


class Engine:
    def __init__(
        self,
        program: Program,
        settings: Settings,
        ask: Callable[[int, Command], None],
        *,
        journal: events.Journal | None = None,
        arbiter: Arbiter | None = None,
        keys: OnceKeys | None = None,
        fresh: bool = False,
    ) -> None:
        self.context = RunContext(program, settings, ask, self, arbiter or Arbiter())
        self.program = program  # the runtime's own sensors; the stage may have a plan's for a while
        self.tally = Tally()
        self.keys = keys or OnceKeys(None)
        self.driving = False
        self.journal, self._fresh = journal, fresh
        self.standing: dict[Reflex, calls.AddReflex] = {}  # the reflexes that outlast any plan
        self._running: dict[int, _Running] = {}
        self._reflexes: dict[Reflex, Task[None]] = {}
        self._plan_run: PlanRun | None = None
        self._witnessed: Verification | None = None
        self.stopped: str | None = None

    def write(self, event: events.Event) -> None:
        if not isinstance(event, events.Saw):
            self.tally.write(event)
            if self._plan_run is not None:
                self._plan_run.witness(event)
        if self.journal is not None:
            self.journal.write(event)

    def step(self, tick: events.Tick) -> dict[int, Any]:
        self.see(tick)
        return self.decide(tick)

    def see(self, tick: events.Tick) -> None:
        self.context.see(tick, self._fresh)

    @property
    def at_rest(self) -> bool:
        """No task is half done, so what has been learnt is all that there is to know of the engine."""
        context = self.context
        busy = self._running or self._witnessed or context.reflexes_at_work or context.window is not None
        return not busy and not any(True for _ in context.selected())

    def start_afresh(self, context: RunContext, reflexes: list[calls.AddReflex]) -> None:
        """Goes on with another stage. The engine must be at rest."""
        if context.defined is not None and context.defined != self.context.defined:  # a replay, after a gap
            self.program = Program(Source(context.defined), context.program.instruments, context.program.size)
            context.use(self.program, None)
        self.context, self.standing, self._reflexes = context, {}, {}
        for call in reflexes:
            self._stand(call)

    def decide(self, tick: events.Tick) -> dict[int, Any]:
        results: dict[int, Any] = {}
        for number, call in tick.calls.items():
            if isinstance(call, calls.Cancel):
                self._interrupt([call.call], "the call was cancelled", results)
            self._running[number] = _Running(call, self._task(call))
        if tick.alarm is not None:
            self._stop(tick.alarm, results)
        for task in list(self._reflexes.values()):
            next(task)
        sender = next((each for each in self._running.values() if takes_turns(each.call)), None)
        for number, running in list(self._running.items()):
            if running is sender or not takes_turns(running.call):  # senders take turns
                running.started = True
                self._advance(number, partial(next, running.task), results)
        self.driving = not self.context.settings.dry_run and any(
            isinstance(each.call, calls.Run) or (isinstance(each.call, calls.Act) and bool(each.call.actions))
            for each in self._running.values()
        )
        return results

    def _advance(self, number: int, move: Callable[[], None], results: dict[int, Any]) -> None:
        try:
            return move()
        except StopIteration as end:
            results[number] = end.value
        except Interrupted as interruption:
            results[number] = StoppedError(str(interruption))
        except TercetError as error:
            results[number] = error
        del self._running[number]
        return None

    def _interrupt(self, numbers: list[int], why: str, results: dict[int, Any]) -> None:
        for number in numbers:
            if running := self._running.get(number):
                # A wait that is cancelled lets go of what was left down, but spoils no other call's action.
                alone = not any(takes_turns(each.call) for each in self._running.values())
                if running.started and (
                    takes_turns(running.call) or (alone and isinstance(running.call, _SENDS))
                ):
                    self.context.tell(Release())
                self._advance(number, partial(running.task.throw, Interrupted(why)), results)

    def _stop(self, why: str, results: dict[int, Any]) -> None:
        if self.stopped is None:
            self.stopped = why
            for reflex, task in self._reflexes.items():
                task.close()
                self._reflexes[reflex] = self._unless_stopped(reflex)
            started = [number for number, running in self._running.items() if running.started]
            self._interrupt(started, why, results)

    def _unless_stopped(self, reflex: Reflex) -> Task[None]:
        while self.stopped is not None:
            yield
        yield from reflex.run()

    def _task(self, call: calls.Call) -> Task[Any]:
        context = self.context
        if self.stopped is not None and isinstance(call, _SENDS) and not isinstance(call, calls.End):
            raise StoppedError(f"the runtime is stopped: {self.stopped}; call resume() to go on")
        if isinstance(call, calls.Act | calls.Begin) and isinstance(
            fit := context.pipeline.view.fit, Undefined
        ):
            raise TercetError(fit.why)
        match call:
            case calls.Act(actions, expectation):
                return (yield from self._act(actions, self._postcondition(expectation)))
            case calls.Begin(action, expectation):
                self._witnessed = yield from begin_witnessing(
                    context, self._postcondition(expectation), action
                )
            case calls.End(judge):
                return (yield from self._end(judge))
            case calls.Settle(times):
                settled = replace(context.program.condition("true"), text="settled")
                return (yield from self._settle(Postcondition(settled, times=times, counted=False)))
            case calls.Read(text, params, more) if more is not None:
                return (
                    yield from context.read_all([*map(context.program.expression, (text, *more))], params)
                )
            case calls.Read(text, params):
                yield from context.selected()
                return (yield from context.read(context.program.expression(text), params))
            case calls.Define(program):
                self.program, context.defined = program, program.source.text
                context.use(program, None)
            case calls.Look(marks, focus):
                if focus and self.stopped is None and not context.settings.dry_run:
                    yield from refocus(context)
                frame = context.pipeline.view.frame
                if marks and frame is not None:
                    context.marks = yield from context.work(partial(find_controls, frame.image))
                return frame, context.marks
            case calls.Run():
                return (yield from self._run(call))
            case calls.AddReflex():
                self._stand(call)
            case calls.Resume():
                self.stopped = None
        return None

    def _postcondition(self, written: calls.Expectation) -> Postcondition:
        condition = self.context.program.condition
        fails_if = condition(written.fails_if) if written.fails_if else None
        return Postcondition(
            condition(written.expect), written.params, written.times, fails_if, written.name, written.scene
        )

    def _preparer(self, params: Any) -> PlanCompiler:
        return PlanCompiler(
            self.context.program, params, self.context.settings.guards, self.context.settings.times
        )

    def _act(self, actions: tuple[Any, ...], postcondition: Postcondition) -> Task[Verdict | None]:
        context = self.context
        trials: list[Verification] = []
        try:
            if context.settings.dry_run and actions:
                yield from rehearse(context, postcondition.step or "", actions)
                return Verification(context, postcondition, actions).leave_open(
                    "interrupted", "this is a dry run, so nothing was sent"
                )
            self._forget_old_action()
            trial = yield from attempt(context, postcondition, actions, keep=trials)
            # A list that was cut short must not leave down what it had meant to let go.
            unsent = actions[len(trial.sent) :] if trial.sent else ()
            ups = [each for each in unsent if isinstance(each, Key | Pointer) and not each.down]
            here = [replace(each, target=None) if isinstance(each, Pointer) else each for each in ups]
            yield from send_unjudged(context, tuple(here), urgent=False)
        except Interrupted as interruption:
            if not trials:
                return Verification(context, postcondition, actions).leave_open(
                    "interrupted", f"{interruption}, and nothing was sent"
                )
        trials[0].kept = False
        return trials[0].verdict

    def _end(self, judge: bool) -> Task[Verdict | None]:
        trial, self._witnessed = self._witnessed, None
        if trial is None:
            raise TercetError("`expecting` blocks cannot be nested")
        with suppress(Interrupted):
            if judge and self.stopped is None:
                yield from end_witnessing(trial)
        trial.kept = False
        if trial.verdict is None:
            self.context.tell(Release())
            trial.leave_open("interrupted", self.stopped or "the code that sent the input failed")
        return trial.verdict

    def _settle(self, postcondition: Postcondition) -> Task[Verdict | None]:
        self._forget_old_action()
        trial = Verification(self.context, postcondition, acted=False, despite_motion=math.inf)
        with suppress(Interrupted):
            yield from trial.judge(self.context.now)
        trial.dismiss()
        return trial.verdict

    def _forget_old_action(self) -> None:
        context = self.context
        if context.tracker is not None and context.now - context.tracker.began > RECENT_ACTION:
            context.tracker = context.pipeline.tracker()

    def _run(self, call: calls.Run) -> Task[Result]:
        context, ours = self.context, self.context.program
        try:
            context.use(call.program or ours, call.window)
            if call.window is not None and not (yield from context.select(call.window)):
                raise TercetError(f"the plan is for the window {call.window!r}, and there is none")
            if isinstance(context.pipeline.view.fit, Undefined):
                raise TercetError(context.pipeline.view.fit.why)
            return (yield from self._pursue(self._preparer(call.params).course(call.plan)))
        finally:
            context.use(ours, None)
            if context.window is not None:
                context.select_soon(None)

    def _pursue(self, course: CompiledPlan) -> Task[Result]:
        context = self.context
        reflexes = (
            [] if context.settings.dry_run else [Reflex(context, step, self.keys) for step in course.reflexes]
        )
        self._plan_run, context.guards = PlanRun(context, course, self.keys), course.guards
        context.tell(Guard(course.guards))
        try:
            for reflex in reflexes:
                self._add_reflex(reflex)
            result = yield from self._plan_run.run()
        finally:
            for reflex in reflexes:
                self._reflexes.pop(reflex).close()
            self._plan_run, context.guards = None, context.settings.guards
            context.tell(Guard(context.guards))
        self.write(events.Ended(result))
        return result

    def _stand(self, call: calls.AddReflex) -> None:
        reflex = Reflex(self.context, self._preparer(call.params).reflex(call.subgoal), self.keys)
        self.standing[reflex] = call
        self._add_reflex(reflex)

    def _add_reflex(self, reflex: Reflex) -> None:
        self._reflexes[reflex] = self._unless_stopped(reflex)


_SENDS = (calls.Act, calls.Begin, calls.End, calls.Define, calls.Run)


def takes_turns(call: calls.Call) -> bool:
    """A wait does not, so it may go on beside the action that it waits for."""
    return isinstance(call, _SENDS) and not (isinstance(call, calls.Act) and not call.actions)
