"""The flags of the commands that read pictures."""

from pathlib import Path
from typing import Any

from tercet.cli.arguments.common import add_atlas, add_command, add_device, add_set, add_times, number, pair


def _sense(commands: Any) -> None:
    command = add_command(commands, "sense", "evaluate a sensor file on images, or on the live screen")
    command.add_argument("sensors", type=Path, metavar="SENSORS", help="a sensor file")
    command.add_argument(
        "images", type=Path, nargs="*", metavar="IMAGE", help="images, or folders of them, in order"
    )
    command.add_argument(
        "--window", metavar="TITLE", help="with no images: read this window, not the whole screen"
    )
    add_atlas(command)
    add_set(command)
    add_device(command)


def _verify(commands: Any) -> None:
    command = add_command(commands, "verify", "judge one action on recorded frames")
    command.add_argument(
        "frames", type=Path, metavar="FRAMES", help="a folder of images, a video or a recording"
    )
    command.add_argument("--sensors", type=Path, metavar="FILE", help="a sensor file")
    command.add_argument("--expect", required=True, metavar="EXPR", help="the postcondition")
    command.add_argument("--at", required=True, type=number, metavar="MS", help="when the action was sent")
    command.add_argument("--fails-if", metavar="EXPR", help="refute as soon as this holds")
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


COMMANDS = (_sense, _verify, _teach)
