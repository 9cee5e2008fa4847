"""What a page may ask for with `needs`, besides the fixtures of tests/conftest.py."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks.jobs.desktop import open_desktop
from benchmarks.jobs.looks import LOOKS
from tests.agents.wire import Wire
from tests.commands import EXAMPLES, FIXTURES
from tests.docs.desktop import PageDesktop
from tests.docs.reader import Reader


@pytest.fixture
def reader(request, capfd, monkeypatch, tmp_path):
    """In an empty folder, with no display until a page asks for one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("COLUMNS", "120")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(name, raising=False)
    return Reader(request.getfixturevalue, capfd)


@pytest.fixture
def desktop(monkeypatch):
    """A private desktop, on which a command that ends with `&` starts a program."""
    with open_desktop(LOOKS["default"]) as opened:
        monkeypatch.setenv("DISPLAY", opened.display)
        monkeypatch.setenv("XAUTHORITY", str(opened.write(".Xauthority", "")))
        opened.run("xauth", "add", opened.display, ".", "00" * 16)  # PyAutoGUI warns if it finds no entry
        monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
        yield PageDesktop(opened)


@pytest.fixture
def examples(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")


@pytest.fixture
def fixtures(tmp_path):
    """The repository's samples, such as fixtures/recordings."""
    shutil.copytree(FIXTURES, tmp_path / "fixtures")


@pytest.fixture
def model_server():
    """Stands for http://127.0.0.1:8080. A hidden block adds its answers to `model_server.script`."""
    with Wire() as wire:
        yield wire
