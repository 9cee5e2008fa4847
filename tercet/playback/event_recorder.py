"""Notes what each tick brought about. It runs on the tick, so it keeps references and converts nothing."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from tercet.core import events
from tercet.core.frame import Frame
from tercet.core.samples import SecretResult
from tercet.recording.codec import Json
from tercet.recording.entries import Circumstances, Region
from tercet.runtime.action.verification import Verification
from tercet.runtime.engine import Engine
from tercet.runtime.state import EngineState
from tercet.sensors.comparisons import Comparison
from tercet.sensors.finding import found_on
from tercet.sensors.program import plain
from tercet.sensors.traits import Trait
from tercet.verification.watch import Watch


@dataclass(slots=True)
class TickRecord:
    tick: events.Tick
    frame: Frame | None = None
    told: list[events.Event] = field(default_factory=list)
    circumstances: dict[int, Circumstances] = field(default_factory=dict)  # by verdict number
    values: Json = field(default_factory=dict)
    secrets: list[list[str]] = field(default_factory=list)  # that have been added since the last tick
    state: EngineState | None = None
    dropped: bool = False
    comparisons: list[Comparison] = field(default_factory=list)
    secret_results: list[SecretResult] = field(default_factory=list)


class EventRecorder:
    """The engine's Journal. Call `begin` before a tick, and `finish` afterwards."""

    def __init__(self, engine: Engine) -> None:
        self._context, engine.journal = engine.context, self
        self._noted: WeakKeyDictionary[Watch, tuple[Any, Json]] = WeakKeyDictionary()  # a picture, its values

    def begin(self, tick: events.Tick) -> TickRecord:
        self._record = TickRecord(tick)
        return self._record

    def write(self, event: events.Event) -> None:
        self._record.told.append(event)
        if isinstance(event, events.Decided):
            self._record.circumstances[event.verdict.number] = _circumstances(event.trial)

    def finish(self) -> None:
        """Notes the values that the watches read on this tick, where they changed."""
        made = self._context.program.instruments.readers.comparisons.made
        self._record.comparisons += (made.popleft() for _ in range(len(made)))
        results = self._context.sampler.results
        self._record.secret_results += (results.popleft() for _ in range(len(results)))
        for watch in self._context.verifier.watches:
            if watch.latest is None:
                continue
            view, _ = watch.latest
            picture = view.frame.stamp if view.frame else None, view.layout
            last, known = self._noted.get(watch, (None, {}))
            if picture != last or Trait.SAMPLED in watch.expect.traits:
                values = {name: plain(value) for name, value in watch.expect.terms(view).items()}
                self._record.values |= {
                    name: now for name, now in values.items() if known.get(name, ...) != now
                }
                self._noted[watch] = picture, values


def _circumstances(verification: Verification) -> Circumstances:
    context, watch, spot = verification.context, verification.watch, verification.spot
    postcondition, seen = verification.postcondition, verification.decisive
    return Circumstances(
        began=watch.before.time,
        origin_at=watch.origin.time,
        judged_at=seen.moment.time if seen else context.now,
        delivered_at=watch.judge.sent,
        hovered_at=watch.hovered_at,
        point=spot.point if spot else None,
        found=(spot.element.rect if spot.element else spot.rect) if spot else None,
        regions=tuple(Region(*each) for each in found_on(seen.view)) if seen else (),
        params=postcondition.params,
        times=verification.times,
        fails_if=postcondition.fails_if.text if postcondition.fails_if else None,
        precondition=verification.evidence.precondition,
        window=context.windows.current,
        scaled=verification.scaled,
        expect=postcondition.expect.text if context.secrets else None,
        acted=watch.acted,
        overlaps=postcondition.overlaps or None,
        ignore=postcondition.ignore or None,
    )
