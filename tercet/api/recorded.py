"""Builds a runtime whose screen is a recording."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from tercet.api.runtime import Runtime
from tercet.grounding.arbiter import Arbiter
from tercet.playback.calldata import decode_settings
from tercet.playback.inputs import expected_inputs
from tercet.playback.player import Playback
from tercet.playback.recorder import Recorded, RecordingRequest, start_recording
from tercet.playback.rejudging import Variation
from tercet.recording.reader import Recording, open_recording
from tercet.runtime.engine import Engine
from tercet.runtime.recovery import Recovery
from tercet.sensors.program import Program


def runtime_on(
    playback: Playback,
    recording: Recording,
    program: Program,
    variation: Variation,
    record: RecordingRequest | None,
    recovery: Recovery | None = None,
    close: Callable[[], None] = lambda: None,
) -> Runtime:
    with ExitStack() as stack, recording.decoding():
        stack.callback(close)
        settings = decode_settings(recording.header["settings"])
        times = variation.times.over(settings.times)
        settings = replace(settings, times=times, recovery=recovery or settings.recovery)
        learnt = Arbiter.from_state(recording.state(0)["arbiter"]) if 0 in recording.state_ticks() else None
        engine = Engine(program, settings, playback.ask, arbiter=learnt)
        recorder = start_recording(record, program, settings, inline=True) if record else None
        if recorder is not None:
            stack.callback(recorder.close)
        stack.callback(playback.close)
        decider = engine if recorder is None else Recorded(engine, recorder)
        playback.drive(engine, decider, own_callbacks=recovery is not None)
        window = recording.header["venue"].get("window")
        return Runtime(
            playback, engine, (), stack.pop_all().close, window, recorder.path if recorder else None
        )


def play(
    path: str | os.PathLike[str],
    variation: Variation,
    recovery: Recovery | None = None,
    record: RecordingRequest | None = None,
) -> Runtime:
    """A runtime on a whole recording, with the recorded sensors and settings unless others are given."""
    with ExitStack() as stack:
        recording = stack.enter_context(open_recording(path))
        playback = Playback(recording, expected_inputs(recording), recording.shots())
        program = variation.program(recording, 0, None, {})
        return runtime_on(playback, recording, program, variation, record, recovery, stack.pop_all().close)
