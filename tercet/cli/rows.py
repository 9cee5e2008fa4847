"""Rows of parameters from a CSV file or a workbook, as spreadsheets really save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tercet.cli.row_warnings import doubtful_rows
from tercet.cli.workbooks import SUFFIXES, UNCALCULATED, Sheet, read_workbook
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.files import read_bytes, read_text

MAX_BYTES = 32 << 20
MAX_ROWS = 100_000
DELIMITERS = ",;\t|"
TITLE_LINES = 10  # that may stand above the header
SHORTEST_MISSPELT = 4  # letters; shorter names, such as `x1` and `y1`, are one edit apart by chance
MOST_WARNINGS = 10  # about rows; the rest are counted


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # among the rows of data, from 1
    line: int  # in the file, as a spreadsheet shows it
    params: dict[str, str]


def read_rows(
    path: Path,
    wanted: Collection[str],
    encoding: str = "cp1252",
    *,
    sheet_name: str | None = None,
    warn: Callable[[str], None] = lambda warning: None,
) -> list[Row]:
    """Every cell stays text, so leading zeros stay. Columns match the `wanted` names in any letter case."""
    names = {_plain(name): name for name in sorted(wanted)}
    sheet = _chosen(path, _sheets(path, names, encoding), names, sheet_name)
    top = max(_top_lines(sheet), key=lambda line: _likeness(sheet.lines[line], names), default=0)
    lines = {line: cells for line, cells in sheet.lines.items() if line > top and line not in sheet.hidden}
    if not lines:
        raise TercetError(f"{path}: it needs a row of column names, and at least one row under it")
    if len(lines) > MAX_ROWS:
        raise TercetError(f"{path}: over the limit of {MAX_ROWS:,} rows")
    header = sheet.lines[top]
    columns = _columns(f"{path}:{top}", header, names)
    for line, cells in lines.items():
        if sheet.name:  # A workbook does not store empty cells, and has no delimiter to go wrong.
            cells += [""] * (len(header) - len(cells))
        else:
            _check_length(f"{path}:{line}", header, cells)
    doubts = [*_cell_notes(path, sheet, lines, columns), *doubtful_rows(header, lines, columns.keys())]
    if hidden := sorted(line for line in sheet.hidden & sheet.lines.keys() if line > top):
        doubts.insert(0, (hidden[0], f"hidden rows are left out: this one, and {len(hidden) - 1} more"))
    for line, doubt in doubts[:MOST_WARNINGS]:
        warn(f"{path}:{line}: {doubt}")
    if len(doubts) > MOST_WARNINGS:
        warn(f"{path}: there are {len(doubts) - MOST_WARNINGS:,} more such warnings")
    return [
        Row(number, line, {name: cells[index].strip() for index, name in columns.items()})
        for number, (line, cells) in enumerate(lines.items(), 1)
    ]


def _sheets(path: Path, names: Collection[str], encoding: str) -> list[Sheet]:
    if path.suffix.lower() in SUFFIXES:
        return read_workbook(path, read_bytes(path, MAX_BYTES))
    if path.suffix.lower() in (".xls", ".xlsb", ".numbers"):
        raise TercetError(f"{path}: this kind of workbook cannot be read; save it as .xlsx or CSV")
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise TercetError(
            f"--encoding {encoding}: there is no such encoding; try cp1251 or shift_jis"
        ) from None
    text = read_text(path, MAX_BYTES, encoding)
    if fenced := re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL):  # as copied from a chat
        text = fenced[1] + fenced[2]
    declared = re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE)
    text = text[declared.end() - 1 :] if declared else text
    delimiter = declared[1] if declared else _delimiter(text, names)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise TercetError(f"{path}:{reader.line_num}: not valid CSV: {error}; check its quotes") from None
    return [Sheet(lines=dict(lines))]


def _delimiter(text: str, names: Collection[str]) -> str:
    """Titles and decimal commas mislead the sniffer, so it gets only the header around the plan's names."""
    top = islice(filter(str.strip, io.StringIO(text)), TITLE_LINES)
    parts = max(
        (re.split(f"([{DELIMITERS}])", line) for line in top),
        key=lambda parts: _likeness(parts[::2], names),
        default=[],
    )
    named = [at for at, part in enumerate(parts) if _plain(part) in names] or range(0, len(parts), 2)
    beside = "".join("".join(parts[max(0, at - 1) : at + 2]) for at in named)
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(DELIMITERS, key=beside.count, reverse=True)
    # The closing comma gives a header of one column a delimiter.
    return sniffer.sniff(beside.replace('"', "").replace("'", "").strip("\n") + ",", DELIMITERS).delimiter


