"""`tercet replay` on many recordings, spread over cores or a cluster."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tercet.bench.parallel import parallel_map
from tercet.cli.flags import times_of
from tercet.cli.output import Output, milliseconds
from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.core.times import Times
from tercet.playback.replay import Replay, replay
from tercet.recording.database import find_recordings

T = TypeVar("T")


def passes(result: Replay) -> bool:
    """Another release may give another cause or reason, but not another outcome."""
    return result.identical or (result.other_release is not None and result.first_difference is None)


def as_json(result: Replay) -> dict[str, Any]:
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


def replay_all(output: Output, arguments: Namespace) -> int:
    """One line for each, in the order of their names however they finish. A damaged one stops no other."""
    paths, times = find_recordings(*arguments.recordings), times_of(arguments)
    Times(**times)  # a bad time is one error, and not one for each recording
    given = {"sensors": arguments.sensors, "atlas": arguments.atlas}
    for path in given.values():
        if path is not None and not path.exists():
            raise TercetError(f"{path}: no such file or folder")
    variation: dict[str, Any] = {name: path and path.absolute() for name, path in given.items()}
    variation.update(times)
    work = partial(_replay, **variation)
    whole = [path.absolute() for path in paths]
    identical = passed = unread = 0
    with closing(parallel_map(work, whole, jobs=arguments.jobs, scheduler=arguments.scheduler)) as finished:
        for index, result in _in_order(output.progress(finished, len(paths), "replaying")):
            name = str(paths[index])
            if isinstance(result, str):
                unread += 1
                output.record(
                    {"recording": name, "identical": None, "first_difference": None, "error": result}
                )
                output.say(("Not read ", "bold yellow"), result)
                continue
            identical, passed = identical + result.identical, passed + passes(result)
            output.record({"recording": name, **as_json(result)})
            if not passes(result):
                output.say(
                    ("Differs ", "bold red"), name, f": {result.first_difference or 'in its verdicts'}"
                )
            elif result.changes:
                output.say(("Same outcomes ", "bold yellow"), name, ", with other causes or reasons")
            for change in result.changes:
                output.say(f"  {change}")
    more = f" {passed - identical:,} more with the same outcomes." * (passed > identical)
    output.say((f"{identical:,} of {len(paths):,} identical.", "bold"), more)
    return Status.BAD_INPUT if unread else Status.CONFIRMED if passed == len(paths) else Status.REFUTED


def _replay(path: Path, **variation: Any) -> Replay | str:
    try:
        return replay(path, **variation)
    except TercetError as error:
        return str(error)


def _in_order(finished: Iterable[tuple[int, T]]) -> Iterator[tuple[int, T]]:
    waiting: dict[int, T] = {}
    due = 0
    for index, result in finished:
        waiting[index] = result
        while due in waiting:
            yield due, waiting.pop(due)
            due += 1
