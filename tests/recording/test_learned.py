"""What the runtime has learnt survives a gap, whatever fields its parts have."""

import json
from collections import Counter, deque
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import zstandard

import tercet
from tercet.core.geometry import Rect
from tercet.core.recent import Recent
from tercet.core.times import Times
from tercet.playback import recorder, snapshots
from tercet.runtime.distrust import Distrust
from tercet.verification.motion import Motion
from tests.commands import in_process
from tests.recording.agent import Noisy, toggle
from tests.recording.stories import change, counting


def stored(**parts):
    return json.loads(json.dumps(snapshots.as_json(snapshots.take(SimpleNamespace(**parts), ()))))


def loaded(saved, **new):
    snapshots.put(owner := SimpleNamespace(**new), saved, None, ())
    return owner


def test_replay_resumes_after_a_gap_with_the_glyphs_and_the_motion(tmp_path, capsys):
    path = counting(tmp_path).recording
    with tercet.open_recording(path) as recording:
        ticks = recording.state_ticks()
        state = recording.state(ticks[2])
    assert state["glyphs"]
    assert state["sight"]["motion"]
    change(path, "DELETE FROM ticks WHERE tick BETWEEN 5 AND ?", ticks[2] - 3)
    result = tercet.replay(path)
    assert (result.first_difference, result.verdicts, result.skipped) == (None, 2, 2)
    assert [(gap.first_tick, gap.last_tick) for gap in result.gaps] == [(5, ticks[2] - 1)]
    assert "2 more in the gaps" in in_process(capsys, "replay", path).out


def test_sensors_that_were_defined_in_a_gap_are_known_after_it(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "STATES", 1 << 40)
    with Noisy(noise=16).attach(record=tmp_path) as runtime:
        toggle(runtime)
        runtime.define("lit = region_brightness([10, 10, 20, 20]) > 0.35")
        assert runtime.act(tercet.press("t"), "not lit").outcome == "confirmed"
    with tercet.open_recording(runtime.recording) as recording:
        last = recording.state_ticks()[-1]
    change(runtime.recording, "DELETE FROM ticks WHERE tick BETWEEN 5 AND ?", last - 1)
    result = tercet.replay(runtime.recording)
    assert (result.first_difference, result.verdicts) == (None, 1)


def test_a_field_that_the_judge_gains_is_saved_unasked(tmp_path, monkeypatch):
    """This judge is blind for a while after it starts, so a replay that forgot its count would differ."""
    start, update = Motion.__init__, Motion.update

    def counting_update(self, frame, now):
        self.calls["update"] += 1
        return update(self, frame if self.calls["update"] not in range(2, 12) else None, now)

    monkeypatch.setattr(Motion, "__init__", lambda self: start(self) or setattr(self, "calls", Counter()))
    monkeypatch.setattr(Motion, "update", counting_update)
    monkeypatch.setattr(recorder, "STATES", 1 << 40)
    with Noisy(noise=16).attach(record=tmp_path) as runtime:
        for _ in range(3):
            toggle(runtime)
        assert runtime._engine.context.pipeline.motion.calls["update"] == runtime.pace.ticks
    with tercet.open_recording(runtime.recording) as recording:
        last = recording.state_ticks()[-1]
    change(runtime.recording, "DELETE FROM ticks WHERE tick BETWEEN 5 AND ?", last - 1)
    result = tercet.replay(runtime.recording)
    assert (result.first_difference, result.verdicts) == (None, 1)


def test_parts_that_another_release_saved_are_learnt_again(recorded):
    with tercet.open_recording(recorded) as recording:
        state = recording.state(0)
    state["sight"] |= {"motion": {"tercet.verification.gone:Motion": {}}, "unheard_of": 1}
    del state["stage"]["patience"]
    change(recorded, "UPDATE states SET data = ?", zstandard.compress(json.dumps(state).encode()))
    assert tercet.replay(recorded).identical


def test_every_kind_of_part_comes_back():
    recent, distrust = Recent(2), Distrust()
    recent["a"] = 1.5
    distrust.failed("door", 3.0)
    plain = {
        "numbers": (1, -np.inf, np.float32(0.5), None, True, b"\0\xff"),
        "places": {Rect(1, 2, 3, 4): [Times(hold=1)], (1, "x"): {3, 4}},
        "queue": deque([1], 3),
        "recent": recent,
    }
    saved = stored(**plain, map=np.eye(2, dtype=np.float32), twice=[distrust, distrust], random=Random(4))
    back = loaded(saved, **dict.fromkeys(saved))
    assert {name: getattr(back, name) for name in plain} == plain
    assert (back.queue.maxlen, back.recent._limit, type(next(iter(back.places)))) == (3, 2, Rect)
    assert (back.map.dtype, back.map.tolist()) == (np.float32, [[1, 0], [0, 1]])
    assert back.twice[0] is back.twice[1]
    assert back.twice[0].holds("door", 4.0)
    assert back.random.random() == Random(4).random()


def test_a_value_gains_and_loses_fields():
    saved = stored(times=Times(hold=1, quiet=2))
    (fields,) = saved["times"].values()
    fields["gone"] = fields.pop("quiet")
    assert loaded(saved, times=None).times == Times(hold=1)


def test_what_is_no_data_is_left_out():
    @dataclass
    class Foreign:
        x: int = 0

    assert stored(kept=1, call=print, foreign=[Foreign()]) == {"kept": 1}


@pytest.mark.parametrize(
    "saved",
    [
        stored(part=np.zeros((3, 3)))["part"],
        stored(part=np.zeros((2, 2), np.uint8))["part"],
        "text",
        {"pathlib:Path": {}},
        {"tercet.core.files:Path": {}},
        {},
    ],
)
def test_a_part_of_another_shape_or_class_stays_new(saved):
    new = np.ones((2, 2))
    assert loaded({"part": saved}, part=new).part is new
    if isinstance(saved, dict) and "array" not in saved:
        assert loaded({"part": saved}, part=None).part is None
