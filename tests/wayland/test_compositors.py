"""What must hold on every compositor, beyond the conformance suite."""

import signal
import subprocess
import sys

import numpy as np
import pytest

from tercet.core.errors import PortError
from tercet.core.ports import UNCHANGED
from tercet.desktop.backends import backend_for
from tests.programs import until
from tests.wayland.compositors import Witness

pytestmark = pytest.mark.live

HOLDER = """
import sys, time
from tercet.desktop import open_desktop
hands = open_desktop(display="wayland").hands
print(flush=True)
input()
hands.move(100, 100)
hands.key("shift_right", True), hands.key("w", True), hands.button("left", True)
print(flush=True)
input()
while True:
    hands.pulse()
    print(flush=True)
    time.sleep(0.03)
"""


def down(program):
    """The keys and buttons that the program has seen pressed and not released."""
    last = {str(name).lower(): kind for kind, name, *_ in program.events()}
    return {name for name, kind in last.items() if kind.endswith("Press")}


@pytest.fixture
def program(compositor):
    return Witness(compositor, size=None)


@pytest.fixture
def ports(compositor, program):
    ports = compositor.open()
    until(program.has_focus)
    return ports


def test_the_last_picture_of_a_burst_arrives_and_then_nothing(program, ports):
    def shows(red):
        picture = ports.screen.grab()
        return isinstance(picture, np.ndarray) and tuple(picture[700, 100, :3]) == (0, 0, red)

    for burst in range(1, 9):
        reds = range(20 * burst, 21 * burst + 1)
        program.flash([f"#{red:02x}0000" for red in reds], 3 * burst)
        until(lambda: shows(reds[-1]))  # noqa: B023
    until(lambda: all(ports.screen.grab() is UNCHANGED for _ in range(20)))


def test_more_characters_than_there_are_spare_keys(program, ports):
    text = "".join(map(chr, range(0x410, 0x450))) + "\n😀Аa"
    for character in text:
        ports.hands.type(character)
    until(lambda: program.typed() == text)


def test_the_wheel_turns_by_notches(program, ports):
    ports.hands.move(100, 100)
    ports.hands.scroll(0, 2)
    ports.hands.scroll(-1, 0)
    ports.hands.scroll(0, -1)
    expected = [["Scroll", *way] for way in ((0, 1), (0, 1), (-1, 0), (0, -1))]
    until(lambda: [event for event in program.events() if event[0] == "Scroll"] == expected)


def test_closing_releases_what_is_held(compositor, program):
    other, ports = compositor.open(), compositor.open(guardian=False)  # the other keeps the seat's devices
    until(program.has_focus)
    other.hands.move(100, 100)
    ports.hands.key("ctrl", True)
    ports.hands.button("middle", True)
    until(lambda: down(program) == {"control_l", "2"})
    ports.close()
    until(lambda: not down(program))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP], ids=["a kill", "a hang"])
def test_nothing_stays_down_after(ending, compositor, program, ports):
    def started():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0, "env": None}
        process = compositor.start(sys.executable, "-c", HOLDER, **pipes)
        assert process.stdout.readline()
        return process

    def go_on():
        holder.stdin.write(b"\n")
        assert holder.stdout.readline()

    holder = compositor.consenting(started)
    until(program.has_focus)
    go_on()
    until(lambda: down(program) == {"shift_r", "w", "1"})
    if ending == signal.SIGSTOP:  # a busy machine can stall any process, so only now is a hang looked for
        go_on()
    holder.send_signal(ending)
    until(lambda: not down(program))
    ports.hands.type("a")
    until(lambda: program.typed().endswith("a"))


def test_a_compositor_that_ends_is_an_error_of_the_ports(compositor, ports):
    compositor.process.kill()
    compositor.process.wait()
    with pytest.raises(PortError):
        until(lambda: ports.screen.grab() is ...)
    with pytest.raises(PortError):
        ports.hands.type("a")


def test_the_doctor_tries_the_input_on_a_window_of_its_own(program, ports):
    checks = backend_for("wayland").checks(ports, "wayland")
    tried = checks.input_(ports)
    assert "a move, a key and a click arrived" in tried.found and "panic key" in tried.found
    assert not [event for event in program.events() if event[1] in ("F9", 1)]
    assert (checks.scale().found, checks.keyboard().status) == ("100%", "ok")
    assert checks.system().startswith("Wayland, by")
