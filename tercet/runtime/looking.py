"""The tasks behind `runtime.find` and `runtime.table`."""

from functools import partial
from typing import NamedTuple

from tercet.core.elements import Element
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.locator import Locator
from tercet.core.tree import Node
from tercet.perception.elements import Elements
from tercet.perception.nodes import enriched
from tercet.perception.table_search import continued, with_headers
from tercet.perception.tables import TableLayout
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.finding import Found, find_shown
from tercet.sensors.measure import Undefined
from tercet.sensors.tree_values import nodes_for_a_listing
from tercet.sensors.view import View

Records = list[dict[str, str | None]]


class Listing(NamedTuple):
    elements: list[Element]
    why: str  # with none: what is there instead


def find_elements(context: RunContext, locator: Locator) -> Task[Listing]:
    yield from context.windows.ready()
    found = yield from _found(context, context.view, locator)
    return Listing([found.declared(each) for each in found.elements], found.matches.why)


def _found(context: RunContext, view: View, locator: Locator) -> Task[Found]:
    """An empty list would say that nothing is there, so what cannot be told is an error."""
    found = yield from resolve(partial(find_shown, view, context.program.instruments, locator))
    if isinstance(found, Undefined):
        raise TercetError(f"it cannot be told where {locator} is: {found.why}")
    if found.ambiguous:
        raise TercetError(found.matches.why)
    return found


def read_table(context: RunContext, within: Rect | Locator | None) -> Task[Records]:
    yield from context.windows.ready()
    view, tables = context.view, context.program.instruments.tables
    located = view.locate(within if isinstance(within, Rect) else None, clip=True)
    if isinstance(located, Undefined):
        raise TercetError(f"no table can be read: {located.why}")
    frame, area = located
    if isinstance(within, Locator):
        element = (yield from _found(context, view, within)).one()
        if isinstance(element, Undefined):
            raise TercetError(f"no table can be read: {element.why}")
        area = element.rect
    known, windows = tuple(tables.newest()), tuple(each.rect for each in view.layout.above if each.rect)
    told = yield from resolve(partial(nodes_for_a_listing, view.witness))
    nodes = () if isinstance(told, Undefined) else told
    read = partial(_records, area, isinstance(within, Rect), known, windows, nodes)
    records, layouts = yield from context.of_elements(
        ("table", within, area, known, windows, nodes), read, frame
    )
    tables.add(layouts)
    if records is None:
        raise TercetError(f"no table with a header can be seen{f' within {within}' if within else ''}")
    if hidden := [each for each in (view.hidden(layout.header, 0) for layout in layouts) if each is not None]:
        raise TercetError(f"no table can be read: {hidden[0].why}")
    return [dict(record) for record in records]


def _records(
    area: Rect,
    clip: bool,
    known: tuple[TableLayout, ...],
    windows: tuple[Rect, ...],
    nodes: tuple[Node, ...],
    elements: Elements,
) -> tuple[Records | None, list[TableLayout]]:
    """The records of the fullest table there, and its layout if its header is in view."""
    page = elements.page
    seen = with_headers(page, [each for each in elements.tables if each.rect.overlap(area)], known)
    headless = [table for each in known if (table := continued(page, each)) and table.rect.overlap(area)]
    table = max([*seen[:1], *headless], key=lambda each: len(each.rows) * len(each.columns), default=None)
    if table is None:
        return None, []
    covers = [each for each in windows if not each.encloses(table.header)]
    records = elements.records(
        table.clipped(area) if clip else table, covers, partial(enriched, nodes=nodes, image=page.image)
    )
    return records, [table.layout] if table in seen else []
