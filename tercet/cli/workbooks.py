"""The sheets of an Excel or OpenDocument workbook, with each cell as the sheet shows it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from tercet.core.errors import TercetError, missing_extra

SUFFIXES = (".xlsx", ".xlsm", ".ods")
MAX_UNPACKED = 128 << 20  # bytes; the libraries hold about ten times as much in memory
MAX_CELLS = 2_000_000  # with repeated and merged cells written out

UNCALCULATED = "its formula has no saved result; open the workbook in a spreadsheet program and save it"
LOCAL_DATE = "its date format depends on the computer's language, so it is entered in the form 2024-12-31"

# The built-in short dates, and the formats that name the system's locale or one that is not English.
_LOCAL_FORMAT = re.compile(r"^mm-dd-yy$|^m/d/yy h:mm$|\[\$-(?![0-9a-f]*09\]|en-)", re.IGNORECASE)
_ESCAPED = re.compile(r"_x(00[01][0-9A-F])_")  # a control character as Excel stores it, which openpyxl leaves

Place = tuple[int, int]  # a line from 1, and a column from 0


@dataclass(slots=True)
class Sheet:
    name: str = ""  # none for a CSV file
    lines: dict[int, list[str]] = field(default_factory=dict)  # those that hold something, by their number
    hidden: set[int] = field(default_factory=set)
    notes: dict[Place, str] = field(default_factory=dict)  # why a cell is not as the sheet shows it


def read_workbook(path: Path, data: bytes) -> list[Sheet]:
    """The visible sheets. Macros are never run, and links are never followed."""
    read = _open_document if path.suffix.lower() == ".ods" else _excel
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise TercetError(f"{path}: unpacked, it is over the limit of {MAX_UNPACKED >> 20} MiB")
        with warnings.catch_warnings(action="ignore"):  # They are about features that are lost on saving.
            return [_filled(path, sheet, cells) for sheet, cells in read(data)]
    except ImportError as error:
        raise missing_extra(error.name or "a reader of workbooks", "sheets") from None
    except TercetError:
        raise
    except Exception as error:  # The libraries have no error of their own for a damaged file.
        raise TercetError(
            f"{path}: not a workbook that can be read ({str(error)[:80]}); "
            "if it has a password, save it without one, or as CSV"
        ) from None


def _filled(path: Path, sheet: Sheet, cells: Iterator[tuple[Place, str]]) -> Sheet:
    size = 0
    for (line, column), text in cells:
        row = sheet.lines.setdefault(line, [])
        size += max(0, column + 1 - len(row))
        if size > MAX_CELLS:
            raise TercetError(f"{path}: the sheet {sheet.name!r} is over the limit of {MAX_CELLS:,} cells")
        row += [""] * (column + 1 - len(row))
        row[column] = text
    sheet.lines = dict(sorted(sheet.lines.items()))
    return sheet


def _excel(data: bytes) -> Iterator[tuple[Sheet, Iterator[tuple[Place, str]]]]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    formulas = load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
    for table in book.worksheets:
        if table.sheet_state == "visible":
            sheet = Sheet(
                table.title, hidden={line for line, row in table.row_dimensions.items() if row.hidden}
            )
            yield sheet, _excel_cells(table, formulas[table.title], sheet)


def _excel_cells(table: Any, formulas: Any, sheet: Sheet) -> Iterator[tuple[Place, str]]:
    # A merged cell stands beside each of its rows.
    heights = {(area.min_row, area.min_col): area.max_row - area.min_row + 1 for area in table.merged_cells}
    empty = set()
    # The public `iter_rows` would make every cell up to the last formatted one, which may be billions.
    for (line, column), cell in table._cells.items():
        if cell.value is not None and (text := _shown(cell, sheet)).strip():
            yield from (((line + down, column - 1), text) for down in range(heights.get((line, column), 1)))
        elif cell.data_type == "n":
            empty.add((line, column))
    formulas.reset_dimensions()
    for row in formulas.iter_rows() if empty else ():
        for cell in row:
            if cell.data_type == "f" and (cell.row, cell.column) in empty:
                sheet.notes[cell.row, cell.column - 1] = UNCALCULATED
                yield (cell.row, cell.column - 1), ""


def _shown(cell: Any, sheet: Sheet) -> str:
    from xlfmt import format_value

    value, form = cell.value, cell.number_format
    if isinstance(value, str):
        value = re.sub(r"\r\n?", "\n", _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value))
    if isinstance(value, datetime | time) and _LOCAL_FORMAT.search(form):
        sheet.notes[cell.row, cell.column - 1] = LOCAL_DATE
        return str(value).removesuffix(" 00:00:00")
    if type(value) in (int, float) and form.lower() in ("general", "@"):
        # Excel would show a 13-digit code as 4.00638E+12, which nobody means.
        return format(Decimal(f"{value:.15g}"), "f")
    return str(format_value(value / timedelta(days=1) if isinstance(value, timedelta) else value, form))


def _open_document(data: bytes) -> Iterator[tuple[Sheet, Iterator[tuple[Place, str]]]]:
    from odfdo import Document

    document = Document(io.BytesIO(data))
    for index, table in enumerate(document.body.tables):
        if document.get_table_displayed(index):
            sheet = Sheet(table.name or "")
            yield sheet, _open_document_cells(table, sheet)


def _open_document_cells(table: Any, sheet: Sheet) -> Iterator[tuple[Place, str]]:
    """The file holds each cell's text as it was shown. Equal rows and cells are stored once, with a count."""
    line = 1
    for row in table.get_elements("descendant::table:table-row"):
        lines, column = range(line, line + (row.repeated or 1)), 0
        for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
            columns = range(column, column + (cell.repeated or 1))
            covered = cell.tag != "table:table-cell"
            text = "" if covered else "\n".join(map(_paragraph, cell.get_elements("text:p")))
            uncalculated = cell.formula and not covered and not cell.get_elements("text:p") and not cell.type
            if text.strip() or uncalculated:
                merged = int(cell.get_attribute("table:number-rows-spanned") or 1)
                for place in ((y, x) for y in range(line, lines.stop + merged - 1) for x in columns):
                    sheet.notes.update({place: UNCALCULATED} if uncalculated else {})
                    yield place, text
                sheet.hidden.update(
                    lines if row.get_attribute("table:visibility") in ("collapse", "filter") else ()
                )
            column = columns.stop
        line = lines.stop


def _paragraph(element: Any) -> str:
    """Its `inner_text` would add the address to a link, which is what a typed e-mail address becomes."""
    if element.tag in ("text:s", "text:tab", "text:line-break"):
        return str(element.inner_text)
    return (element.text or "") + "".join(
        _paragraph(child) + (child.tail or "") for child in element.children
    )
