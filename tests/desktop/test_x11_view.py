"""Finding, following and picturing windows on a real X server."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from Xlib import X, Xatom

from tercet.core.errors import PortError, TercetError
from tercet.core.geometry import Point, Rect
from tercet.core.ports import UNCHANGED
from tercet.desktop import open_desktop, view
from tercet.desktop.damage import equal_outside
from tercet.desktop.x11.connection import Connection
from tercet.desktop.x11.system import DAMAGE_SUBTRACT, X11
from tercet.desktop.xvfb import private_display
from tests.programs import Galculator, Thief, Witness, cover, until, xdotool

pytestmark = pytest.mark.live

BLUE, RED = (0xC0, 0x60, 0x20), (0, 0, 0xFF)


def shows(ports, colour, shape=None):
    """Waits for a new picture that is all this colour."""

    def seen():
        picture = ports.screen.grab()
        is_new = isinstance(picture, np.ndarray) and shape in (None, picture.shape[:2])
        return is_new and (picture[..., :3] == colour).all()

    return until(seen)


def layout(ports):
    ports.screen.grab()
    return ports.windows.layout()


def test_a_window_is_followed_when_it_moves_grows_and_is_renamed(witness, attach):
    ports = attach("wITn")
    shows(ports, BLUE, (200, 320))
    witness.rename("Żółć 日本")
    witness.place(500, 300, 400, 250)
    shows(ports, BLUE, (250, 400))
    until(lambda: layout(ports).title == "Żółć 日本")
    assert layout(ports).to_hands.point(Point(0, 0)) == witness.rect()[:2]
    assert layout(ports).above == ()


def test_the_part_off_the_screen_is_black_and_counts_as_covered(witness, attach):
    ports = attach("Witness")
    witness.place(-101, 100, 320, 200)
    until(lambda: witness.rect().x == -100)
    picture = until(lambda: isinstance(p := ports.screen.grab(), np.ndarray) and p[0, -1, 0] and [p])[0]
    assert picture.shape == (200, 320, 4)
    assert not picture[:, :100].any() and (picture[:, 100:, :3] == BLUE).all()
    assert [(window.ours, window.rect) for window in ports.windows.layout().above] == [
        (False, (0, 0, 100, 200))
    ]
    assert not ports.windows.under(-50, 150).ours


def test_there_is_no_picture_while_minimised_and_focus_brings_it_back(witness, attach):
    ports = attach("Witness")
    witness.minimise()
    until(lambda: ports.screen.grab() is None)
    assert "Witness" not in layout(ports).titles
    ports.windows.focus()
    shows(ports, BLUE, (200, 320))


def test_a_closed_window_is_not_mistaken_for_the_next_with_its_number(attach):
    with Witness():
        ports = attach("Witness")
    with Witness() as stranger:
        stranger.steal_focus()
        assert ports.screen.grab() is None
        assert not ports.windows.focused().ours


def test_opening_raises_and_focuses_the_window(witness, attach):
    with Thief(rect=(100, 100, 200, 100)):
        ports = attach("Witness")
        until(witness.has_focus)
        shows(ports, BLUE)


def test_it_works_without_a_window_manager(display, monkeypatch):
    with private_display((640, 480), window_manager=False) as bare:
        monkeypatch.setenv("DISPLAY", bare)
        with Witness() as witness, Witness("Other", (100, 100, 50, 50), "red"):
            monkeypatch.setenv("DISPLAY", display)
            ports = open_desktop("Witness", display=bare)
            try:
                shows(ports, BLUE, (200, 320))
                assert ports.windows.focused().ours
                ports.hands.type("é")
                until(lambda: witness.typed() == "é")
            finally:
                ports.close()


def test_dialogs_and_menus_are_ours_and_another_instance_is_not(witness, attach):
    ports = attach("Witness")
    witness.open("Dialog", [500, 100, 100, 100], "dialog")
    witness.open("Menu", [100, 150, 50, 50], "menu")
    witness.open("Palette", [700, 100, 100, 100], "window")
    with Witness(rect=(300, 200, 200, 200)) as twin:
        twin.steal_focus()
        assert all(ports.windows.under(x, 170).ours for x in (550, 120, 750))
        assert not ports.windows.under(350, 250).ours and not ports.windows.focused().ours
        assert sorted(window.ours for window in layout(ports).above) == [False, True]


def test_a_real_menu_is_ours_only_to_its_own_instance(galculator, attach):
    ours = attach("galculator")
    galculator.move(20, 20)
    with Galculator() as other:
        theirs = attach("galculator")
        assert layout(theirs).to_hands.point(Point(0, 0)) == other.origin()
        assert not theirs.windows.grabbed()
        xdotool("mousemove", *other.on_screen(other.rect("menu", "View")).centre, "click", 1)
        until(lambda: [window.ours for window in layout(theirs).above] == [True])
        assert theirs.windows.grabbed() and theirs.windows.focused().ours
        assert not ours.windows.focused().ours


def test_a_file_dialog_is_selected_and_the_frame_returns_when_it_closes(mousepad, attach):
    ports = attach("mousepad")
    assert not ports.windows.select("Save As")
    xdotool("key", "ctrl+shift+s")
    until(lambda: "Save As" in layout(ports).titles)
    assert [window.ours for window in layout(ports).above] == [True]
    with Thief():
        ports.windows.focus()
        until(lambda: ports.windows.focused().title == "Save As")
    assert ports.windows.focused().ours and ports.windows.select("save as")
    assert (layout(ports).title, layout(ports).above) == ("Save As", ())
    xdotool("key", "Escape")
    until(lambda: "Mousepad" in layout(ports).title)


def test_only_windows_that_hide_something_are_above(witness, attach, server):
    ports = attach("Witness")
    root = server.screen().root
    root.create_window(0, 0, 900, 700, 0, 0, X.InputOnly, override_redirect=True).map()
    faded = root.create_window(0, 0, 900, 700, 0, 0, override_redirect=True)
    faded.change_property(server.intern_atom("_NET_WM_WINDOW_OPACITY"), Xatom.CARDINAL, 32, [0])
    faded.map()
    server.sync()
    with cover(Rect(10, 20, 30, 40).moved(*witness.rect()[:2])):
        assert [(window.ours, window.rect) for window in layout(ports).above] == [(False, (10, 20, 30, 40))]
    until(lambda: layout(ports).above == ())


def test_a_shadow_that_the_program_draws_is_not_part_of_the_frame(witness, attach, server):
    ports = attach("Witness")
    window = server.create_resource_object("window", int(xdotool("search", "--name", "Witness")))
    window.change_property(server.intern_atom("_GTK_FRAME_EXTENTS"), Xatom.CARDINAL, 32, [10, 10, 5, 15])
    server.sync()
    shows(ports, BLUE, (180, 300))


def test_a_missing_window_lists_the_open_ones(witness):
    with pytest.raises(TercetError, match=r"(?s)'Witnes s'.*did you mean 'Witness'.*class Witness"):
        open_desktop("Witnes s")


def test_it_waits_for_a_window_that_is_opening(witness, attach):
    opening = threading.Timer(0.3, witness.rename, ["Late"])
    opening.start()
    assert layout(attach("Late", wait=30)).title == "Late"
    opening.join()


def test_a_still_window_is_not_captured_again(witness, attach, monkeypatch):
    monkeypatch.setattr(view, "FIRST_AUDIT", 1e9)
    ports = attach("Witness")
    shows(ports, BLUE)
    with Witness("Elsewhere", (700, 400, 100, 100)) as elsewhere:
        until(lambda: ports.screen.grab() is UNCHANGED)
        for colour in ("#ff0000", "#2060c0") * 5:
            witness.paint(colour)
            witness.rect()
            shows(ports, RED if colour == "#ff0000" else BLUE)
        colours = itertools.cycle(["green", "white"])
        until(lambda: elsewhere.paint(next(colours)) or ports.screen.grab() is UNCHANGED)


def test_drawing_that_falls_between_two_reports_hides_no_later_drawing(witness, attach, monkeypatch):
    monkeypatch.setattr(view, "FIRST_AUDIT", 1e9)
    ports = attach("Witness")
    shows(ports, BLUE)
    x, send = ports.screen._system._x, Connection.send

    def send_and_draw(self, opcode, detail, *rest):
        send(self, opcode, detail, *rest)
        if (opcode, detail) == (x.extension("DAMAGE").opcode, DAMAGE_SUBTRACT):  # that call has sent it
            witness.paint("green")
            witness.rect()

    witness.paint("white")
    witness.rect()
    with monkeypatch.context() as patch:
        patch.setattr(Connection, "send", send_and_draw)
        until(lambda: ports.screen.grab() is not UNCHANGED)
    witness.paint("#ff0000")
    shows(ports, RED)


def test_a_server_that_does_not_report_drawing_is_found_out(witness, attach, monkeypatch):
    ports = attach("Witness")
    shows(ports, BLUE)
    monkeypatch.setattr(X11, "drawn", lambda *_: False)
    witness.paint("#ff0000")
    shows(ports, RED)
    assert ports.screen.grab() is not UNCHANGED


def test_a_frozen_program_does_not_answer_a_ping(galculator, attach):
    windows = attach("galculator").windows
    os.kill(galculator.process.pid, signal.SIGSTOP)
    os.waitpid(galculator.process.pid, os.WUNTRACED)
    windows.ping()
    assert windows.answered() is False
    os.kill(galculator.process.pid, signal.SIGCONT)
    until(windows.answered)


def test_a_window_that_takes_no_pings_gives_no_answer_either_way(attach, server):
    window = server.screen().root.create_window(0, 0, 100, 100, 0, 0)
    window.set_wm_name("Plain")
    window.map()
    server.sync()
    windows = attach("Plain", wait=30).windows
    windows.ping()
    assert windows.answered() is None


def test_capture_reconnects_when_its_own_connection_is_lost(witness, attach, server):
    ports = attach("Witness")
    server.cut(ports.screen._capture._mss._impl._shmseg.value)
    assert ports.screen.grab() is None
    shows(ports, BLUE)


def test_a_dead_server_raises_and_closing_still_works():
    with private_display((320, 200), window_manager=False) as name:
        ports = open_desktop(display=name)
        assert ports.screen.grab().shape == (200, 320, 4)
        ports.hands.key("a", True)
    for call in (ports.screen.grab, ports.windows.presses, lambda: ports.hands.key("a", False)):
        with pytest.raises(PortError, match="was lost"):
            call()
    ports.close()
    ports.close()


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({}, "DISPLAY is not set.*xvfb-run"),
        ({"DISPLAY": "nonsense"}, "cannot connect to the X display 'nonsense'"),
    ],
)
def test_without_a_display_the_error_says_what_to_do(monkeypatch, environment, message):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(TercetError, match=message):
        open_desktop()


def test_an_xvfb_inside_a_wayland_session_works(attach, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    assert attach().screen.grab().shape == (800, 1280, 4)


def test_two_ports_keep_out_of_each_others_way(witness, attach):
    with Witness("Second", (600, 100, 100, 100), "#ff0000"):
        first, second = attach("Witness"), attach("Second")
        shows(first, BLUE)
        first.hands.key("shift", True)
        assert first.windows.presses() == second.windows.presses() == ["shift"]
        first.close()
        shows(second, RED)


def test_opening_and_closing_200_times_leaks_nothing(witness, server):
    def cycle(guardian):
        ports = open_desktop("Witness", guardian=guardian)
        ports.screen.grab()
        ports.close()

    def resources():
        gc.collect()
        children = Path(f"/proc/self/task/{threading.get_native_id()}/children")
        return (
            len(list(Path("/proc/self/fd").iterdir())),
            Path("/proc/self/maps").read_text().count("mss-shm"),
            children.read_text() if children.exists() else "",
            threading.active_count(),
        )

    windows = len(server.screen().root.query_tree().children)
    cycle(guardian=True)
    before = resources()
    for number in range(200):
        cycle(guardian=number % 40 == 0)
    with pytest.raises(TercetError):
        open_desktop("absent")
    assert resources() == before
    until(lambda: len(server.screen().root.query_tree().children) <= windows)


def test_a_private_display_ends_with_a_process_that_is_killed():
    script = "from tercet.desktop.xvfb import *\nwith private_display() as d: print(d, flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        socket = Path("/tmp/.X11-unix", "X" + owner.stdout.readline().decode().strip(":\n"))
        made = socket.stat().st_ctime_ns
        owner.kill()

    def gone():  # or taken by another test's server
        try:
            return socket.stat().st_ctime_ns != made
        except FileNotFoundError:
            return True

    until(gone)


def scribble(server, random, most):
    """Fills a few rectangles on the root window, and returns when the server has drawn them."""
    root = server.screen().root
    for _ in range(random.integers(1, most + 1)):
        pen = root.create_gc(foreground=int(random.integers(1 << 24)), subwindow_mode=X.IncludeInferiors)
        root.fill_rectangle(pen, *random.integers(-20, 700, 2).tolist(), *random.integers(21, 60, 2).tolist())
        pen.free()
    server.sync()


@pytest.mark.parametrize("largest", [8_000_000, 2_000])
def test_a_picture_of_only_the_damaged_parts_is_the_whole_screen(attach, server, monkeypatch, largest):
    monkeypatch.setattr("tercet.desktop.damage.LARGEST_CAPTURE", largest)
    monkeypatch.setattr("tercet.desktop.damage.STRIP", 20_000)
    screen, whole, random = attach().screen, attach().screen, np.random.default_rng(0)
    kept, partial = [(screen.grab(), None)], 0
    for number in range(40):
        scribble(server, random, 3 if number % 10 else 200)
        whole.invalidate()
        expected, last = whole.grab(), kept[-1][0]
        picture = until(lambda: [] if (new := screen.grab()) is UNCHANGED else [new])[0]
        assert np.array_equal(picture, expected)
        if (damage := screen.damaged_rects()) is not None:
            partial += 1
            assert equal_outside(damage, picture, last)
        kept = [*kept[-(number % 6) - 1 :], (picture, expected)]
        assert all(was is None or np.array_equal(held, was) for held, was in kept)
    assert partial > 20


def test_a_server_that_reports_only_some_drawing_is_found_out(witness, attach, monkeypatch):
    ports = attach("Witness", wait=5)
    shows(ports, BLUE)
    monkeypatch.setattr("tercet.desktop.damage.CAPTURE_COST", 0)
    monkeypatch.setattr(X11, "idle", lambda _: False)
    monkeypatch.setattr(X11, "drawn", lambda _, rect: [rect._replace(width=9, height=9)])
    witness.paint("#ff0000")
    shows(ports, RED)
    assert ports.screen.grab() is not UNCHANGED
    assert ports.screen.damaged_rects() is None
