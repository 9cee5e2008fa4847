"""A connection to the compositor, on which no wait is endless."""

import ctypes
import os
import struct
import time
import weakref
from collections.abc import Callable
from typing import Any

from pywayland import _ffi, ffi
from pywayland.client.display import Display

from tercet.core import forks
from tercet.core.errors import PortError, TercetError
from tercet.desktop.wayland.linux import PATIENCE, connect, readable, runtime_file

_proxy_id = ctypes.CDLL(_ffi.__file__).wl_proxy_get_id  # libwayland's; pywayland does not wrap it


def encode(proxy: Any, request: str, *numbers: int) -> bytes:
    """A request whose arguments are unsigned numbers, as it goes over the socket."""
    opcode = [each.name for each in proxy.interface.requests].index(request)
    number = _proxy_id(ctypes.c_void_p(int(ffi.cast("uintptr_t", proxy._ptr))))
    return struct.pack(f"{2 + len(numbers)}I", number, (8 + 4 * len(numbers)) << 16 | opcode, *numbers)


class Connection:
    def __init__(self) -> None:
        self.path = runtime_file(os.environ.get("WAYLAND_DISPLAY") or "wayland-0")
        try:
            link, self.peer = connect(self.path)
        except OSError as error:
            raise TercetError(
                f"no Wayland compositor answers at {self.path} ({error.strerror or error}); run this in the "
                "desktop's session, or set XDG_RUNTIME_DIR and WAYLAND_DISPLAY as they are set there"
            ) from None
        self.fd = link.detach()
        self.globals: dict[int, tuple[str, int]] = {}  # each one's interface and version, by its number
        self._lost = ""
        self._display: Any = Display(self.fd)
        self._display.connect()
        # pywayland crashes if the interpreter's shutdown frees a display before its objects.
        self.close = weakref.finalize(self, self._display.disconnect)
        forks.own(self)
        offered = self.globals
        self._registry = self._display.get_registry()
        self._registry.dispatcher["global"] = lambda _, number, *what: offered.update({number: what})
        self._registry.dispatcher["global_remove"] = lambda _, number: offered.__delitem__(number)
        self.sync()

    def offers(self, interface: str, version: int = 1) -> list[int]:
        """The numbers of the globals with this interface."""
        return [n for n, (name, newest) in self.globals.items() if name == interface and newest >= version]

    def bind(self, interface: Any, version: int = 1, number: int | None = None) -> Any:
        found = self.offers(interface.name, version) if number is None else [number]
        if not found:
            raise TercetError(
                f"the compositor at {self.path} does not offer {interface.name} {version}; update it"
            )
        return self._registry.bind(found[0], interface, version)

    def poll(self, seconds: float = 0.0) -> None:
        """Sends the requests so far, and handles the events that are there or come within `seconds`."""
        if self._lost or not self.close.alive:
            raise PortError(self._lost or "the connection to the Wayland compositor is closed")
        self._display.flush()
        try:
            if readable(self.fd, seconds):
                self._display.read()
            self._display.dispatch()
        except RuntimeError:
            self._lost = f"the Wayland compositor at {self.path} closed the connection"
            raise PortError(self._lost) from None

    def wait(self, condition: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition():
            left = deadline - time.monotonic()
            self.poll(max(left, 0))
            if left <= 0:
                return bool(condition())
        return True

    def sync(self) -> None:
        """Returns when the compositor has handled every request."""
        self.poll()
        done: list[int] = []
        callback = self._display.sync()
        callback.dispatcher["done"] = lambda _, serial: done.append(serial)
        answered = self.wait(lambda: done, PATIENCE)
        callback.destroy()
        if not answered:
            self._lost = f"the Wayland compositor at {self.path} has not answered for {PATIENCE:g} s"
            raise PortError(self._lost)
