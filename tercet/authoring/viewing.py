"""Shows a window of the footage as a run would see it, and answers questions with the run's own sensors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tercet.authoring.ambient import is_ambient
from tercet.authoring.footage import Film, Snapshot, moments_between
from tercet.core.actions import Target
from tercet.core.changes import Change
from tercet.core.errors import TercetError
from tercet.core.frame import Frame
from tercet.core.geometry import IDENTITY, Point, Rect
from tercet.core.ports import Layout, Window
from tercet.core.recent import Recent
from tercet.core.workers import InlineWorkers
from tercet.desktop.surfaces import Surface
from tercet.desktop.view import LOWEST_MENU, MENU_RIM
from tercet.grounding.routes import Ground, Located, locate, routes_for
from tercet.perception.changes import Difference, Scene, compare
from tercet.perception.elements import ElementReader, Elements
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.readers import Readers
from tercet.sensors.syntax import Source
from tercet.sensors.view import View
from tercet.verification.background import MOST_PATCHES
from tercet.verification.reaction import changes_between

HOVER_REACH = 60  # pixels from a click within which the pointer may already be on its control
KEPT = 48  # pictures with their elements, so that a short job's are read only once
ANSWER = 1.0  # seconds after which a program has shown its answer, if the person turns to another window


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """One window's client area at one moment."""

    frame: Frame
    layout: Layout
    window: Surface
    reader: ElementReader

    @property
    def elements(self) -> Elements:
        return self.reader.of(self.frame.image)

    def view(self, base: "Picture | None" = None, params: Mapping[str, Any] | None = None) -> View:
        given = params or {}
        return View(self.frame, self.layout, base=base.view(None, given) if base else None, params=given)

    def local(self, point: Point) -> Point:
        """From the screen's coordinates."""
        return Point(point.x - self.window.client.x, point.y - self.window.client.y)


class _LongMemory(ElementReader):
    def __init__(self, readers: Readers) -> None:
        super().__init__(readers.pages)
        self._kept = Recent(KEPT)


class Viewer:
    def __init__(self, film: Film, sensors: str = "", atlas: Mapping[str, bytes] | None = None) -> None:
        self.film, self.given_files, readers = film, frozenset(atlas or ()), Readers()
        readers.elements = _LongMemory(readers)
        self.inputs: Sequence[tuple[float, float]] = ()  # when each gesture began and ended
        self.instruments = Instruments(Atlas(None, atlas), InlineWorkers(), readers)
        self._program, self._changes = Program(Source(sensors), self.instruments), ChangeMap()
        self._frames: Recent[tuple[Snapshot, Rect], Frame] = Recent(KEPT)

    def picture(self, time: float, window: int | None) -> Picture | None:
        """None if that window was not open."""
        snapshot = self.film.at(time)
        arrangement, area = snapshot.arrangement, snapshot.arrangement.area
        surface = arrangement.window(window)
        if surface is None or not area.encloses(surface.client):
            return None
        client = surface.client
        if (frame := self._frames.get((snapshot, client))) is None:
            image = np.ascontiguousarray(snapshot.image[client.moved(-area.x, -area.y).slices])
            alike = (each for each in self._frames.values() if np.array_equal(each.image, image))
            frame = self._frames[snapshot, client] = next(alike, None) or self._changes.advance(
                image, fresh=True
            )
        higher = arrangement.windows[arrangement.windows.index(surface) + 1 :]
        lying = [(each.title, True, each.outer) for each in higher]
        above = tuple(
            Window(title, ours, shared.moved(-client.x, -client.y))
            for title, ours, rect in (*lying, *(("", False, each) for each in arrangement.covers))
            if (shared := rect.overlap(client))
        )
        menus = (each.outer for each in reversed(higher) if each.kind == "popup")
        beyond = (e for e in menus if e.height >= LOWEST_MENU and not client.grown(MENU_RIM).encloses(e))
        overhang = next((each.moved(-client.x, -client.y) for each in beyond), None)
        titles = tuple(e.title for e in arrangement.windows if e.title and e.kind in ("normal", "dialog"))
        layout = Layout(IDENTITY, arrangement.titles or titles, above, surface.title, overhang)
        return Picture(frame, layout, surface, self.instruments.readers.elements)

    def result_at(self, end: float, until: float) -> float:
        """The last time before the next input at which the result of this one could be seen well."""
        moments = moments_between(self.film, end, until)
        clear = [at for at, each in enumerate(moments) if not each.arrangement.covers] or [len(moments) - 1]
        ends = [*(each.time - 1e-6 for each in moments[1:]), until]  # of each moment
        focused = [at for at in clear if moments[at].arrangement.focused and ends[at] >= end + ANSWER]
        return (
            ends[-1]
            if clear[-1] == len(moments) - 1 and moments[-1].arrangement.focused
            else ends[(focused or clear)[-1]]
        )

    def unhovered_at(self, since: float, time: float) -> float:
        """The last time before the pointer came to where it is at `time`, and lit up what is there."""
        moments = moments_between(self.film, since, time)
        here = moments[-1].pointer
        away = (
            each
            for each in reversed(moments)
            if here and each.pointer and math.dist(here, each.pointer) > HOVER_REACH
        )
        moment = next(away, None)
        return time if moment is None else max(since, moment.time)

    def is_ambient(self, rect: Rect, picture: Picture, time: float) -> bool:
        return is_ambient(self.film, self.inputs, rect.moved(*picture.window.client[:2]), time)

    def compiles(self, expression: str) -> bool:
        try:
            self._program.condition(expression).check({})
        except TercetError:
            return False
        return True

    def value(self, expression: str, now: Picture, base: Picture | None = None, **params: Any) -> Any:
        """None if it is undefined, or cannot be evaluated without a live program."""
        try:
            compiled = self._program.expression(expression)
            compiled.check(params)
        except TercetError:
            return None
        value = compiled.evaluate(now.view(base, params))
        return value if isinstance(value, bool | int | float | str) else None

    def locate(self, target: Target, picture: Picture, *, roles: bool = False) -> Located:
        return locate(routes_for(target)[0], target, Ground(picture.view(), self.instruments, roles=roles))

    def difference(self, before: Picture, after: Picture, *pointers: Point) -> Difference:
        frames = before.frame, after.frame
        patches = changes_between(
            *frames, None, (), hovered=True, no_hover=lambda _: False, most=MOST_PATCHES
        )
        drawn, tinted = (tuple(e.rect for e in patches if e.cosmetic == kind) for kind in (False, True))
        return Difference(drawn, tinted, pointers)

    def changes(self, before: Picture, after: Picture, *pointers: Point) -> tuple[Change, ...]:
        """`pointers` are where the pointer rested, in the picture's coordinates."""
        was, now = (Scene(each.elements, each.layout) for each in (before, after))
        return compare(was, now, self.difference(before, after, *pointers))
