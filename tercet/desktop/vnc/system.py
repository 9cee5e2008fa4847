"""Opens a VNC server as a Screen and Hands."""

import importlib.util
from contextlib import ExitStack

from tercet.core.errors import missing_extra
from tercet.core.ports import Hands, Screen
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.vnc.address import parse
from tercet.desktop.vnc.hands import VncHands


def open_devices(stack: ExitStack, display: str | None, guardian: bool) -> tuple[None, Screen, Hands]:
    address = parse(display or "")
    if importlib.util.find_spec("vncdotool") is None:
        raise missing_extra("vncdotool", "vnc")
    from tercet.desktop.vnc.screen import VncScreen

    undo_log = UndoLog("tercet.desktop.vnc.hands" if guardian else None, display)
    stack.callback(undo_log.close)
    screen = VncScreen(address)
    stack.callback(screen.close)
    hands = VncHands(screen, undo_log, watched=guardian)
    stack.callback(hands.close)
    return None, screen, hands
