"""What sway tells of its windows over its IPC socket. No Wayland protocol tells where a window is."""

import json
import os
import socket
import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from tercet.core.errors import PortError
from tercet.core.geometry import Point, Rect
from tercet.desktop.surfaces import Kind, Surface
from tercet.desktop.wayland.clipboard import Clipboard
from tercet.desktop.wayland.connection import Connection
from tercet.desktop.wayland.linux import connect, runtime_file
from tercet.desktop.wayland.screencopy import Screencopy

RUN_COMMAND, SUBSCRIBE, GET_TREE = 0, 2, 4
HEADER, MAGIC = struct.Struct("=6sII"), b"i3-ipc"
EVENTS = '["window", "workspace"]'
CHUNK = 1 << 16  # bytes

Node = dict[str, Any]


def find_socket(connection: Connection) -> Path | None:
    """That of this very compositor. One that runs inside sway inherits sway's `SWAYSOCK`."""
    usual = runtime_file(f"sway-ipc.{connection.peer.uid}.{connection.peer.pid}.sock")
    for path in (Path(os.environ.get("SWAYSOCK") or usual), usual):
        with suppress(OSError):
            link, peer = connect(path)
            link.close()
            if peer == connection.peer:
                return path
    return None


class Sway:
    """A `WindowSystem`. Menus, panels and notifications are not in sway's tree."""

    def __init__(self, stack: ExitStack, path: Path, frames: Screencopy, clipboard: Clipboard) -> None:
        self._frames, self.clipboard = frames, clipboard
        self._link, self._events = (stack.enter_context(connect(path)[0]) for _ in range(2))
        _ask(self._events, SUBSCRIBE, EVENTS)
        self._events.setblocking(False)
        self._surfaces: tuple[Surface, ...] = ()
        self._focused: Surface | None = None
        self._answer = b""

    def surfaces(self) -> tuple[Surface, ...]:
        with suppress(OSError):
            while self._events.recv(CHUNK):
                pass
        answer = _ask(self._link, GET_TREE)
        if answer != self._answer:
            tree = json.loads(answer.decode(errors="replace"))
            views = sorted(_views(tree), key=lambda view: view["floats"] and not view["fullscreen_mode"])
            self._answer, self._surfaces = answer, tuple(_surface(view, views) for view in views)
            self._focused = next(
                (s for s, v in zip(self._surfaces, views, strict=True) if v["focused"]), None
            )
        return self._surfaces

    def screen(self) -> Rect:
        return self._frames.screen()

    def idle(self) -> bool:
        try:
            self._events.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return not self._frames.poll()
        except OSError:  # the next question reports it
            pass
        return False

    def drawn(self, rect: Rect) -> bool:
        return self._frames.drawn(rect)

    def focused(self) -> Surface | None:
        """None also while a launcher or a screen lock has the keyboard."""
        self.surfaces()
        return self._focused

    def under(self, x: int, y: int) -> Surface | None:
        return next((s for s in reversed(self.surfaces()) if s.shown and s.outer.contains(Point(x, y))), None)

    def pointer(self) -> None:
        return None

    def grabbed(self) -> bool:
        return False

    def presses(self) -> None:
        return None

    def activate(self, surface: Surface) -> None:
        _ask(self._link, RUN_COMMAND, f"[con_id={surface.id:d}] focus")

    def ping(self, surface: Surface) -> None:
        """Only the compositor can ask a program for a sign of life."""

    def answered(self) -> None:
        return None


def _ask(link: socket.socket, kind: int, text: str = "") -> bytes:
    def read(size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := link.recv(size - len(data))):
                raise OSError("it closed the connection")
            data += more
        return data

    try:
        link.sendall(HEADER.pack(MAGIC, len(text), kind) + text.encode())
        return read(HEADER.unpack(read(HEADER.size))[1])
    except OSError as error:
        link.close()  # a late answer would be taken for that of the next question
        raise PortError(f"sway does not answer: {error.strerror or error}") from None


def _views(node: Node, floats: bool = False) -> Iterator[Node]:
    """The windows. Those that float come from the bottom up."""
    if "pid" in node:
        yield node | {"floats": floats}
    for child in node["nodes"]:
        yield from _views(child, floats)
    for child in node["floating_nodes"]:
        yield from _views(child, True)


def _surface(view: Node, views: list[Node]) -> Surface:
    outer, inner = Rect(**view["rect"]), Rect(**view["window_rect"])
    if outer.height < inner.height + 2 * inner.y:  # sway reports a top border that a tab or full screen hides
        inner = inner._replace(y=0)
    bar = view["deco_rect"]["height"]
    x11 = view.get("window_properties") or {}
    owner = next((v["id"] for v in views if v["window"] and v["window"] == x11.get("transient_for")), 0)
    # sway floats a Wayland program's dialogs, but does not say whose they are.
    later = not x11 and any(v["pid"] == view["pid"] and v["id"] < view["id"] for v in views)
    dialog = owner or x11.get("window_type") == "dialog" or (view["floats"] and later)
    kind: Kind = "dialog" if dialog else "normal"
    return Surface(
        view["id"],
        view["name"] or "",
        client=inner.moved(outer.x, outer.y),
        outer=outer._replace(y=outer.y - bar, height=outer.height + bar),
        program=(view["pid"],),
        classes=tuple(filter(None, (x11.get("instance"), x11.get("class"), view.get("app_id")))),
        kind=kind,
        owner=owner,
        shown=view["visible"] and inner.area > 0,
    )
