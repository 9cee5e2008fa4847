"""`tercet report`: one self-contained page from recordings and battery results."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tercet.cli.output import Output
from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.core.writing import write_file
from tercet.playback.opening import open_recording
from tercet.report.batteries import split_off_results
from tercet.report.page import build_page
from tercet.review import Review


def main(arguments: Namespace) -> int:
    output, path = Output(arguments.json), arguments.output
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise TercetError(f"{path}: the report is one HTML file; give -o a name such as report.html")
    sides = [split_off_results(places or ()) for places in (arguments.paths, arguments.compare)]
    batteries = [result for _, results in sides for result in results]
    sets = [
        (
            _name(places),
            Review.of(places, lambda runs: output.progress(runs, len(runs), "reading"), open_recording),
        )
        for places, _ in sides
        if places
    ]
    page = build_page(
        sets,
        batteries,
        sample=arguments.sample,
        seed=arguments.seed,
        progress=lambda items, label: output.progress(items, len(items), label),
    )
    write_file(path, page.html)
    for warning in (why for _, review in sets for why in review.left_out):
        output.say(("Left out: ", "yellow"), warning)
    counts = f"{page.verdicts:,} verdicts, {page.filmed:,} with frames, " * bool(sets)
    counts += "".join(f"battery {result['battery']}, " for result in batteries)
    counts += f"{len(page.html) / 1e6:.1f} MB"
    output.say(("Report: ", "bold"), str(path), (f" ({counts})", "dim"))
    output.record(
        {
            "report": str(path),
            "verdicts": page.verdicts,
            "listed": page.listed,
            "with_frames": page.filmed,
            "batteries": len(batteries),
            "bytes": len(page.html),
        }
    )
    return Status.CONFIRMED


def _name(places: Sequence[Path]) -> str:
    first = places[0].name or places[0].resolve().name
    return first if len(places) == 1 else f"{first} and {len(places) - 1:,} more"
