"""However the runtime ends, the X server is left with nothing down and its keyboard as it was."""

import subprocess
import sys
import time

import pytest

from tercet.core.errors import PortError
from tercet.desktop.guardian import HANG
from tests.desktop.holding import ENDINGS, holder
from tests.desktop.server import CAPS_LOCK
from tests.programs import until

pytestmark = pytest.mark.live

CAPS_LOCK_KEY, W_KEY = 66, 25


@pytest.mark.parametrize("ending", sorted(set(ENDINGS) - {"hang"}))
def test_everything_is_released_and_restored(witness, server, ending):
    server.warp(witness.rect().centre)
    server.tap(CAPS_LOCK_KEY)
    layout = server.layout()
    with holder("borrow") as (process, anchor):
        assert len(server.down()) == 3 and not server.state() & CAPS_LOCK and server.layout() != layout
        ENDINGS[ending](process, server, anchor)
        until(lambda: server.down() == [] and server.state() == CAPS_LOCK)
    until(lambda: server.layout() == layout)


@pytest.mark.parametrize("option", ["fork", "pyautogui"])
def test_a_kill_is_noticed_past_a_forked_child_and_with_pyautogui(witness, server, option):
    server.warp(witness.rect().centre)
    with holder(option) as (process, _):
        until(lambda: len(server.down()) == 3)
        process.kill()
        until(lambda: server.down() == [])


def test_a_hang_releases_and_the_next_pulse_says_so(attach, server):
    hands = attach(guardian=True).hands
    hands.key("w", True)
    time.sleep(2 * HANG)
    assert server.down() == [W_KEY], "hands that never pulse are never taken for hung"
    assert hands.pulse() is False
    until(lambda: server.down() == [])
    assert [hands.pulse(), hands.pulse()] == [True, False]
    hands.key("w", False)

    time.sleep(2 * HANG)
    assert hands.pulse() is False, "a stall with nothing held is no event"
    hands.key("w", True)
    until(lambda: server.down() == [])
    hands.key("w", False)
    assert hands.pulse() is True, "the news is kept when another call comes first"


def test_pulses_keep_a_key_down(attach, server):
    hands = attach(guardian=True).hands

    def kept():  # tried again if the machine really stalled
        hands.pulse()
        hands.key("w", True)
        alarms = [time.sleep(HANG / 10) or hands.pulse() for _ in range(30)]
        return server.down() == [W_KEY] and not any(alarms)

    until(kept)


def test_a_guardian_that_was_killed_is_replaced(attach, server):
    hands = attach(guardian=True).hands
    hands.key("w", True)
    hands._undo_log._process.kill()
    hands._undo_log._process.wait()
    hands.pulse()
    until(lambda: server.down() == [])


@pytest.mark.parametrize("guardian", [True, False])
def test_closing_releases_everything(attach, server, guardian):
    ports = attach(guardian=guardian)
    ports.hands.key("?", True)
    ports.hands.button("back", True)
    ports.hands.button("right", True)
    assert len(server.down()) == 3
    ports.close()
    assert server.down() == []
    with pytest.raises(PortError, match="is closed"):
        ports.hands.key("a", True)


def test_the_guardian_imports_nothing_heavy():
    script = "import sys, tercet.desktop.x11.hands; print(*{'numpy', 'cv2', 'mss'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b"\n"
