"""The keyboard layout, from Text Input Sources, which PyObjC does not wrap. It needs the main thread."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int32, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from functools import cache
from typing import Any

from tercet.desktop.macos.keys import CHARACTER_CODES, COMMAND, LEVELS, OPTION, SHIFT

CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
KEY_DOWN, UTF8 = 0, 0x0800_0100
MODIFIER_STATE = {COMMAND: 0x1, SHIFT: 0x2, OPTION: 0x8}  # cmdKey, shiftKey and optionKey, shifted right by 8
LONGEST = 255  # UTF-16 units that a key may give, and bytes of a layout's name

_SIGNATURES: tuple[tuple[Any, ...], ...] = (
    ("CFDataGetBytePtr", c_void_p, c_void_p),
    ("CFRelease", None, c_void_p),
    ("CFStringGetCString", c_uint8, c_void_p, c_void_p, ctypes.c_long, c_uint32),
    ("LMGetKbdType", c_uint8),
    ("TISCopyCurrentASCIICapableKeyboardLayoutInputSource", c_void_p),
    ("TISCopyCurrentKeyboardLayoutInputSource", c_void_p),
    ("TISGetInputSourceProperty", c_void_p, c_void_p, c_void_p),
    (
        "UCKeyTranslate",
        c_int32,
        c_void_p,
        *[c_uint16] * 2,
        *[c_uint32] * 3,
        c_void_p,
        c_ulong,
        *[c_void_p] * 2,
    ),
)


@cache
def _carbon() -> Any:
    library = ctypes.CDLL(CARBON)
    for name, result, *arguments in _SIGNATURES:
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def layout_name() -> str:
    with _owned(_carbon().TISCopyCurrentKeyboardLayoutInputSource()) as source:
        text, name = ctypes.create_string_buffer(LONGEST), _property(source, "kTISPropertyInputSourceID")
        if name:
            _carbon().CFStringGetCString(name, text, LONGEST, UTF8)
        return text.value.decode().rpartition(".")[2]


def layout_tables() -> list[dict[int, dict[str, int]]]:
    """The `Table` of the layout in use, and that of the Latin one that goes with it."""
    carbon = _carbon()
    with (
        _owned(carbon.TISCopyCurrentKeyboardLayoutInputSource()) as own,
        _owned(carbon.TISCopyCurrentASCIICapableKeyboardLayoutInputSource()) as latin,
    ):
        return [_table(own), _table(latin)]


def _table(source: int | None) -> dict[int, dict[str, int]]:
    if not (data := _property(source, "kTISPropertyUnicodeKeyLayoutData")):
        return {}
    layout = _carbon().CFDataGetBytePtr(data)
    return {
        flags: {text: code for code in reversed(CHARACTER_CODES) if (text := _translate(layout, code, flags))}
        for flags in (*LEVELS, COMMAND)
    }


def _translate(layout: int, code: int, flags: int) -> str:
    """A dead key gives nothing."""
    carbon, dead, length, text = _carbon(), c_uint32(), c_ulong(), (c_uint16 * LONGEST)()
    state = sum(bit for flag, bit in MODIFIER_STATE.items() if flags & flag)
    failed = carbon.UCKeyTranslate(
        layout, code, KEY_DOWN, state, carbon.LMGetKbdType(), 0, byref(dead), LONGEST, byref(length), text
    )
    return "" if failed or dead.value else bytes(text)[: 2 * length.value].decode("utf-16-le", "replace")


def _property(source: int | None, key: str) -> Any:
    return source and _carbon().TISGetInputSourceProperty(source, c_void_p.in_dll(_carbon(), key))


@contextmanager
def _owned(source: int | None) -> Iterator[int | None]:
    try:
        yield source
    finally:
        if source:
            _carbon().CFRelease(source)
