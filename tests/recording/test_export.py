import runpy

import cv2
import pytest

import tercet
from tercet.api.recorded import play
from tercet.cli.python_source import source_of
from tercet.playback.variation import Variation
from tests.commands import in_process
from tests.panel import Panel, lights
from tests.recording.stories import advised, everything, three_outcomes
from tests.testing.users import run_pytest


def test_each_verdict_becomes_a_clip_with_the_same_outcome(recorded, tmp_path, capsys):
    for number, path in enumerate((recorded, everything(tmp_path).recording)):
        with tercet.open_recording(path) as recording:
            entries = recording.entries()
        for entry in entries:
            clip = tmp_path / f"{number}-{entry.verdict.number}.tercet"
            ran = in_process(capsys, "export", path, "--verdict", entry.verdict.number, "-o", clip, "--json")
            assert ran.lines[0]["clip_outcome"] == entry.first.outcome, entry
            result = tercet.replay(clip)
            assert (result.identical, result.verdicts) == (True, 1)


@pytest.mark.parametrize("name", ["frames", "clip.avi", "clip.mp4"])
def test_images_and_videos_give_the_verdict_again(name, recorded, tmp_path, capsys):
    (tmp_path / "sensors").write_text(
        "a = region_fraction([10, 10, 20, 20], hue=[100, 140], saturation>0.5) > 0.5"
    )
    ran = in_process(capsys, "export", recorded, "--step", "light a", "-o", tmp_path / name, "--json")
    flags = ["--sensors", tmp_path / "sensors", "--expect", "a", "--at", ran.lines[0]["at_ms"]]
    assert in_process(capsys, "verify", tmp_path / name, *flags).status == 0
    if name == "frames":
        assert cv2.imread(str(max((tmp_path / name).iterdir())))[20, 20].tolist() == [0, 192, 0]
    assert "exists already" in in_process(capsys, "export", recorded, "-o", tmp_path / name).err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--verdict", 99], "go from 1 to"),
        (["--step", "rase"], "did you mean 'raise'"),
        (["-o", "x.gif"], "or a folder"),
    ],
)
def test_bad_requests(flags, message, recorded, capsys):
    ran = in_process(capsys, "export", recorded, *flags)
    assert (ran.status, message in ran.err) == (2, True)


def test_exported_tests_guard_the_sensors_and_turn_green_with_the_mended_plan(tmp_path, capsys):
    plan, sensors = tmp_path / "plan.yaml", tmp_path / "desk.sensors"
    sensors.write_text("agreed = region_fraction([302, 155, 16, 16], hue=[205, 235], saturation>0.6) > 0.4")
    step = '{name: \'accept """ them\', do: {click: [310, 140]}, expect: agreed, budget: {attempts: 1}}'
    plan.write_text(f"world: desk\nsensors: desk.sensors\nsteps: [{step}]")
    assert in_process(capsys, "run", plan, "--record", tmp_path / "run.tercet").status == 1
    assert (
        in_process(capsys, "export", tmp_path / "run.tercet", "--pytest", "-o", tmp_path / "tests").status
        == 0
    )

    first = run_pytest(tmp_path)
    assert "1 failed, 1 passed" in first
    assert "FAILED tests/test_accept_them.py::test_accept_them_live" in first
    (kept,) = (tmp_path / "tercet-failures").iterdir()
    assert sorted(each.suffix for each in kept.iterdir()) == [".png", ".png", ".tercet"]
    for shown in (
        "expect   agreed",
        "before   agreed = false",
        "after    agreed = false",
        "cause    ",
        str(kept),
    ):
        assert shown in first

    plan.write_text(plan.read_text().replace("140", "163"))
    sensors.write_text(sensors.read_text() + " or region_brightness([900, 0, 5, 5]) > 0")
    second = run_pytest(tmp_path)
    assert "1 failed, 1 passed" in second
    assert "FAILED tests/test_accept_them.py::test_accept_them_on_the_clip" in second


