"""The flags of the commands that read pictures."""

from pathlib import Path
from typing import Any

from tercet.cli.arguments.common import (
    add_accessibility,
    add_atlas,
    add_command,
    add_device,
    add_display,
    add_set,
    add_times,
    number,
    pair,
)


def _sense(commands: Any) -> None:
    command = add_command(commands, "sense", "evaluate a sensor file on images, or on the live screen")
    command.add_argument("sensors", type=Path, metavar="SENSORS", help="a sensor file")
    command.add_argument(
        "images", type=Path, nargs="*", metavar="IMAGE", help="images, or folders of them, in order"
    )
    command.add_argument(
        "--window", metavar="TITLE", help="with no images: read this window, not the whole screen"
    )
    add_display(command)
    add_atlas(command)
    add_set(command)
    add_device(command)


def _find(commands: Any) -> None:
    command = add_command(commands, "find", "print the elements of an image or of the live screen")
    command.epilog = "exit status: 0 found, 1 not found, 2 bad input or set-up, 3 it cannot be told"
    command.add_argument(
        "picture", type=Path, nargs="?", metavar="IMAGE", help="an image (default: the screen)"
    )
    command.add_argument("--window", metavar="TITLE", help="with no image: this window, not the whole screen")
    add_display(command)
    add_accessibility(command)
    for flag, metavar, meaning in (
        ("text", "TEXT", "what bears these words"),
        ("field", "LABEL", "the input that this label belongs to"),
        ("row", "TEXT", "what lies in the row that holds this text"),
        ("column", "HEADER", "what lies under this header"),
        (
            "role",
            "ROLE",
            "button, link, textbox, checkbox, radio, combobox, menuitem, tab, cell, icon or text",
        ),
        ("right-of", "TEXT", "the nearest match to the right of this text"),
        ("left-of", "TEXT", "the nearest match to its left"),
        ("above", "TEXT", "the nearest match above it"),
        ("below", "TEXT", "the nearest match below it"),
        ("color", "#RRGGBB", "patches of this colour"),
    ):
        command.add_argument(f"--{flag}", metavar=metavar, help=meaning)
    command.add_argument("--image", dest="template", metavar="NAME", help="a template of the atlas")
    command.add_argument("--any-color", action="store_true", help="match the image by its outlines alone")
    command.add_argument("--exact", action="store_true", help="only a whole label, in the same letter case")
    for name in ("hue", "saturation", "value"):
        command.add_argument(
            f"--{name}", type=number, nargs=2, metavar=("LOW", "HIGH"), help=f"patches of this {name}"
        )
    command.add_argument("--tolerance", type=number, metavar="LEVELS", help="for --color (default 24)")
    command.add_argument("--min-area", type=number, metavar="PIXELS", help="of a patch (default 16)")
    command.add_argument("--within", type=number, nargs=4, metavar=("X", "Y", "W", "H"), help="only there")
    command.add_argument("--nth", type=number, metavar="N", help="only this match, from 1; -1 is the last")
    command.add_argument(
        "--atlas", type=Path, default=Path("atlas"), metavar="DIR", help="templates (default: atlas)"
    )


def _verify(commands: Any) -> None:
    command = add_command(commands, "verify", "judge one action on recorded frames")
    command.add_argument(
        "frames", type=Path, metavar="FRAMES", help="a folder of images, a video or a recording"
    )
    command.add_argument("--sensors", type=Path, metavar="FILE", help="a sensor file")
    command.add_argument("--expect", required=True, metavar="EXPR", help="the postcondition")
    command.add_argument("--at", required=True, type=number, metavar="MS", help="when the action was sent")
    command.add_argument("--fails-if", metavar="EXPR", help="refute as soon as this holds")
    command.add_argument("--changes", action="store_true", help="say what changed on the screen")
    command.add_argument("--fps", type=number, metavar="N", help="space the frames evenly, in natural order")
    command.add_argument(
        "--max-gap",
        type=number,
        metavar="SECONDS",
        help="how long a frame may stand (default: as a video says, else 0.5)",
    )
    add_atlas(command)
    add_set(command)
    add_device(command)
    add_times(command)


def _teach(commands: Any) -> None:
    command = add_command(commands, "teach", "teach a bitmap font from labelled crops", json=False)
    command.add_argument("name", metavar="NAME", help='the font, as in font="NAME"')
    command.add_argument(
        "crops", type=pair, nargs="+", metavar="CROP.png=LABEL", help="an image and the text on it"
    )
    command.add_argument(
        "--atlas", type=Path, default=Path("atlas"), metavar="DIR", help="where to save it (default: atlas)"
    )


COMMANDS = (_sense, _find, _verify, _teach)
