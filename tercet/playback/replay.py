"""Exact replay: the recorded ticks go into a new engine, and what it decides is compared with the file."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn, TypeVar

from tercet.core.actions import HIDDEN
from tercet.core.events import Tick
from tercet.core.ports import UNCHANGED, Job
from tercet.core.times import Times
from tercet.core.workers import InlineWorkers
from tercet.playback import state as learned
from tercet.playback.calldata import decode_call, decode_settings
from tercet.playback.event_recorder import EventRecorder
from tercet.playback.rejudging import Change, Variation, changes_under
from tercet.playback.release import this_release
from tercet.playback.transcript import Transcript
from tercet.recording.codec import Json, decode_answer, dumps
from tercet.recording.reader import Gap, Recording, Shot, open_recording
from tercet.recording.secrets import PART, STAND_IN, revealed
from tercet.runtime.engine import Engine
from tercet.sensors.program import PathLike

T = TypeVar("T")
Step = tuple[str, Json]  # an event's kind and data, or "values" and the readings

# Wording may improve from one version to the next, and a trial's circumstances are no decision.
NOT_COMPARED = frozenset(["because", "why", "what", "account", "note", "trial", "receipts"])


@dataclass(frozen=True, slots=True)
class Difference:
    tick: int
    time: float
    step: str | None  # the one that was under way
    verdict: int | None  # the number of the verdict that it led to
    what: str  # "pixels", "values" or the kind of an event; then the field, as in "verdict.outcome"
    recorded: Any
    replayed: Any

    def __str__(self) -> str:
        where = f"at {self.time:.2f} s (tick {self.tick})"
        where += f", in the step {self.step!r}" if self.step else ""
        where += f", verdict {self.verdict}" if self.verdict else ""
        was, now = (json.dumps(each, ensure_ascii=False) for each in (self.recorded, self.replayed))
        return f"{where}: {self.what} was {was}, and is now {now}"


@dataclass(frozen=True, slots=True)
class Replay:
    first_difference: Difference | None
    ticks: int  # that were compared
    verdicts: int
    gaps: tuple[Gap, ...] = ()  # each from where frames are missing until replay could resume
    changes: tuple[Change, ...] = ()  # under other sensors or times
    skipped: int = 0  # verdicts that lie in the gaps
    other_release: str | None = None  # the Tercet that made the recording, if it is not this one

    @property
    def identical(self) -> bool:
        return self.first_difference is None and not self.changes

    def __bool__(self) -> NoReturn:
        raise TypeError("ask a replay whether it is `identical`")


def replay(
    path: str | os.PathLike[str],
    sensors: PathLike | None = None,
    *,
    atlas: PathLike | None = None,
    hold: float | None = None,
    quiet: float | None = None,
    respond: float | None = None,
    timeout: float | None = None,
) -> Replay:
    """Runs the sensors, the judge, blame and the ladder again on a recording, and compares every step.

    With other `sensors`, another `atlas` or other times, it also lists the verdicts that would change.
    """
    variation = Variation(sensors, atlas, Times(hold, quiet, respond, timeout))
    with open_recording(path) as recording:
        secrets: dict[str, str] = {}
        while True:
            result = _Replayer(recording, variation, secrets).run()
            shown = _secrets_shown(result.first_difference)
            if shown.keys() <= secrets.keys():
                break
            secrets = shown | secrets
        if variation != Variation():
            result = replace(result, changes=tuple(changes_under(recording, variation, secrets)))
        return result


def _secrets_shown(difference: Difference | None) -> dict[str, str]:
    """A secret that a sensor read from the screen is read again, and the replay starts over with it."""
    if difference is None or not difference.what.startswith("values") or difference.replayed is None:
        return {}
    recorded = str(difference.recorded)
    pattern = "(.+)".join(map(re.escape, STAND_IN.split(recorded)))
    found = re.fullmatch(pattern, str(difference.replayed), re.DOTALL)
    return dict(zip(STAND_IN.findall(recorded), found.groups(), strict=True)) if found else {}


class _RecordedWorkers:
    """Does each job on the tick on which its result arrived."""

    def __init__(self) -> None:
        self._started = 0
        self._waiting: dict[int, tuple[Job[Any], Callable[[], Any]]] = {}

    def start(self, work: Callable[[], T], lane: str = "read") -> Job[T]:
        self._started += 1
        job: Job[T] = Job(self._started)
        self._waiting[job.number] = job, work
        return job

    def collect(self) -> Sequence[int]:
        return ()

    def finish(self, numbers: Iterable[int]) -> None:
        for job, work in filter(None, (self._waiting.pop(number, None) for number in numbers)):
            ran = InlineWorkers().start(work)
            job.done, job.result, job.error = True, ran.result, ran.error

    def count_from(self, started: int) -> None:
        self._started = started
        self._waiting.clear()


class _Replayer:
    def __init__(self, recording: Recording, variation: Variation, secrets: dict[str, str]) -> None:
        self._recording, self._variation, self._secrets = recording, variation, secrets
        self._workers = _RecordedWorkers()
        self._ticks = self._verdicts = 0

    def run(self) -> Replay:
        recording = self._recording
        states, dropped = set(recording.state_ticks()), recording.gaps()
        rows = _ByTick((tick, (kind, data)) for tick, _, kind, data in recording.rows())
        readings = _ByTick((tick, ("values", values)) for tick, _, values in recording.readings())
        gaps: list[Gap] = []
        last, difference = (-1, 0.0), None
        for shot in recording.shots():
            if shot.tick != last[0] + 1 or last[0] < 0:
                if shot.tick not in states:
                    continue
                gaps += _gap(last, (shot.tick - 1, shot.time), dropped)
                self._start()
                shot = replace(shot, new=True)
            last = shot.tick, shot.time
            recorded = [*readings.take(shot.tick), *rows.take(shot.tick)]
            difference = self._difference(shot, recorded, self._step(shot, shot.tick in states))
            if difference is not None:
                break
        else:
            gaps += _gap(last, recording.last_tick(), dropped)
        skipped = sum(
            kind == "verdict" and any(gap.first_tick <= tick <= gap.last_tick for gap in gaps)
            for tick, _, kind, _ in (recording.rows(commands=False) if gaps else ())
        )
        maker = str(recording.header.get("tercet"))
        other = None if maker == this_release() else maker
        return Replay(difference, self._ticks, self._verdicts, tuple(gaps), (), skipped, other)

    def _start(self) -> None:
        recording = self._recording
        program = self._variation.program(recording, 0, None, self._secrets)
        with recording.decoding():
            settings = decode_settings(recording.header["settings"])
            if recording.header["jobs"] != "inline":
                program.instruments.workers = self._workers
        settings = replace(settings, times=self._variation.times.over(settings.times))
        self._engine = Engine(program, settings, lambda number, command: None)
        self._program, self._event_recorder, self._transcript = (
            program,
            EventRecorder(self._engine),
            Transcript(program),
        )
        self._transcript.secrets.assume(self._secrets)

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
                tuple(map(int, inputs.get("finished", ()))),
                inputs.get("alarm"),
            )
        self._workers.finish(tick.finished)
        page = self._event_recorder.begin(tick)
        engine.see(tick)
        if resumes:
            with recording.decoding():
                state = revealed(recording.state(shot.tick), self._secrets)
                self._workers.count_from(int(state["jobs"]))
                learned.restore(engine, state, live=False)
        engine.decide(tick)
        self._event_recorder.finish()
        self._ticks += 1
        if not page.told and not page.values:
            return []
        values = self._transcript.values(page)
        page.trials.clear()
        return json.loads(dumps([*([("values", values)] if values else []), *self._transcript.events(page)]))  # type: ignore[no-any-return]

    def _call(self, data: Json) -> Any:
        return decode_call(
            data,
            lambda number: self._variation.program(self._recording, number, self._program, self._secrets),
        )

    def _difference(self, shot: Shot, recorded: list[Step], replayed: list[Step]) -> Difference | None:
        found = _first_unlike(recorded, replayed) if recorded or replayed else None
        if found is None and not shot.intact:
            found = "pixels", "as they were captured", "changed"
        if found is None:
            self._verdicts += sum(kind == "verdict" for kind, _ in recorded)
            return None
        entries = self._recording.entries()
        began = [entry for entry in entries if entry.trial.began <= shot.time and entry.tick >= shot.tick]
        about = began or [entry for entry in entries if entry.tick < shot.tick][-1:] or entries
        step, number = (about[0].verdict.step, about[0].verdict.number) if about else (None, None)
        return Difference(shot.tick, shot.time, step, number, *found)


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


def _first_unlike(recorded: list[Step], replayed: list[Step]) -> tuple[str, Any, Any] | None:
    for (kind, was), (other, now) in zip(recorded, replayed, strict=False):
        if kind != other:
            return "the next event", _in_brief(kind, was), _in_brief(other, now)
        if found := _unlike(kind, was, now):
            return found
    if len(recorded) == len(replayed):
        return None
    if len(recorded) > len(replayed):
        return "the next event", _in_brief(*recorded[len(replayed)]), None
    return "the next event", None, _in_brief(*replayed[len(recorded)])


def _unlike(name: str, was: Any, now: Any) -> tuple[str, Any, Any] | None:
    """Of an event it compares the recorded fields, so that a later version may add others."""
    if not (isinstance(was, dict) and isinstance(now, dict)):
        return None if was in (now, PART) or HIDDEN in str(was) else (name, was, now)
    if any(HIDDEN in key for key in was):  # a verdict hides a secret even in a sensor's name
        return None
    ours = name.partition(".")[0] != "values" and not name.endswith((".before", ".after"))
    keys = [key for key in was if key not in NOT_COMPARED] if ours else sorted(was.keys() | now.keys())
    return next(filter(None, (_unlike(f"{name}.{key}", was.get(key), now.get(key)) for key in keys)), None)


def _in_brief(kind: str, data: Json) -> Any:
    detail = data if kind == "values" else data.get("outcome") or data.get("errand") or data.get("name")
    return {kind: detail}
