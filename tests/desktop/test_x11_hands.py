"""What real programs receive from XTest, under each layout and lock."""

import os
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import sync_playwright

import tercet
from tercet.core.errors import PortError
from tercet.core.keys import NAMED_KEYS
from tercet.desktop.x11 import spares
from tercet.desktop.x11.keysyms import keysym
from tests.desktop.server import CAPS_LOCK, set_layout
from tests.programs import PATIENCE, until, xdotool

pytestmark = pytest.mark.live

TEXT = "aZ y/@7(<~^`' éÉüß€ 日本 Жж 😀"
HAN = "".join(map(chr, range(0x4E00, 0x4E00 + 120)))  # more than there are spare keys for


def press(hands, *keys):
    for key in keys:
        hands.key(key, True)
    for key in reversed(keys):
        hands.key(key, False)


def type_text(hands, text):
    for character in text:
        hands.type(character)


@pytest.mark.parametrize(
    ("layout", "locks"),
    [
        ("us", []),
        ("de", []),
        ("fr", []),
        ("us", ["caps_lock"]),
        ("fr", ["caps_lock", "num_lock"]),
        ("us,ru", ["scroll_lock"]),
        ("fr,de", ["scroll_lock", "caps_lock"]),
    ],
)
def test_exactly_that_text_arrives_and_the_keyboard_is_left_as_it_was(
    mousepad, attach, server, layout, locks
):
    set_layout(layout, "-option", "grp:sclk_toggle")
    ports = attach("mousepad")
    press(ports.hands, "shift")
    if "scroll_lock" in locks:
        server.tap(78)  # the key that now switches to the second layout
    for lock in set(locks) - {"scroll_lock"}:
        press(ports.hands, lock)
    before = server.layout(), server.state(), ports.hands._keymap.locks()
    assert bool(before[1] & CAPS_LOCK) == ("caps_lock" in locks) and before[2].group == ("," in layout)

    type_text(ports.hands, "gone")
    press(ports.hands, "ctrl", "a")
    type_text(ports.hands, TEXT)
    for key in ("/", "7", "z", "@", "é", "numpad_7"):
        press(ports.hands, key)
    until(lambda: mousepad.text() == TEXT + "/7z@é7")
    assert server.down() == [] and ports.hands._keymap.locks() == before[2]
    ports.close()
    assert (server.layout(), server.state()) == before[:2]


def test_a_change_of_layout_in_the_middle_of_a_run_is_followed(mousepad, attach):
    hands = attach("mousepad").hands
    type_text(hands, "z/日")
    until(lambda: mousepad.text() == "z/日")
    set_layout("de")
    type_text(hands, "z/日")
    until(lambda: mousepad.text() == "z/日z/日")


def test_chromium_drops_no_key_that_was_just_borrowed(display, monkeypatch):
    monkeypatch.setattr(spares, "NOTICE_LIMIT", PATIENCE)  # so that a busy machine does not matter
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), headless=False).new_page()
        page.set_content("<title>Letter</title><textarea style='width: 99vw; height: 99vh'></textarea>")
        window = until(lambda: xdotool("search", "--onlyvisible", "--name", "Letter"))
        click = ("mousemove", "--window", window, 300, 300, "click", 1)
        until(lambda: xdotool(*click) or page.evaluate("document.activeElement.tagName") == "TEXTAREA")
        with tercet.attach("Letter") as runtime:
            runtime.act(tercet.type(HAN + "."), "reacted")
        until(lambda: page.input_value("textarea").endswith("."))
        assert page.input_value("textarea") == HAN + "."


def test_a_slow_program_reads_borrowed_keys_before_they_change(mousepad, attach, monkeypatch):
    monkeypatch.setattr(spares, "NOTICE_LIMIT", 0)  # so that the codes run out while it is stopped
    ports = attach("mousepad")
    for text in (HAN, "é"):
        os.kill(mousepad.process.pid, signal.SIGSTOP)
        waking = threading.Timer(spares.GRACE + 0.3, os.kill, [mousepad.process.pid, signal.SIGCONT])
        waking.start()
        type_text(ports.hands, text)
        if text == "é":
            ports.close()
        waking.join()
    until(lambda: mousepad.text() == HAN + "é")


