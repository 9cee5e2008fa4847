"""Unused key codes, borrowed for characters that the layout lacks.

A program looks a key up when it gets round to the event, not when the key was pressed. So a borrowed code
keeps its meaning until the programs that were sent it have caught up. Chromium drops a key that comes
together with the change of layout, so a code is not pressed until the program has answered a ping.
Xlib can miss a change that comes while it looks up an earlier borrowed key, so a ping also precedes it.
"""

import time
from collections.abc import Sequence

from tercet.core.errors import PortError
from tercet.desktop.guardian import UndoEntry
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.x11.connection import Connection, Op, unpack
from tercet.desktop.x11.keymap import Keymap
from tercet.desktop.x11.ping import Pings

GRACE = 1.0  # seconds given to a program that takes no pings, and so cannot say when it has caught up
CATCH_UP_LIMIT = 5.0  # seconds given to one that does; desktops call a program hung after about as long
NOTICE_LIMIT = 0.15  # seconds given to a program to take note of a changed layout
POLL = 0.002  # seconds between looks for the answer


class Spares:
    def __init__(self, x: Connection, keymap: Keymap, undo_log: UndoLog) -> None:
        self._x, self._keymap, self._undo_log = x, keymap, undo_log
        self._pings = Pings(x)
        self._lent: dict[int, UndoEntry] = {}  # by code: ("borrowed", code, keysym, keysym with Shift)
        self._unread: dict[int, float] = {}  # when each was last sent, if a program may not have read it yet
        self._readers: set[int] = set()  # the windows that had the focus then

    def borrow(self, symbol: int, held: Sequence[int]) -> None:
        """Puts a keysym on the keyboard, leaving the `held` codes as they are."""
        if self._unread:
            self._let_it_read()
        self._forget_lost()
        halves = [entry for code, entry in self._lent.items() if entry[2] == entry[3] and code not in held]
        if unused := self._keymap.unused():
            self._lend(unused[-1], symbol, symbol)
        elif halves:  # Shift's level is free, and filling it changes nothing that was sent
            self._lend(halves[0][1], halves[0][2], symbol)
        else:
            self._lend(self._reclaim(held), symbol, symbol)
        self._let_it_read()

    def note_use(self, code: int) -> None:
        if code in self._lent:
            self._unread[code] = time.monotonic()
            self._readers.add(self._focus())

    def adopt(self, entries: Sequence[UndoEntry]) -> None:
        """Takes over the codes of a runtime that died, perhaps just after it sent them."""
        for entry in filter(self._stands, entries):
            self._lent[entry[1]] = entry
            self.note_use(entry[1])

    def restore(self) -> None:
        if self._unread:
            self._catch_up(max(self._unread.values()))
        self._x.sync()
        self._forget_lost()
        for code in self._lent:
            self._map(code, 0, 0)
        self._x.sync()
        self._undo_log.remove(self._lent.values())
        self._lent.clear()

    def _let_it_read(self) -> None:
        """Waits a moment for the focused program to handle the events that it has been sent."""
        self._pings.send(self._x.ancestry(self._focus()))
        deadline = time.monotonic() + NOTICE_LIMIT
        while not self._pings.answered() and time.monotonic() < deadline:
            time.sleep(POLL)

    def _focus(self) -> int:
        return int(unpack("I", self._x.call(Op.GET_INPUT_FOCUS, 0), 8)[0])

    def _forget_lost(self) -> None:
        """A change of layout takes every code back, and may give it to a real key."""
        for code, entry in list(self._lent.items()):
            if not self._stands(entry):
                self._undo_log.remove([self._lent.pop(code)])
                self._unread.pop(code, None)

    def _stands(self, entry: UndoEntry) -> bool:
        return self._keymap.symbols(entry[1])[:1] == entry[2:3]

    def _reclaim(self, held: Sequence[int]) -> int:
        idle = [code for code in self._lent if code not in held]
        if not idle:
            raise PortError(
                "the keyboard's layout has no unused key on which to type a character that it lacks"
            )
        oldest = min(idle, key=lambda code: self._unread.get(code, 0.0))
        if oldest in self._unread and not self._catch_up(self._unread[oldest]):
            raise PortError(
                f"the window has read no keys for {CATCH_UP_LIMIT:g} s, so typing on would garble its text"
            )
        return oldest

    def _catch_up(self, sent: float) -> bool:
        """Waits until the keys sent up to this time have been read. False if a program does not answer."""
        lines = [self._x.ancestry(window) for window in self._readers]
        pinged = set(self._pings.send([window for line in lines for window in line]))
        deadline = time.monotonic() + CATCH_UP_LIMIT
        while not self._pings.answered() and all(map(self._x.ancestry, pinged)):
            if time.monotonic() > deadline:
                return False
            time.sleep(POLL)
        # Windows 0 and 1 are no windows: they say that the focus follows the pointer, or is nowhere.
        if any(line and pinged.isdisjoint(line) for line in lines) or min(self._readers) <= 1:
            time.sleep(max(0.0, sent + GRACE - time.monotonic()))
            self._unread = {code: when for code, when in self._unread.items() if when > sent}
        else:
            self._unread.clear()
        if not self._unread:
            self._readers.clear()
        return True

    def _lend(self, code: int, plain: int, shifted: int) -> None:
        old, self._lent[code] = self._lent.get(code), ("borrowed", code, plain, shifted)
        self._undo_log.add(self._lent[code])
        self._map(code, plain, shifted)
        if old:
            self._x.sync()
            self._undo_log.remove([old])

    def _map(self, code: int, plain: int, shifted: int) -> None:
        self._x.send(Op.CHANGE_KEYBOARD_MAPPING, 1, "BB2xII", code, 2, plain, shifted)
