"""Workbooks as rows files. LibreOffice saved fixtures/rows/shown.*, the CSV with "cell content as shown"."""

import csv
import datetime
import sys
import zipfile

import openpyxl
import pytest

from tercet import TercetError
from tercet.cli import workbooks
from tercet.cli.rows import read_rows
from tests.commands import FIXTURES

NAMES = {"label", "value", "group"}


def read(path, **options):
    warnings = []
    rows = read_rows(path, NAMES, warn=warnings.append, **options)
    return rows, [warning.removeprefix(f"{path}:") for warning in warnings]


def saved(tmp_path, name="rows.xlsx", **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / name)
    return tmp_path / name


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_cells_are_as_the_sheet_shows_them(suffix):
    with (FIXTURES / "rows" / "shown.csv").open(encoding="utf-8", newline="") as file:
        shown = [(line, label, value.strip()) for line, (label, value, _) in enumerate(csv.reader(file), 1)]
    rows, warnings = read(FIXTURES / "rows" / f"shown{suffix}")
    assert [(row.line, row.params["label"], row.params["value"]) for row in rows] == [
        row for row in shown[1:] if row[1] != "hidden"
    ]
    assert [row.params["group"] for row in rows[-5:]] == ["g", "merged", "merged", "g", "g"]
    assert [warning.split(": ")[1] for warning in warnings] == [
        "hidden rows are left out",
        "the column 'Value' holds a spreadsheet's error, which will be entered",
        "the column 'Value' holds a line break, which is typed as Enter",
    ]


def test_a_windows_line_break_in_a_cell_is_a_line_break(tmp_path):
    (row,), (warning,) = read(
        saved(tmp_path, Data=[["label", "value"], ["Elm St_x000D_\nLeeds", "a_x0041_"]])
    )
    assert row.params == {"label": "Elm St\nLeeds", "value": "a_x0041_"}
    assert "typed as Enter" in warning


def test_sheets_that_fit_equally_need_a_name(tmp_path):
    path = saved(
        tmp_path, "rows.XLSM", May=[["label"], ["a"]], June=[["Title"], [], [None, "label"], [None, "b"]]
    )
    with pytest.raises(TercetError, match="'May', 'June' fit the plan equally; choose one with --sheet"):
        read(path)
    assert [(row.line, row.params) for row in read(path, sheet_name="june")[0]] == [(4, {"label": "b"})]
    with pytest.raises(TercetError, match="did you mean 'June'"):
        read(path, sheet_name="Juni")


@pytest.mark.parametrize("form", ["mm-dd-yy", "[$-F800]dddd, mmmm dd, yyyy", "[$-407]d. mmmm yyyy"])
def test_a_date_whose_format_depends_on_the_computer_is_not_guessed(tmp_path, form):
    book = openpyxl.load_workbook(path := saved(tmp_path, Data=[["value"], [datetime.date(2024, 3, 1)]]))
    book["Data"]["A2"].number_format = form
    book.save(path)
    (row,), (warning,) = read(path)
    assert row.params == {"value": "2024-03-01"}
    assert warning.startswith("2: $value: its date format depends on the computer")


def test_a_formula_without_a_result_is_not_an_empty_cell(tmp_path):
    assert read(saved(tmp_path, Data=[["label", "unused"], ["a", "=1+1"]]))[0][0].params == {"label": "a"}
    with pytest.raises(TercetError, match=r"rows.xlsx:2: \$value has no value, since its formula"):
        read(saved(tmp_path, Data=[["label", "value"], ["a", "=1+1"]]))


@pytest.mark.parametrize("name", ["rows.xlsx", "rows.ods"])
def test_a_file_that_is_no_workbook_is_refused(tmp_path, name):
    path = tmp_path / name
    path.write_text("label\na\n")
    with pytest.raises(TercetError, match="not a workbook that can be read"):
        read(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("note.txt", "hello")
    with pytest.raises(TercetError, match="not a workbook that can be read"):
        read(path)


@pytest.mark.parametrize(("limit", "message"), [("MAX_UNPACKED", "unpacked"), ("MAX_CELLS", "10 cells")])
def test_the_limits(monkeypatch, limit, message):
    monkeypatch.setattr(workbooks, limit, 10)
    with pytest.raises(TercetError, match=message):
        read(FIXTURES / "rows" / "shown.ods")


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(TercetError, match=r'pip install "\.\[sheets\]"'):
        read(FIXTURES / "rows" / "shown.xlsx")
