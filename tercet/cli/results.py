"""The file of `--results`: how each row of a batch ended, for a spreadsheet."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tercet.core.errors import TercetError
from tercet.core.files import read_text
from tercet.core.writing import write_file
from tercet.review.tables import as_text_cell

COLUMNS = ("row", "line", "status", "cause", "reason", "step", "why")
MAX_BYTES = 256 << 20  # of an earlier file: the most rows, each with its data and a long reason


class ResultsFile:
    """Each line is on disk before the next row begins.

    Made from a file of an earlier run, it keeps that as NAME.bak, and its lines for the rows before `first`.
    """

    def __init__(self, path: Path, names: Sequence[str], first: int) -> None:
        """`names` are the parameters whose values are listed. It writes nothing yet."""
        self._path, self._header = path, [*COLUMNS, *(f"${name}" for name in names)]
        self._earlier = path.is_file() and path.stat().st_size > 0
        self._kept: dict[str, list[str]] = {}
        if path.suffix.lower() in (".xlsx", ".xlsm", ".ods", ".xls"):
            raise TercetError(f"--results {path}: results are written as CSV; name the file {path.stem}.csv")
        if self._earlier:
            text = read_text(path, MAX_BYTES)
            if not re.match(",".join(f'"?{column}"?' for column in COLUMNS), text):
                raise TercetError(
                    f"--results {path}: it holds something else than results; name another file"
                )
            rows = csv.DictReader(io.StringIO(text), restval="")
            kept = (row for row in rows if row["row"].isdecimal() and int(row["row"]) < first)
            self._kept = {row["row"]: [row.get(column, "") for column in self._header] for row in kept}

    def begin(self) -> None:
        if self._earlier:
            write_file(self._path.with_name(f"{self._path.name}.bak"), self._path.read_bytes())
        # Excel needs the byte order mark to read the file as UTF-8.
        write_file(self._path, _encoded([self._header, *self._kept.values()], "utf-8-sig"))

    def add(self, lines: Iterable[Sequence[str]]) -> None:
        try:
            with self._path.open("ab") as file:
                file.write(_encoded((cells for cells in lines if cells[0] not in self._kept), "utf-8"))
                file.flush()
                if self._path.is_file():  # A pipe cannot be synced.
                    os.fsync(file.fileno())
        except OSError as error:
            raise TercetError(
                f"{self._path}: cannot be written ({error.strerror}), so the run stops"
            ) from None


def _encoded(lines: Iterable[Sequence[str]], encoding: str) -> bytes:
    """Every cell is quoted, so that a spreadsheet which splits at semicolons finds no formula inside one."""
    text = io.StringIO()
    safe = (map(as_text_cell, cells) for cells in lines)
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(safe)
    return text.getvalue().encode(encoding, "replace")
