"""From keysyms to the text that they type, with dead keys and the Compose key, by libxkbcommon."""

import ctypes
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p

from tercet.core.errors import TercetError

COMPOSING, COMPOSED, CANCELLED = 1, 2, 3
LOCALE = b"en_US.UTF-8"  # the table that nearly all other locales include; ~/.XCompose still comes first
MISSING = "libxkbcommon or its tables are missing; on Debian or Ubuntu: apt install libxkbcommon0 libx11-data"


class Composer:
    def __init__(self) -> None:
        try:
            self._xkb = xkb = ctypes.CDLL("libxkbcommon.so.0")
        except OSError:
            raise TercetError(MISSING) from None
        for name, result, *arguments in (
            ("xkb_context_new", c_void_p, c_int),
            ("xkb_context_unref", None, c_void_p),
            ("xkb_compose_table_new_from_locale", c_void_p, c_void_p, c_char_p, c_int),
            ("xkb_compose_table_unref", None, c_void_p),
            ("xkb_compose_state_new", c_void_p, c_void_p, c_int),
            ("xkb_compose_state_unref", None, c_void_p),
            ("xkb_compose_state_feed", c_int, c_void_p, c_uint32),
            ("xkb_compose_state_get_status", c_int, c_void_p),
            ("xkb_compose_state_get_utf8", c_int, c_void_p, c_char_p, c_size_t),
            ("xkb_keysym_to_utf32", c_uint32, c_uint32),
        ):
            function = getattr(xkb, name)
            function.restype, function.argtypes = result, arguments
        context = xkb.xkb_context_new(1)  # 1: it needs no keyboard layouts
        table = xkb.xkb_compose_table_new_from_locale(context, LOCALE, 0)
        xkb.xkb_context_unref(context)
        if not table:
            raise TercetError(MISSING)
        self._state = xkb.xkb_compose_state_new(table, 0)
        xkb.xkb_compose_table_unref(table)

    def feed(self, keysym: int) -> str | None:
        """The text, which is empty for a key such as Enter. None if a sequence has swallowed the key."""
        self._xkb.xkb_compose_state_feed(self._state, keysym)
        status = self._xkb.xkb_compose_state_get_status(self._state)
        if status in (COMPOSING, CANCELLED):
            return None
        if status == COMPOSED:
            text = ctypes.create_string_buffer(64)
            self._xkb.xkb_compose_state_get_utf8(self._state, text, len(text))
            return text.value.decode(errors="replace")
        character = chr(self._xkb.xkb_keysym_to_utf32(keysym))
        return character if character.isprintable() else ""

    def close(self) -> None:
        self._xkb.xkb_compose_state_unref(self._state)
