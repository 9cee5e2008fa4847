"""The checks that ask macOS. Input cannot be kept from other programs there, so none is sent."""

import platform
from collections.abc import Iterator
from contextlib import closing

import AppKit

from tercet.core.ports import Ports
from tercet.desktop.check_results import Result
from tercet.desktop.macos.session import Session


def system() -> str:
    return f"macOS {platform.mac_ver()[0]}"


def input_(ports: Ports) -> Result:
    """The ports do not open without the permission."""
    return Result("ok", "Accessibility is allowed; none was sent")


def scale() -> Result:
    factor = AppKit.NSScreen.mainScreen().backingScaleFactor()
    return Result("ok", f"{factor:.0%}; frames have one pixel a point, so rectangles do not depend on it")


def keyboard() -> Result:
    with closing(Session()) as session:
        session.wait()
        name = session.layout().name
    return Result("ok", f"layout {name}") if name else Result("skipped", "macOS does not name the layout")


def further() -> Iterator[tuple[str, Result]]:
    yield "focus", _focus()
    yield "panic key", Result("ok", "hold Control and press Escape, or press Pause on a PC keyboard")


def _focus() -> Result:
    with closing(Session()) as session:
        trouble = session.wait() or ("" if session.front() else "it names no active program")
    if not trouble:
        return Result("ok", "AppKit tells the active program, and which window a click would reach")
    return Result(
        "warning",
        f"AppKit cannot be asked ({trouble}), so the focus is taken from the windows' order, "
        "and shortcuts on shifted keys are refused",
        "run Tercet with an ordinary Python, in the session of the user who is logged in",
    )
