"""`tercet find`: prints the elements of an image or of the live screen, or those that a locator names."""

from argparse import Namespace
from dataclasses import asdict

from tercet.cli.flags import accessibility_of, refuse_live_flags
from tercet.cli.output import Output
from tercet.cli.status import Status
from tercet.core.errors import StoppedError, TercetError
from tercet.core.images import read_image
from tercet.core.locator import KEYS, Locator, checked_keys
from tercet.core.workers import InlineWorkers
from tercet.runtime import calls
from tercet.runtime.looking import Listing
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
    found = (
        _live(arguments, locator) if arguments.picture is None else _in_image(arguments, instruments, locator)
    )
    if isinstance(found, Undefined) or not found.elements:
        output.warn(found.why)
        return Status.UNDETERMINED if isinstance(found, Undefined) else Status.REFUTED
    for element in found.elements:
        fields = {key: value for key, value in asdict(element).items() if key != "content"}
        output.record({**fields, "center": element.center})
        output.say(str(element))
    return Status.CONFIRMED


def _in_image(arguments: Namespace, instruments: Instruments, locator: Locator) -> Listing | Undefined:
    refuse_live_flags(arguments, "the image")
    found = find(View(ChangeMap().advance(read_image(arguments.picture))), instruments, locator)
    if isinstance(found, Undefined):
        return found
    return Undefined(found.matches.why) if found.ambiguous else Listing([*found.elements], found.matches.why)


def _live(arguments: Namespace, locator: Locator) -> Listing | Undefined:
    from tercet.api import attach

    atlas = arguments.atlas if locator.image is not None else None
    tree = accessibility_of(arguments)
    with attach(arguments.window, display=arguments.display, atlas=atlas, accessibility=tree) as runtime:
        try:
            listing: Listing = runtime._call(calls.Find(locator))
        except StoppedError:
            raise
        except TercetError as error:
            return Undefined(str(error))
    return listing
