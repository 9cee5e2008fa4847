"""What the runtime has learned survives a gap, as a declared value."""

import json

import pytest
import zstandard

import tercet
from tercet.playback import recorder
from tercet.playback.state import decode_state, encode_state
from tests.commands import in_process
from tests.panel import Panel, lights, on_press, raises
from tests.recording.agent import Noisy, toggle
from tests.recording.stories import change, counting


@pytest.fixture(autouse=True)
def a_state_before_every_action(monkeypatch):
    monkeypatch.setattr(recorder, "STATES", 1 << 40)


def without_ticks_before_the_last_state(path):
    with tercet.open_recording(path) as recording:
        last = recording.state_ticks()[-1]
        state = recording.state(last)
    change(path, "DELETE FROM ticks WHERE tick BETWEEN 5 AND ?", last - 1)
    return state


def test_replay_resumes_after_a_gap_on_a_screen_with_text(tmp_path, capsys):
    path = counting(tmp_path).recording
    with tercet.open_recording(path) as recording:
        ticks = recording.state_ticks()
    change(path, "DELETE FROM ticks WHERE tick BETWEEN 5 AND ?", ticks[2] - 3)
    result = tercet.replay(path)
    assert (result.first_difference, result.verdicts, result.skipped) == (None, 2, 2)
    assert [(gap.first_tick, gap.last_tick) for gap in result.gaps] == [(5, ticks[2] - 1)]
    assert "2 more in the gaps" in in_process(capsys, "replay", path).out


def test_sensors_that_were_defined_in_a_gap_are_known_after_it(tmp_path):
    with Noisy(noise=16).attach(record=tmp_path) as runtime:
        toggle(runtime)
        runtime.define("lit = region_brightness([10, 10, 20, 20]) > 0.35")
        assert runtime.act(tercet.press("t"), "not lit").outcome == "confirmed"
    without_ticks_before_the_last_state(runtime.recording)
    result = tercet.replay(runtime.recording)
    assert (result.first_difference, result.verdicts) == (None, 1)


@pytest.fixture
def experienced(tmp_path):
    """A run that has learned something of every kind before its last action."""
    panel = Panel(x=lights("a", 2.6), y=on_press(2, lights("b")), r=raises(10))
    stalling = {"progress": "level", "budget": {"stall": 60}, "repeat": 2}
    with panel.attach(record=tmp_path) as runtime:
        runtime.reflex(tercet.Subgoal(when="b", do=tercet.press("r"), expect="level > @level"))
        runtime.pursue(tercet.Subgoal(name="slow", do=tercet.press("x"), expect="a"))
        runtime.pursue(tercet.Subgoal(do=tercet.click(50, 20), expect="b", otherwise=[tercet.press("y")]))
        runtime.pursue(tercet.Subgoal(name="up", do=tercet.press("r"), expect="level > @level", **stalling))
        runtime.marks()
        runtime.act(tercet.press("w"), "level > @level")
    return runtime.recording


def test_the_last_cause_rests_on_what_was_learned_in_the_gap(experienced):
    state = without_ticks_before_the_last_state(experienced)
    result = tercet.replay(experienced)
    assert (result.first_difference, result.verdicts) == (None, 1)
    state["memory"]["worked"] = []
    forgetful = zstandard.compress(json.dumps(state).encode())
    change(experienced, "UPDATE states SET data = ? WHERE tick > 5", forgetful)
    assert tercet.replay(experienced).first_difference is not None


def test_a_state_comes_back_whole_and_names_no_class(experienced):
    state = without_ticks_before_the_last_state(experienced)
    assert state["version"] == 2
    assert all(
        state["memory"][part] for part in ("distrust", "stalls", "patience", "worked", "failed", "marks")
    )
    assert state["reflexes"]
    assert json.loads(json.dumps(encode_state(decode_state(state), lambda data: data))) == state
    assert "tercet." not in json.dumps(state)


@pytest.mark.parametrize("damage", [{"version": 9}, {"memory": {}}, {"verifier": {"motion": 1}}])
def test_a_damaged_state_is_the_fault_of_the_file(damage, recorded):
    with tercet.open_recording(recorded) as recording:
        state = recording.state(0) | damage
    change(recorded, "UPDATE states SET data = ?", zstandard.compress(json.dumps(state).encode()))
    with pytest.raises(tercet.TercetError, match="damaged"):
        tercet.replay(recorded)
