"""Reflexes: a step that starts on the tick on which its `when` turns true."""

from contextlib import closing
from dataclasses import replace
from typing import Any

from tercet.runtime.context import RunContext
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.run import PlanRun
from tercet.runtime.plan.steps import CompiledPlan, Step
from tercet.runtime.tasks import Task
from tercet.sensors.traits import Trait
from tercet.sensors.values import is_pending
from tercet.sensors.view import View
from tercet.verification.backlog import Backlog


class Reflex:
    def __init__(self, context: RunContext, step: Step, keys: OnceKeys, *, armed: bool = True) -> None:
        self._context, self._step, self._keys = context, step, keys
        self._backlog: Backlog[View] = Backlog()
        self.armed = armed  # `when` has been false since it last fired
        self._due = False

    def run(self) -> Task[None]:
        """Never ends. It keeps reading `when` while it acts, so that it does not miss the next turn."""
        while True:
            self._look()
            if self._due:
                self._due = False
                yield from self._fire()
            yield

    def _fire(self) -> Task[None]:
        context, name = self._context, self._step.name
        for watch in context.verifier.watches:
            if watch.verdict is None and not watch.postcondition.urgent and name not in watch.disturbed_by:
                watch.disturbed_by.append(name)
        plan = CompiledPlan((replace(self._step, when=None),), context.guards)
        with (
            closing(PlanRun(context, plan, self._keys, reflex=True).run()) as acting,
            context.windows.borrowed(),
        ):
            context.windows.in_reflex = True
            for _ in acting:
                context.windows.in_reflex = False
                yield
                self._look()
                context.windows.in_reflex = True

    def _look(self) -> None:
        when = self._step.when
        if self._context.windows.current == self._context.windows.home or (
            when and Trait.READS_WINDOWS in when.traits
        ):
            self._backlog.push(self._context.verifier.view(self._step.params))
        for (holds,) in self._backlog.drain(self._read):
            self._due = (self._due and holds is not False) or (self.armed and holds is True)
            self.armed = holds is False or (self.armed and holds is not True)

    def _read(self, view: View) -> tuple[Any] | None:
        holds = self._step.when and self._step.when.evaluate(view)
        return None if is_pending(holds) else (holds,)
