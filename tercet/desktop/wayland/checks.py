"""The checks that ask a Wayland compositor."""

import string
from contextlib import closing

import numpy as np
from pywayland.protocol.wayland import WlOutput
from pywayland.protocol.xdg_output_unstable_v1 import ZxdgOutputManagerV1

from tercet.core.ports import Hands, Ports
from tercet.desktop.check_results import Result, scale_of
from tercet.desktop.wayland import portal, restore_token
from tercet.desktop.wayland.bus import Bus
from tercet.desktop.wayland.connection import Connection
from tercet.desktop.wayland.monitors import Monitor, equal
from tercet.desktop.wayland.probe_window import ProbeWindow
from tercet.desktop.wayland.remote_input import RemoteHands
from tercet.desktop.wayland.screencopy import Screencopy
from tercet.desktop.wayland.virtual_input import VirtualHands

KEY = "f9"  # on every layout
PLACES = (0.5, 0.25, 0.75, 0.1, 0.9)  # across the screen; the window opens on only one of its monitors
CURRENT = 1  # the flag of the mode that an output is in
ARRIVAL = 2.0  # seconds for an event to come back
REDRAW = 0.5  # seconds for the compositor to draw
ARRIVED = (
    "a move, a key and a click arrived in the doctor's window, but Wayland shows no program "
    "a person's input, so the panic key and the mouse guard are off"
)


class Checks:
    def __init__(self, ports: Ports, display: str | None) -> None:
        self._ports = ports
        self._remote = ports.hands if isinstance(ports.hands, RemoteHands) else None

    def system(self) -> str:
        if self._remote is None:
            return "Wayland, by the wlroots protocols" + " and sway's IPC" * bool(self._ports.windows)
        with closing(Bus()) as bus:
            version = portal.version(bus)
        if not version:
            return "Wayland, by Mutter's own interface, since there is no desktop portal"
        if version < portal.REMEMBERS:
            return "Wayland, by a desktop portal that asks for consent each time (from 1.18 it asks once)"
        kept = (
            f"is kept in {restore_token.path()}" if restore_token.load() else "was given for this time only"
        )
        return f"Wayland, by the desktop portal; the consent {kept}"

    def input_(self, ports: Ports) -> Result:
        hands = ports.hands
        assert isinstance(hands, RemoteHands | VirtualHands)
        frame = hands.space()
        with closing(Connection()) as connection:
            window = ProbeWindow(connection)

            def arrives(event: str) -> bool:
                return connection.wait(lambda: event in window.heard, ARRIVAL)

            if not arrives("focus"):
                return Result(
                    "warning",
                    "the doctor's window did not get the focus, so nothing was sent",
                    "close any launcher or menu, unlock the screen, and check again",
                )
            for down in (True, False):
                hands.key(KEY, down)
            for place in PLACES:
                hands.move(frame.x + int(frame.width * place), frame.centre.y)
                if arrives("move"):
                    for down in (True, False):
                        hands.button("left", down)
                    break
            lost = [event for event in ("move", "key", "click") if not arrives(event)]
            drawn = self._remote is None and not lost and _draws_pointer(connection, hands)
        if drawn:
            return Result(
                "warning",
                f"{ARRIVED}; the compositor also draws the pointer into the frames, where it hides text",
                "use hardware cursors, or on a headless desktop the themes that scripts/blank-cursors writes",
            )
        if lost:
            fix = "keep your hands off the mouse and the keyboard, and check again"
            return Result("problem", f"the test {' and '.join(lost)} did not arrive", fix)
        return Result(
            "warning",
            ARRIVED,
            "stop a run with Ctrl-C" + ", or by ending the screen sharing" * bool(self._remote),
        )

    def scale(self) -> Result:
        with closing(Connection()) as connection:
            return scale_of(
                max((_scale(connection, n) for n in connection.offers(WlOutput.name, 2)), default=100)
            )

    def keyboard(self) -> Result:
        if self._remote is None:
            return Result("ok", "a virtual keyboard with a US layout, to which other characters are added")
        keymap = self._remote.keymap()
        name = f"layout {keymap.layouts[0]}"
        if lacking := [each for each in string.ascii_lowercase if keymap.find(each) is None]:
            return Result("warning", f"{name} lacks {len(lacking)} Latin letters", "put a Latin layout first")
        others = "are entered with Ctrl+Shift+U" if self._remote.gnome else "are refused"
        if len(set(keymap.layouts)) > 1:
            found = f"{name} is the first of several, and the compositor does not say which is active"
            return Result("warning", f"{found}; other characters {others}", "keep the first layout active")
        return Result("ok", f"{name}; other characters {others}")


def _draws_pointer(connection: Connection, hands: Hands) -> bool:
    """Whether the monitor that the still, black window fills changes when the pointer moves."""
    frames = Screencopy(connection)

    def black() -> list[Monitor]:
        monitors = [(rect, frames.grab(rect, rect)) for rect in frames.rects()]
        return [Monitor(r, p) for r, p in monitors if p is not None and not np.median(p[::8, ::8, :3])]

    connection.wait(lambda: False, REDRAW)
    before = black()
    hands.look(20, 0)
    connection.wait(lambda: False, REDRAW)
    return any(
        old.rect == new.rect and not equal(old.picture, new.picture) for old in before for new in black()
    )


def _scale(connection: Connection, number: int) -> int:
    """In percent. An output tells only a whole factor, so a fraction is found from its two sizes."""
    told = {"factor": 1, "pixels": 1, "units": 1}
    output = connection.bind(WlOutput, 2, number)
    logical = connection.bind(ZxdgOutputManagerV1).get_xdg_output(output)
    output.dispatcher["scale"] = lambda _, factor: told.update(factor=factor)
    output.dispatcher["mode"] = lambda _, flags, w, h, __: (
        told.update(pixels=w + h) if flags & CURRENT else None
    )
    logical.dispatcher["logical_size"] = lambda _, w, h: told.update(units=max(w + h, 1))
    connection.sync()
    return round(
        100 * (told["factor"] if told["pixels"] == told["units"] else told["pixels"] / told["units"])
    )
