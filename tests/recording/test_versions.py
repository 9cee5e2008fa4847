"""Files that users already have. Nothing here depends on what today's rules would decide on them."""

import json
import re
import runpy
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import tercet
from tercet.playback.calldata import decode_call, decode_settings, encode_call, encode_settings
from tercet.recording.codec import COMPARED, decode, decode_answer, encode, encode_answer, encode_event
from tercet.recording.entries import events_of
from tercet.sensors.comparisons import Comparison
from tests.commands import FIXTURES

SAMPLES = sorted((FIXTURES / "recordings").glob("*.tercet"))
GREEN, GREY = [0, 192, 0], [70, 70, 70]
FORMAT = (FIXTURES.parent / "docs" / "recording-format.md").read_text()
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


def lost(stored, again, place=""):
    """The places of what was stored and did not come back. A later release may add to it."""
    if isinstance(stored, dict) and isinstance(again, dict):
        return [each for key in stored for each in lost(stored[key], again.get(key), f"{place}.{key}")]
    if isinstance(stored, list) and isinstance(again, list) and len(stored) == len(again):
        return [each for pair in zip(stored, again, strict=True) for each in lost(*pair, place)]
    return [] if stored == again else [place]


def test_a_version_1_recording_opens():
    with tercet.open_recording(FIXTURES / "recordings" / "version-1.tercet") as recording:
        entries = recording.entries()
        assert [
            (entry.verdict.step, entry.outcome) for entry in entries if entry.verdict.step != "light b"
        ] == [
            ("light a", "confirmed"),
            ("light a again", "undetermined"),
            ("light c", "confirmed"),
            ("wait for c", "confirmed"),
            ("raise", "confirmed"),
        ]
        missed = next(entry for entry in entries if entry.revisions)
        assert missed.verdict.actions == (tercet.click(50, 20),)
        assert missed.verdict.receipts[0].ended == missed.verdict.sent_at > missed.trial.began > 0
        assert np.array_equal(recording.frame_at(recording.duration)[20, 20:111:30], [GREEN] * 3 + [GREY])
        assert all(shot.intact for shot in recording.shots())
        assert recording.sensors.startswith("a = region_fraction")


def test_the_tables_are_still_those_of_version_1(recorded):
    paths = recorded, FIXTURES / "recordings" / "version-1.tercet"
    ours, first = (sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True) for path in paths)
    query = "SELECT sql FROM sqlite_master ORDER BY name"
    assert ours.execute(query).fetchall() == first.execute(query).fetchall()


@each_sample
def test_nothing_that_was_stored_is_lost_in_reading(sample):
    with tercet.open_recording(sample) as recording:
        rows = [row for row in recording.rows(commands=False) if row[2] != COMPARED]
        pairs = [(row[3] | {"trial": None}, encode_event(event)[1]) for row, event in events_of(rows)]
        assert len(pairs) == len(rows) > 0
        pairs += [(data, encode(decode(Comparison, data))) for data in recording.of_kind(COMPARED)]
        settings = recording.header["settings"]
        pairs.append((settings, encode_settings(decode_settings(settings))))
        for _, _, inputs in recording.inputs():
            calls, answers = (inputs.get(part, {}).values() for part in ("calls", "answers"))
            pairs += [(call, encode_call(decode_call(call), call.get("program"))) for call in calls]
            pairs += [(answer, encode_answer(decode_answer(answer))) for answer in answers]
        assert [lost(*pair) for pair in json.loads(json.dumps(pairs)) if lost(*pair)] == []
        assert [shot.intact for shot in recording.shots()] == [True] * (recording.last_tick()[0] + 1)
        assert all(verdict.frame_after is not None for verdict in recording.verdicts(frames=True))
        assert list(recording.values())


def test_the_manual_names_every_table_column_and_kind():
    names = set()
    for sample in SAMPLES:
        with closing(sqlite3.connect(f"{sample.as_uri()}?mode=ro", uri=True)) as database:
            for query in (
                "SELECT name FROM sqlite_master WHERE type = 'table'",
                "SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'",
                "SELECT name FROM header",
                "SELECT kind FROM events",
                "SELECT json_extract(data, '$.errand') FROM events WHERE kind = 'asked'",
                "SELECT j.key FROM ticks, json_each(inputs) j",
                "SELECT j.key FROM events, json_each(data, '$.trial') j",
            ):
                names |= {name for (name,) in database.execute(query)}
    assert names - set(re.findall(r"`(\w+)`", FORMAT)) == set()


@each_sample
def test_the_manuals_decoder_gives_the_same_frames(sample, tmp_path):
    (tmp_path / "decoder.py").write_text(re.findall(r"```python\n(.*?)```", FORMAT, re.DOTALL)[-1])
    theirs = runpy.run_path(str(tmp_path / "decoder.py"))["frames"](sample)
    with tercet.open_recording(sample) as recording:
        for (time, ours), (same_time, image) in zip(recording.frames(), theirs, strict=True):
            assert time == same_time
            assert np.array_equal(ours, image[..., :3])
