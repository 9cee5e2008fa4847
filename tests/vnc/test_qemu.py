"""A job in a virtual machine, judged by the guest's file. scripts/test-qemu runs these."""

import pytest

import tercet
from tercet.core.errors import PortError
from tercet.desktop import open_desktop
from tercet.desktop.vnc import protocol
from tests.programs import until
from tests.vnc.qemu import qemu
from tests.vnc.servers import PASSWORD
from tests.vnc.test_screen import latest

pytestmark = pytest.mark.live


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("TERCET_VNC_PASSWORD", PASSWORD)


def test_a_file_is_edited_in_vi():
    with qemu() as guest, tercet.attach(display=guest.address, respond=4) as runtime:
        guest.run("echo 'Remember the apples' >/note")
        verdicts = [
            runtime.act(tercet.type("vi /note; clear\n"), 'text_present("apples")'),
            runtime.act(tercet.press("f9"), 'text_present("oranges")'),
            runtime.act(tercet.type("oOrder: 12 (Plums) & eggs!"), 'text_present("eggs")'),
            runtime.act(
                [tercet.press("escape"), tercet.wait(0.5), tercet.type(":wq\n")], 'not text_present("apples")'
            ),
        ]
        assert [each.outcome for each in verdicts] == ["confirmed", "refuted", *["confirmed"] * 2], verdicts
        assert guest.run("cat /note") == b"Remember the apples\nOrder: 12 (Plums) & eggs!\n"


def test_zlib_gives_the_pixels_that_tight_gives(monkeypatch):
    with qemu() as guest:
        guest.run("ls --color=always -C /bin >/dev/tty1")
        tight = open_desktop(display=guest.address)
        monkeypatch.setattr(protocol, "ENCODINGS", [protocol.Encoding.ZLIB])
        zlib = open_desktop(display=guest.address)
        one, other = latest(tight), latest(zlib)
        until(lambda: one().any() and (one() == other()).all())
        tight.close(), zlib.close()


def test_a_relative_mouse_is_not_aimed():
    with qemu(tablet=False) as guest:
        ports = until(lambda: _opened(guest.address))
        with pytest.raises(PortError, match="usb-tablet"):
            ports.hands.move(10, 10)
        ports.close()


def _opened(address):
    try:
        return open_desktop(display=address)
    except PortError:
        return None
