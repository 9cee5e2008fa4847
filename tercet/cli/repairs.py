"""Offers the change to a plan that a run has shown it to need."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ruamel.yaml.error import YAMLError

from tercet.authoring.repair import Run, repair_of
from tercet.cli.output import Output
from tercet.core.files import MAX_TEXT_BYTES, decode, read_bytes
from tercet.core.verdict import Done, Result
from tercet.core.writing import write_file
from tercet.sensors.values import Params

MOST_RUNS = 50  # rows whose verdicts a repair rests on
STYLES = {"+": "green", "-": "red", "@": "cyan"}


def note_run(runs: list[Run], params: Params, result: Result) -> None:
    """Keeps the verdicts of a run that is done, without their frames."""
    if isinstance(result, Done) and len(runs) < MOST_RUNS:
        runs.append(
            (params, [replace(each, frame_before=None, frame_after=None) for each in result.verdicts])
        )


def offer_repair(path: Path, runs: Sequence[Run], output: Output, *, apply: bool) -> None:
    """The file is written only with `apply`. It keeps its encoding and its line ends."""
    if not runs or not path.is_file():  # a pipe cannot be read again
        return
    data = read_bytes(path, MAX_TEXT_BYTES)
    text, encoding = decode(data, path)
    try:
        repair = repair_of(text, runs)
    except YAMLError:  # it has been edited meanwhile, or holds blanks that only the plan's reader forgives
        return
    if repair is None:
        return
    diff = repair.diff(str(path))
    if apply:
        write_file(path, repair.after.encode(encoding))
    output.record({"event": "repair", "reasons": repair.reasons, "diff": diff, "applied": apply})
    output.say("\n", ("Repair: ", "bold"), "; ".join(repair.reasons), ".")
    for line in diff.splitlines():
        output.say((line, STYLES.get(line[:1], "")))
    output.say(f"{path} has been changed." if apply else "To make this change, run the plan with --repair.")
