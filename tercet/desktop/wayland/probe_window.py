"""A black full-screen window that takes the doctor's test input, so that no other program does."""

import os
from typing import Any

from pywayland.protocol.wayland import WlCompositor, WlSeat, WlShm
from pywayland.protocol.xdg_shell import XdgWmBase

from tercet.desktop.wayland.connection import Connection
from tercet.desktop.wayland.linux import memory_file


class ProbeWindow:
    """It closes with the connection."""

    def __init__(self, connection: Connection) -> None:
        self.heard: set[str] = set()  # of "focus", "move", "key" and "click"
        self._size = 1, 1
        self._shm, self._shell, seat = map(connection.bind, (WlShm, XdgWmBase, WlSeat))
        self._shell.dispatcher["ping"] = lambda shell, serial: shell.pong(serial)
        self._keyboard, self._pointer = seat.get_keyboard(), seat.get_pointer()
        self._keyboard.dispatcher["keymap"] = lambda _, form, fd, size: os.close(fd)
        self._note(self._keyboard, enter="focus", key="key")
        self._note(self._pointer, enter="move", button="click")
        self._surface = connection.bind(WlCompositor).create_surface()
        self._role = self._shell.get_xdg_surface(self._surface)
        self._role.dispatcher["configure"] = self._draw
        self._window = self._role.get_toplevel()
        self._window.dispatcher["configure"] = lambda _, w, h, __: setattr(self, "_size", (w or 1, h or 1))
        self._window.set_title("tercet doctor")
        self._window.set_fullscreen(None)
        self._surface.commit()
        self._buffers: list[Any] = []

    def _note(self, device: Any, **names: str) -> None:
        for event, name in names.items():
            device.dispatcher[event] = lambda *_, name=name: self.heard.add(name)

    def _draw(self, role: Any, serial: int) -> None:
        width, height = self._size
        with memory_file(4 * width * height) as file:
            pool = self._shm.create_pool(file.fileno(), 4 * width * height)
        self._buffers.append(pool.create_buffer(0, width, height, 4 * width, WlShm.format.xrgb8888))
        pool.destroy()
        role.ack_configure(serial)
        self._surface.attach(self._buffers[-1], 0, 0)
        self._surface.commit()
