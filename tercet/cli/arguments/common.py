"""Flags that several commands share."""

import argparse
import math
from pathlib import Path
from typing import Any

EPILOG = "exit status: 0 confirmed or done, 1 refuted, 2 bad input or set-up, 3 undetermined"


def add_command(commands: Any, name: str, summary: str, *, json: bool = True) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, epilog=EPILOG
    )
    if json:
        command.add_argument(
            "--json", action="store_true", help="write JSON Lines, and nothing else, to standard output"
        )
    return command


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number")
    return value


def pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError("it needs a name, an = and a value")
    return name, value


def add_set(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--set", type=pair, action="append", default=[], metavar="NAME=VALUE", help="give $NAME a value"
    )


def add_atlas(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--atlas", type=Path, metavar="DIR", help="templates and fonts (default: atlas/ beside the sensors)"
    )


def add_display(flags: Any) -> None:
    flags.add_argument(
        "--display",
        metavar="ADDRESS",
        help="the screen: :1, wayland, or vnc://HOST:PORT with the password in TERCET_VNC_PASSWORD",
    )


def add_encoding(flags: Any) -> None:
    flags.add_argument(
        "--encoding",
        default="cp1252",
        metavar="NAME",
        help="of a CSV file that is not Unicode (default cp1252)",
    )


def add_accessibility(flags: Any) -> None:
    flags.add_argument(
        "--accessibility",
        action=argparse.BooleanOptionalAction,
        help="demand the program's accessibility tree, or go without it (default: use it if there is one)",
    )


def add_device(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--device",
        type=str.lower,
        choices=("auto", "cpu", "gpu"),
        default="auto",
        help="where colours are counted (default: auto, the faster)",
    )


def add_times(command: argparse.ArgumentParser) -> None:
    for name, meaning in (
        ("hold", "how long the postcondition must stay true (default 0.2)"),
        ("quiet", "how long without new motion is settled (default 0.4)"),
        ("respond", "how long the program has to answer (default 2)"),
        ("timeout", "when to give up (default: respond + 4)"),
    ):
        command.add_argument(f"--{name}", type=number, metavar="SECONDS", help=meaning)
