"""The back end's listener hears what its own Hands send. On Windows, `scripts/test-wine` runs it."""

import sys
import time
from contextlib import ExitStack

import pytest

from tercet.authoring.watching import listener_for
from tercet.desktop import open_desktop

pytestmark = pytest.mark.live


def test_x11_and_windows_hear_keys_with_their_text_and_buttons_with_their_place(request):
    if sys.platform != "win32":
        request.getfixturevalue("display")
    inputs = []
    with ExitStack() as stack:
        ports = open_desktop(guardian=False)
        stack.callback(ports.close)
        listener, hands = listener_for(None)(stack, None), ports.hands
        for character in "aZ?é":
            hands.type(character)
        for key, down in (("ctrl", True), ("k", True), ("k", False), ("ctrl", False)):
            hands.key(key, down)
        hands.move(210, 130)
        hands.button("left", True)
        hands.button("left", False)
        hands.scroll(0, 1)
        deadline = time.monotonic() + 30
        while not any(each.kind == "wheel" for each in inputs) and time.monotonic() < deadline:
            inputs += listener.heard()
    assert "".join(each.text for each in inputs) == "aZ?é"
    assert [(each.kind, each.name, each.holding) for each in inputs[4:]] == [
        ("key", "k", ("ctrl",)),
        ("down", "left", ()),
        ("up", "left", ()),
        ("wheel", "down", ()),
    ]
    assert inputs[-2].point == (210, 130)
