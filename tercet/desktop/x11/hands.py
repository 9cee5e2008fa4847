"""Input by XTest, and the undoing of it."""

from collections.abc import Sequence
from contextlib import suppress

from tercet.core.errors import PortError
from tercet.core.keys import MODIFIERS, Button, key_name
from tercet.desktop.guardian import UndoEntry, is_held
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.x11 import keysyms
from tercet.desktop.x11.connection import Connection, Op
from tercet.desktop.x11.keymap import NO_KEY, Keymap, Locks, Stroke
from tercet.desktop.x11.spares import Spares
from tercet.desktop.x11.stack import SUBSTRUCTURE

FAKE_INPUT = 2  # XTest's request
KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION = 2, 3, 4, 5, 6
BUTTONS: dict[Button, int] = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}
WHEEL_UP, WHEEL_DOWN, WHEEL_LEFT, WHEEL_RIGHT = 4, 5, 6, 7
FARTHEST = 0x7FFF  # pixels; the protocol's coordinates have 16 bits


class XTestHands:
    def __init__(self, x: Connection, keymap: Keymap, undo_log: UndoLog) -> None:
        self._x, self._keymap, self._undo_log = x, keymap, undo_log
        self._xtest = x.require("XTEST").opcode
        self._spares = Spares(x, keymap, undo_log)
        self._held: dict[str, Stroke] = {}
        self.meant: dict[int, str] = {}  # the name under which a key code is being pressed, for its echo

    def move(self, x: int, y: int) -> None:
        self._fake(MOTION, 0, x, y)
        self._x.sync()

    def look(self, dx: int, dy: int) -> None:
        self._fake(MOTION, 1, dx, dy)
        self._x.sync()

    def button(self, button: Button, down: bool) -> None:
        entry = ("button", self._physical(BUTTONS[button]))
        if down:
            self._undo_log.add(entry)
            self._fake(BUTTON_PRESS, entry[1])
            self._x.sync()
        else:
            self._undo([entry])

    def scroll(self, right: int, down: int) -> None:
        for notches, back, forth in ((down, WHEEL_UP, WHEEL_DOWN), (right, WHEEL_LEFT, WHEEL_RIGHT)):
            number = self._physical(forth if notches > 0 else back)
            for _ in range(abs(notches)):
                self._fake(BUTTON_PRESS, number)
                self._fake(BUTTON_RELEASE, number)
        self._x.sync()

    def key(self, key: str, down: bool) -> None:
        if down:
            self._press(key)
            self._x.sync()
            self.meant.clear()
        else:
            self._release(key)

    def type(self, character: str) -> None:
        key = key_name(character) if character in "\n\t" else character
        self._press(key)
        self._release(key)  # in the same write, so that a stall of either side cannot make the key repeat
        self.meant.clear()

    def pulse(self) -> bool:
        """Tells the guardian that the runtime is alive. True if it had given up and let go of something."""
        return self._undo_log.pulse()

    def close(self) -> None:
        with suppress(PortError):  # without a connection, the guardian does it
            self._undo([entry for entry in reversed(self._undo_log.entries) if is_held(entry)])
            self._spares.restore()

    def _press(self, key: str) -> None:
        """Queues the events. They go out with the next round trip."""
        stroke, now = self._find(key)
        self._held[key] = stroke
        if stroke.locks != now:
            saved = [entry for entry in self._undo_log.entries if entry[0] == "locks"]
            self._undo_log.add(saved[0] if saved else ("locks", *now))
            self._keymap.lock(stroke.locks)
        for code in (*stroke.helpers, stroke.code):
            self._undo_log.add(("key", code))
            self._fake(KEY_PRESS, code)
        self._spares.note_use(stroke.code)
        self.meant[stroke.code] = key_name(key)

    def _release(self, key: str) -> None:
        if (stroke := self._held.pop(key, None)) is None:
            return
        needed = {code for other in self._held.values() for code in (*other.helpers, other.code)}
        entries: list[UndoEntry] = [
            ("key", code) for code in (stroke.code, *stroke.helpers) if code not in needed
        ]
        if MODIFIERS.issuperset(self._held):
            entries += [entry for entry in self._undo_log.entries if entry[0] == "locks"]
        self._undo(entries)

    def _find(self, key: str) -> tuple[Stroke, Locks]:
        # XTest's keyboard has a layout of its own, which the server shows only once that keyboard is used.
        self._fake(KEY_RELEASE, NO_KEY)
        self._x.sync()
        now = self._keymap.locks()
        stroke = self._keymap.stroke(key, now)
        if stroke is None:
            self._spares.borrow(keysyms.keysym(key), [held.code for held in self._held.values()])
            stroke = self._keymap.stroke(key, now)
        if stroke is None:
            raise PortError(f"the X display {self._x.display} did not let a key be added to its layout")
        return stroke, now

    def _undo(self, entries: Sequence[UndoEntry]) -> None:
        for kind, *values in entries:
            if kind == "locks":
                self._keymap.lock(Locks(*values))
            else:
                self._fake(KEY_RELEASE if kind == "key" else BUTTON_RELEASE, *values)
        self._x.sync()
        self._undo_log.remove(entries)

    def _physical(self, number: int) -> int:
        """A left-handed mouse has its buttons swapped, and XTest's is swapped with it."""
        mapping = button_mapping(self._x)
        return mapping.index(number) + 1 if number in mapping else number

    def _fake(self, kind: int, detail: int, x: int = 0, y: int = 0) -> None:
        x, y = (max(-FARTHEST, min(FARTHEST, int(value))) for value in (x, y))
        self._x.send(self._xtest, FAKE_INPUT, "BB2xII8xhh8x", kind, detail, 0, self._x.root, x, y)


def button_mapping(x: Connection) -> bytes:
    """What each physical button, from the first, counts as."""
    reply = x.call(Op.GET_POINTER_MAPPING, 0)
    return reply[32 : 32 + reply[1]]


class Undoer(XTestHands):
    """The guardian's hands, on a connection of its own."""

    def __init__(self, display: str, anchor: int) -> None:
        x = Connection(display)
        super().__init__(x, Keymap(x), UndoLog(None))
        self._anchor = anchor

    def undo(self, entries: Sequence[UndoEntry]) -> None:
        self._undo([entry for entry in entries if is_held(entry)])
        if borrowed := [entry for entry in entries if not is_held(entry)]:
            self._x.listen(self._x.root, SUBSTRUCTURE)  # for the answers to pings
            self._spares.adopt(borrowed)
            self._spares.restore()

    def connected(self) -> bool:
        return bool(self._x.ancestry(self._anchor))
