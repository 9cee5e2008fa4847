"""The flags of the commands that send input."""

import argparse
from pathlib import Path
from typing import Any

from tercet.cli.arguments.agents import add_environment, add_model
from tercet.cli.arguments.common import (
    add_accessibility,
    add_atlas,
    add_command,
    add_device,
    add_display,
    add_encoding,
    add_set,
    add_times,
    number,
    pair,
)


def _rectangle(text: str) -> list[int]:
    sides = text.strip("[] ").split(",")
    if len(sides) != 4 or not all(side.strip().isdecimal() for side in sides):
        raise argparse.ArgumentTypeError(f"{text!r} is not a rectangle such as 10,20,300,40")
    return [int(side) for side in sides]


def _row_number(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a row's number, from 1")
    return int(text)


def _add_recording_limits(command: argparse.ArgumentParser, quota: int, masked_from: str) -> None:
    command.add_argument(
        "--quota",
        type=number,
        default=quota,
        metavar="MIB",
        help=f"the most for the recording (default {quota})",
    )
    command.add_argument(
        "--mask",
        type=_rectangle,
        action="append",
        default=[],
        metavar="X,Y,W,H",
        help=f"paint this rectangle black before {masked_from}",
    )


def _demo(commands: Any) -> None:
    command = add_command(
        commands, "demo", "show the three outcomes and a blame histogram on an embedded world"
    )
    command.add_argument(
        "--record",
        type=Path,
        metavar="DIR",
        help="where to leave the recording (default: a temporary folder)",
    )


def _run(commands: Any) -> None:
    command = add_command(commands, "run", "drive the desktop or a world by a plan, or toward a goal")
    command.add_argument("plan", type=Path, nargs="?", metavar="PLAN", help="a YAML or JSON file")
    add_set(command)
    add_device(command)
    command.add_argument(
        "--record", type=Path, metavar="DIR", help="record the run in this folder, or in this NAME.tercet"
    )
    _add_recording_limits(command, quota=2048, masked_from="anything senses or records it")
    command.add_argument(
        "--each",
        type=Path,
        metavar="ROWS",
        help="run once for each row of a CSV file or a workbook, with its columns as parameters",
    )
    command.add_argument("--sheet", metavar="NAME", help="the workbook's sheet, if several fit the plan")
    command.add_argument(
        "--from-row",
        type=_row_number,
        metavar="N",
        help="begin with this row; the first under the header is 1",
    )
    command.add_argument(
        "--keep-going", action="store_true", help="after a row has failed, go on from the plan's safe state"
    )
    command.add_argument(
        "--results", type=Path, metavar="FILE.csv", help="write each row's status and cause there, as it ends"
    )
    add_encoding(command)
    command.add_argument(
        "--resolve",
        type=pair,
        action="append",
        default=[],
        metavar="KEY=done|again",
        help="say what became of a `once` key",
    )
    command.add_argument(
        "--dry-run", action="store_true", help="check the plan and find its targets, but send nothing"
    )
    command.add_argument(
        "--repair", action="store_true", help="change the plan where a step worked only another way"
    )
    command.add_argument("--rate", type=int, default=30, metavar="N", help="ticks a second (default 30)")
    command.add_argument(
        "--once-file", type=Path, metavar="FILE", help="where `once` keys are kept (default: PLAN.once.db)"
    )
    command.add_argument(
        "--arbiter", type=Path, metavar="FILE", help="load and save what is learnt about grounding routes"
    )
    command.add_argument(
        "--changes", action="store_true", help="say what changed on the screen, with every verdict"
    )
    add_display(command)
    add_accessibility(command)
    add_model(command)


def _mcp(commands: Any) -> None:
    command = add_command(commands, "mcp", "serve Tercet's verbs to a model, over stdio", json=False)
    command.epilog = "exit status: 0 the client has left, 2 bad input or set-up"
    add_environment(command)
    add_atlas(command)
    add_display(command)
    add_accessibility(command)
    command.add_argument(
        "--no-structured-content",
        action="store_true",
        help="give results only as text and pictures, for a client whose model sees no pictures otherwise",
    )
    record = command.add_mutually_exclusive_group()
    record.add_argument("--record", type=Path, metavar="DIR", help="where to record (default ~/.tercet/runs)")
    record.add_argument("--no-record", action="store_true", help="leave no recording")
    _add_recording_limits(command, quota=512, masked_from="the model or the recording sees it")
    command.add_argument(
        "--guard",
        type=pair,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set a guard, as in hold_seconds=5; denied_keys=ctrl+q adds a combination",
    )
    command.add_argument("--dry-run", action="store_true", help="find targets, but send nothing")
    add_times(command)


def _schema(commands: Any) -> None:
    add_command(commands, "schema", "print the JSON Schema of plans, for an editor", json=False)


COMMANDS = (_demo, _run, _mcp, _schema)
