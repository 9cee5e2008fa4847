"""Builds a runtime whose screen is a recording."""

import math
import os
from contextlib import ExitStack
from dataclasses import replace

from tercet.api.runtime import Runtime
from tercet.playback.inputs import expected_inputs
from tercet.playback.player import Player
from tercet.playback.recorder import Recorded, RecordingRequest, start_recording
from tercet.playback.shown_secrets import recorded_secrets, shown_secrets
from tercet.playback.state import first_arbiter
from tercet.playback.ticker import PlaybackTicker
from tercet.playback.variation import Variation
from tercet.recording.reader import open_recording
from tercet.runtime.engine import Engine
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.program import Program


def runtime_on(
    player: Player,
    program: Program,
    settings: Settings,
    record: RecordingRequest | None,
    stack: ExitStack,
    span: tuple[float, float] = (0, math.inf),
) -> tuple[Runtime, PlaybackTicker]:
    """The runtime takes over what is on the `stack`, and closes it. It plays the times of the `span`."""
    shown = shown_secrets(player.recording, *span)
    player.secrets = shown
    secrets = recorded_secrets(player.recording, shown, *span)
    engine = Engine(program, settings, player.ask, arbiter=first_arbiter(player.recording), secrets=secrets)
    recorder = start_recording(record, program, settings, secrets, inline=True) if record else None
    if recorder is not None:
        stack.callback(recorder.close)
    ticker = PlaybackTicker(
        player, engine.context, engine if recorder is None else Recorded(engine, recorder), shown
    )
    stack.callback(ticker.close)
    with player.recording.decoding():
        window = player.recording.header["venue"].get("window")
    return Runtime(
        ticker, engine, (), stack.pop_all().close, window, recorder.path if recorder else None
    ), ticker


def play(
    path: str | os.PathLike[str],
    variation: Variation,
    recovery: Recovery | None = None,
    record: RecordingRequest | None = None,
) -> Runtime:
    """A runtime on a whole recording, with the recorded sensors and settings unless others are given."""
    with ExitStack() as stack:
        recording = stack.enter_context(open_recording(path))
        player = Player(
            recording, expected_inputs(recording), recording.shots(), own_callbacks=bool(recovery)
        )
        settings, program = variation.settings(recording), variation.program(recording, 0, None, {})
        settings = replace(settings, recovery=recovery or settings.recovery)
        return runtime_on(player, program, settings, record, stack)[0]
