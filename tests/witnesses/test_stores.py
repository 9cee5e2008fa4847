"""Files, SQLite, the clipboard and the title, and who may read them."""

import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

import tercet
from tercet.agents.mcp.tools import Tools
from tests.panel import Panel
from tests.programs import until
from tests.secrets.planting import files_in, leaks


@pytest.fixture
def runtime(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect("my #1 shop?.db")) as database, database:
        database.execute("create table orders (name, amount)")
        database.executemany("insert into orders values (?, ?)", [("O'Neil", 12.5), ("Zoë", None)])
    with Panel().attach() as runtime:
        yield runtime


def why(runtime, expression):
    return runtime.wait(expression, timeout=0.3).because


def query(text, *parameters):
    return f'sqlite_value("my #1 shop?.db", "{text}"{"".join(f", {each}" for each in parameters)})'


def test_values_are_bound(runtime):
    amount = query("select amount from orders where name = ?", "$name")
    assert runtime.read(f"{amount} == $amount", {"name": "O'Neil", "amount": "12.50"}) is True
    assert runtime.read(amount, {"name": "x' or 1 = 1 --"}) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("select name from orders", "more than one row"),
        ("select name from orders where 0", "no row"),
        ("select amount from orders where name = 'Zoë'", "NULL"),
        ("select x'00'", "the type bytes"),
        ("select * from order_", "no such table"),
        ("delete from orders returning 1", "readonly"),
        ("select 1; delete from orders", "one statement"),
        ("attach 'other.db' as other", "too many attached"),
        ("vacuum into 'other.db'", "too many attached"),
    ],
)
def test_a_query_gives_one_value_and_writes_nothing(runtime, tmp_path, text, reason):
    assert reason in why(runtime, f"{query(text)} == 1")
    assert runtime.read(query("select count(*) from orders")) == 2
    assert [each.name for each in tmp_path.iterdir()] == ["my #1 shop?.db"]


def test_a_missing_database_is_not_made(runtime, tmp_path):
    assert "No such file" in why(runtime, 'sqlite_value("none.db", "select 1") == 1')
    assert runtime.read('file_exists("none.db")') is False


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_it_was_saved(runtime, tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("Zoë\r\nParis".encode(encoding))
    assert runtime.read('file_text("a.txt")') == "Zoë\nParis"


def test_a_half_written_file_is_undefined_and_a_log_is_read_by_whole_lines(runtime, tmp_path):
    for mode, whole_line in (("w", None), ("a", "one\n")):
        with (tmp_path / mode).open(mode) as file:
            print("one", end="", file=file, flush=True)
            assert runtime.read(f'file_text("{mode}")') is None
            print(file=file, flush=True)
            assert runtime.read(f'file_text("{mode}")') == whole_line
        assert runtime.read(f'file_text("{mode}")') == "one\n"
    (tmp_path / "cut").write_bytes("Zoë".encode()[:-1])
    assert runtime.read('file_text("cut")') is None


def test_what_is_no_small_text_file_is_refused(runtime, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "large").write_bytes(b"x" * (2 << 20))
    assert "not a regular file" in why(runtime, 'file_text("pipe") == ""')
    assert "limit of 1 MiB" in why(runtime, 'file_text("large") == ""')


@pytest.mark.parametrize(
    "expect",
    [
        'secret(file_text("key")) == $key',
        'file_text("key") == secret($key)',
        'contains(secret(file_text("key")), $part)',
        'secret(file_text("key")) != @secret(file_text("key"))',
        'secret(file_text("key")) == "Xkqwvzhmtplr"',
    ],
)
def test_a_secret_is_compared_but_never_stored_and_still_replays(tmp_path, monkeypatch, expect):
    monkeypatch.chdir(tmp_path)
    key, file = "Xkqwvzhmtplr", tmp_path / "key"
    file.write_text("none yet")
    params = {name: value for name, value in (("key", key), ("part", key[2:])) if f"${name}" in expect}
    with Panel(x=lambda _: file.write_text(key)).attach(record=tmp_path / "runs") as runtime:
        verdict = runtime.act(tercet.press("x"), expect, params)
        read = runtime.read('join(secret(file_text("key")), "")')
    assert verdict.outcome == "confirmed"
    assert not leaks(key, {"verdict": repr(verdict), "read": read, **files_in(tmp_path / "runs")})
    assert tercet.replay(runtime.recording).first_difference is None


def test_a_typed_secret_is_scrubbed_from_a_file_that_holds_it(tmp_path):
    key, file = "Xkqwvzhmtplr", tmp_path / "saved"
    file.write_text("")
    panel = Panel(r=lambda _: file.write_text(f"password={key}\n"))
    with panel.attach(record=tmp_path / "runs") as runtime:
        expect, params = "contains(file_text($path), $key)", {"path": str(file), "key": key}
        verdict = runtime.act(tercet.type(key, secret=True), expect, params)
    assert verdict.outcome == "confirmed"
    assert not leaks(key, {"verdict": repr(verdict), **files_in(tmp_path / "runs")})
    assert tercet.replay(runtime.recording).first_difference is None


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read", {"expressions": ['file_text("private")']}),
        ("read", {"expressions": ['lookup("private")']}),
        ("wait", {"until": "not defined(CLIPBOARD())"}),
        ("act", {"do": [{"press": "f1"}], "expect": 'file_exists("private")'}),
        ("define", {"sensors": {"mine": 'sqlite_value("private", "select 1")'}}),
        ("define", {"sensors": {"NAME": '"private"'}}),
    ],
)
def test_a_model_reads_files_only_through_the_users_sensors(tmp_path, monkeypatch, tool, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "public.txt").write_text("hello")
    sensors = 'name = "public"\npath = join(name, ".txt")\nnote = file_text(path)'
    with tercet.attach(world="desk", sensors=sensors, functions={"lookup": lambda path: path}) as runtime:
        tools = Tools()
        with pytest.raises(tercet.TercetError, match="the user's data"):
            tools.call(runtime, tool, arguments)
        assert tools.call(runtime, "read", {"expressions": ["note"]}).fields["values"] == {"note": "hello"}


@pytest.mark.live
def test_the_clipboard_and_the_title_of_a_real_editor(mousepad, display):
    with tercet.attach("Mousepad") as runtime:
        assert runtime.read("clipboard()") == ""
        typed = runtime.act(tercet.type("Zoë"), 'contains(window_title(), "*")')
        copied = runtime.act([tercet.press("ctrl+a"), tercet.press("ctrl+c")], 'clipboard() == "Zoë"')
        assert (typed.outcome, copied.outcome) == ("confirmed", "confirmed")
        for text, expected in (("é" * 400_000,) * 2, ("x" * (2 << 20), None)):
            with subprocess.Popen(
                ["xclip", "-quiet", "-selection", "clipboard"], stdin=subprocess.PIPE
            ) as owner:
                try:
                    owner.stdin.write(text.encode())
                    owner.stdin.close()
                    until(lambda expected=expected: runtime.read("clipboard()") == expected)
                finally:
                    owner.kill()
