"""What only the Windows ports do. It runs on Windows Python."""

import ctypes
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

import tercet
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.ports import UNCHANGED
from tercet.desktop import open_desktop
from tercet.desktop.win32 import checks, gdi, stack
from tercet.desktop.win32.api import desktop, win
from tercet.desktop.win32.records import RECT
from tests.programs import Thief, Witness, cover, until

pytestmark = pytest.mark.live

ROOT = Path(__file__).parents[3]
HOLDER = """
from tercet.desktop import open_desktop
hands = open_desktop("Witness").hands
hands.move(200, 200)
hands.key("left", True), hands.key("w", True), hands.button("left", True)
print("holding", flush=True)
input()
hands.pulse()
input()
print(hands.pulse(), flush=True)
"""


@pytest.fixture
def witness():
    with Witness() as window:
        yield window


@pytest.fixture
def ports(witness):
    ports = open_desktop("Witness")
    until(witness.has_focus)
    yield ports
    ports.close()


def layout(ports):
    ports.screen.grab()
    return ports.windows.layout()


def down(witness):
    """What the program has seen pressed and not released.

    GetAsyncKeyState is no witness: Wine clears it whenever the pointer enters a window.
    """
    last = {event[1]: event[0] for event in witness.events()}
    return [name for name, kind in last.items() if kind.endswith("Press")]


@contextmanager
def holder(witness):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", HOLDER], cwd=ROOT, **pipes) as process:
        try:
            assert process.stdout.readline().strip() == b"holding"
            until(lambda: len(down(witness)) == 3)
            yield process
        finally:
            process.kill()


def test_what_is_held_at_a_kill_is_released(witness):
    with holder(witness) as process:
        process.kill()
        until(lambda: not down(witness))


def test_what_is_held_at_a_hang_is_released_and_the_runtime_is_told(witness):
    with holder(witness) as process:
        process.stdin.write(b"\n")
        until(lambda: not down(witness))
        process.stdin.write(b"\n")
        assert process.stdout.readline().strip() == b"True"


def test_closing_releases_and_leaves_no_thread(witness, ports):
    ports.hands.key("w", True)
    until(lambda: down(witness))
    ports.close()
    until(lambda: not down(witness) and not any(t.name.startswith("tercet-") for t in threading.enumerate()))


def test_a_window_is_followed_and_brought_back(witness, ports):
    witness.rename("日本 é")
    witness.place(400, 300, 400, 250)
    until(lambda: layout(ports).to_hands.rect(Rect(0, 0, 400, 250)) == witness.rect())
    assert layout(ports).title == "日本 é"
    until(lambda: ports.screen.invalidate() or (ports.screen.grab()[..., :3] == (0xC0, 0x60, 0x20)).all())
    witness.minimise()
    until(lambda: ports.screen.grab() is None)
    # Asked more than once: Wine minimises again when the window manager's late news of it arrives.
    until(lambda: ports.windows.focus() or ports.screen.grab() is not None)


def test_foreign_windows_are_not_ours_and_the_focus_is_won_back(witness, ports):
    with Thief():
        until(lambda: ports.windows.focused().title == "Thief")
        assert not ports.windows.focused().ours
        ports.windows.focus()
        until(lambda: ports.windows.focused().ours and witness.has_focus())
    hidden = Rect(10, 20, 130, 40)
    with cover(hidden.moved(*witness.rect()[:2])) as foreign:
        until(lambda: [(w.ours, w.rect) for w in layout(ports).above] == [(False, hidden)])
        assert not ports.windows.under(*foreign.rect().centre).ours


def test_a_hung_window_answers_a_ping_only_when_it_wakes(witness, ports):
    witness.freeze(2)

    def unanswered():
        ports.windows.ping()
        threading.Event().wait(0.3)
        return ports.windows.answered() is False

    until(unanswered)
    until(ports.windows.answered)


def test_input_to_a_window_of_higher_integrity_is_blamed_on_execution(witness, monkeypatch):
    read = stack._read_process
    # Wine gives every process the same level.
    monkeypatch.setattr(stack, "_read_process", lambda pid: read(pid)._replace(integrity=pid != os.getpid()))
    with tercet.attach(window="Witness") as runtime:
        verdict = runtime.act(tercet.press("a"), expect='window_present("Never")')
    assert isinstance(verdict, tercet.Refuted) and verdict.cause == "execution"
    assert "administrator" in str(verdict) and witness.events() == []


def test_a_fenced_pointer_counts_as_grabbed(witness, ports):
    x, y, width, height = witness.rect()
    ctypes.windll.user32.ClipCursor(ctypes.byref(RECT(x, y, x + width, y + height)))
    try:
        assert ports.windows.grabbed()
    finally:
        ctypes.windll.user32.ClipCursor(None)


def test_the_wheel_turns_by_notches(witness, ports):
    ports.hands.move(*witness.rect().centre)
    ports.hands.scroll(0, 2)
    until(lambda: sum(event[1] for event in witness.events() if event[0] == "MouseWheel") == -240)


def test_every_corner_of_the_desktop_is_reached_without_correction(ports, monkeypatch):
    monkeypatch.setattr(win, "SetCursorPos", lambda *_: None)
    screen = desktop()
    for place in (screen[:2], (screen.right - 1, screen.bottom - 1), (1, screen.bottom - 2), (641, 333)):
        ports.hands.move(*place)
        assert ports.windows.pointer() == place


def test_two_ports_both_hear_a_press_and_one_outlives_the_other(ports):
    other = open_desktop(guardian=False)
    ports.hands.key("f9", True)
    ports.hands.key("f9", False)
    assert ports.windows.presses() == other.windows.presses() == ["f9"]
    other.close()
    ports.hands.key("f8", True)
    assert ports.windows.presses() == ["f8"]


