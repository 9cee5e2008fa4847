"""The examples that need a VNC server or a Wayland compositor."""

from dataclasses import replace

import pytest

from tests.docs.pages import blocks_of
from tests.vnc.servers import PASSWORD, tigervnc
from tests.wayland.compositors import Sway

pytestmark = pytest.mark.live


def test_the_vnc_example(reader, monkeypatch):
    monkeypatch.setenv("TERCET_VNC_PASSWORD", PASSWORD)
    example = blocks_of("docs/vnc.md")[0]
    with tigervnc() as server:  # on a free port, which stands for the page's
        reader.follow([replace(example, marks={}, text=example.text.replace(":5901", f":{server.port}"))])
    assert not reader.problems, "\n".join(reader.problems)


def test_the_wayland_example(reader, monkeypatch):
    with Sway(blank_cursors=True) as sway:
        sway.enter(monkeypatch)
        reader.follow([replace(blocks_of("docs/wayland.md")[0], marks={})])
    assert not reader.problems, "\n".join(reader.problems)
