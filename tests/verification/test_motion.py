"""Motion regions: each kind of motion gets its class, and what has been learnt can be saved."""

import json
from collections import Counter

import numpy as np
import pytest

from tercet.core.geometry import Point
from tercet.core.images import as_bgra
from tercet.sensors.changes import ChangeMap
from tercet.verification.motion import Motion
from tercet.verification.regions import Kind
from tests.verification.scenes import box, shop, write
from tests.verification.test_reacted import pulse
from tests.verification.test_settling import BUSY, IDLE

FPS = 20


def film(scene, seconds, fps=FPS):
    changes = ChangeMap(None)
    for step in range(int(seconds * fps)):
        yield step / fps, changes.advance(as_bgra(scene(step / fps)), fresh=True)


def drawn(draw):
    return lambda t: draw(shop(), t)


@pytest.mark.parametrize(
    ("scene", "kind", "period"),
    [
        (drawn(IDLE["caret"]), Kind.CARET, 0.53),
        (drawn(IDLE["block cursor"]), Kind.CARET, 0.3),
        (drawn(IDLE["clock"]), Kind.CLOCK, 1),
        (lambda t: pulse(t / 2), Kind.PULSE, None),
        (drawn(IDLE["slow pulse"]), Kind.GLOW, None),
        (lambda t: BUSY["bar of characters"](shop(), max(0, t - 3.5)), Kind.SPINNER, 0.7),
        (drawn(IDLE["roaming sprite"]), Kind.MOVER, None),
        (lambda t: box(shop(), 150, 20 + 18 * int(t), 36, 18), Kind.MOVER, None),
        (drawn(IDLE["3D view"]), Kind.OTHER, None),
        (lambda t: box(shop(), 40, 60, 200, 100, 40 + int(t / 2) * 70 % 200), Kind.TIMER, 2),
    ],
)
def test_a_region_has_one_class_and_a_period(scene, kind, period):
    motion = Motion()
    late = [each for time, frame in film(scene, 9) for each in motion.update(frame, time) if time > 5]
    assert Counter(region.kind for region in late).most_common(1)[0][0] is kind
    if period is not None:
        assert np.median([region.period for region in late]) == pytest.approx(period, abs=0.06)


def test_blinking_that_never_rests_keeps_no_slow_beat():
    motion, frames = (
        Motion(),
        film(lambda t: box(shop(), 150, 60, 20, 20, 200 * (round(t * FPS) // 2 % 2)), 4),
    )
    assert {each.kind for time, frame in frames for each in motion.update(frame, time)} == {Kind.OTHER}


def through_json(state):
    def store(array):
        return {"array": array.tolist(), "type": array.dtype.str}

    def load(data):
        return np.array(data["array"], data["type"]) if "array" in data else data

    return json.loads(json.dumps(state, default=store, allow_nan=False), object_hook=load)


def busy_screen(t):
    picture = IDLE["roaming sprite"](pulse(t), t)
    write(picture, f"10:42:{int(t + 18.3)}", 10, 170)
    box(picture, 300, 60, int(t / 0.53) % 2, 18)
    box(picture, 200, 40, 60, 30, 120 + 25 * np.sin(t * 2))
    return box(picture, 220, 165, 90, 30, 40 + int(t / 1.5) * 70 % 200)


def crowded_screen(t):
    """So much changes that only every third frame is compared."""
    return np.broadcast_to(((np.arange(800) + int(t * 300)) % 256).astype(np.uint8)[:, None], (680, 800, 3))


def go_on(motion, frames):
    seen = []
    for time, frame in frames:
        if time % 2.5 == 1:
            motion.note_input(time, time + 0.02, Point(5, 5))
            motion.forget_effects(time)
        seen.append([repr(region) for region in motion.update(frame, time)])
    return seen


@pytest.mark.parametrize(
    ("scene", "fps", "cut", "seconds"),
    [*((busy_screen, FPS, cut, 9) for cut in (0, 1, 47, 122)), (crowded_screen, 30, 5, 0.3)],
)
def test_a_restored_motion_goes_on_as_the_saved_one_does(scene, fps, cut, seconds):
    frames, saved, restored = list(film(scene, seconds, fps)), Motion(), Motion()
    saved.pace = 1 / fps
    go_on(saved, frames[:cut])
    state = saved.state()
    expected = go_on(saved, frames[cut:])  # which must not change the state that was taken
    restored.restore(through_json(state), frames[cut - 1][1] if cut else None)
    assert any(expected)
    assert go_on(restored, frames[cut:]) == expected
    np.testing.assert_equal(restored.state(), saved.state())


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state.update(version=0),
        lambda state: state.pop("bursts"),
        lambda state: state.update(regions=7),
        lambda state: state.update(pace_s="fast"),
        lambda state: state.update(inputs_s=[[1]]),
        lambda state: state["regions"][0].update(kind="comet"),
        lambda state: state["regions"][0].update(rect=[0, 0, 300, 200]),
        lambda state: state["regions"][0].update(time_s=float("nan")),
        lambda state: state["maps"].update(last_s=state["maps"]["last_s"][1:]),
        lambda state: state["maps"].update(drift=state["maps"]["drift"].astype(np.float64)),
        lambda state: state["maps"].update(onset_s=state["maps"]["onset_s"].tolist()),
        lambda state: state["maps"].update(skipped=1),
    ],
)
def test_a_damaged_state_is_refused_and_changes_nothing(damage):
    frames, saved, restored = list(film(busy_screen, 1)), Motion(), Motion()
    go_on(saved, frames)
    damage(state := saved.state())
    with pytest.raises(ValueError, match="the saved motion is unusable"):
        restored.restore(state, frames[-1][1])
    assert restored.state() == Motion().state()
