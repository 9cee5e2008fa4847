"""The checks that ask Windows. Input cannot be kept from other programs there, so none is sent."""

import locale
import platform
from collections.abc import Iterator
from contextlib import closing

from tercet.core.ports import Ports
from tercet.desktop.check_results import Result, scale_of
from tercet.desktop.win32.api import WinDLL, desktop, keyboard_layout, physical_pixels
from tercet.desktop.win32.duplication import Duplication
from tercet.desktop.win32.gdi import Gdi, cursor

PRIMARY_MONITOR = 0


def system() -> str:
    return f"Windows {platform.release()}"


def input_(ports: Ports) -> Result:
    assert ports.windows is not None
    focused = ports.windows.focused()
    if focused is not None and not focused.ours:
        return Result(
            "warning",
            f"input would not be sent to the window in front, {focused.title!r}",
            "if that is your program and it runs as administrator, run Tercet as administrator too",
        )
    if ports.windows.presses() is None:
        return Result(
            "warning",
            "Windows gives no echo of input, so the panic key will not work",
            "run Tercet in a desktop session, not as a service",
        )
    return Result("ok", "the window in front accepts it, and the guardian runs; none was sent")


@physical_pixels()
def scale() -> Result:
    return scale_of(int(WinDLL("shcore").GetScaleFactorForDevice(PRIMARY_MONITOR)), "the primary monitor")


def keyboard() -> Result:
    language = keyboard_layout() & 0xFFFF
    name = locale.windows_locale.get(language, f"{language:#06x}")
    return Result("ok", f"layout {name}; text is sent as characters, which no layout alters")


def further() -> Iterator[tuple[str, Result]]:
    with closing(Duplication(Gdi(), cursor)) as capture:
        yield "duplication", capture.check(desktop())
