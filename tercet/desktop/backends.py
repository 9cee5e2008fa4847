"""The table of desktop back ends. To add a platform, give it a folder here and a row in `BACKENDS`.

The folder has two modules: `system`, which is a `SystemModule`, and `checks`, which is a `ChecksModule`.
"""

import importlib
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Protocol, cast

from tercet.core.ports import Hands, Ports
from tercet.desktop.capture import Capture
from tercet.desktop.check_results import Result
from tercet.desktop.surfaces import WindowSystem


class SystemModule(Protocol):
    def open_devices(
        self, stack: ExitStack, display: str | None, guardian: bool
    ) -> tuple[WindowSystem, Capture, Hands]:
        """Opens the display at this address, or the default one. `stack` closes what was opened."""


class ChecksModule(Protocol):
    """What `tercet doctor` asks of a platform."""

    def system(self) -> str: ...

    def input_(self, ports: Ports) -> Result: ...

    def scale(self) -> Result: ...

    def keyboard(self) -> Result: ...


@dataclass(frozen=True, slots=True)
class Backend:
    """Its modules are imported when they are needed, since most import only on their own platform."""

    folder: str
    serves: Callable[[str | None], bool]  # whether it is the one for this display address on this machine

    def system(self) -> SystemModule:
        return cast("SystemModule", importlib.import_module(f"tercet.desktop.{self.folder}.system"))

    def checks(self) -> ChecksModule:
        return cast("ChecksModule", importlib.import_module(f"tercet.desktop.{self.folder}.checks"))


# The first that serves an address is used, so a back end with an address of its own goes at the top.
BACKENDS = (
    Backend("win32", lambda display: sys.platform == "win32"),
    Backend("macos", lambda display: sys.platform == "darwin"),
    Backend("x11", lambda display: True),
)


def backend_for(display: str | None) -> Backend:
    return next(backend for backend in BACKENDS if backend.serves(display))
