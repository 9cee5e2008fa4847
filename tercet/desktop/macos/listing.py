"""Quartz's window list as surfaces. Coordinates are points, from the primary display's top left corner.

The list says neither which window has the focus nor which lets clicks through: floating windows always lie on
top, and an overlay that draws almost nothing has an alpha of 1 all the same.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tercet.core.geometry import Point, Rect
from tercet.desktop.surfaces import Kind, Surface

# Window levels, from CGWindowLevel.h.
NORMAL, MODAL_PANEL, DOCK, STATUS, HELP = 0, 8, 20, 25, 200
WHOLE_DISPLAY = 0.9  # of its area; an overlay may leave out the menu bar and the Dock
SLIVER = 40  # points; a window that is lower or narrower is a title bar, a badge or a status bubble

HitTest = Callable[[Sequence[Point]], Sequence[int]]  # the window that each click would reach, or 0


class Listed(NamedTuple):
    surface: Surface
    level: int


class Listing:
    """From the entries of CGWindowListCopyWindowInfo, which run from the top down."""

    def __init__(
        self, entries: Sequence[Mapping[str, Any]], displays: Sequence[Rect], hit_test: HitTest
    ) -> None:
        self._hit_test = hit_test
        self._windows = _with_main_windows([_read(entry) for entry in entries])
        for index, (surface, level) in enumerate(self._windows):
            if level > NORMAL and not surface.clear and self._is_overlay(index, displays):
                self._windows[index] = Listed(replace(surface, veil=True), level)

    @property
    def surfaces(self) -> tuple[Surface, ...]:
        return tuple(each.surface for each in reversed(self._windows))

    def focused(self, front: int, pointer: Point) -> Surface | None:
        """`front` is the active program's process id. If that is 0, the top ordinary window names it."""
        windows = [each for each in self._windows if not (each.surface.clear or each.surface.veil)]
        top = next((each.surface.program for each in windows if each.level == NORMAL), ())
        own = [each for each in windows if each.surface.program == ((front,) if front else top)]
        takers = [each for each in own if _takes_keys(each, pointer)]
        rest = [each for each in own if each.surface.kind != "notice"]
        return next((each.surface for each in takers or rest), None)

    def under(self, point: Point) -> Surface | None:
        (hit,) = self._hit_test([point])
        windows = [each.surface for each in self._windows]
        if hit:
            return next((each for each in windows if each.id == hit), None)  # the desktop is not listed
        return next((s for s in windows if s.outer.contains(point) and not (s.clear or s.veil)), None)

    def _is_overlay(self, index: int, displays: Sequence[Rect]) -> bool:
        """Whether a floating window is large and lets clicks through. Without a hit test, size decides."""
        rect = self._windows[index].surface.outer
        whole = any(
            (part := rect.overlap(each)) and part.area >= WHOLE_DISPLAY * each.area for each in displays
        )
        below = [each.surface for each in self._windows[index + 1 :]]
        if not whole and not any(each.kind == "normal" and rect.encloses(each.outer) for each in below):
            return False  # a small window is there to be seen, whatever it does with clicks
        across = [Point(rect.x + rect.width * n // 4, rect.y + rect.height * n // 4) for n in (1, 2, 3)]
        if hits := [hit for hit in self._hit_test(across) if hit]:
            above = {each.surface.id for each in self._windows[:index]}
            return self._windows[index].surface.id not in hits and not above.issuperset(hits)
        return whole


def _read(entry: Mapping[str, Any]) -> Listed:
    """Only plain values are kept, so that PyObjC's objects can be released."""
    level, title = int(entry["kCGWindowLayer"]), str(entry.get("kCGWindowName", ""))
    owner = str(entry.get("kCGWindowOwnerName", ""))
    rect = Rect(*(round(entry["kCGWindowBounds"][side]) for side in ("X", "Y", "Width", "Height")))
    pointer = (owner, title) == ("Window Server", "Cursor")
    surface = Surface(
        id=int(entry["kCGWindowNumber"]),
        title=title,
        client=rect,
        outer=rect,
        program=(int(entry["kCGWindowOwnerPID"]),),
        classes=(owner,),
        kind=_kind(level),
        # The Dock's window spans the whole display, and the pointer has a window too.
        clear=entry.get("kCGWindowAlpha") == 0 or level == DOCK or pointer,
    )
    return Listed(surface, level)


def _with_main_windows(windows: list[Listed]) -> list[Listed]:
    """The list names no owners, so a program's largest window counts as main and the rest as dialogs."""
    ordinary = (each.surface for each in windows if each.level == NORMAL and not each.surface.clear)
    main = {surface.program: surface for surface in sorted(ordinary, key=lambda each: each.outer.area)}
    return [
        Listed(replace(surface, kind="normal") if main.get(surface.program) is surface else surface, level)
        for surface, level in windows
    ]


def _kind(level: int) -> Kind:
    if level < NORMAL or DOCK <= level <= STATUS:
        return "shell"
    return "dialog" if level < DOCK else "notice" if level == HELP else "popup"


def _takes_keys(window: Listed, pointer: Point) -> bool:
    """An alert or a document does. A palette floats above them, and gets keys only after a click in it."""
    rect = window.surface.outer
    if window.level in (NORMAL, MODAL_PANEL):
        return min(rect.width, rect.height) >= SLIVER
    return window.surface.kind == "dialog" and rect.contains(pointer)
