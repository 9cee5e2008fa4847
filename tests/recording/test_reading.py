import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import PureWindowsPath

import cv2
import pytest

import tercet
from tercet.blame.tally import Tally
from tercet.core import events
from tercet.core.files import uri_of
from tests.commands import FIXTURES, in_process
from tests.panel import SENSORS, Panel, lights
from tests.recording.agent import BRISK, Noisy, toggle
from tests.recording.stories import change, fingerprint

GREEN, GREY = [0, 192, 0], [70, 70, 70]


def test_the_events_are_those_that_the_listener_heard(story):
    runtime, heard = story
    with tercet.open_recording(runtime.recording) as recording:
        read = [event for _, event in recording.events()]
    ends = [events.Ended(replace(e.result, verdicts=())) if isinstance(e, events.Ended) else e for e in heard]
    assert read == ends
    assert {events.Decided, events.Amended, events.Revised, events.Climbed} <= set(map(type, read))
    tally = Tally()
    for event in read:
        tally.write(event)
    assert tally.histogram() == runtime.blame()


def test_an_entry_has_what_came_of_its_verdict(recorded):
    with tercet.open_recording(recorded) as recording:
        entries = recording.entries()
        assert list(recording.verdicts()) == [entry.verdict for entry in entries]
    missed = next(entry for entry in entries if entry.revisions)
    assert (missed.verdict.step, missed.verdict.basis) == ("light b", "recovery")
    assert missed.first.basis != "recovery"
    assert missed.target.at == missed.trial.point == (50, 20)
    assert missed.trial.regions == (("b", (40, 10, 20, 20)),)
    assert any(entry.rungs for entry in entries if entry.verdict.step == "light b")
    late = next(entry for entry in entries if entry.verdict.step == "light c")
    assert (late.verdict.outcome, late.amendment.late, late.outcome) == ("refuted", "success", "confirmed")
    assert entries[-1].trial.params == {"by": 20}


def test_values_frames_and_sensors(recorded):
    with tercet.open_recording(recorded) as recording:
        first = next(recording.verdicts(frames=True))
        lit = next(time for time, name, value in recording.values() if name == "a" and value)
        assert [value for _, name, value in recording.values(0, 2) if name == "a"] == [False, True]
        assert [recording.frame_at(time)[20, 20].tolist() for time in (lit - 0.01, lit)] == [GREY, GREEN]
        assert [time for time, _ in recording.frames(lit + 0.01, lit + 0.02)] == [lit]
        assert recording.frame_at(-1) is None
        assert (recording.sensors, recording.gaps()) == (SENSORS, [])
    assert [frame[20, 20].tolist() for frame in (first.frame_before, first.frame_after)] == [GREY, GREEN]
    with pytest.raises(tercet.TercetError, match="closed"):
        recording.entries()


def test_the_atlas_travels_with_the_recording(tmp_path):
    panel = Panel(click=lights("a"))
    panel.level = 20
    (tmp_path / "atlas").mkdir()
    cv2.imwrite(str(tmp_path / "atlas" / "bar.png"), panel.grab()[44:66, 4:36])
    with panel.attach(atlas=tmp_path / "atlas", record=tmp_path) as runtime:
        assert runtime.act(tercet.click(image="bar"), "a").outcome == "confirmed"
    content = (tmp_path / "atlas" / "bar.png").read_bytes()
    shutil.rmtree(tmp_path / "atlas")
    with tercet.open_recording(runtime.recording) as recording:
        assert recording.atlas == {"bar.png": content}
    assert tercet.replay(runtime.recording).identical


def test_a_verdict_is_in_the_file_before_anyone_hears_of_it(tmp_path):
    path, found = tmp_path / "live.tercet", []

    def listen(event):
        with tercet.open_recording(path) as recording:
            found.append(event.verdict in list(recording.verdicts()))

    with Noisy(live=True).attach(record=path, on_event=listen, **BRISK) as runtime:
        for _ in range(3):
            verdict = toggle(runtime)
            with tercet.open_recording(path) as recording:
                assert verdict in list(recording.verdicts())
                assert "complete" not in recording.header
        assert tercet.replay(path).identical
    assert len(found) >= 3
    assert all(found)


