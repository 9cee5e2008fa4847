"""Notes what each tick brought about. It runs on the tick, so it keeps references and converts nothing."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from tercet.core import events
from tercet.core.frame import Frame
from tercet.core.geometry import IDENTITY, Transform
from tercet.core.recent import Recent
from tercet.core.times import Times
from tercet.recording.codec import Json
from tercet.recording.entries import Circumstances
from tercet.runtime.action.verification import Verification
from tercet.runtime.engine import Engine
from tercet.sensors.program import Program, plain

REMEMBERED_FRAMES = 8192  # whose times are known: over two minutes, if every tick at 60 Hz brings one


@dataclass(frozen=True, slots=True)
class Hearing:
    """A verdict's circumstances, and what it takes to work out their `regions` off the tick."""

    circumstances: Circumstances
    program: Program
    expect: str
    fit: Transform


@dataclass(slots=True)
class Page:
    tick: events.Tick
    frame: Frame | None = None
    told: list[events.Event] = field(default_factory=list)
    trials: dict[int, Hearing] = field(default_factory=dict)  # by verdict number
    values: Json = field(default_factory=dict)
    state: Json | None = None
    dropped: bool = False


@dataclass(slots=True)
class _Watched:
    began: float
    origin_at: float
    times: Times
    program: Program
    scaled: bool
    seen: Any = None
    values: Json = field(default_factory=dict)


class EventRecorder:
    """The engine's Journal. `begin` a page before a tick, and `finish` it afterwards."""

    def __init__(self, engine: Engine) -> None:
        self._engine, engine.journal = engine, self
        self._watched: WeakKeyDictionary[Verification, _Watched] = WeakKeyDictionary()
        self._came: Recent[int, float] = Recent(REMEMBERED_FRAMES)
        self._last: Frame | None = None

    def begin(self, tick: events.Tick) -> Page:
        self._page = Page(tick)
        return self._page

    def write(self, event: events.Event) -> None:
        page = self._page
        if type(event) is events.Saw:
            page.frame = event.frame
            if event.frame is not None and event.frame is not self._last:
                self._last, self._came[event.frame.stamp] = event.frame, page.tick.time
            return
        page.told.append(event)
        if isinstance(event, events.Decided) and event.trial is not None:
            page.trials[event.verdict.number] = self._hearing(event.trial)

    def finish(self) -> None:
        """Notes the values that the watches read on this tick, where they changed."""
        for trial in self._engine.context.trials:
            watched, latest = self._about(trial), trial.watch._latest
            if latest is not None and watched.seen != (
                seen := (getattr(latest[0].frame, "stamp", 0), latest[0].layout)
            ):
                values = {name: plain(value) for name, value in trial.watch.expect.terms(latest[0]).items()}
                self._page.values |= {
                    name: value for name, value in values.items() if watched.values.get(name, ...) != value
                }
                watched.seen, watched.values = seen, values

    def _about(self, trial: Verification) -> _Watched:
        watched = self._watched.get(trial)
        if watched is None:
            context, origin = trial.context, trial.watch.origin.frame
            began = context.now if trial.before.frame is self._last else self._time_of(trial.before.frame)
            origin_at = began if origin is trial.before.frame else self._time_of(origin)
            watched = _Watched(
                began, origin_at, trial.watch.judge.times, context.program, bool(context.pipeline.size)
            )
            self._watched[trial] = watched
        return watched

    def _time_of(self, frame: Frame | None) -> float:
        came = None if frame is None else self._came.get(frame.stamp)
        return self._engine.context.now if came is None else came

    def _hearing(self, trial: Verification) -> Hearing:
        watched, watch, spot = self._about(trial), trial.watch, trial.spot
        seen = watch.amendment if trial.late_success else watch.verdict
        circumstances = Circumstances(
            watched.began,
            watched.origin_at,
            seen.moment.time if seen else trial.context.now,
            watch.judge.sent,
            self._time_of(watch.tracker.before) if watch.tracker.hovered else None,
            spot.point if spot else None,
            spot.rect if spot else None,
            (),
            trial.postcondition.params,
            watched.times,
            trial.postcondition.fails_if.text if trial.postcondition.fails_if else None,
            trial.evidence.precondition,
            window=trial.context.window,
            scaled=watched.scaled,
            expect=trial.postcondition.expect.text if trial.context.secrets else None,
            acted=watch._acted,
        )
        fit = trial.before.fit
        return Hearing(
            circumstances,
            watched.program,
            trial.postcondition.expect.text,
            fit if isinstance(fit, Transform) else IDENTITY,
        )
