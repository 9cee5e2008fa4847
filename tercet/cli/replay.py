"""`tercet replay`: runs a recording again, and says where it first differs."""

from argparse import Namespace

from tercet.cli.flags import times_of
from tercet.cli.output import Output
from tercet.cli.replays import as_json, passes, replay_all
from tercet.cli.status import Status
from tercet.playback.release import this_release
from tercet.playback.replay import replay


def main(arguments: Namespace) -> int:
    output = Output(arguments.json)
    times = times_of(arguments)
    first, *more = arguments.recordings
    if more or first.is_dir() or arguments.scheduler:
        return replay_all(output, arguments)
    result = replay(first, arguments.sensors, atlas=arguments.atlas, **times)
    output.record(as_json(result))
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
