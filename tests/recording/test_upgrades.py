"""Recordings and exported tests keep their outcomes when Tercet changes."""

import json
import shutil

import pytest

import tercet
from tercet.api.recorded import play
from tercet.core import times
from tercet.core.times import Times
from tercet.playback.release import this_release
from tercet.playback.variation import Variation
from tercet.reflex.threads import RealClock
from tercet.sensors import instruments
from tests.commands import FIXTURES, in_process
from tests.panel import Panel, lights
from tests.recording.agent import Noisy, toggle
from tests.recording.stories import change, everything, idle
from tests.testing.users import run_pytest

RECORDINGS = FIXTURES / "recordings"
JUDGED_AGAIN = {
    "version-1.tercet": 8,
    "version-1-calls.tercet": 13,
    "version-1-desk.tercet": 4,
    "version-1-galculator.tercet": 10,
    "version-1-mousepad.tercet": 9,
}


def from_another_release(path):
    change(path, "UPDATE header SET value = ? WHERE name = 'tercet'", json.dumps("0.0.9"))
    return path


@pytest.mark.parametrize("name", JUDGED_AGAIN)
def test_a_released_recording_keeps_every_outcome_and_cause(name):
    result = tercet.replay(RECORDINGS / name)
    assert result.other_release
    assert (result.first_difference, [str(each) for each in result.changes]) == (None, [])
    assert result.verdicts == JUDGED_AGAIN[name]


def test_the_tests_that_the_release_exported_still_pass(tmp_path):
    folder = shutil.copytree(FIXTURES / "exported" / "version-1", tmp_path / "tests")
    assert "2 passed" in run_pytest(folder, "-k", "on_the_clip")


def test_judging_again_agrees_with_the_live_run(recorded, tmp_path):
    for path in (recorded, everything(tmp_path).recording):
        result = tercet.replay(from_another_release(path))
        with tercet.open_recording(path) as recording:
            assert (result.identical, result.verdicts) == (True, len(recording.entries()))


def test_an_action_that_was_waited_out_is_judged_to_its_last_verdict(tmp_path):
    def blackout(panel):
        panel.dark = True
        panel.after(3, lambda _: (setattr(panel, "dark", False), panel.lit.add("a")))

    with Panel(x=blackout).attach(record=tmp_path) as runtime:
        result = runtime.pursue(tercet.Subgoal(do=tercet.press("x"), expect="a", timeout=2.5))
    assert [verdict.outcome for verdict in result.verdicts] == ["undetermined", "confirmed"]
    again = tercet.replay(from_another_release(runtime.recording))
    assert (again.identical, again.verdicts) == (True, 1)


def test_a_secret_on_the_screen_is_read_again_across_releases(tmp_path):
    with tercet.attach(world="desk", record=tmp_path) as runtime:
        fill = tercet.fill((400, 84), "Rumpelstilzchen", secret=True)
        assert runtime.act(fill, "name == $word", {"word": "Rumpelstilzchen"}).outcome == "confirmed"
    again = tercet.replay(from_another_release(runtime.recording))
    assert (again.identical, again.verdicts) == (True, 1)


def test_across_releases_another_cause_is_listed_and_another_outcome_fails(recorded, capsys):
    assert "release" not in in_process(capsys, "replay", recorded).out
    from_another_release(recorded)
    change(recorded, "UPDATE events SET data = json_set(data, '$.cause', 'plan') WHERE data LIKE '%light c%'")
    ran = in_process(capsys, "replay", recorded, "--json")
    assert (ran.status, ran.lines[0]["other_release"], ran.lines[0]["identical"]) == (0, "0.0.9", False)
    assert [(each["step"], each["was_cause"], each["cause"]) for each in ran.lines[0]["changes"]] == [
        ("light c", "plan", "action")
    ]
    assert in_process(capsys, "replay", recorded.parent, "--jobs", 1).status == 0
    change(recorded, "UPDATE events SET data = replace(data, ?, ?)", '"refuted"', '"confirmed"')
    ran = in_process(capsys, "replay", recorded)
    said = " ".join(ran.out.split())
    assert ran.status == 1
    assert f"made by another release, Tercet 0.0.9. This is {this_release()}" in said
    assert "light c: confirmed -> refuted" in said


