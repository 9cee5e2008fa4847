"""Names an element: by the simplest locator that finds it, and would do so with other data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tercet.authoring.parameters import Rows
from tercet.authoring.viewing import Picture, Viewer
from tercet.authoring.wording import ORNAMENTS
from tercet.core.actions import Target
from tercet.core.elements import INPUTS, TOGGLES, Element
from tercet.grounding.naming import simplest_locator
from tercet.grounding.routes import Spot
from tercet.perception.fields import bare
from tercet.perception.rows import row_around
from tercet.perception.transcript import folded
from tercet.sensors.following import KnownTables
from tercet.sensors.measure import Undefined

MOST_ROW_NAMES = 3


class ElementNamer:
    def __init__(self, viewer: Viewer, rows: Rows) -> None:
        self._viewer, self._rows = viewer, rows
        self._tables: dict[int, KnownTables] = {}  # by window

    def is_data(self, text: str) -> bool:
        return self._rows.mentioned_in(text)

    def remember_tables(self, picture: Picture) -> None:
        """A run remembers a table's columns when its header scrolls away."""
        layouts = [each.layout for each in picture.elements.tables if len(each.rows) > 1]
        self._tables.setdefault(picture.window.id, KnownTables()).add(layouts)
        self._viewer.instruments.tables.add(layouts)

    def of(
        self, picture: Picture, element: Element, *, changing: bool = False, plain: Picture | None = None
    ) -> Target | None:
        """With `changing`, its own text is about to be replaced."""
        sound = (
            each
            for each in self._candidates(picture, element, changing)
            if self.finds(each, picture, element)
        )
        first = next(sound, None)
        if first is None or plain is None or self.finds(first, plain, element):
            return first
        return next((each for each in sound if self.finds(each, plain, element)), first)

    def finds(self, target: Target, picture: Picture, element: Element) -> bool:
        spot = self._viewer.locate(target, picture)
        return isinstance(spot, Spot) and element.rect.grown(3).contains(spot.point)

    def _candidates(self, picture: Picture, element: Element, changing: bool) -> Iterator[Target]:
        text = None if changing or element.role in INPUTS or "\n" in (element.text or "") else element.text
        is_data = bool(text and self._rows.mentioned_in(text))
        names = self._row_names(picture, element)
        keys = [name for name in names if self._rows.mentioned_in(name)]
        if not is_data:
            yield from self._in_rows(picture, keys, text, element)
        # A key or a unit in brackets is easily misread, and the words before it mostly suffice.
        if element.role in TOGGLES and (head := re.match(r"([^([{]{8,}) [([{]", element.label or "")):
            yield Target(field=head[1])
        if text and (is_data or is_worded(text) or not names):
            exact = is_data or self._is_part_of_another(text, picture) or None
            roles = (None, element.role) if element.role not in ("cell", "text") else (None,)
            # Two dots are what is left of a text that was cut, where three may belong to a command.
            words = re.sub(r"(?<!\.)\.\.$", "", text.lstrip(ORNAMENTS + " "))
            if not is_data and words not in ("", text):
                yield Target(text=words)
            yield from (Target(text=text, exact=exact, role=role) for role in roles)
            yield from (
                Target(text=text, column=each, exact=exact) for each in self._columns(picture, element)
            )
        if element.role in ("cell", "link", "text") and not is_data:
            yield from self._in_rows(picture, names, text, element)
        found = simplest_locator(picture.view(), self._viewer.instruments, element, changing=changing)
        if not isinstance(found, Undefined):
            exactly = is_data and (found.text or found.row)
            yield replace(Target(**found.given), exact=True if exactly else found.exact)
        if text and is_worded(text):
            yield from (Target(text=text, exact=True, nth=each) for each in range(1, MOST_ROW_NAMES + 1))
        if element.role in INPUTS and changing:
            yield from self._candidates(picture, element, changing=False)

    def _in_rows(
        self, picture: Picture, names: Sequence[str], text: str | None, element: Element
    ) -> Iterator[Target]:
        for name in names:
            if text and is_worded(text) and element.role != "cell":
                yield Target(text=text, row=name, exact=True)
            if element.role in INPUTS:
                yield Target(role=element.role, row=name, exact=True)
            yield from (Target(row=name, column=each, exact=True) for each in self._columns(picture, element))

    def _columns(self, picture: Picture, element: Element) -> list[str]:
        x, layouts = element.center.x, self._tables.get(picture.window.id, KnownTables()).newest()
        headers = (e.header for layout in layouts for e in layout.columns if e.left <= x < e.right)
        return list(dict.fromkeys(filter(None, headers)))

    def _row_names(self, picture: Picture, element: Element) -> list[str]:
        """The other texts of its row that name no second one; those of the rows of data first."""
        page, rect = picture.elements.page, element.content or element.rect
        if element.role in ("menuitem", "tab") or is_worded(element.label or ""):
            return []
        self.remember_tables(picture)
        counts = Counter(folded(each.text) for each in page.labels if each.role not in INPUTS)
        others = [
            each for each in page.labels_in(row_around(page, rect)) if not each.rect.overlap(element.rect)
        ]
        single = (
            each for each in sorted(others, key=lambda each: each.rect.x) if counts[folded(each.text)] == 1
        )
        names = [name for each in single if each.role not in INPUTS and (name := page.read([each]))]
        names.sort(key=lambda name: (not self._rows.mentioned_in(name), not is_worded(name)))
        return (
            names[:MOST_ROW_NAMES]
            if self._columns(picture, element) or any(map(self._rows.mentioned_in, names))
            else []
        )

    @staticmethod
    def _is_part_of_another(text: str, picture: Picture) -> bool:
        """While it is out of view, the longer label would stand in for it."""
        pattern = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
        longer = (each for each in picture.elements.page.labels if len(bare(each.text)) > len(text) + 1)
        return any(pattern.search(each.text) for each in longer)


def is_worded(text: str) -> bool:
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))