def _chosen(path: Path, sheets: list[Sheet], names: Collection[str], wanted: str | None) -> Sheet:
    """The sheet with this name, or else the one whose header has the most of the plan's parameters."""
    listed = ", ".join(repr(sheet.name) for sheet in sheets if sheet.name)
    if wanted is not None:
        if named := [sheet for sheet in sheets if sheet.name.casefold() == wanted.casefold()]:
            return named[0]
        hint = did_you_mean(wanted, [sheet.name for sheet in sheets]) or f"; it has {listed or 'none'}"
        raise TercetError(f"{path}: there is no visible sheet {wanted!r}{hint}")
    scored = [
        (max(_likeness(sheet.lines[line], names)[0] for line in _top_lines(sheet)), sheet)
        for sheet in sheets
        if sheet.lines
    ]
    best = [sheet for score, sheet in scored if score == max(score for score, _ in scored)]
    if len(best) > 1:
        fitting = ", ".join(repr(sheet.name) for sheet in best)
        raise TercetError(f"{path}: the sheets {fitting} fit the plan equally; choose one with --sheet NAME")
    return best[0] if best else Sheet()


def _top_lines(sheet: Sheet) -> list[int]:
    return list(islice(sheet.lines, TITLE_LINES))


def _likeness(cells: Sequence[str], names: Collection[str]) -> tuple[int, int]:
    """How much a line looks like the header: by the plan's names in it, and then by its width."""
    exact = set(map(_plain, set(cells))) & set(names)
    decorated = set(map(_letters, set(cells))) & set(map(_letters, names))
    score = len(exact) + len(decorated)
    return score, sum(bool(cell.strip()) for cell in cells) if score else 0


def _columns(place: str, header: list[str], names: dict[str, str]) -> dict[int, str]:
    """The parameter of each column that has one, by the column's index."""
    columns = {index: names[_plain(cell)] for index, cell in enumerate(header) if _plain(cell) in names}
    used = list(columns.values())
    if twice := [name for name in used if used.count(name) > 1]:
        raise TercetError(f"{place}: two columns are named {twice[0]!r}")
    unused = [cell.strip() for index, cell in enumerate(header) if index not in columns]
    for cell, name in ((cell, name) for cell in unused for name in names.values() if name not in used):
        if _nearly(_letters(cell), _letters(name)):
            raise TercetError(
                f"{place}: the plan does not use the column {cell!r}, and ${name} has no column; "
                f"did you mean {name!r}? Rename the column, to that or to something unlike it"
            )
    return columns


def _plain(name: str) -> str:
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFC", name).strip().strip('"')).casefold()


def _letters(name: str) -> str:
    """Without accents, signs and remarks in brackets: `City*` and `City (required)` are `city`."""
    return re.sub(r"(?<=.)[(\[].*|[\W_]", "", unicodedata.normalize("NFKD", name)).casefold()


def _nearly(column: str, name: str) -> bool:
    """Equal, or one letter added, lost, changed or swapped. `address1` and `address2` are not alike."""
    if column == name or max(len(column), len(name)) < SHORTEST_MISSPELT:
        return column == name != ""
    if (
        column[:1] != name[:1]
        or re.findall(r"\d", column) != re.findall(r"\d", name)
        or len(column) > len(name) + 1
    ):
        return False
    shortened = [{text, *(text[:at] + text[at + 1 :] for at in range(len(text)))} for text in (column, name)]
    return bool(shortened[0] & shortened[1])


def _check_length(place: str, header: list[str], cells: list[str]) -> None:
    named = max((index + 1 for index, column in enumerate(header) if column.strip()), default=0)
    if len(cells) < named or any(cell.strip() for cell in cells[len(header) :]):
        raise TercetError(
            f"{place}: this row has {len(cells)} cells and the header {len(header)}; "
            "a cell that holds the delimiter must be in quotes"
        )


def _cell_notes(
    path: Path, sheet: Sheet, lines: Collection[int], columns: dict[int, str]
) -> list[tuple[int, str]]:
    """One warning for each column that is not entered as it is shown."""
    first: dict[str, int] = {}
    for (line, column), note in sheet.notes.items():
        if line in lines and column in columns:
            if note == UNCALCULATED:
                raise TercetError(f"{path}:{line}: ${columns[column]} has no value, since {note}")
            first.setdefault(f"${columns[column]}: {note}; give the column a format such as dd/mm/yyyy", line)
    return [(line, warning) for warning, line in first.items()]


def column_names(path: Path, encoding: str = "cp1252", sheet_name: str | None = None) -> dict[str, str]:
    """Each header by the name of its parameter, where no plan names any. The header is the widest line."""
    sheet = _chosen(path, _sheets(path, (), encoding), (), sheet_name)
    lines = (sheet.lines[line] for line in _top_lines(sheet))
    header = max(lines, key=lambda cells: sum(bool(cell.strip()) for cell in cells), default=[])
    return {_plain(cell): cell.strip() for cell in header if cell.strip()}
