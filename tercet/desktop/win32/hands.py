"""Input by SendInput, and the undoing of it."""

import ctypes
from collections.abc import Callable, Sequence
from contextlib import suppress

from tercet.core.errors import PortError
from tercet.core.keys import Button, key_name
from tercet.desktop.guardian import UndoEntry
from tercet.desktop.undo_log import UndoLog
from tercet.desktop.win32 import records
from tercet.desktop.win32.api import desktop, keyboard_layout, physical_pixels, swapped, win
from tercet.desktop.win32.keys import KEYS, VK_CONTROL, VK_MENU, VK_SHIFT, Key
from tercet.desktop.win32.records import INPUT, KEYUP, POINT, WHEEL_DELTA, keyboard, mouse

MAPVK_VK_TO_VSC = 0
KEEP_DEAD_KEYS = 0x4  # tells ToUnicodeEx to leave the keyboard's state alone
DOWN = 0x80  # in a keyboard state

# The keys that may have to be down for a character, and what ToUnicodeEx must see of them.
_HELPERS: dict[tuple[str, ...], tuple[int, ...]] = {
    (): (),
    ("shift",): (VK_SHIFT,),
    ("ctrl", "altgr"): (VK_CONTROL, VK_MENU),
    ("shift", "ctrl", "altgr"): (VK_SHIFT, VK_CONTROL, VK_MENU),
}


class SendInputHands:
    """`announce` is told the virtual key and the name of each press before it is sent, for its echo."""

    def __init__(self, undo_log: UndoLog, announce: Callable[[int, str], None]) -> None:
        self._undo_log, self._announce = undo_log, announce
        self._held: dict[str, list[UndoEntry]] = {}

    @physical_pixels()
    def move(self, x: int, y: int) -> None:
        send(records.move_to(x, y, desktop()))
        place = POINT()
        # Across monitors of different scales, the absolute coordinates are known to be off by a little.
        if win.GetCursorPos(ctypes.byref(place)) and (place.x, place.y) != (x, y):
            win.SetCursorPos(x, y)

    def look(self, dx: int, dy: int) -> None:
        send(mouse(records.MOVE | records.MOVE_NOCOALESCE, 0, dx, dy))

    def button(self, button: Button, down: bool) -> None:
        if down:
            self._announce(0, f"mouse:{button}")
            self._press(f"mouse:{button}", [("button", *records.BUTTONS[swapped(button)])])
        else:
            self._release(f"mouse:{button}")

    def scroll(self, right: int, down: int) -> None:
        for flag, notches in ((records.WHEEL, -down), (records.HWHEEL, right)):
            send(*[mouse(flag, WHEEL_DELTA if notches > 0 else -WHEEL_DELTA)] * abs(notches))

    def key(self, key: str, down: bool) -> None:
        if not down:
            self._release(key)
        elif keys := [KEYS[key]] if key in KEYS else _keys_for(key):
            self._announce(keys[-1].virtual, key)
            self._press(key, [("key", *each.fields()) for each in keys])
        else:
            self.type(key)  # the layout has no key to hold

    def type(self, character: str) -> None:
        if character in "\n\t":
            self.key(key_name(character), True)
            self.key(key_name(character), False)
        else:
            send(*records.typing(character))
            self._announce(-1, key_name(character))

    def pulse(self) -> bool:
        """Tells the guardian that the runtime is alive. True if it had given up and let go of something."""
        return self._undo_log.pulse()

    def close(self) -> None:
        for name in reversed(list(self._held)):
            with suppress(PortError):
                self._release(name)

    def _press(self, name: str, entries: list[UndoEntry]) -> None:
        self._held[name] = entries
        for entry in entries:
            self._undo_log.add(entry)
        send(*(_event(entry, down=True) for entry in entries))

    def _release(self, name: str) -> None:
        needed = [entry for other, entries in self._held.items() if other != name for entry in entries]
        entries = [entry for entry in reversed(self._held.get(name, [])) if entry not in needed]
        send(*(_event(entry, down=False) for entry in entries))
        self._held.pop(name, None)
        self._undo_log.remove(entries)


@physical_pixels()
def send(*events: INPUT) -> None:
    """Sends them as one, with nobody else's input between."""
    count = len(events)
    if count and win.SendInput(count, (INPUT * count)(*events), ctypes.sizeof(INPUT)) != count:
        raise PortError(
            f"Windows refused the input (error {win.GetLastError()}); "
            "the session may be locked or disconnected, or an administrator's prompt may be open"
        )


def _event(entry: UndoEntry, down: bool) -> INPUT:
    if entry[0] == "button":
        return mouse(entry[1] if down else entry[1] << 1, entry[2])
    return keyboard(entry[1], entry[2], entry[3] | (0 if down else KEYUP))


def _keys_for(character: str) -> list[Key]:
    """The keys that give a character on the foreground window's layout, modifiers first; none if none do."""
    layout = keyboard_layout()
    if character.isascii() and character.isalpha():  # it has this virtual key on a Russian layout too
        virtual = ord(character.upper())
    elif ord(character) > 0xFFFF or (virtual := win.VkKeyScanExW(character, layout) & 0xFF) == 0xFF:
        return []
    key = Key(virtual, win.MapVirtualKeyExW(virtual, MAPVK_VK_TO_VSC, layout))
    if character.isascii() and character.isalpha():
        return [key._replace(by_scan=key.scan != 0)]
    caps_lock = KEYS["caps_lock"].virtual
    for helpers, virtuals in _HELPERS.items():
        state, text = (ctypes.c_ubyte * 256)(), ctypes.create_unicode_buffer(8)
        state[caps_lock] = win.GetKeyState(caps_lock) & 1  # on many layouts it shifts the digits too
        for each in virtuals:
            state[each] = DOWN
        length = win.ToUnicodeEx(key.virtual, key.scan, state, text, len(text), KEEP_DEAD_KEYS, layout)
        if length == 1 and text[0] == character:  # a dead key gives -1
            return [*(KEYS[name] for name in helpers), key]
    return []


class Undoer:
    """The guardian's hands."""

    def undo(self, entries: Sequence[UndoEntry]) -> None:
        with suppress(PortError):  # on a locked session; Windows let go of the keys when it locked
            send(*(_event(entry, down=False) for entry in entries))

    def connected(self) -> bool:
        return True
