"""The runtime and the commands on TigerVNC, with each verdict compared with the program's own state."""

import struct

import pytest

import tercet
from tests.commands import in_process
from tests.programs import Galculator, Mousepad, until
from tests.vnc.servers import PASSWORD, Relay

pytestmark = pytest.mark.live

PLAN = """
respond: 5
steps:
  - {do: {type: "Grüße, 5 € for milk and eggs"}, expect: 'text_present("milk and eggs")'}
  - {do: {click: File}, expect: 'text_present("Save As")'}
  - {do: {click: "Save As..."}, expect: 'text_present("Cancel")'}
  - {do: [{type: "list.txt"}, {press: enter}], expect: 'not text_present("Cancel")'}
"""


@pytest.mark.parametrize("way", ["x11", "vnc"])
def test_a_note_is_saved_through_the_dialog(server, way, capsys, tmp_path, monkeypatch):
    (tmp_path / "plan.yaml").write_text(PLAN)
    with Mousepad() as mousepad, Relay(server.port, delay=0.05) as relay:
        monkeypatch.setenv("DISPLAY", "nowhere")
        flags = [
            "--display",
            server.display if way == "x11" else relay.address,
            "--record",
            tmp_path / "runs",
        ]
        ran = in_process(capsys, "run", tmp_path / "plan.yaml", "--json", *flags)
        assert (ran.status, ran.verdicts) == (0, ["confirmed"] * 4), ran
        assert until((mousepad.home / "list.txt").read_text).strip() == "Grüße, 5 € for milk and eggs"
    if way == "vnc":
        stored = b"".join(path.read_bytes() for path in (tmp_path / "runs").iterdir())
        assert PASSWORD[:8].encode() not in stored + (ran.out + ran.err).encode()
        assert in_process(capsys, "replay", tmp_path / "runs").status == 0


def test_the_judge_waits_for_the_round_trip_and_a_lost_connection_is_no_frames(server, relay):
    relay.delay = 0.3
    with Galculator() as program:
        sensors = f"display = region_integer({program.on_screen(program.display_rect())})"
        with tercet.attach(sensors=sensors, display=relay.address) as runtime:
            # The answer takes twice as long as `respond` to come back.
            verdict = runtime.act(tercet.press("7"), "display == 7", respond=0.3, timeout=20)
            (receipt,) = verdict.receipts
            assert verdict.outcome == "confirmed" and receipt.ended - receipt.pressed > 0.6, verdict

            relay.delay, relay.cut_at = 0, struct.pack("!BBxxI", 4, 0, ord("2"))  # the release of that key
            torn = runtime.act([tercet.type("1234"), tercet.press("5")], "display == 712345", timeout=20)
            assert (torn.outcome, torn.reason, program.display()) == ("undetermined", "no_frames", "712")
            unsent = runtime.act(tercet.press("8"), "display == 7128", timeout=0.3)
            assert (unsent.reason, "nothing was sent" in unsent.because) == ("no_frames", True), unsent

            relay.accepting = True
            verdict = runtime.act(tercet.press("9"), "display == 7129", timeout=20)
            assert (verdict.outcome, program.display()) == ("confirmed", "7129"), verdict


def test_the_commands_look_at_the_display_that_they_are_given(server, witness, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", "nowhere")
    for display in (server.display, server.address):
        found = in_process(capsys, "find", "--json", "--color", "#2060c0", "--display", display)
        assert [line["rect"] for line in found.lines] == [list(witness.rect())]
    (tmp_path / "s.txt").write_text(f"light = region_brightness({witness.rect()}) > 0.2")
    sensed = in_process(capsys, "sense", "--json", tmp_path / "s.txt", "--display", server.address)
    assert sensed.lines[0]["values"] == {"light": True}


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("window: Witness\nsteps: [{do: {press: a}, expect: reacted}]", "tells nothing of windows"),
        ("steps: [{steps: [{window: W, do: {press: a}, expect: reacted}]}]", "tells nothing of windows"),
        ("launch: [xterm]\nsteps: [{do: {press: a}, expect: reacted}]", "cannot be started over VNC"),
        ("world: desk\nsteps: [{do: {press: a}, expect: reacted}]", "leave out either it or the world"),
    ],
)
def test_a_plan_that_cannot_be_honoured_is_refused(server, capsys, tmp_path, plan, message):
    (tmp_path / "plan.yaml").write_text(plan)
    ran = in_process(capsys, "run", tmp_path / "plan.yaml", "--display", server.address)
    assert (ran.status, message in ran.err) == (2, True), ran
