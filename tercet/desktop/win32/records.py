"""The structures of winuser.h that the ports use, and the input events made of them."""

from ctypes import Structure, Union, c_int32, c_size_t, c_uint16, c_uint32, c_void_p

from tercet.core.geometry import Rect

# Sized types, not ctypes.wintypes, whose LONG has another size on other platforms.
WORD, DWORD, LONG = c_uint16, c_uint32, c_int32

INPUT_MOUSE, INPUT_KEYBOARD = 0, 1
MOVE, WHEEL, HWHEEL, MOVE_NOCOALESCE, VIRTUALDESK, ABSOLUTE = 0x1, 0x800, 0x1000, 0x2000, 0x4000, 0x8000
EXTENDEDKEY, KEYUP, UNICODE, SCANCODE = 0x1, 0x2, 0x4, 0x8
WHEEL_DELTA = 120  # one notch
SPAN = 1 << 16  # absolute coordinates divide the desktop into this many steps

# The flag for a press, and the data that goes with it. The flag for the release is the next bit.
BUTTONS = {
    "left": (0x2, 0),
    "right": (0x8, 0),
    "middle": (0x20, 0),
    "back": (0x80, 1),
    "forward": (0x80, 2),
}


class POINT(Structure):
    _fields_ = (("x", LONG), ("y", LONG))


class RECT(Structure):
    _fields_ = (("left", LONG), ("top", LONG), ("right", LONG), ("bottom", LONG))

    def rect(self) -> Rect:
        return Rect(self.left, self.top, self.right - self.left, self.bottom - self.top)


class MOUSEINPUT(Structure):
    _fields_ = (
        *(("dx", LONG), ("dy", LONG), ("mouseData", LONG)),
        *(("dwFlags", DWORD), ("time", DWORD), ("dwExtraInfo", c_size_t)),
    )


class KEYBDINPUT(Structure):
    _fields_ = (
        ("wVk", WORD),
        ("wScan", WORD),
        ("dwFlags", DWORD),
        ("time", DWORD),
        ("dwExtraInfo", c_size_t),
    )


class _Event(Union):
    _fields_ = (("mi", MOUSEINPUT), ("ki", KEYBDINPUT))


class INPUT(Structure):
    _fields_ = (("type", DWORD), ("event", _Event))


class MSG(Structure):
    _fields_ = (
        *(("hwnd", c_void_p), ("message", DWORD), ("wParam", c_size_t), ("lParam", c_size_t)),
        *(("time", DWORD), ("pt", POINT), ("lPrivate", DWORD)),
    )


class GUITHREADINFO(Structure):
    _fields_ = (
        *(("cbSize", DWORD), ("flags", DWORD)),
        *(
            (f"hwnd{name}", c_void_p)
            for name in ("Active", "Focus", "Capture", "MenuOwner", "MoveSize", "Caret")
        ),
        ("rcCaret", RECT),
    )


class BITMAPINFOHEADER(Structure):
    _fields_ = (
        *(("biSize", DWORD), ("biWidth", LONG), ("biHeight", LONG), ("biPlanes", WORD), ("biBitCount", WORD)),
        *(("biCompression", DWORD), ("biSizeImage", DWORD), ("biXPelsPerMeter", LONG)),
        *(("biYPelsPerMeter", LONG), ("biClrUsed", DWORD), ("biClrImportant", DWORD)),
    )


class CURSORINFO(Structure):
    _fields_ = (("cbSize", DWORD), ("flags", DWORD), ("hCursor", c_void_p), ("ptScreenPos", POINT))


class RAWINPUTDEVICE(Structure):
    _fields_ = (("usUsagePage", WORD), ("usUsage", WORD), ("dwFlags", DWORD), ("hwndTarget", c_void_p))


class RAWINPUTHEADER(Structure):
    _fields_ = (("dwType", DWORD), ("dwSize", DWORD), ("hDevice", c_void_p), ("wParam", c_size_t))


class RAWMOUSE(Structure):
    _fields_ = (
        *(("usFlags", WORD), ("padding", WORD), ("usButtonFlags", WORD), ("usButtonData", WORD)),
        *(("ulRawButtons", DWORD), ("lLastX", LONG), ("lLastY", LONG), ("ulExtraInformation", DWORD)),
    )


class RAWKEYBOARD(Structure):
    _fields_ = (
        *(("MakeCode", WORD), ("Flags", WORD), ("Reserved", WORD), ("VKey", WORD)),
        *(("Message", DWORD), ("ExtraInformation", DWORD)),
    )


class _RawData(Union):
    _fields_ = (("mouse", RAWMOUSE), ("keyboard", RAWKEYBOARD))


class RAWINPUT(Structure):
    _fields_ = (("header", RAWINPUTHEADER), ("data", _RawData))


def mouse(flags: int, data: int = 0, dx: int = 0, dy: int = 0) -> INPUT:
    return INPUT(INPUT_MOUSE, _Event(mi=MOUSEINPUT(dx, dy, data, flags)))


def keyboard(virtual_key: int, scan: int, flags: int) -> INPUT:
    return INPUT(INPUT_KEYBOARD, _Event(ki=KEYBDINPUT(virtual_key, scan, flags)))


def move_to(x: int, y: int, desktop: Rect) -> INPUT:
    """Aims at the pixel's centre, so that Windows lands on it however it rounds."""

    def step(offset: int, length: int) -> int:
        return (2 * max(0, min(length - 1, offset)) + 1) * SPAN // (2 * length)

    dx, dy = step(x - desktop.x, desktop.width), step(y - desktop.y, desktop.height)
    return mouse(MOVE | ABSOLUTE | VIRTUALDESK, 0, dx, dy)


def typing(character: str) -> list[INPUT]:
    """A character as UTF-16 units, which no layout or lock alters."""
    units = memoryview(character.encode("utf-16-le", "surrogatepass")).cast("H")
    return [keyboard(0, unit, UNICODE | up) for unit in units for up in (0, KEYUP)]
