"""What scrolling needs to know of a picture: where to turn the wheel, and how far its text has moved."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from tercet.core.geometry import Point, Rect
from tercet.perception.elements import Elements
from tercet.perception.labels import around
from tercet.perception.table_search import with_headers
from tercet.perception.tables import TableLayout

WHEELED = ("textbox", "combobox", "tab")  # the roles whose value the wheel may change
CLEARANCE = 6  # pixels around those
SLACK = 4  # pixels by which the box of a text that has not moved may differ
MANY = 4  # texts that come or go, which is more than a tooltip or the buttons that show on hover
STEP = 12  # pixels between the points that are tried
BAND = 120  # pixels above and below a place, together, along which a pane's border must run

Text = tuple[str, Rect]


class Panes(NamedTuple):
    area: Rect
    lines: list[Text]
    wheeled: list[Rect]
    borders: list[int]  # between panes, or columns
    places: list[Point]  # where a pane that scrolls may be, the likeliest first
    tables: list[TableLayout]

    def clear_of_controls(self, place: Point) -> Point:
        """A point in the place's pane with no control under it, and if it can be, none above or below it."""

        def cost(point: Point) -> tuple[bool, bool, bool, int]:
            left, right = sorted((point.x, place.x))
            crosses = any(left + STEP < x < right + 2 or left - 2 < x < right - STEP for x in self.borders)
            return self.clearance(point) <= 0, crosses, self.clearance(point) < math.inf, right - left

        points = (Point(x, place.y) for x in range(self.area.x + STEP // 2, self.area.right - 2, STEP))
        return min(points, key=cost, default=place)

    def clearance(self, point: Point) -> float:
        """How far the pane may scroll before a control could be under the point."""
        passing = (each for each in self.wheeled if each.x <= point.x < each.right)
        return min((max(each.y - point.y, point.y - each.bottom) for each in passing), default=math.inf)


def survey(elements: Elements, area: Rect, known: Iterable[TableLayout]) -> Panes:
    page, tables = elements.page, [each for each in elements.tables if each.rect.overlap(area) and each.rows]
    labels = page.labels_in(area)
    # A text area is a pane itself.
    low = [each for each in page.controls if each.role in WHEELED and each.rect.height < 5 * page.unit]
    bodies = (around(row.rect for row in table.rows).overlap(area) or area for table in tables[:2])
    thirds = [area.x + area.width * sixth // 6 for sixth in (3, 1, 5)]
    places = [*(body.centre for body in bodies), *(Point(x, area.centre.y) for x in thirds)]
    apart = [
        place
        for at, place in enumerate(places)
        if not any(Rect(*other, 1, 1).grown(area.width // 8).contains(place) for other in places[:at])
    ]
    bands = (area._replace(y=y - BAND // 2, height=BAND) for y in {place.y for place in apart})
    return Panes(
        area,
        [(label.text, label.rect) for label in labels],
        [each.rect.grown(CLEARANCE) for each in low],
        sorted({x for band in bands for x in page.ruling.vertical(band.overlap(area) or area)}),
        apart,
        [table.layout for table in with_headers(page, tables, known) if table.marked and len(table.rows) > 1],
    )


class Shift(NamedTuple):
    moved: bool
    distance: int | None = None  # pixels; None if no text is in both pictures
    length: int = 0  # of what moved, along the way that it moved
    only_counting: bool = False  # all that moved is one line of short marks, such as a sheet's row numbers


def shift_between(before: Panes, after: Panes, *, down: bool) -> Shift:
    """By the text, which neither a scroll bar that fades in nor the highlight of a row changes."""
    gone, come = _not_in(before.lines, after.lines), _not_in(after.lines, before.lines)
    if min(len(gone), len(come)) < 2 and max(len(gone), len(come)) < MANY:
        return Shift(moved=False)
    along, across = (1, 0) if down else (0, 1)
    counts = Counter(text for text, _ in (*gone, *come))
    places = {text: rect for text, rect in gone if counts[text] == 2}
    distances = [
        abs(places[text][along] - rect[along])
        for text, rect in come
        if text in places and abs(places[text][across] - rect[across]) <= SLACK // 2
    ]
    pane = around(rect for _, rect in (*gone, *come))
    if distances and not statistics.mode(distances):
        return Shift(moved=False)
    marks = all(len(text) <= 7 and (text.isdigit() or not down) for text, _ in come)
    counting = marks and bool(come) and pane[2 + across] < 6 * come[0][1].height
    return Shift(True, statistics.mode(distances) if distances else None, pane[2 + along], counting)


def _not_in(lines: list[Text], others: list[Text]) -> list[Text]:
    def cell(text: str, rect: Rect, dx: int = 0, dy: int = 0) -> tuple[str, int, int]:
        return text, rect.centre.x // SLACK + dx, rect.centre.y // SLACK + dy

    known = {cell(*line, *near) for line in others for near in product((-1, 0, 1), repeat=2)}
    return [line for line in lines if cell(*line) not in known]