def test_a_test_exported_from_an_agent_repeats_its_way_there(
    tmp_path, capsys, tercet_world, tercet_recording
):
    with tercet.attach(world="desk", record=tmp_path / "run.tercet") as runtime:
        runtime.act(tercet.press("ctrl+t"), "agreed")
        runtime.act(tercet.press("ctrl+t"), "agreed == $wanted", {"wanted": False}, name="undo")
    assert in_process(capsys, "export", runtime.recording, "--pytest", "-o", tmp_path).status == 0
    tests = runpy.run_path(str(tmp_path / "test_undo.py"))
    tests["test_undo_live"](lambda name, sensors: tercet_world(name, sensors=tmp_path / sensors))
    tests["test_undo_on_the_clip"](
        lambda clip, sensors: tercet_recording(tmp_path / clip, tmp_path / sensors)
    )


@pytest.mark.parametrize(
    "action",
    [
        tercet.click(),
        tercet.click(
            text="a'\"\n", nth=-1, within=[1, 2, 3, 4], button="right", count=2, holding="ctrl+shift"
        ),
        tercet.move(image="x", offset=[1, 2]),
        tercet.drag((1, 2), "there", button="middle"),
        tercet.scroll(up=2, right=1, over=(3, 4)),
        tercet.pointer_down(1, 2),
        tercet.pointer_up(),
        tercet.press("ctrl", "+"),
        tercet.hold("w", 2),
        tercet.key_down("shift"),
        tercet.key_up("shift"),
        tercet.type("é\n"),
        tercet.fill("Name", "x"),
        tercet.look(-1, 2),
        tercet.wait(0.5),
        tercet.release_all(),
    ],
    ids=str,
)
def test_every_action_is_written_as_the_call_that_makes_it(action, tmp_path):
    (tmp_path / "action.py").write_text(f"import tercet\naction = {source_of(action, live=False)}", "utf-8")
    assert runpy.run_path(str(tmp_path / "action.py"))["action"] == action


@pytest.fixture
def two_lamps(tmp_path):
    with Panel(x=lights("a"), y=lights("b")).attach(record=tmp_path) as runtime:
        runtime.act(tercet.press("x"), "a")
        runtime.act(tercet.press("y"), "b")
    with play(runtime.recording, Variation()) as played:
        yield played


def test_a_played_recording_shows_no_effect_of_input_that_was_not_sent(two_lamps):
    assert two_lamps.wait("a").reason == "no_frames"
    assert two_lamps.read("a") is not True
    assert two_lamps.act(tercet.press("x"), "a").outcome == "confirmed"
    assert two_lamps.read("b") is False
    assert two_lamps.act(tercet.press("y"), "c").reason == "no_frames"  # too few frames to refute it
    with pytest.raises(tercet.DivergenceError, match="no more input"):
        two_lamps.act(tercet.press("y"), "b")


def test_a_divergence_names_both_inputs_and_ends_the_run(two_lamps):
    with pytest.raises(
        tercet.DivergenceError, match=r"It sent: press y; but at 0\.\d+ s the recording has: press x"
    ):
        two_lamps.act(tercet.press("y"), "b")
    with pytest.raises(tercet.DivergenceError):
        two_lamps.read("b")


def test_the_same_agent_gets_the_same_verdicts_from_its_recording(story, monkeypatch):
    monkeypatch.setattr(Panel, "attach", lambda *_, **__: play(story[0].recording, Variation()))
    assert three_outcomes(None).blame() == story[0].blame()


def test_recorded_replies_stand_in_for_callbacks_unless_the_test_brings_its_own(tmp_path):
    asked = []
    recovery = tercet.Recovery(advisor=lambda situation: asked.append(situation) or tercet.press("y"))
    with Panel(y=lights("b")).attach(record=tmp_path, recovery=recovery) as runtime:
        recorded = advised(runtime)
    assert (type(recorded), len(asked)) == (tercet.Done, 1)
    with play(runtime.recording, Variation()) as played:
        again = advised(played)
    assert [(v.outcome, v.actions) for v in again.verdicts] == [
        (v.outcome, v.actions) for v in recorded.verdicts
    ]
    assert len(asked) == 1
    other = tercet.Recovery(advisor=lambda situation: tercet.press("w"))
    with play(runtime.recording, Variation(), other) as played, pytest.raises(tercet.DivergenceError):
        advised(played)
