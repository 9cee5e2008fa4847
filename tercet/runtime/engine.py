"""The one thread that decides: takes a tick, starts a task for each call, and moves every task on."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from tercet.blame.tally import Tally
from tercet.core import events
from tercet.core.actions import Action, Key, Pointer
from tercet.core.commands import Ask, Guard, Release, Reply
from tercet.core.errors import StoppedError, TercetError
from tercet.core.receipt import Receipt
from tercet.core.secrets import Secrets
from tercet.core.verdict import Result, Verdict
from tercet.grounding.arbiter import Arbiter
from tercet.runtime import calls
from tercet.runtime.action.attempt import attempt, expect_foreign_input
from tercet.runtime.action.judging import judge
from tercet.runtime.action.unjudged import refocus, rehearse, send_alone, send_unjudged
from tercet.runtime.action.verdicts import leave_open
from tercet.runtime.action.verification import Verification
from tercet.runtime.boards import read_cells
from tercet.runtime.context import RunContext
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.reflexes import Reflex
from tercet.runtime.interpreter.run import PlanRun
from tercet.runtime.looking import find_elements, read_table
from tercet.runtime.memory import Memory
from tercet.runtime.plan.steps import CompiledPlan
from tercet.runtime.plan.texts import secrets_of
from tercet.runtime.settings import Settings
from tercet.runtime.state import EngineState, StandingReflex
from tercet.runtime.tasks import Interrupted, Task
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression, Program
from tercet.sensors.syntax import Source
from tercet.sensors.values import Params
from tercet.verification.postcondition import Postcondition


@dataclass(slots=True, eq=False)
class _Running:
    call: calls.Call
    task: Task[Any]
    attempts: list[Verification]
    started: bool = False

    @property
    def needs_the_turn(self) -> bool:
        sent = isinstance(self.call, calls.Start) and any(
            each.watch.judge.sent is not None for each in self.attempts
        )
        return takes_turns(self.call) and not sent


class Engine:
    def __init__(
        self,
        program: Program,
        settings: Settings,
        ask: Ask,
        *,
        journal: events.Journal | None = None,
        arbiter: Arbiter | None = None,
        keys: OnceKeys | None = None,
        secrets: Secrets | None = None,
        fresh: bool = False,
    ) -> None:
        self.context = RunContext(program, settings, ask, self._write, arbiter, secrets)
        self.program = program  # the runtime's own sensors; the context may have a plan's for a while
        self.tally = Tally()
        self.keys = keys or OnceKeys(None)
        self.driving, self.haste = False, events.Haste()
        self.journal, self._fresh = journal, fresh
        self._standing: dict[Reflex, calls.AddReflex] = {}  # the reflexes that outlast any plan
        self._running: dict[int, _Running] = {}
        self._reflexes: dict[Reflex, Task[None]] = {}
        self._plan_run: PlanRun | None = None
        self._witnessed: Verification | None = None
        self._params: Params = {}  # of the last plan, for a callback's advice that types one as a secret
        self._defined = False  # the runtime's sensors are no longer the first
        self.stopped: str | None = None
        self._require()

    def step(self, tick: events.Tick) -> dict[int, Any]:
        """The results of the calls that end on this tick, by their numbers."""
        self.see(tick)
        return self.decide(tick)

    def see(self, tick: events.Tick) -> None:
        for answer in tick.answers.values():  # Even one that comes too late to be followed is recorded.
            if isinstance(answer, Reply):
                self.context.secrets.add(secrets_of(answer.value, self._params))
        self.context.see(tick, fresh=self._fresh)

    @property
    def at_rest(self) -> bool:
        """No task is half done, so its `state` is all that there is to know of the engine."""
        windows = self.context.windows
        busy = self._running or self._witnessed or windows.borrowers or windows.current is not None
        return not busy and not self.context.verifier.overlap and windows.is_ready

    def state(self) -> EngineState:
        """Between `see` and `decide`, with the engine at rest."""
        context = self.context
        return EngineState(
            context.commands,
            self.stopped,
            self.program.source.text if self._defined else None,
            tuple(StandingReflex(call, reflex.armed) for reflex, call in self._standing.items()),
            context.memory.state(),
            context.verifier.state(),
            {} if context.secrets else self.program.instruments.state(),  # it tells of what was read lately
        )

    def restore(self, state: EngineState, *, keep_arbiter: bool = False) -> None:
        """Goes on from `state` and the present frame alone. A live run's user may hold its arbiter."""
        context, arbiter = self.context, self.context.memory.arbiter
        if state.sensors is not None and state.sensors != self.program.source.text:
            self._define(
                Program(
                    Source(state.sensors), self.program.instruments, self.program.size, self.program.functions
                )
            )
        context.commands, self.stopped = state.commands, state.stopped
        context.memory = Memory.from_state(state.memory)
        context.memory.arbiter = arbiter if keep_arbiter else context.memory.arbiter
        self.program.instruments.restore(state.instruments)
        context.verifier.restore(state.verifier)
        self._standing, self._reflexes = {}, {}
        for reflex in state.reflexes:
            self._stand(reflex.call, armed=reflex.armed)

    def decide(self, tick: events.Tick) -> dict[int, Any]:
        results: dict[int, Any] = {}
        for number, call in tick.calls.items():
            if isinstance(call, calls.Cancel):
                self._interrupt([call.call], "the call was cancelled", results)
            attempts: list[Verification] = []
            self._running[number] = _Running(call, self._task(call, attempts), attempts)
        if tick.alarm is not None:
            self._stop(tick.alarm, results)
        for task in list(self._reflexes.values()):
            next(task)
        taken = False  # senders take turns
        for number, running in list(self._running.items()):
            if not (taken and running.needs_the_turn):
                running.started = True
                self._advance(number, partial(next, running.task), results)
                taken |= number in self._running and running.needs_the_turn
        self.driving = not self.context.settings.dry_run and any(
            isinstance(each.call, calls.Run)
            or (bool(getattr(each.call, "actions", ())) and each.needs_the_turn)
            for each in self._running.values()
        )
        # More frames would only crowd out of its backlog those that a watch has still to read.
        watches = self.context.verifier.watches
        behind = any(watch.verdict is None and watch.is_reading(math.inf) for watch in watches)
        self.haste = events.Haste(bool(results or self._running) and not behind, self.context.deadline)
        return results

    def _write(self, event: events.Event) -> None:
        event = self.context.secrets.scrub(event)
        self.tally.write(event)
        if self._plan_run is not None:
            self._plan_run.log.write(event)
        if self.journal is not None:
            self.journal.write(event)

    def _advance(self, number: int, move: Callable[[], None], results: dict[int, Any]) -> None:
        try:
            return move()
        except StopIteration as end:
            results[number] = end.value
        except Interrupted as interruption:
            results[number] = StoppedError(str(interruption))
        except TercetError as error:
            results[number] = error
        asked_for = isinstance(
            self._running.pop(number).call,
            calls.Read | calls.Look | calls.Find | calls.ReadTable | calls.ReadCells,
        )
        if not asked_for or isinstance(results[number], TercetError):
            results[number] = self.context.secrets.scrub(results[number])
        return None

    def _interrupt(self, numbers: list[int], why: str, results: dict[int, Any]) -> None:
        for number in numbers:
            if running := self._running.get(number):
                # A wait that is cancelled lets go of what was left down, but spoils no other call's action.
                alone = not any(each.needs_the_turn for each in self._running.values())
                if running.started and (
                    running.needs_the_turn or (alone and isinstance(running.call, _SENDS))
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

    def _task(self, call: calls.Call, attempts: list[Verification]) -> Task[Any]:
        context = self.context
        if (
            self.stopped is not None
            and isinstance(call, _SENDS)
            and not isinstance(call, calls.End | calls.Turn)
        ):
            raise StoppedError(f"the runtime is stopped: {self.stopped}; call resume() to go on")
        if isinstance(call, calls.Act | calls.Start | calls.Begin) and isinstance(
            fit := context.view.fit, Undefined
        ):
            raise TercetError(fit.why)
        if takes_turns(call) and not isinstance(call, calls.Start | calls.Turn | calls.Send | calls.End):
            # A change that is still to come from a started action must not confirm this one.
            yield from context.until(lambda: not context.verifier.overlap)
        match call:
            case calls.Act() | calls.Start():
                return (yield from self._act(call, attempts))
            case calls.Send(actions, requires, params):
                return (yield from self._send(actions, self._condition(requires), params))
            case calls.Begin(action, expectation):
                self._witnessed = yield from expect_foreign_input(
                    context, self._postcondition(expectation), action
                )
            case calls.End(delivered):
                return (yield from self._end(delivered))
            case calls.Settle():
                return (yield from self._settle(call))
            case calls.Read(text, params, more) if more is not None:
                expressions = [*map(context.program.expression, (text, *more))]
                return (yield from context.read_all(expressions, params))
            case calls.Read(text, params):
                expression = context.program.expression(text)
                return expression.shown((yield from context.read(expression, params)))
            case calls.Find(locator):
                return (yield from find_elements(context, locator))
            case calls.ReadTable(within):
                return (yield from read_table(context, within))
            case calls.ReadCells():
                return (yield from read_cells(context, call))
            case calls.Define(program):
                self._define(program)
            case calls.Look(marks, focus):
                if focus and self.stopped is None and not context.settings.dry_run:
                    yield from refocus(context)
                frame = context.view.frame
                if marks and frame is not None:
                    context.memory.marks = yield from context.marks(frame)
                return frame, context.memory.marks
            case calls.Run():
                return (yield from self._run(call))
            case calls.AddReflex():
                self._stand(call)
            case calls.Resume():
                self.stopped = None
        return None

    def _postcondition(self, written: calls.Expectation) -> Postcondition:
        expect, fails_if = self.context.program.condition(written.expect), self._condition(written.fails_if)
        return Postcondition(
            expect,
            written.params,
            written.times,
            fails_if,
            written.name,
            written.scene,
            ignore=written.ignore or (),
        )

    def _condition(self, text: str | None) -> Expression | None:
        return self.context.program.condition(text) if text else None

    def _define(self, program: Program) -> None:
        self.program, self._defined = program, True
        self.context.windows.use(program, None)
        self._require()

    def _require(self) -> None:
        standing = self._condition(self.context.settings.requires)
        self.context.preconditions = [(standing, {})] if standing else []

    def _send(
        self, actions: tuple[Action, ...], requires: Expression | None, params: Params
    ) -> Task[tuple[Receipt, ...]]:
        context = self.context
        if not context.settings.dry_run:
            return (yield from send_alone(context, actions, requires, params))
        yield from rehearse(context, "", actions)
        return tuple(Receipt(each, context.now, context.now, refused="this is a dry run") for each in actions)

    def _act(self, call: calls.Act | calls.Start, attempts: list[Verification]) -> Task[Verdict | None]:
        context, actions, requires = self.context, call.actions, self._condition(call.expectation.requires)
        postcondition = replace(self._postcondition(call.expectation), overlaps=isinstance(call, calls.Start))
        try:
            if context.settings.dry_run and actions:
                yield from rehearse(context, postcondition.step or "", actions)
                raise Interrupted("this is a dry run")
            context.verifier.forget_old_action()
            sent = len(
                (yield from attempt(context, postcondition, actions, attempts, requires=requires)).deliveries
            )
            # A list that was cut short must not leave down what it had meant to let go.
            ups = [
                each for each in actions[sent:] if sent and isinstance(each, Key | Pointer) and not each.down
            ]
            here = [replace(each, target=None) if isinstance(each, Pointer) else each for each in ups]
            yield from send_unjudged(context, tuple(here), urgent=False)
        except Interrupted as interruption:
            if not attempts:
                unsent = Verification(context, postcondition, actions)
                return leave_open(unsent, "interrupted", f"{interruption}, so nothing was sent")
        attempts[0].watch.kept = False
        if postcondition.overlaps:  # a later change would be another action's
            attempts[0].dismiss()
        return attempts[0].verdict

    def _end(self, delivered: bool) -> Task[Verdict | None]:
        verification, self._witnessed = self._witnessed, None
        if verification is None:
            raise TercetError("`expecting` blocks cannot be nested")
        with suppress(Interrupted):
            if delivered and self.stopped is None:
                receipt = yield from verification.end_foreign_input()
                yield from judge(verification, receipt.ended)
        verification.watch.kept = False
        if verification.verdict is None:
            self.context.tell(Release())
            leave_open(verification, "interrupted", self.stopped or "the code that sent the input failed")
        return verification.verdict

    def _settle(self, call: calls.Settle) -> Task[Verdict | None]:
        context = self.context
        settled = replace(context.program.condition("true"), text="settled")
        postcondition = Postcondition(
            settled, times=call.times, counted=False, despite_motion=math.inf, ignore=call.ignore or ()
        )
        context.verifier.forget_old_action()
        verification = Verification(context, postcondition, acted=False)
        if call.watched:
            verification.watch.judge.count_from(context.verifier.watched_since)
            context.wake_at(context.now)
        with suppress(Interrupted):
            yield from judge(verification, context.now)
        verification.dismiss()
        return verification.verdict

    def _run(self, call: calls.Run) -> Task[Result]:
        context, ours = self.context, self.context.program
        self._params = call.plan.with_defaults(call.params)
        context.sampler.folder = call.folder
        try:
            context.windows.use(call.program or ours, call.window)
            if call.window is not None and not (yield from context.windows.select(call.window)):
                raise TercetError(f"the plan is for the window {call.window!r}, and there is none")
            if isinstance(context.view.fit, Undefined):
                raise TercetError(context.view.fit.why)
            return (
                yield from self._pursue(
                    context.settings.compiler(context.program, call.params).course(call.plan)
                )
            )
        finally:
            context.sampler.folder = Path()
            context.windows.use(ours, None)
            if context.windows.current is not None:
                context.windows.select_soon(None)

    def _pursue(self, course: CompiledPlan) -> Task[Result]:
        context = self.context
        reflexes = (
            [] if context.settings.dry_run else [Reflex(context, step, self.keys) for step in course.reflexes]
        )
        self._plan_run, context.guards = PlanRun(context, course, self.keys), course.guards
        context.tell(Guard(course.guards))
        standing = context.preconditions
        context.preconditions = [*standing, *course.preconditions]
        try:
            for reflex in reflexes:
                self._add_reflex(reflex)
            result = yield from self._plan_run.run()
        finally:
            for reflex in reflexes:
                self._reflexes.pop(reflex).close()
            self._plan_run, context.guards = None, context.settings.guards
            context.preconditions = standing
            context.tell(Guard(context.guards))
        self._write(events.Ended(result))
        return result

    def _stand(self, call: calls.AddReflex, *, armed: bool = True) -> None:
        step = self.context.settings.compiler(self.context.program, call.params).reflex(call.subgoal)
        reflex = Reflex(self.context, step, self.keys, armed=armed)
        self._standing[reflex] = call
        self._add_reflex(reflex)

    def _add_reflex(self, reflex: Reflex) -> None:
        self._reflexes[reflex] = self._unless_stopped(reflex)


_SENDS = (calls.Act, calls.Start, calls.Turn, calls.Send, calls.Begin, calls.End, calls.Define, calls.Run)


def takes_turns(call: calls.Call) -> bool:
    """A wait does not, so it may go on beside the action that it waits for."""
    return isinstance(call, _SENDS) and not (isinstance(call, calls.Act) and not call.actions)
