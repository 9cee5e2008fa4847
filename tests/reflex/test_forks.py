"""A forked child cannot harm its parent's runtime."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest


def run(how, folder):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-m", "tests.reflex.forking", how, folder]
    ran = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout.splitlines()[-1])


@pytest.mark.live
def test_the_parent_is_untouched_whatever_the_child_does(tmp_path):
    assert run("main", tmp_path) == {
        "in a callback": 0,
        "exits": 0,
        "closes": 0,
        "uses": 7,
        "its own": 0,
        "terminated": -signal.SIGTERM,
        "held": 1,
        "frame": [200, 200, 3],
        "released": True,
        "recorded": 2,
    }


def test_a_child_that_exits_during_a_commit_leaves_the_recording_sound(tmp_path):
    assert run("in_a_transaction", tmp_path) == [["ok"]]
