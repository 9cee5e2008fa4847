# ruff: noqa: N802, N816
from types import SimpleNamespace

from mock_mac import DISPLAY, Notified, change, character, note, state
from objc import autoreleasing

kCGEventLeftMouseDown, kCGEventLeftMouseUp, kCGEventRightMouseDown, kCGEventRightMouseUp = 1, 2, 3, 4
kCGEventMouseMoved, kCGEventLeftMouseDragged, kCGEventRightMouseDragged = 5, 6, 7
kCGEventOtherMouseDown, kCGEventOtherMouseUp, kCGEventOtherMouseDragged = 25, 26, 27
kCGMouseEventClickState, kCGMouseEventDeltaX, kCGMouseEventDeltaY = 1, 4, 5
kCGEventSourceStatePrivate, kCGEventSourceStateHIDSystemState = -1, 1
kCGWindowListOptionOnScreenOnly, kCGWindowListExcludeDesktopElements, kCGNullWindowID = 1, 16, 0
kCGHIDEventTap, kCGScrollEventUnitLine = 0, 1
kCFRunLoopDefaultMode, kCFRunLoopRunTimedOut, kCFRunLoopRunHandledSource = "kCFRunLoopDefaultMode", 3, 4
CAPS_LOCK, NUMPAD_AND_FN = 1 << 16, 1 << 21 | 1 << 23


def CGPreflightScreenCaptureAccess():
    return "Screen Recording" in state()["allowed"]


def CGPreflightPostEventAccess():
    return "Accessibility" in state()["allowed"]


CGRequestScreenCaptureAccess = CGPreflightScreenCaptureAccess
CGRequestPostEventAccess = CGPreflightPostEventAccess


def CFRunLoopRunInMode(mode, seconds, return_after_source):
    before, Notified.state = Notified.state, state()
    return kCFRunLoopRunTimedOut if before == Notified.state else kCFRunLoopRunHandledSource


@autoreleasing
def CGWindowListCopyWindowInfo(options, relative_to):
    return state()["windows"]


def CGMainDisplayID():
    return 1


def CGGetActiveDisplayList(most, displays, count):
    return 0, (1,), 1


def CGDisplayBounds(display):
    x, y, width, height = map(float, DISPLAY)
    return SimpleNamespace(origin=SimpleNamespace(x=x, y=y), size=SimpleNamespace(width=width, height=height))


def CGEventSourceCreate(source_state):
    return source_state


def CGEventSourceFlagsState(source_state):
    return 1 << 18 if {59, 62} & set(state()["down"]) else 0


def CGEventSourceKeyState(source_state, code):
    return code in state()["down"]


@autoreleasing
def CGEventCreate(source):
    return {"place": state()["pointer"]}


@autoreleasing
def CGEventCreateKeyboardEvent(source, code, down):
    flags = (CAPS_LOCK if source is None else 0) | (NUMPAD_AND_FN if 123 <= code <= 126 else 0)
    return {"code": code, "down": down, "flags": flags, "text": character(state()["layout"], code)}


@autoreleasing
def CGEventCreateMouseEvent(source, kind, place, button):
    return {"mouse": kind, "place": list(place), "button": button, "flags": CAPS_LOCK}


@autoreleasing
def CGEventCreateScrollWheelEvent2(source, units, wheels, first, second, third):
    return {"wheels": [first, second, third][:wheels]}


def CGEventGetLocation(event):
    return SimpleNamespace(x=float(event["place"][0]), y=float(event["place"][1]))


def CGEventGetFlags(event):
    return event["flags"]


def CGEventSetFlags(event, flags):
    event["flags"] = flags


def CGEventSetIntegerValueField(event, field, value):
    event[{1: "clicks", 4: "dx", 5: "dy"}[field]] = value


def CGEventKeyboardSetUnicodeString(event, units, text):
    event["text"] = text.encode("utf-16-le")[: 2 * units].decode("utf-16-le")


def CGEventKeyboardGetUnicodeString(event, most, length, text):
    return len(event["text"]), event["text"]


def CGEventPost(tap, event):
    note("events", event)
    if "place" in event:
        change(pointer=event["place"])
