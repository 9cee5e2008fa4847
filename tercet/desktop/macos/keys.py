"""Tercet's key names as macOS's virtual key codes (Events.h), and the key that gives a character."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

# An event's flags, from CGEventTypes.h.
SHIFT, CONTROL, OPTION, COMMAND, NUMPAD, FN = 1 << 17, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 23

# The low bits, from IOLLEvent.h, tell left from right. Games read those.
MODIFIER_FLAGS = {
    "shift": SHIFT | 0x2,
    "shift_right": SHIFT | 0x4,
    "ctrl": CONTROL | 0x1,
    "ctrl_right": CONTROL | 0x2000,
    "alt": OPTION | 0x20,
    "alt_right": OPTION | 0x40,
    "altgr": OPTION | 0x40,
    "super": COMMAND | 0x8,
    "super_right": COMMAND | 0x10,
}

_FUNCTION_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90)
CODES = {
    "shift": 56,
    "shift_right": 60,
    "ctrl": 59,
    "ctrl_right": 62,
    "super": 55,
    "super_right": 54,
    "alt": 58,
    "alt_right": 61,
    "altgr": 61,
    "caps_lock": 57,
    "menu": 110,
    "enter": 36,
    "tab": 48,
    "space": 49,
    "backspace": 51,
    "escape": 53,
    "delete": 117,
    "home": 115,
    "end": 119,
    "page_up": 116,
    "page_down": 121,
    "left": 123,
    "right": 124,
    "down": 125,
    "up": 126,
    **{f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)},
    **{f"numpad_{digit}": code for digit, code in enumerate((82, 83, 84, 85, 86, 87, 88, 89, 91, 92))},
    "numpad_decimal": 65,
    "numpad_multiply": 67,
    "numpad_add": 69,
    "numpad_divide": 75,
    "numpad_enter": 76,
    "numpad_subtract": 78,
    # A PC keyboard's keys arrive as Help, Clear and F13 to F15.
    "insert": 114,
    "num_lock": 71,
    "print_screen": 105,
    "scroll_lock": 107,
    "pause": 113,
}
# These have no key code. Their numbers are from ev_keymap.h.
MEDIA = {
    "volume_up": 0,
    "volume_down": 1,
    "volume_mute": 7,
    "play_pause": 16,
    "next_track": 17,
    "previous_track": 18,
}

# The keys whose meaning depends on the layout: the main block, and two more on a Japanese keyboard.
CHARACTER_CODES = (*(code for code in range(51) if code not in (36, 48, 49)), 93, 94)
LEVELS = (0, SHIFT, OPTION, SHIFT | OPTION)  # the modifiers by which a layout reaches its characters
NUMBER_ROW = dict(zip("1234567890", (18, 19, 20, 21, 23, 22, 26, 28, 25, 29), strict=True))
SCREENSHOT_DIGITS = "3456"  # the system takes these keys for itself when Command and Shift are down


class Key(NamedTuple):
    code: int
    flags: int = 0  # the modifiers that it needs


Table = Mapping[int, Mapping[str, int]]  # by the modifiers that are down, each character's key code


@dataclass(frozen=True, slots=True)
class KeyboardLayout:
    name: str
    own: Table
    latin: Table = field(default_factory=dict)  # the layout that macOS pairs with a Russian or Greek one

    def key_for(self, character: str, held: int) -> Key | None:
        """The key to press for a character, while the modifiers `held` are down.

        Programs match a shortcut by its key code, whatever text the event carries.
        """
        # With Command some layouts become another: Dvorak-QWERTY, and those in other scripts.
        command = self.own.get(COMMAND, {}) if held & COMMAND else {}
        if character in command:
            return Key(command[character])
        if character in NUMBER_ROW and character not in self.own.get(0, {}):  # as in French and Czech
            shift = not held & COMMAND or character not in SCREENSHOT_DIGITS
            return Key(NUMBER_ROW[character], SHIFT * shift)
        for table in (self.own, self.latin):
            key = _find(character, table, LEVELS)
            if key and (not command or _on_key(key.code, command) == _on_key(key.code, table.get(0, {}))):
                return key
        return None

    def typing_key(self, character: str) -> Key | None:
        """The key that types it. Option is left out, since terminals take it for Meta."""
        return Key(CODES["space"]) if character == " " else _find(character, self.own, (0, SHIFT))


def _on_key(code: int, codes: Mapping[str, int]) -> list[str]:
    return [character for character, each in codes.items() if each == code]


def _find(character: str, table: Table, levels: tuple[int, ...]) -> Key | None:
    return next(
        (Key(table[each][character], each) for each in levels if character in table.get(each, {})), None
    )
