"""A secret `once` key is stored as a salted hash, and counts as any other does."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import tercet
from tercet.runtime.interpreter.once import OnceKeys
from tests.commands import FIXTURES, in_process
from tests.panel import Panel, lights

PAY = {"name": "pay", "once": "$key", "do": [{"type": {"text": "$key", "secret": True}}, {"press": "x"}]}


def pay(keys, key, *, works=True):
    """The status, and whether anything was sent."""
    panel = Panel(x=lights("a")) if works else Panel()
    with panel.attach(once_file=keys, respond=0.2, timeout=0.5) as runtime:
        return runtime.run([PAY | {"expect": "a"}], {"key": key}).status, bool(panel.presses)


def stored(path):
    with closing(sqlite3.connect(path)) as database:
        keys = [key for (key,) in database.execute("SELECT key FROM keys")]
        return database.execute("PRAGMA user_version").fetchone()[0], keys


@pytest.mark.parametrize("key", ["hunter2", "7", " 4711\t"])
def test_each_file_hashes_a_key_in_its_own_way_and_finds_it_again(key, tmp_path):
    first, second = tmp_path / "first.db", tmp_path / "second.db"
    assert [pay(path, key) for path in (first, second, first)] == [("done", True)] * 2 + [("done", False)]
    (version, (one,)), (_, (other,)) = stored(first), stored(second)
    assert (version, one.startswith("pbkdf2-sha256:"), one != other) == (2, True, True)


def test_keys_of_version_1_count_beside_hashed_ones(tmp_path):
    keys = shutil.copy(FIXTURES / "once" / "version-1.once.db", tmp_path)
    assert pay(keys, "hunter2") == ("done", True)
    assert [pay(keys, key) for key in ("007", "008")] == [("done", False), ("handed_off", False)]


def test_the_version_2_file_opens(tmp_path):
    keys = shutil.copy(FIXTURES / "once" / "version-2.once.db", tmp_path)
    assert [pay(keys, key) for key in ("hunter2", "swordfish")] == [("done", False), ("handed_off", False)]


def test_a_file_without_a_secret_stays_readable_by_version_1(tmp_path):
    OnceKeys(tmp_path / "keys.db").claim("pay", "007")
    assert stored(tmp_path / "keys.db") == (1, ["007"])


@pytest.mark.parametrize(("word", "sent"), [("done", False), ("again", True)])
def test_a_secret_key_is_resolved_by_its_text(word, sent, tmp_path, capsys):
    keys, plan = tmp_path / "keys.db", tmp_path / "plan.yaml"
    assert pay(keys, "swordfish", works=False) == ("handed_off", True)
    plan.write_text("world: desk\nsteps: [{ensure: count > 0}]")
    slip = in_process(capsys, "run", plan, "--once-file", keys, "--resolve", f"swordfisch={word}")
    assert (slip.status, "swordfis" in slip.err) == (2, False)
    OnceKeys(keys).resolve("swordfish", done=word == "done")
    assert pay(keys, "swordfish") == ("done", sent)
    with pytest.raises(tercet.TercetError, match="not an unresolved key"):
        OnceKeys(keys).resolve("swordfish", done=True)
