"""Opens a Wayland desktop: by the wlroots protocols where it offers them, or else through the portal."""

from contextlib import ExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tercet.core.errors import TercetError, missing_extra
from tercet.desktop.backends import Devices

if TYPE_CHECKING:
    from tercet.desktop.wayland.connection import Connection


WLROOTS = ("zwlr_screencopy_manager_v1", "zwlr_virtual_pointer_manager_v1", "zwp_virtual_keyboard_manager_v1")


def open_devices(stack: ExitStack, display: str | None, guardian: bool) -> Devices:
    for package in ("pywayland", "jeepney"):
        if find_spec(package) is None:
            raise missing_extra(package, "wayland")
    from tercet.desktop.wayland.connection import Connection

    connection = Connection()
    stack.callback(connection.close)
    return (_wlroots if all(map(connection.offers, WLROOTS)) else _remote)(stack, connection, guardian)


def _wlroots(stack: ExitStack, connection: "Connection", guardian: bool) -> Devices:
    from tercet.desktop.wayland import sway
    from tercet.desktop.wayland.clipboard import Clipboard
    from tercet.desktop.wayland.held import Held
    from tercet.desktop.wayland.screencopy import Screencopy, WholeScreen
    from tercet.desktop.wayland.virtual_input import VirtualHands

    frames, held = Screencopy(connection), Held(connection.fd, guardian)
    stack.callback(held.close)
    if path := sway.find_socket(connection):
        windows = sway.Sway(stack, path, frames, Clipboard(connection))
        return windows, frames, VirtualHands(connection, held, frames.screen)
    screen = WholeScreen(frames, Clipboard(connection))
    return None, screen, VirtualHands(connection, held, screen.rect)


def _remote(stack: ExitStack, connection: "Connection", guardian: bool) -> Devices:
    from tercet.desktop.wayland import mutter, portal, streams
    from tercet.desktop.wayland.bus import Bus
    from tercet.desktop.wayland.held import Held
    from tercet.desktop.wayland.remote import Session
    from tercet.desktop.wayland.remote_input import RemoteHands

    streams.library()  # before anyone is asked for consent in vain
    bus = Bus()
    stack.callback(bus.close)
    session: Session
    if portal.version(bus):
        session = portal.PortalSession(bus)
    elif mutter.runs_alone(bus):
        session = mutter.MutterSession(bus)
    else:
        lacking = ", ".join(name for name in WLROOTS if not connection.offers(name))
        raise TercetError(
            f"this Wayland desktop has no RemoteDesktop portal, and its compositor lacks {lacking}; install "
            "xdg-desktop-portal-gnome or -kde, or run the program on a private X server: xvfb-run -a COMMAND"
        )
    screen, held = streams.Streams(stack, connection, bus, session), Held(bus.fd, guardian)
    stack.callback(held.close)
    return None, screen, RemoteHands(connection, bus, session, screen, held)
