"""A Screen that says where it has drawn gives the same frames, verdicts and replay as one that does not."""

import numpy as np
import pytest
from hypothesis import given

import tercet
from tercet.core.geometry import Rect
from tercet.desktop.vnc.framebuffer import Framebuffer
from tercet.sensors.changes import ChangeMap
from tests.panel import SENSORS, Panel
from tests.sensors.test_kernels import edited, edits, seeded, seeds

LAMP_A = (10, 10, 20, 20)


@seeded
@given(seeds, edits)
def test_the_change_map_is_the_same_with_damage(seed, frames):
    told, untold = ChangeMap(), ChangeMap()
    for image, strokes in zip(edited(seed, frames), [[], *frames], strict=True):
        damage = [Rect(x, y, 1 + width // 8, 1 + height // 8) for (x, y, width, height), *_ in strokes]
        frame = told.advance(image, damage=[*damage, Rect(-50, -50, 60, 60), Rect(140, 90, 500, 500)])
        assert np.array_equal(frame.stamps, untold.advance(image).stamps)
        assert np.array_equal(frame.image[..., :3], image[..., :3])


class Telling(Panel):
    rects = (LAMP_A,)

    def damaged_rects(self):
        return self.rects


def test_only_the_damaged_rectangles_are_compared_and_the_run_replays(tmp_path):
    panel = Telling(a=lambda panel: panel.lit.add("a"), d=lambda panel: panel.lit.add("d"))
    with panel.attach(record=tmp_path) as runtime:
        assert runtime.act(tercet.press("a"), "a").outcome == "confirmed"
        assert runtime.act(tercet.press("d"), "d").outcome == "refuted"
        panel.rects = None
        assert runtime.wait("d").outcome == "confirmed"
    assert tercet.replay(runtime.recording).identical


def test_a_wrapper_that_changes_the_pictures_does_not_hand_on_the_damage():
    class Wrapper:
        def __getattr__(self, name):
            return getattr(panel, name)

        def grab(self):
            picture = panel.grab()
            picture[10:30, 100:120] = picture[10:30, 10:30]
            return picture

    panel = Telling(a=lambda panel: panel.lit.add("a"))
    with tercet.attach(sensors=SENSORS, screen=Wrapper(), hands=panel, clock=panel.clock) as runtime:
        assert runtime.act(tercet.press("a"), "d").outcome == "confirmed"


def test_damage_that_is_no_rectangle_stops_the_run():
    panel = Telling()
    panel.rects = [(1.5, 2)]
    with panel.attach() as runtime, pytest.raises(tercet.TercetError, match="damaged_rects"):
        runtime.act(tercet.press("a"), "a")
        runtime.act(tercet.press("a"), "a")


def test_vnc_adds_up_the_updates_between_two_grabs():
    framebuffer, rects = Framebuffer(64, 48), [Rect(0, 0, 64, 48), Rect(1, 2, 3, 4), Rect(40, 30, 5, 5)]
    pictures = []
    for level, rect in enumerate(rects):
        framebuffer.put(rect, np.full(3, level, np.uint8))
        pictures.append(framebuffer.commit())
    assert [int(picture.sum()) - 64 * 48 * 255 for picture in pictures] == [0, 36, 186]
    assert framebuffer.damage(pictures[0], pictures[2]) == rects[1:]
    assert framebuffer.damage(pictures[1], pictures[2]) == rects[2:]
    assert framebuffer.damage(pictures[0].copy(), pictures[2]) is None
