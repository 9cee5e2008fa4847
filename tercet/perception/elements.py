"""The one answer to "what is on the screen": elements, made from a picture's labels, controls and tables."""

import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cached_property

from tercet.core.elements import INPUTS, ROLES, TOGGLES, Element
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.recent import Recent
from tercet.perception.columns import Column
from tercet.perception.controls import Control, ControlFinder
from tercet.perception.fading import looks_enabled, usual_contrast
from tercet.perception.fields import Fields, bare
from tercet.perception.labels import LabelledPage
from tercet.perception.page import KEPT_PAGES, PageReader
from tercet.perception.reading import ICON
from tercet.perception.rows import Row
from tercet.perception.table_search import find_tables
from tercet.perception.tables import Table, cell_of, labels_of

PRESSABLE = ("button", "combobox", "menuitem", "tab", "link")  # their words stand for all of them
SMALLEST_ICON = 8  # pixels, the shorter way


class ElementReader:
    """Gives the elements of pictures, on any thread. It keeps those of the last few."""

    def __init__(self, pages: PageReader) -> None:
        self.pages, self.controls = pages, ControlFinder()
        self._lock = threading.Lock()
        self._kept: Recent[int, Elements] = Recent(KEPT_PAGES)

    def of(self, image: Image) -> "Elements":
        """Nobody may change `image` afterwards."""
        with self._lock:  # what is kept holds its image, so no other image can have that id
            if (elements := self._kept.get(id(image))) is None:
                page = self.pages.page(image, Rect(0, 0, image.shape[1], image.shape[0]))
                elements = self._kept[id(image)] = Elements(LabelledPage(image, page, self.controls.find))
        return elements

    def forget(self) -> None:
        with self._lock:
            self._kept.clear()


