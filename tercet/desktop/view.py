"""The Screen and Windows ports on any platform: the whole screen, or one window wherever it goes."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Protocol

from tercet.core.copies import Copies
from tercet.core.errors import TercetError
from tercet.core.geometry import IDENTITY, Point, Rect, Transform
from tercet.core.images import Image
from tercet.core.ports import OFF_SCREEN, OPEN_MENU, UNCHANGED, Layout, Unchanged, Window
from tercet.desktop.damage import equal_outside, strips, worth_capturing
from tercet.desktop.surfaces import Surface, WindowSystem, family, find, not_found

ATTEMPTS = 3  # captures in one grab while windows move under it; a drag can outlast any number
# Seconds between checks that the system reports all drawing. After a press the first comes inside the
# judge's `quiet`; then they thin out, since each is a whole capture.
FIRST_AUDIT, SLOWEST_AUDIT = 0.25, 2.0
POLL = 0.02  # seconds between looks for a window that is opening
FOCUS_LIMIT = 2.0  # seconds to wait at the start for the focus, which the system may refuse
NEW_WINDOW = 10.0  # seconds for a launched program to open a window of its own, before an older one will do
LOWEST_MENU = 40  # pixels, for two items; a lower popup may be a tooltip that does not say so
MENU_RIM = 12  # pixels of a menu's border and shadow, in which no item is


class FrameSource(Protocol):
    """Pictures of a rectangle of the screen."""

    @property
    def failure(self) -> str:
        """Why the last picture could not be taken."""

    def grab(self, rect: Rect, screen: Rect) -> Image | None:
        """A new BGRA array, black where `rect` leaves the screen. None if the system gives no picture now."""


@dataclass(frozen=True, slots=True)
class _Scene:
    """The windows at one moment, seen from the one that the frame shows."""

    surfaces: tuple[Surface, ...]
    screen: Rect
    head: Surface | None = None  # None on the whole screen, and once the window has closed
    rect: Rect | None = None  # what to capture
    ours: frozenset[int] | None = None  # None is every window


class _Audit:
    """When the next whole capture is due, which checks that the system reports all drawing."""

    def __init__(self) -> None:
        self.due, self._gap = 0.0, FIRST_AUDIT

    def restart(self) -> None:
        self.due, self._gap = time.monotonic() + FIRST_AUDIT, FIRST_AUDIT

    def hasten(self) -> None:
        self.due, self._gap = min(self.due, time.monotonic() + FIRST_AUDIT), FIRST_AUDIT

    def put_off(self) -> None:
        self._gap = min(2 * self._gap, SLOWEST_AUDIT)
        self.due = time.monotonic() + self._gap


class View:
    fresh = True

    def __init__(self, system: WindowSystem, capture: FrameSource) -> None:
        self._system, self._capture = system, capture
        self._name: str | None = None
        self._attached: Surface | None = None
        self._selected: Surface | None = None
        self._strangers: frozenset[int] = frozenset()  # windows that were open beside the attached one
        self._last_focused = 0
        self._pinged = False
        self._scene: _Scene | None = None
        self._pictured: _Scene | None = None  # the scene of the last grab
        self._picture: Image | None = None
        self._layout: Layout | None = None
        self._copies = Copies()
        self._damage: list[Rect] | None = None  # all that was captured for the last picture, if not the whole
        self._audit, self._busy_audit = _Audit(), _Audit()  # while nothing is drawn; while something is
        self._trusting = True  # that the system reports all drawing; some drivers do not
        self._redraw = False

    def attach(self, name: str | None, wait: float, launch: Callable[[], None] | None = None) -> None:
        if name is not None and not name.strip():
            raise TercetError("the window's name is empty; leave it out to use the whole screen")
        older = {surface.id for surface in self._system.surfaces()}

        def launched() -> Surface | None:
            return find(name or "", [s for s in self._system.surfaces() if s.shown and s.id not in older])

        if launch is not None:
            launch()
            _wait_for(lambda: launched() is not None, min(wait, NEW_WINDOW))
        if name is not None:
            _wait_for(lambda: find(name, self._system.surfaces()) is not None, wait)
            surfaces = self._system.surfaces()
            self._name, self._attached = name, (launch and launched()) or find(name, surfaces)
            if self._attached is None:
                raise not_found(name, surfaces)
            self.focus()
            _wait_for(lambda: self._look().rect is not None and self.focused().ours, FOCUS_LIMIT)
        screen = self._look().screen
        if self._capture.grab(Rect(screen.x, screen.y, 1, 1), screen) is None:
            raise TercetError(f"the screen cannot be captured: {self._capture.failure}")

    def grab(self) -> Image | Literal[Unchanged.UNCHANGED] | None:
        trusted = self._trusting and not self._redraw and self._picture is not None
        now = time.monotonic()
        if trusted and now < self._audit.due and self._scene is self._pictured and self._system.idle():
            return UNCHANGED  # without a round trip, which would be most of the tick
        scene = self._look()
        drawn = self._drawn(scene)
        if not trusted or scene is not self._pictured:
            drawn = None
        self._redraw, self._damage = False, None
        if drawn is not None and now >= (self._busy_audit if drawn else self._audit).due:
            return self._audited(scene, drawn)
        if drawn == []:
            return UNCHANGED
        self._audit.restart()
        if drawn and (patched := self._patched(scene, drawn)) is not None:
            self._picture = patched
            return patched
        return self._show(*self._take(scene))

    def damaged_rects(self) -> list[Rect] | None:
        return self._damage

    def invalidate(self) -> None:
        """Makes the next grab a whole capture, though nothing was drawn."""
        self._redraw = True

    def layout(self) -> Layout:
        if self._pictured is None:
            return _lay_out(self._look(), None)
        self._layout = self._layout or _lay_out(self._pictured, self._picture)
        return self._layout

    def select(self, name: str | None) -> bool:
        scene = self._look()
        found = None if name is None else find(name, scene.surfaces, scene.ours or ())
        found = _overhang(scene) if name == OPEN_MENU else found
        if name is not None and found is None:
            return False
        self._selected, self._scene = found, None
        return True

    def focused(self) -> Window:
        surface = self._system.focused()
        window = self._window(surface)
        if surface and window.ours and surface.kind in ("normal", "dialog"):
            self._last_focused = surface.id
        return window

    def under(self, x: int, y: int) -> Window:
        if not self._look().screen.contains(Point(x, y)):
            return Window(OFF_SCREEN, ours=False)  # the pointer would stop short, on something else
        return self._window(self._system.under(x, y))

    def pointer(self) -> Point | None:
        return self._system.pointer()

    def grabbed(self) -> bool:
        return self._system.grabbed()

    def presses(self) -> Sequence[str] | None:
        presses = self._system.presses()
        if presses:
            self._audit.hasten()
            self._busy_audit.hasten()
        return presses

    def focus(self) -> None:
        scene = self._look()
        if scene.head is None:
            return
        self._system.activate(scene.head)
        ours = [s for s in scene.surfaces if s.shown and s.id in (scene.ours or ())]
        # Keys belong in a modal dialog, or else where they were going before the focus was taken.
        wanted = [s for s in ours if s.modal] or [s for s in ours if s.id == self._last_focused]
        if wanted and wanted[-1] != scene.head:
            self._system.activate(wanted[-1])

    def ping(self) -> None:
        scene = self._look()
        surface = self._system.focused() if scene.ours is None else scene.head
        self._pinged = surface is not None
        if surface:
            self._system.ping(surface)

    def answered(self) -> bool | None:
        return self._system.answered() if self._pinged else None

    def _drawn(self, scene: _Scene) -> list[Rect] | None:
        """Where in the picture anything was drawn since the last call. None is anywhere."""
        drawn = scene.rect is None or self._system.drawn(scene.rect)
        if not drawn:
            return []
        if drawn is True or scene.rect is None:
            return None
        return [rect.moved(-scene.rect.x, -scene.rect.y) for rect in drawn]

    def _patched(self, scene: _Scene, drawn: list[Rect]) -> Image | None:
        """The last picture with these parts captured again, unless the whole is quicker or windows moved."""
        assert scene.rect is not None and self._picture is not None
        parts = worth_capturing(drawn, scene.rect._replace(x=0, y=0))
        if parts is None:
            return None
        picture = self._copies.next(self._picture, parts, unfilled=True)
        for part in chain.from_iterable(map(strips, parts)):
            pixels = self._capture.grab(part.moved(scene.rect.x, scene.rect.y), scene.screen)
            if pixels is None:
                return None
            picture[part.slices] = pixels
        if self._look() is not scene:
            return None
        self._damage = parts
        return picture

    def _audited(self, scene: _Scene, drawn: list[Rect]) -> Image | Literal[Unchanged.UNCHANGED] | None:
        """A whole capture. If it differs where nothing was drawn, the system is no longer trusted."""
        last, (taken, picture) = self._picture, self._take(scene)
        self._busy_audit.put_off()
        if taken is scene and picture is not None and last is not None:
            if not equal_outside(drawn, picture, last):
                later = self._drawn(scene)  # during the capture
                self._trusting = self._redraw = later is None or equal_outside(drawn + later, picture, last)
            elif drawn:
                self._audit.restart()
                self._picture, self._damage = self._copies.next(picture, drawn), drawn
                return self._picture
            else:
                self._audit.put_off()
                return UNCHANGED
        self._audit.restart()
        return self._show(taken, picture)

    def _show(self, scene: _Scene, picture: Image | None) -> Image | None:
        """Makes a whole capture the present picture."""
        if scene is not self._pictured or _shape(picture) != _shape(self._picture):
            self._layout = None
        self._pictured, self._picture = scene, picture
        self._copies.skip()
        return picture

    def _take(self, scene: _Scene) -> tuple[_Scene, Image | None]:
        """A picture, and the scene that it is a picture of."""
        for _ in range(ATTEMPTS):
            if scene.rect is None:
                return scene, None
            picture = self._capture.grab(scene.rect, scene.screen)
            before, scene = scene, self._look()
            if scene is before or scene.ours is None:
                break
        return scene, picture if scene.rect == before.rect else None

    def _look(self) -> _Scene:
        surfaces, screen = self._system.surfaces(), self._system.screen()
        if self._scene is None or (surfaces, screen) != (self._scene.surfaces, self._scene.screen):
            self._selected = _same(self._selected, surfaces)
            attached = self._follow(surfaces)
            if head := self._selected or attached:
                rect = head.client if head.shown else None
                self._scene = _Scene(surfaces, screen, head, rect, family(head, surfaces))
            elif self._attached:
                self._scene = _Scene(surfaces, screen, ours=frozenset())
            else:
                self._scene = _Scene(surfaces, screen, rect=screen)
        return self._scene

    def _follow(self, surfaces: tuple[Surface, ...]) -> Surface | None:
        """The attached window, or the one that its program opened instead, as games do to go full screen."""
        if self._attached is None or self._name is None:
            return None
        found = _same(self._attached, surfaces)
        if found is None:
            program = self._attached.program
            new = [s for s in surfaces if s.program == program and s.id not in self._strangers]
            found = find(self._name, [s for s in new if s.kind == "normal"])
        elif self._attached.kind == "normal":  # a splash screen's heir opens while the splash still shows
            self._strangers = frozenset(s.id for s in surfaces)
        self._attached = found or self._attached
        return found

    def _window(self, surface: Surface | None) -> Window:
        scene = self._look()
        if surface is None:
            return Window("", ours=scene.ours is None)
        rect = self.layout().to_hands.inverse().rect(surface.outer)
        if surface.barred:
            return Window(f"{surface.title} ({surface.barred})", False, rect)
        return Window(surface.title, scene.ours is None or surface.id in scene.ours, rect)


def _lay_out(scene: _Scene, picture: Image | None) -> Layout:
    named = (s for s in scene.surfaces if s.kind in ("normal", "dialog") or s is scene.head)
    titles = tuple(s.title for s in named if s.shown and s.title and not s.clear)
    title = scene.head.title if scene.head else ""
    if scene.rect is None:
        return Layout(IDENTITY, titles, (), title)
    # On a Retina display a picture may have more pixels than its rectangle has points.
    height, width = _shape(picture) or (scene.rect.height, scene.rect.width)
    to_hands = Transform.between(Rect(0, 0, width, height), scene.rect)
    above = tuple(
        Window(name, ours, to_hands.inverse().rect(hidden))
        for name, ours, rect in _covers(scene, scene.rect)
        if (hidden := rect.overlap(scene.rect))
    )
    menu = _overhang(scene)
    return Layout(to_hands, titles, above, title, to_hands.inverse().rect(menu.outer) if menu else None)


def _overhang(scene: _Scene) -> Surface | None:
    """The topmost of the window's open menus that has items outside it."""
    if scene.rect is None or scene.ours is None:
        return None
    ours, inside = scene.ours, scene.rect.grown(MENU_RIM)
    menus = (s for s in reversed(scene.surfaces) if s.kind == "popup" and s.shown and s.id in ours)
    return next(
        (s for s in menus if not s.clear and s.outer.height >= LOWEST_MENU and not inside.encloses(s.outer)),
        None,
    )


