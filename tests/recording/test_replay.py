import os
import subprocess
import zlib

import numpy as np
import pytest
import zstandard

import tercet
from tercet.api.recorded import play
from tercet.core.workers import Question
from tercet.playback.exact import RecordedWorkers
from tercet.playback.variation import Variation
from tercet.recording.tiles import Packer
from tercet.reflex.threads import ThreadWorkers
from tercet.sensors.changes import ChangeMap
from tests.commands import TERCET, Ran, in_process
from tests.panel import SENSORS, Panel, lights
from tests.programs import until
from tests.recording.stories import change, everything, three_outcomes


def replayed_elsewhere(path, hash_seed):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    environment["PYTHONHASHSEED"] = str(hash_seed)
    ran = subprocess.run([*TERCET, "replay", path, "--json"], env=environment, capture_output=True, text=True)
    return Ran(ran.returncode, ran.stdout, ran.stderr)


def test_every_kind_of_call_and_callback_replays(tmp_path):
    runtime = everything(tmp_path)
    result = tercet.replay(runtime.recording)
    assert result.first_difference is None
    assert result.ticks == runtime.pace.ticks
    with tercet.open_recording(runtime.recording) as recording:
        entries = recording.entries()
        assert recording.sensor_file(entries[-1].trial.program).text.startswith("lamp =")
    assert result.verdicts == len(entries) > 6
    assert {"replan", "advisor", "safe_state", "hand_off"} <= {r.name for e in entries for r in e.rungs}


def test_a_chooser_is_not_needed_again(tmp_path):
    asked = []
    recovery = tercet.Recovery(chooser=lambda picture, text, labels: asked.append(text) or labels[0])
    with Panel(click=lights("a")).attach(record=tmp_path, recovery=recovery) as runtime:
        verdict = runtime.act(tercet.click(text="the first lamp"), "a")
    assert verdict.route in ("marks", "grid")
    times, result = len(asked), tercet.replay(runtime.recording)
    assert (result.identical, result.verdicts, len(asked)) == (True, 1, times)
    with play(runtime.recording, Variation()) as played:
        assert played.act(tercet.click(text="the first lamp"), "a") == verdict


def test_recording_changes_no_decision(story):
    heard = []
    three_outcomes(None, on_event=heard.append)
    assert heard == story[1]


def test_the_demo_leaves_a_recording_that_replays_in_another_process(tmp_path, capsys):
    ran = in_process(capsys, "demo", "--json", "--record", tmp_path)
    (path,) = tmp_path.glob("*.tercet")
    assert ran.lines[-1]["recording"] == str(path)
    again = replayed_elsewhere(path, 1)
    assert again.status == 0, again
    assert again.lines[0].items() >= {"identical": True, "first_difference": None, "gaps": []}.items()
    assert again.lines[0]["verdicts"] == len(ran.events("verdict"))


@pytest.mark.live
def test_galculator_replays_with_no_display(galculator, tmp_path):
    sensors = f"display = region_integer({galculator.display_rect().grown(-2)})"
    with tercet.attach("galculator", sensors, record=tmp_path) as runtime:
        runtime.act(tercet.click(galculator.button("7").centre), "display == 7")
        runtime.act(tercet.click(text="5"), "display == 76", respond=0.5)
    again = replayed_elsewhere(runtime.recording, 2)
    assert (again.status, again.lines[0]["verdicts"]) == (0, 2), again


def test_a_changed_pixel_is_found_at_its_step(recorded):
    """Every frame is packed anew, with sound checksums, so that only a sensor can notice."""
    with tercet.open_recording(recorded) as recording:
        frames, raised = list(recording.frames()), recording.entries()[-1]
    frames[-1][1][50:60, 40] = (192, 32, 32)  # the bar is one pixel longer
    for time, image in frames:
        packed = Packer().pack(ChangeMap().advance(image), None)
        change(
            recorded,
            "UPDATE frames SET key = 1, data = ?, crc = ? WHERE time_s = ?",
            packed.data,
            packed.crc,
            time,
        )
    difference = tercet.replay(recorded).first_difference
    assert (difference.step, difference.verdict, difference.time) == ("raise", raised.verdict.number, time)
    assert (difference.what, round(difference.recorded), round(difference.replayed)) == (
        "values.level",
        30,
        31,
    )