def test_across_releases_the_verdicts_in_a_gap_are_passed_over(tmp_path):
    with Noisy(noise=160).attach(record=tmp_path, quota=1 << 20, hold=0.04, quiet=0.04) as runtime:
        for _ in range(6):
            toggle(runtime)
    result = tercet.replay(from_another_release(runtime.recording))
    assert (result.identical, result.verdicts + result.skipped) == (True, 6)
    assert result.skipped > 0


def test_other_defaults_change_no_recording(recorded, monkeypatch):
    monkeypatch.setattr(times.DefaultTimes.__init__, "__defaults__", (1.0, 1.5, 0.1, 4.0))
    assert Times().resolved().quiet == 1.5
    assert tercet.replay(recorded).identical
    assert tercet.replay(RECORDINGS / "version-1.tercet").identical


def test_a_speed_up_that_needs_fewer_jobs_replays_exactly(tmp_path, monkeypatch):
    """The recorded run starts a job of no use before each reading, and the replay does not."""
    measure_at = instruments.Gauge.at

    def wasteful(gauge, frame, rect):
        gauge._workers.start(lambda: None, "waste", frame.image[:4, :4])
        return measure_at(gauge, frame, rect)

    panel = Panel(x=lights("a"))
    panel.clock = RealClock()
    with monkeypatch.context() as patch:
        patch.setattr(instruments.Gauge, "at", wasteful)
        with panel.attach(record=tmp_path, hold=0.04, quiet=0.04) as runtime:
            runtime.act(tercet.press("x"), 'a and not text_present("Error")')
    with tercet.open_recording(runtime.recording) as recording:
        lanes = {key.split()[0] for _, _, inputs in recording.inputs() for key in inputs.get("jobs", ())}
    assert lanes == {"waste", "search"}
    result = tercet.replay(runtime.recording)
    assert (result.first_difference, result.verdicts) == (None, 1)


@pytest.fixture
def two_actions(tmp_path):
    with Panel(x=lights("a"), y=lights("b")).attach(record=tmp_path) as runtime:
        runtime.act(tercet.press("x"), "a")
        runtime.act(tercet.press("y"), "b")
    return runtime.recording


def test_a_judge_that_is_a_little_slower_still_gets_its_verdicts(two_actions):
    with play(two_actions, Variation(times=Times(quiet=0.7))) as played:
        assert played.act(tercet.press("x"), "a").outcome == "confirmed"
        assert played.act(tercet.press("y"), "b").outcome == "confirmed"
    assert tercet.replay(two_actions, quiet=0.7).changes == ()


def test_a_judge_that_needs_much_more_is_told_that_the_recording_ended(two_actions):
    with play(two_actions, Variation(times=Times(hold=1.5))) as played:
        first, second = played.act(tercet.press("x"), "a"), played.act(tercet.press("y"), "b")
    assert (first.reason, second.reason) == ("no_frames", "no_frames")
    assert "the recording ended for this action at" in first.because
    assert "the recording ended at" in second.because


def test_a_recording_that_was_cut_before_its_verdict_confirms_nothing(two_actions):
    with tercet.open_recording(two_actions) as recording:
        last = recording.entries()[-1].tick
    for table in ("ticks", "events"):
        change(two_actions, f"DELETE FROM {table} WHERE tick >= ?", last - 6)
    with play(two_actions, Variation()) as played:
        played.act(tercet.press("x"), "a")
        assert "the recording ended" in played.act(tercet.press("y"), "b").because


@pytest.mark.parametrize(("recorded_respond", "played_respond"), [(0.8, 1.0), (1.0, 0.8)])
def test_a_probe_that_only_one_of_the_runs_makes_is_no_divergence(recorded_respond, played_respond, tmp_path):
    """A step with less than a second to respond makes no hover probe."""

    def agent(runtime, respond):
        verdicts = [runtime.act(tercet.click(50, 20), "a", respond=respond)]
        idle(runtime, 0.1)
        return [*verdicts, runtime.wait("not b"), runtime.act(tercet.press("y"), "b")]

    with Panel(y=lights("b")).attach(record=tmp_path) as runtime:
        agent(runtime, recorded_respond)
    with play(runtime.recording, Variation()) as played:
        outcomes = [verdict.outcome for verdict in agent(played, played_respond)]
    assert outcomes == ["refuted", "confirmed", "confirmed"]
