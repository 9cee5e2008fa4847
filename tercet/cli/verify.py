"""`tercet verify`: judges one action on recorded frames."""

import math
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tercet.cli.flags import times_of
from tercet.cli.output import Output, milliseconds, outcome_label
from tercet.cli.status import Status
from tercet.core.changes import Change, changes_as_json, in_words
from tercet.core.errors import TercetError
from tercet.core.ports import UNCHANGED
from tercet.core.times import Times, check_seconds
from tercet.core.verdict import REASONS, changes_in_words
from tercet.core.workers import InlineWorkers
from tercet.recording import Recording, open_recording
from tercet.recording.database import is_recording
from tercet.recording.footage import Footage, open_footage, repeated
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Program, sensor_source
from tercet.sensors.samples import Sampler
from tercet.sensors.syntax import Source
from tercet.verification.changes import Observed
from tercet.verification.episode import judge_episode
from tercet.verification.judge import MAX_GAP
from tercet.verification.watch import Seen, Watch

LEAD = 10.0  # seconds of a recording before the action, from which ambient motion is learnt
FOLLOWED = 3600.0  # seconds after the action up to which a video's frame may last
SAME_MOMENT = 0.001  # seconds, since --at is in whole milliseconds


def main(arguments: Namespace) -> int:
    output = Output(arguments.json)
    if not is_recording(arguments.frames):
        source, atlas = sensor_source(arguments.sensors, arguments.atlas)
        program = Program(source, Instruments(atlas, InlineWorkers()))
        program.run_on(arguments.device)
        return _verify(arguments, output, program, open_footage(arguments.frames, arguments.fps), MAX_GAP)
    if arguments.fps is not None:
        raise TercetError(f"{arguments.frames}: a recording has its own times; leave --fps out")
    from tercet.playback.samples import sampler_of
    from tercet.playback.shown_secrets import recorded_secrets, shown_secrets
    from tercet.playback.variation import Variation  # these bring the whole runtime

    with open_recording(arguments.frames) as recording:
        running = [e.trial.program for e in recording.entries() if e.time >= arguments.at / 1000]
        program = Variation(arguments.sensors, arguments.atlas).program(recording, [*running, 0][0], None, {})
        until = next((e.time for e in recording.entries() if e.time >= arguments.at / 1000), math.inf)
        shown = shown_secrets(recording, arguments.at / 1000 - LEAD, until)
        output.secrets = recorded_secrets(recording, shown)
        with recording.decoding():
            max_gap = float(recording.header["settings"]["max_gap_s"])
        return _verify(
            arguments,
            output,
            program,
            Footage(None, _recorded(recording, arguments.at / 1000)),
            max_gap,
            sampler_of(recording, shown),
        )


def _recorded(recording: Recording, at: float) -> Iterator[tuple[float, Any]]:
    """The pictures up to the next action after this one, whose effects are not this one's."""
    sent = [
        entry for entry in recording.entries() if entry.verdict.receipts and entry.time > at + SAME_MOMENT
    ]
    end = next((entry.trial.began for entry in sent if entry.trial.began > sent[0].trial.began), math.inf)
    for shot in recording.shots(at - LEAD):
        if shot.time > end:
            return
        yield shot.time, None if shot.image is None else shot.image.copy() if shot.new else UNCHANGED


def _verify(
    arguments: Namespace,
    output: Output,
    program: Program,
    footage: Footage,
    max_gap: float,
    sampler: Sampler | None = None,
) -> int:
    expect = program.condition(Source(arguments.expect, "--expect"))
    fails_if = program.condition(Source(arguments.fails_if, "--fails-if")) if arguments.fails_if else None
    params = dict(arguments.set)
    for expression in filter(None, (expect, fails_if)):
        expression.check(params)
    times = Times(**times_of(arguments))
    max_gap = max_gap if arguments.max_gap is None else arguments.max_gap
    check_seconds("--max-gap", max_gap)
    at = arguments.at / 1000
    frames = output.progress(_starting_by(at, footage.frames, arguments.frames), footage.count, "judging")
    if footage.lasting and arguments.max_gap is None:
        frames = repeated(frames, max_gap, at - LEAD, at + FOLLOWED)
    watch = judge_episode(
        frames, program, expect, at, times, fails_if=fails_if, params=params, max_gap=max_gap, sampler=sampler
    )
    if isinstance(watch.origin.fit, Undefined):
        raise TercetError(f"{arguments.frames}: {watch.origin.fit.why}")

    seen, late, scrub = watch.end(), watch.amendment, output.secrets.scrub
    outcome, reason, decided = (
        seen.finding.outcome,
        seen.finding.reason,
        milliseconds(max(0, seen.finding.time - at)),
    )
    fields: dict[str, Any] = {"outcome": outcome, "reason": reason, "decided_ms": decided}
    why = f"; {reason}: {scrub(seen.because, 'because') or REASONS[reason]}" if reason else ""
    output.say(
        outcome_label(outcome),
        f" `{expect.text}` after {decided} ms",
        changes_in_words(scrub(watch.values_before, "before"), scrub(seen.values, "after")),
        why,
    )
    if arguments.changes or (outcome != "confirmed" and not output.as_json):
        changes = _changes(arguments.frames, watch, seen)
        fields["changes"] = changes_as_json(changes)
        output.say((f"  changed: {in_words(changes)}", "dim"))
    for warning in watch.warnings:
        fields.setdefault("warnings", []).append(warning)
        output.say((f"  {warning}", "dim"))
    if late is not None:
        fields["amendment"] = {
            "outcome": late.finding.outcome,
            "decided_ms": milliseconds(late.finding.time - at),
        }
        turn = "it became true" if late.finding.outcome == "confirmed" else "it reverted"
        output.say((f"  amendment: {turn}, seen after {fields['amendment']['decided_ms']} ms", "dim"))
    output.record(fields)
    return Status[outcome.upper()]


def _changes(frames: Path, watch: Watch, seen: Seen) -> tuple[Change, ...]:
    """A recording also knows its windows, and where secrets were typed."""
    if not is_recording(frames):
        return Observed.by(watch, seen.view).changes(())
    from tercet.playback.changes import RecordedChanges, Span

    return RecordedChanges(frames).during(Span(watch.before.time, seen.view.time))


def _starting_by(at: float, frames: Iterable[tuple[float, Any]], name: object) -> Iterator[tuple[float, Any]]:
    """Without a frame from before the action, a leftover result could pass for its effect."""
    for index, (time, picture) in enumerate(frames):
        if not index and milliseconds(time) > milliseconds(at):
            raise TercetError(
                f"{name}: --at {at * 1000:.0f} is before the first frame, at {time * 1000:.0f} ms"
            )
        yield (min(time, at) if not index else time), picture