AWARENESS = """
import ctypes, sys
from tercet.desktop import open_desktop
from tercet.desktop.win32 import checks

def awareness():
    user32, process = ctypes.WinDLL("user32"), ctypes.c_int()
    user32.GetThreadDpiAwarenessContext.restype = ctypes.c_void_p
    ctypes.WinDLL("shcore").GetProcessDpiAwareness(None, ctypes.byref(process))
    thread = ctypes.c_void_p(user32.GetThreadDpiAwarenessContext())
    return process.value, user32.GetAwarenessFromDpiAwarenessContext(thread)

before = awareness()
ports = open_desktop("Witness", guardian=False)
ports.screen.grab(), ports.hands.move(100, 100), ports.windows.under(100, 100), list(checks.further())
assert awareness() == before and not {"mss", "dxcam", "comtypes"} & set(sys.modules), (before, awareness())
ports.close()
"""


def test_the_dpi_awareness_of_the_process_and_of_the_thread_is_left_alone(witness):
    done = subprocess.run([sys.executable, "-c", AWARENESS], cwd=ROOT, input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_gdi_copies_without_the_flag_that_flickers_and_pads_what_is_off_the_screen(witness, monkeypatch):
    operations, copy = set(), win.BitBlt
    monkeypatch.setattr(win, "BitBlt", lambda *arguments: operations.add(arguments[-1]) or copy(*arguments))
    screen, (x, y) = desktop(), witness.rect().centre
    rect = Rect(screen.x - 10, y, x - screen.x + 11, 2)
    until(lambda: tuple(gdi.Gdi().grab(rect, screen)[0, -1, :3]) == (0xC0, 0x60, 0x20))
    assert not gdi.Gdi().grab(rect, screen)[:, :10].any() and operations == {gdi.SRCCOPY}


def test_a_still_window_is_captured_on_every_tick_only_if_the_doctor_warns(witness, ports):
    (result,) = dict(checks.further()).values()
    if result.status == "ok":
        until(lambda: ports.screen.grab() is UNCHANGED)
    else:
        assert not any(ports.screen.grab() is UNCHANGED for _ in range(5))


def test_the_doctor_knows_every_part(witness):
    command = [sys.executable, "-m", "tercet", "doctor", "--json"]
    done = subprocess.run(command, cwd=ROOT, input=b"", capture_output=True)
    said = {line["check"]: line["status"] for line in map(json.loads, done.stdout.splitlines())}
    assert {said[name] for name in ("packages", "display", "capture", "input", "keyboard")} == {"ok"}, done
    assert said["duplication"] in ("ok", "warning")


def test_a_ghost_is_taken_for_the_hung_window(witness, ports, monkeypatch):
    """Another program's white window plays the ghost, since Wine makes none."""
    until(lambda: (ports.screen.grab() is not None) and ports.windows.focused().ours)
    hung, name, ghost = win.GetForegroundWindow(), win.GetClassNameW, []

    def class_name(handle, text, length):
        win.InternalGetWindowText(handle, text, length)
        if text.value != "Witness (Not Responding)":
            return name(handle, text, length)
        ghost.append(handle)
        text.value = "Ghost"
        return len(text.value)

    monkeypatch.setattr(win, "GetClassNameW", class_name)
    monkeypatch.setattr(win, "HungWindowFromGhostWindow", lambda handle: hung)
    ports.screen.invalidate()
    before = ports.screen.grab()
    witness.freeze(60)
    with Witness("Witness (Not Responding)", colour="#ffffff") as stand_in:
        stand_in.steal_focus()
        until(lambda: ports.windows.focused().title == "Witness" and ghost)
        ports.screen.invalidate()
        assert (ports.screen.grab() == before).all() and ports.windows.layout().above == ()
        assert ports.windows.focused().ours and ports.windows.under(*stand_in.rect().centre).ours
        ports.windows.ping()
        threading.Event().wait(0.5)
        assert ports.windows.answered() is False


def test_input_to_a_window_that_has_long_been_hung_is_blamed_on_the_program(witness):
    """On real Windows, input makes a ghost of a window that has not answered for 5 seconds."""
    witness.open("Menu", [250, 200, 60, 50], "menu")  # a frame of one colour decides nothing
    with tercet.attach(window="Witness") as runtime:
        witness.freeze(60)
        threading.Event().wait(6)
        verdicts = [runtime.act(tercet.click((50, 50)), expect="reacted") for _ in range(2)]
    assert [(each.outcome, getattr(each, "cause", None)) for each in verdicts] == [("refuted", "game")] * 2


def test_the_clipboard_gives_copied_text_and_no_value_for_a_picture(witness, ports):
    for character in "Zoë":
        ports.hands.type(character)
    for key, pressed in (("shift", 1), ("home", 1), ("home", 0), ("shift", 0), ("ctrl", 1), ("c", 1)):
        ports.hands.key(key, bool(pressed))
    ports.hands.close()
    until(lambda: ports.clipboard() == "Zoë")
    user32, bitmap = ctypes.WinDLL("user32"), 2
    until(lambda: user32.OpenClipboard(None))
    user32.EmptyClipboard()
    user32.SetClipboardData(bitmap, ctypes.WinDLL("gdi32").CreateBitmap(1, 1, 1, 1, None))
    user32.CloseClipboard()
    with pytest.raises(TercetError, match="other than text"):
        ports.clipboard()


def test_a_missing_window_lists_the_open_ones(witness):
    with pytest.raises(TercetError, match=r"(?s)did you mean 'Witness'.*TkTopLevel"):
        open_desktop("Wittness")
