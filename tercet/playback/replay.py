"""Runs a recording again: exactly if this release made it, and else by judging each action again."""

import os
from dataclasses import dataclass
from typing import NoReturn

from tercet.core.times import Times
from tercet.core.verdict import Cause, Reason, Verdict
from tercet.playback.differences import Difference
from tercet.playback.exact import ExactReplay
from tercet.playback.rejudging import is_in_a_gap, rejudge
from tercet.playback.release import this_release
from tercet.playback.shown_secrets import shown_secrets
from tercet.playback.variation import Variation
from tercet.recording.entries import Entry
from tercet.recording.reader import Gap, Recording, open_recording
from tercet.sensors.program import PathLike


@dataclass(frozen=True, slots=True)
class Change:
    recorded: Verdict  # as it was first reported
    outcome: str
    reason: Reason | None  # if it would be undetermined
    cause: Cause | None = None  # if it would be refuted

    def __str__(self) -> str:
        verdict = self.recorded
        was, now = (
            f"{outcome} ({reason or cause})" if reason or cause else outcome
            for outcome, reason, cause in (_finding(verdict), (self.outcome, self.reason, self.cause))
        )
        return f"verdict {verdict.number}, {verdict.step or verdict.expect}: {was} -> {now}"


@dataclass(frozen=True, slots=True)
class Replay:
    first_difference: Difference | None  # across releases, of an outcome or of damaged pixels
    ticks: int
    verdicts: int  # that were compared
    gaps: tuple[Gap, ...] = ()  # each from where frames are missing until replay could resume
    changes: tuple[Change, ...] = ()  # across releases, or under other sensors or times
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

    If another release made it, or with other `sensors`, another `atlas` or other times, it judges each
    action again and lists the verdicts whose outcome, reason or cause would change.
    """
    variation = Variation(sensors, atlas, Times(hold, quiet, respond, timeout))
    with open_recording(path) as recording:
        secrets, maker = shown_secrets(recording), str(recording.header.get("tercet"))
        if maker != this_release():
            return _across_releases(recording, rejudge(recording, variation, secrets), maker)
        exact = ExactReplay(recording, variation, secrets)
        difference = exact.run()
        changes = _changes(rejudge(recording, variation, secrets) if variation != Variation() else [])
        return Replay(difference, exact.ticks, exact.verdicts, tuple(exact.gaps), changes, exact.skipped)


def _across_releases(recording: Recording, judged: list[tuple[Entry, Verdict]], maker: str) -> Replay:
    differences = [
        Difference(
            e.tick, e.time, e.first.step, e.first.number, "verdict.outcome", e.first.outcome, now.outcome
        )
        for e, now in judged
        if e.first.outcome != now.outcome
    ]
    ticks = 0
    for shot in recording.shots():
        ticks += 1
        if not shot.intact:
            differences.append(Difference.of_pixels(recording, shot))
            break
    first = min(differences, key=lambda difference: difference.tick, default=None)
    skipped = sum(is_in_a_gap(recording, recording.entries()))
    return Replay(first, ticks, len(judged), tuple(recording.gaps()), _changes(judged), skipped, maker)


def _changes(judged: list[tuple[Entry, Verdict]]) -> tuple[Change, ...]:
    return tuple(Change(e.first, *_finding(now)) for e, now in judged if _finding(e.first) != _finding(now))


def _finding(verdict: Verdict) -> tuple[str, Reason | None, Cause | None]:
    return verdict.outcome, getattr(verdict, "reason", None), getattr(verdict, "cause", None)
