import numpy as np
import pytest

from tercet.core.geometry import Point, Rect
from tercet.core.images import as_bgra
from tercet.grounding.marks import marks_of
from tercet.sensors.readers import Readers
from tercet.worlds import open_world
from tercet.worlds.desk.layout import CONTROLS
from tests.sensors.templates.screens import shot

# A check box or a radio button has one mark with its label.
BESIDE_A_LABEL = {"checked", "unchecked", "radioon", "radiooff"}


def marks_in(image):
    return marks_of(Readers().elements.of(as_bgra(image)))


def missed(truth, found):
    def hit(rect):
        return any(
            rect.contains(f.centre) and f.contains(rect.centre) and f.area <= 2.5 * rect.area for f in found
        )

    return {name for name, rect in truth.items() if not hit(rect)}


@pytest.mark.parametrize("program", ["liberation", "carlito", "galculator"])
@pytest.mark.parametrize("scale", [100, 200])
def test_the_controls_of_real_programs_are_found_and_little_else(program, scale):
    screen = shot(f"{program}_{scale}")
    found = marks_in(screen.image)
    assert missed(screen.controls, found) <= BESIDE_A_LABEL
    assert len(found) <= len(screen.controls) + 10


def test_every_control_of_the_desk_is_found_and_the_gaps_between_them_are_not():
    found = marks_in(open_world("desk").ports.screen.grab())
    assert missed({control.name: control.rect for control in CONTROLS}, found) == set()
    for gap in (Point(162, 188), Point(116, 154), Point(400, 400), Point(300, 338)):
        assert not any(rect.contains(gap) for rect in found)


def test_a_sentence_is_no_control():
    screen = shot("liberation_100")
    assert max(rect.y for rect in marks_in(screen.image)) <= screen.controls["order1038"].y


def test_controls_come_in_reading_order():
    screen = shot("liberation_100")
    first = marks_in(screen.image)[:30]
    assert all(screen.controls[f"item{number}"].contains(rect.centre) for number, rect in enumerate(first, 1))


def test_a_tick_of_the_clock_moves_no_other_control():
    world, clock = open_world("desk"), Rect(540, 0, 100, 40)
    before = marks_in(world.ports.screen.grab())
    world.ports.clock.sleep_until(4444)
    after = marks_in(world.ports.screen.grab())
    assert len(before) == len(after)
    assert all(one == other or clock.encloses(other) for one, other in zip(before, after, strict=True))


@pytest.mark.parametrize("shape", [(1, 1), (3, 500, 3), (200, 300, 4)])
def test_an_empty_picture_has_none_and_noise_breaks_nothing(shape):
    assert marks_in(np.full(shape, 200, np.uint8)) == ()
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert all(Rect(0, 0, shape[1], shape[0]).encloses(rect) for rect in marks_in(noise))


@pytest.mark.live
def test_the_menus_of_a_live_editor_are_found(mousepad):
    import mss

    from tests.programs import until

    menus = {
        name: mousepad.on_screen(mousepad.rect("menu", name)) for name in ("File", "Edit", "View", "Help")
    }
    with mss.MSS() as capture:
        assert until(lambda: not missed(menus, marks_in(np.array(capture.grab(capture.monitors[0])))))
