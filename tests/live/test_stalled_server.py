"""The X server freezes while a key is down, and repeats the key when it goes on."""

import os
import signal
import socket
import struct
import threading
import time
from pathlib import Path

import pytest

import tercet
from tercet.desktop.x11.hands import XTestHands

pytestmark = pytest.mark.live

SENSORS = "display = region_integer([12, 36, 308, 54])"
STALL = 1.5  # seconds; Xvfb begins to repeat a key after 0.66


@pytest.fixture
def stall(display, monkeypatch):
    """Freezes this test's own Xvfb just before the first key is released."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(f"/tmp/.X11-unix/X{display[1:]}")
        server = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
    assert f"PPid:\t{os.getpid()}\n" in Path(f"/proc/{server}/status").read_text()
    thaw, release = threading.Timer(STALL, os.kill, [server, signal.SIGCONT]), XTestHands._release

    def stalled(hands, key):
        if thaw.ident is None:
            time.sleep(0.05)  # until the server waits for requests again, and so heeds its timers first
            os.kill(server, signal.SIGSTOP)
            thaw.start()
        release(hands, key)

    monkeypatch.setattr(XTestHands, "_release", stalled)
    yield
    thaw.join()


def test_a_typed_character_does_not_repeat(galculator, stall):
    with tercet.attach("galculator", SENSORS) as runtime:
        verdict = runtime.act(tercet.type("7"), "display == 7")
    assert (verdict.outcome, galculator.display()) == ("confirmed", "7")


def test_a_pressed_key_that_repeats_is_blamed_on_execution(galculator, stall):
    with tercet.attach("galculator", SENSORS) as runtime:
        verdict = runtime.act(tercet.press("7"), "display == 7")
    assert galculator.display().startswith("77")
    assert (verdict.outcome, verdict.cause, verdict.evidence) == ("refuted", "execution", "held_too_long")
