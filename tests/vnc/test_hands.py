"""What reaches a real program over VNC, and what is let go when something breaks."""

import signal
import subprocess
import sys
from contextlib import closing

import pytest

from tercet.core.errors import PortError
from tercet.desktop.x11.connection import Connection, Op, unpack
from tests.programs import until, xdotool

pytestmark = pytest.mark.live

QUERY_KEYMAP, BUTTON_BITS = 44, 0x1F00


def held(server):
    """Whether a key, and whether a button, is down in the X server."""
    with closing(Connection(server.display)) as x:
        (mask,) = unpack("H", x.call(Op.QUERY_POINTER, 0, "I", x.root), 24)
        return any(x.call(QUERY_KEYMAP, 0)[8:40]), bool(mask & BUTTON_BITS)


@pytest.mark.parametrize("layout", ["us", "de"])
def test_text_arrives_whatever_the_layout_and_caps_lock(witness, connect, layout):
    hands, text = connect().hands, 'zY@_:"{/ ßÄé€ЖЯ日😀'
    subprocess.run(["setxkbmap", layout], check=True)
    for expected in (text, text * 2):
        for character in text:
            hands.type(character)
        until(lambda expected=expected: len(witness.typed()) >= len(expected))
        assert witness.typed() == expected
        for down in (True, False):
            hands.key("caps_lock", down)


def test_the_wheel_and_buttons_arrive_and_what_vnc_lacks_is_refused(witness, connect):
    hands = connect().hands
    with pytest.raises(PortError, match="does not tell where the pointer is"):
        hands.button("left", True)
    with pytest.raises(PortError, match="beyond the edge"):
        hands.move(1024, 5)
    hands.move(*witness.rect().centre)
    with pytest.raises(PortError, match="no forward button"):
        hands.button("forward", True)
    hands.scroll(0, 2)
    hands.scroll(0, -1)
    for button in ("right", "left"):
        hands.button(button, True)
        hands.button(button, False)
    until(lambda: [event[1] for event in witness.events() if event[0] == "ButtonRelease"] == [5, 5, 4, 3, 1])


def test_after_a_lost_connection_nothing_is_down_and_nothing_comes_twice(server, relay, witness, connect):
    ports = connect(relay.address)
    ports.hands.move(*witness.rect().centre)
    ports.hands.type("a")
    ports.hands.key("shift", True)
    ports.hands.button("left", True)
    until(lambda: held(server) == (True, True))
    relay.cut()
    until(lambda: ports.screen.grab() is None and ports.screen.connection.failure)
    with pytest.raises(PortError, match=relay.address):
        ports.hands.type("x")
    relay.accepting = True
    until(lambda: ports.screen.grab() is not None and held(server) == (False, False))
    ports.hands.type("b")
    until(lambda: witness.typed() == "ab")
    assert sum(event[0] == "ButtonPress" for event in witness.events()) == 1


def test_a_hung_runtime_lets_go(server, witness, connect):
    hands = connect().hands
    hands.key("shift", True)
    until(lambda: held(server)[0])
    assert not hands.pulse()  # the first, and then no more
    until(lambda: not held(server)[0])
    assert hands.pulse()


def test_a_killed_runtime_lets_go(server, witness):
    code = (
        "import sys, tercet.desktop; hands = tercet.desktop.open_desktop(display=sys.argv[1]).hands;"
        "hands.move(100, 150); hands.key('shift', True); hands.button('left', True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code, server.address], stdin=subprocess.PIPE) as runtime:
        until(lambda: held(server) == (True, True))
        runtime.send_signal(signal.SIGKILL)
    until(lambda: held(server) == (False, False))
    assert xdotool("getmouselocation").startswith("x:100 y:150 ")
