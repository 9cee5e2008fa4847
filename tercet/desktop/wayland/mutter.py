"""A session of Mutter's own, for a Mutter that runs with neither GNOME Shell nor a portal, as in tests."""

import os

from jeepney import DBusAddress, Message, new_method_call

from tercet.core.errors import TercetError
from tercet.desktop.wayland.bus import Bus
from tercet.desktop.wayland.linux import PATIENCE, connect, runtime_file
from tercet.desktop.wayland.remote import Stream

REMOTE_DESKTOP, SCREEN_CAST = "org.gnome.Mutter.RemoteDesktop", "org.gnome.Mutter.ScreenCast"

_SIGNATURES = {
    "PointerMotion": "dd",
    "PointerMotionAbsolute": "sdd",
    "PointerButton": "ib",
    "PointerAxisDiscrete": "ui",
    "KeyboardKeycode": "ub",
    "KeyboardKeysym": "ub",
}


def runs_alone(bus: Bus) -> bool:
    """Where GNOME Shell runs there is a person to ask, so only the portal will do."""
    return bus.has(REMOTE_DESKTOP) and not bus.has("org.gnome.Shell")


class MutterSession:
    """It shows the primary monitor, without the pointer, and ends with the connection to the bus."""

    def __init__(self, bus: Bus) -> None:
        def create(service: str, *arguments: object) -> DBusAddress:
            root = DBusAddress("/" + service.replace(".", "/"), service, service)
            (path,) = bus.call(root, "CreateSession", "a{sv}" * len(arguments), *arguments)
            return DBusAddress(path, service, f"{service}.Session")

        self._session = create(REMOTE_DESKTOP)
        self.path: str = self._session.object_path
        cast = create(SCREEN_CAST, {"remote-desktop-session-id": ("s", bus.get(self._session, "SessionId"))})
        (stream,) = bus.call(cast, "RecordMonitor", "sa{sv}", "", {})
        with bus.listening(path=stream, member="PipeWireStreamAdded") as signals:
            bus.call(self._session, "Start")
            added = bus.receive(signals, PATIENCE)
        if added is None:
            raise TercetError(
                "Mutter did not start to share its screen; start pipewire and wireplumber first"
            )
        self.streams = [Stream(added.body[0], None, stream)]

    def notify(self, event: str, *arguments: object) -> Message:
        method = "NotifyPointerMotionRelative" if event == "PointerMotion" else f"Notify{event}"
        return new_method_call(self._session, method, _SIGNATURES[event], arguments)

    def open_pipewire(self) -> int:
        path = runtime_file(os.environ.get("PIPEWIRE_REMOTE") or "pipewire-0")
        try:
            return connect(path)[0].detach()
        except OSError as error:
            raise TercetError(f"PipeWire does not answer at {path} ({error.strerror}); start it") from None
