"""Rows of a table or a list, from its lines of text and the rules between them. Distances are in lines."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from tercet.core.geometry import Rect
from tercet.perception.labels import Label, LabelledPage, around, in_rows

PADDING = 2.5  # the most between a row's text and its rule
UNRULED_PADDING = 1.0  # the most that a row without a rule reaches beyond its text
LEADING = 0.8  # the most between two lines of one cell
TALLEST_UNRULED = 3.5  # a row without rules whose cells have different numbers of lines
CROSSING = 3  # pixels for which a rule is broken where another crosses it
ROW_RULE = 0.7  # of the width, since a selected cell or a picture may hide a part


class Row(NamedTuple):
    rect: Rect
    labels: list[Label]


class _Line(NamedTuple):
    ink: Rect
    labels: list[Label]
    rules: list[int]  # between it and the line before


def row_around(page: LabelledPage, text: Rect) -> Rect:
    """The row that holds a text, from one side of its table or pane to the other."""
    left, right = sides_of(page, text)
    rows = rows_of(page, page.labels_in(Rect(left, 0, right - left, page.rect.height)), left, right)
    plain = Rect(left, text.y, right - left, text.height)
    return next((row.rect for row in rows if row.rect.contains(text.centre)), plain)


def sides_of(page: LabelledPage, text: Rect) -> tuple[int, int]:
    """The ends of the rule below or above a text or, without one, the borders of its pane."""
    unit, ruling, reach = page.unit, page.ruling, round(PADDING * page.unit)
    below = ruling.horizontal(Rect(text.x, text.bottom, text.width, reach))
    above = ruling.horizontal(Rect(text.x, text.y - reach, text.width, reach))
    neighbours = page.labels_in(Rect(0, text.y, page.rect.width, text.height))
    for rules in (below, above):
        runs = (ruling.across(text.centre.x, y, CROSSING) for y in rules)
        left, right = max(runs, key=lambda run: run[1] - run[0], default=(0, 0))
        if sum(left <= each.rect.centre.x < right for each in neighbours) > 1:  # not a border or an underline
            return left, right
    borders = ruling.vertical(Rect(0, text.y - 3 * unit, page.rect.width, text.height + 6 * unit), share=1)
    return (
        max((x for x in borders if x <= text.x), default=0),
        min((x for x in borders if x >= text.right), default=page.rect.width),
    )


def rows_of(page: LabelledPage, labels: Iterable[Label], left: int, right: int, start: int = 0) -> list[Row]:
    """No row begins above `start`."""
    unit, reach = page.unit, round(PADDING * page.unit)

    def rules(top: int, bottom: int) -> list[int]:
        return page.ruling.horizontal(Rect(left, top - 1, right - left, bottom - top + 2), ROW_RULE)

    lines: list[_Line] = []
    for own in in_rows(labels):
        ink = around(label.rect for label in own)
        lines.append(_Line(ink, own, rules(lines[-1].ink.bottom if lines else ink.y - reach, ink.y)))
    if not lines:
        return []
    end = lines[-1].ink.bottom
    lines.append(_Line(Rect(left, end + 2 * reach, 0, 0), [], rules(end, end + reach)))
    lines, rows, padding = _merged(lines, unit), [], round(UNRULED_PADDING * unit)
    for at, (line, after) in enumerate(pairwise(lines)):
        ink, before = line.ink, lines[at - 1].ink.bottom if at else line.ink.y - 2 * padding
        top = next((y for y in reversed(line.rules) if ink.y - y <= reach), None)
        bottom = next((y for y in after.rules if y - ink.bottom <= reach), None)
        top = max(ink.y - padding, (before + ink.y) // 2) if top is None else top
        bottom = min(ink.bottom + padding, (ink.bottom + after.ink.y) // 2) if bottom is None else bottom
        top = max(top, min(start, ink.y))
        rect = Rect(left, top, right - left, max(1, bottom - top))
        rows.append(Row(rect.overlap(page.rect) or rect, line.labels))
    return rows


def _merged(lines: list[_Line], unit: int) -> list[_Line]:
    """Joins the lines of cells that have several."""
    merged: list[_Line] = []
    for at, line in enumerate(lines):
        last = merged[-1] if merged and not line.rules and line.labels else None
        if last is not None and _is_one_row(last, lines[at:], unit):
            merged[-1] = _Line(last.ink.union(line.ink), last.labels + line.labels, last.rules)
        else:
            merged.append(line)
    return merged


def _is_one_row(first: _Line, rest: list[_Line], unit: int) -> bool:
    line, gap = rest[0], rest[0].ink.y - first.ink.bottom
    if gap < -2:  # a cell of one line is centred beside a cell of two
        return line.ink.bottom - first.ink.y <= TALLEST_UNRULED * unit
    # In a list without rules every line is a row, and they are alike.
    closed = bool(first.rules) and any(each.rules for each in rest[1:4])
    padding = first.ink.y - first.rules[-1] if first.rules else 0
    return closed and gap <= min(LEADING * unit, 1.5 * padding) and len(line.labels) != len(first.labels)
