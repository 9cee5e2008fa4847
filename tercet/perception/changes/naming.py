"""Finds what a text that has changed is known by, and joins the lines of a paragraph."""

import re
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Literal

from tercet.core.geometry import Rect
from tercet.perception.changes.states import is_field
from tercet.perception.elements import Elements
from tercet.perception.fields import bare
from tercet.perception.labels import Label, in_rows, level, shared_width
from tercet.perception.tables import labels_of

BESIDE = 12  # line heights from a value to the words at its left that name it
BELOW = 2  # line heights from a message to the field or the words above it
LONGEST_NAME = 40  # characters; more are a sentence
WRAPPED_WORDS = 5  # in a line that goes on in the next; a list's entries have fewer
MOST_LINES = 4  # of a paragraph

Side = Literal["below", "beside"]


def split_name(old: str, new: str) -> tuple[str, str, str] | None:
    """The name and the two values of texts such as "Moves: 3" and "Moves: 4"."""
    for pattern in (r"([^:\d]+):\s*([^:]+)", r"(\D{2,}?)\s+(-?\d[\d.,]*)"):
        was, now = re.fullmatch(pattern, old), re.fullmatch(pattern, new)
        if was and now and was[1] == now[1] and len(now[1]) <= LONGEST_NAME:
            return now[1], was[2], now[2]
    return None


def cell_name(elements: Elements, label: Label, new: Collection[Label]) -> str | None:
    """The first text of its row and the header of its column, as in "Acme / Amount"."""
    for table in elements.tables:
        row = next((each for each in table.rows if label in each.labels), None)
        column = table.column_at(label.rect)
        if row is not None and column is not None:
            texts = [
                each.text for other in table.columns for each in labels_of(row, other) if each not in new
            ]
            first = next((text for text in texts if any(map(str.isalpha, text))), next(iter(texts), None))
            return first and " / ".join(filter(None, (first, column.header)))
    return None


def neighbour(
    elements: Elements, rect: Rect, new: Collection[Label], window: Rect | None
) -> tuple[str | None, Side]:
    """The field or the words next to `rect`, in its window. What is `new` itself names nothing."""
    page = elements.page
    fields = [
        (each.rect, name)
        for each in page.controls
        if is_field(each) and not each.rect.overlap(rect) and _gap(each.rect, rect, page.unit) is not None
        if (name := elements.of_control(each).label)
    ]
    words = [
        (each.rect, bare(each.text))
        for each in page.labels
        if each not in new and each.control is None and len(each.text) <= LONGEST_NAME
        if sum(map(str.isalpha, each.text)) > 1
    ]
    for candidates, usual in ((fields, "below"), (words, "beside")):
        candidates = [each for each in candidates if window is None or window.encloses(each[0])]
        near = [(gap, name) for place, name in candidates if (gap := _gap(place, rect, page.unit))]
        if near:
            (side, _), name = min(near, key=lambda each: (each[0][0] != usual, each[0][1]))
            return name, side
    return None, "below"


def _gap(name: Rect, rect: Rect, unit: int) -> tuple[Side, int] | None:
    if level(name, rect) and -unit < rect.x - name.right <= BESIDE * unit:
        return "beside", rect.x - name.right
    if shared_width(name, rect) > 0 and -unit < 2 * (rect.y - name.bottom) <= 2 * BELOW * unit:
        return "below", rect.y - name.bottom
    return None


def paragraphs(labels: Sequence[Label]) -> list[list[Label]]:
    found: list[list[Label]] = []
    for label in chain.from_iterable(in_rows(labels)):
        lines = next((each for each in found if len(each) < MOST_LINES and _goes_on(each[-1], label)), None)
        if lines is None:
            found.append(lines := [])
        lines.append(label)
    return found


def _goes_on(line: Label, label: Label) -> bool:
    one, other = line.rect, label.rect
    if len(line.words) < WRAPPED_WORDS or not 0 <= other.y - one.bottom <= one.height:
        return False
    aligned = min(abs(one.x - other.x), abs(one.centre.x - other.centre.x)) <= one.height // 2
    long = other.width <= 1.25 * one.width
    unfinished = not line.text.endswith((".", "!", "?", ":")) and not label.text[0].isupper()
    unfinished &= line.words[0].text != label.words[0].text  # as the rows of a list may be
    return aligned and long and unfinished and line.control is label.control
