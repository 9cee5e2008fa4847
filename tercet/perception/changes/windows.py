"""The windows and menus that opened and closed, and which parts of two pictures they leave comparable."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tercet.core.changes import Change
from tercet.core.geometry import Rect
from tercet.core.ports import Layout, Window
from tercet.perception.changes.scenes import Difference, Scene, touches

TOOLTIP_HEIGHT = 72  # pixels: three lines. A menu that is as low is known by its items
TOOLTIP_REACH = 48  # pixels from the pointer
SHADOW = 10  # pixels around a window, in which it also cuts letters off


class Covers:
    """The windows that lie over either picture."""

    def __init__(self, before: Scene, after: Scene, difference: Difference) -> None:
        self._before, self._after = before.layout, after.layout
        # What was there before may have come for a pointer whose place nobody knew.
        self._tooltips = [each for each in _menus(before.layout) if _is_note(each, before)]
        later = (each for each in _menus(after.layout) if _is_note(each, after))
        self._tooltips += [each for each in later if _is_hover(each, after, difference)]
        # The frame has gone over to another window, as when the dialog that it showed has closed.
        was_called, is_called = before.layout.title, after.layout.title
        self._gone, self._come = (Counter(each.layout.titles or ()) for each in (before, after))
        self._gone, self._come = self._gone - self._come, self._come - self._gone
        stays = was_called in (after.layout.titles or ()) and was_called not in self._gone
        stood = is_called in (before.layout.titles or ()) and is_called not in self._come
        self.switched = was_called != is_called and (stays or stood)
        foreign = [each for scene in (before, after) for each in scene.layout.above if not each.ours]
        self.hidden = _rects([*foreign, *self._tooltips])
        was, now = (
            [each for each in layout.own if each not in self._tooltips]
            for layout in (self._before, self._after)
        )
        self._was, self._now = _rects(was), _rects(now)
        self.opened = _rects(each for each in now if not self._stays(each, self._after, self._before))
        self.closed = _rects(each for each in was if not self._stays(each, self._before, self._after))

    def compares_before(self, rect: Rect) -> bool:
        """What has only been covered is not gone, and what went with its window is no news."""
        return not touches(rect, _grown(self.closed + self.opened)) and self._shows(
            rect, self._was, self._now
        )

    def compares_after(self, rect: Rect) -> bool:
        """What has only been uncovered is not new."""
        return self._shows(rect, self._now, self._was)

    def was_under_a_menu(self, rect: Rect) -> bool:
        menus = [each for each in _rects(_menus(self._before)) if each in self.closed]
        return touches(rect, _grown(menus)) and not touches(rect, _grown(self.hidden + self._now))

    def home_of(self, rect: Rect) -> Rect | None:
        """The dialog or menu of the later picture in which it lies."""
        return next((each for each in reversed(self._now) if each.encloses(rect)), None)

    def _shows(self, rect: Rect, own: list[Rect], other: list[Rect]) -> bool:
        if touches(rect, _grown(self.hidden)):
            return False
        home = next((each for each in reversed(own) if each.encloses(rect)), None)
        if home is not None and home not in other:
            return True
        return not touches(rect, _grown(list({*own} ^ {*other})))

    @staticmethod
    def _stays(window: Window, layout: Layout, other: Layout) -> bool:
        if window in layout.dialogs:
            return any(window.title == each.title or window.rect == each.rect for each in other.dialogs)
        corner = window.rect and window.rect[:2]  # a list of suggestions grows and shrinks
        return any(each.rect and each.rect[:2] == corner for each in _menus(other))

    def changes(self, frame: Rect) -> Iterator[Change]:
        before, after = self._before, self._after
        gone, come = self._gone, self._come
        renamed = [(each, new) for each in before.dialogs for new in after.dialogs if each.rect == new.rect]
        titles = [(old.title, new.title, new.rect) for old, new in renamed if old.title != new.title]
        if before.title != after.title and before.title and after.title and not self.switched:
            titles.append((before.title, after.title, frame))
        for old, new, rect in titles:
            gone, come = gone - Counter([old]), come - Counter([new])
            yield Change("title", old, new, rect or frame)
        places = [{each.title: each.rect for each in layout.above} for layout in (before, after)]
        places[0].setdefault(before.title, frame)
        elsewhere = [
            [title for title in titles.elements() if title not in known]
            for titles, known in zip((gone, come), places, strict=True)
        ]
        # One title for another, away from the frame, is some other window that has renamed itself.
        for old, new in zip(*elsewhere, strict=False):
            gone, come = gone - Counter([old]), come - Counter([new])
        for title in come.elements():
            yield Change("window_opened", None, title, places[1].get(title) or frame, title)
        for title in gone.elements():
            yield Change("window_closed", title, None, places[0].get(title) or frame, title)
        for rect in _rects(_menus(after)):
            if rect in self.opened:
                yield Change("window_opened", None, None, rect)
        for rect in _rects(_menus(before)):
            if rect in self.closed:
                yield Change("window_closed", None, None, rect)


def _menus(layout: Layout) -> list[Window]:
    return [each for each in layout.own if each not in layout.dialogs]


def _rects(windows: Iterable[Window]) -> list[Rect]:
    return [each.rect for each in windows if each.rect]


def _grown(rects: list[Rect]) -> list[Rect]:
    return [each.grown(SHADOW) for each in rects]


def _is_note(window: Window, scene: Scene) -> bool:
    """A few lines that offer no choice."""
    rect = window.rect
    if rect is None or rect.height > TOOLTIP_HEIGHT or scene.elements is None:
        return False
    items = (each.rect for each in scene.elements.page.controls if each.role in ("menuitem", "item"))
    return sum(rect.contains(each.centre) for each in items) < 2


def _is_hover(window: Window, scene: Scene, difference: Difference) -> bool:
    """It came late by the pointer, or in a browser's bottom corner, where it says where a link leads."""
    rect = window.rect
    if rect is None or scene.elements is None or rect.bottom >= scene.elements.page.rect.bottom:
        return True
    near = not difference.pointers or difference.is_hovered(rect.grown(TOOLTIP_REACH))
    answered = any(each.contains(rect.centre) for each in difference.prompt) and difference.is_drawn(rect)
    return near and (difference.hovering or not answered)
