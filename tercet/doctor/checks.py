"""The checks in their order. One that cannot be made says so, and the others go on."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import numpy as np

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.ports import OFF_SCREEN, Ports
from tercet.desktop import open_desktop
from tercet.desktop.backends import backend_for
from tercet.desktop.check_results import Result, problem
from tercet.doctor.reading import second_reader, text_reader
from tercet.doctor.ticking import device, tick
from tercet.sensors.changes import ChangeMap

CAPTURE_FIX = "unlock the session; an X server needs a colour depth of 24, as with Xvfb -screen 0 1280x800x24"
NO_DISPLAY = Result("skipped", "it needs the display")


def examine(window: str | None) -> Iterator[tuple[str, Result]]:
    with ExitStack() as stack:
        rect = None
        try:
            ports = open_desktop(window)
        except TercetError as error:
            yield "display", problem(error, CAPTURE_FIX if "captured" in str(error) else "")
            yield from ((name, NO_DISPLAY) for name in ("capture", "input", "scale", "keyboard"))
        else:
            stack.callback(ports.close)
            system = backend_for(None).checks()
            yield "display", _tried(lambda: Result("ok", system.system()))
            captured, rect = _capture(ports)
            yield "capture", captured
            yield "input", _tried(lambda: system.input_(ports))
            yield "scale", _tried(system.scale)
            yield "keyboard", _tried(system.keyboard)
    yield "text reader", (reader := text_reader())
    yield "second reader", second_reader()
    if rect is None or reader.status == "problem":
        yield "tick", Result("skipped", "it needs the capture and the text reader")
    else:
        yield "tick", _tried(lambda: tick(rect))
    yield "gpu", device()


def _tried(check: Callable[[], Result]) -> Result:
    try:
        return check()
    except TercetError as error:
        return problem(error, "check that the display is still there, and try again")


def _capture(ports: Ports) -> tuple[Result, Rect | None]:
    """The result, and where on the screen the frame lies."""
    assert ports.windows is not None
    picture = ports.screen.grab()
    if not isinstance(picture, np.ndarray):
        return Result("problem", "there is no picture", f"restore the window, or {CAPTURE_FIX}"), None
    frame, layout = ChangeMap().advance(picture), ports.windows.layout()
    found = f"{frame.size} pixels of {repr(layout.title) if layout.title else 'the screen'}"
    covers = [window.title for window in layout.above if not window.ours]
    if frame.blank:
        fix = "open the program; if it is open, unlock the screen, or use a borderless window for full screen"
        result = Result("warning", f"{found}, all of one colour, on which every sensor is undefined", fix)
    elif covers:
        cover = covers[0] if covers[0] == OFF_SCREEN else repr(covers[0])
        result = Result("warning", f"{found}, partly hidden by {cover}", "move the window into the clear")
    else:
        result = Result("ok", found)
    return result, layout.to_hands.rect(frame.rect)