def test_reading_changes_nothing_and_needs_no_right_to_write(recorded):
    before = fingerprint(recorded.parent)
    assert tercet.replay(recorded).identical
    # Root may write anywhere, so the reader gives that up first.
    script = (
        "import os, sys, tempfile, shutil, tercet.recording\n"
        "folder = tempfile.mkdtemp(); path = shutil.copy(sys.argv[1], folder)\n"
        "os.chmod(path, 0o444); os.chmod(folder, 0o555); root = not os.getuid(); root and os.seteuid(65534)\n"
        "with tercet.open_recording(path) as recording:\n"
        "    print(len(recording.entries()), len(list(recording.frames())) > 1, os.listdir(folder))\n"
        "print('numba' in sys.modules)\n"
        "root and os.seteuid(0); os.chmod(folder, 0o700); shutil.rmtree(folder)"
    )
    ran = subprocess.run([sys.executable, "-c", script, recorded], capture_output=True, text=True)
    with tercet.open_recording(recorded) as recording:
        assert ran.stdout == f"{len(recording.entries())} True ['story.tercet']\nFalse\n", ran.stderr
    assert fingerprint(recorded.parent) == before


def test_a_commit_that_was_cut_short_is_undone_in_a_copy(recorded):
    script = (
        "import os, sqlite3, sys; database = sqlite3.connect(sys.argv[1])\n"
        "database.execute('PRAGMA cache_size = 1'); database.execute('DELETE FROM events')\n"
        "database.execute('INSERT INTO reserve VALUES (randomblob(500000))'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, recorded], check=True)
    before = fingerprint(recorded.parent)
    assert sorted(before) == ["story.tercet", "story.tercet-journal"]
    result = tercet.replay(recorded)
    assert result.identical
    assert result.verdicts >= 6
    assert fingerprint(recorded.parent) == before


def _foreign(path):
    path.unlink()
    change(path, "CREATE TABLE other (x)")


DAMAGE = {
    "empty": (lambda path: path.write_bytes(b""), "not a Tercet recording"),
    "text": (lambda path: path.write_text("steps: []\n" * 99), "not a Tercet recording"),
    "another database": (_foreign, "not a Tercet recording"),
    "a view": (lambda path: change(path, "CREATE VIEW v AS SELECT 1"), "not a Tercet recording"),
    "newer": (lambda path: change(path, "PRAGMA user_version = 3"), "version 3.*upgrade"),
    "half": (lambda path: os.truncate(path, 8 * 4096), "truncated"),
    "one byte short": (lambda path: os.truncate(path, path.stat().st_size - 1), "truncated"),
    "a frame": (lambda path: change(path, "UPDATE frames SET data = substr(data, 1, 30)"), "damaged"),
    "a huge frame": (lambda path: change(path, "UPDATE frames SET width = 1000000"), "damaged"),
    "a call": (lambda path: change(path, 'UPDATE ticks SET inputs = \'{"calls":{"1":{}}}\''), "damaged"),
    "a state": (lambda path: change(path, "UPDATE states SET data = x'00'"), "damaged"),
    "missing": (lambda path: path.unlink(), "no such file"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_bad_file_gets_a_clear_error(name, recorded, capsys):
    damage, message = DAMAGE[name]
    damage(recorded)
    with pytest.raises(tercet.TercetError, match=f"story.tercet: .*{message}"):
        tercet.replay(recorded)
    ran = in_process(capsys, "replay", recorded, "--json")
    assert (ran.status, ran.out) == (2, "")


def test_files_are_private_and_never_replace_another(tmp_path):
    paths = []
    for _ in range(3):
        with Panel().attach(record=tmp_path / "new" / "runs") as runtime:
            paths.append(runtime.recording)
    assert tercet.find_recordings(tmp_path, paths[0]) == paths == sorted(paths[0].parent.iterdir())
    assert {path.stat().st_mode & 0o777 for path in paths} == {0o600}
    with pytest.raises(tercet.TercetError, match="exists already"):
        Panel().attach(record=paths[0])
    (tmp_path / "file").touch()
    with pytest.raises(tercet.TercetError, match="cannot record there"):
        Panel().attach(record=tmp_path / "file")
    (tmp_path / "empty").mkdir()
    with pytest.raises(tercet.TercetError, match="no recordings"):
        tercet.find_recordings(tmp_path / "empty")


def test_a_recording_on_a_windows_share_has_an_address_that_sqlite_takes(tmp_path):
    """On Linux, //tmp/x is /tmp/x, so the share's address can really be opened."""
    path = shutil.copy(FIXTURES / "recordings" / "version-1.tercet", tmp_path / "50% #1?é.tercet")
    share = PureWindowsPath(f"/{path}")
    assert share.as_uri().startswith(f"file://{tmp_path.parts[1]}/")
    for place in (share, path):
        with closing(sqlite3.connect(f"{uri_of(place)}?mode=ro", uri=True)) as database:
            assert database.execute("SELECT count(*) FROM frames").fetchone()[0] > 0
