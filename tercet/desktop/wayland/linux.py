"""The calls that only Linux has, kept here so that the other modules are type-checked on every platform."""

# mypy: disable-error-code="attr-defined"

import fcntl
import os
import select
import socket
import struct
import termios
from pathlib import Path
from typing import IO, NamedTuple

PATIENCE = 10.0  # seconds; a compositor that is silent for longer is taken to be gone


class Peer(NamedTuple):
    pid: int
    uid: int
    gid: int


def runtime_file(name: str) -> Path:
    """Where a session keeps a socket. An absolute name stays as it is."""
    return Path(os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}", name)


def connect(path: Path) -> tuple[socket.socket, Peer]:
    """A connection to a Unix socket, and the process that listens there."""
    with socket.socket(socket.AF_UNIX) as link:
        link.settimeout(PATIENCE)
        link.connect(str(path))
        peer = link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
        return link.dup(), Peer(*struct.unpack("iII", peer))


def readable(fd: int, seconds: float) -> bool:
    poller = select.poll()
    poller.register(fd, select.POLLIN)
    return bool(poller.poll(1000 * seconds))


def hung_up(fd: int) -> bool:
    poller = select.poll()
    poller.register(fd, select.POLLHUP)
    return bool(poller.poll(0))


def unread(fd: int) -> bool:
    """Whether the other end has yet to read something that was written."""
    return any(fcntl.ioctl(fd, termios.TIOCOUTQ, bytes(4)))


def memory_file(size: int) -> IO[bytes]:
    """A file of zeros, to share with the compositor."""
    file = os.fdopen(os.memfd_create("tercet"), "r+b", buffering=0)
    file.truncate(size)
    return file
