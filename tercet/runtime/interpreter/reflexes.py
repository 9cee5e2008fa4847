"""Reflexes: a step that starts on the tick on which its `when` turns true."""

from dataclasses import replace
from typing import Any

from tercet.runtime.context import RunContext, Task
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.run import PlanRun
from tercet.runtime.plan.steps import CompiledPlan, Step
from tercet.sensors.traits import Trait
from tercet.sensors.view import View
from tercet.verification.backlog import Backlog, is_pending


class Reflex:
    def __init__(self, context: RunContext, step: Step, keys: OnceKeys) -> None:
        self._context, self._step, self._keys = context, step, keys
        self._backlog: Backlog[View] = Backlog()
        self._armed = True
        self._due = False

    def run(self) -> Task[None]:
        """Never ends. It keeps reading `when` while it acts, so that it does not miss the next turn."""
        context = self._context
        while True:
            self._look()
            if self._due:
                self._due = False
                context.lent = context.lent if context.reflexes_at_work else context.window
                context.reflexes_at_work += 1
                for trial in context.trials:
                    if (
                        trial.verdict is None
                        and not trial.postcondition.urgent
                        and self._step.name not in trial.disturbed_by
                    ):
                        trial.disturbed_by.append(self._step.name)
                acting = PlanRun(
                    context,
                    CompiledPlan((replace(self._step, when=None),), context.guards),
                    self._keys,
                    reflex=True,
                ).run()
                try:
                    context.in_reflex = True
                    for _ in acting:
                        context.in_reflex = False
                        yield
                        self._look()
                        context.in_reflex = True
                finally:
                    context.in_reflex = False
                    context.reflexes_at_work -= 1
                    acting.close()
            yield

    def _look(self) -> None:
        when = self._step.when
        if self._context.window == self._context.home or (when and Trait.READS_WINDOWS in when.traits):
            self._backlog.push(self._context.view(self._step.params))
        for (holds,) in self._backlog.drain(self._read):
            self._due = (self._due and holds is not False) or (self._armed and holds is True)
            self._armed = holds is False or (self._armed and holds is not True)

    def _read(self, view: View) -> tuple[Any] | None:
        holds = self._step.when and self._step.when.evaluate(view)
        return None if is_pending(holds) else (holds,)
