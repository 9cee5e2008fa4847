"""Watches a person work in one window and its dialogs. Input and pixels of other windows are not kept."""

import importlib
import importlib.util
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple, cast

import numpy as np

from tercet.authoring.footage import Arrangement, Footage, moments_between
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.guards import Guards
from tercet.core.images import Image
from tercet.core.kernels import load_all
from tercet.desktop.backends import address_or_default, backend_for, shown_address
from tercet.desktop.listening import Input, Listener
from tercet.desktop.surfaces import Surface, family, find
from tercet.desktop.view import View

PERIOD = 0.04  # seconds between looks
CLOCK_ERROR = 0.016  # seconds by which an input may have come sooner; Windows' clock has such steps
AUDIT = 0.5  # seconds between captures while the system reports no drawing
LAST_LOOK = 1.5  # seconds after the last input for which its result is awaited, if the end comes sooner
MAX_SECONDS, MAX_BYTES = 3600, 1 << 30
NOWHERE = Rect(0, 0, 8, 8)  # the picture while no window shows


class Timed(NamedTuple):
    time: float  # on the footage's clock
    input: Input


@dataclass(slots=True)
class Demonstration:
    footage: Footage = field(default_factory=Footage)
    inputs: list[Timed] = field(default_factory=list)
    end: float = 0.0
    ignored: int = 0  # presses in other windows
    cut_short: str = ""  # why it ended unasked


OpenListener = Callable[[ExitStack, str | None], Listener]


def listener_for(display: str | None) -> OpenListener:
    module = f"tercet.desktop.{backend_for(display).folder}.listener"
    if importlib.util.find_spec(module) is None:
        place = f"the display {shown_address(display)!r}" if display else "this system"
        raise TercetError(
            f"{place} does not tell what a person presses, so a job can be recorded only on X11 and Windows; "
            "record it there, or make the plan from a run with: tercet export RECORDING --plan"
        )
    return cast("OpenListener", importlib.import_module(module).open_listener)


class Watcher:
    def __init__(self, stack: ExitStack, window: str, display: str | None) -> None:
        display = address_or_default(display)
        open_listener = listener_for(display)
        devices = backend_for(display).system().open_devices(stack, display, False)
        self._listener = open_listener(stack, display)
        if devices[0] is None:
            raise TercetError("this display tells nothing of windows, so one window cannot be watched")
        self._system, self._capture, _ = devices
        View(self._system, self._capture).attach(window, wait=0)
        self._name, self._head = window, find(window, self._system.surfaces())
        self._began, self._captured = time.monotonic(), 0.0
        self._arrangement: Arrangement | None = None
        self._family: frozenset[int] = frozenset()
        self._held: set[str] = set()  # buttons that went down in our windows
        self.demonstration = Demonstration()

    def watch(self, ready: Callable[[], None], stopped: Callable[[], bool]) -> Demonstration:
        """Until the panic key is pressed, or `stopped` says so."""
        shown, footage = self.demonstration, self.demonstration.footage
        load_all()  # or the first menu would open and close while a kernel is compiled
        self._look()
        self._listener.heard()
        ready()
        while not stopped() and not shown.cut_short and self._listen():
            if shown.end > MAX_SECONDS or footage.size > MAX_BYTES:
                shown.cut_short = (
                    f"it reached the limit of {MAX_SECONDS // 60} minutes or {MAX_BYTES >> 30} GiB"
                )
        while shown.inputs and shown.end < shown.inputs[-1].time + LAST_LOOK:
            time.sleep(PERIOD)
            self._look()
        return shown

    def _listen(self) -> bool:
        shown = self.demonstration
        time.sleep(PERIOD)
        now = self._look()
        for each in self._listener.heard():
            if each.kind == "key" and each.name == Guards().panic_key:
                return False
            then = max(each.stamp - self._began - CLOCK_ERROR, shown.inputs[-1].time if shown.inputs else 0.0)
            moments = moments_between(shown.footage, then, then)
            if moments and self._is_ours(each, moments[-1].arrangement, now):
                shown.inputs.append(Timed(then, each))
            else:
                shown.ignored += each.kind in ("key", "down")
        return True

    def _is_ours(self, heard: Input, before: Arrangement, now: Arrangement) -> bool:
        if heard.kind == "key":
            switching = "super" in heard.holding or (heard.name == "tab" and "alt" in heard.holding)
            # A shortcut may close the window. Text counts only if the focus is certain.
            return not switching and before.focused and (not heard.text or self._has_focus(now.windows))
        if heard.kind == "up":
            ours = heard.name in self._held
            self._held.discard(heard.name)
            return ours
        covered = any(each.contains(heard.point) for each in before.covers)
        ours = before.under(heard.point) is not None and not covered
        self._held |= {heard.name} if ours and heard.kind == "down" else set()
        return ours

    def _has_focus(self, windows: tuple[Surface, ...]) -> bool:
        """Between a dialog's end and the next window's turn, none has it."""
        focused = self._system.focused()
        return bool(windows) and (focused is None or not focused.shown or focused.id in self._family)

    def _look(self) -> Arrangement:
        now, surfaces = time.monotonic() - self._began, self._system.surfaces()
        self._head = self._follow(surfaces) or self._head
        head = self._head if self._head in surfaces else None
        self._family = family(head, surfaces) if head else frozenset()
        visible = [each for each in surfaces if each.shown and not each.clear and each.outer.area > 1]
        windows = tuple(each for each in visible if each.id in self._family)
        area = reduce(Rect.union, (each.outer for each in windows)) if windows else NOWHERE
        covers = [
            each.outer
            for at, each in enumerate(visible)
            if each not in windows
            and not each.veil
            and any(w in windows and w.outer.overlap(each.outer) for w in visible[:at])
        ]
        arrangement = Arrangement(
            area, windows, head.id if head else None, tuple(covers), self._has_focus(windows)
        )
        image = None
        if self._system.drawn(area) or arrangement != self._arrangement or now > self._captured + AUDIT:
            image = self._capture.grab(area, self._system.screen())
            if image is None or self._system.surfaces() != surfaces:  # it may show another window
                self._captured = -AUDIT
                return self._arrangement or arrangement
            image, self._captured = _only_ours(image, area, visible, self._family), now
        now = time.monotonic() - self._began  # so that what a picture shows is older than its time
        self.demonstration.footage.add(now, image, arrangement, self._system.pointer())
        self._arrangement, self.demonstration.end = arrangement, now
        return arrangement

    def _follow(self, surfaces: tuple[Surface, ...]) -> Surface | None:
        """The window, or the one that its program has opened in its place."""
        own = [each for each in surfaces if self._head and each.program == self._head.program]
        same = (each for each in own if self._head and each.id == self._head.id)
        return next(same, None) or find(self._name, [each for each in own if each.kind == "normal"])


def _only_ours(image: Image, area: Rect, surfaces: list[Surface], ours: frozenset[int]) -> Image:
    owned = np.zeros(image.shape[:2], bool)
    for each in surfaces:
        if (shared := each.outer.overlap(area)) and (each.id in ours or not each.veil):
            owned[shared.moved(-area.x, -area.y).slices] = each.id in ours
    if not owned.all():
        image.view(np.uint32)[~owned] = 0
    return image
