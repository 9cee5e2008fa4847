"""The runtime's verbs. Each checks its arguments, hands a call to the tick, and waits."""

import copy
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any, Self, cast

from tercet.api.futures import VerdictFuture
from tercet.blame.histogram import Histogram
from tercet.core import forks
from tercet.core.actions import Action
from tercet.core.elements import Element
from tercet.core.errors import TercetError
from tercet.core.frame import Frame
from tercet.core.geometry import Rect, Size
from tercet.core.images import MAX_SIDE, Image
from tercet.core.locator import Area, Locator, checked_area, checked_areas, checked_keys
from tercet.core.own_postconditions import postcondition_of
from tercet.core.receipt import Receipt
from tercet.core.times import Times
from tercet.core.verbs import Inner
from tercet.core.verdict import Result, Verdict
from tercet.grounding.overlays import with_grid, with_marks
from tercet.reflex import callbacks
from tercet.reflex.dispatcher import EventDispatcher
from tercet.reflex.loop import Pace, Ticker
from tercet.runtime import calls
from tercet.runtime.boards import cells_of
from tercet.runtime.engine import Engine, takes_turns
from tercet.runtime.plan.planfile import Places, PlanFile, load_plan
from tercet.runtime.plan.steps import PlanCompiler, check_action, check_areas
from tercet.runtime.plan.subgoal import Plan, Subgoal
from tercet.runtime.plan.texts import secrets_of
from tercet.sensors.finding import check_locator
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program, plain
from tercet.sensors.syntax import Source
from tercet.sensors.values import Params

Areas = Sequence[Sequence[float] | Inner] | Sequence[float] | Inner | None  # rectangles and locators, or one


class Check:
    """What `expecting` gives. Its verdict is there once the `with` block has ended."""

    def __init__(self) -> None:
        self._verdict: Verdict | None = None

    @property
    def verdict(self) -> Verdict:
        if self._verdict is None:
            raise TercetError("the verdict is reached when the `with` block ends; read it after the block")
        return self._verdict


