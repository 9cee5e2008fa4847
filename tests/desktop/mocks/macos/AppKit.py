# ruff: noqa: N802
"""AppKit, and the part of Carbon that holds the keyboard layout."""

import ctypes
import threading
from ctypes import CFUNCTYPE, POINTER, c_int32, c_long, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from types import SimpleNamespace

from mock_mac import DISPLAY, LAYOUTS, Notified, change, character, state
from objc import autoreleasing

from tercet.desktop.macos import carbon

NSApplicationActivationPolicyProhibited, NSApplicationActivateIgnoringOtherApps = 2, 2
NSEventTypeSystemDefined, NSPasteboardTypeString = 14, "public.utf8-plain-text"


class NSApplication:
    started = False

    @classmethod
    def sharedApplication(cls):
        assert threading.current_thread() is threading.main_thread()
        if not state()["appkit"]:
            raise RuntimeError("no connection to the window server")
        cls.started = True
        return SimpleNamespace(setActivationPolicy_=lambda policy: True)


class NSWorkspace:
    @classmethod
    def sharedWorkspace(cls):
        return cls()

    @autoreleasing
    def frontmostApplication(self):
        return SimpleNamespace(processIdentifier=lambda: Notified.get("front"))


class NSRunningApplication:
    @staticmethod
    @autoreleasing
    def runningApplicationWithProcessIdentifier_(pid):
        def activate(options):
            windows = state()["windows"]
            windows.sort(key=lambda each: (-each["kCGWindowLayer"], each["kCGWindowOwnerPID"] != pid))
            change(front=pid, windows=windows)

        return SimpleNamespace(activateWithOptions_=activate)


class NSWindow:
    @staticmethod
    @autoreleasing
    def windowNumberAtPoint_belowWindowWithWindowNumber_(point, below):
        x, y = point[0], DISPLAY[3] - point[1]
        for window in state()["windows"] if NSApplication.started else ():
            left, top, width, height = window["kCGWindowBounds"].values()
            if left <= x < left + width and top <= y < top + height and not window["ignoresMouseEvents"]:
                return window["kCGWindowNumber"]
        return 1 if NSApplication.started else 0  # the desktop picture


class NSPasteboard:
    @classmethod
    def generalPasteboard(cls):
        return cls()

    def types(self):
        return list(state()["pasteboard"])

    @autoreleasing
    def stringForType_(self, kind):
        return state()["pasteboard"].get(kind)


class NSEvent:
    @staticmethod
    @autoreleasing
    def otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_(
        *fields,
    ):
        return SimpleNamespace(CGEvent=lambda: {"system": [fields[0], *fields[6:8]]})


NAMES = [None, *LAYOUTS]  # an input source and its properties are all an index into this


def _string(source, text, size, encoding):
    name = f"com.apple.keylayout.{NAMES[source]}\0".encode()
    ctypes.memmove(text, name, len(name))
    return 1


def _translate(layout, code, action, modifiers, keyboard, options, dead, most, length, text):
    option, shift, command = (bool(modifiers << 8 & bit) for bit in (1 << 11, 1 << 9, 1 << 8))
    given = "" if option else character(NAMES[layout], code, shift, command)
    length[0], text[0] = len(given), ord(given or "\0")
    return 0


# With the prototypes of Apple's headers, so that the arguments pass through ctypes as they would on a Mac.
_TRANSLATE = c_void_p, c_uint16, c_uint16, c_uint32, c_uint32, c_uint32, POINTER(c_uint32), c_ulong
CARBON = SimpleNamespace(
    CFDataGetBytePtr=CFUNCTYPE(c_void_p, c_void_p)(lambda data: data),
    CFRelease=CFUNCTYPE(None, c_void_p)(lambda thing: None),
    CFStringGetCString=CFUNCTYPE(c_uint8, c_void_p, c_void_p, c_long, c_uint32)(_string),
    LMGetKbdType=CFUNCTYPE(c_uint8)(lambda: 40),
    TISCopyCurrentKeyboardLayoutInputSource=CFUNCTYPE(c_void_p)(lambda: NAMES.index(Notified.get("layout"))),
    TISCopyCurrentASCIICapableKeyboardLayoutInputSource=CFUNCTYPE(c_void_p)(
        lambda: NAMES.index(LAYOUTS[Notified.get("layout")][2])
    ),
    TISGetInputSourceProperty=CFUNCTYPE(c_void_p, c_void_p, c_void_p)(lambda source, key: source),
    UCKeyTranslate=CFUNCTYPE(c_int32, *_TRANSLATE, POINTER(c_ulong), POINTER(c_uint16))(_translate),
)
carbon.ctypes = SimpleNamespace(CDLL=lambda path: CARBON, create_string_buffer=ctypes.create_string_buffer)
carbon.c_void_p = SimpleNamespace(in_dll=lambda library, name: 1)
