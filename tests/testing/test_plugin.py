import os
import re
import shutil
from contextlib import ExitStack

import cv2
import pytest

import tercet
from tercet.testing import assert_confirmed, assert_refuted, assert_undetermined
from tercet.testing.artifacts import Artifacts
from tercet.testing.runtimes import Runtimes
from tests.commands import EXAMPLES
from tests.panel import Panel, lights, raises
from tests.programs import xdotool
from tests.testing.users import run_pytest

USERS_TESTS = """
import pytest
import tercet
from tercet.testing import assert_confirmed, assert_refuted

def tick(runtime, y):
    where = "Accept terms" if y == 163 else (310, y)
    return runtime.act(tercet.click(where), "agreed", respond=0.3)

def test_passes(tercet_world):
    assert_confirmed(tick(tercet_world(sensors="data/terms.sensors"), 163))

@pytest.mark.parametrize("name", ["../a b/c"])
def test_misses(tercet_world, name):
    assert_confirmed(tick(tercet_world(sensors="data/terms.sensors"), 140))

def test_raises_on_two_runtimes(tercet_world):
    tercet_world().frame(), tercet_world().frame()
    raise KeyError

def test_diverges(tercet_recording):
    tick(tercet_recording("data/terms.tercet"), 300)

def test_catches_a_failed_assertion(tercet_recording):
    with pytest.raises(AssertionError):
        assert_refuted(tick(tercet_recording("data/terms.tercet"), 163))

@pytest.mark.xfail
def test_is_known_to_fail(tercet_recording):
    tick(tercet_recording("data/terms.tercet"), 300)
"""


@pytest.fixture(scope="module")
def users(tmp_path_factory):
    """What pytest printed for a user's tests, run from another folder than theirs; and what it kept."""
    root = tmp_path_factory.mktemp("project")
    shutil.copytree(EXAMPLES / "recordings", root / "suite" / "data")
    (root / "suite" / "test_mine.py").write_text(USERS_TESTS)
    (root / "kept" / "test_mine.py-test_diverges").mkdir(parents=True)  # from an earlier run
    printed = run_pytest(root, "--tercet-failures=kept")
    return printed, {
        folder.name.removeprefix("test_mine.py-"): folder for folder in (root / "kept").iterdir()
    }


def test_only_failed_tests_keep_their_recordings(users):
    printed, kept = users
    assert "3 failed, 2 passed, 1 xfailed" in printed, printed
    assert {name: sorted(each.suffix for each in folder.iterdir()) for name, folder in kept.items()} == {
        "test_misses-..-a-b-c": [".png", ".png", ".tercet"],
        "test_raises_on_two_runtimes": [".tercet", ".tercet"],
        "test_diverges": [],
        "test_diverges-2": [".tercet"],
    }
    assert f"kept in {kept['test_diverges-2']}" in printed


def test_what_a_failure_names_is_there_and_replays(users):
    printed, kept = users
    frames = set(re.findall(r"frame +(\S+\.png)", printed))
    assert [cv2.imread(path).ndim for path in frames] == [3, 3]
    result = tercet.replay(*kept["test_misses-..-a-b-c"].glob("*.tercet"))
    assert (result.identical, result.verdicts) == (True, 1)


def test_a_divergence_fails_the_test_and_names_both_inputs(users):
    assert re.search(r"DivergenceError: .*It sent: .*310, 300.*the recording has: click", users[0])


def test_the_plugin_costs_other_tests_no_heavy_import_and_leaves_nothing(tmp_path):
    heavy = {"numpy", "cv2", "numba", "pydantic", "tercet.api"}
    test = f"import sys\ndef test_it(tmp_path): assert not {heavy} & set(sys.modules)\n"
    test += "def test_loaded(): assert 'tercet.testing.plugin' in sys.modules"
    (tmp_path / "test_other.py").write_text(test + "\ndef test_fails(): assert False\n")
    assert "1 failed, 2 passed" in run_pytest(tmp_path)
    assert not (tmp_path / "tercet-failures").exists()