def _covers(scene: _Scene, frame: Rect) -> Iterator[tuple[str, bool, Rect]]:
    if scene.head is None:
        return
    for surface in scene.surfaces[scene.surfaces.index(scene.head) + 1 :]:
        # A recorder's or a compositor's, which ends at the screen's edge.
        overlay = surface.veil and surface.outer.encloses(frame.overlap(scene.screen) or frame)
        if surface.shown and not surface.clear and not overlay:
            yield surface.title, surface.id in (scene.ours or ()), surface.outer
    screen = scene.screen
    yield OFF_SCREEN, False, frame._replace(width=screen.x - frame.x)
    yield OFF_SCREEN, False, frame._replace(height=screen.y - frame.y)
    yield OFF_SCREEN, False, frame._replace(x=screen.right, width=frame.right - screen.right)
    yield OFF_SCREEN, False, frame._replace(y=screen.bottom, height=frame.bottom - screen.bottom)


def _same(old: Surface | None, surfaces: Sequence[Surface]) -> Surface | None:
    # Systems give a closed window's number to the next one, so the program must match too.
    return next((s for s in surfaces if old and (s.id, s.program) == (old.id, old.program)), None)


def _shape(picture: Image | None) -> tuple[int, ...]:
    return () if picture is None else picture.shape[:2]


def _wait_for(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(POLL)
