"""What every task works with: the present tick, the way to the outside, and the run's memory."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

from tercet.core import commands, events
from tercet.core.changes import Change
from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.secrets import Secrets
from tercet.core.verdict import Judged
from tercet.grounding.arbiter import Arbiter
from tercet.grounding.marks import marks_of
from tercet.perception.elements import Elements
from tercet.runtime.memory import Memory
from tercet.runtime.settings import Settings
from tercet.runtime.tasks import Task, resolve
from tercet.runtime.windows import WindowSelection
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression, Program
from tercet.sensors.samples import Sampler
from tercet.sensors.values import Params, is_pending
from tercet.sensors.view import View
from tercet.verification.verifier import Verifier

T = TypeVar("T")


class RunContext:
    def __init__(
        self,
        program: Program,
        settings: Settings,
        ask: commands.Ask,
        write: Callable[[events.Event], None],
        arbiter: Arbiter | None = None,
        secrets: Secrets | None = None,
    ) -> None:
        self.settings, self.write = settings, write
        self.guards = settings.guards  # a plan's own, while it runs
        self.secrets = Secrets() if secrets is None else secrets
        self.sampler = Sampler(partial(ask, 0), self.secrets, tree=settings.accessibility)
        self.verifier = Verifier(program, settings.max_gap, self.sampler)
        self.windows = WindowSelection(self.verifier, self.tell)
        self.memory = Memory(settings.seed, arbiter or Arbiter())
        # What every action requires: the runtime's own first, and then that of a plan while it runs.
        self.preconditions: list[tuple[Expression, Params]] = []
        self.deadline = math.inf  # the earliest time that a task has said on this tick that it waits for
        self.commands = 0  # how many have been given
        self.recorded_changes: Callable[[Judged], tuple[Change, ...]] | None = None  # if the run is recorded
        self._ask = ask
        self._answers: dict[int, Any] = {}

    @property
    def now(self) -> float:
        return self.verifier.pipeline.now

    @property
    def view(self) -> View:
        return self.verifier.pipeline.view

    @property
    def program(self) -> Program:
        """The sensors in force: the runtime's, or a plan's own."""
        return self.verifier.pipeline.program

    def see(self, tick: events.Tick, *, fresh: bool = False) -> None:
        """Begins a tick: takes its answers and its picture, and moves every watch on."""
        self._answers, self.deadline = dict(tick.answers), math.inf
        self.sampler.take(tick.samples)
        self.windows.see(tick)
        self.verifier.see(tick.time, tick.picture, tick.layout, fresh=fresh, damage=tick.damage)

    def tell(self, command: commands.Command) -> int:
        """Gives a command without waiting for its answer."""
        self.commands += 1
        self.write(events.Asked(self.commands, command))
        if isinstance(command, commands.Consult):  # A model's seat scrubs what it sends with these secrets.
            command = replace(command, run=self.secrets.hiding()(command.run))
        self._ask(self.commands, command)
        return self.commands

    def command(self, command: commands.Command, deadline: float = math.inf) -> Task[Any]:
        """Its answer, or None if the deadline passes first."""
        number = self.tell(command)
        while number not in self._answers and self.now < deadline:
            yield
        return self._answers.get(number)

    def pause(self, seconds: float) -> Task[None]:
        until = self.now + seconds
        return self.until_time(lambda: until)

    def until_time(self, time: Callable[[], float]) -> Task[None]:
        """Waits for a time, which may move meanwhile."""
        while self.now < (until := time()):
            self.wake_at(until)
            yield

    def wake_at(self, time: float) -> None:
        """Asks for a tick at that time. It is only a wish, so a task must not count on one."""
        self.deadline = min(self.deadline, time)

    def until(self, ready: Callable[[], bool]) -> Task[None]:
        while not ready():
            yield

    def work(self, run: Callable[[Image], T], image: Image) -> Task[T]:
        """The result of a pure function of a picture, which is too slow for the tick."""
        job = self.program.instruments.workers.start(partial(run, image), "search", image)
        while not job.done:
            yield
        if job.error is not None:
            raise job.error
        return job.result  # type: ignore[return-value]

    def of_elements(self, key: Hashable, function: Callable[[Elements], T], frame: Frame) -> Task[T]:
        """The result of a pure function of the frame's elements, which `key` stands for."""
        result = yield from resolve(partial(self.program.instruments.of_elements, key, function, frame))
        return cast("T", result)  # only a reading under way is undefined

    def marks(self, frame: Frame) -> Task[tuple[Rect, ...]]:
        return self.of_elements("marks", marks_of, frame)

    def read(
        self, expression: Expression, params: Params, patience: float = 0, origin: View | None = None
    ) -> Task[Any]:
        """The expression's value now. While it is undefined, it is read again for `patience` seconds."""
        deadline, raised = self.now + patience, not self.settings.recovery.retry
        while True:
            yield from self.windows.ready()
            view = self.verifier.view(params, origin)
            value = yield from resolve(partial(expression.evaluate, view))
            if not isinstance(value, Undefined) or view.time >= deadline:
                return value
            if not raised and self.windows.obstruction():
                self.tell(commands.Refocus())
                raised = True
            yield

    def read_all(self, expressions: list[Expression], params: Params) -> Task[tuple[Any, ...]]:
        """Their values on the present frame, for a caller."""
        yield from self.windows.ready()
        return (yield from self.read_on(self.verifier.view(params), expressions))

    def read_on(self, view: View, expressions: list[Expression]) -> Task[tuple[Any, ...]]:
        """The same on this view, which is kept while any reading of it is under way."""
        while is_pending(*(values := [expression.evaluate(view) for expression in expressions])):
            yield
        return tuple(map(Expression.shown, expressions, values))

    def distrusts(self, thing: str) -> bool:
        return self.settings.recovery.distrust and self.memory.distrust.holds(thing, self.now)
