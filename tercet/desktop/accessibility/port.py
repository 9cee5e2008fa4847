"""Reads the accessibility tree of the program that a `View` shows, through the process in `walker`."""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import astuple
from importlib.util import find_spec
from typing import Any

from tercet.core import forks
from tercet.core.errors import TercetError, missing_extra
from tercet.core.geometry import Rect, Transform
from tercet.core.images import Image
from tercet.core.samples import NoValueError
from tercet.core.tree import WALK_LIMIT
from tercet.desktop.accessibility.items import NO_ANSWER, Pane
from tercet.desktop.backends import address_or_default, backend_for
from tercet.desktop.child_process import ChildProcess
from tercet.desktop.surfaces import Surface
from tercet.desktop.view import View

LIBRARIES = {"x11": "jeepney", "win32": "xa11y", "macos": "xa11y"}  # by the back end's folder
RETRY = 0.2  # seconds between looks for a program that has yet to publish its tree
NO_BUS = (
    "this display has no accessibility bus; install at-spi2-core, and on a private display run "
    "`/usr/libexec/at-spi-bus-launcher --launch-immediately` under dbus-run-session before the program starts"
)
SWITCH_ON = (
    "start it with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 and ACCESSIBILITY_ENABLED=1, and without NO_AT_BRIDGE; "
    "Chromium and Electron also need --force-renderer-accessibility. Tk, GTK 4 and most games give none"
    if sys.platform == "linux"
    else "Chromium and Electron need --force-renderer-accessibility. Most games have none"
)

ShowsDots = Callable[[Image, Rect], bool]


def open_tree(windows: object, display: str | None, shows_dots: ShowsDots | None = None) -> "TreePort":
    """Raises if the display can have no tree. No program is asked anything yet."""
    backend = backend_for(address_or_default(display)).folder
    if not isinstance(windows, View) or backend not in LIBRARIES:
        raise TercetError("an accessibility tree can be read only on X11, Windows and macOS")
    if find_spec(LIBRARIES[backend]) is None:
        raise missing_extra(LIBRARIES[backend], "accessibility")
    if getattr(sys, "frozen", False):  # sys.executable would start the whole program again
        raise TercetError("a frozen program has no Python to read the accessibility tree in")
    return TreePort(
        windows, _bus_of(display or os.environ["DISPLAY"]) if backend == "x11" else None, shows_dots
    )


def _bus_of(display: str) -> str:
    """The one that the display names. This process's own settings count only for its own display."""
    from tercet.desktop.x11.connection import Connection

    with closing(Connection(display)) as x:
        address = x.property(x.ask_property(x.root, "AT_SPI_BUS")).decode(errors="replace").rstrip("\0")
    if not address and display == os.environ.get("DISPLAY"):
        from tercet.desktop.accessibility.bus import address_from

        session = os.environ.get("DBUS_SESSION_BUS_ADDRESS", "")
        address = os.environ.get("AT_SPI_BUS_ADDRESS") or (session and address_from(session))
    if not address.startswith("unix:"):
        raise TercetError(NO_BUS)
    return address


class TreePort:
    """Its process starts with the first walk, and is ended if a walk takes over `WALK_LIMIT`."""

    def __init__(self, view: View, bus: str | None, shows_dots: ShowsDots | None) -> None:
        self._view, self._bus, self._shows_dots = view, bus, shows_dots
        self._child: ChildProcess | None = None
        self._turn, self._closed = threading.Lock(), False
        forks.own(self)

    def read(self, masks: Sequence[Rect]) -> Any:
        tree, picture = self._walk(masks, deep=True), self._view._picture
        # A program may draw dots in a field that it does not call a password field.
        for node in tree["nodes"] if self._shows_dots else ():
            if node.get("seen") and (picture is None or self._is_masked(picture, Rect(*node["rect"]))):
                del node["seen"]
        return tree

    def _is_masked(self, picture: Image, rect: Rect) -> bool:
        inside = rect.overlap(Rect(0, 0, *picture.shape[1::-1]))
        return inside is None or bool(self._shows_dots and self._shows_dots(picture, inside))

    def require(self, seconds: float) -> None:
        """Raises unless the program publishes a tree within that time. Call it before the ticks begin."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                self._view.grab()
                self._walk([], deep=False)
                return
            except NoValueError as error:
                if time.monotonic() >= deadline:
                    raise TercetError(f"{error}; {SWITCH_ON}") from None
            finally:
                self._view.invalidate()  # so that the first tick gets a picture too
            time.sleep(RETRY)

    def close(self) -> None:
        if not forks.inherited(self):
            self._closed = True
            self._stop()  # which ends a walk that is under way
            with self._turn:
                self._stop()

    def _walk(self, masks: Sequence[Rect], *, deep: bool) -> Any:
        with self._turn:
            place = self._place()
            if place is None or self._closed:
                raise NoValueError("there is no picture")
            panes, area, to_screen = place
            request = {"panes": panes, "area": area, "to_screen": astuple(to_screen), "deep": deep}
            reply = self._ask(request | {"masks": [to_screen.rect(each) for each in masks]})
            if "why" in reply:
                raise NoValueError(reply["why"])
            # If a window moved during the walk, the nodes' rectangles fit no frame.
            return reply["tree"] if self._place() == place else {"area": [0, 0, 0, 0], "nodes": []}

    def _place(self) -> tuple[list[Pane], Rect, Transform] | None:
        """Where things were at the last grab. The view replaces these values whole, on the tick."""
        scene, picture = self._view._pictured, self._view._picture
        if scene is None or scene.rect is None or picture is None:
            return None
        area, ours = scene.rect, scene.ours

        def pane(surface: Surface) -> Pane:
            own = (ours is None or surface.id in ours) and surface.kind != "notice"
            process = surface.program[-1] if own else None
            return Pane(
                surface.title,
                surface.client,
                surface.outer,
                process,
                surface.kind == "popup",
                own and surface.modal,
            )

        shown = (s for s in scene.surfaces if s.shown and not (s.clear or s.veil) and s.outer.overlap(area))
        return [*map(pane, shown)], area, Transform.between(Rect(0, 0, *picture.shape[1::-1]), area)

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """A process that has ended, or is still busy with an earlier walk, is replaced by a new one."""
        if self._child is None or not self._child.ready():
            self._stop()
            self._child = ChildProcess("tercet.desktop.accessibility.walker", self._bus)
        deadline = time.monotonic() + WALK_LIMIT
        if not self._closed and self._child.ready(WALK_LIMIT):
            reply: dict[str, Any] | None = self._child.ask(
                max(0, deadline - time.monotonic()), "walk", request
            )
            if reply is not None:
                return reply
        self._stop()
        return {"why": NO_ANSWER}

    def _stop(self) -> None:
        if self._child is not None:
            self._child.close()
