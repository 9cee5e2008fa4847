"""`tercet demo`: the main job on an embedded world, with no display. It leaves a recording and its report."""

import tempfile
from argparse import Namespace
from pathlib import Path

from tercet.cli import run
from tercet.cli.arguments import build_parser
from tercet.cli.arguments.pages import SAMPLE
from tercet.cli.output import Output, printable
from tercet.core.writing import write_file
from tercet.recording.database import SUFFIX
from tercet.report.page import build_page
from tercet.review import Review


def main(arguments: Namespace) -> int:
    output = Output(arguments.json)
    output.say(("A plan drives an emulated program, which sometimes lies. Only pixels are read.\n", "bold"))
    plan = Path(__file__).with_name("demo.yaml")
    place = Path(arguments.record or tempfile.mkdtemp(prefix="tercet-demo-"))
    earlier = _recordings(place)
    flags = [f"--record={place}", *["--json"] * arguments.json]
    # The plan is part of the package, and its faults are staged, so it is not for the user to repair.
    status = run.main(build_parser().parse_args(["run", str(plan), *flags]), offers_repair=False)
    for recording in _recordings(place) - earlier:
        report = recording.absolute().with_suffix(".html")
        write_file(report, build_page([("demo", Review.of([recording]))], sample=SAMPLE).html)
        # With --json this goes to standard error, so that the `end` event stays the last line.
        output.console.print(f"\nTo see what happened, open the report: {printable(str(report))}")
    return status


def _recordings(place: Path) -> set[Path]:
    return {place} if place.is_file() else set(place.glob(f"*{SUFFIX}"))
