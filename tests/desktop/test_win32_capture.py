"""Capture on Windows: the real duplicator process on a mock of dxcam, beside a mock of GDI; and ghosts."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tercet.core.geometry import Point, Rect
from tercet.core.ports import UNCHANGED
from tercet.desktop import view as view_module
from tercet.desktop.surfaces import Surface
from tercet.desktop.view import View
from tercet.desktop.win32 import duplication, ghosts
from tercet.desktop.win32.duplication import Cursor, Duplication
from tests.programs import until

SCREEN = Rect(-400, -50, 1000, 350)
MONITORS = Rect(0, 0, 600, 300), Rect(-400, -50, 400, 300)
GAME = Rect(-30, 200, 100, 120)  # across both monitors, the gap below one, and the screen's edge
INSIDE, FAR = Cursor(7, Point(10, 220)), Cursor(7, Point(590, 0))


class Desktop:
    """The window system and GDI. `distort` turns the desktop into what duplication shows."""

    failure = ""

    def __init__(self, folder):
        self.folder, self.rect, self.cursor = folder, GAME, INSIDE
        self.picture = np.zeros((SCREEN.height, SCREEN.width, 4), np.uint8)
        self.distort, self.presented, self.copies, self.black = lambda picture: None, 0, 0, False
        for monitor in MONITORS:
            self.at(monitor)[...] = np.random.default_rng(0).integers(1, 200, self.at(monitor).shape)
        self.present()
        self.capture = Duplication(self, lambda: self.cursor)

    def at(self, rect, picture=None):
        return (self.picture if picture is None else picture)[rect.moved(-SCREEN.x, -SCREEN.y).slices]

    def present(self):
        self.presented += 1
        self.distort(shown := self.picture.copy())
        np.savez(self.folder / "new.npz", picture=shown, number=self.presented)
        (self.folder / "new.npz").replace(self.folder / "frame.npz")

    def paint(self, rect, grey):
        self.at(rect)[...] = grey
        self.present()

    def truth(self, rect=None):
        rect = rect or self.rect
        part, picture = rect.overlap(SCREEN), np.zeros((rect.height, rect.width, 4), np.uint8)
        picture[part.moved(-rect.x, -rect.y).slices] = self.at(part)
        return picture

    def grab(self, rect, screen):
        self.copies += 1
        return None if (self.folder / "locked").exists() else self.truth(rect) * np.uint8(not self.black)

    def attach(self):
        self.status = self.capture.check(SCREEN)
        self.view, self.shown = View(self, self.capture), None
        self.view.attach("Game", 0)
        for grey in range(duplication.SETTLED + 1):
            self.paint(Rect(0, 201, 1, 1), grey)
            self.tick()

    def tick(self):
        """Whether a picture came, and how many copies GDI made. The frame must be true either way."""
        self.copies = 0
        picture = self.view.grab()
        self.shown = self.shown if picture is UNCHANGED else picture
        assert np.array_equal(self.shown[..., :3], self.truth()[..., :3]) and self.shown[..., 3].min() == 255
        return picture is not UNCHANGED, self.copies

    def surfaces(self):
        return (Surface(1, "Game", self.rect, self.rect, (1,)),)

    def screen(self):
        return SCREEN

    def idle(self):
        return False

    def drawn(self, rect):
        return self.capture.changed(rect, SCREEN)

    def focused(self):
        return self.surfaces()[0]

    def activate(self, surface):
        pass


STILL, DUPLICATED, COPIED = (False, 0), (True, 0), (True, 1)


@pytest.fixture
def desktop(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parent / "mocks" / "windows")
    monkeypatch.setenv("TERCET_MOCK_DXCAM", str(tmp_path))
    monkeypatch.setattr(duplication, "PATIENCE", 30)
    for name in ("FIRST_AUDIT", "SLOWEST_AUDIT"):
        monkeypatch.setattr(view_module, name, 1000)
    machine = Desktop(tmp_path)
    yield machine
    machine.capture.close()


def test_only_a_change_in_the_window_is_captured_and_dxcam_stays_out_of_this_process(desktop):
    desktop.attach()
    assert desktop.status.status == "ok" and "dxcam" not in sys.modules
    assert desktop.tick() == STILL
    desktop.paint(Rect(300, 10, 50, 50), 255)
    assert desktop.tick() == STILL
    for place in (Rect(-20, 210, 5, 5), Rect(40, 290, 5, 5)):
        earlier, kept = desktop.shown, desktop.shown.copy()
        desktop.paint(place, 255)
        assert (desktop.tick(), desktop.tick()) == (DUPLICATED, STILL) and np.array_equal(earlier, kept)
    desktop.rect = Rect(290, 0, 100, 100)  # another window is selected, and no frame is presented
    assert (desktop.tick(), desktop.tick()) == (DUPLICATED, STILL)


def test_a_pointer_that_is_drawn_into_duplicates_never_reaches_a_frame(desktop):
    def draw_pointer(picture):
        if desktop.cursor:
            desktop.at(Rect(*desktop.cursor.place, 9, 9), picture)[...] = 255

    desktop.distort, desktop.cursor = draw_pointer, FAR
    desktop.attach()
    desktop.paint(Rect(40, 290, 5, 5), 255)
    assert desktop.tick() == DUPLICATED
    for grey, cursor in enumerate([*[INSIDE] * 5, Cursor(7, Point(-35, 210)), None, None]):
        desktop.cursor = cursor
        desktop.tick()  # the duplicate lags behind the pointer
        desktop.paint(Rect(40, 290, 5, 5), grey)
        desktop.tick()
    assert desktop.tick() == STILL


def test_with_other_colours_as_under_hdr_duplication_only_says_when_to_capture(desktop):
    desktop.distort = lambda picture: np.add(picture, 20, out=picture)
    desktop.attach()
    desktop.paint(Rect(40, 290, 5, 5), 255)
    assert (desktop.tick(), desktop.tick()) == (COPIED, STILL)


def test_exclusive_full_screen_that_gdi_shows_as_black_is_duplicated(desktop):
    desktop.black = True
    desktop.attach()
    desktop.view.invalidate()
    assert desktop.tick() == COPIED and desktop.shown[..., :3].any()


def test_after_a_change_that_duplication_missed_every_tick_captures_until_it_reports_again(desktop):
    desktop.attach()
    desktop.at(Rect(40, 290, 5, 5))[...] = 255
    desktop.view.invalidate()  # as an audit does
    assert desktop.tick() == COPIED
    desktop.at(Rect(40, 290, 5, 5))[...] = 254
    assert desktop.tick() == COPIED
    desktop.present()
    assert (desktop.tick(), desktop.tick()) == (COPIED, STILL)


def test_where_it_is_not_supported_gdi_captures_every_tick_and_the_doctor_says_why(desktop):
    (desktop.folder / "unsupported").touch()
    desktop.attach()
    assert desktop.status.status == "warning" and "feature level is not supported" in desktop.status.found
    assert (desktop.tick(), desktop.tick()) == (COPIED, COPIED)


def test_a_frozen_program_falls_back_too(desktop, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    desktop.attach()
    assert "frozen" in desktop.status.found and desktop.tick() == COPIED


def test_a_locked_session_gives_no_frames_and_does_not_stop_the_tick(desktop, monkeypatch):
    desktop.attach()
    monkeypatch.setattr(duplication, "PATIENCE", 0.01)
    (desktop.folder / "locked").touch()
    assert desktop.view.grab() is None
    monkeypatch.setattr(duplication, "PATIENCE", 1000)
    assert desktop.view.grab() is None
    desktop.paint(Rect(40, 290, 5, 5), 255)
    (desktop.folder / "locked").unlink()
    until(lambda: desktop.tick() == STILL)


def test_a_crash_of_the_duplicator_costs_no_frame_and_it_is_started_again(desktop, monkeypatch):
    desktop.attach()
    monkeypatch.setattr(duplication, "RETRY", 1000)
    (desktop.folder / "crash").touch()
    desktop.paint(Rect(40, 290, 5, 5), 255)
    assert (desktop.tick(), desktop.tick()) == (COPIED, COPIED)
    (desktop.folder / "crash").unlink()
    monkeypatch.setattr(duplication, "RETRY", 0)
    until(lambda: desktop.tick() == STILL)


EDITOR = Surface(1, "notes.txt", Rect(2, 2, 6, 6), Rect(1, 1, 8, 8), (10,), ("notepad", "Notepad"))
GHOST = Surface(2, "notes.txt (Not Responding)", EDITOR.client, EDITOR.outer, (99,), ("dwm", "Ghost"))


def test_a_ghost_is_listed_once_as_the_hung_window_where_the_ghost_is():
    moved = replace(GHOST, client=GHOST.client.moved(5, 0), outer=GHOST.outer.moved(5, 0))
    other = replace(EDITOR, id=3)
    listed = ghosts.without_hidden([EDITOR, other, ghosts.in_place_of(moved, replace(EDITOR, shown=False))])
    assert listed == (other, replace(EDITOR, client=moved.client, outer=moved.outer, hung=True))


def test_a_ghost_that_turns_white_shows_no_change_but_what_lies_over_and_beside_it_does():
    freezer, rect, hung = ghosts.Freezer(), Rect(0, 0, 12, 10), ghosts.in_place_of(GHOST, EDITOR)
    dialog = Surface(3, "End program?", Rect(2, 2, 2, 2), Rect(2, 2, 2, 2), (20,))

    def seen(grey, *surfaces):
        """The greys in the window, under the dialog and beside the window."""
        picture = freezer.keep_still(np.full((10, 12, 4), grey, np.uint8), rect, surfaces)
        return [picture[place][0] for place in ((6, 6), (2, 2), (5, 11))]

    assert seen(10, EDITOR) == [10, 10, 10]
    assert seen(20, hung) == [10, 10, 20]
    assert seen(30, hung, dialog) == [10, 30, 30]
    assert seen(40, hung) == [10, 40, 40]
    assert seen(50, EDITOR) == [50, 50, 50]
