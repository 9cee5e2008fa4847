"""All that an engine at rest has learned, as one declared value. A replay resumes from it after a gap.

The live engine goes on from the saved value too, so whatever is not declared here is forgotten by both.
The secrets are no part of it, since no decision depends on them.
"""

from dataclasses import dataclass
from typing import Any

from tercet.runtime.calls import AddReflex
from tercet.runtime.memory import MemoryState
from tercet.verification.verifier import VerifierState


@dataclass(frozen=True, slots=True)
class StandingReflex:
    call: AddReflex
    armed: bool


@dataclass(frozen=True, slots=True)
class EngineState:
    commands: int  # how many have been given
    stopped: str | None
    sensors: str | None  # if `define` has replaced the first ones
    reflexes: tuple[StandingReflex, ...]
    memory: MemoryState
    verifier: VerifierState
    instruments: Any  # as `Instruments.state` gives it
