"""`tercet find`: prints the elements of an image or of the live screen, or those that a locator names."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from tercet.cli.live_flags import refuse_live_flags
from tercet.cli.output import Output
from tercet.cli.status import Status
from tercet.core.images import read_image
from tercet.core.locator import KEYS, Locator, checked_keys
from tercet.core.workers import InlineWorkers
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.finding import check_locator, find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View


def main(arguments: Namespace) -> int:
    output, instruments = Output(arguments.json), Instruments(Atlas(arguments.atlas), InlineWorkers())
    keys = {key: getattr(arguments, "template" if key == "image" else key) for key in KEYS}
    locator = Locator(**checked_keys(keys))
    check_locator(locator, instruments)
    found = find(View(ChangeMap().advance(_picture(arguments))), instruments, locator)
    if isinstance(found, Undefined) or not found.elements:
        unclear = isinstance(found, Undefined) or found.ambiguous
        output.warn(found.why if isinstance(found, Undefined) else found.matches.why)
        return Status.UNDETERMINED if unclear else Status.REFUTED
    for element in found.elements:
        fields = {key: value for key, value in asdict(element).items() if key != "content"}
        output.record({**fields, "center": element.center})
        output.say(str(element))
    return Status.CONFIRMED


def _picture(arguments: Namespace) -> Any:
    if arguments.picture is not None:
        refuse_live_flags(arguments, "the image")
        return read_image(arguments.picture)
    from tercet.api import attach

    with attach(arguments.window, display=arguments.display) as runtime:
        return runtime.frame()
