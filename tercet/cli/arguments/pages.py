"""The flags of the review page, the picker and the doctor."""

from pathlib import Path
from typing import Any

from tercet.cli.arguments.common import add_atlas, add_command, add_display

SAMPLE = 50  # failures; with 45 agreed, the 95% interval is 79 to 96%


def _report(commands: Any) -> None:
    command = add_command(commands, "report", "write one self-contained page for reviewing runs")
    command.epilog = "exit status: 0 written, 2 bad input"
    command.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="RECORDING_OR_DIR",
        help="recordings, battery results, or folders of them",
    )
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("report.html"),
        metavar="FILE.html",
        help="where to write it (default: report.html)",
    )
    command.add_argument(
        "--compare", type=Path, nargs="+", metavar="OTHER", help="a second set of runs, to show side by side"
    )
    command.add_argument(
        "--sample",
        type=int,
        default=SAMPLE,
        metavar="N",
        help=f"how many failures to draw for checking by eye (default {SAMPLE})",
    )
    command.add_argument("--seed", type=int, default=0, metavar="N", help="draw another sample")


def _pick(commands: Any) -> None:
    command = add_command(commands, "pick", "draw rectangles in a browser, and save them as sensors")
    command.epilog = "exit status: 0 ended by Ctrl-C or by the page, 2 bad input or set-up"
    command.add_argument(
        "source",
        type=Path,
        nargs="?",
        metavar="SOURCE",
        help="an image, a folder of images or a recording (default: the live screen)",
    )
    command.add_argument("--window", metavar="TITLE", help="show this window live, not the whole screen")
    add_display(command)
    command.add_argument(
        "--sensors",
        type=Path,
        default=Path("sensors.txt"),
        metavar="FILE",
        help="the sensor file to add to, or to make (default: sensors.txt)",
    )
    add_atlas(command)
    command.add_argument(
        "--functions",
        type=Path,
        metavar="FILE.py",
        help="run this file, so that sensors can call its functions",
    )
    command.add_argument(
        "--port", type=int, default=0, metavar="N", help="on 127.0.0.1 (default: a free one)"
    )
    command.add_argument("--no-browser", action="store_true", help="only print the address")


def _doctor(commands: Any) -> None:
    command = add_command(commands, "doctor", "check this machine's set-up, and say how to fix it")
    command.epilog = "exit status: 0 ready, perhaps with warnings, 2 there is a problem"
    command.add_argument("--window", metavar="TITLE", help="check on this window, not the whole screen")
    add_display(command)


COMMANDS = (_report, _pick, _doctor)
