import logging
import signal
import threading

import pytest

import tercet
from tercet.playback import recorder
from tercet.recording import writer
from tests.programs import until
from tests.recording import crashes
from tests.recording.agent import BRISK, Noisy, toggle
from tests.recording.stories import idle

MEBIBYTE = 1 << 20


@pytest.fixture(scope="module")
def mishaps(tmp_path_factory):
    return crashes.run(tmp_path_factory.mktemp("mishaps"))


def test_a_kill_at_fifty_random_moments_loses_no_reported_verdict(mishaps):
    assert [run.status for run in mishaps["killed"]] == [-signal.SIGKILL] * 50
    for run in mishaps["killed"]:
        for path in run.files:
            result = crashes.check(path, run.reported)
            assert result.verdicts + result.skipped >= len(run.reported)
        assert len(run.files) == 1 or not run.reported
    assert sum(len(run.reported) for run in mishaps["killed"]) >= 100


def test_a_full_disk_stops_neither_the_agent_nor_its_verdicts(mishaps):
    for run in mishaps["filled"]:
        assert (run.status, run.reported) == (0, list(range(1, crashes.ROUNDS + 1))), run.said
        assert "the disk was full" in run.said
        assert "the disk was full" in crashes.check(*run.files, run.reported).gaps[-1].why


def test_a_disk_that_is_full_from_the_start(mishaps):
    (run,) = mishaps["full"]
    assert (run.status, len(run.reported), list(run.folder.iterdir())) == (0, crashes.ROUNDS, [])
    assert "not recorded" in run.said


def test_recording_resumes_when_the_disk_has_room_again(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "RETRY", 1.0)
    with Noisy().attach(record=tmp_path) as runtime:
        database = runtime._loop._decider._recorder.writer._database
        toggle(runtime)
        database.execute("PRAGMA max_page_count = 1")  # SQLite then holds the file to its present size
        toggle(runtime), toggle(runtime)
        database.execute("PRAGMA max_page_count = 1000000")
        for _ in range(5):
            toggle(runtime)
    result = crashes.check(runtime.recording, list(range(1, 9)))
    assert [gap.why for gap in result.gaps] == ["the disk was full"]
    assert 2 < result.verdicts < 8


def test_the_quota_thins_idle_frames_first_and_replay_resumes_after_them(tmp_path, caplog):
    (tmp_path / "other.tercet").write_text("not ours")
    with Noisy(noise=32).attach(record=tmp_path, quota=4 * MEBIBYTE) as runtime:
        for _ in range(2):
            toggle(runtime)
            idle(runtime, 25)
        toggle(runtime)
    assert runtime.recording.stat().st_size <= 4 * MEBIBYTE
    assert (tmp_path / "other.tercet").read_text() == "not ours"
    assert "the quota was reached" in caplog.text
    result = crashes.check(runtime.recording, [1, 2, 3])
    assert result.verdicts == 3
    assert {gap.why for gap in result.gaps} == {"the quota was reached"}
    with tercet.open_recording(runtime.recording) as recording:
        assert all(v.frame_before is not None is not v.frame_after for v in recording.verdicts(frames=True))
        gap = recording.gaps()[0]
        assert recording.frame_at((gap.began + gap.ended) / 2) is None


def test_under_the_quota_the_oldest_frames_go_last_and_no_verdict_ever(tmp_path):
    with Noisy().attach(record=tmp_path, quota=MEBIBYTE) as runtime:
        for _ in range(40):
            toggle(runtime)
            assert runtime.recording.stat().st_size <= 1.05 * MEBIBYTE
    result = crashes.check(runtime.recording, list(range(1, 41)))
    assert result.gaps[0].first_tick == 0
    assert 0 < result.verdicts < 40


def test_a_slow_disk_costs_frames_and_never_holds_up_the_tick(tmp_path, monkeypatch, caplog):
    free, commit = threading.Event(), writer.Writer.commit
    monkeypatch.setattr(writer.Writer, "commit", lambda self: (free.wait(), commit(self)))
    monkeypatch.setattr(recorder, "MAX_BACKLOG", MEBIBYTE)
    caplog.set_level(logging.WARNING, "tercet")
    free.set()
    with Noisy(live=True).attach(record=tmp_path, rate=60, **BRISK) as runtime:
        runtime.reflex(tercet.Subgoal(when="b", do=tercet.press("q"), expect="not b"))
        toggle(runtime)
        free.clear()
        ticks = runtime.pace.ticks
        until(lambda: runtime.pace.ticks > ticks + 120)
        free.set()
        until(lambda: runtime._loop._decider._recorder.writer.can_resume)
        toggle(runtime), toggle(runtime)
    assert "the disk fell behind" in caplog.text
    result = crashes.check(runtime.recording, [1, 2, 3])
    assert {gap.why for gap in result.gaps} == {"the disk fell behind"}
    assert result.verdicts >= 2


def test_a_bad_quota_is_refused(tmp_path):
    with pytest.raises(tercet.TercetError, match="at least 1 MiB"):
        Noisy().attach(record=tmp_path, quota=100)
