"""What every task works with: the present tick, the way to the outside, and what the run has learnt."""

import math
import random
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from tercet.blame.evidence import Blame, Precedent
from tercet.core import commands, events
from tercet.core.actions import HIDDEN, without_secrets
from tercet.core.geometry import Rect
from tercet.core.ports import NOT_WINDOWS
from tercet.core.recent import Recent
from tercet.grounding.arbiter import Arbiter
from tercet.runtime.distrust import Distrust
from tercet.runtime.progress import Stall
from tercet.runtime.settings import Settings
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression, Program
from tercet.sensors.values import Params
from tercet.sensors.view import View, fit_of
from tercet.verification.backlog import is_pending
from tercet.verification.pipeline import FramePipeline
from tercet.verification.tracker import ChangeTracker, Moment

if TYPE_CHECKING:
    from tercet.runtime.action.verification import Verification

T = TypeVar("T")
Task = Generator[None, None, T]


class Interrupted(Exception):  # noqa: N818 (it is a signal between tasks, and never reaches a user)
    """Thrown into a task that must end now."""


class RunContext:
    def __init__(
        self,
        program: Program,
        settings: Settings,
        ask: Callable[[int, commands.Command], None],
        journal: events.Journal,
        arbiter: Arbiter,
    ) -> None:
        self.program, self.settings, self.journal, self.arbiter = program, settings, journal, arbiter
        self.pipeline = FramePipeline(program, settings.max_gap)
        self.guards = settings.guards
        self.random = random.Random(settings.seed)
        self.distrust = Distrust()
        self.stalls: Recent[str, Stall] = Recent(1024)  # by step
        self.patience: Recent[str, float] = Recent(1024)  # `respond` for steps that once answered late
        self.worked: Recent[str, Precedent] = Recent(2048)  # how postconditions have been met
        self.failed: Recent[str, Blame] = Recent(2048)  # why actions last failed, until they work
        self.last_input = -math.inf  # when it ended
        self.trials: list[Verification] = []  # postconditions being watched
        self.window: str | None = None  # the window that a step has selected
        self.home: str | None = None  # the window that the sensors and their declared size are for
        self.defined: str | None = None  # the runtime's sensors, if they are no longer the first
        self.marks: tuple[Rect, ...] = ()  # as last shown
        self.reflexes_at_work = 0
        self.in_reflex = False  # the task that is running now is a reflex's
        self.lent: str | None = None  # the window that was selected when the reflexes began to work
        self.verdicts = 0
        self.secrets: set[str] = set()
        self.tracker: ChangeTracker | None = (
            None  # of the last action, which `loading` and `reacted` speak of
        )
        self.moment: Moment | None = None
        self._ask = ask
        self._commands = 0
        self._selecting: tuple[int, str | None] | None = None
        self._answers: dict[int, Any] = {}

    @property
    def now(self) -> float:
        return self.pipeline.now

    def see(self, tick: events.Tick, fresh: bool) -> None:
        """Begins a tick: takes its picture and answers, and moves every watch on."""
        pipeline = self.pipeline
        if self._selecting is not None and self._selecting[0] in tick.answers:
            (number, window), self._selecting = self._selecting, None
            if tick.answers[number] or window is None:
                self.window, pipeline.size = window, self.program.size if window == self.home else None
                self.tracker, pipeline.watching_since = None, tick.time
        pipeline.see(tick.time, tick.picture, tick.layout, fresh=fresh)
        self.journal.write(events.Saw(tick, pipeline.view.frame))
        self._answers = dict(tick.answers)
        if self.tracker is None or self.tracker.before is None:
            self.tracker = pipeline.tracker()
        moments = {
            tracker: tracker.update(pipeline.view.frame, tick.time, pipeline.regions)
            for tracker in dict.fromkeys([self.tracker, *(trial.watch.tracker for trial in self.trials)])
        }
        self.moment = moments[self.tracker]
        for trial in list(self.trials):
            trial.update(moments[trial.watch.tracker])

    def use(self, program: Program, home: str | None) -> None:
        self.program = self.pipeline.program = program
        self.home = home
        if self.window == home:
            self.pipeline.size = program.size
            self.pipeline.view.fit = fit_of(program.size, self.pipeline.view.frame)

    def tell(self, command: commands.Command) -> int:
        """Asks for a command without waiting for its answer."""
        self._commands += 1
        shown = command
        if isinstance(command, commands.Send | commands.Witness):
            shown = replace(command, action=without_secrets(command.action))
        self.journal.write(events.Asked(self._commands, shown))
        self._ask(self._commands, command)
        return self._commands

    def command(self, command: commands.Command, deadline: float = math.inf) -> Task[Any]:
        """Its answer, or None if the deadline passes first."""
        number = self.tell(command)
        while number not in self._answers and self.now < deadline:
            yield
        return self._answers.get(number)

    def select(self, window: str | None) -> Task[bool]:
        """Makes the frame show another window, if there is one."""
        self.select_soon(window)
        yield from self.selected()
        return self.window == window

    def select_soon(self, window: str | None) -> None:
        self._selecting = self.tell(commands.Select(window)), window

    def selected(self) -> Task[None]:
        """Waits until the frame shows the caller's window: a reflex may have another one for a while."""
        while self._selecting is not None or (
            self.reflexes_at_work and not self.in_reflex and self.window != self.lent
        ):
            yield

    def work(self, run: Callable[[], T]) -> Task[T]:
        """The result of a pure function that is too slow for the tick."""
        job = self.program.instruments.workers.start(run, "search")
        while not job.done:
            yield
        if job.error is not None:
            raise job.error
        return job.result  # type: ignore[return-value]

    def view(self, params: Params, origin: View | None = None) -> View:
        """The present moment. `@` is `origin`, or else the tick before."""
        return self.pipeline.view.against(origin or self.pipeline.snapshot(params).base, params, self.moment)

    def resolve(self, ask: Callable[[], T]) -> Task[T]:
        """Asks again on each tick while the answer is a reading under way."""
        while is_pending(answer := ask()):
            yield
        return answer

    def read(
        self, expression: Expression, params: Params, patience: float = 0, origin: View | None = None
    ) -> Task[Any]:
        """The expression's value now. While it is undefined, it is read again for `patience` seconds."""
        deadline, raised = self.now + patience, not self.settings.recovery.retry
        while True:
            yield from self.selected()
            value = yield from self.resolve(partial(expression.evaluate, self.view(params, origin)))
            if not isinstance(value, Undefined) or self.now >= deadline:
                return value
            if not raised and self.obstruction():
                self.tell(commands.Refocus())
                raised = True
            yield

    def read_all(self, expressions: list[Expression], params: Params) -> Task[tuple[Any, ...]]:
        """Their values on the present frame, which is kept while any reading of it is under way."""
        yield from self.selected()
        view = self.view(params)
        while is_pending(*(values := [expression.evaluate(view) for expression in expressions])):
            yield
        return tuple(values)

    def stall_of(self, name: str, seconds: float | None) -> Stall:
        """A watch on a step's `progress`. One that has seconds goes on from the step's earlier calls."""
        if seconds is None:
            return Stall()
        stall = self.stalls[name] = self.stalls.get(name) or Stall()
        stall.seconds = seconds
        return stall

    def obstruction(self, share: float = 0) -> str | None:
        """What hides more than this share of the window, if raising the window might end it."""
        view = self.pipeline.view
        if view.frame is None:
            return None if view.layout.titles is None else "the window was minimised or closed"
        least = share * view.frame.rect.area
        for window in view.layout.above:
            if (
                not window.ours
                and window.rect
                and window.rect.area > least
                and window.title not in NOT_WINDOWS
            ):
                return f"another window, {window.title!r}, covered it"
        return None

    def pause(self, seconds: float) -> Task[None]:
        until = self.now + seconds
        while self.now < until:
            yield

    def hide_secrets(self, value: T) -> T:
        """A text read from the screen may show a secret that was typed."""
        text: Any = value
        for secret in (
            sorted(self.secrets, key=lambda each: (-len(each), each)) if isinstance(value, str) else ()
        ):
            text = text.replace(secret, HIDDEN)
        return text  # type: ignore[no-any-return]
