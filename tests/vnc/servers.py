"""TigerVNC, and a relay in front of it that delays, stalls and cuts the connection. All are on loopback."""

import os
import queue
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tercet.desktop.xvfb import running

PASSWORD = "s3same-opens"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


@dataclass
class Server:
    display: str
    port: int

    @property
    def address(self):
        return f"vnc://127.0.0.1:{self.port}"


@contextmanager
def tigervnc(size=(1024, 768), password=PASSWORD, flags=(), port=None):
    """TigerVNC's X server, with Openbox."""
    with ExitStack() as stack:
        home, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), port or free_port()
        security = ["-SecurityTypes", "None"]
        if password:
            stored = subprocess.check_output(["tigervncpasswd", "-f"], input=password.encode())
            (home / "passwd").write_bytes(stored)
            security = ["-SecurityTypes", "VncAuth", "-PasswordFile", str(home / "passwd")]
        screen = ["-geometry", f"{size[0]}x{size[1]}", "-depth", "24", "-displayfd", "1", "-noreset"]
        network = ["-nolisten", "tcp", "-interface", "127.0.0.1", "-rfbport", str(port)]
        command = ["Xtigervnc", *screen, *network, *security, *flags]
        display = ":" + stack.enter_context(running(command, os.environ, home))
        clean = {"DISPLAY": display, "HOME": str(home), "PATH": os.environ["PATH"]}
        stack.enter_context(running(["openbox", "--sm-disable", "--startup", "echo ready"], clean, home))
        yield Server(display, port)


def use(server, monkeypatch):
    """Makes the tests' programs open on it."""
    monkeypatch.setenv("DISPLAY", server.display)
    monkeypatch.setenv("TERCET_VNC_PASSWORD", PASSWORD)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return server


class Relay:
    """Passes connections on to a port, `delay` seconds later in each direction."""

    def __init__(self, port, delay=0.0):
        self.delay, self.accepting, self.connections = delay, True, 0
        self.flowing = threading.Event()  # clear it to stall
        self.flowing.set()
        self.cut_at = None  # bytes from the client, after which the connection is cut
        self._port, self._sockets = port, []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"vnc://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._sockets.append(self._listener)
        self.cut()
        self.flowing.set()

    def cut(self):
        """Ends the connections, and refuses others until `accepting` is set again."""
        self.accepting = False
        sockets, self._sockets = self._sockets, []
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                if not self.accepting:
                    client.close()
                    continue
                server = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [client, server]
                self.connections += 1
                for source, sink in ((client, server), (server, client)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    chunks = queue.SimpleQueue()
                    threading.Thread(target=self._read, args=[source, chunks], daemon=True).start()
                    threading.Thread(
                        target=self._write, args=[sink, chunks, sink is server], daemon=True
                    ).start()

    def _read(self, source, chunks):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                chunks.put((time.monotonic() + self.delay, data))
        chunks.put((0, b""))

    def _write(self, sink, chunks, to_server):
        with suppress(OSError):
            while (chunk := chunks.get())[1]:
                due, data = chunk
                time.sleep(max(0, due - time.monotonic()))
                self.flowing.wait()
                if to_server and self.cut_at and self.cut_at in data:
                    sink.sendall(b"".join(data.partition(self.cut_at)[:2]))
                    self.cut_at = None
                    sink.shutdown(socket.SHUT_WR)
                    time.sleep(0.1)  # for the server to take it
                    return self.cut()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        return None
