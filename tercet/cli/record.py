"""`tercet record`: watches a person do a job once, and writes a plan that does it again."""

import signal
import threading
from argparse import Namespace
from contextlib import ExitStack

from tercet.authoring.gestures import gestures_of
from tercet.authoring.viewing import Viewer
from tercet.authoring.watching import Watcher
from tercet.cli.output import Output
from tercet.cli.plans import PlanWriter
from tercet.core.errors import TercetError

# On Windows another program can send only Ctrl-Break.
ENDING_SIGNALS = [
    getattr(signal, each) for each in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, each)
]


def main(arguments: Namespace) -> int:
    output, stop = Output(arguments.json), threading.Event()
    writer = PlanWriter(arguments, output)

    def ready() -> None:
        output.record({"event": "ready"})
        output.say(
            ("Recording ", "bold red"),
            f"what you do in {arguments.window!r} and its dialogs. ",
            "To end, press Pause, or Ctrl-C here.",
        )

    with ExitStack() as stack:
        watcher = Watcher(stack, arguments.window, arguments.display)
        for number in ENDING_SIGNALS:
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        shown = watcher.watch(ready, stop.is_set)
    output.record({"event": "stopped"})
    output.say("Stopped listening.")
    if shown.cut_short:
        output.warn(f"the recording ended early, since {shown.cut_short}")
    if not shown.inputs:
        elsewhere = f", though {shown.ignored} went to other windows" if shown.ignored else ""
        raise TercetError(f"no key or click reached {arguments.window!r}{elsewhere}, so no plan was written")
    gestures = gestures_of(shown.inputs, shown.end)
    return writer.write(Viewer(shown.footage), gestures, {"window": arguments.window}, "record")
