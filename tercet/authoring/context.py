"""What is known while gestures are being read: the steps so far, the windows, and each gesture's pictures."""

from collections.abc import Iterator

from tercet.authoring.drafts import Draft, Kind
from tercet.authoring.fields import (
    on_screen,
    twin,
)
from tercet.authoring.footage import Arrangement, moments_between
from tercet.authoring.gestures import SLIP, Gesture
from tercet.authoring.targets import Named, Namer
from tercet.authoring.viewing import Picture, Viewer
from tercet.authoring.wording import differ_in_digits
from tercet.core.actions import (
    Action,
    Target,
)
from tercet.core.changes import Change
from tercet.core.elements import Element
from tercet.core.geometry import Point
from tercet.desktop.surfaces import Surface
from tercet.desktop.view import LOWEST_MENU
from tercet.perception.controls import Control
from tercet.perception.labels import Label

AMBIENT = ("appeared", "vanished", "changed", "moved", "redrawn")  # the kinds that a clock or a ticker makes
TABS = ("tab", "shift+tab")
PAGING = ("page_down", "page_up")
IN_A_LIST = ("up", "down", "home", "end", *PAGING)


class Context:
    def __init__(self, viewer: Viewer, namer: Namer) -> None:
        self.viewer, self.namer = viewer, namer
        self.drafts: list[Draft] = []
        self.last: Gesture | None = None
        self.clicked: Gesture | None = None  # the last click, while the focus may still be where it put it
        self._active: tuple[int, frozenset[int]] | None = None  # the window last clicked, and those open then

    def arrangement(self, time: float) -> Arrangement:
        return moments_between(self.viewer.film, time, time)[-1].arrangement

    def window_of(self, gesture: Gesture) -> Surface | None:
        """A menu, or a dialog without a title, counts as a part of the window that it came from."""
        now = self.arrangement(gesture.start)
        if gesture.kind == "given":
            return now.window(now.main)
        named = [each for each in now.windows if each.id == now.main or each in now.dialogs]
        opened = frozenset(each.id for each in named)
        under = now.under(gesture.point) if gesture.kind in ("click", "drag", "wheel") else None
        if under is not None and under in named:
            self._active = (under.id, opened) if gesture.kind != "wheel" else self._active
            return under
        if self._active and self._active[0] in opened and opened <= self._active[1]:
            return now.window(self._active[0])
        return named[-1] if named else None

    def after(self, gesture: Gesture, before: Picture) -> Picture | None:
        return self.viewer.picture(self.viewer.result_at(gesture.end, gesture.until), before.window.id)

    def plain(self, time: float, before: Picture) -> Picture | None:
        """The same window before the pointer came."""
        since = self.last.end if self.last else 0.0
        return self.viewer.picture(self.viewer.unhovered_at(min(since, time), time), before.window.id)

    def menus(self, time: float) -> list[Surface]:
        """A lower popup is a tooltip, or the strip in which a browser says where a link leads."""
        return [each for each in self.arrangement(time).menus if each.outer.height >= LOWEST_MENU]

    def effects(self, gesture: Gesture, before: Picture) -> tuple[Change, ...] | None:
        """Besides a move of the focus. None if the window has closed."""
        time = self.viewer.result_at(gesture.end, gesture.until)
        after = self.viewer.picture(time, before.window.id)
        if after is None:
            return None
        pointer = moments_between(self.viewer.film, time, time)[-1].pointer
        points = [before.local(each) for each in (pointer, gesture.point) if each]
        changes = self.viewer.changes(before, after, *points * (pointer is not None or gesture.kind != "key"))
        hovered = after.local(pointer) if pointer else None
        return tuple(
            each
            for each in changes
            if each.after != "focused"
            and not (each.kind in AMBIENT and self.viewer.is_ambient(each.rect, after, gesture.end))
            and not (each.kind == "title" and differ_in_digits(each.before, each.after))
            and not (
                each.kind == "redrawn"
                and hovered
                and pointer != gesture.point
                and each.rect.grown(SLIP).contains(hovered)
            )
        )

    def name_at(self, time: float, point: Point, before: Picture) -> Named:
        under = self.arrangement(time).under(point)
        if (
            under
            and not before.window.client.contains(point)
            and (menu := self.viewer.picture(time, under.id))
        ):
            named = self.namer.at(menu, menu.local(point))
            if named.target.at is None:
                return named
            return Named(Target(before.local(point)), doubt=named.doubt)
        return self.namer.at(before, before.local(point), self.plain(time, before))

    def name_control(self, control: Control, *pictures: Picture | None) -> Named | None:
        """The first picture is what a run will see, so a target that is found there comes first."""
        given, found = list(filter(None, pictures)), []
        for picture in given:
            if (own := twin(control, picture)) is None:
                continue
            element = picture.elements.of_control(own)
            label = picture.elements.fields.label_of(own)
            inside = label is not None and own.rect.contains(
                label.rect.centre
            )  # a placeholder, or else its old text
            for target in self._targets(picture, element, None if inside else label):
                missed = not self.namer.finds(target, given[0], element)
                rank = 0 if target.field and not inside else 1 if target.offset else 2 if target.field else 3
                found.append((missed, rank, Named(target, element)))
            if any(each[:2] == (False, 0) for each in found):
                break
        return min(found, key=lambda each: each[:2])[2] if found else None

    def _targets(self, picture: Picture, element: Element, label: Label | None) -> Iterator[Target]:
        """Its locator, and its place beside its label, for a picture in which the two are not paired."""
        if target := self.namer.of(picture, element, changing=not element.label):
            yield target
        if label and element.label and element.role == "textbox":
            (x, y), rect = label.rect.centre, element.rect
            yield Target(text=element.label, offset=Point(rect.x + min(rect[2:]) - x, rect.centre.y - y))

    def add(
        self, kind: Kind, gesture: Gesture, before: Picture, *actions: Action, named: Named | None = None
    ) -> Draft:
        was, now = self.menus(gesture.start), self.menus(self.viewer.result_at(gesture.end, gesture.until))
        inside = bool(was) and (gesture.kind != "click" or any(e.outer.contains(gesture.point) for e in was))
        if (
            kind in ("click", "key", "focus")
            and now
            and (inside or {e.id for e in now} - {e.id for e in was})
        ):
            kind = "menu"
        draft = Draft(
            kind, [*actions], before.window, gesture.start, gesture.end, gesture.until, in_menu=inside
        )
        if named:
            draft.element, draft.notes = named.element, [named.doubt] * bool(named.doubt)
            draft.place = on_screen(named.element.rect, before) if named.element else None
        self.drafts.append(draft)
        return draft
