"""`tercet export`: one action of a recording as a clip, images, a video or two tests; or all as a plan."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from tercet.api.clips import cut_clip, span_of
from tercet.cli.flags import refuse_flags
from tercet.cli.output import Output, milliseconds, outcome_label
from tercet.cli.status import Status
from tercet.cli.testfile import write_tests
from tercet.core.actions import Action, Type, describe
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.verdict import Verdict
from tercet.recording import Entry, Recording, open_recording
from tercet.recording.database import SUFFIX
from tercet.recording.pictures import CODECS, write_images, write_video

LONGEST_NAME = 48  # characters of a step's name in a file's


def main(arguments: Namespace) -> int:
    output = Output(arguments.json)
    if arguments.plan or arguments.python:
        return _write_plan(arguments, output)
    refuse_flags(arguments, ("each", "sheet", "force"), "goes with --plan")
    with open_recording(arguments.recording) as recording:
        entry = _chosen(recording, arguments.verdict, arguments.step)
        verdict = entry.verdict
        words = re.sub(r"[^a-z0-9]+", "_", (verdict.step or verdict.expect).lower())[:LONGEST_NAME].strip("_")
        name = words or f"verdict_{verdict.number}"
        path: Path = arguments.output or Path("." if arguments.pytest else name + SUFFIX)
        start, end = span_of(recording, entry)
        secret = any(
            _is_secret(each.verdict.actions) for each in recording.entries() if each.trial.began <= end
        )
        more: dict[str, Any] = {}
        files, alone = [path], None
        if arguments.pytest:
            test = path if path.suffix == ".py" else path / f"test_{name}.py"
            files, alone = write_tests(recording, entry, test, name)
        elif path.suffix.lower() == SUFFIX:
            alone = cut_clip(recording, entry, path)[1]
        else:
            (write_video if path.suffix.lower() in CODECS else _write_folder)(recording, start, end, path)
            sent = [receipt.pressed or receipt.began for receipt in verdict.receipts]
            more["at_ms"] = milliseconds(min(sent, default=entry.trial.began) - start)
    output.say(outcome_label(verdict.outcome), f" verdict {verdict.number}: {verdict.step or verdict.expect}")
    for file in files:
        output.say(f"wrote {file}", f"; the action is at {more['at_ms']} ms" if more else "")
    if alone is not None:
        more["clip_outcome"] = alone.outcome
        _warn_if_unlike(output, entry, alone)
    if secret:
        more["may_show_secret"] = True
        output.say(
            ("note: ", "yellow"),
            "this run typed a secret. No exported text holds it, but the pictures are as they were captured: "
            "if the program showed it, so do they. Record with --mask over that field.",
        )
    output.record(
        {"verdict": verdict.number, "outcome": verdict.outcome, "files": list(map(str, files)), **more}
    )
    return Status.CONFIRMED


def _write_plan(arguments: Namespace, output: Output) -> int:
    from tercet.authoring.recorded import run_of
    from tercet.cli.plans import PlanWriter

    why = "is for one action, and a plan is of the whole run; leave one of them out"
    refuse_flags(arguments, ("verdict", "step", "pytest"), why)
    writer = PlanWriter(arguments, output)
    with open_recording(arguments.recording) as recording:
        run = run_of(recording)
    for entry in run.left_out:
        output.say(
            outcome_label("refuted"), f" left out: {entry.verdict.step or describe(entry.verdict.actions)}"
        )
        output.record({"event": "left_out", "verdict": entry.verdict.number, "step": entry.verdict.step})
    return writer.write(run.viewer, run.gestures, run.top, "export")


def _is_secret(actions: tuple[Action, ...]) -> bool:
    return any(isinstance(action, Type) and action.secret for action in actions)


def _write_folder(recording: Recording, start: float, end: float, path: Path) -> None:
    if path.suffix and not path.is_dir():
        raise TercetError(f"{path}: export writes a {SUFFIX} clip, a {', '.join(CODECS)} video, or a folder")
    write_images(recording, start, end, path)


def _chosen(recording: Recording, number: int | None, step: str | None) -> Entry:
    entries = recording.entries()
    if not entries:
        raise TercetError(f"{recording.path}: it holds no verdict")
    fitting = [e for e in entries if number in (None, e.verdict.number) and step in (None, e.verdict.step)]
    if not fitting and step is not None:
        steps = {entry.verdict.step or "" for entry in entries}
        raise TercetError(f"{recording.path}: no verdict of a step {step!r}{did_you_mean(step, steps)}")
    if not fitting:
        raise TercetError(f"{recording.path}: no verdict {number}; they go from 1 to {len(entries)}")
    return next((entry for entry in fitting if entry.verdict.outcome != "confirmed"), fitting[-1])


def _warn_if_unlike(output: Output, entry: Entry, alone: Verdict) -> None:
    if alone.outcome != entry.first.outcome:
        output.say(
            ("note: ", "yellow"),
            f"by itself the clip is {alone.outcome}. The run's verdict rested on more than this action's "
            "frames: an earlier attempt, a `clear` action or a secret that no sensor read whole.",
        )
