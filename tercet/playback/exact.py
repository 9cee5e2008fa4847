"""Exact replay: the recorded ticks go into a new engine, and what it decides is compared with the file."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tercet.core.events import Tick
from tercet.core.images import Image
from tercet.core.ports import UNCHANGED, Job
from tercet.core.stand_ins import revealed
from tercet.core.workers import NO, InlineWorkers, job_key
from tercet.playback.calldata import decode_call
from tercet.playback.differences import Difference, Step, first_unlike
from tercet.playback.event_recorder import EventRecorder
from tercet.playback.samples import RecordedSamples
from tercet.playback.shown_secrets import recorded_secrets
from tercet.playback.state import decode_state
from tercet.playback.transcript import Transcript
from tercet.playback.variation import Variation
from tercet.recording.codec import COMPARED, Json, decode_answer, dumps
from tercet.recording.reader import Gap, Recording, Shot
from tercet.runtime.engine import Engine

T = TypeVar("T")


class RecordedWorkers:
    """Does each job on the tick on which the result for the same pixels arrived."""

    def __init__(self, *, asks_again: bool) -> None:
        """Unless it `asks_again`, a question that was answered with no gets that answer."""
        self._asks_again = asks_again
        self._waiting: defaultdict[str, deque[tuple[Job[Any], Callable[[], Any]]]] = defaultdict(deque)

    def start(self, work: Callable[[], T], lane: str = "read", pixels: Image | None = None) -> Job[T]:
        job: Job[T] = Job()
        self._waiting[job_key(lane, pixels, work)].append((job, work))
        return job

    def collect(self) -> Sequence[str]:
        return ()

    def forget(self) -> None:
        self._waiting.clear()

    def finish(self, keys: Iterable[str]) -> None:
        """A recorded job that was not needed this time is passed over."""
        for key in keys:
            if waiting := self._waiting.get(key.removesuffix(NO)):
                job, work = waiting.popleft()
                known = key.endswith(NO) and not self._asks_again
                ran = Job(result=False) if known else InlineWorkers().start(work)
                job.done, job.result, job.error = True, ran.result, ran.error


class ExactReplay:
    def __init__(self, recording: Recording, variation: Variation, secrets: Mapping[str, str]) -> None:
        self.ticks = self.verdicts = 0  # that were compared
        self.gaps: list[Gap] = []
        self._recording, self._variation, self._secrets = recording, variation, secrets
        self._workers = RecordedWorkers(asks_again=variation != Variation())
        self._samples = RecordedSamples(recording, secrets)
        self._scrubber = recorded_secrets(recording, secrets).for_recording()

    @property
    def skipped(self) -> int:
        """How many verdicts lie in the gaps."""
        ticks = [entry.tick for entry in self._recording.entries()] if self.gaps else []
        return sum(any(gap.first_tick <= tick <= gap.last_tick for gap in self.gaps) for tick in ticks)

    def run(self) -> Difference | None:
        """Stops at the first difference."""
        recording = self._recording
        states, dropped = set(recording.state_ticks()), recording.gaps()
        rows = _ByTick((tick, (kind, data)) for tick, _, kind, data in recording.rows() if kind != COMPARED)
        readings = _ByTick((tick, ("values", values)) for tick, _, values in recording.readings())
        last = (-1, 0.0)
        for shot in recording.shots():
            if shot.tick != last[0] + 1 or last[0] < 0:
                if shot.tick not in states:
                    continue
                self.gaps += _gap(last, (shot.tick - 1, shot.time), dropped)
                self._start()
                shot = replace(shot, new=True, damage=None)
            last = shot.tick, shot.time
            recorded = [*readings.take(shot.tick), *rows.take(shot.tick)]
            replayed = self._step(shot, shot.tick in states)
            # A replay knows its secrets from the start, so it may hide more than the run did.
            recorded = [(kind, self._scrubber.scrub(data, kind)) for kind, data in recorded]
            if found := first_unlike(recorded, replayed):
                return Difference.at(recording, shot, *found)
            if not shot.intact:
                return Difference.of_pixels(recording, shot)
            self.verdicts += sum(kind == "verdict" for kind, _ in recorded)
        self.gaps += _gap(last, recording.last_tick(), dropped)
        return None

    def _start(self) -> None:
        program = self._program = self._variation.program(self._recording, 0, None, self._secrets)
        if self._recording.header.get("jobs") != "inline":
            program.instruments.workers = self._workers
        self._engine = Engine(
            program, self._variation.settings(self._recording), lambda number, command: None
        )
        self._engine.context.sampler.recorded = self._samples.results
        self._event_recorder, self._transcript = (
            EventRecorder(self._engine),
            Transcript(program, self._scrubber),
        )

    def _step(self, shot: Shot, resumes: bool) -> list[Step]:
        engine, recording = self._engine, self._recording
        with recording.decoding():
            inputs = revealed(shot.inputs, self._secrets)
            tick = Tick(
                shot.tick,
                shot.time,
                shot.image if shot.new or shot.image is None else UNCHANGED,
                shot.layout,
                {int(number): self._call(call) for number, call in inputs.get("calls", {}).items()},
                {int(number): decode_answer(each) for number, each in inputs.get("answers", {}).items()},
                tuple(map(str, inputs.get("jobs", ()))),
                inputs.get("alarm"),
                tuple(self._samples.by_tick.get(shot.tick, ())),
                shot.damage,
            )
        self._workers.finish(tick.finished)
        record = self._event_recorder.begin(tick)
        engine.see(tick)
        if resumes:
            with recording.decoding():
                engine.restore(decode_state(revealed(recording.state(shot.tick), self._secrets)))
        engine.decide(tick)
        self._event_recorder.finish()
        self.ticks += 1
        if not record.told and not record.values:
            return []
        values = self._transcript.values(record)
        record.circumstances.clear()
        steps = [*([("values", values)] if values else []), *self._transcript.events(record)]
        return [(kind, json.loads(dumps(data))) for kind, data in steps]

    def _call(self, data: Json) -> Any:
        return decode_call(
            data,
            lambda number: self._variation.program(self._recording, number, self._program, self._secrets),
        )


class _ByTick:
    def __init__(self, steps: Iterator[tuple[int, Step]]) -> None:
        self._steps, self._next = steps, next(steps, None)

    def take(self, tick: int) -> list[Step]:
        taken = []
        while self._next is not None and self._next[0] <= tick:
            taken += [self._next[1]] if self._next[0] == tick else []
            self._next = next(self._steps, None)
        return taken


def _gap(after: tuple[int, float], until: tuple[int, float], dropped: list[Gap]) -> list[Gap]:
    whys = [gap.why for gap in dropped if gap.last_tick > after[0] and gap.first_tick <= until[0]]
    why = " and ".join(dict.fromkeys(whys)) or "the ticks are not in the file"
    return [Gap(after[0] + 1, until[0], after[1], until[1], why)] if until[0] > after[0] else []
