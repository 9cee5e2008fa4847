"""What the runtime relies on in any Screen, Hands and Windows."""

import numpy as np
import pytest

from tercet.core.geometry import Point, Rect
from tercet.core.keys import BUTTONS
from tercet.core.ports import Layout


def picture(machine):
    """The next new picture."""
    return machine.until(lambda: isinstance(new := machine.ports.screen.grab(), np.ndarray) and [new])[0]


def layout(machine):
    machine.ports.screen.grab()
    return machine.ports.windows.layout() if machine.ports.windows else Layout()


def press(hands, *keys):
    for key in keys:
        hands.key(key, True)
    for key in reversed(keys):
        hands.key(key, False)


def test_the_first_grab_is_a_picture(machine):
    first = machine.ports.screen.grab()
    assert (first.dtype, first.shape) == (np.uint8, (*reversed(machine.size), 4))
    assert (machine.ports.windows is None) == ("windows" in machine.lacks)


@pytest.mark.needs("windows")
def test_the_frame_shows_the_window_which_has_the_focus(machine):
    seen = layout(machine)
    assert machine.ports.windows.focused().ours
    assert (seen.title, seen.above) == (machine.title, ()) and machine.title in seen.titles


def test_a_change_shows_in_a_new_array_and_the_old_one_stands(machine):
    first = picture(machine)
    kept = first.copy()
    machine.change()
    machine.until(lambda: not np.array_equal(picture(machine), kept))
    assert machine.ports.screen.fresh and np.array_equal(first, kept)


@pytest.mark.needs("mouse")
def test_a_click_lands_where_it_was_seen(machine):
    hands, windows = machine.ports.hands, machine.ports.windows
    place = layout(machine).to_hands.point(machine.target)
    hands.move(*place)
    if windows is not None:
        assert windows.pointer() == (None if "pointer" in machine.lacks else place)
        assert windows.under(*place).ours and not windows.grabbed()
    assert machine.clicks() == 0
    hands.button("left", True)
    hands.button("left", False)
    machine.until(lambda: machine.clicks() == 1)


@pytest.mark.needs("mouse")
def test_look_moves_the_pointer_from_where_it_is(machine):
    start = layout(machine).to_hands.point(machine.target)
    hands, windows = machine.ports.hands, machine.ports.windows
    hands.move(start.x - 3, start.y + 2)
    hands.look(3, -2)  # so little that no system accelerates it
    assert windows is None or windows.pointer() == (None if "pointer" in machine.lacks else start)
    hands.button("left", True)
    hands.button("left", False)
    machine.until(lambda: machine.clicks() == 1)


def test_any_text_arrives_exactly(machine):
    text = "aZ /@" if "unicode" in machine.lacks else "aZ /@ é€ 日本"
    for character in text:
        machine.ports.hands.type(character)
    machine.until(lambda: machine.typed().endswith(text[-1]))
    assert machine.typed() == text


def test_keys_are_known_by_name_and_modifiers_hold(machine):
    for keys in (["a"], ["x"], ["backspace"], ["shift", "b"], ["7"], ["left"], ["/"], ["?"], ["space"]):
        press(machine.ports.hands, *keys)
    machine.until(lambda: machine.typed() == "aB/? 7")


@pytest.mark.needs("windows", "echo")
def test_each_press_is_echoed_at_once_and_only_once(machine):
    hands, windows = machine.ports.hands, machine.ports.windows
    hands.move(*layout(machine).to_hands.point(Point(5, 100)))
    windows.presses()
    for key in ("a", "/", "shift", "ctrl_right", "f7", "escape", "pause", "down", "numpad_5"):
        hands.key(key, True)
        assert list(windows.presses()) == [key]
        hands.key(key, False)
        assert list(windows.presses()) == []
    hands.type("é")
    assert len(windows.presses()) >= 1
    for button in BUTTONS:
        hands.button(button, True)
        assert list(windows.presses()) == [f"mouse:{button}"]
        hands.button(button, False)


def test_releasing_what_is_not_down_does_nothing(machine):
    machine.ports.hands.key("q", False)
    machine.ports.hands.type("a")
    machine.until(lambda: machine.typed() == "a")


@pytest.mark.needs("windows")
def test_a_dialog_is_ours_and_covers_the_frame_until_it_is_selected(machine):
    windows = machine.ports.windows
    assert not windows.select(machine.dialog)
    machine.open_dialog()
    (dialog,) = machine.until(lambda: layout(machine).above)
    machine.until(lambda: machine.dialog in layout(machine).titles)
    assert dialog.ours and Rect(0, 0, *machine.size).encloses(dialog.rect)
    under = windows.under(*layout(machine).to_hands.point(dialog.rect.centre))
    assert (under.title, under.ours) == (machine.dialog, True)

    assert windows.select(machine.dialog.lower()[:5])
    height, width = picture(machine).shape[:2]
    seen = windows.layout()
    assert (seen.title, seen.above) == (machine.dialog, ()) and width < machine.size[0]
    inset = 1 + getattr(machine, "rounding", 0)  # a Mac's windows have round corners
    assert windows.under(*seen.to_hands.point(Point(width - inset, height - inset))).title == machine.dialog

    machine.close_dialog()
    machine.until(lambda: layout(machine).title == machine.title)


@pytest.mark.needs("windows")
def test_a_live_program_is_never_taken_for_hung(machine):
    machine.ports.windows.ping()
    machine.until(lambda: machine.ports.windows.answered() in (True, None))
