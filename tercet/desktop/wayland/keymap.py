"""An XKB keymap, read by libxkbcommon: which key gives a keysym."""

import ctypes
import functools
from ctypes import c_char_p, c_int, c_uint32, c_void_p
from typing import NamedTuple

from tercet.core.errors import TercetError
from tercet.desktop.x11.keysyms import canonical, keysym

TEXT_FORMAT = 1  # of a keymap, in libxkbcommon and in the Wayland protocol
EVDEV_OFFSET = 8  # XKB's code of a key, less the kernel's
LAST_CODE = 255  # X11 programs get no later key

_FUNCTIONS = {
    "xkb_context_new": (c_void_p, c_int),
    "xkb_context_unref": (None, c_void_p),
    "xkb_keymap_new_from_string": (c_void_p, c_void_p, c_char_p, c_int, c_int),
    "xkb_keymap_unref": (None, c_void_p),
    "xkb_keymap_num_layouts": (c_uint32, c_void_p),
    "xkb_keymap_layout_get_name": (c_char_p, c_void_p, c_uint32),
    "xkb_keymap_key_get_syms_by_level": (c_int, c_void_p, c_uint32, c_uint32, c_uint32, c_void_p),
}


class Key(NamedTuple):
    code: int  # the kernel's
    level: int  # 1 is with Shift, and 2 with AltGr
    symbol: int  # the keysym as the keymap spells it


class Keymap:
    """The keys of a keymap's first layout, on its first `levels` levels."""

    def __init__(self, text: bytes, levels: int) -> None:
        xkb = _library()
        context = xkb.xkb_context_new(0)
        keymap = context and xkb.xkb_keymap_new_from_string(context, text, TEXT_FORMAT, 0)
        xkb.xkb_context_unref(context)
        if not keymap:
            raise TercetError("the keyboard's layout cannot be read; on Debian, run: apt install xkb-data")
        names = (xkb.xkb_keymap_layout_get_name(keymap, n) for n in range(xkb.xkb_keymap_num_layouts(keymap)))
        self.layouts = [(name or b"unnamed").decode(errors="replace") for name in names]
        self._keys: dict[int, Key] = {}
        symbols = ctypes.POINTER(c_uint32)()
        for code in range(EVDEV_OFFSET + 1, LAST_CODE + 1):
            for level in range(levels):
                if xkb.xkb_keymap_key_get_syms_by_level(keymap, code, 0, level, ctypes.byref(symbols)) == 1:
                    self._keys.setdefault(canonical(symbols[0]), Key(code - EVDEV_OFFSET, level, symbols[0]))
        xkb.xkb_keymap_unref(keymap)

    def find(self, key: str) -> Key | None:
        """For a key's name or a character."""
        return self._keys.get(keysym(key))


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libxkbcommon.so.0")
    except OSError:
        raise TercetError("libxkbcommon is missing; on Debian, run: apt install libxkbcommon0") from None
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
