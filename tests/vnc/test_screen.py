"""The pictures that come over VNC, compared with those of the same X server."""

import subprocess

import numpy as np
import pytest
from PIL import Image
from vncdotool.const import Encoding

from tercet.core.ports import UNCHANGED
from tercet.desktop.vnc import protocol
from tests.programs import Galculator, until, xdotool

pytestmark = pytest.mark.live


def latest(ports):
    """A function that gives the picture that stands now, as BGR."""
    last = None

    def picture():
        nonlocal last
        grabbed = ports.screen.grab()
        last = last if grabbed is UNCHANGED else grabbed
        return np.zeros(1) if last is None else last[..., :3].astype(int)

    return picture


def difference(remote, local):
    one, other = remote(), local()
    return np.abs(one - other) if one.shape == other.shape else np.array([255])


@pytest.fixture
def photograph(server, tmp_path):
    """A window with shades of every colour, which a server takes for a photograph."""
    y, x = np.mgrid[:200, :300]
    Image.fromarray(np.dstack([x * 255 // 300, y, (x + y) // 2]).astype(np.uint8)).save(tmp_path / "a.ppm")
    code = "from tkinter import *; r = Tk(); i = PhotoImage(file='a.ppm'); Label(image=i).pack()"
    code += "; r.geometry('+650+20'); r.wait_visibility(); r.update(); print(flush=True); mainloop()"
    with subprocess.Popen(["/usr/bin/python3", "-c", code], cwd=tmp_path, stdout=subprocess.PIPE) as program:
        program.stdout.readline()
        yield
        program.kill()


def test_every_pixel_is_the_servers_and_the_pointer_is_not_among_them(
    server, connect, photograph, monkeypatch
):
    with Galculator() as program:
        local = latest(connect(server.display))
        for step, encodings in enumerate([protocol.ENCODINGS, [Encoding.HEXTILE], []]):
            monkeypatch.setattr(protocol, "ENCODINGS", encodings)
            ports = connect()
            remote = latest(ports)
            ports.hands.move(*program.on_screen(program.button("7")).centre)
            ports.hands.type("7")
            until(lambda step=step: program.display() == "7" * (step + 1))
            program.move(37 + 50 * step, 61)  # which the server sends as a copy
            until(lambda remote=remote: not difference(remote, local).any())


def test_a_lossy_picture_is_near_the_servers(server, connect, photograph):
    local, ports = latest(connect(server.display)), connect(f"{server.address}?quality=2")
    first = ports.screen.grab()[..., :3]  # the server later sends it again without loss
    assert 0 < np.abs(first - local())[50:200, 680:920].mean() < 4


def test_a_still_screen_is_unchanged_although_probes_go_on(witness, connect):
    ports = connect()
    remote = latest(ports)
    ports.hands.move(900, 700)
    witness.paint("#ff0000")
    until(lambda: remote().ndim == 3 and tuple(remote()[witness.rect().centre[::-1]]) == (0, 0, 255))

    def stays():
        before = ports.screen.grab()
        until(ports.screen.connection.sync())
        return before is ports.screen.grab() is UNCHANGED

    until(stays)


def test_the_frame_follows_a_resize(server, witness, connect):
    ports, local = connect(), latest(connect(server.display))
    remote = latest(ports)
    for width, height in ((800, 600), (1280, 800)):
        subprocess.run(["xrandr", "-s", f"{width}x{height}"], check=True)
        until(lambda shape=(height, width, 3): remote().shape == shape)
        ports.hands.move(width - 5, height - 5)
        until(lambda place=f"x:{width - 5} y:{height - 5} ": place in xdotool("getmouselocation"))
        until(lambda: not difference(remote, local).any())
        until(ports.screen.connection.sync())
