"""`tercet pick`: serves the picker until its page or Ctrl-C ends it."""

import os
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import ExitStack, suppress

from tercet.cli.flags import refuse_live_flags
from tercet.cli.output import Output
from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.core.files import find_ignoring_case
from tercet.picker.server import PickerServer
from tercet.picker.sources import open_source
from tercet.picker.workbench import Workbench
from tercet.sensors.user_functions import load_functions


def main(arguments: Namespace) -> int:
    output = Output(arguments.json)
    if arguments.source is not None:
        refuse_live_flags(arguments, str(arguments.source))
    atlas = arguments.atlas or find_ignoring_case(arguments.sensors.parent / "atlas")
    if atlas.exists() and not atlas.is_dir():
        raise TercetError(f"{atlas}: the atlas is not a folder")
    functions = load_functions(arguments.functions) if arguments.functions else None
    # Without a display, Python would start a text browser in this terminal.
    desktop = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    browse = desktop and not arguments.no_browser

    def changed(event: str, path: str) -> None:
        output.say(f"{event.capitalize()} ", path)
        output.record({"event": event, "path": path})

    with ExitStack() as stack:
        source = open_source(arguments.source, arguments.window, stack, arguments.display)
        bench = Workbench(source, arguments.sensors, atlas, functions)
        # The whole screen is about to show the browser, so the page begins with the picture from before.
        frozen = browse and all(
            each is None for each in (arguments.source, arguments.window, arguments.display)
        )
        server = stack.enter_context(PickerServer(bench, arguments.port, frozen=frozen))
        server.on_change = changed
        with suppress(KeyboardInterrupt):
            output.say(("The picker: ", "bold"), server.address, "\nCtrl-C, or Quit on the page, ends it.")
            output.record({"event": "listening", "url": server.address})
            if browse:  # on a thread, since some ways of starting a browser wait for it to end
                threading.Thread(target=webbrowser.open, args=[server.address_for_once], daemon=True).start()
            server.serve()
    return Status.CONFIRMED
