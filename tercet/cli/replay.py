"""`tercet replay`: runs a recording again, and says where it first differs."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from tercet.cli.output import Output, milliseconds
from tercet.cli.replays import passes, replay_all
from tercet.cli.status import Status
from tercet.playback.release import this_release
from tercet.playback.replay import Replay, replay


def main(arguments: Namespace) -> int:
    output = Output(arguments.json)
    times = {name: getattr(arguments, name) for name in ("hold", "quiet", "respond", "timeout")}
    first, *more = arguments.recordings
    if more or first.is_dir() or arguments.scheduler:
        return replay_all(output, arguments, times, _as_json)
    result = replay(first, arguments.sensors, atlas=arguments.atlas, **times)
    output.record(_as_json(result))
    if result.other_release is not None:
        output.say(
            ("note", "yellow"),
            f": this recording was made by another release, Tercet {result.other_release}.",
            f" This is {this_release()}, so each action is judged again.",
        )
    for gap in result.gaps:
        output.say(("gap", "yellow"), f" from {gap.began:.1f} to {gap.ended:.1f} s, not replayed: {gap.why}")
    verdicts = f"{result.verdicts:,} verdict{'s' * (result.verdicts != 1)}"
    verdicts += f"; {result.skipped:,} more in the gaps, not compared." if result.skipped else "."
    if result.first_difference is not None:
        output.say(("First difference ", "bold red"), f"{result.first_difference}.")
    elif result.other_release is None:
        output.say(("Identical", "bold green"), f": {result.ticks:,} ticks, {verdicts}")
    else:
        output.say(("Same outcomes", "bold green"), f": {verdicts}")
    varied = arguments.sensors or arguments.atlas or any(time is not None for time in times.values())
    if varied or result.changes:
        count = len(result.changes)
        output.say(
            (f"{count or 'No'} verdict{'s' * (count > 1)} would change{':' if count else '.'}", "bold")
        )
    for change in result.changes:
        output.say(f"  {change}")
    return Status.CONFIRMED if passes(result) else Status.REFUTED


def _as_json(result: Replay) -> dict[str, Any]:
    difference = None if result.first_difference is None else asdict(result.first_difference)
    if difference is not None:
        difference["time_ms"] = milliseconds(difference.pop("time"))
    return {
        "identical": result.identical,
        "first_difference": difference,
        "ticks": result.ticks,
        "verdicts": result.verdicts,
        "skipped": result.skipped,
        "other_release": result.other_release,
        "gaps": [
            {"from_ms": milliseconds(gap.began), "to_ms": milliseconds(gap.ended), "why": gap.why}
            for gap in result.gaps
        ],
        "changes": [
            {
                "verdict": change.recorded.number,
                "step": change.recorded.step,
                "was": change.recorded.outcome,
                "outcome": change.outcome,
                "reason": change.reason,
                "was_cause": getattr(change.recorded, "cause", None),
                "cause": change.cause,
            }
            for change in result.changes
        ],
    }
