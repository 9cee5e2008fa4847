"""Windows, monitors and the clipboard on sway."""

import sys

import numpy as np
import pytest

import tercet
from tercet.core.errors import TercetError
from tercet.core.geometry import Point
from tercet.core.samples import NoValueError
from tercet.desktop import open_desktop
from tercet.desktop.backends import backend_for
from tests.commands import EXAMPLES
from tests.commands import tercet as command
from tests.programs import until
from tests.wayland.compositors import Sway, Witness

pytestmark = pytest.mark.live

BLUE, RED = (0xC0, 0x60, 0x20), (0, 0, 0xFF)


def shows(ports, condition):
    """The next picture, without its fourth channel, for which the condition holds."""

    def look():
        picture = ports.screen.grab()
        return isinstance(picture, np.ndarray) and condition(picture[..., :3]) and [picture[..., :3]]

    return until(look)[0]


def click(ports, program, pixel, expected):
    to_hands = ports.windows.layout().to_hands.point if ports.windows else Point._make
    ports.hands.move(*to_hands(Point(*pixel)))
    for down in (True, False):
        ports.hands.button("left", down)
    until(lambda: ["ButtonRelease", 1, *expected] in program.events())


def test_the_mousepad_example_runs_unchanged(sway):
    sway.start("mousepad", "--disable-server")
    until(lambda: "Mousepad" in sway.command("-t", "get_tree"))
    ran = command("run", EXAMPLES / "mousepad.yaml", "--set", "path=/proc/self/cwd/note.txt", "--json")
    assert (ran.status, ran.verdicts) == (0, ["confirmed"] * 4), ran
    assert (sway.home / "note.txt").read_text().strip() == "Grüße from Tercet, 5 €"


def test_with_the_focus_stolen_nothing_is_typed_anywhere(sway):
    program = Witness(sway)
    with tercet.attach("Witness") as runtime:
        thief = Witness(sway, "Thief", (100, 100))
        verdict = runtime.act(tercet.type("42"), 'window_present("Done")')
        assert (verdict.outcome, verdict.cause) == ("refuted", "execution") and "Thief" in verdict.because
    assert (thief.typed(), program.typed()) == ("", "")


@pytest.mark.parametrize(
    "arrangement",
    [
        "border normal 5, move position 200 100",
        "floating disable, border pixel 7",
        "floating disable, border pixel 7, layout tabbed",
        "border pixel 7, fullscreen",
    ],
)
def test_the_frame_is_the_content_without_sways_decoration(sway, arrangement):
    program = Witness(sway)
    sway.command(arrangement)
    ports = sway.open("Witness")
    ports.hands.move(1279, 799)  # where the pointer is out of the picture
    shows(
        ports, lambda picture: picture.shape[1::-1] == tuple(program.size()) and (picture[:-12] == BLUE).all()
    )
    click(ports, program, (37, 51), (37, 51))


def test_a_window_on_a_hidden_workspace_has_no_frame_until_it_is_focused(sway):
    program = Witness(sway)
    ports = sway.open("Witness")
    sway.command("workspace 2")
    until(lambda: ports.screen.grab() is None)
    assert not ports.windows.focused().ours
    ports.windows.focus()
    shows(ports, lambda picture: (picture[0, 0] == BLUE).all())
    program.rename("Renamed")  # with no title bar, nothing is drawn
    until(lambda: ports.screen.grab() is not None and ports.windows.layout().title == "Renamed")


@pytest.mark.parametrize("transform", ["90", "flipped-270"])
def test_a_turned_and_scaled_second_monitor(sway, transform):
    program = Witness(sway)
    ports = sway.open("Witness")
    sway.command("output HEADLESS-1 position 0 0; create_output")
    sway.command(f"output HEADLESS-2 mode 1200x1000 scale 2 transform {transform} position -500 40")
    sway.command("[title=Witness] move absolute position -480 70")
    program.paint("#ff0000")
    picture = shows(ports, lambda picture: picture.shape[:2] == (400, 640) and (picture == RED).all())
    click(ports, program, (picture.shape[1] - 10, 100), (315, 50))


def test_without_sways_socket_nothing_is_known_of_windows(sway):
    """As on the other wlroots compositors."""
    program = Witness(sway, size=None)
    sway.command("output * scale 2")
    next(sway.home.glob("sway-ipc.*")).unlink()
    with pytest.raises(TercetError, match="tells nothing of windows"):
        sway.open("Witness")
    ports = sway.open()
    assert ports.windows is None
    shows(ports, lambda picture: picture.shape[:2] == (800, 1280) and (picture[700, 1200] == BLUE).all())
    until(program.has_focus)
    click(ports, program, (1000, 600), (500, 300))


@pytest.mark.parametrize("blank", [False, True])
def test_the_doctor_sees_whether_the_pointer_is_in_the_frames(blank, monkeypatch):
    with Sway(blank_cursors=blank) as sway:
        sway.enter(monkeypatch)
        ports = sway.open()
        tried = backend_for("wayland").checks(ports, "wayland").input_(ports)
    assert "arrived" in tried.found and ("draws the pointer" in tried.found) != blank


def test_the_clipboard(sway):
    read = sway.open().clipboard
    assert read() == ""
    sway.start("wl-copy", "--foreground", "Zoë\n")
    until(lambda: read() == "Zoë\n")

    def refusal():
        try:
            read()
        except NoValueError as error:
            return str(error)
        return ""

    sway.start("wl-copy", "--foreground", "--type", "image/png", "not a text")
    until(lambda: "other than text" in refusal())
    sway.start("sh", "-c", "yes | head -c 2000000 | wl-copy --foreground --type text/plain")
    until(lambda: "over the limit" in refusal())


def test_no_compositor_and_no_extra_are_clear_errors(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "none"))
    with pytest.raises(TercetError, match=r"no Wayland compositor answers at .*none"):
        open_desktop(display="wayland")
    monkeypatch.setitem(sys.modules, "pywayland", None)
    with pytest.raises(TercetError, match=r'pip install "\.\[wayland\]"'):
        open_desktop(display="wayland")
