"""The wiring: `attach` joins ports, sensors and the engine into a `Runtime`,
and `replay` runs the same engine on a recording."""

from tercet.api.runtime import Runtime
from tercet.api.verbs import Check
from tercet.api.wiring import attach
from tercet.playback.replay import Replay, replay

__all__ = ["Check", "Replay", "Runtime", "attach", "replay"]
