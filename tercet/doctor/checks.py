"""The checks in their order. One that cannot be made says so, and the others go on."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import numpy as np

from tercet.core.errors import TercetError
from tercet.core.images import Image
from tercet.core.ports import OFF_SCREEN, Layout, Ports
from tercet.desktop import open_desktop
from tercet.desktop.backends import address_or_default, backend_for
from tercet.desktop.check_results import Result, problem
from tercet.doctor.accessibility import accessibility
from tercet.doctor.gpu import gpu
from tercet.doctor.reading import second_reader, text_reader
from tercet.doctor.ticking import tick
from tercet.sensors.changes import ChangeMap

CAPTURE_FIX = "unlock the session; an X server needs a colour depth of 24, as with Xvfb -screen 0 1280x800x24"
NO_DISPLAY = Result("skipped", "it needs the display")


def examine(window: str | None, display: str | None = None) -> Iterator[tuple[str, Result]]:
    with ExitStack() as stack:
        picture = None
        try:
            display = address_or_default(display)
            ports = open_desktop(window, display=display)
        except TercetError as error:
            yield "display", problem(error, CAPTURE_FIX if "captured" in str(error) else "")
            yield from (
                (name, NO_DISPLAY)
                for name in ("capture", "input", "guards", "scale", "keyboard", "accessibility")
            )
        else:
            stack.callback(ports.close)
            system = backend_for(display).checks(ports, display)
            yield "display", _tried(lambda: Result("ok", system.system()))
            captured, picture = _capture(ports)
            yield "capture", captured
            yield "input", _tried(lambda: system.input_(ports))
            yield "guards", _guards(ports)
            yield "scale", _tried(system.scale)
            yield "keyboard", _tried(system.keyboard)
            yield "accessibility", accessibility(ports, display)
            yield from getattr(system, "further", tuple)()
        yield "text reader", (reader := text_reader())
        yield "second reader", second_reader()
        if picture is None or reader.status == "problem":
            yield "tick", Result("skipped", "it needs the capture and the text reader")
        else:
            yield "tick", _tried(lambda: tick(ports.screen, picture))
    yield "gpu", gpu()


def _tried(check: Callable[[], Result]) -> Result:
    try:
        return check()
    except TercetError as error:
        return problem(error, "check that the display is still there, and try again")


def _guards(ports: Ports) -> Result:
    if ports.windows is None:
        return Result(
            "warning",
            "this display tells nothing of windows or of a person's input, "
            "so the focus guard, the mouse guard and the panic key are off",
            "keep only the job's programs open on it, and stop a run with Ctrl-C",
        )
    return Result("ok", "the display tells which window has the focus, so the focus guard works")


def _capture(ports: Ports) -> tuple[Result, Image | None]:
    picture = ports.screen.grab()
    if not isinstance(picture, np.ndarray):
        return Result("problem", "there is no picture", f"restore the window, or {CAPTURE_FIX}"), None
    frame, layout = ChangeMap().advance(picture), ports.windows.layout() if ports.windows else Layout()
    found = f"{frame.size} pixels of {repr(layout.title) if layout.title else 'the screen'}"
    covers = [window.title for window in layout.above if not window.ours]
    if frame.blank:
        fix = "open the program; if it is open, unlock the screen, or use a borderless window for full screen"
        found += ", all of one colour, on which every sensor is undefined"
        return Result("warning", found, fix), picture
    if covers:
        cover = covers[0] if covers[0] == OFF_SCREEN else repr(covers[0])
        found += f", partly hidden by {cover}"
        return Result("warning", found, "move the window into the clear"), picture
    return Result("ok", found), picture
