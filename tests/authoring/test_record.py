"""`tercet record` on a real X server, with xdotool as the person."""

import json
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tercet.authoring.watching import Watcher
from tercet.desktop.x11.listener import open_listener
from tests.commands import finish, in_process, start, tercet
from tests.programs import SYSTEM_PYTHON, until, xdotool

PASSWORD = "Ada Lane-9931"  # like the name in the field above it
PAUSE = 0.7  # seconds between a person's actions

pytestmark = pytest.mark.live


@contextmanager
def running(title, *command):
    with subprocess.Popen(list(map(str, command))) as process:
        try:
            yield until(lambda: xdotool("search", "--onlyvisible", "--name", title))
        finally:
            process.kill()


@pytest.fixture
def signup(display, tmp_path):
    with running("Sign-up", SYSTEM_PYTHON, Path(__file__).with_name("signup.py"), tmp_path / "log") as window:
        yield window


@pytest.fixture
def terminal(display):
    with running(
        "Other", "xterm", "-T", "Other", "-bg", "red", "-geometry", "30x8+470+250", "-e", "cat"
    ) as window:
        yield window


def click(window, x, y):
    xdotool("mousemove", "--window", window, x, y, "sleep", 0.2, "click", 1, "sleep", PAUSE)


def write(text):
    xdotool("type", "--delay", 120, text)
    time.sleep(PAUSE)


def test_a_demonstration_becomes_a_plan_that_does_the_other_rows(terminal, signup, tmp_path):
    plan, rows, log = tmp_path / "plan.yaml", tmp_path / "rows.csv", tmp_path / "log"
    rows.write_text("Name\nAda Lane\nBo Fenwick\n")
    recorder = start("record", "--window", "Sign-up", "-o", plan, "--each", rows, "--json")
    assert json.loads(recorder.stdout.readline()) == {"event": "ready"}
    click(signup, 380, 160)  # on nothing
    click(signup, 300, 36)
    write("Ada Lx\bane")
    click(terminal, 150, 80)
    write("private words")
    click(signup, 300, 86)
    write(PASSWORD)
    click(signup, 150, 140)
    until(log.exists)
    recorder.send_signal(signal.SIGINT)
    recorded = finish(recorder)

    text = plan.read_text()
    assert recorded.status == 0
    assert not any(secret in text + recorded.out + recorded.err for secret in (PASSWORD, "private"))
    assert recorded.events("written")[0]["steps"] == 3, text
    assert "{fill: {into: {field: Name}, text: $name}}" in text
    assert "{fill: {into: {field: Password}, text: $password, secret: true}}" in text
    assert "image: icon-1" in text
    assert "== @region_integer" in text

    ran = tercet("run", plan, "--each", rows, "--from-row", 2, "--set", "password=another one")
    assert ran.status == 0, ran.out
    saved = [json.loads(line) for line in log.read_text().splitlines()]
    assert saved == [["Ada Lane", PASSWORD], ["Bo Fenwick", "another one"]]


def test_no_pixel_of_another_window_is_kept(signup, terminal):
    with ExitStack() as stack:
        watcher = Watcher(stack, "Sign-up", None)
        footage = watcher.demonstration.footage
        xdotool("windowraise", terminal)
        shown = watcher.watch(lambda: None, lambda: bool(footage.moments[-1].arrangement.covers))
    blue, green, red = footage.at(shown.end).image[..., :3].reshape(-1, 3).T
    assert not ((red > 200) & (green < 50) & (blue < 50)).any()
    assert (red == 0).any()


def test_the_listener_hears_what_keys_typed_in_the_layout(signup):
    subprocess.run(["setxkbmap", "de,ru"], check=True)
    inputs = []
    with ExitStack() as stack:
        listener = open_listener(stack, None)
        # By their codes: Y, the dead acute and E, AltGr and Q, Shift and Ö. The snowman has no key.
        xdotool(
            "key",
            29,
            21,
            26,
            "108+24",
            "50+47",
            "U2603",
            "37+39",
            "mousemove",
            70,
            90,
            "click",
            3,
            "click",
            5,
        )
        until(lambda: inputs.extend(listener.heard()) or any(each.kind == "wheel" for each in inputs))
    assert "".join(each.text for each in inputs) == "zé@Ö☃"
    assert [(each.kind, each.name, each.holding) for each in inputs[5:]] == [
        ("key", "s", ("ctrl",)),
        ("down", "right", ()),
        ("up", "right", ()),
        ("wheel", "down", ()),
    ]
    assert inputs[-1].point == (70, 90)


def test_the_panic_key_ends_it_and_nothing_done_is_no_plan(signup, tmp_path):
    recorder = start("record", "--window", "Sign-up", "-o", tmp_path / "plan.yaml", "--json")
    recorder.stdout.readline()
    xdotool("key", "Pause")
    ended = finish(recorder)
    assert ended.status == 2
    assert "no key or click reached 'Sign-up'" in ended.err
    assert not (tmp_path / "plan.yaml").exists()


def test_a_display_without_a_listener_is_refused(capsys, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"vnc://127.0.0.1:{server.getsockname()[1]}"
        ran = in_process(capsys, "record", "--window", "x", "-o", tmp_path / "p.yaml", "--display", address)
    assert ran.status == 2
    assert "only on X11 and Windows" in ran.err


def test_a_paste_over_a_selected_text_is_written_as_what_the_field_shows(signup, tmp_path):
    plan = tmp_path / "plan.yaml"
    click(signup, 300, 36)
    write("Ada Lane")
    xdotool("click", "--repeat", 3, "--delay", 60, 1, "key", "ctrl+c", "key", "BackSpace")
    recorder = start("record", "--window", "Sign-up", "-o", plan, "--json")
    assert json.loads(recorder.stdout.readline()) == {"event": "ready"}
    xdotool("click", "--repeat", 3, "--delay", 60, 1, "sleep", PAUSE, "key", "ctrl+v", "sleep", PAUSE)
    recorder.send_signal(signal.SIGINT)
    assert finish(recorder).status == 0
    assert "{fill: {into: {field: Name}, text: Ada Lane}}" in plan.read_text()