@pytest.fixture(scope="module")
def verdicts():
    with Panel(x=lights("a"), up=raises(10)).attach() as runtime:
        return {
            "confirmed": runtime.act(tercet.press("x"), "a"),
            "refuted": runtime.act(tercet.press("up"), "level > @level + 50", name="raise it"),
            "undetermined": runtime.act(tercet.press("x"), "a"),
        }


@pytest.mark.parametrize("check", [assert_confirmed, assert_refuted, assert_undetermined])
def test_each_assertion_passes_one_outcome(check, verdicts):
    wanted = check.__name__.removeprefix("assert_")
    check(verdicts[wanted])
    for outcome in verdicts.keys() - {wanted}:
        with pytest.raises(AssertionError, match=f"expected {wanted}, but it is {outcome}"):
            check(verdicts[outcome])
    with pytest.raises(TypeError, match="takes a verdict, not a bool"):
        check(True)


def test_a_failure_shows_all_that_the_verdict_knows(verdicts):
    refuted = verdicts["refuted"]
    with pytest.raises(AssertionError) as failure:
        assert_confirmed(refuted)
    rows = [line.split(None, 1) for line in str(failure.value).splitlines()[1:]]
    assert (
        dict(rows).items()
        >= {
            "step": "raise it",
            "action": "press up",
            "expect": "level > @level + 50",
            "before": "level = 0",
            "after": "level = 10",
            "cause": f"{refuted.cause}, by {refuted.basis}: {refuted.because}",
        }.items()
    )
    before, after = (cv2.imread(text) for label, text in rows if label == "frame")
    assert (before == refuted.frame_before).all() and (after == refuted.frame_after).all()


def test_a_cause_or_a_reason_can_be_required(verdicts):
    assert_refuted(verdicts["refuted"], verdicts["refuted"].cause)
    assert_undetermined(verdicts["undetermined"], "held_before")
    with pytest.raises(AssertionError, match="with cause execution"):
        assert_refuted(verdicts["refuted"], "execution")
    with pytest.raises(AssertionError, match=r"(?s)with reason blank.*reason +held_before"):
        assert_undetermined(verdicts["undetermined"], "blank")


def test_the_examples_recording_bears_a_slower_judge(tercet_recording):
    runtime = tercet_recording(EXAMPLES / "recordings" / "terms.tercet", hold=0.8, quiet=1.5)
    assert_confirmed(runtime.act(tercet.click("Accept terms"), "agreed"))
    assert_refuted(runtime.act(tercet.press("ctrl+u"), "synced", fails_if="failed"))


def test_a_step_that_the_plan_lacks_or_does_not_reach(tercet_step, tmp_path):
    (tmp_path / "plan.yaml").write_text(
        "world: desk\nsteps:\n"
        "  - {name: blocked, requires: 'false', do: {press: a}, expect: agreed, respond: 0.1}\n"
        "  - {name: accept, do: {press: ctrl+t}, expect: agreed}\n"
    )
    with pytest.raises(tercet.TercetError, match="did you mean 'accept'"):
        tercet_step(tmp_path / "plan.yaml", "acept")
    with pytest.raises(AssertionError, match="not reached"):
        tercet_step(tmp_path / "plan.yaml", "accept")


@pytest.mark.live
def test_a_launched_program_ends_with_its_test(tercet_display, tmp_path):
    assert os.environ["DISPLAY"] == tercet_display
    with ExitStack() as stack:
        runtimes = Runtimes(stack, Artifacts(tmp_path, "test"), tmp_path)
        with pytest.raises(tercet.TercetError, match="list of arguments"):
            runtimes.on_display(tercet_display, launch="galculator")
        with pytest.raises(tercet.TercetError, match="no-such-program"):
            runtimes.on_display(tercet_display, launch=["no-such-program"])
        runtimes.on_display(tercet_display, "galculator", launch=["galculator"], record=None)
        process = int(xdotool("search", "--onlyvisible", "--class", "galculator", "getwindowpid"))
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)
