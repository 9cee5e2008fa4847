"""Finds the tables of a picture when no header is named, and those whose header has scrolled away."""

import heapq
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from tercet.core.geometry import Rect
from tercet.perception.columns import Column, is_numeral
from tercet.perception.labels import Label, LabelledPage, in_rows
from tercet.perception.rows import Row, rows_of
from tercet.perception.tables import Table, TableLayout, Tried, labels_of, table_under

YEAR = re.compile(r"(19|20)\d\d")
LINED_UP = 0.75  # of a row's cells, for it to be known as a part of a table whose header is out of view


def find_tables(page: LabelledPage) -> list[Table]:
    """Every table that has a header, the fullest first."""
    # To try each row of a table as a header would take quadratic time. So a line waits in the queue with the
    # most that it could score, and by its turn a fuller table has mostly taken its place.
    queue: list[tuple[float, int, int, list[Label] | Table]] = []
    words = 0
    for at, line in reversed(list(enumerate(in_rows(page.labels)))):
        words += sum(len(label.words) for label in line)
        if len(line) > 1 or line[0].role == "header":
            drawn = any(each.role == "header" for each in line) or _has_letters(line)
            heads = [each for each in line if each.role in (None, "header", "button")]
            heapq.heappush(queue, (-words * (1 + drawn) - 1, at, 0, heads))
    tables: list[Table] = []
    places: list[Rect] = []
    while queue:
        _, at, _, entry = heapq.heappop(queue)
        if isinstance(entry, Table):
            if not any(map(entry.rect.grown(-page.unit // 2).overlap, places)):
                tables.append(entry)
                places.append(entry.rect)
        elif free := [each for each in entry if not any(place.encloses(each.rect) for place in places)]:
            for number, table in enumerate(_tables_under(page, free)):
                if score := _fullness(page, table):
                    heapq.heappush(queue, (-score, at, number, table))
    return [_without_letters(page, table) for table in tables]


def _tables_under(page: LabelledPage, heads: list[Label]) -> list[Table]:
    tables: list[Table] = []
    known: Tried = {}
    for label in heads:
        taken = any(each.header.contains(label.rect.centre) for each in tables)
        tables += filter(None, [None if taken else table_under(page, label, known)])
    return tables


def _has_letters(line: list[Label]) -> bool:
    """Whether it could be the header of a spreadsheet."""
    return sum(len(word.text) <= 2 and word.text.isalpha() for label in line for word in label.words) > 2


def _fullness(page: LabelledPage, table: Table) -> float:
    """How many cells it accounts for; 0 if it does not look like a table."""
    heads = page.labels_in(table.header)
    drawn = 2 * sum(label.role == "header" for label in heads) > max(2, len(heads)) or bool(_lettered(table))
    filled = [[bool(labels_of(row, column)) for column in table.columns] for row in table.rows]
    cells = sum(map(sum, filled))
    over_numbers = [column.header for column in table.columns if column.numeric]
    if over_numbers and all(is_numeral(each) and not YEAR.fullmatch(each) for each in over_numbers):
        return 0  # it is a row like the others
    if drawn and (cells or table.header.bottom + 5 * page.unit < page.rect.height):  # not a status bar
        return 2 * cells + 1
    others = ("textbox", "combobox", "menuitem", "tab", *["button"] * (not table.marked))
    if any(label.role in others for label in heads):
        return 0
    full = sum(sum(row) >= max(2, len(row) / 2) for row in filled)
    # Only a header that is set apart may be aligned in another way than its cells.
    slack = page.rect.width if table.marked else page.unit
    lined_up = sum(
        any(column.holds(head.rect) and column.is_aligned(head.rect, slack) for head in heads)
        for column in table.columns
    )
    stray = sum(len(row.labels) for row in table.rows) > 1.5 * cells
    if (
        stray
        or full < max(2 - table.marked, 0.6 * len(filled))
        or lined_up < max(2, 0.6 * len(table.columns))
    ):
        return 0
    return cells + table.marked / 2


def _lettered(table: Table) -> list[Column]:
    """The columns of a spreadsheet, whose own header has only letters."""
    columns = [each for each in table.columns if len(each.header) <= 2 and each.header.isalpha()]
    steps = sum(ord(b.header[-1]) - ord(a.header[-1]) == 1 for a, b in pairwise(columns))
    return columns if steps >= max(2, len(table.columns) / 2) else []


def _without_letters(page: LabelledPage, table: Table) -> Table:
    """In a spreadsheet the header that matters is the first row of several texts, if the top is in view."""
    lettered = _lettered(table)
    for row in table.rows if lettered else ():
        texts = [label for label in row.labels if label.rect.x > table.header.x + 3 * page.unit]
        if len(texts) > 1:
            inner = None if any(is_numeral(label.text) for label in texts) else table_under(page, texts[0])
            if inner is None:
                break
            return replace(
                inner, columns=tuple(each for each in inner.columns if not is_numeral(each.header))
            )
    return replace(table, columns=tuple(lettered)) if lettered else table


def continued(page: LabelledPage, known: TableLayout) -> Table | None:
    """The rows of a table whose header has scrolled out of view, if they still keep to its columns."""
    header, columns = known
    labels = page.labels_in(header._replace(y=0, height=page.rect.height))
    rows = [row for row in rows_of(page, labels, header.x, header.right) if _keeps_to(row, columns)]
    if len(rows) < 2 or rows[0].rect.y > header.bottom + rows[0].rect.height:
        return None
    # Another table with the same columns would show its own header, where this one's was or further down.
    above = Rect(header.x, header.y, header.width, max(0, rows[0].rect.y - header.y))
    legible = [label for label in page.labels_in(above) if not label.box.transcript.reading.doubtful]
    if len(legible) > 1 or 2 * sum(label.role == "header" for label in rows[0].labels) > len(rows[0].labels):
        return None
    return Table(header._replace(y=rows[0].rect.y, height=1), columns, rows, marked=True)


def with_headers(page: LabelledPage, tables: list[Table], known: Iterable[TableLayout]) -> list[Table]:
    """Those of the tables whose header is one, and no row of a known table whose header is out of view."""
    headless = [table.rect for layout in known if (table := continued(page, layout))]
    return [table for table in tables if not any(each.contains(table.header.centre) for each in headless)]


def _keeps_to(row: Row, columns: tuple[Column, ...]) -> bool:
    cells = [(column, own[0]) for column in columns if (own := labels_of(row, column))]
    kept = sum(column.fits(label) for column, label in cells)
    return kept >= max(2, LINED_UP * max(len(cells), sum(bool(column.places) for column in columns) / 2))
