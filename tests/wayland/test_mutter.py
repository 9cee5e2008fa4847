"""GNOME's own portal, on a headless Mutter. scripts/test-mutter runs these."""

import signal
import subprocess
import sys
from contextlib import closing

import pytest
from jeepney import DBusAddress

import tercet
from tercet.core.errors import PortError, TercetError
from tercet.core.ports import UNCHANGED
from tercet.desktop import open_desktop
from tercet.desktop.wayland import restore_token
from tercet.desktop.wayland.bus import Bus
from tercet.desktop.wayland.portal import REMEMBERS, version
from tests.programs import until
from tests.wayland.compositors import Witness

pytestmark = pytest.mark.live

BACK_END = "org.freedesktop.impl.portal.desktop.gnome"
WATCHER = """
import numpy, sys
from tercet.core.ports import UNCHANGED
from tercet.desktop import open_desktop
screen, red = open_desktop(display="wayland").screen, 0
while print(red, flush=True) or sys.stdin.readline():
    picture = screen.grab()
    red = picture[700, 100, 2] if isinstance(picture, numpy.ndarray) else red
"""


def test_a_note_is_saved_through_mousepads_dialog(portal):
    portal.start("mousepad", "--disable-server")
    note = "Grüße from Tercet, 5 €"
    with portal.consenting(lambda: tercet.attach(display="wayland")) as runtime:
        portal.person.close()  # whose keyboard was the seat's only other one
        until(lambda: runtime.find(text="Document"))
        verdicts = [
            runtime.act(tercet.type(note), 'text_present("from Tercet")', timeout=30),
            runtime.act(tercet.press("ctrl+shift+s"), 'text_present("Cancel")', respond=15, timeout=30),
            runtime.act(tercet.type("note.txt"), 'text_present("note.txt")', timeout=30),
            runtime.act(tercet.click(text="Save", exact=True), 'not text_present("Cancel")', timeout=30),
        ]
    assert [verdict.outcome for verdict in verdicts] == ["confirmed"] * 4, verdicts
    saved = portal.home / "note.txt"
    assert until(lambda: saved.exists() and saved.read_text()).strip() == note


def test_consent_is_asked_once_where_the_portal_can_remember_it(portal):
    with closing(Bus()) as bus:
        remembers = version(bus) >= REMEMBERS
    program = Witness(portal, size=None)
    for digit in "123":
        ports = portal.open()
        until(program.has_focus)
        ports.hands.type(digit)
        until(lambda: program.typed().endswith(digit))  # noqa: B023
        ports.close()
    assert (portal.asked, restore_token.path().exists()) == ((1, True) if remembers else (3, False))


@pytest.mark.parametrize(
    ("answer", "message"),
    [({"button": "Cancel"}, "was refused"), ({"interaction": False}, "switch on remote interaction")],
)
def test_less_than_full_consent_is_an_error_and_is_not_kept(portal, answer, message):
    with pytest.raises(TercetError, match=message):
        portal.consenting(lambda: open_desktop(display="wayland"), **answer)
    assert not restore_token.path().exists()


def test_when_the_sharing_is_stopped_the_last_picture_does_not_stand(portal):
    ports = portal.open()
    ports.screen.grab()
    with closing(Bus()) as bus:  # GNOME's side ends it, as for the button in the top bar
        session = DBusAddress(ports.screen._session.path, BACK_END, "org.freedesktop.impl.portal.Session")
        bus.call(session, "Close")
    with pytest.raises(PortError):
        until(lambda: ports.screen.grab() is ...)


def test_what_was_drawn_while_the_process_stood_still_shows_afterwards(portal):
    """The compositor drops pictures while the reader has all the buffers, and does not send them later."""

    def started():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0, "env": None}
        process = portal.start(sys.executable, "-c", WATCHER, **pipes)
        assert process.stdout.readline()
        return process

    def watched():
        watcher.stdin.write(b"\n")
        return int(watcher.stdout.readline())

    program = Witness(portal, size=None)
    ports = portal.open()
    watcher = portal.consenting(started)
    watcher.send_signal(signal.SIGSTOP)
    program.flash([f"#{red:02x}0000" for red in range(100, 161)], 40)
    until(lambda: (picture := ports.screen.grab()) is not UNCHANGED and picture[700, 100, 2] == 0xA0)
    watcher.send_signal(signal.SIGCONT)
    until(lambda: watched() == 0xA0)
