"""Which window a name means, what it owns, and where its pixels lie on screens that cannot be had here."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import mss
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tercet.core.errors import TercetError
from tercet.core.geometry import Point, Rect
from tercet.desktop.capture import Capture
from tercet.desktop.surfaces import Surface, family, find
from tercet.desktop.view import View

BOX = Rect(10, 10, 40, 30)
TWO_MONITORS = Rect(-200, -50, 500, 250)  # the second lies left of the primary, and higher


def surface(number, title, rect=BOX, program=1, **fields):
    return Surface(number, title, rect, rect, (program,), **fields)


class Machine:
    """A window system and an mss whose every pixel holds the point that it shows."""

    def __init__(self, *windows, scale=1):
        self.windows, self.scale, self.during_capture = list(windows), scale, []

    def view(self, name):
        view = View(self, Capture(lambda: SimpleNamespace(grab=self.grab, close=lambda: None)))
        view.attach(name, wait=0)
        return view

    def grab(self, box):
        left, top, right, bottom = box
        assert TWO_MONITORS.encloses(Rect(left, top, right - left, bottom - top))
        if self.during_capture:
            self.during_capture.pop()()
        xs, ys = (
            np.arange(*span, dtype=np.int16).repeat(self.scale) for span in ((left, right), (top, bottom))
        )
        raw = bytearray(np.stack(np.meshgrid(xs, ys), axis=-1).tobytes())
        return SimpleNamespace(raw=raw, width=len(xs), height=len(ys))

    def surfaces(self):
        return tuple(self.windows)

    def screen(self):
        return TWO_MONITORS

    def idle(self):
        return False

    def drawn(self, rect):
        return True

    def focused(self):
        return self.windows[-1]

    def activate(self, surface):
        pass


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(-239, 299), st.integers(-79, 199), st.sampled_from([1, 2]), st.sampled_from(["Game", None])
)
def test_a_click_lands_where_it_was_seen_at_any_scale_and_origin(x, y, scale, name):
    view = Machine(surface(1, "Game", Rect(x, y, 40, 30)), scale=scale).view(name)
    shown, layout = view.grab().view(np.int16), view.layout()
    height, width = shown.shape[:2]
    assert (width, height) == ((40 * scale, 30 * scale) if name else (500 * scale, 250 * scale))
    for pixel in (
        Point(a, b) for a in (0, 1, width // 2, width - 1) for b in (0, 1, height // 2, height - 1)
    ):
        place = layout.to_hands.point(pixel)
        covered = any(window.rect.contains(pixel) for window in layout.above)
        assert covered != TWO_MONITORS.contains(place)
        assert tuple(shown[pixel.y, pixel.x]) == ((0, 0) if covered else place)


def test_a_window_that_moves_during_the_capture_is_captured_again():
    machine = Machine(surface(1, "Game"))
    view = machine.view("Game")

    def move():
        machine.windows[0] = surface(1, "Game", machine.windows[0].client.moved(5, 0))

    machine.during_capture = [move]
    assert tuple(view.grab().view(np.int16)[0, 0]) == view.layout().to_hands.point(Point(0, 0)) == (15, 10)
    machine.during_capture = [move] * 10
    assert view.grab() is None


def test_a_capture_that_fails_gives_no_picture_and_the_next_one_works():
    def fail():
        raise mss.ScreenShotError("locked")

    machine = Machine(surface(1, "Game"))
    view = machine.view("Game")
    machine.during_capture = [fail]
    assert view.grab() is None and view.grab() is not None
    machine.during_capture = [fail]
    with pytest.raises(TercetError, match="cannot be captured: locked"):
        machine.view("Game")


def test_a_window_that_its_program_replaces_is_followed_but_an_older_one_is_not():
    other = surface(1, "Game (save 2)")
    machine = Machine(other, surface(2, "Game"))
    view = machine.view("Game")
    machine.windows = [other, surface(3, "Game", program=2)]
    assert view.grab() is None
    machine.windows.append(surface(4, "Game, full screen"))
    assert view.grab() is not None and view.layout().title == "Game, full screen"


def test_a_click_through_overlay_hides_nothing_but_a_tooltip_does():
    machine = Machine(surface(1, "Game"))
    view = machine.view("Game")
    machine.windows += [
        surface(2, "Recorder", TWO_MONITORS, program=2, veil=True),
        surface(3, "Tip", Rect(45, 35, 20, 20), kind="notice", veil=True),
    ]
    view.grab()
    assert [(w.title, w.ours, w.rect) for w in view.layout().above] == [("Tip", True, (35, 25, 5, 5))]


@pytest.mark.parametrize(
    ("name", "found"),
    [("NOTES", 1), ("editor", 2), ("todo", 3), ("STRASSE", 4), ("edit", 5), ("tip", None), ("run", None)],
)
def test_a_name_means_the_exact_match_then_the_top_main_window(monkeypatch, name, found):
    monkeypatch.setattr(sys, "argv", ["/usr/bin/tercet", "run", "todo.yaml"])
    surfaces = [
        surface(1, "Notes"),
        surface(2, "Old notes", classes=("editor",)),
        surface(3, "todo.txt"),
        surface(4, "Straße"),
        surface(5, "About the editor"),
        surface(6, "Edit todo", kind="dialog"),
        surface(7, "notes", kind="popup"),
        surface(8, "tip", kind="notice"),
        surface(9, "me@home: tercet run todo.yaml"),
    ]
    assert getattr(find(name, surfaces), "id", None) == found


def test_a_window_owns_its_dialogs_and_menus_but_not_a_second_document():
    app = {"classes": ("app",)}
    surfaces = [
        main := surface(1, "one.txt", group=9, **app),
        dialog := surface(2, "Save As", program=2, kind="dialog", owner=1),
        surface(3, "Replace?", program=2, kind="dialog", owner=2),
        surface(4, "", kind="popup", **app),
        surface(5, "Colours", program=3, kind="dialog", group=9),
        surface(6, "two.txt", **app),
        surface(7, "Save As", kind="dialog", owner=6, **app),
        surface(8, "one.txt", program=4, **app),
        replace(main, id=10, program=(5,), group=0, owner=10),
    ]
    assert family(main, surfaces) == {1, 2, 3, 4, 5}
    assert family(dialog, surfaces) == {2, 3}
