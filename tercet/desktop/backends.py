"""The table of desktop back ends, chosen by a display's address. To add one, give it a folder and a row.

The folder has two modules: `system`, which is a `SystemModule`, and `checks`, which makes `Checks`.
"""

import importlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Protocol, cast

from tercet.core.errors import TercetError
from tercet.core.ports import Hands, Ports, Screen
from tercet.desktop.check_results import Result
from tercet.desktop.surfaces import WindowSystem
from tercet.desktop.view import FrameSource

WAYLAND = "wayland"
# [HOST]:NUMBER[.SCREEN]. A number from 5900 to 5999 is a VNC port, given without its vnc://.
_X_ADDRESS = re.compile(r"[\w./:\[\]-]*:(?!59\d\d$)\d+(\.\d+)?")

# A display that tells nothing of windows or focus gives None for them, and a Screen of the whole picture.
Devices = tuple[WindowSystem, FrameSource, Hands] | tuple[None, Screen, Hands]


class SystemModule(Protocol):
    def open_devices(self, stack: ExitStack, display: str | None, guardian: bool) -> Devices:
        """Opens the display at this address, or the default one. `stack` closes what was opened."""


class Checks(Protocol):
    """What `tercet doctor` asks of a display that has opened.

    An optional `further()` yields the names and results of checks that only this back end has.
    """

    def system(self) -> str: ...

    def input_(self, ports: Ports) -> Result: ...

    def scale(self) -> Result: ...

    def keyboard(self) -> Result: ...


@dataclass(frozen=True, slots=True)
class Backend:
    """Its modules are imported when they are needed, since most import only on their own platform."""

    folder: str
    serves: Callable[[str | None], bool]  # whether it is the one for this display address on this machine
    form: str = ""  # of its addresses, for messages; empty where the system has only one display

    def system(self) -> SystemModule:
        return cast("SystemModule", importlib.import_module(f"tercet.desktop.{self.folder}.system"))

    def checks(self, ports: Ports, display: str | None) -> Checks:
        """With addresses, the module has a class `Checks(ports, display)`. Else it has those functions."""
        module = importlib.import_module(f"tercet.desktop.{self.folder}.checks")
        return cast("Checks", module.Checks(ports, display) if self.form else module)


def _is_unix() -> bool:
    return sys.platform not in ("win32", "darwin")


def _is_x11(display: str | None) -> bool:
    return _is_unix() and (display is None or ("://" not in display and bool(_X_ADDRESS.fullmatch(display))))


BACKENDS = (
    Backend("x11", _is_x11, ":1 (X11, on Linux)"),
    Backend("wayland", lambda display: display == WAYLAND and sys.platform == "linux", "wayland (on Linux)"),
    Backend("vnc", lambda display: (display or "").lower().startswith("vnc://"), "vnc://HOST:PORT"),
    Backend("win32", lambda display: display is None and sys.platform == "win32"),
    Backend("macos", lambda display: display is None and sys.platform == "darwin"),
)


def address_or_default(display: str | None) -> str | None:
    """None stays None where it means the system's own display, or the X server that `DISPLAY` names.

    A Wayland session's variables are inherited by an Xvfb inside it, so `DISPLAY` decides if it is set.
    """
    if display is not None or not _is_unix():
        return display
    if name := os.environ.get("DISPLAY"):
        from tercet.desktop.x11.xwayland import is_xwayland_at

        return WAYLAND if is_xwayland_at(name) else None
    session = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return WAYLAND if session else None


def backend_for(display: str | None) -> Backend:
    if not isinstance(display, str | None):
        raise TercetError(
            f"display is an address, such as ':1', not a value of type {type(display).__name__}"
        )
    for backend in BACKENDS:
        if backend.serves(display):
            return backend
    forms = ", ".join(backend.form for backend in BACKENDS if backend.form)
    raise TercetError(
        f"{shown_address(display or '')!r} is not the address of a display on this system; "
        f"leave it out, or give one of these forms: {forms}"
    )


def shown_address(display: str) -> str:
    """Without the parts in which people put passwords."""
    return re.sub(
        r"[?#].*", "?...", re.sub(r"(^\w+://)?.*@", r"\1...@", display, flags=re.DOTALL), flags=re.DOTALL
    )