def test_so_is_a_pixel_that_changes_no_value(recorded):
    ((tick, data, crc),) = change(
        recorded, "SELECT tick, data, crc FROM frames ORDER BY tick LIMIT 1 OFFSET 1"
    )
    raw = bytearray(zstandard.decompress(data))
    assert zlib.crc32(raw) == crc
    raw[14 + 4 * (20 * 32 + 20)] ^= 1
    change(recorded, "UPDATE frames SET data = ? WHERE tick = ?", zstandard.compress(raw), tick)
    difference = tercet.replay(recorded).first_difference
    assert (difference.tick, difference.step, difference.what) == (tick, "light a", "pixels")


def test_a_changed_sensor_is_found_at_its_step_with_the_verdicts_that_change(recorded, tmp_path, capsys):
    new = tmp_path / "new.sensors"
    new.write_text(SENSORS + "unused = region_brightness([0, 0, 9, 9])")
    assert in_process(capsys, "replay", recorded, "--sensors", new).status == 0
    new.write_text(SENSORS.replace("[40, 10,", "[100, 10,").replace("* 100", "* 10"))
    ran = in_process(capsys, "replay", recorded, "--sensors", new, "--json")
    assert (ran.status, ran.lines[0]["identical"]) == (1, False)
    assert ran.lines[0]["first_difference"].items() >= {"step": "light b", "what": "values.b"}.items()
    changes = [(each["step"], each["was"], each["outcome"]) for each in ran.lines[0]["changes"]]
    assert [each[:2] for each in changes] == [("light b", "confirmed"), ("raise", "confirmed")]
    assert "confirmed" not in [each[2] for each in changes]
    new.write_text("a = true")
    assert "unknown sensor 'b'" in in_process(capsys, "replay", recorded, "--sensors", new).err


def test_other_times_list_the_verdicts_that_change(tmp_path):
    with Panel(x=lights("a", 1.2), y=lights("b")).attach(record=tmp_path) as runtime:
        runtime.act(tercet.press("x"), "a", name="slow")
        runtime.act(tercet.press("y"), "b", name="quick")
    result = tercet.replay(runtime.recording, respond=0.5)
    assert result.first_difference.step == "slow"
    assert [str(each) for each in result.changes] == ["verdict 1, slow: confirmed -> refuted (action)"]
    assert tercet.replay(runtime.recording, respond=1.5).identical


@pytest.mark.parametrize(
    ("kind", "old", "new", "what"),
    [
        ("verdict", '"outcome":"refuted"', '"outcome":"confirmed"', "verdict.outcome"),
        ("revision", '"basis":"recovery"', '"basis":"probe"', "revision.basis"),
        ("rung", '"rung":', '"rung":1', "rung.rung"),
        ("asked", "[50,20]", "[51,20]", "asked.action.target.at"),
    ],
)
def test_each_kind_of_decision_is_compared(kind, old, new, what, recorded):
    change(recorded, "UPDATE events SET data = replace(data, ?, ?) WHERE kind = ?", old, new, kind)
    assert tercet.replay(recorded).first_difference.what == what


def test_verify_reads_a_recording(recorded, tmp_path, capsys):
    with tercet.open_recording(recorded) as recording:
        first, second = (round(entry.verdict.sent_at * 1000) for entry in recording.entries()[:2])

    def verify(expect, at, *flags):
        return in_process(capsys, "verify", recorded, "--expect", expect, "--at", at, *flags).status

    assert verify("a", first - 60) == 0
    assert verify("b", second) == 1
    assert verify("b", first) == 3  # it came true later, by another action
    (tmp_path / "other").write_text("lamp = region_brightness([10, 10, 20, 20]) > 0.35")
    assert verify("lamp", first, "--sensors", tmp_path / "other") == 0
    assert verify("a", first, "--fps", 10) == 2


@pytest.mark.parametrize("asks_again", [False, True])
def test_only_a_question_that_was_answered_with_no_is_not_asked_again(asks_again):
    asked, pixels = [], np.zeros((2, 2, 4), np.uint8)

    def start(workers):
        works = [
            Question("q", lambda: bool(asked.append("no"))),
            Question("q", lambda: not asked.append("yes")),
        ]
        return [
            workers.start(work, "search", pixels) for work in (*works, lambda: bool(asked.append("other")))
        ]

    live, keys = ThreadWorkers(), []
    start(live)
    until(lambda: keys.extend(live.collect()) or len(keys) == 3)
    live.close()
    asked.clear()
    jobs = start(replayed := RecordedWorkers(asks_again=asks_again))
    replayed.finish(keys)
    assert [job.result for job in jobs] == [False, True, False]
    assert asked == ["no"] * asks_again + ["yes", "other"]
