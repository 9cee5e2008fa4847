"""The changes in the terminal: `run`, `verify` and `blame`."""

import json

import cv2

import tercet
from tests.changes.test_telling import KEYS, REQUIRED
from tests.commands import in_process
from tests.report.runs import record_messages
from tests.secrets.planting import leaks, secret_of


def test_run_tells_them_of_a_failure_and_with_the_flag_of_all(tmp_path, capsys):
    steps = [
        {"do": {"press": "ctrl+up"}, "expect": "count == 11"},
        {"do": {"press": "ctrl+s"}, "expect": "saved", "respond": 0.3, "budget": {"attempts": 1}},
    ]
    (tmp_path / "plan.json").write_text(json.dumps({"world": "desk", "steps": steps}))
    run = ["run", tmp_path / "plan.json", "--rate", "10"]
    out = in_process(capsys, *run).out
    assert (out.count("changed: "), f"changed: {REQUIRED}" in out) == (1, True)
    assert not any("changes" in each for each in in_process(capsys, *run, "--json").lines)
    more, save = (
        each["changes"][0] for each in in_process(capsys, *run, "--json", "--changes").events("verdict")
    )
    assert (set(more), more["before"], more["after"], save["after"]) == (
        KEYS,
        "10",
        "11",
        "A name is required",
    )


def test_verify_tells_them_of_images_and_hides_a_recording_s_secret(tmp_path, capsys):
    secret = secret_of("a word", 2)
    with tercet.attach(world="desk", rate=10, record=tmp_path) as runtime:
        verdict = runtime.act(tercet.press("ctrl+s"), "reacted")
        typed = runtime.act(tercet.fill((454, 84), secret, secret=True), "reacted")
    for time in range(0, 1200, 200):
        cv2.imwrite(
            str(tmp_path / f"{time}.png"), verdict.frame_after if time > 200 else verdict.frame_before
        )
    verify = ["verify", tmp_path, "--expect", "reacted", "--at", "200", "--json"]
    assert "changes" not in in_process(capsys, *verify).lines[0]
    assert in_process(capsys, *verify, "--changes").lines[0]["changes"][0]["after"] == "A name is required"
    at = round(1000 * typed.receipts[0].began) - 50
    ran = in_process(capsys, "verify", runtime.recording, "--expect", "false", "--at", at, "--changes")
    assert "changed: " in ran.out
    assert not leaks(secret, {"verify": ran.out})


def test_failures_are_grouped_by_the_message_that_appeared(tmp_path, capsys):
    record_messages(tmp_path / "run.tercet")
    (line,) = in_process(capsys, "blame", tmp_path, "--by", "message", "--json").lines
    refuted = {message: counts["outcomes"]["refuted"] for message, counts in line["by"]["message"].items()}
    assert refuted == {"A name is required": 2, "Error: the server refused": 1, "(none)": 1}
