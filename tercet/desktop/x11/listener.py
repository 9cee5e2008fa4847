"""Everyone's keys and buttons, from the RECORD extension, which also sees them under a menu's grab."""

import math
import os
import struct
import threading
import time
from collections import deque
from contextlib import ExitStack

from tercet.core.errors import PortError
from tercet.core.geometry import Point
from tercet.core.keys import MODIFIERS
from tercet.desktop.listening import Input
from tercet.desktop.x11 import keysyms
from tercet.desktop.x11.compose import Composer
from tercet.desktop.x11.connection import Connection, Op, unpack
from tercet.desktop.x11.hands import BUTTON_PRESS, BUTTON_RELEASE, BUTTONS, KEY_PRESS, MOTION
from tercet.desktop.x11.keymap import Keymap

QUERY_VERSION, CREATE_CONTEXT, ENABLE_CONTEXT, DISABLE_CONTEXT = 0, 1, 5, 6
ALL_CLIENTS = 3
FROM_SERVER, FROM_CLIENT, END_OF_DATA = 0, 1, 5  # the categories of a reply
SHIFT, GROUP_SHIFT = 1, 13  # of an event's state
MASKS = {"ctrl": 1 << 2, "alt": 1 << 3, "super": 1 << 6, "shift": SHIFT}
SILENT = {*MODIFIERS, "caps_lock", "num_lock"}
SILENT_KEYSYMS = (range(0xFFE1, 0xFFEF), range(0xFE01, 0xFE14))  # modifiers, and switches of the layout
WHEEL = {4: "up", 5: "down", 6: "left", 7: "right"}
# What the numpad's keys are while Num Lock is off, from KP_Home on.
NUMPAD = ("home", "left", "up", "right", "down", "page_up", "page_down", "end", "", "insert", "delete")
KP_HOME = 0xFF95
BORROWED = 1.0  # seconds for which a change of one key overrides the layout, which may be read too late
STOP_LIMIT = 2.0  # seconds

_BUTTON_NAMES = {number: name for name, number in BUTTONS.items()}


def open_listener(stack: ExitStack, display: str | None) -> "RecordListener":
    name = display or os.environ.get("DISPLAY", "")
    control = Connection(name)
    stack.callback(control.close)
    composer = Composer()
    stack.callback(composer.close)
    listener = RecordListener(control, composer)
    stack.callback(listener.close)
    return listener


class _Layout(Keymap):
    def symbol(self, code: int, state: int) -> int:
        groups = self._load().get(code)
        return groups[(state >> GROUP_SHIFT & 3) % len(groups)].symbol(state & 0xFF) if groups else 0


class RecordListener:
    """A thread waits for the data, which takes a connection of its own."""

    def __init__(self, control: Connection, composer: Composer) -> None:
        self._x, self._composer, self._layout = control, composer, _Layout(control)
        self._record, self._context = control.require("RECORD").opcode, control.new_id()
        self._borrowed: dict[int, tuple[float, tuple[int, ...]]] = {}  # by key code
        self._replies: deque[bytes] = deque()
        self._offset = math.inf  # from the server's clock to this one
        self._pointer = Point(*unpack("hh", control.call(Op.QUERY_POINTER, 0, "I", control.root), 16))
        control.call(self._record, QUERY_VERSION, "HH", 1, 13)
        # On-screen keyboards and remote desktops type a character by lending it a key for a moment.
        wanted = struct.pack("=2B16x2B4x", *[Op.CHANGE_KEYBOARD_MAPPING] * 2, KEY_PRESS, MOTION)
        control.send(self._record, CREATE_CONTEXT, "I4xIII24s", self._context, 1, 1, ALL_CLIENTS, wanted)
        control.sync()
        data = Connection(control.display)
        ticket = data.ask(self._record, ENABLE_CONTEXT, "I", self._context)
        if not (first := data.reply(ticket)):
            data.close()
            raise PortError(f"the X display {control.display} refused to let its input be recorded")
        self._note_clock(first)
        self._thread = threading.Thread(target=self._read, args=(data, ticket), daemon=True)
        self._thread.start()

    def heard(self) -> list[Input]:
        self._x.sync()  # which also makes the server hand over what it has recorded
        inputs: list[Input | None] = []
        for reply in [self._replies.popleft() for _ in range(len(self._replies))]:
            if reply[1] == FROM_SERVER:
                inputs += [self._input(reply[at : at + 32]) for at in range(32, len(reply), 32)]
            elif reply[1] == FROM_CLIENT and not reply[9]:  # 9: the client has the other byte order
                self._note_mappings(reply)
        return [each for each in inputs if each]

    def close(self) -> None:
        try:
            self._x.send(self._record, DISABLE_CONTEXT, "I", self._context)
            self._x.sync()
        except PortError:
            pass  # the server is gone, and the thread has ended with it
        self._thread.join(STOP_LIMIT)

    def _read(self, data: Connection, ticket: int) -> None:
        try:
            while (reply := data.reply(ticket)) and reply[1] != END_OF_DATA:
                self._note_clock(reply)
                self._replies.append(reply)
        except PortError:
            pass  # `heard` meets the same loss
        finally:
            data.close()

    def _note_clock(self, reply: bytes) -> None:
        """The reply that came the soonest tells it best."""
        self._offset = min(self._offset, time.monotonic() - unpack("I", reply, 16)[0] / 1000)

    def _note_mappings(self, reply: bytes) -> None:
        at, stamp = 32, unpack("I", reply, 16)[0] / 1000 + self._offset
        while at + 8 <= len(reply):
            count, length, first, width = unpack("xBHBB", reply, at)
            if 8 + 4 * count * width != 4 * length or at + 4 * length > len(reply):
                return
            for index in range(count):
                self._borrowed[first + index] = stamp, unpack(f"{width}I", reply, at + 8 + 4 * width * index)
            at += 4 * length

    def _input(self, event: bytes) -> Input | None:
        kind, detail, milliseconds, x, y, state = unpack("BB2xI12xhh4xH", event)
        stamp, holding = (
            milliseconds / 1000 + self._offset,
            tuple(name for name, mask in MASKS.items() if state & mask),
        )
        if kind == MOTION:
            self._pointer = Point(x, y)
        elif kind == KEY_PRESS:
            return self._key(detail, state, stamp, holding)
        elif kind == BUTTON_PRESS and detail in WHEEL:
            return Input("wheel", WHEEL[detail], stamp, self._pointer, holding)
        elif kind in (BUTTON_PRESS, BUTTON_RELEASE) and (name := _BUTTON_NAMES.get(detail)):
            return Input("down" if kind == BUTTON_PRESS else "up", name, stamp, Point(x, y), holding)
        return None

    def _key(self, code: int, state: int, stamp: float, holding: tuple[str, ...]) -> Input | None:
        since, lent = self._borrowed.get(code, (0.0, ()))
        if any(lent) and stamp - since < BORROWED:
            symbol = lent[bool(state & SHIFT and any(lent[1:2]))]
            name = keysyms.name(keysyms.canonical(symbol)).lower()
        else:
            symbol, name = self._layout.symbol(code, state), self._layout.name(code)
        if name in SILENT or any(symbol in each for each in SILENT_KEYSYMS):
            return None
        text = "" if set(holding) - {"shift"} else self._composer.feed(symbol)
        if 0 <= symbol - KP_HOME < len(NUMPAD):
            name = NUMPAD[symbol - KP_HOME]
        if text is None or not (name or text):
            return None
        return Input("key", name, stamp, self._pointer, holding, text)
