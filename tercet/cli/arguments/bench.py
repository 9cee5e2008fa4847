"""The flags of the command that runs experiments."""

from pathlib import Path
from typing import Any

from tercet.cli.arguments.common import add_command


def add_parallelism(command: Any) -> None:
    command.add_argument("--jobs", type=int, metavar="N", help="processes (default: one for each core)")
    command.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")


def _battery(commands: Any) -> None:
    command = add_command(commands, "battery", "run an experiment that was written down beforehand")
    command.epilog = (
        "exit status: 0 every hypothesis has a verdict, whichever; 2 bad input; 3 one was not run"
    )
    command.add_argument(
        "battery", metavar="NAME_OR_FILE", help="blame, convoy, faults, lab-forks, three-values, or a file"
    )
    command.add_argument("--seeds", type=int, metavar="N", help="at most this many seeds for each case")
    command.add_argument("--arm", action="append", default=[], metavar="NAME", help="run only these arms")
    command.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the result, as JSON")
    command.add_argument(
        "--runs", type=Path, metavar="FILE", help="keep each run's record here, and make only those it lacks"
    )
    command.add_argument("--record", type=Path, metavar="DIR", help="record each run in a folder under DIR")
    add_parallelism(command)


COMMANDS = (_battery,)
