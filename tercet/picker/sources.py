"""What the picker looks at: the live screen, images, or a recording."""

import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from tercet.core.images import Image, read_image
from tercet.core.ports import NOT_WINDOWS, UNCHANGED, Layout, Ports
from tercet.desktop import open_desktop
from tercet.recording import Recording, open_recording
from tercet.recording.database import is_recording
from tercet.recording.footage import images_in
from tercet.sensors.view import NO_LAYOUT

STEP = 0.1  # seconds between the places of a recording's slider
COVERED = 0.1  # of a window; more under another program's is the browser, and less a notification
REPAINT = 0.3  # seconds for a window that was uncovered to draw itself again


@dataclass(frozen=True, slots=True)
class Still:
    image: Image | None
    label: str = ""
    layout: Layout = NO_LAYOUT
    note: str = ""  # why it is not what the user may expect


class Source(Protocol):
    name: str
    count: int | None  # of its pictures; None is live

    def still(self, index: int) -> Still: ...


class Images:
    def __init__(self, path: Path) -> None:
        self._paths = images_in(path) if path.is_dir() else [path]
        self.name = str(path)
        self.count: int | None = len(self._paths)

    def still(self, index: int) -> Still:
        return Still(read_image(self._paths[index]), self._paths[index].name)


class Recorded:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.name = str(recording.path)
        self.count: int | None = int(recording.duration / STEP) + 2

    def still(self, index: int) -> Still:
        moment = min(index * STEP, self._recording.duration)
        shot = next(self._recording.shots(moment), None)
        lost = any(gap.began <= moment <= gap.ended for gap in self._recording.gaps())
        if shot is None or shot.image is None or lost:
            return Still(None, f"{moment:.1f} s", note="The recording has no frame from this moment.")
        return Still(shot.image, f"{moment:.1f} s", shot.layout)


class Live:
    """The browser usually lies over the window, so the window's last clear picture stands meanwhile."""

    def __init__(self, ports: Ports, window: str | None) -> None:
        self._ports, self._window = ports, window
        self.name = window or "the screen"
        self.count: int | None = None
        self._image: Image | None = None
        self._clear: Still | None = None
        self._clear_from = 0.0
        self._others: tuple[str, ...] = ()  # the titles that were there when the window closed
        self._open = True

    def still(self, index: int) -> Still:
        now = self._grab()
        self._follow_restart(now)
        hidden = _why_hidden(now)
        if hidden:
            self._clear_from = time.monotonic() + REPAINT
        elif time.monotonic() >= self._clear_from:
            self._clear = now
        if self._clear is None:
            return replace(now, note=hidden and f"{hidden}.")
        advice = "Show it for a moment, or put it beside the browser, to get a new one."
        return replace(self._clear, note=hidden and f"{hidden}, so this is its last clear picture. {advice}")

    def _grab(self) -> Still:
        grabbed = self._ports.screen.grab()
        self._image = self._image if grabbed is UNCHANGED else grabbed
        layout = self._ports.windows.layout() if self._ports.windows else NO_LAYOUT
        return Still(self._image, layout.title, layout)

    def _follow_restart(self, now: Still) -> None:
        """Once the window has closed, the next one to open under its name takes its place."""
        windows, titles = self._ports.windows, now.layout.titles or ()
        was_open, self._open = self._open, now.image is not None or bool(now.layout.title)
        if self._open or self._window is None or windows is None:
            return
        if was_open:
            self._others = tuple(title for title in titles if title != (self._clear and self._clear.label))
        if windows.select(self._window) and self._grab().label in self._others:
            windows.select(None)


def _why_hidden(still: Still) -> str:
    if still.image is None:
        return "The window is minimised or closed"
    area = still.image.shape[0] * still.image.shape[1]
    for window in still.layout.above:
        foreign = not window.ours and window.title not in NOT_WINDOWS
        if foreign and window.rect and window.rect.area > COVERED * area:
            return f"The window is covered by {window.title!r}"
    return ""


def open_source(
    path: Path | None, window: str | None, stack: ExitStack, display: str | None = None
) -> Source:
    if path is None:
        # It sends no input, so there is none to undo.
        ports = open_desktop(window, display=display, guardian=False)
        stack.callback(ports.close)
        if window is not None:
            time.sleep(REPAINT)  # it has just been raised
        return Live(ports, window)
    return Recorded(stack.enter_context(open_recording(path))) if is_recording(path) else Images(path)
