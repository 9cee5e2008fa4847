"""Tables, from a header and the rows that line up under it. Distances are in lines of text."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tercet.core.geometry import Rect
from tercet.perception.columns import (
    ALIGNED,
    Column,
    Heading,
    columns_of,
    grid_bottom,
    places_of,
)
from tercet.perception.labels import Label, LabelledPage, around, level, shared_width
from tercet.perception.rows import PADDING, Row, rows_of, sides_of

FIRST_GAP = 5  # the most between the header and the first row
STRAYS = 2  # rows that do not line up, one after another, which end a table
SPARSE = 0.6  # of the rows


class TableLayout(NamedTuple):
    """What is remembered of a table, for when its header has scrolled away."""

    header: Rect
    columns: tuple[Column, ...]


@dataclass(frozen=True, slots=True)
class Table:
    header: Rect
    columns: tuple[Column, ...]
    rows: list[Row]
    marked: bool = False  # its header is drawn as one, or has a rule below it

    @property
    def rect(self) -> Rect:
        return around([self.header, *(row.rect for row in self.rows)])

    @property
    def layout(self) -> TableLayout:
        return TableLayout(self.header, self.columns)

    def clipped(self, area: Rect) -> "Table":
        """With only the rows and the columns that lie mostly in the area."""
        columns = (each for each in self.columns if area.x <= (each.left + each.right) // 2 < area.right)
        rows = [row for row in self.rows if area.y <= row.rect.centre.y < area.bottom]
        return replace(self, columns=tuple(columns), rows=rows)

    def column_at(self, text: Rect) -> Column | None:
        return next((each for each in self.columns if each.left <= text.centre.x < each.right), None)


Tried = dict[Hashable, Table | None]


def cell_of(row: Row, column: Column) -> Rect:
    """With all of any text that belongs to the column, but has run beyond it."""
    rect = Rect(column.left, row.rect.y, column.right - column.left, row.rect.height)
    return around([rect, *(label.rect for label in labels_of(row, column))])


def labels_of(row: Row, column: Column) -> list[Label]:
    return [label for label in row.labels if column.holds(label.rect)]


def table_under(page: LabelledPage, header: Label, known: Tried | None = None) -> Table | None:
    """The table in whose header this label would be. The labels of one line may share what is `known`."""
    sides, known = sides_of(page, header.rect), {} if known is None else known
    table = _table_between(page, header, *sides, known)
    inner = _without_side_panes(page, table) if table and table.rows else sides
    return table if inner == sides else _table_between(page, header, *inner, known)


def _without_side_panes(page: LabelledPage, table: Table) -> tuple[int, int]:
    """A lone border with little beside it parts the table from a side bar."""
    left, right = table.header.x, table.header.right
    borders = page.ruling.vertical(table.rect.grown(-2), share=0.98)
    for x in borders if borders and len({x // page.unit for x in borders}) <= 2 < len(table.columns) else ():
        sparse = [
            sum(any((label.rect.x > x) == after for label in row.labels) for row in table.rows)
            < SPARSE * len(table.rows)
            for after in (False, True)
        ]
        left, right = (
            (x if sparse == [True, False] else left),
            (min(x, right) if sparse == [False, True] else right),
        )
    return left, right


def _table_between(page: LabelledPage, header: Label, left: int, right: int, known: Tried) -> Table | None:
    own = page.labels_in(Rect(left, 0, right - left, page.rect.height))
    heads = _own_heads(page, [label for label in own if level(label.rect, header.rect)], header)
    if header not in heads:
        return None
    reach = Rect(left, header.rect.bottom, right - left, round(PADDING * page.unit))
    rule, drawn = next(iter(page.ruling.horizontal(reach, share=0.7)), None), header.role == "header"
    if (key := (left, right, rule, drawn, *heads)) not in known:
        known[key] = _table_of(page, own, heads, (left, right), rule, drawn)
    return known[key]


def _table_of(
    page: LabelledPage,
    own: list[Label],
    heads: list[Label],
    sides: tuple[int, int],
    rule: int | None,
    drawn: bool,
) -> Table | None:
    """`own` are all the labels between the sides, and `rule` is the first below the `heads`."""
    left, right = sides
    heads = [part for label in heads for part in label.cut(partial(_is_separated, page))]
    ink = around(label.rect for label in heads)
    wrapped = [each for each in own if rule and each not in heads and ink.y < each.rect.centre.y < rule]
    if len(wrapped) >= len(heads):  # the rule lies below the first row
        rule, wrapped = None, []
    headings = _headings(heads + wrapped)
    top = rule or ink.bottom
    band = Rect(left, ink.y, right - left, top - ink.y)
    grid = grid_bottom(page, headings, band)
    below = [label for label in own if top < label.rect.centre.y < (grid or page.rect.height)]
    parts = [part for label in below for part in label.cut(partial(_begins_a_cell, headings, label.rect))]
    parts = [part for label in parts for part in label.cut(partial(_is_separated, page))] if grid else parts
    rows = rows_of(page, parts, left, right, top)
    rows = rows if grid else list(_lined_up(page, headings, rows, top))
    marked = rule is not None or drawn
    if len(headings) < 2 and not marked:
        return None
    return Table(band, columns_of(page, headings, rows, band), rows, marked)


def _own_heads(page: LabelledPage, heads: list[Label], header: Label) -> list[Label]:
    """Where headers are drawn as such, other words in their row belong to a pane beside the table."""
    drawn = [label.rect for label in heads if label.role == "header"]
    if 2 * len(drawn) <= len(heads):
        return heads
    return [label for label in heads if shared_width(label.rect, around([*drawn, header.rect])) > 0]


def _is_separated(page: LabelledPage, one: Rect, other: Rect) -> bool:
    both = one.union(other).grown(2)
    return bool(page.ruling.vertical(Rect(one.right, both.y, other.x - one.right, both.height), share=1))


def _begins_a_cell(headings: list[Heading], label: Rect, one: Rect, other: Rect) -> bool:
    """Columns that fit their texts stand as close as words do, and only the headers tell them apart."""
    for a, b in pairwise(heading.rect for heading in headings):
        spans = shared_width(label, a) > 0 and shared_width(label, b) > 0
        if spans and (
            abs(other.x - b.x) <= ALIGNED or abs(one.right - a.right) <= ALIGNED < abs(a.x - label.x)
        ):
            return True
    return False


def _headings(labels: list[Label]) -> list[Heading]:
    groups: list[list[Label]] = []
    for label in sorted(labels, key=lambda label: label.rect.x):
        last = groups[-1] if groups else []
        if any(shared_width(each.rect, label.rect) > 0 for each in last):
            last.append(label)
        elif any(map(str.isalnum, label.text)) or label.text in "#%№":  # not a sorting arrow
            groups.append([label])
    return [Heading(tuple(group), around(label.rect for label in group)) for group in groups]


def _lined_up(page: LabelledPage, headings: list[Heading], rows: list[Row], top: int) -> Iterator[Row]:
    """The rows from the header down to a wide gap, another header, or text that keeps to no column."""
    known = [heading.rect for heading in headings]
    widest, strays, taken = 0, 0, 0
    for row in rows:
        ink = around(label.rect for label in row.labels)
        gap, top = ink.y - top, ink.bottom
        if gap > (2 * widest + page.unit if taken > 1 else FIRST_GAP * page.unit):
            return
        if 2 * sum(label.role == "header" for label in row.labels) > len(row.labels):
            return
        spans = any(
            sum(shared_width(label.rect, each.rect) > 0 for each in headings) > 1 for label in row.labels
        )
        aligned = sum(any(_is_aligned(label.rect, each) for each in known) for label in row.labels)
        if spans or (taken > 1 and 2 * aligned < len(row.labels) + (len(row.labels) < len(headings) / 2)):
            strays += 1
            if strays >= STRAYS:
                return
            continue
        widest, strays, taken = max(widest, gap), 0, taken + 1
        known = [*known[: len(headings)], *known[len(headings) :][-8 * len(headings) :]]
        known += [label.rect for label in row.labels]
        yield row


def _is_aligned(one: Rect, other: Rect) -> bool:
    return any(abs(a - b) <= ALIGNED for a, b in zip(places_of(one), places_of(other), strict=True))
