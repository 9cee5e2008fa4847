"""The flags of the commands that read one recording, and of `record`."""

from pathlib import Path
from typing import Any

from tercet.cli.arguments.bench import add_parallelism
from tercet.cli.arguments.common import add_atlas, add_command, add_display, add_encoding, add_times


def _add_plan_flags(flags: Any) -> None:
    flags.add_argument(
        "--each", type=Path, metavar="ROWS", help="values that are in one of these rows become $columns"
    )
    flags.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook of rows")
    add_encoding(flags)
    flags.add_argument("--python", action="store_true", help="write a Python script in place of YAML")
    flags.add_argument("--force", action="store_true", help="overwrite the plan if it exists")


def _record(commands: Any) -> None:
    command = add_command(
        commands, "record", "watch you do a job once, and write a plan that verifies each step"
    )
    command.epilog = (
        "It ends on the Pause key or Ctrl-C. exit status: 0 written, 2 bad input or nothing was done"
    )
    command.add_argument("--window", required=True, metavar="NAME", help="a part of its title, or its class")
    command.add_argument("-o", "--output", type=Path, metavar="PLAN", help="(default: plan.yaml)")
    add_display(command)
    _add_plan_flags(command)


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
    command = add_command(
        commands, "export", "cut one action out of a recording, make a test of it, or write the run as a plan"
    )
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
        help="CLIP.tercet, a video (.mp4, .avi, .mkv), a folder for images or for the test, or the plan",
    )
    command.add_argument(
        "--pytest", action="store_true", help="write a clip, a test on it, and a test that runs the step live"
    )
    plan = command.add_argument_group("the whole run as a plan")
    plan.add_argument("--plan", action="store_true", help="write its steps, without those that were refuted")
    _add_plan_flags(plan)


COMMANDS = (_record, _replay, _export)
