"""A runtime on a world, for an experiment: it keeps the verdicts, and a digest of all that was seen."""

import hashlib
import zlib
from pathlib import Path
from typing import Self

import numpy as np

from tercet.api.wiring import assemble
from tercet.core import events
from tercet.core.verdict import Verdict
from tercet.core.workers import InlineWorkers
from tercet.playback.recorder import RecordingRequest
from tercet.runtime.settings import Settings
from tercet.sensors.atlas import Atlas
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.worlds import World
from tercet.worlds.faults.wrapper import Picture, Wrapper


class Harness(Wrapper):
    def __init__(self, world: World, settings: Settings, rate: float, record: Path | None = None) -> None:
        super().__init__(world.ports)
        self.verdicts: list[Verdict] = []
        self._clock, self._digest = world.ports.clock, hashlib.sha256()
        program = Program(
            Source(world.sensors, "sensors"), Instruments(Atlas(files=world.atlas), InlineWorkers())
        )
        request = None if record is None else RecordingRequest(record)
        self.runtime = assemble(
            self.ports(), program, settings, rate=rate, on_event=self._note, record=request
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.runtime.close()

    @property
    def digest(self) -> str:
        """Of every picture and every verdict so far."""
        return hashlib.sha256(self._digest.digest() + repr(self.verdicts).encode()).hexdigest()

    def skip_to(self, time: float) -> None:
        """Lets the world's time pass with nobody watching."""
        if self._clock is not None:
            self._clock.sleep_until(time)

    def grab(self) -> Picture:
        picture = super().grab()
        if isinstance(picture, np.ndarray):
            self._digest.update(zlib.crc32(picture.data).to_bytes(4))  # SHA-256 of it would cost a tick
        return picture

    def _note(self, event: events.Event) -> None:
        if isinstance(event, events.Decided):
            self.verdicts.append(event.verdict)
