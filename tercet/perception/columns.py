"""The columns of a table: between its vertical rules or, without any, between the gaps in its text."""

import re
import statistics
from itertools import pairwise
from typing import NamedTuple

from tercet.core.geometry import Rect
from tercet.perception.labels import Label, LabelledPage, in_rows, shared_width
from tercet.perception.rows import PADDING, Row

ALIGNED = 3  # pixels by which the sides of letters differ
MOSTLY = 0.7  # of a column's cells

_NUMERAL = re.compile(r"[^\w]*\d[\d\W]*")


class Heading(NamedTuple):
    labels: tuple[Label, ...]
    rect: Rect


class Column(NamedTuple):
    header: str
    left: int
    right: int
    reach: int  # the right side of what lies under it, such as a second button that has no header
    places: tuple[int | None, ...] = ()  # of `places_of`, those that most of its cells share
    numeric: bool = False

    def holds(self, text: Rect) -> bool:
        """Text that is too long for its cell runs on, so it belongs to the column in which it begins."""
        x, _, width, height = text
        return self.left <= x + min(width // 2, 2 * height) < self.right

    def fits(self, label: Label) -> bool:
        return self.is_aligned(label.rect, ALIGNED) and (not self.numeric or is_numeral(label.text))

    def is_aligned(self, text: Rect, slack: int) -> bool:
        pairs = zip(places_of(text), self.places, strict=False)
        return any(place is not None and abs(own - place) <= slack for own, place in pairs)


def places_of(rect: Rect) -> tuple[int, int, int]:
    return rect.x, rect.right, rect.centre.x


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text) is not None


def grid_bottom(page: LabelledPage, headings: list[Heading], band: Rect) -> int | None:
    """Where the rules between the columns end, if most columns have one."""
    gaps = [_gridlines(page, a.rect.right, b.rect.x, band) for a, b in pairwise(headings)]
    ends = [page.ruling.down(xs[0], band.bottom + 2, round(PADDING * page.unit))[1] for xs in gaps if xs]
    return round(statistics.median_low(ends)) if 2 * len(ends) > len(gaps) else None


def _gridlines(page: LabelledPage, left: int, right: int, band: Rect) -> list[int]:
    """The rules that pass through the header and the first rows. A selected row may hide them."""
    body = page.ruling.vertical(Rect(left, band.bottom, right - left, 4 * page.unit), share=0.55)
    separators = _separators(page, left, right, band)
    through = [x for x in body if any(abs(x - own) <= 2 for own in separators)]
    # Some headers have no separators. Then a rule must be long, unlike the side of a field in a row.
    return through or page.ruling.vertical(
        Rect(left, band.bottom + 3 * page.unit, right - left, 5 * page.unit), 0.97
    )


def _separators(page: LabelledPage, left: int, right: int, band: Rect) -> list[int]:
    return page.ruling.vertical(Rect(left, band.y - 1, right - left, min(band.height, page.unit + 1) + 1))


def columns_of(
    page: LabelledPage, headings: list[Heading], rows: list[Row], band: Rect
) -> tuple[Column, ...]:
    texts = [label.rect for row in rows for label in row.labels]
    rects = [None, *(heading.rect for heading in headings), None]
    gaps = [_between(page, a, b, texts, band) for a, b in pairwise(rects)]
    columns = []
    for heading, (before, after) in zip(headings, pairwise(gaps), strict=True):
        labels = [label for line in in_rows(heading.labels) for label in line]
        name = (page.read(labels) or " ".join(label.text for label in labels)).replace("\n", " ")
        columns.append(described(Column(name, before[1], after[0], after[1]), rows))
    return tuple(columns)


def described(column: Column, rows: list[Row]) -> Column:
    """With how its cells in these rows are aligned, and whether they are numbers."""
    own = [label for row in rows for label in [each for each in row.labels if column.holds(each.rect)][:1]]
    numeric = bool(own) and sum(is_numeral(label.text) for label in own) >= MOSTLY * len(own)
    return column._replace(places=_alignments([label.rect for label in own]), numeric=numeric)


def _alignments(texts: list[Rect]) -> tuple[int | None, ...]:
    """Numbers of one length line up in every way, so there may be several."""
    usual = [(places, statistics.median_low(places)) for places in zip(*map(places_of, texts), strict=True)]
    kept = [
        place if sum(abs(each - place) <= ALIGNED for each in places) >= MOSTLY * len(places) else None
        for places, place in usual
    ]
    return tuple(kept) if any(place is not None for place in kept) else ()


def _between(
    page: LabelledPage, a: Rect | None, b: Rect | None, texts: list[Rect], band: Rect
) -> tuple[int, int]:
    """Where the column under `a` ends, and where that under `b` begins. None is the table's side."""
    left, right = a.right if a else band.x - 1, b.x if b else band.right + 1
    if xs := _gridlines(page, left, right, band):
        return xs[0], xs[-1]
    # A line that text runs across is the side of a button in the header.
    crossed = [text for text in texts if shared_width(text, Rect(left, 0, right - left, 1)) > 0]
    xs = [
        x for x in _separators(page, left, right, band) if not any(t.x + 2 < x < t.right - 2 for t in crossed)
    ]
    if xs:
        return (xs[0] if xs[-1] - xs[0] > PADDING * page.unit else xs[-1]), xs[-1]
    return _gutter(a, b, texts, band, page.unit)


def _gutter(a: Rect | None, b: Rect | None, texts: list[Rect], band: Rect, unit: int) -> tuple[int, int]:
    """The same from the gaps. Text between two headers belongs to the one that has no other."""
    spans: list[list[int]] = []
    for rect in sorted([*texts, *filter(None, (a, b))]):
        if spans and rect.x < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], rect.right)
        else:
            spans.append([rect.x, rect.right])
    first = next((at for at, span in enumerate(spans) if a and span[0] <= a.x < span[1]), -1)
    last = next((at for at, span in enumerate(spans) if b and span[0] <= b.x < span[1]), len(spans))
    if a and b and first == last:  # their texts overlap, so the place is where the fewest cross
        places = range(b.x - 1, a.right - 1, -1)
        x = min(places, key=lambda x: sum(text.x < x < text.right for text in texts), default=b.x)
        return x, x
    ends = [band.x, *(side for span in spans for side in span), band.right][2 * first + 2 : 2 * last + 2]
    gutters = list(zip(ends[::2], ends[1::2], strict=True))
    full_a, full_b = (not rect or any(shared_width(rect, text) > 0 for text in texts) for rect in (a, b))
    if len(gutters) > 1 and not full_a and not full_b and a and b:
        gutters = (
            [max(gutters, key=lambda gutter: gutter[1] - gutter[0])] if len(gutters) > 2 else gutters[-1:]
        )
    gutters = gutters[1:] if len(gutters) > 1 and not full_a else gutters
    gutters = gutters[:-1] if len(gutters) > 1 and not full_b else gutters
    # Most text begins at the left of its cell, so a gutter belongs to the column before it.
    sides = [max((start + stop) // 2, stop - unit) for start, stop in (gutters[0], gutters[-1])]
    return sides[0], sides[1]
