"""Plays ViZDoom on a private X display, and holds each shot's verdict against the engine's own count.

    pip install ".[games]"
    python -m examples.doom_agent --shots 200

A fifth of the keys are dropped on their way, so that there are failures to notice.
"""

import argparse
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import tercet
from tercet import Rect, Subgoal
from tercet.events import Decided

DIGITS = tercet.target(hue=(350, 10), saturation=(0.95, 1), value=(0.3, 1), min_area=100)
FIRE = tercet.hold("f", 0.08)  # the game looks at its keys 35 times a second
BURST = 4  # shots
LEFT = tercet.hold("left", 0.5)
SHOT = "ammo < @ammo"
TIMES = {"respond": 0.7, "timeout": 1.5, "hold": 0.1, "quiet": 0.1}
STARTS, START_SECONDS = 3, 30
FAULTS = [{"kind": "dropped_key", "fires": "always", "chance": 0.2}]


def sensors_for(runtime):
    """The status bar's captions cannot be read, so its red digits are found, once, by their colour."""
    runtime.wait(f"count({DIGITS.source}) >= 6", timeout=60)
    digits = [each.rect for each in runtime.find(DIGITS)]
    (_, top, width, height), middle = digits[0], runtime.frame().shape[1] // 2
    ammo = digits[0].moved(-width, 0).union(digits[1]).grown(height // 8)  # with room for a third digit
    health = digits[2].union(digits[5]).grown(height // 8)
    ahead = Rect(middle - width, top // 2 - height // 4, 2 * width, height // 2)
    skyline = Rect(0, top // 20, 2 * middle, top // 5)
    return f"""
        ammo = region_integer({ammo})
        health = region_integer({health})
        monster = region_fraction({ahead}, hue=[10, 45], saturation>0.2, value>0.25) < 0.9
        turned = region_changed({skyline}) > 0.01
    """


def play(runtime, shots, wanted):
    """The agent: it turns until a monster is ahead, and fires bursts until it is not."""
    glance = {"expect": "turned", "budget": {"attempts": 1}}
    runtime.reflex(Subgoal(name="turn when hurt", when="health < @health", do=LEFT, **glance))
    runtime.reflex(Subgoal(name="look away when out of ammo", when="ammo == 0", do=LEFT, **glance))
    while len(shots) < wanted:
        if runtime.read("monster"):
            for _ in range(BURST):
                runtime.act(FIRE, expect=SHOT)
        else:
            runtime.act(tercet.hold("right", 0.2), expect="turned", hold=0, quiet=0, respond=0.2)


def start_game(display, folder):
    """ViZDoom now and then hangs as it starts. Then it is killed, engine and all, and started again."""
    command = [sys.executable, Path(__file__).with_name("game.py").resolve()]
    place = {"env": {**os.environ, "DISPLAY": display}, "cwd": folder, "start_new_session": True}
    for _ in range(STARTS):
        game = subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0, **place)
        while select.select([game.stdout], [], [], START_SECONDS)[0] and (line := game.stdout.readline()):
            if line == b"ready\n":
                return game
        os.killpg(game.pid, signal.SIGKILL)
        game.communicate()
    raise SystemExit(f"ViZDoom did not start in {STARTS} tries")


def session(wanted, record=None):
    """Each shot's outcome beside whether the engine fired, and the loop's pace."""
    shots = []

    def note(event):
        if isinstance(event, Decided) and event.verdict.expect == SHOT and event.verdict.receipts:
            shots.append((event.verdict.outcome, event.verdict.receipts[0].began, event.verdict))

    with tercet.private_display((700, 540)) as display, tempfile.TemporaryDirectory() as scratch:
        game = start_game(display, scratch)
        try:
            place = {"display": display, "wait": 60, "faults": FAULTS, "record": record}
            with tercet.attach("doom", on_event=note, **place, **TIMES) as runtime:
                began = time.monotonic()
                runtime.define(sensors_for(runtime))
                runtime.wait("defined(ammo)", timeout=60)
                play(runtime, shots, wanted)
                pace, seconds = runtime.pace, time.monotonic() - began
        finally:
            game.terminate()
            printed = game.communicate()[0].splitlines()
    fired = [float(line[5:]) - began for line in printed if line.startswith(b"shot ")]
    judged = Counter(
        (outcome, any(sent <= when <= verdict.sent_at + verdict.decided_after for when in fired))
        for outcome, sent, verdict in shots
    )
    return judged, pace, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--shots", type=int, default=20)
    parser.add_argument("--record", metavar="DIR")
    options = parser.parse_args()
    judged, pace, seconds = session(options.shots, options.record)
    print("| verdict | the engine fired | it did not |\n|---|---|---|")
    for outcome in ("confirmed", "refuted", "undetermined"):
        print(f"| {outcome} | {judged[outcome, True]} | {judged[outcome, False]} |")
    print(f"{pace.ticks / seconds:.1f} ticks a second; {pace.overruns} of {pace.ticks} ran over")


if __name__ == "__main__":
    main()
