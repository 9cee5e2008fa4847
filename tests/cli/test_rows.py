"""CSV files as spreadsheets save them."""

import pytest

from tercet import TercetError
from tercet.cli.rows import read_rows


def rows(tmp_path, data, **options):
    (tmp_path / "rows.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return [row.params for row in read_rows(tmp_path / "rows.csv", {"zip", "first_name"}, **options)]


@pytest.mark.parametrize(
    "data",
    [
        'zip,first_name\n00501,"Zoë, Jr"\n',
        "zip;first_name\r\n00501;Zoë, Jr\r\n".encode("cp1252"),
        "\ufeffZIP ; First Name\r\n\r\n00501 ; Zoë, Jr\r\n;\r\n",
        "zip\tfirst_name\r\n00501\tZoë, Jr\r\n".encode("utf-16"),
        "sep=;\nzip;first_name;;\n00501;Zoë, Jr;;\n",
        "Customers, by region\n\nzip;first_name\n00501;Zoë, Jr",
        '```csv\nzip,first_name\n00501,"Zoë, Jr"\n```\n',
        'zip,first_name\r00501,"Zoë, Jr"\r',
    ],
)
def test_the_same_row_however_it_was_saved(tmp_path, data):
    assert rows(tmp_path, data) == [{"zip": "00501", "first_name": "Zoë, Jr"}]


def test_one_column_keeps_its_commas_out_of_the_header(tmp_path):
    assert rows(tmp_path, 'zip\n"1,5"\n') == [{"zip": "1,5"}]


def test_another_code_page_can_be_named(tmp_path):
    assert rows(tmp_path, "first_name\nЗоя\n".encode("cp1251"), encoding="cp1251") == [{"first_name": "Зоя"}]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "needs a row of column names"),
        ("zip,first_name\n1,a\n2,b,c\n", "rows.csv:3: this row has 3 cells"),
        ("zip,first_name\n1\n", "rows.csv:2: this row has 1 cells"),
        ("zip,Zip\n1,2\n", "two columns are named 'zip'"),
        ('zip\n"1\n2\n', "not valid CSV"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(tmp_path, data, message):
    with pytest.raises(TercetError, match=message):
        rows(tmp_path, data)


@pytest.mark.parametrize(
    "data",
    [
        "zip,Notes; internal\n00501,a\n",
        "Amount, EUR;zip\n1,5;00501\n",
        "Owner's name|zip|it's\nx|00501|y\n",
        '"zip"\t"a, b"\n"00501"\t"1"\n',
        "Zip,all\n,\nzip,total,remark\n00501,1,x\n",
    ],
)
def test_signs_in_other_columns_and_titles_do_not_hide_the_header(tmp_path, data):
    assert rows(tmp_path, data) == [{"zip": "00501"}]


@pytest.mark.parametrize("column", ["City*", "city:", "City (required)", "Citty", "Ctiy", "Cíty", "* City"])
def test_a_column_that_nearly_names_a_parameter_is_refused(tmp_path, column):
    (tmp_path / "rows.csv").write_text(f"{column};x\nBonn;1\n", encoding="utf-8")
    with pytest.raises(TercetError, match="did you mean 'city'"):
        read_rows(tmp_path / "rows.csv", {"city"})


def test_a_plan_without_parameters_still_gets_its_rows(tmp_path):
    (tmp_path / "rows.csv").write_text("a,Notes; internal\n1,2\n")
    assert [row.params for row in read_rows(tmp_path / "rows.csv", set())] == [{}]


def test_other_unused_columns_are_allowed(tmp_path):
    (tmp_path / "rows.csv").write_text("city,City*,rate,address2,country,x1\na,b,c,d,e,f\n")
    (row,) = read_rows(tmp_path / "rows.csv", {"city", "date", "address1", "count", "y1"})
    assert row.params == {"city": "a"}


def warnings_of(tmp_path, text):
    (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
    warnings = []
    read_rows(tmp_path / "rows.csv", {"item", "kg"}, warn=warnings.append)
    return [warning.removeprefix(str(tmp_path / "rows.csv")) for warning in warnings]


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        ("a;x;1\nSubtotal:;;1\nb;y;2\n", ":3: row 2 looks like a total"),
        ("a;x;1.000,5\nb;y;2\nYhteensä;;1.002,5\n", ":4: row 3 looks like a total"),
        (";;kg\na;x;1\nb;y;2\n", ":2: row 1 looks like a row of units"),
        ("(text);;[m2]\na;x;y\n", ":2: row 1 looks like a row of units"),
        ("a;x;1\nitem;place;kg\nb;y;2\n", ":3: row 2 looks like a second header"),
        ("a;x;1\nb;y;2\nExported on Monday;;\n", ":4: row 3 looks like a note"),
        ("a;#N/A;1\nb;y;#DIV/0!\n", ":3: the column 'kg' holds a spreadsheet's error"),
        (
            'a;x;1\n"b\nc";y;2\n"d\ne";z;4\n',
            ":4: the column 'item' holds a line break, which is typed as Enter; 1",
        ),
        ("a\tb;x;1\nb;y\tz;2\n", ":2: the column 'item' holds a tab"),
    ],
)
def test_a_row_that_may_not_be_data_is_warned_of(tmp_path, data, warning):
    (given,) = warnings_of(tmp_path, "item;place;kg\n" + data)
    assert given.startswith(warning)


@pytest.mark.parametrize("data", ["a;x;1\nb;y;2\nc;z;3\n", "Total Energies;x;\nb;y;2\n", "a;;\n"])
def test_data_is_not_warned_of(tmp_path, data):
    assert warnings_of(tmp_path, "item;place;kg\n" + data) == []
