"""Finds what a locator names among the elements of one picture. It is a pure function of the pixels."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tercet.core.elements import INPUTS, Element
from tercet.core.errors import did_you_mean, listed
from tercet.core.geometry import Point, Rect
from tercet.core.locator import Locator
from tercet.core.tree import Node
from tercet.perception.columns import Column
from tercet.perception.elements import Elements
from tercet.perception.fields import bare
from tercet.perception.labels import Label, around, level
from tercet.perception.nodes import drawn_nodes, with_others
from tercet.perception.phrases import Hit, Phrase
from tercet.perception.reading import DAMAGED
from tercet.perception.relations import Relation, chosen, on_their_sides
from tercet.perception.rows import Row, row_around
from tercet.perception.table_search import continued
from tercet.perception.tables import Table, TableLayout, cell_of, table_under
from tercet.perception.transcript import folded, plain

PLAUSIBLE, LONG_NAME = 0.1, 7  # a probability; characters
CAPTIONED = ("button", "menuitem", "tab")
MOST_NAMED = 20  # fields or columns in the message of a miss


@dataclass(frozen=True, slots=True)
class Query:
    """A locator whose inner locators, images and colours have been found already."""

    locator: Locator
    within: Rect
    relations: tuple[Relation, ...] = ()
    pictures: tuple[Element, ...] | None = None  # what its image or its colour matches
    popups: tuple[Rect, ...] = ()  # the program's own dialogs and menus, the topmost last
    nodes: tuple[Node, ...] = ()  # of the accessibility tree, that bear its name or have its role


@dataclass(frozen=True, slots=True)
class Matches:
    elements: tuple[Element, ...] = ()
    why: str = ""  # with none: what is there instead
    near: bool = False  # with none: something is much like it
    unclear: bool = False  # with none: it may be there all the same
    partial: tuple[str, ...] = ()  # the longer labels that they rest on, for want of a whole one
    whole: Element | None = None  # the one row or column that holds them all, if no more was asked for
    seen: tuple[TableLayout, ...] = ()  # the tables whose header was in view
    placed: bool = True  # its row and its column were found


class _Words(NamedTuple):
    hit: Hit
    label: Label | None
    whole: bool


class _NoneError(Exception):
    def __init__(self, why: str, *, near: bool = False, unclear: bool = False) -> None:
        self.matches = Matches(why=why, near=near, unclear=unclear)


def locate(elements: Elements, query: Query, known: Sequence[TableLayout] = ()) -> Matches:
    search = _Search(elements, query, known)
    try:
        found = search.run()
    except _NoneError as none:
        found = none.matches
    return replace(found, partial=search.partial, seen=search.seen, placed=search.placed)


def _is_close_enough(hit: Hit, name: str) -> bool:
    """A screen has few labels and headers, and two long ones hardly differ by a letter that is in doubt.

    They may differ by a number, and the names in rows by anything.
    """
    digits = [re.sub(r"\D", "", each) for each in (hit.text, name)]
    return (
        hit.chance >= PLAUSIBLE
        and len(plain(name)) >= LONG_NAME
        and digits[0] == digits[1]
        and not hit.boxes[0].transcript.garbled
        and DAMAGED not in hit.boxes[0].transcript.shapes
    )


def popup_at(point: Point, popups: Sequence[Rect]) -> Rect | None:
    return next((each for each in reversed(popups) if each.contains(point)), None)


class _Search:
    def __init__(self, elements: Elements, query: Query, known: Sequence[TableLayout]) -> None:
        self._elements, self._page, self._query, self._known = elements, elements.page, query, known
        self._locator = query.locator
        self._places: list[Rect] | None = None  # the rows, columns or cells in which a match must lie
        self._anchor: list[Rect] = []  # the row's text or the header, if there is one
        self._in_line = query.pictures is None
        self.partial: tuple[str, ...] = ()
        self.seen: tuple[TableLayout, ...] = ()
        self.placed = False

    def run(self) -> Matches:
        locator, query = self._locator, self._query
        cells, whole = self._narrow()
        self.placed, told = True, drawn_nodes(self._elements, query.nodes, locator, self._kept)
        if query.nodes and locator.kinds & {"field", "text"}:
            found = told
        elif locator.field is not None:
            found = self._fields(locator.field)
        elif locator.text is not None:
            found = self._texts(locator.text, cells)
        elif query.pictures is not None:
            found = list(query.pictures)
        elif cells is not None and locator.role in (None, "cell"):
            found = [self._elements.of_cell(*each) for each in cells]
        else:
            found = with_others(self._any(), told)
        found = self._kept(found)
        picked = chosen(found, query.relations, locator.nth, in_line=self._in_line)
        if not picked:
            shown = f", which shows {len(found)} of them" if found and locator.nth else ""
            raise _NoneError(f"{locator} is not on the screen{shown}")
        return Matches(tuple(picked), whole=whole if len(locator.kinds) == 1 and not locator.nth else None)

    def _kept(self, found: Iterable[Element]) -> list[Element]:
        role = self._locator.role
        placed = (
            each for each in found if role in (None, each.role) and self._is_placed(each.content or each.rect)
        )
        return on_their_sides(dict.fromkeys(placed), self._query.relations, self._in_line)

    def _is_placed(self, rect: Rect) -> bool:
        inside = self._places is None or any(place.contains(rect.centre) for place in self._places)
        return inside and self._query.within.contains(rect.centre) and self._together(rect, *self._anchor)

    def _together(self, *rects: Rect) -> bool:
        """Whether they lie in one window. A dialog's words are no part of the table behind it."""
        return len({popup_at(each.centre, self._query.popups) for each in rects}) <= 1

    def _any(self) -> list[Element]:
        role = self._locator.role
        if role not in (None, "cell", "text"):
            return self._elements.with_role([role])
        found = list(self._elements.everything)
        for side, anchors in self._query.relations if role != "cell" else ():  # the 42 of "Total: 42"
            for anchor, label in ((each, self._page.label_at(each)) for each in anchors):
                sign = {"right_of": 1, "left_of": -1}.get(side, 0)
                rest = [
                    word
                    for word in (label.words if label and level(label.rect, anchor) else ())
                    if sign * (word.rect.centre.x - anchor.centre.x) > anchor.width / 2 and word.text != ":"
                ]
                if label and rest:
                    part = label.with_words(rest)
                    found = [each for each in found if not each.rect.overlap(label.rect)]
                    found.append(self._elements.of_text(part.rect, self._page.read([part])))
        return found

    def _words(self, text: str, what: str, *, name: bool = False) -> list[_Words]:
        """Where a text is. A `name` may differ by the marks of a label."""
        exact, wanted = bool(self._locator.exact), bare(text) if name else text
        sure, unsure, near = Phrase(wanted, cased=exact).find(self._page.page, self._page.rect, True)

        if what != "row" and not any(hit.whole for hit in sure):
            labels = (hit for hit in unsure if name or self._page.control_at(hit.rect.centre, CAPTIONED))
            sure = sure + [hit for hit in labels if _is_close_enough(hit, wanted)]

        def weighed(hit: Hit) -> _Words:
            label = self._page.label_at(hit.rect)
            whole = self._elements.fields.whole(label) if label and what == "field" else label
            shown = whole and (bare(whole.text) if name else whole.text)
            short = bool(shown and len(plain(shown)) <= len(plain(wanted)))
            return _Words(hit, label, short or (hit.whole and whole is label))

        found = [each for each in map(weighed, sure) if each.whole or not exact]
        doubts = [each.hit for each in map(weighed, unsure) if each.whole or not found]
        doubts = [hit for hit in doubts if what != "text" or self._is_placed(hit.rect)]
        if doubts and not any(each.whole for each in found):
            hit = max(doubts, key=lambda hit: hit.chance)
            hit = hit._replace(text=(self._page.label_at(hit.rect) or hit).text)
            raise _NoneError(
                f"the text {hit.text!r} at {hit.rect} is unclear, and may be {text!r}", unclear=True
            )
        if not found and what in ("text", "row"):
            like = next(iter(near or sure), None)
            missing = f"no row holds {text!r}" if what == "row" else f"{self._locator} is not on the screen"
            shown = like and (self._page.label_at(like.rect) or like)
            hint = f"; at {shown.rect} is something like it, {shown.text!r}" if shown else ""
            raise _NoneError(missing + hint, near=bool(like))
        return found

    def _wholest(self, found: Sequence[_Words]) -> list[_Words]:
        """Whole labels or, only if there is none, parts of longer ones."""
        whole = [each for each in found if each.whole]
        self.partial += () if whole else tuple((each.label or each.hit).text for each in found)
        return whole or list(found)

    def _texts(self, text: str, cells: list[tuple[Row, Column]] | None) -> list[Element]:
        elements, role = self._elements, self._locator.role
        if role == "cell" and cells is None:
            cells = [
                (row, column) for each in elements.tables for row in each.rows for column in each.columns
            ]

        def element(words: _Words) -> Element | None:
            rect, label = words.hit.rect, words.label
            if role == "cell":
                cell = next((each for each in cells or () if cell_of(*each).contains(rect.centre)), None)
                return cell and replace(elements.of_cell(*cell), content=rect)
            if role and (control := self._page.control_at(rect.centre, [role])):
                return replace(elements.of_control(control), content=rect)
            wrapped = len(words.hit.boxes) > 1 or not words.whole or label is None
            return elements.of_words(
                rect, self._page.read([label]) if label and not wrapped else words.hit.text
            )

        found = {words: element(words) for words in self._words(text, "text")}
        kept = [words for words, each in found.items() if each and self._kept([each])]
        if found and not kept and role and (other := next(filter(None, found.values()), None)):
            raise _NoneError(f"{self._locator} is not on the screen; there is the {other}", near=True)
        return [each for words in self._wholest(kept) if (each := found[words])]

    def _fields(self, name: str) -> list[Element]:
        fields, role, query = self._elements.fields, self._locator.role, self._query
        found = self._words(name, "field", name=True)
        named = {}
        for words in found:
            pairings = fields.of_label(words.label) if words.label else []
            pairing = next((each for each in pairings if role in (None, each.control.role)), None)
            if (
                pairing
                and self._together(words.hit.rect, pairing.control.rect)
                and self._kept([element := self._elements.of_control(pairing.control)])
            ):
                named[words] = pairing, replace(element, label=bare(pairing.label.text))
        # If the very label is there and its input was not seen, a longer label must not stand in for it.
        lost = any(each.whole and each.label and not fields.of_label(each.label) for each in found)
        kept = self._wholest([each for each in named if each.whole or not lost])
        kept = [each for each in kept if named[each][0].best] or kept
        kept = [
            each for each in kept if query.popups and self._together(each.hit.rect, query.popups[-1])
        ] or kept
        if not kept:
            raise _NoneError(self._no("field", name, fields.names()))
        inputs = {named[each][0].control: named[each][1] for each in kept}
        if self._locator.text is None:
            return list(inputs.values())
        held = [each.hit.rect.centre for each in self._wholest(self._words(self._locator.text, "text"))]
        return [each for each in inputs.values() if any(map(each.rect.contains, held))]

    def _no(self, what: str, name: str, others: Sequence[str]) -> str:
        if folded(bare(name)) in map(folded, others):
            return f"{self._locator} is not on the screen, though there is a {what} of that name"
        beyond = did_you_mean(name, others[MOST_NAMED:])
        return f"no {what} {name!r}; " + (
            f"the {what}s are {listed(others, MOST_NAMED)}{beyond}" if others else "none is in view"
        )

    def _narrow(self) -> tuple[list[tuple[Row, Column]] | None, Element | None]:
        """Limits the search to the row and the column. Gives their cells, and the one of them as a whole."""
        row, column = self._locator.row, self._locator.column
        if column is None:
            if row is None:
                return None, None
            words = [each for each in self._words(row, "row") if self._spans(each.hit.rect)]
            typed = [each for each in words if each.label and each.label.role in INPUTS]
            words = self._wholest([each for each in words if each not in typed] or words)  # not a search box
            rows = {row_around(self._page, each.hit.rect): each.hit for each in words}
            self._places, self._anchor = list(rows), [hit.rect for hit in rows.values()] * (len(rows) == 1)
            wholes = [
                replace(self._elements.of_text(hit.rect, hit.text), rect=rect, content=hit.rect)
                for rect, hit in rows.items()
            ]
            return None, wholes[0] if len(wholes) == 1 else None
        columns = self._columns(column)
        self._anchor = [cell_of(Row(table.header, []), own) for table, own in columns] * (len(columns) == 1)
        cells = [(each, own) for table, own in columns for each in table.rows]
        if row is not None:
            words = self._words(row, "row")
            held = [
                each for each in words if any(own.rect.contains(each.hit.rect.centre) for own, _ in cells)
            ]
            # The very row may be one that was not taken for a part of the table.
            strays = [
                each for each in words if each.whole and each not in held and self._is_under(each, columns)
            ]
            points = [each.hit.rect.centre for each in self._wholest(held) if each.whole or not strays]
            cells = [cell for cell in cells if any(map(cell[0].rect.contains, points))]
            if not cells:
                raise _NoneError(f"no row under the column {column!r} holds {row!r}")
        self._places = [cell_of(each, own._replace(right=own.reach)) for each, own in cells]
        return cells, Element(around(self._places)) if len(columns) == 1 and cells else None

    def _spans(self, text: Rect) -> bool:
        within = self._query.within
        return within.y <= text.centre.y < within.bottom

    def _is_under(self, words: _Words, columns: list[tuple[Table, Column]]) -> bool:
        x, y = words.hit.rect.centre
        return any(each.header.x <= x < each.header.right and y > each.header.bottom for each, _ in columns)

    def _columns(self, header: str) -> list[tuple[Table, Column]]:
        page, found = self._page, {}
        for words in self._words(header, "column", name=True):
            table = table_under(page, words.label) if words.label else None
            column = table and table.column_at(words.hit.rect)
            if table and column and table.rect.overlap(self._query.within):
                found[words] = table, column
        kept = self._wholest(list(found))
        kept = [each for each in kept if found[each][0].marked and found[each][0].rows] or kept
        # A cell may repeat its header's word.
        kept = [
            each
            for each in kept
            if not any(
                row.rect.contains(each.hit.rect.centre) for other in kept for row in found[other][0].rows
            )
        ]
        for known in self._known if not any(each.whole for each in kept) else ():
            column = next(
                (each for each in known.columns if folded(bare(each.header)) == folded(bare(header))), None
            )
            if column and (table := continued(page, known)):
                self.partial = ()
                return [(table, column)]
        if not kept:
            names = [column.header for table in self._elements.tables for column in table.columns]
            raise _NoneError(self._no("column", header, names))
        self.seen = tuple(found[each][0].layout for each in kept if len(found[each][0].rows) > 1)
        return [found[each] for each in kept]
