"""What a runtime has learnt, as data, so that a replay can resume after a gap.

The live engine and the replay's both go on from the saved state alone: whatever is not saved here, such as
remembered readings, is forgotten by both. That is why this module reaches inside the parts that it saves.
"""

import zlib
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from tercet.core.geometry import Point
from tercet.core.recent import Recent
from tercet.core.times import QUIET
from tercet.grounding.arbiter import Arbiter
from tercet.playback import snapshots
from tercet.playback.calldata import decode_call, encode_call
from tercet.recording.codec import Json, encode
from tercet.recording.reader import DAMAGE
from tercet.runtime.context import RunContext
from tercet.runtime.engine import Engine
from tercet.sensors.instruments import MAX_GAUGES, Gauge
from tercet.sensors.view import View

# Every other attribute of the stage and of its sight counts as learnt, so a new one is saved unasked.
_STAGE_WIRING = frozenset(
    [
        *("program", "settings", "journal", "arbiter", "sight", "guards", "secrets", "_ask"),
        *("trials", "aftermath", "moment", "_answers", "_selecting"),
    ]
)
_SIGHT_WIRING = frozenset(["program", "max_gap", "size", "view", "regions", "now", "_changes"])


def save(engine: Engine) -> Json:
    """Between `see` and `decide`, with the engine at rest. It needs `snapshots.as_json` to be stored."""
    context, instruments = engine.context, engine.context.program.instruments
    glyphs = dict(getattr(instruments._gauges, "waiting", {}))
    for key, gauge in instruments._gauges.items():
        if hasattr(gauge._measure, "state"):
            glyphs[repr(key)] = gauge._measure.state()
    pipeline = snapshots.take(context.pipeline, _SIGHT_WIRING)
    # The last action's motion is about to be forgotten, so the next action must watch for it anew.
    if context.moment is not None and context.now - context.moment.moved < QUIET:
        pipeline["watching_since"] = context.now
    return {
        "jobs": instruments.workers.start(lambda: None).number,
        "arbiter": context.arbiter.state(),
        "suppressed": encode(list(context.arbiter._suppressed)),
        "secrets": [{"text": secret} for secret in sorted(context.secrets)],
        "stopped": engine.stopped,
        "reflexes": [
            encode_call(call) | {"armed": reflex._armed} for reflex, call in engine.standing.items()
        ],
        "stage": snapshots.take(context, _STAGE_WIRING),
        "sight": pipeline,
        "glyphs": {} if context.secrets else glyphs,  # they come with what was read lately
    }


def restore(engine: Engine, state: Json, *, live: bool) -> None:
    """A `live` engine keeps its arbiter, which its user may hold."""
    old, seen = engine.context, engine.context.pipeline
    arbiter = old.arbiter if live else Arbiter.from_state(state["arbiter"])
    if not live:
        arbiter._suppressed.extend((scene, Point(*at), until) for scene, at, until in state["suppressed"])
    context, frame = RunContext(old.program, old.settings, old._ask, engine, arbiter), seen.view.frame
    snapshots.put(context, state.get("stage", {}), frame, _STAGE_WIRING)
    context.secrets.update(secret["text"] for secret in state["secrets"])

    instruments = context.program.instruments
    instruments._gauges = _Gauges(state["glyphs"])
    instruments.readers.forget()

    pipeline = context.pipeline
    vars(pipeline).update({name: part for name, part in vars(seen).items() if name in _SIGHT_WIRING})
    pipeline.view, pipeline.regions = View(frame, seen.view.layout, seen.view.fit), ()
    pipeline.watching_since = pipeline.now
    pipeline.motion.update(frame, pipeline.now)
    snapshots.put(pipeline, state.get("sight", {}), frame, _SIGHT_WIRING)
    context.tracker = pipeline.tracker()
    context.moment = context.tracker.update(frame, pipeline.now, ())

    engine.stopped = state["stopped"]
    engine.start_afresh(context, [decode_call(call) for call in state["reflexes"]])
    for reflex, call in zip(engine.standing, state["reflexes"], strict=True):
        reflex._armed = call["armed"]


class _Gauges(Recent[Hashable, Gauge[Any]]):
    """Gives each gauge, as it is made again, the glyphs that it had learnt."""

    def __init__(self, waiting: Json) -> None:
        super().__init__(MAX_GAUGES)
        self.waiting = dict(waiting)

    def __setitem__(self, key: Hashable, gauge: Gauge[Any]) -> None:
        if (glyphs := self.waiting.pop(repr(key), None)) is not None:
            with suppress(*DAMAGE, zlib.error):  # another release's; it learns them again
                gauge._measure.restore(glyphs)  # type: ignore[attr-defined]
        super().__setitem__(key, gauge)
