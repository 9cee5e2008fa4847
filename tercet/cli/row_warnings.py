"""Finds the rows of a table that may not be data: totals, units, notes, a second header, failed formulas."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

Lines = Mapping[int, Sequence[str]]  # the cells of each row of data, by its line

FEWEST_SUMMED = 2  # rows above a total; one row may equal the next by chance

_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|totale|totaal|total général|sum|suma|summa|soma|somme|average"
    r"|(zwischen|gesamt)?summe|gesamt(ergebnis)?|razem|celkem|toplam|итого|всего|合计|总计|合計|総計|합계)"
    r"\s*(:.*|\(.*\))?",
    re.IGNORECASE,
)
_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|##+)|Err:\d+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_KEYS = {"\n": "a line break, which is typed as Enter", "\t": "a tab, which is typed as Tab"}
_STARTS_AS_NUMBER = re.compile(r"\W*\d")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")


def doubtful_rows(header: Sequence[str], lines: Lines, used: Collection[int]) -> Iterator[tuple[int, str]]:
    """Each line with a warning. No warning quotes a cell, which may be a secret."""
    width = len(header)
    table = [[cell.strip() for cell in [*cells, *[""] * width][:width]] for cells in lines.values()]
    names = [cell.strip() for cell in header]
    for index, (line, cells) in enumerate(zip(lines, table, strict=True)):
        kind = None
        if cells == names:
            kind = "a second header"
        elif any(map(_TOTAL.fullmatch, cells)) or (cells is table[-1] and _adds_up(cells, table[:-1])):
            kind = "a total"
        elif index == 0 and _are_units(cells, table[1:]):
            kind = "a row of units"
        elif cells is table[-1] and _is_note(cells, table[:-1]):
            kind = "a note"
        if kind:
            yield (
                line,
                f"row {index + 1} looks like {kind}, and will be entered as data; delete it if it is one",
            )
        for column in used:
            if _ERROR.fullmatch(cells[column]):
                yield line, f"the column {names[column]!r} holds a spreadsheet's error, which will be entered"
    for column in used:
        yield from _keys_in(
            names[column], {line: cells[column] for line, cells in zip(lines, table, strict=True)}
        )


def _keys_in(name: str, cells: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """One warning for a column with a character that would leave a field or send a form."""
    found = [(line, match[0]) for line, cell in cells.items() if (match := _CONTROL.search(cell))]
    for line, character in found[:1]:
        more = f"; {len(found) - 1:,} more of its cells are like that" if len(found) > 1 else ""
        yield line, f"the column {name!r} holds {_KEYS.get(character, 'a control character')}{more}"


def _adds_up(cells: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    """A total in any language: it is the sum of a column, and lacks a cell that every row above has."""
    columns = list(zip(cells, zip(*above, strict=True), strict=True)) if len(above) >= FEWEST_SUMMED else []
    lacks = any(not cell and all(others) for cell, others in columns)
    return lacks and any(
        _number(cell, point)
        and math.isclose(_number(cell, point), sum(_number(each, point) for each in others))
        for cell, others in columns
        for point in ".,"
    )


def _number(cell: str, point: str) -> float:
    digits = re.sub(rf"[^-0-9{point}]", "", cell).replace(",", ".")
    return float(digits) if re.fullmatch(r"-?\d+\.?\d*", digits) else 0.0


def _are_units(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """It has words where the rows below have numbers, and no number; or all that it has is in brackets."""
    if not below or any(map(_STARTS_AS_NUMBER.match, cells)):
        return False
    over_numbers = (
        cell
        and all(_STARTS_AS_NUMBER.match(row[at]) or not row[at] for row in below)
        and any(row[at] for row in below)
        for at, cell in enumerate(cells)
    )
    return any(over_numbers) or all(map(_BRACKETED.fullmatch, filter(None, cells)))


def _is_note(cells: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    """It has one cell under rows of three or more."""
    filled = [cell for cell in cells if cell]
    fuller = bool(above) and all(sum(map(bool, row)) > 2 for row in above)
    return len(filled) == 1 and fuller
