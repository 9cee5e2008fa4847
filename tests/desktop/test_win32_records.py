"""The arithmetic and the structures of Windows' input, which need no Windows."""

from ctypes import c_void_p, sizeof

import pytest

from tercet.core.geometry import Rect
from tercet.core.keys import NAMED_KEYS
from tercet.desktop.win32 import records
from tercet.desktop.win32.keys import KEYS, heard_name

SIZES = {  # in a 32-bit and a 64-bit process
    records.BITMAPINFOHEADER: (40, 40),
    records.CURSORINFO: (20, 24),
    records.INPUT: (28, 40),
    records.MSG: (32, 48),
    records.GUITHREADINFO: (48, 72),
    records.RAWINPUT: (40, 48),
    records.RAWINPUTDEVICE: (12, 16),
    records.RAWINPUTHEADER: (16, 24),
}


@pytest.mark.parametrize("structure", SIZES)
def test_structures_have_the_size_that_windows_checks(structure):
    assert sizeof(structure) == SIZES[structure][sizeof(c_void_p) == 8]


@pytest.mark.parametrize(
    "desktop", [Rect(0, 0, 1366, 768), Rect(-1920, -312, 5760, 2160), Rect(-7680, 0, 3 * 7680, 4320)]
)
def test_every_pixel_is_hit_on_any_layout_of_monitors(desktop):
    for x in range(desktop.x, desktop.right):
        y = desktop.y + x % desktop.height
        event = records.move_to(x, y, desktop).event.mi
        assert desktop.x + event.dx * desktop.width // 65536 == x
        assert desktop.y + event.dy * desktop.height // 65536 == y
    beyond = records.move_to(10**9, -(10**9), desktop).event.mi
    assert 0 <= beyond.dy < beyond.dx <= 65535


def test_an_emoji_is_sent_as_its_two_surrogates():
    events = [
        (event.event.ki.wVk, event.event.ki.wScan, event.event.ki.dwFlags) for event in records.typing("😀")
    ]
    assert events == [(0, 0xD83D, 4), (0, 0xD83D, 6), (0, 0xDE00, 4), (0, 0xDE00, 6)]


def test_every_named_key_is_heard_under_its_name():
    assert set(KEYS) == NAMED_KEYS
    either_side = {
        0xA0: 0x10,
        0xA1: 0x10,
        0xA2: 0x11,
        0xA3: 0x11,
        0xA4: 0x12,
        0xA5: 0x12,
    }  # as Raw Input has them
    heard = {
        name: heard_name(either_side.get(key.virtual, key.virtual), key.scan) for name, key in KEYS.items()
    }
    assert {name: other for name, other in heard.items() if name != other} == {"altgr": "alt_right"}


def test_an_arrow_is_an_extended_scan_code_and_a_numpad_digit_is_not():
    assert KEYS["left"].fields() == (0x25, 0x4B, records.SCANCODE | records.EXTENDEDKEY)
    assert KEYS["numpad_4"].fields() == (0x64, 0x4B, 0)