class Elements:
    """Each part is worked out when it is first asked for."""

    def __init__(self, page: LabelledPage) -> None:
        self.page = page

    @cached_property
    def fields(self) -> Fields:
        return Fields(self.page)

    @cached_property
    def tables(self) -> list[Table]:
        return find_tables(self.page)

    @cached_property
    def _contrast(self) -> float:
        return usual_contrast(self.page)

    @cached_property
    def everything(self) -> list[Element]:
        page, controls = self.page, self.with_role(set(ROLES) - {"cell", "text"})
        used = {self.fields.label_of(each) for each in page.controls if each.role in TOGGLES}
        links = [each.rect for each in page.controls if each.role == "link"]
        texts = {
            label
            for label in page.labels
            if self.fields.whole(label) not in used
            and label.role in (None, "header")
            and not any(link.grown(3).encloses(label.rect) for link in links)
        }
        cells, words = [], {word for label in texts for word in label.words}
        for table in self.tables:
            for row in (Row(table.header.grown(2), page.labels_in(table.header)), *table.rows):
                for column in table.columns:
                    if own := [
                        word for label in labels_of(row, column) for word in label.words if word in words
                    ]:
                        cells.append(self.of_cell(row, column))
                        words -= set(own)
        texts = {label for label in texts if words.issuperset(label.words)}
        rest = (self.of_text(label.rect, page.read([label])) for label in page.labels if label in texts)
        return in_reading_order([*controls, *cells, *rest])

    def with_role(self, roles: Collection[str]) -> list[Element]:
        """The controls and icons that have one of these roles."""
        found = [self.of_control(each) for each in self.page.controls if each.role in roles]
        return in_reading_order(found + self._other_icons() if "icon" in roles else found)

    def at(self, point: Point) -> Element | None:
        label = self.page.label_at(Rect(*point, 1, 1).grown(2))
        if label and not label.control:
            return self.of_words(label.rect, self.page.read([label]))
        control = self.page.control_at(point, ROLES)
        return self.of_control(control) if control else None

    def of_control(self, control: Control) -> Element:
        page, role = self.page, control.role
        named = self.fields.label_of(control) if role in INPUTS else None
        label = bare((named in page.labels and page.read([named])) or named.text) if named else None
        own = [each for each in page.labels if each.control is control]
        if role in TOGGLES:
            text = label
        elif role == "link":
            lines = page.page.lines(control.rect.grown(1), 0)
            text = None if any(line.doubtful for line in lines) else " ".join(line.text for line in lines)
        elif role in INPUTS:
            end = control.rect.right - 2.5 * control.rect.height  # beyond it lie an arrow or steppers
            own = [
                each
                for each in own
                if each is not named and (each.rect.x < end or any(map(str.isalnum, each.text)))
            ]
            text = None if control.masked else "" if control.empty else page.read(own)
        else:
            text = page.read(own[:1] if role == "menuitem" else own) or None  # a menu adds its shortcuts
        enabled, words = control.enabled, named if role in TOGGLES else next(iter(own), None)
        if enabled is None and words and role in ROLES and role != "icon" and not control.empty:
            enabled = looks_enabled(page, words, self._contrast, typed=role in ("textbox", "combobox"))
        states = enabled, control.checked, control.selected, control.focused
        return Element(control.rect, text, role, *states, label)

    def of_words(self, rect: Rect, text: str | None) -> Element:
        """What a text stands for: the control that bears it, the box that it ticks, or itself."""
        page, label = self.page, self.page.label_at(rect)
        pairings = self.fields.of_label(label) if label and label.control is None else []
        if pairings and pairings[0].best and pairings[0].control.role in TOGGLES:
            return replace(self.of_control(pairings[0].control), rect=rect, content=pairings[0].control.rect)
        if control := page.control_at(rect.centre, PRESSABLE):
            element = self.of_control(control)
            tick = next(
                (e for e in page.controls if e.role in TOGGLES and control.rect.encloses(e.rect)), None
            )
            checked = tick.checked if tick and element.checked is None else element.checked
            return replace(element, text=element.text or text, checked=checked, content=rect)
        # A flat button may show nothing but its words. Strong words alone do not show that they are one.
        enabled = looks_enabled(page, label, self._contrast, typed=label.role is not None) if label else None
        return replace(self.of_text(rect, text), enabled=False if enabled is False else None)

    def of_text(self, rect: Rect, text: str | None) -> Element:
        item = self.page.control_at(rect.centre, ["item"])
        return Element(rect, text, "text", selected=item.selected if item else None)

    def of_cell(self, row: Row, column: Column) -> Element:
        page, rect, own = self.page, cell_of(row, column), labels_of(row, column)
        held = [each for each in page.controls if each.role in ROLES and rect.contains(each.rect.centre)]
        held = [each for each in held if each.rect.width <= rect.width + page.unit]
        control = next((each for each in held if each.role in INPUTS), None)
        own = [label for label in own if not (label.control and label.control.empty)]
        parts = [label.rect for label in own] or [each.rect for each in held]
        content = control.rect if control else next(iter(parts), None)
        enabled, checked, focused = (
            (control.enabled, control.checked, control.focused) if control else (None,) * 3
        )
        selected = self.of_text(rect, None).selected
        return Element(rect, page.read(own), "cell", enabled, checked, selected, focused, content=content)

    def records(
        self,
        table: Table,
        covers: Collection[Rect] = (),
        enrich: Callable[[Element], Element] = lambda cell: cell,
    ) -> list[dict[str, str | None]]:
        """Each row by the headers. A row of empty fields, as for filters, is no record."""

        def text(row: Row, column: Column) -> str | None:
            cell = self.of_cell(row, column)
            return None if any(map(cell.rect.overlap, covers)) else enrich(cell).text

        names = [column.header for column in table.columns]
        keys = [
            f"{name} {n}" if (n := names[: at + 1].count(name)) > 1 else name for at, name in enumerate(names)
        ]
        rows = (
            {key: text(row, column) for key, column in zip(keys, table.columns, strict=True)}
            for row in table.rows
        )
        return [row for row in rows if any(row.values())]

    def _other_icons(self) -> list[Element]:
        """Those that the text reader came upon, such as a game's."""
        page = self.page
        inks = (box.ink for box in page.page.boxes() if box.transcript.shapes == {ICON})
        return [
            Element(ink, role="icon")
            for ink in inks
            if min(ink.width, ink.height) >= SMALLEST_ICON and not page.control_at(ink.centre, ROLES)
        ]


def in_reading_order(elements: Iterable[Element]) -> list[Element]:
    """Row by row. A row is those whose middles lie within half a height of its first."""
    rows: list[list[Element]] = []
    for each in sorted(elements, key=lambda each: (each.center.y, each.rect)):
        first = rows[-1][0].rect if rows else None
        if first is None or each.center.y - first.centre.y > min(each.rect.height, first.height) // 2:
            rows.append([])
        rows[-1].append(each)
    return [each for row in rows for each in sorted(row, key=lambda each: each.rect)]
