"""Judges each recorded action again, on the frames as they were, with other sensors or times.

Unlike an exact replay it goes on past a difference, since it leaves the ladder and blame out.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from tercet.core.errors import TercetError
from tercet.core.geometry import Point
from tercet.core.ports import UNCHANGED
from tercet.core.times import Times
from tercet.core.verdict import Reason, Undetermined, Verdict
from tercet.playback.calldata import decode_settings, program_of
from tercet.recording.entries import Entry
from tercet.recording.reader import Recording, Shot
from tercet.recording.secrets import revealed
from tercet.sensors.program import PathLike, Program, sensor_source
from tercet.sensors.view import View
from tercet.verification.pipeline import FramePipeline
from tercet.verification.tracker import ChangeTracker
from tercet.verification.watch import Watch


@dataclass(frozen=True, slots=True)
class Variation:
    """What a replay uses in place of what was recorded."""

    sensors: PathLike | None = None
    atlas: PathLike | None = None
    times: Times = field(default_factory=Times)

    def program(
        self, recording: Recording, number: int, beside: Program | None, secrets: Mapping[str, str]
    ) -> Program:
        """A template that the new atlas lacks is taken from the recording."""
        stored = recording.sensor_file(number)
        stored = replace(stored, text=revealed(stored.text, secrets))
        if self.sensors is None and self.atlas is None:
            return program_of(stored, beside)
        source, atlas = sensor_source(stored.text if self.sensors is None else self.sensors, self.atlas)
        assert atlas.folder is not None
        atlas.files = {
            name: data for name, data in stored.atlas.items() if not (atlas.folder / name).is_file()
        }
        instruments = program_of(replace(stored, text=""), beside).instruments
        instruments.atlas = atlas
        return Program(source, instruments, stored.size)


@dataclass(frozen=True, slots=True)
class Change:
    recorded: Verdict
    outcome: str
    reason: Reason | None  # if it would be undetermined

    def __str__(self) -> str:
        verdict = self.recorded
        was = verdict.outcome + (f" ({verdict.reason})" if isinstance(verdict, Undetermined) else "")
        now = self.outcome + (f" ({self.reason})" if self.reason else "")
        return f"verdict {verdict.number}, {verdict.step or verdict.expect}: {was} -> {now}"


def changes_under(recording: Recording, variation: Variation, secrets: Mapping[str, str]) -> Iterator[Change]:
    """A verdict is left out if nothing was judged for it, or if some of its frames were dropped."""
    gaps = recording.gaps()
    entries = [
        entry
        for entry in recording.entries()
        if entry.trial.delivered_at is not None
        and getattr(entry.verdict, "reason", None) != "interrupted"
        and not any(gap.began <= entry.time and entry.trial.origin_at <= gap.ended for gap in gaps)
    ]
    for entry, watch in sorted(
        _Retrials(recording, variation, secrets, entries).run(), key=lambda e: e[0].tick
    ):
        if watch != (entry.first.outcome, getattr(entry.first, "reason", None)):
            yield Change(entry.verdict, *watch)


class _Retrials:
    def __init__(
        self, recording: Recording, variation: Variation, secrets: Mapping[str, str], entries: list[Entry]
    ) -> None:
        main = variation.program(recording, 0, None, secrets)
        self._program = cache(lambda n: variation.program(recording, n, main, secrets) if n else main)
        self._recording, self._times, self._secrets = recording, variation.times, secrets
        with recording.decoding():
            self._pipeline = FramePipeline(main, decode_settings(recording.header["settings"]).max_gap)
        self._coming = deque(sorted(entries, key=lambda entry: entry.trial.began))
        self._wanted = deque(sorted({entry.trial.origin_at for entry in entries}))
        self._origins: dict[float, View] = {}
        self._open: list[tuple[Entry, Watch]] = []
        self._tracker: ChangeTracker | None = None

    def run(self) -> Iterator[tuple[Entry, tuple[str, Reason | None]]]:
        pipeline = self._pipeline
        for shot in self._recording.shots():
            if not self._coming and not self._open:
                return
            self._see(shot)
            trackers = dict.fromkeys([self._tracker, *(watch.tracker for _, watch in self._open)])
            moments = {
                each: each.update(pipeline.view.frame, shot.time, pipeline.regions)
                for each in trackers
                if each
            }
            for entry, watch in self._open:
                trial = entry.trial
                watch.update(moments[watch.tracker])
                if (
                    not watch.tracker.hovered
                    and trial.hovered_at is not None
                    and shot.time >= trial.hovered_at
                ):
                    watch.tracker.hover_ended(pipeline.view.frame)
                if watch.judge.sent is None and shot.time >= (trial.delivered_at or 0):
                    watch.delivered(trial.delivered_at or 0)
            # Once the next action is under way, the frames say nothing more about this one.
            next_began = bool(self._coming) and self._coming[0].trial.began <= shot.time
            acts = next_began and self._coming[0].trial.acted
            yield from self._close(shot.tick if acts else -1)
            while self._coming and self._coming[0].trial.began <= shot.time:
                self._begin(self._coming.popleft())
        yield from self._close(float("inf"))

    def _see(self, shot: Shot) -> None:
        pipeline = self._pipeline
        if self._coming and not self._open:
            pipeline.program = self._program(self._coming[0].trial.program)
            pipeline.size = pipeline.program.size if self._coming[0].trial.scaled else None
        pipeline.see(shot.time, shot.image if shot.new or shot.image is None else UNCHANGED, shot.layout)
        self._tracker = self._tracker or pipeline.tracker()
        while self._wanted and self._wanted[0] <= shot.time:
            self._origins[self._wanted.popleft()] = pipeline.snapshot({})
        for answer in shot.inputs.get("answers", {}).values():
            if receipt := answer.get("receipt"):
                pointer = receipt.get("pointer") and Point(*receipt["pointer"])
                pipeline.motion.note_input(receipt["began_s"], receipt["ended_s"], pointer)

    def _begin(self, entry: Entry) -> None:
        pipeline, trial = self._pipeline, entry.trial
        program = pipeline.program = self._program(trial.program)
        params, origin = revealed(dict(trial.params), self._secrets), self._origins[trial.origin_at]
        try:
            expect = program.condition(revealed(trial.expect or entry.verdict.expect, self._secrets))
            fails_if = program.condition(revealed(trial.fails_if, self._secrets)) if trial.fails_if else None
        except TercetError as error:
            raise TercetError(f"{self._recording.path}: verdict {entry.verdict.number}: {error}") from None
        if trial.acted or self._tracker is None:
            self._tracker = pipeline.tracker()
        if trial.acted:
            self._tracker.actions = entry.verdict.actions
            pipeline.motion.note_input(pipeline.now, pipeline.now, trial.point)
        watch = Watch(
            pipeline,
            self._tracker,
            expect,
            pipeline.snapshot(params),
            self._times.over(trial.times),
            fails_if=fails_if,
            origin=origin.against(origin.base, params, origin.signs),
            acted=trial.acted,
        )
        if (trial.delivered_at or 0) <= pipeline.now:
            watch.delivered(trial.delivered_at or 0)
        self._open.append((entry, watch))
        earliest = min((each.trial.origin_at for each in self._coming), default=pipeline.now)
        self._origins = {time: view for time, view in self._origins.items() if time >= earliest}

    def _close(self, tick: float) -> Iterator[tuple[Entry, tuple[str, Reason | None]]]:
        """Ends the watches that have a verdict, and those whose recorded one came by `tick`."""
        for entry, watch in list(self._open):
            if watch.verdict is not None or entry.tick <= tick:
                self._open.remove((entry, watch))
                finding = watch.end().finding
                yield entry, (finding.outcome, finding.reason)
