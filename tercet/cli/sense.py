"""`tercet sense`: evaluates a sensor file on images, or on the live screen."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tercet.cli.flags import refuse_live_flags
from tercet.cli.output import Output
from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.core.images import read_image
from tercet.core.verdict import shown
from tercet.recording.footage import images_in
from tercet.sensors.reader import Sensors


def main(arguments: Namespace) -> int:
    output = Output(arguments.json)
    sensors = Sensors(arguments.sensors, arguments.atlas, device=arguments.device)
    paths = [image for path in arguments.images for image in (images_in(path) if path.is_dir() else [path])]
    if paths:
        refuse_live_flags(arguments, "the images")
    pictures = _files(paths) if paths else _live(arguments.window, arguments.display)
    for name, picture in output.progress(pictures, len(paths) or 1, "reading"):
        try:
            values = sensors.read(picture, dict(arguments.set))
        except TercetError as error:
            raise TercetError(f"{name}: {error}") from None
        if not values:
            output.warn(f"{arguments.sensors} defines no sensor")
        why = sensors.why_undefined()
        output.record({"frame": name, "values": values, **({"why": why} if why else {})})
        output.say((name, "bold"))
        width = max(map(len, values), default=0)
        for sensor, value in values.items():
            output.say(
                f"  {sensor:<{width}} = ",
                (f"undefined: {why[sensor]}", "yellow") if value is None else shown(value),
            )
    return Status.CONFIRMED


def _files(paths: list[Path]) -> Iterator[tuple[str, Any]]:
    return ((str(path), read_image(path)) for path in paths)


def _live(window: str | None, display: str | None) -> Iterator[tuple[str, Any]]:
    from tercet.api import attach

    with attach(window, display=display) as runtime:
        picture = runtime.frame()
    yield window or "screen", picture
