"""What macOS tells of its windows and its input."""

import functools
from collections.abc import Sequence
from contextlib import ExitStack

import AppKit
import objc
import Quartz

from tercet.core.errors import TercetError
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.samples import NoValueError
from tercet.desktop.capture import Capture
from tercet.desktop.clipboard import NOT_TEXT, within_limit
from tercet.desktop.macos.echo import Echo
from tercet.desktop.macos.hands import QuartzHands
from tercet.desktop.macos.listing import Listing
from tercet.desktop.macos.session import Session
from tercet.desktop.surfaces import Surface
from tercet.desktop.undo_log import UndoLog

MAX_DISPLAYS = 32  # as many as mss looks for


def open_devices(
    stack: ExitStack, display: str | None, guardian: bool
) -> tuple["MacOS", Capture, QuartzHands]:
    _check_permissions()
    session, capture, echo = Session(), _Capture(), Echo()
    stack.callback(session.close)
    stack.callback(capture.close)
    undo_log = UndoLog("tercet.desktop.macos.hands" if guardian else None)
    stack.callback(undo_log.close)
    hands = QuartzHands(undo_log, echo, session.layout)
    stack.callback(hands.close)
    session.wait()
    return MacOS(session, echo, hands), capture, hands


def _check_permissions() -> None:
    """Without them macOS raises no error: it shows only the wallpaper, and drops the input."""
    missing = []
    if not Quartz.CGPreflightScreenCaptureAccess() and not Quartz.CGRequestScreenCaptureAccess():
        missing.append("Screen Recording")
    if not Quartz.CGPreflightPostEventAccess() and not Quartz.CGRequestPostEventAccess():
        missing.append("Accessibility")
    if missing:
        raise TercetError(
            f"macOS has not allowed {' and '.join(missing)}; in System Settings, under Privacy & Security, "
            "allow it for the program that runs Tercet (Terminal or your editor), then restart that program"
        )


class _Capture(Capture):
    def grab(self, rect: Rect, screen: Rect) -> Image | None:
        with objc.autorelease_pool():
            return super().grab(rect, screen)


class MacOS:
    def __init__(self, session: Session, echo: Echo, hands: QuartzHands) -> None:
        self._session, self._echo, self._hands = session, echo, hands

    def surfaces(self) -> tuple[Surface, ...]:
        return self._listing().surfaces

    def screen(self) -> Rect:
        return functools.reduce(Rect.union, _displays(), Rect(0, 0, 1, 1))

    def idle(self) -> bool:
        return False

    def drawn(self, rect: Rect) -> bool:
        return True

    def focused(self) -> Surface | None:
        return self._listing().focused(self._session.front(), self.pointer())

    def under(self, x: int, y: int) -> Surface | None:
        return self._listing().under(Point(x, y))

    def pointer(self) -> Point:
        return Point(*map(round, self._hands.pointer()))

    def grabbed(self) -> bool:
        return False  # macOS does not say

    def presses(self) -> Sequence[str]:
        return self._echo.presses()

    def clipboard(self) -> str:
        with objc.autorelease_pool():
            board = AppKit.NSPasteboard.generalPasteboard()
            text = board.stringForType_(AppKit.NSPasteboardTypeString)
            if text is None and board.types():
                raise NoValueError(NOT_TEXT)
            return within_limit(str(text or ""))

    def activate(self, surface: Surface) -> None:
        with objc.autorelease_pool():
            program = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(*surface.program)
            if program:
                program.activateWithOptions_(AppKit.NSApplicationActivateIgnoringOtherApps)

    def ping(self, surface: Surface) -> None:
        """macOS has no public way to ask."""

    def answered(self) -> None:
        return None

    def _listing(self) -> Listing:
        options = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
        # No event loop drains this thread's pool, so without one of its own each list would stay in memory.
        with objc.autorelease_pool():
            entries = Quartz.CGWindowListCopyWindowInfo(options, Quartz.kCGNullWindowID) or ()
            return Listing(entries, _displays(), self._session.hits)


def _displays() -> list[Rect]:
    with objc.autorelease_pool():
        _, displays, count = Quartz.CGGetActiveDisplayList(MAX_DISPLAYS, None, None)
        bounds = [Quartz.CGDisplayBounds(display) for display in displays[:count]] if count else []
        return [Rect(*map(round, (b.origin.x, b.origin.y, b.size.width, b.size.height))) for b in bounds]
