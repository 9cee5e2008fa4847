"""What only an AppKit application can ask. It runs as a process of its own, with no icon and no window.

AppKit and the keyboard layout want the main thread, and their answers go stale unless its event loop turns.
An `NSApplication` in the caller's process would also break a Tk that is started there later.
"""

from typing import Any

import AppKit
import objc
import Quartz

from tercet.desktop.child_process import serve
from tercet.desktop.macos import carbon

MOST_TURNS = 64  # of the event loop before an answer; each handles what one source has queued


class Application:
    def __init__(self) -> None:
        with objc.autorelease_pool():
            application = AppKit.NSApplication.sharedApplication()
            application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyProhibited)
            AppKit.NSWorkspace.sharedWorkspace().frontmostApplication()  # from here on it is told of changes

    def front(self) -> int:
        """The process id of the active program, or 0."""
        with objc.autorelease_pool():
            _catch_up()
            program = AppKit.NSWorkspace.sharedWorkspace().frontmostApplication()
            return int(program.processIdentifier()) if program else 0

    def hits(self, *points: list[int]) -> list[int]:
        """The number of the window that a click at each point would reach, or 0."""
        with objc.autorelease_pool():
            height = Quartz.CGDisplayBounds(Quartz.CGMainDisplayID()).size.height  # AppKit counts upward
            hit = AppKit.NSWindow.windowNumberAtPoint_belowWindowWithWindowNumber_
            return [int(hit((x + 0.5, height - y - 0.5), 0)) for x, y in points]

    def layout(self, known: str | None) -> list[Any]:
        """The layout's name, and its tables unless it is the `known` one."""
        with objc.autorelease_pool():
            _catch_up()
            name = carbon.layout_name()
            return [name] if name == known else [name, *carbon.layout_tables()]


def _catch_up() -> None:
    for _ in range(MOST_TURNS):
        result = Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, 0, True)
        if result != Quartz.kCFRunLoopRunHandledSource:
            return


if __name__ == "__main__":
    serve(Application)