class Verbs:
    """The methods of `Runtime` that `runtime.aio` also offers as coroutines."""

    def __init__(
        self,
        loop: Ticker,
        engine: Engine,
        flushes: Sequence[Callable[[], None]],
        window: str | None,
        dispatcher: EventDispatcher | None,
    ) -> None:
        self._loop, self._engine, self._flushes, self._window = loop, engine, flushes, window
        self._started: set[Future[Verdict]] = set()  # that have no verdict yet
        self._own_loop = loop  # `_through` replaces only `_loop`
        self._around_call = nullcontext if dispatcher is None else dispatcher.around_call
        self._settings, self._secrets = engine.context.settings, engine.context.secrets

    def act(
        self,
        action: Action | Sequence[Action],
        expect: str | None = None,
        params: Params | None = None,
        *,
        requires: str | None = None,
        fails_if: str | None = None,
        ignore: Areas = None,
        name: str | None = None,
        scene: str | None = None,
        hold: float | None = None,
        quiet: float | None = None,
        respond: float | None = None,
        timeout: float | None = None,
    ) -> Verdict:
        """Sends an action, or several in turn, once, and returns the verdict on `expect`.

        `fill`, `select`, `check` and `uncheck` need none: their control must then hold what they set.
        """
        actions, times = self._actions(action), Times(hold, quiet, respond, timeout)
        expect = self._or_their_own(expect, actions)
        expectation = self._expectation(expect, params, times, fails_if, name, ignore, scene, requires)
        return self._call(calls.Act(actions, expectation))  # type: ignore[no-any-return]

    def start(
        self,
        action: Action | Sequence[Action],
        expect: str | None = None,
        params: Params | None = None,
        *,
        requires: str | None = None,
        fails_if: str | None = None,
        ignore: Areas = None,
        name: str | None = None,
        scene: str | None = None,
        hold: float | None = None,
        quiet: float | None = None,
        respond: float | None = None,
        timeout: float | None = None,
    ) -> Future[Verdict]:
        """As `act`, but returns a future of the verdict as soon as the input is out, so verdicts overlap.

        One change never confirms two of them. Where it could be either's, both are undetermined.
        """
        actions, times = self._actions(action), Times(hold, quiet, respond, timeout)
        expect = self._or_their_own(expect, actions)
        expectation = self._expectation(expect, params, times, fails_if, name, ignore, scene, requires)
        call = calls.Start(actions, expectation)
        self._check_turn(call)
        with self._secrets.hiding():
            number, started = self._own_loop.submit(call)
        try:
            self._call(calls.Turn())
        except BaseException:
            with suppress(TercetError):
                self._own_loop.wait(self._own_loop.submit(calls.Cancel(number))[1])
            raise
        if started.done():
            started.result()  # an error from before anything was sent is raised here
        future = VerdictFuture(self._own_loop, started, self._flushes)
        self._started.add(future)
        future.add_done_callback(self._started.discard)
        return future

    def send(
        self, action: Action | Sequence[Action], params: Params | None = None, *, requires: str | None = None
    ) -> tuple[Receipt, ...]:
        """Sends through the guards and the recording, with no verdict. See each receipt's `refused`."""
        actions = self._actions(action)
        self._check_conditions([requires], params)
        return self._call(calls.Send(actions, requires, dict(params or {})))  # type: ignore[no-any-return]

    @contextmanager
    def expecting(
        self,
        expect: str,
        action: Action | None = None,
        params: Params | None = None,
        *,
        fails_if: str | None = None,
        ignore: Areas = None,
        name: str | None = None,
        hold: float | None = None,
        quiet: float | None = None,
        respond: float | None = None,
        timeout: float | None = None,
    ) -> Iterator[Check]:
        """Judges input that other code sends inside the block. `action` only describes it, for blame."""
        with self._hiding(action):
            times = Times(hold, quiet, respond, timeout)
            expectation = self._expectation(expect, params, times, fails_if, name, ignore)
        check = Check()
        self._call(calls.Begin(action, expectation))
        try:
            yield check
        except BaseException:
            with suppress(TercetError):
                check._verdict = self._call(calls.End(judge=False))
            raise
        check._verdict = self._call(calls.End())

    def wait(
        self,
        expect: str,
        params: Params | None = None,
        *,
        fails_if: str | None = None,
        ignore: Areas = None,
        name: str | None = None,
        hold: float | None = None,
        quiet: float | None = None,
        respond: float | None = None,
        timeout: float | None = None,
    ) -> Verdict:
        """Confirmed once `expect` holds, also if it does already; refuted if still false at `timeout`."""
        expectation = self._expectation(
            expect, params, Times(hold, quiet, respond, timeout), fails_if, name, ignore
        )
        return self._call(calls.Act((), expectation))  # type: ignore[no-any-return]

    def settle(
        self, *, ignore: Areas = None, quiet: float | None = None, timeout: float | None = None
    ) -> Verdict:
        """Confirmed once nothing new has moved for `quiet` and nothing is loading; else undetermined."""
        call = calls.Settle(Times(quiet=quiet, timeout=timeout), self._areas(ignore))
        return self._call(call)  # type: ignore[no-any-return]

    def read(self, expression: str | Sequence[str], params: Params | None = None) -> Any:
        """The value of an expression now; None if it is undefined. A list gives a tuple, from one frame."""
        if not isinstance(expression, str) and isinstance(expression, list | tuple) and expression:
            with self._hiding():
                for each in expression:
                    self._program.expression(each).check(params or {})
            call = calls.Read(expression[0], dict(params or {}), tuple(expression[1:]))
            return tuple(map(plain, self._call(call)))
        expression = cast("str", expression)  # anything else is refused here
        with self._hiding():
            self._program.expression(expression).check(params or {})
        return plain(self._call(calls.Read(expression, dict(params or {}))))

    def find(self, /, text: str | Locator | None = None, **keys: Any) -> list[Element]:
        """The elements that these keys of a locator name now, in reading order; with no key, all of them."""
        given = text.given if isinstance(text, Locator) else {"text": text}
        with self._hiding():
            locator = Locator(**checked_keys(given | keys))
            check_locator(locator, self._program.instruments)
        return list(self._call(calls.Find(locator)).elements)

    def table(self, within: Sequence[float] | Inner | None = None) -> list[dict[str, str | None]]:
        """The rows in view of the largest table, each by its headers. A cell that is unclear is None.

        `within` is a rectangle, or a locator of anything in the table, such as one of its columns.
        """
        with self._hiding():
            place = Locator(**checked_keys({"within": within}))
            check_locator(place, self._program.instruments)
        return self._call(calls.ReadTable(place.within))  # type: ignore[no-any-return]

    def cells(
        self,
        rect: Sequence[float] | Inner,
        rows: int,
        columns: int,
        expression: str,
        params: Params | None = None,
    ) -> list[list[Any]]:
        """The expression's value in each cell of a board, row by row, all from one frame.

        In it, `here` is the cell's rectangle. A value that is undefined is None.
        """
        with self._hiding():
            board = checked_area(rect, "rect")
            check_areas([board], self._program)
            # Compiling for many cells is too slow for the tick, but a locator's match is not known yet.
            cells = cells_of(
                board if isinstance(board, Rect) else Rect(0, 0, MAX_SIDE, MAX_SIDE), rows, columns
            )
            self._program.in_cells(expression, cells if isinstance(board, Rect) else cells[:1])[0].check(
                params or {}
            )
        return cast(
            "list[list[Any]]",
            self._call(calls.ReadCells(board, rows, columns, expression, dict(params or {}))),
        )

    @property
    def sensors(self) -> str:
        """The text of the sensors."""
        return self._program.source.text

    @property
    def size(self) -> Size | None:
        """The size that rectangles and points are written for, if one is declared."""
        return self._program.size

    def define(self, sensors: str) -> None:
        """Puts the sensors of this text in place of the runtime's. The atlas and the size stay."""
        ours = self._program.instruments
        instruments = Instruments(ours.atlas, ours.workers, ours.readers)
        with self._hiding():
            program = Program(Source(sensors, "<sensors>"), instruments, self.size, self._program.functions)
            if self._settings.requires is not None:
                program.condition(self._settings.requires)
        if program.size != self.size:
            raise TercetError("the size cannot be declared once a runtime is attached")
        self._call(calls.Define(program))

    def focus(self) -> None:
        """Raises and focuses the window, as the ladder does before a retry."""
        self._call(calls.Look(focus=True))

    def frame(self) -> Image:
        """The picture now, as a BGR array of your own."""
        return self._look()[0].image[..., :3].copy()

    def marks(self) -> tuple[Image, tuple[Rect, ...]]:
        """The picture with a number on each element, and their rectangles. `click(mark=1)` is the first."""
        frame, marks = self._look(marks=True)
        return with_marks(frame.image, marks), marks

    def grid(self, cell: str | None = None) -> Image:
        """The picture under a grid, or one `cell` of it enlarged under another, for `click(cell="C4/B2")`."""
        return with_grid(self._look()[0].image, cell)

    def blame(self) -> Histogram:
        """The outcomes and causes so far."""
        return self._engine.tally.histogram()

    def distrusted(self) -> tuple[str, ...]:
        """The things that are distrusted now, for a planner of your own to go around."""
        context = self._engine.context
        things = context.memory.distrust.things(context.now) if self._settings.recovery.distrust else ()
        return self._secrets.scrub(things)

    @property
    def pace(self) -> Pace:
        """How many ticks there have been, and how many of them ran over."""
        return self._loop.pace

    def pursue(self, subgoal: Subgoal, params: Params | None = None) -> Result:
        """Brings a subgoal about, with the ladder: `Done`, or `HandedOff` with what was tried."""
        if not isinstance(subgoal, Subgoal):
            raise TercetError("pursue takes a tercet.Subgoal")
        with self._hiding(subgoal, params):
            self._compiler(params, Places("Subgoal")).step(subgoal)
        return self._call(calls.Run(Plan(steps=[subgoal]), dict(params or {})))  # type: ignore[no-any-return]

    def run(
        self,
        plan: str | os.PathLike[str] | Mapping[str, Any] | Sequence[Subgoal] | PlanFile,
        params: Params | None = None,
    ) -> Result:
        """Runs a plan: a file, the same as a mapping, or a list of subgoals.

        A plan's own `sensors` and `window` hold while it runs. Its `launch` and `world` are for `tercet run`.
        """
        loaded = load_plan(
            {"steps": plan} if isinstance(plan, Sequence) and not isinstance(plan, str) else plan
        )
        written, ours, program = loaded.plan, self._program, None
        with self._hiding(written, written.with_defaults(params or {})):
            if any(
                each is not None for each in (written.sensors, written.functions, written.atlas, written.size)
            ):
                source, atlas = loaded.sensors(ours.source.text)
                atlas = ours.instruments.atlas if written.sensors is None and written.atlas is None else atlas
                instruments = Instruments(atlas, ours.instruments.workers, ours.instruments.readers)
                own = (written.sensors, written.atlas, written.size) != (None, None, None)
                size = written.size if own else ours.size
                program = Program(source, instruments, size, {**ours.functions, **loaded.functions()})
            replace(self._compiler(params, loaded.places), program=program or ours).course(written)
        window = loaded.window(params or {})
        window = None if window == self._window else window
        call = calls.Run(written.only(written.all_steps), dict(params or {}), program, window, loaded.folder)
        return cast("Result", self._call(call))

    def reflex(self, subgoal: Subgoal, params: Params | None = None) -> None:
        """From now on, runs the subgoal whenever its `when` turns true, also while other calls wait."""
        with self._hiding(subgoal, params):
            self._compiler(params, Places("Subgoal")).reflex(subgoal)
        self._call(calls.AddReflex(subgoal, dict(params or {})))

    def resume(self) -> None:
        """Lets the runtime send input again, after the panic key or a person's hand has stopped it."""
        self._call(calls.Resume())

    @property
    def _program(self) -> Program:
        return self._engine.program

    def _hiding(self, written: Any = None, params: Params | None = None) -> AbstractContextManager[None]:
        """Registers the secrets that these actions or steps type, and scrubs any error in checking them."""
        self._secrets.add(secrets_of(written, params or {}))
        return self._secrets.hiding()

    def _compiler(self, params: Params | None, places: Places) -> PlanCompiler:
        return self._settings.compiler(self._program, params or {}, places)

    def _expectation(
        self,
        expect: str,
        params: Params | None,
        times: Times,
        fails_if: str | None,
        name: str | None,
        ignore: Areas,
        scene: str | None = None,
        requires: str | None = None,
    ) -> calls.Expectation:
        with self._hiding():
            self._program.condition(expect).check(params or {})
        self._check_conditions([fails_if, requires], params)
        given = dict(params or {})
        return calls.Expectation(expect, given, times, fails_if, name, scene, requires, self._areas(ignore))

    def _check_conditions(self, texts: Sequence[str | None], params: Params | None) -> None:
        with self._hiding():
            for text in texts:
                if text is not None:
                    self._program.condition(text).check(params or {})

    def _actions(self, action: Action | Sequence[Action]) -> tuple[Action, ...]:
        actions = tuple(action) if isinstance(action, list | tuple) else (action,)
        if not actions or not all(isinstance(each, Action) for each in actions):
            raise TercetError('act takes an action such as tercet.press("enter"), or a list of them')
        with self._hiding(actions):
            for each in actions:
                check_action(each, self._program, self._settings.guards)
        return actions

    def _or_their_own(self, expect: str | None, actions: tuple[Action, ...]) -> str:
        with self._hiding():
            return postcondition_of(actions) if expect is None else expect

    def _areas(self, ignore: Areas) -> tuple[Area, ...] | None:
        with self._hiding():
            check_areas(areas := checked_areas(ignore), self._program)
        return areas or None

    def _look(self, marks: bool = False) -> tuple[Frame, tuple[Rect, ...]]:
        frame, found = self._call(calls.Look(marks))
        if frame is None:
            raise TercetError(
                "there is no picture: the window is closed or minimised, or the screen gave none"
            )
        return frame, found

    def _through(self, loop: Ticker) -> Self:
        """A copy whose calls pass through `loop`, which wraps this runtime's own."""
        twin = copy.copy(self)
        twin._loop = loop
        return twin

    def _check_turn(self, call: calls.Call) -> None:
        if takes_turns(call) and callbacks.role(self._own_loop) == "recovery":
            raise TercetError(
                "a recovery callback cannot send input or define sensors, since the step that called it "
                "holds the turn until it returns; return the actions or subgoals instead"
            )

    def _call(self, call: calls.Call) -> Any:
        self._check_turn(call)
        with self._around_call(), self._secrets.hiding():
            number, future = self._loop.submit(call)
            try:
                return self._loop.wait(future)
            finally:
                if not future.done():  # Ctrl-C: the caller may carry on, but the call must not
                    with suppress(TercetError):
                        self._loop.wait(self._loop.submit(calls.Cancel(number))[1])
                for flush in () if forks.inherited(self._own_loop) else self._flushes:
                    flush()
