"""Fixtures for live tests: a private X server, and real programs on it."""

import signal

import pytest

from tercet.desktop.xvfb import private_display
from tests.programs import Galculator, Mousepad

# A shell's background job inherits Ctrl-C as ignored, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def display(monkeypatch, tmp_path_factory):
    """The name of a private 1280x800 X server with Openbox. `DISPLAY` is set to it."""
    authority = tmp_path_factory.mktemp("x") / "Xauthority"
    authority.touch()  # PyAutoGUI does not import without one
    with private_display() as name:
        monkeypatch.setenv("DISPLAY", name)
        monkeypatch.setenv("XAUTHORITY", str(authority))
        monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield name


@pytest.fixture
def galculator(display):
    with Galculator() as program:
        yield program


@pytest.fixture
def mousepad(display):
    with Mousepad() as program:
        yield program
