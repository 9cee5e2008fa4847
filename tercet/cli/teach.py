"""`tercet teach`: makes an atlas font from labelled crops."""

from argparse import Namespace
from pathlib import Path

from tercet.cli.output import Output
from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.core.images import read_image
from tercet.core.writing import write_file
from tercet.perception.font import teach_font
from tercet.sensors.atlas import FONT_SUFFIX


def main(arguments: Namespace) -> int:
    if Path(arguments.name).name != arguments.name:
        raise TercetError(
            f"{arguments.name!r} is a path; give the font a plain name, and its folder with --atlas"
        )
    font = teach_font([(read_image(Path(crop)), label) for crop, label in arguments.crops])
    path = arguments.atlas / f"{arguments.name}{FONT_SUFFIX}"
    write_file(path, font)
    Output(as_json=False).say(f'Wrote {path}. Use it as region_integer(rect, font="{arguments.name}").')
    return Status.CONFIRMED
