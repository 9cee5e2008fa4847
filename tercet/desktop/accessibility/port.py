"""The port on the accessibility tree of the program that a `View` shows."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import astuple
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tercet.core import forks
from tercet.core.errors import TercetError, missing_extra
from tercet.core.geometry import Rect, Transform
from tercet.core.images import Image
from tercet.core.samples import NoValueError
from tercet.core.tree import WALK_LIMIT
from tercet.desktop.accessibility.items import Pane
from tercet.desktop.backends import address_or_default, backend_for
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
        self._process: subprocess.Popen[bytes] | None = None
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
            self._kill()
            with self._turn:
                self._stop()

    def _walk(self, masks: Sequence[Rect], *, deep: bool) -> Any:
        with self._turn:
            place = self._place()
            if place is None or self._closed:
                raise NoValueError("there is no picture")
            panes, area, to_screen = place
            request = {"panes": panes, "area": area, "to_screen": astuple(to_screen), "deep": deep}
            reply = self._exchange(request | {"masks": [to_screen.rect(each) for each in masks]})
            if "why" in reply:
                raise NoValueError(reply["why"])
            # Windows that have moved meanwhile make it a tree of no frame.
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

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        alarm = threading.Timer(WALK_LIMIT, self._kill)
        alarm.daemon = True
        if self._process is not None and self._process.poll() is not None:  # as after Ctrl-C in a notebook
            self._stop()
        try:
            process = self._process = self._process or self._start()
            assert process.stdin is not None and process.stdout is not None
            alarm.start()
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            reply: dict[str, Any] = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            self._stop()
            reply = {"why": "the accessibility tree does not answer"}
        finally:
            alarm.cancel()
        return reply

    def _start(self) -> subprocess.Popen[bytes]:
        path = [*filter(None, sys.path), str(Path(__file__).parents[3])]
        module = ["-m", "tercet.desktop.accessibility.walker", *filter(None, [self._bus])]
        return subprocess.Popen(
            [sys.executable, "-S", "-P", *module],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def _kill(self) -> None:
        if (process := self._process) is not None:
            process.kill()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()
