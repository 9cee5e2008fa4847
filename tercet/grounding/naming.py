"""The way back from a place on the screen to a locator: the simplest one that matches only that element.

    element = element_at(view, instruments, Point(412, 96))
    simplest_locator(view, instruments, element)  # Locator(field='Customer')

Like any search, each function gives a pending `Undefined` while a worker is at it, and is then asked again.
Places are in the frame's pixels.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from tercet.core.elements import INPUTS, TOGGLES, Element
from tercet.core.geometry import Point, Rect
from tercet.core.locator import SIDES, Locator
from tercet.perception.columns import Column, is_numeral
from tercet.perception.elements import Elements
from tercet.perception.fields import bare
from tercet.perception.relations import distance
from tercet.perception.rows import Row
from tercet.perception.tables import Table, cell_of
from tercet.sensors.finding import find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View

T = TypeVar("T")

SLACK = 3  # pixels by which a click may miss an element
COVERED = 0.8  # of an element, for a rectangle to be drawn around it
SAME = 0.6  # of the larger of two rectangles; a text's box differs a little between two ways of finding it
LONGEST_NAME = 80  # characters; more is a passage
MOST_ROW_NAMES, MOST_ANCHORS = 4, 2  # that are tried for a row, and on each side
# A label stands before or above its thing, so those sides come first. With each, in lines of text, how far a
# text may be from an element that has no words of its own and still belong to it.
REACH = {"right_of": 20.0, "below": 2.0, "left_of": 2.0, "above": 1.0}

NOTHING = Undefined("no text or control is there")
NAMELESS = Undefined("no locator matches only this element")


def element_at(view: View, instruments: Instruments, point: Point) -> Element | Undefined:
    """What a click there means: the smallest element, an empty cell, or either part of `Total: 42`."""
    return _of_elements(view, instruments, ("element at", point), partial(_at, point))


def element_in(view: View, instruments: Instruments, rect: Rect) -> Element | Undefined:
    """The one element that a rectangle was drawn around."""
    return _of_elements(view, instruments, ("element in", rect), partial(_in, rect))


def simplest_locator(
    view: View, instruments: Instruments, element: Element, *, changing: bool = False
) -> Locator | Undefined:
    """By its label, else its row and column, else its text; then with a neighbour, and last by its number.

    Each is resolved before it is believed. With `changing`, the element is there to be read, so the locator
    rests neither on what it says now nor on its number.
    """
    key = "locators", element, changing
    candidates = _of_elements(view, instruments, key, lambda each: _Candidates(each, element, changing).all())
    if isinstance(candidates, Undefined):
        return candidates
    numbered = []
    for locator in candidates:
        found = find(view, instruments, locator)
        if isinstance(found, Undefined):
            if found.pending:
                return found
        elif places := [n for n, each in enumerate(found.elements, 1) if _is_same(each, element)]:
            if len(found.elements) == 1:
                return locator
            numbered += [] if locator.kinds & set(SIDES) else [replace(locator, nth=places[0])]
    for locator in () if changing else numbered:
        found = find(view, instruments, locator)
        match = found if isinstance(found, Undefined) else found.one()
        if match.pending if isinstance(match, Undefined) else _is_same(match, element):
            return match if isinstance(match, Undefined) else locator
    return NAMELESS


def _of_elements(
    view: View, instruments: Instruments, key: Hashable, function: Callable[[Elements], T]
) -> T | Undefined:
    pixels = view.pixels()
    return pixels if isinstance(pixels, Undefined) else instruments.of_elements(key, function, pixels[0])


def _at(point: Point, elements: Elements) -> Element | Undefined:
    worded = elements.at(point)
    if worded and worded.role in TOGGLES:  # its label stands for it
        return replace(worded, rect=worded.content or worded.rect, content=None)
    under = [each for each in elements.everything if each.rect.grown(SLACK).contains(point)]
    if not under:
        cell = _cell_at(point, elements)
        return elements.of_cell(*cell[1:]) if cell else NOTHING
    element = min(under, key=lambda each: (not each.rect.contains(point), each.rect.area))
    parts = _caption_and_value(element, elements)
    return parts[point.x >= parts[1].rect.x - SLACK] if parts else element


def _in(rect: Rect, elements: Elements) -> Element | Undefined:
    def covered(element: Element) -> bool:
        core = element.content or element.rect
        return (both := core.overlap(rect)) is not None and both.area >= COVERED * core.area

    inside = [each for each in elements.everything if covered(each)]
    fields = [each for each in inside if each.role in INPUTS]
    if len(fields) == 1:  # with its label, or the icons on it
        inside = [
            each
            for each in inside
            if each is fields[0]
            or not (fields[0].rect.encloses(each.rect) or bare(each.text or "?") == fields[0].label)
        ]
    if inside:
        return (_caption_and_value(inside[0], elements) or inside)[-1] if len(inside) == 1 else NOTHING
    middle = _at(rect.centre, elements)
    return middle if isinstance(middle, Element) and covered(middle) else NOTHING


def _cell_at(point: Point, elements: Elements) -> tuple[Table, Row, Column] | None:
    cells = (
        (table, row, column) for table in elements.tables for row in table.rows for column in table.columns
    )
    return next((cell for cell in cells if cell_of(*cell[1:]).contains(point)), None)


def _caption_and_value(element: Element, elements: Elements) -> tuple[Element, Element] | None:
    """The two parts of a text such as `Status: open` or `Score 42`."""
    label = elements.page.label_at(element.rect) if element.role == "text" else None
    if label is None or len(label.words) < 2:
        return None
    words = list(label.words)
    colons = (at for at, word in enumerate(words[:-1], 1) if word.text.endswith(":"))
    start = next(colons, len(words) - 1 if is_numeral(words[-1].text) else None)
    if start is None:
        return None
    caption, value = label.with_words(words[:start]), label.with_words(words[start:])
    said = elements.page.read([caption])
    return (
        elements.of_text(caption.rect, said and bare(said)),
        elements.of_text(value.rect, elements.page.read([value])),
    )


def _is_same(found: Element, meant: Element) -> bool:
    if meant.role == "cell" and found.role == "text":
        return meant.rect.contains(found.center) and found.text == meant.text
    both = found.rect.overlap(meant.rect)
    return both is not None and both.area >= SAME * max(found.rect.area, meant.rect.area)


def _as_name(text: str | None) -> str | None:
    """The text, if a locator may rest on it."""
    return text if text and text.strip() and "\n" not in text and len(text) <= LONGEST_NAME else None


def _is_worded(text: str) -> bool:
    return any(map(str.isalpha, text)) and not is_numeral(text)


class _Candidates:
    """The locators that may match an element, from the simplest."""

    def __init__(self, elements: Elements, element: Element, changing: bool) -> None:
        self._elements, self._element, self._changing = elements, element, changing
        self._cell = _cell_at(element.center, elements)
        self._header = self._cell and _as_name(self._cell[2].header)
        # A placeholder, or an input's own text, is gone once the input holds something else.
        inside = [bare(each.text) for each in elements.page.labels_in(element.rect)]
        self._label = None if changing and element.label in inside else _as_name(element.label)
        # What an input holds is not its name.
        self._text = None if changing or element.role in INPUTS else _as_name(element.text)

    def all(self) -> list[Locator]:
        role = self._element.role
        named: list[dict[str, Any]] = [{"field": self._label}] if self._label else []
        worded: list[dict[str, Any]] = [{"text": self._text}] if self._text else []
        bases = [each for keys in (*named, *self._in_table(), *worded) for each in self._narrowed(keys)]
        related = [
            keys | {side: Locator(text=anchor)}
            for keys in [*named, *worded] or [{} if role == "text" else {"role": role}]
            for side, anchor in self._anchors(near=not (named or worded))
            if role != "cell" or worded
        ]
        last: list[dict[str, Any]] = (
            [{"column": self._header}] if role == "cell" else [{"role": role}] * (role != "text")
        )
        return list(
            dict.fromkeys(Locator(**keys) for keys in (*bases, *related, *last) if all(keys.values()))
        )

    def _narrowed(self, keys: dict[str, Any]) -> list[dict[str, Any]]:
        role = {} if "row" in keys else {"role": self._element.role}
        return [keys, keys | role, keys | {"exact": True}, keys | role | {"exact": True}]

    def _in_table(self) -> Iterator[dict[str, Any]]:
        role, header = self._element.role, self._header
        for name in self._row_names(*self._cell) if self._cell else ():
            if role != "cell":
                yield {"row": name} | ({"text": self._text} if self._text else {"role": role})
            if header:
                yield {"row": name, "column": header} | ({} if role == "cell" else {"role": role})

    def _row_names(self, table: Table, row: Row, own: Column) -> list[str]:
        """The row's first words, and then its cells from the left, where keys stand. An amount is no key."""
        itself = self._element.role == "cell" and not self._changing
        texts = (self._elements.of_cell(row, each).text for each in table.columns if itself or each != own)
        names = [name for text in texts if (name := _as_name(text)) and (_is_worded(name) or name.isdigit())]
        return list(dict.fromkeys([*[*filter(_is_worded, names)][:1], *names]))[:MOST_ROW_NAMES]

    def _anchors(self, *, near: bool) -> Iterator[tuple[str, str]]:
        """The nearest words on each side that are on the screen only once."""
        page, rect = self._elements.page, self._element.rect
        labels = [each for each in page.labels if each.role not in INPUTS]
        texts = Counter(bare(each.text).casefold() for each in labels)
        own = page.label_at(rect) if self._element.role == "text" else None
        if own and (before := [word for word in own.words if word.rect.centre.x < rect.x]):
            yield "right_of", bare(own.with_words(before).text)
        anchors = [
            (name, each.rect)
            for each in labels
            if (name := _as_name(bare(each.text))) and _is_worded(name) and texts[name.casefold()] == 1
        ]
        sides = [*REACH][: 2 if self._changing else None]
        # Fields with one label are told apart by the heading above them.
        for side in sorted(sides, key=lambda side: side != "below") if self._label else sides:
            reach = REACH[side] * page.unit if near else page.rect.area
            measured = ((distance(rect, side, place, in_line=True), name) for name, place in anchors)
            nearest = sorted((far, name) for far, name in measured if far is not None and far <= reach)
            yield from ((side, name) for _, name in nearest[:MOST_ANCHORS])
