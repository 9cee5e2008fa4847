"""`tercet doctor` on real X servers that are sound, and that are broken in each way that it looks for."""

import subprocess
from contextlib import closing

import pytest

from tercet.desktop.check_results import Result
from tercet.desktop.x11.connection import Connection, Op
from tercet.doctor import checks, ticking
from tercet.sensors import devices
from tests.commands import in_process
from tests.programs import Witness, until, xdotool
from tests.vnc.servers import tigervnc, use

pytestmark = pytest.mark.live


@pytest.fixture(autouse=True)
def light_load(monkeypatch):
    monkeypatch.setattr(devices, "HEAVY_LOAD", devices.HEAVY_LOAD[:2])


@pytest.fixture
def doctor(capsys, monkeypatch):
    """Without the slow checks, unless `whole`."""

    def doctor(*arguments, whole=False):
        for name in () if whole else ("text_reader", "second_reader", "tick", "gpu"):
            monkeypatch.setattr(checks, name, lambda *_: Result("skipped", ""))
        ran = in_process(capsys, "doctor", "--json", *arguments)
        assert all(line["fix"] for line in ran.lines if line["status"] in ("warning", "problem")), ran
        return ran.status, {
            line["check"]: f"{line['status']}: {line['found']}; {line['fix']}" for line in ran.lines
        }

    return doctor


def test_a_sound_desktop_is_ready_and_no_program_gets_the_test_input(display, doctor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Witness() as witness:
        witness.steal_focus()
        xdotool("mousemove", *witness.rect().centre)
        pointer = xdotool("getmouselocation")
        status, said = doctor(whole=True)
        assert xdotool("getmouselocation") == pointer
        xdotool("key", "z")
        until(witness.typed)
        assert [event[1] for event in witness.events() if event[1] != "z"] == []
    for check in ("display", "capture", "input", "scale", "keyboard", "text reader", "gpu"):
        assert said[check].startswith("ok"), said
    assert (status, "of 30 ticks a second" in said["tick"], list(tmp_path.iterdir())) == (0, True, [])


def test_warnings_say_what_to_change(display, doctor):
    subprocess.run(["setxkbmap", "ru"], check=True)
    subprocess.run(
        ["xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 144"],
        check=True,
    )
    with closing(Connection(display)) as game:
        game.call(Op.GRAB_POINTER, 0, "IHBB12x", game.root, 0, 1, 1)
        status, said = doctor()
    assert status == 0
    assert "all of one colour" in said["capture"]
    assert "nothing was sent" in said["input"]
    assert said["scale"].startswith("warning: 150%")
    assert said["keyboard"].endswith("setxkbmap ru,us")
    status, said = doctor("--window", "Nothing")
    assert (status, "no window has 'Nothing'" in said["display"]) == (2, True)


@pytest.mark.parametrize(
    ("flags", "advice"), [("-extension XTEST", "lacks the XTEST"), ("-screen 0 320x200x16", "depth of 24")]
)
def test_an_unfit_server_is_a_problem(doctor, monkeypatch, flags, advice):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            status, said = doctor()
        finally:
            server.terminate()
    assert (status, advice in said["display"]) == (2, True), said


def test_without_a_display_or_models_it_names_both(monkeypatch, tmp_path, capsys):
    monkeypatch.delenv("DISPLAY", raising=False)
    for name in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERCET_MODELS", str(tmp_path))
    ran = in_process(capsys, "doctor")
    assert ran.status == 2
    for words in ("To fix: run this on a desktop", "no text model", "Not ready: 2 problems."):
        assert words in ran.out


def test_a_slow_tick_is_a_warning():
    assert [ticking.judged(rate, 0.01).status for rate in (30.4, 12)] == ["ok", "warning"]


def test_tigervnc_is_ready_by_either_address_and_the_missing_guards_are_named(doctor, monkeypatch):
    with tigervnc() as server:
        use(server, monkeypatch)
        with Witness() as witness:
            monkeypatch.setenv("DISPLAY", "nowhere")
            (status, local), (remote_status, remote) = (
                doctor("--display", each) for each in (server.display, server.address)
            )
            assert (status, remote_status, witness.events()) == (0, 0, [])
    assert [local[check][:2] for check in ("capture", "input", "guards")] == ["ok"] * 3, local
    assert remote["capture"].startswith("ok: 1024x768") and "a round trip takes" in remote["input"]
    assert "not encrypted" in remote["display"] and "focus guard" in remote["guards"]
    assert remote["guards"].startswith("warning")