def test_the_layout_does_not_change_again_while_a_borrowed_key_is_unread(
    mousepad, attach, server, monkeypatch
):
    def on_the_keyboard(character):
        return any(keysym(character) in symbols for symbols in server.layout())

    hands = attach("mousepad").hands
    os.kill(mousepad.process.pid, signal.SIGSTOP)
    hands.type("日")
    monkeypatch.setattr(spares, "NOTICE_LIMIT", PATIENCE)
    typing = threading.Thread(target=hands.type, args=["本"])
    typing.start()
    typing.join(0.5)
    meanwhile = on_the_keyboard("日"), on_the_keyboard("本")
    os.kill(mousepad.process.pid, signal.SIGCONT)
    typing.join()
    assert meanwhile == (True, False)
    until(lambda: mousepad.text() == "日本")


def test_typing_stops_rather_than_garble_the_text_of_a_hung_program(mousepad, attach, monkeypatch):
    hands = attach("mousepad").hands
    os.kill(mousepad.process.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(PortError, match="has read no keys"):
        patch.setattr(spares, "CATCH_UP_LIMIT", 0.1)
        patch.setattr(spares, "NOTICE_LIMIT", 0)
        type_text(hands, HAN)
    os.kill(mousepad.process.pid, signal.SIGCONT)
    until(lambda: len(mousepad.text()) > 20)
    assert HAN.startswith(mousepad.text())


def test_xterm_which_takes_no_pings_gets_the_text(attach, tmp_path):
    typed, text = tmp_path / "typed", TEXT + HAN[:40]
    command = ["xterm", "-u8", "-T", "Terminal", "-e", "dd", f"of={typed}", "count=1"]
    with subprocess.Popen(command, env={**os.environ, "LC_ALL": "C.UTF-8"}) as xterm:
        try:
            ports = attach("Terminal", wait=30)
            until(lambda: ports.windows.focused().ours)
            type_text(ports.hands, text + "\n")
            xterm.wait(30)
        finally:
            xterm.kill()
    assert typed.read_text() == text + "\n"


def test_every_named_key_is_echoed_under_its_name(attach):
    ports = attach()
    for key in sorted(NAMED_KEYS):
        ports.hands.key(key, True)
        assert ports.windows.presses()[-1:] == [key]
        ports.hands.key(key, False)
    xdotool("key", "Pause", "q", "click", 3, "click", 4)
    assert ports.windows.presses() == ["pause", "q", "mouse:right"]


def test_a_game_that_reads_key_codes_finds_the_real_key_down(attach, server):
    set_layout("de")
    hands = attach().hands
    hands.key("w", True)
    assert server.down() == [25]
    hands.key("shift", True)
    press(hands, "/")  # it needs Shift too, and must not take it away
    assert server.down() == [25, 50]


def test_a_left_handed_mouse_still_gets_a_left_click(witness, attach, server):
    ports = attach("Witness")
    ports.hands.move(*witness.rect().centre)
    server.set_pointer_mapping([3, 2, 1, *server.get_pointer_mapping()[3:]])
    ports.hands.button("left", True)
    ports.hands.button("left", False)
    assert until(witness.events)[0][:2] == ["ButtonPress", 1]
    assert ports.windows.presses() == ["mouse:left"]


def test_pyautogui_works_in_the_same_process_and_as_hands(witness):
    script = """
import pyautogui, pytest
from tercet.core.errors import PortError
from tercet.desktop import PyAutoGUIHands, open_desktop

ports, hands = open_desktop("Witness"), PyAutoGUIHands()
ports.hands.move(200, 200)
assert pyautogui.position() == (200, 200)
pyautogui.write("a")
ports.hands.type("é")
hands.type("B")
with pytest.raises(PortError, match="no key for '日'"):
    hands.type("日")
hands.key("shift", True)
ports.hands.move(0, 0)
with pytest.raises(PortError, match="corner"):
    hands.type("c")
hands.close()
ports.hands.type("d")
ports.close()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    until(lambda: witness.typed() == "aéBd")
