"""A session of the desktop portal's RemoteDesktop and ScreenCast, for which the person's consent is asked."""

import secrets
from typing import Any

from jeepney import DBusAddress, Message, new_method_call

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.desktop.wayland import restore_token
from tercet.desktop.wayland.bus import Bus, RefusedError, plain
from tercet.desktop.wayland.remote import Stream

PATH, SERVICE = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Desktop"
REMOTE_DESKTOP = DBusAddress(PATH, SERVICE, "org.freedesktop.portal.RemoteDesktop")
SCREEN_CAST = DBusAddress(PATH, SERVICE, "org.freedesktop.portal.ScreenCast")
KEYBOARD_AND_POINTER, MONITORS, UNTIL_REVOKED = 0b11, 1, 2
GRANTED, CANCELLED = 0, 1
REMEMBERS = 2  # the first version of RemoteDesktop with restore tokens
CONSENT_LIMIT = 120.0  # seconds for a person to answer

_SIGNATURES = {
    "PointerMotion": "dd",
    "PointerMotionAbsolute": "udd",
    "PointerButton": "iu",
    "PointerAxisDiscrete": "ui",
    "KeyboardKeycode": "iu",
    "KeyboardKeysym": "iu",
}


def version(bus: Bus) -> int:
    """Of the RemoteDesktop portal, which is started if need be; 0 if there is none."""
    try:
        return int(bus.get(REMOTE_DESKTOP, "version"))
    except RefusedError:
        return 0


class PortalSession:
    """It ends with the connection to the bus. The pointer is left out of the pictures."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        remembers = version(bus) >= REMEMBERS
        token = restore_token.load() if remembers else None
        try:
            self._select(remembers, token)
        except RefusedError:
            if token is None:
                raise
            self._select(remembers, None)  # it ends a session whose token has not the form of its own
        granted = self._request(REMOTE_DESKTOP, "Start", "os", self.path, "")
        if ~granted.get("devices", 0) & KEYBOARD_AND_POINTER or not granted.get("streams"):
            raise TercetError(
                "the desktop's dialog did not allow both a screen and input; "
                "try again, choose a screen, and switch on remote interaction"
            )
        if "restore_token" in granted:  # a token may be good for one session only
            restore_token.save(granted["restore_token"])
        self.streams = [Stream(node, _rect(plain(facts)), node) for node, facts in granted["streams"]]

    def notify(self, event: str, *arguments: object) -> Message:
        signature = f"oa{{sv}}{_SIGNATURES[event]}"
        return new_method_call(REMOTE_DESKTOP, f"Notify{event}", signature, (self.path, {}, *arguments))

    def open_pipewire(self) -> int:
        return int(self._bus.call(SCREEN_CAST, "OpenPipeWireRemote", "oa{sv}", self.path, {})[0].to_raw_fd())

    def _select(self, remembers: bool, token: str | None) -> None:
        created = self._request(REMOTE_DESKTOP, "CreateSession", "", session_handle_token=("s", _unique()))
        self.path = created["session_handle"]
        options: dict[str, tuple[str, object]] = {"types": ("u", KEYBOARD_AND_POINTER)}
        if remembers:
            options["persist_mode"] = "u", UNTIL_REVOKED
        if token:
            options["restore_token"] = "s", token
        self._request(REMOTE_DESKTOP, "SelectDevices", "o", self.path, **options)
        sources = {"types": ("u", MONITORS), "multiple": ("b", True)}
        self._request(SCREEN_CAST, "SelectSources", "o", self.path, **sources)

    def _request(
        self, portal: DBusAddress, method: str, signature: str, *arguments: object, **options: object
    ) -> dict[str, Any]:
        """Calls a method whose results come later, as a signal."""
        name = _unique()
        request = f"{PATH}/request/{self._bus.name[1:].replace('.', '_')}/{name}"
        with self._bus.listening(path=request, member="Response") as responses:
            options["handle_token"] = "s", name
            self._bus.call(portal, method, f"{signature}a{{sv}}", *arguments, options)
            response = self._bus.receive(responses, CONSENT_LIMIT)
        if response is None:
            raise TercetError(
                f"the request for consent to share the screen had no answer in {CONSENT_LIMIT:g} s; "
                "try again, and answer its dialog"
            )
        outcome, results = response.body
        if outcome == CANCELLED:
            raise TercetError(
                "consent to share the screen was refused; try again, and allow it in the dialog"
            )
        if outcome != GRANTED:
            raise TercetError(
                f"the desktop portal ended the request {method}; if its dialog was not closed, "
                "unlock the screen, and check that PipeWire is running"
            )
        return plain(results)


def _unique() -> str:
    return f"tercet_{secrets.token_hex(8)}"


def _rect(facts: dict[str, Any]) -> Rect | None:
    return Rect(*facts.get("position", (0, 0)), *facts["size"]) if "size" in facts else None
