"""The task behind `runtime.cells`: one expression in each cell of a board, all on one frame."""

from functools import partial
from itertools import pairwise
from typing import Any

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.locator import Locator
from tercet.runtime import calls
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.finding import find_shown
from tercet.sensors.measure import Undefined
from tercet.sensors.program import plain

MAX_CELLS = 10_000


def cells_of(board: Rect, rows: int, columns: int) -> tuple[Rect, ...]:
    """Row by row. They cover the board exactly, so they may differ by a pixel."""
    if not all(type(count) is int and count > 0 for count in (rows, columns)) or rows * columns > MAX_CELLS:
        raise TercetError(f"rows and columns are whole numbers from 1 up, for at most {MAX_CELLS:,} cells")
    if board.width < columns or board.height < rows:
        raise TercetError(f"the board {board} is too small for {rows} rows and {columns} columns")
    xs = [board.x + round(board.width * index / columns) for index in range(columns + 1)]
    ys = [board.y + round(board.height * index / rows) for index in range(rows + 1)]
    return tuple(
        Rect(left, top, right - left, bottom - top)
        for top, bottom in pairwise(ys)
        for left, right in pairwise(xs)
    )


def read_cells(context: RunContext, call: calls.ReadCells) -> Task[list[list[Any]]]:
    yield from context.windows.ready()
    view, board = context.verifier.view(call.params), call.board
    if isinstance(board, Locator):
        found = yield from resolve(partial(find_shown, view, context.program.instruments, board))
        element = found if isinstance(found, Undefined) else found.one()
        if isinstance(found, Undefined) or isinstance(element, Undefined):
            raise TercetError(f"the board cannot be found: {getattr(element, 'why', '')}")
        board = found.declared(element).rect
    expressions = context.program.in_cells(call.expression, cells_of(board, call.rows, call.columns))
    shown = [*map(plain, (yield from context.read_on(view, expressions)))]
    return [shown[start : start + call.columns] for start in range(0, len(shown), call.columns)]
