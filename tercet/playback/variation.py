"""The sensors and settings of a recording, with any that a replay uses in their place."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tercet.core.stand_ins import revealed
from tercet.core.times import Times
from tercet.core.workers import InlineWorkers
from tercet.playback.calldata import decode_settings
from tercet.playback.samples import decode_functions
from tercet.recording.codec import COMPARED, decode
from tercet.recording.reader import Recording, SensorFile
from tercet.runtime.settings import Settings
from tercet.sensors.atlas import Atlas
from tercet.sensors.comparisons import Comparison
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import PathLike, Program, sensor_source
from tercet.sensors.syntax import Source


@dataclass(frozen=True, slots=True)
class Variation:
    sensors: PathLike | None = None
    atlas: PathLike | None = None
    times: Times = field(default_factory=Times)

    def settings(self, recording: Recording) -> Settings:
        with recording.decoding():
            settings = decode_settings(recording.header["settings"])
        return replace(settings, times=self.times.over(settings.times))

    def program(
        self, recording: Recording, number: int, beside: Program | None, secrets: Mapping[str, str]
    ) -> Program:
        program = self._program(recording, number, beside, secrets)
        if beside is None:
            take_comparisons(recording, program)
        return program

    def _program(
        self, recording: Recording, number: int, beside: Program | None, secrets: Mapping[str, str]
    ) -> Program:
        """A template that the new atlas lacks is taken from the recording."""
        stored = recording.sensor_file(number)
        stored = replace(stored, text=revealed(stored.text, secrets, "sensors"))
        if self.sensors is None and self.atlas is None:
            return program_of(stored, beside)
        source, atlas = sensor_source(stored.text if self.sensors is None else self.sensors, self.atlas)
        assert atlas.folder is not None
        atlas.files = {
            name: data for name, data in stored.atlas.items() if not (atlas.folder / name).is_file()
        }
        return Program(source, _instruments(atlas, beside), stored.size, decode_functions(stored.functions))


def program_of(stored: SensorFile, beside: Program | None = None) -> Program:
    """Recorded sensors, compiled."""
    instruments = _instruments(Atlas(files=stored.atlas), beside)
    return Program(
        Source(stored.text, "<recorded sensors>"),
        instruments,
        stored.size,
        decode_functions(stored.functions),
    )


def take_comparisons(recording: Recording, program: Program) -> None:
    """Gives the program the results of the comparisons with secrets, which it cannot make again."""
    with recording.decoding():
        made = [decode(Comparison, data) for data in recording.of_kind(COMPARED)]
    program.instruments.readers.comparisons.recorded = {(each.text, each.pixels): each for each in made}


def _instruments(atlas: Atlas, beside: Program | None) -> Instruments:
    """A plan's own sensors share the workers and the readers of the runtime's."""
    if beside is None:
        return Instruments(atlas, InlineWorkers())
    return Instruments(atlas, beside.instruments.workers, beside.instruments.readers)
