"""The flags of the commands that read one recording."""

from pathlib import Path
from typing import Any

from tercet.cli.arguments.bench import add_parallelism
from tercet.cli.arguments.common import add_atlas, add_command, add_times


def _replay(commands: Any) -> None:
    command = add_command(commands, "replay", "run a recording again, and compare every step")
    command.epilog = "exit status: 0 identical, 1 not identical, 2 bad input"
    command.add_argument(
        "recordings",
        type=Path,
        nargs="+",
        metavar="RECORDING_OR_DIR",
        help=".tercet files, or folders of them",
    )
    command.add_argument(
        "--sensors", type=Path, metavar="NEW", help="use this sensor file, and list the verdicts that change"
    )
    add_atlas(command)
    add_times(command)
    add_parallelism(command)


def _export(commands: Any) -> None:
    command = add_command(commands, "export", "cut one action out of a recording, or make a test of it")
    command.epilog = "exit status: 0 written, 2 bad input"
    command.add_argument("recording", type=Path, metavar="RECORDING", help="a .tercet file")
    which = command.add_mutually_exclusive_group()
    which.add_argument(
        "--verdict", type=int, metavar="N", help="its number (default: the first that was not confirmed)"
    )
    which.add_argument("--step", metavar="NAME", help="the first verdict of this step that was not confirmed")
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PATH",
        help="CLIP.tercet, a video (.mp4, .avi, .mkv), or a folder for images or for the test",
    )
    command.add_argument(
        "--pytest", action="store_true", help="write a clip, a test on it, and a test that runs the step live"
    )


COMMANDS = (_replay, _export)
