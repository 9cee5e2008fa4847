"""The example agents run, and claim nothing that their program's own state denies."""

import os
import subprocess
import sys

import pytest

import tercet
from benchmarks.bots.__main__ import LOOK, lights_off, tint
from benchmarks.jobs.desktop import open_desktop
from examples.opencv_detector import click_a_tile
from tests.commands import EXAMPLES

pytestmark = pytest.mark.live


def test_the_miniwob_agent_wins_although_input_is_lost():
    from examples.miniwob_agent.__main__ import episodes

    played = episodes(["click-test", "simple-arithmetic"], seeds=range(2))
    assert [each["class"] for each in played] == ["real"] * 4


def test_the_doom_agent_confirms_no_shot_that_the_engine_did_not_fire():
    from examples.doom_agent.__main__ import session

    judged, _, _ = session(6)
    assert judged["confirmed", True] > 0 == judged["confirmed", False], judged


def test_a_playwright_page_as_ports():
    lines = subprocess.check_output(
        [sys.executable, EXAMPLES / "playwright_ports.py"], text=True
    ).splitlines()
    assert ["was confirmed" in lines[0], "was refuted" in lines[1]] == [True, True], lines


def test_the_board_bot_solves_what_the_game_stores_as_solved(tmp_path):
    verdicts, solved, recording = lights_off(2, 0.2, tmp_path)
    assert solved == 2, verdicts
    assert tercet.replay(recording).identical


def test_the_real_time_bot_confirms_no_key_that_was_lost(tmp_path):
    judged, recording = tint(5, 0.15, tmp_path)
    outcomes = {(verdict.outcome, arrived) for verdict, arrived in judged}
    assert ("confirmed", True) in outcomes
    assert ("confirmed", False) not in outcomes
    assert tercet.replay(recording).identical


def test_a_detector_as_a_sensor():
    with open_desktop(LOOK) as desktop:
        desktop.start("/usr/games/lightsoff")
        assert click_a_tile(display=desktop.display, respond=5).outcome == "confirmed"


def test_a_database_as_a_witness(display, tmp_path):
    command, home = [sys.executable, EXAMPLES / "database_witness.py"], {"HOME": str(tmp_path)}
    lines = subprocess.check_output(command, text=True, env=os.environ | home).splitlines()
    assert ["was confirmed" in lines[0], "was refuted" in lines[1]] == [True, True], lines
