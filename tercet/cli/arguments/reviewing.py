"""The flags of the command that adds recordings up."""

import argparse
from pathlib import Path
from typing import Any

from tercet.cli.arguments.common import add_command


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _blame(commands: Any) -> None:
    command = add_command(commands, "blame", "add recordings up to a blame histogram, and check its health")
    command.add_argument("recordings", type=Path, nargs="+", metavar="RECORDING_OR_DIR")
    command.add_argument(
        "--by",
        action="append",
        choices=("step", "sensor", "scene", "route", "run", "message"),
        help="the breakdowns to show; message reads the frames of each failure",
    )
    command.add_argument(
        "--compare", type=Path, nargs="+", metavar="OTHER", help="a second set of runs, to set beside these"
    )
    command.add_argument(
        "--sample", type=_count, metavar="N", help="list N refuted verdicts, drawn at random, to check by eye"
    )
    command.add_argument("--seed", type=int, default=0, help="for the sample (default 0)")
    command.add_argument(
        "--labels", type=Path, metavar="FILE", help="report the agreement with labels from the report page"
    )
    command.add_argument(
        "--csv",
        type=Path,
        nargs="?",
        const=Path("-"),
        metavar="FILE",
        help="write the counts as CSV (default: to standard output)",
    )


COMMANDS = (_blame,)
