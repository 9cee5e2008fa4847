"""The restore token, against a scripted portal on a real bus. Debian 12's own portal keeps none."""

import json
import shutil
import stat
import threading
from contextlib import closing, suppress

import pytest
from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import open_dbus_connection

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.desktop.wayland import restore_token
from tercet.desktop.wayland.bus import Bus, plain
from tercet.desktop.wayland.portal import PATH, SERVICE, PortalSession
from tests.commands import FIXTURES
from tests.wayland.compositors import Compositor

pytestmark = pytest.mark.live

STORED = FIXTURES / "portal" / "version-1.json"
TOKEN = json.loads(STORED.read_text())["restore_token"]


class Portal(Compositor):
    """It takes each token once, and asks when it gets none that it knows."""

    def _begin(self):
        self.version, self.devices, self.outcome = 2, 3, 0
        self.tokens, self.asked, self.options = {TOKEN}, 0, {}
        self._bus = open_dbus_connection(self.environment["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName(SERVICE))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with suppress(OSError), self._bus:
            while True:
                if (call := self._bus.receive()).header.message_type == MessageType.method_call:
                    self._answer(call, call.header.fields[HeaderFields.member])

    def _answer(self, call, method):
        if method == "Get":
            return self._bus.send(new_method_return(call, "v", (("u", self.version),)))
        options, results = plain(call.body[-1]), {"session_handle": ("s", "/session")}
        if method == "SelectDevices":
            self.options = options
            if options.get("restore_token") == "malformed":
                return self._bus.send(new_error(call, "org.freedesktop.portal.Error.InvalidArgument"))
        if method == "Start":
            self.asked += self.options.get("restore_token") not in self.tokens
            stream = 7, {"position": ("(ii)", (100, 0)), "size": ("(ii)", (640, 480))}
            results = {"devices": ("u", self.devices), "streams": ("a(ua{sv})", [stream])}
            if self.options.get("persist_mode") == 2:
                self.tokens = {token := f"token-{call.header.fields[HeaderFields.sender]}"}
                results["restore_token"] = "s", token
        sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
        path = f"{PATH}/request/{sender}/{options['handle_token']}"
        request = DBusAddress(path, interface="org.freedesktop.portal.Request")
        outcome = self.outcome * (method == "Start")
        self._bus.send(new_signal(request, "Response", "ua{sv}", (outcome, results)))  # before the reply
        return self._bus.send(new_method_return(call, "o", (path,)))


@pytest.fixture
def portal(monkeypatch):
    with Portal() as portal:
        portal.enter(monkeypatch)
        restore_token.path().parent.mkdir(parents=True)
        yield portal


def start():
    with closing(Bus()) as bus:
        return PortalSession(bus).streams


def test_consent_is_asked_once_and_kept_in_a_private_file(portal):
    assert [start() for _ in range(3)] == [[(7, Rect(100, 0, 640, 480), 7)]] * 3
    assert portal.asked == 1
    assert stat.S_IMODE((portal.home / "state/tercet/portal.json").stat().st_mode) == 0o600


def test_the_file_of_version_1_still_opens(portal):
    shutil.copy(STORED, restore_token.path())
    start()
    assert portal.asked == 0


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\x00", b"[1]", b'{"version": 1}', b'{"version": 1, "restore_token": "malformed"}'],
)
def test_a_damaged_file_costs_one_more_question(portal, content):
    restore_token.path().write_bytes(content)
    start(), start()
    assert portal.asked == 1


def test_a_later_version_is_refused_and_left_alone(portal):
    restore_token.path().write_text('{"version": 2}')
    with pytest.raises(TercetError, match=r"portal\.json: a later Tercet"):
        start()
    assert restore_token.path().read_text() == '{"version": 2}'


def test_an_old_portal_is_not_asked_to_remember(portal):
    portal.version = 1
    start()
    assert "persist_mode" not in portal.options and not restore_token.path().exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"devices": 1}, "remote interaction"),
        ({"outcome": 1}, "refused"),
        ({"outcome": 2}, "ended the request"),
    ],
)
def test_less_than_full_consent_is_an_error_and_is_not_kept(portal, change, message):
    vars(portal).update(change)
    with pytest.raises(TercetError, match=message):
        start()
    assert not restore_token.path().exists()
